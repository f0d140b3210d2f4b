//! Who sent each packet, whether it is a copy of an earlier one, and how long after the last.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    mem,
};

use super::Arrival;
use crate::{
    Address,
    dot2::HashedId8,
    facilities::{bsm, etsi},
    packet::{Network, Packet},
};

/// No standard repeats a message more often than every 100 ms. The rest allows for jitter.
const SOONEST_REPETITION_US: u64 = 75_000;
/// pqv2x/capture/pattern.py has these two as well. After a longer silence the sender was absent.
const SHORTEST_INTERVAL_US: u64 = 5_000;
const LONGEST_INTERVAL_US: u64 = 2_000_000;
/// Copies are found among this many of the latest packets at least, and twice as many at most.
const PACKETS_REMEMBERED: usize = 1 << 19;

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Sender {
    Certificate(HashedId8),
    Address(Address),
    /// A CAM's station id or a BSM's temporary id.
    Station(u32),
    Ip(std::net::IpAddr),
    Unknown,
}

impl Sender {
    /// Digests and addresses are written as Wireshark writes them.
    fn name(self) -> String {
        match self {
            Self::Certificate(digest) => format!("{:016x}", u64::from_be_bytes(digest)),
            Self::Address(address) => address.map(|byte| format!("{byte:02x}")).join(":"),
            Self::Station(id) => format!("station {id}"),
            Self::Ip(address) => address.to_string(),
            Self::Unknown => "unknown".into(),
        }
    }
}

/// One sender's messages of one type, by the latest of them.
#[derive(Default)]
struct Stream {
    hash: u64,
    generation_time_us: Option<u64>,
    time_us: Option<u64>,
}

impl Stream {
    /// The sender's own clock comes first, as a capture's times can be far off. But some senders
    /// have none, and some write milliseconds where microseconds belong.
    fn advance(&mut self, next: Self) -> Option<u64> {
        let generated = self.generation_time_us.zip(next.generation_time_us);
        let goes_back_by = generated.and_then(|(last_us, next_us)| last_us.checked_sub(next_us));
        if matches!(goes_back_by, Some(1..=LONGEST_INTERVAL_US)) {
            return None; // recorded out of order
        }
        let recorded = self.time_us.zip(next.time_us);
        *self = next;
        [generated, recorded]
            .into_iter()
            .flatten()
            .map(|(last_us, next_us)| next_us.saturating_sub(last_us))
            .find(|interval_us| *interval_us >= SHORTEST_INTERVAL_US)
            .filter(|interval_us| *interval_us <= LONGEST_INTERVAL_US)
    }
}

/// When some bytes last counted as a message.
#[derive(Clone, Copy)]
struct Sighting {
    time_us: Option<u64>,
    hop_limit: Option<u8>,
}

impl Sighting {
    fn is_within(&self, limit_us: u64, arrival: Arrival) -> bool {
        (self.time_us.zip(arrival.time_us)).is_some_and(|(then, now)| then.abs_diff(now) < limit_us)
    }
}

#[derive(Default)]
pub struct Senders {
    streams: HashMap<(Sender, Network, Option<u32>), Stream>,
    /// The station id that each address first sent an unsigned CAM or BSM under.
    station_ids: HashMap<Address, u32>,
    /// The certificate that each address last signed with.
    signers: HashMap<Address, HashedId8>,
    /// By the hash of a packet's content: the newer sightings, then the older.
    sightings: [HashMap<u64, Sighting>; 2],
    /// Keyed at random, so that no file can hide a packet behind a collision.
    hasher: RandomState,
}

impl Senders {
    pub fn streams(&self) -> usize {
        self.streams.len()
    }

