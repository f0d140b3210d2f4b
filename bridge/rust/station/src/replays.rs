//! Who has accepted which message, for as long as a copy of it could pass as fresh.

use std::{
    collections::{VecDeque, hash_map::Entry},
    hash::{BuildHasher, Hash, Hasher},
    sync::Arc,
};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The bytes that make two messages the same one. They are looked up often, so are hashed once.
#[derive(Clone, Eq, PartialEq)]
pub struct ReplayKey {
    hash: u64,
    bytes: Arc<Vec<u8>>,
}

impl ReplayKey {
    /// Without the signature, so that a repeat with a new one is still found.
    pub fn new(certificate_hash: &[u8], payload: &[u8]) -> Self {
        let bytes = [certificate_hash, payload].concat();
        Self {
            hash: FxBuildHasher.hash_one(&bytes),
            bytes: Arc::new(bytes),
        }
    }
}

impl Hash for ReplayKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

pub struct ReplayFilter {
    remembered_ns: i64,
    /// Each message's stations are in rising order.
    stations: FxHashMap<ReplayKey, Vec<u32>>,
    expiries: VecDeque<(i64, ReplayKey)>,
}

impl ReplayFilter {
    pub fn new(remembered_ns: i64) -> Self {
        Self {
            remembered_ns,
            stations: FxHashMap::default(),
            expiries: VecDeque::new(),
        }
    }

    pub fn stations(&self, message: &ReplayKey) -> &[u32] {
        self.stations.get(message).map_or(&[], Vec::as_slice)
    }

    /// A message is remembered from its first acceptance, so copies cannot keep it here for ever.
    pub fn add(&mut self, message: &ReplayKey, rising: &[u32], now_ns: i64) {
        while let Some((expires_ns, old)) = self.expiries.front()
            && *expires_ns < now_ns
        {
            self.stations.remove(old);
            self.expiries.pop_front();
        }
        if rising.is_empty() {
            return;
        }
        match self.stations.entry(message.clone()) {
            Entry::Occupied(entry) => {
                let known = entry.into_mut();
                known.extend(rising);
                known.sort(); // two rising runs, which this sort merges in one pass
                known.dedup();
            }
            Entry::Vacant(entry) => {
                entry.insert(rising.into());
                (self.expiries).push_back((now_ns + self.remembered_ns, message.clone()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_add_receivers_and_do_not_extend_the_memory() {
        let (mut filter, key) = (ReplayFilter::new(100), |text| ReplayKey::new(b"hash", text));
        filter.add(&key(b"one"), &[2, 5], 0);
        filter.add(&key(b"one"), &[1, 5], 100);
        assert_eq!(filter.stations(&key(b"one")), [1, 2, 5]);
        filter.add(&key(b"two"), &[], 101);
        assert!(filter.stations(&key(b"one")).is_empty());
        assert!(filter.stations(&key(b"two")).is_empty());
    }
}
