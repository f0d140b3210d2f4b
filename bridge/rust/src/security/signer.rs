//! One station's sending side: its pseudonyms, and when it sends a certificate or only a digest.

use std::{borrow::Cow, collections::VecDeque};

use pqv2x_security::wire::{self, Digest, form};
use pqv2x_station::NEVER;
use pyo3::{
    PyTraverseError, PyVisit, exceptions::PyRuntimeError, intern, prelude::*, types::PyList,
};

use super::signing::Signing;
use crate::pieces::{PAYLOAD, Pieces};

struct Pseudonym {
    signing: Signing,
    /// None if the scheme has no certificates.
    certificate: Option<Vec<u8>>,
    digest: Digest,
    expires_ns: i64,
    certificate_sent_ns: i64,
    messages_since: u64,
    certificate_wanted: bool,
    unsent_parts: VecDeque<Vec<u8>>,
}

impl Pseudonym {
    fn enrol(scheme: &Bound<PyAny>, clock_ns: i64, rng: &Py<PyAny>) -> PyResult<Self> {
        let identity = scheme.call_method1("enrol", (clock_ns, rng))?;
        let certificate = identity.getattr("certificate")?;
        let expires_ns: Option<i64> = identity.getattr("expires_ns")?.extract()?;
        Ok(Self {
            certificate: match scheme.getattr("uses_certificates")?.is_truthy()? {
                true => Some(certificate.getattr("encoded")?.extract()?),
                false => None,
            },
            digest: certificate.getattr("digest")?.extract()?,
            signing: Signing::new(scheme, identity.unbind())?,
            expires_ns: expires_ns.unwrap_or(NEVER),
            certificate_sent_ns: 0,
            messages_since: 0,
            certificate_wanted: true,
            unsent_parts: VecDeque::new(),
        })
    }

    /// The form by which the next message names the certificate.
    fn next_form(&mut self, py: Python, body_bytes: usize, clock_ns: i64) -> PyResult<u8> {
        let (scheme, Some(certificate)) = (self.signing.scheme.bind(py), &self.certificate) else {
            return Ok(form::NONE);
        };
        self.messages_since += 1;
        if !self.unsent_parts.is_empty() {
            return Ok(form::PART);
        }
        let since = (clock_ns - self.certificate_sent_ns, self.messages_since);
        if !self.certificate_wanted
            && !(scheme.call_method1(intern!(py, "certificate_due"), since)?).is_truthy()?
        {
            return Ok(form::DIGEST);
        }
        self.certificate_wanted = false;
        (self.certificate_sent_ns, self.messages_since) = (clock_ns, 0);
        if (scheme.getattr(intern!(py, "splits_certificates"))?).is_truthy()? {
            let limit_bytes = scheme.getattr("settings")?.getattr("fragment_bytes")?;
            let whole = (&certificate[..], self.digest);
            self.unsent_parts =
                wire::split_certificate(whole, body_bytes, limit_bytes.extract()?).into();
        }
        Ok(match self.unsent_parts.is_empty() {
            true => form::CERTIFICATE,
            false => form::PART,
        })
    }
}

#[pyclass]
pub struct Signer {
    #[pyo3(get, set)]
    pub scheme: Py<PyAny>,
    rng: Py<PyAny>,
    /// One for each scheme that it has used.
    pseudonyms: Vec<Pseudonym>,
    change_interval_s: Option<f64>,
    change_at_ns: Option<i64>,
}

impl Signer {
    fn place_in_use(&self) -> Option<usize> {
        (self.pseudonyms.iter()).position(|each| each.signing.scheme.is(&self.scheme))
    }

    fn enrolled_place(&self) -> PyResult<usize> {
        (self.place_in_use()).ok_or_else(|| PyRuntimeError::new_err("the station has not enrolled"))
    }

    pub fn digest(&self) -> PyResult<Digest> {
        Ok(self.pseudonyms[self.enrolled_place()?].digest)
    }

