//! Takes events and timers in their one fixed order. Frames are followed here, and Python is
//! called only for what a protocol acts on.

use pqv2x_station::{
    accounts,
    link::{Flight, UnknownFrame},
    timers,
};
use pyo3::{
    PyTraverseError, PyVisit,
    exceptions::PyValueError,
    intern,
    prelude::*,
    types::{PyList, PyType},
};
use sha2::{Digest, Sha256};

use super::{
    accounts::Tallies,
    arrival::Arrival,
    events::{Event, What},
    link::{Carried, Flights},
};
use crate::{RunError, security::verifier::Verdicts};

struct Action {
    call: Py<PyAny>,
    /// Its station and period, if it repeats.
    cycle: Option<(u32, i64)>,
}

#[pyclass]
#[derive(Default)]
pub struct Timers(timers::Timers<Action>);

impl Timers {
    fn take_due<'py>(
        &mut self,
        py: Python<'py>,
        until_ns: i64,
    ) -> Option<(i64, Bound<'py, PyAny>)> {
        let (time_ns, action) = self.0.take_due(until_ns)?;
        let call = action.call.bind(py).clone();
        if let Some((station, period_ns)) = action.cycle {
            self.0.set(time_ns + period_ns, Some(station), action);
        }
        Some((time_ns, call))
    }
}

#[pymethods]
impl Timers {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn admit(&mut self, station: u32) {
        self.0.admit(station);
    }

    fn dismiss(&mut self, station: u32) {
        self.0.dismiss(station);
    }

    fn at(&mut self, time_ns: i64, station: Option<u32>, call: Py<PyAny>) {
        self.0.set(time_ns, station, Action { call, cycle: None });
    }

    fn every(&mut self, first_ns: i64, period_ns: i64, station: u32, call: Py<PyAny>) {
        let cycle = Some((station, period_ns));
        self.0.set(first_ns, Some(station), Action { call, cycle });
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.0
            .actions()
            .try_for_each(|action| visit.call(&action.call))
    }
}

#[pyclass]
pub struct Dispatcher {
    timers: Py<Timers>,
    flights: Py<Flights>,
    tallies: Py<Tallies>,
    /// Its `now_ns` is set before each call into Python.
    clock: Py<PyAny>,
    /// Each type of event, and for all but the first two what reacts to it.
    reactions: Vec<(Py<PyType>, Py<PyAny>)>,
    /// By kind. Without one, every receiver accepts the message as it arrives.
    handlers: Vec<Option<Py<PyAny>>>,
    runs_ahead: bool,
    heard_ns: i64,
    receptions: Sha256,
}

#[pymethods]
impl Dispatcher {
    #[new]
    fn new(
        parts: (Py<Timers>, Py<Flights>, Py<Tallies>),
        clock: Py<PyAny>,
        reactions: Vec<(Py<PyType>, Py<PyAny>)>,
        handlers: Vec<Option<Py<PyAny>>>,
        runs_ahead: bool,
    ) -> Self {
        let (timers, flights, tallies) = parts;
        Self {
            timers,
            flights,
            tallies,
            clock,
            reactions,
            handlers,
            runs_ahead,
            heard_ns: 0,
            receptions: Sha256::new(),
        }
    }

    #[pyo3(signature = (now_ns, events, quiet_until_ns = 0))]
    fn advance<'py>(
        &mut self,
        now_ns: i64,
        events: &Bound<'py, PyAny>,
        quiet_until_ns: i64,
    ) -> PyResult<(Bound<'py, PyList>, i64)> {
        let py = events.py();
        let mut events = (events.try_iter()?)
            .map(|event| self.describe(event?))
            .collect::<PyResult<Vec<_>>>()?;
        if let Some(conduit) = &self.flights.borrow(py).conduit {
            events.extend(conduit.borrow_mut(py).reports.drain(..).map(Event::from));
        }
        events.sort_by_key(|event| (event.time_ns, event.rank, event.number));
        for event in events {
            if !(self.heard_ns..=now_ns).contains(&event.time_ns) {
                return Err(RunError::new_err(format!(
                    "The engine delivered an event of {} ns out of order, at {now_ns} ns.",
                    event.time_ns
                )));
            }
            while self.run_timer(py, event.time_ns - 1)? {}
            self.take(py, event)?;
        }
        while self.run_timer(py, now_ns)? {}
        self.heard_ns = now_ns;
        // Frames not yet heard of can only shorten the queues, which matters once one is full.
        while self.runs_ahead
            && self.flights.borrow(py).link.full_queues == 0
            && self.run_timer(py, quiet_until_ns - 1)?
        {}
        let actions = self.flights.borrow(py).take_actions(py)?;
        Ok((actions, self.timers.borrow(py).0.next_ns()))
    }

    /// A hash of who received which frame when.
    fn receptions_digest(&self) -> [u8; 32] {
        self.receptions.clone().finalize().into()
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.timers)?;
        visit.call(&self.clock)?;
        (self.handlers.iter()).try_for_each(|handler| visit.call(handler))?;
        (self.reactions.iter()).try_for_each(|(_, react)| visit.call(react))
    }
}

