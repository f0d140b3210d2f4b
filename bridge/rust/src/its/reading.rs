//! Packets, certificates and captures, as records.

use std::{fs::File, path::PathBuf, sync::Mutex};

use pqv2x_its::{
    Fault, capture,
    dot2::{HashedId3, HashedId8, certificate::Certificate},
    link,
    packet::{Network, Packet},
    tail,
};
use pyo3::prelude::*;

use super::{TaggedPair, error, network, pair};

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Dot2Certificate {
    length: usize,
    canonical: Vec<u8>,
    to_be_signed: Vec<u8>,
    issuer: Option<HashedId8>,
    start_us: u64,
    end_us: u64,
    permissions: Vec<(u32, Vec<u8>)>,
    may_issue: bool,
    key: Option<TaggedPair>,
    signature: Option<TaggedPair>,
}

impl From<Certificate> for Dot2Certificate {
    fn from(read: Certificate) -> Self {
        let permissions = read.permissions.into_iter();
        Self {
            length: read.length,
            canonical: read.canonical,
            to_be_signed: read.to_be_signed,
            issuer: read.issuer,
            start_us: read.start_us,
            end_us: read.end_us,
            permissions: permissions.map(|each| (each.psid, each.ssp)).collect(),
            may_issue: read.may_issue,
            key: read.key.map(pair),
            signature: read.signature.map(pair),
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
struct ItsPacket {
    length: usize,
    service: Option<u32>,
    message: Vec<u8>,
    tail: Vec<u8>,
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
    to_be_signed: Vec<u8>,
    signature: Option<TaggedPair>,
}

impl From<Packet<'_>> for ItsPacket {
    fn from(packet: Packet) -> Self {
        let outcome = packet.summary();
        let summary = outcome.and_then(Result::ok);
        let message_bytes = match summary {
            Some(summary) => summary.length,
            None if packet.is_ours() => 0,
            None => packet.data.len(),
        };
        let (message, tail) = packet.data.split_at(message_bytes);
        let unsigned = Self {
            length: packet.length,
            service: packet.service,
            message: message.to_vec(),
            tail: tail.to_vec(),
            head: packet.head(message_bytes),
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
            to_be_signed: signed.to_be_signed.to_vec(),
            signature: Some(pair(signed.signature)),
            ..unsigned
        }
    }
}

#[pymethods]
impl ItsPacket {
    #[new]
    fn new(ethertype: u16, data: &[u8]) -> PyResult<Self> {
        let packet = Packet::parse(network(ethertype)?, data);
        packet.map(Self::from).map_err(error)
    }
}

#[pyfunction]
fn parse_tail(data: &[u8]) -> PyResult<Vec<tail::Record>> {
    tail::parse(data).map_err(error)
}

#[pyclass(frozen, get_all)]
#[derive(Default)]
struct CapturedFrame {
    time_us: Option<u64>,
    link_type: i32,
    source: Option<link::Address>,
    ethertype: Option<u16>,
    packet: Option<ItsPacket>,
    fault: Option<Fault>,
}

impl From<capture::Record> for CapturedFrame {
    fn from(record: capture::Record) -> Self {
        let linked = link::parse(record.link_type, &record.data);
        let frame = linked.as_ref().and_then(|frame| frame.as_ref().ok());
        let packet = frame.and_then(|frame| {
            Network::of(frame.ethertype).map(|network| Packet::parse(network, frame.payload))
        });
        let fault = (packet.as_ref().and_then(|packet| packet.as_ref().err()))
            .or(linked.as_ref().and_then(|frame| frame.as_ref().err()));
        Self {
            time_us: record.time_us,
            link_type: record.link_type,
            source: frame.map(|frame| frame.source),
            ethertype: frame.map(|frame| frame.ethertype),
            fault: fault.map(|fault| record.explain(fault)),
            packet: packet.and_then(Result::ok).map(Into::into),
        }
    }
}

/// The lock only makes it `Sync`, as a Python object must be.
#[pyclass]
struct CaptureFile(Mutex<capture::Capture>);

#[pymethods]
impl CaptureFile {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        let capture = capture::Capture::new(File::open(path)?).map_err(error)?;
        Ok(Self(Mutex::new(capture)))
    }

    fn read(&mut self) -> PyResult<Option<CapturedFrame>> {
        let capture = self.0.get_mut().expect("it is never locked");
        Ok(capture.read().map_err(error)?.map(Into::into))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<CapturedFrame>()?;
    module.add_class::<CaptureFile>()?;
    module.add_class::<Dot2Certificate>()?;
    module.add_class::<ItsPacket>()?;
    module.add_function(wrap_pyfunction!(parse_tail, module)?)
}
