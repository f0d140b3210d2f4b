//! The blocks of the pcapng file that a run writes, and the link headers of its frames.

use super::link::{BROADCAST, ETHERNET, IEEE_802_11, LLC_SNAP};
use crate::Address;

const SECTION_HEADER_BLOCK: u32 = 0x0A0D_0D0A;
const INTERFACE_BLOCK: u32 = 1;
const ENHANCED_PACKET_BLOCK: u32 = 6;
const BYTE_ORDER_MAGIC: u32 = 0x1A2B_3C4D;
const COMMENT: u16 = 1;
const TIME_RESOLUTION: u16 = 9;
const NANOSECONDS: [u8; 1] = [9];

const QOS_DATA: [u8; 4] = [0x88, 0, 0, 0];
const NO_ACK: u8 = 0x20;

/// The file's start. Its frames are 802.11, or else Ethernet.
pub fn start(dot11: bool, comment: &str) -> Vec<u8> {
    let link_type = if dot11 { IEEE_802_11 } else { ETHERNET };
    // Version 1.0, and a section of unknown length; then a link type, and no snapshot length.
    let section = [BYTE_ORDER_MAGIC, 1, u32::MAX, u32::MAX];
    let interface = [link_type as u32, 0];
    [
        block(
            SECTION_HEADER_BLOCK,
            &section,
            &[],
            (COMMENT, comment.as_bytes()),
        ),
        block(
            INTERFACE_BLOCK,
            &interface,
            &[],
            (TIME_RESOLUTION, &NANOSECONDS),
        ),
    ]
    .concat()
}

pub fn record(unix_ns: u64, frame: &[u8], comment: &str) -> Vec<u8> {
    let length = frame.len() as u32;
    let fields = [0, (unix_ns >> 32) as u32, unix_ns as u32, length, length];
    block(
        ENHANCED_PACKET_BLOCK,
        &fields,
        frame,
        (COMMENT, comment.as_bytes()),
    )
}

/// On 802.11 it is a broadcast outside any BSS, as vehicles send, with that user priority.
pub fn link_header(dot11: bool, source: Address, priority: u8, ethertype: u16) -> Vec<u8> {
    let ethertype = ethertype.to_be_bytes();
    let sequence_and_qos = [0, 0, NO_ACK | priority, 0];
    match dot11 {
        true => [
            &QOS_DATA[..],
            &BROADCAST,
            &source,
            &BROADCAST,
            &sequence_and_qos,
            &LLC_SNAP,
            &ethertype,
        ]
        .concat(),
        false => [&BROADCAST[..], &source, &ethertype].concat(),
    }
}

/// An empty option is left out.
fn block(kind: u32, fields: &[u32], data: &[u8], (code, option): (u16, &[u8])) -> Vec<u8> {
    let pad = |bytes: &mut Vec<u8>| bytes.resize(bytes.len().next_multiple_of(4), 0);
    let mut body: Vec<u8> = fields.iter().flat_map(|it| it.to_le_bytes()).collect();
    body.extend(data);
    pad(&mut body);
    if !option.is_empty() {
        body.extend(
            [code, option.len() as u16]
                .map(u16::to_le_bytes)
                .as_flattened(),
        );
        body.extend(option);
        pad(&mut body);
        body.extend([0; 4]); // the end of the options
    }
    let length = (body.len() as u32 + 12).to_le_bytes();
    [&kind.to_le_bytes()[..], &length, &body, &length].concat()
}
