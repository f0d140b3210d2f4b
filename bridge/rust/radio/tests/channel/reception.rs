use pqv2x_radio::{Counters, Fading};

use super::*;

/// Hidden terminals: frames lock and are sensed only within 400 m.
fn short_sighted() -> Config {
    Config {
        sensitivity_mw: from_db(-86.9),
        ..config()
    }
}

#[test]
fn a_lone_frame_is_decoded_near_lost_far_and_unknown_out_of_range() {
    let mut road = Road::new(&[0.0, 100.0, 2599.0, -2601.0]);
    road.send(US, 0, VO, 310);
    road.run(MS);
    let released = Report::Released {
        time_ns: 59 * US,
        frame: 0,
        airtime_ns: 464 * US,
        last: true,
    };
    let received = Report::Received {
        time_ns: 523 * US + 8673,
        frame: 0,
        receivers: vec![1],
    };
    assert_eq!(road.reports, [released, received]);
    let none = Counters::default();
    assert_eq!(
        road.channel.sense(0),
        Counters {
            busy_ns: 465 * US,
            ..none
        }
    );
    assert_eq!(
        road.channel.sense(1),
        Counters {
            busy_ns: 464 * US,
            decoded: 1,
            ..none
        }
    );
    assert_eq!(
        road.channel.sense(2),
        Counters {
            busy_ns: 464 * US,
            lost_to_errors: 1,
            ..none
        }
    );
    assert_eq!(road.channel.sense(3), none);
}

#[test]
fn a_frame_with_a_recipient_is_sent_once_and_lists_nobody_else() {
    for (recipient, listed) in [(2, vec![2]), (3, vec![])] {
        let mut road = Road::new(&[0.0, 10.0, 20.0, 2000.0]);
        road.channel.send(
            US,
            0,
            Frame {
                id: 5,
                length_bytes: 310,
                category: VO,
                recipient: Some(recipient),
            },
        );
        road.run(50 * MS);
        assert_eq!((road.reports.len(), road.receivers(5)), (2, &listed[..]));
        assert_eq!(road.channel.sense(1).decoded, 1);
    }
}

#[test]
fn of_two_frames_in_one_slot_each_receiver_takes_the_one_that_reaches_it_first() {
    let mut road = Road::new(&[0.0, 300.0, 10.0, 290.0, 149.0]);
    let [west, east] = [0, 1].map(|station| road.send(US, station, VO, 310));
    road.run(MS);
    assert_eq!(
        (road.receivers(west), road.receivers(east)),
        (&[2][..], &[3][..])
    );
    assert_eq!(road.channel.sense(0).lost_while_sending, 1);
    let between = road.channel.sense(4);
    assert_eq!((between.lost_to_collision, between.lost_to_errors), (1, 1));
}

#[test]
fn a_stronger_frame_does_not_capture_a_locked_receiver_nor_keep_it_busy() {
    let mut road = Road::with(short_sighted(), None, &[0.0, -390.0, 60.0]);
    road.send(US, 1, VO, 310);
    road.send(200 * US, 2, VO, 310);
    road.run(2 * MS);
    let expected = Counters {
        busy_ns: 464 * US,
        lost_to_collision: 1,
        lost_to_errors: 1,
        ..Counters::default()
    };
    assert_eq!(road.channel.sense(0), expected);
}

#[test]
fn power_above_the_cca_level_keeps_the_channel_busy_without_a_lock() {
    let mut road = Road::with(short_sighted(), None, &[0.0, -390.0, 20.0]);
    road.send(US, 1, VO, 310);
    let near = road.send(200 * US, 2, VO, 310);
    road.run(2 * MS);
    let busy_ns = road.on_air_ns(near) + 464 * US + 67 - (59 * US + 1301);
    assert_eq!(road.channel.sense(0).busy_ns, busy_ns);
}

/// Frames count for the CBR within 321 m, and are decoded far beyond.
fn with_cbr_threshold() -> Config {
    Config {
        cbr_mw: Some(from_db(-85.0)),
        ..config()
    }
}

