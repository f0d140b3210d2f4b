//! Each station's processor: a bounded first-in, first-out queue in front of its cores.
//!
//! Nothing overtakes a queued job, so its completion time is known as it enters.

use std::collections::VecDeque;

use rand::SeedableRng;
use rand_distr::{Distribution, LogNormal};
use rand_pcg::Pcg64Mcg;
use smallvec::{SmallVec, smallvec};
use strum::EnumString;

/// Jobs seldom have more steps, and there are some for every message.
pub type PerStep<T> = SmallVec<[T; 4]>;

/// Ended checks are cleared out this many at a time, which is much faster than one by one.
const STALE_CHECKS: usize = 16;

/// Where an operation runs. Each unit has its own queue.
#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Unit {
    Core,
    Accelerator,
    /// A hardware security module, which holds the station's keys and signs.
    Hsm,
}

/// One operation of a job. Its time is log-normal, with the profile's mean and spread.
#[derive(Clone, Copy)]
pub struct Step {
    mean_ns: f64,
    spread: Option<LogNormal<f64>>,
    unit: Unit,
}

impl Step {
    pub fn new(mean_ns: f64, sd_ns: f64, unit: Unit) -> Self {
        let varies = mean_ns > 0.0 && sd_ns > 0.0;
        let spread = varies.then(|| LogNormal::from_mean_cv(mean_ns, sd_ns / mean_ns).ok());
        Self {
            mean_ns,
            spread: spread.flatten(),
            unit,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Completion {
    pub done_ns: i64,
    pub charged_ns: i64,
}

struct Cpu {
    /// Its number among the kinds of device in the run.
    device: usize,
    core_free_ns: SmallVec<[i64; 2]>,
    accelerator_free_ns: i64,
    hsm_free_ns: i64,
    /// When its checks end. The latest is kept apart, so that a processor that keeps up never
    /// touches the list, which would miss the cache. The others rise, and some may be past.
    last_check_end_ns: i64,
    earlier_ends_ns: VecDeque<i64>,
    /// When a check last found no work waiting.
    idle_ns: i64,
    charged_ns: i64,
    /// The cores' part of `charged_ns`, and the accelerator's.
    cores_ns: i64,
    accelerated_ns: i64,
    rng: Pcg64Mcg,
}

/// Work accepted so far, over all stations.
#[derive(Default)]
pub struct Busy {
    pub cores_ns: i64,
}

impl Cpu {
    /// The HSM is left out, as no check waits for it.
    fn backlog_ns(&self, now_ns: i64) -> i64 {
        let core_free_ns = self.core_free_ns.iter().copied().min().unwrap_or(0);
        (core_free_ns.max(self.accelerator_free_ns) - now_ns).max(0)
    }

    #[inline(always)]
    fn run(&mut self, job: &mut Job, repeats: i64, busy: &mut Busy) -> Completion {
        let core_free_ns = self
            .core_free_ns
            .iter_mut()
            .min()
            .expect("at least one core");
        let mut completion = Completion {
            done_ns: job.now_ns,
            charged_ns: 0,
        };
        let steps = &job.steps[self.device * job.step_totals_ns.len()..];
        for (step, total_ns) in steps.iter().zip(&mut job.step_totals_ns) {
            let drawn_ns = step
                .spread
                .map_or(step.mean_ns, |law| law.sample(&mut self.rng));
            let cost_ns = (drawn_ns * repeats as f64 + 0.5) as i64;
            let free_ns = match step.unit {
                Unit::Core => {
                    busy.cores_ns += cost_ns;
                    self.cores_ns += cost_ns;
                    &mut *core_free_ns
                }
                Unit::Accelerator => {
                    self.accelerated_ns += cost_ns;
                    &mut self.accelerator_free_ns
                }
                Unit::Hsm => &mut self.hsm_free_ns,
            };
            *free_ns = completion.done_ns.max(*free_ns) + cost_ns;
            completion.done_ns = *free_ns;
            completion.charged_ns += cost_ns;
            *total_ns += cost_ns;
        }
        job.runs += repeats;
        job.ran_on |= 1 << self.device;
        self.charged_ns += completion.charged_ns;
        completion
    }
}

/// The same work for one station or many, and what each step has been charged so far.
pub struct Job {
    now_ns: i64,
    /// All the steps on the first kind of device, then on the second, and so on.
    steps: PerStep<Step>,
    pub step_totals_ns: PerStep<i64>,
    pub runs: i64,
    /// A bit for each kind of device that has run it.
    pub ran_on: u8,
}

impl Job {
    pub fn new(now_ns: i64, steps: PerStep<Step>, devices: usize) -> Self {
        Self {
            now_ns,
            step_totals_ns: smallvec![0; steps.len() / devices],
            runs: 0,
            ran_on: 0,
            steps,
        }
    }
}

pub struct Cpus {
    cores: usize,
    queue_limit: usize,
    by_station: Vec<Option<Cpu>>,
    pub busy: Busy,
    pub drops: u64,
}

impl Cpus {
    pub fn new(cores: usize, queue_limit: usize) -> Self {
        let by_station = Vec::new();
        Self {
            cores: cores.max(1),
            queue_limit,
            by_station,
            busy: Busy::default(),
            drops: 0,
        }
    }

    pub fn add(&mut self, station: u32, seed: u64, device: usize) {
        let processor = Cpu {
            device,
            core_free_ns: smallvec![0; self.cores],
            accelerator_free_ns: 0,
            hsm_free_ns: 0,
            earlier_ends_ns: VecDeque::new(),
            last_check_end_ns: 0,
            idle_ns: 0,
            charged_ns: 0,
            cores_ns: 0,
            accelerated_ns: 0,
            rng: Pcg64Mcg::seed_from_u64(seed),
        };
        *crate::entry(&mut self.by_station, station) = Some(processor);
    }

    pub fn remove(&mut self, station: u32) {
        if let Some(place) = self.by_station.get_mut(station as usize) {
            *place = None;
        }
    }

    /// For all its work so far.
    pub fn charged_ns(&self, station: u32) -> i64 {
        (self.by_station.get(station as usize))
            .and_then(Option::as_ref)
            .map_or(0, |processor| processor.charged_ns)
    }

    /// The cores' part of `charged_ns`, and the accelerator's.
    pub fn busy_ns(&self, station: u32) -> (i64, i64) {
        (self.by_station.get(station as usize))
            .and_then(Option::as_ref)
            .map_or((0, 0), |each| (each.cores_ns, each.accelerated_ns))
    }

    pub fn backlog_ns(&self, station: u32, now_ns: i64) -> i64 {
        self.by_station
            .get(station as usize)
            .and_then(Option::as_ref)
            .map_or(0, |each| {
                each.backlog_ns(now_ns).max(each.hsm_free_ns - now_ns)
            })
    }

    /// The backlog of a full queue of such checks as it holds now. 0 if it was idle after `since_ns`.
    pub fn full_backlog_ns(&self, station: u32, since_ns: i64, now_ns: i64) -> i64 {
        match self.by_station.get(station as usize) {
            Some(Some(processor)) if processor.idle_ns <= since_ns => {
                let held = (processor.earlier_ends_ns.iter()).filter(|&&end_ns| end_ns > now_ns);
                processor.backlog_ns(now_ns) * self.queue_limit as i64 / (held.count() as i64 + 1)
            }
            _ => 0,
        }
    }

    /// A station's own work, such as signing. The caller bounds it; the queue never refuses it.
    pub fn run_own(&mut self, station: u32, job: &mut Job) -> Option<Completion> {
        self.run_admitted(station, job, 1)
    }

    /// Work that needs no place in the queue, such as the rest of a check that has had one.
    #[inline(always)]
    pub fn run_admitted(
        &mut self,
        station: u32,
        job: &mut Job,
        repeats: i64,
    ) -> Option<Completion> {
        Some(
            self.by_station
                .get_mut(station as usize)?
                .as_mut()?
                .run(job, repeats, &mut self.busy),
        )
    }

    /// Work that a reception causes. Refused by a full queue, or a backlog over `allowance_ns`.
    #[inline(always)]
    pub fn run_check(
        &mut self,
        station: u32,
        job: &mut Job,
        repeats: i64,
        allowance_ns: i64,
    ) -> Option<Completion> {
        let processor = self.by_station.get_mut(station as usize)?.as_mut()?;
        let (is_checking, ends_ns) = (
            processor.last_check_end_ns > job.now_ns,
            &mut processor.earlier_ends_ns,
        );
        if !is_checking {
            ends_ns.clear();
        } else if ends_ns.len() + 1 >= self.queue_limit.min(STALE_CHECKS) {
            while ends_ns.front().is_some_and(|&end_ns| end_ns <= job.now_ns) {
                ends_ns.pop_front();
            }
        }
        let held = ends_ns.len() + usize::from(is_checking);
        let backlog_ns = processor.backlog_ns(job.now_ns);
        if backlog_ns == 0 {
            processor.idle_ns = job.now_ns;
        }
        if held >= self.queue_limit || backlog_ns > allowance_ns {
            self.drops += 1;
            return None;
        }
        let completion = processor.run(job, repeats, &mut self.busy);
        let (last_ns, ends_ns) = (processor.last_check_end_ns, &mut processor.earlier_ends_ns);
        if last_ns > completion.done_ns {
            // Only with several cores or an accelerator can a check end before an earlier one.
            let place = ends_ns.partition_point(|&end_ns| end_ns <= completion.done_ns);
            ends_ns.insert(place, completion.done_ns);
        } else {
            processor.last_check_end_ns = completion.done_ns;
            if is_checking {
                ends_ns.push_back(last_ns);
            }
        }
        Some(completion)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NEVER;

    fn done_ns(cpus: &mut Cpus, now_ns: i64, step: Step) -> Option<i64> {
        let completion = cpus.run_check(0, &mut Job::new(now_ns, smallvec![step], 1), 1, NEVER);
        completion.map(|completion| completion.done_ns)
    }

    #[test]
    fn two_cores_share_a_bounded_queue() {
        let mut cpus = Cpus::new(2, 3);
        cpus.add(0, 1, 0);
        let ends =
            [0, 0, 0, 0, 10].map(|at| done_ns(&mut cpus, at, Step::new(10., 0., Unit::Core)));
        assert_eq!(ends, [Some(10), Some(10), Some(20), None, Some(20)]);
        assert_eq!((cpus.drops, cpus.busy.cores_ns), (1, 40));
    }

    #[test]
    fn an_accelerator_does_not_wait_for_the_core() {
        let mut cpus = Cpus::new(1, 8);
        cpus.add(0, 1, 0);
        done_ns(&mut cpus, 0, Step::new(100., 0., Unit::Core));
        assert_eq!(
            done_ns(&mut cpus, 0, Step::new(7., 0., Unit::Accelerator)),
            Some(7)
        );
        assert_eq!(
            done_ns(&mut cpus, 0, Step::new(7., 0., Unit::Accelerator)),
            Some(14)
        );
    }
}
