//! Errors and warnings, with their places resolved.

mod render;

use std::ops::Range;

use hlslc_frontend::source::SourceMap;
use hlslc_frontend::{self as frontend, Span};
pub use render::Format;

use crate::Source;

/// Of a longer chain of macro expansions, only the two ends are shown.
const MAX_EXPANSION_NOTES: usize = 6;

/// How much of its line a location keeps on each side.
const CONTEXT_BYTES: usize = 512;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Information.
    Note,
    /// A likely mistake.
    Warning,
    /// A mistake that fails the compile.
    Error,
}

/// One error or warning. It displays as the command line prints it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    flag: Option<&'static str>,
    main: Note,
    /// Outermost first.
    included_from: Vec<Location>,
    notes: Vec<Note>,
}

/// A remark that explains a diagnostic.
#[derive(Clone, Debug)]
pub struct Note {
    message: String,
    location: Option<Location>,
}

/// A stretch of one line of a file.
#[derive(Clone, Debug)]
pub struct Location {
    path: String,
    line: u32,
    /// Of a very long line, only the part from this byte on, and not to its end.
    skipped: usize,
    line_text: String,
    bytes: Range<usize>,
}

impl Diagnostic {
    /// A diagnostic with no place in the source.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let main = Note { message: message.into(), location: None };
        Self { severity, flag: None, main, included_from: Vec::new(), notes: Vec::new() }
    }

    /// Places it at a range of bytes in a file's [text](Source::text), or as near as there is.
    #[must_use]
    pub fn at(mut self, source: &Source, bytes: Range<usize>) -> Self {
        let (before, after) =
            source.text().split_at(source.text().floor_char_boundary(bytes.start));
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let rest = after.lines().next().unwrap_or_default();
        let start = before.len() - line_start;
        self.main.location = Some(Location {
            path: source.path().into(),
            line: before.matches('\n').count() as u32 + 1,
            skipped: 0,
            line_text: before[line_start..].to_owned() + rest,
            bytes: start..start + rest.floor_char_boundary(bytes.len()),
        });
        self
    }

    pub(crate) fn locate(
        found: &frontend::Diagnostic,
        severity: frontend::diagnostic::Severity,
        sources: &SourceMap,
    ) -> Self {
        let note = |span, message| Note { message, location: Location::of(span, sources) };
        let mut expansions = sources.expansions(found.span);
        if let Some(excess) = expansions.len().checked_sub(MAX_EXPANSION_NOTES) {
            expansions.drain(MAX_EXPANSION_NOTES / 2..MAX_EXPANSION_NOTES / 2 + excess);
        }
        let expansions = expansions.into_iter();
        let explanations = found.notes.iter();
        let notes = expansions
            .map(|(name, span)| note(span, format!("expanded from macro '{name}'")))
            .chain(explanations.map(|(span, text)| note(sources.use_site(*span), text.clone())));
        let mut included_from: Vec<_> =
            sources.inclusions(found.span).filter_map(|span| Location::of(span, sources)).collect();
        included_from.reverse();
        Self {
            severity: match severity {
                frontend::diagnostic::Severity::Note => Severity::Note,
                frontend::diagnostic::Severity::Warning => Severity::Warning,
                frontend::diagnostic::Severity::Error => Severity::Error,
            },
            flag: found.flag,
            main: note(sources.use_site(found.span), found.message.clone()),
            included_from,
            notes: notes.collect(),
        }
    }

    /// Its severity, after `-W` options and pragmas.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.main.message
    }

    /// The `NAME` by which `-Wno-NAME` silences it.
    pub fn flag(&self) -> Option<&str> {
        self.flag
    }

    /// Where it is, unless it is about the options.
    pub fn location(&self) -> Option<&Location> {
        self.main.location()
    }

    /// The macro expansions that lead to it, and other explanations.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl Note {
    /// What it says.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What it points at.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

impl Location {
    fn of(span: Span, sources: &SourceMap) -> Option<Self> {
        let at = sources.position(span)?;
        let boundary = |at_most: usize| at.line_text.floor_char_boundary(at_most);
        let skipped = boundary(at.columns.start.saturating_sub(CONTEXT_BYTES));
        let end = boundary(at.columns.start + CONTEXT_BYTES);
        let (path, line_text) = (at.path.into(), at.line_text[skipped..end].into());
        let bytes = at.columns.start - skipped..at.columns.end.min(end) - skipped;
        Some(Self { path, line: at.line, skipped, line_text, bytes })
    }

    /// The file's path, or the one that `#line` gave it.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// In bytes of UTF-8, counted from 1.
    pub fn column(&self) -> u32 {
        (self.skipped + self.bytes.start) as u32 + 1
    }
}
