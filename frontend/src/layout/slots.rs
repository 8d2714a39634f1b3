//! Which registers or bindings of one space are taken.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Runs that neither overlap nor touch, as the first and last slot of each.
#[derive(Default)]
pub(super) struct Slots(BTreeMap<u32, u32>);

impl Slots {
    pub fn take(&mut self, slots: RangeInclusive<u32>) {
        let (mut first, mut last) = slots.into_inner();
        while let Some((&start, &end)) = self.0.range(..=last.saturating_add(1)).next_back()
            && end.saturating_add(1) >= first
        {
            self.0.remove(&start);
            (first, last) = (first.min(start), last.max(end));
        }
        self.0.insert(first, last);
    }

    /// The end of the last run that overlaps these slots.
    pub fn overlap(&self, slots: RangeInclusive<u32>) -> Option<u32> {
        let (_, &end) = self.0.range(..=slots.end()).next_back()?;
        (end >= *slots.start()).then_some(end)
    }

    /// The first slot from `lowest` on at which all that `needs` gives for it are free.
    pub fn first_gap(
        &self,
        lowest: u32,
        needs: impl Fn(u32) -> RangeInclusive<u32>,
    ) -> Option<u32> {
        let mut first = lowest;
        while let Some(end) = self.overlap(needs(first)) {
            first = end.checked_add(1)?;
        }
        Some(first)
    }
}
