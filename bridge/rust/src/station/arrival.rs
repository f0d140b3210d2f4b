use numpy::PyArray1;
use pyo3::prelude::*;

use super::{Stations, accounts::Scene, outgoing::Outgoing};

/// A message, whole, at the stations that got every fragment.
#[pyclass(frozen)]
pub struct Arrival {
    #[pyo3(get)]
    pub message: Py<Outgoing>,
    pub receivers: Vec<u32>,
    #[pyo3(get)]
    pub airtime_ns: i64,
    /// As the message was made.
    #[pyo3(get)]
    pub scene: Py<Scene>,
}

#[pymethods]
impl Arrival {
    #[new]
    fn new(
        message: Py<Outgoing>,
        receivers: Stations,
        airtime_ns: i64,
        scene: Py<Scene>,
    ) -> PyResult<Self> {
        Ok(Self {
            message,
            receivers: receivers.as_slice()?.into(),
            airtime_ns,
            scene,
        })
    }

    #[getter]
    pub fn data(&self) -> &[u8] {
        self.message.get().pieces.data()
    }

    #[getter]
    fn receivers<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_slice(py, &self.receivers)
    }
}
