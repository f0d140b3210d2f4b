//! Bindings for `pqv2x-station`.

use std::str::FromStr;

use numpy::{Element, PyArray1, PyReadonlyArray1};
use pqv2x_station::NEVER;
use pyo3::{exceptions::PyValueError, prelude::*};

mod agenda;
mod counters;
mod cpus;
mod frame_queue;
mod frame_reports;
mod key_wait;
mod per_station;
mod replay;
mod requests;
mod unchecked;
mod verdicts;
mod verifier;

pub use frame_reports::FrameReports;

type Stations<'py> = PyReadonlyArray1<'py, u32>;
type Integers<'py> = PyReadonlyArray1<'py, i64>;
type NewArray<'py, T> = Bound<'py, PyArray1<T>>;

/// Short arrays are made faster by copying than by giving numpy a `Vec` to own.
fn new_array<T: Element>(py: Python<'_>, values: impl Iterator<Item = T>) -> NewArray<'_, T> {
    PyArray1::from_slice(py, &values.collect::<Vec<_>>())
}

/// The status, count or scope that has this name.
fn named<T: FromStr>(name: &str) -> PyResult<T> {
    (name.parse()).map_err(|_| PyValueError::new_err(format!("nothing is named {name}")))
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
    module.add_class::<agenda::Agenda>()?;
    module.add_class::<counters::DeliveryCounters>()?;
    module.add_class::<counters::Positions>()?;
    module.add_class::<cpus::CpuQueues>()?;
    module.add_class::<cpus::Operation>()?;
    module.add_class::<frame_queue::BytesByPurpose>()?;
    module.add_class::<frame_queue::FrameQueue>()?;
    module.add_class::<frame_queue::Layout>()?;
    module.add_class::<frame_queue::Reassembled>()?;
    module.add_class::<FrameReports>()?;
    module.add_class::<key_wait::KeyWait>()?;
    module.add_class::<per_station::KnownFrom>()?;
    module.add_class::<per_station::LatestParts>()?;
    module.add_class::<per_station::StationMap>()?;
    module.add_class::<requests::CertificateRequests>()?;
    module.add_class::<unchecked::UncheckedBuffers>()?;
    module.add_class::<verdicts::Verdicts>()?;
    module.add_class::<verifier::Check>()?;
    module.add_class::<verifier::Receivers>()?;
    module.add_class::<verifier::Verifier>()
}
