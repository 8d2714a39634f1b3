//! Words for what the parser could not accept.

use std::convert::Infallible;
use std::ops::Range;

use lalrpop_util::ParseError;

use super::ast::Modifier;
use super::terminal::Terminal;
use crate::token::{Token, TokenKind};
use crate::{Diagnostic, Interner, Span};

/// How many attributes, modifiers, dimensions or annotations a declaration may have.
pub const MOST_PARTS: usize = 256;

pub enum SyntaxError {
    /// With the positions of the tokens that were abandoned to recover from it.
    Unexpected(ParseError<u32, Terminal, Infallible>, Range<u32>),
    MisplacedModifier(Modifier, Span),
    TooLong(Span),
}

impl SyntaxError {
    pub fn lost_tokens(&self) -> Range<u32> {
        if let Self::Unexpected(_, lost) = self { lost.clone() } else { 0..0 }
    }

    pub fn describe(&self, tokens: &[Token], texts: &Interner) -> Diagnostic {
        let (at, terminal, expected) = match self {
            Self::TooLong(span) => {
                let message = format!("this declaration passes the limit of {MOST_PARTS} parts");
                return Diagnostic::error(*span, message);
            }
            Self::MisplacedModifier(modifier, span) => {
                let message = format!("'{}' is not allowed here", modifier.spelling());
                return Diagnostic::error(*span, message);
            }
            Self::Unexpected(ParseError::UnrecognizedToken { token, expected }, _) => {
                (token.0 as usize, Some(token.1), expected.as_slice())
            }
            Self::Unexpected(ParseError::UnrecognizedEof { expected, .. }, _) => {
                (tokens.len() - 1, None, expected.as_slice())
            }
            Self::Unexpected(..) => (tokens.len() - 1, None, [].as_slice()),
        };
        let token = tokens[at];
        let previous = tokens[at.saturating_sub(1)];
        let spelling = token.spelling(texts);
        let accepts = |terminal: &str| expected.iter().any(|it| it.trim_matches('"') == terminal);
        if let Some(message) = foreign_feature(token, terminal, spelling, accepts("name")) {
            return Diagnostic::error(token.span, message);
        }
        let found = match token.kind {
            TokenKind::End => "the end of the file".to_owned(),
            _ => format!("'{spelling}'"),
        };
        let wanted = if token.kind == TokenKind::End && accepts("}") {
            "'}'"
        } else if accepts("namespace") && accepts("using") {
            "a declaration"
        } else if accepts("return") {
            "a statement"
        } else if accepts("number") {
            "an expression"
        } else if accepts("record") {
            "a type"
        } else if accepts("name") && !accepts(")") && token.kind != TokenKind::Identifier {
            "a name"
        } else {
            let closers = [(";", "';'"), (")", "')'"), ("]", "']'"), ("}", "'}'"), (")>", "'>'")];
            let others = [("{", "'{'"), ("(", "'('"), (":", "':'"), ("while", "'while'")];
            let first = closers.into_iter().chain(others).find(|(terminal, _)| accepts(terminal));
            let Some((_, wanted)) = first else {
                return Diagnostic::error(token.span, format!("unexpected {found}"));
            };
            wanted
        };
        // A missing semicolon belongs to the line that lacks it.
        if wanted == "';'" {
            let message = format!("expected ';' after '{}'", previous.spelling(texts));
            return Diagnostic::error(previous.span, message);
        }
        let span = if token.kind == TokenKind::End { previous.span } else { token.span };
        Diagnostic::error(span, format!("expected {wanted}, found {found}"))
    }
}

/// Explains a token that shows the author expected more of C++ than HLSL has.
fn foreign_feature(
    token: Token,
    terminal: Option<Terminal>,
    spelling: &str,
    wants_name: bool,
) -> Option<String> {
    Some(match token.kind {
        TokenKind::Star if wants_name => "HLSL has no pointers".into(),
        TokenKind::Arrow => "HLSL has no pointers; use '.' to reach a member".into(),
        TokenKind::Amp | TokenKind::AmpAmp if wants_name => {
            "HLSL has no references or addresses; use an 'inout' parameter".into()
        }
        TokenKind::Ellipsis => "HLSL has no variadic functions or templates".into(),
        TokenKind::Identifier if terminal == Some(Terminal::Unsupported) => match spelling {
            "enum" => "'enum' needs HLSL 2017 or later (-HV 2017)".into(),
            "template" | "typename" => format!("'{spelling}' needs HLSL 2021 or later (-HV 2021)"),
            "operator" => "operators can be overloaded only from HLSL 2021, and never \
                           conversions, 'new' or 'delete'"
                .into(),
            _ => format!("'{spelling}' is a reserved keyword in HLSL"),
        },
        _ => return None,
    })
}
