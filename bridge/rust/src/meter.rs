//! Times each cryptographic call, and notes it as work to charge.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use pyo3::{
    prelude::*,
    pybacked::PyBackedStr,
    types::{PyDict, PyTuple},
};

const UNTIMED: i64 = -1;

#[pyclass(frozen)]
pub struct Operation {
    #[pyo3(get)]
    pub algorithm: PyBackedStr,
    #[pyo3(get)]
    pub name: PyBackedStr,
    host_ns: AtomicI64,
}

#[pymethods]
impl Operation {
    #[new]
    fn new(algorithm: PyBackedStr, name: PyBackedStr, host_ns: Option<i64>) -> Self {
        Self {
            algorithm,
            name,
            host_ns: host_ns.unwrap_or(UNTIMED).into(),
        }
    }
}

impl Operation {
    /// -1 after the first call: if it is charged again, it was not run again.
    pub fn take_host_ns(&self) -> i64 {
        self.host_ns.swap(UNTIMED, Ordering::Relaxed)
    }
}

#[pyclass]
pub struct Stopwatch {
    timed: bool,
    work: Vec<Operation>,
}

impl Stopwatch {
    pub fn time<T>(
        this: &Bound<Self>,
        algorithm: PyBackedStr,
        operation: PyBackedStr,
        work: impl FnOnce() -> T,
    ) -> T {
        let started = Instant::now();
        let result = work();
        let elapsed_ns = started.elapsed().as_nanos() as i64;
        let mut this = this.borrow_mut();
        let host_ns = this.timed.then_some(elapsed_ns);
        this.work
            .push(Operation::new(algorithm, operation, host_ns));
        result
    }
}

#[pymethods]
impl Stopwatch {
    #[new]
    fn new(timed: bool) -> Self {
        let work = Vec::new();
        Self { timed, work }
    }

    /// The work is noted even if `function` raises.
    #[pyo3(signature = (algorithm, operation, function, *args, **kwargs))]
    fn run<'py>(
        this: &Bound<Self>,
        algorithm: PyBackedStr,
        operation: PyBackedStr,
        function: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Self::time(this, algorithm, operation, || function.call(args, kwargs))
    }

    pub fn take(&mut self) -> Vec<Operation> {
        std::mem::take(&mut self.work)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Operation>()?;
    module.add_class::<Stopwatch>()
}
