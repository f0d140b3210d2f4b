//! What every receiver checks of a secured message, whatever its scheme: its date, whether it is a
//! copy, and whether its signer is revoked or has an unknown issuer.

use crate::{
    NEVER,
    delivery::{Scope, Status, Verdict},
    receivers::Receivers,
    replays::{ReplayFilter, ReplayKey},
    sets::StationMap,
};

/// Stations in rising order, and what each made of one message.
#[derive(Default)]
pub struct Verdicts {
    pub stations: Vec<u32>,
    pub each: Vec<Verdict>,
}

impl Verdicts {
    pub fn pairs(&self) -> impl Iterator<Item = (u32, &Verdict)> {
        self.stations.iter().copied().zip(&self.each)
    }

    pub fn stations_with(&self, status: Status) -> impl Iterator<Item = u32> {
        (self.pairs()).filter_map(move |(station, each)| (each.status == status).then_some(station))
    }

    fn push(&mut self, station: u32, verdict: Verdict) {
        self.stations.push(station);
        self.each.push(verdict);
    }

    /// Adds those of other stations.
    pub fn merge(&mut self, others: Self) {
        if self.stations.is_empty() {
            *self = others;
        } else {
            self.stations.extend(others.stations);
            self.each.extend(others.each);
            self.sort();
        }
    }

    fn sort(&mut self) {
        let mut pairs: Vec<_> = self.stations.drain(..).zip(self.each.drain(..)).collect();
        pairs.sort_by_key(|(station, _)| *station);
        (self.stations, self.each) = pairs.into_iter().unzip();
    }
}

/// One secured message, from its arrival until nothing can confirm it any more.
pub struct Heard {
    key: ReplayKey,
    /// By the sender's clock.
    made_ns: i64,
    /// A copy is a duplicate only where one has been confirmed.
    filters_on_confirmation: bool,
    /// The PQC receivers at which it passed its check, and whether each has confirmed it whole.
    pub passed: Vec<u32>,
    confirmed: Vec<bool>,
    /// They only hold it, until it is confirmed.
    pub pending: bool,
}

impl Heard {
    pub fn new(key: ReplayKey, made_ns: i64, filters_on_confirmation: bool) -> Self {
        Self {
            key,
            made_ns,
            filters_on_confirmation,
            passed: Vec::new(),
            confirmed: Vec::new(),
            pending: false,
        }
    }
}

/// From when each receiver holds the signer to be revoked, and knows its issuer, if they differ.
pub struct Standing<'a> {
    pub revoked_ns: Option<&'a StationMap>,
    pub issuer_known_ns: Option<&'a StationMap>,
}

/// A station that cannot confirm the message: it did not pass it, or has confirmed it already.
pub struct CannotConfirm(pub u32);

pub struct Verifier {
    max_lead_ns: i64,
    max_age_ns: i64,
    /// Some stations are legacy ones, which check only what they have the code for.
    pub mixed: bool,
    accepted: ReplayFilter,
    confirmed: ReplayFilter,
}

impl Verifier {
    pub fn new(max_lead_ns: i64, max_age_ns: i64, mixed: bool, remembered_ns: i64) -> Self {
        Self {
            max_lead_ns,
            max_age_ns,
            mixed,
            accepted: ReplayFilter::new(remembered_ns),
            confirmed: ReplayFilter::new(remembered_ns),
        }
    }

    /// The verdicts of those that turn the message away before any check, and so at no cost.
    pub fn screen(
        &self,
        heard: &Heard,
        standing: &Standing,
        (receivers, stations): (&Receivers, &[u32]),
        now_ns: i64,
    ) -> Verdicts {
        let fresh_ns = heard.made_ns - self.max_lead_ns..=heard.made_ns + self.max_age_ns;
        let accepted = self.accepted.stations(&heard.key);
        let confirmed = match heard.filters_on_confirmation {
            true => self.confirmed.stations(&heard.key),
            false => accepted,
        };
        let mut turned_away = Verdicts::default();
        if receivers.all_clocks_within(&fresh_ns, now_ns)
            && (accepted.is_empty() && confirmed.is_empty())
            && standing.revoked_ns.or(standing.issuer_known_ns).is_none()
        {
            return turned_away;
        }
        for &station in stations {
            let never_confirms = self.mixed && !receivers.is_pqc(station);
            let repeated_at = if never_confirms { accepted } else { confirmed };
            let has_begun = |from_ns: &StationMap| from_ns.get(station) <= now_ns;
            let status = if !fresh_ns.contains(&receivers.clock_ns(station, now_ns)) {
                Status::Stale
            } else if repeated_at.binary_search(&station).is_ok() {
                Status::Duplicate
            } else if standing.revoked_ns.is_some_and(has_begun) {
                Status::Revoked
            } else if !standing.issuer_known_ns.is_none_or(has_begun) {
                Status::NoCertificate
            } else {
                continue;
            };
            turned_away.push(station, Verdict::uncharged(status, now_ns));
        }
        turned_away
    }

