//! Our extension: records that follow the CAM, DENM or BSM, inside the signed payload.
//!
//! A record is type (1) | length (2) | value. A longer value goes on in further records of its
//! type, and a zero byte where a type would stand is padding.

use crate::{Result, reader::Reader};

const PADDING: u8 = 0;

// The types of record. pqv2x/its.py has them too.
/// What the scheme adds to a message.
pub const FIELDS: u8 = 1;
/// These two complete the ticket that they travel with.
pub const PQ_KEY: u8 = 2;
pub const PQ_CERTIFICATION: u8 = 3;
/// A message that has no standard form.
pub const BODY: u8 = 4;
/// The SHA-256 of what later packets hold of the extension, then the extension's start.
pub const CONTINUED: u8 = 5;
/// The message's number, the fragment's index and the count of fragments, 2 B each; then the bytes.
pub const FRAGMENT: u8 = 6;
/// A part or share of the signer's certificate.
pub const PART: u8 = 7;

pub type Record = (u8, Vec<u8>);

/// An empty value takes no room.
pub fn encode<'a>(records: impl IntoIterator<Item = (u8, &'a [u8])>) -> Vec<u8> {
    let mut extension = Vec::new();
    for (kind, value) in records {
        for part in value.chunks(u16::MAX.into()) {
            extension.push(kind);
            extension.extend((part.len() as u16).to_be_bytes());
            extension.extend(part);
        }
    }
    extension
}

pub fn encoded_bytes(records: &[Record]) -> usize {
    let with_headers = |length: usize| length + 3 * length.div_ceil(u16::MAX.into());
    (records.iter().map(|(_, value)| with_headers(value.len()))).sum()
}

pub fn parse(extension: &[u8]) -> Result<Vec<Record>> {
    let (mut reader, mut records) = (Reader(extension), Vec::<Record>::new());
    while let Ok(kind) = reader.byte() {
        if kind == PADDING {
            continue;
        }
        let length = reader.u16()?;
        let value = reader.take(length.into())?;
        match records.last_mut() {
            Some((last, start)) if *last == kind => start.extend(value),
            _ => records.push((kind, value.to_vec())),
        }
    }
    Ok(records)
}
