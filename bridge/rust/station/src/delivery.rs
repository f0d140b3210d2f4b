//! What became of each pair of message and intended receiver.

use strum::{EnumString, IntoStaticStr};

use crate::{
    braking::Warnings,
    classes::{ByClass, Share},
    conflicts::Conflicts,
    frame_queue::Audience,
    journal::Journal,
    neighbours::{Neighbours, Trust},
    positions::{Place, Positions},
    tally::{BAND_M, BANDS, Count, Tally, Zone},
    tracking::{ANY, QUANTUM_SAFE},
    trends::{Slice, Trends},
};

const REACH_M: f64 = BAND_M * BANDS as f64;
const LIGHT_M_PER_NS: f64 = 0.299_792_458;

/// What a receiver made of a message. Python knows each by its name, as in `no-certificate`.
#[derive(Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    Accepted,
    NoCertificate,
    /// By the processor's queue.
    Dropped,
    Rejected,
    Stale,
    Duplicate,
    /// Held, and not yet authenticated.
    Pending,
    /// The receiver holds the sender's certificate to be revoked.
    Revoked,
}

/// When a PQC receiver that accepts a message has proof against a quantum attacker.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Never,
    Later,
    AtOnce,
}

/// How much of a message a later proof confirms.
#[derive(Clone, Copy, PartialEq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Scope {
    Motion,
    Whole,
}

pub struct Message<'a> {
    pub positions: &'a Positions,
    pub sender: u32,
    pub recipient: Option<u32>,
    pub audience: Audience,
    /// False in the warm-up, when receivers only get to know their neighbours.
    pub counted: bool,
    pub made_ns: i64,
    pub signing_ns: i64,
    pub ready_ns: i64,
    pub airtime_ns: i64,
    pub arrived_ns: i64,
    /// No other frame was on air at the same time.
    pub clear: bool,
    pub proof: Proof,
    /// It reports its sender's hard braking.
    pub warns: bool,
    /// Whom to blame at stations that did not receive it.
    pub missed_as: Count,
}

#[derive(Clone, Copy)]
pub struct Verdict {
    pub status: Status,
    pub done_ns: i64,
    pub charged_ns: i64,
    /// The certificate had come, and a full processor did not check it.
    pub certificate_dropped: bool,
}

impl Verdict {
    #[inline]
    pub fn uncharged(status: Status, done_ns: i64) -> Self {
        Self {
            status,
            done_ns,
            charged_ns: 0,
            certificate_dropped: false,
        }
    }
}

/// Sums over accepted pairs within range. Queueing is what the other parts leave of the total.
#[derive(Default)]
pub struct LatencySums {
    pub pairs: u64,
    pub total_ns: f64,
    pub crypto_ns: f64,
    pub airtime_ns: f64,
    pub propagation_ns: f64,
}

pub struct Delivery {
    pub range_m: f64,
    deadline_ns: i64,
    confirm_deadline_ns: i64,
    /// Legacy, then PQC.
    pub tallies: [Tally; 2],
    /// The pairs offered within range, and those verified and those confirmed in time.
    pub by_class: ByClass<Share<u64>>,
    pub latency: LatencySums,
    pub neighbours: Neighbours,
    pub warnings: Warnings,
    pub conflicts: Conflicts,
    pub trends: Trends,
    pub journal: Journal,
}

impl Delivery {
    pub fn new(range_m: f64, deadlines_ns: (i64, i64), counted_ns: (i64, i64)) -> Self {
        Self {
            range_m,
            deadline_ns: deadlines_ns.0,
            confirm_deadline_ns: deadlines_ns.1,
            tallies: Default::default(),
            by_class: ByClass::default(),
            latency: LatencySums::default(),
            neighbours: Neighbours::new(range_m, counted_ns),
            warnings: Warnings::default(),
            conflicts: Conflicts::new(counted_ns),
            trends: Trends::new(counted_ns),
            journal: Journal::default(),
        }
    }

    /// Count a message once. `receivers` rises, and `reception` describes the one at an index.
    pub fn settle(
        &mut self,
        message: &Message,
        receivers: &[u32],
        reception: impl Fn(usize) -> Verdict,
    ) {
        let Some(origin) = message.positions.find(message.sender) else {
            return;
        };
        self.tell_neighbours(message, receivers, &reception, None);
        let has_proof = self.neighbours.has_proof;
        if message.recipient.is_none()
            && let Some(recent) = (self.neighbours).recent_messages(message.sender, message.made_ns)
        {
            recent.add(message, receivers, &reception, has_proof);
        }
        if !message.counted {
            return;
        }
        let missed_as = self.missed_as(message);
        let offered = self.offer(message, origin, missed_as);
        self.trends.slice(message.made_ns).offered += offered;
        self.count_receptions(message, origin, missed_as, receivers, reception);
    }

