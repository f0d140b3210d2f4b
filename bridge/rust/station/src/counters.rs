//! Counts what became of every message.

use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::{
    NEVER,
    delivery::{Delivery, Message, Proof, Scope, Status, Verdict},
    frame_queue::{Audience, InFlight},
    positions::Positions,
    tally::Count,
    verification,
};

/// A message as it was made.
#[derive(Clone)]
pub struct MessageRecord {
    pub id: i64,
    pub positions: Arc<Positions>,
    pub sender: u32,
    pub recipient: Option<u32>,
    pub kind: u32,
    pub honest: bool,
    /// It serves other messages, and counts towards load but not towards delivery or sizes.
    pub auxiliary: bool,
    pub made_ns: i64,
    pub signing_ns: i64,
    pub ready_ns: i64,
    pub bytes_by_purpose: SmallVec<[i64; 8]>,
    pub header_bytes: i64,
}

/// What the receivers made of a message.
pub struct Verdicts<'a> {
    pub each: &'a [Verdict],
    pub proof: Proof,
}

/// Of honest messages made after the warm-up. All but `max_bytes` cover only those that went on air
/// whole, from a place that counts.
#[derive(Default)]
pub struct Sizes {
    pub messages: u64,
    pub total_bytes: i64,
    pub total_airtime_ns: i64,
    pub max_bytes: i64,
}

pub struct DeliveryCounters {
    pub delivery: Delivery,
    /// Messages made at other times are left out of delivery.
    pub counted_ns: RangeInclusive<i64>,
    /// Those whose sender was at a place that counts, as a counted pair's receiver is.
    pub messages_counted: u64,
    pub sizes: Sizes,
    /// The kinds of message that report hard braking. They are judged by the warned share, and
    /// are left out of delivery and sizes.
    pub warning_kinds: Vec<u32>,
    /// The `messages` table, row after row, with times in nanoseconds and the kind as a number.
    pub cells: Vec<i64>,
}

fn arrived(flight: &InFlight<MessageRecord>, now_ns: i64, counted: bool) -> Message<'_> {
    let made = &flight.message;
    Message {
        positions: &made.positions,
        sender: made.sender,
        recipient: made.recipient,
        audience: flight.audience,
        counted,
        made_ns: made.made_ns,
        signing_ns: made.signing_ns,
        ready_ns: made.ready_ns,
        airtime_ns: flight.airtime_ns,
        arrived_ns: now_ns,
        clear: flight.clear && !flight.dropped,
        proof: Proof::Never,
        warns: false,
        missed_as: match flight.dropped {
            true => Count::FailedAccess,
            false => Count::FailedOnAir,
        },
    }
}

impl DeliveryCounters {
    pub fn new(delivery: Delivery, counted_ns: RangeInclusive<i64>) -> Self {
        Self {
            delivery,
            counted_ns,
            messages_counted: 0,
            sizes: Sizes::default(),
            warning_kinds: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Without `verdicts`, every receiver accepted it as it arrived.
    pub fn settle(
        &mut self,
        flight: &InFlight<MessageRecord>,
        now_ns: i64,
        receivers: &[u32],
        verdicts: Option<Verdicts>,
    ) {
        let Some(made) = self.record(flight, now_ns) else {
            return;
        };
        let warns = self.warns(made);
        let counted =
            !warns && self.count(&made.positions, made.sender, made.made_ns, flight.audience);
        let message = Message {
            proof: verdicts.as_ref().map_or(Proof::Never, |all| all.proof),
            warns,
            ..arrived(flight, now_ns, counted)
        };
        let at_once = Verdict::uncharged(Status::Accepted, now_ns);
        match verdicts {
            Some(all) => (self.delivery).settle(&message, receivers, |index| all.each[index]),
            None => self.delivery.settle(&message, receivers, |_| at_once),
        }
    }

    /// These receivers held the message until they had its certificate, and have now checked it.
    pub fn settle_held(
        &mut self,
        flight: &InFlight<MessageRecord>,
        now_ns: i64,
        receivers: &[u32],
        verdicts: Verdicts,
    ) {
        if let Some(mut message) = self.confirmed(flight, now_ns) {
            message.proof = verdicts.proof;
            (self.delivery).settle_held(&message, receivers, verdicts.each);
        }
    }

    /// These receivers have post-quantum proof of the message, or of its sender's motion alone,
    /// which delivers no message. If it was `pending`, nothing had authenticated it before.
    pub fn confirm(
        &mut self,
        flight: &InFlight<MessageRecord>,
        now_ns: i64,
        verification::Verdicts { stations, each }: &verification::Verdicts,
        scope: Scope,
        pending: bool,
    ) {
        let (Some(message), delivery) = (self.confirmed(flight, now_ns), &mut self.delivery) else {
            return;
        };
        match scope {
            Scope::Whole => delivery.confirm(&message, stations, each, pending),
            Scope::Motion => delivery.tell_neighbours(&message, stations, |n| each[n], Some(scope)),
        }
    }

    /// None if the message does not belong in the tallies of delivery.
    fn confirmed<'a>(
        &self,
        flight: &'a InFlight<MessageRecord>,
        now_ns: i64,
    ) -> Option<Message<'a>> {
        let made = &flight.message;
        let warns = self.warns(made);
        let counted = !warns && self.counted_ns.contains(&made.made_ns);
        (made.honest && !made.auxiliary).then(|| Message {
            warns,
            ..arrived(flight, now_ns, counted)
        })
    }

