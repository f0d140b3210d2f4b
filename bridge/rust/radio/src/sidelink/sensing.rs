//! What one station remembers of the last second: reservations, and power in each subchannel.

use std::collections::VecDeque;

use super::grant::{Placement, Resource};
use super::pool::{Pool, Standard};

/// LTE's sensing window (TS 36.213, 14.1.1.6).
const RSSI_SLOTS: i64 = 1000;
/// The ring is written this many slots at a time: a row for each station would miss the cache.
const BATCH_SLOTS: i64 = 20;
const LONGEST_PERIOD_MS: i64 = 1000;

/// What a decoded SCI said. Each station keeps one for nearly every transmission of a period, so
/// it is packed into 16 bytes.
#[derive(Clone, Copy)]
pub struct Reservation {
    /// The low bits of the first copy's slot.
    first_slot: u32,
    /// To the repeat, or 0.
    gap_slots: u8,
    first_subchannels: [u8; 2],
    subchannels: u8,
    /// The same resources are taken again this much later, or never if it is 0.
    period_slots: u16,
    pub rsrp_mw: f32,
}

impl Reservation {
    pub fn new(placement: Placement, period_slots: Option<i64>) -> Self {
        let (first, last) = (placement.first, placement.repeat.unwrap_or(placement.first));
        Self {
            first_slot: first.slot as u32,
            gap_slots: (last.slot - first.slot) as u8,
            first_subchannels: [first.subchannel, last.subchannel],
            subchannels: placement.subchannels,
            period_slots: period_slots.unwrap_or(0) as u16,
            rsrp_mw: 0.0,
        }
    }

    #[inline]
    pub fn with_rsrp(self, rsrp_mw: f32) -> Self {
        Self { rsrp_mw, ..self }
    }

    pub fn period_slots(self) -> Option<i64> {
        (self.period_slots > 0).then_some(self.period_slots.into())
    }

    /// Whether all the slots that it reserved have passed.
    #[inline]
    pub fn has_lapsed(self, now_slot: i64) -> bool {
        self.age_slots(now_slot) > i64::from(self.period_slots) + i64::from(self.gap_slots)
    }

    #[inline]
    fn age_slots(self, now_slot: i64) -> i64 {
        (now_slot as u32).wrapping_sub(self.first_slot).into()
    }

    #[inline]
    pub fn placement(self, now_slot: i64) -> Placement {
        let slot = now_slot - self.age_slots(now_slot);
        let [subchannel, of_repeat] = self.first_subchannels;
        Placement {
            subchannels: self.subchannels,
            first: Resource { slot, subchannel },
            repeat: (self.gap_slots > 0).then_some(Resource {
                slot: slot + i64::from(self.gap_slots),
                subchannel: of_repeat,
            }),
        }
    }
}

pub struct Sensing {
    subchannels: usize,
    pub joined_slot: i64,
    /// Some may have lapsed.
    pub reservations: Vec<Reservation>,
    /// How long a slot in which it sent can matter.
    memory_slots: i64,
    /// The slots in which it sent, and so heard nothing.
    pub deaf_slots: VecDeque<i64>,
    /// S-RSSI less the noise, in a ring of rows. NR does not rank by it, and keeps none.
    rssi_mw: Vec<f32>,
    /// The rows from `batch_slot` on, which the ring does not have yet. Later slots were silent.
    batch_mw: Vec<f32>,
    batch_slot: i64,
}

impl Sensing {
    pub fn new(pool: &Pool, slot: i64) -> Self {
        let subchannels = usize::from(pool.subchannels);
        let rows = if pool.standard == Standard::Lte {
            RSSI_SLOTS as usize
        } else {
            0
        };
        Self {
            subchannels,
            joined_slot: slot,
            memory_slots: LONGEST_PERIOD_MS * pool.standard.slots_a_ms(),
            reservations: Vec::new(),
            deaf_slots: VecDeque::new(),
            rssi_mw: vec![0.0; rows * subchannels],
            batch_mw: vec![0.0; BATCH_SLOTS as usize * subchannels],
            batch_slot: slot - slot % BATCH_SLOTS,
        }
    }

    /// Frees the memory of a station that has left.
    pub fn forget(&mut self) {
        (self.reservations, self.deaf_slots) = Default::default();
        (self.rssi_mw, self.batch_mw) = Default::default();
    }

    #[inline]
    pub fn reserve(&mut self, slot: i64, reservation: Reservation) {
        if self.reservations.len() == self.reservations.capacity() {
            self.make_room(slot);
        }
        self.reservations.push(reservation);
    }

    /// Lapsed reservations go in bulk, as looking for them at each SCI would miss the cache.
    #[cold]
    fn make_room(&mut self, slot: i64) {
        self.reservations.retain(|old| !old.has_lapsed(slot));
        self.reservations
            .reserve_exact(self.reservations.len() / 2 + 16);
    }

    pub fn send(&mut self, slot: i64) {
        let oldest_slot = slot - self.memory_slots;
        let stale = |old: &i64| *old < oldest_slot;
        while self.deaf_slots.front().is_some_and(stale) {
            self.deaf_slots.pop_front();
        }
        self.deaf_slots.push_back(slot);
    }

    #[inline]
    pub fn measure(&mut self, slot: i64, power_mw: &[f32], floor_mw: f32) {
        if self.rssi_mw.is_empty() {
            return;
        }
        while slot >= self.batch_slot + BATCH_SLOTS {
            let start = self.row(self.batch_slot).start;
            self.rssi_mw[start..][..self.batch_mw.len()].copy_from_slice(&self.batch_mw);
            self.batch_mw.fill(0.0);
            self.batch_slot += BATCH_SLOTS;
        }
        let start = (slot - self.batch_slot) as usize * self.subchannels;
        for (rssi_mw, &mw) in self.batch_mw[start..].iter_mut().zip(power_mw) {
            *rssi_mw = if mw < floor_mw { 0.0 } else { mw };
        }
    }

    /// Each subchannel's mean over the slots that it monitored, whole steps before `slot`.
    pub fn mean_rssi(&self, now_slot: i64, slot: i64, step_slots: i64, mean_mw: &mut [f32]) {
        mean_mw.fill(0.0);
        let oldest_slot = self.joined_slot.max(now_slot - RSSI_SLOTS);
        let earlier = (1..).map(|steps| slot - steps * step_slots);
        let mut monitored = 0.0;
        for past in earlier.take_while(|&past| past >= oldest_slot) {
            if past >= now_slot || self.deaf_slots.binary_search(&past).is_ok() {
                continue;
            }
            monitored += 1.0;
            let row_mw = match past - self.batch_slot {
                ..0 => &self.rssi_mw[self.row(past)],
                into @ 0..BATCH_SLOTS => &self.batch_mw[self.row(into)],
                _ => continue,
            };
            for (sum, power) in mean_mw.iter_mut().zip(row_mw) {
                *sum += power;
            }
        }
        for sum in mean_mw {
            *sum /= f32::max(monitored, 1.0);
        }
    }

    fn row(&self, slot: i64) -> std::ops::Range<usize> {
        let start = (slot % RSSI_SLOTS) as usize * self.subchannels;
        start..start + self.subchannels
    }
}
