//! Certificates: a root's, an authorisation authority's, or a station's ticket.

use rasn_its::ieee1609dot2::{
    CertificateId, CertificateType, IssuerIdentifier, LinkageData, PsidGroupPermissions,
    SubjectPermissions, ToBeSignedCertificate, VerificationKeyIndicator,
    base_types::{self as base, Duration, Psid, PsidSsp, ServiceSpecificPermissions as Ssp},
};

use sha2::{Digest, Sha256, Sha384};

use super::{HashedId8, Tagged, VERSION, choice, encode, keys::read_point, psid};
use crate::{
    Result,
    reader::{NOT_DOT2, Reader, flags},
};

const HAS_SIGNATURE: u8 = 0x80;
/// The United Nations' number for the United States.
const US: u16 = 840;

/// What a US pseudonym is revoked by: `iCert` and a linkage value, then a group's `jValue` and value.
pub type Linkage = (u16, [u8; 9], [u8; 4], [u8; 9]);

/// A service that the holder may sign for, with its service-specific permissions (SSP).
#[derive(Clone, Debug, PartialEq)]
pub struct Permission {
    pub psid: u32,
    pub ssp: Vec<u8>,
    /// A bitmap holds 31 bytes at most, and an opaque SSP any number.
    pub opaque: bool,
}

/// The fields of a `ToBeSignedCertificate`.
pub struct Subject {
    /// Only authorities have a name.
    pub name: Option<String>,
    /// Since 2004.
    pub start_s: u32,
    /// In whole hours, or else under 65,536 s.
    pub duration_s: u32,
    pub permissions: Vec<Permission>,
    /// How many certificates lie below this one in a chain: 0 for a ticket.
    pub chain_length: u8,
    pub key: Tagged,
    /// With it the certificate is a US pseudonym, and also names that country as its region.
    pub linkage: Option<Linkage>,
    /// `key` is the point from which receivers reconstruct the key.
    pub implicit: bool,
}

impl Subject {
    pub fn to_be_signed(&self) -> Result<Vec<u8>> {
        let permissions = self.permissions.iter().map(Permission::to_asn1);
        let permissions = permissions.collect::<Result<Vec<_>>>()?;
        let issues = PsidGroupPermissions::builder()
            .subject_permissions(SubjectPermissions::All(()))
            .min_chain_length(self.chain_length.into())
            .build();
        let id = match &self.name {
            Some(name) if name.len() > 255 => return Err("a name holds 255 bytes at most"),
            Some(name) => CertificateId::Name(name.clone().into()),
            None => self.linkage.map_or(CertificateId::None(()), linkage_data),
        };
        let duration = match self.duration_s % 3600 {
            0 => u16::try_from(self.duration_s / 3600).map(Duration::Hours),
            _ => u16::try_from(self.duration_s).map(Duration::Seconds),
        };
        let duration = duration.or(Err("a certificate cannot last that long"))?;
        let country = base::IdentifiedRegion::CountryOnly(base::UnCountryId(US));
        let region = base::GeographicRegion::IdentifiedRegion(vec![country].into());
        // rasn-its has no post-quantum keys. The key comes last, so it replaces an empty one.
        let empty_key =
            base::PublicVerificationKey::EcdsaNistP256(base::EccP256CurvePoint::Fill(()));
        let empty_key_bytes = encode(&empty_key).len();
        let fields = ToBeSignedCertificate::builder()
            .id(id)
            .craca_id(base::HashedId3([0; 3].into()))
            .crl_series(0.into())
            .validity_period(base::ValidityPeriod {
                start: self.start_s.into(),
                duration,
            })
            .maybe_region(self.linkage.map(|_| region))
            .maybe_app_permissions((!permissions.is_empty()).then(|| permissions.into()))
            .maybe_cert_issue_permissions((self.chain_length > 0).then(|| vec![issues].into()))
            .verify_key_indicator(VerificationKeyIndicator::VerificationKey(empty_key))
            .build()
            .or(Err("a certificate needs a permission"))?;
        let mut encoded = encode(&fields);
        encoded.truncate(encoded.len() - empty_key_bytes);
        let key = self.key.encode_key()?;
        if self.implicit {
            // A `reconstructionValue` is a bare point, which names no curve.
            encoded.pop();
            encoded.extend([&[choice(1)], &key[1..]].concat());
        } else {
            encoded.extend(key);
        }
        Ok(encoded)
    }
}

fn linkage_data((period, value, group_index, group_value): Linkage) -> CertificateId {
    CertificateId::LinkageData(LinkageData {
        i_cert: base::IValue(period),
        linkage_value: base::LinkageValue(value.into()),
        group_linkage_value: Some(base::GroupLinkageValue {
            j_value: group_index.into(),
            value: group_value.into(),
        }),
    })
}