    /// Notes the PQC receivers that passed the message, for a scheme that keeps state or confirms
    /// late. Returns when each is done.
    pub fn hand_over(
        &self,
        heard: &mut Heard,
        verdicts: &mut Verdicts,
        receivers: &Receivers,
    ) -> Vec<i64> {
        let accepted_before = self.accepted.stations(&heard.key);
        let mut done_ns = Vec::with_capacity(verdicts.each.len());
        heard.passed.reserve(verdicts.each.len());
        for (&station, verdict) in verdicts.stations.iter().zip(&mut verdicts.each) {
            if verdict.status == Status::Accepted && (!self.mixed || receivers.is_pqc(station)) {
                heard.passed.push(station);
                done_ns.push(verdict.done_ns);
                if heard.pending {
                    verdict.status = Status::Pending;
                } else if accepted_before.binary_search(&station).is_ok() {
                    // A receiver accepts a message only once, but may yet confirm this copy.
                    verdict.status = Status::Duplicate;
                }
            }
        }
        heard.confirmed = vec![false; done_ns.len()];
        done_ns
    }

    /// From now on a copy is a duplicate where the message was accepted.
    pub fn remember(&mut self, heard: &Heard, verdicts: &Verdicts, now_ns: i64) {
        let mut accepting = Vec::with_capacity(verdicts.each.len());
        accepting.extend(verdicts.stations_with(Status::Accepted));
        self.accepted.add(&heard.key, &accepting, now_ns);
    }

    /// `proofs` has stations, each with the time from which it has proof. Returns those for which
    /// that counts: not if the time is NEVER, the message has grown stale, or it is a copy.
    pub fn confirm(
        &mut self,
        heard: &mut Heard,
        proofs: impl ExactSizeIterator<Item = (u32, i64)>,
        scope: Scope,
        (receivers, now_ns): (&Receivers, i64),
    ) -> Result<Verdicts, CannotConfirm> {
        let fresh_ns = i64::MIN..=heard.made_ns + self.max_age_ns;
        let is_fresh = receivers.all_clocks_within(&fresh_ns, now_ns);
        let filters = heard.filters_on_confirmation && scope == Scope::Whole;
        let confirmed_before = match filters {
            true => self.confirmed.stations(&heard.key),
            false => &[],
        };
        let mut verdicts = Verdicts {
            stations: Vec::with_capacity(proofs.len()),
            each: Vec::with_capacity(proofs.len()),
        };
        let mut place = 0;
        for (station, done_ns) in proofs {
            // Most often it is the one after the last.
            if heard.passed.get(place) != Some(&station) {
                place = (heard.passed.binary_search(&station)).or(Err(CannotConfirm(station)))?;
            }
            let confirmed = &mut heard.confirmed[place];
            place += 1;
            if !(is_fresh || fresh_ns.contains(&receivers.clock_ns(station, now_ns))) {
                continue;
            }
            if std::mem::replace(confirmed, scope == Scope::Whole) {
                return Err(CannotConfirm(station));
            }
            if done_ns != NEVER && confirmed_before.binary_search(&station).is_err() {
                verdicts.push(station, Verdict::uncharged(Status::Accepted, done_ns));
            }
        }
        if !verdicts.stations.is_sorted() {
            verdicts.sort();
        }
        if filters {
            self.confirmed.add(&heard.key, &verdicts.stations, now_ns);
        }
        Ok(verdicts)
    }
}
