//! A message's way from a protocol to the link: held back or signed, charged, and sent.

use pqv2x_station::NEVER;
use pyo3::{PyTraverseError, PyVisit, exceptions::PyKeyError, intern, prelude::*};
use rustc_hash::FxHashMap;

use crate::{
    meter::Stopwatch,
    pieces::Pieces,
    security::signer::Signer,
    station::{accounts::Scene, launcher::Launcher, outgoing::Outgoing, processors::Processors},
};

struct Sender {
    signer: Py<Signer>,
    clock_ahead_ns: i64,
    next_choice_ns: i64,
    /// By kind: when the last message would be signed on a processor with nothing else to do.
    signed_by_ns: Vec<(Py<PyAny>, i64)>,
}

impl Sender {
    fn signed_by_ns(&mut self, kind: &Bound<PyAny>) -> &mut i64 {
        let place = self.signed_by_ns.iter().position(|(each, _)| kind.is(each));
        let place = place.unwrap_or_else(|| {
            self.signed_by_ns.push((kind.clone().unbind(), 0));
            self.signed_by_ns.len() - 1
        });
        &mut self.signed_by_ns[place].1
    }
}

/// What `protocols.messenger.Route` says.
#[derive(FromPyObject)]
struct Route {
    host: Py<PyAny>,
    processors: Py<Processors>,
    launcher: Py<Launcher>,
    stopwatch: Py<Stopwatch>,
    max_age_ns: i64,
    queue_frames: usize,
    cores: i64,
    adapt: Py<PyAny>,
    after_sending: Option<Py<PyAny>>,
}

/// All of a message but its bytes.
pub struct Order<'a, 'py> {
    station: u32,
    kind: &'a Bound<'py, PyAny>,
    recipient: Option<u32>,
    trace: Option<Py<PyAny>>,
}

impl<'a, 'py> Order<'a, 'py> {
    pub fn broadcast(station: u32, kind: &'a Bound<'py, PyAny>) -> Self {
        Self {
            station,
            kind,
            recipient: None,
            trace: None,
        }
    }
}

#[pyclass]
pub struct Outbox {
    route: Route,
    senders: FxHashMap<u32, Sender>,
}

#[pymethods]
impl Outbox {
    #[new]
    fn new(route: Route) -> Self {
        let senders = FxHashMap::default();
        Self { route, senders }
    }

    fn add(&mut self, station: u32, signer: Py<Signer>, ahead_ns: i64, choice_ns: Option<i64>) {
        let sender = Sender {
            signer,
            clock_ahead_ns: ahead_ns,
            next_choice_ns: choice_ns.unwrap_or(NEVER),
            signed_by_ns: Vec::new(),
        };
        self.senders.insert(station, sender);
    }

    fn remove(&mut self, station: u32) {
        self.senders.remove(&station);
    }

    pub fn signer(&self, station: u32) -> Option<&Py<Signer>> {
        self.senders.get(&station).map(|sender| &sender.signer)
    }

    #[pyo3(signature = (
        station, kind, body, *, recipient = None, trace = None, with_certificate = false
    ))]
    fn send(
        &mut self,
        station: u32,
        kind: &Bound<PyAny>,
        #[pyo3(from_py_with = Pieces::from_list)] body: Pieces,
        recipient: Option<u32>,
        trace: Option<Py<PyAny>>,
        with_certificate: bool,
    ) -> PyResult<usize> {
        let order = Order {
            station,
            kind,
            recipient,
            trace,
        };
        self.dispatch(order, |signer, clock_ns| {
            signer.secure(kind.py(), &body, clock_ns, with_certificate)
        })
    }

    fn send_short(&mut self, station: u32, kind: &Bound<PyAny>) -> PyResult<usize> {
        self.dispatch(Order::broadcast(station, kind), |signer, clock_ns| {
            signer.secure_short(kind.py(), station, clock_ns)
        })
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        let route = &self.route;
        visit.call(&route.host)?;
        visit.call(&route.processors)?;
        visit.call(&route.launcher)?;
        visit.call(&route.adapt)?;
        visit.call(&route.after_sending)?;
        (self.senders.values()).try_for_each(|sender| visit.call(&sender.signer))
    }
}

impl Outbox {
    pub fn scene<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Scene>> {
        self.route.launcher.borrow(py).scene(py)
    }

    /// Returns the message's size, or 0 if it could not be made.
    pub fn dispatch(
        &mut self,
        order: Order,
        protect: impl FnOnce(&mut Signer, i64) -> PyResult<Pieces>,
    ) -> PyResult<usize> {
        let (py, route, station, kind) = (order.kind.py(), &self.route, order.station, order.kind);
        let sender = self.senders.get_mut(&station);
        let sender = sender.ok_or_else(|| PyKeyError::new_err(station))?;
        let host = route.host.bind(py);
        let now_ns: i64 = host.getattr(intern!(py, "now_ns"))?.extract()?;
        if let Some(outcome) = route.obstacle(&order, sender, now_ns)? {
            host.call_method1(intern!(py, "skip"), (station, kind, outcome))?;
            return Ok(0);
        }
        if now_ns >= sender.next_choice_ns {
            let next_ns = route.adapt.call1(py, (station, &sender.signer))?;
            sender.next_choice_ns = next_ns.extract(py)?;
        }

        let clock_ns = now_ns + sender.clock_ahead_ns;
        let mut signer = sender.signer.borrow_mut(py);
        if signer.renew(py, clock_ns)? {
            route.stopwatch.borrow_mut(py).take(); // pseudonyms are provisioned ahead of time
        }
        let pieces = protect(&mut signer, clock_ns)?;
        drop(signer);

        let (mut ready_ns, mut signing_ns) = (now_ns, 0);
        let work = route.stopwatch.borrow_mut(py).take();
        if !work.is_empty() {
            let mut processors = route.processors.borrow_mut(py);
            (ready_ns, signing_ns) = processors.charge_own(py, station, now_ns, &work)?;
            // Replies to different stations are separate jobs, not one stream falling behind.
            if order.recipient.is_none() {
                *sender.signed_by_ns(kind) = now_ns + signing_ns / route.cores;
            }
        }
        let outgoing = Outgoing {
            kind: kind.clone().unbind(),
            sender: station,
            pieces,
            made_ns: now_ns,
            ready_ns,
            signing_ns,
            recipient: order.recipient,
            trace: order.trace,
            honest: true,
            first_hearers: None,
        };
        let size_bytes = (route.launcher.borrow_mut(py)).send(Bound::new(py, outgoing)?)?;
        if let Some(tell) = &route.after_sending {
            tell.call1(py, (station, &sender.signer))?;
        }
        Ok(size_bytes)
    }
}

impl Route {
    /// Whom to blame if the message would only lengthen a queue.
    fn obstacle(
        &self,
        order: &Order,
        sender: &mut Sender,
        now_ns: i64,
    ) -> PyResult<Option<&'static str>> {
        let (py, station, kind) = (order.kind.py(), order.station, order.kind);
        Ok(if *sender.signed_by_ns(kind) > now_ns {
            Some("failed_sender")
        } else if self.processors.borrow(py).backlog_ns(station, now_ns) > self.max_age_ns {
            Some("failed_receiver")
        } else if self.launcher.borrow(py).queued_frames(station, kind)? >= self.queue_frames {
            Some("failed_access")
        } else {
            None
        })
    }
}
