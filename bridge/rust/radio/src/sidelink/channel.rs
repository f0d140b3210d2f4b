//! The event queue, and each frame's way from a sender's scheduler to its receivers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::SeedableRng;
use rustc_hash::FxHashMap;

use super::air::{Air, Transmission};
use super::block_errors::BlockErrors;
use super::config::Config;
use super::grant::Placement;
use super::listeners::Listeners;
use super::packets::Packet;
use super::pool::Standard;
use super::scheduler::{Moment, Scheduler};
use super::sensing::{Memory, Sensing};
use super::totals::Totals;
use crate::medium::{Buildings, Key, Links, Position, Regrouping, Seat};
use crate::rising::Rising;
use crate::{AccessLayer, Counters, Frame, Report, Seeds, Stream};

/// Events of one instant happen in this order, which owes nothing to when they were queued.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    EndSlot,
    Deliver {
        frame: u64,
    },
    /// This and the next do nothing if the block has since moved, or its station has left.
    Transmit {
        station: u32,
    },
    Reevaluate {
        station: u32,
        first_slot: i64,
    },
    RenewGrants {
        station: u32,
        period_slots: i64,
    },
    Enqueue {
        station: u32,
        frame: Frame,
    },
}

pub struct Sidelink {
    config: Config,
    links: Links,
    air: Air,
    schedulers: Vec<Scheduler>,
    /// By station, as are the schedulers.
    memories: Vec<Memory>,
    decoding_keys: Vec<Key>,
    groups: Vec<Listeners>,
    packets: FxHashMap<u64, Packet>,
    rising: Rising,
    /// Those of the present slot, by sender.
    on_air: Vec<Transmission>,
    events: BinaryHeap<Reverse<(i64, Event)>>,
    now_ns: i64,
    totals: Totals,
}

impl Sidelink {
    pub fn new(config: Config, errors: BlockErrors, buildings: Option<Buildings>) -> Self {
        let (window, period) = (
            &config.scheduling.window_slots,
            config.scheduling.period_slots,
        );
        assert!(
            *window.start() >= 1 && !window.is_empty() && period.is_none_or(|p| *window.end() <= p),
            "the selection window lies between the next slot and the period"
        );
        let faintest_mw = config.noise_mw_a_prb.min(config.sensitivity_mw);
        Self {
            links: Links::new(
                config.tx_power_mw,
                faintest_mw,
                config.range_m,
                config.propagation,
                buildings,
            ),
            air: Air::new(errors),
            config,
            schedulers: Vec::new(),
            memories: Vec::new(),
            decoding_keys: Vec::new(),
            groups: Vec::new(),
            packets: FxHashMap::default(),
            rising: Rising::default(),
            on_air: Vec::new(),
            events: BinaryHeap::new(),
            now_ns: 0,
            totals: Totals::default(),
        }
    }

    fn slot(&self) -> i64 {
        self.now_ns / self.config.pool.standard.slot_ns()
    }

    fn at_slot(&mut self, slot: i64, event: Event) {
        let time_ns = slot * self.config.pool.standard.slot_ns();
        self.events.push(Reverse((time_ns, event)));
    }

    /// None if the station has left.
    fn scheduler(&mut self, station: u32) -> Option<(&mut Scheduler, Moment<'_>)> {
        let (slot, Seat { group, member }) = (self.slot(), self.links.seating.seat(station)?);
        let listeners = &mut self.groups[group];
        listeners.advance(slot, &mut self.memories);
        let memory = &mut self.memories[station as usize];
        listeners.rssi.copy_to(member, slot, &mut memory.rssi);
        let moment = Moment {
            cbr: listeners.cbr(member, &self.config),
            config: &self.config,
            sensing: Sensing::new(memory, &listeners.reservations, member),
            slot,
            totals: &mut self.totals,
        };
        Some((&mut self.schedulers[station as usize], moment))
    }

