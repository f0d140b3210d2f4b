//! Who was warned of a vehicle's hard braking in time, counted from the braking itself.

use crate::{
    NEVER,
    classes::{ByClass, Share},
    neighbours::Trust,
    positions::Positions,
    tracking::{ALLOWANCE_NS, ANY, QUANTUM_SAFE},
};

/// ETSI's allowance, and what is left of it after the sender's sensors have taken 150 ms.
const DEADLINES_NS: [i64; 2] = [ALLOWANCE_NS, ALLOWANCE_NS / 2];

pub struct Event {
    pub sender: u32,
    pub began_ns: i64,
    /// Those in range as it began, in rising order, and when each was warned, by kind of trust.
    pub receivers: Vec<(u32, [i64; 2])>,
}

#[derive(Default)]
pub struct Warnings {
    /// Those whose deadline had not passed at the last survey.
    open: Vec<Event>,
    /// Those that the last survey counted, with the receivers that it counted.
    pub settled: Vec<Event>,
    pub events: u64,
    /// Pairs of event and receiver.
    pub pairs: u64,
    /// Of those, by kind of trust and then by deadline.
    pub warned: [[u64; 2]; 2],
    /// By the longer deadline.
    pub by_class: ByClass<Share<u64>>,
}

impl Warnings {
    /// Only counted vehicles brake. Every receiver in range of one counts, as leaving out those
    /// beyond the counted stretch would favour short distances.
    pub fn declare(&mut self, positions: &Positions, sender: u32, range_m: f64, now_ns: i64) {
        let Some(origin) = positions.find(sender) else {
            return;
        };
        let mut receivers: Vec<_> = (positions.around(origin, range_m).iter())
            .filter(|place| place.station != sender)
            .filter(|place| origin.squared_distance_m2(place) <= range_m * range_m)
            .map(|place| (place.station, [NEVER; 2]))
            .collect();
        receivers.sort_unstable();
        self.open.push(Event {
            sender,
            began_ns: now_ns,
            receivers,
        });
    }

    /// An event message is trusted. The warning is in its flags, so its motion is not enough.
    pub fn hear(&mut self, sender: u32, trust: Trust) {
        let reports =
            |event: &&mut Event| event.sender == sender && event.began_ns <= trust.made_ns;
        for event in self.open.iter_mut().filter(reports) {
            let place = (event.receivers).binary_search_by_key(&trust.receiver, |each| each.0);
            if let (Ok(place), true) = (place, trust.whole) {
                let warned_ns = &mut event.receivers[place].1;
                warned_ns[ANY] = warned_ns[ANY].min(trust.trusted_ns);
                if trust.quantum_safe {
                    warned_ns[QUANTUM_SAFE] = warned_ns[QUANTUM_SAFE].min(trust.trusted_ns);
                }
            }
        }
    }

    /// Counts the events whose deadline has passed, except for stations that have left the run.
    pub fn settle(&mut self, positions: &Positions, now_ns: i64) {
        let is_over = |event: &mut Event| event.began_ns + ALLOWANCE_NS <= now_ns;
        self.settled.clear();
        for mut event in self.open.extract_if(.., is_over) {
            let Some(sender) = positions.find(event.sender) else {
                continue;
            };
            (event.receivers).retain(|&(station, _)| positions.find(station).is_some());
            let present: Vec<_> = (event.receivers.iter())
                .filter_map(|&(station, warned_ns)| Some((positions.find(station)?, warned_ns)))
                .collect();
            self.events += u64::from(!present.is_empty());
            self.pairs += present.len() as u64;
            for (receiver, warned_ns) in present {
                let share = self.by_class.at(sender.class, receiver.class);
                share.of += 1;
                for (count, warned_ns) in share.trusted.iter_mut().zip(warned_ns) {
                    *count += u64::from(warned_ns <= event.began_ns + ALLOWANCE_NS);
                }
                for (counts, warned_ns) in self.warned.iter_mut().zip(warned_ns) {
                    for (count, deadline_ns) in counts.iter_mut().zip(DEADLINES_NS) {
                        *count += u64::from(warned_ns <= event.began_ns + deadline_ns);
                    }
                }
            }
            if !event.receivers.is_empty() {
                self.settled.push(event);
            }
        }
    }
}
