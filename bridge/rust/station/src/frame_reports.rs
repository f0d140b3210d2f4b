//! What an engine has said of frames, kept in the fleet's order until the fleet's time gets there.

use std::collections::VecDeque;

pub enum Outcome {
    /// An airtime of 0 means that the frame was dropped.
    Released { airtime_ns: i64, last: bool },
    /// `decodings` is the frame's share of the frames received.
    Received { receivers: Vec<u32>, decodings: u64 },
}

pub struct Report {
    pub time_ns: i64,
    pub frame: i64,
    pub outcome: Outcome,
}

impl Report {
    /// At one instant, releases come before receptions.
    fn order(&self) -> (i64, bool, i64) {
        let is_reception = matches!(self.outcome, Outcome::Received { .. });
        (self.time_ns, is_reception, self.frame)
    }
}

#[derive(Default)]
pub struct FrameReports(VecDeque<Report>);

impl FrameReports {
    pub fn add(&mut self, report: Report) {
        let order = report.order();
        match self.0.back().is_none_or(|last| last.order() <= order) {
            true => self.0.push_back(report),
            false => (self.0).insert(self.0.partition_point(|each| each.order() <= order), report),
        }
    }

    /// The earliest, if it is no later than `until_ns`.
    pub fn take_first(&mut self, until_ns: i64) -> Option<Report> {
        let is_due = self.0.front()?.time_ns <= until_ns;
        is_due.then(|| self.0.pop_front())?
    }
}
