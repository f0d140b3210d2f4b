use numpy::PyReadonlyArray1;
use pqv2x_station::{
    delivery::Status,
    requests::{HashedId3, HashedId8, Requests, hashed_id3},
    sets::StationSet,
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};
use rustc_hash::FxHashMap;

use super::{Stations, per_station::KnownFrom, verdicts::Verdicts};

/// The receivers that have checked one certificate.
struct Checkers {
    known: Py<KnownFrom>,
    rejected: Py<KnownFrom>,
    /// Those that will ask for it though they have it.
    wanted_again: StationSet,
}

impl Checkers {
    fn would_ask(&mut self, py: Python<'_>, station: u32) -> bool {
        let has = |checkers: &Py<KnownFrom>| checkers.borrow(py).0.contains(station);
        if !(has(&self.known) || has(&self.rejected)) {
            return true;
        }
        let wants_again = self.wanted_again.contains(station);
        if wants_again {
            self.wanted_again.remove(station);
        }
        wants_again
    }
}

#[pyclass]
pub struct CertificateRequests {
    asks: bool,
    greets: bool,
    requests: Requests,
    by_digest: FxHashMap<HashedId8, Checkers>,
}

#[pymethods]
impl CertificateRequests {
    #[new]
    fn new(asks: bool, greets: bool) -> Self {
        Self {
            asks,
            greets,
            requests: Requests::default(),
            by_digest: FxHashMap::default(),
        }
    }

    fn join(&mut self, station: u32, greets: bool) {
        self.requests.join(station, greets);
    }

    fn leave(&mut self, station: u32) {
        self.requests.leave(station);
    }

    fn acquaint(
        &mut self,
        stations: Stations,
        x_m: PyReadonlyArray1<f64>,
        heading_deg: PyReadonlyArray1<f64>,
    ) -> PyResult<()> {
        let starts = x_m.as_array().into_iter().zip(heading_deg.as_array());
        for (&station, (&x_m, &heading_deg)) in stations.as_slice()?.iter().zip(starts) {
            self.requests.acquaintances.add(station, x_m, heading_deg);
        }
        Ok(())
    }

    fn follow(&mut self, digest: HashedId8, known: Py<KnownFrom>, rejected: Py<KnownFrom>) {
        let checkers = Checkers {
            known,
            rejected,
            wanted_again: StationSet::default(),
        };
        self.by_digest.insert(digest, checkers);
    }

    fn forget_silent(&mut self, since_ns: i64, digests: Vec<HashedId8>) {
        self.requests.forget_silent(since_ns);
        for digest in digests {
            self.by_digest.remove(&digest);
        }
    }

    fn take(
        &mut self,
        py: Python<'_>,
        station: u32,
        digest: &[u8],
        has_room: bool,
    ) -> PyResult<(Vec<HashedId3>, bool)> {
        let mut requests = Vec::new();
        if self.asks && has_room {
            self.requests.answer_for(station, digest.try_into()?);
            let would_ask = |digest: &HashedId8| {
                (self.by_digest.get_mut(digest)).is_none_or(|all| all.would_ask(py, station))
            };
            let wanted = self.requests.take_wanted(station);
            requests.extend(wanted.filter(would_ask).map(hashed_id3));
        }
        Ok((requests, self.requests.take_is_asked(station)))
    }

    fn discard(&mut self, station: u32) {
        drop(self.requests.take_wanted(station));
    }

    fn want_again(&mut self, stations: Stations, digest: HashedId8) -> PyResult<()> {
        for &station in stations.as_slice()?.iter().filter(|_| self.asks) {
            if let Some(checkers) = self.by_digest.get_mut(&digest) {
                checkers.wanted_again.insert(station);
            }
            self.requests.want(station, digest);
        }
        Ok(())
    }

    fn hear(
        &mut self,
        verdicts: &Verdicts,
        sender: u32,
        digest: Option<&[u8]>,
        requests: Vec<PyBackedBytes>,
        now_ns: i64,
    ) -> PyResult<()> {
        for request in requests.iter().filter(|_| self.asks) {
            self.requests.hear_request(request, &verdicts.0.stations);
        }
        let Some(digest) = digest.filter(|_| self.asks || self.greets) else {
            return Ok(());
        };
        let lacking: Vec<_> = verdicts.0.stations_with(Status::NoCertificate).collect();
        let digest = digest.try_into()?;
        for &station in lacking.iter().filter(|_| self.asks) {
            self.requests.want(station, digest);
        }
        if self.greets && !lacking.is_empty() {
            (self.requests).hear_unknown(sender, digest, &lacking, now_ns);
        }
        Ok(())
    }

    fn hear_certificate(
        &mut self,
        stations: Stations,
        sender: u32,
        digest: &[u8],
        known: &KnownFrom,
        rejected: &KnownFrom,
    ) -> PyResult<()> {
        if self.greets {
            let mut strangers = stations.as_slice()?.to_vec();
            strangers.retain(|&each| !(known.0.contains(each) || rejected.0.contains(each)));
            if !strangers.is_empty() {
                self.requests.greet(sender, digest.try_into()?, &strangers);
            }
        }
        Ok(())
    }
}
