//! A one-way chain of keys, each the start of a SHA-256 hash of the next.

use sha2::{Digest, Sha256};

pub type Key = [u8; 16];

/// With a prefix of one byte and a 16 B salt, as the built-in schemes have.
const USUAL_LINK_BYTES: usize = 17 + 2 + size_of::<Key>();

/// The keys from `lowest` up to `key`, which is at `index`, joined.
///
/// The key below position j is the start of SHA-256(`prefix` | j | the key at j).
pub fn descend(prefix: &[u8], key: Key, index: u16, lowest: u16) -> Vec<u8> {
    let link = [prefix, &[0; 2], &key].concat();
    // A run hashes millions of links, and that is faster if the compiler knows their length.
    match <[u8; USUAL_LINK_BYTES]>::try_from(link) {
        Ok(usual) => walk(usual, key, index, lowest),
        Err(other) => walk(other, key, index, lowest),
    }
}

fn walk(mut link: impl AsMut<[u8]>, mut key: Key, index: u16, lowest: u16) -> Vec<u8> {
    let mut keys = vec![key; usize::from(index.saturating_sub(lowest)) + 1];
    for (below, position) in keys.iter_mut().rev().skip(1).zip((0..=index).rev()) {
        let link = link.as_mut();
        let key_at = link.len() - size_of::<Key>();
        link[key_at - 2..key_at].copy_from_slice(&position.to_be_bytes());
        link[key_at..].copy_from_slice(&key);
        key.copy_from_slice(&Sha256::digest(link)[..size_of::<Key>()]);
        *below = key;
    }
    keys.into_flattened()
}