impl Permission {
    fn to_asn1(&self) -> Result<PsidSsp> {
        let ssp = match self.ssp.len() {
            0 => None,
            _ if self.opaque => Some(Ssp::Opaque(self.ssp.clone().into())),
            1..32 => Some(Ssp::BitmapSsp(base::BitmapSsp(self.ssp.clone().into()))),
            _ => return Err("a bitmap holds 31 bytes at most"),
        };
        let psid = Psid(self.psid.into());
        Ok(PsidSsp { psid, ssp })
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let permission: PsidSsp = reader.value()?;
        let (ssp, opaque) = match permission.ssp {
            Some(Ssp::Opaque(ssp)) => (ssp.to_vec(), true),
            Some(Ssp::BitmapSsp(ssp)) => (ssp.to_vec(), false),
            _ => (Vec::new(), false),
        };
        let psid = psid(&permission.psid)?;
        Ok(Self { psid, ssp, opaque })
    }
}

/// Without an issuer it is self-signed, and without a signature it is implicit.
pub fn assemble(
    issuer: Option<HashedId8>,
    to_be_signed: &[u8],
    signature: Option<&Tagged>,
) -> Result<Vec<u8>> {
    let issuer = match issuer {
        Some(digest) => IssuerIdentifier::Sha256AndDigest(base::HashedId8(digest.into())),
        None => IssuerIdentifier::VSelf(base::HashAlgorithm::Sha256),
    };
    let (start, signature) = match signature {
        Some(signature) => (
            [HAS_SIGNATURE, VERSION, CertificateType::Explicit as u8],
            signature.encode_signature()?,
        ),
        None => ([0, VERSION, CertificateType::Implicit as u8], Vec::new()),
    };
    Ok([&start, &encode(&issuer)[..], to_be_signed, &signature].concat())
}

#[derive(Clone, Debug)]
pub struct Certificate {
    /// Of the certificate as it was received, before it is made canonical.
    pub length: usize,
    /// The form that is hashed: keys compressed, and only the x of the signature's r.
    pub canonical: Vec<u8>,
    /// Also in canonical form.
    pub to_be_signed: Vec<u8>,
    /// None if it is self-signed.
    pub issuer: Option<HashedId8>,
    pub start_us: u64,
    pub end_us: u64,
    pub permissions: Vec<Permission>,
    pub may_issue: bool,
    /// An implicit certificate has no key and no signature.
    pub key: Option<Tagged>,
    pub signature: Option<Tagged>,
    /// What it has in their place, as SEC 1's compressed point.
    pub reconstruction_value: Option<Vec<u8>>,
}

impl Certificate {
    /// The certificate with which `data` starts.
    pub fn parse(data: &[u8]) -> Result<Self> {
        Self::read(&mut Reader(data))
    }

    /// SHA-384 of a certificate with a 384-bit key, and SHA-256 of any other.
    pub fn hash(&self) -> Vec<u8> {
        match self.key.as_ref().map(Tagged::hash) {
            Some(base::HashAlgorithm::Sha384) => Sha384::digest(&self.canonical).to_vec(),
            _ => Sha256::digest(&self.canonical).to_vec(),
        }
    }

    pub fn digest(&self) -> HashedId8 {
        *self.hash().last_chunk().expect("a hash is longer")
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        let start = *reader;
        let [preamble @ (0 | HAS_SIGNATURE), VERSION, 0 | 1] = reader.array()? else {
            return Err(NOT_DOT2);
        };
        let issuer = match reader.value()? {
            IssuerIdentifier::Sha256AndDigest(digest)
            | IssuerIdentifier::Sha384AndDigest(digest)
            | IssuerIdentifier::Sm3AndDigest(digest) => Some(*digest.0),
            _ => None,
        };
        let before_fields = reader.since(start);

        let fields = *reader;
        let [
            extended,
            region,
            assurance,
            app,
            issue,
            request,
            _,
            encryption,
        ] = flags(reader.byte()?);
        reader.value::<CertificateId>()?;
        reader.value::<base::HashedId3>()?;
        reader.value::<base::CrlSeries>()?;
        let validity: base::ValidityPeriod = reader.value()?;
        if region {
            skip_region(reader)?;
        }
        reader.take(assurance.into())?;
        let permissions = app.then(|| reader.list(Permission::read)).transpose()?;
        for _ in [issue, request].into_iter().filter(|present| *present) {
            reader.list(skip_group_permissions)?;
        }
        let mut to_be_signed = reader.since(fields).to_vec();
        let key = read_keys(reader, encryption, &mut to_be_signed)?;
        // `read_keys` ended with the point's alternative, whose low bits are SEC 1's, and its x.
        let reconstruction_value = match (&key, to_be_signed.last_chunk::<33>()) {
            (None, Some([form, x @ ..])) => Some([&[form & 3], &x[..]].concat()),
            _ => None,
        };
        if extended {
            let extensions = *reader;
            reader.extensions()?;
            to_be_signed.extend(reader.since(extensions));
        }

        let signature = (preamble == HAS_SIGNATURE).then(|| Tagged::read_signature(reader));
        let signature = signature.transpose()?;
        let encoded = signature
            .as_ref()
            .map(Tagged::encode_signature)
            .transpose()?;
        let start_us = u64::from(validity.start.0) * 1_000_000;
        Ok(Self {
            length: reader.since(start).len(),
            canonical: [before_fields, &to_be_signed, &encoded.unwrap_or_default()].concat(),
            to_be_signed,
            issuer,
            start_us,
            end_us: start_us + microseconds(&validity.duration),
            permissions: permissions.unwrap_or_default(),
            may_issue: issue,
            key,
            signature,
            reconstruction_value,
        })
    }
}

