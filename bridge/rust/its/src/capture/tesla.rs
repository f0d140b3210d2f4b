//! Checks the tags of `tesla`, `anchor` and `anchor-hybrid` afterwards, with every key at hand.
//!
//! docs/schemes.md and docs/anchor.md give the formats. No code is shared with a run's receivers.

use std::collections::BTreeMap;

use hmac::{Hmac, Mac};
use sha2::{Digest, Sha256};

use crate::{Result, reader::Reader};

type Key = [u8; 16];

const INTERVAL_NS: i64 = 50_000_000;
const WINDOW_NS: i64 = 300_000_000_000;
/// A message discloses the key that comes this many before its tag's.
const DELAY_INTERVALS: u16 = 2;
const CHECKPOINT_INTERVALS: u16 = 200;
const LAST_INDEX: u16 = 6001;
const TAGGING_BYTES: usize = 2 + 16 + 8;
const LEAVES: u8 = 32;
const PATH_BYTES: usize = 5 * 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TagResult {
    Holds,
    /// The tag, the disclosed key or the path is.
    Wrong,
    /// TESLA's safety condition fails: the key was public when the message was recorded.
    Late,
    /// All is right so far, but the capture does not hold the tag's key.
    Undisclosed,
    /// The capture holds nothing that ties the keys to the certificate.
    NoRoot,
}

/// What the CA certifies of a chain.
#[derive(Default)]
struct Root {
    /// By the stations' clocks.
    start_ns: i64,
    salt: Key,
    /// `tesla`'s first key, or the root of `anchor`'s Merkle tree.
    commitment: Key,
}

impl Root {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        Ok(Self {
            start_ns: i64::from(u32::from_be_bytes(reader.array()?)) * 1_000_000_000,
            salt: reader.array()?,
            commitment: reader.array()?,
        })
    }

    fn hash(&self, domain: u8, parts: &[&[u8]]) -> [u8; 32] {
        let start = Sha256::new_with_prefix([domain]).chain_update(self.salt);
        let hash = parts.iter().fold(start, Digest::chain_update);
        hash.finalize().into()
    }

    fn short_hash(&self, domain: u8, parts: &[&[u8]]) -> Key {
        *self
            .hash(domain, parts)
            .first_chunk()
            .expect("it is longer")
    }

    fn key_below(&self, index: u16, key: Key, lower: u16) -> Key {
        let step = |key: Key, index: u16| self.short_hash(0, &[&index.to_be_bytes(), &key]);
        (lower + 1..=index).rev().fold(key, step)
    }

    fn is_in_tree(&self, leaf: u8, value: &[u8], path: &[u8]) -> bool {
        let (mut number, mut node) = (LEAVES + leaf, self.short_hash(2, &[&[leaf], value]));
        for sibling in path.chunks(size_of::<Key>()) {
            let [left, right] = match number % 2 {
                0 => [&node[..], sibling],
                _ => [sibling, &node[..]],
            };
            number /= 2;
            node = self.short_hash(3, &[&[number], left, right]);
        }
        node == self.commitment
    }

    /// Whether the disclosed key leads down to a checkpoint, and the path from that to the root.
    fn certifies(&self, tagging: &Tagging) -> bool {
        let leaf = tagging.disclosed_index / CHECKPOINT_INTERVALS;
        let lower = leaf * CHECKPOINT_INTERVALS;
        let checkpoint = self.key_below(tagging.disclosed_index, tagging.disclosed_key, lower);
        self.is_in_tree(leaf as u8, &checkpoint, tagging.rest)
    }
}

struct Tagging<'a> {
    disclosed_index: u16,
    disclosed_key: Key,
    tag: [u8; 8],
    /// `anchor`'s path; or the number of `tesla`'s first share, and the shares.
    rest: &'a [u8],
}

impl<'a> Tagging<'a> {
    fn parse(fields: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(fields);
        let index = reader.u16().ok().filter(|index| *index <= LAST_INDEX)?;
        Some(Self {
            disclosed_index: index.checked_sub(DELAY_INTERVALS)?,
            disclosed_key: reader.array().ok()?,
            tag: reader.array().ok()?,
            rest: reader.0,
        })
    }
}

/// One sender's chain. Add all that the capture holds, `settle` it, and then `check` each message.
#[derive(Default)]
pub struct KeyChain {
    root: Root,
    has_tree: bool,
    /// The key at index 0, once the root is known to vouch for it.
    first_key: Option<Key>,
    first_heard: Option<(u16, Key)>,
    /// Each index and key that was disclosed, true or false, and the first frame that did so.
    disclosed: BTreeMap<(u16, Key), u64>,
    /// Each true key, and the first frame that disclosed it or a later one.
    true_keys: BTreeMap<u16, (Key, u64)>,
}

impl KeyChain {
    /// `tesla` sends its root in shares, so it has none yet.
    pub fn new(tree_root: Option<&[u8]>) -> Result<Self> {
        Ok(Self {
            root: tree_root.map(Root::parse).transpose()?.unwrap_or_default(),
            has_tree: tree_root.is_some(),
            ..Self::default()
        })
    }

