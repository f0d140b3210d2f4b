//! One station's receiver: its counters, the channel's busy ratio (CBR), and who is near.

use super::config::Config;
use super::sensing::Sensing;
use crate::{Counters, Stream};

const CBR_WINDOW_MS: i64 = 100;
/// SAE J3161/1 counts the stations heard from this near, this lately.
pub const NEAR_M: f32 = 100.0;
const NEAR_MS: i64 = 1000;

pub struct Listener {
    pub stream: Stream,
    pub sensing: Sensing,
    pub counters: Counters,
    /// The last slot in which it sent.
    pub sending_slot: i64,
    unreported_subchannels: i64,
    /// Busy subchannels in the window that ends before `window_end_slot`, and in the one before.
    busy_subchannels: [u32; 2],
    window_end_slot: i64,
    window_slots: i64,
    /// Near stations in rising order, each with the slot in which it was last decoded.
    near: Vec<(u32, i64)>,
    /// Those heard since the last report. They join `near` together, which spares the cache.
    newly_near: Vec<(u32, i64)>,
}

impl Listener {
    pub fn new(config: &Config, stream: Stream, slot: i64) -> Self {
        Self {
            stream,
            sensing: Sensing::new(&config.pool, slot),
            counters: Counters::default(),
            sending_slot: -1,
            unreported_subchannels: 0,
            busy_subchannels: [0; 2],
            window_end_slot: 0,
            window_slots: CBR_WINDOW_MS * config.pool.standard.slots_a_ms(),
            near: Vec::new(),
            newly_near: Vec::new(),
        }
    }

    #[inline]
    pub fn count_busy(&mut self, slot: i64, subchannels: u32) {
        if slot >= self.window_end_slot {
            let adjoins = slot < self.window_end_slot + self.window_slots;
            self.busy_subchannels = [0, self.busy_subchannels[0] * u32::from(adjoins)];
            self.window_end_slot = (slot / self.window_slots + 1) * self.window_slots;
        }
        self.busy_subchannels[0] += subchannels;
        self.unreported_subchannels += i64::from(subchannels);
    }

    /// Over the last whole window.
    pub fn cbr(&mut self, config: &Config, slot: i64) -> f64 {
        self.count_busy(slot, 0);
        let all = f64::from(config.pool.subchannels) * self.window_slots as f64;
        f64::from(self.busy_subchannels[1]) / all
    }

    #[inline]
    pub fn hear_near(&mut self, sender: u32, slot: i64) {
        self.newly_near.push((sender, slot));
    }

    pub fn report(&mut self, config: &Config, slot: i64) -> Counters {
        for (sender, heard_slot) in self.newly_near.drain(..) {
            match self
                .near
                .binary_search_by_key(&sender, |&(station, _)| station)
            {
                Ok(place) => self.near[place].1 = heard_slot,
                Err(place) => self.near.insert(place, (sender, heard_slot)),
            }
        }
        let pool = &config.pool;
        let oldest_slot = slot - NEAR_MS * pool.standard.slots_a_ms();
        self.near
            .retain(|&(_, heard_slot)| heard_slot >= oldest_slot);
        let subchannel_ns =
            std::mem::take(&mut self.unreported_subchannels) * pool.standard.slot_ns();
        Counters {
            busy_ns: subchannel_ns / i64::from(pool.subchannels),
            near_stations: self.near.len() as u32,
            ..std::mem::take(&mut self.counters)
        }
    }
}
