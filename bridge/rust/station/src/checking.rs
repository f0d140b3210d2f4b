//! One signed message at many receivers, each of which needs the sender's certificate first.

use crate::{
    NEVER,
    delivery::{Reception, status},
    processors::{Job, Processors},
    sets::KnownFrom,
};

pub struct Check<'a> {
    pub now_ns: i64,
    /// What a receiver finds if it gets to the end of the check.
    pub valid: bool,
    /// None if the scheme has no certificates.
    pub known_from_ns: Option<&'a mut KnownFrom>,
    pub message_only: Job,
    pub certificate_and_message: Job,
}

impl Check<'_> {
    /// `is_given` says that this message brings the station the whole certificate.
    #[inline]
    pub fn at(
        &mut self,
        processors: &mut Processors,
        station: u32,
        is_given: bool,
        allowance_ns: i64,
    ) -> Reception {
        let known_ns = self
            .known_from_ns
            .as_ref()
            .map_or(Some(0), |all| all.earliest_ns(station, self.now_ns));
        let job = match known_ns {
            Some(_) => &mut self.message_only,
            None if is_given => &mut self.certificate_and_message,
            None => return Reception::uncharged(status::NO_CERTIFICATE, self.now_ns),
        };
        let Some(completion) = processors.run_check(station, job, 1, allowance_ns) else {
            return Reception::uncharged(status::DROPPED, NEVER);
        };
        if let (None, Some(all)) = (known_ns, &mut self.known_from_ns) {
            all.insert(station, completion.done_ns, self.now_ns);
        }
        // With several cores, the certificate's own check may still be running.
        let done_ns = completion.done_ns.max(known_ns.unwrap_or(0));
        Reception {
            status: match self.valid {
                true => status::ACCEPTED,
                false => status::REJECTED,
            },
            done_ns,
            charged_ns: completion.charged_ns,
        }
    }
}
