//! Finding, opening and closing files.

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use super::directive::Conditional;
use super::macros::predefinitions;
use crate::lexer::{Lexed, Lexer};
use crate::source::{File, PREDEFINITIONS};
use crate::token::{Token, TokenKind};
use crate::warnings::NONPORTABLE_INCLUDE;
use crate::{Id, Span, Symbol};

/// Of all the text that a compile reads, with a file counted each time that it is.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 200;
/// Stops headers that include each other twice at every level.
const MAX_INCLUSIONS: usize = 100_000;

macro_rules! headers {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../include/", $name)))),*] };
}

/// The headers that need no file. One of the user's with the same name comes first.
const BUILT_IN: &[(&str, &str)] = headers![
    "enable_if",
    "type_traits",
    "vector_utils",
    "vk/spirv.h",
    "vk/opcode_selector.h",
    "vk/khr/cooperative_matrix.h"
];

/// Where included files come from.
pub trait FileSystem {
    /// The own path and the text of the file at `path`, whose separator is `/`, if there is one.
    fn read(&self, path: &str) -> io::Result<Option<(String, Arc<str>)>>;

    /// Whether two paths lead to the same file, as a link and its target do.
    fn is_one_file(&self, paths: [&str; 2]) -> bool;

    /// The tokens of a header's text, if they are kept between compiles.
    fn lexed(&self, _text: &Arc<str>) -> Option<Arc<Lexed>> {
        None
    }
}

pub(super) struct Includes<'a> {
    files: &'a dyn FileSystem,
    /// The answer for each normalised path that has been tried.
    known: FxHashMap<String, Option<Id<File>>>,
    repeats: FxHashMap<Id<File>, Repeat>,
    inclusions: usize,
    bytes_opened: usize,
    /// The main file first.
    pub open: Vec<OpenFile>,
    /// The end of the file that was closed last.
    pub end: Span,
}

/// When a second inclusion of a file would yield nothing.
#[derive(Clone, Copy)]
enum Repeat {
    Never,
    UnlessDefined(Symbol),
}

pub(super) struct OpenFile {
    id: Id<File>,
    pub lexer: Lexer,
    pub conditionals: Vec<Conditional>,
    pub guard: Guard,
}

/// Progress in seeing that the whole of a file lies in one `#ifndef`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    NothingRead,
    Macro(Symbol),
    Unguarded,
}

impl OpenFile {
    pub fn note_content(&mut self) {
        if self.conditionals.is_empty() {
            self.guard = Guard::Unguarded;
        }
    }
}

impl<'a> Includes<'a> {
    pub fn new(files: &'a dyn FileSystem) -> Self {
        let (known, repeats) = Default::default();
        Self {
            files,
            known,
            repeats,
            inclusions: 0,
            bytes_opened: 0,
            open: Vec::new(),
            end: Span::NONE,
        }
    }
}

/// The operand of `#include` or `__has_include`.
pub(super) struct HeaderName {
    pub path: String,
    pub angled: bool,
    pub span: Span,
}

