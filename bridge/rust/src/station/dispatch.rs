//! Takes events and timers in their one fixed order. Frames are followed here, and Python is
//! called only for what a protocol acts on.

use numpy::PyArray1;
use pqv2x_station::{
    accounts::Verdicts,
    link::{Flight, UnknownFrame},
    timers,
};
use pyo3::{PyTraverseError, PyVisit, exceptions::PyValueError, intern, prelude::*, types::PyType};
use sha2::{Digest, Sha256};

use super::{
    accounts::Tallies,
    checks::Checks,
    events::{Event, What},
    link::{Carried, Flights},
};
use crate::RunError;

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
    arrive: Py<PyAny>,
    passive_kinds: Vec<u8>,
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
        arrive: Py<PyAny>,
        passive_kinds: Vec<u8>,
    ) -> Self {
        let (timers, flights, tallies) = parts;
        Self {
            timers,
            flights,
            tallies,
            clock,
            reactions,
            arrive,
            passive_kinds,
            heard_ns: 0,
            receptions: Sha256::new(),
        }
    }

    /// Returns when the next timer is due.
    fn advance(
        &mut self,
        now_ns: i64,
        events: &Bound<PyAny>,
        ahead_until_ns: i64,
    ) -> PyResult<i64> {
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
        while self.flights.borrow(py).link.full_queues == 0
            && self.run_timer(py, ahead_until_ns - 1)?
        {}
        Ok(self.timers.borrow(py).0.next_ns())
    }

    /// A hash of who received which frame when.
    fn receptions_digest(&self) -> [u8; 32] {
        self.receptions.clone().finalize().into()
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.timers)?;
        visit.call(&self.clock)?;
        visit.call(&self.arrive)?;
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
        if receivers.is_empty() || self.passive_kinds.contains(&carried.made.kind) {
            let accounts = &mut self.tallies.borrow_mut(py).0;
            accounts.settle(&flight, now_ns, &receivers, None);
            return Ok(());
        }
        self.set_clock(py, now_ns)?;
        let answer = self.arrive.bind(py).call1((
            &carried.outgoing,
            carried.outgoing.get().pieces.data(),
            PyArray1::from_slice(py, &receivers),
            flight.airtime_ns,
            &carried.scene,
        ))?;
        let (checks, quantum_safe): (Option<Bound<Checks>>, bool) = answer.extract()?;
        let accounts = &mut self.tallies.borrow_mut(py).0;
        match checks.as_ref().map(Bound::get) {
            Some(checks) => {
                let verdicts = Verdicts {
                    receptions: &checks.receptions,
                    quantum_safe,
                };
                accounts.settle(&flight, now_ns, &checks.stations, Some(verdicts));
            }
            None => accounts.settle(&flight, now_ns, &receivers, None),
        }
        Ok(())
    }
}
