//! The bytes of a secured message: payload | signer | trailer. Integers are big-endian.
//!
//! The payload (the papers' `m`) begins with a header, so the header costs no extra bytes.

pub const DIGEST_BYTES: usize = 8;
pub type Digest = [u8; DIGEST_BYTES];

/// Scheme (1), signer form (1), payload length (2), and time of making in nanoseconds (8).
pub const HEADER_BYTES: usize = 12;
/// A certificate begins with its length, and then names its scheme.
pub const CERTIFICATE_LENGTH_BYTES: usize = 4;
pub const CERTIFICATE_FIELDS_BYTES: usize = 54;
/// The digest, then the part's number, the count of parts and the part's length, in 2 bytes each.
const PART_OVERHEAD_BYTES: usize = DIGEST_BYTES + 6;
/// Room kept for the trailer beside a part of a certificate, and the least that a part carries.
const TRAILER_ROOM_BYTES: usize = 64;
const MIN_PART_BYTES: usize = 256;

/// The first paper's alert: this mark (1), the station (3), and the time in milliseconds (4).
const SHORT_MARK: u8 = 0xFF;
pub const SHORT_ALERT_BYTES: usize = 8;
const NS_PER_MS: i64 = 1_000_000;
/// Differences between later times could overflow.
const LAST_NS: i64 = (1 << 62) - 1;

/// The values of `pqv2x.security.wire.SignerForm`.
pub mod form {
    pub const NONE: u8 = 0;
    pub const DIGEST: u8 = 1;
    pub const CERTIFICATE: u8 = 2;
    pub const PART: u8 = 3;
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub number: u16,
    pub total: u16,
    pub data: &'a [u8],
}

#[derive(Clone, Copy)]
pub enum Signer<'a> {
    Unnamed,
    Digest(Digest, Option<Part<'a>>),
    Certificate(&'a [u8]),
}

#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub scheme_code: u8,
    /// By the sender's clock.
    pub made_ns: i64,
    pub payload: &'a [u8],
    /// What the protocol wrote.
    pub body: &'a [u8],
    pub signer: Signer<'a>,
    /// Payload | signer.
    pub head: &'a [u8],
    pub trailer: &'a [u8],
}

/// None if the body is too long for its length to be written.
pub fn header(
    scheme_code: u8,
    form: u8,
    body_bytes: usize,
    clock_ns: i64,
) -> Option<[u8; HEADER_BYTES]> {
    let [high, low] = u16::try_from(HEADER_BYTES + body_bytes).ok()?.to_be_bytes();
    let mut header = [0; HEADER_BYTES];
    header[..4].copy_from_slice(&[scheme_code, form, high, low]);
    header[4..].copy_from_slice(&clock_ns.to_be_bytes());
    Some(header)
}

pub fn short_alert(station: u32, clock_ns: i64) -> [u8; SHORT_ALERT_BYTES] {
    let mut alert = (u64::from(station) << 32 | (clock_ns / NS_PER_MS) as u64).to_be_bytes();
    alert[0] = SHORT_MARK;
    alert
}

/// The signer fields that carry a certificate in parts, or none if it fits a frame whole.
pub fn split_certificate(
    (certificate, digest): (&[u8], Digest),
    body_bytes: usize,
    fragment_bytes: usize,
) -> Vec<Vec<u8>> {
    let room = fragment_bytes.saturating_sub(HEADER_BYTES + body_bytes + TRAILER_ROOM_BYTES);
    if certificate.len() <= room {
        return Vec::new();
    }
    let parts = certificate.chunks(room.saturating_sub(PART_OVERHEAD_BYTES).max(MIN_PART_BYTES));
    let total = parts.len();
    let encode = |(number, data): (usize, &[u8])| {
        let fields = [number, total, data.len()].map(|field| (field as u16).to_be_bytes());
        [&digest, fields.as_flattened(), data].concat()
    };
    parts.enumerate().map(encode).collect()
}

/// None if `data` is no message.
pub fn parse(data: &[u8]) -> Option<Message<'_>> {
    if let Some((alert, trailer)) = data.split_first_chunk::<SHORT_ALERT_BYTES>()
        && let [SHORT_MARK, _, _, _, time_ms @ ..] = *alert
    {
        return Some(Message {
            scheme_code: 0,
            made_ns: i64::from(u32::from_be_bytes(time_ms)) * NS_PER_MS,
            payload: alert,
            body: alert,
            signer: Signer::Unnamed,
            head: alert,
            trailer,
        });
    }
    let [scheme_code, form, high, low, time_ns @ ..] = *data.first_chunk::<HEADER_BYTES>()?;
    let (payload, rest) = data.split_at_checked(u16::from_be_bytes([high, low]).into())?;
    let (signer, trailer) = parse_signer(form, rest)?;
    Some(Message {
        scheme_code,
        made_ns: Some(i64::from_be_bytes(time_ns)).filter(|ns| (0..=LAST_NS).contains(ns))?,
        payload,
        body: payload.get(HEADER_BYTES..)?,
        signer,
        head: &data[..data.len() - trailer.len()],
        trailer,
    })
}

/// The signer at the start of `data`, and what follows it.
fn parse_signer(form: u8, data: &[u8]) -> Option<(Signer<'_>, &[u8])> {
    Some(match form {
        form::NONE => (Signer::Unnamed, data),
        form::DIGEST => {
            let (digest, rest) = data.split_first_chunk()?;
            (Signer::Digest(*digest, None), rest)
        }
        form::CERTIFICATE => {
            let length = u32::from_be_bytes(*data.first_chunk()?) as usize;
            let (encoded, rest) = data.split_at_checked(length.max(CERTIFICATE_FIELDS_BYTES))?;
            (Signer::Certificate(encoded), rest)
        }
        form::PART => {
            let (digest, rest) = data.split_first_chunk()?;
            let (fields, rest) = rest.split_first_chunk::<6>()?;
            let [number, total, length] =
                [0, 2, 4].map(|at| u16::from_be_bytes([fields[at], fields[at + 1]]));
            let (data, rest) = rest.split_at_checked(length.into())?;
            let part = Part {
                number,
                total,
                data,
            };
            (Signer::Digest(*digest, Some(part)), rest)
        }
        _ => return None,
    })
}
