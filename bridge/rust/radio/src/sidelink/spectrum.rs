//! How a transmission's power lies across the channel, on its own PRBs and beside them.

use std::ops::Range;

use super::pool::{Format, Pool};
use crate::from_db;

/// LTE's SCI is sent 3 dB stronger a PRB than its data (TS 36.213, 14.2.1.3).
const CONTROL_BOOST: f64 = 2.0;
/// Where an SCI would lie, at the start of each subchannel.
const HEAD_PRBS: usize = 2;
/// The mirror image of a transmission, and its carrier at the channel's centre.
const IMAGE_DB: f64 = -28.0;

/// Shares of the transmit power.
pub struct Spectrum {
    /// The share in each subchannel. Then, for each subchannel, that in one PRB at its start.
    pub shares: Vec<f32>,
    pub data_a_prb: f32,
    pub control_a_prb: f32,
}

/// In-band emission at `distance` PRBs from a transmission, relative to one of its own PRBs. This
/// is the limit of TS 36.101, 6.5.2.3, less the margins that TR 36.885 assumes of real units.
pub fn emission_db(
    channel_prbs: usize,
    used_prbs: usize,
    bits_a_symbol: u8,
    distance: usize,
) -> f64 {
    let error_vector: f64 = match bits_a_symbol {
        2 => 0.175,
        4 => 0.125,
        _ => 0.08,
    };
    let used = used_prbs as f64;
    let floor_db = -31.0 - 10.0 * libm::log10(channel_prbs as f64 / used);
    let skirt_db = 20.0 * libm::log10(error_vector) - 6.0 - 5.0 * (distance - 1) as f64 / used;
    floor_db.max(skirt_db)
}

impl Spectrum {
    pub fn new(pool: &Pool, format: Format, first_subchannel: u8, emission_share: f64) -> Self {
        let subchannel_prbs = usize::from(pool.subchannel_prbs);
        let control_prbs = usize::from(pool.standard.control_prbs());
        let start = usize::from(first_subchannel) * subchannel_prbs;
        let used = start..start + control_prbs + usize::from(format.data_prbs);
        let data_a_prb = 1.0 / (CONTROL_BOOST * control_prbs as f64 + f64::from(format.data_prbs));

        let channel_prbs = usize::from(pool.subchannels) * subchannel_prbs;
        let levels: Vec<f64> = (0..channel_prbs)
            .map(|prb| match used.contains(&prb) {
                true if prb < start + control_prbs => CONTROL_BOOST,
                true => 1.0,
                false => emission_share * leak(channel_prbs, &used, format.bits_a_symbol, prb),
            })
            .collect();
        let share = |prbs: &[f64]| (data_a_prb * prbs.iter().sum::<f64>()) as f32;
        let wholes = levels.chunks(subchannel_prbs).map(share);
        let heads = levels
            .chunks(subchannel_prbs)
            .map(|prbs| share(&prbs[..HEAD_PRBS]) / HEAD_PRBS as f32);
        Self {
            shares: wholes.chain(heads).collect(),
            data_a_prb: data_a_prb as f32,
            control_a_prb: (data_a_prb * levels[start]) as f32,
        }
    }
}

fn leak(channel_prbs: usize, used: &Range<usize>, bits_a_symbol: u8, prb: usize) -> f64 {
    let distance = used.start.abs_diff(prb).min((used.end - 1).abs_diff(prb));
    let mirror = channel_prbs - 1 - prb;
    let images = u8::from(used.contains(&mirror)) + u8::from(prb.abs_diff(mirror) <= 1);
    from_db(emission_db(
        channel_prbs,
        used.len(),
        bits_a_symbol,
        distance,
    )) + f64::from(images) * from_db(IMAGE_DB)
}
