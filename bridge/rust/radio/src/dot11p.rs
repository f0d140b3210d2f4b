//! An IEEE 802.11p channel.
//!
//! Only sends, channel accesses and deliveries pass through the shared event queue. The start and
//! end of a frame at each receiver wait in the short timeline of that receiver's group, which is
//! played up to the present whenever something depends on it. So a frame costs constant time per
//! receiver, with every propagation delay kept.

mod channel;
mod decoding;
mod edca;
mod flights;
mod phy;
mod timeline;
mod transceivers;

pub use channel::{Channel, Config};
pub use decoding::ErrorModel;
pub use phy::Rate;