#[test]
fn a_frame_below_the_cbr_threshold_is_decoded_and_deferred_to_but_not_counted() {
    let mut road = Road::with(with_cbr_threshold(), None, &[0.0, 300.0, 400.0]);
    let first = road.send(US, 0, VO, 310);
    let second = road.send(200 * US, 2, VO, 310);
    road.run(2 * MS);
    assert_eq!(road.receivers(first), [1, 2]);
    assert!(road.on_air_ns(second) > road.on_air_ns(first) + 464 * US);
    let busy_ns = [0, 1, 2].map(|station| road.channel.sense(station).busy_ns);
    assert_eq!(busy_ns, [465 * US, 2 * 464 * US, 465 * US]);
}

#[test]
fn the_cbr_counts_summed_power_and_is_split_between_reports() {
    // Each frame arrives at -86.9 dBm, and the two together at -83.9 dBm.
    let mut road = Road::with(with_cbr_threshold(), None, &[0.0, -400.0, 400.0]);
    road.send(US, 1, VO, 310);
    road.send(US, 2, VO, 610);
    road.run(300 * US);
    let early_ns = road.channel.sense(0).busy_ns;
    road.run(2 * MS);
    assert_eq!(early_ns, 300 * US - (59 * US + 1334));
    assert_eq!(early_ns + road.channel.sense(0).busy_ns, 464 * US);
}

#[test]
fn faint_frames_add_up_only_while_they_overlap() {
    // Each interferer alone leaves 7.7 dB; all four together leave 2.7 dB.
    for (spacing_us, expected) in [(0, 0), (70, 1)] {
        let mut road = Road::with(
            short_sighted(),
            None,
            &[0.0, -200.0, 600.0, 600.0, 600.0, 600.0],
        );
        road.send(US, 1, VO, 400);
        for station in 2..6 {
            road.send(
                (100 + spacing_us * i64::from(station - 2)) * US,
                station,
                VO,
                0,
            );
        }
        road.run(2 * MS);
        let counted = road.channel.sense(0);
        assert_eq!(
            (
                counted.decoded,
                counted.lost_to_collision,
                counted.lost_to_errors
            ),
            (expected, 1 - expected, 0)
        );
    }
}

#[test]
fn interference_that_ends_within_the_preamble_does_no_harm() {
    // The interferer's frame ends at 107 µs; the wanted one starts at 72 µs or at 85 µs.
    for (handed_us, decoded) in [(70, 0), (80, 1)] {
        let mut road = Road::with(short_sighted(), None, &[0.0, -390.0, 410.0]);
        road.send(US, 2, VO, 0);
        road.send(handed_us * US, 1, VO, 310);
        road.run(2 * MS);
        assert_eq!(road.channel.sense(0).decoded, decoded);
    }
}

fn decoded_share(config: Config, distance_m: f64, length_bytes: u32) -> f64 {
    const FRAMES: i64 = 20_000;
    let mut road = Road::with(config, None, &[0.0, distance_m]);
    for frame in 1..=FRAMES {
        road.send(frame * 5 * MS, 0, VO, length_bytes);
    }
    road.run((FRAMES + 1) * 5 * MS);
    f64::from(road.channel.sense(1).decoded) / FRAMES as f64
}

#[test]
fn draws_follow_the_error_model() {
    // 63.16 dB of SNR at 1 m.
    for (snr_db, length_bytes, expected) in
        [(5.5, 100, 0.3045), (6.0, 400, 0.4425), (7.0, 1600, 0.9036)]
    {
        let found = decoded_share(config(), from_db((63.1602 - snr_db) / 2.0), length_bytes);
        assert!((found - expected).abs() < 0.01, "{snr_db} dB: {found}");
    }
}

#[test]
fn shadowing_and_fading_have_their_distributions() {
    // With next to no noise, a frame is decoded when it is above the sensitivity.
    let share_above = |threshold_db: f64, distance_m: f64, shadowing_db, fading| {
        let sensitivity_mw = from_db(-34.84 - 20.0 * distance_m.log10() + threshold_db);
        let propagation = Propagation {
            path_loss: PathLoss::FreeSpace,
            shadowing_db,
            fading,
            ..config().propagation
        };
        decoded_share(
            Config {
                sensitivity_mw,
                noise_mw: 1e-15,
                propagation,
                ..config()
            },
            distance_m,
            10,
        )
    };
    let nakagami = |m, capped| Some(Fading::nakagami(m, capped, 1));
    for (case, (found, expected)) in [
        (share_above(3.0, 100.0, 3.0, None), 0.1587),
        (share_above(-3.0, 100.0, 3.0, None), 0.8413),
        (
            share_above(3.0103, 100.0, 0.0, nakagami(Some(1.0), false)),
            0.1353,
        ),
        (
            share_above(-3.0103, 100.0, 0.0, nakagami(Some(1.0), true)),
            0.6065,
        ),
        (share_above(0.1, 100.0, 0.0, nakagami(Some(1.0), true)), 0.0),
        (share_above(-10.0, 79.0, 0.0, nakagami(None, false)), 0.9600),
        (share_above(-10.0, 81.0, 0.0, nakagami(None, false)), 0.8490),
    ]
    .into_iter()
    .enumerate()
    {
        assert!((found - expected).abs() < 0.01, "case {case}: {found}");
    }
}

