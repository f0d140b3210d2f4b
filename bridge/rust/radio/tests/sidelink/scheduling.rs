use std::collections::BTreeSet;

use super::*;

/// How many frames in a row kept to one slot of the period, the last run aside.
fn grant_lives(road: &Road, period_ns: i64) -> Vec<usize> {
    let phases: Vec<_> = road
        .fates
        .iter()
        .map(|fate| fate.on_air_ns[0] % period_ns)
        .collect();
    let mut lives: Vec<_> = phases.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    lives.pop();
    lives
}

#[test]
fn a_grant_serves_5_to_15_frames_within_the_window() {
    let (road, totals) = alone(config(|_| ()), 3000, &[190]);
    let lives = grant_lives(&road, 100 * MS);
    assert!(
        lives
            .iter()
            .copied()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .eq(5..=15)
    );
    assert_eq!(
        (totals.reselections, totals.one_shots),
        (lives.len() as u64, 0)
    );
    let waits: BTreeSet<_> = road
        .fates
        .iter()
        .map(|f| f.on_air_ns[0] / MS - f.sent_ns / MS)
        .collect();
    assert!(*waits.first().unwrap() >= 4 && *waits.last().unwrap() <= 90 && waits.len() > 75);
    for fate in &road.fates {
        assert_eq!(
            fate.delivered_ns,
            Some(fate.on_air_ns[0] + MS + DELIVERY_NS)
        );
    }
}

#[test]
fn a_short_period_has_a_longer_counter() {
    let config = config(|s| (s.period_slots, s.window_slots) = (Some(20), 1..=20));
    let mut road = Road::new(config, &[0.0]);
    (0..5000).for_each(|round| road.send(1 + round * 20 * MS, 0, BEACON, 190));
    road.finish();
    let lives = grant_lives(&road, 20 * MS);
    assert!(lives.len() > 60 && lives.iter().all(|life| (25..=75).contains(life)));
}

#[test]
fn the_keep_probability_lengthens_all_but_a_blind_grant() {
    let (road, totals) = alone(config(|s| s.keep_probability = 0.8), 20_000, &[190]);
    assert_near(20_000.0 / totals.reselections as f64, 50.0, 6.0);
    assert!(grant_lives(&road, 100 * MS)[0] <= 15);
}

#[test]
fn one_frame_in_two_to_six_is_interleaved_and_the_grant_resumes() {
    let change = |s: &mut Scheduling| (s.one_shot_every, s.keep_probability) = (Some(2..=6), 0.8);
    let (_, totals) = alone(config(change), 10_000, &[190]);
    assert_near(totals.one_shots as f64, 2450.0, 100.0);
    assert!(totals.reselections < 200);
}

#[test]
fn a_repeat_follows_within_15_slots() {
    let (road, _) = alone(config(|s| s.repeat = true), 2000, &[190]);
    let twice: Vec<_> = road
        .fates
        .iter()
        .filter(|fate| fate.on_air_ns.len() == 2)
        .collect();
    let gaps: BTreeSet<_> = twice
        .iter()
        .map(|f| (f.on_air_ns[1] - f.on_air_ns[0]) / MS)
        .collect();
    assert!(twice.len() == 2000 && gaps.into_iter().eq(1..=15));
}

#[test]
fn an_alert_goes_one_shot_and_a_second_stream_has_its_own_grant() {
    let mut road = Road::new(config(|_| ()), &[0.0]);
    road.beacons(0, 100, &[190]);
    (0..100).for_each(|round| road.send((30 + 100 * round) * MS, 0, BEACON, 700));
    (0..10).for_each(|round| road.send((55 + 1000 * round) * MS, 0, ALERT, 1000));
    let totals = road.finish();
    assert_eq!((totals.one_shots, totals.size_reselections), (10, 0));
    let slots: BTreeSet<_> = road.fates.iter().map(|fate| fate.on_air_ns[0]).collect();
    assert_eq!(slots.len(), 210);
}

#[test]
fn a_grant_that_is_idle_for_a_second_or_comes_too_late_is_replaced() {
    for (gap_ms, replaced) in [(900, false), (1200, true), (150, true)] {
        let mut road = Road::new(config(|s| s.window_slots = 4..=40), &[0.0]);
        road.send(1, 0, BEACON, 190);
        road.send(gap_ms * MS, 0, BEACON, 190);
        assert_eq!(road.finish().reselections, u64::from(replaced), "{gap_ms}");
    }
}

