//! How often a block is lost at a signal to interference and noise ratio (SINR).
//!
//! Each reception draws the SINR that it needs. So one draw tells a collision from a weak signal,
//! and serves both copies of a repeated block, whose SINRs add.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use super::pool::Format;
use crate::from_db;
use crate::group::{Each, each, look_up};

// A least-squares fit to WiLabV2Xsim's eleven highway curves with line of sight, for 190 to 550 B
// and two receive antennas. They include fast fading. Half of all blocks are lost at Shannon's SINR
// for the block's bits an element, plus the first three terms.
const GAP_DB: f64 = 0.10;
const GAP_DB_EACH_TWO_BITS_ABOVE_QPSK: f64 = 1.07;
const GAP_DB_TIMES_CODE_RATE_TO_THE_SIXTH: f64 = 6.99;
const SPREAD_DB: f64 = 1.59;

const CRC_BITS: u32 = 24;
/// LTE's SCI is 48 bits on 192 elements, and NR's is much the same. No curve was to be had, so this
/// is the fit at that rate, with an assumed 2 dB for so short a code.
const CONTROL_MEDIAN_DB: f64 = -5.1;

/// The range of a draw.
pub(super) const QUANTILES: usize = 1 << 12;
type Quantiles = Box<[f32; QUANTILES]>;

pub struct BlockErrors {
    /// The fit's SINRs, relative to its median.
    spread: Quantiles,
    given: BTreeMap<u8, (Vec<(f64, f64)>, Quantiles)>,
}

/// The SINR needed by each of `QUANTILES` equally likely receptions.
#[derive(Clone, Copy)]
pub(super) struct Need<'a> {
    scale: f32,
    quantiles: &'a [f32; QUANTILES],
}

impl Need<'_> {
    /// Only the low bits of a draw count.
    #[inline(always)]
    pub fn sinrs(self, draws: &Each<u32>) -> Each<f32> {
        let quantiles = look_up(self.quantiles, draws);
        each(|member| self.scale * quantiles[member])
    }
}

impl BlockErrors {
    /// `curves` replace the fit for some MCSs. Each has error rates that never rise, at rising
    /// SINRs in dB. Straight lines join them, and the first and last hold beyond the ends.
    pub fn new(curves: BTreeMap<u8, Vec<(f64, f64)>>) -> Self {
        let tabulate = |(mcs, points): (u8, Vec<_>)| {
            assert!(!points.is_empty(), "a block error curve needs a point");
            let table = quantiles(|db| interpolate(&points, db));
            (mcs, (points, table))
        };
        Self {
            spread: quantiles(fitted_rate),
            given: curves.into_iter().map(tabulate).collect(),
        }
    }

    pub fn rate(&self, format: Format, sinr_db: f64) -> f64 {
        match self.given.get(&format.mcs) {
            Some((points, _)) => interpolate(points, sinr_db),
            None => fitted_rate(sinr_db - median_db(format)),
        }
    }

    pub(super) fn data(&self, format: Format) -> Need<'_> {
        match self.given.get(&format.mcs) {
            Some((_, quantiles)) => Need {
                scale: 1.0,
                quantiles,
            },
            None => self.around(median_db(format)),
        }
    }

    pub(super) fn control(&self) -> Need<'_> {
        self.around(CONTROL_MEDIAN_DB)
    }

    fn around(&self, median_db: f64) -> Need<'_> {
        Need {
            scale: from_db(median_db) as f32,
            quantiles: &self.spread,
        }
    }
}

fn median_db(format: Format) -> f64 {
    let bits_an_element = f64::from(8 * format.bytes + CRC_BITS) / f64::from(format.data_elements);
    let bits_a_symbol = f64::from(format.bits_a_symbol);
    10.0 * libm::log10(libm::exp2(bits_an_element) - 1.0)
        + GAP_DB
        + GAP_DB_EACH_TWO_BITS_ABOVE_QPSK * (bits_a_symbol - 2.0) / 2.0
        + GAP_DB_TIMES_CODE_RATE_TO_THE_SIXTH * libm::pow(bits_an_element / bits_a_symbol, 6.0)
}

fn fitted_rate(above_median_db: f64) -> f64 {
    0.5 * libm::erfc(above_median_db / (SPREAD_DB * SQRT_2))
}

fn interpolate(points: &[(f64, f64)], db: f64) -> f64 {
    let above = points.partition_point(|&(point_db, _)| point_db < db);
    match (above.checked_sub(1).map(|i| points[i]), points.get(above)) {
        (Some((low_db, low)), Some(&(high_db, high))) => {
            low + (high - low) * (db - low_db) / (high_db - low_db)
        }
        (Some((_, rate)), None) | (None, Some(&(_, rate))) => rate,
        (None, None) => unreachable!("a curve has a point"),
    }
}

/// Inverts an error rate, to 0.01 dB between -40 and 80 dB. An error floor needs an endless SINR.
fn quantiles(rate: impl Fn(f64) -> f64) -> Quantiles {
    let mut steps = (-4000..=8000)
        .map(|step| f64::from(step) / 100.0)
        .peekable();
    Box::new(std::array::from_fn(|index| {
        let share_lost = 1.0 - (index as f64 + 0.5) / QUANTILES as f64;
        while steps.next_if(|&db| rate(db) > share_lost).is_some() {}
        steps.peek().map_or(f32::INFINITY, |&db| from_db(db) as f32)
    }))
}
