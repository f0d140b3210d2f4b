//! What receivers remember between secured messages: copies seen, certificates to ask for, and
//! what they cannot yet check.

use numpy::PyArray1;
use pqv2x_station::{delivery::Status, replays, unchecked::Unchecked};
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::{NewArray, Stations, verdicts::Verdicts};

#[pyclass]
pub struct ReplayFilter(replays::ReplayFilter);

#[pymethods]
impl ReplayFilter {
    #[new]
    fn new(remembered_ns: i64) -> Self {
        Self(replays::ReplayFilter::new(remembered_ns))
    }

    fn stations<'py>(&self, py: Python<'py>, message: &[u8]) -> Option<NewArray<'py, u32>> {
        (self.0.stations(message)).map(|stations| PyArray1::from_slice(py, stations))
    }

    fn add(&mut self, message: &[u8], verdicts: &Verdicts, now_ns: i64) {
        (self.0).add(message, verdicts.with(Status::Accepted), now_ns);
    }

    fn add_new(&mut self, message: &[u8], verdicts: &mut Verdicts, now_ns: i64) {
        if let Some(before) = self.0.stations(message) {
            verdicts.leave_out(before);
        }
        self.add(message, verdicts, now_ns);
    }
}

#[pyclass]
pub struct UncheckedBuffers(Unchecked);

#[pymethods]
impl UncheckedBuffers {
    #[new]
    fn new(limit_bytes: usize) -> Self {
        Self(Unchecked::new(limit_bytes))
    }

    fn keep(&mut self, stations: Stations, item: u64, bytes: usize, now_ns: i64) -> PyResult<()> {
        for &station in stations.as_slice()? {
            self.0.keep(station, item, bytes, now_ns);
        }
        Ok(())
    }

    fn hold(&mut self, verdicts: &Verdicts, item: u64, bytes: usize, now_ns: i64) -> bool {
        let mut is_held = false;
        for (&station, verdict) in verdicts.stations.iter().zip(&verdicts.each) {
            if verdict.status == Status::NoCertificate && !verdict.certificate_dropped {
                self.0.keep(station, item, bytes, now_ns);
                is_held = true;
            }
        }
        is_held
    }

    fn having<'py>(
        &self,
        stations: Stations<'py>,
        items: Vec<u64>,
        needed: usize,
    ) -> PyResult<NewArray<'py, u32>> {
        let all = stations.as_slice()?.iter().copied();
        let enough = all.filter(|&station| self.0.count(station, &items) >= needed);
        Ok(PyArray1::from_vec(stations.py(), enough.collect()))
    }

    fn remove(&mut self, stations: Stations, items: Vec<u64>) -> PyResult<()> {
        for &station in stations.as_slice()? {
            self.0.remove(station, &items);
        }
        Ok(())
    }

    fn forget_before(&mut self, since_ns: i64) {
        self.0.forget_before(since_ns);
    }

    fn used_bytes(&self, station: u32) -> usize {
        self.0.used_bytes(station)
    }
}

type HashedId8 = [u8; 8];

#[pyclass]
pub struct WantedCertificates {
    limit: usize,
    /// In the order in which each station first missed them.
    by_station: FxHashMap<u32, Vec<HashedId8>>,
}

#[pymethods]
impl WantedCertificates {
    #[new]
    fn new(limit: usize) -> Self {
        let by_station = FxHashMap::default();
        Self { limit, by_station }
    }

    fn add(&mut self, verdicts: &Verdicts, digest: &[u8]) -> PyResult<()> {
        let digest = HashedId8::try_from(digest)?;
        for station in verdicts.with(Status::NoCertificate) {
            let wanted = self.by_station.entry(station).or_default();
            if wanted.len() < self.limit && !wanted.contains(&digest) {
                wanted.push(digest);
            }
        }
        Ok(())
    }

    fn take(&mut self, station: u32) -> Vec<HashedId8> {
        self.by_station.remove(&station).unwrap_or_default()
    }
}
