use pqv2x_radio::Frame;
use pqv2x_station::{accounts::Made, link};
use pyo3::{prelude::*, types::PyList};

use super::{
    accounts::{Scene, Tallies},
    outgoing::Outgoing,
};
use crate::conduit::{Conduit, Send};

/// How all messages of one kind and size become frames.
#[pyclass(frozen)]
pub struct Layout {
    pub kind: u8,
    pub auxiliary: bool,
    category: (u8, Py<PyAny>),
    /// Each frame's length and label.
    frames: Vec<(u32, Py<PyAny>)>,
    pub header_bytes: i64,
}

#[pymethods]
impl Layout {
    #[new]
    fn new(
        kind: u8,
        auxiliary: bool,
        category: Bound<PyAny>,
        frames: Vec<(u32, Py<PyAny>)>,
        header_bytes: i64,
    ) -> PyResult<Self> {
        Ok(Self {
            kind,
            auxiliary,
            category: (category.extract()?, category.unbind()),
            frames,
            header_bytes,
        })
    }
}

/// A message in flight, with the objects that Python is given back when it lands.
pub struct Carried {
    pub made: Made,
    pub outgoing: Py<Outgoing>,
    pub scene: Py<Scene>,
}

impl AsRef<Made> for Carried {
    fn as_ref(&self) -> &Made {
        &self.made
    }
}

#[pyclass]
pub struct Flights {
    pub link: link::Link<Carried>,
    stack_latency_ns: i64,
    send: Py<PyAny>,
    actions: Py<PyList>,
    pub conduit: Option<Py<Conduit>>,
}

#[pymethods]
impl Flights {
    #[new]
    fn new(
        queue_limit: usize,
        stack_latency_ns: i64,
        send: Py<PyAny>,
        actions: Py<PyList>,
        conduit: Option<Py<Conduit>>,
    ) -> Self {
        Self {
            link: link::Link::new(queue_limit),
            stack_latency_ns,
            send,
            actions,
            conduit,
        }
    }

    /// The run is over.
    fn abandon(&mut self, tallies: &mut Tallies, now_ns: i64) {
        for flight in self.link.abandon() {
            tallies.0.abandon(&flight, now_ns);
        }
    }

    #[getter]
    fn frames_sent(&self) -> u64 {
        self.link.frames_sent
    }

    #[getter]
    fn frames_received(&self) -> u64 {
        self.link.frames_received
    }

    #[getter]
    fn frames_dropped(&self) -> u64 {
        self.link.frames_dropped
    }
}

impl Flights {
    pub fn take_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let waiting = self.actions.bind(py);
        let taken = waiting.get_slice(0, waiting.len());
        if !taken.is_empty() {
            waiting.del_slice(0, taken.len())?;
        }
        Ok(taken)
    }

    pub fn launch(&mut self, py: Python, carried: Carried, layout: &Layout) -> PyResult<()> {
        let made = &carried.made;
        let (time_ns, sender) = (made.ready_ns + self.stack_latency_ns, made.sender);
        let (recipient, (priority, category)) = (made.recipient, &layout.category);
        let frames = (self.link).send(carried, (sender, *priority), layout.frames.len());
        for (frame, (length, label)) in frames.zip(&layout.frames) {
            if let Some(conduit) = &self.conduit {
                let frame = Frame {
                    id: frame as u64,
                    length_bytes: *length,
                    category: *priority,
                    recipient,
                };
                conduit.borrow_mut(py).sends.push(Send {
                    time_ns,
                    station: sender,
                    frame,
                });
            } else {
                let fields = (time_ns, sender, frame, length, category, recipient, label);
                self.actions.bind(py).append(self.send.call1(py, fields)?)?;
            }
        }
        Ok(())
    }
}
