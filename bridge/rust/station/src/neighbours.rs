//! The neighbour table: the newest message that each receiver trusts from each vehicle near it.
//!
//! This follows the clock, not the messages, so a sender that falls silent is seen to fade.
//!
//! A check's end is known as it enters the processor's queue, so trust may begin in the future.
//! Each new trust therefore waits in a list. A survey applies those that have begun, in the order of
//! time, and sums the spans between them to the nanosecond. Only distances and speeds are held
//! from one survey to the next.

use std::ops::Range;

use crate::{
    NEVER,
    positions::{Place, Positions},
    tally::Zone,
    tracking::{
        ANY, FIXED_WINDOW_NS, LONGEST_WINDOW_NS, NEAR_M, QUANTUM_SAFE, Sums, WHOLE, window_ns,
    },
    untracked::{Cause, RecentMessages},
};

/// Pairs are followed from this far outside the range, as they may enter it already aware.
const APPROACH_M: f64 = 100.0;
/// In place of a message's time, before there is any. Sums with it do not overflow.
const NONE: i64 = i64::MIN / 2;

/// One receiver trusts one message from `trusted_ns` on.
#[derive(Clone, Copy)]
pub struct Trust {
    pub receiver: u32,
    pub quantum_safe: bool,
    /// In every byte, and not only in the sender's motion.
    pub whole: bool,
    pub made_ns: i64,
    pub trusted_ns: i64,
}

/// How a receiver stands to a sender at a survey.
#[derive(Clone, Copy)]
struct Standing {
    /// It is within range, at a place where receivers are counted.
    in_range: bool,
    near: bool,
    band: u8,
    pqc: bool,
    class: u8,
}

struct Pair {
    receiver: u32,
    standing: Standing,
    /// Nothing has been verified since it entered the range.
    stranger: bool,
    /// Of the newest message under each kind of trust.
    made_ns: [i64; 3],
    /// When the newest message under any trust was verified.
    verified_ns: i64,
    /// Since when it has held a message younger than the longest window, by kind of trust.
    contact_ns: [i64; 2],
    entered_ns: i64,
}

#[derive(Default)]
struct Sender {
    /// In rising order of receiver.
    pairs: Vec<Pair>,
    /// Not yet applied to `pairs`.
    trusts: Vec<Trust>,
    recent: RecentMessages,
    window_ns: i64,
    /// Its messages can have quantum-safe proof.
    protected: bool,
    class: u8,
}

pub struct Neighbours {
    range_m: f64,
    measured_ns: (i64, i64),
    /// Some scheme of the run gives quantum-safe proof.
    pub has_proof: bool,
    senders: Vec<Sender>,
    surveyed_ns: i64,
    pub sums: Sums,
}

impl Neighbours {
    pub fn new(range_m: f64, measured_ns: (i64, i64)) -> Self {
        Self {
            range_m,
            measured_ns,
            has_proof: false,
            senders: Vec::new(),
            surveyed_ns: 0,
            sums: Sums::default(),
        }
    }

    pub fn expect_proof(&mut self) {
        self.has_proof = true;
    }

    /// Sums the time since the last survey, and notes who has entered or left whose range.
    /// Stations below `first_vehicle` only listen.
    pub fn survey(&mut self, positions: &Positions, first_vehicle: u32, now_ns: i64) {
        let last = positions.all().last();
        let stations = (self.senders.len()).max(last.map_or(0, |place| place.station as usize + 1));
        self.senders.resize_with(stations, Sender::default);
        let (range_m, reach_m) = (self.range_m, self.range_m + APPROACH_M);
        let (measured_ns, sums) = (self.measured_ns, &mut self.sums);
        // By receiver: how it stands to the present sender, if it is within reach at all.
        let mut standings = vec![None; stations];
        let mut reached = Vec::new();
        for (number, sender) in (0..).zip(&mut self.senders).skip(first_vehicle as usize) {
            sender.advance(self.surveyed_ns..now_ns, measured_ns, sums);
            reached.clear();
            let Some(origin) = positions.find(number) else {
                *sender = Sender::default();
                continue;
            };
            sender.window_ns = window_ns(origin.speed_m_per_s.into());
            sender.protected = self.has_proof && origin.pqc;
            sender.class = origin.class;
            for place in positions.around(origin, reach_m) {
                let squared_m2 = origin.squared_distance_m2(place);
                if squared_m2 <= reach_m * reach_m && place.station != number {
                    standings[place.station as usize] =
                        Some(Standing::new(place, squared_m2, range_m));
                    reached.push(place.station);
                }
            }
            let pairs = &mut sender.pairs;
            pairs.retain_mut(|pair| {
                let standing = standings[pair.receiver as usize].take();
                standing.is_some_and(|standing| {
                    pair.place(standing, now_ns, measured_ns, sums);
                    true
                })
            });
            if pairs.len() < reached.len() {
                for &receiver in &reached {
                    if let Some(standing) = standings[receiver as usize].take() {
                        let mut pair = Pair::approaching(receiver);
                        pair.place(standing, now_ns, measured_ns, sums);
                        pairs.push(pair);
                    }
                }
                pairs.sort_by_key(|pair| pair.receiver);
            }
        }
        self.surveyed_ns = now_ns;
    }

