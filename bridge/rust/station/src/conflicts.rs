//! Pairs of vehicles on a collision course, and how long before the conflict each trusts the other.
//!
//! Courses are straight lines at constant speed, as a warning application would predict them.

use std::collections::BTreeMap;

use crate::{
    neighbours::Neighbours,
    positions::{Place, Positions},
    tracking::{ANY, LONGEST_WINDOW_NS, QUANTUM_SAFE},
};

/// A conflict is found once it is this near.
const HORIZON_S: f64 = 4.0;
/// Vehicles whose paths cross are in conflict if they reach the crossing within this of each other.
const CROSSING_GAP_S: f64 = 1.5;
/// The sine of 30°, the least angle at which paths cross.
const LEAST_CROSSING_SINE: f64 = 0.5;
/// Vehicles share a lane if their headings differ by under 15°, and their lines by half a lane.
const LEAST_LANE_COSINE: f64 = 0.966;
const HALF_LANE_M: f64 = 1.6;
/// SUMO gives the position of a vehicle's front, and this is the length of its default car.
const CAR_LENGTH_M: f64 = 5.0;
/// A driver's reaction to brake lights, and hard braking of 0.4 g.
const REACTION_S: f64 = 1.25;
const BRAKING_M_PER_S2: f64 = 0.4 * 9.81;

fn to_ns(time_s: f64) -> i64 {
    (time_s * 1e9) as i64
}

/// A vehicle's position, its speed, and its direction as a unit vector.
#[derive(Clone, Copy)]
struct Course {
    station: u32,
    counted: bool,
    x_m: f64,
    y_m: f64,
    speed_m_per_s: f64,
    east: f64,
    north: f64,
}

/// How long a vehicle has until a conflict, and the speed that it must shed to avoid it.
#[derive(Clone, Copy)]
struct Approach {
    time_s: f64,
    speed_m_per_s: f64,
    at_junction: bool,
}

impl Course {
    fn of(place: &Place) -> Self {
        let (east, north) = f64::from(place.heading_deg).to_radians().sin_cos();
        Self {
            station: place.station,
            counted: place.counted,
            x_m: place.x_m,
            y_m: place.y_m,
            speed_m_per_s: place.speed_m_per_s.into(),
            east,
            north,
        }
    }

    /// This vehicle's approach and the other's, if they are on a collision course.
    #[inline]
    fn conflict_with(&self, other: &Self) -> Option<[Approach; 2]> {
        let (east_m, north_m) = (other.x_m - self.x_m, other.y_m - self.y_m);
        let aside_m = |course: &Self| east_m * course.north - north_m * course.east;
        let sine = self.east * other.north - self.north * other.east;
        if sine.abs() >= LEAST_CROSSING_SINE {
            let approach = |course: &Self, across: &Self| Approach {
                time_s: aside_m(across) / sine / course.speed_m_per_s,
                speed_m_per_s: course.speed_m_per_s,
                at_junction: true,
            };
            let both = [approach(self, other), approach(other, self)];
            let close = (both[0].time_s - both[1].time_s).abs() < CROSSING_GAP_S;
            return (close && both.iter().all(Approach::is_near)).then_some(both);
        }
        let cosine = self.east * other.east + self.north * other.north;
        if aside_m(self).abs() >= HALF_LANE_M || cosine < LEAST_LANE_COSINE {
            return None;
        }
        let ahead_m = east_m * self.east + north_m * self.north;
        let closing_m_per_s = (self.speed_m_per_s - other.speed_m_per_s) * ahead_m.signum();
        let approach = Approach {
            time_s: (ahead_m.abs() - CAR_LENGTH_M) / closing_m_per_s,
            speed_m_per_s: closing_m_per_s,
            at_junction: false,
        };
        (closing_m_per_s > 0.0 && approach.is_near()).then_some([approach; 2])
    }
}

impl Approach {
    fn is_near(&self) -> bool {
        self.time_s > 0.0 && self.time_s <= HORIZON_S
    }

    /// The distance in which the driver can react and stop, as time at the present speed.
    fn needed_ns(&self) -> i64 {
        to_ns(REACTION_S + self.speed_m_per_s / (2.0 * BRAKING_M_PER_S2))
    }
}

/// One receiver's side of a conflict.
#[derive(Clone, Copy)]
pub struct Conflict {
    pub receiver: u32,
    pub sender: u32,
    /// If not, it is in one lane.
    pub at_junction: bool,
    /// When the receiver would reach it, as first predicted.
    pub due_ns: i64,
    /// The lead with which its driver can stop short.
    pub needed_ns: i64,
    /// How long before `due_ns` it first trusted the other, by kind of trust. 0 if it never did.
    pub lead_ns: [i64; 2],
}

