//! One station's MAC: it cuts a packet into blocks, and gives each its slots and subchannels.

use std::ops::RangeInclusive;

use super::config::{Config, Oversize};
use super::grant::{Grant, Placement, Process, Resource, capacity_bytes};
use super::occupancy::{Allowance, Occupancy};
use super::pool::{Format, SEGMENT_HEADER_BYTES};
use super::selection::Request;
use super::sensing::Sensing;
use super::totals::Totals;
use crate::{Frame, Stream};

/// A grant that goes unused for this long is dropped (TS 38.321, 5.22.1.2).
const IDLE_MS: i64 = 1000;

/// A transport block that has its place.
#[derive(Clone, Copy)]
pub struct Block {
    pub frame: u64,
    pub format: Format,
    pub placement: Placement,
    /// Its SCI says that the same resources are taken again this much later.
    pub period_slots: Option<i64>,
    /// Its resources were selected for it, so no SCI has announced them.
    pub fresh: bool,
    payload_bytes: u32,
    process: Option<usize>,
    deadline_slot: i64,
}

/// What a scheduler knows as it decides.
pub struct Moment<'a> {
    pub config: &'a Config,
    pub sensing: Sensing<'a>,
    pub slot: i64,
    pub cbr: f64,
    pub totals: &'a mut Totals,
}

impl Moment<'_> {
    /// The slots in which a packet may go.
    fn window(&self) -> RangeInclusive<i64> {
        let after = &self.config.scheduling.window_slots;
        self.slot + after.start()..=self.slot + after.end()
    }

    /// The part of the window from which new resources are picked at the present load.
    fn window_at_load(&self) -> RangeInclusive<i64> {
        let (start, end) = self.window().into_inner();
        let mut ends = self.config.scheduling.window_ends.iter();
        let at_load = ends.find(|(up_to, _)| self.cbr <= *up_to);
        start..=at_load.map_or(end, |(_, after)| end.min(self.slot + after))
    }

    fn narrowest(&self, bytes: u32) -> Format {
        let format = self.config.pool.narrowest(bytes);
        format.expect("a segment fits a block")
    }
}

pub struct Scheduler {
    stream: Stream,
    processes: Vec<Process>,
    /// What rate control has asked for. The configured period holds if it is longer.
    asked_period_slots: i64,
    /// Blocks with a copy still to go.
    pub blocks: Vec<Block>,
    occupancy: Occupancy,
}

impl Scheduler {
    pub fn new(stream: Stream, grants: usize) -> Self {
        Self {
            stream,
            processes: (0..grants).map(|_| Process::default()).collect(),
            asked_period_slots: 0,
            blocks: Vec::new(),
            occupancy: Occupancy::default(),
        }
    }

    /// Forgets all but its random stream.
    pub fn reset(&mut self) {
        *self = Self::new(self.stream.clone(), self.processes.len());
    }

    /// Gives up every grant. New ones have this period.
    pub fn renew_grants(&mut self, period_slots: i64) {
        self.asked_period_slots = period_slots;
        self.processes.iter_mut().for_each(Process::release);
    }

    /// The frame's blocks, or None if it is dropped.
    pub fn schedule(&mut self, frame: Frame, at: &mut Moment) -> Option<&[Block]> {
        let (pool, scheduling) = (&at.config.pool, &at.config.scheduling);
        at.totals.packets += 1;
        let most_bytes = match scheduling.segmentation {
            true => pool.standard.largest_packet_bytes(),
            false => pool.largest_block_bytes(),
        };
        if frame.length_bytes > most_bytes {
            at.totals.too_large += 1;
            return None;
        }
        let segments = pool.segment_bytes(frame.length_bytes);
        let least = segments
            .iter()
            .map(|&bytes| u32::from(at.narrowest(bytes).subchannels));
        let Some(mut allowance) = self
            .occupancy
            .allow(at.config, at.slot, at.cbr, least.sum())
        else {
            at.totals.over_limit += 1;
            return None;
        };

        let periodic = frame.category == scheduling.periodic_category && frame.recipient.is_none();
        let period = scheduling.period_slots.filter(|_| periodic);
        let period = period.map(|least| least.max(self.asked_period_slots));
        let earlier = self.blocks.len();
        for bytes in segments {
            let due = |period| {
                self.processes
                    .iter()
                    .position(|p| p.is_due(at.slot, period))
            };
            let placed = match period.zip(period.and_then(due)) {
                Some(grant) => self.on_grant(frame.id, bytes, grant, &mut allowance, at),
                None => self.one_shot(frame.id, bytes, &allowance, at),
            };
            if placed.is_none() {
                self.blocks.truncate(earlier);
                at.totals.no_slot += 1;
                return None;
            }
        }

        let blocks = &self.blocks[earlier..];
        for block in blocks {
            self.occupancy.add(block.placement);
            let totals = &mut *at.totals;
            totals.one_shots += u64::from(block.process.is_none());
            totals.segments += u64::from(blocks.len() > 1);
            totals.block_bytes += u64::from(block.format.bytes);
            totals.padding_bytes += u64::from(block.format.bytes - block.payload_bytes);
            totals.repeats_dropped += u64::from(scheduling.repeat && !allowance.repeat);
        }
        Some(blocks)
    }

