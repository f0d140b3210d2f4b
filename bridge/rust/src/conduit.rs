//! Frames between a fleet and a radio in one process, with no Python object for each.

use pqv2x_radio::{Frame, Report};
use pyo3::prelude::*;

/// What `seam.Send` says.
pub struct Send {
    pub time_ns: i64,
    pub station: u32,
    pub frame: Frame,
}

/// Each side adds to one list, and empties the other as its turn begins.
#[pyclass]
#[derive(Default)]
pub struct Conduit {
    pub sends: Vec<Send>,
    pub reports: Vec<Report>,
}

#[pymethods]
impl Conduit {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}
