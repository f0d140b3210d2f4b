//! Sums for each class of sender and each class of receiver in a mixed fleet.

/// The most classes that a fleet can have. `settings/fleet.py` has the same limit.
pub const CLASSES: usize = 8;

#[derive(Default)]
pub struct ByClass<T>([[T; CLASSES]; CLASSES]);

impl<T: Copy> ByClass<T> {
    pub fn get(&self, sender: u8, receiver: u8) -> T {
        self.0[usize::from(sender)][usize::from(receiver)]
    }

    #[inline(always)]
    pub fn at(&mut self, sender: u8, receiver: u8) -> &mut T {
        &mut self.0[usize::from(sender)][usize::from(receiver)]
    }
}

/// A share's denominator, and its numerator for each kind of trust: any, then quantum-safe.
#[derive(Clone, Copy, Default)]
pub struct Share<T> {
    pub of: T,
    pub trusted: [T; 2],
}
