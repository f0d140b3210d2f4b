//! The models of how much of a frame's power reaches a receiver, buildings aside.

use std::f64::consts::PI;

pub const LIGHT_M_PER_NS: f64 = 0.299_792_458;
const CARRIER_GHZ: f64 = 5.89;
const WAVELENGTH_M: f64 = LIGHT_M_PER_NS / CARRIER_GHZ;
const FREE_SPACE_AT_1_M: f64 = (WAVELENGTH_M / (4.0 * PI)) * (WAVELENGTH_M / (4.0 * PI));

/// WINNER+ B1 with line of sight is the most of three losses: 47.82 + 20 log d, 42.40 + 22.7 log d,
/// and 9.64 + 40 log d - 34.6 log h for effective antenna heights h.
const WINNER_NEAR_AT_1_M: f64 = 1.651_961_798e-5;
const WINNER_MIDDLE_AT_1_M: f64 = 5.754_399_373e-5;
/// Where the second passes the first. At heights of 1 m the third has passed both by then.
const WINNER_MIDDLE_FROM_M: f64 = 101.7;
const WINNER_FAR_AT_1_M: f64 = 1.086_425_624e-1;
const WINNER_LEAST_M: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Position {
    pub(crate) fn ground_distance_squared(self, other: Self) -> f64 {
        (self.x - other.x) * (self.x - other.x) + (self.y - other.y) * (self.y - other.y)
    }

    pub(crate) fn distance_squared(self, other: Self) -> f64 {
        self.ground_distance_squared(other) + (self.z - other.z) * (self.z - other.z)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum PathLoss {
    FreeSpace,
    /// Sommer, Joerer and Dressler, "On the Applicability of Two-Ray Path Loss Models for
    /// Vehicular Network Simulation", 2012.
    TwoRay {
        permittivity: f64,
    },
    /// Made by `winner_b1`.
    WinnerB1 {
        far_at_1_m: f64,
        breakpoint_m: f64,
    },
}

impl PathLoss {
    pub fn winner_b1(effective_height_m: f64) -> Self {
        let far_at_1_m = WINNER_FAR_AT_1_M * libm::pow(effective_height_m, 3.46);
        Self::WinnerB1 {
            far_at_1_m,
            breakpoint_m: libm::pow(far_at_1_m / WINNER_MIDDLE_AT_1_M, 1.0 / 1.73),
        }
    }

    #[inline(always)]
    pub(super) fn free_space(distance_squared: f32) -> f32 {
        let gain = FREE_SPACE_AT_1_M as f32 / distance_squared;
        if distance_squared <= 1.0 { 1.0 } else { gain }
    }

    /// Received over sent power.
    pub fn gain(self, from: Position, to: Position) -> f64 {
        let squared = from.distance_squared(to);
        match self {
            Self::FreeSpace => Self::free_space(squared as f32).into(),
            Self::TwoRay { .. } if squared <= 1.0 => 1.0,
            Self::TwoRay { permittivity } => two_ray_gain(from, to, permittivity),
            Self::WinnerB1 { breakpoint_m, .. }
                if squared < breakpoint_m * breakpoint_m
                    && squared > WINNER_MIDDLE_FROM_M * WINNER_MIDDLE_FROM_M =>
            {
                WINNER_MIDDLE_AT_1_M * libm::pow(squared, -2.27 / 2.0)
            }
            Self::WinnerB1 { far_at_1_m, .. } => {
                let inverse = 1.0 / squared.max(WINNER_LEAST_M * WINNER_LEAST_M);
                inverse * WINNER_NEAR_AT_1_M.min(far_at_1_m * inverse)
            }
        }
    }
}

fn two_ray_gain(from: Position, to: Position, permittivity: f64) -> f64 {
    let ground_squared = from.ground_distance_squared(to);
    let heights = from.z + to.z;
    let direct = from.distance_squared(to).sqrt();
    let reflected = (ground_squared + heights * heights).sqrt();
    let sine = heights / reflected;
    let root = (permittivity - 1.0 + sine * sine).sqrt();
    let reflection = (sine - root) / (sine + root);
    let phase = 2.0 * PI * (reflected - direct) / WAVELENGTH_M;
    let both_rays = 1.0 + reflection * (reflection + 2.0 * libm::cos(phase));
    (FREE_SPACE_AT_1_M * both_rays / ground_squared).min(1.0)
}

/// Nakagami fading: power times a gamma variate of mean 1.
#[derive(Clone, Copy, Debug)]
pub struct Fading {
    /// Below `NEAR_M`, and beyond.
    pub(super) shapes: [f64; 2],
    pub(super) ceiling: f32,
}

impl Fading {
    pub(super) const NEAR_M: f32 = 80.0;

    /// Without a shape `m`, it is 1.5 below 80 m and 0.75 beyond. If `capped`, fading never
    /// raises the power. Combined `antennas` fade independently, so their shapes add.
    pub fn nakagami(m: Option<f64>, capped: bool, antennas: u8) -> Self {
        let shapes = [1.5, 0.75].map(|usual| m.unwrap_or(usual) * f64::from(antennas));
        assert!(shapes[0] > 0.0, "the shape is positive");
        Self {
            shapes,
            ceiling: if capped { 1.0 } else { f32::INFINITY },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Propagation {
    pub path_loss: PathLoss,
    /// The standard deviation of log-normal shadowing.
    pub shadowing_db: f64,
    pub fading: Option<Fading>,
    /// Whether other vehicles may stand in the line of sight.
    pub vehicle_blockage: bool,
    /// How long a pair of stations keeps its shadowing and blockage. At 0, each frame has its own.
    pub shadowing_hold_ns: i64,
}

impl Propagation {
    pub(crate) fn is_random(&self) -> bool {
        self.shadowing_db > 0.0 || self.fading.is_some() || self.vehicle_blockage
    }
}
