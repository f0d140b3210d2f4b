//! Delivery within range, split by time and by station.

/// The measured window is cut into this many slices, to see whether delivery drifts.
pub const SLICES: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Slice {
    pub offered: u64,
    pub verified: u64,
    pub confirmed: u64,
}

#[derive(Clone, Copy, Default)]
pub struct StationPairs {
    pub offered: u64,
    pub verified: u64,
    /// Of its own messages, at others.
    pub verified_as_sender: u64,
}

pub struct Trends {
    counted_ns: (i64, i64),
    pub slices: [Slice; SLICES],
    pub stations: Vec<StationPairs>,
}

impl Trends {
    pub fn new(counted_ns: (i64, i64)) -> Self {
        Self {
            counted_ns,
            slices: Default::default(),
            stations: Vec::new(),
        }
    }

    /// For a message that was made in the measured window.
    pub fn slice(&mut self, made_ns: i64) -> &mut Slice {
        let (from_ns, to_ns) = self.counted_ns;
        let index = (made_ns - from_ns) * SLICES as i64 / (to_ns - from_ns + 1);
        &mut self.slices[index as usize]
    }

    #[inline]
    pub fn station(&mut self, station: u32) -> &mut StationPairs {
        crate::entry(&mut self.stations, station)
    }
}
