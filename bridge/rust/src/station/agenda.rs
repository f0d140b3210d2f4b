//! The fleet's one order of work: reports on frames, and stations' timers.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use pqv2x_station::{NEVER, timers::Timers};
use pyo3::prelude::*;

use super::frame_queue::{FrameQueue, Reassembled};

/// The fleet's time, which only its agenda moves.
#[derive(Clone, Default)]
pub struct Now(Arc<AtomicI64>);

impl Now {
    pub fn ns(&self) -> i64 {
        self.0.load(Relaxed)
    }

    /// Timers may have run ahead of a report, and time never goes back.
    fn reach(&self, time_ns: i64) -> i64 {
        self.0.store(self.ns().max(time_ns), Relaxed);
        self.ns()
    }
}

#[derive(IntoPyObject)]
enum Due {
    Message(Py<Reassembled>),
    TimerSlot(u32),
}

#[pyclass]
#[derive(Default)]
pub struct Agenda {
    pub now: Now,
    timers: Timers,
}

#[pymethods]
impl Agenda {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn admit(&mut self, station: u32) {
        self.timers.admit(station);
    }

    fn dismiss(&mut self, station: u32) {
        self.timers.dismiss(station);
    }

    fn add(&mut self, time_ns: i64, station: Option<u32>, period_ns: i64) -> (u64, u32) {
        self.timers.add(time_ns, period_ns, station)
    }

    fn cancel(&mut self, timer: u64) {
        self.timers.cancel(timer);
    }

    fn first_timer_ns(&mut self) -> Option<i64> {
        self.timers.first_ns()
    }

    fn take(
        &mut self,
        py: Python<'_>,
        frames: &mut FrameQueue,
        reports_until_ns: i64,
        timers_until_ns: i64,
    ) -> PyResult<(i64, Option<Due>)> {
        loop {
            let timer_ns = self.timers.first_ns().unwrap_or(NEVER);
            if let Some(message) = frames.next_landed(py, reports_until_ns.min(timer_ns))? {
                let now_ns = self.now.reach(message.landed_ns);
                return Ok((now_ns, Some(Due::Message(Py::new(py, message)?))));
            }
            // Reports that have yet to come may free a full queue.
            let must_wait = timer_ns > reports_until_ns && frames.queue.full_queues > 0;
            if timer_ns > timers_until_ns || must_wait {
                return Ok((self.now.reach(reports_until_ns), None));
            }
            if let Some(slot) = self.timers.take_first() {
                return Ok((self.now.reach(timer_ns), Some(Due::TimerSlot(slot))));
            }
        }
    }
}
