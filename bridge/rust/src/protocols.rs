//! What the protocols do alike for every message.

use pyo3::prelude::*;

mod beacons;
mod outbox;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<outbox::Outbox>()?;
    module.add_class::<beacons::Beacons>()
}
