//! Preprocessed tokens to a syntax tree.

pub mod ast;
mod classify;
mod dump;
mod errors;
mod names;
mod parser;
mod terminal;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

pub use self::dump::outline;
use self::errors::SyntaxError;
pub use self::errors::{MAX_DEPTH, too_deep};
use crate::options::LanguageVersion;
use crate::token::{Token, TokenKind};
use crate::{Diagnostic, Diagnostics, Interner, Options, Symbol};

/// A translation unit, as far as it could be parsed.
pub struct Unit<'a> {
    pub declarations: &'a [ast::Decl<'a>],
    /// Left for analysis to report, so that all errors come in the order of the source.
    pub errors: Vec<Diagnostic>,
    /// The names in text that a syntax error cost. Their declarations may have been lost with it, so
    /// that it would only mislead to call them undeclared.
    pub lost_names: FxHashSet<Symbol>,
}

/// The syntax tree as text. Returns `None` if there were errors.
pub fn dump_syntax(
    tokens: &[Token],
    names: &mut Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let arena = Bump::new();
    let unit = parse(tokens, &arena, names, options.language, diagnostics)?;
    unit.errors.into_iter().for_each(|error| diagnostics.report(error));
    (!diagnostics.has_errors()).then(|| dump::dump(unit.declarations, names))
}

/// Returns `None` after an error that there was no recovering from.
pub fn parse<'a>(
    tokens: &[Token],
    arena: &'a Bump,
    texts: &mut Interner,
    language: LanguageVersion,
    diagnostics: &mut Diagnostics,
) -> Option<Unit<'a>> {
    let classified = classify::classify(tokens, texts, language, diagnostics)?;
    let (declarations, errors) = parser::parse(&classified, tokens, arena);
    let lost = errors.iter().flat_map(SyntaxError::lost_tokens).map(|at| tokens[at as usize]);
    let lost_names = lost.filter(|it| it.kind == TokenKind::Identifier).map(|it| it.text).collect();
    let errors = errors.iter().map(|error| error.describe(tokens, texts));
    let Some(declarations) = declarations else {
        errors.for_each(|error| diagnostics.report(error));
        return None;
    };
    Some(Unit { declarations, errors: errors.collect(), lost_names })
}
