//! The certificates heard on air, and which receivers know each one from when.

use std::collections::BTreeMap;

use pqv2x_station::sets::KnownFrom;
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest as _, Sha256};

use crate::wire::{CERTIFICATE_LENGTH_BYTES, Digest, Part, Signer};

pub type Hash = [u8; 32];

pub fn digest_of(hash: &Hash) -> Digest {
    *hash.last_chunk().expect("a hash is longer than a digest")
}

/// `T` is what the verifier has found out about the certificate.
pub struct Entry<T> {
    pub encoded: Vec<u8>,
    pub hash: Hash,
    heard_ns: i64,
    pub known_from_ns: KnownFrom,
    pub findings: T,
}

impl<T: Default> Entry<T> {
    fn new(encoded: &[u8], hash: Hash) -> Self {
        Self {
            encoded: encoded.into(),
            hash,
            heard_ns: 0,
            known_from_ns: KnownFrom::default(),
            findings: T::default(),
        }
    }

    pub fn scheme_code(&self) -> Option<u8> {
        self.encoded.get(CERTIFICATE_LENGTH_BYTES).copied()
    }
}

#[derive(Default)]
struct Assembly {
    heard_ns: i64,
    /// By number: the first version heard, and who holds that.
    parts: BTreeMap<u16, (Vec<u8>, FxHashSet<u32>)>,
}

/// For each receiver, whether a message gives it the whole certificate. None for a bare digest.
pub type Holders = Option<Vec<bool>>;

#[derive(Default)]
pub struct Directory<T> {
    entries: FxHashMap<Digest, Entry<T>>,
    assemblies: FxHashMap<Digest, Assembly>,
    /// Another certificate with a listed digest gets no share in the first one's trust.
    impostor: Option<Entry<T>>,
}

impl<T: Default> Directory<T> {
    /// The certificate that a message names, if it has ever been heard whole.
    pub fn hear(
        &mut self,
        signer: Signer,
        receivers: &[u32],
        now_ns: i64,
    ) -> Option<(&mut Entry<T>, Holders)> {
        match signer {
            Signer::Unnamed => None,
            Signer::Certificate(encoded) => {
                let everyone = vec![true; receivers.len()];
                Some((self.hear_whole(encoded, now_ns), Some(everyone)))
            }
            Signer::Digest(digest, part) => {
                let holders = part.map(|part| {
                    self.hear_part(digest, part, receivers, now_ns)
                        .unwrap_or_else(|| vec![false; receivers.len()])
                });
                let entry = self.entries.get_mut(&digest)?;
                entry.heard_ns = now_ns;
                Some((entry, holders))
            }
        }
    }

    pub fn knows(&self, station: u32, digest: &Digest) -> bool {
        (self.entries.get(digest)).is_some_and(|entry| entry.known_from_ns.contains(station))
    }

    pub fn forget_silent(&mut self, since_ns: i64) {
        self.entries.retain(|_, each| each.heard_ns >= since_ns);
        self.assemblies.retain(|_, each| each.heard_ns >= since_ns);
    }

    fn hear_whole(&mut self, encoded: &[u8], now_ns: i64) -> &mut Entry<T> {
        let hash = Sha256::digest(encoded).into();
        let new = || Entry::new(encoded, hash);
        let entry = self.entries.entry(digest_of(&hash)).or_insert_with(new);
        entry.heard_ns = now_ns;
        match entry.hash == hash {
            true => entry,
            false => self.impostor.insert(new()),
        }
    }

    /// Which receivers now hold every part. None while the parts make no such certificate.
    fn hear_part(
        &mut self,
        digest: Digest,
        part: Part,
        receivers: &[u32],
        now_ns: i64,
    ) -> Option<Vec<bool>> {
        let assembly = self.assemblies.entry(digest).or_default();
        assembly.heard_ns = now_ns;
        let parts = &mut assembly.parts;
        let (data, holders) =
            (parts.entry(part.number)).or_insert_with(|| (part.data.into(), FxHashSet::default()));
        if data == part.data {
            holders.extend(receivers);
        }
        if !parts.keys().copied().eq(0..part.total) {
            return None;
        }
        let holds_all = |station| parts.values().all(|(_, holders)| holders.contains(station));
        let holders = receivers.iter().map(holds_all).collect();
        if !self.entries.contains_key(&digest) {
            let encoded: Vec<u8> = parts.values().flat_map(|(data, _)| data).copied().collect();
            if digest_of(&Sha256::digest(&encoded).into()) != digest {
                self.assemblies.remove(&digest);
                return None;
            }
            self.hear_whole(&encoded, now_ns);
        }
        Some(holders)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &[u8] = b"a certificate";

    fn part(number: u16, data: &[u8]) -> Signer<'_> {
        let part = Part {
            number,
            total: 2,
            data,
        };
        Signer::Digest(digest_of(&Sha256::digest(WHOLE).into()), Some(part))
    }

    fn holders(directory: &mut Directory<()>, signer: Signer, receivers: &[u32]) -> Holders {
        directory.hear(signer, receivers, 0)?.1
    }

    #[test]
    fn only_those_who_heard_every_part_hold_the_certificate() {
        let directory = &mut Directory::default();
        assert_eq!(holders(directory, part(0, &WHOLE[..5]), &[1, 2]), None);
        let last = holders(directory, part(1, &WHOLE[5..]), &[2, 3]);
        assert_eq!(last, Some(vec![true, false]));
    }

    #[test]
    fn a_false_part_spoils_one_round_only() {
        let directory = &mut Directory::default();
        for (first, expected) in [(&b"false"[..], None), (&WHOLE[..5], Some(vec![true]))] {
            holders(directory, part(0, first), &[1]);
            assert_eq!(holders(directory, part(1, &WHOLE[5..]), &[1]), expected);
        }
    }

    #[test]
    fn a_certificate_is_forgotten_once_it_is_silent() {
        let mut directory = Directory::<()>::default();
        let (entry, _) = directory.hear(Signer::Certificate(WHOLE), &[1], 5).unwrap();
        entry.known_from_ns.insert(1, 5, 5);
        let digest = digest_of(&entry.hash);
        for (since_ns, known) in [(5, true), (6, false)] {
            directory.forget_silent(since_ns);
            assert_eq!(directory.knows(1, &digest), known);
        }
    }
}
