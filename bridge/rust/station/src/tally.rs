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

/// The band of each squared distance, in units of a band's width squared. Taking a root and a
/// quotient for every pair would be most of the time spent counting it.
static BAND_OF_SQUARE: [u8; BANDS * BANDS] = {
    let (mut bands, mut square) = ([0; BANDS * BANDS], 0);
    while square < bands.len() {
        bands[square] = square.isqrt() as u8;
        square += 1;
    }
    bands
};

impl Zone {
    #[inline]
    pub fn new(squared_m2: f64, range_m: f64) -> Self {
        let square = squared_m2 as u32 / (BAND_M * BAND_M) as u32;
        Self {
            band: BAND_OF_SQUARE[(square as usize).min(BANDS * BANDS - 1)].into(),
            within_range: squared_m2 <= range_m * range_m,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_begins_at_its_lower_edge_and_the_range_includes_its_end() {
        let zone = |distance_m: f64| Zone::new(distance_m * distance_m, 300.0);
        for band in 1..BANDS {
            let edge_m = band as f64 * BAND_M;
            let bands = [-1e-9, 0.0, BAND_M / 2.0].map(|past_m| zone(edge_m + past_m).band);
            assert_eq!(bands, [band - 1, band, band]);
        }
        assert_eq!([0.0, 1e3, 1e6].map(|m| zone(m).band), [0, 39, 39]);
        assert!(zone(300.0).within_range && !zone(300.000_001).within_range);
    }
}
