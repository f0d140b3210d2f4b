//! The power of one frame at each member of a group, buildings aside.

use multiversion::multiversion;

use super::draws::{Holds, Key, Purpose};
use super::links::{Arrivals, Origin};
use super::propagation::{Fading, PathLoss, Position, Propagation};
use super::seating::Group;
use super::table::{Distribution, LIMIT, Table};
use crate::from_db;
use crate::group::{Each, Members, all, each, larger, pick, smaller};

/// A `Propagation`, made ready for use.
pub struct Gains {
    tx_power_mw: f32,
    range_squared: f32,
    path: Path,
    shadowing: Option<Distribution>,
    blockage: Option<Blockage>,
    /// Near and far, and the ceiling.
    fading: Option<([Distribution; 2], f32)>,
}

enum Path {
    FreeSpace,
    /// By the square of the distance.
    Tabulated(Table),
    Formula(PathLoss),
}

impl Gains {
    pub fn new(tx_power_mw: f64, range_m: f64, propagation: &Propagation) -> Self {
        let range_squared = (range_m * range_m) as f32;
        assert!(range_squared < LIMIT, "the range is under 65 km");
        let (loss, here) = (propagation.path_loss, Position::default());
        let path = match loss {
            PathLoss::FreeSpace => Path::FreeSpace,
            PathLoss::TwoRay { .. } => Path::Formula(loss),
            PathLoss::WinnerB1 { .. } => Path::Tabulated(Table::new(|squared| {
                let x = squared.abs().sqrt();
                loss.gain(here, Position { x, ..here })
            })),
        };
        let deviation_db = propagation.shadowing_db;
        Self {
            tx_power_mw: tx_power_mw as f32,
            range_squared,
            path,
            shadowing: (deviation_db > 0.0).then(|| Distribution::log_normal(deviation_db)),
            blockage: propagation.vehicle_blockage.then(Blockage::new),
            fading: (propagation.fading)
                .map(|fading| (fading.shapes.map(Distribution::gamma), fading.ceiling)),
        }
    }
}

/// Only the `candidates` can be reached.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub fn arrive(gains: &Gains, origin: &Origin, group: &Group, candidates: Members) -> Arrivals {
    let from = origin.position;
    let squared = each(|member| from.distance_squared(group.position(member)) as f32);
    let distance_m = each(|member| squared[member].sqrt());
    let reached = candidates & Members::such_that(|member| squared[member] <= gains.range_squared);

    let mut gain = match &gains.path {
        Path::FreeSpace => each(|member| PathLoss::free_space(squared[member])),
        Path::Tabulated(table) => table.at(&each(|member| larger(squared[member], 1.0))),
        Path::Formula(loss) => {
            let mut gain = all(0.0);
            for member in reached {
                gain[member] = loss.gain(from, group.position(member)) as f32;
            }
            gain
        }
    };
    let mut times = |factors: Each<f32>| gain = each(|member| gain[member] * factors[member]);
    let (key, holds) = origin.obstacles;
    if let Some(shadowing) = &gains.shadowing {
        times(shadowing.gains(&group.keys.draw_held(key, Purpose::Shadowing, holds)));
    }
    if let Some(blockage) = &gains.blockage {
        times(blockage.gains(group, key, holds, &distance_m));
    }
    if let Some(([near, far], ceiling)) = &gains.fading {
        let draws = group.keys.draw(origin.frame_key, Purpose::Fading);
        let mut fades = far.gains(&draws);
        let are_near = Members::such_that(|member| distance_m[member] < Fading::NEAR_M);
        if !are_near.is_empty() {
            fades = are_near.pick(&near.gains(&draws), &fades);
        }
        times(each(|member| smaller(fades[member], *ceiling)));
    }
    let power_mw = reached.pick(&each(|member| gains.tx_power_mw * gain[member]), &all(0.0));
    Arrivals {
        reached,
        power_mw,
        distance_m,
    }
}

/// 3GPP TR 37.885, Table 6.2-1 and clause 6.2.1: a highway, with blockers as tall as the antennas.
struct Blockage {
    /// The median gain of a blocked link, by its length.
    median: Table,
    spread: Distribution,
}

impl Blockage {
    fn new() -> Self {
        let median_db = |metres: f64| 5.0 + (15.0 * libm::log10(metres.abs()) - 41.0).max(0.0);
        Self {
            median: Table::new(|metres| from_db(-median_db(metres))),
            spread: Distribution::log_normal(4.0),
        }
    }

    #[inline(always)]
    fn gains(&self, group: &Group, key: Key, holds: Holds, distance_m: &Each<f32>) -> Each<f32> {
        let sight = group.keys.draw_held(key, Purpose::Sight, holds);
        let spread = (self.spread).gains(&group.keys.draw_held(key, Purpose::Blockage, holds));
        let median = self
            .median
            .at(&each(|member| larger(distance_m[member], 1.0)));
        each(|member| {
            let metres = distance_m[member];
            let in_sight = if metres <= 475.0 {
                (2.1013e-6 * metres - 0.002) * metres + 1.0193
            } else {
                0.54 - 0.001 * (metres - 475.0)
            };
            let blocked = smaller(median[member] * spread[member], 1.0);
            pick((sight[member] as f32) < in_sight * LIMIT, 1.0, blocked)
        })
    }
}
