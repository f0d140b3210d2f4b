use numpy::{PyArray1, PyReadonlyArray1};
use pqv2x_radio::{
    Buildings, CATEGORIES, Channel, Config, Counters, ErrorModel, Fading, Frame, PathLoss,
    Position, Propagation, Rate, Report, Seeds, from_db,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::{
    RunError,
    conduit::{Conduit, Send},
};

/// The attributes of `pqv2x.settings.RadioSettings` that the channel reads.
#[derive(FromPyObject)]
struct Settings {
    tx_power_dbm: f64,
    bitrate_mbps: f64,
    noise_dbm: f64,
    sensitivity_dbm: f64,
    cca_dbm: f64,
    interference_range: f64,
    max_propagation_ns: i64,
    wall_loss_db: f64,
    indoor_loss_db_per_m: f64,
    path_loss: String,
    ground_permittivity: f64,
    shadowing_db: f64,
    fading: String,
    nakagami_m: Option<f64>,
    frame_error_points: Vec<(f64, f64)>,
}

impl Settings {
    fn propagation(&self) -> PyResult<Propagation> {
        let path_loss = match self.path_loss.as_str() {
            "free-space" => PathLoss::FreeSpace,
            "two-ray" => PathLoss::TwoRay {
                permittivity: self.ground_permittivity,
            },
            "winner-b1" => PathLoss::WinnerB1,
            other => return Err(PyValueError::new_err(format!("unknown path loss {other}"))),
        };
        let fading = match self.fading.as_str() {
            "none" => None,
            "nakagami" => Some(Fading::nakagami(self.nakagami_m, false)),
            "nakagami-capped" => Some(Fading::nakagami(self.nakagami_m, true)),
            other => return Err(PyValueError::new_err(format!("unknown fading {other}"))),
        };
        Ok(Propagation {
            path_loss,
            shadowing_db: self.shadowing_db,
            fading,
        })
    }
}

type Column<'py> = Bound<'py, PyArray1<i64>>;

#[pyclass(module = "pqv2x._native")]
struct Radio {
    channel: Channel,
    released: Py<PyAny>,
    received: Py<PyAny>,
    conduit: Option<Py<Conduit>>,
}

#[pymethods]
impl Radio {
    #[new]
    fn new(
        settings: Settings,
        buildings: Vec<Vec<[f64; 2]>>,
        released: Py<PyAny>,
        received: Py<PyAny>,
        conduit: Option<Py<Conduit>>,
    ) -> PyResult<Self> {
        let rate = Rate::from_mbps(settings.bitrate_mbps)
            .ok_or_else(|| PyValueError::new_err("802.11p has no such bit rate"))?;
        let config = Config {
            rate,
            tx_power_mw: from_db(settings.tx_power_dbm),
            noise_mw: from_db(settings.noise_dbm),
            sensitivity_mw: from_db(settings.sensitivity_dbm),
            cca_mw: from_db(settings.cca_dbm),
            range_m: settings.interference_range,
            delivery_delay_ns: settings.max_propagation_ns,
            propagation: settings.propagation()?,
        };
        let errors = if settings.frame_error_points.is_empty() {
            ErrorModel::nist(rate)
        } else {
            ErrorModel::curve(rate, settings.frame_error_points)
        };
        let buildings = Buildings::new(
            buildings,
            settings.wall_loss_db,
            settings.indoor_loss_db_per_m,
        );
        Ok(Self {
            channel: Channel::new(config, errors, buildings),
            released,
            received,
            conduit,
        })
    }

    fn join(&mut self, station: u32, position: [f64; 3], seeds: [u64; 3]) {
        let ([x, y, z], [backoff, decoding, fading]) = (position, seeds);
        self.channel.join(
            station,
            Position { x, y, z },
            Seeds {
                backoff,
                decoding,
                fading,
            },
        );
    }

    fn leave(&mut self, station: u32) -> Vec<u64> {
        self.channel.leave(station)
    }

    fn place(
        &mut self,
        stations: PyReadonlyArray1<u32>,
        x_m: PyReadonlyArray1<f64>,
        y_m: PyReadonlyArray1<f64>,
    ) {
        for ((&station, &x), &y) in stations
            .as_array()
            .iter()
            .zip(x_m.as_array())
            .zip(y_m.as_array())
        {
            self.channel.place(station, x, y);
        }
    }

    fn present<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_slice(py, self.channel.present())
    }

    fn sense<'py>(&mut self, py: Python<'py>, stations: PyReadonlyArray1<u32>) -> [Column<'py>; 5] {
        let counted: Vec<_> = stations
            .as_array()
            .iter()
            .map(|&station| self.channel.sense(station))
            .collect();
        let fields: [fn(&Counters) -> i64; 5] = [
            |counters| counters.busy_ns,
            |counters| counters.decoded.into(),
            |counters| counters.lost_to_collision.into(),
            |counters| counters.lost_to_errors.into(),
            |counters| counters.lost_while_sending.into(),
        ];
        fields.map(|field| PyArray1::from_iter(py, counted.iter().map(field)))
    }

    fn send(
        &mut self,
        time_ns: i64,
        station: u32,
        frame: u64,
        length_bytes: u32,
        category: u8,
        recipient: Option<u32>,
    ) -> PyResult<()> {
        if time_ns <= self.channel.now_ns() || usize::from(category) >= CATEGORIES {
            return Err(PyValueError::new_err(
                "a frame needs a future time and an access category",
            ));
        }
        self.channel.send(
            time_ns,
            station,
            Frame {
                id: frame,
                length_bytes,
                category,
                recipient,
            },
        );
        Ok(())
    }

    fn run<'py>(
        &mut self,
        py: Python<'py>,
        mut until_ns: i64,
        window_ns: i64,
        hold_received: bool,
    ) -> PyResult<(i64, Bound<'py, PyList>)> {
        let mut conduit = self.conduit.as_ref().map(|conduit| conduit.borrow_mut(py));
        for Send {
            time_ns,
            station,
            frame,
        } in conduit.iter_mut().flat_map(|it| it.sends.drain(..))
        {
            let now_ns = self.channel.now_ns();
            if time_ns <= now_ns {
                return Err(RunError::new_err(format!(
                    "The fleet acted too late: a frame for {time_ns} ns came at {now_ns} ns."
                )));
            }
            self.channel.send(time_ns, station, frame);
        }
        let events = PyList::empty(py);
        while let Some(report) = self.channel.next_report(until_ns) {
            if !hold_received && let Report::Received { time_ns, .. } = report {
                until_ns = until_ns.min(time_ns + window_ns);
            }
            if let Some(conduit) = &mut conduit {
                conduit.reports.push(report);
                continue;
            }
            events.append(match report {
                Report::Released {
                    time_ns,
                    frame,
                    airtime_ns,
                } => self.released.call1(py, (time_ns, frame, airtime_ns))?,
                Report::Received {
                    time_ns,
                    frame,
                    receivers,
                } => self
                    .received
                    .call1(py, (time_ns, frame, PyArray1::from_slice(py, &receivers)))?,
            })?;
        }
        Ok((until_ns, events))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Radio>()
}
