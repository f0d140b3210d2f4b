//! What is kept for each receiver of one sender, and read in bulk.

use numpy::PyArray1;
use pqv2x_station::{NEVER, latest_parts, sets};
use pyo3::{prelude::*, types::PyDict};
use smallvec::SmallVec;

use super::{Integers, NewArray, Stations, new_array, one_each};

#[pyclass]
pub struct KnownFrom(pub sets::KnownFrom);

#[pymethods]
impl KnownFrom {
    #[new]
    #[pyo3(signature = (rejected = false, implicit = false))]
    fn new(rejected: bool, implicit: bool) -> Self {
        Self(sets::KnownFrom::new(rejected, implicit))
    }

    fn forget_silent<'py>(&mut self, py: Python<'py>, periods: usize) -> NewArray<'py, u32> {
        PyArray1::from_vec(py, self.0.forget_silent(periods))
    }

    fn __contains__(&self, station: u32) -> bool {
        self.0.contains(station)
    }

    fn strangers_among<'py>(&self, stations: Stations<'py>) -> PyResult<NewArray<'py, u32>> {
        let all = stations.as_slice()?.iter().copied();
        Ok(new_array(
            stations.py(),
            all.filter(|&station| !self.0.contains(station)),
        ))
    }
}

type Timed<'py> = (NewArray<'py, u32>, NewArray<'py, i64>);

/// One answer for all stations, or one for each.
#[derive(IntoPyObject)]
enum Answer<'py> {
    All(bool),
    Each(NewArray<'py, bool>),
}

fn without_never(py: Python<'_>, all: impl ExactSizeIterator<Item = (u32, i64)>) -> Timed<'_> {
    let mut kept = (Vec::with_capacity(all.len()), Vec::with_capacity(all.len()));
    kept.extend(all.filter(|&(_, time_ns)| time_ns != NEVER));
    (
        PyArray1::from_slice(py, &kept.0),
        PyArray1::from_slice(py, &kept.1),
    )
}

#[pyfunction]
pub fn when_both<'py>(
    stations: Stations<'py>,
    one_ns: Integers,
    other_ns: Integers,
) -> PyResult<Timed<'py>> {
    let (py, stations) = (stations.py(), stations.as_slice()?);
    let one_ns = one_each(one_ns.as_slice()?, stations)?;
    let other_ns = one_each(other_ns.as_slice()?, stations)?;
    let later_ns = one_ns
        .iter()
        .zip(other_ns)
        .map(|(one, other)| *one.max(other));
    Ok(without_never(py, stations.iter().copied().zip(later_ns)))
}

#[pyclass]
pub struct LatestParts(latest_parts::LatestParts);

#[pymethods]
impl LatestParts {
    #[new]
    fn new(needed: usize) -> Self {
        Self(latest_parts::LatestParts::new(needed))
    }

    fn add<'py>(
        &mut self,
        stations: Stations<'py>,
        parts: Vec<latest_parts::Part>,
    ) -> PyResult<(NewArray<'py, u32>, Vec<latest_parts::Holder>)> {
        let (sound, doubtful) = self.0.add(stations.as_slice()?, &parts);
        Ok((PyArray1::from_slice(stations.py(), &sound), doubtful))
    }

    fn vouch_for(&mut self, versions: Vec<u32>) {
        self.0.vouch_for(versions);
    }

    fn clear(&mut self, stations: Stations) -> PyResult<()> {
        self.0.clear(stations.as_slice()?);
        Ok(())
    }
}

#[pyclass]
#[derive(Default)]
pub struct StationMap(pub sets::StationMap);

#[pymethods]
impl StationMap {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn get<'py>(&self, stations: Stations<'py>) -> PyResult<NewArray<'py, i64>> {
        let values = stations.as_slice()?.iter().map(|&each| self.0.get(each));
        Ok(new_array(stations.py(), values))
    }

    fn among<'py>(&self, stations: Stations<'py>) -> PyResult<Timed<'py>> {
        let each = (stations.as_slice()?.iter()).map(|&station| (station, self.0.get(station)));
        Ok(without_never(stations.py(), each))
    }

    fn absent<'py>(&self, stations: Stations<'py>) -> PyResult<NewArray<'py, u32>> {
        let all = stations.as_slice()?.iter().copied();
        let absent: Vec<_> = all.filter(|&each| self.0.get(each) == NEVER).collect();
        Ok(PyArray1::from_slice(stations.py(), &absent))
    }

    fn set(&mut self, stations: Stations, values: Integers) -> PyResult<()> {
        let stations = stations.as_slice()?;
        let values = one_each(values.as_slice()?, stations)?.iter().copied();
        self.0.set(stations.iter().copied().zip(values));
        Ok(())
    }

    fn fill(&mut self, stations: Stations, value: i64) -> PyResult<()> {
        (self.0).set(stations.as_slice()?.iter().map(|&station| (station, value)));
        Ok(())
    }

    fn differs<'py>(&self, stations: Stations<'py>, value: i64) -> PyResult<Answer<'py>> {
        let each = (stations.as_slice()?.iter()).map(|&station| self.0.get(station) != value);
        Ok(match each.clone().all(|differs| differs) {
            true => Answer::All(true),
            false => Answer::Each(new_array(stations.py(), each)),
        })
    }

    fn distinct(&self, stations: Stations, least: i64, most: i64) -> PyResult<Vec<i64>> {
        let mut found = Vec::with_capacity(16);
        for value in stations.as_slice()?.iter().map(|&each| self.0.get(each)) {
            if (least..=most).contains(&value) && !found.contains(&value) {
                found.push(value);
            }
        }
        found.sort_unstable();
        Ok(found)
    }

    fn translate<'py>(
        &self,
        table: &Bound<'py, PyDict>,
        stations: Stations<'py>,
        times_ns: Integers,
    ) -> PyResult<(NewArray<'py, u32>, NewArray<'py, i64>, NewArray<'py, i64>)> {
        let (py, stations) = (stations.py(), stations.as_slice()?);
        let times_ns = one_each(times_ns.as_slice()?, stations)?;
        let rows = (table.iter()).map(|(key, value)| Ok((key.extract()?, value.extract()?)));
        let table: SmallVec<[(i64, i64); 16]> = rows.collect::<PyResult<_>>()?;
        let mut kept = Vec::with_capacity(stations.len());
        for (&station, &time_ns) in stations.iter().zip(times_ns) {
            let own = self.0.get(station);
            if let Some(&(_, value)) = table.iter().find(|(key, _)| *key == own) {
                kept.push((station, time_ns, value));
            }
        }
        Ok((
            new_array(py, kept.iter().map(|each| each.0)),
            new_array(py, kept.iter().map(|each| each.1)),
            new_array(py, kept.iter().map(|each| each.2)),
        ))
    }
}
