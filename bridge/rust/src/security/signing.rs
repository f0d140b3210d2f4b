//! Lays a message out, and has its scheme add the trailer.

use pyo3::{intern, prelude::*, types::PyList};

use super::{baseline, wire::header};
use crate::{
    imports,
    pieces::{CERTIFICATE, Pieces, SIGNATURE},
};

/// Room for a classical trailer, so that most messages are allocated once.
const TRAILER_ROOM_BYTES: usize = 128;

/// The two schemes that every study runs are spared a call into Python for each message.
enum Trailer {
    Empty,
    Baseline(baseline::Signer),
    FromScheme,
}

/// A scheme, and the identity that it signs as.
pub struct Signing {
    pub scheme: Py<PyAny>,
    pub identity: Py<PyAny>,
    code: u8,
    trailer: Trailer,
}

impl Signing {
    pub fn new(scheme: &Bound<PyAny>, identity: Py<PyAny>) -> PyResult<Self> {
        let trailer = match baseline::Signer::of(scheme, identity.bind(scheme.py()))? {
            Some(signer) => Trailer::Baseline(signer),
            None if scheme.getattr("name")?.eq("none")? => Trailer::Empty,
            None => Trailer::FromScheme,
        };
        Ok(Self {
            scheme: scheme.clone().unbind(),
            identity,
            code: scheme.getattr("code")?.extract()?,
            trailer,
        })
    }

    pub fn secure(
        &self,
        body: &Pieces,
        (form, signer): (u8, &[u8]),
        clock_ns: i64,
        rng: &Bound<PyAny>,
    ) -> PyResult<Pieces> {
        let header = header(self.code, form, body.data().len(), clock_ns)?;
        let payload_bytes = header.len() + body.data().len();
        let mut head = Pieces::with_capacity(payload_bytes + signer.len() + TRAILER_ROOM_BYTES);
        // The header counts as part of whatever the body begins with.
        head.push(body.first_purpose(), &header);
        head.append(body);
        head.push(CERTIFICATE, signer);
        self.add_trailer(head, payload_bytes, clock_ns, rng)
    }

    pub fn add_trailer(
        &self,
        mut pieces: Pieces,
        payload_bytes: usize,
        clock_ns: i64,
        rng: &Bound<PyAny>,
    ) -> PyResult<Pieces> {
        let (py, head) = (rng.py(), pieces.data());
        match &self.trailer {
            Trailer::Empty => {}
            Trailer::Baseline(signer) => pieces.push(SIGNATURE, &signer.sign(py, head)?),
            Trailer::FromScheme => {
                let draft =
                    imports::draft(py)?.call1((&head[..payload_bytes], head, clock_ns, rng))?;
                let arguments = (&self.identity, draft);
                pieces.append_listed(
                    &(self.scheme.bind(py)).call_method1(intern!(py, "sign"), arguments)?,
                )?;
            }
        }
        Ok(pieces)
    }
}

#[pyfunction]
pub fn secure<'py>(
    scheme: &Bound<'py, PyAny>,
    identity: Py<PyAny>,
    #[pyo3(from_py_with = Pieces::from_list)] body: Pieces,
    form: u8,
    signer: &[u8],
    clock_ns: i64,
    rng: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyList>> {
    let pieces = Signing::new(scheme, identity)?.secure(&body, (form, signer), clock_ns, rng)?;
    pieces.to_list(scheme.py())
}
