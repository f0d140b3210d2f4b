//! The channel's rules, each on a few stations along a line.

mod access;
mod reception;

use pqv2x_radio::{
    AccessLayer, Buildings, Channel, Config, ErrorModel, Frame, PathLoss, Position, Propagation,
    Rate, Report, Seeds, from_db,
};

const US: i64 = 1_000;
const MS: i64 = 1_000_000;
const BK: u8 = 0;
const BE: u8 = 1;
const VI: u8 = 2;
const VO: u8 = 3;

fn config() -> Config {
    Config {
        rate: Rate::from_mbps(6.0).unwrap(),
        tx_power_mw: 20.0,
        noise_mw: from_db(-98.0),
        sensitivity_mw: from_db(-110.0),
        cca_mw: from_db(-65.0),
        cbr_mw: None,
        range_m: 2600.0,
        delivery_delay_ns: 8673,
        propagation: Propagation {
            path_loss: PathLoss::FreeSpace,
            shadowing_db: 0.0,
            fading: None,
            vehicle_blockage: false,
            shadowing_hold_ns: 0,
        },
    }
}

struct Road {
    channel: Channel,
    reports: Vec<Report>,
    frames: u64,
}

impl Road {
    fn new(x_m: &[f64]) -> Self {
        Self::with(config(), None, x_m)
    }

    fn with(config: Config, buildings: Option<Buildings>, x_m: &[f64]) -> Self {
        let errors = ErrorModel::nist(config.rate);
        let mut road = Self {
            channel: Channel::new(config, errors, buildings),
            reports: Vec::new(),
            frames: 0,
        };
        for (station, &x) in (0..).zip(x_m) {
            road.join(station, x);
        }
        road
    }

    fn join(&mut self, station: u32, x: f64) {
        let seed = 3 * u64::from(station);
        let seeds = Seeds {
            backoff: seed,
            decoding: seed + 1,
            fading: seed + 2,
        };
        self.channel
            .join(station, Position { x, y: 0.0, z: 2.0 }, seeds);
    }

    /// Frames are numbered from 0. One of 310 bytes takes 464 µs.
    fn send(&mut self, time_ns: i64, station: u32, category: u8, length_bytes: u32) -> u64 {
        self.channel.send(
            time_ns,
            station,
            Frame {
                id: self.frames,
                length_bytes,
                category,
                recipient: None,
            },
        );
        self.frames += 1;
        self.frames - 1
    }

    fn run(&mut self, until_ns: i64) {
        self.reports
            .extend(std::iter::from_fn(|| self.channel.next_report(until_ns)));
    }

    fn on_air_ns(&self, id: u64) -> i64 {
        let found = self.reports.iter().rev().find_map(|report| match report {
            &Report::Released {
                time_ns,
                frame,
                airtime_ns,
                ..
            } if frame == id && airtime_ns > 0 => Some(time_ns),
            _ => None,
        });
        found.expect("the frame went on air")
    }

    fn receivers(&self, id: u64) -> &[u32] {
        let found = self.reports.iter().rev().find_map(|report| match report {
            Report::Received {
                frame, receivers, ..
            } if *frame == id => Some(receivers),
            _ => None,
        });
        found.expect("the frame was delivered")
    }
}
