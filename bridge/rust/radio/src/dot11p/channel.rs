//! The shared event queue, and each frame's way from a sender's MAC to its receivers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::SeedableRng;

use super::decoding::ErrorModel;
use super::edca::Queues;
use super::flights::Flights;
use super::phy::{Rate, TURNAROUND_NS};
use super::transceiver::{Air, FAINT, FlightId, Transceiver};
use crate::medium::{Buildings, Links, Position, Propagation};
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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Deliver {
        frame: u64,
        flight: FlightId,
    },
    GoOnAir {
        frame: u64,
        airtime_ns: i64,
    },
    Enqueue {
        station: u32,
        frame: Frame,
    },
    /// The station cannot send before this time, and may be due at it.
    Contend {
        station: u32,
    },
}

struct Sender {
    queues: Queues,
    contends_ns: Option<i64>,
}

pub struct Channel {
    config: Config,
    air: Air,
    links: Links,
    flights: Flights,
    transceivers: Vec<Transceiver>,
    senders: Vec<Sender>,
    events: BinaryHeap<Reverse<(i64, Event)>>,
    now_ns: i64,
}

impl Channel {
    pub fn new(config: Config, errors: ErrorModel, buildings: Option<Buildings>) -> Self {
        let budget = config.tx_power_mw / config.noise_mw.min(config.sensitivity_mw);
        Self {
            air: Air {
                busy_mw: config.cca_mw - config.noise_mw,
                cbr_mw: config.cbr_mw,
                attempts: Vec::new(),
            },
            links: Links::new(config.range_m, config.propagation, buildings, budget),
            flights: Flights::new(errors, config.noise_mw),
            config,
            transceivers: Vec::new(),
            senders: Vec::new(),
            events: BinaryHeap::new(),
            now_ns: 0,
        }
    }
}

impl AccessLayer for Channel {
    fn now_ns(&self) -> i64 {
        self.now_ns
    }

    fn present(&self) -> &[u32] {
        self.links.neighbours.present()
    }

    fn join(&mut self, station: u32, position: Position, seeds: Seeds) {
        if let Some(transceiver) = self.transceivers.get_mut(station as usize) {
            *transceiver = Transceiver::new(self.now_ns);
        } else {
            assert_eq!(
                station as usize,
                self.transceivers.len(),
                "stations join in order"
            );
            self.transceivers.push(Transceiver::new(self.now_ns));
            let queues = Queues::new(Stream::seed_from_u64(seeds.backoff));
            self.senders.push(Sender {
                queues,
                contends_ns: None,
            });
            self.flights.add_stream(seeds.decoding);
            self.links.add_stream(seeds.fading);
        }
        self.links.neighbours.add(station, position);
    }

    fn leave(&mut self, station: u32) -> Vec<u64> {
        self.sense(station);
        self.transceivers[station as usize] = Transceiver::new(self.now_ns);
        self.links.neighbours.remove(station);
        self.flights.forget(station);
        let sender = &mut self.senders[station as usize];
        sender.contends_ns = None;
        sender.queues.reset().map(|frame| frame.id).collect()
    }

    fn place(&mut self, station: u32, x: f64, y: f64) {
        self.links.neighbours.place(station, x, y);
    }

    fn sense(&mut self, station: u32) -> Counters {
        self.catch_up(station);
        self.flights
            .decode(&mut self.air.attempts, &mut self.transceivers);
        self.transceivers[station as usize].report(self.now_ns, &self.air)
    }

    fn send(&mut self, time_ns: i64, station: u32, frame: Frame) {
        assert!(time_ns > self.now_ns, "time never goes back");
        self.schedule(time_ns, Event::Enqueue { station, frame });
    }

    fn next_report(&mut self, until_ns: i64) -> Option<Report> {
        assert!(until_ns >= self.now_ns, "time never goes back");
        while let Some(&Reverse((time_ns, event))) = self.events.peek()
            && time_ns <= until_ns
        {
            self.events.pop();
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
                    if !self.links.neighbours.is_present(station) {
                        return released(frame.id, 0);
                    }
                    self.enqueue(station, frame);
                }
                Event::Contend { station } => self.contend(station),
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

    fn catch_up(&mut self, station: u32) {
        self.transceivers[station as usize].catch_up(station, self.now_ns, &mut self.air);
    }

    fn enqueue(&mut self, station: u32, frame: Frame) {
        self.catch_up(station);
        let transceiver = &mut self.transceivers[station as usize];
        let queues = &mut self.senders[station as usize].queues;
        queues.push(
            frame,
            self.now_ns,
            transceiver.is_busy(),
            &mut transceiver.backoff,
        );
        self.plan(station);
    }

    /// The earliest that a station can send. Frames still to come can only put that off.
    fn earliest_ns(&self, station: u32) -> Option<i64> {
        let transceiver = &self.transceivers[station as usize];
        let queues = &self.senders[station as usize].queues;
        queues.due_ns(transceiver.idle_from_ns(), transceiver.backoff)
    }

    fn plan(&mut self, station: u32) {
        let earliest_ns = self.earliest_ns(station);
        let planned_ns =
            std::mem::replace(&mut self.senders[station as usize].contends_ns, earliest_ns);
        if let Some(time_ns) = earliest_ns
            && planned_ns != earliest_ns
        {
            self.schedule(time_ns, Event::Contend { station });
        }
    }

    fn contend(&mut self, station: u32) {
        if self.senders[station as usize].contends_ns != Some(self.now_ns) {
            return;
        }
        self.catch_up(station);
        if self.earliest_ns(station) == Some(self.now_ns) {
            self.transmit(station);
        }
        self.plan(station);
    }

    fn transmit(&mut self, sender: u32) {
        let (config, start_ns) = (&self.config, self.now_ns + TURNAROUND_NS);
        let ends_ns = |frame: Frame| start_ns + config.rate.airtime_ns(frame.length_bytes);
        let own = &mut self.transceivers[sender as usize];
        let queues = &mut self.senders[sender as usize].queues;
        let frame = queues.take(self.now_ns, own.idle_from_ns(), &mut own.backoff, ends_ns);
        let end_ns = ends_ns(frame);
        own.send(self.now_ns, end_ns, &self.air);

        let (flight, audience) = self.flights.launch(frame);
        for link in self.links.draw(sender, self.now_ns) {
            let (power_mw, delay_ns) = (config.tx_power_mw * link.gain, link.delay_ns());
            let mut heard_as = FAINT;
            if power_mw >= config.sensitivity_mw {
                heard_as = flight;
                audience.push(link.station);
            }
            let transceiver = &mut self.transceivers[link.station as usize];
            transceiver.catch_up(link.station, self.now_ns, &mut self.air);
            transceiver.expect(
                heard_as,
                start_ns + delay_ns,
                end_ns + delay_ns,
                power_mw as f32,
            );
        }

        let (frame, airtime_ns) = (frame.id, end_ns - start_ns);
        self.schedule(
            end_ns + config.delivery_delay_ns,
            Event::Deliver { frame, flight },
        );
        self.schedule(start_ns, Event::GoOnAir { frame, airtime_ns });
    }

    fn deliver(&mut self, flight: FlightId) -> Vec<u32> {
        for &station in self.flights.audience(flight) {
            self.transceivers[station as usize].catch_up(station, self.now_ns, &mut self.air);
        }
        self.flights
            .decode(&mut self.air.attempts, &mut self.transceivers);
        self.flights.land(flight)
    }
}
