//! Whether a frame survives its signal to interference and noise ratio (SINR).
//!
//! Chances are kept as hazards, -ln(survival). A part of a frame survives when an exponential
//! draw exceeds its hazard, and the hazard of n bits is n times that of one.

use std::ops::Range;

use rand::Rng;
use rand_distr::Exp1;

use super::phy::{Coding, Modulation, Rate, SIGNAL_BITS, data_bits};
use crate::Stream;
use crate::group::{Each, Members};

const BANDWIDTH_MHZ: f64 = 10.0;
/// At this hazard a bit, one in ten billion frames of a million bits is lost. Less counts as none.
const NEGLIGIBLE: f64 = 1e-16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Decoded,
    /// The draw that failed would have passed without interference.
    Collision,
    BitError,
}

/// Bit errors after Pei and Henderson, "Validation of OFDM error rate model in ns-3", 2010.
fn bit_hazard(rate: Rate, sinr: f64) -> f64 {
    let (share, spacing) = match rate.modulation {
        Modulation::Bpsk => (1.0 / 2.0, 1.0),
        Modulation::Qpsk => (1.0 / 2.0, 2.0),
        Modulation::Qam16 => (3.0 / 8.0, 10.0),
        Modulation::Qam64 => (7.0 / 24.0, 42.0),
    };
    // The distance spectra of the (133, 171) code: input bits a period, free distance, the step
    // between distances, and the bit errors at each.
    #[rustfmt::skip]
    let (period, free_distance, step, weights): (f64, f64, f64, &[u32]) = match rate.coding {
        Coding::Half => (1.0, 10.0, 2.0,
            &[36, 211, 1404, 11633, 77433, 502690, 3322763, 21292910, 134365911]),
        Coding::TwoThirds => (2.0, 6.0, 1.0,
            &[3, 70, 285, 1276, 6160, 27128, 117019, 498835, 2103480, 8781268]),
        Coding::ThreeQuarters => (3.0, 5.0, 1.0,
            &[42, 201, 1492, 10469, 62935, 379546, 2252394, 13064540, 75080308, 427474864]),
    };
    let uncoded = share * libm::erfc((sinr / spacing).sqrt());
    let bhattacharyya = (4.0 * uncoded * (1.0 - uncoded)).sqrt();
    let ratio = libm::pow(bhattacharyya, step);
    let series = weights
        .iter()
        .rev()
        .fold(0.0, |sum, &weight| sum * ratio + f64::from(weight));
    let coded = series * libm::pow(bhattacharyya, free_distance) / (2.0 * period);
    -libm::log1p(-coded.min(1.0))
}

fn curve_hazard(points: &[(f64, f64)], rate: Rate, sinr: f64) -> f64 {
    let eb_n0_db = 10.0 * libm::log10(sinr * BANDWIDTH_MHZ / rate.mbps());
    let above = points.partition_point(|&(db, _)| db < eb_n0_db);
    let error_rate = if above == 0 {
        points[0].1
    } else if let Some(&(high_db, high_rate)) = points.get(above) {
        let (low_db, low_rate) = points[above - 1];
        low_rate + (high_rate - low_rate) * (eb_n0_db - low_db) / (high_db - low_db)
    } else {
        points[above - 1].1
    };
    -libm::log1p(-error_rate)
}

/// A hazard that never rises with SINR, and its values on a grid.
///
/// The grid points on either side of an SINR settle nearly every draw. The rest use the formula,
/// so the grid changes no outcome.
struct Hazard {
    exact: Box<dyn Fn(f64) -> f64 + Send + Sync>,
    grid: Box<[f64; Self::BINS + 1]>,
    /// Nothing survives an SINR below the start of this range, and all survives one above its end.
    in_doubt: Range<f32>,
}

impl Hazard {
    /// A float's leading bits are a logarithmic scale: these give 64 bins an octave.
    const SHIFT: u32 = 52 - 6;
    const BINS: usize = 24 * 64;
    const FIRST_BIN: u64 = (1.0_f64 / 64.0).to_bits() >> Self::SHIFT;

