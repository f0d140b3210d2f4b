//! Bindings for `pqv2x-crypto`. Calls that take milliseconds release the GIL.

use pqv2x_crypto::{
    Seed, ecdsa, erasure, hash_chain, liboqs_random, opening, range_proof, signature,
};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
    pybacked::PyBackedBytes,
};

#[pyfunction]
fn range_prove(py: Python<'_>, value: u32, context: &[u8], seed: Seed) -> Vec<u8> {
    py.detach(|| range_proof::prove(value, context, seed))
}

#[pyfunction]
fn range_verify(py: Python<'_>, proof: &[u8], context: &[u8]) -> bool {
    py.detach(|| range_proof::verify(proof, context))
}

#[pyfunction]
fn opening_commit(key: &[u8], seed: Seed) -> (opening::Commitment, Vec<u8>) {
    opening::commit(key, seed)
}

#[pyfunction]
fn opening_prove(
    commitment: &[u8],
    secret: &[u8],
    context: &[u8],
    seed: Seed,
) -> PyResult<Vec<u8>> {
    opening::prove(commitment, secret, context, seed)
        .ok_or_else(|| PyValueError::new_err("malformed opening of a commitment"))
}

#[pyfunction]
fn opening_verify(commitment: &[u8], context: &[u8], proof: &[u8]) -> bool {
    opening::verify(commitment, context, proof)
}

#[pyfunction]
fn descend_chain(prefix: &[u8], key: &[u8], index: u16, lowest: u16) -> PyResult<Vec<u8>> {
    Ok(hash_chain::descend(prefix, key.try_into()?, index, lowest))
}

#[pyfunction]
#[pyo3(signature = (seed))]
fn seed_liboqs(seed: Option<Seed>) {
    liboqs_random::set_seed(seed);
}

#[pyfunction]
fn liboqs_random_address() -> usize {
    liboqs_random::fill as *const () as usize
}

#[pyclass(frozen)]
struct EcdsaSigningKey(ecdsa::SigningKey);

fn ecdsa_failure() -> PyErr {
    PyRuntimeError::new_err("AWS-LC failed at ECDSA")
}

#[pymethods]
impl EcdsaSigningKey {
    #[new]
    fn new(secret: ecdsa::Scalar) -> PyResult<Self> {
        ecdsa::SigningKey::new(secret)
            .map(Self)
            .ok_or_else(|| PyValueError::new_err("the secret key is no scalar of P-256"))
    }

    fn public_point(&self) -> PyResult<(ecdsa::Scalar, bool)> {
        self.0.public_point().ok_or_else(ecdsa_failure)
    }

    fn sign(&self, message: &[u8]) -> PyResult<ecdsa::Signature> {
        self.0.sign(message).ok_or_else(ecdsa_failure)
    }
}

#[pyfunction]
fn p256_multiply_and_add(
    factor: ecdsa::Scalar,
    point: &[u8],
    addend: &[u8],
) -> Option<ecdsa::Point> {
    ecdsa::multiply_and_add(factor, point, addend)
}

/// Bytes that are no key accept no signature.
#[pyclass(frozen)]
struct EcdsaVerifyingKey(Option<ecdsa::VerifyingKey>);

#[pymethods]
impl EcdsaVerifyingKey {
    #[new]
    fn new(x: &[u8]) -> Self {
        Self(x.try_into().ok().and_then(ecdsa::VerifyingKey::new))
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        (self.0.as_ref()).is_some_and(|key| key.verify(message, signature))
    }
}

#[pyclass(frozen)]
struct ParameterSet(&'static dyn signature::ParameterSet);

#[pymethods]
impl ParameterSet {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        signature::by_name(name)
            .map(Self)
            .ok_or_else(|| PyValueError::new_err(format!("no parameter set {name}")))
    }

    fn keygen(&self, seed: Seed) -> signature::KeyPair {
        self.0.keygen(seed)
    }

    fn sign(&self, py: Python<'_>, secret: &[u8], message: &[u8], seed: Seed) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.sign(secret, message, seed))
            .ok_or_else(|| PyValueError::new_err("malformed secret key"))
    }

    fn verify(&self, py: Python<'_>, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        py.detach(|| self.0.verify(public, message, signature))
    }
}

#[pyclass(frozen)]
struct ErasureCode(erasure::Code);

fn erasure_error(error: erasure::Error) -> PyErr {
    PyValueError::new_err(format!("Reed-Solomon: {error}"))
}

#[pymethods]
impl ErasureCode {
    #[new]
    fn new(needed: usize, total: usize) -> PyResult<Self> {
        erasure::Code::new(needed, total)
            .map(Self)
            .map_err(erasure_error)
    }

    fn encode(&self, data: &[u8]) -> PyResult<Vec<Vec<u8>>> {
        self.0.encode(data).map_err(erasure_error)
    }

    fn decode(&self, shares: Vec<(usize, PyBackedBytes)>) -> PyResult<Vec<u8>> {
        let shares = shares.iter().map(|(number, share)| (*number, &**share));
        self.0.decode(shares).map_err(erasure_error)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(range_prove, module)?)?;
    module.add_function(wrap_pyfunction!(range_verify, module)?)?;
    module.add_function(wrap_pyfunction!(opening_commit, module)?)?;
    module.add_function(wrap_pyfunction!(opening_prove, module)?)?;
    module.add_function(wrap_pyfunction!(opening_verify, module)?)?;
    module.add_function(wrap_pyfunction!(descend_chain, module)?)?;
    module.add_function(wrap_pyfunction!(p256_multiply_and_add, module)?)?;
    module.add_function(wrap_pyfunction!(seed_liboqs, module)?)?;
    module.add_function(wrap_pyfunction!(liboqs_random_address, module)?)?;
    module.add_class::<EcdsaSigningKey>()?;
    module.add_class::<EcdsaVerifyingKey>()?;
    module.add_class::<ParameterSet>()?;
    module.add_class::<ErasureCode>()?;
    module.add("CARGO_LOCK", include_str!("../Cargo.lock"))
}
