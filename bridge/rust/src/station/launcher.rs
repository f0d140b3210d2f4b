//! Puts a message in flight, as the frames that its kind and size call for.

use pqv2x_station::accounts::Made;
use pyo3::{PyTraverseError, PyVisit, exceptions::PyValueError, intern, prelude::*};
use rustc_hash::FxHashMap;

use super::{
    accounts::Scene,
    fingerprint::Fingerprint,
    link::{Carried, Flights, Layout},
    outgoing::Outgoing,
};

const SIZES_KEPT: usize = 1024;

#[pyclass]
pub struct Launcher {
    flights: Py<Flights>,
    fingerprint: Py<Fingerprint>,
    /// Has the `scene`.
    roster: Py<PyAny>,
    /// Each kind of message, and its access category.
    kinds: Vec<(Py<PyAny>, u8)>,
    lay_out: Py<PyAny>,
    refuse: Py<PyAny>,
    /// By the kind's number and the size.
    layouts: FxHashMap<(usize, usize), Option<Py<Layout>>>,
}

impl Launcher {
    fn kind_number(&self, kind: &Bound<PyAny>) -> PyResult<usize> {
        (self.kinds.iter().position(|(each, _)| kind.is(each)))
            .ok_or_else(|| PyValueError::new_err(format!("{kind} is no kind of message")))
    }

    pub fn scene<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Scene>> {
        let scene = self.roster.bind(py).getattr(intern!(py, "scene"))?;
        Ok(scene.cast_into()?)
    }

    fn layout<'py>(
        &mut self,
        kind: &Bound<'py, PyAny>,
        size_bytes: usize,
    ) -> PyResult<Option<Bound<'py, Layout>>> {
        let (py, key) = (kind.py(), (self.kind_number(kind)?, size_bytes));
        if let Some(known) = self.layouts.get(&key) {
            return Ok(known.as_ref().map(|layout| layout.bind(py).clone()));
        }
        if self.layouts.len() >= SIZES_KEPT {
            self.layouts.clear();
        }
        let layout: Option<Bound<Layout>> =
            self.lay_out.bind(py).call1((size_bytes, kind))?.extract()?;
        self.layouts.insert(key, layout.clone().map(Bound::unbind));
        Ok(layout)
    }
}

#[pymethods]
impl Launcher {
    #[new]
    fn new(
        flights: Py<Flights>,
        fingerprint: Py<Fingerprint>,
        roster: Py<PyAny>,
        kinds: Vec<(Py<PyAny>, u8)>,
        lay_out: Py<PyAny>,
        refuse: Py<PyAny>,
    ) -> Self {
        Self {
            flights,
            fingerprint,
            roster,
            kinds,
            lay_out,
            refuse,
            layouts: FxHashMap::default(),
        }
    }

    pub fn queued_frames(&self, station: u32, kind: &Bound<PyAny>) -> PyResult<usize> {
        let queue = (station, self.kinds[self.kind_number(kind)?].1);
        Ok(self.flights.borrow(kind.py()).link.queued_frames(queue))
    }

    pub fn send(&mut self, outgoing: Bound<Outgoing>) -> PyResult<usize> {
        let (py, message) = (outgoing.py(), outgoing.get());
        let (kind, size_bytes) = (message.kind.bind(py), message.pieces.data().len());
        let Some(layout) = self.layout(kind, size_bytes)? else {
            self.refuse.call1(py, (outgoing, size_bytes))?;
            return Ok(size_bytes);
        };
        let (layout, scene) = (layout.get(), self.scene(py)?);
        self.fingerprint
            .borrow_mut(py)
            .update(message.pieces.data());
        let made = Made {
            scene: scene.get().0.clone(),
            sender: message.sender,
            recipient: message.recipient,
            kind: layout.kind,
            honest: message.honest,
            auxiliary: layout.auxiliary,
            made_ns: message.made_ns,
            signing_ns: message.signing_ns,
            ready_ns: message.ready_ns,
            bytes_by_purpose: message.pieces.bytes_by_purpose(),
            header_bytes: layout.header_bytes,
        };
        let carried = Carried {
            made,
            outgoing: outgoing.unbind(),
            scene: scene.unbind(),
        };
        self.flights.borrow_mut(py).launch(py, carried, layout)?;
        Ok(size_bytes)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        [&self.roster, &self.lay_out, &self.refuse]
            .into_iter()
            .try_for_each(|object| visit.call(object))
    }
}
