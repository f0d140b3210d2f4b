//! The messages in a capture file, each once, whatever they were recorded in.
//!
//! `file` gives frames, `link` and `tunnel` find the packet in each, `senders` names its sender
//! and drops copies, and `fragments` joins the messages that our stations split.

mod file;
mod fragments;
mod link;
mod senders;
pub mod tesla;
mod tunnel;
pub mod writing;

use std::{
    collections::{BTreeMap, VecDeque},
    io::{Read, Seek},
};

pub use file::OpenError;

use crate::{
    Address, Fault, Result, extension,
    facilities::Summary,
    packet::{Layer, Packet},
};
use file::{CaptureFile, Frame};
use fragments::{Fragment, Reassembly};
use senders::Senders;
use tunnel::{Datagrams, Found};

/// Frames that are unread for any further reason are counted as "others".
const MAX_REASONS: usize = 100;

/// Where a packet was recorded.
#[derive(Clone, Copy, Debug, Default)]
struct Arrival {
    frame: u64,
    time_us: Option<u64>,
    /// The transmitter's address on the radio link, if the capture has one.
    address: Option<Address>,
    /// Of the datagram that carried the packet.
    ip_source: Option<std::net::IpAddr>,
}

pub struct Message {
    /// The number of its first frame, from 1.
    pub frame: u64,
    /// Of that frame, since 1970.
    pub time_us: Option<u64>,
    pub sender: String,
    /// Since the sender's last message of this type. None for the first, and after an absence.
    pub interval_us: Option<u64>,
    /// Of all its packets.
    pub packet_bytes: usize,
    /// Of the message and its whole extension.
    pub message_bytes: usize,
    /// The same without the extension's records, which are ours.
    pub payload_bytes: usize,
    pub summary: Option<Result<Summary>>,
    /// The extension's records. Some are missing unless the message is `complete`.
    pub records: Vec<extension::Record>,
    pub complete: bool,
    layer: Layer,
    bytes: Vec<u8>,
}

impl Message {
    /// Its first packet.
    pub fn packet(&self) -> Packet<'_> {
        Packet::parse_from(self.layer, &self.bytes).expect("it was parsed before")
    }
}

/// Each frame is the first of a message, or one of the `copies`, `fragments` or `unread`.
#[derive(Default)]
pub struct Counts {
    pub frames: u64,
    pub copies: u64,
    /// The further frames of messages that were split.
    pub fragments: u64,
    pub unread: BTreeMap<String, u64>,
    /// The earliest frame's time and the latest's.
    pub span_us: Option<(u64, u64)>,
    /// Why reading stopped early. It completes the words "The file".
    pub fault: Option<Fault>,
}

impl Counts {
    fn add_unread(&mut self, reason: &str, frames: u64) {
        let has_room = self.unread.len() < MAX_REASONS || self.unread.contains_key(reason);
        let reason = if has_room { reason } else { "others" };
        *self.unread.entry(reason.into()).or_default() += frames;
    }
}

pub struct Capture {
    pub counts: Counts,
    /// None once it has ended.
    file: Option<CaptureFile>,
    datagrams: Datagrams,
    senders: Senders,
    reassembly: Reassembly,
    ready: VecDeque<Message>,
}

impl Capture {
    /// `max_bytes` limits the file's size once it is unpacked.
    pub fn open(
        file: impl Read + Seek + Send + 'static,
        max_bytes: u64,
    ) -> std::result::Result<Self, OpenError> {
        Ok(Self {
            counts: Counts::default(),
            file: Some(CaptureFile::open(file, max_bytes)?),
            datagrams: Datagrams::default(),
            senders: Senders::default(),
            reassembly: Reassembly::default(),
            ready: VecDeque::new(),
        })
    }

    /// The senders so far, each counted once for each type of message.
    pub fn streams(&self) -> usize {
        self.senders.streams()
    }

    fn read_frame(&mut self, frame: &Frame) {
        self.counts.frames += 1;
        if let Some(time_us) = frame.time_us {
            let (first_us, last_us) = self.counts.span_us.unwrap_or((time_us, time_us));
            self.counts.span_us = Some((first_us.min(time_us), last_us.max(time_us)));
        }
        match self.datagrams.find_packet(frame, self.counts.frames) {
            Ok(found) => {
                let arrival = Arrival {
                    frame: self.counts.frames,
                    time_us: frame.time_us,
                    address: found.address,
                    ip_source: found.ip_source,
                };
                if let Err(fault) = self.read_packet(arrival, found) {
                    self.counts.add_unread(frame.explain(fault), 1);
                }
            }
            Err(reason) => self.counts.add_unread(frame.explain(&reason), 1),
        }
    }

    fn read_packet(&mut self, arrival: Arrival, found: Found) -> Result<()> {
        let packet = Packet::parse_from(found.layer, &found.bytes)?;
        let Some(fragment) = Fragment::of(&packet) else {
            self.add_message(arrival, found.layer, &found.bytes, &packet, packet.length);
            return Ok(());
        };
        if self.senders.is_copy_of_fragment(arrival, &packet) {
            self.counts.copies += 1;
        } else if let Some(joined) = self.reassembly.add(arrival, &packet, fragment) {
            let layer = Layer::Network(packet.network);
            if let Ok(whole) = Packet::parse_from(layer, &joined.bytes) {
                self.counts.fragments += joined.frames - 1;
                self.add_message(
                    joined.first,
                    layer,
                    &joined.bytes,
                    &whole,
                    joined.packet_bytes,
                );
            } else {
                let released = self.reassembly.add_rest(joined, &mut self.counts);
                self.ready.extend(released);
            }
        }
        Ok(())
    }

    fn add_message(
        &mut self,
        arrival: Arrival,
        layer: Layer,
        bytes: &[u8],
        packet: &Packet,
        packet_bytes: usize,
    ) {
        let Some((sender, interval_us)) = self.senders.hear(arrival, packet) else {
            self.counts.copies += 1;
            return;
        };
        let summary = packet.summary();
        let records = extension::parse(packet.split(summary).1).unwrap_or_default();
        let mut message = Message {
            frame: arrival.frame,
            time_us: arrival.time_us,
            sender,
            interval_us,
            packet_bytes,
            message_bytes: packet.data.len(),
            payload_bytes: packet.data.len() - extension::encoded_bytes(&records),
            summary,
            records,
            complete: true,
            layer,
            bytes: bytes[..packet.length].to_vec(),
        };
        // A packet that was itself in fragments has the rest of its extension directly after it.
        if fragments::continue_with(&mut message, &bytes[packet.length..]) {
            self.ready.push_back(message);
        } else {
            let released = self.reassembly.add_start(message, &mut self.counts);
            self.ready.extend(released);
        }
    }
}

impl Iterator for Capture {
    type Item = Message;

    fn next(&mut self) -> Option<Message> {
        while self.ready.is_empty() {
            match self.file.as_mut()?.read() {
                Ok(Some(frame)) => self.read_frame(&frame),
                end => {
                    (self.file, self.counts.fault) = (None, end.err());
                    let (incomplete, stray_frames) = self.reassembly.finish();
                    self.ready.extend(incomplete);
                    if stray_frames > 0 {
                        (self.counts)
                            .add_unread("fragment that completes no signed message", stray_frames);
                    }
                }
            }
        }
        self.ready.pop_front()
    }
}