impl Dispatcher {
    fn describe<'py>(&self, object: Bound<'py, PyAny>) -> PyResult<Event<'py>> {
        let py = object.py();
        let rank = (self.reactions.iter())
            .position(|(kind, _)| object.is_exact_instance(kind.bind(py)))
            .ok_or_else(|| PyValueError::new_err(format!("{object} is no event")))?;
        Event::read(object, rank)
    }

    fn set_clock(&self, py: Python, time_ns: i64) -> PyResult<()> {
        self.clock.setattr(py, intern!(py, "now_ns"), time_ns)
    }

    /// Runs the next timer, if one is due by `until_ns`.
    fn run_timer(&self, py: Python, until_ns: i64) -> PyResult<bool> {
        let Some((time_ns, action)) = self.timers.borrow_mut(py).take_due(py, until_ns) else {
            return Ok(false);
        };
        self.set_clock(py, time_ns)?;
        action.call0()?;
        Ok(true)
    }

    fn take(&mut self, py: Python, event: Event) -> PyResult<()> {
        let landing = match event.what {
            What::Released { airtime_ns, last } => {
                let link = &mut self.flights.borrow_mut(py).link;
                link.released(event.time_ns, event.number, airtime_ns, last)
            }
            What::Received {
                receivers,
                decodings,
            } => {
                self.receptions.update(event.time_ns.to_le_bytes());
                self.receptions.update(event.number.to_le_bytes());
                self.receptions.update(bytemuck::cast_slice(&receivers));
                let link = &mut self.flights.borrow_mut(py).link;
                link.received(event.number, receivers, decodings)
            }
            What::Other(object) => {
                self.set_clock(py, event.time_ns)?;
                self.reactions[event.rank].1.bind(py).call1((object,))?;
                return Ok(());
            }
        };
        match landing {
            Ok(Some(flight)) => self.land(py, flight, event.time_ns),
            Ok(None) => Ok(()),
            Err(UnknownFrame(frame)) => Err(RunError::new_err(format!(
                "The engine reported frame {frame}, which is not in flight."
            ))),
        }
    }

    fn land(&self, py: Python, mut flight: Box<Flight<Carried>>, now_ns: i64) -> PyResult<()> {
        // A receiver can leave between decoding a frame and the frame's stamp.
        let mut receivers = flight.receivers.take().unwrap_or_default();
        let timers = self.timers.borrow(py);
        receivers.retain(|&station| timers.0.is_present(station));
        drop(timers);
        let carried = &flight.message;
        let handler = self.handlers[usize::from(carried.made.kind)].as_ref();
        let Some(handler) = handler.filter(|_| !receivers.is_empty()) else {
            let accounts = &mut self.tallies.borrow_mut(py).0;
            accounts.settle(&flight, now_ns, &receivers, None);
            return Ok(());
        };
        self.set_clock(py, now_ns)?;
        let arrival = Arrival {
            message: carried.outgoing.clone_ref(py),
            receivers,
            airtime_ns: flight.airtime_ns,
            scene: carried.scene.clone_ref(py),
        };
        let arrival = Bound::new(py, arrival)?;
        let verdicts: Option<Bound<Verdicts>> = handler.bind(py).call1((&arrival,))?.extract()?;
        let accounts = &mut self.tallies.borrow_mut(py).0;
        match verdicts.as_ref().map(Bound::get) {
            Some(verdicts) => {
                let checks = verdicts.checks.get();
                let verdicts = accounts::Verdicts {
                    receptions: &checks.receptions,
                    quantum_safe: verdicts.quantum_safe,
                };
                accounts.settle(&flight, now_ns, &checks.stations, Some(verdicts));
            }
            None => accounts.settle(&flight, now_ns, &arrival.get().receivers, None),
        }
        Ok(())
    }
}
