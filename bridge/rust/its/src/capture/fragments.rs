//! Joins the messages that our stations split. No standard has these fragments.
//!
//! Either a signed packet holds the hash of the rest of its extension, which follows in fragments,
//! or the fragments hold a whole packet.

use std::collections::{BTreeMap, VecDeque};

use sha2::{Digest, Sha256};

use super::{Arrival, Counts, Message};
use crate::{Address, extension, packet::Packet, reader::Reader};

/// Beyond this many incomplete messages, the oldest is given up.
const MAX_WAITING: usize = 1024;
const HASH_BYTES: usize = 32;

pub struct Fragment {
    number: u16,
    index: u16,
    count: u16,
    bytes: Vec<u8>,
}

impl Fragment {
    pub fn of(packet: &Packet) -> Option<Self> {
        if !packet.is_ours() || packet.is_signed() {
            return None;
        }
        let [(extension::FRAGMENT, value)] = &extension::parse(packet.data).ok()?[..] else {
            return None;
        };
        let mut reader = Reader(value);
        let [number, index, count] = [reader.u16().ok()?, reader.u16().ok()?, reader.u16().ok()?];
        (index < count).then(|| Self {
            number,
            index,
            count,
            bytes: reader.0.to_vec(),
        })
    }
}

pub struct Joined {
    pub first: Arrival,
    pub bytes: Vec<u8>,
    pub frames: u64,
    pub packet_bytes: usize,
    hash: [u8; HASH_BYTES],
}

impl Joined {
    fn continues(&self, message: &Message) -> bool {
        continued(message).is_some_and(|record| record.starts_with(&self.hash))
    }

    fn complete(self, mut message: Message, counts: &mut Counts) -> Message {
        continue_with(&mut message, &self.bytes);
        message.packet_bytes += self.packet_bytes;
        counts.fragments += self.frames;
        message
    }
}

struct Group {
    /// The sender, the message's number, and the count of fragments.
    key: (Option<Address>, u16, u16),
    first: Arrival,
    parts: BTreeMap<u16, Vec<u8>>,
    packet_bytes: usize,
}

#[derive(Default)]
pub struct Reassembly {
    groups: VecDeque<Group>,
    /// Messages that wait for the rest of their extension.
    waiting: VecDeque<Message>,
    /// Such rests that wait for their message.
    rests: VecDeque<Joined>,
    stray_frames: u64,
}

impl Reassembly {
    /// Returns the fragments joined, if this was the last that they lacked.
    pub fn add(&mut self, first: Arrival, packet: &Packet, fragment: Fragment) -> Option<Joined> {
        let key = (
            packet.source.or(first.address),
            fragment.number,
            fragment.count,
        );
        let lacks_it = |it: &Group| it.key == key && !it.parts.contains_key(&fragment.index);
        let at = self.groups.iter().rposition(lacks_it);
        let mut group = (at.and_then(|at| self.groups.remove(at))).unwrap_or(Group {
            key,
            first,
            parts: BTreeMap::new(),
            packet_bytes: 0,
        });
        group.parts.insert(fragment.index, fragment.bytes);
        group.packet_bytes += packet.length;
        if group.parts.len() == usize::from(fragment.count) {
            let bytes: Vec<u8> = group.parts.into_values().flatten().collect();
            return Some(Joined {
                hash: Sha256::digest(&bytes).into(),
                first: group.first,
                frames: fragment.count.into(),
                packet_bytes: group.packet_bytes,
                bytes,
            });
        }
        self.groups.push_back(group);
        if self.groups.len() > MAX_WAITING {
            self.stray_frames += self.groups.pop_front()?.parts.len() as u64;
        }
        None
    }

    /// Takes a message that lacks the rest of its extension. Returns it if the rest came first, as
    /// can happen on a sidelink; or else any message that has waited too long.
    pub fn add_start(&mut self, message: Message, counts: &mut Counts) -> Option<Message> {
        if let Some(at) = self.rests.iter().rposition(|rest| rest.continues(&message)) {
            return Some(self.rests.remove(at)?.complete(message, counts));
        }
        self.waiting.push_back(message);
        (self.waiting.len() > MAX_WAITING).then(|| self.waiting.pop_front())?
    }

    /// Takes the rest of an extension. Returns its message, if that has come.
    pub fn add_rest(&mut self, rest: Joined, counts: &mut Counts) -> Option<Message> {
        if let Some(at) = self.waiting.iter().rposition(|start| rest.continues(start)) {
            return Some(rest.complete(self.waiting.remove(at)?, counts));
        }
        self.rests.push_back(rest);
        if self.rests.len() > MAX_WAITING {
            self.stray_frames += self.rests.pop_front()?.frames;
        }
        None
    }

    /// The messages that stay incomplete, and the number of fragments that joined nothing.
    pub fn finish(&mut self) -> (VecDeque<Message>, u64) {
        let left: usize = self.groups.drain(..).map(|group| group.parts.len()).sum();
        let rests: u64 = self.rests.drain(..).map(|rest| rest.frames).sum();
        let stray_frames = self.stray_frames + left as u64 + rests;
        (std::mem::take(&mut self.waiting), stray_frames)
    }
}

fn continued(message: &Message) -> Option<&[u8]> {
    let mut records = message.records.iter();
    records.find_map(|(kind, value)| (*kind == extension::CONTINUED).then_some(&value[..]))
}

/// Adds `rest` to the message's extension, if that is what it lacks. Returns whether it is
/// complete.
pub fn continue_with(message: &mut Message, rest: &[u8]) -> bool {
    let Some((hash, start)) = continued(message).and_then(|it| it.split_at_checked(HASH_BYTES))
    else {
        return true;
    };
    let records =
        (*hash == Sha256::digest(rest)[..]).then(|| extension::parse(&[start, rest].concat()));
    message.complete = matches!(records, Some(Ok(_)));
    if let Some(Ok(records)) = records {
        message
            .records
            .retain(|(kind, _)| *kind != extension::CONTINUED);
        message.records.extend(records);
        message.message_bytes += rest.len();
    }
    message.complete
}
