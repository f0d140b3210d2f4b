use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use sha2::{Digest, Sha256};

/// SHA-256 of everything that was simulated.
#[pyclass]
#[derive(Default)]
pub struct Fingerprint(Sha256);

#[pymethods]
impl Fingerprint {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    /// To the millimetre: engines that convert coordinates differ in the last bits.
    fn update_metres(&mut self, metres: PyReadonlyArray1<f64>) {
        let rounded = |metres: &f64| ((metres * 1000.0).round_ties_even() as i64).to_le_bytes();
        let millimetres: Vec<_> = metres.as_array().iter().map(rounded).collect();
        self.0.update(millimetres.as_flattened());
    }

    fn digest(&self) -> [u8; 32] {
        self.0.clone().finalize().into()
    }
}
