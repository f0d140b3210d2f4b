//! Bindings for `pqv2x-its`.

use pqv2x_its::{Fault, dot2::Tagged, packet::Network};
use pyo3::{exceptions::PyValueError, prelude::*};

mod capture;
mod reading;
mod writing;

/// A key or a signature: its algorithm, and its bytes.
type TaggedPair = (u8, Vec<u8>);

fn tagged((algorithm, value): TaggedPair) -> Tagged {
    Tagged { algorithm, value }
}

fn pair(tagged: Tagged) -> TaggedPair {
    (tagged.algorithm, tagged.value)
}

fn error(fault: Fault) -> PyErr {
    PyValueError::new_err(fault)
}

fn network(ethertype: u16) -> PyResult<Network> {
    Network::of(ethertype).ok_or_else(|| error("neither GeoNetworking's EtherType nor WSMP's"))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    capture::register(module)?;
    reading::register(module)?;
    writing::register(module)
}
