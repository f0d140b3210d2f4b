//! Charges operations to processors, and keeps a row for each.

use std::borrow::Borrow;

use numpy::{IntoPyArray, PyArray2};
use pqv2x_station::{
    NEVER,
    checking::Check,
    delivery::Reception,
    processors::{self, Job, PerStep, Step},
    sets::KnownFrom,
};
use pyo3::{PyTraverseError, PyVisit, exceptions::PyValueError, prelude::*};

use super::{Integers, NewIntegers, Stations, take_rows};
use crate::meter::Operation;

/// What checking one message takes, and what it finds.
pub struct Task<'a> {
    pub valid: bool,
    pub work: &'a [Operation],
    /// Paid first, and once, by the `holders`: those to whom this message gives the certificate.
    pub certificate_work: &'a [Operation],
    pub known_from_ns: Option<&'a mut KnownFrom>,
    pub holders: Option<&'a [bool]>,
    /// The longest backlog at which each station takes the check.
    pub allowances_ns: Option<&'a [i64]>,
}

/// Nanoseconds: the time, then the price's number, the host's time or -1, the total charge, and runs.
type Row = [i64; 5];

struct Price {
    algorithm: String,
    operation: String,
    step: Step,
}

#[pyclass]
pub struct Processors {
    processors: processors::Processors,
    /// Called once for each algorithm and operation.
    ask_price: Py<PyAny>,
    /// In the order of asking. A run has a handful.
    prices: Vec<Price>,
    rows: Vec<Row>,
}

impl Processors {
    fn price_number(&mut self, py: Python, operation: &Operation) -> PyResult<usize> {
        let (algorithm, name) = (&*operation.algorithm, &*operation.name);
        let matches = |price: &Price| price.operation == name && price.algorithm == algorithm;
        if let Some(number) = self.prices.iter().position(matches) {
            return Ok(number);
        }
        let cost = self.ask_price.bind(py).call1((algorithm, name))?;
        let (mean_ns, sd_ns, accelerated) = cost.extract()?;
        self.prices.push(Price {
            algorithm: algorithm.into(),
            operation: name.into(),
            step: Step::new(mean_ns, sd_ns, accelerated),
        });
        Ok(self.prices.len() - 1)
    }

    fn price_numbers(
        &mut self,
        py: Python,
        work: &[impl Borrow<Operation>],
    ) -> PyResult<PerStep<usize>> {
        (work.iter())
            .map(|each| self.price_number(py, each.borrow()))
            .collect()
    }

    fn job<'a>(&self, now_ns: i64, prices: impl IntoIterator<Item = &'a usize>) -> Job {
        let steps = prices.into_iter().map(|&number| self.prices[number].step);
        Job::new(now_ns, steps.collect())
    }

    fn record(
        &mut self,
        now_ns: i64,
        (work, prices): (&[impl Borrow<Operation>], &[usize]),
        totals_ns: &[i64],
        runs: i64,
    ) {
        if runs == 0 {
            return;
        }
        for ((operation, &price), &total_ns) in work.iter().zip(prices).zip(totals_ns) {
            let host_ns = operation.borrow().take_host_ns();
            (self.rows).push([now_ns, price as i64, host_ns, total_ns, runs]);
        }
    }

    /// Returns when the work is done, and the time charged.
    pub fn charge_own(
        &mut self,
        py: Python,
        station: u32,
        now_ns: i64,
        work: &[impl Borrow<Operation>],
    ) -> PyResult<(i64, i64)> {
        let prices = self.price_numbers(py, work)?;
        let mut job = self.job(now_ns, &prices);
        let completion = self.processors.run_own(station, &mut job);
        let completion = completion.ok_or_else(|| PyValueError::new_err("no such station"))?;
        self.record(now_ns, (work, &prices), &job.step_totals_ns, job.runs);
        Ok((completion.done_ns, completion.charged_ns))
    }

    pub fn check_message(
        &mut self,
        py: Python,
        stations: &[u32],
        now_ns: i64,
        task: Task,
    ) -> PyResult<Vec<Reception>> {
        let first = task.holders.map_or(&[][..], |_| task.certificate_work);
        let first_prices = self.price_numbers(py, first)?;
        let prices = self.price_numbers(py, task.work)?;
        let mut check = Check {
            now_ns,
            valid: task.valid,
            known_from_ns: task.known_from_ns,
            certificate_and_message: self.job(now_ns, first_prices.iter().chain(&prices)),
            message_only: self.job(now_ns, &prices),
        };
        let receptions = (stations.iter().enumerate())
            .map(|(index, station)| {
                let is_given = task.holders.is_some_and(|all| all[index]);
                let allowance_ns = task.allowances_ns.map_or(NEVER, |all| all[index]);
                check.at(&mut self.processors, *station, is_given, allowance_ns)
            })
            .collect();

        let (mut alone, both) = (check.message_only, check.certificate_and_message);
        let (first_ns, then_ns) = both.step_totals_ns.split_at(first.len());
        for (total_ns, more_ns) in alone.step_totals_ns.iter_mut().zip(then_ns) {
            *total_ns += more_ns;
        }
        self.record(now_ns, (first, &first_prices), first_ns, both.runs);
        let runs = alone.runs + both.runs;
        self.record(now_ns, (task.work, &prices), &alone.step_totals_ns, runs);
        Ok(receptions)
    }
}

