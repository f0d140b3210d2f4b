use std::{collections::HashMap, sync::Arc};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pqv2x_station::{
    classes::Share,
    counters,
    delivery::{Delivery, Proof},
    frame_queue::Audience,
    positions::{self, Place},
    tally::{BAND_M, BANDS, Count, Counts},
    untracked::Cause,
};
use pyo3::{prelude::*, types::PyBytes};
use strum::VariantNames;

use super::{
    NewArray, Stations,
    frame_queue::{FrameQueue, Reassembled},
    named,
    replay::{self, ConflictRow, JourneyRow, WarningRow},
    verdicts::Verdicts,
};

#[pyclass(frozen)]
pub struct Positions(pub Arc<positions::Positions>);

#[pymethods]
impl Positions {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "an array for each field")]
    fn new(
        stations: Stations,
        x_m: PyReadonlyArray1<f64>,
        y_m: PyReadonlyArray1<f64>,
        speed_m_per_s: PyReadonlyArray1<f64>,
        heading_deg: PyReadonlyArray1<f64>,
        pqc: PyReadonlyArray1<bool>,
        classes: PyReadonlyArray1<u8>,
        counted: PyReadonlyArray1<bool>,
    ) -> PyResult<Self> {
        let (x_m, y_m, pqc) = (x_m.as_slice()?, y_m.as_slice()?, pqc.as_slice()?);
        let (speed_m_per_s, heading_deg) = (speed_m_per_s.as_slice()?, heading_deg.as_slice()?);
        let (classes, counted) = (classes.as_slice()?, counted.as_slice()?);
        let place = |&station: &u32| Place {
            station,
            x_m: x_m[station as usize],
            y_m: y_m[station as usize],
            speed_m_per_s: speed_m_per_s[station as usize] as f32,
            heading_deg: heading_deg[station as usize] as f32,
            pqc: pqc[station as usize],
            class: classes[station as usize],
            counted: counted[station as usize],
        };
        let places = stations.as_slice()?.iter().map(place).collect();
        Ok(Self(Arc::new(positions::Positions::new(places))))
    }
}

type NamedCounts = HashMap<&'static str, u64>;

fn by_name(counts: Counts) -> NamedCounts {
    Count::VARIANTS.iter().copied().zip(counts).collect()
}

#[pyclass]
pub struct DeliveryCounters(pub counters::DeliveryCounters);

#[pymethods]
impl DeliveryCounters {
    #[new]
    fn new(range_m: f64, deadlines_ns: (i64, i64), counted_ns: (i64, i64)) -> Self {
        let delivery = Delivery::new(range_m, deadlines_ns, counted_ns);
        let counted_ns = counted_ns.0..=counted_ns.1;
        Self(counters::DeliveryCounters::new(delivery, counted_ns))
    }

    fn expect_proof(&mut self) {
        self.0.delivery.neighbours.expect_proof();
    }

    fn add_warning_kind(&mut self, kind: u32) {
        self.0.warning_kinds.push(kind);
    }

    fn declare_braking(&mut self, positions: &Positions, sender: u32, now_ns: i64) {
        self.0.declare_braking(&positions.0, sender, now_ns);
    }

    fn survey(
        &mut self,
        positions: &Positions,
        first_vehicle: u32,
        frames: &FrameQueue,
        now_ns: i64,
    ) {
        (self.0).survey(
            &positions.0,
            first_vehicle,
            frames.queue.in_flight(),
            now_ns,
        );
    }

    fn close(&mut self, positions: &Positions, first_vehicle: u32, now_ns: i64) {
        self.0.close(&positions.0, first_vehicle, now_ns);
    }

    fn write_off(&mut self, pqc: bool, share: f64, outcome: &str) -> PyResult<()> {
        self.0.delivery.tallies[usize::from(pqc)].write_off(share.clamp(0.0, 1.0), named(outcome)?);
        Ok(())
    }

