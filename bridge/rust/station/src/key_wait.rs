//! Which receivers of one sender trust which of its keys, and hold messages that wait for one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::NEVER;

#[derive(Clone, Copy)]
struct Trust {
    index: i64,
    from_ns: i64,
}

/// One receiver's hold on one message.
#[derive(Clone, Copy)]
struct Wait {
    number: i64,
    key_index: i64,
    /// When the receiver is ready for the key.
    ready_ns: i64,
}

#[derive(Default)]
struct Receiver {
    trust: Option<Trust>,
    waits: SmallVec<[Wait; 2]>,
}

/// A message's number, the stations that now have its key, and from when.
pub type Release = (i64, Vec<u32>, Vec<i64>);

#[derive(Default)]
pub struct KeyWait {
    receivers: FxHashMap<u32, Receiver>,
    /// How many receivers hold each message, by its number.
    holders: FxHashMap<i64, usize>,
    /// Messages with lower numbers have been discarded.
    first: i64,
}

impl KeyWait {
    pub fn trusted_index(&self, station: u32) -> Option<i64> {
        Some(self.receivers.get(&station)?.trust?.index)
    }

    pub fn forget(&mut self, station: u32) {
        if let Some(receiver) = self.receivers.get_mut(&station) {
            receiver.trust = None;
        }
    }

    /// `waiting` has each station, and when it is ready for the key.
    pub fn hold(&mut self, number: i64, key_index: i64, waiting: impl Iterator<Item = (u32, i64)>) {
        let holders = self.holders.entry(number).or_default();
        for (station, ready_ns) in waiting {
            let waits = &mut self.receivers.entry(station).or_default().waits;
            if waits.first().is_some_and(|wait| wait.number < self.first) {
                waits.retain(|wait| wait.number >= self.first);
            }
            waits.push(Wait {
                number,
                key_index,
                ready_ns,
            });
            *holders += 1;
        }
    }

    pub fn discard_before(&mut self, number: i64) {
        self.first = self.first.max(number);
        self.holders.retain(|&each, _| each >= number);
    }

    /// How many of the station's messages the key at `index` would open.
    pub fn opened_by(&self, station: u32, index: i64) -> usize {
        let waits = self.receivers.get(&station).map(|each| &each.waits[..]);
        (waits.unwrap_or_default().iter())
            .filter(|wait| wait.number >= self.first && wait.key_index <= index)
            .count()
    }

    /// Each station trusts the key from its time, unless that is NEVER. Returns the waits that this
    /// ends, by rising number. The flag marks a message for which nobody waits any more.
    pub fn trust(
        &mut self,
        index: i64,
        stations: impl Iterator<Item = (u32, i64)>,
    ) -> Vec<(Release, bool)> {
        let mut releases: Vec<Release> = Vec::new();
        for (station, from_ns) in stations.filter(|&(_, from_ns)| from_ns != NEVER) {
            let receiver = self.receivers.entry(station).or_default();
            // A key rests on those before it, so it is trusted no earlier than they are.
            let trust = receiver.trust.get_or_insert(Trust { index, from_ns });
            trust.index = trust.index.max(index);
            trust.from_ns = trust.from_ns.max(from_ns);
            receiver.waits.retain(|wait| {
                if wait.number >= self.first && wait.key_index <= index {
                    let found = releases.binary_search_by_key(&wait.number, |each| each.0);
                    let place = found.unwrap_or_else(|place| {
                        releases.insert(place, (wait.number, Vec::new(), Vec::new()));
                        place
                    });
                    releases[place].1.push(station);
                    releases[place].2.push(wait.ready_ns.max(trust.from_ns));
                }
                wait.number >= self.first && wait.key_index > index
            });
        }
        let flagged = |release: Release| {
            let left = self.holders.remove(&release.0).unwrap_or(0);
            let left = left.saturating_sub(release.1.len());
            if left > 0 {
                self.holders.insert(release.0, left);
            }
            (release, left == 0)
        };
        releases.into_iter().map(flagged).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_key_ends_a_wait_once_and_only_where_it_is_trusted() {
        let mut wait = KeyWait::default();
        wait.hold(0, 4, [(1, 10), (2, 90)].into_iter());
        wait.hold(1, 8, [(1, 20)].into_iter());
        assert_eq!([3, 6, 8].map(|index| wait.opened_by(1, index)), [0, 1, 2]);
        let released = wait.trust(6, [(1, 50), (2, NEVER)].into_iter());
        assert_eq!(released, [((0, vec![1], vec![50]), false)]);
        let released = wait.trust(6, [(1, 55), (2, 60)].into_iter());
        assert_eq!(released, [((0, vec![2], vec![90]), true)]);
        wait.discard_before(2);
        assert_eq!(wait.opened_by(1, 8), 0);
        assert_eq!(wait.trust(8, [(1, 70)].into_iter()), []);
    }
}
