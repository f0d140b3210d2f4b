//! `pqv2x._native`: conversions only. The models are in the member crates.
//!
//! It takes and returns numbers, bytes, arrays and its own classes, and never calls Python.

use pyo3::prelude::*;

mod crypto;
mod deadline;
mod its;
mod radio;
mod sha256;
mod station;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(deadline::exit_after_signal, module)?)?;
    crypto::register(module)?;
    its::register(module)?;
    radio::register(module)?;
    sha256::register(module)?;
    station::register(module)
}
