//! The journeys of the few messages that a replay follows, from their making to each receiver.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{
    NEVER,
    counters::MessageRecord,
    delivery::{Message, Verdict},
    frame_queue::InFlight,
    neighbours::Trust,
    tracking::{ANY, QUANTUM_SAFE},
    untracked::{Cause, cause_of},
};

/// A message's sender, and when it was made and signed.
type Key = (u32, i64, i64);

/// A message on its sender's side. A time that never came is NEVER.
pub struct Journey {
    pub id: i64,
    pub sender: u32,
    pub warns: bool,
    pub size_bytes: i64,
    pub frames: i64,
    pub made_ns: i64,
    pub ready_ns: i64,
    /// When its last frame went on air.
    pub aired_ns: i64,
    /// When its last frame had arrived, or was dropped.
    pub ended_ns: i64,
    pub dropped: bool,
}

/// A message at a station that received it whole.
pub struct Reception {
    pub receiver: u32,
    /// When its first check there ended.
    pub checked_ns: i64,
    /// What that check left missing.
    pub cause: Cause,
    /// By kind of trust. A warning must be trusted in every byte, and other messages in motion.
    pub trusted_ns: [i64; 2],
    /// A scheme may confirm a message before its first check has been noted.
    is_checked: bool,
}

#[derive(Default)]
pub struct Journal {
    /// Warnings of braking that are made at these times are followed to every receiver.
    pub warnings_made_ns: Range<i64>,
    /// Each message of such a sender is followed to this receiver.
    pub pairs: Vec<(u32, u32)>,
    pub journeys: Vec<Journey>,
    receptions: FxHashMap<Key, Vec<Reception>>,
}

impl Journal {
    #[inline]
    pub fn follows(&self, sender: u32, made_ns: i64, warns: bool) -> bool {
        warns && self.warnings_made_ns.contains(&made_ns)
            || self.pairs.iter().any(|pair| pair.0 == sender)
    }

    /// Notes a message that has landed, or with an `ended_ns` of NEVER one that the run cut off.
    #[inline]
    pub fn add(&mut self, flight: &InFlight<MessageRecord>, warns: bool, ended_ns: i64) {
        let made = &flight.message;
        if !self.follows(made.sender, made.made_ns, warns) {
            return;
        }
        let is_aired = ended_ns != NEVER && !flight.dropped;
        self.journeys.push(Journey {
            id: made.id,
            sender: made.sender,
            warns,
            size_bytes: made.bytes_by_purpose.iter().sum(),
            frames: flight.frames_aired,
            made_ns: made.made_ns,
            ready_ns: made.ready_ns,
            aired_ns: if is_aired { flight.aired_ns } else { NEVER },
            ended_ns,
            dropped: flight.dropped,
        });
    }

    /// Notes a check of a followed message, or a later proof of it, and the trust that it gave.
    pub fn hear(
        &mut self,
        message: &Message,
        (receiver, heard): (u32, Verdict),
        trust: Option<Trust>,
        is_check: bool,
    ) {
        if !message.warns && !self.pairs.contains(&(message.sender, receiver)) {
            return;
        }
        let key = (message.sender, message.made_ns, message.ready_ns);
        let all = self.receptions.entry(key).or_default();
        let found = all.binary_search_by_key(&receiver, |each| each.receiver);
        let first = Reception {
            receiver,
            checked_ns: heard.done_ns.max(message.arrived_ns),
            cause: cause_of(heard, message.proof),
            trusted_ns: [NEVER; 2],
            is_checked: is_check,
        };
        let place = found.unwrap_or_else(|place| place);
        if found.is_err() {
            all.insert(place, first);
        } else if is_check && !all[place].is_checked {
            let trusted_ns = all[place].trusted_ns;
            all[place] = Reception {
                trusted_ns,
                ..first
            };
        }
        if let Some(trust) = trust.filter(|trust| trust.whole || !message.warns) {
            let trusted_ns = &mut all[place].trusted_ns;
            trusted_ns[ANY] = trusted_ns[ANY].min(trust.trusted_ns);
            if trust.quantum_safe {
                trusted_ns[QUANTUM_SAFE] = trusted_ns[QUANTUM_SAFE].min(trust.trusted_ns);
            }
        }
    }

    /// In rising order of receiver.
    pub fn receptions(&self, journey: &Journey) -> &[Reception] {
        let key = (journey.sender, journey.made_ns, journey.ready_ns);
        self.receptions.get(&key).map_or(&[], Vec::as_slice)
    }
}
