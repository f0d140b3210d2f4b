//! Finds the V2X packet in a frame, on the link itself or inside UDP.
//!
//! Each maker of units, modems and test benches has its own header and port for UDP, and users
//! change the port. So we search the start of each datagram for a packet, and need neither.

use std::{borrow::Cow, net::IpAddr};

use etherparse::{IpNumber, LaxIpSlice, SlicedPacket, defrag::IpDefragPool};

use super::{
    file::Frame,
    link::{self, Link},
};
use crate::{
    Address, Result,
    facilities::bsm,
    packet::{Layer, Network, Packet},
    reader::{CUT_SHORT, Reader},
};

/// The most that may stand before the packet, link headers included.
const MAX_WRAPPER_BYTES: usize = 256;
const UDP_HEADER_BYTES: usize = 8;
const CHECKSUM_BYTES: usize = 4;
/// An incomplete IP datagram is kept for this many frames at least, and twice as many at most.
const DEFRAGMENT_FRAMES: u64 = 512;

pub struct Found {
    pub layer: Layer,
    /// From the packet's start to the frame's end.
    pub bytes: Vec<u8>,
    pub address: Option<Address>,
    pub ip_source: Option<IpAddr>,
}

impl Found {
    fn new(layer: Layer, bytes: &[u8], address: Option<Address>) -> Self {
        Self {
            layer,
            bytes: bytes.to_vec(),
            address,
            ip_source: None,
        }
    }
}

/// A packet, or the name to count its frame under.
type Outcome = std::result::Result<Found, Cow<'static, str>>;

/// Joins IP's fragments: a long frame and its wrapper do not fit Ethernet's 1500 B.
pub struct Datagrams(IpDefragPool<u64>);

impl Default for Datagrams {
    fn default() -> Self {
        Self(IpDefragPool::new())
    }
}

impl Datagrams {
    pub fn find_packet(&mut self, frame: &Frame, number: u64) -> Outcome {
        if number.is_multiple_of(DEFRAGMENT_FRAMES) {
            self.0.retain(|last| last + DEFRAGMENT_FRAMES > number);
        }
        let link = link::parse(frame.link_type, &frame.data)?;
        if let Some(found) = on_link(link) {
            return Ok(found);
        }
        match link.ethertype {
            Some(link::IPV4 | link::IPV6) => self.in_ip(link.payload, number),
            Some(0x0806) => Err("ARP".into()),
            other => search(&frame.data)?.ok_or_else(|| match other {
                Some(ethertype) => format!("EtherType {ethertype:#06x}").into(),
                None => format!("link type {} without V2X", frame.link_type).into(),
            }),
        }
    }

    fn in_ip(&mut self, bytes: &[u8], number: u64) -> Outcome {
        let (net, _) = LaxIpSlice::from_slice(bytes).or(Err("not valid IP"))?;
        let (payload, ip_source) = (net.payload(), net.source_addr());
        // ICMP is left alone, since its errors quote the datagrams that nobody listened for.
        let (name, header_bytes) = match payload.ip_number {
            IpNumber::UDP => ("UDP without V2X", UDP_HEADER_BYTES),
            IpNumber::GRE => ("GRE without V2X", 0),
            IpNumber::TCP => return Err("TCP".into()),
            _ if ip_source.is_ipv4() => return Err("IPv4".into()),
            _ => return Err("IPv6".into()),
        };
        if payload.incomplete {
            return Err(CUT_SHORT.into());
        }
        let datagram = match payload.fragmented {
            true => Cow::Owned(self.defragment(bytes, number)?),
            false => Cow::Borrowed(payload.payload),
        };
        let data = datagram.get(header_bytes..).ok_or(CUT_SHORT)?;
        let found = match tzsp(data)?.and_then(on_link) {
            Some(found) => found,
            None => search(data)?.ok_or(name)?,
        };
        Ok(Found {
            ip_source: Some(ip_source),
            ..found
        })
    }

    fn defragment(&mut self, bytes: &[u8], number: u64) -> Result<Vec<u8>> {
        let packet = SlicedPacket::from_ip(bytes).ok();
        let whole =
            packet.and_then(|packet| self.0.process_sliced_packet(&packet, number, ()).ok());
        let whole = whole.ok_or("not valid IP")?;
        Ok(whole
            .ok_or("IP fragment before its datagram's last")?
            .payload)
    }
}

fn on_link(link: Link) -> Option<Found> {
    let layer = Layer::Network(Network::of(link.ethertype?)?);
    Some(Found::new(layer, link.payload, link.source))
}

