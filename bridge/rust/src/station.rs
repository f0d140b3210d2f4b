//! Bindings for `pqv2x-station`.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, ndarray::Array2};
use pqv2x_station::NEVER;
use pyo3::prelude::*;

pub mod accounts;
pub mod arrival;
pub mod checks;
mod dispatch;
mod events;
mod fingerprint;
pub mod launcher;
mod link;
pub mod outgoing;
pub mod processors;

pub type Stations<'py> = PyReadonlyArray1<'py, u32>;
type Integers<'py> = PyReadonlyArray1<'py, i64>;
type NewIntegers<'py> = Bound<'py, PyArray1<i64>>;

/// Every row if there are `least` or more, and otherwise none.
fn take_rows<'py, const COLUMNS: usize>(
    py: Python<'py>,
    rows: &mut Vec<[i64; COLUMNS]>,
    least: usize,
) -> Bound<'py, PyArray2<i64>> {
    let taken = match rows.len() >= least {
        true => std::mem::take(rows),
        false => Vec::new(),
    };
    Array2::from(taken).into_pyarray(py)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("NEVER", NEVER)?;
    module.add_class::<accounts::Scene>()?;
    module.add_class::<accounts::Tallies>()?;
    module.add_class::<arrival::Arrival>()?;
    module.add_class::<checks::Checks>()?;
    module.add_class::<checks::StationMap>()?;
    module.add_class::<dispatch::Dispatcher>()?;
    module.add_class::<dispatch::Timers>()?;
    module.add_class::<fingerprint::Fingerprint>()?;
    module.add_class::<launcher::Launcher>()?;
    module.add_class::<link::Flights>()?;
    module.add_class::<link::Layout>()?;
    module.add_class::<outgoing::Outgoing>()?;
    module.add_class::<processors::Processors>()
}
