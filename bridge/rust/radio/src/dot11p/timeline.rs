//! The starts and ends of frames that are still to come at the members of one group.

use super::flights::FlightId;
use crate::group::{Each, Members, Transfer, each};

/// At most one start or end for each member. Those without one have a time all the same, which
/// keeps the timeline in order.
#[derive(Clone)]
pub struct Edges {
    pub time_ns: Each<i64>,
    pub power_mw: Each<f32>,
    pub flight: Each<FlightId>,
    pub starts: Members,
    pub ends: Members,
    /// Of the ends: the frame started while the member was sending.
    pub unheard: Members,
    /// No member's time lies outside these.
    pub earliest_ns: i64,
    pub latest_ns: i64,
}

impl Edges {
    #[inline(always)]
    pub fn due(&self, now_ns: i64) -> Members {
        match self.latest_ns <= now_ns {
            true => Members::ALL,
            false => Members::such_that(|member| self.time_ns[member] <= now_ns),
        }
    }

    /// Gives `self` the sooner of each member's two edges. Returns whether that changed anything.
    #[inline(always)]
    fn order(&mut self, later: &mut Self) -> bool {
        let swapped = Members::such_that(|member| later.time_ns[member] < self.time_ns[member]);
        if swapped.is_empty() {
            return false;
        }
        swap(&mut self.time_ns, &mut later.time_ns, swapped);
        swap(&mut self.power_mw, &mut later.power_mw, swapped);
        swap(&mut self.flight, &mut later.flight, swapped);
        for (one, other) in [
            (&mut self.starts, &mut later.starts),
            (&mut self.ends, &mut later.ends),
            (&mut self.unheard, &mut later.unheard),
        ] {
            (*one, *other) = (
                *one & !swapped | *other & swapped,
                *other & !swapped | *one & swapped,
            );
        }
        let sorted = |one: i64, other: i64| (one.min(other), one.max(other));
        (self.earliest_ns, later.earliest_ns) = sorted(self.earliest_ns, later.earliest_ns);
        (self.latest_ns, later.latest_ns) = sorted(self.latest_ns, later.latest_ns);
        true
    }
}

#[inline(always)]
fn swap<T: Copy + Default>(one: &mut Each<T>, other: &mut Each<T>, members: Members) {
    (*one, *other) = (members.pick(other, one), members.pick(one, other));
}

/// The soonest last. Frames reach members in different orders, so one `Edges` may mix several.
#[derive(Default)]
pub struct Timeline(pub Vec<Edges>);

impl Timeline {
    /// Of a member's edges at one time, that scheduled first comes first.
    #[inline(always)]
    pub fn schedule(&mut self, edges: Edges) {
        let is_later = |other: &&Edges| other.earliest_ns > edges.latest_ns;
        let mut place = self.0.iter().take_while(is_later).count();
        self.0.insert(place, edges);
        while let [later, sooner, ..] = &mut self.0[place..]
            && sooner.latest_ns > later.earliest_ns
            && sooner.order(later)
        {
            place += 1;
        }
    }

    /// Notes that the member was sending as the flight started.
    pub fn miss_start(&mut self, member: usize, flight: FlightId) {
        let ends_it = |edges: &&mut Edges| edges.ends.has(member) && edges.flight[member] == flight;
        let edges = self.0.iter_mut().find(ends_it).expect("a frame ends");
        edges.unheard.set(member, true);
    }

    /// The member's edges, the soonest first.
    pub fn of(&self, member: usize) -> impl Iterator<Item = (i64, FlightId)> {
        let own =
            (self.0.iter().rev()).filter(move |edges| (edges.starts | edges.ends).has(member));
        own.map(move |edges| (edges.time_ns[member], edges.flight[member]))
    }

    pub fn forget(&mut self, member: usize) {
        for edges in &mut self.0 {
            edges.starts.set(member, false);
            edges.ends.set(member, false);
        }
    }

    pub fn take_over(&mut self, old: &Self, transfer: &Transfer) {
        for old in old.0.iter().rev() {
            let mut new = Edges {
                time_ns: each(|_| old.earliest_ns),
                starts: Members::NONE,
                ends: Members::NONE,
                ..old.clone()
            };
            transfer.copy(&old.time_ns, &mut new.time_ns);
            transfer.copy(&old.power_mw, &mut new.power_mw);
            transfer.copy(&old.flight, &mut new.flight);
            transfer.copy_members(old.starts, &mut new.starts);
            transfer.copy_members(old.ends, &mut new.ends);
            transfer.copy_members(old.unheard, &mut new.unheard);
            self.schedule(new);
        }
    }
}
