//! The power in each subchannel over the last second (S-RSSI), less the noise. NR does not rank by
//! it, and keeps none.
//!
//! It is measured for a group at a time, and read for one station at a time. So it waits in the
//! group's `Batch`, and goes to each station's `Ring` many slots at once.

use std::ops::Range;

use super::pool::{Pool, Standard};
use crate::group::{Each, GROUP_SIZE, Transfer, all};

/// LTE's sensing window (TS 36.213, 14.1.1.6).
pub const RSSI_SLOTS: i64 = 1000;
const BATCH_SLOTS: i64 = 10;

fn kept_subchannels(pool: &Pool) -> usize {
    usize::from(pool.subchannels) * usize::from(pool.standard == Standard::Lte)
}

/// One station's, by slot and then by subchannel.
#[derive(Default)]
pub struct Ring {
    pub subchannels: usize,
    power_mw: Vec<f32>,
}

impl Ring {
    pub fn new(pool: &Pool) -> Self {
        let subchannels = kept_subchannels(pool);
        Self {
            subchannels,
            power_mw: vec![0.0; RSSI_SLOTS as usize * subchannels],
        }
    }

    fn start(&self, slot: i64) -> usize {
        (slot % RSSI_SLOTS) as usize * self.subchannels
    }

    /// `sums_mw` starts with the first of `slots`.
    pub fn add_to(&self, slots: Range<i64>, sums_mw: &mut [f32]) {
        let sums_mw = &mut sums_mw[..(slots.end - slots.start) as usize * self.subchannels];
        let (wrapped, first) = self.power_mw.split_at(self.start(slots.start));
        let (first_sums, wrapped_sums) = sums_mw.split_at_mut(first.len().min(sums_mw.len()));
        for (sums_mw, power_mw) in [(first_sums, first), (wrapped_sums, wrapped)] {
            for (sum_mw, mw) in sums_mw.iter_mut().zip(power_mw) {
                *sum_mw += mw;
            }
        }
    }
}

/// One group's, from `first_slot` on. Any later slots were silent.
#[derive(Default)]
pub struct Batch {
    subchannels: usize,
    first_slot: i64,
    power_mw: Vec<Each<f32>>,
}

impl Batch {
    pub fn new(pool: &Pool, slot: i64) -> Self {
        let subchannels = kept_subchannels(pool);
        Self {
            subchannels,
            first_slot: slot - slot % BATCH_SLOTS,
            power_mw: vec![all(0.0); BATCH_SLOTS as usize * subchannels],
        }
    }

    /// Moves on until it holds `slot`. `save` must copy each batch that ends.
    #[inline]
    pub fn advance(&mut self, slot: i64, mut save: impl FnMut(&Self)) {
        while self.subchannels > 0 && slot >= self.first_slot + BATCH_SLOTS {
            save(self);
            self.power_mw.fill(all(0.0));
            // Of a long silence, only the last second is remembered.
            let oldest_slot = slot - slot % BATCH_SLOTS - RSSI_SLOTS;
            self.first_slot = oldest_slot.max(self.first_slot + BATCH_SLOTS);
        }
    }

    fn rows_before(&self, slot: i64) -> usize {
        (slot - self.first_slot).min(BATCH_SLOTS) as usize * self.subchannels
    }

    /// By subchannel.
    #[inline]
    pub fn slot_mut(&mut self, slot: i64) -> &mut [Each<f32>] {
        let start = self.rows_before(slot);
        &mut self.power_mw[start..][..self.subchannels]
    }

    /// Copies what the member has measured before `slot`.
    pub fn copy_to(&self, member: usize, slot: i64, ring: &mut Ring) {
        let (start, rows) = (ring.start(self.first_slot), self.rows_before(slot));
        for (kept_mw, row) in ring.power_mw[start..]
            .iter_mut()
            .zip(&self.power_mw[..rows])
        {
            *kept_mw = row[member % GROUP_SIZE];
        }
    }

    pub fn take_over(&mut self, old: &Self, transfer: &Transfer) {
        for (old, new) in old.power_mw.iter().zip(&mut self.power_mw) {
            transfer.copy(old, new);
        }
    }
}