    /// Returns a report if the frame is dropped.
    fn enqueue(&mut self, station: u32, frame: Frame) -> Option<Report> {
        let dropped = Some(self.released(frame.id, 0, true));
        let Some((scheduler, mut moment)) = self.scheduler(station) else {
            return dropped;
        };
        let Some(blocks) = scheduler.schedule(frame, &mut moment).map(<[_]>::to_vec) else {
            return dropped;
        };
        self.packets
            .insert(frame.id, Packet::new(frame.recipient, blocks.len()));
        for block in blocks {
            self.book(station, block.placement, block.fresh);
        }
        None
    }

    fn book(&mut self, station: u32, placement: Placement, fresh: bool) {
        for resource in placement.resources() {
            self.at_slot(resource.slot, Event::Transmit { station });
        }
        let (scheduling, first_slot) = (&self.config.scheduling, placement.first.slot);
        let last_chance_slot = first_slot - scheduling.window_slots.start();
        let reevaluates = scheduling.sensing && self.config.pool.standard != Standard::Lte;
        if reevaluates && fresh && last_chance_slot > self.slot() {
            self.at_slot(
                last_chance_slot,
                Event::Reevaluate {
                    station,
                    first_slot,
                },
            );
        }
    }

    fn transmit(&mut self, sender: u32) -> Option<Report> {
        let slot = self.slot();
        let blocks = &mut self.schedulers[sender as usize].blocks;
        let (place, resource) = blocks.iter().enumerate().find_map(|(place, block)| {
            Some((place, block.placement.resources().find(|r| r.slot == slot)?))
        })?;
        // A block that moved may have been booked twice for one slot.
        if !self.memories[sender as usize].send(slot) {
            return None;
        }
        let block = blocks[place];
        if slot == block.placement.last_slot() {
            blocks.remove(place);
        }
        let last = blocks.iter().all(|other| other.frame != block.frame);
        if self.on_air.is_empty() {
            self.at_slot(slot + 1, Event::EndSlot);
        }
        self.on_air.push(Transmission {
            sender,
            block,
            resource,
            progress: None,
        });
        Some(self.released(block.frame, self.config.pool.standard.slot_ns(), last))
    }

    fn released(&self, frame: u64, airtime_ns: i64, last: bool) -> Report {
        Report::Released {
            time_ns: self.now_ns,
            frame,
            airtime_ns,
            last,
        }
    }

    fn end_slot(&mut self) {
        if let Some(regrouping) = self.links.seating.settle() {
            self.regroup(&regrouping);
        }
        for transmission in &mut self.on_air {
            // The packet is gone if its sender left with a part of it unsent.
            let packet = self.packets.get_mut(&transmission.block.frame);
            let first_slot = transmission.block.placement.first.slot;
            transmission.progress = packet.map(|packet| packet.take_first_copy(first_slot));
        }
        self.air.carry(
            &self.config,
            &mut self.on_air,
            &mut self.links,
            &mut self.groups,
            &mut self.memories,
        );
        for transmission in self.on_air.drain(..) {
            let (frame, placement) = (transmission.block.frame, transmission.block.placement);
            let Some((packet, progress)) = self.packets.get_mut(&frame).zip(transmission.progress)
            else {
                continue;
            };
            if transmission.resource.slot < placement.last_slot() {
                packet.first_copies.push((placement.first.slot, progress));
            } else if packet.end_block(&progress, &self.links.seating, &mut self.rising) {
                let time_ns = self.now_ns + self.config.delivery_delay_ns;
                self.events
                    .push(Reverse((time_ns, Event::Deliver { frame })));
            }
        }
    }

    fn regroup(&mut self, regrouping: &Regrouping) {
        let (slot, mut old) = (
            self.on_air[0].resource.slot,
            std::mem::take(&mut self.groups),
        );
        for listeners in &mut old {
            listeners.advance(slot, &mut self.memories);
        }
        let gather = |transfers: &Vec<_>| Listeners::gather(&self.config, slot, &old, transfers);
        self.groups = regrouping.iter().map(gather).collect();
        let mut transfers_from = vec![Vec::new(); old.len()];
        for transfer in regrouping.iter().flatten() {
            transfers_from[transfer.from].push(transfer);
        }
        for packet in self.packets.values_mut() {
            packet.regroup(&transfers_from);
        }
    }

