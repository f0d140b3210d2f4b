//! The C-V2X sidelink (PC5) with no base station: LTE-V2X mode 4 and NR-V2X mode 2.
//!
//! A station gives a frame its slots as the frame arrives, on a grant that it holds or on resources
//! that it selects from what it has sensed. The transmissions of one slot are then received
//! together, as the slot ends. A slot in which nobody sends costs nothing.

mod air;
mod block_errors;
mod channel;
mod config;
mod grant;
mod listeners;
mod lte;
mod nr;
mod occupancy;
mod packets;
mod pool;
mod reception;
mod reservations;
mod rssi;
mod scheduler;
mod selection;
mod sensing;
mod spectrum;
mod totals;

pub use block_errors::BlockErrors;
pub use channel::Sidelink;
pub use config::{Config, Oversize, Scheduling};
pub use pool::{Format, Pool, Standard};
pub use spectrum::emission_db;
pub use totals::Totals;
