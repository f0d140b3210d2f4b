//! Security version 2 (ETSI TS 103 097 V1.2.1), which some roadside units still send.
//!
//! Only its payload, signer and time are read. Nothing here is needed to check its signatures.

use sha2::{Digest, Sha256};

use crate::{Fault, Result, dot2::HashedId8, reader::Reader};

pub const VERSION: u8 = 2;
const INVALID: Fault = "not valid security version 2";

/// Types of payload (5.3).
const UNSECURED: u8 = 0;
const SIGNED: u8 = 1;
const ECDSA_NIST_P256: u8 = 0;
const FIELD_BYTES: usize = 32;

#[derive(Debug, Default)]
pub struct Signed {
    /// Of the signer's certificate. None if the message is self-signed.
    pub digest: Option<HashedId8>,
    pub with_certificate: bool,
    pub generation_time_us: Option<u64>,
}

/// A `SecuredMessage` (5.1): its payload, and what signs it.
pub(crate) fn read<'a>(reader: &mut Reader<'a>) -> Result<(&'a [u8], Option<Signed>)> {
    let _version = reader.byte()?;
    let headers = vector(reader)?;
    let kind = reader.byte()?;
    if kind != UNSECURED && kind != SIGNED {
        return Err("encrypted, or signed with its payload elsewhere");
    }
    let (payload, trailers) = (vector(reader)?, vector(reader)?);
    let signed = read_headers(Reader(headers))?;
    // Some units sign a payload that they mark as unsecured, so the trailer decides.
    Ok((payload, (!trailers.is_empty()).then_some(signed)))
}

/// `HeaderField`s (5.4).
fn read_headers(mut reader: Reader) -> Result<Signed> {
    let mut signed = Signed::default();
    while let Ok(kind) = reader.byte() {
        match kind {
            0 | 1 => {
                signed.generation_time_us = Some(u64::from_be_bytes(reader.array()?));
                reader.take(kind.into())?; // type 1 adds a standard deviation
            }
            2 => drop(reader.take(4)?),       // expiration
            3 => drop(reader.take(10)?),      // location
            5 => drop(integer(&mut reader)?), // ITS-AID
            128 => read_signer(&mut reader, &mut signed)?,
            _ => drop(vector(&mut reader)?),
        }
    }
    Ok(signed)
}

/// A `SignerInfo` (4.2.10).
fn read_signer(reader: &mut Reader, signed: &mut Signed) -> Result<()> {
    match reader.peek()? {
        2 => {
            reader.byte()?;
            (signed.digest, signed.with_certificate) = (Some(certificate_digest(reader)?), true);
        }
        3 => {
            reader.byte()?;
            // A chain ends with the signer's own certificate.
            let mut chain = Reader(vector(reader)?);
            while !chain.0.is_empty() {
                signed.digest = Some(certificate_digest(&mut chain)?);
                signed.with_certificate = true;
            }
        }
        _ => signed.digest = signer_digest(reader)?,
    }
    Ok(())
}

/// A `SignerInfo` that holds no certificate, as a certificate's own always is (6.1).
fn signer_digest(reader: &mut Reader) -> Result<Option<HashedId8>> {
    match reader.byte()? {
        0 => Ok(None),
        1 => reader.array().map(Some),
        4 => reader
            .byte()
            .and_then(|_algorithm| reader.array().map(Some)),
        2 | 3 => Err(INVALID),
        _ => vector(reader).map(|_| None),
    }
}

/// Reads a `Certificate` (6.1). It is hashed with only the x of its signature's R (4.2.12).
fn certificate_digest(reader: &mut Reader) -> Result<HashedId8> {
    let start = *reader;
    let _version = reader.byte()?;
    signer_digest(reader)?;
    let _subject_type = reader.byte()?;
    for _name_attributes_and_validity in 0..3 {
        vector(reader)?;
    }
    if reader.byte()? != ECDSA_NIST_P256 {
        return Err(INVALID);
    }
    let hash = Sha256::new_with_prefix(reader.since(start)).chain_update([0]);
    let (form, x) = (reader.byte()?, reader.take(FIELD_BYTES)?);
    match form {
        0 | 2 | 3 => {}
        4 => drop(reader.take(FIELD_BYTES)?),
        _ => return Err(INVALID),
    }
    let hash = hash.chain_update(x).chain_update(reader.take(FIELD_BYTES)?);
    Ok(*hash.finalize().last_chunk().expect("a hash is longer"))
}

/// An `IntX` (4.2.1), which has a leading one for each further byte. Lengths are written so too.
fn integer(reader: &mut Reader) -> Result<u64> {
    let further = reader.peek()?.leading_ones() as usize;
    if further > 7 {
        return Err(INVALID);
    }
    let bytes = reader.take(further + 1)?.iter();
    let number = bytes.fold(0, |number, byte| number << 8 | u64::from(*byte));
    Ok(number & ((1 << (7 * (further + 1))) - 1))
}

fn vector<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8]> {
    let length = integer(reader)?;
    reader.take(usize::try_from(length).or(Err(INVALID))?)
}
