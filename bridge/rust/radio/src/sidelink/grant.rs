//! Places in the grid, and the semi-persistent grants that repeat them (TS 36.321, 5.14.1.1).

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rand::Rng;

use super::config::{Config, Oversize};
use super::pool::Format;
use crate::Stream;

/// The usual size of a packet is the median of this many.
const SIZES_REMEMBERED: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource {
    pub slot: i64,
    /// The first of those that it takes.
    pub subchannel: u8,
}

/// Where a block and its repeat go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub subchannels: u8,
    pub first: Resource,
    pub repeat: Option<Resource>,
}

impl Placement {
    pub fn resources(self) -> impl Iterator<Item = Resource> {
        [Some(self.first), self.repeat].into_iter().flatten()
    }

    pub fn last_slot(self) -> i64 {
        self.repeat.unwrap_or(self.first).slot
    }

    pub fn later(mut self, slots: i64) -> Self {
        self.first.slot += slots;
        if let Some(repeat) = &mut self.repeat {
            repeat.slot += slots;
        }
        self
    }
}

pub struct Grant {
    /// The next occasion that no block has taken.
    pub next: Placement,
    pub period_slots: i64,
    /// The most that it holds, under the policy for oversize packets.
    pub capacity_bytes: u32,
    pub last_used_slot: i64,
    /// Uses until it is kept or given up.
    counter: u32,
    keep_probability: f64,
}

impl Grant {
    pub fn new(
        config: &Config,
        next: Placement,
        period_slots: i64,
        format: Format,
        listened_slots: i64,
        stream: &mut Stream,
    ) -> Self {
        let scheduling = &config.scheduling;
        // A real modem listens for a second before it sends. Ours send at once, so they must not
        // cling to what they picked blind.
        let informed = listened_slots >= scheduling.period_slots.unwrap_or(0);
        Self {
            next,
            period_slots,
            capacity_bytes: capacity_bytes(config, format),
            last_used_slot: next.first.slot,
            counter: stream.random_range(counter_range(config, period_slots)),
            keep_probability: if informed {
                scheduling.keep_probability
            } else {
                0.0
            },
        }
    }

    /// Passes over the occasions before `slot`.
    pub fn skip_to(&mut self, slot: i64) {
        let period_slots = self.period_slots;
        let missed = ((slot - self.next.first.slot).max(0) as u64).div_ceil(period_slots as u64);
        self.next = self.next.later(missed as i64 * period_slots);
    }

    /// Takes the next occasion. Returns whether there will be another.
    pub fn take(&mut self, config: &Config, stream: &mut Stream) -> bool {
        self.last_used_slot = self.next.last_slot();
        self.next = self.next.later(self.period_slots);
        self.counter -= 1;
        if self.counter == 0 && stream.random::<f64>() < self.keep_probability {
            self.counter = stream.random_range(counter_range(config, self.period_slots));
        }
        self.counter > 0
    }
}

pub fn capacity_bytes(config: &Config, selected: Format) -> u32 {
    match config.scheduling.oversize {
        Oversize::Reselect => selected.bytes,
        _ => config.pool.capacity_bytes(selected.subchannels),
    }
}

/// 5 to 15 uses, and more for periods under 100 ms, so that a grant lasts about a second.
fn counter_range(config: &Config, period_slots: i64) -> RangeInclusive<u32> {
    let period_ms = (period_slots / config.pool.standard.slots_a_ms()) as u32;
    let factor = 100_u32.div_ceil(period_ms.max(20));
    5 * factor..=15 * factor
}

/// One stream of periodic blocks, and the grant that serves it.
#[derive(Default)]
pub struct Process {
    pub grant: Option<Grant>,
    pub had_grant: bool,
    last_block_slot: Option<i64>,
    recent_bytes: VecDeque<u32>,
    largest_bytes: u32,
    blocks_to_one_shot: u32,
}

impl Process {
    /// A block that comes well within a period of the last belongs to another stream.
    pub fn is_due(&self, slot: i64, period_slots: i64) -> bool {
        self.last_block_slot
            .is_none_or(|last| 4 * (slot - last) >= 3 * period_slots)
    }

    /// Gives up its grant. The next block selects another, however soon it comes.
    pub fn release(&mut self) {
        (self.grant, self.last_block_slot) = (None, None);
    }

    pub fn accept(&mut self, slot: i64, bytes: u32) {
        self.last_block_slot = Some(slot);
        self.largest_bytes = self.largest_bytes.max(bytes);
        self.recent_bytes.push_front(bytes);
        self.recent_bytes.truncate(SIZES_REMEMBERED);
    }

    /// What a new grant is to hold.
    pub fn bytes_to_reserve(&self, oversize: Oversize) -> u32 {
        match oversize {
            Oversize::RaiseMcs | Oversize::Reselect => self.recent_bytes[0],
            Oversize::Largest => self.largest_bytes,
            Oversize::OneShot | Oversize::Segment => {
                let mut sizes = Vec::from(self.recent_bytes.clone());
                sizes.sort_unstable();
                sizes[(sizes.len() - 1) / 2]
            }
        }
    }

    /// Counts a block against J3161/1's second counter, which starts again with each new grant.
    pub fn interleaves(&mut self, config: &Config, new_grant: bool, stream: &mut Stream) -> bool {
        let Some(every) = &config.scheduling.one_shot_every else {
            return false;
        };
        let due = !new_grant && self.blocks_to_one_shot == 1;
        self.blocks_to_one_shot = if new_grant || due {
            stream.random_range(every.clone())
        } else {
            self.blocks_to_one_shot - 1
        };
        due
    }
}
