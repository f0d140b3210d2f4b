//! SAE J2735's basic safety message, in UPER. No library ships its types.
//!
//! Part II has what SAE J2945/1 requires of every BSM: the path history and the path prediction.

use bitvec::{field::BitField, order::Msb0, vec::BitVec, view::BitView};

use super::{Summary, path_history::PathHistory};
use crate::{Fix, Result, Source, reader::Reader, wsmp::read_length};

/// A `MessageFrame`'s first two bytes: no extension, and the BSM's `messageId`.
const MESSAGE_ID: [u8; 2] = [0, 20];
const CORE_BYTES: usize = 37;
/// UPER writes a number less the least that its type allows.
const MIN_LATITUDE: i64 = -900_000_000;
const MIN_LONGITUDE: i64 = -1_799_999_999;
/// `secMark` is in UTC, which has had these since 2004.
const LEAP_SECONDS_MS: u64 = 5000;

/// The most that an `OffsetLL-B18` holds. Its least value, one further, means "unavailable".
const MAX_OFFSET: i64 = 131_071;

/// A field's width in bits, and its value.
type Field = (usize, i64);

fn append(bits: &mut BitVec<u8, Msb0>, fields: &[Field]) {
    for &(width, value) in fields {
        let at = bits.len();
        bits.resize(at + width, false);
        bits[at..].store_be(value as u32);
    }
}

/// An open type: its length, then its value padded to whole bytes.
fn open_type(mut bits: BitVec<u8, Msb0>) -> Vec<u8> {
    bits.set_uninitialized(false);
    let mut bytes = bits.into_vec();
    let length = bytes.len() as u16;
    match length {
        ..0x80 => bytes.insert(0, length as u8),
        _ => drop(bytes.splice(..0, (0x8000 | length).to_be_bytes())),
    }
    bytes
}

pub fn encode(
    source: &Source,
    count: u8,
    history: Option<&PathHistory>,
    hard_braking: bool,
) -> Vec<u8> {
    let fix = &source.fix;
    let fields: [Field; 22] = [
        (3, 0b010), // part II, and no extension or regional data
        (7, (count % 128).into()),
        (32, source.station_id().into()),
        (
            16,
            (fix.time_ms.saturating_sub(LEAP_SECONDS_MS) % 60_000) as i64,
        ),
        (31, i64::from(fix.latitude) - MIN_LATITUDE),
        (32, i64::from(fix.longitude) - MIN_LONGITUDE),
        (16, 0),           // elevation: unknown
        (32, 0xFFFF_FFFF), // accuracy: unavailable
        (3, 2),            // transmission: forward gears
        (13, (fix.speed_cm_per_s / 2).min(8190).into()),
        (15, i64::from(fix.heading) * 8), // in 0.0125 degrees
        (8, 253),                         // steering angle: unavailable
        (12, 4001),                       // acceleration along, across and up: unavailable
        (12, 4001),
        (8, 0),
        (16, 32_767), // yaw rate: 0, as it has no value for "unavailable"
        (5, 0b10000), // wheel brakes: unavailable
        (10, 0),      // other brake systems: unavailable
        (10, 0),      // width and length: unavailable
        (12, 0),
        (3, 0), // part II has one item,
        (6, 0), // which is `VehicleSafetyExtensions`
    ];
    let mut bits = BitVec::with_capacity(1024);
    append(&mut bits, &fields);
    for byte in open_type(safety_extensions(fix, history, hard_braking)) {
        append(&mut bits, &[(8, byte.into())]);
    }
    [&MESSAGE_ID[..], &open_type(bits)].concat()
}

fn safety_extensions(
    fix: &Fix,
    history: Option<&PathHistory>,
    hard_braking: bool,
) -> BitVec<u8, Msb0> {
    let mut bits = BitVec::with_capacity(512);
    // No extension; the events if any; a path history and a path prediction; no lights.
    append(&mut bits, &[(1, 0), (1, hard_braking.into()), (3, 0b110)]);
    if hard_braking {
        append(&mut bits, &[(1, 0), (13, 1 << 5)]); // the eighth of 13 flags
    }
    let steps = history.map(|history| history.steps(fix));
    let mut points: Vec<_> = steps.into_iter().flatten().map(|step| step.0).collect();
    let offsets = |point: &Fix| {
        [
            (point.latitude, fix.latitude),
            (point.longitude, fix.longitude),
        ]
        .map(|(there, here)| i64::from(there) - i64::from(here))
    };
    points.retain(|point| offsets(point).iter().all(|each| each.abs() <= MAX_OFFSET));
    if points.is_empty() {
        points.push(*fix); // the list may not be empty
    }
    // No extension, initial position or GNSS status.
    append(&mut bits, &[(3, 0), (5, points.len() as i64 - 1)]);
    for point in &points {
        let [north, east] = offsets(point).map(|offset| offset + MAX_OFFSET + 1);
        let age_cs = (fix.time_ms.saturating_sub(point.time_ms) / 10).clamp(1, 65_534) as i64;
        // No extension, speed, accuracy or heading. The elevation is unavailable.
        append(
            &mut bits,
            &[(4, 0), (18, north), (18, east), (12, 0), (16, age_cs - 1)],
        );
    }
    // The prediction is a straight path, with no confidence: we do not know the yaw rate.
    append(&mut bits, &[(1, 0), (16, 65_534), (8, 0)]);
    bits
}

pub fn is_bsm(data: &[u8]) -> bool {
    data.starts_with(&MESSAGE_ID)
}

pub fn parse(data: &[u8]) -> Result<Summary> {
    let mut reader = Reader(data);
    if reader.array()? != MESSAGE_ID {
        return Err("not a BSM");
    }
    let length = read_length(&mut reader)?;
    let core = Reader(reader.take(length)?).array::<CORE_BYTES>()?;
    let field = |at: usize, width: usize| core.view_bits::<Msb0>()[at..at + width].load_be::<u32>();
    // The highest value of each means "unavailable".
    let (speed, heading) = (field(172, 13), field(185, 15));
    Ok(Summary {
        length: data.len() - reader.0.len(),
        station_id: field(10, 32),
        latitude: (i64::from(field(58, 31)) + MIN_LATITUDE) as i32,
        longitude: (i64::from(field(89, 32)) + MIN_LONGITUDE) as i32,
        velocity: (speed < 8191 && heading < 28_800)
            .then(|| (f64::from(speed) / 50.0, f64::from(heading) / 80.0)),
        detection_time_ms: None,
    })
}
