//! The reservations that a group's members have heard.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::grant::{Placement, Resource};
use crate::group::{Each, Transfer, each, larger};

/// What an SCI said. A selection reads one for nearly every transmission of a period, so it is
/// packed into 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reservation {
    first_slot: i64,
    /// To the repeat, or 0.
    gap_slots: u8,
    first_subchannels: [u8; 2],
    subchannels: u8,
    /// The same resources are taken again this much later, or never if it is 0.
    period_slots: u16,
}

impl Reservation {
    pub fn new(placement: Placement, period_slots: Option<i64>) -> Self {
        let (first, last) = (placement.first, placement.repeat.unwrap_or(placement.first));
        Self {
            first_slot: first.slot,
            gap_slots: (last.slot - first.slot) as u8,
            first_subchannels: [first.subchannel, last.subchannel],
            subchannels: placement.subchannels,
            period_slots: period_slots.unwrap_or(0) as u16,
        }
    }

    #[inline]
    fn last_slot(self) -> i64 {
        self.first_slot + i64::from(self.gap_slots) + i64::from(self.period_slots)
    }

    /// The repeat, and both copies of the next period. What it lacks lies in the past, or is there
    /// twice.
    #[inline]
    fn resources(self) -> [Resource; 3] {
        let (gap, period) = (i64::from(self.gap_slots), i64::from(self.period_slots));
        let [of_first, of_repeat] = self.first_subchannels;
        [
            (gap, of_repeat),
            (period, of_first),
            (period + gap, of_repeat),
        ]
        .map(|(after, subchannel)| {
            let slot = self.first_slot + after;
            Resource { slot, subchannel }
        })
    }
}

/// Roughly the oldest first. Some may have lapsed.
#[derive(Default)]
pub struct Reservations {
    said: VecDeque<Reservation>,
    /// For each, its RSRP at the members that decoded it, and zero at the others.
    rsrp_mw: VecDeque<Each<f32>>,
    /// How many have been dropped from the front.
    lapsed: usize,
}

impl Reservations {
    /// Returns its number, which holds until it lapses.
    #[inline(always)]
    pub fn add(&mut self, slot: i64, reservation: Reservation, rsrp_mw: Each<f32>) -> usize {
        while self.said.front().is_some_and(|old| old.last_slot() < slot) {
            self.said.pop_front();
            self.rsrp_mw.pop_front();
            self.lapsed += 1;
        }
        self.said.push_back(reservation);
        self.rsrp_mw.push_back(rsrp_mw);
        self.lapsed + self.said.len() - 1
    }

    /// A repeat's SCI says what the first copy's did. The stronger counts.
    #[inline(always)]
    pub fn hear_again(&mut self, number: usize, rsrp_mw: Each<f32>) {
        let known_mw = &mut self.rsrp_mw[number - self.lapsed];
        *known_mw = each(|member| larger(known_mw[member], rsrp_mw[member]));
    }

    /// Visits each resource that the member has heard reserved in `slots`, which are still to come,
    /// with its width in subchannels and its RSRP.
    #[inline]
    pub fn visit(
        &self,
        member: usize,
        slots: RangeInclusive<i64>,
        mut visit: impl FnMut(Resource, u8, f32),
    ) {
        let (first_slot, last_slot) = slots.into_inner();
        for (place, reservation) in self.said.iter().enumerate() {
            if reservation.last_slot() < first_slot {
                continue;
            }
            for resource in reservation.resources() {
                if (first_slot..=last_slot).contains(&resource.slot) {
                    visit(
                        resource,
                        reservation.subchannels,
                        self.rsrp_mw[place][member],
                    );
                }
            }
        }
    }

    /// Those of a new group.
    pub fn gather<'a>(slot: i64, transfers: &[Transfer], old: impl Fn(usize) -> &'a Self) -> Self {
        let (mut new, mut numbers) = (Self::default(), FxHashMap::default());
        for transfer in transfers {
            let old = old(transfer.from);
            let heard = old.said.iter().zip(&old.rsrp_mw);
            for (&reservation, old_mw) in heard.filter(|(said, _)| said.last_slot() >= slot) {
                let mut rsrp_mw = Each::default();
                transfer.copy(old_mw, &mut rsrp_mw);
                match numbers.entry(reservation) {
                    Entry::Occupied(number) => new.hear_again(*number.get(), rsrp_mw),
                    Entry::Vacant(number) => _ = number.insert(new.add(slot, reservation, rsrp_mw)),
                }
            }
        }
        new
    }
}
