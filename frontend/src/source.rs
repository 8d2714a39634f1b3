//! What each address of a [`Span`] stands for.
//!
//! Every inclusion of a file and every expansion of a macro gets its own range of addresses, so a
//! span alone tells how its token came to be where it is.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

pub use crate::encoding::{decode, describe_lookalike};
use crate::{Arena, Id, Span};

/// The path of the text that defines the macros that the compiler and the options supply.
pub(crate) const PREDEFINITIONS: &str = "<command line>";

#[derive(Debug)]
pub struct File {
    pub path: String,
    pub text: Arc<str>,
    line_starts: OnceCell<Vec<u32>>,
}

impl File {
    /// The index of the line that holds an offset, and that line's bytes.
    fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).collect()
        });
        let index = starts.partition_point(|&start| start as usize <= offset) - 1;
        let end = starts.get(index + 1).map_or(self.text.len(), |&next| next as usize - 1);
        (index, starts[index] as usize..end)
    }
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    File(Id<File>),
    /// A copy of the macro body that starts at this address.
    Macro {
        body: u32,
    },
}

#[derive(Debug)]
struct Region {
    start: u32,
    origin: Origin,
    /// The `#include` or the macro's name that brought this region in.
    cause: Span,
}

/// A `#line` directive.
#[derive(Debug)]
struct Renumbering {
    address: u32,
    next_line: u32,
    path: Option<String>,
}

/// A place in a file, as the user knows it.
#[derive(Clone, Debug)]
pub struct Position<'a> {
    pub path: &'a str,
    /// Counted from 1.
    pub line: u32,
    /// Whether `#line` has chosen the path and line, so that they may lead to no text.
    pub is_renumbered: bool,
    pub line_text: &'a str,
    /// The bytes of the line that the span covers.
    pub columns: Range<usize>,
}

#[derive(Debug)]
pub struct SourceMap {
    pub files: Arena<File>,
    regions: Vec<Region>,
    /// In order of address.
    renumberings: Vec<Renumbering>,
    next_address: u32,
}

impl Default for SourceMap {
    fn default() -> Self {
        // Address 0 is `Span::NONE`.
        let next_address = 1;
        Self { files: Arena::default(), regions: vec![], renumberings: vec![], next_address }
    }
}

impl SourceMap {
    pub(crate) fn add_file(&mut self, path: String, text: Arc<str>) -> Id<File> {
        self.files.push(File { path, text, line_starts: OnceCell::new() })
    }

    /// The first address of a new inclusion, unless addresses have run out.
    pub(crate) fn include(&mut self, file: Id<File>, directive: Span) -> Option<u32> {
        let length = self.files[file].text.len().try_into().ok()?;
        self.allocate(length, Origin::File(file), directive)
    }

    /// The first address of a new copy of a macro's body, unless addresses have run out.
    pub(crate) fn expand(&mut self, body: Span, name: Span) -> Option<u32> {
        self.allocate(body.end - body.start, Origin::Macro { body: body.start }, name)
    }

    fn allocate(&mut self, length: u32, origin: Origin, cause: Span) -> Option<u32> {
        let start = self.next_address;
        self.next_address = start.checked_add(length)?.checked_add(1)?;
        self.regions.push(Region { start, origin, cause });
        Some(start)
    }

    /// Gives a number, and perhaps a path, to the line after the one that holds `address`.
    pub(crate) fn renumber(&mut self, address: u32, next_line: u32, path: Option<String>) {
        let path = path.or_else(|| self.renumbering(address)?.path.clone());
        let index = self.renumberings.partition_point(|other| other.address < address);
        self.renumberings.insert(index, Renumbering { address, next_line, path });
    }

    fn region(&self, address: u32) -> Option<&Region> {
        self.regions[..self.regions.partition_point(|region| region.start <= address)].last()
    }

    fn renumbering(&self, address: u32) -> Option<&Renumbering> {
        let count = self.renumberings.partition_point(|other| other.address < address);
        let start = self.region(address)?.start;
        self.renumberings[..count].last().filter(|found| found.address >= start)
    }

