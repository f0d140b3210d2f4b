//! Charges operations to processors, and keeps a row for each.

use std::{
    borrow::Cow,
    sync::atomic::{AtomicI64, Ordering::Relaxed},
};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pqv2x_station::{
    NEVER,
    checking::Check,
    cpus::{Cpus, Job, PerStep, Step},
    verification,
};
use pyo3::{
    exceptions::{PyLookupError, PyValueError},
    prelude::*,
    types::PyList,
};
use smallvec::SmallVec;

use super::{
    Integers, NewArray, Stations, named, new_array, one_each, per_station::KnownFrom,
    verdicts::Verdicts,
};

/// In place of a time on this host, for an operation that was not run.
const UNTIMED: i64 = -1;

/// Every message makes several operations, so their names stay off the heap.
type Name = SmallVec<[u8; 32]>;

/// One cryptographic call, under the names that device profiles give its cost.
#[pyclass(frozen)]
pub struct Operation {
    algorithm: Name,
    name: Name,
    host_ns: AtomicI64,
}

#[pymethods]
impl Operation {
    #[new]
    #[pyo3(signature = (algorithm, name, host_ns = UNTIMED))]
    fn new(algorithm: &str, name: &str, host_ns: i64) -> Self {
        Self {
            algorithm: Name::from_slice(algorithm.as_bytes()),
            name: Name::from_slice(name.as_bytes()),
            host_ns: host_ns.into(),
        }
    }

    #[getter]
    fn algorithm(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.algorithm)
    }

    #[getter]
    fn name(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.name)
    }

    #[getter]
    fn host_ns(&self) -> i64 {
        self.host_ns.load(Relaxed)
    }

    #[setter]
    fn set_host_ns(&self, host_ns: i64) {
        self.host_ns.store(host_ns, Relaxed);
    }
}

/// A list of `Operation`s.
pub(super) type Work<'a, 'py> = &'a Bound<'py, PyList>;

/// Each operation's number among the prices, and its time on this host.
type Priced = PerStep<(usize, i64)>;

/// One answer for all receivers, or one for each.
#[derive(FromPyObject)]
pub(super) enum Flags<'py> {
    All(bool),
    Each(PyReadonlyArray1<'py, bool>),
}

impl Flags<'_> {
    fn reader(&self, stations: &[u32]) -> PyResult<impl Fn(usize) -> bool + use<'_>> {
        let (all, each) = match self {
            Self::All(all) => (*all, &[][..]),
            Self::Each(each) => (false, one_each(each.as_slice()?, stations)?),
        };
        Ok(move |index| each.get(index).copied().unwrap_or(all))
    }
}

struct Price {
    algorithm: String,
    operation: String,
    by_device: Vec<Step>,
    /// A bit for each kind of device that has been charged it.
    charged_on: u8,
}

#[pyclass]
pub struct CpuQueues {
    cpus: Cpus,
    /// How many kinds of device the run has.
    devices: usize,
    /// A run has only a few.
    prices: Vec<Price>,
    /// Row after row: the time, the price's number, the host's time, the total charge, and runs.
    cells: Vec<i64>,
}

impl CpuQueues {
    fn price_number(&self, operation: &Operation) -> Option<usize> {
        (self.prices.iter()).position(|price| {
            *price.operation.as_bytes() == *operation.name
                && *price.algorithm.as_bytes() == *operation.algorithm
        })
    }

    /// Work that is charged again was not run again, so its time on this host is taken only once.
    /// If any operation has no price, it raises LookupError and takes nothing.
    fn priced<const N: usize>(&self, lists: [Option<Work>; N]) -> PyResult<[Priced; N]> {
        let mut found = lists.map(|_| PerStep::new());
        for (list, found) in lists.iter().zip(&mut found) {
            for item in list.iter().flat_map(|list| list.iter()) {
                let operation = item.cast_into::<Operation>()?;
                let unpriced = || PyLookupError::new_err("an operation has no price");
                let number = self.price_number(operation.get()).ok_or_else(unpriced)?;
                found.push((number, operation));
            }
        }
        Ok(found.map(|each| {
            (each.iter())
                .map(|(number, operation)| {
                    (*number, operation.get().host_ns.swap(UNTIMED, Relaxed))
                })
                .collect()
        }))
    }

