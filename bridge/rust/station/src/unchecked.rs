//! What each receiver keeps and cannot yet check: parts of certificates, and messages under them.
//!
//! Anyone can send these, so each receiver has a limit, past which it drops what it heard longest
//! ago. An item is only a number and a size here, as its bytes are the same at every receiver.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

#[derive(Default)]
struct Buffer {
    used_bytes: usize,
    /// When each item was last heard, and its size.
    items: FxHashMap<u64, (i64, usize)>,
    by_age: BTreeSet<(i64, u64)>,
}

impl Buffer {
    fn remove(&mut self, item: u64) {
        if let Some((heard_ns, bytes)) = self.items.remove(&item) {
            self.by_age.remove(&(heard_ns, item));
            self.used_bytes -= bytes;
        }
    }

    fn remove_oldest_while(&mut self, must_go: impl Fn(&Self, i64) -> bool) {
        while let Some(&(heard_ns, item)) = self.by_age.first()
            && must_go(self, heard_ns)
        {
            self.remove(item);
        }
    }
}

pub struct Unchecked {
    limit_bytes: usize,
    buffers: FxHashMap<u32, Buffer>,
}

impl Unchecked {
    pub fn new(limit_bytes: usize) -> Self {
        Self {
            limit_bytes,
            buffers: FxHashMap::default(),
        }
    }

    pub fn keep(&mut self, station: u32, item: u64, bytes: usize, now_ns: i64) {
        let (limit_bytes, buffer) = (self.limit_bytes, self.buffers.entry(station).or_default());
        buffer.remove(item);
        buffer.items.insert(item, (now_ns, bytes));
        buffer.by_age.insert((now_ns, item));
        buffer.used_bytes += bytes;
        buffer.remove_oldest_while(|buffer, _| buffer.used_bytes > limit_bytes);
    }

    /// How many of the items the station has.
    pub fn count(&self, station: u32, items: &[u64]) -> usize {
        self.buffers.get(&station).map_or(0, |buffer| {
            let is_kept = |item: &&u64| buffer.items.contains_key(item);
            items.iter().filter(is_kept).count()
        })
    }

    pub fn remove(&mut self, station: u32, items: &[u64]) {
        if let Some(buffer) = self.buffers.get_mut(&station) {
            items.iter().for_each(|&item| buffer.remove(item));
        }
    }

    pub fn forget_before(&mut self, since_ns: i64) {
        self.buffers.retain(|_, buffer| {
            buffer.remove_oldest_while(|_, heard_ns| heard_ns < since_ns);
            !buffer.items.is_empty()
        });
    }

    pub fn used_bytes(&self, station: u32) -> usize {
        (self.buffers.get(&station)).map_or(0, |buffer| buffer.used_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_receiver_drops_what_it_heard_longest_ago() {
        let mut unchecked = Unchecked::new(100);
        unchecked.keep(2, 8, 40, 0);
        for (item, now_ns) in [(7, 0), (8, 1), (7, 2), (9, 3)] {
            unchecked.keep(1, item, 40, now_ns);
        }
        assert_eq!([7, 8, 9].map(|item| unchecked.count(1, &[item])), [1, 0, 1]);
        assert_eq!([1, 2].map(|each| unchecked.used_bytes(each)), [80, 40]);
        unchecked.forget_before(3);
        assert_eq!([1, 2].map(|each| unchecked.used_bytes(each)), [40, 0]);
    }
}
