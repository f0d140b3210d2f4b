//! What is due when. Timers of one instant run in the order of setting.
//!
//! The caller keeps each timer's action under a slot number, which is given out again once the
//! timer has ended.

use std::{
    cmp::{Ordering, Reverse},
    collections::{BinaryHeap, binary_heap::PeekMut},
};

use rustc_hash::FxHashSet;

/// A station, and which of its stays in the run. Old timers thus stay void if it returns.
type Owner = (u32, u32);

struct Timer {
    time_ns: i64,
    number: u64,
    /// 0 if it does not repeat.
    period_ns: i64,
    owner: Option<Owner>,
    slot: u32,
}

impl Ord for Timer {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.time_ns, self.number).cmp(&(other.time_ns, other.number))
    }
}

impl PartialOrd for Timer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Timer {}

#[derive(Default)]
pub struct Timers {
    waiting: BinaryHeap<Reverse<Timer>>,
    next_number: u64,
    cancelled: FxHashSet<u64>,
    /// By station: the number of its present stay, if it is in the run.
    stays: Vec<Option<u32>>,
    stays_begun: u32,
    free_slots: Vec<u32>,
}

impl Timers {
    pub fn admit(&mut self, station: u32) {
        self.stays_begun += 1;
        *crate::entry(&mut self.stays, station) = Some(self.stays_begun);
    }

    pub fn dismiss(&mut self, station: u32) {
        *crate::entry(&mut self.stays, station) = None;
    }

    /// Returns the timer's number and slot. One for a station that is not in the run never falls
    /// due.
    pub fn add(&mut self, time_ns: i64, period_ns: i64, station: Option<u32>) -> (u64, u32) {
        let number = self.next_number;
        self.next_number += 1;
        // Without a free slot, the waiting timers hold every lower one.
        let slot = self.free_slots.pop().unwrap_or(self.waiting.len() as u32);
        let owner = station.and_then(|station| owner_in(&self.stays, station));
        if owner.is_some() || station.is_none() {
            self.waiting.push(Reverse(Timer {
                time_ns,
                number,
                period_ns,
                owner,
                slot,
            }));
        } else {
            self.free_slots.push(slot);
        }
        (number, slot)
    }

    pub fn cancel(&mut self, number: u64) {
        self.cancelled.insert(number);
    }

    /// A cancelled timer goes even before it is due, so that the engine does not stop for it.
    pub fn first_ns(&mut self) -> Option<i64> {
        loop {
            let first = self.waiting.peek_mut()?;
            if self.cancelled.is_empty() || !self.cancelled.remove(&first.0.number) {
                return Some(first.0.time_ns);
            }
            self.free_slots.push(PeekMut::pop(first).0.slot);
        }
    }

    /// The slot of the timer that is due at `first_ns`, unless its station has left.
    pub fn take_first(&mut self) -> Option<u32> {
        let mut first = self.waiting.peek_mut()?;
        let has_left = |owner: Owner| owner_in(&self.stays, owner.0) != Some(owner);
        let is_void = first.0.owner.is_some_and(has_left);
        if is_void || first.0.period_ns == 0 {
            let slot = PeekMut::pop(first).0.slot;
            self.free_slots.push(slot);
            return (!is_void).then_some(slot);
        }
        let timer = &mut first.0;
        timer.time_ns = timer.time_ns.saturating_add(timer.period_ns);
        timer.number = self.next_number;
        self.next_number += 1;
        Some(timer.slot)
    }
}

fn owner_in(stays: &[Option<u32>], station: u32) -> Option<Owner> {
    Some((station, (*stays.get(station as usize)?)?))
}