    /// The sender's name, and the interval since its last message of this type. None for a copy.
    pub fn hear(&mut self, arrival: Arrival, packet: &Packet) -> Option<(String, Option<u64>)> {
        let sender = self.sender(arrival, packet);
        // Unsigned WSMP does not say who sent it, so two senders' packets can be the same.
        let anonymous = packet.network == Network::Wsmp && !packet.is_signed();
        let told_apart = Some(sender).filter(|_| anonymous && !packet.is_awareness());
        let hash = (self.hasher).hash_one((told_apart, packet.service, packet.content));
        let key = (sender, packet.network, packet.service);
        let superseded = (self.streams.get(&key)).is_some_and(|stream| stream.hash != hash);
        if (self.sighting(hash)).is_some_and(|first| is_copy(first, arrival, packet, superseded)) {
            return None;
        }
        self.remember(hash, arrival, packet);
        let signed = packet.signed.as_ref();
        let generation_time_us = (signed.and_then(|signed| signed.header.generation_time_us))
            .or_else(|| packet.signed_v2.as_ref()?.generation_time_us);
        let interval_us = self.streams.entry(key).or_default().advance(Stream {
            hash,
            generation_time_us,
            time_us: arrival.time_us,
        });
        Some((sender.name(), interval_us))
    }

    /// A fragment holds its message's number, which comes round again only much later.
    pub fn is_copy_of_fragment(&mut self, arrival: Arrival, packet: &Packet) -> bool {
        let hash = self.hasher.hash_one(packet.content);
        let first = self.sighting(hash);
        self.remember(hash, arrival, packet);
        first.is_some_and(|first| first.is_within(LONGEST_INTERVAL_US, arrival))
    }

    fn sighting(&self, hash: u64) -> Option<Sighting> {
        (self.sightings.iter()).find_map(|sightings| sightings.get(&hash).copied())
    }

    fn remember(&mut self, hash: u64, arrival: Arrival, packet: &Packet) {
        if self.sightings[0].len() == PACKETS_REMEMBERED {
            self.sightings[1] = mem::take(&mut self.sightings[0]);
        }
        let (time_us, hop_limit) = (arrival.time_us, packet.hop_limit);
        self.sightings[0].insert(hash, Sighting { time_us, hop_limit });
    }

    fn sender(&mut self, arrival: Arrival, packet: &Packet) -> Sender {
        // GeoNetworking's address is the originator's, where the link's may be a forwarder's.
        let address = [packet.source, arrival.address].into_iter().flatten();
        let address = { address }.find(|address| ![[0; 6], [0xFF; 6]].contains(address));
        if let Some(digest) = signer(packet) {
            if self.signers.len() == PACKETS_REMEMBERED {
                self.signers.clear();
            }
            self.signers.extend(address.zip(Some(digest)));
            return Sender::Certificate(digest);
        }
        match (address, station_id(packet)) {
            // A gateway or a test bench sends many stations' messages from its one address.
            (Some(address), Some(id)) if packet.is_awareness() => {
                match *self.station_ids.entry(address).or_insert(id) == id {
                    true => Sender::Address(address),
                    false => Sender::Station(id),
                }
            }
            (Some(address), _) => (self.signers.get(&address))
                .map_or(Sender::Address(address), |it| Sender::Certificate(*it)),
            (None, Some(id)) => Sender::Station(id),
            (None, None) => arrival.ip_source.map_or(Sender::Unknown, Sender::Ip),
        }
    }
}

/// Whether a packet with the content of an earlier one is a copy of it, or a true repetition.
/// It is `superseded` if its sender has since sent something else of that type.
fn is_copy(first: Sighting, arrival: Arrival, packet: &Packet, superseded: bool) -> bool {
    // These are signed anew each time. A WAVE roadside unit may repeat what it signed once.
    let signed_each_time =
        packet.network == Network::GeoNetworking || packet.is_awareness() || packet.is_ours();
    if (packet.is_signed() && signed_each_time) || first.is_within(SOONEST_REPETITION_US, arrival) {
        return true;
    }
    match packet.hop_limit {
        Some(_) => superseded || packet.hop_limit != first.hop_limit,
        // A test bench may repeat one CAM or BSM, but no sender goes back to an earlier one.
        None => {
            packet.is_awareness() && superseded && first.is_within(LONGEST_INTERVAL_US, arrival)
        }
    }
}

fn signer(packet: &Packet) -> Option<HashedId8> {
    match &packet.signed {
        Some(signed) => (signed.digest).or_else(|| Some(signed.certificates.first()?.digest())),
        None => packet.signed_v2.as_ref()?.digest,
    }
}

fn station_id(packet: &Packet) -> Option<u32> {
    match packet.network {
        Network::GeoNetworking => etsi::station_id(packet.data).filter(|_| packet.has_etsi_port()),
        Network::Wsmp => Some(bsm::parse(packet.data).ok()?.station_id),
    }
}
