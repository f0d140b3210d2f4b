//! `Ieee1609Dot2Data`: a payload, signed or not.

use rasn_its::ieee1609dot2::{
    HashedData, HeaderInfo, Ieee1609Dot2Content, Ieee1609Dot2Data, MissingCrlIdentifier,
    SignedDataPayload,
    base_types::{self as base, HashAlgorithm},
};

use super::{
    HashedId3, HashedId8, Tagged, VERSION, certificate::Certificate, choice, encode, psid,
};
use crate::{
    Fix, Result,
    reader::{NOT_DOT2, Reader, flags},
};

const UNSECURED: u8 = choice(0);
const SIGNED: u8 = choice(1);
const ENCRYPTED: u8 = choice(2);

const DIGEST: u8 = choice(0);
const CERTIFICATES: u8 = choice(1);
const SELF: u8 = choice(2);

/// An `Elevation` of 0 m. Scenarios are taken to be flat.
const SEA_LEVEL: u16 = 4096;

/// A `HeaderInfo`. `requests` go in its `inlineP2pcdRequest`.
pub fn header(psid: u32, time_us: u64, location: Option<&Fix>, requests: &[HashedId3]) -> Vec<u8> {
    let location = location.map(|fix| base::ThreeDLocation {
        latitude: base::Latitude(fix.latitude.into()),
        longitude: base::Longitude(fix.longitude.into()),
        elevation: SEA_LEVEL.into(),
    });
    let requests = (requests.iter()).map(|id| base::HashedId3((*id).into()));
    let requests = Some(requests.collect::<Vec<_>>()).filter(|ids| !ids.is_empty());
    let header = HeaderInfo::builder()
        .psid(base::Psid(psid.into()))
        .generation_time(time_us.into())
        .maybe_generation_location(location)
        .maybe_inline_p2pcd_request(requests.map(Into::into));
    encode(&header.build())
}

fn unsecured_value(payload: Vec<u8>) -> Ieee1609Dot2Data {
    Ieee1609Dot2Data {
        protocol_version: VERSION,
        content: Ieee1609Dot2Content::UnsecuredData(base::Opaque(payload.into())),
    }
}

pub fn unsecured(payload: Vec<u8>) -> Vec<u8> {
    encode(&unsecured_value(payload))
}

pub fn tbs_data(payload: Vec<u8>, header: &[u8]) -> Vec<u8> {
    let payload = SignedDataPayload::builder().data(unsecured_value(payload));
    let mut encoded = encode(&payload.build().expect("it has data"));
    encoded.extend(header);
    encoded
}

/// `signer` is a certificate, its 8 B digest, or empty if the message names no signer.
pub fn signed(tbs_data: &[u8], signer: &[u8], signature: &Tagged) -> Result<Vec<u8>> {
    let start = [VERSION, SIGNED, signature.hash() as u8];
    let form: &[u8] = match signer.len() {
        0 => &[SELF],
        8 => &[DIGEST],
        _ => &[CERTIFICATES, 1, 1], // a list of one
    };
    Ok([
        &start[..],
        tbs_data,
        form,
        signer,
        &signature.encode_signature()?,
    ]
    .concat())
}

#[derive(Debug)]
pub struct Signed<'a> {
    /// The bytes as they were received.
    pub tbs_data: &'a [u8],
    pub payload: &'a [u8],
    pub header: Header<'a>,
    pub digest: Option<HashedId8>,
    /// The signer's certificate, then its issuers'. With no digest either, the signer is `self`.
    pub certificates: Vec<Certificate>,
    pub signature: Tagged,
}

#[derive(Debug)]
pub struct Header<'a> {
    pub encoded: &'a [u8],
    pub psid: u32,
    pub generation_time_us: Option<u64>,
    pub requests: Vec<HashedId3>,
    /// A CA's certificate, sent because a neighbour requested it.
    pub requested_certificate: Option<Certificate>,
}

/// The payload, and what signs it.
pub(crate) fn read<'a>(reader: &mut Reader<'a>) -> Result<(&'a [u8], Option<Signed<'a>>)> {
    match reader.array()? {
        [VERSION, UNSECURED] => Ok((reader.open()?, None)),
        [VERSION, SIGNED] => read_signed(reader).map(|(payload, signed)| (payload, Some(signed))),
        [VERSION, ENCRYPTED] => Err("encrypted"),
        [1 | 2, _] => Err("older security format"),
        _ => Err(NOT_DOT2),
    }
}

fn read_signed<'a>(reader: &mut Reader<'a>) -> Result<(&'a [u8], Signed<'a>)> {
    // No signature covers this field, so it must agree with the signature's algorithm.
    let hash: HashAlgorithm = reader.value()?;
    let start = *reader;
    let [extended, has_data, has_hash, ..] = flags(reader.byte()?);
    if !has_data || reader.array()? != [VERSION, UNSECURED] {
        return Err("signed data whose payload is elsewhere, or secured again");
    }
    let payload = reader.open()?;
    if has_hash {
        reader.value::<HashedData>()?;
    }
    if extended {
        reader.extensions()?;
    }
    let header = read_header(reader)?;
    let tbs_data = reader.since(start);
    let (digest, certificates) = match reader.byte()? {
        DIGEST => (Some(reader.array()?), Vec::new()),
        CERTIFICATES => (None, reader.list(Certificate::read)?),
        SELF => (None, Vec::new()),
        _ => return Err(NOT_DOT2),
    };
    let signature = Tagged::read_signature(reader)?;
    if hash != signature.hash() {
        return Err(NOT_DOT2);
    }
    let signed = Signed {
        tbs_data,
        payload,
        header,
        digest,
        certificates,
        signature,
    };
    Ok((payload, signed))
}

fn read_header<'a>(reader: &mut Reader<'a>) -> Result<Header<'a>> {
    fn optional<T: rasn::Decode>(reader: &mut Reader, present: bool) -> Result<Option<T>> {
        present.then(|| reader.value()).transpose()
    }
    let start = *reader;
    let [
        extended,
        generated,
        expires,
        located,
        learning,
        missing_crl,
        key,
        _,
    ] = flags(reader.byte()?);
    let psid = psid(&reader.value()?)?;
    let generation_time_us = optional::<u64>(reader, generated)?;
    optional::<u64>(reader, expires)?;
    optional::<base::ThreeDLocation>(reader, located)?;
    let learning = optional::<base::HashedId3>(reader, learning)?;
    optional::<MissingCrlIdentifier>(reader, missing_crl)?;
    optional::<base::EncryptionKey>(reader, key)?;
    let extensions = extended.then(|| reader.extensions()).transpose()?;
    let extension = |place: usize| *extensions.as_ref()?.get(place)?;
    let inline = extension(0).map(|list| Reader(list).list(Reader::array));
    let mut requests = inline.transpose()?.unwrap_or_default();
    requests.extend(learning.map(|id| *id.0));
    Ok(Header {
        encoded: reader.since(start),
        psid,
        generation_time_us,
        requests,
        requested_certificate: extension(1).map(Certificate::parse).transpose()?,
    })
}
