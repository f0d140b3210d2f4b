//! The neighbour table: the newest message that each receiver trusts from each vehicle near it.
//!
//! This follows the clock, not the messages, so a sender that falls silent is seen to fade.

use crate::{NEVER, histogram::Histogram, newest::Newest, positions::Positions};

/// A receiver is aware of a neighbour while its newest verified message is younger than this.
const FRESH_NS: i64 = 1_000_000_000;
/// Pairs are followed from this far outside the range, as they may enter it already aware.
const APPROACH_M: f64 = 100.0;

struct Pair {
    receiver: u32,
    /// Under any trust, and under quantum-safe trust.
    newest: [Newest; 2],
    /// NEVER while out of range.
    entered_ns: i64,
    /// Its time in range has been added to the sums up to here.
    summed_ns: i64,
    /// Nothing has been verified since it entered the range.
    stranger: bool,
}

/// A message that a newer one followed into the processor's queue before its own check ended.
struct Overtaken {
    sender: u32,
    receiver: u32,
    quantum_safe: bool,
    made_ns: i64,
    trusted_ns: i64,
}

/// Over pairs within range, in the measured window.
#[derive(Default)]
pub struct Sums {
    pub in_range_ns: f64,
    pub aware_ns: f64,
    /// The integral of the newest message's age over time.
    pub age_ns2: f64,
    pub gaps: Histogram,
    /// Pairs that entered the range, and those of them that verified a message there.
    pub encounters: u64,
    pub encounters_verified: u64,
}

pub struct Neighbours {
    range_m: f64,
    measured_ns: (i64, i64),
    /// By sender, then in rising order of receiver.
    pairs: Vec<Vec<Pair>>,
    overtaken: Vec<Overtaken>,
    pub sums: Sums,
}

/// One sender's pairs.
pub struct Listeners<'a> {
    sender: u32,
    now_ns: i64,
    overtaken: &'a mut Vec<Overtaken>,
    pairs: &'a mut [Pair],
    /// The pairs before this one are of receivers that have had their turn.
    next: usize,
    measured_ns: (i64, i64),
    sums: &'a mut Sums,
}

impl Neighbours {
    pub fn new(range_m: f64, measured_ns: (i64, i64)) -> Self {
        Self {
            range_m,
            measured_ns,
            pairs: Vec::new(),
            overtaken: Vec::new(),
            sums: Sums::default(),
        }
    }

    /// Notes who has entered or left whose range. Stations below `first_vehicle` only listen.
    pub fn survey(&mut self, positions: &Positions, first_vehicle: u32, now_ns: i64) {
        self.apply_overtaken(now_ns);
        let last = positions.all().last();
        let stations = (self.pairs.len()).max(last.map_or(0, |place| place.station as usize + 1));
        self.pairs.resize_with(stations, Vec::new);
        let (range_m, reach_m) = (self.range_m, self.range_m + APPROACH_M);
        // By receiver: whether it is in the present sender's range, if it is near at all.
        let mut in_range = vec![None; stations];
        let mut near = Vec::new();
        for (sender, pairs) in (0..).zip(&mut self.pairs).skip(first_vehicle as usize) {
            near.clear();
            if let Some(origin) = positions.find(sender) {
                for place in positions.around(origin, reach_m) {
                    let squared_m2 = origin.squared_distance_m2(place);
                    if squared_m2 <= reach_m * reach_m && place.station != sender {
                        in_range[place.station as usize] = Some(squared_m2 <= range_m * range_m);
                        near.push(place.station);
                    }
                }
            }
            pairs.retain_mut(|pair| {
                let found = in_range[pair.receiver as usize].take();
                pair.place(
                    found == Some(true),
                    now_ns,
                    self.measured_ns,
                    &mut self.sums,
                );
                found.is_some()
            });
            if pairs.len() < near.len() {
                for &receiver in &near {
                    if let Some(within) = in_range[receiver as usize].take() {
                        let mut pair = Pair::approaching(receiver);
                        pair.place(within, now_ns, self.measured_ns, &mut self.sums);
                        pairs.push(pair);
                    }
                }
                pairs.sort_by_key(|pair| pair.receiver);
            } else if near.is_empty() {
                pairs.shrink_to_fit();
            }
        }
    }

    /// The run is over.
    pub fn close(&mut self, now_ns: i64) {
        self.survey(&Positions::new(Vec::new()), 0, now_ns);
    }

