//! Where stations are, and which group each is in.
//!
//! A group holds stations that are near each other, so a frame visits few groups for nothing.
//! Groups are formed again once their stations have drifted apart, or many have come and gone. No
//! result depends on how stations are grouped.

use super::draws::{Key, Keys};
use super::propagation::Position;
use crate::group::{Each, GROUP_SIZE, Members, Transfer, larger};

/// The share of the range that stations may move on average, before groups are formed again.
const MOST_DRIFT: f64 = 1.0 / 8.0;
/// Likewise, the share of stations that may come or go.
const MOST_TURNOVER: f64 = 1.0 / 8.0;
/// So many groups in a row share an outer box, by which a distant frame passes over them all.
const GROUPS_A_REGION: usize = 16;
/// Keeps rounding from dropping a station at exactly the range.
const MARGIN_M: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Seat {
    pub group: usize,
    pub member: usize,
}

#[derive(Default)]
pub struct Group {
    pub present: Members,
    pub stations: Each<u32>,
    pub(super) keys: Keys,
    x: Each<f64>,
    y: Each<f64>,
    z: Each<f64>,
}

impl Group {
    #[inline(always)]
    pub fn position(&self, member: usize) -> Position {
        Position {
            x: self.x[member],
            y: self.y[member],
            z: self.z[member],
        }
    }
}

/// For each new group, where its members come from.
pub type Regrouping = Vec<Vec<Transfer>>;

struct Station {
    position: Position,
    /// Where it was as it took its seat.
    seated_at: Position,
    seat: Option<Seat>,
    key: Key,
}

pub struct Seating {
    range_m: f64,
    stations: Vec<Station>,
    /// In rising order.
    present: Vec<u32>,
    groups: Vec<Group>,
    /// A seat is not used twice, so a newcomer inherits nothing.
    seats_used: usize,
    /// Stations that have come or gone since groups were formed.
    turnover: usize,
    epoch: u64,
    settled_epoch: u64,
    group_boxes: Vec<Bounds>,
    region_boxes: Vec<Bounds>,
}

impl Seating {
    pub(super) fn new(range_m: f64) -> Self {
        Self {
            range_m,
            stations: Vec::new(),
            present: Vec::new(),
            groups: Vec::new(),
            seats_used: 0,
            turnover: 0,
            epoch: 0,
            settled_epoch: 0,
            group_boxes: Vec::new(),
            region_boxes: Vec::new(),
        }
    }

    pub fn present(&self) -> &[u32] {
        &self.present
    }

    /// None if the station is not present.
    #[inline]
    pub fn seat(&self, station: u32) -> Option<Seat> {
        self.stations.get(station as usize)?.seat
    }

    #[inline]
    pub fn group(&self, index: usize) -> &Group {
        &self.groups[index]
    }

    pub(super) fn position(&self, station: u32) -> Position {
        self.stations[station as usize].position
    }

    /// Rises whenever a station joins, leaves or moves.
    pub(super) fn epoch(&self) -> u64 {
        self.epoch
    }

    pub(super) fn add(&mut self, station: u32, position: Position, key: Key) -> Seat {
        self.remove(station);
        let joined = Station {
            position,
            seated_at: position,
            seat: None,
            key,
        };
        match self.stations.get_mut(station as usize) {
            Some(known) => *known = joined,
            None => self.stations.push(joined),
        }
        let place = self.present.partition_point(|&other| other < station);
        self.present.insert(place, station);
        (self.epoch, self.turnover) = (self.epoch + 1, self.turnover + 1);
        self.take_seat(station)
    }

    fn take_seat(&mut self, number: u32) -> Seat {
        let (index, member) = (self.seats_used / GROUP_SIZE, self.seats_used % GROUP_SIZE);
        self.seats_used += 1;
        self.groups.resize_with(index + 1, Group::default);
        let (group, station) = (&mut self.groups[index], &mut self.stations[number as usize]);
        let Position { x, y, z } = station.position;
        (group.x[member], group.y[member], group.z[member]) = (x, y, z);
        group.stations[member] = number;
        group.keys.set(member, station.key);
        group.present.set(member, true);
        station.seated_at = station.position;
        *station.seat.insert(Seat {
            group: index,
            member,
        })
    }

    pub fn remove(&mut self, station: u32) {
        if let Some(Seat { group, member }) = self.seat(station) {
            self.groups[group].present.set(member, false);
            self.stations[station as usize].seat = None;
            let place = self.present.partition_point(|&other| other < station);
            self.present.remove(place);
            (self.epoch, self.turnover) = (self.epoch + 1, self.turnover + 1);
        }
    }

    pub fn place(&mut self, station: u32, x: f64, y: f64) {
        let Station { position, seat, .. } = &mut self.stations[station as usize];
        (position.x, position.y) = (x, y);
        if let Some(Seat { group, member }) = *seat {
            (self.groups[group].x[member], self.groups[group].y[member]) = (x, y);
        }
        self.epoch += 1;
    }