    fn job<'a>(&self, now_ns: i64, work: impl Iterator<Item = &'a (usize, i64)> + Clone) -> Job {
        let mut steps = PerStep::new();
        for device in 0..self.devices {
            steps.extend((work.clone()).map(|&(price, _)| self.prices[price].by_device[device]));
        }
        Job::new(now_ns, steps, self.devices)
    }

    fn record(&mut self, now_ns: i64, work: &Priced, totals_ns: &[i64], runs: i64, on: u8) {
        for (&(price, host_ns), &total_ns) in work.iter().zip(totals_ns).filter(|_| runs > 0) {
            self.prices[price].charged_on |= on;
            (self.cells).extend([now_ns, price as i64, host_ns, total_ns, runs]);
        }
    }
}

#[pymethods]
impl CpuQueues {
    #[new]
    #[pyo3(signature = (cores, queue_limit, devices = 1))]
    fn new(cores: usize, queue_limit: usize, devices: usize) -> Self {
        Self {
            devices,
            cpus: Cpus::new(cores, queue_limit),
            prices: Vec::new(),
            cells: Vec::new(),
        }
    }

    fn add_price(
        &mut self,
        names: (String, String),
        by_device: Vec<(f64, f64, String)>,
    ) -> PyResult<()> {
        let steps = (by_device.iter())
            .map(|(mean_ns, sd_ns, unit)| Ok(Step::new(*mean_ns, *sd_ns, named(unit)?)));
        self.prices.push(Price {
            algorithm: names.0,
            operation: names.1,
            by_device: steps.collect::<PyResult<_>>()?,
            charged_on: 0,
        });
        Ok(())
    }

    fn charged_on(&self) -> Vec<u32> {
        self.prices
            .iter()
            .map(|price| price.charged_on.into())
            .collect()
    }

    #[pyo3(signature = (station, seed, device = 0))]
    fn add(&mut self, station: u32, seed: u64, device: usize) {
        self.cpus.add(station, seed, device);
    }

    fn remove(&mut self, station: u32) {
        self.cpus.remove(station);
    }

    fn backlog_ns(&self, station: u32, now_ns: i64) -> i64 {
        self.cpus.backlog_ns(station, now_ns)
    }

