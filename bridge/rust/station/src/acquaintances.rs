//! Which cars on an open highway would have met before the run began.
//!
//! A station sends its certificate when it first hears another. Distant ones are heard so seldom
//! that a fleet that started as strangers would go on meeting, and sending too many certificates,
//! for 15 s.
//!
//! Cars that drive towards each other do start as strangers, however near. How far they are heard
//! depends on the load, and they close in so fast that those in earshot have met within the warm-up.

use rustc_hash::FxHashMap;

use crate::requests::HashedId8;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Start {
    x_m: f64,
    drives_east: bool,
}

/// They only spare a greeting. Every certificate must still be received and checked.
#[derive(Default)]
pub struct Acquaintances {
    starts: Vec<Option<Start>>,
    first_digests: FxHashMap<u32, HashedId8>,
}

impl Acquaintances {
    /// A car that is on the road as the run begins. Its heading is clockwise from north.
    pub fn add(&mut self, station: u32, x_m: f64, heading_deg: f64) {
        let drives_east = heading_deg.rem_euclid(360.0) < 180.0;
        *crate::entry(&mut self.starts, station) = Some(Start { x_m, drives_east });
    }

    /// Tells whether a station had not met the sender. It can have met only its first pseudonym,
    /// and then has if the two had passed each other or drove the same way.
    pub fn strangers_to(&mut self, sender: u32, digest: HashedId8) -> impl Fn(u32) -> bool {
        let start_of = |station: u32| *self.starts.get(station as usize)?;
        let is_first = |_: &Start| *self.first_digests.entry(sender).or_insert(digest) == digest;
        let senders = start_of(sender).filter(is_first);
        move |hearer| {
            senders.zip(start_of(hearer)).is_none_or(|(one, other)| {
                let (western, eastern) = if one <= other {
                    (one, other)
                } else {
                    (other, one)
                };
                western.drives_east && !eastern.drives_east
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cars_that_began_the_run_driving_towards_each_other_are_strangers() {
        let mut met = Acquaintances::default();
        let starts = [
            (0., 90.),
            (1500., 90.),
            (-1500., 90.),
            (100., 270.),
            (-100., 270.),
        ];
        for (station, (x_m, heading_deg)) in (0..).zip(starts) {
            met.add(station, x_m, heading_deg);
        }
        let mut strangers = |hearers: &[u32], sender, digest: &HashedId8| -> Vec<u32> {
            let is_stranger = met.strangers_to(sender, *digest);
            (hearers.iter().copied().filter(|&each| is_stranger(each))).collect()
        };
        assert_eq!(strangers(&[1, 2, 3, 4, 7], 0, b"earliest"), [3, 7]);
        assert_eq!(strangers(&[0, 1, 2, 4], 3, b"oncoming"), [0, 2]);
        assert_eq!(strangers(&[1, 2], 0, b"returned"), [1, 2]);
        assert_eq!(strangers(&[0, 1], 7, b"newcomer"), [0, 1]);
    }
}
