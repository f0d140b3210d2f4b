//! Sets of stations, of which there is one for each sender.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::NEVER;

/// An integer for some of the stations. The rest read as NEVER.
#[derive(Default)]
pub struct StationMap(FxHashMap<u32, i64>);

impl StationMap {
    #[inline]
    pub fn get(&self, station: u32) -> i64 {
        self.0.get(&station).copied().unwrap_or(NEVER)
    }

    pub fn set(&mut self, values: impl Iterator<Item = (u32, i64)>) {
        self.0.extend(values);
    }
}

/// A bit for each station. A set is read whole for each of its sender's messages, so all of them
/// should fit the processor's cache.
#[derive(Default)]
pub struct StationSet(FxHashMap<u32, u64>);

impl StationSet {
    #[inline]
    pub fn contains(&self, station: u32) -> bool {
        (self.0.get(&(station / 64))).is_some_and(|word| word >> (station % 64) & 1 == 1)
    }

    pub fn insert(&mut self, station: u32) {
        *self.0.entry(station / 64).or_default() |= 1 << (station % 64);
    }

    pub fn insert_all(&mut self, rising: &[u32]) {
        for alike in rising.chunk_by(|one, next| one / 64 == next / 64) {
            let bits = (alike.iter()).fold(0, |bits, station| bits | 1 << (station % 64));
            *self.0.entry(alike[0] / 64).or_default() |= bits;
        }
    }

    fn iter(&self) -> impl Iterator<Item = u32> {
        let all = (self.0.keys()).flat_map(|word| word * 64..(word + 1) * 64);
        all.filter(|&station| self.contains(station))
    }

    pub fn remove(&mut self, station: u32) {
        *self.0.entry(station / 64).or_default() &= !(1 << (station % 64));
    }
}

/// The stations that know a certificate, or will once they have finished checking it.
#[derive(Default)]
pub struct KnownFrom {
    stations: StationSet,
    /// Only needed until the last of these times has passed.
    from_ns: FxHashMap<u32, i64>,
    last_ns: i64,
    /// They know it to be bad: it verifies nothing, and they do not ask for it again.
    rejected: bool,
    /// Any implicit certificate yields some key, so only a valid message makes it known.
    pub implicit: bool,
    /// Those whose processor was too full to check it when it last came.
    pub dropped: StationSet,
    /// Who heard its owner in each period between two calls of `forget_silent`, the latest first.
    heard: VecDeque<StationSet>,
}

impl KnownFrom {
    pub fn new(rejected: bool, implicit: bool) -> Self {
        Self {
            rejected,
            implicit,
            ..Self::default()
        }
    }

    #[inline]
    pub fn contains(&self, station: u32) -> bool {
        self.stations.contains(station)
    }

    /// The earliest time, from `now_ns` on, at which the station knows it.
    #[inline]
    pub fn earliest_ns(&self, station: u32, now_ns: i64) -> Option<i64> {
        if self.rejected {
            return None;
        }
        if now_ns < self.last_ns
            && let Some(&from_ns) = self.from_ns.get(&station)
        {
            return Some(from_ns.max(now_ns));
        }
        self.stations.contains(station).then_some(now_ns)
    }

    pub fn insert(&mut self, station: u32, from_ns: i64, now_ns: i64) {
        if self.last_ns <= now_ns {
            self.from_ns.clear();
        }
        self.stations.insert(station);
        self.dropped.remove(station);
        self.from_ns.insert(station, from_ns);
        self.last_ns = self.last_ns.max(from_ns);
    }

    pub fn hear(&mut self, rising: &[u32]) {
        if self.heard.is_empty() {
            self.heard.push_front(StationSet::default());
        }
        self.heard[0].insert_all(rising);
    }

    /// Ends a period. Those who heard nothing in the last `periods` forget it, and are returned.
    pub fn forget_silent(&mut self, periods: usize) -> Vec<u32> {
        self.heard.truncate(periods);
        let silent = |station: &u32| !self.heard.iter().any(|set| set.contains(*station));
        let mut forgetful: Vec<_> = self.stations.iter().filter(silent).collect();
        forgetful.sort_unstable();
        for station in &forgetful {
            self.stations.remove(*station);
            self.from_ns.remove(station);
        }
        self.heard.push_front(StationSet::default());
        forgetful
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_certificate_is_known_from_the_end_of_its_check() {
        let mut known = KnownFrom::default();
        known.insert(3, 20, 10);
        known.insert(67, 40, 15);
        let at = |known: &KnownFrom, now_ns| [3, 67, 4].map(|each| known.earliest_ns(each, now_ns));
        assert_eq!(at(&known, 15), [Some(20), Some(40), None]);
        assert_eq!(at(&known, 30), [Some(30), Some(40), None]);
        known.insert(4, 70, 50);
        assert_eq!(at(&known, 60), [Some(60), Some(60), Some(70)]);
    }
}
