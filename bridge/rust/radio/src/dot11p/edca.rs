//! Channel access outside a BSS (IEEE 802.11-2012, 9.19.2): four queues that count down in idle time.

use std::collections::VecDeque;

use rand::Rng;

use crate::{CATEGORIES, Frame, Stream};

const SLOT_NS: i64 = 13_000;
const SIFS_NS: i64 = 32_000;

// By category, lowest priority first: BK, BE, VI, VO (Table 8-106).
const AIFS_NS: [i64; CATEGORIES] = [aifs_ns(9), aifs_ns(6), aifs_ns(3), aifs_ns(2)];
const LEAST_WINDOW: [u16; CATEGORIES] = [15, 15, 7, 3];
const MOST_WINDOW: [u16; CATEGORIES] = [1023, 1023, 15, 7];

const fn aifs_ns(slots: i64) -> i64 {
    SIFS_NS + slots * SLOT_NS
}

/// Each category's idle slots still to wait. Every reception touches these, so they stand apart.
#[derive(Clone, Copy, Default)]
pub struct Backoff([u16; CATEGORIES]);

impl Backoff {
    pub fn is_over(self) -> bool {
        self.0 == [0; CATEGORIES]
    }

    /// The channel turned busy after this much idle time. Empty queues count down too.
    #[inline]
    pub fn count_down(&mut self, idle_ns: i64) {
        for (slots, aifs_ns) in self.0.iter_mut().zip(AIFS_NS) {
            if idle_ns >= aifs_ns {
                *slots = (i64::from(*slots) - 1 - (idle_ns - aifs_ns) / SLOT_NS).max(0) as u16;
            }
        }
    }
}

pub struct Queues {
    frames: [VecDeque<Frame>; CATEGORIES],
    /// When each queue last stopped being empty.
    filled_ns: [i64; CATEGORIES],
    window: [u16; CATEGORIES],
    /// The category of the latest transmission, and its end.
    last_sent: (usize, i64),
    stream: Stream,
}

impl Queues {
    pub fn new(stream: Stream) -> Self {
        Self {
            frames: Default::default(),
            filled_ns: [0; CATEGORIES],
            window: LEAST_WINDOW,
            last_sent: (0, 0),
            stream,
        }
    }

    /// Returns to the starting state, and gives up the waiting frames.
    pub fn reset(&mut self) -> impl Iterator<Item = Frame> + use<> {
        std::mem::replace(self, Self::new(self.stream.clone()))
            .frames
            .into_iter()
            .flatten()
    }

    pub fn push(&mut self, frame: Frame, now_ns: i64, busy: bool, backoff: &mut Backoff) {
        let category = usize::from(frame.category);
        if self.frames[category].is_empty() {
            self.filled_ns[category] = now_ns;
            // A category that is sending has already drawn for its next frame.
            let sending = self.last_sent.0 == category && now_ns < self.last_sent.1;
            if busy && !sending && backoff.0[category] == 0 {
                self.draw(category, backoff);
            }
        }
        self.frames[category].push_back(frame);
    }

    fn draw(&mut self, category: usize, backoff: &mut Backoff) {
        backoff.0[category] = self.stream.random_range(0..=self.window[category]);
    }

    fn category_due_ns(&self, category: usize, idle_from_ns: i64, backoff: Backoff) -> Option<i64> {
        self.frames[category].front()?;
        let grid_ns = idle_from_ns + AIFS_NS[category];
        let counted_ns = grid_ns + SLOT_NS * i64::from(backoff.0[category]);
        let filled_ns = self.filled_ns[category];
        Some(if counted_ns >= filled_ns {
            counted_ns
        } else {
            filled_ns + SLOT_NS - (filled_ns - grid_ns) % SLOT_NS
        })
    }

    /// When the next frame is due, if the channel stays idle from `idle_from_ns`.
    pub fn due_ns(&self, idle_from_ns: i64, backoff: Backoff) -> Option<i64> {
        (0..CATEGORIES)
            .filter_map(|category| self.category_due_ns(category, idle_from_ns, backoff))
            .min()
    }

    /// Takes the frame that is due at `now_ns`. `ends_ns` tells when it will have been sent.
    pub fn take(
        &mut self,
        now_ns: i64,
        idle_from_ns: i64,
        backoff: &mut Backoff,
        ends_ns: impl Fn(Frame) -> i64,
    ) -> Frame {
        let due: [bool; CATEGORIES] = std::array::from_fn(|category| {
            self.category_due_ns(category, idle_from_ns, *backoff) == Some(now_ns)
        });
        let winner = due.iter().rposition(|&due| due).expect("a frame is due");
        backoff.count_down(now_ns - idle_from_ns);
        for loser in (0..winner).filter(|&category| due[category]) {
            self.window[loser] = (2 * self.window[loser] + 1).min(MOST_WINDOW[loser]);
            self.draw(loser, backoff);
        }
        self.window[winner] = LEAST_WINDOW[winner];
        self.draw(winner, backoff);
        let frame = self.frames[winner]
            .pop_front()
            .expect("a due queue holds a frame");
        self.last_sent = (winner, ends_ns(frame));
        frame
    }
}
