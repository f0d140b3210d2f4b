//! What an engine asks of a radio, and what it is told.

use crate::medium::Position;
use crate::sidelink::Totals;

pub const CATEGORIES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub id: u64,
    pub length_bytes: u32,
    /// Below `CATEGORIES`; a higher one has priority.
    pub category: u8,
    pub recipient: Option<u32>,
}

/// One station's random streams.
#[derive(Clone, Copy)]
pub struct Seeds {
    /// For whatever the MAC draws: back-off, or resources and counters.
    pub backoff: u64,
    pub decoding: u64,
    pub fading: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// A frame went on air, or one transmission of it did. An airtime of 0 means that it was
    /// dropped, and no `Received` follows.
    Released {
        time_ns: i64,
        frame: u64,
        airtime_ns: i64,
        /// No more of the frame is to come.
        last: bool,
    },
    Received {
        time_ns: i64,
        frame: u64,
        /// In rising order.
        receivers: Vec<u32>,
    },
}

/// What a station has counted since it last reported.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counters {
    /// On the sidelink, each slot counts by the share of its subchannels that were busy.
    pub busy_ns: i64,
    pub decoded: u32,
    pub lost_to_collision: u32,
    pub lost_to_errors: u32,
    pub lost_while_sending: u32,
    /// The stations within 100 m that it decoded in the last second. Only the sidelink counts them.
    pub near_stations: u32,
}

/// A MAC and PHY for every station. No result depends on the steps in which time is advanced.
pub trait AccessLayer {
    fn now_ns(&self) -> i64;

    /// In rising order.
    fn present(&self) -> &[u32];

    /// New stations are numbered from 0 without gaps. One that returns goes on with its streams.
    fn join(&mut self, station: u32, position: Position, seeds: Seeds);

    /// Returns the ids of the frames that it leaves unsent. One that is on air carries on.
    fn leave(&mut self, station: u32) -> Vec<u64>;

    fn place(&mut self, station: u32, x: f64, y: f64);

    fn sense(&mut self, station: u32) -> Counters;

    /// Hands a frame to a station's MAC at a time still to come.
    fn send(&mut self, time_ns: i64, station: u32, frame: Frame);

    /// At a time still to come, the station gives up its grants, and selects the next ones with
    /// this period. A radio that reserves nothing does nothing.
    fn renew_grants(&mut self, _time_ns: i64, _station: u32, _period_ns: i64) {}

    /// Runs to the next report, or else up to and including `until_ns`.
    fn next_report(&mut self, until_ns: i64) -> Option<Report>;

    /// None for a radio that reserves nothing.
    fn scheduling_totals(&self) -> Option<Totals> {
        None
    }
}
