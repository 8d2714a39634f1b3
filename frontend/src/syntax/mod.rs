//! Preprocessed tokens to a syntax tree.

pub mod ast;
mod build;
mod classify;
mod errors;
mod names;
mod terminal;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/syntax/grammar.rs"
);

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use self::errors::SyntaxError;
use crate::options::LanguageVersion;
use crate::token::{Token, TokenKind};
use crate::{Diagnostics, Interner, Symbol};

/// A translation unit, as far as it could be parsed.
pub struct Unit<'a> {
    pub declarations: &'a [ast::Decl<'a>],
    /// The names in text that a syntax error cost. Their declarations may have been lost with it, so
    /// that it would only mislead to call them undeclared.
    pub lost_names: FxHashSet<Symbol>,
}

/// Returns `None` after an error that there was no recovering from.
pub fn parse<'a>(
    tokens: &'a [Token],
    arena: &'a Bump,
    texts: &mut Interner,
    language: LanguageVersion,
    diagnostics: &mut Diagnostics,
) -> Option<Unit<'a>> {
    let classified = classify::classify(tokens, texts, language, diagnostics)?;
    let pack_matrix = classified.pack_matrix;
    let builder = build::Builder { arena, tokens, pack_matrix, errors: Default::default() };
    let parsed = grammar::UnitParser::new().parse(&builder, classified.terminals);

    let mut errors = builder.errors.into_inner();
    let declarations = match parsed {
        Ok(declarations) => Some(declarations),
        Err(error) => {
            errors.push(SyntaxError::Unexpected(error, 0..0));
            None
        }
    };
    let mut lost_names = FxHashSet::default();
    for error in errors {
        diagnostics.report(error.describe(tokens, texts));
        if let SyntaxError::Unexpected(_, lost) = error {
            let lost = lost.map(|at| tokens[at as usize]);
            lost_names.extend(lost.filter(|it| it.kind == TokenKind::Identifier).map(|it| it.text));
        }
    }
    Some(Unit { declarations: declarations?, lost_names })
}