    /// Sums the time since the last survey, as the run is over.
    pub fn close(&mut self, now_ns: i64) {
        for sender in &mut self.senders {
            sender.advance(self.surveyed_ns..now_ns, self.measured_ns, &mut self.sums);
        }
        self.surveyed_ns = now_ns;
    }

    /// Each receiver, a sender, and when the newest message that it trusts from that sender was
    /// made. They are in the order of receiver, then sender.
    pub fn trusted(&self, now_ns: i64, quantum_safe: bool) -> Vec<(u32, u32, i64)> {
        let kind = if quantum_safe { QUANTUM_SAFE } else { ANY };
        let mut rows = Vec::new();
        for (number, sender) in (0..).zip(&self.senders) {
            let first = rows.len();
            let pairs = sender.pairs.iter();
            rows.extend(pairs.map(|pair| (pair.receiver, number, pair.made_ns[kind])));
            for trust in &sender.trusts {
                if trust.trusted_ns <= now_ns
                    && (trust.quantum_safe || !quantum_safe)
                    && let Some(place) = sender.place_of(trust.receiver)
                {
                    let made_ns = &mut rows[first + place].2;
                    *made_ns = trust.made_ns.max(*made_ns);
                }
            }
        }
        rows.retain(|&(_, _, made_ns)| made_ns != NONE);
        rows.sort_unstable();
        rows
    }

    /// Since when, up to the last survey, the receiver has without a break held a message from the
    /// sender that is younger than the longest window.
    pub fn in_contact_since_ns(&self, sender: u32, receiver: u32, kind: usize) -> Option<i64> {
        let sender = self.senders.get(sender as usize)?;
        let pair = &sender.pairs[sender.place_of(receiver)?];
        (self.surveyed_ns <= pair.made_ns[kind] + LONGEST_WINDOW_NS)
            .then_some(pair.contact_ns[kind])
    }

    /// Why each of these pairs that is within range is untracked as of the last survey, by kind of
    /// trust: a `Cause`, or None if it is tracked. `visit` also gets the pair's places
    /// in the two lists. The answer is the measure's own, over one nanosecond.
    pub fn each_cause(
        &self,
        receivers: &[u32],
        senders: &[u32],
        mut visit: impl FnMut(usize, usize, [Option<Cause>; 2]),
    ) {
        let mut rows = vec![None; self.senders.len()];
        for (row, &receiver) in receivers.iter().enumerate() {
            rows[receiver as usize] = Some(row);
        }
        let instant_ns = self.surveyed_ns..self.surveyed_ns + 1;
        for (column, &number) in senders.iter().enumerate() {
            let sender = &self.senders[number as usize];
            for pair in sender.pairs.iter().filter(|pair| pair.standing.in_range) {
                if let Some(row) = rows[pair.receiver as usize] {
                    let mut causes = [None; 2];
                    for kind in [ANY, QUANTUM_SAFE] {
                        sender.blame(pair, kind, &instant_ns, |cause, _| {
                            causes[kind] = Some(cause)
                        });
                    }
                    visit(row, column, causes);
                }
            }
        }
    }

    pub fn add_trusts(&mut self, sender: u32, trusts: impl Iterator<Item = Trust>) {
        if let Some(sender) = self.followed(sender) {
            sender.trusts.extend(trusts);
        }
    }

