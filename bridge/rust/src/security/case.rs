//! One message under a known certificate: who turns it away, and what checking it costs the rest.

use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pqv2x_security::directory::Entry;
use pqv2x_station::{
    delivery::{Reception, status},
    sets::KnownFrom,
};
use pyo3::{
    PyTraverseError, PyVisit, intern,
    prelude::*,
    types::{PyBytes, PyString},
};

use super::{baseline, wire::Message};
use crate::{
    imports,
    meter::{Operation, Stopwatch},
    station::processors::{Processors, Task},
};

/// What `security.verifier.Rules` says.
#[derive(FromPyObject)]
pub struct Rules {
    pub receivers: Py<PyAny>,
    processors: Py<Processors>,
    stopwatch: Py<Stopwatch>,
    allowances_ns: Option<Py<PyAny>>,
    clock_start_ns: i64,
    pub max_age_ns: i64,
    pub clock_error_ns: i64,
    pub unsecured: bool,
    mixed: bool,
    lists_newcomers: bool,
}

impl Rules {
    pub fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.receivers)?;
        visit.call(&self.processors)?;
        visit.call(&self.allowances_ns)
    }
}

#[derive(FromPyObject)]
pub struct Scheme {
    #[pyo3(item(0))]
    pub object: Py<PyAny>,
    #[pyo3(item(1))]
    pub uses_certificates: bool,
    #[pyo3(item(2))]
    pub deferred: bool,
    #[pyo3(item(3))]
    pub quantum_safe: bool,
    #[pyo3(item(0), from_py_with = baseline::Verifier::of)]
    baseline: Option<baseline::Verifier>,
}

#[derive(Default)]
pub struct Findings {
    certificate: Option<Py<PyAny>>,
    baseline_key: baseline::CertifiedKey,
    /// For legacy receivers, then PQC ones: the verdict, reached once, and the work that each pays.
    trust: [Option<(bool, Vec<Operation>)>; 2],
}

pub struct Case<'a, 'py> {
    pub rules: &'a Rules,
    pub schemes: &'a [Scheme],
    pub message: &'a Bound<'py, Message>,
    pub scheme: &'a Scheme,
    /// None if the scheme has no certificates.
    pub entry: Option<&'a mut Entry<Findings>>,
    pub sender: u32,
    pub now_ns: i64,
}