    fn backlogs_ns<'py>(
        &self,
        stations: Stations<'py>,
        now_ns: i64,
    ) -> PyResult<NewArray<'py, i64>> {
        let each =
            (stations.as_slice()?.iter()).map(|&station| self.cpus.backlog_ns(station, now_ns));
        Ok(new_array(stations.py(), each))
    }

    fn full_backlog_ns(&self, station: u32, since_ns: i64, now_ns: i64) -> i64 {
        self.cpus.full_backlog_ns(station, since_ns, now_ns)
    }

    fn charged_ns<'py>(&self, stations: Stations<'py>) -> PyResult<NewArray<'py, i64>> {
        let each = (stations.as_slice()?.iter()).map(|&station| self.cpus.charged_ns(station));
        Ok(each.collect::<Vec<_>>().into_pyarray(stations.py()))
    }

    fn run_own(&mut self, station: u32, now_ns: i64, work: Work) -> PyResult<(i64, i64)> {
        let [work] = self.priced([Some(work)])?;
        let mut job = self.job(now_ns, work.iter());
        let absent = || PyValueError::new_err(format!("station {station} is not in the run"));
        let completion = self.cpus.run_own(station, &mut job).ok_or_else(absent)?;
        self.record(now_ns, &work, &job.step_totals_ns, job.runs, job.ran_on);
        Ok((completion.done_ns, completion.charged_ns))
    }

    #[pyo3(signature = (stations, now_ns, work, repeats, admitted = false))]
    fn run_checks<'py>(
        &mut self,
        stations: Stations<'py>,
        now_ns: i64,
        work: Work,
        repeats: Option<Integers>,
        admitted: bool,
    ) -> PyResult<(NewArray<'py, i64>, NewArray<'py, i64>)> {
        let (py, stations) = (stations.py(), stations.as_slice()?);
        let repeats = repeats.as_ref().map(Integers::as_slice).transpose()?;
        let repeats = repeats.map(|all| one_each(all, stations)).transpose()?;
        let [work] = self.priced([Some(work)])?;
        let mut job = self.job(now_ns, work.iter());
        let (done_ns, charged_ns): (Vec<i64>, Vec<i64>) = (stations.iter().enumerate())
            .map(|(index, station)| {
                let repeats = repeats.map_or(1, |all| all[index]);
                let ended = match admitted {
                    true => self.cpus.run_admitted(*station, &mut job, repeats),
                    false => self.cpus.run_check(*station, &mut job, repeats, NEVER),
                };
                ended.map_or((NEVER, 0), |ended| (ended.done_ns, ended.charged_ns))
            })
            .unzip();
        self.record(now_ns, &work, &job.step_totals_ns, job.runs, job.ran_on);
        let as_array = |times_ns| PyArray1::from_slice(py, times_ns);
        Ok((as_array(&done_ns), as_array(&charged_ns)))
    }

    fn run_rest<'py>(
        &mut self,
        stations: Stations<'py>,
        now_ns: i64,
        work: Work,
        repeats: Integers,
        from_ns: Option<Integers>,
    ) -> PyResult<NewArray<'py, i64>> {
        let (py, stations) = (stations.py(), stations.as_slice()?);
        let repeats = one_each(repeats.as_slice()?, stations)?;
        let mut done_ns = match &from_ns {
            Some(from_ns) => one_each(from_ns.as_slice()?, stations)?.to_vec(),
            None => vec![now_ns; stations.len()],
        };
        let [work] = self.priced([Some(work)])?;
        let mut job = self.job(now_ns, work.iter());
        for ((&station, &repeats), done_ns) in stations.iter().zip(repeats).zip(&mut done_ns) {
            let ended = self.cpus.run_admitted(station, &mut job, repeats);
            *done_ns = ended.map_or(NEVER, |ended| ended.done_ns.max(*done_ns));
        }
        self.record(now_ns, &work, &job.step_totals_ns, job.runs, job.ran_on);
        Ok(PyArray1::from_slice(py, &done_ns))
    }

    #[expect(clippy::too_many_arguments, reason = "one call for all receivers")]
    pub(super) fn verify(
        &mut self,
        stations: Stations,
        now_ns: i64,
        valid: Flags,
        work: Work,
        mut known: Option<&mut KnownFrom>,
        certificate_work: Option<Work>,
        allowances_ns: Option<Integers>,
    ) -> PyResult<Verdicts> {
        let stations = stations.as_slice()?;
        let (valid, is_attached) = (valid.reader(stations)?, certificate_work.is_some());
        let [certificate_work, work] = self.priced([certificate_work, Some(work)])?;
        let allowances_ns = allowances_ns.as_ref().map(Integers::as_slice).transpose()?;
        if let Some(known) = &mut known {
            known.0.hear(stations);
        }
        let mut check = Check {
            now_ns,
            known_from_ns: known.as_mut().map(|known| &mut known.0),
            certificate_and_message: self.job(now_ns, certificate_work.iter().chain(&work)),
            message_only: self.job(now_ns, work.iter()),
        };
        let each = (stations.iter().enumerate())
            .map(|(n, &station)| {
                let allowance_ns = allowances_ns.map_or(NEVER, |all| all[n]);
                check.at(&mut self.cpus, station, is_attached, valid(n), allowance_ns)
            })
            .collect();

        let (mut alone, both) = (check.message_only, check.certificate_and_message);
        let (first_ns, then_ns) = both.step_totals_ns.split_at(certificate_work.len());
        for (total_ns, more_ns) in alone.step_totals_ns.iter_mut().zip(then_ns) {
            *total_ns += more_ns;
        }
        self.record(now_ns, &certificate_work, first_ns, both.runs, both.ran_on);
        let (runs, ran_on) = (alone.runs + both.runs, alone.ran_on | both.ran_on);
        self.record(now_ns, &work, &alone.step_totals_ns, runs, ran_on);
        let stations = stations.into();
        Ok(Verdicts(verification::Verdicts { stations, each }))
    }

    fn take_cells<'py>(&mut self, py: Python<'py>) -> NewArray<'py, i64> {
        std::mem::take(&mut self.cells).into_pyarray(py)
    }

    #[getter]
    fn core_busy_ns(&self) -> i64 {
        self.cpus.busy.cores_ns
    }

    fn busy_ns(&self, station: u32) -> (i64, i64) {
        self.cpus.busy_ns(station)
    }

    #[getter]
    fn drops(&self) -> u64 {
        self.cpus.drops
    }
}
