//! Sensing-based resource selection (TS 36.213, 14.1.1.6; TS 38.214, 8.1.4).

use std::ops::RangeInclusive;

use rand::Rng;

use super::config::Config;
use super::grant::{Placement, Resource};
use super::pool::Standard;
use super::sensing::Sensing;
use crate::Stream;
use crate::group::larger;

/// The threshold rises by 3 dB until enough is left.
const THRESHOLD_STEP: f32 = 1.995_262_3;
/// LTE ranks by the power at earlier multiples of this, or of a shorter period.
const RSSI_STEP_SLOTS: i64 = 100;

pub struct Request<'a> {
    pub config: &'a Config,
    pub sensing: Sensing<'a>,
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
        let mut cells = self.free_cells();
        if self.config.scheduling.sensing && self.config.pool.standard == Standard::Lte {
            self.keep_quietest(&mut cells, stream);
        }
        let mut candidates = self.resources(&cells);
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
        self.resources(&self.free_cells())
    }

    /// The window is a grid of cells, by slot and then by subchannel. A resource is known by its
    /// first cell.
    fn free_cells(&self) -> Vec<u32> {
        let mut open = vec![true; self.slots()];
        self.close(&mut open, &self.taken_slots);
        let mut levels_mw = vec![0.0; self.slots() * self.row_length()];
        if self.config.scheduling.sensing {
            let mut monitored = open.clone();
            self.close(&mut monitored, &self.unheard_slots());
            // TS 38.214 lifts this exclusion if it leaves too little. LTE would loop for ever.
            if self.resources_in(&monitored) >= self.wanted() {
                open = monitored;
            }
            self.mark_reserved(&mut levels_mw);
            levels_mw = self.across_resources(&levels_mw, larger);
        }
        // NaN is under no threshold.
        for (row_mw, &open) in levels_mw.chunks_mut(self.row_length()).zip(&open) {
            row_mw[if open { self.starts() } else { 0 }..].fill(f32::NAN);
        }

        let under = |threshold_mw| {
            levels_mw
                .iter()
                .map(|&mw| u32::from(mw <= threshold_mw))
                .sum::<u32>()
        };
        let enough = self.wanted().min(self.resources_in(&open)) as u32;
        let mut threshold_mw = self.config.scheduling.rsrp_threshold_mw as f32;
        while under(threshold_mw) < enough {
            threshold_mw *= THRESHOLD_STEP;
        }
        let mut cells = (0..levels_mw.len() as u32).collect();
        keep(&mut cells, |cell| levels_mw[cell] <= threshold_mw);
        cells
    }

    fn close(&self, open: &mut [bool], slots: &[i64]) {
        for slot in slots.iter().filter(|slot| self.window.contains(slot)) {
            open[(slot - self.window.start()) as usize] = false;
        }
    }

    fn resources_in(&self, open: &[bool]) -> usize {
        open.iter().filter(|&&open| open).count() * self.starts()
    }

    fn slots(&self) -> usize {
        self.window.clone().count()
    }

    fn row_length(&self) -> usize {
        self.config.pool.subchannels.into()
    }

    fn starts(&self) -> usize {
        usize::from(self.config.pool.subchannels - self.subchannels) + 1
    }

    fn wanted(&self) -> usize {
        let all = self.slots() * self.starts();
        (self.config.scheduling.candidate_share * all as f64).ceil() as usize
    }

    fn resources(&self, cells: &[u32]) -> Vec<Resource> {
        let row_length = self.row_length() as u32;
        let resource = |cell: &u32| Resource {
            slot: self.window.start() + i64::from(cell / row_length),
            subchannel: (cell % row_length) as u8,
        };
        cells.iter().map(resource).collect()
    }

    /// For each cell, the values of the resource that starts there, combined.
    fn across_resources(&self, grid: &[f32], combine: impl Fn(f32, f32) -> f32) -> Vec<f32> {
        let mut combined = grid.to_vec();
        for offset in 1..usize::from(self.subchannels) {
            for (so_far, &next) in combined.iter_mut().zip(&grid[offset.min(grid.len())..]) {
                *so_far = combine(*so_far, next);
            }
        }
        combined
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
        let after = |period| self.sensing.deaf_slots().map(move |slot| slot + period);
        (periods
            .flat_map(after)
            .filter_map(|slot| self.meeting(slot)))
        .collect()
    }

    /// The strongest reservation on each cell. An SCI reserves its repeat and the next period, and
    /// no more: one that is not renewed has lapsed.
    fn mark_reserved(&self, grid: &mut [f32]) {
        // Under a period, a reservation of any later slot may meet the window.
        let last_slot = self.period_slots.map_or(*self.window.end(), |_| i64::MAX);
        let slots = *self.window.start()..=last_slot;
        self.sensing
            .reservations(slots, |resource, subchannels, rsrp_mw| {
                if let Some(slot) = self.meeting(resource.slot) {
                    let row =
                        &mut grid[(slot - self.window.start()) as usize * self.row_length()..];
                    for cell in &mut row[resource.subchannel.into()..][..subchannels.into()] {
                        *cell = larger(*cell, rsrp_mw);
                    }
                }
            });
    }

    /// LTE's last step: the wanted number with the least S-RSSI, in rising order. Ties are drawn.
    fn keep_quietest(&self, cells: &mut Vec<u32>, stream: &mut Stream) {
        if cells.len() <= self.wanted() {
            return;
        }
        let period = self.config.scheduling.period_slots;
        let step_slots = period.unwrap_or(RSSI_STEP_SLOTS).min(RSSI_STEP_SLOTS);
        let rssi_mw = self
            .sensing
            .mean_rssi(self.now_slot, &self.window, step_slots);
        let sums_mw = self.across_resources(&rssi_mw, |one, other| one + other);
        // Positive floats sort as their bits do.
        let rank = |&cell: &u32| {
            u64::from(sums_mw[cell as usize].to_bits()) << 32 | u64::from(stream.random::<u32>())
        };
        let ranks: Vec<u64> = cells.iter().map(rank).collect();
        let worst = *ranks.clone().select_nth_unstable(self.wanted() - 1).1;
        keep(cells, |place| ranks[place] <= worst);
    }
}

/// As `Vec::retain`, by place. The processor cannot foresee the answers, so this does not branch.
fn keep(cells: &mut Vec<u32>, test: impl Fn(usize) -> bool) {
    let mut count = 0;
    for place in 0..cells.len() {
        cells[count] = cells[place];
        count += usize::from(test(place));
    }
    cells.truncate(count);
}

fn pick(candidates: &[Resource], stream: &mut Stream) -> Option<Resource> {
    (!candidates.is_empty()).then(|| candidates[stream.random_range(0..candidates.len())])
}
