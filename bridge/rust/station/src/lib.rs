//! The fleet's work for each frame and each receiver, which is too hot for Python.

pub mod acquaintances;
pub mod braking;
pub mod checking;
pub mod classes;
pub mod conflicts;
pub mod counters;
pub mod cpus;
pub mod delivery;
pub mod frame_queue;
pub mod frame_reports;
pub mod histogram;
pub mod journal;
pub mod key_wait;
pub mod latest_parts;
pub mod neighbours;
pub mod positions;
pub mod receivers;
pub mod replays;
pub mod requests;
pub mod sets;
pub mod tally;
pub mod timers;
pub mod tracking;
pub mod trends;
pub mod unchecked;
pub mod untracked;
pub mod verification;

/// Stands for "never" in an array of times.
pub const NEVER: i64 = i64::MAX;

/// A station's place in a list by station number, which grows as needed.
#[inline]
pub fn entry<T: Default>(by_station: &mut Vec<T>, station: u32) -> &mut T {
    let station = station as usize;
    if station >= by_station.len() {
        by_station.resize_with(station + 1, T::default);
    }
    &mut by_station[station]
}