impl Preprocessor<'_> {
    pub(super) fn open_main_file(&mut self, path: &str, text: Arc<str>) {
        let main = self.output.sources.add_file(path.into(), text);
        self.includes.known.insert(normalize(path), Some(main));
        self.open(main, Span::NONE);
        let text = predefinitions(self.options).into();
        let predefined = self.output.sources.add_file(PREDEFINITIONS.into(), text);
        self.open(predefined, Span::NONE);
    }

    fn open(&mut self, id: Id<File>, directive: Span) {
        let Some(base) = self.output.sources.include(id, directive) else {
            return self.abandon(directive, "the program's text is too large");
        };
        self.includes.bytes_opened += self.output.sources.files[id].text.len();
        if self.includes.bytes_opened > MAX_SOURCE_BYTES {
            let at = if directive == Span::NONE { Span { start: 1, end: 1 } } else { directive };
            return self.abandon(
                at,
                format!("the source passes the limit of {} MiB", MAX_SOURCE_BYTES >> 20),
            );
        }
        let text = &self.output.sources.files[id].text;
        let lexed = (directive != Span::NONE).then(|| self.includes.files.lexed(text)).flatten();
        let lexer = Lexer::new(text.clone(), base, lexed);
        let guard = Guard::NothingRead;
        self.includes.open.push(OpenFile { id, lexer, conditionals: Vec::new(), guard });
    }

    pub(super) fn close_file(&mut self, end: Token) {
        let Some(file) = self.includes.open.pop() else { return };
        self.includes.end = end.span;
        if let Some(opening) = file.lexer.unterminated_comment {
            self.abandon(opening, "unterminated /* comment");
        } else if let Some(conditional) = file.conditionals.last() {
            self.abandon(
                conditional.span,
                "unterminated conditional directive: '#endif' is missing",
            );
        } else if let Guard::Macro(name) = file.guard {
            self.includes.repeats.entry(file.id).or_insert(Repeat::UnlessDefined(name));
        }
    }

    /// `#pragma once`.
    pub(super) fn never_repeat_file(&mut self) {
        if let Some(file) = self.includes.open.last() {
            self.includes.repeats.insert(file.id, Repeat::Never);
        }
    }

    pub(super) fn include(&mut self, header: &HeaderName) {
        let HeaderName { path, span, .. } = header;
        let file = match self.find(header) {
            Ok(Some(file)) => file,
            Ok(None) => return self.abandon(*span, format!("'{path}' file not found")),
            Err(error) => return self.abandon(*span, format!("cannot read '{path}': {error}")),
        };
        match self.includes.repeats.get(&file) {
            Some(Repeat::Never) => return,
            Some(&Repeat::UnlessDefined(name)) if self.macros.get(name).is_some() => return,
            _ => self.includes.inclusions += 1,
        }
        if self.includes.open.len() > MAX_DEPTH || self.includes.inclusions > MAX_INCLUSIONS {
            let message = format!(
                "#include passes the limit of {MAX_DEPTH} nested files or {MAX_INCLUSIONS} in all; \
                 does '{path}' lack '#pragma once'?"
            );
            return self.abandon(*span, message);
        }
        self.open(file, *span);
    }

    /// Looks beside each open file, innermost first, and in the `-I` directories. An angled name
    /// tries those directories first.
    pub(super) fn find(&mut self, header: &HeaderName) -> io::Result<Option<Id<File>>> {
        let name = header.path.replace('\\', "/");
        let files = &self.output.sources.files;
        let beside = self.includes.open.iter().rev().map(|open| parent(&files[open.id].path));
        let listed = self.options.preprocessor.include_directories.iter().map(String::as_str);
        let directories: Vec<_> = match header.angled {
            _ if name.starts_with('/') || name.get(1..3) == Some(":/") => vec![""],
            true => listed.chain(beside).collect(),
            false => beside.chain(listed).collect(),
        };
        let candidates: Vec<_> = directories.into_iter().map(|at| join(at, &name)).collect();
        for path in candidates {
            let key = normalize(&path);
            let found = match self.includes.known.get(&key) {
                Some(&found) => found,
                None => {
                    let read = self.includes.files.read(&path)?;
                    let found = read.map(|(own, text)| self.add_file(path, own, text, header.span));
                    self.includes.known.insert(key, found);
                    found
                }
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        let built_in = BUILT_IN.iter().find(|(known, _)| *known == name);
        Ok(built_in.and_then(|&(name, text)| {
            let add = |path: &String| Some(self.output.sources.add_file(path.clone(), text.into()));
            *self.includes.known.entry(format!("<{name}>")).or_insert_with_key(add)
        }))
    }

    /// The file that was found at a path, which may be one that is known by another.
    fn add_file(
        &mut self,
        mut path: String,
        own_path: String,
        text: Arc<str>,
        name: Span,
    ) -> Id<File> {
        if path != own_path
            && let [asked, own] = [&path, &own_path].map(|it| normalize(it))
            && asked != own
            && is_same_but_for_case(&asked, &own)
        {
            let message =
                format!("the file is '{own}', which differs in letter case from this name");
            self.diagnostics.warning(NONPORTABLE_INCLUDE, name, message);
            path = own_path;
        }
        let sources = &mut self.output.sources;
        // Under another path, a file that is read again might include other neighbours.
        let is_alias = |&(id, file): &(_, &File)| {
            file.text.len() == text.len()
                && matches!(self.includes.repeats.get(&id), Some(Repeat::Never))
                && file.text == text
                && (is_same_but_for_case(&normalize(&file.path), &normalize(&path))
                    || self.includes.files.is_one_file([&file.path, &path]))
        };
        let alias = sources.files.iter().find(is_alias).map(|(id, _)| id);
        alias.unwrap_or_else(|| sources.add_file(path, text))
    }

    /// Reads `"path"` or `<path>` from tokens whose macros have been expanded.
    pub(super) fn header_name(&mut self, tokens: &[Token], at: Span) -> Option<HeaderName> {
        match tokens {
            [first, ..] if first.kind == TokenKind::String => {
                let path = self.names[first.text].trim_matches('"').into();
                Some(HeaderName { path, angled: false, span: first.span })
            }
            [first, inner @ .., last]
                if (first.kind, last.kind) == (TokenKind::Less, TokenKind::Greater) =>
            {
                let path = inner.iter().map(|token| token.spelling(self.names)).collect();
                Some(HeaderName { path, angled: true, span: first.span.to(last.span) })
            }
            _ => {
                let span = tokens.first().map_or(at, |token| token.span);
                self.diagnostics.error(span, "expected \"FILENAME\" or <FILENAME>");
                None
            }
        }
    }
}

fn parent(path: &str) -> &str {
    path.rfind(['/', '\\']).map_or("", |slash| &path[..=slash])
}

fn join(directory: &str, name: &str) -> String {
    let separator = if directory.is_empty() || directory.ends_with(['/', '\\']) { "" } else { "/" };
    format!("{}{separator}{name}", directory.replace('\\', "/"))
}

pub fn is_same_but_for_case(first: &str, second: &str) -> bool {
    first.chars().flat_map(char::to_lowercase).eq(second.chars().flat_map(char::to_lowercase))
}

/// One spelling for all the paths that differ only by `.`, `..` and repeated separators.
pub fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    root.to_owned() + &parts.join("/")
}