    /// Call before a frame is sent. If groups were formed again, the caller must move whatever it
    /// keeps by seat.
    pub fn settle(&mut self) -> Option<Regrouping> {
        if std::mem::replace(&mut self.settled_epoch, self.epoch) == self.epoch {
            return None;
        }
        let regrouping = self.is_untidy().then(|| self.regroup());
        let of_group = |group: &Group| {
            Bounds::around(
                group
                    .present
                    .map(|member| [group.x[member], group.y[member]]),
            )
        };
        self.group_boxes = self.groups.iter().map(of_group).collect();
        let regions = self.group_boxes.chunks(GROUPS_A_REGION);
        self.region_boxes = regions.map(Bounds::union).collect();
        regrouping
    }

    fn is_untidy(&self) -> bool {
        let drift_m = |&station: &u32| {
            let station = &self.stations[station as usize];
            (station.position.ground_distance_squared(station.seated_at)).sqrt()
        };
        let count = self.present.len() as f64;
        self.groups.len() > 1
            && (self.turnover as f64 > MOST_TURNOVER * count
                || self.present.iter().map(drift_m).sum::<f64>()
                    > MOST_DRIFT * self.range_m * count)
    }

    fn regroup(&mut self) -> Regrouping {
        let located = |&station: &u32| {
            let Position { x, y, .. } = self.position(station);
            (station, [x, y])
        };
        let mut order: Vec<_> = self.present.iter().map(located).collect();
        gather_neighbours(&mut order);
        (self.groups, self.seats_used, self.turnover) = (Vec::new(), 0, 0);
        let mut regrouping = Regrouping::new();
        for (station, _) in order {
            let old = self.seat(station).expect("it is present");
            let new = self.take_seat(station);
            regrouping.resize_with(new.group + 1, Vec::new);
            let (transfers, members) = (&mut regrouping[new.group], (old.member, new.member));
            match transfers.iter_mut().find(|each| each.from == old.group) {
                Some(transfer) => transfer.members.push(members),
                None => transfers.push(Transfer {
                    from: old.group,
                    to: new.group,
                    members: vec![members],
                }),
            }
        }
        regrouping
    }

    /// Lists every group with a member within range of `centre`, and some without, in rising order.
    pub fn groups_around(&self, centre: Position, groups: &mut Vec<usize>) {
        let is_near = |bounds: &Bounds| bounds.is_within(centre, self.range_m + MARGIN_M);
        groups.clear();
        for (region, boxes) in self.group_boxes.chunks(GROUPS_A_REGION).enumerate() {
            if is_near(&self.region_boxes[region]) {
                let numbered = (region * GROUPS_A_REGION..).zip(boxes);
                groups.extend(numbered.filter_map(|(index, own)| is_near(own).then_some(index)));
            }
        }
    }
}

/// Halves the stations across their longer side, between whole groups, until each part is a group.
fn gather_neighbours(stations: &mut [(u32, [f64; 2])]) {
    let Bounds { low, high } = Bounds::around(stations.iter().map(|&(_, point)| point));
    let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
    let along = |a: &(u32, [f64; 2]), b: &(u32, [f64; 2])| a.1[axis].total_cmp(&b.1[axis]);
    let half = stations.len().div_ceil(GROUP_SIZE) / 2 * GROUP_SIZE;
    if half == 0 {
        // Neighbours fare alike, so in this order the processor foresees more of its branches.
        return stations.sort_unstable_by(along);
    }
    stations.select_nth_unstable_by(half, along);
    let (first, second) = stations.split_at_mut(half);
    gather_neighbours(first);
    gather_neighbours(second);
}

/// A box on the ground. One around nothing is within no distance.
#[derive(Clone, Copy)]
struct Bounds {
    low: [f64; 2],
    high: [f64; 2],
}

impl Bounds {
    const EMPTY: Self = Self {
        low: [f64::INFINITY; 2],
        high: [f64::NEG_INFINITY; 2],
    };

    fn around(points: impl Iterator<Item = [f64; 2]>) -> Self {
        let alone = |low| Self { low, high: low };
        points.map(alone).fold(Self::EMPTY, Self::with)
    }

    fn union(boxes: &[Self]) -> Self {
        boxes.iter().copied().fold(Self::EMPTY, Self::with)
    }

    fn with(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    #[inline]
    fn is_within(&self, centre: Position, distance_m: f64) -> bool {
        let gap =
            |axis: usize, at: f64| larger(larger(self.low[axis] - at, at - self.high[axis]), 0.0);
        let (across, up) = (gap(0, centre.x), gap(1, centre.y));
        across * across + up * up <= distance_m * distance_m
    }
}
