//! Smooth functions as short straight lines, which spares each link its powers and logarithms.

use crate::group::{Each, each, look_up};

/// A float's leading bits are a logarithmic scale. These many of them give 64 lines an octave.
const LINE_BITS: u32 = 6;
const SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - LINE_BITS;
const LINES_A_SIGN: u32 = 32 << LINE_BITS;
/// Every argument is smaller than this, either way from zero.
pub const LIMIT: f32 = (1_u64 << 32) as f32;

/// Each line's value at zero, and its slope.
pub struct Table(Box<[[f32; 2]; 2 * LINES_A_SIGN as usize]>);

impl Table {
    pub fn new(function: impl Fn(f64) -> f64) -> Self {
        let mut lines = Box::new([[0.0; 2]; 2 * LINES_A_SIGN as usize]);
        for one in [1.0_f32, -1.0] {
            let point = |step: u32| {
                let x = f64::from(f32::from_bits(one.to_bits() + (step << SHIFT)));
                (x, function(x))
            };
            let mut start = point(0);
            for end in (1..=LINES_A_SIGN).map(point) {
                let slope = (end.1 - start.1) / (end.0 - start.0);
                lines[line(start.0 as f32) as usize] =
                    [(start.1 - slope * start.0) as f32, slope as f32];
                start = end;
            }
        }
        Self(lines)
    }

    /// Each `x` is at least 1 from zero.
    #[inline(always)]
    pub fn at(&self, x: &Each<f32>) -> Each<f32> {
        let lines = look_up(&self.0, &each(|member| line(x[member])));
        each(|member| lines[member][0] + lines[member][1] * x[member])
    }
}

#[inline(always)]
fn line(x: f32) -> u32 {
    let bits = x.to_bits();
    (bits >> SHIFT) % LINES_A_SIGN + (bits >> 31) * LINES_A_SIGN
}

/// A random gain, by its quantiles. The lines are shortest in the tails, so those are kept whole.
pub struct Distribution(Table);

impl Distribution {
    pub fn log_normal(deviation_db: f64) -> Self {
        // Less would leave every gain at 1 all the same, and could round to no step at all.
        let deviation = deviation_db.max(1e-9) * (std::f64::consts::LN_10 / 10.0);
        Self::new(deviation, |log| {
            -0.5 * (log / deviation) * (log / deviation)
        })
    }

    /// With a mean of 1.
    pub fn gamma(shape: f64) -> Self {
        Self::new(1.0 / shape.sqrt(), |log| shape * (log - libm::expm1(log)))
    }

    /// `log_density` is that of the gain's logarithm. It peaks at (0, 0), about `width` wide.
    fn new(width: f64, log_density: impl Fn(f64) -> f64) -> Self {
        const STEPS_A_WIDTH: f64 = 256.0;
        const NEGLIGIBLE: f64 = -36.0;
        let step = width / STEPS_A_WIDTH;
        let last_step = |sign: i32| {
            let mut steps = (1..).map(|steps| sign * steps);
            steps.find(|&steps| log_density(f64::from(steps) * step) < NEGLIGIBLE)
        };
        let [first, last] = [-1, 1].map(|sign| last_step(sign).expect("a density falls"));
        let mut total = 0.0;
        let mut below = vec![total];
        for steps in first..last {
            total += libm::exp(log_density((f64::from(steps) + 0.5) * step));
            below.push(total);
        }
        Self(Table::new(|draw| {
            // A positive draw counts from the lowest gain, and a negative one from the highest.
            let share = (draw / f64::from(LIMIT)).clamp(-0.5, 0.5);
            let wanted = total * if share > 0.0 { share } else { 1.0 + share };
            let index = below.partition_point(|&sum| sum < wanted) - 1;
            let part = (wanted - below[index]) / (below[index + 1] - below[index]);
            libm::exp((f64::from(first) + index as f64 + part) * step)
        }))
    }

    #[inline(always)]
    pub fn gains(&self, draws: &Each<u32>) -> Each<f32> {
        self.0.at(&each(|member| (draws[member] | 1) as i32 as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{PathLoss, Position};

    /// Draws from one tail to the other, each with the share of draws that give a lower gain.
    fn draws() -> impl Iterator<Item = (u32, f64)> {
        let tail = (0..=200).map(|step| libm::pow(2.0, 4.0 + 0.1349 * f64::from(step)) as u32 | 1);
        let both = tail.flat_map(|draw| [draw, draw.wrapping_neg()]);
        both.map(|draw| (draw, f64::from(draw) / f64::from(LIMIT)))
    }

    fn assert_follows(distribution: &Distribution, share_below: impl Fn(f64) -> f64) {
        for (draw, share) in draws() {
            let found = share_below(distribution.gains(&each(|_| draw))[0].into());
            let error = (found - share).abs() / share.min(1.0 - share);
            assert!(error < 2e-3, "{found} is not {share}");
        }
    }

    #[test]
    fn log_normal_gains_are_right_far_into_both_tails() {
        for deviation_db in [0.1, 3.0, 20.0] {
            assert_follows(&Distribution::log_normal(deviation_db), |gain| {
                0.5 * libm::erfc(-10.0 * gain.log10() / deviation_db / 2_f64.sqrt())
            });
        }
    }

    #[test]
    fn gamma_gains_are_right_far_into_both_tails() {
        assert_follows(&Distribution::gamma(0.5), |x| libm::erf((x / 2.0).sqrt()));
        assert_follows(&Distribution::gamma(1.0), |x| -(-x).exp_m1());
        assert_follows(&Distribution::gamma(3.0), |x| {
            1.0 - (-3.0 * x).exp() * (1.0 + 3.0 * x + 4.5 * x * x)
        });
    }

    #[test]
    fn a_table_of_winner_b1_is_within_two_hundredths_of_a_decibel() {
        for height_m in [0.1, 1.0, 1.5, 100.0] {
            let gain = |x| {
                let here = Position::default();
                PathLoss::winner_b1(height_m).gain(here, Position { x, ..here })
            };
            let table = Table::new(|squared| gain(squared.abs().sqrt()));
            for metres in (10..200_000).map(|tenths| f64::from(tenths) / 10.0) {
                let ratio =
                    f64::from(table.at(&each(|_| (metres * metres) as f32))[0]) / gain(metres);
                assert!(10.0 * ratio.log10().abs() < 0.02, "{ratio} at {metres} m");
            }
        }
    }
}
