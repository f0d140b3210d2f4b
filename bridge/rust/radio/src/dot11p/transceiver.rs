//! One station's view of the channel: carrier sense, locking and interference.

use super::edca::Backoff;
use super::phy::PREAMBLE_NS;
use crate::Counters;

/// Names a frame while it is on air. The highest values have meanings of their own.
pub type FlightId = u16;
/// What a listening transceiver holds.
const NOTHING: FlightId = FlightId::MAX;
/// What a sending transceiver holds.
const OWN: FlightId = NOTHING - 1;
/// Any frame that is too weak to lock on, and only interferes.
pub const FAINT: FlightId = NOTHING - 2;

/// A frame that a station stayed locked on to its end.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub station: u32,
    pub flight: FlightId,
    pub signal_mw: f64,
    pub interference_mw: f64,
}

/// What all transceivers share.
pub struct Air {
    /// The summed power of frames that makes the channel busy.
    pub busy_mw: f64,
    /// The summed power of frames that counts for the CBR. Without one, the MAC's busy time does.
    pub cbr_mw: Option<f64>,
    /// Still to be decoded. That is much faster for many at once.
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Starts,
    Ends,
    /// The frame started while this station was sending.
    EndsUnheard,
}

#[derive(Clone, Copy)]
struct Edge {
    time_ns: i64,
    power_mw: f32,
    flight: FlightId,
    change: Change,
}

pub struct Transceiver {
    /// Changes still to come, the soonest last.
    timeline: Vec<Edge>,
    /// The frame that it is locked on or sending.
    held: FlightId,
    held_from_ns: i64,
    busy: bool,
    frames_on_air: u32,
    power_mw: f64,
    /// The most power on air since the preamble of the held frame.
    peak_mw: f64,
    /// When the channel last turned idle, or from when its busy time is still to be counted.
    since_ns: i64,
    /// While the channel counts for the CBR by `Air::cbr_mw`: from when that is still to be counted.
    loaded_since_ns: Option<i64>,
    pub backoff: Backoff,
    pub counters: Counters,
}

impl Transceiver {
    pub fn new(now_ns: i64) -> Self {
        Self {
            timeline: Vec::new(),
            held: NOTHING,
            held_from_ns: 0,
            busy: false,
            frames_on_air: 0,
            power_mw: 0.0,
            peak_mw: 0.0,
            since_ns: now_ns,
            loaded_since_ns: None,
            backoff: Backoff::default(),
            counters: Counters::default(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// When the channel turned idle, or a time before which it cannot, whatever else is sent.
    pub fn idle_from_ns(&self) -> i64 {
        if !self.busy {
            return self.since_ns;
        }
        let frees = |edge: &&Edge| self.held == NOTHING || edge.flight == self.held;
        self.timeline
            .iter()
            .rfind(frees)
            .expect("a frame ends")
            .time_ns
    }

    #[inline(always)]
    fn schedule(&mut self, edge: Edge) {
        let mut place = self.timeline.len();
        self.timeline.push(edge);
        let timeline = &mut self.timeline[..=place];
        while place > 0 && timeline[place - 1].time_ns <= edge.time_ns {
            timeline[place] = timeline[place - 1];
            place -= 1;
        }
        timeline[place] = edge;
    }

    #[inline(always)]
    pub fn expect(&mut self, flight: FlightId, start_ns: i64, end_ns: i64, power_mw: f32) {
        for (time_ns, change) in [(end_ns, Change::Ends), (start_ns, Change::Starts)] {
            self.schedule(Edge {
                time_ns,
                power_mw,
                flight,
                change,
            });
        }
    }

    /// The channel must be idle.
    pub fn send(&mut self, now_ns: i64, end_ns: i64, air: &Air) {
        (self.held, self.busy, self.since_ns) = (OWN, true, now_ns);
        self.frames_on_air += 1;
        self.schedule(Edge {
            time_ns: end_ns,
            power_mw: 0.0,
            flight: OWN,
            change: Change::Ends,
        });
        self.measure_load(now_ns, air);
    }

    /// Plays the timeline up to and including `now_ns`.
    #[inline(always)]
    pub fn catch_up(&mut self, station: u32, now_ns: i64, air: &mut Air) {
        while let Some(edge) = self.timeline.pop_if(|edge| edge.time_ns <= now_ns) {
            if edge.change == Change::Starts {
                self.start(edge, air);
            } else {
                self.end(edge, station, air);
            }
            self.measure_load(edge.time_ns, air);
        }
    }

    /// Counts the time since the last change, and notes whether the time from now on counts.
    #[inline(always)]
    fn measure_load(&mut self, now_ns: i64, air: &Air) {
        if let Some(cbr_mw) = air.cbr_mw {
            self.counters.busy_ns += self.loaded_since_ns.map_or(0, |since_ns| now_ns - since_ns);
            self.loaded_since_ns = (self.held == OWN || self.power_mw >= cbr_mw).then_some(now_ns);
        }
    }

    #[inline(always)]
    fn start(&mut self, edge: Edge, air: &Air) {
        self.frames_on_air += 1;
        self.power_mw += f64::from(edge.power_mw);
        if edge.flight != FAINT {
            if self.held == NOTHING {
                (self.held, self.held_from_ns, self.peak_mw) = (edge.flight, edge.time_ns, 0.0);
            } else if self.held == OWN {
                let end = self
                    .timeline
                    .iter_mut()
                    .find(|later| later.flight == edge.flight);
                end.expect("a frame ends").change = Change::EndsUnheard;
            }
        }
        if !self.busy && (self.held != NOTHING || self.power_mw >= air.busy_mw) {
            self.backoff.count_down(edge.time_ns - self.since_ns);
            (self.busy, self.since_ns) = (true, edge.time_ns);
        }
    }

    #[inline(always)]
    fn end(&mut self, edge: Edge, station: u32, air: &mut Air) {
        // Summed power peaks just before some frame ends.
        if edge.time_ns > self.held_from_ns + PREAMBLE_NS {
            self.peak_mw = self.peak_mw.max(self.power_mw);
        }
        let signal_mw = f64::from(edge.power_mw);
        self.frames_on_air -= 1;
        // Starting again from zero keeps rounding errors from adding up.
        self.power_mw = if self.frames_on_air == 0 {
            0.0
        } else {
            self.power_mw - signal_mw
        };
        if edge.flight == self.held {
            self.held = NOTHING;
            if edge.flight != OWN {
                let interference_mw = self.peak_mw - signal_mw;
                air.attempts.push(Attempt {
                    station,
                    flight: edge.flight,
                    signal_mw,
                    interference_mw,
                });
            }
        } else if edge.flight != FAINT {
            if edge.change == Change::EndsUnheard || self.held == OWN {
                self.counters.lost_while_sending += 1;
            } else {
                self.counters.lost_to_errors += 1;
            }
        }
        if self.busy && self.held == NOTHING && self.power_mw < air.busy_mw {
            if air.cbr_mw.is_none() {
                self.counters.busy_ns += edge.time_ns - self.since_ns;
            }
            (self.busy, self.since_ns) = (false, edge.time_ns);
        }
    }

    /// The timeline must have been played up to `now_ns`, and the attempts decoded.
    pub fn report(&mut self, now_ns: i64, air: &Air) -> Counters {
        self.measure_load(now_ns, air);
        if self.busy && air.cbr_mw.is_none() {
            self.counters.busy_ns += now_ns - self.since_ns;
            self.since_ns = now_ns;
        }
        std::mem::take(&mut self.counters)
    }
}