    fn deliver(&mut self, frame: u64) -> Report {
        let packet = self
            .packets
            .remove(&frame)
            .expect("a frame is delivered once");
        let mut receivers = packet.into_receivers();
        receivers.retain(|&station| self.links.seating.seat(station).is_some());
        Report::Received {
            time_ns: self.now_ns,
            frame,
            receivers,
        }
    }

    fn handle(&mut self, event: Event) -> Option<Report> {
        match event {
            Event::EndSlot => self.end_slot(),
            Event::Deliver { frame } => return Some(self.deliver(frame)),
            Event::Transmit { station } => return self.transmit(station),
            Event::Reevaluate {
                station,
                first_slot,
            } => {
                let (scheduler, moment) = self.scheduler(station)?;
                let moved = scheduler.reevaluate(first_slot, &moment)?;
                self.book(station, moved, true);
            }
            Event::RenewGrants {
                station,
                period_slots,
            } => {
                if self.links.seating.seat(station).is_some() {
                    self.schedulers[station as usize].renew_grants(period_slots);
                }
            }
            Event::Enqueue { station, frame } => return self.enqueue(station, frame),
        }
        None
    }
}

impl AccessLayer for Sidelink {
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
        let (config, slot) = (&self.config, self.slot());
        let Seat { group, member } = self.links.join(station, position, seeds.fading);
        let memory = Memory::new(&config.pool, slot);
        if let Some(old) = self.memories.get_mut(station as usize) {
            *old = memory;
        } else {
            let [mac, mut decoding] = [seeds.backoff, seeds.decoding].map(Stream::seed_from_u64);
            self.memories.push(memory);
            self.decoding_keys.push(Key::draw(&mut decoding));
            self.schedulers
                .push(Scheduler::new(mac, config.scheduling.grants));
        }
        self.groups
            .resize_with(group + 1, || Listeners::new(config, slot));
        self.groups[group].join(member, station, self.decoding_keys[station as usize]);
    }

    fn leave(&mut self, station: u32) -> Vec<u64> {
        if let Some(seat) = self.links.seating.seat(station) {
            self.groups[seat.group].leave(seat.member);
        }
        self.links.seating.remove(station);
        // That frees what it remembered.
        self.memories[station as usize] = Memory::default();
        let scheduler = &mut self.schedulers[station as usize];
        let mut frames: Vec<_> = scheduler.blocks.iter().map(|block| block.frame).collect();
        scheduler.reset();
        frames.retain(|frame| self.packets.remove(frame).is_some());
        frames
    }

    fn place(&mut self, station: u32, x: f64, y: f64) {
        self.links.seating.place(station, x, y);
    }

    fn sense(&mut self, station: u32) -> Counters {
        let slot = self.slot();
        let seat = self.links.seating.seat(station);
        seat.map_or_else(Counters::default, |Seat { group, member }| {
            self.groups[group].report(member, &self.config, slot)
        })
    }

    fn send(&mut self, time_ns: i64, station: u32, frame: Frame) {
        assert!(time_ns > self.now_ns, "time never goes back");
        self.events
            .push(Reverse((time_ns, Event::Enqueue { station, frame })));
    }

    fn renew_grants(&mut self, time_ns: i64, station: u32, period_ns: i64) {
        assert!(time_ns > self.now_ns, "time never goes back");
        let period_slots = period_ns / self.config.pool.standard.slot_ns();
        let event = Event::RenewGrants {
            station,
            period_slots,
        };
        self.events.push(Reverse((time_ns, event)));
    }

    fn next_report(&mut self, until_ns: i64) -> Option<Report> {
        assert!(until_ns >= self.now_ns, "time never goes back");
        while let Some(&Reverse((time_ns, event))) = self.events.peek()
            && time_ns <= until_ns
        {
            self.events.pop();
            self.now_ns = time_ns;
            if let Some(report) = self.handle(event) {
                return Some(report);
            }
        }
        self.now_ns = until_ns;
        None
    }

    fn scheduling_totals(&self) -> Option<Totals> {
        Some(self.totals)
    }
}
