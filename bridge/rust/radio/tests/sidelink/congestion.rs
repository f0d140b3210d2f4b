use super::*;

#[test]
fn cbr_is_the_share_of_busy_subchannels_own_ones_included() {
    // Two of ten subchannels for 1 ms. At 5 km each has -105 dBm, under the threshold.
    let mut road = Road::new(config(|_| ()), &[0.0, 100.0, 5000.0]);
    road.send(1, 0, BEACON, 190);
    road.finish();
    assert_eq!(
        [0, 1, 2].map(|n| road.radio.sense(n).busy_ns),
        [MS / 5, MS / 5, 0]
    );
}

#[test]
fn the_occupancy_limit_takes_the_repeat_first_and_then_packets() {
    // 1.5% is 150 subchannels a second. 700 B take 4, 2500 B take 14, and 4000 B take 20.
    let limited = |bytes| {
        let config = config(|s| (s.repeat, s.occupancy_limits) = (true, vec![(0.0, 0.015)]));
        let (mut road, totals) = alone(config, 1000, &[bytes]);
        assert!(road.radio.sense(1).busy_ns as f64 / (100_000 * MS) as f64 <= 0.0152);
        totals
    };
    let (small, large, huge) = (limited(700), limited(1739), limited(4000));
    assert_eq!((small.repeats_dropped, small.over_limit), (0, 0));
    assert!(
        large.repeats_dropped > 980 && large.over_limit <= 3,
        "{large:?}"
    );
    assert_near(huge.over_limit as f64, 300.0, 30.0);
}

#[test]
fn the_limit_applies_only_once_the_channel_is_busy() {
    for (stations, limited) in [(20, false), (50, true)] {
        let config = config(|s| s.occupancy_limits = vec![(0.3, 0.003)]);
        let mut road = Road::new(config, &vec![0.0; stations]);
        (0..stations as u32).for_each(|station| road.beacons(station, 20, &[1739]));
        assert_eq!(road.finish().over_limit > 0, limited);
    }
}

#[test]
fn a_station_sends_once_in_a_slot_and_drops_what_has_none_left() {
    let mut road = Road::new(config(|_| ()), &[0.0]);
    (0..100).for_each(|_| road.send(1, 0, ALERT, 190));
    assert_eq!(road.finish().no_slot, 100 - 87);
}

#[test]
fn near_stations_are_those_heard_within_100_m_in_the_last_second() {
    let mut road = Road::new(config(|_| ()), &[0.0, 50.0, -99.0, 101.0, 20.0]);
    (1..4).for_each(|station| road.beacons(station, 10, &[190]));
    road.run(1500 * MS);
    assert_eq!(road.radio.sense(0).near_stations, 2);
    road.run(2200 * MS);
    assert_eq!(road.radio.sense(0).near_stations, 0);
}

fn following_the_load(scheduling: &mut Scheduling) {
    scheduling.window_ends = vec![(0.25, 20), (0.75, 50)];
}

#[test]
fn the_selection_window_follows_the_load() {
    // Each station takes 0.9% of the channel.
    for (stations, end_ms) in [(20, 20), (50, 50), (300, 90)] {
        let mut road = Road::new(config(following_the_load), &vec![0.0; stations]);
        (0..stations as u32).for_each(|station| road.beacons(station, 30, &[1739]));
        road.finish();
        let late = road.fates.iter().filter(|fate| fate.sent_ns > 2000 * MS);
        let waits = late.map(|fate| fate.on_air_ns[0] / MS - fate.sent_ns / MS);
        assert_near(waits.max().unwrap() as f64, f64::from(end_ms) - 2.0, 2.0);
    }
}

#[test]
fn a_burst_that_fills_the_short_window_takes_the_rest() {
    let mut road = Road::new(config(following_the_load), &[0.0]);
    (0..87).for_each(|_| road.send(1, 0, ALERT, 190));
    assert_eq!(road.finish().no_slot, 0);
    assert!(road.fates[..17].iter().all(|f| f.on_air_ns[0] <= 20 * MS));
}

#[test]
fn a_renewed_grant_has_the_new_period_and_others_respect_it() {
    // Both stations have the same two slots to pick from, and each takes a whole slot.
    let share_lost = |renewed: bool| {
        let mut config = config(|s| s.window_slots = 4..=5);
        config.rssi_floor_mw = 1e9; // so that only reservations keep them apart
        let mut road = Road::new(config, &[0.0, 10.0]);
        if renewed {
            road.radio.renew_grants(1, 0, 300 * MS);
        }
        for time_ns in (0..2000).map(|round| 1 + round * 300 * MS) {
            road.send(time_ns, 0, BEACON, 2000);
            road.send(time_ns, 1, ALERT, 2000);
        }
        assert_near(road.finish().reselections as f64, 200.0, 20.0);
        1.0 - 2.0 * road.share_at(1)
    };
    // One use in ten is a reselection, which is not announced. They then meet with a chance of a
    // half, until the SCI is heard: once on average.
    assert_near(share_lost(true), 0.1, 0.02);
    assert_near(share_lost(false), 0.5, 0.05);
}
