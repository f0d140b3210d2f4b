use pyo3::{prelude::*, types::PyList};

use crate::pieces::Pieces;

/// A message as its sender made it.
#[pyclass(frozen)]
pub struct Outgoing {
    #[pyo3(get)]
    pub kind: Py<PyAny>,
    #[pyo3(get)]
    pub sender: u32,
    pub pieces: Pieces,
    #[pyo3(get)]
    pub made_ns: i64,
    pub ready_ns: i64,
    #[pyo3(get)]
    pub signing_ns: i64,
    #[pyo3(get)]
    pub recipient: Option<u32>,
    #[pyo3(get)]
    pub trace: Option<Py<PyAny>>,
    #[pyo3(get)]
    pub honest: bool,
    #[pyo3(get)]
    pub first_hearers: Option<Py<PyAny>>,
}

#[pymethods]
impl Outgoing {
    #[new]
    #[pyo3(signature = (
        kind, sender, pieces, made_ns, ready_ns,
        signing_ns = 0, recipient = None, trace = None, honest = true, first_hearers = None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "one for each field")]
    fn new(
        kind: Py<PyAny>,
        sender: u32,
        #[pyo3(from_py_with = Pieces::from_list)] pieces: Pieces,
        made_ns: i64,
        ready_ns: i64,
        signing_ns: i64,
        recipient: Option<u32>,
        trace: Option<Py<PyAny>>,
        honest: bool,
        first_hearers: Option<Py<PyAny>>,
    ) -> Self {
        Self {
            kind,
            sender,
            pieces,
            made_ns,
            ready_ns,
            signing_ns,
            recipient,
            trace,
            honest,
            first_hearers,
        }
    }

    #[getter]
    fn pieces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.pieces.to_list(py)
    }
}