    #[pyo3(signature = (message, verdicts = None, quantum_safe = false, confirms_late = false))]
    fn settle(
        &mut self,
        message: &Reassembled,
        verdicts: Option<&Verdicts>,
        quantum_safe: bool,
        confirms_late: bool,
    ) {
        let proof = match (quantum_safe, confirms_late) {
            (true, _) => Proof::AtOnce,
            (false, true) => Proof::Later,
            (false, false) => Proof::Never,
        };
        let stations = verdicts.map_or(message.stations(), |all| &all.0.stations);
        let verdicts = verdicts.map(|all| counters::Verdicts {
            each: &all.0.each,
            proof,
        });
        self.0
            .settle(&message.flight, message.landed_ns, stations, verdicts);
    }

    fn settle_held(
        &mut self,
        message: &Reassembled,
        now_ns: i64,
        verdicts: &Verdicts,
        quantum_safe: bool,
    ) {
        let checked = counters::Verdicts {
            each: &verdicts.0.each,
            proof: match quantum_safe {
                true => Proof::AtOnce,
                false => Proof::Never,
            },
        };
        (self.0).settle_held(&message.flight, now_ns, &verdicts.0.stations, checked);
    }

    fn neighbours<'py>(
        &self,
        py: Python<'py>,
        now_ns: i64,
        quantum_safe: bool,
    ) -> (NewArray<'py, u32>, NewArray<'py, u32>, NewArray<'py, i64>) {
        let rows = self.0.delivery.neighbours.trusted(now_ns, quantum_safe);
        (
            PyArray1::from_iter(py, rows.iter().map(|row| row.0)),
            PyArray1::from_iter(py, rows.iter().map(|row| row.1)),
            PyArray1::from_iter(py, rows.iter().map(|row| row.2)),
        )
    }

    fn abandon(&mut self, frames: &mut FrameQueue, now_ns: i64) {
        for flight in frames.queue.abandon() {
            self.0.abandon(&flight, now_ns);
        }
    }

    fn settle_unsent(
        &mut self,
        positions: &Positions,
        addresses: (u32, Option<u32>),
        made_ns: i64,
        outcome: &str,
    ) -> PyResult<()> {
        let addresses = (addresses.0, addresses.1, Audience::All);
        (self.0).settle_unsent(&positions.0, addresses, made_ns, named(outcome)?);
        Ok(())
    }

    fn take_cells<'py>(&mut self, py: Python<'py>) -> NewArray<'py, i64> {
        std::mem::take(&mut self.0.cells).into_pyarray(py)
    }

    #[getter]
    fn messages_counted(&self) -> u64 {
        self.0.messages_counted
    }

    fn sizes(&self) -> (u64, i64, i64, i64) {
        let all = &self.0.sizes;
        (
            all.messages,
            all.total_bytes,
            all.total_airtime_ns,
            all.max_bytes,
        )
    }

    fn bands(&self, pqc: bool) -> Vec<(f64, NamedCounts, Option<f64>)> {
        let tally = &self.0.delivery.tallies[usize::from(pqc)];
        let describe = |band: usize| {
            let (pairs, sum_ns) = tally.band_latency_ns[band];
            let mean_ns = (pairs > 0).then(|| sum_ns / pairs as f64);
            (band as f64 * BAND_M, by_name(tally.band(band)), mean_ns)
        };
        (0..BANDS).map(describe).collect()
    }

    fn tracking_by_band(&self, pqc: bool) -> Vec<[f64; 3]> {
        let bands = &self.0.delivery.neighbours.sums.tracked_by_band_ns[usize::from(pqc)].0;
        let cells = |band: &Share<f64>| [band.of, band.trusted[0], band.trusted[1]];
        bands.iter().map(cells).collect()
    }

    fn within_range(&self, pqc: bool) -> NamedCounts {
        by_name(self.0.delivery.tallies[usize::from(pqc)].within_range())
    }

    fn histograms(&self, pqc: bool) -> [Vec<(f64, u64)>; 3] {
        let tally = &self.0.delivery.tallies[usize::from(pqc)];
        let first_verified = &self.0.delivery.neighbours.sums.first_verified[usize::from(pqc)];
        [&tally.accepted, &tally.confirmed, first_verified].map(|each| each.bins().collect())
    }

    fn neighbour_sums(&self) -> ([f64; 2], [f64; 3]) {
        let sums = &self.0.delivery.neighbours.sums;
        (sums.in_range_ns, sums.age_ns2)
    }

    fn tracking(&self, quantum_safe: bool) -> ([f64; 2], f64, HashMap<&'static str, f64>) {
        let (sums, kind) = (&self.0.delivery.neighbours.sums, usize::from(quantum_safe));
        let causes = Cause::VARIANTS.iter().copied().zip(sums.untracked_ns[kind]);
        (sums.tracked_ns[kind], sums.aware_ns[kind], causes.collect())
    }

    fn warnings(&self) -> (u64, u64, [[u64; 2]; 2]) {
        let all = &self.0.delivery.warnings;
        (all.events, all.pairs, all.warned)
    }

    fn between_classes(&self, sender: u8, receiver: u8) -> ([f64; 3], [u64; 3], [u64; 3]) {
        fn cells<T: Copy>(share: Share<T>) -> [T; 3] {
            [share.of, share.trusted[0], share.trusted[1]]
        }
        let all = &self.0.delivery;
        (
            cells((all.neighbours.sums.tracked_by_class_ns).get(sender, receiver)),
            cells(all.warnings.by_class.get(sender, receiver)),
            cells(all.by_class.get(sender, receiver)),
        )
    }

    fn conflicts(&self) -> Vec<(i64, [i64; 2])> {
        let all = self.0.delivery.conflicts.counted.iter();
        all.map(|each| (each.needed_ns, each.lead_ns)).collect()
    }

    fn receivers_within(
        &self,
        positions: &Positions,
        receivers: Stations,
        most_pairs: usize,
    ) -> PyResult<usize> {
        let range_m = self.0.delivery.range_m;
        Ok((positions.0).within_pairs(receivers.as_slice()?, range_m, most_pairs))
    }

    fn pair_states<'py>(
        &self,
        receivers: Stations<'py>,
        senders: Stations<'py>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let neighbours = &self.0.delivery.neighbours;
        let states = replay::pair_states(neighbours, receivers.as_slice()?, senders.as_slice()?);
        Ok(PyBytes::new(receivers.py(), &states))
    }

    fn junction_conflicts(&self, counted: bool) -> Vec<ConflictRow> {
        let conflicts = &self.0.delivery.conflicts;
        let all: Vec<_> = match counted {
            true => conflicts.counted.iter().collect(),
            false => conflicts.coming().collect(),
        };
        let at_junctions = all.into_iter().filter(|each| each.at_junction);
        at_junctions.map(replay::conflict_row).collect()
    }

    fn take_settled_warnings(&mut self) -> Vec<WarningRow> {
        let settled = self.0.delivery.warnings.settled.drain(..);
        (settled.map(|each| (each.sender, each.began_ns, each.receivers))).collect()
    }

    fn follow(&mut self, warnings_made_ns: (i64, i64), pairs: Vec<(u32, u32)>) {
        let journal = &mut self.0.delivery.journal;
        journal.warnings_made_ns = warnings_made_ns.0..warnings_made_ns.1;
        journal.pairs = pairs;
    }

    fn journeys(&self) -> Vec<JourneyRow> {
        let journal = &self.0.delivery.journal;
        let all = journal.journeys.iter();
        all.map(|each| replay::journey_row(journal, each)).collect()
    }

    fn gaps(&self) -> Vec<(f64, u64)> {
        self.0.delivery.neighbours.sums.gaps.bins().collect()
    }

    fn encounters(&self) -> (u64, u64) {
        let sums = &self.0.delivery.neighbours.sums;
        (sums.encounters, sums.encounters_verified)
    }

    fn slices(&self) -> Vec<(u64, u64, u64)> {
        let slices = self.0.delivery.trends.slices.iter();
        slices
            .map(|each| (each.offered, each.verified, each.confirmed))
            .collect()
    }

    fn station_pairs(&mut self, station: u32) -> (u64, u64, u64) {
        let pairs = self.0.delivery.trends.station(station);
        (pairs.offered, pairs.verified, pairs.verified_as_sender)
    }

    fn latency_sums(&self) -> (u64, [f64; 4]) {
        let all = &self.0.delivery.latency;
        (
            all.pairs,
            [
                all.total_ns,
                all.crypto_ns,
                all.airtime_ns,
                all.propagation_ns,
            ],
        )
    }
}