    /// Counts post-quantum proof that came after the message. If `settle` counted the receivers
    /// as `pending`, this is also when they accept it.
    pub fn confirm(
        &mut self,
        message: &Message,
        receivers: &[u32],
        verdicts: &[Verdict],
        pending: bool,
    ) {
        let Some(origin) = message.positions.find(message.sender) else {
            return;
        };
        let reception = |index: usize| verdicts[index];
        self.tell_neighbours(message, receivers, reception, Some(Scope::Whole));
        if !message.counted {
            return;
        }
        let mut confirmed = 0;
        for (&receiver, verdict) in receivers.iter().zip(verdicts) {
            if let Some(place) = message.positions.find(receiver)
                && let Some(squared_m2) = intended_squared_m2(message, origin, place)
            {
                let zone = Zone::new(squared_m2, self.range_m);
                let latency_ns = verdict.done_ns - message.made_ns;
                confirmed += self.count_confirmation(origin, place, zone, latency_ns);
            }
        }
        self.trends.slice(message.made_ns).confirmed += confirmed;
        if pending {
            self.count_receptions(message, origin, Count::FailedWaiting, receivers, reception);
        }
    }

    /// Counts the check of a message that `settle` counted as lacking its certificate.
    pub fn settle_held(&mut self, message: &Message, receivers: &[u32], verdicts: &[Verdict]) {
        let Some(origin) = message.positions.find(message.sender) else {
            return;
        };
        let reception = |index: usize| verdicts[index];
        self.tell_neighbours(message, receivers, reception, None);
        if message.counted {
            let missed_as = Count::FailedCertificate;
            self.count_receptions(message, origin, missed_as, receivers, reception);
        }
    }

    fn count_receptions(
        &mut self,
        message: &Message,
        origin: &Place,
        missed_as: Count,
        receivers: &[u32],
        reception: impl Fn(usize) -> Verdict,
    ) {
        let mut pairs = Slice::default();
        for (index, &station) in receivers.iter().enumerate() {
            if let Some(place) = message.positions.find(station)
                && let Some(squared_m2) = intended_squared_m2(message, origin, place)
            {
                let (ends, heard) = ((origin, place), reception(index));
                self.count_reception(message, ends, squared_m2, missed_as, heard, &mut pairs);
            }
        }
        self.trends.station(message.sender).verified_as_sender += pairs.verified;
        let slice = self.trends.slice(message.made_ns);
        slice.verified += pairs.verified;
        slice.confirmed += pairs.confirmed;
    }

    /// A message that left its sender's processor too late was lost there, whatever came after.
    fn missed_as(&self, message: &Message) -> Count {
        let held_ns = message.ready_ns - message.made_ns;
        if held_ns <= self.deadline_ns {
            message.missed_as
        } else if 2 * message.signing_ns >= held_ns {
            Count::FailedSender
        } else {
            Count::FailedReceiver
        }
    }

    /// With `confirmed`, the receivers have post-quantum proof, whatever the scheme gives at once.
    pub fn tell_neighbours(
        &mut self,
        message: &Message,
        receivers: &[u32],
        reception: impl Fn(usize) -> Verdict,
        confirmed: Option<Scope>,
    ) {
        let is_pqc = |station| (message.positions.find(station)).is_none_or(|place| place.pqc);
        let at_once = message.proof == Proof::AtOnce;
        let trust = |(index, &receiver)| {
            let heard = reception(index);
            (heard.status == Status::Accepted).then(|| Trust {
                receiver,
                quantum_safe: confirmed.is_some() || at_once && is_pqc(receiver),
                whole: confirmed != Some(Scope::Motion),
                made_ns: message.made_ns,
                trusted_ns: heard.done_ns.max(message.arrived_ns),
            })
        };
        let trusts = || receivers.iter().enumerate().filter_map(trust);
        self.neighbours.add_trusts(message.sender, trusts());
        if message.warns {
            trusts().for_each(|trust| self.warnings.hear(message.sender, trust));
        }
        if (self.journal).follows(message.sender, message.made_ns, message.warns) {
            for each @ (index, &receiver) in receivers.iter().enumerate() {
                let heard = (receiver, reception(index));
                (self.journal).hear(message, heard, trust(each), confirmed.is_none());
            }
        }
    }

    /// Counts the message as missed by every intended receiver. Returns how many are in range.
    fn offer(&mut self, message: &Message, origin: &Place, missed_as: Count) -> u64 {
        let mut within_range = 0;
        for place in message.positions.around(origin, REACH_M) {
            let Some(squared_m2) = intended_squared_m2(message, origin, place) else {
                continue;
            };
            let zone = Zone::new(squared_m2, self.range_m);
            let tally = &mut self.tallies[usize::from(place.pqc)];
            tally.counts(zone, message.clear)[missed_as as usize] += 1;
            self.trends.station(place.station).offered += u64::from(zone.within_range);
            self.by_class.at(origin.class, place.class).of += u64::from(zone.within_range);
            within_range += u64::from(zone.within_range);
        }
        within_range
    }

