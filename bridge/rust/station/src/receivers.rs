//! What decides how a station takes any message: its clock, and whether it has post-quantum code.

use std::ops::RangeInclusive;

#[derive(Default)]
pub struct Receivers {
    pqc: Vec<bool>,
    clock_ahead_ns: Vec<i64>,
    /// The least and the most that any clock has been ahead.
    ahead_span_ns: Option<(i64, i64)>,
}

impl Receivers {
    pub fn set(&mut self, station: u32, pqc: bool, clock_ahead_ns: i64) {
        *crate::entry(&mut self.pqc, station) = pqc;
        *crate::entry(&mut self.clock_ahead_ns, station) = clock_ahead_ns;
        let (least_ns, most_ns) = self.ahead_span_ns.unwrap_or((i64::MAX, i64::MIN));
        self.ahead_span_ns = Some((least_ns.min(clock_ahead_ns), most_ns.max(clock_ahead_ns)));
    }

    #[inline]
    pub fn is_pqc(&self, station: u32) -> bool {
        self.pqc[station as usize]
    }

    #[inline]
    pub fn clock_ns(&self, station: u32, now_ns: i64) -> i64 {
        now_ns + self.clock_ahead_ns[station as usize]
    }

    /// True only if every clock is within `span_ns`, which spares reading each one.
    pub fn all_clocks_within(&self, span_ns: &RangeInclusive<i64>, now_ns: i64) -> bool {
        (self.ahead_span_ns).is_some_and(|(least_ns, most_ns)| {
            span_ns.contains(&(now_ns + least_ns)) && span_ns.contains(&(now_ns + most_ns))
        })
    }
}
