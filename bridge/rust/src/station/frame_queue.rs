use std::collections::VecDeque;

use numpy::PyArray1;
use pqv2x_station::{
    counters::MessageRecord,
    frame_queue::{self, Audience, InFlight, UnknownFrame},
    frame_reports::{Outcome, Report},
};
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes, types::PyBytes};
use sha2::{Digest, Sha256};
use smallvec::{SmallVec, smallvec};

use super::{FrameReports, NewArray, Stations, counters::Positions, new_array};

#[pyclass(frozen)]
pub struct BytesByPurpose(SmallVec<[i64; 8]>);

#[pyfunction]
pub fn lay_end_to_end<'py>(
    py: Python<'py>,
    pieces: Vec<(usize, PyBackedBytes)>,
    purposes: usize,
) -> PyResult<(Bound<'py, PyBytes>, BytesByPurpose)> {
    let (mut data, mut sizes) = (
        SmallVec::<[u8; 1024]>::new(),
        BytesByPurpose(smallvec![0; purposes]),
    );
    for (purpose, bytes) in pieces {
        let unknown = || PyValueError::new_err(format!("no purpose {purpose}"));
        *sizes.0.get_mut(purpose).ok_or_else(unknown)? += bytes.len() as i64;
        data.extend_from_slice(&bytes);
    }
    Ok((PyBytes::new(py, &data), sizes))
}

/// How all messages of one type and size become frames.
#[pyclass(frozen)]
pub struct Layout {
    kind: u32,
    auxiliary: bool,
    category: u8,
    frames: usize,
    /// What its packets add to it, which counts under the last purpose.
    framing_bytes: i64,
    header_bytes: i64,
}

#[pymethods]
impl Layout {
    #[new]
    fn new(
        kind: u32,
        auxiliary: bool,
        category: u8,
        frames: usize,
        framing_bytes: i64,
        header_bytes: i64,
    ) -> Self {
        Self {
            kind,
            auxiliary,
            category,
            frames,
            framing_bytes,
            header_bytes,
        }
    }
}

/// A message of which every frame is accounted for.
#[pyclass(frozen)]
pub struct Reassembled {
    pub flight: Box<InFlight<MessageRecord>>,
    pub landed_ns: i64,
}

impl Reassembled {
    pub fn stations(&self) -> &[u32] {
        self.flight.receivers.as_deref().unwrap_or_default()
    }
}

#[pymethods]
impl Reassembled {
    #[getter]
    fn id(&self) -> i64 {
        self.flight.message.id
    }

    #[getter]
    fn airtime_ns(&self) -> i64 {
        self.flight.airtime_ns
    }

    #[getter]
    fn lands_again(&self) -> bool {
        self.flight.audience == Audience::Legacy
    }

    #[getter]
    fn receivers<'py>(&self, py: Python<'py>) -> NewArray<'py, u32> {
        PyArray1::from_slice(py, self.stations())
    }
}

#[pyclass]
pub struct FrameQueue {
    pub queue: frame_queue::FrameQueue<MessageRecord>,
    reports: Py<FrameReports>,
    /// One report can complete a message twice: for legacy stations, and for the others.
    landed: VecDeque<Reassembled>,
    /// By station.
    present: Vec<bool>,
    /// Of who received which frame when.
    receptions: Sha256,
    /// Each one's frame, time and airtime, if they are wanted.
    releases: Option<Vec<(i64, i64, i64)>>,
}

fn not_in_flight(UnknownFrame(frame): UnknownFrame) -> PyErr {
    PyValueError::new_err(format!("frame {frame}, which is not in flight"))
}

impl FrameQueue {
    /// Applies the reports up to and including `until_ns`, as far as one that completes a message.
    pub fn next_landed(&mut self, py: Python<'_>, until_ns: i64) -> PyResult<Option<Reassembled>> {
        while self.landed.is_empty() {
            let Some(report) = self.reports.borrow_mut(py).0.take_first(until_ns) else {
                break;
            };
            self.apply(report).map_err(not_in_flight)?;
        }
        Ok(self.landed.pop_front())
    }

