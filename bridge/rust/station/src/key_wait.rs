//! Which receivers of one sender trust which of its keys, and hold messages that wait for one.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::NEVER;

#[derive(Clone, Copy)]
struct Trust {
    index: i64,
    from_ns: i64,
}

/// A message that some receivers still hold.
struct Held {
    number: i64,
    key_index: i64,
    /// Each of them, and when it is ready for the key.
    holders: Vec<(u32, i64)>,
}

/// A message's number, the stations that now have its key, and from when.
pub type Release = (i64, Vec<u32>, Vec<i64>);

#[derive(Default)]
pub struct KeyWait {
    trusts: FxHashMap<u32, Trust>,
    /// By rising number.
    held: Vec<Held>,
}

/// Runs `work` with each station's place in `stations`, in a list by station number.
fn with_places<R>(stations: &[u32], work: impl FnOnce(&[Option<u32>]) -> R) -> R {
    thread_local! {
        /// All senders share it, so that it stays in the processor's cache. It is left empty.
        static PLACES: RefCell<Vec<Option<u32>>> = const { RefCell::new(Vec::new()) };
    }
    PLACES.with_borrow_mut(|places| {
        for (place, &station) in (0..).zip(stations) {
            *crate::entry(places, station) = Some(place);
        }
        let result = work(places);
        for &station in stations {
            places[station as usize] = None;
        }
        result
    })
}

#[inline]
fn place_of(places: &[Option<u32>], station: u32) -> Option<usize> {
    places.get(station as usize)?.map(|place| place as usize)
}

impl KeyWait {
    #[inline]
    pub fn trusted_index(&self, station: u32) -> Option<i64> {
        Some(self.trusts.get(&station)?.index)
    }

    pub fn forget(&mut self, station: u32) {
        self.trusts.remove(&station);
    }

    /// `waiting` has each station, and when it is ready for the key.
    pub fn hold(&mut self, number: i64, key_index: i64, waiting: impl Iterator<Item = (u32, i64)>) {
        self.held.push(Held {
            number,
            key_index,
            holders: waiting.collect(),
        });
    }

    pub fn discard_before(&mut self, number: i64) {
        self.held.retain(|held| held.number >= number);
    }

    /// How many of each station's messages the key at `index` would open.
    pub fn opened_by(&self, stations: &[u32], index: i64) -> Vec<i64> {
        let mut counts = vec![0; stations.len()];
        with_places(stations, |places| {
            for held in self.held.iter().filter(|held| held.key_index <= index) {
                let hearing = (held.holders.iter()).filter_map(|each| place_of(places, each.0));
                hearing.for_each(|place| counts[place] += 1);
            }
        });
        counts
    }

    /// Each station trusts the key from its time, unless that is NEVER. Returns the waits that this
    /// ends, by rising number. The flag marks a message for which nobody waits any more.
    pub fn trust(&mut self, index: i64, stations: &[u32], from_ns: &[i64]) -> Vec<(Release, bool)> {
        let mut trusted_ns = from_ns.to_vec();
        if self.trusts.is_empty() {
            self.trusts.reserve(stations.len());
        }
        for (&station, from_ns) in stations.iter().zip(&mut trusted_ns) {
            if *from_ns != NEVER {
                let first = Trust {
                    index,
                    from_ns: *from_ns,
                };
                // A key rests on those before it, so it is trusted no earlier than they are.
                let trust = self.trusts.entry(station).or_insert(first);
                trust.index = trust.index.max(index);
                trust.from_ns = trust.from_ns.max(*from_ns);
                *from_ns = trust.from_ns;
            }
        }
        let (mut releases, mut freed) = (Vec::new(), Vec::with_capacity(stations.len()));
        with_places(stations, |places| {
            self.held.retain_mut(|held| {
                if held.key_index > index {
                    return true;
                }
                held.holders.retain(|&(station, ready_ns)| {
                    let key_ns = place_of(places, station).map_or(NEVER, |at| trusted_ns[at]);
                    if key_ns != NEVER {
                        freed.push((station, ready_ns.max(key_ns)));
                    }
                    key_ns == NEVER
                });
                if !freed.is_empty() {
                    let stations = freed.iter().map(|each| each.0).collect();
                    let times_ns = freed.drain(..).map(|each| each.1).collect();
                    releases.push(((held.number, stations, times_ns), held.holders.is_empty()));
                }
                !held.holders.is_empty()
            });
        });
        releases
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
        assert_eq!(
            [3, 6, 8].map(|index| wait.opened_by(&[1], index)[0]),
            [0, 1, 2]
        );
        let released = wait.trust(6, &[1, 2], &[50, NEVER]);
        assert_eq!(released, [((0, vec![1], vec![50]), false)]);
        let released = wait.trust(6, &[1, 2], &[55, 60]);
        assert_eq!(released, [((0, vec![2], vec![90]), true)]);
        wait.discard_before(2);
        assert_eq!(wait.opened_by(&[1], 8), [0]);
        assert_eq!(wait.trust(8, &[1], &[70]), []);
    }
}
