//! Bindings for `pqv2x-security`, and the calls from it into the schemes.

use pyo3::prelude::*;

mod baseline;
mod case;
pub mod signer;
mod signing;
pub mod verifier;
pub mod wire;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<signer::Signer>()?;
    module.add_function(wrap_pyfunction!(signing::secure, module)?)?;
    module.add_class::<verifier::Checker>()?;
    module.add_class::<verifier::Verdicts>()?;
    wire::register(module)
}
