use std::io::Write;

use numpy::PyArray1;
use pqv2x_station::{
    counters::MessageRecord,
    frame_queue::{self, Audience, InFlight, Reassembly, UnknownFrame},
    sets::StationSet,
};
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes, types::PyBytes};
use sha2::{Digest, Sha256};

use super::{NewArray, Stations, counters::Positions};

#[pyfunction]
pub fn lay_end_to_end<'py>(
    py: Python<'py>,
    pieces: Vec<(usize, PyBackedBytes)>,
    purposes: usize,
) -> PyResult<(Bound<'py, PyBytes>, Vec<usize>)> {
    let mut sizes = vec![0; purposes];
    for (purpose, piece) in &pieces {
        let unknown = || PyValueError::new_err(format!("no purpose {purpose}"));
        *sizes.get_mut(*purpose).ok_or_else(unknown)? += piece.len();
    }
    let data = PyBytes::new_with(py, sizes.iter().sum(), |mut room| {
        Ok((pieces.iter()).try_for_each(|(_, piece)| room.write_all(piece))?)
    })?;
    Ok((data, sizes))
}

/// A message of which every frame is accounted for.
#[pyclass(frozen)]
pub struct Reassembled(pub Box<InFlight<MessageRecord>>);

impl Reassembled {
    pub fn stations(&self) -> &[u32] {
        self.0.receivers.as_deref().unwrap_or_default()
    }
}

#[pymethods]
impl Reassembled {
    #[getter]
    fn id(&self) -> i64 {
        self.0.message.id
    }

    #[getter]
    fn airtime_ns(&self) -> i64 {
        self.0.airtime_ns
    }

    #[getter]
    fn receivers<'py>(&self, py: Python<'py>) -> NewArray<'py, u32> {
        PyArray1::from_slice(py, self.stations())
    }
}

#[pyclass]
pub struct FrameQueue {
    pub queue: frame_queue::FrameQueue<MessageRecord>,
    present: StationSet,
    /// Of who received which frame when.
    receptions: Sha256,
}

fn not_in_flight(UnknownFrame(frame): UnknownFrame) -> PyErr {
    PyValueError::new_err(format!("frame {frame}, which is not in flight"))
}

impl FrameQueue {
    fn whole(&self, reassembly: Reassembly<MessageRecord>) -> PyResult<Option<Reassembled>> {
        let flight = reassembly.map_err(not_in_flight)?;
        Ok(flight.map(|flight| self.at_its_audience(flight)))
    }

    fn at_its_audience(&self, mut flight: Box<InFlight<MessageRecord>>) -> Reassembled {
        let (audience, positions) = (flight.audience, &flight.message.positions);
        if let Some(receivers) = &mut flight.receivers {
            // A receiver can leave between decoding a frame and the frame's stamp.
            receivers.retain(|&station| self.present.contains(station));
            if audience != Audience::All {
                // Attackers have no place, and read the whole message.
                let is_pqc = |station| positions.find(station).is_none_or(|place| place.pqc);
                receivers.retain(|&station| audience.includes(is_pqc(station)));
            }
        }
        Reassembled(flight)
    }
}

#[pymethods]
impl FrameQueue {
    #[new]
    fn new(queue_limit: usize) -> Self {
        Self {
            queue: frame_queue::FrameQueue::new(queue_limit),
            present: StationSet::default(),
            receptions: Sha256::new(),
        }
    }

    fn join(&mut self, station: u32) {
        self.present.insert(station);
    }

    fn leave(&mut self, station: u32) {
        self.present.remove(station);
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
        Ok(PyArray1::from_iter(stations.py(), each))
    }

    #[expect(clippy::too_many_arguments, reason = "the fields of a MessageRecord")]
    fn send(
        &mut self,
        id: i64,
        positions: &Positions,
        addresses: (u32, Option<u32>),
        times_ns: (i64, i64, i64),
        honest: bool,
        bytes_by_purpose: Vec<i64>,
        layout: (u32, bool, u8, usize, i64),
    ) -> i64 {
        let ((sender, recipient), (made_ns, signing_ns, ready_ns)) = (addresses, times_ns);
        let (kind, auxiliary, category, frames, header_bytes) = layout;
        let record = MessageRecord {
            id,
            positions: positions.0.clone(),
            sender,
            recipient,
            kind,
            honest,
            auxiliary,
            made_ns,
            signing_ns,
            ready_ns,
            bytes_by_purpose: bytes_by_purpose.into(),
            header_bytes,
        };
        self.queue.send(record, (sender, category), frames).start
    }

    fn released(
        &mut self,
        time_ns: i64,
        frame: i64,
        airtime_ns: i64,
        last: bool,
    ) -> PyResult<Option<Reassembled>> {
        let reassembly = self.queue.released(time_ns, frame, airtime_ns, last);
        self.whole(reassembly)
    }

    fn received(
        &mut self,
        time_ns: i64,
        frame: i64,
        receivers: Stations,
        fragments_decoded: u64,
    ) -> PyResult<Option<Reassembled>> {
        let receivers = receivers.as_slice()?;
        if !receivers.is_sorted_by(|one, next| one < next) {
            return Err(PyValueError::new_err("receivers out of rising order"));
        }
        self.receptions.update(time_ns.to_le_bytes());
        self.receptions.update(frame.to_le_bytes());
        self.receptions.update(bytemuck::cast_slice(receivers));
        let decodings = match fragments_decoded {
            0 => receivers.len() as u64,
            fragments => fragments,
        };
        let reassembly = self.queue.received(frame, receivers, decodings);
        self.whole(reassembly)
    }

    fn shorten_for_legacy(&mut self, first_frame: i64, frames: usize) -> PyResult<()> {
        (self.queue.shorten_for_legacy(first_frame, frames)).map_err(not_in_flight)
    }

    fn take_for_legacy(&mut self) -> Option<Reassembled> {
        let flight = self.queue.landed_for_legacy.take()?;
        Some(self.at_its_audience(flight))
    }

    fn receptions_digest(&self) -> [u8; 32] {
        self.receptions.clone().finalize().into()
    }

    fn abandon(&mut self) -> Vec<Reassembled> {
        self.queue.abandon().map(Reassembled).collect()
    }

    fn has_full_queue(&self) -> bool {
        self.queue.full_queues > 0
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
