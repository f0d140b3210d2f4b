//! Counts what became of every message.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{
    delivery::{Delivery, Message, Reception, status},
    link::Flight,
    scene::Scene,
    tally::Count,
};

pub const PURPOSES: usize = 7;

/// The columns of the `messages` table, with times in nanoseconds and the kind as a number.
pub type Row = [i64; 8 + PURPOSES];

/// A message as it was made.
pub struct Made {
    pub scene: Arc<Scene>,
    pub sender: u32,
    pub recipient: Option<u32>,
    pub kind: u8,
    pub honest: bool,
    /// It serves other messages, and counts towards load but not towards delivery or sizes.
    pub auxiliary: bool,
    pub made_ns: i64,
    pub signing_ns: i64,
    pub ready_ns: i64,
    pub bytes_by_purpose: [i64; PURPOSES],
    pub header_bytes: i64,
}

/// What the receivers made of a message.
pub struct Verdicts<'a> {
    pub receptions: &'a [Reception],
    pub quantum_safe: bool,
}

/// Of honest messages. All but `max_bytes` cover only those that went on air whole.
#[derive(Default)]
pub struct Sizes {
    pub messages: u64,
    pub total_bytes: i64,
    pub total_airtime_ns: i64,
    pub max_bytes: i64,
}

pub struct Accounts {
    pub delivery: Delivery,
    /// Messages made at other times are left out of delivery.
    pub counted_ns: RangeInclusive<i64>,
    pub messages_counted: u64,
    pub sizes: Sizes,
    pub rows: Vec<Row>,
}

impl Accounts {
    pub fn new(delivery: Delivery, counted_ns: RangeInclusive<i64>) -> Self {
        Self {
            delivery,
            counted_ns,
            messages_counted: 0,
            sizes: Sizes::default(),
            rows: Vec::new(),
        }
    }

    /// Without `verdicts`, every receiver accepted it as it arrived.
    pub fn settle<M: AsRef<Made>>(
        &mut self,
        flight: &Flight<M>,
        now_ns: i64,
        receivers: &[u32],
        verdicts: Option<Verdicts>,
    ) {
        let Some(made) = self.record(flight) else {
            return;
        };
        let message = Message {
            scene: &made.scene,
            sender: made.sender,
            recipient: made.recipient,
            counted: self.count(made.made_ns),
            made_ns: made.made_ns,
            signing_ns: made.signing_ns,
            ready_ns: made.ready_ns,
            airtime_ns: flight.airtime_ns,
            arrived_ns: now_ns,
            clear: flight.clear && !flight.dropped,
            quantum_safe: verdicts.as_ref().is_some_and(|all| all.quantum_safe),
            missed_as: match flight.dropped {
                true => Count::FailedAccess,
                false => Count::FailedOnAir,
            },
        };
        let at_once = Reception::uncharged(status::ACCEPTED, now_ns);
        match verdicts {
            Some(all) => (self.delivery).settle(&message, receivers, |index| all.receptions[index]),
            None => self.delivery.settle(&message, receivers, |_| at_once),
        }
    }

    /// The run ended first.
    pub fn abandon<M: AsRef<Made>>(&mut self, flight: &Flight<M>, now_ns: i64) {
        let Some(made) = self.record(flight) else {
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
        let addresses = (made.sender, made.recipient);
        self.settle_unsent(&made.scene, addresses, made.made_ns, outcome);
    }

    pub fn settle_unsent(
        &mut self,
        scene: &Scene,
        (sender, recipient): (u32, Option<u32>),
        made_ns: i64,
        outcome: Count,
    ) {
        let message = Message {
            scene,
            sender,
            recipient,
            counted: self.count(made_ns),
            made_ns,
            signing_ns: 0,
            ready_ns: 0,
            airtime_ns: 0,
            arrived_ns: 0,
            clear: false,
            quantum_safe: false,
            missed_as: outcome,
        };
        self.delivery.settle(&message, &[], |_| unreachable!());
    }

    fn count(&mut self, made_ns: i64) -> bool {
        let counted = self.counted_ns.contains(&made_ns);
        self.messages_counted += u64::from(counted);
        counted
    }

    /// Returns the message if it also belongs in the tallies of delivery.
    fn record<'a, M: AsRef<Made>>(&mut self, flight: &'a Flight<M>) -> Option<&'a Made> {
        let made = flight.message.as_ref();
        let size_bytes = made.bytes_by_purpose.iter().sum();
        let mut row = Row::default();
        row[..5].copy_from_slice(&[
            made.made_ns,
            made.sender.into(),
            made.kind.into(),
            made.honest.into(),
            size_bytes,
        ]);
        row[5..5 + PURPOSES].copy_from_slice(&made.bytes_by_purpose);
        row[5 + PURPOSES..].copy_from_slice(&[
            made.header_bytes,
            flight.frames_aired,
            flight.airtime_ns,
        ]);
        self.rows.push(row);
        if !made.honest || made.auxiliary {
            return None;
        }
        self.sizes.max_bytes = self.sizes.max_bytes.max(size_bytes);
        if flight.frames_left == 0 && !flight.dropped {
            self.sizes.messages += 1;
            self.sizes.total_bytes += size_bytes;
            self.sizes.total_airtime_ns += flight.airtime_ns;
        }
        Some(made)
    }
}