    /// None unless a message made at that time could explain a measured instant that is not yet
    /// summed.
    pub fn recent_messages(&mut self, sender: u32, made_ns: i64) -> Option<&mut RecentMessages> {
        let (from_ns, to_ns) = (self.measured_ns.0.max(self.surveyed_ns), self.measured_ns.1);
        let matters = (from_ns - LONGEST_WINDOW_NS..to_ns).contains(&made_ns);
        let sender = self.followed(sender).filter(|_| matters)?;
        Some(&mut sender.recent)
    }

    fn followed(&mut self, sender: u32) -> Option<&mut Sender> {
        (self.senders.get_mut(sender as usize)).filter(|sender| !sender.pairs.is_empty())
    }
}

impl Standing {
    #[inline]
    fn new(place: &Place, squared_m2: f64, range_m: f64) -> Self {
        let zone = Zone::new(squared_m2, range_m);
        Self {
            in_range: zone.within_range && place.counted,
            near: squared_m2 <= NEAR_M * NEAR_M,
            band: zone.band as u8,
            pqc: place.pqc,
            class: place.class,
        }
    }
}

impl Sender {
    fn place_of(&self, receiver: u32) -> Option<usize> {
        let place = (self.pairs).binary_search_by_key(&receiver, |pair| pair.receiver);
        place.ok()
    }

    /// Applies the trusts that begin by the end of the span, and sums its measured part.
    fn advance(&mut self, span_ns: Range<i64>, measured_ns: (i64, i64), sums: &mut Sums) {
        let is_measured = span_ns.start < measured_ns.1 && measured_ns.0 < span_ns.end;
        if !is_measured && self.trusts.is_empty() {
            return;
        }
        // The list is a few runs that are each in order, which a stable sort only has to merge.
        (self.trusts).sort_by_key(|trust| (trust.receiver, trust.trusted_ns));
        let mut pairs = std::mem::take(&mut self.pairs);
        let mut next = 0;
        for pair in &mut pairs {
            let is_summed = is_measured && pair.standing.in_range;
            let mut from_ns = span_ns.start.max(measured_ns.0);
            while let Some(trust) = self.trusts.get(next)
                && trust.receiver <= pair.receiver
            {
                next += 1;
                if trust.receiver == pair.receiver && trust.trusted_ns <= span_ns.end {
                    let to_ns = trust.trusted_ns.min(measured_ns.1);
                    if is_summed && from_ns < to_ns {
                        self.sum(pair, from_ns..to_ns, sums);
                        from_ns = to_ns;
                    }
                    pair.apply(trust, measured_ns, sums);
                }
            }
            let to_ns = span_ns.end.min(measured_ns.1);
            if is_summed && from_ns < to_ns {
                self.sum(pair, from_ns..to_ns, sums);
            }
        }
        self.pairs = pairs;
        self.trusts.retain(|trust| trust.trusted_ns > span_ns.end);
        self.recent.expire(span_ns.end);
    }

    /// Sums a span in which the pair's newest messages do not change.
    #[inline(always)]
    fn sum(&self, pair: &Pair, span_ns: Range<i64>, sums: &mut Sums) {
        let (from_ns, to_ns) = (span_ns.start, span_ns.end);
        let (length_ns, near) = ((to_ns - from_ns) as f64, usize::from(pair.standing.near));
        let (sender, receiver) = (self.class, pair.standing.class);
        let (pqc, band) = (
            usize::from(pair.standing.pqc),
            usize::from(pair.standing.band),
        );
        sums.in_range_ns[near] += length_ns;
        sums.tracked_by_band_ns[pqc].0[band].of += length_ns;
        sums.tracked_by_class_ns.at(sender, receiver).of += length_ns;
        for kind in [ANY, QUANTUM_SAFE, WHOLE] {
            // Of a neighbour never heard, what is known is as old as the encounter, at the least.
            let made_ns = match pair.made_ns[kind] {
                NONE => pair.entered_ns,
                made_ns => made_ns,
            };
            sums.age_ns2[kind] += length_ns * ((from_ns - made_ns) as f64 + length_ns / 2.0);
        }
        for kind in [ANY, QUANTUM_SAFE] {
            let fresh_ns =
                |window_ns| (pair.fresh_until_ns(kind, window_ns, &span_ns) - from_ns) as f64;
            sums.aware_ns[kind] += fresh_ns(FIXED_WINDOW_NS);
            let tracked_ns = fresh_ns(self.window_ns);
            sums.tracked_ns[kind][near] += tracked_ns;
            sums.tracked_by_band_ns[pqc].0[band].trusted[kind] += tracked_ns;
            sums.tracked_by_class_ns.at(sender, receiver).trusted[kind] += tracked_ns;
            let untracked_ns = &mut sums.untracked_ns[kind];
            self.blame(pair, kind, &span_ns, |cause, ns| {
                untracked_ns[cause as usize] += ns as f64
            });
        }
    }