#[test]
fn sensing_avoids_most_collisions_on_both_standards() {
    for standard in [Standard::Lte, Standard::Nr { numerology: 0 }] {
        let loss = |sensing| {
            let pool = Pool::new(standard, 4, 10, 2, &[11]).unwrap();
            let x_m: Vec<_> = (0..60).map(f64::from).collect();
            let mut road = Road::new(
                Config {
                    pool,
                    ..config(|s| s.sensing = sensing)
                },
                &x_m,
            );
            (0..60).for_each(|station| road.beacons(station, 200, &[190]));
            road.finish();
            (0..60)
                .map(|station| road.radio.sense(station).lost_to_collision)
                .sum::<u32>()
        };
        assert!(
            2 * loss(true) < loss(false),
            "{standard:?}: {} {}",
            loss(true),
            loss(false)
        );
    }
}

/// All have one subchannel and 30 slots to pick from at once, so only a second look can help.
#[test]
fn nr_moves_a_pick_that_has_since_been_reserved_and_lte_does_not() {
    let first_copies_on_repeats = |standard| {
        let pool = Pool::new(standard, 1, 20, 1, &[11]).unwrap();
        let change = |s: &mut Scheduling| {
            (s.period_slots, s.window_slots, s.repeat, s.candidate_share) =
                (None, 1..=30, true, 0.2)
        };
        let mut road = Road::new(
            Config {
                pool,
                ..config(change)
            },
            &[0.0, 10.0],
        );
        (0..4000).for_each(|n| road.send(1 + n / 2 * 100 * MS, n as u32 % 2, BEACON, 190));
        road.finish();
        let meets = |a: &Fate, b: &Fate| {
            a.on_air_ns[0] + MS < b.on_air_ns[0] && a.on_air_ns.get(1) == b.on_air_ns.first()
        };
        let pairs = road.fates.chunks(2);
        pairs
            .filter(|pair| meets(&pair[0], &pair[1]) || meets(&pair[1], &pair[0]))
            .count()
    };
    let (lte, nr) = (Standard::Lte, Standard::Nr { numerology: 0 });
    assert!(first_copies_on_repeats(lte) > 30);
    assert!(
        first_copies_on_repeats(nr) < 5,
        "{}",
        first_copies_on_repeats(nr)
    );
}

#[test]
fn a_station_that_leaves_gives_back_its_frames_and_may_return() {
    let mut road = Road::new(config(|_| ()), &[0.0, 10.0]);
    road.send(1, 0, BEACON, 3000);
    road.send(2 * MS, 0, BEACON, 190);
    road.run(MS);
    assert_eq!(road.radio.leave(0), [0]);
    road.run(200 * MS);
    assert!(road.fates[1].ended && road.fates.iter().all(|fate| fate.on_air_ns.is_empty()));
    road.radio.join(0, Position::default(), seeds(0));
    road.send(201 * MS, 0, BEACON, 190);
    road.finish();
    assert_eq!(road.fates[2].receivers, [1]);
}

#[test]
fn the_steps_in_which_time_passes_change_nothing() {
    // NR has twice the slots, so half the limit drops as many repeats.
    for (standard, limit) in [
        (Standard::Lte, 0.015),
        (Standard::Nr { numerology: 1 }, 0.0075),
    ] {
        let run = |step_ns| {
            let mut config = config(|s| {
                (s.repeat, s.one_shot_every, s.oversize) = (true, Some(2..=6), Oversize::Segment);
                s.occupancy_limits = vec![(0.3, limit)];
            });
            config.pool = Pool::new(standard, 5, 10, 1, &[5, 11]).unwrap();
            (config.emission_share, config.propagation.shadowing_db) = (1.0, 3.0);
            let x_m: Vec<_> = (0..40).map(|n| f64::from(n) * 30.0).collect();
            let mut road = Road::new(config, &x_m);
            (0..40).for_each(|station| road.beacons(station, 30, &[190, 190, 900, 300, 1500]));
            let mut decoded = 0;
            for time_ns in (0..3100 * MS).step_by(step_ns).chain([3100 * MS]) {
                road.run(time_ns);
                decoded += road.radio.sense(7).decoded;
            }
            (road.finish(), road.fates, decoded)
        };
        let whole = run(usize::MAX);
        assert!(whole.1.iter().all(|fate| fate.ended));
        assert!(whole.0.repeats_dropped > 0, "{limit}: {:?}", whole.0);
        assert!(whole == run(370_000));
    }
}
