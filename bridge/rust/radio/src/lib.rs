//! An event-driven IEEE 802.11p channel. Time is integer nanoseconds and lengths are metres.
//!
//! Only sends, channel accesses and deliveries pass through the shared event queue. The start and
//! end of a frame at each receiver wait in that receiver's own short timeline, which is played up
//! to the present whenever something depends on it. So a frame costs constant time per receiver,
//! with every propagation delay kept.

mod buildings;
mod channel;
mod decoding;
mod edca;
mod flights;
mod footprints;
mod links;
mod neighbours;
mod outline;
mod phy;
mod propagation;
mod transceiver;

pub use buildings::{Buildings, Crossing, Opacity};
pub use channel::{Channel, Config, Report, Seeds};
pub use decoding::ErrorModel;
pub use edca::{CATEGORIES, Frame};
pub use phy::Rate;
pub use propagation::{Fading, PathLoss, Position, Propagation};
pub use transceiver::Counters;

type Stream = rand_pcg::Pcg64Mcg;

/// Decibels as a power ratio, or dBm as milliwatts.
pub fn from_db(db: f64) -> f64 {
    libm::exp(db * (std::f64::consts::LN_10 / 10.0))
}
