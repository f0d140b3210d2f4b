//! The `ecdsa` scheme's trailer, made and checked without a call into Python for each message.
//!
//! Every study runs this scheme. `schemes/single.py` defines it, and a test holds the two alike.

use pqv2x_crypto::ecdsa::{Signature, SigningKey, VerifyingKey};
use pqv2x_security::{
    directory::Hash,
    wire::{CERTIFICATE_FIELDS_BYTES, Message},
};
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedStr, types::PyString};

use crate::{crypto::ecdsa_failure, meter::Stopwatch};

/// One of the scheme's operations, and the stopwatch that notes it.
struct Metered {
    stopwatch: Py<Stopwatch>,
    algorithm: PyBackedStr,
    operation: PyBackedStr,
}

impl Metered {
    /// None for any other scheme, and for modelled cryptography. No plugin can take this name.
    fn of(scheme: &Bound<PyAny>, operation: &str) -> PyResult<Option<Self>> {
        let meter = scheme.getattr("meter")?;
        if scheme.getattr("name")?.ne("ecdsa")? || meter.getattr("modelled")?.is_truthy()? {
            return Ok(None);
        }
        Ok(Some(Self {
            stopwatch: meter.getattr("stopwatch")?.extract()?,
            algorithm: scheme.getattr("algorithm")?.getattr("name")?.extract()?,
            operation: PyString::new(scheme.py(), operation).try_into()?,
        }))
    }

    fn run<T>(&self, py: Python, work: impl FnOnce() -> T) -> T {
        let (algorithm, operation) = (self.algorithm.clone_ref(py), self.operation.clone_ref(py));
        Stopwatch::time(self.stopwatch.bind(py), algorithm, operation, work)
    }
}

pub struct Signer {
    metered: Metered,
    key: SigningKey,
    certificate_hash: Hash,
}

impl Signer {
    pub fn of(scheme: &Bound<PyAny>, identity: &Bound<PyAny>) -> PyResult<Option<Self>> {
        let Some(metered) = Metered::of(scheme, "sign")? else {
            return Ok(None);
        };
        let pair = (identity.getattr("keys")?.get_item("signing")?).getattr("pair")?;
        Ok(Some(Self {
            metered,
            key: SigningKey::new(pair.getattr("secret")?.extract()?)
                .ok_or_else(|| PyValueError::new_err("the secret key is no scalar of P-256"))?,
            certificate_hash: (identity.getattr("certificate")?.getattr("hash")?).extract()?,
        }))
    }

    pub fn sign(&self, py: Python, head: &[u8]) -> PyResult<Signature> {
        let signed = [head, &self.certificate_hash].concat();
        (self.metered.run(py, || self.key.sign(&signed))).ok_or_else(ecdsa_failure)
    }
}

pub struct Verifier(Metered);

/// A certificate's key, parsed at its first use.
#[derive(Default)]
pub struct CertifiedKey(Option<VerifyingKey>);

impl Verifier {
    pub fn of(scheme: &Bound<PyAny>) -> PyResult<Option<Self>> {
        Ok(Metered::of(scheme, "verify")?.map(Self))
    }

    pub fn verify(
        &self,
        py: Python,
        message: &Message,
        (certificate, hash): (&[u8], &Hash),
        CertifiedKey(key): &mut CertifiedKey,
    ) -> bool {
        let signed = [message.head, hash].concat();
        self.0.run(py, || {
            if key.is_none() {
                let content = certificate.get(CERTIFICATE_FIELDS_BYTES..);
                let x = content.and_then(<[u8]>::first_chunk);
                *key = x.copied().and_then(VerifyingKey::new);
            }
            (key.as_ref()).is_some_and(|key| key.verify(&signed, message.trailer))
        })
    }
}
