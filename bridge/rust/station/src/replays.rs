//! Who has accepted which message, for as long as a copy of it could pass as fresh.

use std::{collections::VecDeque, sync::Arc};

use rustc_hash::FxHashMap;

pub struct ReplayFilter {
    remembered_ns: i64,
    /// Each message's stations are in rising order.
    stations: FxHashMap<Arc<[u8]>, Vec<u32>>,
    expiries: VecDeque<(i64, Arc<[u8]>)>,
}

impl ReplayFilter {
    pub fn new(remembered_ns: i64) -> Self {
        Self {
            remembered_ns,
            stations: FxHashMap::default(),
            expiries: VecDeque::new(),
        }
    }

    pub fn stations(&self, message: &[u8]) -> Option<&[u32]> {
        self.stations.get(message).map(Vec::as_slice)
    }

    /// A message is remembered from its first acceptance, so copies cannot keep it here for ever.
    pub fn add(&mut self, message: &[u8], rising: Vec<u32>, now_ns: i64) {
        while let Some((expires_ns, old)) = self.expiries.front()
            && *expires_ns < now_ns
        {
            self.stations.remove(old);
            self.expiries.pop_front();
        }
        if rising.is_empty() {
            return;
        }
        if let Some(known) = self.stations.get_mut(message) {
            known.extend(rising);
            known.sort(); // two rising runs, which this sort merges in one pass
            known.dedup();
        } else {
            let message = Arc::<[u8]>::from(message);
            (self.expiries).push_back((now_ns + self.remembered_ns, message.clone()));
            self.stations.insert(message, rising);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_add_receivers_and_do_not_extend_the_memory() {
        let mut filter = ReplayFilter::new(100);
        filter.add(b"one", vec![2, 5], 0);
        filter.add(b"one", vec![1, 5], 100);
        assert_eq!(filter.stations(b"one"), Some(&[1, 2, 5][..]));
        filter.add(b"two", Vec::new(), 101);
        assert_eq!([b"one", b"two"].map(|key| filter.stations(key)), [None; 2]);
    }
}
