//! How stations are grouped changes nothing, even if they change groups with frames on air.

use std::collections::BTreeMap;

use pqv2x_radio::sidelink::{self, BlockErrors, Oversize, Pool, Scheduling, Sidelink, Standard};
use pqv2x_radio::{
    AccessLayer, Channel, Config, Counters, ErrorModel, Fading, Frame, PathLoss, Position,
    Propagation, Rate, Report, Seeds, from_db,
};
use rand::{Rng, SeedableRng};

const MS: i64 = 1_000_000;
const VEHICLES: u32 = 200;
const RANGE_M: f64 = 900.0;

fn propagation() -> Propagation {
    Propagation {
        path_loss: PathLoss::winner_b1(1.5),
        shadowing_db: 3.0,
        fading: Some(Fading::nakagami(None, false, 1)),
        vehicle_blockage: true,
        shadowing_hold_ns: 300 * MS,
    }
}

fn dot11p(cbr_mw: Option<f64>) -> Channel {
    let config = Config {
        rate: Rate::from_mbps(6.0).unwrap(),
        tx_power_mw: 800.0,
        noise_mw: from_db(-98.0),
        sensitivity_mw: from_db(-95.0),
        cca_mw: from_db(-85.0),
        cbr_mw,
        range_m: RANGE_M,
        delivery_delay_ns: 3003,
        propagation: propagation(),
    };
    let errors = ErrorModel::nist(config.rate);
    Channel::new(config, errors, None)
}

fn sidelink(standard: Standard) -> Sidelink {
    let period_slots = 100 * standard.slots_a_ms();
    let config = sidelink::Config {
        pool: Pool::new(standard, 10, 10, 2, &[5, 6, 7, 11]).unwrap(),
        scheduling: Scheduling {
            period_slots: Some(period_slots),
            longer_periods_slots: Vec::new(),
            periodic_category: 1,
            grants: 2,
            window_slots: 4..=90,
            window_ends: vec![(0.2, 50)],
            sensing: true,
            rsrp_threshold_mw: from_db(-120.0),
            candidate_share: 0.2,
            keep_probability: 0.0,
            one_shot_every: Some(2..=6),
            repeat: true,
            oversize: Oversize::RaiseMcs,
            fill_grant: false,
            segmentation: true,
            occupancy_limits: Vec::new(),
        },
        tx_power_mw: 100.0,
        noise_mw_a_prb: from_db(-112.4),
        receive_antennas: 2,
        sensitivity_mw: from_db(-115.0),
        busy_mw: from_db(-94.0),
        rssi_floor_mw: 0.0,
        emission_share: 1.0,
        range_m: RANGE_M,
        delivery_delay_ns: 3003,
        propagation: propagation(),
    };
    Sidelink::new(config, BlockErrors::new(BTreeMap::new()), None)
}

fn join(radio: &mut impl AccessLayer, station: u32, [x, y]: [f64; 2]) {
    let seed = 3 * u64::from(station);
    let seeds = Seeds {
        backoff: seed,
        decoding: seed + 1,
        fading: seed + 2,
    };
    radio.join(station, Position { x, y, z: 2.0 }, seeds);
}

/// Vehicles drive about a district, and now and then one leaves and returns. The `bystanders` are
/// out of everyone's range. Their numbers change often, which shifts every group.
fn drive(mut radio: impl AccessLayer, bystanders: u32) -> (Vec<Report>, Vec<Counters>) {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(7);
    let mut point = || [2500.0, 600.0].map(|side_m| random.random_range(0.0..side_m));
    let trips: Vec<_> = (0..VEHICLES).map(|_| (point(), point())).collect();
    let (mut reports, mut counters, mut id) = (Vec::new(), Vec::new(), 0);
    for step in 0..150 {
        let now_ns = i64::from(step) * 10 * MS;
        for (station, (from, to)) in (0..).zip(&trips) {
            let share = f64::from(step) / 500.0;
            let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            if step > 0 && step == station {
                radio.leave(station);
            }
            if step == 0 || step == station {
                join(&mut radio, station, [x, y]);
            }
            radio.place(station, x, y);
            if station % 10 == step % 10 {
                let frame = Frame {
                    id,
                    length_bytes: [200, 300, 300, 2500][random.random_range(0..4)],
                    category: 1,
                    recipient: None,
                };
                radio.send(now_ns + random.random_range(1..10 * MS), station, frame);
                id += 1;
            }
        }
        for bystander in (0..bystanders).take_while(|_| step % 3 == 0) {
            join(&mut radio, VEHICLES + bystander, [-1e4, bystander.into()]);
            if bystander < step % bystanders {
                radio.leave(VEHICLES + bystander);
            }
        }
        reports.extend(std::iter::from_fn(|| radio.next_report(now_ns + 10 * MS)));
        if step % 10 == 9 {
            counters.extend((0..VEHICLES).map(|station| radio.sense(station)));
        }
    }
    (reports, counters)
}

fn assert_the_same<R: AccessLayer>(radio: impl Fn() -> R) {
    let [alone, shifted] = [0, 41].map(|bystanders| drive(radio(), bystanders));
    let outcomes: [fn(&Counters) -> u32; 4] = [
        |counted| counted.decoded,
        |counted| counted.lost_to_collision,
        |counted| counted.lost_to_errors,
        |counted| counted.lost_while_sending,
    ];
    for outcome in outcomes {
        assert!(alone.1.iter().map(outcome).sum::<u32>() > 100);
    }
    assert!(alone == shifted);
}

#[test]
fn on_802_11p() {
    assert_the_same(|| dot11p(None));
    assert_the_same(|| dot11p(Some(from_db(-85.0))));
}

#[test]
fn on_the_sidelink() {
    assert_the_same(|| sidelink(Standard::Lte));
    assert_the_same(|| sidelink(Standard::Nr { numerology: 1 }));
}
