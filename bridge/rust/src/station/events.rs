//! The seam's events, whether they come as Python objects or through a conduit.

use pqv2x_radio::Report;
use pyo3::{intern, prelude::*};

use super::Stations;
use crate::RunError;

// The first two places in the order of event types.
const RELEASED: usize = 0;
const RECEIVED: usize = 1;

pub enum What<'py> {
    Released { airtime_ns: i64, last: bool },
    Received { receivers: Vec<u32>, decodings: u64 },
    Other(Bound<'py, PyAny>),
}

pub struct Event<'py> {
    pub time_ns: i64,
    /// Its type's place in the order.
    pub rank: usize,
    /// Its frame, or else its station.
    pub number: i64,
    pub what: What<'py>,
}

impl<'py> Event<'py> {
    pub fn read(object: Bound<'py, PyAny>, rank: usize) -> PyResult<Self> {
        let py = object.py();
        let time_ns = object.getattr(intern!(py, "time_ns"))?.extract()?;
        let number = match rank {
            RELEASED | RECEIVED => Some(object.getattr(intern!(py, "frame"))?),
            _ => object.getattr_opt(intern!(py, "station"))?,
        };
        let what = match rank {
            RELEASED => What::Released {
                airtime_ns: object.getattr(intern!(py, "airtime_ns"))?.extract()?,
                last: object.getattr(intern!(py, "last"))?.extract()?,
            },
            RECEIVED => {
                let receivers: Stations = object.getattr(intern!(py, "receivers"))?.extract()?;
                let receivers = receivers.as_slice()?.to_vec();
                if !receivers.is_sorted_by(|one, next| one < next) {
                    return Err(RunError::new_err(
                        "A frame's receivers must be in rising order.",
                    ));
                }
                let decodings = match object
                    .getattr(intern!(py, "fragments_decoded"))?
                    .extract()?
                {
                    0 => receivers.len() as u64,
                    fragments => fragments,
                };
                What::Received {
                    receivers,
                    decodings,
                }
            }
            _ => What::Other(object),
        };
        Ok(Self {
            time_ns,
            rank,
            number: number.map_or(Ok(0), |number| number.extract())?,
            what,
        })
    }
}

impl From<Report> for Event<'_> {
    fn from(report: Report) -> Self {
        match report {
            Report::Released {
                time_ns,
                frame,
                airtime_ns,
            } => Self {
                time_ns,
                rank: RELEASED,
                number: frame as i64,
                what: What::Released {
                    airtime_ns,
                    last: true,
                },
            },
            Report::Received {
                time_ns,
                frame,
                receivers,
            } => Self {
                time_ns,
                rank: RECEIVED,
                number: frame as i64,
                what: What::Received {
                    decodings: receivers.len() as u64,
                    receivers,
                },
            },
        }
    }
}
