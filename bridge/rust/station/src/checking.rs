//! One signed message at many receivers, each of which needs the sender's certificate first.

use crate::{
    NEVER,
    cpus::{Cpus, Job},
    delivery::{Status, Verdict},
    sets::KnownFrom,
};

pub struct Check<'a> {
    pub now_ns: i64,
    /// None if the scheme has no certificates.
    pub known_from_ns: Option<&'a mut KnownFrom>,
    pub message_only: Job,
    pub certificate_and_message: Job,
}

impl Check<'_> {
    /// `certificate_attached` says that this message completes the certificate there, and `valid`
    /// what the station finds if it gets to the end of the check.
    #[inline]
    pub fn at(
        &mut self,
        cpus: &mut Cpus,
        station: u32,
        certificate_attached: bool,
        valid: bool,
        allowance_ns: i64,
    ) -> Verdict {
        let known_ns = self
            .known_from_ns
            .as_ref()
            .map_or(Some(0), |all| all.earliest_ns(station, self.now_ns));
        let job = match known_ns {
            Some(_) => &mut self.message_only,
            None if certificate_attached => &mut self.certificate_and_message,
            None => return self.without_certificate(station),
        };
        let Some(completion) = cpus.run_check(station, job, 1, allowance_ns) else {
            if let (None, Some(all)) = (known_ns, &mut self.known_from_ns) {
                all.dropped.insert(station);
            }
            return Verdict::uncharged(Status::Dropped, NEVER);
        };
        if let (None, Some(all)) = (known_ns, &mut self.known_from_ns)
            && (valid || !all.implicit)
        {
            all.insert(station, completion.done_ns, self.now_ns);
        }
        // With several cores, the certificate's own check may still be running.
        let done_ns = completion.done_ns.max(known_ns.unwrap_or(0));
        Verdict {
            status: match valid {
                true => Status::Accepted,
                false => Status::Rejected,
            },
            done_ns,
            charged_ns: completion.charged_ns,
            certificate_dropped: false,
        }
    }

    fn without_certificate(&self, station: u32) -> Verdict {
        let all = self.known_from_ns.as_ref();
        if all.is_some_and(|all| all.contains(station)) {
            return Verdict::uncharged(Status::Rejected, self.now_ns);
        }
        Verdict {
            certificate_dropped: all.is_some_and(|all| all.dropped.contains(station)),
            ..Verdict::uncharged(Status::NoCertificate, self.now_ns)
        }
    }
}
