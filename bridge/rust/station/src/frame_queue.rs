//! Follows each message from the MAC's queue until its last frame is accounted for.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A station and an access category.
pub type Queue = (u32, u8);

/// The receivers that a message in flight is counted for. Legacy stations need not wait for frames
/// that hold only post-quantum fields, so such a message lands twice: for them, and for the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    All,
    Legacy,
    Pqc,
}

impl Audience {
    #[inline]
    pub fn includes(self, pqc: bool) -> bool {
        self == Self::All || (self == Self::Pqc) == pqc
    }
}

#[derive(Clone)]
pub struct InFlight<M> {
    pub message: M,
    pub audience: Audience,
    /// The first frame that legacy stations do not need, and what became of those before it.
    for_legacy: Option<(i64, Box<Self>)>,
    queue: Queue,
    pub frames_left: usize,
    pub frames_aired: i64,
    pub airtime_ns: i64,
    /// When its latest frame went on air.
    pub aired_ns: i64,
    /// Those who got every frame so far, in rising order. None before the first.
    pub receivers: Option<Vec<u32>>,
    /// No other frame was on air at the same time.
    pub clear: bool,
    pub dropped: bool,
}

impl<M> InFlight<M> {
    /// Notes what became of a frame, for legacy stations too if they need it.
    fn note(&mut self, frame: i64, change: impl Fn(&mut Self)) {
        if let Some((end, for_legacy)) = &mut self.for_legacy
            && frame < *end
        {
            change(for_legacy);
        }
        change(self);
    }
}

/// The engine named a frame that is not in flight, or released one twice.
#[derive(Debug, PartialEq)]
pub struct UnknownFrame(pub i64);

/// The message, if that was the last of it.
pub type Reassembly<M> = Result<Option<Box<InFlight<M>>>, UnknownFrame>;

pub struct FrameQueue<M> {
    next_frame: i64,
    /// By the id of their first frame.
    flights: FxHashMap<i64, Box<InFlight<M>>>,
    first_frames: FxHashMap<i64, i64>,
    queued: FxHashMap<Queue, usize>,
    queue_limit: usize,
    /// A message of which the last report completed all that legacy stations need.
    pub landed_for_legacy: Option<Box<InFlight<M>>>,
    pub full_queues: usize,
    /// The flight whose frame on air ends last, and when.
    latest: (i64, i64),
    pub frames_sent: u64,
    pub frames_received: u64,
    pub frames_dropped: u64,
}

impl<M> FrameQueue<M> {
    pub fn new(queue_limit: usize) -> Self {
        Self {
            next_frame: 0,
            flights: FxHashMap::default(),
            first_frames: FxHashMap::default(),
            queued: FxHashMap::default(),
            queue_limit,
            landed_for_legacy: None,
            full_queues: 0,
            latest: (0, 0),
            frames_sent: 0,
            frames_received: 0,
            frames_dropped: 0,
        }
    }

    pub fn queued_frames(&self, queue: Queue) -> usize {
        self.queued.get(&queue).copied().unwrap_or(0)
    }

    /// Returns the ids of the message's frames.
    pub fn send(&mut self, message: M, queue: Queue, frames: usize) -> Range<i64> {
        let ids = self.next_frame..self.next_frame + frames as i64;
        self.next_frame = ids.end;
        self.first_frames
            .extend(ids.clone().map(|frame| (frame, ids.start)));
        let flight = InFlight {
            message,
            audience: Audience::All,
            for_legacy: None,
            queue,
            frames_left: frames,
            frames_aired: 0,
            airtime_ns: 0,
            aired_ns: 0,
            receivers: None,
            clear: true,
            dropped: false,
        };
        self.flights.insert(ids.start, Box::new(flight));
        let queued = self.queued.entry(queue).or_insert(0);
        self.full_queues +=
            usize::from(*queued < self.queue_limit && self.queue_limit <= *queued + frames);
        *queued += frames;
        ids
    }

    /// Legacy stations need only so many frames of the message that was just sent from `first`.
    pub fn shorten_for_legacy(&mut self, first: i64, frames: usize) -> Result<(), UnknownFrame>
    where
        M: Clone,
    {
        let (_, flight) = self.flight(first)?;
        let mut for_legacy = Box::new(flight.clone());
        (for_legacy.audience, for_legacy.frames_left) = (Audience::Legacy, frames);
        flight.for_legacy = Some((first + frames as i64, for_legacy));
        Ok(())
    }

    /// An airtime of 0 means that the frame was dropped. Only the `last` part leaves the queue.
    pub fn released(
        &mut self,
        time_ns: i64,
        frame: i64,
        airtime_ns: i64,
        last: bool,
    ) -> Reassembly<M> {
        let (latest, latest_end_ns) = self.latest;
        let overlaps = airtime_ns != 0 && time_ns < latest_end_ns;
        let (id, flight) = self.flight(frame)?;
        let queue = flight.queue;
        flight.clear &= !overlaps;
        flight.note(frame, |flight| {
            if airtime_ns == 0 {
                (flight.dropped, flight.receivers) = (true, Some(Vec::new()));
            } else {
                flight.frames_aired += 1;
                flight.airtime_ns += airtime_ns;
                flight.aired_ns = time_ns;
            }
        });
        if last {
            self.dequeue(queue).ok_or(UnknownFrame(frame))?;
        }
        if airtime_ns == 0 {
            self.frames_dropped += 1;
            return self.close(frame);
        }
        self.frames_sent += 1;
        // Of the frames still on air, any but the one that ends last has been marked already.
        if overlaps && let Some(other) = self.flights.get_mut(&latest) {
            other.clear = false;
        }
        if time_ns + airtime_ns > latest_end_ns {
            self.latest = (id, time_ns + airtime_ns);
        }
        Ok(None)
    }

