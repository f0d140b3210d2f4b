//! One group's view of the channel: each member's carrier sense, locking and interference.

use multiversion::multiversion;

use super::edca::Backoff;
use super::flights::{FAINT, FlightId, Flights, NOTHING, OWN};
use super::phy::PREAMBLE_NS;
use super::timeline::{Edges, Timeline};
use crate::Counters;
use crate::group::{Each, GROUP_SIZE, Members, Transfer, all, each, larger, pick};
use crate::medium::Arrivals;

/// What all transceivers share.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub sensitivity_mw: f32,
    /// The summed power of frames that makes the channel busy.
    pub busy_mw: f64,
    /// The summed power of frames that counts for the CBR. Without one, the MAC's busy time does.
    pub cbr_mw: Option<f64>,
}

impl Thresholds {
    #[inline(always)]
    fn is_busy(self, held: FlightId, power_mw: f64) -> bool {
        (held != NOTHING) | (power_mw >= self.busy_mw)
    }

    /// Whether the time counts for the CBR.
    #[inline(always)]
    fn is_loaded(self, held: FlightId, power_mw: f64) -> bool {
        match self.cbr_mw {
            Some(cbr_mw) => (held == OWN) | (power_mw >= cbr_mw),
            None => self.is_busy(held, power_mw),
        }
    }
}

#[derive(Default)]
pub struct Transceivers {
    timeline: Timeline,
    state: State,
    pub stations: Each<u32>,
    backoffs: Each<Backoff>,
    /// Those with a back-off to count down. They are few, so they are handled one by one.
    counting: Members,
    sending: Members,
}

#[derive(Default)]
struct State {
    /// The frame that it is locked on or sending.
    held: Each<FlightId>,
    preamble_end_ns: Each<i64>,
    frames_on_air: Each<u32>,
    power_mw: Each<f64>,
    /// The most power on air since the preamble of the held frame.
    peak_mw: Each<f64>,
    /// When the channel last turned idle.
    idle_from_ns: Each<i64>,
    /// The ends of the times that count for the CBR, less their starts.
    busy_ns: Each<i64>,
    decoded: Each<u32>,
    lost_to_collision: Each<u32>,
    lost_to_errors: Each<u32>,
    lost_while_sending: Each<u32>,
}

/// A frame on air, as one group is to expect it.
pub struct Signal {
    pub flight: FlightId,
    pub start_ns: i64,
    pub end_ns: i64,
    /// If it is a member.
    pub sender: Option<usize>,
}

impl Transceivers {
    /// The member's seat must be new.
    pub fn join(&mut self, member: usize, station: u32, now_ns: i64) {
        (self.stations[member], self.state.idle_from_ns[member]) = (station, now_ns);
    }

    pub fn leave(&mut self, member: usize) {
        self.timeline.forget(member);
        self.counting.set(member, false);
        self.sending.set(member, false);
    }

    pub fn take_over(&mut self, old: &Self, transfer: &Transfer) {
        self.timeline.take_over(&old.timeline, transfer);
        transfer.copy(&old.stations, &mut self.stations);
        transfer.copy(&old.backoffs, &mut self.backoffs);
        transfer.copy_members(old.counting, &mut self.counting);
        transfer.copy_members(old.sending, &mut self.sending);
        let (old, new) = (&old.state, &mut self.state);
        transfer.copy(&old.held, &mut new.held);
        transfer.copy(&old.preamble_end_ns, &mut new.preamble_end_ns);
        transfer.copy(&old.frames_on_air, &mut new.frames_on_air);
        transfer.copy(&old.power_mw, &mut new.power_mw);
        transfer.copy(&old.peak_mw, &mut new.peak_mw);
        transfer.copy(&old.idle_from_ns, &mut new.idle_from_ns);
        transfer.copy(&old.busy_ns, &mut new.busy_ns);
        transfer.copy(&old.decoded, &mut new.decoded);
        transfer.copy(&old.lost_to_collision, &mut new.lost_to_collision);
        transfer.copy(&old.lost_to_errors, &mut new.lost_to_errors);
        transfer.copy(&old.lost_while_sending, &mut new.lost_while_sending);
    }

    pub fn backoff(&self, member: usize) -> Backoff {
        self.backoffs[member]
    }

    pub fn backoff_mut(&mut self, member: usize) -> &mut Backoff {
        self.counting.set(member, true);
        &mut self.backoffs[member]
    }

    #[inline(always)]
    pub fn is_busy(&self, member: usize, thresholds: Thresholds) -> bool {
        thresholds.is_busy(self.state.held[member], self.state.power_mw[member])
    }

