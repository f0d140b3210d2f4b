//! A packet as a simulated receiver takes it: with our extension's records read and completed.

use sha2::{Digest, Sha256};

use crate::{
    Result, Source,
    dot2::data::Signed,
    extension::{self, Record},
    facilities::{Summary, bsm, etsi},
    geonetworking::{self as gn, Transport},
    packet::{CAM_PORT, CAM_PSID, DENM_PORT, DENM_PSID, Network, OWN_PORT, OWN_PSID, Packet},
};

/// A CAM is read soon after it is made, and few others are made in between.
const CAMS_KEPT: usize = 1024;

pub struct Reception<'a> {
    pub psid: u32,
    /// What a signature or tag in the extension covers.
    pub head: Vec<u8>,
    /// The CAM, DENM or BSM, or a body that has no standard form.
    pub body: Vec<u8>,
    pub signed: Option<Signed<'a>>,
    records: Vec<Record>,
}

impl Reception<'_> {
    /// Empty if there is none of that type.
    pub fn record(&self, kind: u8) -> &[u8] {
        last_of(&self.records, kind).unwrap_or_default()
    }

    /// The signer's ticket, and then the records that complete it.
    pub fn certificate(&self) -> Option<Vec<u8>> {
        let ticket = self.signed.as_ref()?.certificates.first()?;
        let kinds = [extension::PQ_KEY, extension::PQ_CERTIFICATION];
        let annex = extension::encode(kinds.map(|kind| (kind, self.record(kind))));
        Some([&ticket.canonical[..], &annex].concat())
    }
}

fn last_of(records: &[Record], kind: u8) -> Option<&[u8]> {
    Some(&records.iter().rfind(|record| record.0 == kind)?.1)
}

pub struct PacketReader {
    network: Network,
    /// CAMs that the run has just encoded, by their station's id, and what each says. Decoding is
    /// slow, and the same bytes need none. Any others go through the decoder.
    cams: Vec<Option<(Vec<u8>, Summary)>>,
    /// Of the packet that was read last, even if it was then refused.
    pub latest: Option<Summary>,
}

impl PacketReader {
    pub fn new(network: Network) -> Self {
        Self {
            network,
            cams: vec![None; CAMS_KEPT],
            latest: None,
        }
    }

    /// `cam` is what `etsi::encode_cam` gave for this source.
    pub fn expect_cam(&mut self, source: &Source, cam: &[u8]) {
        let summary = etsi::summary_of_cam(source, cam.len());
        self.cams[summary.station_id as usize % CAMS_KEPT] = Some((cam.into(), summary));
    }

    /// Of the CAM or BSM with which `data` starts.
    pub fn awareness_summary(&self, data: &[u8]) -> Result<Summary> {
        if self.network == Network::Wsmp {
            return bsm::parse(data);
        }
        match etsi::station_id(data).and_then(|id| self.cams[id as usize % CAMS_KEPT].as_ref()) {
            Some((cam, summary)) if data.starts_with(cam) => Ok(*summary),
            _ => etsi::parse_cam(data),
        }
    }

    /// `data` is a packet, and then any of its extension that did not fit. None if a receiver can
    /// make no message of it.
    pub fn read<'a>(&mut self, data: &'a [u8]) -> Option<Reception<'a>> {
        self.latest = None;
        let packet = Packet::parse(self.network, data).ok();
        let packet = packet.filter(|packet| packet.signed_v2.is_none())?;
        let summary = match packet.is_awareness() {
            true => Some(self.awareness_summary(packet.data)),
            false => packet.summary(),
        };
        self.latest = summary.and_then(Result::ok);
        let psid = match (self.network, packet.service?) {
            (Network::Wsmp, psid) => psid,
            (_, port) if port == u32::from(CAM_PORT) => CAM_PSID,
            (_, port) if port == u32::from(DENM_PORT) => DENM_PSID,
            (_, port) if port == u32::from(OWN_PORT) => OWN_PSID,
            _ => return None,
        };
        let (message, extension) = packet.split(summary);
        let records = whole_extension(extension, &data[packet.length..])?;
        let (mut head, mut body) = (packet.head(message.len()), message);
        if psid == OWN_PSID {
            body = last_of(&records, extension::BODY).unwrap_or_default();
            head.extend(body);
        } else if self.latest.is_none() {
            return None;
        }
        if let Some(signed) = &packet.signed
            && (signed.header.psid != psid
                || self.network != Network::Wsmp && !has_our_common_header(signed.payload, psid))
        {
            return None;
        }
        Some(Reception {
            psid,
            head,
            body: body.into(),
            signed: packet.signed,
            records,
        })
    }
}

/// Its records, completed by the `rest` that later packets held, if that is what was signed.
fn whole_extension(extension: &[u8], rest: &[u8]) -> Option<Vec<Record>> {
    let mut records = extension::parse(extension).ok()?;
    let Some(continued) = last_of(&records, extension::CONTINUED) else {
        return rest.is_empty().then_some(records);
    };
    let start = continued.strip_prefix(&Sha256::digest(rest)[..])?;
    let later = extension::parse(&[start, rest].concat()).ok()?;
    records.extend(later);
    Some(records)
}

/// GeoNetworking's common header is under no post-quantum signature or tag, so it may not vary.
///
/// Otherwise a copy with another header type would be confirmed, be routed to nobody, and make the
/// true message a duplicate. The port and the station's type, which are covered, decide it.
fn has_our_common_header(payload: &[u8], psid: u32) -> bool {
    let (transport, source_at) = match psid {
        DENM_PSID => (
            Transport::GeoBroadcast { sequence: 0 },
            gn::COMMON_HEADER_BYTES + 4,
        ),
        _ => (Transport::SingleHop, gn::COMMON_HEADER_BYTES),
    };
    let (Some(header), Some(address)) = (payload.first_chunk(), payload.get(source_at)) else {
        return false;
    };
    let source = Source {
        roadside: address >> 2 == Source::ROADSIDE_UNIT,
        ..Source::default()
    };
    let length = u16::from_be_bytes([payload[4], payload[5]]);
    gn::common_header(transport, &source, length.into()).as_ref() == Ok(header)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fix, station::Station};

    #[test]
    fn an_expected_cam_says_what_its_bytes_decode_to_and_an_altered_one_is_decoded() {
        let mut reader = PacketReader::new(Network::GeoNetworking);
        let mut station = Station::new(Network::GeoNetworking, [2, 1, 2, 3, 4, 5], false);
        for step in 0..400_u32 {
            let (along, is_odd) = (f64::from(step), step % 2 == 1);
            let degrees = (along * 0.46 - 92.0, 184.0 - along * 0.93);
            station.locate(Fix::new(
                step.into(),
                degrees,
                along * 0.43,
                along * 1.7 - 200.0,
            ));
            let content = etsi::CamContent {
                path_m: 200.0,
                optional_fields: step % 3 == 0,
            };
            let mut cam = station.cam(is_odd, content).unwrap();
            reader.expect_cam(station.source(), &cam);
            cam.extend([step as u8; 3]);
            assert_eq!(
                reader.awareness_summary(&cam),
                Ok(etsi::parse_cam(&cam).unwrap())
            );
            let at = step as usize % cam.len();
            cam[at] ^= 4;
            assert_eq!(reader.awareness_summary(&cam), etsi::parse_cam(&cam));
        }
    }
}