    /// Each receiver, a sender, and when the newest message that it trusts from that sender was
    /// made. They are in the order of receiver, then sender.
    pub fn trusted(&mut self, now_ns: i64, quantum_safe: bool) -> Vec<(u32, u32, i64)> {
        self.apply_overtaken(now_ns);
        let mut rows = Vec::new();
        for (sender, pairs) in (0..).zip(&self.pairs) {
            rows.extend(pairs.iter().filter_map(|pair| {
                let made_ns = pair.newest[usize::from(quantum_safe)].trusted_at(now_ns)?;
                Some((pair.receiver, sender, made_ns))
            }));
        }
        rows.sort_unstable();
        rows
    }

    fn apply_overtaken(&mut self, now_ns: i64) {
        for ended in (self.overtaken).extract_if(.., |each| each.trusted_ns <= now_ns) {
            let pairs = &mut self.pairs[ended.sender as usize];
            if let Ok(place) = pairs.binary_search_by_key(&ended.receiver, |pair| pair.receiver) {
                pairs[place].newest[usize::from(ended.quantum_safe)].trust_earlier(ended.made_ns);
            }
        }
    }

    pub fn of(&mut self, sender: u32, now_ns: i64) -> Option<Listeners<'_>> {
        Some(Listeners {
            sender,
            now_ns,
            overtaken: &mut self.overtaken,
            pairs: self.pairs.get_mut(sender as usize)?,
            next: 0,
            measured_ns: self.measured_ns,
            sums: &mut self.sums,
        })
    }
}

impl Listeners<'_> {
    /// The receiver has verified a message. If that is the first of a counted encounter, returns
    /// the time since the two came into range. Receivers must come in rising order.
    #[inline(always)]
    pub fn accept(
        &mut self,
        receiver: u32,
        (made_ns, done_ns): (i64, i64),
        quantum_safe: bool,
    ) -> Option<i64> {
        while self.pairs.get(self.next)?.receiver < receiver {
            self.next += 1;
        }
        let pair = Some(&mut self.pairs[self.next]).filter(|pair| pair.receiver == receiver)?;
        let mut replace = |newest: &mut Newest, quantum_safe, done_ns| {
            if let Some((made_ns, trusted_ns)) = newest.replace(made_ns, done_ns, self.now_ns) {
                self.overtaken.push(Overtaken {
                    sender: self.sender,
                    receiver,
                    quantum_safe,
                    made_ns,
                    trusted_ns,
                });
            }
        };
        if quantum_safe && pair.newest[1].is_older_than(made_ns) {
            replace(&mut pair.newest[1], true, done_ns);
        }
        if !pair.newest[0].is_older_than(made_ns) {
            return None;
        }
        let before = pair.newest[0].latest();
        // With several cores, a later message's check can end first.
        let done_ns = done_ns.max(before.map_or(0, |(_, verified_ns)| verified_ns));
        pair.sum_until(done_ns, self.measured_ns, self.sums);
        replace(&mut pair.newest[0], false, done_ns);
        if pair.entered_ns > done_ns {
            return None;
        }
        let (from_ns, to_ns) = self.measured_ns;
        if !std::mem::take(&mut pair.stranger) {
            if let Some((_, verified_ns)) = before
                && (from_ns..=to_ns).contains(&done_ns)
            {
                self.sums.gaps.add(done_ns - verified_ns);
            }
            return None;
        }
        let counted = is_counted(pair.entered_ns, self.measured_ns);
        self.sums.encounters_verified += u64::from(counted);
        counted.then_some(done_ns - pair.entered_ns)
    }
}

/// An encounter that begins just before the end has had no time to succeed.
fn is_counted(entered_ns: i64, (from_ns, to_ns): (i64, i64)) -> bool {
    (from_ns..=to_ns - FRESH_NS).contains(&entered_ns)
}

impl Pair {
    fn approaching(receiver: u32) -> Self {
        Self {
            receiver,
            newest: Default::default(),
            entered_ns: NEVER,
            summed_ns: NEVER,
            stranger: true,
        }
    }