impl<'py> Case<'_, 'py> {
    pub fn newcomers(&self, stations: &[u32], holders: Option<&[bool]>) -> Vec<u32> {
        let (Some(entry), Some(holders), true) = (&self.entry, holders, self.rules.lists_newcomers)
        else {
            return Vec::new();
        };
        (stations.iter().zip(holders))
            .filter(|&(station, holds)| *holds && !entry.known_from_ns.contains(*station))
            .map(|(station, _)| *station)
            .collect()
    }

    /// Turns away stale messages, and repeats at the `earlier` receivers, for free.
    pub fn check(
        &mut self,
        stations: &[u32],
        holders: Option<&[bool]>,
        earlier: Option<&[u32]>,
    ) -> PyResult<Vec<Reception>> {
        let (py, rules) = (self.message.py(), self.rules);
        let made_ns = self.message.get().fields(py).made_ns;
        let age_ns = (rules.clock_start_ns + self.now_ns - made_ns).abs();
        if age_ns + rules.clock_error_ns <= rules.max_age_ns && earlier.is_none() && !rules.mixed {
            return self.check_alike(stations, holders, true);
        }
        let clocks_ns: Vec<i64> = self.ask(intern!(py, "clocks_ns"), stations)?;
        let is_pqc: Vec<bool> = self.ask(intern!(py, "pqc"), stations)?;
        let mut receptions = vec![Reception::uncharged(status::STALE, self.now_ns); stations.len()];
        let mut groups = [Vec::new(), Vec::new()];
        for (index, station) in stations.iter().enumerate() {
            if (clocks_ns[index] - made_ns).abs() > rules.max_age_ns {
                continue;
            }
            match earlier.is_some_and(|all| all.contains(station)) {
                true => receptions[index].status = status::DUPLICATE,
                false => groups[usize::from(is_pqc[index])].push(index),
            }
        }
        for pqc in [true, false] {
            let group = &groups[usize::from(pqc)];
            if group.is_empty() {
                continue;
            }
            let held = holders.map(|all| pick(all, group));
            let found = self.check_alike(&pick(stations, group), held.as_deref(), pqc)?;
            for (&index, reception) in group.iter().zip(found) {
                receptions[index] = reception;
            }
        }
        Ok(receptions)
    }

    /// The answer of one of the methods of `Receivers` that take stations.
    pub fn ask<T: Element + Copy>(
        &self,
        method: &Bound<'py, PyString>,
        stations: &[u32],
    ) -> PyResult<Vec<T>> {
        let py = method.py();
        let stations = PyArray1::from_slice(py, stations);
        let answer = (self.rules.receivers.bind(py)).call_method1(method, (stations,))?;
        Ok(answer.extract::<PyReadonlyArray1<T>>()?.to_vec()?)
    }

    pub fn certificate(&mut self) -> PyResult<Bound<'py, PyAny>> {
        let py = self.message.py();
        let Some(entry) = &mut self.entry else {
            return imports::no_certificate(py).cloned();
        };
        if let Some(made) = &entry.findings.certificate {
            return Ok(made.bind(py).clone());
        }
        let made = imports::certificate_of(py)?.call1((PyBytes::new(py, &entry.encoded),))?;
        entry.findings.certificate = Some(made.clone().unbind());
        Ok(made)
    }

    /// For stations that are all PQC, or all legacy.
    fn check_alike(
        &mut self,
        stations: &[u32],
        holders: Option<&[bool]>,
        pqc: bool,
    ) -> PyResult<Vec<Reception>> {
        let (py, rules) = (self.message.py(), self.rules);
        let trusted = self.trust(pqc)?;
        let (valid, work) = match trusted {
            true => self.verify(pqc)?,
            false => (false, Vec::new()),
        };
        let allowances_ns = (rules.allowances_ns.as_ref())
            .map(|ask| {
                let answer = ask.call1(py, (self.sender, PyArray1::from_slice(py, stations)))?;
                PyResult::Ok(answer.extract::<PyReadonlyArray1<i64>>(py)?.to_vec()?)
            })
            .transpose()?;
        let mut task = Task {
            valid,
            work: &work,
            certificate_work: &[],
            known_from_ns: None,
            holders,
            allowances_ns: allowances_ns.as_deref(),
        };
        // An untrusted certificate is never known, so each holder pays for it again and rejects.
        let mut by_nobody = KnownFrom::default();
        if let Some(entry) = &mut self.entry {
            if let Some((_, work)) = &entry.findings.trust[usize::from(pqc)] {
                task.certificate_work = work;
            }
            task.known_from_ns = Some(match trusted {
                true => &mut entry.known_from_ns,
                false => &mut by_nobody,
            });
        }
        (rules.processors.borrow_mut(py)).check_message(py, stations, self.now_ns, task)
    }

    fn trust(&mut self, pqc: bool) -> PyResult<bool> {
        let Some(entry) = &self.entry else {
            return Ok(true);
        };
        if let Some((trusted, _)) = entry.findings.trust[usize::from(pqc)] {
            return Ok(trusted);
        }
        let (py, code) = (self.message.py(), entry.scheme_code());
        let trusted = match code.and_then(|code| self.schemes.get(usize::from(code))) {
            Some(issuer) => (issuer.object.bind(py))
                .call_method1("check_certificate", (self.certificate()?, pqc))?
                .is_truthy()?,
            None => false,
        };
        let work = self.rules.stopwatch.borrow_mut(py).take();
        if let Some(entry) = &mut self.entry {
            entry.findings.trust[usize::from(pqc)] = Some((trusted, work));
        }
        Ok(trusted)
    }

    fn verify(&mut self, pqc: bool) -> PyResult<(bool, Vec<Operation>)> {
        let py = self.message.py();
        let fields = self.message.get().fields(py);
        // Without this, a hybrid certificate's ECDSA key would pass for a legacy sender's.
        if (self.entry.as_ref())
            .is_some_and(|entry| entry.scheme_code() != Some(fields.scheme_code))
        {
            return Ok((false, Vec::new()));
        }
        let valid = if let (Some(baseline), Some(entry)) = (&self.scheme.baseline, &mut self.entry)
        {
            let certificate = (&entry.encoded[..], &entry.hash);
            baseline.verify(py, &fields, certificate, &mut entry.findings.baseline_key)
        } else {
            let arguments = (self.message, self.certificate()?, pqc);
            let scheme = self.scheme.object.bind(py);
            (scheme.call_method1(intern!(py, "verify"), arguments)?).is_truthy()?
        };
        Ok((valid, self.rules.stopwatch.borrow_mut(py).take()))
    }
}

fn pick<T: Copy>(all: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| all[index]).collect()
}
