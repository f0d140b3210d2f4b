//! For how long receivers knew where their neighbours were. docs/safety.md defines the measures.

use crate::{
    classes::{ByClass, Share},
    histogram::Histogram,
    tally::BANDS,
    untracked::CAUSES,
};

/// ETSI's CAM rule: a message after 4 m of travel, and at least once a second.
const CAM_DISTANCE_M: f64 = 4.0;
const LONGEST_CAM_INTERVAL_NS: i64 = 1_000_000_000;
/// ETSI's allowance from the sender's sensors to the receiver's warning.
pub const ALLOWANCE_NS: i64 = 300_000_000;
pub const LONGEST_WINDOW_NS: i64 = ALLOWANCE_NS + LONGEST_CAM_INTERVAL_NS;
/// The window of `awareness`, which does not depend on speed.
pub const FIXED_WINDOW_NS: i64 = 1_000_000_000;
/// The tracked share is also given for pairs within this distance.
pub const NEAR_M: f64 = 100.0;

/// Arrays by kind of trust have these indices. The first two need only the sender's motion.
pub const ANY: usize = 0;
pub const QUANTUM_SAFE: usize = 1;
pub const WHOLE: usize = 2;

/// The age up to which a message from a vehicle at this speed still tracks it.
pub fn window_ns(speed_m_per_s: f64) -> i64 {
    let travel_ns = CAM_DISTANCE_M / speed_m_per_s.abs() * 1e9;
    ALLOWANCE_NS + (travel_ns as i64).min(LONGEST_CAM_INTERVAL_NS)
}

/// Time in range and time tracked, in each band of distance.
pub struct ByBand(pub [Share<f64>; BANDS]);

impl Default for ByBand {
    fn default() -> Self {
        Self([Share::default(); BANDS])
    }
}

/// Over pairs within range, in the measured window.
#[derive(Default)]
pub struct Sums {
    /// Of the pairs beyond `NEAR_M`, then of those within it.
    pub in_range_ns: [f64; 2],
    /// By kind of trust, and then as `in_range_ns`.
    pub tracked_ns: [[f64; 2]; 2],
    pub tracked_by_class_ns: ByClass<Share<f64>>,
    /// At legacy, then PQC receivers.
    pub tracked_by_band_ns: [ByBand; 2],
    pub untracked_ns: [[f64; CAUSES]; 2],
    pub aware_ns: [f64; 2],
    /// The integral of the newest message's age over time.
    pub age_ns2: [f64; 3],
    pub gaps: Histogram,
    /// Pairs that entered the range, and those of them that verified a message there.
    pub encounters: u64,
    pub encounters_verified: u64,
    /// From entering the range to the first verified message: at legacy, then PQC receivers.
    pub first_verified: [Histogram; 2],
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_shrinks_with_speed_and_is_bounded_at_a_standstill() {
        let windows_ms = [0.0, 3.0, 8.0, 35.0].map(|speed| window_ns(speed) / 1_000_000);
        assert_eq!(windows_ms, [1300, 1300, 800, 414]);
    }
}
