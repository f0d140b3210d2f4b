//! Puts a frame's receivers in rising order.

/// A bit for each station, all clear between calls. Setting bits and reading them back is several
/// times faster than sorting.
#[derive(Default)]
pub struct Rising(Vec<u64>);

impl Rising {
    /// No station may come twice.
    pub fn sort(&mut self, stations: &mut [u32]) {
        let (least, most) = (stations.iter()).fold((u32::MAX, 0), |(least, most), &station| {
            (least.min(station), most.max(station))
        });
        let words = least as usize / 64..most as usize / 64 + 1;
        self.0.resize(self.0.len().max(words.end), 0);
        for &station in &*stations {
            self.0[station as usize / 64] |= 1 << (station % 64);
        }
        let mut count = 0;
        for word in words {
            let mut marks = std::mem::take(&mut self.0[word]);
            while marks != 0 {
                stations[count] = 64 * word as u32 + marks.trailing_zeros();
                (marks, count) = (marks & (marks - 1), count + 1);
            }
        }
    }
}
