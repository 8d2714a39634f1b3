//! Positions in source text.

/// A range in the one address space that holds every file and macro expansion of a compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No position, as for a mistake in the options.
    pub const NONE: Span = Span { start: 0, end: 0 };

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}