    fn one_shot(
        &mut self,
        frame: u64,
        bytes: u32,
        allowance: &Allowance,
        at: &Moment,
    ) -> Option<()> {
        let format = at.narrowest(bytes);
        let (placement, deadline_slot) = self.select(at, format, None, allowance.repeat)?;
        self.blocks.push(Block {
            frame,
            format,
            placement,
            period_slots: None,
            fresh: true,
            payload_bytes: bytes,
            process: None,
            deadline_slot,
        });
        Some(())
    }

    fn on_grant(
        &mut self,
        frame: u64,
        bytes: u32,
        (period, index): (i64, usize),
        allowance: &mut Allowance,
        at: &mut Moment,
    ) -> Option<()> {
        let (config, oversize) = (at.config, at.config.scheduling.oversize);
        self.processes[index].accept(at.slot, bytes);
        let held = self.usable_grant(index, bytes, at);
        let to_reserve = at.narrowest(self.processes[index].bytes_to_reserve(oversize));
        let (subchannels, capacity) = match &held {
            Some(grant) => (grant.next.subchannels, grant.capacity_bytes),
            None => (to_reserve.subchannels, capacity_bytes(config, to_reserve)),
        };

        let least = at.narrowest(bytes).subchannels;
        let rest_bytes = (bytes > capacity).then(|| bytes - capacity + SEGMENT_HEADER_BYTES);
        let fits = rest_bytes.is_none_or(|rest| {
            oversize == Oversize::Segment
                && rest < bytes
                && allowance
                    .spend((subchannels + at.narrowest(rest).subchannels).saturating_sub(least))
        });
        let fresh = held.is_none();
        if !fits || self.processes[index].interleaves(config, fresh, &mut self.stream) {
            self.processes[index].grant = held;
            return self.one_shot(frame, bytes, allowance, at);
        }

        let mut grant = match held {
            Some(grant) => grant,
            None => self.select_grant(index, to_reserve, period, at)?,
        };
        let payload_bytes = bytes.min(capacity);
        let mut format = at.narrowest(payload_bytes);
        if config.scheduling.fill_grant && allowance.spend(subchannels - format.subchannels) {
            let mut fitting = config.pool.fitting(payload_bytes);
            format = fitting
                .find(|f| f.subchannels == subchannels)
                .unwrap_or(format);
        }
        let placement = Placement {
            subchannels: format.subchannels,
            first: grant.next.first,
            repeat: grant.next.repeat.filter(|_| allowance.repeat),
        };
        let reserves = grant.take(config, &mut self.stream);
        self.processes[index].grant = reserves.then_some(grant);
        self.blocks.push(Block {
            frame,
            format,
            placement,
            period_slots: reserves.then_some(period),
            fresh,
            payload_bytes,
            process: Some(index),
            deadline_slot: placement.last_slot().max(*at.window_at_load().end()),
        });
        rest_bytes.map_or(Some(()), |rest| self.one_shot(frame, rest, allowance, at))
    }

