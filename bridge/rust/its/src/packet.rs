//! A whole packet: network headers, IEEE 1609.2, a message, and our extension.
//!
//! Europe: basic header | 1609.2 around (common, extended and BTP headers | message | extension).
//! US: WSMP header | 1609.2 around (message | extension).

use crate::{
    Address, Result, Source,
    dot2::{HashedId3, Tagged, data},
    facilities::{Summary, bsm, etsi},
    geonetworking::{self as gn, Transport},
    reader::Reader,
    security_v2, wsmp,
};

/// ETSI TS 103 248.
pub const CAM_PORT: u16 = 2001;
pub const DENM_PORT: u16 = 2002;
/// ETSI TS 102 965 and IEEE 1609.12.
pub const BSM_PSID: u32 = 32;
pub const CAM_PSID: u32 = 36;
pub const DENM_PSID: u32 = 37;
/// Our own port and PSID, which no registry has assigned. Such a packet holds only an extension.
pub const OWN_PORT: u16 = 60_000;
pub const OWN_PSID: u32 = 16_000;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Network {
    GeoNetworking,
    Wsmp,
}

impl Network {
    pub fn ethertype(self) -> u16 {
        match self {
            Self::GeoNetworking => gn::ETHERTYPE,
            Self::Wsmp => wsmp::ETHERTYPE,
        }
    }

    pub fn of(ethertype: u16) -> Option<Self> {
        match ethertype {
            gn::ETHERTYPE => Some(Self::GeoNetworking),
            wsmp::ETHERTYPE => Some(Self::Wsmp),
            _ => None,
        }
    }
}

/// A packet that lacks only its extension and its signature.
pub struct Draft {
    network: Network,
    psid: u32,
    source: Source,
    transport: Transport,
    /// The extended and BTP headers and the message, followed by 1609.2's `HeaderInfo`.
    head: Vec<u8>,
    header_at: usize,
    message_bytes: usize,
}

impl Draft {
    /// `psid` picks the port and the transport. `sequence` counts the source's GeoBroadcasts.
    pub fn new(
        network: Network,
        (source, sequence): (Source, u16),
        (psid, message): (u32, &[u8]),
        time_us: u64,
        requests: &[HashedId3],
    ) -> Self {
        let (port, transport) = match psid {
            CAM_PSID => (CAM_PORT, Transport::SingleHop),
            DENM_PSID => (DENM_PORT, Transport::GeoBroadcast { sequence }),
            _ => (OWN_PORT, Transport::SingleHop),
        };
        let mut head = match network {
            Network::GeoNetworking => gn::later_headers(transport, &source, port),
            Network::Wsmp => Vec::new(),
        };
        head.extend(message);
        let header_at = head.len();
        // ETSI TS 103 097, 7.1.2.
        let location = (psid == DENM_PSID).then_some(&source.fix);
        head.extend(data::header(psid, time_us, location, requests));
        Self {
            network,
            psid,
            source,
            transport,
            head,
            header_at,
            message_bytes: message.len(),
        }
    }

    /// What a signature in the extension covers. The common header is left out, since its length
    /// field counts the extension, and a Falcon signature's length is not known before it is made.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn tbs_data(&self, extension: &[u8]) -> Result<Vec<u8>> {
        let header = &self.head[self.header_at..];
        Ok(data::tbs_data(self.payload(extension)?, header))
    }

    pub fn signed(&self, tbs_data: &[u8], signer: &[u8], signature: &Tagged) -> Result<Vec<u8>> {
        self.wrap(&data::signed(tbs_data, signer, signature)?, true)
    }

    pub fn unsigned(&self, extension: &[u8]) -> Result<Vec<u8>> {
        let payload = self.payload(extension)?;
        match self.network {
            Network::GeoNetworking => self.wrap(&payload, false),
            Network::Wsmp => self.wrap(&data::unsecured(payload), false),
        }
    }

    fn payload(&self, extension: &[u8]) -> Result<Vec<u8>> {
        let before_extension = &self.head[..self.header_at];
        if self.network == Network::Wsmp {
            return Ok([before_extension, extension].concat());
        }
        let length = gn::BTP_HEADER_BYTES + self.message_bytes + extension.len();
        let common = gn::common_header(self.transport, &self.source, length)?;
        Ok([&common, before_extension, extension].concat())
    }

    fn wrap(&self, content: &[u8], secured: bool) -> Result<Vec<u8>> {
        Ok(match self.network {
            Network::GeoNetworking => [&gn::basic_header(secured), content].concat(),
            Network::Wsmp => [&wsmp::header(self.psid, content.len())?, content].concat(),
        })
    }
}

