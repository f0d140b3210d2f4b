//! Charges operations to processors, and keeps a row for each.

use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1};
use pqv2x_station::{
    NEVER,
    checking::Check,
    processors::{self, Job, Step},
};
use pyo3::{PyTraverseError, PyVisit, exceptions::PyValueError, intern, prelude::*};

use super::{
    Integers, NewIntegers, Stations,
    checks::{Checks, StationMap},
    take_rows,
};
use crate::meter::Operation;

type Work<'py> = Vec<Bound<'py, Operation>>;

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
    fn price_number(&mut self, operation: &Bound<Operation>) -> PyResult<usize> {
        let (py, operation) = (operation.py(), operation.borrow());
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

    fn price_numbers(&mut self, work: &Work) -> PyResult<Vec<usize>> {
        work.iter().map(|each| self.price_number(each)).collect()
    }

    fn job<'a>(&self, now_ns: i64, prices: impl IntoIterator<Item = &'a usize>) -> Job {
        let steps = prices.into_iter().map(|&number| self.prices[number].step);
        Job::new(now_ns, steps.collect())
    }

    fn record(
        &mut self,
        now_ns: i64,
        (work, prices): (&Work, &[usize]),
        totals_ns: &[i64],
        runs: i64,
    ) {
        if runs == 0 {
            return;
        }
        for ((operation, &price), &total_ns) in work.iter().zip(prices).zip(totals_ns) {
            // If it is charged again, it was not run again.
            let host_ns = operation.borrow_mut().host_ns.take();
            (self.rows).push([now_ns, price as i64, host_ns.unwrap_or(-1), total_ns, runs]);
        }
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

    fn backlog_ns(&self, station: u32, now_ns: i64) -> i64 {
        self.processors.backlog_ns(station, now_ns)
    }

    /// Returns when the work is done, and the time charged.
    fn run_own(&mut self, station: u32, now_ns: i64, work: Work) -> PyResult<(i64, i64)> {
        let prices = self.price_numbers(&work)?;
        let mut job = self.job(now_ns, &prices);
        let completion = self.processors.run_own(station, &mut job);
        let completion = completion.ok_or_else(|| PyValueError::new_err("no such station"))?;
        self.record(now_ns, (&work, &prices), &job.step_totals_ns, job.runs);
        Ok((completion.done_ns, completion.charged_ns))
    }

    /// Returns each station's completion (NEVER if refused) and charge.
    fn run_checks<'py>(
        &mut self,
        stations: Stations<'py>,
        now_ns: i64,
        work: Work,
        repeats: Option<Integers>,
    ) -> PyResult<(NewIntegers<'py>, NewIntegers<'py>)> {
        let prices = self.price_numbers(&work)?;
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
        let py = stations.py();
        Ok((done_ns.into_pyarray(py), charged_ns.into_pyarray(py)))
    }

    /// Does a `security.reception.Task` at each station.
    fn check_message(
        &mut self,
        stations: Stations,
        now_ns: i64,
        task: &Bound<PyAny>,
        allowances_ns: Option<Integers>,
    ) -> PyResult<Checks> {
        let py = task.py();
        let holders: Option<PyReadonlyArray1<bool>> =
            task.getattr(intern!(py, "holders"))?.extract()?;
        let holders = holders.as_ref().map(|all| all.as_slice()).transpose()?;
        let first: Work = match holders {
            Some(_) => task.getattr(intern!(py, "certificate_work"))?.extract()?,
            None => Vec::new(),
        };
        let work: Work = task.getattr(intern!(py, "work"))?.extract()?;
        let (first_prices, prices) = (self.price_numbers(&first)?, self.price_numbers(&work)?);
        let mut known_from_ns: Option<PyRefMut<StationMap>> =
            task.getattr(intern!(py, "known_from_ns"))?.extract()?;
        let mut check = Check {
            now_ns,
            valid: task.getattr(intern!(py, "valid"))?.is_truthy()?,
            known_from_ns: known_from_ns.as_mut().map(|map| &mut map.0),
            certificate_and_message: self.job(now_ns, first_prices.iter().chain(&prices)),
            message_only: self.job(now_ns, &prices),
        };
        let allowances_ns = allowances_ns.as_ref().map(Integers::as_slice).transpose()?;
        let stations = stations.as_slice()?.to_vec();
        let receptions = (stations.iter().enumerate())
            .map(|(index, station)| {
                let is_given = holders.is_some_and(|all| all[index]);
                let allowance_ns = allowances_ns.map_or(NEVER, |all| all[index]);
                check.at(&mut self.processors, *station, is_given, allowance_ns)
            })
            .collect();

        let (mut alone, both) = (check.message_only, check.certificate_and_message);
        let (first_ns, then_ns) = both.step_totals_ns.split_at(first.len());
        for (total_ns, more_ns) in alone.step_totals_ns.iter_mut().zip(then_ns) {
            *total_ns += more_ns;
        }
        self.record(now_ns, (&first, &first_prices), first_ns, both.runs);
        let runs = alone.runs + both.runs;
        self.record(now_ns, (&work, &prices), &alone.step_totals_ns, runs);
        Ok(Checks {
            stations,
            receptions,
        })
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
