//! Latencies in bins of equal relative width, so that memory does not grow with the run.

use std::sync::LazyLock;

const GROWTH: f64 = 1.02;
const SMALLEST_NS: f64 = 1000.0;

/// A float's exponent and first six bits pick a cell, which is under 2% wide, so spans two bins.
const CELL_SHIFT: u32 = f64::MANTISSA_DIGITS - 1 - 6;
const FIRST_CELL: u64 = SMALLEST_NS.to_bits() >> CELL_SHIFT;

/// For each cell, its lower bin and where the next begins. A logarithm for each pair is too slow.
static CELLS: LazyLock<Vec<(usize, f64)>> = LazyLock::new(|| {
    let describe = |cell: u64| {
        let bin = bin_by_logarithm(f64::from_bits(cell << CELL_SHIFT));
        (bin, SMALLEST_NS * GROWTH.powf(bin as f64 + 1.0))
    };
    (FIRST_CELL..=(i64::MAX as f64).to_bits() >> CELL_SHIFT)
        .map(describe)
        .collect()
});

fn bin_by_logarithm(latency_ns: f64) -> usize {
    ((latency_ns / SMALLEST_NS).max(1.0).ln() / GROWTH.ln()) as usize
}

#[inline(always)]
fn bin_of(latency_ns: i64) -> usize {
    let latency_ns = (latency_ns as f64).max(SMALLEST_NS);
    let (bin, next_ns) = CELLS[((latency_ns.to_bits() >> CELL_SHIFT) - FIRST_CELL) as usize];
    bin + usize::from(latency_ns >= next_ns)
}

#[derive(Default)]
pub struct Histogram {
    counts: Vec<u64>,
}

impl Histogram {
    #[inline(always)]
    pub fn add(&mut self, latency_ns: i64) {
        let bin = bin_of(latency_ns);
        if bin >= self.counts.len() {
            self.counts.resize(bin + 1, 0);
        }
        self.counts[bin] += 1;
    }

    /// The centre and count of each bin that is not empty.
    pub fn bins(&self) -> impl Iterator<Item = (f64, u64)> {
        let filled = self
            .counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0);
        filled.map(|(bin, count)| (SMALLEST_NS * GROWTH.powf(bin as f64 + 0.5), *count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_the_logarithm() {
        let spread = (0..100_000).map(|step| (1.0003_f64.powi(step) + 2000.0) as i64);
        for latency_ns in spread.chain([-5, 0, 999, i64::MAX]) {
            assert_eq!(bin_of(latency_ns), bin_by_logarithm(latency_ns as f64));
        }
    }

    #[test]
    fn a_bin_centre_is_within_one_percent() {
        for latency_ns in [1_000, 123_456, 99_999_999, 7_000_000_000] {
            let mut histogram = Histogram::default();
            histogram.add(latency_ns);
            let (centre_ns, _) = histogram.bins().next().unwrap();
            assert!((centre_ns / latency_ns as f64 - 1.0).abs() < 0.01);
        }
    }
}
