use std::sync::Arc;

use numpy::{PyArray2, PyReadonlyArray1};
use pqv2x_station::{
    accounts,
    delivery::Delivery,
    scene::{self, Place},
    tally::{BAND_M, BANDS, Count, Counts},
};
use pyo3::{exceptions::PyValueError, prelude::*};

use super::{Integers, Stations, take_rows};

#[pyclass(frozen)]
pub struct Scene(pub Arc<scene::Scene>);

#[pymethods]
impl Scene {
    #[new]
    fn new(
        stations: Stations,
        x_m: PyReadonlyArray1<f64>,
        y_m: PyReadonlyArray1<f64>,
        pqc: PyReadonlyArray1<bool>,
    ) -> PyResult<Self> {
        let (x_m, y_m, pqc) = (x_m.as_slice()?, y_m.as_slice()?, pqc.as_slice()?);
        let place = |station: &u32| {
            let index = *station as usize;
            Place {
                station: *station,
                x_m: x_m[index],
                y_m: y_m[index],
                pqc: pqc[index],
            }
        };
        let places = stations.as_slice()?.iter().map(place).collect();
        Ok(Self(Arc::new(scene::Scene::new(places))))
    }
}

#[pyclass]
pub struct Tallies(pub accounts::Accounts);

#[pymethods]
impl Tallies {
    #[new]
    fn new(range_m: f64, deadlines_ns: (i64, i64), counted_ns: (i64, i64)) -> Self {
        let delivery = Delivery::new(range_m, deadlines_ns.0, deadlines_ns.1);
        Self(accounts::Accounts::new(
            delivery,
            counted_ns.0..=counted_ns.1,
        ))
    }

    fn forget_sender(&mut self, sender: u32) {
        self.0.delivery.forget_sender(sender);
    }

    fn settle_unsent(
        &mut self,
        scene: &Scene,
        addresses: (u32, Option<u32>),
        made_ns: i64,
        outcome: &str,
    ) -> PyResult<()> {
        let outcome = match outcome {
            "failed_sender" => Count::FailedSender,
            "failed_access" => Count::FailedAccess,
            "failed_receiver" => Count::FailedReceiver,
            other => return Err(PyValueError::new_err(format!("no outcome {other}"))),
        };
        self.0.settle_unsent(&scene.0, addresses, made_ns, outcome);
        Ok(())
    }

    fn confirm(
        &mut self,
        scene: &Scene,
        sender: u32,
        made_ns: i64,
        receivers: Stations,
        times_ns: Integers,
    ) -> PyResult<()> {
        if self.0.counted_ns.contains(&made_ns) {
            for (receiver, time_ns) in receivers.as_slice()?.iter().zip(times_ns.as_slice()?) {
                (self.0.delivery).confirm(&scene.0, sender, *receiver, time_ns - made_ns);
            }
        }
        Ok(())
    }

    fn take_rows<'py>(&mut self, py: Python<'py>, least: usize) -> Bound<'py, PyArray2<i64>> {
        take_rows(py, &mut self.0.rows, least)
    }

    #[getter]
    fn messages_counted(&self) -> u64 {
        self.0.messages_counted
    }

    fn sizes(&self) -> (u64, i64, i64, i64) {
        let sizes = &self.0.sizes;
        (
            sizes.messages,
            sizes.total_bytes,
            sizes.total_airtime_ns,
            sizes.max_bytes,
        )
    }

    /// Each band's near edge, counts, and mean latency of accepted pairs.
    fn bands(&self, pqc: bool) -> Vec<(f64, Counts, Option<f64>)> {
        let tally = &self.0.delivery.tallies[usize::from(pqc)];
        let describe = |band: usize| {
            let (pairs, sum_ns) = tally.band_latency_ns[band];
            let mean_ns = (pairs > 0).then(|| sum_ns / pairs as f64);
            (band as f64 * BAND_M, tally.band(band), mean_ns)
        };
        (0..BANDS).map(describe).collect()
    }

    fn within_range(&self, pqc: bool) -> Counts {
        self.0.delivery.tallies[usize::from(pqc)].within_range()
    }

    /// The histograms of acceptance, confirmation and first contact.
    fn histograms(&self, pqc: bool) -> [Vec<(f64, u64)>; 3] {
        let tally = &self.0.delivery.tallies[usize::from(pqc)];
        [&tally.accepted, &tally.confirmed, &tally.first_verified].map(|each| each.bins().collect())
    }

    /// Accepted pairs, and their summed latency, crypto, airtime and propagation.
    fn latency_sums(&self) -> (u64, f64, f64, f64, f64) {
        let sums = &self.0.delivery.latency;
        (
            sums.pairs,
            sums.total_ns,
            sums.crypto_ns,
            sums.airtime_ns,
            sums.propagation_ns,
        )
    }
}