    /// After the certificate's digest, a key frame holds an index and the key there.
    pub fn add_key_frame(&mut self, body: &[u8], frame: u64) -> Result<()> {
        let mut reader = Reader(body);
        let (_digest, index, key) = (reader.take(8)?, reader.u16()?, reader.array()?);
        if index <= LAST_INDEX {
            self.disclosed.entry((index, key)).or_insert(frame);
        }
        Ok(())
    }

    pub fn add_fields(&mut self, fields: &[u8], frame: u64) {
        let Some(tagging) = Tagging::parse(fields).filter(|_| !self.is_alert(fields)) else {
            return;
        };
        let (index, key) = (tagging.disclosed_index, tagging.disclosed_key);
        self.disclosed.entry((index, key)).or_insert(frame);
        self.first_heard.get_or_insert((index, key));
        if self.has_tree && self.first_key.is_none() && self.root.certifies(&tagging) {
            self.first_key = Some(self.root.key_below(index, key, 0));
        }
    }

    /// Takes the root that `tesla`'s shares gave. Unless it is `certified`, it must at least lead
    /// to the first key that was heard. Returns whether it was taken.
    pub fn adopt(&mut self, root: &[u8], certified: bool) -> bool {
        let is_plausible = |root: &Root| {
            (self.first_heard)
                .is_some_and(|(at, key)| root.key_below(at, key, 0) == root.commitment)
        };
        if let Some(root) = (Root::parse(root).ok()).filter(|it| certified || is_plausible(it)) {
            (self.first_key, self.root) = (Some(root.commitment), root);
        }
        self.first_key.is_some()
    }

    pub fn settle(&mut self) {
        let Some(mut known) = self.first_key.map(|key| (0, key)) else {
            return;
        };
        for ((index, key), frame) in std::mem::take(&mut self.disclosed) {
            if self.root.key_below(index, key, known.0) == known.1 {
                known = (index, key);
                self.true_keys.insert(index, (key, frame));
            }
        }
        let mut earliest = u64::MAX;
        for (_, frame) in self.true_keys.values_mut().rev() {
            earliest = earliest.min(*frame);
            *frame = earliest;
        }
    }

    /// `covered` is the certificate's hash and the payload. `clock_ns` is the time of the frame.
    pub fn check(
        &self,
        fields: &[u8],
        covered: &[u8],
        frame: u64,
        clock_ns: Option<i128>,
    ) -> TagResult {
        if self.first_key.is_none() {
            return TagResult::NoRoot;
        }
        let is_true = |tagging: &Tagging| {
            let has_path = self.has_tree && !tagging.rest.is_empty();
            (self.key(tagging.disclosed_index)).is_some_and(|it| it.0 == tagging.disclosed_key)
                && (!has_path || self.root.certifies(tagging))
        };
        let Some(tagging) = Tagging::parse(fields).filter(is_true) else {
            return TagResult::Wrong;
        };
        let index = tagging.disclosed_index + DELAY_INTERVALS;
        // The capture may have missed the key's disclosure, so its clock must agree as well.
        let due_ns = self.root.start_ns + i64::from(index) * INTERVAL_NS;
        let is_timely = clock_ns.is_some_and(|clock_ns| clock_ns < due_ns.into());
        match self.key(index) {
            Some((key, _)) if !self.tag_holds(index, key, covered, &tagging) => TagResult::Wrong,
            Some((_, public_from)) if is_timely && frame <= public_from => TagResult::Holds,
            None if is_timely => TagResult::Undisclosed,
            _ => TagResult::Late,
        }
    }

    /// An alert is signed and not tagged. Its fields are a key, the key's path and the signature.
    pub fn is_alert(&self, fields: &[u8]) -> bool {
        self.has_tree && ![TAGGING_BYTES, TAGGING_BYTES + PATH_BYTES].contains(&fields.len())
    }

    /// An alert's key and signature, if the tree certifies a key of `key_bytes` for that time.
    pub fn certified_alert<'a>(
        &self,
        fields: &'a [u8],
        key_bytes: usize,
        made_ns: i128,
    ) -> Option<(&'a [u8], &'a [u8])> {
        let (key, rest) = fields.split_at_checked(key_bytes)?;
        let (path, signature) = rest.split_at_checked(PATH_BYTES)?;
        let is_in_window =
            (0..WINDOW_NS.into()).contains(&(made_ns - i128::from(self.root.start_ns)));
        (is_in_window && self.root.is_in_tree(LEAVES - 1, key, path)).then_some((key, signature))
    }

    /// The key at `index`, and the frame from which it was public.
    fn key(&self, index: u16) -> Option<(Key, u64)> {
        let (later, (key, frame)) = self.true_keys.range(index..).next()?;
        Some((self.root.key_below(*later, *key, index), *frame))
    }

    fn tag_holds(&self, index: u16, key: Key, covered: &[u8], tagging: &Tagging) -> bool {
        let tag_key = self.root.hash(1, &[&index.to_be_bytes(), &key]);
        let mac = Hmac::<Sha256>::new_from_slice(&tag_key).expect("HMAC takes any key");
        (mac.chain_update(covered)
            .verify_truncated_left(&tagging.tag))
        .is_ok()
    }
}
