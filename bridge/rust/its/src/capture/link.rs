//! The link-layer headers of captured frames.

use crate::{Address, Result, reader::Reader};

/// tcpdump.org's link types.
pub const ETHERNET: i32 = 1;
pub const IEEE_802_11: i32 = 105;
pub const RADIOTAP: i32 = 127;
const BSD_LOOPBACK: i32 = 0;
const OPENBSD_LOOPBACK: i32 = 108;
const LINUX_COOKED: i32 = 113;
const LINUX_COOKED_2: i32 = 276;
/// Raw IP by its old numbers and its present one, then IPv4 and IPv6 alone.
const RAW_IP: [i32; 5] = [12, 14, 101, 228, 229];

pub const IPV4: u16 = 0x0800;
pub const IPV6: u16 = 0x86DD;
const VLAN_TAGS: [u16; 3] = [0x8100, 0x88A8, 0x9100];
/// Smaller values are lengths, or Linux's marks, and LLC may follow them.
const FIRST_ETHERTYPE: u16 = 0x0600;
pub const LLC_SNAP: [u8; 6] = [0xAA, 0xAA, 0x03, 0, 0, 0];
pub const BROADCAST: Address = [0xFF; 6];
pub const BAD_CHECKSUM: &str = "802.11 frame with a bad checksum";

#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub source: Option<Address>,
    /// None if the header does not say what follows it.
    pub ethertype: Option<u16>,
    /// It may end in padding or a checksum.
    pub payload: &'a [u8],
}

/// A frame of a link type that we do not know is all payload.
pub fn parse(link_type: i32, data: &[u8]) -> Result<Link<'_>> {
    let mut reader = Reader(data);
    match link_type {
        ETHERNET => ethernet(reader),
        IEEE_802_11 => dot11(reader, false),
        RADIOTAP => radiotap(reader),
        LINUX_COOKED => linux_cooked(reader),
        LINUX_COOKED_2 => linux_cooked_2(reader),
        // Each system numbers the address families in its own way, so IP's version decides.
        BSD_LOOPBACK | OPENBSD_LOOPBACK => reader.take(4).and_then(|_| raw_ip(reader)),
        _ if RAW_IP.contains(&link_type) => raw_ip(reader),
        _ => Ok(Link {
            source: None,
            ethertype: None,
            payload: data,
        }),
    }
}

/// The source in an 802.11 or Ethernet header, if `data` ends with one, less its EtherType.
pub fn source_at_end(data: &[u8]) -> Option<Address> {
    let before_llc = data.strip_suffix(&LLC_SNAP);
    // An 802.11 header grows with QoS control, padding and HT control.
    let headers = [(26, 0x88), (24, 0x08), (28, 0x88), (30, 0x88)].into_iter();
    let mut dot11 = headers.filter_map(|(length, kind)| {
        let start = before_llc.unwrap_or(data);
        let header = &start[start.len().checked_sub(length)?..];
        let is_header = header[0] == kind && (before_llc.is_some() || header[4..10] == BROADCAST);
        is_header.then(|| &header[10..16])
    });
    let ethernet = data.last_chunk::<12>();
    let ethernet = ethernet.filter(|header| header.starts_with(&BROADCAST) || data.len() == 12);
    let source = dot11.next().or(ethernet.map(|header| &header[6..]))?;
    source.try_into().ok()
}

fn link(source: Option<Address>, mut ethertype: u16, mut reader: Reader) -> Result<Link> {
    loop {
        if VLAN_TAGS.contains(&ethertype) {
            reader.take(2)?;
        } else if ethertype < FIRST_ETHERTYPE && reader.0.starts_with(&LLC_SNAP) {
            reader.take(LLC_SNAP.len())?;
        } else {
            break;
        }
        ethertype = reader.u16()?;
    }
    Ok(Link {
        source,
        ethertype: Some(ethertype).filter(|ethertype| *ethertype >= FIRST_ETHERTYPE),
        payload: reader.0,
    })
}

fn ethernet(mut reader: Reader) -> Result<Link> {
    reader.take(6)?;
    link(Some(reader.array()?), reader.u16()?, reader)
}

fn linux_cooked(mut reader: Reader) -> Result<Link> {
    let [_, _, _, _, _, source_bytes, source @ .., _, _] = reader.array::<14>()?;
    link((source_bytes == 6).then_some(source), reader.u16()?, reader)
}

fn linux_cooked_2(mut reader: Reader) -> Result<Link> {
    let (ethertype, _) = (reader.u16()?, reader.take(9)?);
    let [source_bytes, source @ .., _, _] = reader.array::<9>()?;
    link((source_bytes == 6).then_some(source), ethertype, reader)
}

fn raw_ip(reader: Reader) -> Result<Link> {
    let ethertype = match reader.peek()? >> 4 {
        4 => IPV4,
        6 => IPV6,
        _ => 0,
    };
    link(None, ethertype, reader)
}

/// radiotap.org. Only the Flags field matters here, and only TSFT can stand before it.
fn radiotap(mut reader: Reader) -> Result<Link> {
    const MORE_FIELDS: u32 = 1 << 31;
    const PADDED: u8 = 0x20;
    const FAILED_CHECK: u8 = 0x40;
    let [_, _, low, high] = { reader }.array()?;
    let start = Reader(reader.take(u16::from_le_bytes([low, high]).into())?);
    let mut header = start;
    header.take(4)?;
    let present = u32::from_le_bytes(header.array()?);
    let mut last = present;
    while last & MORE_FIELDS != 0 {
        last = u32::from_le_bytes(header.array()?);
    }
    if present & 1 != 0 {
        header.take(header.since(start).len() % 8 + 8)?;
    }
    let flags = if present & 2 != 0 { header.byte()? } else { 0 };
    if flags & FAILED_CHECK != 0 {
        return Err(BAD_CHECKSUM);
    }
    dot11(reader, flags & PADDED != 0)
}

/// IEEE 802.11-2016, 9.3.2.
fn dot11(mut reader: Reader, padded: bool) -> Result<Link> {
    let start = reader;
    let [kind, flags] = reader.array()?;
    if kind & 0x4F != 0x08 {
        return Err("802.11 frame without data");
    }
    if flags & 0x40 != 0 {
        return Err("encrypted");
    }
    reader.take(8)?;
    let source = reader.array()?;
    let (fourth_address, qos) = (flags & 3 == 3, kind & 0x80 != 0);
    let ht_control = qos && flags & 0x80 != 0;
    reader.take(8 + 6 * usize::from(fourth_address) + 2 * usize::from(qos))?;
    reader.take(4 * usize::from(ht_control))?;
    if padded {
        reader.take(reader.since(start).len() % 4)?;
    }
    // At 5.9 GHz the EtherType may stand alone, with no LLC before it.
    match reader.0.starts_with(&LLC_SNAP) {
        true => link(Some(source), 0, reader),
        false => link(Some(source), reader.u16()?, reader),
    }
}
