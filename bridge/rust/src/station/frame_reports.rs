use numpy::PyArray1;
use pqv2x_station::{
    NEVER,
    frame_reports::{self, Outcome, Report},
};
use pyo3::{exceptions::PyValueError, prelude::*};

use super::{NewArray, Stations};

/// The time, the frame, its airtime, and whether that was the last of it.
type Released = (i64, i64, i64, bool);
/// The time, the frame, and its receivers.
type Received<'py> = (i64, i64, NewArray<'py, u32>);

#[pyclass]
#[derive(Default)]
pub struct FrameReports(pub frame_reports::FrameReports);

impl FrameReports {
    /// `receivers` rises. `fragments_decoded` is 0 unless the engine splits frames.
    pub fn receive(
        &mut self,
        time_ns: i64,
        frame: i64,
        receivers: Vec<u32>,
        fragments_decoded: u64,
    ) {
        let decodings = match fragments_decoded {
            0 => receivers.len() as u64,
            fragments => fragments,
        };
        let outcome = Outcome::Received {
            receivers,
            decodings,
        };
        self.0.add(Report {
            time_ns,
            frame,
            outcome,
        });
    }
}

#[pymethods]
impl FrameReports {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    pub fn released(&mut self, time_ns: i64, frame: i64, airtime_ns: i64, last: bool) {
        let outcome = Outcome::Released { airtime_ns, last };
        self.0.add(Report {
            time_ns,
            frame,
            outcome,
        });
    }

    fn received(
        &mut self,
        time_ns: i64,
        frame: i64,
        receivers: Stations,
        fragments_decoded: u64,
    ) -> PyResult<()> {
        let receivers = receivers.as_slice()?;
        if !receivers.is_sorted_by(|one, next| one < next) {
            return Err(PyValueError::new_err("receivers out of rising order"));
        }
        self.receive(time_ns, frame, receivers.into(), fragments_decoded);
        Ok(())
    }

    fn take<'py>(&mut self, py: Python<'py>) -> (Vec<Released>, Vec<Received<'py>>) {
        let (mut released, mut received) = (Vec::new(), Vec::new());
        while let Some(report) = self.0.take_first(NEVER) {
            let (time_ns, frame) = (report.time_ns, report.frame);
            match report.outcome {
                Outcome::Released { airtime_ns, last } => {
                    released.push((time_ns, frame, airtime_ns, last));
                }
                Outcome::Received { receivers, .. } => {
                    received.push((time_ns, frame, PyArray1::from_slice(py, &receivers)));
                }
            }
        }
        (released, received)
    }
}
