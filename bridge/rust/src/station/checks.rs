//! What is kept for each receiver, and read in bulk.

use numpy::{Element, PyArray1};
use pqv2x_station::{
    NEVER,
    delivery::{Reception, status},
};
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::{Integers, NewIntegers, Stations};

#[pyclass(frozen)]
pub struct Checks {
    /// In rising order.
    pub stations: Vec<u32>,
    pub receptions: Vec<Reception>,
}

impl Checks {
    fn column<'py, T: Element>(
        &self,
        py: Python<'py>,
        field: impl Fn(&Reception) -> T,
    ) -> Bound<'py, PyArray1<T>> {
        PyArray1::from_iter(py, self.receptions.iter().map(field))
    }

    pub fn alike(status: u8, stations: &[u32], now_ns: i64) -> Self {
        Self {
            receptions: vec![Reception::uncharged(status, now_ns); stations.len()],
            stations: stations.into(),
        }
    }

    pub fn stations_with(&self, status: u8) -> impl Iterator<Item = u32> {
        let pairs = self.stations.iter().zip(&self.receptions);
        pairs.filter_map(move |(station, each)| (each.status == status).then_some(*station))
    }
}

#[pymethods]
impl Checks {
    #[new]
    fn new(status: u8, stations: Stations, now_ns: i64) -> PyResult<Self> {
        Ok(Self::alike(status, stations.as_slice()?, now_ns))
    }

    #[getter]
    fn accepted<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.column(py, |each| each.status == status::ACCEPTED)
    }

    fn rows(&self) -> Vec<(u32, u8, i64, i64)> {
        (self.stations.iter().zip(&self.receptions))
            .map(|(&station, each)| (station, each.status, each.done_ns, each.charged_ns))
            .collect()
    }
}

/// An integer for some of the stations. The rest read as NEVER.
#[pyclass]
#[derive(Default)]
pub struct StationMap(pub FxHashMap<u32, i64>);

#[pymethods]
impl StationMap {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn get<'py>(&self, stations: Stations<'py>) -> PyResult<NewIntegers<'py>> {
        let value = |station| self.0.get(station).copied().unwrap_or(NEVER);
        Ok(PyArray1::from_iter(
            stations.py(),
            stations.as_slice()?.iter().map(value),
        ))
    }

    /// The largest value among `stations`: NEVER if any has none.
    fn latest(&self, stations: Stations) -> PyResult<i64> {
        let value = |station| self.0.get(station).copied().unwrap_or(NEVER);
        Ok(stations.as_slice()?.iter().map(value).max().unwrap_or(0))
    }

    fn set(&mut self, stations: Stations, values: Integers) -> PyResult<()> {
        self.0.extend(
            stations
                .as_slice()?
                .iter()
                .copied()
                .zip(values.as_slice()?.iter().copied()),
        );
        Ok(())
    }

    fn __contains__(&self, station: u32) -> bool {
        self.0.get(&station).is_some_and(|value| *value != NEVER)
    }
}
