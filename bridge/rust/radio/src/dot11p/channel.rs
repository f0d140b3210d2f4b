//! The shared event queue, and each frame's way from a sender's MAC to its receivers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::SeedableRng;

use super::decoding::ErrorModel;
use super::edca::Queues;
use super::flights::{FlightId, Flights};
use super::phy::{Rate, TURNAROUND_NS};
use super::transceivers::{Signal, Thresholds, Transceivers};
use crate::medium::{Buildings, Links, Position, Propagation, Regrouping, Seat};
use crate::{AccessLayer, Counters, Frame, Report, Seeds, Stream};

pub struct Config {
    pub rate: Rate,
    pub tx_power_mw: f64,
    pub noise_mw: f64,
    pub sensitivity_mw: f64,
    /// Above `noise_mw`.
    pub cca_mw: f64,
    /// The summed power of frames that counts for the CBR. Without one, the MAC's busy time does.
    pub cbr_mw: Option<f64>,
    pub range_m: f64,
    /// From a frame's end to its delivery; no less than the delay over `range_m`.
    pub delivery_delay_ns: i64,
    pub propagation: Propagation,
}

/// Events of one instant happen in this order, which owes nothing to when they were queued.
/// Contention comes after them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Deliver { frame: u64, flight: FlightId },
    GoOnAir { frame: u64, airtime_ns: i64 },
    Enqueue { station: u32, frame: Frame },
}

struct Sender {
    queues: Queues,
    contends_ns: Option<i64>,
}

pub struct Channel {
    config: Config,
    thresholds: Thresholds,
    links: Links,
    flights: Flights,
    groups: Vec<Transceivers>,
    /// The groups that the latest frame may reach.
    around: Vec<usize>,
    senders: Vec<Sender>,
    events: BinaryHeap<Reverse<(i64, Event)>>,
    /// A station cannot send before its time, and may be due at it. On a busy channel these far
    /// outnumber the events, and are quicker in a small queue of their own.
    contenders: BinaryHeap<Reverse<(i64, u32)>>,
    now_ns: i64,
}

impl Channel {
    pub fn new(config: Config, errors: ErrorModel, buildings: Option<Buildings>) -> Self {
        let faintest_mw = config.noise_mw.min(config.sensitivity_mw);
        Self {
            thresholds: Thresholds {
                sensitivity_mw: config.sensitivity_mw as f32,
                busy_mw: config.cca_mw - config.noise_mw,
                cbr_mw: config.cbr_mw,
            },
            links: Links::new(
                config.tx_power_mw,
                faintest_mw,
                config.range_m,
                config.propagation,
                buildings,
            ),
            flights: Flights::new(errors, config.noise_mw),
            config,
            groups: Vec::new(),
            around: Vec::new(),
            senders: Vec::new(),
            events: BinaryHeap::new(),
            contenders: BinaryHeap::new(),
            now_ns: 0,
        }
    }
}

impl AccessLayer for Channel {
    fn now_ns(&self) -> i64 {
        self.now_ns
    }

    fn present(&self) -> &[u32] {
        self.links.seating.present()
    }

    fn join(&mut self, station: u32, position: Position, seeds: Seeds) {
        if let Some(old) = self.links.seating.seat(station) {
            self.groups[old.group].leave(old.member);
        }
        let Seat { group, member } = self.links.join(station, position, seeds.fading);
        self.groups.resize_with(group + 1, Transceivers::default);
        self.groups[group].join(member, station, self.now_ns);
        if station as usize == self.senders.len() {
            let queues = Queues::new(Stream::seed_from_u64(seeds.backoff));
            self.senders.push(Sender {
                queues,
                contends_ns: None,
            });
            self.flights.add_stream(seeds.decoding);
        }
    }

    fn leave(&mut self, station: u32) -> Vec<u64> {
        if let Some(seat) = self.links.seating.seat(station) {
            self.caught_up(seat.group).leave(seat.member);
        }
        self.links.seating.remove(station);
        self.flights.forget(station);
        let sender = &mut self.senders[station as usize];
        sender.contends_ns = None;
        sender.queues.reset().map(|frame| frame.id).collect()
    }

    fn place(&mut self, station: u32, x: f64, y: f64) {
        self.links.seating.place(station, x, y);
    }

    fn sense(&mut self, station: u32) -> Counters {
        let (now_ns, thresholds) = (self.now_ns, self.thresholds);
        let seat = self.links.seating.seat(station);
        seat.map_or_else(Counters::default, |Seat { group, member }| {
            self.caught_up(group).report(member, now_ns, thresholds)
        })
    }

    fn send(&mut self, time_ns: i64, station: u32, frame: Frame) {
        assert!(time_ns > self.now_ns, "time never goes back");
        self.schedule(time_ns, Event::Enqueue { station, frame });
    }

    fn next_report(&mut self, until_ns: i64) -> Option<Report> {
        assert!(until_ns >= self.now_ns, "time never goes back");
        while let Some((time_ns, event)) = self.contend_to_next_event(until_ns) {
            self.now_ns = time_ns;
            let released = |frame, airtime_ns| {
                Some(Report::Released {
                    time_ns,
                    frame,
                    airtime_ns,
                    last: true,
                })
            };
            match event {
                Event::Deliver { frame, flight } => {
                    let receivers = self.deliver(flight);
                    return Some(Report::Received {
                        time_ns,
                        frame,
                        receivers,
                    });
                }
                Event::GoOnAir { frame, airtime_ns } => return released(frame, airtime_ns),
                Event::Enqueue { station, frame } => {
                    if self.links.seating.seat(station).is_none() {
                        return released(frame.id, 0);
                    }
                    self.enqueue(station, frame);
                }
            }
        }
        self.now_ns = until_ns;
        None
    }
}

