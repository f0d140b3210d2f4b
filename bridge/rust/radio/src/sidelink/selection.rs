//! Sensing-based resource selection (TS 36.213, 14.1.1.6; TS 38.214, 8.1.4).

use std::ops::RangeInclusive;

use rand::Rng;

use super::config::Config;
use super::grant::{Placement, Resource};
use super::pool::Standard;
use super::sensing::Sensing;
use crate::Stream;

/// The threshold rises by 3 dB until enough is left.
const THRESHOLD_STEP: f32 = 1.995_262_3;
/// LTE ranks by the power at earlier multiples of this, or of a shorter period.
const RSSI_STEP_SLOTS: i64 = 100;

pub struct Request<'a> {
    pub config: &'a Config,
    pub sensing: &'a Sensing,
    pub now_slot: i64,
    pub window: RangeInclusive<i64>,
    pub subchannels: u8,
    /// The resources will be used again with this period.
    pub period_slots: Option<i64>,
    /// The station sends in these already.
    pub taken_slots: Vec<i64>,
}

impl Request<'_> {
    /// None if the station has taken every slot of the window.
    pub fn select(&self, repeat: bool, stream: &mut Stream) -> Option<Placement> {
        let mut candidates = self.candidates();
        if self.config.scheduling.sensing && self.config.pool.standard == Standard::Lte {
            candidates = self.quietest(candidates, stream);
        }
        let one = pick(&candidates, stream)?;
        let gaps = 1..=self.config.pool.standard.most_repeat_gap_slots();
        candidates.retain(|other| repeat && gaps.contains(&(other.slot - one.slot).abs()));
        let other = pick(&candidates, stream);
        Some(Placement {
            subchannels: self.subchannels,
            first: other.map_or(one, |other| one.min(other)),
            repeat: other.map(|other| one.max(other)),
        })
    }

    /// What is left after the exclusions, in rising order.
    pub fn candidates(&self) -> Vec<Resource> {
        let free = |slot: &i64| !self.taken_slots.contains(slot);
        let mut slots: Vec<_> = self.window.clone().filter(free).collect();
        if !self.config.scheduling.sensing {
            return self.resources(&slots).collect();
        }
        let unheard = self.unheard_slots();
        let monitored = |slot: &i64| !unheard.contains(slot);
        // TS 38.214 lifts this exclusion if it leaves too little. LTE would loop for ever.
        if slots.iter().filter(|slot| monitored(slot)).count() * self.starts() >= self.wanted() {
            slots.retain(monitored);
        }

        let rsrp_mw = self.reserved_rsrp();
        let strongest = |resource: Resource| {
            let cells = &rsrp_mw[self.cells(resource, self.subchannels)];
            (cells.iter().copied().fold(0.0, f32::max), resource)
        };
        let levels: Vec<_> = self.resources(&slots).map(strongest).collect();
        let under = |threshold_mw| levels.iter().filter(move |(mw, _)| *mw <= threshold_mw);
        let mut threshold_mw = self.config.scheduling.rsrp_threshold_mw as f32;
        while under(threshold_mw).count() < self.wanted().min(levels.len()) {
            threshold_mw *= THRESHOLD_STEP;
        }
        under(threshold_mw).map(|&(_, resource)| resource).collect()
    }

    fn starts(&self) -> usize {
        usize::from(self.config.pool.subchannels - self.subchannels) + 1
    }

    fn wanted(&self) -> usize {
        let all = self.window.clone().count() * self.starts();
        (self.config.scheduling.candidate_share * all as f64).ceil() as usize
    }

    fn resources(&self, slots: &[i64]) -> impl Iterator<Item = Resource> {
        let starts = self.starts() as u8;
        let in_slot = move |&slot| (0..starts).map(move |subchannel| Resource { slot, subchannel });
        slots.iter().flat_map(in_slot)
    }

    /// Indices into a grid of the window.
    fn cells(&self, resource: Resource, subchannels: u8) -> std::ops::Range<usize> {
        let row = (resource.slot - self.window.start()) as usize;
        let start =
            row * usize::from(self.config.pool.subchannels) + usize::from(resource.subchannel);
        start..start + usize::from(subchannels)
    }

    fn grid(&self) -> Vec<f32> {
        vec![0.0; self.window.clone().count() * usize::from(self.config.pool.subchannels)]
    }

    /// The slot of the window whose use, now or in a later period, would fall in `slot`.
    fn meeting(&self, slot: i64) -> Option<i64> {
        let start = *self.window.start();
        let meeting = match self.period_slots {
            Some(period) if slot >= start + period => start + (slot - start) % period,
            _ => slot,
        };
        self.window.contains(&meeting).then_some(meeting)
    }

    /// Those that an SCI could have reserved while the station was sending.
    fn unheard_slots(&self) -> Vec<i64> {
        let scheduling = &self.config.scheduling;
        let periods = (scheduling.period_slots.iter()).chain(&scheduling.longer_periods_slots);
        let after = |period| {
            self.sensing
                .deaf_slots
                .iter()
                .map(move |slot| slot + period)
        };
        (periods
            .flat_map(after)
            .filter_map(|slot| self.meeting(slot)))
        .collect()
    }

    /// The strongest reservation on each cell. An SCI reserves its repeat and the next period, and
    /// no more: one that is not renewed has lapsed.
    fn reserved_rsrp(&self) -> Vec<f32> {
        let mut grid = self.grid();
        let all = self.sensing.reservations.iter();
        for reservation in all.filter(|each| !each.has_lapsed(self.now_slot)) {
            let placement = reservation.placement(self.now_slot);
            let next = reservation.period_slots();
            for resource in placement.resources() {
                let slots = [
                    Some(resource.slot),
                    next.map(|period| resource.slot + period),
                ];
                for slot in slots.into_iter().flatten().filter_map(|s| self.meeting(s)) {
                    let cells = self.cells(Resource { slot, ..resource }, placement.subchannels);
                    for cell in &mut grid[cells] {
                        *cell = cell.max(reservation.rsrp_mw);
                    }
                }
            }
        }
        grid
    }

    /// LTE's last step: the wanted number with the least S-RSSI, in rising order. Ties are drawn.
    fn quietest(&self, candidates: Vec<Resource>, stream: &mut Stream) -> Vec<Resource> {
        if candidates.len() <= self.wanted() {
            return candidates;
        }
        let period = self.config.scheduling.period_slots;
        let step_slots = period.unwrap_or(RSSI_STEP_SLOTS).min(RSSI_STEP_SLOTS);
        let mut rssi_mw = self.grid();
        let rows = rssi_mw.chunks_mut(self.config.pool.subchannels.into());
        for (slot, row) in self.window.clone().zip(rows) {
            self.sensing.mean_rssi(self.now_slot, slot, step_slots, row);
        }
        // Positive floats sort as their bits do.
        let mut rank = |&resource| {
            let sum_mw: f32 = rssi_mw[self.cells(resource, self.subchannels)].iter().sum();
            u64::from(sum_mw.to_bits()) << 32 | u64::from(stream.random::<u32>())
        };
        let ranks: Vec<u64> = candidates.iter().map(&mut rank).collect();
        let worst = *ranks.clone().select_nth_unstable(self.wanted() - 1).1;
        let ranked = candidates.into_iter().zip(ranks);
        ranked
            .filter_map(|(resource, rank)| (rank <= worst).then_some(resource))
            .collect()
    }
}

fn pick(candidates: &[Resource], stream: &mut Stream) -> Option<Resource> {
    (!candidates.is_empty()).then(|| candidates[stream.random_range(0..candidates.len())])
}
