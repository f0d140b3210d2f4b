//! The standards' bytes: GeoNetworking, WSMP, IEEE 1609.2, CAM, DENM and BSM, and capture files.
//!
//! Nothing here makes or checks a signature. It says which bytes are signed, and the caller has
//! keys.

pub mod capture;
pub mod dot2;
pub mod extension;
pub mod facilities;
pub mod geonetworking;
pub mod packet;
mod reader;
pub mod reception;
pub mod security_v2;
pub mod station;
pub mod wsmp;

/// Why bytes were not read, in words for the user.
pub type Fault = &'static str;
pub type Result<T> = std::result::Result<T, Fault>;

/// An IEEE 802 MAC address.
pub type Address = [u8; 6];

/// Where a station is and how it moves, in the units of ETSI TS 102 894-2.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fix {
    /// Since 2004, leap seconds included.
    pub time_ms: u64,
    /// In 0.1 microdegrees.
    pub latitude: i32,
    pub longitude: i32,
    pub speed_cm_per_s: u16,
    /// In 0.1 degrees, clockwise from north.
    pub heading: u16,
}

const UNITS_PER_DEGREE: f64 = 1e7;
/// The standard uses 16,383 for "unavailable".
const MAX_SPEED_CM_PER_S: f64 = 16_382.0;

impl Fix {
    pub fn new(time_ms: u64, degrees: (f64, f64), speed_m_per_s: f64, heading_deg: f64) -> Self {
        let (latitude, longitude) = degrees;
        Self {
            time_ms,
            latitude: (latitude.clamp(-90.0, 90.0) * UNITS_PER_DEGREE).round() as i32,
            longitude: (longitude.clamp(-179.999_999_9, 180.0) * UNITS_PER_DEGREE).round() as i32,
            speed_cm_per_s: (speed_m_per_s * 100.0).round().min(MAX_SPEED_CM_PER_S) as u16,
            heading: (heading_deg * 10.0).round().rem_euclid(3600.0) as u16,
        }
    }

    /// Latitude and longitude.
    pub fn degrees(&self) -> (f64, f64) {
        let degrees = |units| f64::from(units) / UNITS_PER_DEGREE;
        (degrees(self.latitude), degrees(self.longitude))
    }
}

/// Who sends a packet, under its present pseudonym.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source {
    pub address: Address,
    pub roadside: bool,
    pub fix: Fix,
}

impl Source {
    /// In ETSI TS 102 894-2's `StationType`.
    const ROADSIDE_UNIT: u8 = 15;
    const PASSENGER_CAR: u8 = 5;

    /// The address's last four bytes, so that the two change together.
    pub fn station_id(&self) -> u32 {
        let [_, _, id @ ..] = self.address;
        u32::from_be_bytes(id)
    }

    fn station_type(&self) -> u8 {
        if self.roadside {
            Self::ROADSIDE_UNIT
        } else {
            Self::PASSENGER_CAR
        }
    }
}
