//! Random draws for a whole group at once.
//!
//! A draw is a hash of two keys: a receiver's, and a frame's or a sender's. So it needs no state,
//! and does not depend on which other draws were made.

use rand::RngCore;

use crate::Stream;
use crate::group::{Each, Transfer, each};

/// 2^32 over the golden ratio, whose multiples lie far apart.
const SPACING: u32 = 0x9e37_79b9;

#[derive(Clone, Copy)]
pub struct Key([u32; 2]);

impl Key {
    pub fn draw(stream: &mut Stream) -> Self {
        let bits = stream.next_u64();
        Self([bits as u32, (bits >> 32) as u32])
    }
}

/// Keeps apart the draws from one pair of keys.
#[derive(Clone, Copy)]
pub enum Purpose {
    Shadowing,
    Sight,
    Blockage,
    Fading,
    Decoding,
}

const PURPOSES: u32 = Purpose::Decoding as u32 + 1;

/// The keys of a group's members.
#[derive(Clone, Default)]
pub struct Keys([Each<u32>; 2]);

impl Keys {
    pub fn set(&mut self, member: usize, key: Key) {
        [self.0[0][member], self.0[1][member]] = key.0;
    }

    pub fn take_over(&mut self, old: &Self, transfer: &Transfer) {
        for (old, new) in old.0.iter().zip(&mut self.0) {
            transfer.copy(old, new);
        }
    }

    #[inline(always)]
    pub fn draw(&self, other: Key, purpose: Purpose) -> Each<u32> {
        self.draw_held(other, purpose, Holds::default())
    }

    /// Draws that are the same if the two keys change places, and until `holds` has risen by 1. So
    /// nothing need be kept for each pair of stations. Pairs change at different moments.
    #[inline(always)]
    pub fn draw_held(&self, other: Key, purpose: Purpose, holds: Holds) -> Each<u32> {
        each(|member| {
            let [first, second] =
                [0, 1].map(|half| self.0[half][member].wrapping_add(other.0[half]));
            let turn = holds.whole.wrapping_add(u32::from(second < holds.part));
            let index = turn.wrapping_mul(PURPOSES).wrapping_add(purpose as u32);
            mix(mix(first.wrapping_add(index.wrapping_mul(SPACING))) ^ second)
        })
    }
}

/// A time, in units of how long a draw is held.
#[derive(Clone, Copy, Default)]
pub struct Holds {
    whole: u32,
    /// Out of 2^32.
    part: u32,
}

impl Holds {
    pub fn new(time_ns: i64, hold_ns: i64) -> Self {
        let holds = (i128::from(time_ns) << 32) / i128::from(hold_ns);
        Self {
            whole: (holds >> 32) as u32,
            part: holds as u32,
        }
    }
}

/// MurmurHash3's last step, in which each bit flips each other half of the time.
#[inline(always)]
fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}
