//! Where a compile's time goes.

use std::ops::Range;
use std::time::{Duration, Instant};

use hlslc_frontend::Diagnostics;
use serde_json::json;

pub(crate) struct Progress {
    stages: Vec<(&'static str, Range<Instant>)>,
    /// Those of the optimiser, if a trace is wanted.
    pub passes: Vec<(&'static str, Range<Instant>)>,
    start: Instant,
}

impl Progress {
    pub fn new() -> Self {
        Self { stages: Vec::new(), passes: Vec::new(), start: Instant::now() }
    }

    /// Records the stage's time, and tells whether the compile may go on.
    pub fn end_stage(&mut self, name: &'static str, diagnostics: &Diagnostics) -> Option<()> {
        let start = self.stages.last().map_or(self.start, |(_, time)| time.end);
        self.stages.push((name, start..Instant::now()));
        (!diagnostics.has_errors()).then_some(())
    }

    pub fn timings(&self) -> Vec<(&'static str, Duration)> {
        self.stages.iter().map(|(name, time)| (*name, time.end - time.start)).collect()
    }

    /// In the format of Chrome's tracing, without the events that are shorter than `least`.
    pub fn trace(&self, least: Duration) -> String {
        let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
        let events = self.stages.iter().chain(&self.passes);
        let events =
            events.filter(|(_, time)| time.end - time.start >= least).map(|(name, time)| {
                let (start, length) = (time.start - self.start, time.end - time.start);
                json!({ "name": name, "ph": "X", "pid": 1, "tid": 1,
                    "ts": microseconds(start), "dur": microseconds(length) })
            });
        json!({ "traceEvents": events.collect::<Vec<_>>() }).to_string() + "\n"
    }
}
