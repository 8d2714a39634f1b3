//! Words for what the parser could not accept.

use std::ops::Range;

use super::ast::Modifier;
use super::classify::Placed;
use super::terminal::Terminal;
use crate::token::{Token, TokenKind};
use crate::{Diagnostic, Interner, Span};

/// How many attributes, modifiers, dimensions or annotations a declaration may have.
pub const MOST_PARTS: usize = 256;

/// How deep expressions, statements and instantiations may nest, all told.
pub const MAX_DEPTH: u32 = 1024;

/// The same for the parser, which may count one level of the program more than once.
pub const MOST_LEVELS: u32 = 4 * MAX_DEPTH;

pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("code nests more than {MAX_DEPTH} levels deep, which is the limit");
    Diagnostic::error(span, message)
}

#[derive(Clone, Copy)]
pub enum Expected {
    Declaration,
    Statement,
    Expression,
    Type,
    Name,
    Terminal(Terminal),
}

impl Expected {
    fn words(self) -> &'static str {
        match self {
            Self::Declaration => "a declaration",
            Self::Statement => "a statement",
            Self::Expression => "an expression",
            Self::Type => "a type",
            Self::Name => "a name",
            Self::Terminal(terminal) => match terminal {
                Terminal::LeftParen => "'('",
                Terminal::RightParen => "')'",
                Terminal::RightBracket => "']'",
                Terminal::LeftBrace => "'{'",
                Terminal::RightBrace => "'}'",
                Terminal::TemplateOpen => "'<'",
                Terminal::TemplateClose => "'>'",
                Terminal::Colon => "':'",
                Terminal::Assign => "'='",
                Terminal::While => "'while'",
                Terminal::Typename => "'typename'",
                _ => "';'",
            },
        }
    }
}

pub enum SyntaxError {
    Unexpected {
        found: Placed,
        expected: Expected,
        /// The positions of the tokens that were abandoned to recover from it.
        lost: Range<u32>,
    },
    MisplacedModifier(Modifier, Span),
    TooLong(Span),
    TooDeep(Span),
}

impl SyntaxError {
    pub fn lost_tokens(&self) -> Range<u32> {
        if let Self::Unexpected { lost, .. } = self { lost.clone() } else { 0..0 }
    }

    pub fn describe(&self, tokens: &[Token], texts: &Interner) -> Diagnostic {
        let (span, message) = match *self {
            Self::Unexpected { found, expected, .. } => unexpected(found, expected, tokens, texts),
            Self::MisplacedModifier(modifier, span) => {
                (span, format!("'{}' is not allowed here", modifier.spelling()))
            }
            Self::TooLong(span) => {
                (span, format!("this declaration passes the limit of {MOST_PARTS} parts"))
            }
            Self::TooDeep(span) => return too_deep(span),
        };
        Diagnostic::error(span, message)
    }
}

fn unexpected(
    found: Placed,
    expected: Expected,
    tokens: &[Token],
    texts: &Interner,
) -> (Span, String) {
    let at = found.start as usize;
    let (token, previous) = (tokens[at], tokens[at.saturating_sub(1)]);
    let (spelling, wanted) = (token.spelling(texts), expected.words());
    let wants_name = !matches!(expected, Expected::Terminal(_));
    match (foreign_feature(token, found.terminal, spelling, wants_name), expected) {
        (Some(message), _) => (token.span, message),
        // A missing semicolon belongs to the line that lacks it.
        (_, Expected::Terminal(Terminal::Semicolon)) => {
            (previous.span, format!("expected ';' after '{}'", previous.spelling(texts)))
        }
        _ if token.kind == TokenKind::End => {
            (previous.span, format!("expected {wanted}, found the end of the file"))
        }
        _ => (token.span, format!("expected {wanted}, found '{spelling}'")),
    }
}

/// Explains a token that shows the author expected more of C++ than HLSL has.
fn foreign_feature(
    token: Token,
    terminal: Terminal,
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
        TokenKind::Identifier if terminal == Terminal::Unsupported => match spelling {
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
