//! A frame from its scheduling to its delivery, and who has decoded its blocks.

use crate::group::{Each, GROUP_SIZE, Members, Transfer};
use crate::medium::Seating;
use crate::rising::Rising;

/// How far the members of one group have got with a block.
#[derive(Clone, Default)]
pub struct Attempts {
    /// Those that decoded one of its SCIs. The arrays mean nothing for the others.
    pub found: Members,
    /// Of those: the ones that have the block.
    pub decoded: Members,
    /// The SINR that each still lacks.
    pub missing_sinr: Each<f32>,
    /// The same, had there been no interference.
    pub missing_snr: Each<f32>,
    /// Where the group keeps what the first copy's SCI reserved.
    pub reservation: Option<usize>,
}

/// The attempts on one block.
#[derive(Default)]
pub struct Progress {
    /// In rising order.
    groups: Vec<usize>,
    attempts: Vec<Attempts>,
}

impl Progress {
    /// Makes room for so many groups in all.
    pub fn expect(&mut self, groups: usize) {
        let more = groups.saturating_sub(self.groups.len());
        self.groups.reserve(more);
        self.attempts.reserve(more);
    }

    #[inline]
    pub fn of(&mut self, group: usize) -> &mut Attempts {
        let place = self.groups.partition_point(|&other| other < group);
        if self.groups.get(place) != Some(&group) {
            self.groups.insert(place, group);
            self.attempts.insert(place, Attempts::default());
        }
        &mut self.attempts[place]
    }

    fn iter(&self) -> impl Iterator<Item = (usize, &Attempts)> {
        self.groups.iter().copied().zip(&self.attempts)
    }

    fn regroup(&mut self, transfers_from: &[Vec<&Transfer>]) {
        for (group, old) in std::mem::take(self).iter() {
            for transfer in &transfers_from[group] {
                let new = self.of(transfer.to);
                transfer.copy_members(old.found, &mut new.found);
                transfer.copy_members(old.decoded, &mut new.decoded);
                transfer.copy(&old.missing_sinr, &mut new.missing_sinr);
                transfer.copy(&old.missing_snr, &mut new.missing_snr);
            }
        }
    }
}

pub struct Packet {
    recipient: Option<u32>,
    /// Blocks whose last copy is still to be received.
    blocks_left: usize,
    /// By the slot of the first copy, for blocks whose repeat is still to come.
    pub first_copies: Vec<(i64, Progress)>,
    /// Those with every block so far, in rising order. None before the first.
    receivers: Option<Vec<u32>>,
}

impl Packet {
    pub fn new(recipient: Option<u32>, blocks: usize) -> Self {
        Self {
            recipient,
            blocks_left: blocks,
            first_copies: Vec::new(),
            receivers: None,
        }
    }

    pub fn take_first_copy(&mut self, slot: i64) -> Progress {
        let place = self
            .first_copies
            .iter()
            .position(|(first, _)| *first == slot);
        place.map_or_else(Progress::default, |place| {
            self.first_copies.swap_remove(place).1
        })
    }

    /// `transfers_from` is by old group.
    pub fn regroup(&mut self, transfers_from: &[Vec<&Transfer>]) {
        for (_, progress) in &mut self.first_copies {
            progress.regroup(transfers_from);
        }
    }

    /// One lost segment loses the packet. Returns whether that was its last block.
    pub fn end_block(
        &mut self,
        progress: &Progress,
        seating: &Seating,
        rising: &mut Rising,
    ) -> bool {
        let mut stations = Vec::with_capacity(progress.groups.len() * GROUP_SIZE);
        for (group, attempts) in progress.iter() {
            let group = seating.group(group);
            (attempts.decoded & group.present).list(&group.stations, &mut stations);
        }
        if let Some(recipient) = self.recipient {
            stations.retain(|&station| station == recipient);
        }
        if let Some(so_far) = &self.receivers {
            stations.retain(|station| so_far.binary_search(station).is_ok());
        }
        rising.sort(&mut stations);
        self.receivers = Some(stations);
        self.blocks_left -= 1;
        self.blocks_left == 0
    }

    pub fn into_receivers(self) -> Vec<u32> {
        self.receivers.unwrap_or_default()
    }
}