    fn new(exact: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        let sinr = |edge: usize| match edge {
            0 => 0.0,
            Self::BINS.. => f64::INFINITY,
            _ => f64::from_bits((Self::FIRST_BIN + edge as u64) << Self::SHIFT),
        };
        let grid: Box<[f64; Self::BINS + 1]> =
            Box::new(std::array::from_fn(|edge| exact(sinr(edge))));
        let hopeless = grid
            .iter()
            .take_while(|hazard| hazard.is_infinite())
            .count();
        let risky = grid
            .iter()
            .take_while(|&&hazard| hazard >= NEGLIGIBLE)
            .count();
        Self {
            in_doubt: sinr(hopeless.saturating_sub(1)) as f32..sinr(risky) as f32,
            exact: Box::new(exact),
            grid,
        }
    }

    #[inline]
    fn is_below(&self, limit: f64, sinr: f64) -> bool {
        let bin = (sinr.to_bits() >> Self::SHIFT).saturating_sub(Self::FIRST_BIN);
        let bin = (bin as usize).min(Self::BINS - 1);
        let (surely, possibly) = (self.grid[bin] < limit, self.grid[bin + 1] < limit);
        if surely == possibly {
            surely
        } else {
            (self.exact)(sinr) < limit
        }
    }

    #[inline(always)]
    fn draw(&self, times: f64, sinr: f64, snr: f64, stream: &mut Stream) -> Outcome {
        let limit = stream.sample::<f64, _>(Exp1) / times;
        if self.is_below(limit, sinr) {
            Outcome::Decoded
        } else if self.is_below(limit, snr) {
            Outcome::Collision
        } else {
            Outcome::BitError
        }
    }
}

pub struct ErrorModel(Model);

enum Model {
    Nist { header: Hazard, data: Hazard },
    Curve(Hazard),
}

impl ErrorModel {
    /// The header and the data each survive bit by bit, at their own rates.
    pub fn nist(rate: Rate) -> Self {
        Self(Model::Nist {
            header: Hazard::new(|sinr| bit_hazard(Rate::LOWEST, sinr)),
            data: Hazard::new(move |sinr| bit_hazard(rate, sinr)),
        })
    }

    /// Frame error rates, whatever the length, at rising values of Eb/N0 in dB. The rates must
    /// not rise. They are joined by straight lines, and the first and last hold beyond the ends.
    pub fn curve(rate: Rate, points: Vec<(f64, f64)>) -> Self {
        assert!(!points.is_empty(), "a frame error curve needs a point");
        Self(Model::Curve(Hazard::new(move |sinr| {
            curve_hazard(&points, rate, sinr)
        })))
    }

    pub fn success_probability(&self, length_bytes: u32, sinr: f64) -> f64 {
        libm::exp(-match &self.0 {
            Model::Nist { header, data } => {
                SIGNAL_BITS as f64 * (header.exact)(sinr)
                    + data_bits(length_bytes) as f64 * (data.exact)(sinr)
            }
            Model::Curve(frame) => (frame.exact)(sinr),
        })
    }

    /// The members whose outcome needs no draw: decoded, a collision, or a bit error.
    #[inline(always)]
    pub(crate) fn foregone(&self, sinr: &Each<f32>, snr: &Each<f32>) -> [Members; 3] {
        let (first, last) = match &self.0 {
            Model::Nist { header, data } => (&header.in_doubt, &data.in_doubt),
            Model::Curve(frame) => (&frame.in_doubt, &frame.in_doubt),
        };
        let (hopeless, safe) = (first.start.max(last.start), first.end.max(last.end));
        [
            Members::such_that(|member| sinr[member] > safe),
            Members::such_that(|member| (sinr[member] < hopeless) & (snr[member] > safe)),
            // With interference, it may be the header that fails, and by collision.
            Members::such_that(|member| (snr[member] < hopeless) & (sinr[member] == snr[member])),
        ]
    }

    #[inline(always)]
    pub(crate) fn draw(
        &self,
        length_bytes: u32,
        sinr: f64,
        snr: f64,
        stream: &mut Stream,
    ) -> Outcome {
        match &self.0 {
            Model::Nist { header, data } => {
                match header.draw(SIGNAL_BITS as f64, sinr, snr, stream) {
                    Outcome::Decoded => {
                        data.draw(data_bits(length_bytes) as f64, sinr, snr, stream)
                    }
                    lost => lost,
                }
            }
            Model::Curve(frame) => frame.draw(1.0, sinr, snr, stream),
        }
    }
}
