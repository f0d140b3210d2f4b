use pqv2x_station::{delivery::Status, unchecked::Unchecked};
use pyo3::prelude::*;

use super::{NewArray, Stations, new_array, verdicts::Verdicts};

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
        for (station, verdict) in verdicts.0.pairs() {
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
        Ok(new_array(stations.py(), enough))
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
