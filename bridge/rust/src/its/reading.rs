//! Packets and certificates, as records.

use pqv2x_its::{
    Fault,
    dot2::{HashedId3, HashedId8, certificate::Certificate},
    extension,
    facilities::Summary,
    packet::Packet,
    reception,
};
use pyo3::{prelude::*, types::PyBytes};

use super::{TaggedPair, error, network, pair};

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Dot2Certificate {
    length: usize,
    canonical: Vec<u8>,
    hash: Vec<u8>,
    to_be_signed: Vec<u8>,
    issuer: Option<HashedId8>,
    start_us: u64,
    end_us: u64,
    permissions: Vec<(u32, Vec<u8>)>,
    may_issue: bool,
    key: Option<TaggedPair>,
    signature: Option<TaggedPair>,
    reconstruction_value: Option<Vec<u8>>,
}

impl From<Certificate> for Dot2Certificate {
    fn from(read: Certificate) -> Self {
        let hash = read.hash();
        let permissions = read.permissions.into_iter();
        Self {
            length: read.length,
            canonical: read.canonical,
            hash,
            to_be_signed: read.to_be_signed,
            issuer: read.issuer,
            start_us: read.start_us,
            end_us: read.end_us,
            permissions: permissions.map(|each| (each.psid, each.ssp)).collect(),
            may_issue: read.may_issue,
            key: read.key.map(pair),
            signature: read.signature.map(pair),
            reconstruction_value: read.reconstruction_value,
        }
    }
}

#[pymethods]
impl Dot2Certificate {
    #[new]
    fn new(data: &[u8]) -> PyResult<Self> {
        Certificate::parse(data).map(Self::from).map_err(error)
    }
}

#[pyclass(frozen, get_all)]
#[derive(Clone, Default)]
pub struct ItsPacket {
    length: usize,
    service: Option<u32>,
    message: Vec<u8>,
    extension: Vec<u8>,
    head: Vec<u8>,
    message_fault: Option<Fault>,
    station_id: Option<u32>,
    position: Option<(i32, i32)>,
    velocity: Option<(f64, f64)>,
    detection_time_ms: Option<u64>,
    psid: Option<u32>,
    generation_time_us: Option<u64>,
    requests: Vec<HashedId3>,
    digest: Option<HashedId8>,
    certificate: Option<Dot2Certificate>,
    other_certificates: Vec<Dot2Certificate>,
    tbs_data: Vec<u8>,
    signature: Option<TaggedPair>,
}

impl ItsPacket {
    pub fn of(packet: Packet, outcome: Option<Result<Summary, Fault>>) -> Self {
        let summary = outcome.and_then(Result::ok);
        let (message, extension) = packet.split(outcome);
        let unsigned = Self {
            length: packet.length,
            service: packet.service,
            message: message.to_vec(),
            extension: extension.to_vec(),
            head: packet.head(message.len()),
            message_fault: outcome.and_then(Result::err),
            station_id: summary.map(|summary| summary.station_id),
            position: summary.map(|summary| (summary.latitude, summary.longitude)),
            velocity: summary.and_then(|summary| summary.velocity),
            detection_time_ms: summary.and_then(|summary| summary.detection_time_ms),
            ..Self::default()
        };
        let Some(signed) = packet.signed else {
            return unsigned;
        };
        let mut certificates = signed.certificates.into_iter().map(Dot2Certificate::from);
        let requested = signed.header.requested_certificate.map(Into::into);
        Self {
            psid: Some(signed.header.psid),
            generation_time_us: signed.header.generation_time_us,
            requests: signed.header.requests,
            digest: signed.digest,
            certificate: certificates.next(),
            other_certificates: certificates.chain(requested).collect(),
            tbs_data: signed.tbs_data.to_vec(),
            signature: Some(pair(signed.signature)),
            ..unsigned
        }
    }
}

#[pymethods]
impl ItsPacket {
    #[new]
    fn new(ethertype: u16, data: &[u8]) -> PyResult<Self> {
        let packet = Packet::parse(network(ethertype)?, data).map_err(error)?;
        if packet.signed_v2.is_some() {
            return Err(error("older security format"));
        }
        let summary = packet.summary();
        Ok(Self::of(packet, summary))
    }
}

type Bytes<'py> = Bound<'py, PyBytes>;
/// Latitude and longitude in 0.1 microdegrees, speed in m/s, and heading in degrees.
type Claim = (i32, i32, f64, f64);
/// In the order of `_native.pyi`, which names them.
type Envelope<'py> = (
    u64,
    Bytes<'py>,
    Option<HashedId8>,
    Option<Vec<u8>>,
    Bytes<'py>,
    Vec<HashedId3>,
    u8,
    Vec<u8>,
    Bytes<'py>,
);
type Reception<'py> = (u32, Bytes<'py>, Bytes<'py>, Option<Envelope<'py>>);

fn claim(summary: Summary) -> Option<Claim> {
    let (speed_m_per_s, heading_deg) = summary.velocity?;
    Some((
        summary.latitude,
        summary.longitude,
        speed_m_per_s,
        heading_deg,
    ))
}

#[pyclass]
pub struct PacketReader(pub reception::PacketReader);

#[pymethods]
impl PacketReader {
    #[new]
    fn new(ethertype: u16) -> PyResult<Self> {
        Ok(Self(reception::PacketReader::new(network(ethertype)?)))
    }

    fn read<'py>(&mut self, py: Python<'py>, data: &[u8]) -> Option<Reception<'py>> {
        let (mut read, bytes) = (self.0.read(data)?, |data: &[u8]| PyBytes::new(py, data));
        let certificate = read.certificate();
        let envelope = read.signed.take().map(|signed| {
            (
                signed.header.generation_time_us.unwrap_or(0),
                bytes(read.record(extension::FIELDS)),
                signed.digest,
                certificate,
                bytes(read.record(extension::PART)),
                signed.header.requests,
                signed.signature.algorithm,
                signed.signature.value,
                bytes(signed.tbs_data),
            )
        });
        Some((read.psid, bytes(&read.head), bytes(&read.body), envelope))
    }

    fn latest_claim(&self) -> Option<Claim> {
        claim(self.0.latest?)
    }

    fn claim_in(&self, message: &[u8]) -> Option<Claim> {
        claim(self.0.awareness_summary(message).ok()?)
    }
}

#[pyfunction]
fn parse_extension(data: &[u8]) -> PyResult<Vec<extension::Record>> {
    extension::parse(data).map_err(error)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Dot2Certificate>()?;
    module.add_class::<ItsPacket>()?;
    module.add_class::<PacketReader>()?;
    module.add_function(wrap_pyfunction!(parse_extension, module)?)
}