    #[inline]
    fn place(&mut self, in_range: bool, now_ns: i64, measured_ns: (i64, i64), sums: &mut Sums) {
        if in_range && self.entered_ns == NEVER {
            (self.entered_ns, self.summed_ns, self.stranger) = (now_ns, now_ns, true);
            sums.encounters += u64::from(is_counted(now_ns, measured_ns));
        } else if !in_range && self.entered_ns != NEVER {
            self.sum_until(now_ns, measured_ns, sums);
            (self.entered_ns, self.summed_ns) = (NEVER, NEVER);
        }
    }

    #[inline]
    fn sum_until(&mut self, until_ns: i64, (from_ns, to_ns): (i64, i64), sums: &mut Sums) {
        let (start_ns, end_ns) = (self.summed_ns.max(from_ns), until_ns.min(to_ns));
        self.summed_ns = self.summed_ns.max(until_ns);
        if end_ns <= start_ns {
            return;
        }
        // Of a neighbour never heard, what is known is as old as the encounter, at the least.
        let newest = self.newest[0].latest();
        let made_ns = newest.map_or(self.entered_ns, |(made_ns, _)| made_ns);
        let span_ns = (end_ns - start_ns) as f64;
        sums.in_range_ns += span_ns;
        sums.age_ns2 += span_ns * ((start_ns - made_ns) as f64 + span_ns / 2.0);
        if newest.is_some() {
            sums.aware_ns += (end_ns.min(made_ns + FRESH_NS) - start_ns).max(0) as f64;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::positions::Place;

    const MS: i64 = 1_000_000;

    /// Station 0 only listens.
    fn survey(neighbours: &mut Neighbours, apart_m: f64, now_ms: i64) {
        let place = |(station, x_m)| Place {
            station,
            x_m,
            y_m: 0.0,
            pqc: true,
        };
        let places = [(0, 0.0), (1, apart_m)].map(place);
        neighbours.survey(&Positions::new(places.into()), 1, now_ms * MS);
    }

    fn accept(neighbours: &mut Neighbours, made_ms: i64, done_ms: i64) -> Option<i64> {
        let times_ns = (made_ms * MS, done_ms * MS);
        neighbours.of(1, made_ms * MS)?.accept(0, times_ns, false)
    }

    #[test]
    fn a_message_is_in_the_table_only_once_its_check_has_ended() {
        let mut neighbours = Neighbours::new(300.0, (0, 10_000 * MS));
        survey(&mut neighbours, 100.0, 0);
        for made_ms in [100, 200, 300] {
            accept(&mut neighbours, made_ms, made_ms + 250);
        }
        let mut made_ms = |now_ms| {
            let rows = neighbours.trusted(now_ms * MS, false);
            rows.first().map(|(_, _, made_ns)| made_ns / MS)
        };
        let seen = [349, 350, 449, 450, 550].map(&mut made_ms);
        assert_eq!(seen, [None, Some(100), Some(100), Some(200), Some(300)]);
        assert_eq!(neighbours.trusted(550 * MS, true), []);
    }

    #[test]
    fn a_pair_can_enter_the_range_already_aware() {
        let mut neighbours = Neighbours::new(300.0, (0, 10_000 * MS));
        survey(&mut neighbours, 350.0, 0);
        assert_eq!(accept(&mut neighbours, 600, 610), None);
        survey(&mut neighbours, 300.0, 1000);
        assert_eq!(accept(&mut neighbours, 1990, 2000), Some(1000 * MS));
        survey(&mut neighbours, 301.0, 2500);
        neighbours.close(10_000 * MS);
        let sums = &neighbours.sums;
        assert_eq!([sums.in_range_ns, sums.aware_ns], [1500e6, 600e6 + 500e6]);
        assert_eq!(sums.age_ns2, 1000e6 * 900e6 + 500e6 * 260e6);
        assert_eq!(sums.gaps.bins().count(), 0);
    }

    #[test]
    fn encounters_count_from_the_warm_up_until_a_second_before_the_end() {
        let mut neighbours = Neighbours::new(300.0, (2000 * MS, 10_000 * MS));
        for (entered_ms, heard) in [(0, true), (3000, true), (5000, false), (9500, false)] {
            survey(&mut neighbours, 100.0, entered_ms);
            if heard {
                accept(&mut neighbours, entered_ms, entered_ms + 1);
            }
            survey(&mut neighbours, 900.0, entered_ms + 400);
        }
        let sums = &neighbours.sums;
        assert_eq!((sums.encounters, sums.encounters_verified), (2, 1));
    }
}
