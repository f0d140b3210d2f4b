//! Receivers are handled in groups, with an array for each thing that is known of them.
//!
//! A loop over a group has a fixed length, so the compiler turns it into vector instructions if its
//! body does not branch. Hence the `&` and `|` in such loops, where `&&` and `||` would be usual.
//! Rust neither fuses nor reorders arithmetic, so vectors of any width give the same bits.

use std::hint::{black_box, select_unpredictable};
use std::ops::{BitAnd, BitOr, Deref, DerefMut, Not};

pub const GROUP_SIZE: usize = 64;

/// A value for each member of a group.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub struct Each<T>([T; GROUP_SIZE]);

impl<T: Copy + Default> Default for Each<T> {
    #[inline(always)]
    fn default() -> Self {
        all(T::default())
    }
}

impl<T> Deref for Each<T> {
    type Target = [T; GROUP_SIZE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Each<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[inline(always)]
pub const fn all<T: Copy>(value: T) -> Each<T> {
    Each([value; GROUP_SIZE])
}

#[inline(always)]
pub fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> Each<T> {
    let mut values = all(T::default());
    for (member, place) in values.iter_mut().enumerate() {
        *place = value(member);
    }
    values
}

/// Keeps the compiler from merging the loop that wrote `values` with the one that reads them. It
/// would simplify each member in a way of its own, and so break up the vectors.
#[inline(always)]
fn in_memory<T>(values: &Each<T>) -> &Each<T> {
    black_box(values)
}

/// The table's length must be a power of two. Only the low bits of a place count.
#[inline(always)]
pub fn look_up<T: Copy + Default, const N: usize>(table: &[T; N], places: &Each<u32>) -> Each<T> {
    let places = in_memory(places);
    each(|member| table[places[member] as usize % N])
}

/// An `if` with both sides worked out, which needs no branch. Prefer it in a loop over a group:
/// Rust 1.95 miscompiles two plain `if`s that swap values, when it vectorises them.
#[inline(always)]
pub fn pick<T>(condition: bool, if_so: T, if_not: T) -> T {
    select_unpredictable(condition, if_so, if_not)
}

/// `f32::max` and `f64::max` take several instructions, as they look for NaN.
#[inline(always)]
pub fn larger<T: PartialOrd>(one: T, other: T) -> T {
    if one > other { one } else { other }
}

#[inline(always)]
pub fn smaller<T: PartialOrd>(one: T, other: T) -> T {
    if one < other { one } else { other }
}

/// Some members of a group. It yields them in rising order.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Members(u64);

impl Members {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn such_that(test: impl Fn(usize) -> bool) -> Self {
        // A product with this gathers the lowest bits of eight bytes in its top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let passed = each(|member| u8::from(test(member)));
        let (eights, _) = in_memory(&passed).as_chunks();
        let bits = |eight| (u64::from_le_bytes(eights[eight]).wrapping_mul(GATHER) >> 56) as u8;
        Self(u64::from_le_bytes(std::array::from_fn(bits)))
    }

    /// The first array's values for these members, and the second's for the others.
    #[inline(always)]
    pub fn pick<T: Copy + Default>(self, if_in: &Each<T>, if_out: &Each<T>) -> Each<T> {
        let halves = [self.0 as u32, (self.0 >> 32) as u32];
        let bits = each(|member| halves[member / 32] & 1 << (member % 32));
        let bits = in_memory(&bits);
        each(|member| pick(bits[member] == 0, if_out[member], if_in[member]))
    }

    #[inline(always)]
    pub fn has(self, member: usize) -> bool {
        self.0 & 1 << member != 0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Appends the value of each.
    #[inline(always)]
    pub fn list<T: Copy>(mut self, values: &Each<T>, list: &mut Vec<T>) {
        let count = self.0.count_ones();
        list.extend((0..count).map(|_| values[self.next().unwrap_or(0)]));
    }

    /// Adds 1 to the count of each.
    #[inline(always)]
    pub fn count_in(self, counts: &mut Each<u32>) {
        let ones = self.pick(&all(1), &all(0));
        *counts = each(|member| counts[member] + ones[member]);
    }

    #[inline(always)]
    pub fn set(&mut self, member: usize, is_in: bool) {
        self.0 = self.0 & !(1 << member) | u64::from(is_in) << member;
    }
}

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let member = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(member)
    }
}

impl BitAnd for Members {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Members {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Members {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The stations that go from one old group to one new group, when groups are formed again.
pub struct Transfer {
    pub from: usize,
    pub to: usize,
    /// Which member each was, and which it becomes.
    pub members: Vec<(usize, usize)>,
}

impl Transfer {
    pub fn copy<T: Copy>(&self, old: &Each<T>, new: &mut Each<T>) {
        for &(from, to) in &self.members {
            new[to] = old[from];
        }
    }

    pub fn copy_members(&self, old: Members, new: &mut Members) {
        for &(from, to) in &self.members {
            new.set(to, old.has(from));
        }
    }
}
