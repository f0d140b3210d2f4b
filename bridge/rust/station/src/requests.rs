//! Who wants which certificate, and who must send its own next.
//!
//! Requests follow IEEE 1609.2's peer-to-peer certificate distribution (P2PCD). Under ETSI TS
//! 103 097 a station also greets a signer that is new to it, by sending its own certificate.

use rustc_hash::FxHashMap;

use crate::{acquaintances::Acquaintances, sets::StationSet};

pub type HashedId3 = [u8; 3];
pub type HashedId8 = [u8; 8];

/// An RSU sends no CAMs, so it never asks, and its list would grow for ever.
const MAX_WANTED: usize = 256;

pub fn hashed_id3(digest: HashedId8) -> HashedId3 {
    let [.., a, b, c] = digest;
    [a, b, c]
}

#[derive(Default)]
struct Station {
    /// In the order in which it first missed them.
    wanted: Vec<HashedId8>,
    /// The certificate that it last sent under.
    answers_for: Option<HashedId8>,
    /// It must send its certificate next.
    is_asked: bool,
    never_greets: bool,
}

#[derive(Default)]
pub struct Requests {
    stations: Vec<Station>,
    owners: FxHashMap<HashedId3, u32>,
    /// Of signers that some know only by their digest: when each was last heard, and by whom.
    /// Without this, each further message would be new again.
    unknown_signers: FxHashMap<HashedId8, (i64, StationSet)>,
    pub acquaintances: Acquaintances,
}

impl Requests {
    fn station(&mut self, station: u32) -> &mut Station {
        crate::entry(&mut self.stations, station)
    }

    pub fn join(&mut self, station: u32, greets: bool) {
        self.station(station).never_greets = !greets;
    }

    pub fn leave(&mut self, station: u32) {
        self.stop_answering(station);
        *self.station(station) = Station::default();
    }

    pub fn want(&mut self, station: u32, digest: HashedId8) {
        let wanted = &mut self.station(station).wanted;
        if wanted.len() < MAX_WANTED && !wanted.contains(&digest) {
            wanted.push(digest);
        }
    }

    pub fn take_wanted(&mut self, station: u32) -> impl Iterator<Item = HashedId8> {
        self.station(station).wanted.drain(..)
    }

    pub fn take_is_asked(&mut self, station: u32) -> bool {
        std::mem::take(&mut self.station(station).is_asked)
    }

    /// From now on the station answers requests for this certificate, and for no other.
    pub fn answer_for(&mut self, station: u32, digest: HashedId8) {
        if self.station(station).answers_for != Some(digest) {
            self.stop_answering(station);
            self.station(station).answers_for = Some(digest);
            self.owners.insert(hashed_id3(digest), station);
        }
    }

    fn stop_answering(&mut self, station: u32) {
        if let Some(digest) = self.station(station).answers_for.take() {
            self.owners.remove(&hashed_id3(digest));
        }
    }

    /// `hearers` rises.
    pub fn hear_request(&mut self, request: &[u8], hearers: &[u32]) {
        if let Some(&owner) = self.owners.get(request)
            && hearers.binary_search(&owner).is_ok()
        {
            self.station(owner).is_asked = true;
        }
    }

    /// These stations heard a digest whose certificate they lack.
    pub fn hear_unknown(&mut self, sender: u32, digest: HashedId8, hearers: &[u32], now_ns: i64) {
        let (heard_ns, before) = self.unknown_signers.entry(digest).or_default();
        let mut first = hearers.to_vec();
        first.retain(|&station| !before.contains(station));
        before.insert_all(&first);
        *heard_ns = now_ns;
        self.greet(sender, digest, &first);
    }

    /// These stations have heard the signer for the first time in the run.
    pub fn greet(&mut self, sender: u32, digest: HashedId8, hearers: &[u32]) {
        let is_stranger = self.acquaintances.strangers_to(sender, digest);
        for &hearer in hearers.iter().filter(|&&hearer| is_stranger(hearer)) {
            let station = crate::entry(&mut self.stations, hearer);
            station.is_asked |= !station.never_greets;
        }
    }

    pub fn forget_silent(&mut self, since_ns: i64) {
        (self.unknown_signers).retain(|_, (heard_ns, _)| *heard_ns >= since_ns);
    }
}