    /// One lost fragment loses the message. `decodings` is the frame's share of `frames_received`.
    pub fn received(&mut self, frame: i64, receivers: &[u32], decodings: u64) -> Reassembly<M> {
        let (_, flight) = self.flight(frame)?;
        flight.note(frame, |flight| match &mut flight.receivers {
            Some(so_far) => so_far.retain(|station| receivers.binary_search(station).is_ok()),
            none => *none = Some(receivers.to_vec()),
        });
        self.frames_received += decodings;
        self.close(frame)
    }

    /// In no particular order.
    pub fn in_flight(&self) -> impl Iterator<Item = &InFlight<M>> {
        self.flights.values().map(Box::as_ref)
    }

    /// Gives up the messages still in flight, the oldest first.
    pub fn abandon(&mut self) -> impl Iterator<Item = Box<InFlight<M>>> + use<M> {
        self.first_frames.clear();
        let mut flights: Vec<_> = self.flights.drain().collect();
        flights.sort_unstable_by_key(|(id, _)| *id);
        flights.into_iter().map(|(_, flight)| flight)
    }

    fn flight(&mut self, frame: i64) -> Result<(i64, &mut InFlight<M>), UnknownFrame> {
        let id = *self.first_frames.get(&frame).ok_or(UnknownFrame(frame))?;
        Ok((id, self.flights.get_mut(&id).ok_or(UnknownFrame(frame))?))
    }

    fn dequeue(&mut self, queue: Queue) -> Option<()> {
        let queued = self.queued.remove(&queue)?;
        if queued > 1 {
            self.queued.insert(queue, queued - 1);
        }
        self.full_queues -= usize::from(queued == self.queue_limit);
        Some(())
    }

    fn close(&mut self, frame: i64) -> Reassembly<M> {
        let (id, flight) = self.flight(frame)?;
        flight.note(frame, |flight| flight.frames_left -= 1);
        let landed = flight.frames_left == 0;
        let early = (flight.for_legacy).take_if(|(_, for_legacy)| for_legacy.frames_left == 0);
        if let Some((_, mut for_legacy)) = early {
            (flight.audience, for_legacy.clear) = (Audience::Pqc, flight.clear);
            self.landed_for_legacy = Some(for_legacy);
        }
        self.first_frames.remove(&frame);
        Ok(landed.then(|| self.flights.remove(&id)).flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_those_who_got_every_fragment_have_the_message() {
        let mut link = FrameQueue::new(2);
        assert_eq!(link.send((), (0, 1), 2), 0..2);
        assert_eq!(link.full_queues, 1);
        link.released(10, 0, 5, true).unwrap();
        assert_eq!((link.full_queues, link.queued_frames((0, 1))), (0, 1));
        assert!(link.received(0, &[1, 2, 4], 3).unwrap().is_none());
        link.released(20, 1, 5, true).unwrap();
        let flight = link.received(1, &[2, 3, 4], 3).unwrap().unwrap();
        assert_eq!(
            (flight.receivers, flight.airtime_ns),
            (Some(vec![2, 4]), 10)
        );
        assert_eq!(link.received(1, &[], 0).err(), Some(UnknownFrame(1)));
    }

    #[test]
    fn legacy_stations_have_the_message_whatever_becomes_of_the_later_frames() {
        let mut link = FrameQueue::new(4);
        link.send((), (0, 1), 3);
        link.shorten_for_legacy(0, 1).unwrap();
        link.released(10, 0, 5, true).unwrap();
        link.released(11, 1, 0, true).unwrap();
        assert!(link.landed_for_legacy.is_none());
        assert!(link.received(0, &[1, 2], 2).unwrap().is_none());
        let early = link.landed_for_legacy.take().unwrap();
        assert_eq!((early.audience, early.dropped), (Audience::Legacy, false));
        assert_eq!(early.receivers, Some(vec![1, 2]));
        let rest = link.abandon().next().unwrap();
        assert_eq!((rest.audience, rest.dropped), (Audience::Pqc, true));
    }

    #[test]
    fn a_message_is_clear_unless_another_shared_the_air() {
        let mut link = FrameQueue::new(8);
        for (frame, (time_ns, airtime_ns)) in (0..).zip([(0, 100), (10, 5), (99, 5), (104, 5)]) {
            link.send((), (frame as u32, 0), 1);
            link.released(time_ns, frame, airtime_ns, true).unwrap();
        }
        let clear: Vec<_> = link.abandon().map(|flight| flight.clear).collect();
        assert_eq!(clear, [false, false, false, true]);
    }
}
