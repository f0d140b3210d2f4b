//! Two event-driven access layers over one medium. Time is integer nanoseconds and lengths are
//! metres.

mod access;
mod dot11p;
mod group;
mod medium;
mod rising;
pub mod sidelink;

pub use access::{AccessLayer, CATEGORIES, Counters, Frame, Report, Seeds};
pub use dot11p::{Channel, Config, ErrorModel, Rate};
pub use medium::{Buildings, Crossing, Fading, Opacity, PathLoss, Position, Propagation};

type Stream = rand_pcg::Pcg64Mcg;

/// Decibels as a power ratio, or dBm as milliwatts.
pub fn from_db(db: f64) -> f64 {
    libm::exp(db * (std::f64::consts::LN_10 / 10.0))
}
