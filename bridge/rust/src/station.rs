//! Bindings for `pqv2x-station`.

use std::str::FromStr;

use numpy::{PyArray1, PyReadonlyArray1};
use pqv2x_station::NEVER;
use pyo3::{exceptions::PyValueError, prelude::*};

mod counters;
mod cpus;
mod frame_queue;
mod key_wait;
mod per_station;
mod replay;
mod security;
mod verdicts;

type Stations<'py> = PyReadonlyArray1<'py, u32>;
type Integers<'py> = PyReadonlyArray1<'py, i64>;
type NewArray<'py, T> = Bound<'py, PyArray1<T>>;

/// The status or count that has this name.
fn named<T: FromStr>(name: &str) -> PyResult<T> {
    (name.parse()).map_err(|_| PyValueError::new_err(format!("no outcome is named {name}")))
}

/// Raises unless there is one value for each station.
fn one_each<'a, T>(values: &'a [T], stations: &[u32]) -> PyResult<&'a [T]> {
    let (given, needed) = (values.len(), stations.len());
    let complaint = || PyValueError::new_err(format!("{given} values for {needed} stations"));
    (given == needed).then_some(values).ok_or_else(complaint)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("NEVER", NEVER)?;
    module.add_function(wrap_pyfunction!(frame_queue::lay_end_to_end, module)?)?;
    module.add_function(wrap_pyfunction!(per_station::when_both, module)?)?;
    module.add_class::<counters::DeliveryCounters>()?;
    module.add_class::<counters::Positions>()?;
    module.add_class::<cpus::CpuQueues>()?;
    module.add_class::<cpus::Operation>()?;
    module.add_class::<frame_queue::FrameQueue>()?;
    module.add_class::<frame_queue::Reassembled>()?;
    module.add_class::<key_wait::KeyWait>()?;
    module.add_class::<per_station::KnownFrom>()?;
    module.add_class::<per_station::LatestParts>()?;
    module.add_class::<per_station::StationMap>()?;
    module.add_class::<security::ReplayFilter>()?;
    module.add_class::<security::UncheckedBuffers>()?;
    module.add_class::<security::WantedCertificates>()?;
    module.add_class::<verdicts::Verdicts>()
}
