//! What is kept for each receiver, and read in bulk.

use numpy::{Element, PyArray1, PyReadonlyArray1};
use pqv2x_station::{
    NEVER,
    delivery::{Reception, status},
};
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::{Integers, NewIntegers, Stations};

type Mask<'py> = PyReadonlyArray1<'py, bool>;

#[pyclass]
pub struct Checks(pub Vec<Reception>);

impl Checks {
    fn column<'py, T: Element>(
        &self,
        py: Python<'py>,
        field: impl Fn(&Reception) -> T,
    ) -> Bound<'py, PyArray1<T>> {
        PyArray1::from_iter(py, self.0.iter().map(field))
    }

    fn chosen(&mut self, mask: &[bool]) -> impl Iterator<Item = &mut Reception> {
        (self.0.iter_mut().zip(mask)).filter_map(|(each, &chosen)| chosen.then_some(each))
    }
}

#[pymethods]
impl Checks {
    #[new]
    fn new(status: u8, receivers: usize, now_ns: i64) -> Self {
        let at_once = Reception {
            status,
            done_ns: now_ns,
            charged_ns: 0,
        };
        Self(vec![at_once; receivers])
    }

    #[getter]
    fn status<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        self.column(py, |each| each.status)
    }

    #[getter]
    fn done_ns<'py>(&self, py: Python<'py>) -> NewIntegers<'py> {
        self.column(py, |each| each.done_ns)
    }

    #[getter]
    fn charged_ns<'py>(&self, py: Python<'py>) -> NewIntegers<'py> {
        self.column(py, |each| each.charged_ns)
    }

    #[getter]
    fn accepted<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.column(py, |each| each.status == status::ACCEPTED)
    }

    fn __contains__(&self, status: u8) -> bool {
        self.0.iter().any(|each| each.status == status)
    }

    fn select<'py>(
        &self,
        stations: Stations<'py>,
        status: u8,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let mut selected = Vec::with_capacity(self.0.len());
        for (station, each) in stations.as_slice()?.iter().zip(&self.0) {
            if each.status == status {
                selected.push(*station);
            }
        }
        Ok(PyArray1::from_slice(stations.py(), &selected))
    }

    fn mark(&mut self, mask: Mask, status: u8) -> PyResult<()> {
        (self.chosen(mask.as_slice()?)).for_each(|each| each.status = status);
        Ok(())
    }

    fn put(&mut self, mask: Mask, checks: &Self) -> PyResult<()> {
        for (place, reception) in self.chosen(mask.as_slice()?).zip(&checks.0) {
            *place = *reception;
        }
        Ok(())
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