    pub fn secure(
        &mut self,
        py: Python,
        body: &Pieces,
        clock_ns: i64,
        with_certificate: bool,
    ) -> PyResult<Pieces> {
        let place = self.enrolled_place()?;
        let pseudonym = &mut self.pseudonyms[place];
        let form = match with_certificate && pseudonym.certificate.is_some() {
            true => form::CERTIFICATE,
            false => pseudonym.next_form(py, body.data().len(), clock_ns)?,
        };
        let signer: Cow<[u8]> = match form {
            form::DIGEST => (&pseudonym.digest).into(),
            form::PART => pseudonym
                .unsent_parts
                .pop_front()
                .unwrap_or_default()
                .into(),
            _ => pseudonym.certificate.as_deref().unwrap_or_default().into(),
        };
        (pseudonym.signing).secure(body, (form, &signer), clock_ns, self.rng.bind(py))
    }

    /// The first paper's alert, which is its own header.
    pub fn secure_short(&self, py: Python, station: u32, clock_ns: i64) -> PyResult<Pieces> {
        let alert = Pieces::one(PAYLOAD, wire::short_alert(station, clock_ns).into());
        let signing = &self.pseudonyms[self.enrolled_place()?].signing;
        signing.add_trailer(alert, wire::SHORT_ALERT_BYTES, clock_ns, self.rng.bind(py))
    }

    fn drop_pseudonyms_if_due(&mut self, py: Python, clock_ns: i64) -> PyResult<()> {
        let Some(interval_s) = self.change_interval_s else {
            return Ok(());
        };
        let wait_s: f64 = match self.change_at_ns {
            // Vehicles that start together must not all change together.
            None => (self.rng.bind(py).call_method1("uniform", (0, interval_s))?).extract()?,
            Some(due_ns) if clock_ns < due_ns => return Ok(()),
            Some(_) => {
                self.pseudonyms.clear();
                interval_s
            }
        };
        self.change_at_ns = Some(clock_ns + (wait_s * 1e9).round_ties_even() as i64);
        Ok(())
    }
}

#[pymethods]
impl Signer {
    #[new]
    fn new(scheme: Bound<PyAny>, rng: Py<PyAny>) -> PyResult<Self> {
        let interval_s = scheme.getattr("settings")?.getattr("pseudonym_interval")?;
        Ok(Self {
            scheme: scheme.unbind(),
            rng,
            pseudonyms: Vec::new(),
            change_interval_s: interval_s.extract()?,
            change_at_ns: None,
        })
    }

    #[getter]
    fn is_enrolled(&self) -> bool {
        self.place_in_use().is_some()
    }

    #[getter]
    fn identity(&self) -> PyResult<&Py<PyAny>> {
        Ok(&self.pseudonyms[self.enrolled_place()?].signing.identity)
    }

    pub fn renew(&mut self, py: Python, clock_ns: i64) -> PyResult<bool> {
        self.drop_pseudonyms_if_due(py, clock_ns)?;
        if let Some(place) = self.place_in_use() {
            if clock_ns < self.pseudonyms[place].expires_ns {
                return Ok(false);
            }
            self.pseudonyms.remove(place);
        }
        let pseudonym = Pseudonym::enrol(self.scheme.bind(py), clock_ns, &self.rng)?;
        self.pseudonyms.push(pseudonym);
        Ok(true)
    }

    pub fn want_certificate(&mut self) {
        for pseudonym in &mut self.pseudonyms {
            pseudonym.certificate_wanted = true;
        }
    }

    #[pyo3(signature = (body, clock_ns, with_certificate = false))]
    fn protect<'py>(
        &mut self,
        body: &Bound<'py, PyAny>,
        clock_ns: i64,
        with_certificate: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = body.py();
        (self.secure(py, &Pieces::from_list(body)?, clock_ns, with_certificate)?).to_list(py)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.scheme)?;
        (self.pseudonyms.iter())
            .flat_map(|each| [&each.signing.scheme, &each.signing.identity])
            .try_for_each(|object| visit.call(object))
    }
}
