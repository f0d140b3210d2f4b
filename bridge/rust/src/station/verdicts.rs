use numpy::PyArray1;
use pqv2x_station::{
    NEVER,
    delivery::{Status, Verdict},
};
use pyo3::{exceptions::PyValueError, prelude::*};

use super::{Integers, NewArray, Stations, named, one_each};

/// What each receiver made of one message.
#[pyclass]
pub struct Verdicts {
    /// In rising order.
    pub stations: Vec<u32>,
    pub each: Vec<Verdict>,
    /// Empty until one of them confirms it.
    confirmed: Vec<bool>,
}

impl Verdicts {
    pub fn of(stations: &[u32], each: Vec<Verdict>) -> Self {
        Self {
            stations: stations.into(),
            each,
            confirmed: Vec::new(),
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (u32, &Verdict)> {
        self.stations.iter().copied().zip(&self.each)
    }

    pub fn with(&self, status: Status) -> Vec<u32> {
        let mut alike = (self.pairs().filter(|(_, each)| each.status == status)).peekable();
        let mut found = Vec::with_capacity(alike.peek().map_or(0, |_| self.each.len()));
        found.extend(alike.map(|(station, _)| station));
        found
    }

    pub fn leave_out(&mut self, rising: &[u32]) {
        let kept = (self.pairs()).filter(|(station, _)| rising.binary_search(station).is_err());
        (self.stations, self.each) = kept.map(|(station, each)| (station, *each)).unzip();
    }

    /// Stations mostly come in rising order, so it looks `after` the last one's place first.
    fn place_of(&self, station: u32, after: usize) -> PyResult<usize> {
        let (before, rest) = self.stations.split_at(after);
        let is_it = |&each: &u32| each == station;
        (rest.iter().position(is_it).map(|place| after + place))
            .or_else(|| before.iter().position(is_it))
            .ok_or_else(|| PyValueError::new_err(format!("station {station} did not receive it")))
    }
}

#[pymethods]
impl Verdicts {
    #[new]
    fn new(stations: Stations, status: &str, now_ns: i64) -> PyResult<Self> {
        let (stations, verdict) = (
            stations.as_slice()?,
            Verdict::uncharged(named(status)?, now_ns),
        );
        Ok(Self::of(stations, vec![verdict; stations.len()]))
    }

    fn __contains__(&self, station: u32) -> bool {
        self.stations.binary_search(&station).is_ok()
    }

    fn __len__(&self) -> usize {
        self.stations.len()
    }

    fn update(&mut self, some: &Self) -> PyResult<()> {
        let mut place = 0;
        for (station, verdict) in some.pairs() {
            place = self.place_of(station, place)?;
            self.each[place] = *verdict;
        }
        Ok(())
    }

    fn restate(&mut self, stations: Stations, status: &str) -> PyResult<()> {
        let (status, mut place) = (named(status)?, 0);
        for &station in stations.as_slice()? {
            place = self.place_of(station, place)?;
            self.each[place].status = status;
        }
        Ok(())
    }

    fn stations_with<'py>(&self, py: Python<'py>, status: &str) -> PyResult<NewArray<'py, u32>> {
        Ok(PyArray1::from_slice(py, &self.with(named(status)?)))
    }

    fn accepted_ns<'py>(&self, py: Python<'py>) -> NewArray<'py, i64> {
        let mut times_ns = Vec::with_capacity(self.each.len());
        let accepted = (self.each.iter()).filter(|each| each.status == Status::Accepted);
        times_ns.extend(accepted.map(|each| each.done_ns));
        PyArray1::from_slice(py, &times_ns)
    }

    fn rows(&self) -> Vec<(u32, &'static str, i64, i64)> {
        (self.pairs())
            .map(|(station, each)| (station, each.status.into(), each.done_ns, each.charged_ns))
            .collect()
    }

    fn confirm(&mut self, stations: Stations, times_ns: Integers, whole: bool) -> PyResult<Self> {
        let stations = stations.as_slice()?;
        let times_ns = one_each(times_ns.as_slice()?, stations)?;
        self.confirmed.resize(self.each.len(), false);
        let mut place = 0;
        let mut now = Self::of(&[], Vec::with_capacity(stations.len()));
        now.stations.reserve(stations.len());
        for (&station, &done_ns) in stations.iter().zip(times_ns) {
            place = self.place_of(station, place)?;
            let accepted = matches!(
                self.each[place].status,
                Status::Accepted | Status::Pending | Status::Duplicate
            );
            if !accepted || std::mem::replace(&mut self.confirmed[place], whole) {
                return Err(PyValueError::new_err(format!(
                    "station {station} did not accept the message, or has confirmed it already"
                )));
            }
            if done_ns != NEVER {
                now.stations.push(station);
                now.each.push(Verdict::uncharged(Status::Accepted, done_ns));
            }
        }
        if !now.stations.is_sorted() {
            let mut pairs: Vec<_> = now.stations.into_iter().zip(now.each).collect();
            pairs.sort_by_key(|(station, _)| *station);
            (now.stations, now.each) = pairs.into_iter().unzip();
        }
        Ok(now)
    }
}