    /// Tells `blamed` each cause that left the pair untracked in such a span, and for how long.
    #[inline(always)]
    fn blame(
        &self,
        pair: &Pair,
        kind: usize,
        span_ns: &Range<i64>,
        mut blamed: impl FnMut(Cause, i64),
    ) {
        let untracked_ns = pair.fresh_until_ns(kind, self.window_ns, span_ns)..span_ns.end;
        if untracked_ns.is_empty() {
            return;
        }
        if kind == QUANTUM_SAFE && !(self.protected && pair.standing.pqc) {
            blamed(Cause::Classical, untracked_ns.end - untracked_ns.start);
        } else {
            let receiver = (pair.receiver, pair.standing.pqc);
            (self.recent).blame(receiver, kind, untracked_ns, self.window_ns, blamed);
        }
    }
}

/// An encounter that begins just before the end has had no time to succeed.
fn is_counted(entered_ns: i64, (from_ns, to_ns): (i64, i64)) -> bool {
    (from_ns..=to_ns - FIXED_WINDOW_NS).contains(&entered_ns)
}

impl Pair {
    fn approaching(receiver: u32) -> Self {
        Self {
            receiver,
            standing: Standing {
                in_range: false,
                near: false,
                band: 0,
                pqc: false,
                class: 0,
            },
            stranger: true,
            made_ns: [NONE; 3],
            verified_ns: NONE,
            contact_ns: [NONE; 2],
            entered_ns: NEVER,
        }
    }

    /// When, within the span, its newest message grows older than the window.
    #[inline(always)]
    fn fresh_until_ns(&self, kind: usize, window_ns: i64, span_ns: &Range<i64>) -> i64 {
        (self.made_ns[kind] + window_ns)
            .min(span_ns.end)
            .max(span_ns.start)
    }

    #[inline]
    fn place(&mut self, standing: Standing, now_ns: i64, measured_ns: (i64, i64), sums: &mut Sums) {
        if standing.in_range && !self.standing.in_range {
            (self.entered_ns, self.stranger) = (now_ns, true);
            sums.encounters += u64::from(is_counted(now_ns, measured_ns));
        }
        self.standing = standing;
    }

    #[inline(always)]
    fn apply(&mut self, trust: &Trust, measured_ns: (i64, i64), sums: &mut Sums) {
        if trust.whole {
            self.made_ns[WHOLE] = self.made_ns[WHOLE].max(trust.made_ns);
        }
        if trust.quantum_safe {
            self.renew(QUANTUM_SAFE, trust);
        }
        if self.renew(ANY, trust) {
            let before_ns = std::mem::replace(&mut self.verified_ns, trust.trusted_ns);
            if self.standing.in_range {
                self.count_verification(before_ns, measured_ns, sums);
            }
        }
    }

    /// Returns whether the message is the newest.
    #[inline(always)]
    fn renew(&mut self, kind: usize, trust: &Trust) -> bool {
        if trust.made_ns <= self.made_ns[kind] {
            return false;
        }
        if self.made_ns[kind] + LONGEST_WINDOW_NS < trust.trusted_ns {
            self.contact_ns[kind] = trust.trusted_ns;
        }
        self.made_ns[kind] = trust.made_ns;
        true
    }

