//! The Python classes and constants that this module makes objects from. Each is found once.

use pyo3::{prelude::*, sync::PyOnceLock};

macro_rules! import {
    ($function:ident, $module:literal, $($name:literal).+) => {
        pub fn $function(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
            static FOUND: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
            let find = || PyResult::Ok(py.import($module)?$(.getattr($name)?)+.unbind());
            Ok(FOUND.get_or_try_init(py, find)?.bind(py))
        }
    };
}

import!(draft, "pqv2x.security.scheme", "Draft");
import!(purpose, "pqv2x.security.wire", "Purpose");
import!(certificate_of, "pqv2x.security.certificate", "Certificate"."of");
import!(
    no_certificate,
    "pqv2x.security.certificate",
    "NO_CERTIFICATE"
);
