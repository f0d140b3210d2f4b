//! The sidelink's rules, each on a few stations along a line.

mod blocks;
mod congestion;
mod oversize;
mod reception;
mod scheduling;

use std::collections::BTreeMap;

use pqv2x_radio::sidelink::{
    BlockErrors, Config, Oversize, Pool, Scheduling, Sidelink, Standard, Totals,
};
use pqv2x_radio::{AccessLayer, Frame, PathLoss, Position, Propagation, Report, Seeds, from_db};

const MS: i64 = 1_000_000;
const DELIVERY_NS: i64 = 8673;
const BEACON: u8 = 1;
const ALERT: u8 = 3;

/// J3161/1's: two subchannels hold 193 B at MCS 5, and 389 B at MCS 11.
fn pool() -> Pool {
    Pool::new(Standard::Lte, 10, 10, 2, &[5, 6, 7, 11]).unwrap()
}

fn config(change: impl FnOnce(&mut Scheduling)) -> Config {
    let mut scheduling = Scheduling {
        period_slots: Some(100),
        longer_periods_slots: Vec::new(),
        periodic_category: BEACON,
        grants: 2,
        window_slots: 4..=90,
        window_ends: Vec::new(),
        sensing: true,
        rsrp_threshold_mw: from_db(-120.0),
        candidate_share: 0.2,
        keep_probability: 0.0,
        one_shot_every: None,
        repeat: false,
        oversize: Oversize::RaiseMcs,
        fill_grant: false,
        segmentation: true,
        occupancy_limits: Vec::new(),
    };
    change(&mut scheduling);
    Config {
        pool: pool(),
        scheduling,
        tx_power_mw: 100.0,
        noise_mw_a_prb: from_db(-112.4),
        receive_antennas: 2,
        sensitivity_mw: from_db(-115.0),
        busy_mw: from_db(-94.0),
        rssi_floor_mw: 0.0,
        emission_share: 0.0,
        range_m: 20_000.0,
        delivery_delay_ns: DELIVERY_NS,
        propagation: Propagation {
            path_loss: PathLoss::FreeSpace,
            shadowing_db: 0.0,
            fading: None,
            vehicle_blockage: false,
            shadowing_hold_ns: 0,
        },
    }
}

/// What became of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
struct Fate {
    sent_ns: i64,
    on_air_ns: Vec<i64>,
    /// No more of it was to come.
    ended: bool,
    delivered_ns: Option<i64>,
    receivers: Vec<u32>,
}

struct Road {
    radio: Sidelink,
    /// By frame.
    fates: Vec<Fate>,
}

impl Road {
    fn new(config: Config, x_m: &[f64]) -> Self {
        let mut radio = Sidelink::new(config, BlockErrors::new(BTreeMap::new()), None);
        for (station, &x) in (0..).zip(x_m) {
            radio.join(station, Position { x, y: 0.0, z: 2.0 }, seeds(station));
        }
        Self {
            radio,
            fates: Vec::new(),
        }
    }

    fn send(&mut self, time_ns: i64, station: u32, category: u8, length_bytes: u32) {
        let id = self.fates.len() as u64;
        self.fates.push(Fate {
            sent_ns: time_ns,
            ..Fate::default()
        });
        self.radio.send(
            time_ns,
            station,
            Frame {
                id,
                length_bytes,
                category,
                recipient: None,
            },
        );
    }

    /// So many at 10 Hz, going round `sizes`. Each station has a phase of its own.
    fn beacons(&mut self, station: u32, count: usize, sizes: &[u32]) {
        let phase_ns = 1 + i64::from(station) * 61_803_399 % (100 * MS);
        for (round, &bytes) in (0..).zip(sizes.iter().cycle().take(count)) {
            self.send(phase_ns + round * 100 * MS, station, BEACON, bytes);
        }
    }

    fn run(&mut self, until_ns: i64) {
        while let Some(report) = self.radio.next_report(until_ns) {
            match report {
                Report::Released {
                    time_ns,
                    frame,
                    airtime_ns,
                    last,
                } => {
                    let fate = &mut self.fates[frame as usize];
                    assert!(
                        !std::mem::replace(&mut fate.ended, last),
                        "one last Released"
                    );
                    fate.on_air_ns.extend((airtime_ns > 0).then_some(time_ns));
                }
                Report::Received {
                    time_ns,
                    frame,
                    receivers,
                } => {
                    let fate = &mut self.fates[frame as usize];
                    assert!(fate.ended && fate.delivered_ns.replace(time_ns).is_none());
                    fate.receivers = receivers;
                }
            }
        }
    }

    fn finish(&mut self) -> Totals {
        self.run(self.fates.iter().map(|fate| fate.sent_ns).max().unwrap() + 200 * MS);
        self.radio.scheduling_totals().unwrap()
    }

    /// The share of all frames that `station` got.
    fn share_at(&self, station: u32) -> f64 {
        let got = self
            .fates
            .iter()
            .filter(|fate| fate.receivers.contains(&station));
        got.count() as f64 / self.fates.len() as f64
    }
}

fn seeds(station: u32) -> Seeds {
    let seed = 3 * u64::from(station);
    Seeds {
        backoff: seed,
        decoding: seed + 1,
        fading: seed + 2,
    }
}

/// One sender, and one listener beside it.
fn alone(config: Config, count: usize, sizes: &[u32]) -> (Road, Totals) {
    let mut road = Road::new(config, &[0.0, 10.0]);
    road.beacons(0, count, sizes);
    let totals = road.finish();
    (road, totals)
}

fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected} ± {tolerance}"
    );
}