    fn is_loaded(&self, member: usize, thresholds: Thresholds) -> bool {
        thresholds.is_loaded(self.state.held[member], self.state.power_mw[member])
    }

    /// When the channel turned idle, or a time before which it cannot, whatever else is sent.
    pub fn idle_from_ns(&self, member: usize, thresholds: Thresholds) -> i64 {
        if !self.is_busy(member, thresholds) {
            return self.state.idle_from_ns[member];
        }
        let held = self.state.held[member];
        let mut edges = self.timeline.of(member);
        let frees = edges.find(|&(_, flight)| held == NOTHING || flight == held);
        frees.expect("a frame ends").0
    }

    /// The channel must be idle. The group must then `expect` the frame.
    pub fn send(&mut self, member: usize, now_ns: i64, thresholds: Thresholds) {
        if !self.is_loaded(member, thresholds) {
            self.state.busy_ns[member] -= now_ns;
        }
        self.state.held[member] = OWN;
        self.state.frames_on_air[member] += 1;
        self.sending.set(member, true);
    }

    /// Returns whether any member could lock on the frame.
    pub fn expect(&mut self, signal: &Signal, arrivals: &Arrivals, thresholds: Thresholds) -> bool {
        expect(&mut self.timeline, signal, arrivals, thresholds)
    }

    /// Plays the timeline up to and including `now_ns`.
    #[inline]
    pub fn catch_up(&mut self, now_ns: i64, thresholds: Thresholds, flights: &mut Flights) {
        if (self.timeline.0.last()).is_some_and(|edges| edges.earliest_ns <= now_ns) {
            play(self, now_ns, thresholds, flights);
        }
    }

    /// The timeline must have been played up to `now_ns`.
    pub fn report(&mut self, member: usize, now_ns: i64, thresholds: Thresholds) -> Counters {
        use std::mem::{replace, take};
        let split_ns = now_ns * i64::from(self.is_loaded(member, thresholds));
        let state = &mut self.state;
        Counters {
            busy_ns: replace(&mut state.busy_ns[member], -split_ns) + split_ns,
            decoded: take(&mut state.decoded[member]),
            lost_to_collision: take(&mut state.lost_to_collision[member]),
            lost_to_errors: take(&mut state.lost_to_errors[member]),
            lost_while_sending: take(&mut state.lost_while_sending[member]),
            near_stations: 0,
        }
    }

    #[inline(always)]
    fn start(&mut self, place: usize, members: Members, thresholds: Thresholds) {
        for member in members & self.sending {
            let flight = self.timeline.0[place].flight[member];
            if flight != FAINT {
                self.timeline.miss_start(member, flight);
            }
        }
        let mut were_idle = Members::NONE;
        for member in members & self.counting {
            were_idle.set(member, !self.is_busy(member, thresholds));
        }
        let edges = &self.timeline.0[place];
        start(&mut self.state, edges, members, thresholds);
        for member in were_idle {
            if self.is_busy(member, thresholds) {
                let backoff = &mut self.backoffs[member];
                backoff.count_down(edges.time_ns[member] - self.state.idle_from_ns[member]);
                self.counting.set(member, !backoff.is_over());
            }
        }
    }

