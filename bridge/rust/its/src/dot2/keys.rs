//! Verification keys and signatures, post-quantum ones included.

use rasn::types::OctetString;
use rasn_its::ieee1609dot2::base_types::HashAlgorithm;

use super::{choice, encode};
use crate::{
    Result,
    reader::{NOT_DOT2, Reader},
};

/// The alternatives that `PublicVerificationKey` and `Signature` share.
pub mod algorithm {
    pub const NIST_P256: u8 = 0;
    pub const BRAINPOOL_P256: u8 = 1;
    pub const BRAINPOOL_P384: u8 = 2;
    pub const NIST_P384: u8 = 3;
    pub const SM2: u8 = 4;
    /// The highest alternative whose OER tag fits one byte.
    pub const LAST: u8 = 62;
}
use algorithm::*;

/// The alternatives of a curve point.
const X_ONLY: u8 = choice(0);
const EVEN_Y: u8 = choice(2);
const ODD_Y: u8 = choice(3);
const UNCOMPRESSED: u8 = choice(4);

/// A key or a signature. On a curve, a key is SEC 1's compressed point, and a signature r | s.
#[derive(Clone, Debug, PartialEq)]
pub struct Tagged {
    pub algorithm: u8,
    pub value: Vec<u8>,
}

/// A point's alternative once it is compressed, and its x.
pub fn read_point<'a>(reader: &mut Reader<'a>, width: usize) -> Result<(u8, &'a [u8])> {
    match (reader.byte()?, reader.take(width)?) {
        (form @ (X_ONLY | EVEN_Y | ODD_Y), x) => Ok((form, x)),
        (UNCOMPRESSED, x) => Ok((EVEN_Y | reader.take(width)?[width - 1] & 1, x)),
        _ => Err(NOT_DOT2),
    }
}

impl Tagged {
    pub(super) fn read_key(reader: &mut Reader) -> Result<Self> {
        Self::read(reader, |reader, width| match read_point(reader, width)? {
            (X_ONLY, _) => Err(NOT_DOT2),
            (form, x) => Ok([&[form & 3], x].concat()),
        })
    }

    pub(super) fn read_signature(reader: &mut Reader) -> Result<Self> {
        Self::read(reader, |reader, width| {
            Ok([read_point(reader, width)?.1, reader.take(width)?].concat())
        })
    }

    fn read(
        reader: &mut Reader,
        on_curve: fn(&mut Reader, usize) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let algorithm = reader.byte()? ^ choice(0);
        let value = match algorithm {
            NIST_P256 | BRAINPOOL_P256 => on_curve(reader, 32)?,
            BRAINPOOL_P384 | NIST_P384 => on_curve(&mut Reader(reader.open()?), 48)?,
            ..=LAST => reader.open()?.to_vec(),
            _ => return Err(NOT_DOT2),
        };
        Ok(Self { algorithm, value })
    }

    /// In canonical form: compressed.
    pub(super) fn encode_key(&self) -> Result<Vec<u8>> {
        match (self.width(), &self.value[..]) {
            (None, value) => self.tag(value),
            (Some(width), [parity @ (2 | 3), x @ ..]) if x.len() == width => {
                self.tag(&[&[choice(*parity)], x].concat())
            }
            _ => Err("the key is no compressed point of its curve"),
        }
    }

    /// In canonical form: r is x alone.
    pub(super) fn encode_signature(&self) -> Result<Vec<u8>> {
        match self.width() {
            None => self.tag(&self.value),
            Some(width) if self.value.len() == 2 * width => {
                self.tag(&[&[X_ONLY], &self.value[..]].concat())
            }
            _ => Err("the signature has the wrong length for its curve"),
        }
    }

    pub(super) fn hash(&self) -> HashAlgorithm {
        match self.algorithm {
            BRAINPOOL_P384 | NIST_P384 => HashAlgorithm::Sha384,
            SM2 => HashAlgorithm::Sm3,
            _ => HashAlgorithm::Sha256,
        }
    }

    fn width(&self) -> Option<usize> {
        match self.algorithm {
            NIST_P256 | BRAINPOOL_P256 => Some(32),
            BRAINPOOL_P384 | NIST_P384 => Some(48),
            _ => None,
        }
    }

    /// Alternatives past the first two are extensions, which carry their length.
    fn tag(&self, content: &[u8]) -> Result<Vec<u8>> {
        let tag = [choice(self.algorithm)];
        match self.algorithm {
            NIST_P256 | BRAINPOOL_P256 => Ok([&tag, content].concat()),
            ..=LAST => Ok([&tag[..], &encode(&OctetString::from(content))].concat()),
            _ => Err("no such algorithm"),
        }
    }
}
