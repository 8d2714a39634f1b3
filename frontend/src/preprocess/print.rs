//! Preprocessed tokens as text that compiles to the same program: `-P`.

use std::fmt::Write;

use super::{Preprocessed, quote};
use crate::Interner;
use crate::lexer::first_token;
use crate::token::{Token, TokenFlags, TokenKind};
use crate::warnings::{Pragma, Setting};

/// A longer gap between lines becomes a `#line` directive.
const MAX_BLANK_LINES: u32 = 8;

pub fn print(preprocessed: &Preprocessed, names: &Interner) -> String {
    let sources = &preprocessed.sources;
    let mut pragmas = preprocessed.warning_pragmas.iter().peekable();
    let mut text = String::new();
    let mut current: Option<(&str, u32)> = None;
    let mut previous: Option<&Token> = None;
    for token in preprocessed.tokens.iter().filter(|token| token.kind != TokenKind::End) {
        let is_pragma = matches!(token.kind, TokenKind::PackRowMajor | TokenKind::PackColumnMajor);
        let starts_line = token.flags.contains(TokenFlags::LINE_START) || is_pragma;
        let position = sources.position(sources.use_site(token.span));
        if let Some(before) = previous.filter(|_| !starts_line) {
            if token.flags.contains(TokenFlags::SPACE_BEFORE) || would_join(before, token, names) {
                text.push(' ');
            }
        } else if let Some(position) = position {
            text.extend(current.map(|_| '\n'));
            let order = sources.reading_order(token.span);
            while let Some((_, pragma)) = pragmas.next_if(|it| sources.reading_order(it.0) <= order)
            {
                _ = writeln!(text, "#pragma dxc diagnostic {}", request(pragma));
                current = None;
            }
            match current.filter(|&(path, line)| path == position.path && line < position.line) {
                Some((_, line)) if position.line - line <= MAX_BLANK_LINES => {
                    text.extend((line + 1..position.line).map(|_| '\n'));
                }
                _ => _ = writeln!(text, "#line {} {}", position.line, quote(position.path)),
            }
            current = Some((position.path, position.line));
            text.extend(position.line_text.chars().take_while(|c| matches!(c, ' ' | '\t')));
        }
        text += token.spelling(names);
        previous = Some(token).filter(|_| !is_pragma);
    }
    text + "\n"
}

/// Whether two tokens that an expansion put side by side would be read back as something else.
fn would_join(left: &Token, right: &Token, names: &Interner) -> bool {
    if left.span.end == right.span.start {
        return false;
    }
    let spelling = left.spelling(names);
    let joined = [spelling, right.spelling(names)].concat();
    joined.starts_with("//")
        || joined.starts_with("/*")
        || first_token(&joined) != (left.kind, spelling.len())
}

fn request(pragma: &Pragma) -> String {
    match pragma {
        Pragma::Push => "push".into(),
        Pragma::Pop => "pop".into(),
        Pragma::Set(Setting::Ignore, name) => format!("ignored \"-W{name}\""),
        Pragma::Set(Setting::Error, name) => format!("error \"-W{name}\""),
        Pragma::Set(_, name) => format!("warning \"-W{name}\""),
    }
}