impl Channel {
    fn schedule(&mut self, time_ns: i64, event: Event) {
        self.events.push(Reverse((time_ns, event)));
    }

    /// Takes the next event up to `until_ns`, once all contention before it is settled.
    fn contend_to_next_event(&mut self, until_ns: i64) -> Option<(i64, Event)> {
        loop {
            let event_ns = self.events.peek().map(|&Reverse((time_ns, _))| time_ns);
            match self.contenders.peek() {
                Some(&Reverse((time_ns, station)))
                    if time_ns <= until_ns && event_ns.is_none_or(|ns| time_ns < ns) =>
                {
                    self.contenders.pop();
                    self.now_ns = time_ns;
                    self.contend(station);
                }
                _ if event_ns? <= until_ns => return self.events.pop().map(|event| event.0),
                _ => return None,
            }
        }
    }

    fn seat(&self, station: u32) -> Seat {
        self.links.seating.seat(station).expect("it is present")
    }

    #[inline]
    fn caught_up(&mut self, group: usize) -> &mut Transceivers {
        let group = &mut self.groups[group];
        group.catch_up(self.now_ns, self.thresholds, &mut self.flights);
        group
    }

    fn enqueue(&mut self, station: u32, frame: Frame) {
        let (Seat { group, member }, thresholds) = (self.seat(station), self.thresholds);
        let busy = self.caught_up(group).is_busy(member, thresholds);
        let queues = &mut self.senders[station as usize].queues;
        queues.push(
            frame,
            self.now_ns,
            busy,
            self.groups[group].backoff_mut(member),
        );
        self.plan(station);
    }

    /// The earliest that a station can send. Frames still to come can only put that off.
    fn earliest_ns(&self, station: u32) -> Option<i64> {
        let Seat { group, member } = self.seat(station);
        let (group, queues) = (&self.groups[group], &self.senders[station as usize].queues);
        queues.due_ns(
            group.idle_from_ns(member, self.thresholds),
            group.backoff(member),
        )
    }

    fn plan(&mut self, station: u32) {
        let earliest_ns = self.earliest_ns(station);
        let planned_ns =
            std::mem::replace(&mut self.senders[station as usize].contends_ns, earliest_ns);
        if let Some(time_ns) = earliest_ns
            && planned_ns != earliest_ns
        {
            self.contenders.push(Reverse((time_ns, station)));
        }
    }

    fn contend(&mut self, station: u32) {
        if self.senders[station as usize].contends_ns != Some(self.now_ns) {
            return;
        }
        self.caught_up(self.seat(station).group);
        if self.earliest_ns(station) == Some(self.now_ns) {
            self.transmit(station);
        }
        self.plan(station);
    }

    fn transmit(&mut self, sender: u32) {
        if let Some(regrouping) = self.links.seating.settle() {
            self.regroup(&regrouping);
        }
        let (now_ns, thresholds, seat) = (self.now_ns, self.thresholds, self.seat(sender));
        let (rate, start_ns) = (self.config.rate, now_ns + TURNAROUND_NS);
        let ends_ns = |frame: Frame| start_ns + rate.airtime_ns(frame.length_bytes);
        let own = &mut self.groups[seat.group];
        let idle_from_ns = own.idle_from_ns(seat.member, thresholds);
        let queues = &mut self.senders[sender as usize].queues;
        let frame = queues.take(now_ns, idle_from_ns, own.backoff_mut(seat.member), ends_ns);
        own.send(seat.member, now_ns, thresholds);

        let (flight, end_ns) = (self.flights.launch(frame), ends_ns(frame));
        let origin = self.links.emit(sender, now_ns);
        (self.links.seating).groups_around(origin.position, &mut self.around);
        for &index in &self.around {
            let signal = Signal {
                flight,
                start_ns,
                end_ns,
                sender: (index == seat.group).then_some(seat.member),
            };
            let group = &mut self.groups[index];
            group.catch_up(now_ns, thresholds, &mut self.flights);
            if group.expect(&signal, &self.links.arrive(&origin, index), thresholds) {
                self.flights.audience(flight).push(index);
            }
        }

        let (frame, airtime_ns) = (frame.id, end_ns - start_ns);
        let delivery_ns = end_ns + self.config.delivery_delay_ns;
        self.schedule(delivery_ns, Event::Deliver { frame, flight });
        self.schedule(start_ns, Event::GoOnAir { frame, airtime_ns });
    }

    fn regroup(&mut self, regrouping: &Regrouping) {
        let old = std::mem::take(&mut self.groups);
        self.groups
            .resize_with(regrouping.len(), Transceivers::default);
        for transfer in regrouping.iter().flatten() {
            self.groups[transfer.to].take_over(&old[transfer.from], transfer);
        }
        self.flights.regroup(regrouping.len());
    }

    fn deliver(&mut self, flight: FlightId) -> Vec<u32> {
        while let Some(group) = self.flights.audience(flight).pop() {
            self.caught_up(group);
        }
        self.flights.land(flight)
    }
}