    fn apply(&mut self, report: Report) -> Result<(), UnknownFrame> {
        let (time_ns, frame) = (report.time_ns, report.frame);
        let whole = match report.outcome {
            Outcome::Released { airtime_ns, last } => {
                if let Some(releases) = &mut self.releases {
                    releases.push((frame, time_ns, airtime_ns));
                }
                self.queue.released(time_ns, frame, airtime_ns, last)?
            }
            Outcome::Received {
                receivers,
                decodings,
            } => {
                self.receptions.update(time_ns.to_le_bytes());
                self.receptions.update(frame.to_le_bytes());
                self.receptions.update(bytemuck::cast_slice(&receivers));
                self.queue.received(frame, &receivers, decodings)?
            }
        };
        for flight in self.queue.landed_for_legacy.take().into_iter().chain(whole) {
            self.landed.push_back(self.at_its_audience(flight, time_ns));
        }
        Ok(())
    }

    fn at_its_audience(
        &self,
        mut flight: Box<InFlight<MessageRecord>>,
        landed_ns: i64,
    ) -> Reassembled {
        let (audience, positions) = (flight.audience, &flight.message.positions);
        if let Some(receivers) = &mut flight.receivers {
            // A receiver can leave between decoding a frame and the frame's stamp.
            receivers.retain(|&station| self.present.get(station as usize) == Some(&true));
            if audience != Audience::All {
                // Attackers have no place, and read the whole message.
                let is_pqc = |station| positions.find(station).is_none_or(|place| place.pqc);
                receivers.retain(|&station| audience.includes(is_pqc(station)));
            }
        }
        Reassembled { flight, landed_ns }
    }
}

#[pymethods]
impl FrameQueue {
    #[new]
    fn new(reports: Py<FrameReports>, queue_limit: usize, keeps_releases: bool) -> Self {
        Self {
            queue: frame_queue::FrameQueue::new(queue_limit),
            reports,
            landed: VecDeque::new(),
            present: Vec::new(),
            receptions: Sha256::new(),
            releases: keeps_releases.then(Vec::new),
        }
    }

    fn set_present(&mut self, station: u32, is_present: bool) {
        *pqv2x_station::entry(&mut self.present, station) = is_present;
    }

    fn queued_frames(&self, station: u32, category: u8) -> usize {
        self.queue.queued_frames((station, category))
    }

    fn queue_lengths<'py>(
        &self,
        stations: Stations<'py>,
        category: u8,
    ) -> PyResult<NewArray<'py, i64>> {
        let each = (stations.as_slice()?.iter())
            .map(|&station| self.queued_frames(station, category) as i64);
        Ok(new_array(stations.py(), each))
    }

    #[expect(clippy::too_many_arguments, reason = "the fields of a MessageRecord")]
    fn send(
        &mut self,
        id: i64,
        positions: &Positions,
        sender: u32,
        recipient: Option<u32>,
        made_ns: i64,
        signing_ns: i64,
        ready_ns: i64,
        honest: bool,
        sizes: &BytesByPurpose,
        layout: &Layout,
    ) -> i64 {
        let mut bytes_by_purpose = sizes.0.clone();
        if let Some(last) = bytes_by_purpose.last_mut() {
            *last += layout.framing_bytes;
        }
        let record = MessageRecord {
            id,
            positions: positions.0.clone(),
            sender,
            recipient,
            kind: layout.kind,
            honest,
            auxiliary: layout.auxiliary,
            made_ns,
            signing_ns,
            ready_ns,
            bytes_by_purpose,
            header_bytes: layout.header_bytes,
        };
        (self
            .queue
            .send(record, (sender, layout.category), layout.frames))
        .start
    }

    fn carry(
        &mut self,
        time_ns: i64,
        frame: i64,
        airtime_ns: i64,
        receivers: Stations,
    ) -> PyResult<Vec<Reassembled>> {
        let (mut reports, waiting) = (FrameReports::default(), self.landed.len());
        reports.released(time_ns, frame, airtime_ns, true);
        reports.receive(time_ns, frame, receivers.as_slice()?.into(), 0);
        while let Some(report) = reports.0.take_first(time_ns) {
            self.apply(report).map_err(not_in_flight)?;
        }
        Ok(self.landed.drain(waiting..).collect())
    }

    fn shorten_for_legacy(&mut self, first_frame: i64, frames: usize) -> PyResult<()> {
        (self.queue.shorten_for_legacy(first_frame, frames)).map_err(not_in_flight)
    }

    fn take_releases(&mut self) -> Vec<(i64, i64, i64)> {
        self.releases
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    fn receptions_digest(&self) -> [u8; 32] {
        self.receptions.clone().finalize().into()
    }

    fn frame_counts(&self) -> (u64, u64, u64) {
        let queue = &self.queue;
        (
            queue.frames_sent,
            queue.frames_received,
            queue.frames_dropped,
        )
    }
}