#[test]
fn vehicles_block_as_tr_37_885_says() {
    // In sight 84% of the time at 100 m, and 21.5% at 800 m. Else the median loss is 5 or 7.55 dB.
    for (distance_m, loss_db, expected) in [
        (100.0, 5.0, 0.9202),
        (100.0, 9.0, 0.9747),
        (800.0, 3.55, 0.3395),
        (800.0, 7.55, 0.6075),
        (800.0, -0.1, 0.0),
    ] {
        let mut config = Config {
            sensitivity_mw: from_db(-34.84 - 20.0 * f64::log10(distance_m) - loss_db),
            noise_mw: 1e-15,
            ..config()
        };
        config.propagation.vehicle_blockage = true;
        let found = decoded_share(config, distance_m, 10);
        assert!((found - expected).abs() < 0.01, "{loss_db} dB: {found}");
    }
}

#[test]
fn receivers_and_frames_fade_independently() {
    // Each of 40 receivers in one place gets a frame half of the time.
    let mut config = Config {
        sensitivity_mw: from_db(-34.84 - 40.0),
        ..config()
    };
    config.propagation.shadowing_db = 3.0;
    let x_m: Vec<_> = [0.0].into_iter().chain([100.0; 40]).collect();
    let mut road = Road::with(config, None, &x_m);
    let frames: Vec<_> = (1..=2000).map(|ms| road.send(ms * MS, 0, VO, 10)).collect();
    road.run(2001 * MS);
    let lists: Vec<_> = frames.iter().map(|&frame| road.receivers(frame)).collect();
    for (one, other) in (1..=40).flat_map(|one| (1..=one).map(move |other| (one, other))) {
        // A receiver is compared with itself at the next frame.
        let pairs = lists.iter().zip(&lists[usize::from(one == other)..]);
        let both = pairs.filter(|(first, second)| first.contains(&one) && second.contains(&other));
        let count = both.count();
        assert!((410..590).contains(&count), "{one} and {other}: {count}");
    }
}

#[test]
fn a_building_blocks_both_ways_until_a_station_moves_clear() {
    let outline = vec![[40.0, -10.0], [60.0, -10.0], [60.0, 10.0], [40.0, 10.0]];
    let mut road = Road::with(
        config(),
        Buildings::new(vec![outline], 9.0, 0.4),
        &[0.0, 100.0, 30.0],
    );
    let [out, back] =
        [0, 1].map(|station| road.send(i64::from(station + 1) * MS, station, VO, 310));
    road.run(3 * MS);
    assert_eq!(
        (road.receivers(out), road.receivers(back)),
        (&[2][..], &[][..])
    );
    road.channel.place(1, 100.0, 40.0);
    let clear = road.send(4 * MS, 0, VO, 310);
    road.run(5 * MS);
    assert_eq!(road.receivers(clear), [1, 2]);
}

#[test]
fn a_frame_reaches_exactly_the_stations_within_range() {
    let x_m: Vec<_> = (0..200)
        .map(|station| f64::from(station * 37 % 200) * 10.0 - 1000.0)
        .collect();
    let mut road = Road::with(
        Config {
            range_m: 250.0,
            ..config()
        },
        None,
        &x_m,
    );
    for (sender, from) in (0..).zip(&x_m) {
        let frame = road.send(i64::from(sender + 1) * MS, sender, VO, 100);
        road.run(i64::from(sender + 1) * MS + 900 * US);
        let near = (0..)
            .zip(&x_m)
            .filter(|&(other, to)| other != sender && (to - from).abs() <= 250.0);
        assert_eq!(
            road.receivers(frame),
            near.map(|(other, _)| other).collect::<Vec<u32>>()
        );
    }
}
