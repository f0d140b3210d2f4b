//! Checks a message for all its receivers at once.
//!
//! The cryptography is really run once for PQC receivers and once for legacy ones, and the verdict
//! is shared. Each receiver still pays the time, and needs the certificate itself.

use numpy::PyArray1;
use pqv2x_security::{
    directory::Directory,
    replays::{Key, Replays},
    wire::Signer,
};
use pqv2x_station::delivery::status;
use pyo3::{PyTraverseError, PyVisit, intern, prelude::*, types::PyBytes};

use super::{
    case::{Case, Findings, Rules, Scheme},
    wire::Message,
};
use crate::station::{arrival::Arrival, checks::Checks};

#[pyclass(frozen)]
pub struct Verdicts {
    #[pyo3(get)]
    pub message: Option<Py<Message>>,
    #[pyo3(get)]
    scheme: Option<Py<PyAny>>,
    #[pyo3(get)]
    pub checks: Py<Checks>,
    /// Accepting it at a PQC receiver is proof against a quantum attacker.
    pub quantum_safe: bool,
    /// Receivers that have just learnt the sender's certificate, if anything acts on that.
    pub newcomers: Vec<u32>,
}

#[pymethods]
impl Verdicts {
    #[new]
    fn new(checks: Py<Checks>) -> Self {
        Self {
            message: None,
            scheme: None,
            checks,
            quantum_safe: false,
            newcomers: Vec::new(),
        }
    }
}

#[pyclass]
pub struct Checker {
    rules: Rules,
    /// By code.
    schemes: Vec<Scheme>,
    pub directory: Directory<Findings>,
    replays: Replays,
}

#[pymethods]
impl Checker {
    #[new]
    fn new(rules: Rules, schemes: Vec<Scheme>) -> Self {
        Self {
            // A message dated `max_age` ahead stays fresh for twice that.
            replays: Replays::new(2 * (rules.max_age_ns + rules.clock_error_ns)),
            rules,
            schemes,
            directory: Directory::default(),
        }
    }

    pub fn check(&mut self, arrival: &Bound<Arrival>) -> PyResult<Verdicts> {
        let (py, stations, rules) = (arrival.py(), &arrival.get().receivers[..], &self.rules);
        let now_ns = (rules.receivers.bind(py).getattr(intern!(py, "now_ns"))?).extract()?;
        let all = |status| Checks::alike(status, stations, now_ns);
        let Some(message) = Message::of(&PyBytes::new(py, arrival.get().data())) else {
            return Ok(Verdicts::new(Py::new(py, all(status::REJECTED))?));
        };
        let message = Bound::new(py, message)?;
        let fields = message.get().fields(py);
        let verdicts = |scheme: Option<&Scheme>, checks, newcomers| {
            Ok(Verdicts {
                message: Some(message.clone().unbind()),
                scheme: scheme.map(|scheme| scheme.object.clone_ref(py)),
                checks: Py::new(py, checks)?,
                quantum_safe: scheme.is_some_and(|scheme| scheme.quantum_safe),
                newcomers,
            })
        };
        let is_named = !matches!(fields.signer, Signer::Unnamed);
        let scheme = self.schemes.get(usize::from(fields.scheme_code));
        let Some(scheme) = scheme.filter(|scheme| scheme.uses_certificates == is_named) else {
            return verdicts(None, all(status::REJECTED), Vec::new());
        };
        if rules.unsecured {
            return verdicts(Some(scheme), all(status::ACCEPTED), Vec::new());
        }
        let (entry, holders) = self.directory.hear(fields.signer, stations, now_ns).unzip();
        if is_named && entry.is_none() {
            return verdicts(Some(scheme), all(status::NO_CERTIFICATE), Vec::new());
        }

        let replay_key = Key::new(entry.as_ref().map(|entry| &entry.hash), fields.payload);
        let holders = holders.flatten();
        let mut case = Case {
            rules,
            schemes: &self.schemes,
            message: &message,
            scheme,
            entry,
            sender: arrival.get().message.get().sender,
            now_ns,
        };
        let newcomers = case.newcomers(stations, holders.as_deref());
        let earlier = self.replays.accepted_by(&replay_key);
        let checks = Checks {
            receptions: case.check(stations, holders.as_deref(), earlier)?,
            stations: stations.into(),
        };
        let mut accepted = Vec::with_capacity(stations.len());
        accepted.extend(checks.stations_with(status::ACCEPTED));
        self.replays.remember(replay_key, accepted, now_ns);
        if scheme.deferred && is_named {
            track(&mut case, &checks, arrival)?;
        }
        verdicts(Some(scheme), checks, newcomers)
    }

    fn forget_silent(&mut self, since_ns: i64) {
        self.directory.forget_silent(since_ns);
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.rules.traverse(&visit)?;
        (self.schemes.iter()).try_for_each(|scheme| visit.call(&scheme.object))
    }
}

/// Tells a deferred scheme which PQC receivers now wait for the message's proof.
fn track(case: &mut Case, checks: &Checks, arrival: &Bound<Arrival>) -> PyResult<()> {
    let py = arrival.py();
    let is_pqc: Vec<bool> = case.ask(intern!(py, "pqc"), &checks.stations)?;
    let (waiting, accepted_ns): (Vec<u32>, Vec<i64>) = (checks.stations.iter())
        .zip(&checks.receptions)
        .zip(is_pqc)
        .filter(|((_, reception), pqc)| *pqc && reception.status == status::ACCEPTED)
        .map(|((station, reception), _)| (station, reception.done_ns))
        .unzip();
    let arguments = (
        case.message,
        case.certificate()?,
        PyArray1::from_slice(py, &waiting),
        PyArray1::from_slice(py, &accepted_ns),
        &case.rules.receivers,
        (case.rules.receivers).call_method1(py, intern!(py, "confirmation_of"), (arrival,))?,
    );
    (case.scheme.object).call_method1(py, intern!(py, "track"), arguments)?;
    Ok(())
}
