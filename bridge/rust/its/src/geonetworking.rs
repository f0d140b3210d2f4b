//! The fixed headers of GeoNetworking (ETSI EN 302 636-4-1) and BTP (EN 302 636-5-1).

use crate::{Address, Result, Source, reader::Reader};

pub const ETHERTYPE: u16 = 0x8947;
pub const BASIC_HEADER_BYTES: usize = 4;
pub const COMMON_HEADER_BYTES: usize = 8;
pub const BTP_HEADER_BYTES: usize = 4;

const VERSION: u8 = 1;
/// Values of the basic header's Next Header field.
const COMMON: u8 = 1;
const SECURED: u8 = 2;
/// Values of the common header's Next Header field.
const BTP_A: u8 = 1;
const BTP_B: u8 = 2;
/// Header types, with their subtypes.
const GEOBROADCAST_CIRCLE: u8 = 0x40;
const SINGLE_HOP: u8 = 0x50;

const LIFETIME_1_S: u8 = 0x05;
/// Our stations forward nothing.
const HOP_LIMIT: u8 = 1;
const MOBILE: u8 = 0x80;
const POSITION_IS_ACCURATE: u16 = 0x8000;
pub const GEOBROADCAST_RADIUS_M: u16 = 1000;

#[derive(Clone, Copy)]
pub enum Transport {
    SingleHop,
    /// To a circle around the source.
    GeoBroadcast {
        sequence: u16,
    },
}

pub fn basic_header(secured: bool) -> [u8; 4] {
    let next = if secured { SECURED } else { COMMON };
    [VERSION << 4 | next, 0, LIFETIME_1_S, HOP_LIMIT]
}

/// `payload_bytes` counts from the BTP header on.
pub fn common_header(
    transport: Transport,
    source: &Source,
    payload_bytes: usize,
) -> Result<[u8; COMMON_HEADER_BYTES]> {
    let length = u16::try_from(payload_bytes).or(Err("too long for GeoNetworking"))?;
    let [high, low] = length.to_be_bytes();
    // The traffic classes of CAMs and of urgent DENMs.
    let (kind, class) = match transport {
        Transport::SingleHop => (SINGLE_HOP, 2),
        Transport::GeoBroadcast { .. } => (GEOBROADCAST_CIRCLE, 0),
    };
    let flags = if source.roadside { 0 } else { MOBILE };
    Ok([BTP_B << 4, kind, class, flags, high, low, HOP_LIMIT, 0])
}

/// The extended header and BTP-B's, which follow the common header.
pub fn later_headers(transport: Transport, source: &Source, port: u16) -> Vec<u8> {
    let fix = &source.fix;
    let place = [fix.latitude, fix.longitude].map(i32::to_be_bytes);
    let mut bytes = Vec::with_capacity(48);
    if let Transport::GeoBroadcast { sequence } = transport {
        bytes.extend([sequence, 0].map(u16::to_be_bytes).as_flattened());
    }
    bytes.extend([source.station_type() << 2, 0]);
    bytes.extend(source.address);
    bytes.extend((fix.time_ms as u32).to_be_bytes()); // modulo 2^32, by the standard
    bytes.extend(place.as_flattened());
    bytes.extend((POSITION_IS_ACCURATE | fix.speed_cm_per_s).to_be_bytes());
    bytes.extend(fix.heading.to_be_bytes());
    match transport {
        Transport::SingleHop => bytes.extend([0; 4]),
        Transport::GeoBroadcast { .. } => {
            bytes.extend(place.as_flattened());
            bytes.extend(GEOBROADCAST_RADIUS_M.to_be_bytes());
            bytes.extend([0; 6]);
        }
    }
    bytes.extend([port, 0].map(u16::to_be_bytes).as_flattened());
    bytes
}

/// Whether secured data follows.
pub(crate) fn read_basic_header(reader: &mut Reader) -> Result<bool> {
    let [first, ..] = reader.array::<4>()?;
    match (first >> 4, first & 0x0F) {
        (..=VERSION, next @ (COMMON | SECURED)) => Ok(next == SECURED),
        _ => Err("unknown version or next header of GeoNetworking"),
    }
}

pub(crate) struct Payload<'a> {
    /// From the extended header to the end of BTP's.
    pub later_headers: &'a [u8],
    /// The link-layer part of the originator's GeoNetworking address. Forwarders leave it alone.
    pub source: Address,
    /// Such a packet has a sequence number, and may be forwarded.
    pub multi_hop: bool,
    /// None without BTP, as in a beacon.
    pub port: Option<u16>,
    pub data: &'a [u8],
}

/// From the common header on.
pub(crate) fn read_payload<'a>(reader: &mut Reader<'a>) -> Result<Payload<'a>> {
    let [next, kind, _, _, high, low, _, _] = reader.array()?;
    let start = *reader;
    let extended_header_bytes = match kind {
        0x10 => 24,                      // beacon
        0x20 | 0x61 => 48,               // unicast, location reply
        0x30..=0x32 | 0x40..=0x42 => 44, // anycast and broadcast to an area
        0x50 | 0x51 => 28,               // one hop, several
        0x60 => 36,                      // location request
        _ => return Err("unknown header type of GeoNetworking"),
    };
    let mut extended = Reader(reader.take(extended_header_bytes)?);
    let multi_hop = !matches!(kind, 0x10 | SINGLE_HOP);
    extended.take(if multi_hop { 4 } else { 0 })?;
    let [_, _, source @ ..] = extended.array::<8>()?;
    let mut payload = Reader(reader.take(u16::from_be_bytes([high, low]).into())?);
    let btp = matches!(next >> 4, BTP_A | BTP_B).then(|| payload.array::<BTP_HEADER_BYTES>());
    let port = btp
        .transpose()?
        .map(|[high, low, ..]| u16::from_be_bytes([high, low]));
    let read = reader.since(start);
    Ok(Payload {
        later_headers: &read[..read.len() - payload.0.len()],
        source,
        multi_hop,
        port,
        data: payload.0,
    })
}
