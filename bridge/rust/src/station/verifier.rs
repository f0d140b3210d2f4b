//! One secured message's way through its receivers, around the scheme's own answer.

use numpy::PyArray1;
use pqv2x_station::{
    delivery::Scope,
    receivers,
    replays::ReplayKey,
    verification::{self, CannotConfirm, Heard, Standing},
};
use pyo3::{exceptions::PyValueError, prelude::*};

use super::{
    Integers, NewArray, Stations,
    agenda::{Agenda, Now},
    counters::DeliveryCounters,
    cpus::{CpuQueues, Flags, Work},
    frame_queue::Reassembled,
    named, one_each,
    per_station::{KnownFrom, StationMap},
    verdicts::Verdicts,
};

#[pyclass]
#[derive(Default)]
pub struct Receivers(receivers::Receivers);

#[pymethods]
impl Receivers {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn set(&mut self, station: u32, pqc: bool, clock_ahead_ns: i64) {
        self.0.set(station, pqc, clock_ahead_ns);
    }
}

#[pyclass]
pub struct Verifier {
    verifier: verification::Verifier,
    now: Now,
    receivers: Py<Receivers>,
    cpus: Py<CpuQueues>,
    counters: Py<DeliveryCounters>,
}

/// Whether they are PQC stations, and the stations.
type Group<'py> = (bool, NewArray<'py, u32>);

#[pymethods]
impl Verifier {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "four parts and four settings")]
    fn new(
        agenda: &Agenda,
        receivers: Py<Receivers>,
        cpus: Py<CpuQueues>,
        counters: Py<DeliveryCounters>,
        max_lead_ns: i64,
        max_age_ns: i64,
        mixed: bool,
        remembered_ns: i64,
    ) -> Self {
        Self {
            verifier: verification::Verifier::new(max_lead_ns, max_age_ns, mixed, remembered_ns),
            now: agenda.now.clone(),
            receivers,
            cpus,
            counters,
        }
    }

    #[expect(clippy::too_many_arguments, reason = "one call for all receivers")]
    fn screen<'py>(
        this: Bound<'py, Self>,
        message: Py<Reassembled>,
        stations: Stations<'py>,
        certificate_hash: &[u8],
        payload: &[u8],
        made_ns: i64,
        filters_on_confirmation: bool,
        revoked_ns: Option<&StationMap>,
        issuer_known_ns: Option<&StationMap>,
    ) -> PyResult<(Check, Vec<Group<'py>>)> {
        let (py, own) = (this.py(), this.borrow());
        let key = ReplayKey::new(certificate_hash, payload);
        let heard = Heard::new(key, made_ns, filters_on_confirmation);
        let standing = Standing {
            revoked_ns: revoked_ns.map(|map| &map.0),
            issuer_known_ns: issuer_known_ns.map(|map| &map.0),
        };
        let (receivers, all) = (&own.receivers.borrow(py).0, stations.as_slice()?);
        let verdicts = (own.verifier).screen(&heard, &standing, (receivers, all), own.now.ns());
        let (mixed, turned_away) = (own.verifier.mixed, &verdicts.stations);
        let group = |pqc: bool| {
            let mut alike = all.to_vec();
            alike.retain(|&station| (!mixed || receivers.is_pqc(station)) == pqc);
            alike.retain(|station| turned_away.binary_search(station).is_err());
            (!alike.is_empty()).then(|| (pqc, PyArray1::from_slice(py, &alike)))
        };
        let groups = match mixed || !turned_away.is_empty() {
            true => [true, false].into_iter().filter_map(group).collect(),
            false => vec![(true, (*stations).clone())],
        };
        let check = Check {
            verifier: this.clone().unbind(),
            message,
            heard,
            verdicts,
        };
        Ok((check, groups))
    }
}

#[pyclass]
pub struct Check {
    verifier: Py<Verifier>,
    message: Py<Reassembled>,
    heard: Heard,
    /// Those so far, until it is concluded.
    verdicts: verification::Verdicts,
}

type Passed<'py> = (Verdicts, NewArray<'py, u32>, NewArray<'py, i64>);

#[pymethods]
impl Check {
    fn charge(
        &mut self,
        stations: Stations,
        valid: Flags,
        work: Work,
        known: Option<&mut KnownFrom>,
        certificate_work: Option<Work>,
        allowances_ns: Option<Integers>,
    ) -> PyResult<()> {
        let (py, own) = (stations.py(), self.verifier.borrow(stations.py()));
        let (mut cpus, now_ns) = (own.cpus.borrow_mut(py), own.now.ns());
        let checked = cpus.verify(
            stations,
            now_ns,
            valid,
            work,
            known,
            certificate_work,
            allowances_ns,
        )?;
        self.verdicts.merge(checked.0);
        Ok(())
    }

    fn conclude(&mut self, py: Python<'_>) -> Verdicts {
        let mut own = self.verifier.borrow_mut(py);
        let now_ns = own.now.ns();
        own.verifier.remember(&self.heard, &self.verdicts, now_ns);
        Verdicts(std::mem::take(&mut self.verdicts))
    }

    fn hand_over<'py>(&mut self, py: Python<'py>, pending: bool) -> Passed<'py> {
        self.heard.pending = pending;
        let done_ns = {
            let own = self.verifier.borrow(py);
            let receivers = &own.receivers.borrow(py).0;
            (own.verifier).hand_over(&mut self.heard, &mut self.verdicts, receivers)
        };
        let stations = PyArray1::from_slice(py, &self.heard.passed);
        (
            self.conclude(py),
            stations,
            PyArray1::from_slice(py, &done_ns),
        )
    }

    #[pyo3(signature = (stations, times_ns, scope = None, /))]
    fn confirm(
        &mut self,
        stations: Stations,
        times_ns: Integers,
        scope: Option<&str>,
    ) -> PyResult<()> {
        self.confirmed(stations, times_ns, scope).map(drop)
    }

    fn confirmed(
        &mut self,
        stations: Stations,
        times_ns: Integers,
        scope: Option<&str>,
    ) -> PyResult<Verdicts> {
        let (py, stations) = (stations.py(), stations.as_slice()?);
        let times_ns = one_each(times_ns.as_slice()?, stations)?.iter().copied();
        let scope = scope.map_or(Ok(Scope::Whole), named)?;
        let own = &mut *self.verifier.borrow_mut(py);
        let (receivers, now_ns) = (&own.receivers.borrow(py).0, own.now.ns());
        let proofs = stations.iter().copied().zip(times_ns);
        let verdicts = (own.verifier)
            .confirm(&mut self.heard, proofs, scope, (receivers, now_ns))
            .map_err(|CannotConfirm(station)| {
                PyValueError::new_err(format!(
                    "station {station} did not accept the message, or has confirmed it already"
                ))
            })?;
        if !verdicts.stations.is_empty() {
            let (flight, counters) = (
                &self.message.get().flight,
                &mut own.counters.borrow_mut(py).0,
            );
            counters.confirm(flight, now_ns, &verdicts, scope, self.heard.pending);
        }
        Ok(Verdicts(verdicts))
    }
}
