use pqv2x_station::{
    delivery::{Status, Verdict},
    verification,
};
use pyo3::prelude::*;

use super::{NewArray, Stations, named, new_array};

/// What each receiver made of one message.
#[pyclass(frozen)]
pub struct Verdicts(pub verification::Verdicts);

#[pymethods]
impl Verdicts {
    #[new]
    fn new(stations: Stations, status: &str, now_ns: i64) -> PyResult<Self> {
        let stations = stations.as_slice()?.to_vec();
        let each = vec![Verdict::uncharged(named(status)?, now_ns); stations.len()];
        Ok(Self(verification::Verdicts { stations, each }))
    }

    fn __contains__(&self, station: u32) -> bool {
        self.0.stations.binary_search(&station).is_ok()
    }

    fn __len__(&self) -> usize {
        self.0.stations.len()
    }

    fn stations_with<'py>(&self, py: Python<'py>, status: &str) -> PyResult<NewArray<'py, u32>> {
        Ok(new_array(py, self.0.stations_with(named(status)?)))
    }

    fn accepted_ns<'py>(&self, py: Python<'py>) -> NewArray<'py, i64> {
        let accepted = (self.0.each.iter()).filter(|each| each.status == Status::Accepted);
        new_array(py, accepted.map(|each| each.done_ns))
    }

    fn rows(&self) -> Vec<(u32, &'static str, i64, i64)> {
        (self.0.pairs())
            .map(|(station, each)| (station, each.status.into(), each.done_ns, each.charged_ns))
            .collect()
    }
}