/// The frame in a datagram of the TaZmen Sniffer Protocol. A search would find its packet too, but
/// would not know that the sniffer marked it as damaged.
fn tzsp(data: &[u8]) -> Result<Option<Link<'_>>> {
    const PADDING: u8 = 0;
    const END: u8 = 1;
    const FCS_ERROR: u8 = 17;
    let (link_type, mut reader) = match data {
        [1, 0 | 1, 0, 1, rest @ ..] => (link::ETHERNET, Reader(rest)),
        [1, 0 | 1, 0, 18, rest @ ..] => (link::IEEE_802_11, Reader(rest)),
        [1, 0 | 1, 0, 126, rest @ ..] => (link::RADIOTAP, Reader(rest)),
        _ => return Ok(None),
    };
    while let Ok(tag) = reader.byte() {
        match tag {
            PADDING => {}
            END => {
                return match link::parse(link_type, reader.0) {
                    Err(link::BAD_CHECKSUM) => Err(link::BAD_CHECKSUM),
                    link => Ok(link.ok()),
                };
            }
            _ => match reader.byte().and_then(|length| reader.take(length.into())) {
                Ok([1..=255]) if tag == FCS_ERROR => return Err(link::BAD_CHECKSUM),
                Ok(_) => {}
                Err(_) => break,
            },
        }
    }
    Ok(None)
}

/// The first packet that starts within `MAX_WRAPPER_BYTES`.
fn search(data: &[u8]) -> Result<Option<Found>> {
    for at in 0..data.len().min(MAX_WRAPPER_BYTES + 1) {
        let (wrapper, bytes) = data.split_at(at);
        if let Some((header, ethertype)) = wrapper.split_last_chunk()
            && let Some(network) = Network::of(u16::from_be_bytes(*ethertype))
        {
            // After a whole link header, a packet that cannot be read is still a packet.
            let address = link::source_at_end(header);
            match Packet::parse(network, bytes) {
                Ok(_) => return Ok(Some(Found::new(Layer::Network(network), bytes, address))),
                Err(fault) if address.is_some() => return Err(fault),
                Err(_) => {}
            }
        }
        let layer = match bytes {
            [0x01 | 0x02 | 0x11 | 0x12, 0, ..] => Layer::Network(Network::GeoNetworking),
            [3, 0x81, ..] => Layer::Security,
            [0x03 | 0x0B, ..] => Layer::Network(Network::Wsmp),
            [2, 1 | 2, ..] => Layer::Facilities,
            _ if bsm::is_bsm(bytes) => Layer::Facilities,
            _ => continue,
        };
        if Packet::parse_from(layer, bytes)
            .is_ok_and(|it| is_convincing(&it, layer, wrapper, bytes))
        {
            return Ok(Some(Found::new(layer, bytes, None)));
        }
    }
    Ok(None)
}

/// Whether so much of it is right that other traffic will not pass for it.
fn is_convincing(packet: &Packet, layer: Layer, wrapper: &[u8], bytes: &[u8]) -> bool {
    let decoded_bytes = packet.summary().and_then(|it| Some(it.ok()?.length));
    let names_signer = packet
        .signed_v2
        .as_ref()
        .is_some_and(|it| it.digest.is_some());
    if layer == Layer::Facilities {
        return decoded_bytes == Some(bytes.len()) && announces(wrapper, bytes.len());
    }
    if packet.signed.is_some() || names_signer || decoded_bytes.is_some() {
        return true;
    }
    let has_known_content = match packet.network {
        Network::GeoNetworking => packet.has_etsi_port() || packet.is_ours(),
        Network::Wsmp => packet.content.len() > packet.data.len(), // it has 1609.2's header
    };
    let fills_datagram = matches!(bytes.len() - packet.length, 0 | CHECKSUM_BYTES);
    // A C-V2X modem puts one byte first, for the protocol family. Only a beacon holds no data.
    let is_at_start = wrapper.len() <= 1 && packet.service.is_some() != packet.data.is_empty();
    fills_datagram && ((has_known_content && !packet.data.is_empty()) || is_at_start)
}

/// UPER has little that can be wrong. So a message without network headers must be alone, or
/// follow its own length, BTP's header or 1609.2's for unsecured data.
fn announces(wrapper: &[u8], message_bytes: usize) -> bool {
    match *wrapper {
        [] | [.., 0x07, 0xD1 | 0xD2, _, _] => true,
        [.., 3, 0x80, length] | [.., 3, 0x80, 0x81, length] => message_bytes == usize::from(length),
        [.., high, low] => message_bytes == usize::from(u16::from_be_bytes([high, low])),
        [_] => false,
    }
}