    #[inline(always)]
    fn count_verification(&mut self, before_ns: i64, measured_ns: (i64, i64), sums: &mut Sums) {
        if !std::mem::take(&mut self.stranger) {
            if (measured_ns.0..=measured_ns.1).contains(&self.verified_ns) {
                sums.gaps.add(self.verified_ns - before_ns);
            }
        } else if is_counted(self.entered_ns, measured_ns) {
            sums.encounters_verified += 1;
            let histogram = &mut sums.first_verified[usize::from(self.standing.pqc)];
            histogram.add(self.verified_ns - self.entered_ns);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: i64 = 1_000_000;

    /// Station 0 only listens. Station 1 drives at 20 m/s, so its window is 500 ms.
    fn survey(neighbours: &mut Neighbours, apart_m: f64, now_ms: i64) {
        let place = |(station, x_m)| Place {
            station,
            x_m,
            y_m: 0.0,
            speed_m_per_s: 20.0,
            heading_deg: 90.0,
            pqc: true,
            class: 0,
            counted: true,
        };
        let places = [(0, 0.0), (1, apart_m)].map(place);
        neighbours.survey(&Positions::new(places.into()), 1, now_ms * MS);
    }

    fn accept(neighbours: &mut Neighbours, made_ms: i64, done_ms: i64) {
        let trust = Trust {
            receiver: 0,
            quantum_safe: false,
            whole: true,
            made_ns: made_ms * MS,
            trusted_ns: done_ms * MS,
        };
        neighbours.add_trusts(1, [trust].into_iter());
    }

    #[test]
    fn a_message_is_in_the_table_only_once_its_check_has_ended() {
        let mut neighbours = Neighbours::new(300.0, (0, 10_000 * MS));
        survey(&mut neighbours, 100.0, 0);
        for made_ms in [100, 200, 300] {
            accept(&mut neighbours, made_ms, made_ms + 250);
        }
        let made_ms = |now_ms| {
            let rows = neighbours.trusted(now_ms * MS, false);
            rows.first().map(|(_, _, made_ns)| made_ns / MS)
        };
        let seen = [349, 350, 449, 450, 550].map(made_ms);
        assert_eq!(seen, [None, Some(100), Some(100), Some(200), Some(300)]);
        assert_eq!(neighbours.trusted(550 * MS, true), []);
    }

    #[test]
    fn a_pair_can_enter_the_range_already_aware() {
        let mut neighbours = Neighbours::new(300.0, (0, 10_000 * MS));
        survey(&mut neighbours, 350.0, 0);
        accept(&mut neighbours, 600, 610);
        survey(&mut neighbours, 300.0, 1000);
        accept(&mut neighbours, 1990, 2000);
        survey(&mut neighbours, 301.0, 2500);
        neighbours.close(10_000 * MS);
        let sums = &neighbours.sums;
        assert_eq!(sums.in_range_ns, [1500e6, 0.0]);
        assert_eq!(sums.aware_ns, [600e6 + 500e6, 0.0]);
        assert_eq!(sums.tracked_ns[ANY], [100e6 + 490e6, 0.0]);
        assert_eq!(sums.age_ns2[ANY], 1000e6 * 900e6 + 500e6 * 260e6);
        assert_eq!(sums.gaps.bins().count(), 0);
    }

    #[test]
    fn the_phase_of_the_surveys_and_the_order_of_checks_change_no_sum() {
        for surveys_ms in [&[][..], &[333, 901], &[450, 700, 701, 1400]] {
            let mut neighbours = Neighbours::new(300.0, (200 * MS, 1500 * MS));
            survey(&mut neighbours, 50.0, 0);
            for (made_ms, done_ms) in [(100, 450), (600, 900), (650, 700), (1300, 1600)] {
                accept(&mut neighbours, made_ms, done_ms);
            }
            for &now_ms in surveys_ms {
                survey(&mut neighbours, 50.0, now_ms);
            }
            neighbours.close(2000 * MS);
            assert_eq!(neighbours.sums.in_range_ns, [0.0, 1300e6]);
            assert_eq!(neighbours.sums.tracked_ns[ANY], [0.0, 150e6 + 450e6]);
        }
    }

    #[test]
    fn the_causes_at_each_survey_add_up_to_the_sums() {
        let mut neighbours = Neighbours::new(300.0, (0, 2000 * MS));
        let mut untracked_ms = [0.0; 2];
        for now_ms in (0..2000).step_by(50) {
            survey(
                &mut neighbours,
                if now_ms < 1800 { 50.0 } else { 350.0 },
                now_ms,
            );
            neighbours.each_cause(&[0], &[0, 1], |row, column, causes| {
                assert_eq!((row, column), (0, 1));
                for (sum_ms, cause) in untracked_ms.iter_mut().zip(causes) {
                    *sum_ms += cause.map_or(0.0, |_| 50.0);
                }
            });
            if [100, 900].contains(&now_ms) {
                accept(&mut neighbours, now_ms, now_ms + 150);
            }
        }
        neighbours.close(2000 * MS);
        let summed_ms = (neighbours.sums.untracked_ns).map(|ns| ns.iter().sum::<f64>() / 1e6);
        assert_eq!(untracked_ms, [1100.0, 1800.0]);
        assert_eq!(untracked_ms, summed_ms);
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
