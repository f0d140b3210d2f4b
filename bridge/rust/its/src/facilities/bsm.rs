//! SAE J2735's basic safety message, core data only, in UPER. No library ships its types.

use bitvec::{field::BitField, order::Msb0, view::BitView};

use super::Summary;
use crate::{Result, Source, reader::Reader, wsmp::read_length};

/// A `MessageFrame`'s first two bytes: no extension, and the BSM's `messageId`.
const MESSAGE_ID: [u8; 2] = [0, 20];
const CORE_BYTES: usize = 37;
/// UPER writes a number less the least that its type allows.
const MIN_LATITUDE: i64 = -900_000_000;
const MIN_LONGITUDE: i64 = -1_799_999_999;
/// `secMark` is in UTC, which has had these since 2004.
const LEAP_SECONDS_MS: u64 = 5000;

pub fn encode(source: &Source, count: u8) -> Vec<u8> {
    let fix = &source.fix;
    let fields: [(usize, i64); 20] = [
        (3, 0), // no extension, part II or regional data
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
    ];
    let mut core = [0_u8; CORE_BYTES];
    let mut at = 0;
    for (width, value) in fields {
        core.view_bits_mut::<Msb0>()[at..at + width].store_be(value as u32);
        at += width;
    }
    [&MESSAGE_ID[..], &[CORE_BYTES as u8], &core].concat()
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
