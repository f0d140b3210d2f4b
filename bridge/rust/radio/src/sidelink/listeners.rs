//! One group's receivers: their counters, the channel's busy ratio (CBR), and who is near.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::config::Config;
use super::reservations::Reservations;
use super::rssi::Batch;
use super::sensing::Memory;
use crate::Counters;
use crate::group::{Each, Members, Transfer, all, each};
use crate::medium::{Key, Keys};

const CBR_WINDOW_MS: i64 = 100;
/// SAE J3161/1 counts the stations heard from this near, this lately.
pub const NEAR_M: f32 = 100.0;
const NEAR_MS: i64 = 1000;

#[derive(Default)]
pub struct Listeners {
    present: Members,
    stations: Each<u32>,
    pub keys: Keys,
    pub reservations: Reservations,
    pub rssi: Batch,
    pub decoded: Each<u32>,
    pub lost_to_collision: Each<u32>,
    pub lost_to_errors: Each<u32>,
    pub lost_while_sending: Each<u32>,
    unreported_subchannels: Each<i64>,
    /// Busy subchannels in the window that ends before `window_end_slot`, and in the one before.
    busy_subchannels: [Each<u32>; 2],
    window_end_slot: i64,
    slots_a_ms: i64,
    /// By sender: the slot from which each member no longer counts it as near.
    near: FxHashMap<u32, Each<i64>>,
    /// How many were near each member, and in which slot that was counted.
    near_counts: Option<(i64, Each<u32>)>,
}

impl Listeners {
    pub fn new(config: &Config, slot: i64) -> Self {
        let mut listeners = Self {
            rssi: Batch::new(&config.pool, slot),
            slots_a_ms: config.pool.standard.slots_a_ms(),
            ..Self::default()
        };
        listeners.advance(slot, &mut []);
        listeners
    }

    /// A new group. The `old` ones must have advanced to `slot`.
    pub fn gather(config: &Config, slot: i64, old: &[Self], transfers: &[Transfer]) -> Self {
        let mut new = Self::new(config, slot);
        new.reservations = Reservations::gather(slot, transfers, |from| &old[from].reservations);
        for transfer in transfers {
            let old = &old[transfer.from];
            transfer.copy_members(old.present, &mut new.present);
            transfer.copy(&old.stations, &mut new.stations);
            new.keys.take_over(&old.keys, transfer);
            new.rssi.take_over(&old.rssi, transfer);
            transfer.copy(&old.decoded, &mut new.decoded);
            transfer.copy(&old.lost_to_collision, &mut new.lost_to_collision);
            transfer.copy(&old.lost_to_errors, &mut new.lost_to_errors);
            transfer.copy(&old.lost_while_sending, &mut new.lost_while_sending);
            transfer.copy(&old.unreported_subchannels, &mut new.unreported_subchannels);
            for (old, new) in old.busy_subchannels.iter().zip(&mut new.busy_subchannels) {
                transfer.copy(old, new);
            }
            for (&sender, slots) in &old.near {
                transfer.copy(slots, new.near.entry(sender).or_default());
            }
        }
        new
    }

    /// The member's seat must be new.
    pub fn join(&mut self, member: usize, station: u32, key: Key) {
        self.present.set(member, true);
        self.stations[member] = station;
        self.keys.set(member, key);
    }

    pub fn leave(&mut self, member: usize) {
        self.present.set(member, false);
    }

    /// Call before anything is measured or asked in `slot`. `memories` are by station.
    #[inline]
    pub fn advance(&mut self, slot: i64, memories: &mut [Memory]) {
        if slot >= self.window_end_slot {
            let window_slots = CBR_WINDOW_MS * self.slots_a_ms;
            let [latest, _] = take(&mut self.busy_subchannels);
            if slot < self.window_end_slot + window_slots {
                self.busy_subchannels[1] = latest;
            }
            self.window_end_slot = (slot / window_slots + 1) * window_slots;
        }
        self.rssi.advance(slot, |batch| {
            for member in self.present {
                batch.copy_to(
                    member,
                    slot,
                    &mut memories[self.stations[member] as usize].rssi,
                );
            }
        });
    }

    #[inline(always)]
    pub fn count_busy(&mut self, subchannels: &Each<u32>) {
        for (member, &count) in subchannels.iter().enumerate() {
            self.busy_subchannels[0][member] += count;
            self.unreported_subchannels[member] += i64::from(count);
        }
    }

    /// Over the last whole window.
    pub fn cbr(&self, member: usize, config: &Config) -> f64 {
        let all = f64::from(config.pool.subchannels) * (CBR_WINDOW_MS * self.slots_a_ms) as f64;
        f64::from(self.busy_subchannels[1][member]) / all
    }

    #[inline(always)]
    pub fn hear_near(&mut self, members: Members, sender: u32, slot: i64) {
        let stale_slot = slot + NEAR_MS * self.slots_a_ms + 1;
        let stale_slots = self.near.entry(sender).or_default();
        *stale_slots = members.pick(&all(stale_slot), stale_slots);
    }

    /// Nothing is heard within a slot, so one count serves all members that report in it.
    fn count_near(&mut self, slot: i64) -> &Each<u32> {
        self.near_counts
            .take_if(|(counted_slot, _)| *counted_slot != slot);
        let count = || {
            let mut counts = all(0);
            self.near.retain(|_, stale_slots| {
                // The sign is quicker than a comparison of 64 bits.
                let near = each(|member| ((slot - stale_slots[member]) as u64 >> 63) as u32);
                counts = each(|member| counts[member] + near[member]);
                near != all(0)
            });
            (slot, counts)
        };
        &self.near_counts.get_or_insert_with(count).1
    }

    pub fn report(&mut self, member: usize, config: &Config, slot: i64) -> Counters {
        let pool = &config.pool;
        let subchannel_ns =
            take(&mut self.unreported_subchannels[member]) * pool.standard.slot_ns();
        Counters {
            busy_ns: subchannel_ns / i64::from(pool.subchannels),
            decoded: take(&mut self.decoded[member]),
            lost_to_collision: take(&mut self.lost_to_collision[member]),
            lost_to_errors: take(&mut self.lost_to_errors[member]),
            lost_while_sending: take(&mut self.lost_while_sending[member]),
            near_stations: self.count_near(slot)[member],
        }
    }
}
