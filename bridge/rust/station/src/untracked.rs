//! Why a receiver was not tracking a neighbour.
//!
//! Each untracked instant is blamed on the oldest message that is young enough to track the
//! neighbour, as that one has had the most time to get through. The cause is where it stood at that
//! instant. If the neighbour made no such message, it withheld one.

use std::{collections::VecDeque, ops::Range};

use strum::VariantNames;

use crate::{
    NEVER,
    delivery::{Message, Proof, Status, Verdict},
    frame_queue::Audience,
    tally::Count,
    tracking::{ANY, LONGEST_WINDOW_NS},
};

/// Python knows each by its name in `tables.UNTRACKED_CAUSES`.
#[derive(Clone, Copy, PartialEq, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Withheld,
    Sender,
    Access,
    Channel,
    Certificate,
    Receiver,
    Check,
    Waiting,
    Classical,
}
pub const CAUSES: usize = Cause::VARIANTS.len();

/// What kept one receiver from quantum-safe trust in a message, once its processor had finished.
struct Outcome {
    receiver: u32,
    cause: Cause,
    done_ns: i64,
}

struct Sent {
    audience: Audience,
    made_ns: i64,
    ready_ns: i64,
    /// NEVER while it is on its way.
    arrived_ns: i64,
    /// The causes until `ready_ns`, and at stations that did not receive it.
    held_by: Cause,
    missed_as: Cause,
    /// In rising order of receiver.
    outcomes: Vec<Outcome>,
}

impl Sent {
    fn new(message: &Message, arrived_ns: i64, outcomes: Vec<Outcome>) -> Self {
        Self {
            audience: message.audience,
            made_ns: message.made_ns,
            ready_ns: message.ready_ns,
            arrived_ns,
            // A sender waits behind the checks of what it received, which is the receiving side's.
            held_by: match 2 * message.signing_ns >= message.ready_ns - message.made_ns {
                true => Cause::Sender,
                false => Cause::Receiver,
            },
            missed_as: match message.missed_as {
                Count::FailedSender => Cause::Sender,
                Count::FailedReceiver => Cause::Receiver,
                Count::FailedAccess => Cause::Access,
                _ => Cause::Channel,
            },
            outcomes,
        }
    }

    /// Each stage that the message passes on its way to this receiver, and when that stage ends.
    fn stages(&self, receiver: u32, kind: usize) -> [(Cause, i64); 5] {
        let place = (self.outcomes).binary_search_by_key(&receiver, |each| each.receiver);
        let (cause, done_ns) = match place.map(|place| &self.outcomes[place]) {
            // It was trusted, but from so far away that the neighbour table did not keep it.
            Ok(heard) if kind == ANY && heard.cause == Cause::Classical => {
                (Cause::Channel, heard.done_ns)
            }
            Ok(heard) => (heard.cause, heard.done_ns),
            Err(_) => (self.missed_as, 0),
        };
        [
            (Cause::Withheld, self.made_ns),
            (self.held_by, self.ready_ns),
            (Cause::Access, self.arrived_ns),
            (Cause::Receiver, done_ns),
            (cause, NEVER),
        ]
    }
}

/// One sender's recent broadcasts, in the order of their making.
#[derive(Default)]
pub struct RecentMessages(VecDeque<Sent>);

impl RecentMessages {
    /// Notes a message that has been made and has not yet arrived. It may be noted again.
    pub fn add_on_its_way(&mut self, message: &Message) {
        self.put(Sent::new(message, NEVER, Vec::new()));
    }

    /// `has_proof` says that some scheme of the run gives quantum-safe proof.
    pub fn add(
        &mut self,
        message: &Message,
        receivers: &[u32],
        reception: impl Fn(usize) -> Verdict,
        has_proof: bool,
    ) {
        let outcome = |(index, &receiver)| {
            let heard = reception(index);
            Outcome {
                receiver,
                cause: cause_of(heard, message.proof),
                done_ns: heard.done_ns,
            }
        };
        let outcomes = || receivers.iter().enumerate().map(outcome);
        // Those who trusted it as it arrived, and can want no more of it, have nothing to explain.
        let is_plain =
            |each: Outcome| each.cause == Cause::Classical && each.done_ns <= message.arrived_ns;
        let outcomes = match !has_proof && outcomes().all(is_plain) {
            true => Vec::new(),
            false => outcomes().collect(),
        };
        self.put(Sent::new(message, message.arrived_ns, outcomes));
    }

    fn put(&mut self, sent: Sent) {
        // What legacy stations had early stands after the entry for the rest of that message.
        let order = |each: &Sent| (each.made_ns, each.audience == Audience::Legacy);
        let place = self.0.partition_point(|each| order(each) < order(&sent));
        match self.0.get_mut(place) {
            Some(same) if order(same) == order(&sent) && same.arrived_ns == NEVER => *same = sent,
            _ => self.0.insert(place, sent),
        }
    }

    /// Drops those that are too old to track their sender from `now_ns` on.
    pub fn expire(&mut self, now_ns: i64) {
        let is_old = |each: &Sent| each.made_ns + LONGEST_WINDOW_NS <= now_ns;
        self.0.drain(..self.0.partition_point(is_old));
    }

    /// Shares an untracked span out among its causes. `blamed` gets each, with its nanoseconds.
    pub fn blame(
        &self,
        (receiver, pqc): (u32, bool),
        kind: usize,
        untracked_ns: Range<i64>,
        window_ns: i64,
        mut blamed: impl FnMut(Cause, i64),
    ) {
        let (mut from_ns, to_ns) = (untracked_ns.start, untracked_ns.end);
        let first = (self.0).partition_point(|each| each.made_ns + window_ns <= from_ns);
        let recent = (self.0.range(first..)).take_while(|each| each.made_ns < to_ns);
        for sent in recent.filter(|each| each.audience.includes(pqc)) {
            let too_old_ns = to_ns.min(sent.made_ns + window_ns);
            for (cause, until_ns) in sent.stages(receiver, kind) {
                let until_ns = until_ns.min(too_old_ns);
                if from_ns < until_ns {
                    blamed(cause, until_ns - from_ns);
                    from_ns = until_ns;
                }
            }
            if from_ns == to_ns {
                return;
            }
        }
        blamed(Cause::Withheld, to_ns - from_ns);
    }
}

#[inline]
pub(crate) fn cause_of(heard: Verdict, proof: Proof) -> Cause {
    match heard.status {
        Status::Accepted if proof == Proof::Later => Cause::Waiting,
        Status::Accepted => Cause::Classical,
        Status::Pending => Cause::Waiting,
        Status::NoCertificate if heard.certificate_dropped => Cause::Receiver,
        Status::NoCertificate => Cause::Certificate,
        Status::Dropped => Cause::Receiver,
        Status::Rejected | Status::Revoked | Status::Stale | Status::Duplicate => Cause::Check,
    }
}
