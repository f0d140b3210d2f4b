//! What a replay reads from the counters. `_native.pyi` names the cells of these rows.

use pqv2x_station::{
    conflicts::Conflict,
    journal::{Journal, Journey},
    neighbours::Neighbours,
    untracked::{CAUSES, Cause},
};
use strum::VariantNames;

pub type ConflictRow = (u32, u32, i64, i64, [i64; 2]);
pub type WarningRow = (u32, i64, Vec<(u32, [i64; 2])>);
type ReceptionRow = (u32, i64, &'static str, [i64; 2]);
pub type JourneyRow = (i64, u32, bool, i64, i64, [i64; 4], bool, Vec<ReceptionRow>);

const TRACKED: u8 = 1;
const FIRST_CAUSE: u8 = 2;
const _: () = assert!(FIRST_CAUSE as usize + CAUSES <= 16, "a state has four bits");

/// A row for each receiver, with a byte for each sender.
pub fn pair_states(neighbours: &Neighbours, receivers: &[u32], senders: &[u32]) -> Vec<u8> {
    let mut states = vec![0; receivers.len() * senders.len()];
    let state = |cause: Option<Cause>| cause.map_or(TRACKED, |cause| FIRST_CAUSE + cause as u8);
    neighbours.each_cause(receivers, senders, |row, column, [any, quantum_safe]| {
        states[row * senders.len() + column] = state(any) | state(quantum_safe) << 4;
    });
    states
}

pub fn conflict_row(each: &Conflict) -> ConflictRow {
    (
        each.receiver,
        each.sender,
        each.due_ns,
        each.needed_ns,
        each.lead_ns,
    )
}

pub fn journey_row(journal: &Journal, journey: &Journey) -> JourneyRow {
    let receptions = journal.receptions(journey).iter().map(|each| {
        let cause = Cause::VARIANTS[each.cause as usize];
        (each.receiver, each.checked_ns, cause, each.trusted_ns)
    });
    let times_ns = [
        journey.made_ns,
        journey.ready_ns,
        journey.aired_ns,
        journey.ended_ns,
    ];
    (
        journey.id,
        journey.sender,
        journey.warns,
        journey.size_bytes,
        journey.frames,
        times_ns,
        journey.dropped,
        receptions.collect(),
    )
}
