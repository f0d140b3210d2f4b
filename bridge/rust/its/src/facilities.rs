//! What stations say: CAMs and DENMs in Europe, and BSMs in the US.

pub mod bsm;
pub mod etsi;
pub mod path_history;

/// What a receiver takes from a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// Of the message alone. An extension may follow it.
    pub length: usize,
    /// For a DENM, the station that detected the event.
    pub station_id: u32,
    /// In 0.1 microdegrees.
    pub latitude: i32,
    pub longitude: i32,
    /// A vehicle's speed in m/s, and its heading in degrees from north, if it gives both.
    pub velocity: Option<(f64, f64)>,
    /// A DENM's, since 2004.
    pub detection_time_ms: Option<u64>,
}