    /// Returns 1 if it was in range and in time, and else 0.
    fn count_confirmation(
        &mut self,
        origin: &Place,
        place: &Place,
        zone: Zone,
        latency_ns: i64,
    ) -> u64 {
        let tally = &mut self.tallies[usize::from(place.pqc)];
        let in_time = latency_ns <= self.confirm_deadline_ns;
        tally.counts(zone, false)[Count::Confirmed as usize] += u64::from(in_time);
        if zone.within_range {
            tally.confirmed.add(latency_ns);
        }
        let confirmed = u64::from(in_time && zone.within_range);
        self.by_class.at(origin.class, place.class).trusted[QUANTUM_SAFE] += confirmed;
        confirmed
    }

    /// Turns a pair that `offer` counted as missed into what became of it.
    #[inline(always)]
    fn count_reception(
        &mut self,
        message: &Message,
        (origin, place): (&Place, &Place),
        squared_m2: f64,
        missed_as: Count,
        heard: Verdict,
        pairs: &mut Slice,
    ) {
        let was_held = matches!(missed_as, Count::FailedWaiting | Count::FailedCertificate);
        let outcome = match self.outcome(message, heard) {
            late if was_held && !matches!(late, Count::Verified | Count::FailedWaiting) => {
                missed_as
            }
            outcome => outcome,
        };
        let zone = Zone::new(squared_m2, self.range_m);
        let tally = &mut self.tallies[usize::from(place.pqc)];
        let counts = tally.counts(zone, message.clear);
        // A scheme may confirm a message before it is settled, so a count can dip below 0.
        counts[missed_as as usize] = counts[missed_as as usize].wrapping_sub(1);
        counts[outcome as usize] = counts[outcome as usize].wrapping_add(1);
        counts[Count::Received as usize] += u64::from(!was_held);
        if outcome == Count::Verified && zone.within_range {
            self.trends.station(place.station).verified += 1;
            self.by_class.at(origin.class, place.class).trusted[ANY] += 1;
            pairs.verified += 1;
        }
        let latency_ns = heard.done_ns - message.made_ns;
        if heard.status == Status::Accepted {
            let (pairs, sum_ns) = &mut tally.band_latency_ns[zone.band];
            *pairs += 1;
            *sum_ns += latency_ns as f64;
        }
        if heard.status == Status::Accepted && zone.within_range {
            tally.accepted.add(latency_ns);
            self.latency.pairs += 1;
            self.latency.total_ns += latency_ns as f64;
            self.latency.crypto_ns += (message.signing_ns + heard.charged_ns) as f64;
            self.latency.airtime_ns += message.airtime_ns as f64;
            self.latency.propagation_ns += squared_m2.sqrt() / LIGHT_M_PER_NS;
        }
        let trusted = matches!(heard.status, Status::Accepted | Status::Duplicate);
        if trusted && message.proof == Proof::AtOnce && place.pqc {
            pairs.confirmed += self.count_confirmation(origin, place, zone, latency_ns);
        }
    }

    #[inline]
    fn outcome(&self, message: &Message, heard: Verdict) -> Count {
        let in_time = heard.done_ns - message.made_ns <= self.deadline_ns;
        match heard.status {
            Status::Accepted | Status::Duplicate if in_time => Count::Verified,
            Status::Accepted | Status::Duplicate | Status::Stale => slowest_stage(message, heard),
            Status::NoCertificate if heard.certificate_dropped => Count::FailedReceiver,
            Status::NoCertificate => Count::FailedCertificate,
            Status::Dropped => Count::FailedReceiver,
            Status::Rejected | Status::Revoked => Count::FailedCheck,
            Status::Pending => Count::FailedWaiting,
        }
    }
}

/// The squared distance. None if the message is not meant for this place, or the place does not
/// count or is beyond the last band.
#[inline]
fn intended_squared_m2(message: &Message, origin: &Place, place: &Place) -> Option<f64> {
    let squared_m2 = origin.squared_distance_m2(place);
    let intended = place.counted
        && place.station != message.sender
        && message.audience.includes(place.pqc)
        && (message.recipient).is_none_or(|recipient| recipient == place.station);
    (intended && squared_m2 <= REACH_M * REACH_M).then_some(squared_m2)
}

fn slowest_stage(message: &Message, heard: Verdict) -> Count {
    let access_ns = message.arrived_ns - message.ready_ns;
    // A sender waits behind the checks of what it received, so that wait is the receiving side's.
    let checking_ns = (message.ready_ns - message.made_ns - message.signing_ns)
        + (heard.done_ns - message.arrived_ns);
    if message.signing_ns >= access_ns.max(checking_ns) {
        Count::FailedSender
    } else if access_ns >= checking_ns {
        Count::FailedAccess
    } else {
        Count::FailedReceiver
    }
}
