//! `pqv2x._native`: bindings only. The work is done in the member crates.

use pyo3::prelude::*;

mod crypto;
mod meter;
mod radio;
mod station;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    crypto::register(module)?;
    meter::register(module)?;
    radio::register(module)?;
    station::register(module)
}
