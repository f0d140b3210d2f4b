//! The body of a CAM or CPM: its kind (1 B), position (8 B), certificate requests, and padding.

use pqv2x_security::{requests::Requests, wire::Signer};
use pqv2x_station::delivery::status;
use pyo3::{PyTraverseError, PyVisit, exceptions::PyKeyError, prelude::*};

use super::outbox::{Order, Outbox};
use crate::{
    pieces::{PAYLOAD, Pieces},
    security::verifier::{Checker, Verdicts},
    station::arrival::Arrival,
};

const STATE_BYTES: usize = 9;

#[pyclass]
pub struct Beacons {
    outbox: Py<Outbox>,
    checker: Py<Checker>,
    /// The kind and body size of CAMs, then of CPMs.
    streams: Vec<(Py<PyAny>, usize)>,
    /// None if stations neither ask nor answer.
    requests: Option<Requests>,
    #[pyo3(get)]
    cams_made: u64,
}

#[pymethods]
impl Beacons {
    #[new]
    fn new(
        outbox: Py<Outbox>,
        checker: Py<Checker>,
        streams: Vec<(Py<PyAny>, usize)>,
        with_requests: bool,
    ) -> Self {
        Self {
            outbox,
            checker,
            streams,
            requests: with_requests.then(Requests::default),
            cams_made: 0,
        }
    }

    fn left(&mut self, station: u32) {
        if let Some(requests) = &mut self.requests {
            requests.forget(station);
        }
    }

    fn send(&mut self, py: Python, station: u32, stream: usize) -> PyResult<usize> {
        let (mut outbox, (kind, body_bytes)) = (self.outbox.borrow_mut(py), &self.streams[stream]);
        let scene = outbox.scene(py)?;
        let place = scene.get().0.find(station);
        let place = place.ok_or_else(|| PyKeyError::new_err(station))?;
        let mut body = Vec::with_capacity(*body_bytes);
        body.push(stream as u8);
        body.extend((place.x_m as f32).to_be_bytes());
        body.extend((place.y_m as f32).to_be_bytes());
        if let Some(requests) = &mut self.requests {
            let directory = &self.checker.borrow(py).directory;
            let is_known = |digest: &_| directory.knows(station, digest);
            requests.take(station, body_bytes - STATE_BYTES, is_known, &mut body);
        }
        body.resize(*body_bytes, 0);
        self.cams_made += u64::from(stream == 0);

        let body = Pieces::one(PAYLOAD, body);
        let order = Order::broadcast(station, kind.bind(py));
        let size_bytes = outbox.dispatch(order, |signer, clock_ns| {
            signer.secure(py, &body, clock_ns, false)
        })?;
        if size_bytes > 0
            && let (Some(requests), Some(signer)) = (&mut self.requests, outbox.signer(station))
        {
            requests.answer_for(station, &signer.borrow(py).digest()?);
        }
        Ok(size_bytes)
    }

    fn hear(&mut self, arrival: &Bound<Arrival>) -> PyResult<Verdicts> {
        let verdicts = self.checker.borrow_mut(arrival.py()).check(arrival)?;
        self.follow_requests(arrival.py(), &verdicts);
        Ok(verdicts)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.outbox)?;
        visit.call(&self.checker)
    }
}

impl Beacons {
    /// Notes who lacks the sender's certificate, and who is asked for theirs.
    fn follow_requests(&mut self, py: Python, verdicts: &Verdicts) {
        let outbox = self.outbox.borrow(py);
        let answer = |station| {
            if let Some(signer) = outbox.signer(station) {
                signer.borrow_mut(py).want_certificate();
            }
        };
        verdicts.newcomers.iter().copied().for_each(answer);
        let (Some(requests), Some(message)) = (&mut self.requests, &verdicts.message) else {
            return;
        };
        let (message, checks) = (message.get().fields(py), verdicts.checks.get());
        if let Signer::Digest(digest, _) = message.signer {
            for station in checks.stations_with(status::NO_CERTIFICATE) {
                requests.want(station, digest);
            }
        }
        // Requests in unverified messages count too, or two strangers would wait for each other.
        (requests.asked_in(message.body.get(STATE_BYTES..).unwrap_or_default()))
            .filter(|owner| checks.stations.binary_search(owner).is_ok())
            .for_each(answer);
    }
}