    /// The macro name in a file whose expansion produced `span`, or else `span` itself.
    pub fn use_site(&self, mut span: Span) -> Span {
        while let Some(Region { origin: Origin::Macro { .. }, cause, .. }) = self.region(span.start)
        {
            span = *cause;
        }
        span
    }

    /// Where the text of `span` is written, which may be in a macro's definition.
    fn spelling(&self, span: Span) -> Span {
        match self.region(span.start) {
            Some(&Region { start, origin: Origin::Macro { body }, .. }) => {
                let ends_here = self.region(span.end).is_some_and(|last| last.start == start);
                let end = if ends_here { span.end } else { span.start };
                Span { start: span.start - start + body, end: end - start + body }
            }
            _ => span,
        }
    }

    /// Where the text of `span` is written.
    pub fn position(&self, span: Span) -> Option<Position<'_>> {
        let span = self.spelling(span);
        let region = self.region(span.start)?;
        let Origin::File(file) = region.origin else { return None };
        let file = &self.files[file];
        let offset = |address: u32| address.saturating_sub(region.start) as usize;
        let start = file.text.floor_char_boundary(offset(span.start));
        let (index, bytes) = file.line_at(start);
        let line_text = &file.text[bytes.clone()];
        let column = |offset: usize| line_text.floor_char_boundary(offset - bytes.start);
        let last = self.use_site(Span { start: span.end, end: span.end });
        let end = if offset(last.end) <= file.text.len() { offset(last.end) } else { start };

        let (mut path, mut line) = (file.path.as_str(), index as u32 + 1);
        let renumbering = self.renumbering(span.start);
        if let Some(renumbering) = renumbering {
            let distance = index - file.line_at(offset(renumbering.address)).0;
            line = renumbering.next_line.saturating_add(distance as u32).saturating_sub(1);
            path = renumbering.path.as_deref().unwrap_or(path);
        }
        let columns = column(start)..column(end.max(start));
        Some(Position { path, line, is_renumbered: renumbering.is_some(), line_text, columns })
    }

    /// Where a debugger should stop for `span`: outside any macro, or else on the first line.
    pub fn stop(&self, span: Span) -> Position<'_> {
        let path = self.files.values().next().map_or("", |main| &main.path);
        let top = Position { path, line: 1, is_renumbered: false, line_text: "", columns: 0..0 };
        self.position(self.use_site(span)).unwrap_or(top)
    }

    /// The files that a debugger shows, the main one first.
    pub fn shown_files(&self) -> impl Iterator<Item = &File> {
        self.files.values().filter(|file| file.path != PREDEFINITIONS)
    }

    /// The macros whose expansion produced `span`, outermost first: the name of each, and the part
    /// of its body that leads on.
    pub fn expansions(&self, mut span: Span) -> Vec<(&str, Span)> {
        let mut chain = Vec::new();
        while let Some(&Region { origin: Origin::Macro { .. }, cause, .. }) =
            self.region(span.start)
        {
            let name = self.position(cause).map_or("", |at| &at.line_text[at.columns]);
            chain.push((name, span));
            span = cause;
        }
        chain.reverse();
        chain
    }

    /// The `#include` directives that lead to `span`, innermost first.
    pub fn inclusions(&self, span: Span) -> impl Iterator<Item = Span> {
        let directive = |span: &Span| {
            let cause = self.region(self.use_site(*span).start)?.cause;
            (cause != Span::NONE).then(|| self.use_site(cause))
        };
        std::iter::successors(directive(&span), directive)
    }

    /// A key that sorts spans in the order in which the preprocessor met them.
    pub fn reading_order(&self, span: Span) -> Vec<u32> {
        let chain = std::iter::once(self.use_site(span)).chain(self.inclusions(span));
        let mut key: Vec<_> = chain.map(|link| link.start).collect();
        key.reverse();
        key
    }
}
