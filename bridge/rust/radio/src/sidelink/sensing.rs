//! What one station knows of the last second: reservations, and power in each subchannel.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::grant::Resource;
use super::pool::Pool;
use super::reservations::Reservations;
use super::rssi::{RSSI_SLOTS, Ring};

const LONGEST_PERIOD_MS: i64 = 1000;

/// What a station keeps apart from its group.
#[derive(Default)]
pub struct Memory {
    joined_slot: i64,
    /// How long a slot in which it sent can matter.
    memory_slots: i64,
    /// The slots in which it sent, and so heard nothing.
    deaf_slots: VecDeque<i64>,
    /// Zero in the deaf slots.
    pub rssi: Ring,
}

impl Memory {
    pub fn new(pool: &Pool, slot: i64) -> Self {
        Self {
            joined_slot: slot,
            memory_slots: LONGEST_PERIOD_MS * pool.standard.slots_a_ms(),
            deaf_slots: VecDeque::new(),
            rssi: Ring::new(pool),
        }
    }

    /// Returns false if it sends in this slot already.
    pub fn send(&mut self, slot: i64) -> bool {
        if self.deaf_slots.back() == Some(&slot) {
            return false;
        }
        let oldest_slot = slot - self.memory_slots;
        let stale = |old: &i64| *old < oldest_slot;
        while self.deaf_slots.front().is_some_and(stale) {
            self.deaf_slots.pop_front();
        }
        self.deaf_slots.push_back(slot);
        true
    }
}

#[derive(Clone, Copy)]
pub struct Sensing<'a> {
    memory: &'a Memory,
    reservations: &'a Reservations,
    member: usize,
}

impl<'a> Sensing<'a> {
    pub fn new(memory: &'a Memory, reservations: &'a Reservations, member: usize) -> Self {
        Self {
            memory,
            reservations,
            member,
        }
    }

    pub fn joined_slot(self) -> i64 {
        self.memory.joined_slot
    }

    pub fn deaf_slots(self) -> impl Iterator<Item = i64> {
        self.memory.deaf_slots.iter().copied()
    }

    /// See `Reservations::visit`.
    #[inline]
    pub fn reservations(self, slots: RangeInclusive<i64>, visit: impl FnMut(Resource, u8, f32)) {
        self.reservations.visit(self.member, slots, visit);
    }

    /// For each slot of `window` and each subchannel: the mean over the slots that it monitored,
    /// whole steps before.
    pub fn mean_rssi(
        self,
        now_slot: i64,
        window: &RangeInclusive<i64>,
        step_slots: i64,
    ) -> Vec<f32> {
        let (rssi, start, end) = (&self.memory.rssi, *window.start(), window.end() + 1);
        let oldest_slot = self.joined_slot().max(now_slot - RSSI_SLOTS);
        let mut monitored = vec![0.0_f32; (end - start) as usize];
        let mut mean_mw = vec![0.0; monitored.len() * rssi.subchannels];
        let steps_back = (1..).map(|steps| steps * step_slots);
        for back in steps_back.take_while(|back| end - back > oldest_slot) {
            let past = oldest_slot.max(start - back)..now_slot.min(end - back);
            if past.is_empty() {
                continue;
            }
            let row = |slot: i64| (slot + back - start) as usize;
            for count in &mut monitored[row(past.start)..row(past.end)] {
                *count += 1.0;
            }
            for deaf_slot in self.deaf_slots().filter(|slot| past.contains(slot)) {
                monitored[row(deaf_slot)] -= 1.0;
            }
            rssi.add_to(
                past.clone(),
                &mut mean_mw[row(past.start) * rssi.subchannels..],
            );
        }
        for (sums_mw, count) in mean_mw.chunks_mut(rssi.subchannels).zip(monitored) {
            for sum_mw in sums_mw {
                *sum_mw /= count.max(1.0);
            }
        }
        mean_mw
    }
}