    /// Takes the process's grant, unless it has lapsed, comes too late, or must grow.
    fn usable_grant(&mut self, index: usize, bytes: u32, at: &mut Moment) -> Option<Grant> {
        let mut grant = self.processes[index].grant.take()?;
        grant.skip_to(*at.window().start());
        if has_lapsed(&grant, at) || grant.next.last_slot() > *at.window().end() {
            return None;
        }
        let stays = matches!(
            at.config.scheduling.oversize,
            Oversize::OneShot | Oversize::Segment
        );
        if bytes > grant.capacity_bytes && !stays {
            at.totals.size_reselections += 1;
            return None;
        }
        Some(grant)
    }

    fn select_grant(
        &mut self,
        index: usize,
        format: Format,
        period: i64,
        at: &mut Moment,
    ) -> Option<Grant> {
        let (placement, _) = self.select(at, format, Some(period), at.config.scheduling.repeat)?;
        let had_grant = std::mem::replace(&mut self.processes[index].had_grant, true);
        at.totals.reselections += u64::from(had_grant);
        let listened_slots = at.slot - at.sensing.joined_slot();
        Some(Grant::new(
            at.config,
            placement,
            period,
            format,
            listened_slots,
            &mut self.stream,
        ))
    }

    /// New resources, and the end of the window that they are from. That is the whole window only
    /// if the station has taken every slot of the part for the present load.
    fn select(
        &mut self,
        at: &Moment,
        format: Format,
        period_slots: Option<i64>,
        repeat: bool,
    ) -> Option<(Placement, i64)> {
        [at.window_at_load(), at.window()]
            .into_iter()
            .find_map(|window| {
                let end = *window.end();
                let request = self.request(at, window, format.subchannels, period_slots);
                Some((request.select(repeat, &mut self.stream)?, end))
            })
    }

    /// NR's re-evaluation, just before a fresh block's first slot (TS 38.321, 5.22.1.2a). If its
    /// resources have been reserved since it picked them, it picks again. Returns where it moved to.
    pub fn reevaluate(&mut self, first_slot: i64, at: &Moment) -> Option<Placement> {
        let is_it = |block: &Block| block.placement.first.slot == first_slot;
        let block = self.blocks.iter().copied().find(is_it)?;
        let grant = block
            .process
            .and_then(|index| self.processes[index].grant.as_ref());
        let held = grant.map_or(block.placement, |grant| {
            grant.next.later(-grant.period_slots)
        });
        if held.first != block.placement.first {
            return None; // The next packet is booked on the same grant already.
        }
        let window = first_slot..=block.deadline_slot;
        let mut request = self.request(at, window, held.subchannels, block.period_slots);
        request
            .taken_slots
            .retain(|&slot| held.resources().all(|own| own.slot != slot));
        let candidates = request.candidates();
        if held.resources().all(|own| candidates.contains(&own)) {
            return None;
        }
        let moved = request.select(held.repeat.is_some(), &mut self.stream)?;
        if let Some(grant) = block
            .process
            .and_then(|index| self.processes[index].grant.as_mut())
        {
            grant.next = moved.later(grant.period_slots);
        }
        let placement = &mut self.blocks.iter_mut().find(|block| is_it(block))?.placement;
        (placement.first, placement.repeat) = (moved.first, placement.repeat.and(moved.repeat));
        Some(*placement)
    }

    fn request<'a>(
        &self,
        at: &Moment<'a>,
        window: RangeInclusive<i64>,
        subchannels: u8,
        period_slots: Option<i64>,
    ) -> Request<'a> {
        let booked = self
            .blocks
            .iter()
            .flat_map(|block| block.placement.resources());
        let mut taken_slots: Vec<_> = booked.map(|resource| resource.slot).collect();
        let grants = self.processes.iter().filter_map(|each| each.grant.as_ref());
        for grant in grants.filter(|grant| !has_lapsed(grant, at)) {
            let after_start =
                |own: Resource| (own.slot - window.start()).rem_euclid(grant.period_slots);
            taken_slots.extend(
                grant
                    .next
                    .resources()
                    .map(|own| window.start() + after_start(own)),
            );
        }
        Request {
            config: at.config,
            sensing: at.sensing,
            now_slot: at.slot,
            window,
            subchannels,
            period_slots,
            taken_slots,
        }
    }
}

fn has_lapsed(grant: &Grant, at: &Moment) -> bool {
    at.slot - grant.last_used_slot > IDLE_MS * at.config.pool.standard.slots_a_ms()
}