/// The verification key. It and any encryption key are added to `canonical`, compressed.
fn read_keys(
    reader: &mut Reader,
    encryption: bool,
    canonical: &mut Vec<u8>,
) -> Result<Option<Tagged>> {
    let copy_point = |reader: &mut Reader, canonical: &mut Vec<u8>| {
        read_point(reader, 32).map(|(form, x)| canonical.extend([&[form], x].concat()))
    };
    if encryption {
        let [cipher, curve] = reader.array()?;
        canonical.extend([cipher, curve]);
        if curve <= choice(1) {
            copy_point(reader, canonical)?;
        } else {
            let extension = *reader;
            reader.open()?;
            canonical.extend(reader.since(extension));
        }
    }
    let indicator = reader.byte()?;
    canonical.push(indicator);
    match indicator ^ choice(0) {
        0 => {
            let key = Tagged::read_key(reader)?;
            canonical.extend(key.encode_key()?);
            Ok(Some(key))
        }
        1 => copy_point(reader, canonical).map(|()| None),
        _ => Err(NOT_DOT2),
    }
}

fn microseconds(duration: &Duration) -> u64 {
    const SECOND: u64 = 1_000_000;
    let (count, unit) = match *duration {
        Duration::Microseconds(count) => (count, 1),
        Duration::Milliseconds(count) => (count, 1000),
        Duration::Seconds(count) => (count, SECOND),
        Duration::Minutes(count) => (count, 60 * SECOND),
        Duration::Hours(count) => (count, 3600 * SECOND),
        Duration::SixtyHours(count) => (count, 60 * 3600 * SECOND),
        Duration::Years(count) => (count, 31_556_952 * SECOND),
    };
    u64::from(count) * unit
}

/// A `GeographicRegion`.
fn skip_region(reader: &mut Reader) -> Result<()> {
    let subregions = |reader: &mut Reader| reader.byte().and_then(|_| reader.list(Reader::u16));
    let identified = |reader: &mut Reader| match reader.byte()? ^ choice(0) {
        0 => reader.u16().map(drop),
        1 => reader
            .u16()
            .and_then(|_| reader.list(Reader::byte))
            .map(drop),
        2 => reader.u16().and_then(|_| reader.list(subregions)).map(drop),
        _ => reader.open().map(drop),
    };
    match reader.byte()? ^ choice(0) {
        0 => reader.value::<base::CircularRegion>().map(drop),
        1 => reader
            .list(Reader::value::<base::RectangularRegion>)
            .map(drop),
        2 => reader.list(Reader::value::<base::TwoDLocation>).map(drop),
        3 => reader.list(identified).map(drop),
        _ => reader.open().map(drop),
    }
}

/// A `PsidGroupPermissions`.
fn skip_group_permissions(reader: &mut Reader) -> Result<()> {
    // `SubjectPermissions` and `SspRange` are each a list, "all", or an extension.
    fn list_or_all(reader: &mut Reader, item: fn(&mut Reader) -> Result<()>) -> Result<()> {
        match reader.byte()? ^ choice(0) {
            0 => reader.list(item).map(drop),
            1 => Ok(()),
            _ => reader.open().map(drop),
        }
    }
    let [min_chain_length, chain_length_range, end_entity, ..] = flags(reader.byte()?);
    list_or_all(reader, |reader| {
        let [has_range, ..] = flags(reader.byte()?);
        reader.value::<Psid>()?;
        match has_range {
            true => list_or_all(reader, |reader| reader.open().map(drop)),
            false => Ok(()),
        }
    })?;
    for _ in 0..u8::from(min_chain_length) + u8::from(chain_length_range) {
        reader.open()?;
    }
    reader.take(end_entity.into()).map(drop)
}
