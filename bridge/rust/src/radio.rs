mod medium;
mod sidelink;

use std::collections::BTreeMap;

use numpy::{PyArray1, PyReadonlyArray1};
use pqv2x_radio::sidelink::{BlockErrors, Sidelink};
use pqv2x_radio::{
    AccessLayer, CATEGORIES, Channel, Config, Counters, ErrorModel, Frame, Position, Rate, Report,
    Seeds, from_db,
};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::station::FrameReports;
use medium::Medium;
use sidelink::{SidelinkPool, SidelinkScheduling};

type Column<'py> = Bound<'py, PyArray1<i64>>;

fn rate(mbps: f64) -> PyResult<Rate> {
    Rate::from_mbps(mbps).ok_or_else(|| PyValueError::new_err("802.11p has no such bit rate"))
}

#[pyfunction]
fn dot11p_airtime_ns(bitrate_mbps: f64, length_bytes: u32) -> PyResult<i64> {
    Ok(rate(bitrate_mbps)?.airtime_ns(length_bytes))
}

fn unknown(what: &str, name: &str) -> PyErr {
    PyValueError::new_err(format!("unknown {what} {name}"))
}

#[pyclass]
struct Radio {
    channel: Box<dyn AccessLayer + Send + Sync>,
}

#[pymethods]
impl Radio {
    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "one for each setting")]
    fn dot11p(
        medium: &Medium,
        bitrate_mbps: f64,
        tx_power_dbm: f64,
        noise_dbm: f64,
        sensitivity_dbm: f64,
        cca_dbm: f64,
        cbr_dbm: Option<f64>,
        frame_error_points: Vec<(f64, f64)>,
    ) -> PyResult<Self> {
        let rate = rate(bitrate_mbps)?;
        let config = Config {
            rate,
            tx_power_mw: from_db(tx_power_dbm),
            noise_mw: from_db(noise_dbm) / f64::from(medium.receive_antennas),
            sensitivity_mw: from_db(sensitivity_dbm),
            cca_mw: from_db(cca_dbm),
            cbr_mw: cbr_dbm.map(from_db),
            range_m: medium.range_m,
            delivery_delay_ns: medium.max_propagation_ns,
            propagation: medium.propagation,
        };
        let errors = match frame_error_points.is_empty() {
            true => ErrorModel::nist(rate),
            false => ErrorModel::curve(rate, frame_error_points),
        };
        let channel = Box::new(Channel::new(config, errors, medium.buildings()));
        Ok(Self { channel })
    }

    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "one for each setting")]
    fn sidelink(
        medium: &Medium,
        pool: &SidelinkPool,
        scheduling: &SidelinkScheduling,
        tx_power_dbm: f64,
        noise_dbm_a_hz: f64,
        sensitivity_dbm: f64,
        busy_dbm: f64,
        rssi_floor_dbm: Option<f64>,
        emission_margin_db: Option<f64>,
        block_error_points: BTreeMap<u8, Vec<(f64, f64)>>,
    ) -> Self {
        let config = pqv2x_radio::sidelink::Config {
            pool: pool.0.clone(),
            scheduling: scheduling.0.clone(),
            tx_power_mw: from_db(tx_power_dbm),
            noise_mw_a_prb: from_db(noise_dbm_a_hz) * pool.0.standard.prb_hz(),
            receive_antennas: medium.receive_antennas,
            sensitivity_mw: from_db(sensitivity_dbm),
            busy_mw: from_db(busy_dbm),
            rssi_floor_mw: rssi_floor_dbm.map_or(0.0, from_db),
            emission_share: emission_margin_db.map_or(0.0, |db| from_db(-db)),
            range_m: medium.range_m,
            delivery_delay_ns: medium.max_propagation_ns,
            propagation: medium.propagation,
        };
        let errors = BlockErrors::new(block_error_points);
        let channel = Box::new(Sidelink::new(config, errors, medium.buildings()));
        Self { channel }
    }

    fn scheduling_totals(&self) -> Option<BTreeMap<&'static str, u64>> {
        self.channel.scheduling_totals().map(sidelink::by_name)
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

    fn sense<'py>(&mut self, py: Python<'py>, stations: PyReadonlyArray1<u32>) -> [Column<'py>; 6] {
        let counted: Vec<_> = stations
            .as_array()
            .iter()
            .map(|&station| self.channel.sense(station))
            .collect();
        let fields: [fn(&Counters) -> i64; 6] = [
            |counters| counters.busy_ns,
            |counters| counters.decoded.into(),
            |counters| counters.lost_to_collision.into(),
            |counters| counters.lost_to_errors.into(),
            |counters| counters.lost_while_sending.into(),
            |counters| counters.near_stations.into(),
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

    fn renew_grants(&mut self, time_ns: i64, station: u32, period_ns: i64) -> PyResult<()> {
        if time_ns <= self.channel.now_ns() || !(0..=1_000_000_000).contains(&period_ns) {
            return Err(PyValueError::new_err(
                "grants need a future time and a period up to 1 s",
            ));
        }
        self.channel.renew_grants(time_ns, station, period_ns);
        Ok(())
    }

    fn run(
        &mut self,
        reports: &mut FrameReports,
        mut until_ns: i64,
        window_ns: i64,
        hold_received: bool,
    ) -> i64 {
        while let Some(report) = self.channel.next_report(until_ns) {
            match report {
                Report::Released {
                    time_ns,
                    frame,
                    airtime_ns,
                    last,
                } => reports.released(time_ns, frame as i64, airtime_ns, last),
                Report::Received {
                    time_ns,
                    frame,
                    receivers,
                } => {
                    if !hold_received {
                        until_ns = until_ns.min(time_ns + window_ns);
                    }
                    reports.receive(time_ns, frame as i64, receivers, 0);
                }
            }
        }
        until_ns
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(dot11p_airtime_ns, module)?)?;
    module.add_class::<Medium>()?;
    module.add_class::<SidelinkPool>()?;
    module.add_class::<SidelinkScheduling>()?;
    module.add_class::<Radio>()
}
