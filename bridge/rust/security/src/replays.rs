//! Who has accepted which message, for as long as a copy of it could pass as fresh.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::directory::Hash;

/// What is signed, so that neither a fresh signature nor a forgery hides a repeat.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key(Arc<[u8]>);

impl Key {
    pub fn new(certificate: Option<&Hash>, payload: &[u8]) -> Self {
        let parts = [certificate.unwrap_or(&[0; 32]), payload];
        Self(parts.concat().into())
    }
}

pub struct Replays {
    remembered_ns: i64,
    accepted_by: FxHashMap<Key, Vec<u32>>,
    expiries: VecDeque<(i64, Key)>,
}

impl Replays {
    pub fn new(remembered_ns: i64) -> Self {
        Self {
            remembered_ns,
            accepted_by: FxHashMap::default(),
            expiries: VecDeque::new(),
        }
    }

    pub fn accepted_by(&self, key: &Key) -> Option<&[u32]> {
        self.accepted_by.get(key).map(Vec::as_slice)
    }

    pub fn remember(&mut self, key: Key, stations: Vec<u32>, now_ns: i64) {
        while let Some((until_ns, old)) = self.expiries.front()
            && *until_ns < now_ns
        {
            self.accepted_by.remove(old);
            self.expiries.pop_front();
        }
        if let Some(earlier) = self.accepted_by.get_mut(&key) {
            earlier.extend(stations);
        } else if !stations.is_empty() {
            self.accepted_by.insert(key.clone(), stations);
            self.expiries.push_back((now_ns + self.remembered_ns, key));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn receivers_add_up_until_the_first_acceptance_expires() {
        let (mut replays, key) = (Replays::new(10), Key::new(None, b"one"));
        replays.remember(key.clone(), vec![1], 0);
        replays.remember(key.clone(), vec![2], 10);
        assert_eq!(replays.accepted_by(&key), Some(&[1, 2][..]));
        assert_eq!(replays.accepted_by(&Key::new(Some(&[1; 32]), b"one")), None);
        replays.remember(Key::new(None, b"other"), vec![1], 11);
        assert_eq!(replays.accepted_by(&key), None);
    }
}
