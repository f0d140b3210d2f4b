//! What lies between antennas, whichever radio they belong to.

mod buildings;
mod draws;
mod footprints;
mod gains;
mod links;
mod outline;
mod propagation;
mod seating;
mod table;

pub use buildings::{Buildings, Crossing, Opacity};
pub use draws::{Key, Keys, Purpose};
pub use links::{Arrivals, Links, Origin};
pub use propagation::{Fading, PathLoss, Position, Propagation};
pub use seating::{Regrouping, Seat, Seating};
