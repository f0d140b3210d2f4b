//! The fleet's work for each frame and each receiver, which is too hot for Python.

pub mod braking;
pub mod checking;
pub mod classes;
pub mod conflicts;
pub mod counters;
pub mod cpus;
pub mod delivery;
pub mod frame_queue;
pub mod histogram;
pub mod journal;
pub mod key_wait;
pub mod latest_parts;
pub mod neighbours;
pub mod positions;
pub mod replays;
pub mod sets;
pub mod tally;
pub mod tracking;
pub mod trends;
pub mod unchecked;
pub mod untracked;

/// Stands for "never" in an array of times.
pub const NEVER: i64 = i64::MAX;
