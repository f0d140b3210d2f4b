use numpy::PyArray1;
use pqv2x_station::key_wait;
use pyo3::prelude::*;

use super::{Integers, NewArray, Stations, one_each};

type Release<'py> = (i64, NewArray<'py, u32>, NewArray<'py, i64>, bool);

#[pyclass]
#[derive(Default)]
pub struct KeyWait(key_wait::KeyWait);

#[pymethods]
impl KeyWait {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn steps<'py>(
        &self,
        stations: Stations<'py>,
        index: i64,
        from_nothing: i64,
    ) -> PyResult<(NewArray<'py, i64>, i64)> {
        let trusted = (stations.as_slice()?.iter()).map(|&station| self.0.trusted_index(station));
        let steps: Vec<_> = trusted
            .map(|at| at.map_or(from_nothing, |at| (index - at).max(0)))
            .collect();
        let most = steps.iter().copied().max().unwrap_or(0);
        Ok((PyArray1::from_slice(stations.py(), &steps), most))
    }

    fn opened_by<'py>(&self, stations: Stations<'py>, index: i64) -> PyResult<NewArray<'py, i64>> {
        let counts = self.0.opened_by(stations.as_slice()?, index);
        Ok(PyArray1::from_slice(stations.py(), &counts))
    }

    fn hold(
        &mut self,
        number: i64,
        key_index: i64,
        stations: Stations,
        ready_ns: Integers,
    ) -> PyResult<()> {
        let stations = stations.as_slice()?;
        let ready_ns = one_each(ready_ns.as_slice()?, stations)?.iter().copied();
        let waiting = stations.iter().copied().zip(ready_ns);
        self.0.hold(number, key_index, waiting);
        Ok(())
    }

    fn forget(&mut self, stations: Stations) -> PyResult<()> {
        for &station in stations.as_slice()? {
            self.0.forget(station);
        }
        Ok(())
    }

    fn discard_before(&mut self, number: i64) {
        self.0.discard_before(number);
    }

    fn trust<'py>(
        &mut self,
        index: i64,
        stations: Stations<'py>,
        from_ns: Integers,
    ) -> PyResult<Vec<Release<'py>>> {
        let (py, stations) = (stations.py(), stations.as_slice()?);
        let releases = (self.0).trust(index, stations, one_each(from_ns.as_slice()?, stations)?);
        let as_arrays = |((number, stations, times_ns), last): (key_wait::Release, bool)| {
            let stations = PyArray1::from_slice(py, &stations);
            (number, stations, PyArray1::from_slice(py, &times_ns), last)
        };
        Ok(releases.into_iter().map(as_arrays).collect())
    }
}
