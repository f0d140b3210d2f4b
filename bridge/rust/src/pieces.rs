//! `security.wire.Pieces`, joined: a message's bytes, and what each stretch of them is spent on.

use pqv2x_station::accounts::PURPOSES;
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    pybacked::PyBackedBytes,
    types::{PyBytes, PyList},
};
use smallvec::SmallVec;

use crate::imports;

/// The values of `security.wire.Purpose`.
pub const PAYLOAD: u8 = 0;
pub const SIGNATURE: u8 = 3;
pub const CERTIFICATE: u8 = 4;

#[derive(Default)]
pub struct Pieces {
    data: Vec<u8>,
    /// Each piece's purpose and length.
    stretches: SmallVec<[(u8, u32); 6]>,
}

impl Pieces {
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            data: Vec::with_capacity(bytes),
            stretches: SmallVec::new(),
        }
    }

    pub fn one(purpose: u8, data: Vec<u8>) -> Self {
        let stretches = SmallVec::from_slice(&[(purpose, data.len() as u32)]);
        Self { data, stretches }
    }

    pub fn data(&self) -> &[u8] {
        &self.data
    }

    pub fn first_purpose(&self) -> u8 {
        self.stretches.first().map_or(PAYLOAD, |first| first.0)
    }

    pub fn push(&mut self, purpose: u8, data: &[u8]) {
        self.data.extend_from_slice(data);
        self.stretches.push((purpose, data.len() as u32));
    }

    pub fn append(&mut self, other: &Self) {
        self.data.extend_from_slice(&other.data);
        self.stretches.extend_from_slice(&other.stretches);
    }

    pub fn append_listed(&mut self, listed: &Bound<PyAny>) -> PyResult<()> {
        for piece in listed.try_iter()? {
            let (purpose, data): (u8, PyBackedBytes) = piece?.extract()?;
            if usize::from(purpose) >= PURPOSES {
                return Err(PyValueError::new_err(format!("no purpose {purpose}")));
            }
            self.push(purpose, &data);
        }
        Ok(())
    }

    pub fn from_list(listed: &Bound<PyAny>) -> PyResult<Self> {
        let mut pieces = Self::default();
        pieces.append_listed(listed)?;
        Ok(pieces)
    }

    pub fn to_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let (listed, mut rest) = (PyList::empty(py), self.data());
        for &(purpose, length) in &self.stretches {
            let (data, after) = rest.split_at(length as usize);
            listed.append((
                imports::purpose(py)?.call1((purpose,))?,
                PyBytes::new(py, data),
            ))?;
            rest = after;
        }
        Ok(listed)
    }

    pub fn bytes_by_purpose(&self) -> [i64; PURPOSES] {
        let mut sizes = [0; PURPOSES];
        for &(purpose, length) in &self.stretches {
            sizes[usize::from(purpose)] += i64::from(length);
        }
        sizes
    }
}