    fn warns(&self, made: &MessageRecord) -> bool {
        self.warning_kinds.contains(&made.kind)
    }

    /// A vehicle begins to brake hard.
    pub fn declare_braking(&mut self, positions: &Positions, sender: u32, now_ns: i64) {
        if self.counted_ns.contains(&now_ns) {
            let delivery = &mut self.delivery;
            (delivery.warnings).declare(positions, sender, delivery.range_m, now_ns);
        }
    }

    /// Brings the measures that follow the clock up to `now_ns`. Stations below `first_vehicle`
    /// only listen.
    pub fn survey<'a>(
        &mut self,
        positions: &Positions,
        first_vehicle: u32,
        in_flight: impl Iterator<Item = &'a InFlight<MessageRecord>>,
        now_ns: i64,
    ) {
        let neighbours = &mut self.delivery.neighbours;
        for flight in in_flight {
            let made = &flight.message;
            if made.honest
                && !made.auxiliary
                && made.recipient.is_none()
                && let Some(recent) = neighbours.recent_messages(made.sender, made.made_ns)
            {
                recent.add_on_its_way(&arrived(flight, now_ns, false));
            }
        }
        neighbours.survey(positions, first_vehicle, now_ns);
        (self.delivery.conflicts).survey(positions, first_vehicle, neighbours, now_ns);
        self.delivery.warnings.settle(positions, now_ns);
    }

    /// The run is over.
    pub fn close(&mut self, positions: &Positions, first_vehicle: u32, now_ns: i64) {
        let neighbours = &mut self.delivery.neighbours;
        neighbours.close(now_ns);
        (self.delivery.conflicts).survey(positions, first_vehicle, neighbours, now_ns);
        self.delivery.warnings.settle(positions, now_ns);
    }

    /// The run ended first.
    pub fn abandon(&mut self, flight: &InFlight<MessageRecord>, now_ns: i64) {
        let Some(made) = (self.record(flight, NEVER)).filter(|made| !self.warns(made)) else {
            return;
        };
        let waited_ns = made.ready_ns - made.made_ns - made.signing_ns;
        let outcome = if made.ready_ns <= now_ns {
            Count::FailedAccess
        } else if made.signing_ns >= waited_ns {
            Count::FailedSender
        } else {
            Count::FailedReceiver
        };
        let addresses = (made.sender, made.recipient, flight.audience);
        self.settle_unsent(&made.positions, addresses, made.made_ns, outcome);
    }

    pub fn settle_unsent(
        &mut self,
        positions: &Positions,
        (sender, recipient, audience): (u32, Option<u32>, Audience),
        made_ns: i64,
        outcome: Count,
    ) {
        let message = Message {
            positions,
            sender,
            recipient,
            audience,
            counted: self.count(positions, sender, made_ns, audience),
            made_ns,
            signing_ns: 0,
            ready_ns: 0,
            airtime_ns: 0,
            arrived_ns: 0,
            clear: false,
            proof: Proof::Never,
            warns: false,
            missed_as: outcome,
        };
        self.delivery.settle(&message, &[], |_| unreachable!());
    }

    fn count(
        &mut self,
        positions: &Positions,
        sender: u32,
        made_ns: i64,
        audience: Audience,
    ) -> bool {
        let counted = self.counted_ns.contains(&made_ns);
        let is_last_landing = audience != Audience::Legacy;
        self.messages_counted += u64::from(counted && is_last_landing && positions.counts(sender));
        counted
    }

    /// Returns the message if it tells its receivers of an honest sender.
    fn record<'a>(
        &mut self,
        flight: &'a InFlight<MessageRecord>,
        ended_ns: i64,
    ) -> Option<&'a MessageRecord> {
        let made = &flight.message;
        // The message is recorded when the rest of it lands.
        if flight.audience == Audience::Legacy {
            return (made.honest && !made.auxiliary).then_some(made);
        }
        let size_bytes = made.bytes_by_purpose.iter().sum();
        self.cells.extend([
            made.made_ns,
            made.sender.into(),
            made.kind.into(),
            made.honest.into(),
            size_bytes,
        ]);
        self.cells.extend(&made.bytes_by_purpose);
        self.cells.extend([
            made.header_bytes,
            flight.frames_aired,
            flight.airtime_ns,
            made.id,
        ]);
        if !made.honest || made.auxiliary {
            return None;
        }
        let warns = self.warns(made);
        self.delivery.journal.add(flight, warns, ended_ns);
        if warns {
            return Some(made);
        }
        if made.made_ns < *self.counted_ns.start() {
            return Some(made);
        }
        self.sizes.max_bytes = self.sizes.max_bytes.max(size_bytes);
        if flight.frames_left == 0 && !flight.dropped && made.positions.counts(made.sender) {
            self.sizes.messages += 1;
            self.sizes.total_bytes += size_bytes;
            self.sizes.total_airtime_ns += flight.airtime_ns;
        }
        Some(made)
    }
}
