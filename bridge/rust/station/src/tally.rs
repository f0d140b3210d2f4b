//! Counts of pairs of message and receiver, binned by distance.

use strum::{EnumString, VariantNames};

use crate::histogram::Histogram;

pub const BAND_M: f64 = 25.0;
pub const BANDS: usize = 40;

/// Python knows each by its column in the `delivery` table, as in `failed_sender`.
#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Count {
    Offered,
    Received,
    Confirmed,
    Verified,
    FailedSender,
    FailedAccess,
    FailedOnAir,
    FailedCertificate,
    FailedReceiver,
    FailedCheck,
    FailedWaiting,
    ClearOffered,
    ClearReceived,
}
pub type Counts = [u64; Count::VARIANTS.len()];

/// How far a receiver is: its band, and whether that is within the verdict's range.
#[derive(Clone, Copy)]
pub struct Zone {
    pub band: usize,
    pub within_range: bool,
}

impl Zone {
    #[inline]
    pub fn new(distance_m: f64, range_m: f64) -> Self {
        Self {
            band: ((distance_m / BAND_M) as i32 as usize).min(BANDS - 1),
            within_range: distance_m <= range_m,
        }
    }
}

/// The tallies for legacy receivers, or for PQC receivers.
pub struct Tally {
    /// By band, whether within range, and whether the message was clear. Only outcomes, Received
    /// and Confirmed are kept, and the other counts are sums of these.
    cells: [[[Counts; 2]; 2]; BANDS],
    /// Each band's accepted pairs, and their summed latency.
    pub band_latency_ns: [(u64, f64); BANDS],
    pub accepted: Histogram,
    pub confirmed: Histogram,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            cells: [Default::default(); BANDS],
            band_latency_ns: [(0, 0.0); BANDS],
            accepted: Histogram::default(),
            confirmed: Histogram::default(),
        }
    }
}

impl Tally {
    #[inline]
    pub fn counts(&mut self, zone: Zone, clear: bool) -> &mut Counts {
        &mut self.cells[zone.band][usize::from(zone.within_range)][usize::from(clear)]
    }

    /// Turns a share of the verified pairs, and of the confirmed ones, into misses.
    pub fn write_off(&mut self, share: f64, missed_as: Count) {
        let part = |pairs: u64| (pairs as f64 * share).round() as u64;
        for counts in self.cells.as_flattened_mut().as_flattened_mut() {
            let missed = part(counts[Count::Verified as usize]);
            counts[Count::Verified as usize] -= missed;
            counts[missed_as as usize] += missed;
            counts[Count::Confirmed as usize] -= part(counts[Count::Confirmed as usize]);
        }
    }

    pub fn band(&self, band: usize) -> Counts {
        total(self.cells[band].iter())
    }

    pub fn within_range(&self) -> Counts {
        total(self.cells.iter().map(|[_, within]| within))
    }
}

fn total<'a>(cells: impl Iterator<Item = &'a [Counts; 2]>) -> Counts {
    let offered = |counts: &Counts| -> u64 {
        let outcomes = Count::Verified as usize..=Count::FailedWaiting as usize;
        counts[outcomes].iter().sum()
    };
    let mut sums = Counts::default();
    for [shared, clear] in cells {
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum += shared[index] + clear[index];
        }
        sums[Count::Offered as usize] += offered(shared) + offered(clear);
        sums[Count::ClearOffered as usize] += offered(clear);
        sums[Count::ClearReceived as usize] += clear[Count::Received as usize];
    }
    sums
}