struct Open {
    conflict: Conflict,
    /// False once it has been counted, or if it is not to be.
    counts: bool,
    /// The last survey that found the pair on a collision course.
    seen_ns: i64,
}

pub struct Conflicts {
    measured_ns: (i64, i64),
    /// By station: since when it has been in the run, and the last survey that found it there.
    stays_ns: Vec<(i64, i64)>,
    surveyed_ns: i64,
    /// By receiver and sender.
    open: BTreeMap<(u32, u32), Open>,
    /// Those that fell due in the measured window.
    pub counted: Vec<Conflict>,
}

impl Conflicts {
    pub fn new(measured_ns: (i64, i64)) -> Self {
        Self {
            measured_ns,
            stays_ns: Vec::new(),
            surveyed_ns: 0,
            open: BTreeMap::new(),
            counted: Vec::new(),
        }
    }

    /// `neighbours` must have been brought up to `now_ns`.
    pub fn survey(
        &mut self,
        positions: &Positions,
        first_vehicle: u32,
        neighbours: &Neighbours,
        now_ns: i64,
    ) {
        self.note_stays(positions, now_ns);
        let (from_ns, until_ns) = self.measured_ns;
        if (from_ns - to_ns(HORIZON_S)..until_ns).contains(&now_ns) {
            self.find(positions, first_vehicle, now_ns);
        }
        self.open.retain(|&(receiver, sender), open| {
            let conflict = &mut open.conflict;
            for kind in [ANY, QUANTUM_SAFE] {
                if conflict.lead_ns[kind] == 0
                    && let Some(since_ns) = neighbours.in_contact_since_ns(sender, receiver, kind)
                {
                    conflict.lead_ns[kind] = (conflict.due_ns - since_ns).max(0);
                }
            }
            if now_ns < conflict.due_ns {
                return positions.find(sender).is_some() && positions.find(receiver).is_some();
            }
            if std::mem::take(&mut open.counts) {
                self.counted.push(*conflict);
            }
            // A driver who slows down puts the conflict off, and it is still the same conflict.
            open.seen_ns == now_ns
        });
    }

    /// Those that will be counted when they fall due, unless a vehicle leaves the run first.
    pub fn coming(&self) -> impl Iterator<Item = &Conflict> {
        let counting = self.open.values().filter(|open| open.counts);
        counting.map(|open| &open.conflict)
    }

    fn note_stays(&mut self, positions: &Positions, now_ns: i64) {
        for place in positions.all() {
            let station = place.station as usize;
            if self.stays_ns.len() <= station {
                self.stays_ns.resize(station + 1, (0, -1));
            }
            let (since_ns, seen_ns) = &mut self.stays_ns[station];
            if std::mem::replace(seen_ns, now_ns) != self.surveyed_ns {
                *since_ns = now_ns;
            }
        }
        self.surveyed_ns = now_ns;
    }

    fn find(&mut self, positions: &Positions, first_vehicle: u32, now_ns: i64) {
        let vehicles = (positions.west_to_east().iter()).filter(|at| at.station >= first_vehicle);
        let courses: Vec<_> = vehicles.map(Course::of).collect();
        let fastest_m_per_s = (courses.iter().map(|each| each.speed_m_per_s)).fold(0.0, f64::max);
        for (index, one) in courses.iter().enumerate() {
            let reach_m = HORIZON_S * (one.speed_m_per_s + fastest_m_per_s) + CAR_LENGTH_M;
            let further_east = courses[index + 1..].iter();
            for other in further_east.take_while(|other| other.x_m - one.x_m <= reach_m) {
                if let Some([ones, others]) = one.conflict_with(other) {
                    self.see(one, other, ones, now_ns);
                    self.see(other, one, others, now_ns);
                }
            }
        }
    }

    fn see(&mut self, receiver: &Course, sender: &Course, approach: Approach, now_ns: i64) {
        let (due_ns, needed_ns) = (now_ns + to_ns(approach.time_s), approach.needed_ns());
        let joined_ns = |course: &Course| self.stays_ns[course.station as usize].0;
        // A vehicle that the simulation put on the road just before had no chance to be known.
        let had_time =
            joined_ns(receiver).max(joined_ns(sender)) + LONGEST_WINDOW_NS <= due_ns - needed_ns;
        let is_measured = (self.measured_ns.0..=self.measured_ns.1).contains(&due_ns);
        let new = Open {
            conflict: Conflict {
                receiver: receiver.station,
                sender: sender.station,
                at_junction: approach.at_junction,
                due_ns,
                needed_ns,
                lead_ns: [0; 2],
            },
            counts: receiver.counted && had_time && is_measured,
            seen_ns: now_ns,
        };
        let pair = (receiver.station, sender.station);
        self.open.entry(pair).or_insert(new).seen_ns = now_ns;
    }
}