/// The first header of some bytes. A unit that passes messages on may strip the outer ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Network(Network),
    /// Signed data of IEEE 1609.2.
    Security,
    /// A CAM, a DENM or a BSM alone.
    Facilities,
}

#[derive(Debug)]
pub struct Packet<'a> {
    pub network: Network,
    /// Without any padding or checksum after it.
    pub length: usize,
    /// BTP's port, or WSMP's PSID. None for a GeoNetworking packet without BTP.
    pub service: Option<u32>,
    /// What follows the basic header or WSMP's. Every copy of the packet has the same.
    pub content: &'a [u8],
    /// The originator's, from GeoNetworking.
    pub source: Option<Address>,
    /// The hops left to a GeoNetworking packet that may be forwarded.
    pub hop_limit: Option<u8>,
    later_headers: &'a [u8],
    /// The message and any extension.
    pub data: &'a [u8],
    pub signed: Option<data::Signed<'a>>,
    pub signed_v2: Option<security_v2::Signed>,
}

impl<'a> Packet<'a> {
    pub fn parse(network: Network, bytes: &'a [u8]) -> Result<Self> {
        match network {
            Network::GeoNetworking => Self::geonetworking(bytes),
            Network::Wsmp => Self::wsmp(bytes),
        }
    }

    pub fn parse_from(layer: Layer, bytes: &'a [u8]) -> Result<Self> {
        match layer {
            Layer::Network(network) => Self::parse(network, bytes),
            Layer::Security => Self::signed_data(bytes),
            Layer::Facilities => match bytes {
                _ if bsm::is_bsm(bytes) => Ok(Self::bare(Network::Wsmp, Some(BSM_PSID), bytes)),
                [_, id @ (etsi::CAM_ID | etsi::DENM_ID), ..] => {
                    let is_cam = *id == etsi::CAM_ID;
                    let port = if is_cam { CAM_PORT } else { DENM_PORT };
                    Ok(Self::bare(Network::GeoNetworking, Some(port.into()), bytes))
                }
                _ => Err("no CAM, DENM or BSM"),
            },
        }
    }

    fn bare(network: Network, service: Option<u32>, data: &'a [u8]) -> Self {
        Self {
            network,
            length: data.len(),
            service,
            content: data,
            source: None,
            hop_limit: None,
            later_headers: &[],
            data,
            signed: None,
            signed_v2: None,
        }
    }

    fn from_common_header(reader: &mut Reader<'a>, hop_limit: u8) -> Result<Self> {
        let payload = gn::read_payload(reader)?;
        let port = payload.port.map(u32::from);
        Ok(Self {
            source: Some(payload.source),
            hop_limit: payload.multi_hop.then_some(hop_limit),
            later_headers: payload.later_headers,
            ..Self::bare(Network::GeoNetworking, port, payload.data)
        })
    }

