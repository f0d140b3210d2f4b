//! Capture files: their messages, the check of their tags, and writing one.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    path::PathBuf,
    sync::{Mutex, MutexGuard},
};

use pqv2x_its::{
    Address, Fault,
    capture::{
        self, OpenError,
        tesla::{KeyChain, TagResult},
        writing,
    },
};
use pyo3::{exceptions::PyOverflowError, prelude::*};

use super::{error, reading::ItsPacket};

#[pyclass(frozen, get_all)]
struct CapturedMessage {
    frame: u64,
    time_us: Option<u64>,
    sender: String,
    interval_us: Option<u64>,
    ethertype: u16,
    is_awareness: bool,
    security_version: Option<u8>,
    with_certificate: bool,
    packet_bytes: usize,
    message_bytes: usize,
    payload_bytes: usize,
    records: HashMap<u8, Vec<u8>>,
    complete: bool,
    packet: Py<ItsPacket>,
}

impl CapturedMessage {
    fn new(python: Python, message: &capture::Message) -> PyResult<Self> {
        let packet = message.packet();
        let (security_version, with_certificate) = match (&packet.signed, &packet.signed_v2) {
            (Some(signed), _) => (Some(3), !signed.certificates.is_empty()),
            (_, Some(signed)) => (Some(2), signed.with_certificate),
            _ => (None, false),
        };
        Ok(Self {
            frame: message.frame,
            time_us: message.time_us,
            sender: message.sender.clone(),
            interval_us: message.interval_us,
            ethertype: packet.network.ethertype(),
            is_awareness: packet.is_awareness(),
            security_version,
            with_certificate,
            packet_bytes: message.packet_bytes,
            message_bytes: message.message_bytes,
            payload_bytes: message.payload_bytes,
            records: message.records.iter().cloned().collect(),
            complete: message.complete,
            packet: Py::new(python, ItsPacket::of(packet, message.summary))?,
        })
    }
}

/// The lock only makes it `Sync`, as a Python object must be.
#[pyclass(frozen)]
struct CaptureFile(Mutex<capture::Capture>);

impl CaptureFile {
    fn capture(&self) -> MutexGuard<'_, capture::Capture> {
        self.0.lock().expect("no reader has panicked")
    }
}

#[pymethods]
impl CaptureFile {
    #[new]
    fn new(path: PathBuf, max_bytes: u64) -> PyResult<Self> {
        match capture::Capture::open(File::open(path)?, max_bytes) {
            Ok(capture) => Ok(Self(Mutex::new(capture))),
            Err(OpenError::TooLarge) => Err(PyOverflowError::new_err(max_bytes)),
            Err(OpenError::Fault(fault)) => Err(error(fault)),
        }
    }

    fn read(&self, python: Python) -> PyResult<Option<CapturedMessage>> {
        let message = self.capture().next();
        (message.map(|message| CapturedMessage::new(python, &message))).transpose()
    }

    #[getter]
    fn frames(&self) -> u64 {
        self.capture().counts.frames
    }

    #[getter]
    fn copies(&self) -> u64 {
        self.capture().counts.copies
    }

    #[getter]
    fn fragments(&self) -> u64 {
        self.capture().counts.fragments
    }

    #[getter]
    fn unread(&self) -> BTreeMap<String, u64> {
        self.capture().counts.unread.clone()
    }

    #[getter]
    fn duration_us(&self) -> u64 {
        let span_us = self.capture().counts.span_us;
        span_us.map_or(0, |(first_us, last_us)| last_us - first_us)
    }

    #[getter]
    fn fault(&self) -> Option<Fault> {
        self.capture().counts.fault
    }

    #[getter]
    fn streams(&self) -> usize {
        self.capture().streams()
    }
}

#[pyclass]
struct CapturedKeyChain(KeyChain);

#[pymethods]
impl CapturedKeyChain {
    #[new]
    fn new(tree_root: Option<&[u8]>) -> PyResult<Self> {
        KeyChain::new(tree_root).map(Self).map_err(error)
    }

    fn add_key_frame(&mut self, body: &[u8], frame: u64) -> PyResult<()> {
        self.0.add_key_frame(body, frame).map_err(error)
    }

    fn add_fields(&mut self, fields: &[u8], frame: u64) {
        self.0.add_fields(fields, frame);
    }

    fn adopt(&mut self, root: &[u8], certified: bool) -> bool {
        self.0.adopt(root, certified)
    }

    fn settle(&mut self) {
        self.0.settle();
    }

    fn check(
        &self,
        fields: &[u8],
        covered: &[u8],
        frame: u64,
        clock_ns: Option<i128>,
    ) -> &'static str {
        match self.0.check(fields, covered, frame, clock_ns) {
            TagResult::Holds => "holds",
            TagResult::Wrong => "wrong",
            TagResult::Late => "late",
            TagResult::Undisclosed => "undisclosed",
            TagResult::NoRoot => "no-root",
        }
    }

    fn is_alert(&self, fields: &[u8]) -> bool {
        self.0.is_alert(fields)
    }

    fn certified_alert<'a>(
        &self,
        fields: &'a [u8],
        key_bytes: usize,
        made_ns: i128,
    ) -> Option<(&'a [u8], &'a [u8])> {
        self.0.certified_alert(fields, key_bytes, made_ns)
    }
}

#[pyfunction]
fn pcapng_start(dot11: bool, comment: &str) -> Vec<u8> {
    writing::start(dot11, comment)
}

#[pyfunction]
fn pcapng_record(unix_ns: u64, frame: &[u8], comment: &str) -> Vec<u8> {
    writing::record(unix_ns, frame, comment)
}

#[pyfunction]
fn link_header(dot11: bool, source: Address, priority: u8, ethertype: u16) -> Vec<u8> {
    writing::link_header(dot11, source, priority, ethertype)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(link_header, module)?)?;
    module.add_function(wrap_pyfunction!(pcapng_record, module)?)?;
    module.add_function(wrap_pyfunction!(pcapng_start, module)?)?;
    module.add_class::<CapturedKeyChain>()?;
    module.add_class::<CapturedMessage>()?;
    module.add_class::<CaptureFile>()
}
