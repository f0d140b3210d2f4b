//! The few points that describe where a vehicle has driven.
//!
//! A point is kept whenever the chord from the last one would grow too long, or stray too far from
//! the arc that the change of heading implies.

use std::collections::VecDeque;

use crate::Fix;

pub struct Limits {
    chord_m: f64,
    error_m: f64,
    covered_m: f64,
    /// Whether the way from the newest point to the vehicle counts towards `covered_m`.
    covers_from_vehicle: bool,
    points: usize,
}

/// The CAR 2 CAR Communication Consortium's Basic System Profile, and ETSI EN 302 637-2's points.
pub const EUROPE: Limits = Limits {
    chord_m: 22.5,
    error_m: 0.47,
    covered_m: 200.0,
    covers_from_vehicle: true,
    points: 23,
};

/// SAE J2945/1's, as other implementations quote them. Some have 200 m for `covered_m`, but the
/// moving unit in USDOT's logs always covers 300 m, with three points on a straight road.
pub const US: Limits = Limits {
    chord_m: 210.0,
    error_m: 1.0,
    covered_m: 300.0,
    covers_from_vehicle: false,
    points: 15,
};

/// The most that a `DeltaLatitude` or `DeltaLongitude` holds.
const MAX_DELTA: u32 = 131_071;
/// Of a unit of latitude, on a sphere of the Earth's equatorial radius.
const UNIT_M: f64 = 6_378_137.0 * std::f64::consts::PI / 180e7;

pub struct PathHistory {
    limits: &'static Limits,
    /// Newest first.
    points: VecDeque<Fix>,
    latest: Option<Fix>,
}

impl PathHistory {
    pub fn new(limits: &'static Limits) -> Self {
        Self {
            limits,
            points: VecDeque::new(),
            latest: None,
        }
    }

    /// For a vehicle that enters the scenario in mid-journey: as if it had driven straight to
    /// `fix`.
    pub fn straight_to(fix: Fix, limits: &'static Limits) -> Self {
        let (east, north) = (f64::from(fix.heading) / 10.0).to_radians().sin_cos();
        // What a speed's steps between messages leave of the longest chord, on average.
        let chord_m =
            limits.chord_m - (f64::from(fix.speed_cm_per_s) / 2000.0).min(limits.chord_m / 2.0);
        let mut history = Self::new(limits);
        for number in (1..=limits.points as u32).rev() {
            let behind_m = (f64::from(number) - 0.5) * chord_m;
            let ago_ms = behind_m * 1e5 / f64::from(fix.speed_cm_per_s.max(100));
            history.points.push_front(Fix {
                time_ms: fix.time_ms.saturating_sub(ago_ms as u64),
                latitude: fix.latitude - (behind_m * north / UNIT_M) as i32,
                longitude: (fix.longitude)
                    .saturating_sub((behind_m * east / east_unit_m(&fix)) as i32),
                ..fix
            });
        }
        history
    }

    pub fn update(&mut self, fix: Fix) {
        let previous = self.latest.replace(fix);
        if previous.is_some_and(|previous| !within_delta(&previous, &fix)) {
            // A teleport.
            self.points.clear();
            return;
        }
        let strays = |point: &Fix| {
            let turn = (f64::from(fix.heading) - f64::from(point.heading)) / 10.0;
            let turn = ((turn + 180.0).rem_euclid(360.0) - 180.0)
                .abs()
                .to_radians();
            let chord_m = distance_m(point, &fix);
            chord_m > self.limits.chord_m
                || chord_m / 2.0 * (turn / 4.0).tan() > self.limits.error_m
        };
        if let Some(previous) = previous
            && self
                .points
                .front()
                .is_none_or(|last| *last != previous && strays(last))
        {
            self.points.push_front(previous);
            self.points.truncate(self.limits.points);
        }
    }

    /// Each point with the one after it in time, newest first, until enough road is covered.
    pub fn steps(&self, from: &Fix) -> Vec<(Fix, Fix)> {
        self.steps_covering(from, self.limits.covered_m)
    }

    pub fn steps_covering(&self, from: &Fix, enough_m: f64) -> Vec<(Fix, Fix)> {
        let (mut steps, mut later, mut covered_m) = (Vec::new(), *from, 0.0);
        for point in &self.points {
            if covered_m >= enough_m || !within_delta(point, &later) {
                break;
            }
            if self.limits.covers_from_vehicle || !steps.is_empty() {
                covered_m += distance_m(point, &later);
            }
            steps.push((*point, std::mem::replace(&mut later, *point)));
        }
        steps
    }
}

fn within_delta(a: &Fix, b: &Fix) -> bool {
    a.latitude
        .abs_diff(b.latitude)
        .max(a.longitude.abs_diff(b.longitude))
        <= MAX_DELTA
}

fn east_unit_m(fix: &Fix) -> f64 {
    UNIT_M * fix.degrees().0.to_radians().cos()
}

fn distance_m(a: &Fix, b: &Fix) -> f64 {
    let north_m = f64::from(a.latitude.abs_diff(b.latitude)) * UNIT_M;
    north_m.hypot(f64::from(a.longitude.abs_diff(b.longitude)) * east_unit_m(a))
}