    fn geonetworking(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        let secured = gn::read_basic_header(&mut reader)?;
        let (start, hop_limit) = (reader, bytes[gn::BASIC_HEADER_BYTES - 1]);
        let inside = |payload| Self::from_common_header(&mut Reader(payload), hop_limit);
        let mut packet;
        if !secured {
            packet = Self::from_common_header(&mut reader, hop_limit)?;
        } else if reader.peek()? == security_v2::VERSION {
            let (payload, signed) = security_v2::read(&mut reader)?;
            packet = inside(payload)?;
            packet.signed_v2 = signed;
        } else {
            let (payload, signed) = data::read(&mut reader)?;
            packet = inside(payload)?;
            packet.signed = signed;
        }
        (packet.length, packet.content) = (bytes.len() - reader.0.len(), reader.since(start));
        Ok(packet)
    }

    fn wsmp(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        let (psid, mut content) = wsmp::read(&mut reader)?;
        let (data, signed) = match content {
            // Units on test benches leave 1609.2 out. A J2735 frame starts with a zero.
            [0, ..] => (content, None),
            // Too long for WSMP's length field: see `wsmp::header`.
            [] => {
                content = reader.0;
                data::read(&mut reader)?
            }
            _ => data::read(&mut Reader(content))?,
        };
        Ok(Self {
            length: bytes.len() - reader.0.len(),
            content,
            signed,
            ..Self::bare(Network::Wsmp, Some(psid), data)
        })
    }

    fn signed_data(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        let (payload, signed) = data::read(&mut reader)?;
        let psid = signed.as_ref().ok_or("not signed")?.header.psid;
        let inside = Self::from_common_header(&mut Reader(payload), 0)
            .ok()
            .filter(|_| !payload.starts_with(&[0]))
            .unwrap_or_else(|| Self::bare(Network::Wsmp, Some(psid), payload));
        let content = reader.since(Reader(bytes));
        Ok(Self {
            length: content.len(),
            content,
            signed,
            ..inside
        })
    }

    pub fn is_signed(&self) -> bool {
        self.signed.is_some() || self.signed_v2.is_some()
    }

    /// Whether its port or PSID is that of CAMs or BSMs.
    pub fn is_awareness(&self) -> bool {
        self.service
            == Some(match self.network {
                Network::GeoNetworking => CAM_PORT.into(),
                Network::Wsmp => BSM_PSID,
            })
    }

    /// Whether its port is among those of ETSI TS 103 248's messages.
    pub fn has_etsi_port(&self) -> bool {
        self.network == Network::GeoNetworking && matches!(self.service, Some(2001..=2099))
    }

    /// The message and the extension, given the packet's `summary`.
    pub fn split(&self, summary: Option<Result<Summary>>) -> (&'a [u8], &'a [u8]) {
        self.data.split_at(match summary {
            Some(Ok(summary)) => summary.length,
            _ if self.is_ours() => 0,
            _ => self.data.len(),
        })
    }

    pub fn is_ours(&self) -> bool {
        self.service
            == Some(match self.network {
                Network::GeoNetworking => OWN_PORT.into(),
                Network::Wsmp => OWN_PSID,
            })
    }

    /// None unless it holds a CAM, a DENM or a BSM.
    pub fn summary(&self) -> Option<Result<Summary>> {
        let port = self.service.and_then(|port| u16::try_from(port).ok());
        match (self.network, port) {
            (Network::GeoNetworking, Some(CAM_PORT)) => Some(etsi::parse_cam(self.data)),
            (Network::GeoNetworking, Some(DENM_PORT)) => Some(etsi::parse_denm(self.data)),
            (Network::Wsmp, _) if self.service == Some(BSM_PSID) && bsm::is_bsm(self.data) => {
                Some(bsm::parse(self.data))
            }
            _ => None,
        }
    }

    /// The sender's `Draft::head`, given the length of the message.
    pub fn head(&self, message_bytes: usize) -> Vec<u8> {
        let header = self.signed.as_ref().map(|signed| signed.header.encoded);
        [
            self.later_headers,
            &self.data[..message_bytes],
            header.unwrap_or_default(),
        ]
        .concat()
    }
}
