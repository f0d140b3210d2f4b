//! What is due when, and which stations are still there to do it.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::NEVER;

#[derive(Clone, Copy, Default)]
struct Presence {
    present: bool,
    /// Rises as the station leaves, so its timers stay void if it returns.
    stay: u32,
}

struct Timer<A> {
    /// The time, then the order of setting.
    key: (i64, u64),
    /// A station and its stay.
    owner: Option<(u32, u32)>,
    action: A,
}

impl<A> Ord for Timer<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl<A> PartialOrd for Timer<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A> PartialEq for Timer<A> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<A> Eq for Timer<A> {}

pub struct Timers<A> {
    waiting: BinaryHeap<Timer<A>>,
    ever_set: u64,
    by_station: Vec<Presence>,
}

impl<A> Default for Timers<A> {
    fn default() -> Self {
        Self {
            waiting: BinaryHeap::new(),
            ever_set: 0,
            by_station: Vec::new(),
        }
    }
}

impl<A> Timers<A> {
    pub fn admit(&mut self, station: u32) {
        let count = self.by_station.len().max(station as usize + 1);
        self.by_station.resize(count, Presence::default());
        self.by_station[station as usize].present = true;
    }

    pub fn dismiss(&mut self, station: u32) {
        if let Some(presence) = self.by_station.get_mut(station as usize) {
            (presence.present, presence.stay) = (false, presence.stay + 1);
        }
    }

    pub fn is_present(&self, station: u32) -> bool {
        (self.by_station.get(station as usize)).is_some_and(|presence| presence.present)
    }

    /// A station's timer is set only while it is present.
    pub fn set(&mut self, time_ns: i64, station: Option<u32>, action: A) {
        if station.is_none_or(|station| self.is_present(station)) {
            self.waiting.push(Timer {
                key: (time_ns, self.ever_set),
                owner: station.map(|station| (station, self.by_station[station as usize].stay)),
                action,
            });
            self.ever_set += 1;
        }
    }

    pub fn next_ns(&self) -> i64 {
        self.waiting.peek().map_or(NEVER, |timer| timer.key.0)
    }

    /// The next timer due up to and including `until_ns`, of those whose station has not left.
    pub fn take_due(&mut self, until_ns: i64) -> Option<(i64, A)> {
        while self.next_ns() <= until_ns {
            let Timer { key, owner, action } = self.waiting.pop()?;
            if owner.is_none_or(|(station, stay)| self.by_station[station as usize].stay == stay) {
                return Some((key.0, action));
            }
        }
        None
    }

    pub fn actions(&self) -> impl Iterator<Item = &A> {
        self.waiting.iter().map(|timer| &timer.action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(timers: &mut Timers<char>, until_ns: i64) -> String {
        std::iter::from_fn(|| timers.take_due(until_ns).map(|(_, name)| name)).collect()
    }

    #[test]
    fn timers_of_one_instant_keep_the_order_of_setting() {
        let mut timers = Timers::default();
        for (time_ns, name) in [(7, 'c'), (5, 'a'), (8, 'f'), (7, 'd'), (5, 'b'), (7, 'e')] {
            timers.set(time_ns, None, name);
        }
        assert_eq!(due(&mut timers, 7), "abcde");
        assert_eq!(timers.next_ns(), 8);
    }

    #[test]
    fn a_station_that_returns_has_none_of_its_old_timers() {
        let mut timers = Timers::default();
        timers.admit(3);
        timers.set(9, Some(3), 'a');
        timers.dismiss(3);
        timers.set(9, Some(3), 'b');
        timers.admit(3);
        timers.set(9, Some(3), 'c');
        assert_eq!(due(&mut timers, 9), "c");
    }
}