#[pymethods]
impl Processors {
    #[new]
    fn new(cores: usize, queue_limit: usize, ask_price: Py<PyAny>) -> Self {
        Self {
            processors: processors::Processors::new(cores, queue_limit),
            ask_price,
            prices: Vec::new(),
            rows: Vec::new(),
        }
    }

    fn add(&mut self, station: u32, seed: u64) {
        self.processors.add(station, seed);
    }

    fn remove(&mut self, station: u32) {
        self.processors.remove(station);
    }

    pub fn backlog_ns(&self, station: u32, now_ns: i64) -> i64 {
        self.processors.backlog_ns(station, now_ns)
    }

    fn run_own(
        &mut self,
        py: Python,
        station: u32,
        now_ns: i64,
        work: Vec<Bound<Operation>>,
    ) -> PyResult<(i64, i64)> {
        let work: Vec<_> = work.iter().map(Bound::get).collect();
        self.charge_own(py, station, now_ns, &work)
    }

    /// Returns each station's completion (NEVER if refused) and charge.
    fn run_checks<'py>(
        &mut self,
        stations: Stations<'py>,
        now_ns: i64,
        work: Vec<Bound<Operation>>,
        repeats: Option<Integers>,
    ) -> PyResult<(NewIntegers<'py>, NewIntegers<'py>)> {
        let (py, work): (_, Vec<_>) = (stations.py(), work.iter().map(Bound::get).collect());
        let prices = self.price_numbers(py, &work)?;
        let mut job = self.job(now_ns, &prices);
        let repeats = repeats.as_ref().map(Integers::as_slice).transpose()?;
        let (done_ns, charged_ns): (Vec<_>, Vec<_>) = (stations.as_slice()?.iter().enumerate())
            .map(|(index, station)| {
                let repeats = repeats.map_or(1, |all| all[index]);
                (self.processors)
                    .run_check(*station, &mut job, repeats, NEVER)
                    .map_or((NEVER, 0), |ended| (ended.done_ns, ended.charged_ns))
            })
            .unzip();
        self.record(now_ns, (&work, &prices), &job.step_totals_ns, job.runs);
        Ok((done_ns.into_pyarray(py), charged_ns.into_pyarray(py)))
    }

    fn take_rows<'py>(&mut self, py: Python<'py>, least: usize) -> Bound<'py, PyArray2<i64>> {
        take_rows(py, &mut self.rows, least)
    }

    #[getter]
    fn core_busy_ns(&self) -> i64 {
        self.processors.core_busy_ns
    }

    #[getter]
    fn drops(&self) -> u64 {
        self.processors.drops
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.ask_price)
    }
}
