//! The fleet's work for each frame and each receiver, which is too hot for Python.

pub mod accounts;
pub mod checking;
pub mod delivery;
pub mod histogram;
pub mod link;
pub mod processors;
pub mod scene;
pub mod sets;
pub mod tally;
pub mod timers;

/// Stands for "never" in an array of times.
pub const NEVER: i64 = i64::MAX;
