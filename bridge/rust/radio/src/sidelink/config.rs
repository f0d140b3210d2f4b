//! What every station on a sidelink is configured with.

use std::ops::RangeInclusive;

use super::pool::Pool;
use crate::medium::Propagation;

pub struct Config {
    pub pool: Pool,
    pub scheduling: Scheduling,
    pub tx_power_mw: f64,
    pub noise_mw_a_prb: f64,
    /// The error curves are those of two antennas, so with one the noise counts twice.
    pub receive_antennas: u8,
    /// A transmission that is weaker in all is never decoded, and only interferes.
    pub sensitivity_mw: f64,
    /// A subchannel with more power, noise included, is busy.
    pub busy_mw: f64,
    /// Less power in a subchannel, noise aside, is ranked as silence.
    pub rssi_floor_mw: f64,
    /// In-band emission, as a share of `emission_db`'s mask. 0 is none.
    pub emission_share: f64,
    pub range_m: f64,
    /// From the end of a frame's last slot to its delivery.
    pub delivery_delay_ns: i64,
    pub propagation: Propagation,
}

/// What a station does with a packet that its grant does not hold. TS 36.321 and TS 38.321 leave
/// that to the device. All but `Reselect` first try a higher MCS on the same subchannels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Oversize {
    /// Reselects if the highest MCS is not enough.
    RaiseMcs,
    /// Never goes above the block that the grant was selected for.
    Reselect,
    /// As `RaiseMcs`, but each new grant holds the largest packet so far.
    Largest,
    /// Keeps a grant for the usual size, and sends the packet on resources of its own.
    OneShot,
    /// Keeps a grant for the usual size, fills it, and sends the rest on resources of its own.
    Segment,
}

#[derive(Clone, Debug)]
pub struct Scheduling {
    /// Between the uses of a grant. Without one, nothing is reserved.
    pub period_slots: Option<i64>,
    /// The longer periods to which rate control may move a station's grants.
    pub longer_periods_slots: Vec<i64>,
    /// Broadcasts of this category use grants. Every other frame is sent one-shot.
    pub periodic_category: u8,
    /// How many a station may hold at once.
    pub grants: usize,
    /// T1 to T2: the slots in which a packet may go, after that of its arrival. T1 is at least 1,
    /// and T2 at most the period.
    pub window_slots: RangeInclusive<i64>,
    /// Pairs of a CBR and the earlier T2 that new resources are picked by up to it, by rising CBR.
    pub window_ends: Vec<(f64, i64)>,
    /// If false, resources are picked at random.
    pub sensing: bool,
    /// Power in one subcarrier from which a reservation is first respected.
    pub rsrp_threshold_mw: f64,
    /// The least share of the window that must be left to choose from.
    pub candidate_share: f64,
    pub keep_probability: f64,
    /// One packet in so many leaves its grant unused and goes one-shot (SAE J3161/1).
    pub one_shot_every: Option<RangeInclusive<u32>>,
    /// Every block is sent twice, with no feedback.
    pub repeat: bool,
    pub oversize: Oversize,
    /// A small packet takes its grant's whole width, not only the subchannels that it needs.
    pub fill_grant: bool,
    /// If false, a packet above the largest block cannot be sent.
    pub segmentation: bool,
    /// Pairs of a CBR and the most channel occupancy (CR) allowed from it on, by rising CBR.
    pub occupancy_limits: Vec<(f64, f64)>,
}
