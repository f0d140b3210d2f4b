use super::*;

/// Where a lone 193 B block arrives with this SINR. Its 18 PRBs have 18/22 of the power.
fn distance_m(sinr_db: f64) -> f64 {
    let loss_db = 20.0 - 10.0 * 22_f64.log10() + 112.4 - sinr_db;
    10_f64.powf((loss_db - 47.85) / 20.0)
}

fn share(config: Config, sinr_db: f64) -> f64 {
    let mut road = Road::new(config, &[0.0, distance_m(sinr_db)]);
    road.beacons(0, 4000, &[193]);
    road.finish();
    road.share_at(1)
}

#[test]
fn blocks_are_lost_as_the_curve_says() {
    let (errors, format) = (
        BlockErrors::new(BTreeMap::new()),
        pool().narrowest(193).unwrap(),
    );
    assert_near(errors.rate(format, 1.5), 0.11, 0.02);
    for sinr_db in [-2.0, 0.0, 1.5, 8.0] {
        assert_near(
            share(config(|_| ()), sinr_db),
            1.0 - errors.rate(format, sinr_db),
            0.025,
        );
    }
}

#[test]
fn a_given_curve_replaces_the_fit_with_its_floor() {
    let errors = BlockErrors::new(BTreeMap::from([(5, vec![(0.0, 1.0), (10.0, 0.2)])]));
    let mut radio = Sidelink::new(config(|_| ()), errors, None);
    for (station, x) in (0..).zip([0.0, distance_m(5.0), distance_m(30.0)]) {
        radio.join(station, Position { x, y: 0.0, z: 2.0 }, seeds(station));
    }
    let mut road = Road {
        radio,
        fates: Vec::new(),
    };
    road.beacons(0, 4000, &[193]);
    road.finish();
    assert_near(road.share_at(1), 0.4, 0.025);
    assert_near(road.share_at(2), 0.8, 0.025);
}

#[test]
fn the_repeat_and_the_second_antenna_each_give_3_db() {
    let plain = share(config(|_| ()), 1.0);
    assert_near(share(config(|s| s.repeat = true), -2.0), plain, 0.03);
    assert_near(
        share(
            Config {
                receive_antennas: 1,
                ..config(|_| ())
            },
            4.0,
        ),
        plain,
        0.03,
    );
}

/// Stations 0 and 1 always send in the same slot, on one of so many pairs of subchannels.
fn at_once(subchannels: u8, in_band_emission: bool, x_m: &[f64]) -> Road {
    let mut config = config(|s| (s.period_slots, s.window_slots, s.sensing) = (None, 1..=1, false));
    config.pool = Pool::new(Standard::Lte, subchannels, 10, 2, &[5]).unwrap();
    config.emission_share = f64::from(in_band_emission);
    let mut road = Road::new(config, x_m);
    (0..4000).for_each(|n| road.send(1 + n / 2 * 10 * MS, n as u32 % 2, BEACON, 190));
    road.finish();
    road
}

#[test]
fn a_sender_is_deaf_and_the_stronger_of_two_is_decoded() {
    let mut road = at_once(2, false, &[0.0, 110.0, 10.0]);
    assert_eq!([0, 1, 2].map(|n| road.share_at(n)), [0.0, 0.0, 0.5]);
    assert_eq!(road.radio.sense(0).lost_while_sending, 2000);
    let between = road.radio.sense(2);
    assert_eq!(
        (
            between.decoded,
            between.lost_to_collision,
            between.lost_to_errors
        ),
        (2000, 2000, 0)
    );
}

#[test]
fn a_near_sender_drowns_other_subchannels_only_through_its_emission() {
    // The two overlap in 25 of their 81 pairs of places. The near one is 54 dB stronger.
    let weak_share = |emission| 2.0 * at_once(10, emission, &[0.0, 1002.0, 2.0]).share_at(2) - 1.0;
    assert_near(weak_share(false), 56.0 / 81.0, 0.03);
    assert_eq!(weak_share(true), 0.0);
}

#[test]
fn one_lost_segment_loses_the_packet_and_a_recipient_has_it_alone() {
    let at_edge = |bytes| {
        let mut road = Road::new(config(|_| ()), &[0.0, 1000.0]);
        road.beacons(0, 4000, &[bytes]);
        road.finish();
        road.share_at(1)
    };
    let one = at_edge(2124);
    assert!((0.2..0.85).contains(&one), "{one}");
    assert_near(at_edge(2 * 2124 - 15), one * one, 0.03);

    let mut road = Road::new(config(|_| ()), &[0.0, 10.0, 20.0]);
    road.fates.push(Fate::default());
    road.radio.send(
        1,
        0,
        Frame {
            id: 0,
            length_bytes: 190,
            category: BEACON,
            recipient: Some(2),
        },
    );
    assert_eq!(road.finish().one_shots, 1);
    assert_eq!(road.fates[0].receivers, [2]);
}

#[test]
fn held_shadowing_lasts_and_is_the_same_both_ways() {
    let changes = |shadowing_hold_ns| {
        let mut config = config(|_| ());
        (
            config.propagation.shadowing_db,
            config.propagation.shadowing_hold_ns,
        ) = (20.0, shadowing_hold_ns);
        let mut road = Road::new(config, &[0.0, distance_m(-0.4)]);
        (0..4000).for_each(|n| road.send(1 + n * 100 * MS, n as u32 % 2, ALERT, 190));
        road.finish();
        assert_near(road.share_at(0) + road.share_at(1), 0.5, 0.1);
        let lost: Vec<_> = road
            .fates
            .iter()
            .map(|fate| fate.receivers.is_empty())
            .collect();
        lost.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64 / 4000.0
    };
    assert_near(changes(0), 0.5, 0.03);
    assert!(changes(2000 * MS) < 0.1);
}
