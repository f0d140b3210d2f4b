use pqv2x_security::wire::{self, Signer};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};

/// Bytes that are known to parse. A field is copied out only if it is asked for.
#[pyclass(frozen)]
pub struct Message(Py<PyBytes>);

impl Message {
    pub fn of(data: &Bound<PyBytes>) -> Option<Self> {
        wire::parse(data.as_bytes()).map(|_| Self(data.clone().unbind()))
    }

    pub fn fields(&self, py: Python) -> wire::Message<'_> {
        wire::parse(self.0.as_bytes(py)).expect("it parsed before")
    }
}

#[pymethods]
impl Message {
    #[getter]
    fn scheme_code(&self, py: Python) -> u8 {
        self.fields(py).scheme_code
    }

    #[getter]
    fn made_ns(&self, py: Python) -> i64 {
        self.fields(py).made_ns
    }

    #[getter]
    fn payload(&self, py: Python) -> &[u8] {
        self.fields(py).payload
    }

    #[getter]
    fn body(&self, py: Python) -> &[u8] {
        self.fields(py).body
    }

    #[getter]
    fn head(&self, py: Python) -> &[u8] {
        self.fields(py).head
    }

    #[getter]
    fn trailer(&self, py: Python) -> &[u8] {
        self.fields(py).trailer
    }

    #[getter]
    fn digest(&self, py: Python) -> Option<wire::Digest> {
        match self.fields(py).signer {
            Signer::Digest(digest, _) => Some(digest),
            _ => None,
        }
    }

    #[getter]
    fn certificate(&self, py: Python) -> Option<&[u8]> {
        match self.fields(py).signer {
            Signer::Certificate(encoded) => Some(encoded),
            _ => None,
        }
    }

    #[getter]
    fn part(&self, py: Python) -> Option<(u16, u16, &[u8])> {
        match self.fields(py).signer {
            Signer::Digest(_, Some(part)) => Some((part.number, part.total, part.data)),
            _ => None,
        }
    }
}

#[pyfunction]
fn parse(data: &Bound<PyBytes>) -> Option<Message> {
    Message::of(data)
}

#[pyfunction]
pub fn header(
    scheme_code: u8,
    form: u8,
    body_bytes: usize,
    clock_ns: i64,
) -> PyResult<[u8; wire::HEADER_BYTES]> {
    wire::header(scheme_code, form, body_bytes, clock_ns).ok_or_else(|| {
        PyValueError::new_err(format!("a body of {body_bytes} B is too long for a header"))
    })
}

#[pyfunction]
fn short_alert(station: u32, clock_ns: i64) -> [u8; wire::SHORT_ALERT_BYTES] {
    wire::short_alert(station, clock_ns)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("CERTIFICATE_FIELDS_BYTES", wire::CERTIFICATE_FIELDS_BYTES)?;
    module.add("CERTIFICATE_LENGTH_BYTES", wire::CERTIFICATE_LENGTH_BYTES)?;
    module.add("DIGEST_BYTES", wire::DIGEST_BYTES)?;
    module.add("HEADER_BYTES", wire::HEADER_BYTES)?;
    module.add("SHORT_ALERT_BYTES", wire::SHORT_ALERT_BYTES)?;
    module.add_class::<Message>()?;
    module.add_function(wrap_pyfunction!(parse, module)?)?;
    module.add_function(wrap_pyfunction!(header, module)?)?;
    module.add_function(wrap_pyfunction!(short_alert, module)?)
}