    #[inline(always)]
    fn end(
        &mut self,
        place: usize,
        members: Members,
        thresholds: Thresholds,
        flights: &mut Flights,
    ) {
        let (state, edges) = (&mut self.state, &self.timeline.0[place]);
        let held =
            members & Members::such_that(|member| edges.flight[member] == state.held[member]);
        let missed = members & !held & Members::such_that(|member| edges.flight[member] != FAINT);
        let (attempts, deaf) = (held & !self.sending, edges.unheard | self.sending);
        end(state, edges, members, thresholds);
        self.sending = self.sending & !held;

        let mut errors = missed & !deaf;
        if !attempts.is_empty() {
            let (decoded, collided) =
                flights.decode(attempts, &self.stations, edges, &state.peak_mw);
            decoded.count_in(&mut state.decoded);
            collided.count_in(&mut state.lost_to_collision);
            errors = errors | attempts & !decoded & !collided;
        }
        errors.count_in(&mut state.lost_to_errors);
        for member in missed & deaf {
            state.lost_while_sending[member] += 1;
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn expect(
    timeline: &mut Timeline,
    signal: &Signal,
    arrivals: &Arrivals,
    thresholds: Thresholds,
) -> bool {
    let audible =
        Members::such_that(|member| arrivals.power_mw[member] >= thresholds.sensitivity_mw);
    let mut flight = audible.pick(&all(signal.flight), &all(FAINT));
    let mut ending = arrivals.reached;
    if let Some(sender) = signal.sender {
        ending.set(sender, true);
        flight[sender] = OWN;
    }
    if ending.is_empty() {
        return false;
    }
    let delay_ns = arrivals.delays_ns();
    let (mut least_ns, mut most_ns) = (i32::MAX, 0);
    for (member, &ns) in delay_ns.iter().enumerate() {
        least_ns = least_ns.min(pick(ending.has(member), ns, i32::MAX));
        most_ns = most_ns.max(pick(ending.has(member), ns, 0));
    }
    // That keeps the times of the other members close too.
    let delay_ns = each(|member| delay_ns[member].max(least_ns).min(most_ns));
    for (time_ns, starts, ends) in [
        (signal.end_ns, Members::NONE, ending),
        (signal.start_ns, arrivals.reached, Members::NONE),
    ] {
        timeline.schedule(Edges {
            time_ns: each(|member| time_ns + i64::from(delay_ns[member])),
            power_mw: arrivals.power_mw,
            flight,
            starts,
            ends,
            unheard: Members::NONE,
            earliest_ns: time_ns + i64::from(least_ns),
            latest_ns: time_ns + i64::from(most_ns),
        });
    }
    !audible.is_empty()
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn play(group: &mut Transceivers, now_ns: i64, thresholds: Thresholds, flights: &mut Flights) {
    for place in (0..group.timeline.0.len()).rev() {
        let edges = &mut group.timeline.0[place];
        if edges.earliest_ns > now_ns {
            break;
        }
        let due = edges.due(now_ns);
        let (starts, ends) = (edges.starts & due, edges.ends & due);
        (edges.starts, edges.ends) = (edges.starts & !due, edges.ends & !due);
        if !starts.is_empty() {
            group.start(place, starts, thresholds);
        }
        if !ends.is_empty() {
            group.end(place, ends, thresholds, flights);
        }
        if due == Members::ALL {
            group.timeline.0.truncate(place);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn start(state: &mut State, edges: &Edges, members: Members, thresholds: Thresholds) {
    for member in 0..GROUP_SIZE {
        let (starts, time_ns) = (members.has(member), edges.time_ns[member]);
        let (held, power_mw) = (state.held[member], state.power_mw[member]);
        let was_loaded = thresholds.is_loaded(held, power_mw);
        let locks = starts & (held == NOTHING) & (edges.flight[member] != FAINT);
        let held = pick(locks, edges.flight[member], held);
        let power_mw = power_mw + f64::from(pick(starts, edges.power_mw[member], 0.0));
        let turns_loaded = !was_loaded & thresholds.is_loaded(held, power_mw);

        (state.held[member], state.power_mw[member]) = (held, power_mw);
        state.frames_on_air[member] += u32::from(starts);
        state.peak_mw[member] = pick(locks, 0.0, state.peak_mw[member]);
        state.preamble_end_ns[member] =
            pick(locks, time_ns + PREAMBLE_NS, state.preamble_end_ns[member]);
        state.busy_ns[member] -= pick(turns_loaded, time_ns, 0);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn end(state: &mut State, edges: &Edges, members: Members, thresholds: Thresholds) {
    for member in 0..GROUP_SIZE {
        let (ends, time_ns) = (members.has(member), edges.time_ns[member]);
        let (held, power_mw) = (state.held[member], state.power_mw[member]);
        let was_busy = thresholds.is_busy(held, power_mw);
        let was_loaded = thresholds.is_loaded(held, power_mw);
        // Summed power peaks just before some frame ends.
        let counts = ends & (time_ns > state.preamble_end_ns[member]);
        state.peak_mw[member] = larger(state.peak_mw[member], pick(counts, power_mw, 0.0));

        state.frames_on_air[member] -= u32::from(ends);
        let held = pick(ends & (edges.flight[member] == held), NOTHING, held);
        let power_mw = power_mw - f64::from(pick(ends, edges.power_mw[member], 0.0));
        // Starting again from zero keeps rounding errors from adding up.
        let power_mw = pick(state.frames_on_air[member] == 0, 0.0, power_mw);
        let turns_idle = was_busy & !thresholds.is_busy(held, power_mw);
        let turns_unloaded = was_loaded & !thresholds.is_loaded(held, power_mw);

        (state.held[member], state.power_mw[member]) = (held, power_mw);
        state.idle_from_ns[member] = pick(turns_idle, time_ns, state.idle_from_ns[member]);
        state.busy_ns[member] += pick(turns_unloaded, time_ns, 0);
    }
}
