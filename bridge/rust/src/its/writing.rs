//! Messages, packets and certificates, as bytes.

use pqv2x_its::{
    Address, Fix,
    dot2::{
        HashedId3, HashedId8,
        certificate::{self, Linkage, Permission, Subject},
    },
    extension,
    facilities::etsi::CamContent,
    packet::Draft,
    station::Station,
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};

use super::{TaggedPair, error, network, reading::PacketReader, tagged};

#[pyclass]
struct ItsStation(Station);

#[pymethods]
impl ItsStation {
    #[new]
    fn new(ethertype: u16, address: Address, roadside: bool) -> PyResult<Self> {
        Ok(Self(Station::new(network(ethertype)?, address, roadside)))
    }

    fn change_address(&mut self, address: Address) {
        self.0.change_address(address);
    }

    fn locate(&mut self, time_ms: u64, degrees: (f64, f64), speed_m_per_s: f64, heading_deg: f64) {
        (self.0).locate(Fix::new(time_ms, degrees, speed_m_per_s, heading_deg));
    }

    #[pyo3(signature = (low_frequency, path_m = 200.0, optional_fields = false, reader = None))]
    fn cam(
        &self,
        low_frequency: bool,
        path_m: f64,
        optional_fields: bool,
        reader: Option<&mut PacketReader>,
    ) -> PyResult<Vec<u8>> {
        let content = CamContent {
            path_m,
            optional_fields,
        };
        let cam = self.0.cam(low_frequency, content).map_err(error)?;
        if let Some(reader) = reader {
            reader.0.expect_cam(self.0.source(), &cam);
        }
        Ok(cam)
    }

    fn denm(&self, sequence: u16) -> PyResult<Vec<u8>> {
        self.0.denm(sequence).map_err(error)
    }

    #[pyo3(signature = (with_path = true, hard_braking = false))]
    fn bsm(&mut self, with_path: bool, hard_braking: bool) -> Vec<u8> {
        self.0.bsm(with_path, hard_braking)
    }

    fn draft(
        &mut self,
        psid: u32,
        message: &[u8],
        time_us: u64,
        requests: Vec<HashedId3>,
    ) -> ItsDraft {
        ItsDraft(self.0.draft(psid, message, time_us, &requests))
    }
}

#[pyclass(frozen)]
struct ItsDraft(Draft);

#[pymethods]
impl ItsDraft {
    #[getter]
    fn head(&self) -> &[u8] {
        self.0.head()
    }

    fn tbs_data(&self, extension: &[u8]) -> PyResult<Vec<u8>> {
        self.0.tbs_data(extension).map_err(error)
    }

    fn signed(&self, tbs_data: &[u8], signer: &[u8], signature: TaggedPair) -> PyResult<Vec<u8>> {
        (self.0.signed(tbs_data, signer, &tagged(signature))).map_err(error)
    }

    fn unsigned(&self, extension: &[u8]) -> PyResult<Vec<u8>> {
        self.0.unsigned(extension).map_err(error)
    }
}

#[pyfunction]
fn encode_extension(records: Vec<(u8, PyBackedBytes)>) -> Vec<u8> {
    extension::encode(records.iter().map(|(kind, value)| (*kind, &**value)))
}

#[pyfunction]
#[pyo3(signature = (name, start_s, duration_s, permissions, chain_length, key, linkage = None, implicit = false))]
#[expect(clippy::too_many_arguments, reason = "one for each field")]
fn certificate_to_be_signed(
    name: Option<String>,
    start_s: u32,
    duration_s: u32,
    permissions: Vec<(u32, Vec<u8>, bool)>,
    chain_length: u8,
    key: TaggedPair,
    linkage: Option<Linkage>,
    implicit: bool,
) -> PyResult<Vec<u8>> {
    let permission = |(psid, ssp, opaque)| Permission { psid, ssp, opaque };
    let subject = Subject {
        name,
        start_s,
        duration_s,
        permissions: permissions.into_iter().map(permission).collect(),
        chain_length,
        key: tagged(key),
        linkage,
        implicit,
    };
    subject.to_be_signed().map_err(error)
}

#[pyfunction]
fn assemble_certificate(
    issuer: Option<HashedId8>,
    to_be_signed: &[u8],
    signature: Option<TaggedPair>,
) -> PyResult<Vec<u8>> {
    certificate::assemble(issuer, to_be_signed, signature.map(tagged).as_ref()).map_err(error)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<ItsDraft>()?;
    module.add_class::<ItsStation>()?;
    module.add_function(wrap_pyfunction!(assemble_certificate, module)?)?;
    module.add_function(wrap_pyfunction!(certificate_to_be_signed, module)?)?;
    module.add_function(wrap_pyfunction!(encode_extension, module)?)
}
