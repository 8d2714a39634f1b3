//! The preprocessor: a file and its includes to one list of tokens.

mod condition;
mod directive;
mod expand;
mod include;
mod macros;
mod pragma;
mod print;

use std::sync::Arc;

pub use include::{FileSystem, MAX_SOURCE_BYTES, is_same_but_for_case, normalize};
pub use print::print;

pub use crate::lexer::Lexed;
use crate::source::{SourceMap, describe_lookalike};
use crate::token::{Token, TokenFlags, TokenKind};
use crate::warnings::Pragma;
use crate::{Diagnostics, Interner, Options, Span, Symbol};

/// How many tokens the parser may be given.
const MAX_TOKENS: usize = 1 << 22;

#[derive(Debug, Default)]
pub struct Preprocessed {
    /// The last one is `End`.
    pub tokens: Vec<Token>,
    pub sources: SourceMap,
    /// Every `#pragma dxc diagnostic`, in reading order.
    pub warning_pragmas: Vec<(Span, Pragma)>,
    /// The text and definition of the macro that `-rootsig-define` names.
    pub root_signature: Option<(String, Span)>,
}

impl Preprocessed {
    /// The paths of the files read after the main one. Those of the compiler's own start with `<`.
    pub fn included_files(&self) -> impl Iterator<Item = &str> {
        self.sources
            .files
            .values()
            .skip(1)
            .map(|file| file.path.as_str())
            .filter(|path| !path.starts_with('<'))
    }
}

pub fn preprocess(
    path: &str,
    text: Arc<str>,
    options: &Options,
    files: &dyn FileSystem,
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        options,
        macros: macros::Macros::new(names),
        names,
        diagnostics,
        includes: include::Includes::new(files),
        expander: expand::Expander::default(),
        output: Preprocessed::default(),
        unread: None,
        abandoned: false,
    };
    preprocessor.open_main_file(path, text);
    preprocessor.run();
    preprocessor.blame_lookalikes();
    preprocessor.output
}

struct Preprocessor<'a> {
    options: &'a Options,
    names: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    macros: macros::Macros,
    includes: include::Includes<'a>,
    expander: expand::Expander,
    output: Preprocessed,
    /// The innermost file's next token, if it has been lexed already.
    unread: Option<Token>,
    abandoned: bool,
}

impl Preprocessor<'_> {
    fn run(&mut self) {
        loop {
            // A program that is not small is likely to be large, and each doubling is a copy.
            if (4096..1 << 16).contains(&self.output.tokens.capacity()) {
                self.output.tokens.reserve(1 << 16);
            }
            self.copy_plain_tokens();
            let token = self.next_expanded();
            if token.kind == TokenKind::Unknown {
                self.report_stray(token);
                continue;
            }
            self.output.tokens.push(token);
            if let Some(excess) = self.output.tokens.get(MAX_TOKENS) {
                self.abandon(
                    excess.span,
                    format!("the program passes the limit of {MAX_TOKENS} tokens"),
                );
            }
            if token.kind == TokenKind::End {
                break;
            }
        }
        if let Some(name) = &self.options.container.root_signature_macro {
            self.output.root_signature = self.macro_text(name);
        }
    }

    /// The short way for most of a program: straight from the lexer to the output, up to the next
    /// token that needs a closer look.
    fn copy_plain_tokens(&mut self) {
        let Some(file) = self.includes.open.last_mut().filter(|_| self.expander.is_idle()) else {
            return;
        };
        let start = self.output.tokens.len();
        loop {
            let token = file.lexer.next(self.names);
            let is_special =
                matches!(token.kind, TokenKind::Hash | TokenKind::Unknown | TokenKind::End);
            if is_special || self.macros.get(token.text).is_some() {
                self.unread = Some(token);
                break;
            }
            self.output.tokens.push(token);
        }
        if self.output.tokens.len() > start {
            file.note_content();
        }
    }

    /// The next token of the open files, after obeying the directives before it.
    #[inline]
    fn next_from_files(&mut self) -> Token {
        while let Some(file) = self.includes.open.last_mut() {
            let token = self.unread.take().unwrap_or_else(|| file.lexer.next(self.names));
            match token.kind {
                TokenKind::Hash if token.flags.contains(TokenFlags::LINE_START) => {
                    if let Some(pragma) = self.directive() {
                        return pragma;
                    }
                }
                TokenKind::End => self.close_file(token),
                _ => {
                    file.note_content();
                    return token;
                }
            }
        }
        Token::new(TokenKind::End, Symbol::EMPTY, self.includes.end)
    }

    fn report_stray(&mut self, token: Token) {
        let message = match &self.names[token.text] {
            quote @ ("\"" | "'") => format!("missing terminating {quote} character"),
            other => format!("unexpected character '{}'", other.escape_debug()),
        };
        self.diagnostics.error(token.span, message);
    }

    /// An error at a pasted character is about that, whatever was expected there.
    fn blame_lookalikes(&mut self) {
        for error in self.diagnostics.errors_mut() {
            let position = self.output.sources.position(error.span);
            let first = position.and_then(|at| at.line_text[at.columns.start..].chars().next());
            if let Some(message) = first.and_then(describe_lookalike) {
                error.message = message;
            }
        }
    }

    /// Reports an error after which the rest of the input would only mislead, and drops that rest.
    fn abandon(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.abandoned, true) {
            self.diagnostics.error(span, message);
        }
        self.includes.open.clear();
    }

    /// What a macro expands to, with the quotes taken off its strings.
    fn macro_text(&mut self, name: &str) -> Option<(String, Span)> {
        let symbol = self.names.intern(name);
        let Some(span) = self.macros.get(symbol).map(|definition| definition.name.span) else {
            let message = format!("there is no root signature, since '{name}' is not defined");
            self.diagnostics.warning("hlslc-root-signature", Span::NONE, message);
            return None;
        };
        let mut text = String::new();
        for token in self.expand_all(&[Token::new(TokenKind::Identifier, symbol, span)]) {
            let spelling = token.spelling(self.names);
            if token.kind == TokenKind::String {
                text += &unquote(spelling);
            } else {
                text.extend(token.flags.contains(TokenFlags::SPACE_BEFORE).then_some(' '));
                text += spelling;
            }
        }
        Some((text, span))
    }
}

/// The contents of a string literal.
fn unquote(literal: &str) -> String {
    let contents = &literal[1..literal.len() - 1];
    if !contents.contains('\\') {
        return contents.into();
    }
    let (mut text, mut characters) = (String::new(), contents.chars());
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => text.push(character),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some(escaped) => text.push(escaped),
        }
    }
    text
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
