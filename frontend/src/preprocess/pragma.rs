//! `#pragma` and `_Pragma`.

use super::{Preprocessor, unquote};
use crate::lexer::Lexer;
use crate::token::{Token, TokenKind};
use crate::warnings::{Pragma, Setting};
use crate::{Span, Symbol};

impl Preprocessor<'_> {
    pub(super) fn pragma_operator(&mut self, operand: &[Token], span: Span) -> Option<Token> {
        let [Token { kind: TokenKind::String, text, .. }] = *operand else {
            self.diagnostics.error(span, "_Pragma takes a parenthesized string literal");
            return None;
        };
        let mut lexer = Lexer::new(unquote(&self.names[text]).into(), 0, None);
        let tokens = std::iter::repeat_with(|| Token { span, ..lexer.next(self.names) });
        let tokens: Vec<_> = tokens.take_while(|token| token.kind != TokenKind::End).collect();
        self.pragma(&tokens, span)
    }

    /// Obeys a pragma, or returns the token by which the parser will.
    pub(super) fn pragma(&mut self, tokens: &[Token], span: Span) -> Option<Token> {
        let words: Vec<_> = tokens.iter().map(|token| token.spelling(self.names)).collect();
        match words[..] {
            ["once"] => self.never_repeat_file(),
            ["pack_matrix", ..] => return self.pack_matrix(&tokens[1..], span),
            ["message", ..] => {
                let parts = self.expand_all(&tokens[1..]);
                let strings = parts.iter().filter(|part| part.kind == TokenKind::String);
                let message: String = strings.map(|part| unquote(&self.names[part.text])).collect();
                self.diagnostics.warning("#pragma-messages", span, message);
            }
            [action @ ("push_macro" | "pop_macro"), "(", name, ")"] => {
                let (saves, name) = (action == "push_macro", name.trim_matches('"').to_owned());
                let name = self.names.intern(&name);
                if saves { self.macros.save(name) } else { self.macros.restore(name) }
            }
            ["dxc" | "clang" | "GCC", "diagnostic", ref request @ ..] => {
                match warning_pragma(request) {
                    Some(pragma) => self.output.warning_pragmas.push((span, pragma)),
                    None => {
                        let message = "expected 'push', 'pop', or one of 'ignored', 'warning' and \
                                       'error' with \"-Wname\"";
                        self.diagnostics.warning("ignored-pragmas", span, message);
                    }
                }
            }
            _ => self.diagnostics.warning("unknown-pragmas", span, "unknown pragma ignored"),
        }
        None
    }

    fn pack_matrix(&mut self, operand: &[Token], span: Span) -> Option<Token> {
        let operand = self.expand_all(operand);
        let words: Vec<_> = operand.iter().map(|token| token.spelling(self.names)).collect();
        let kind = match words[..] {
            ["(", "row_major", ")", ..] => TokenKind::PackRowMajor,
            ["(", "column_major", ")", ..] => TokenKind::PackColumnMajor,
            _ => {
                let message = "expected '(row_major)' or '(column_major)'; the pragma is ignored";
                self.diagnostics.warning("ignored-pragmas", span, message);
                return None;
            }
        };
        Some(Token::new(kind, Symbol::EMPTY, span))
    }
}

fn warning_pragma(words: &[&str]) -> Option<Pragma> {
    let (setting, flag) = match *words {
        ["push"] => return Some(Pragma::Push),
        ["pop"] => return Some(Pragma::Pop),
        ["ignored", flag] => (Setting::Ignore, flag),
        ["warning", flag] => (Setting::Warn, flag),
        ["error" | "fatal", flag] => (Setting::Error, flag),
        _ => return None,
    };
    Some(Pragma::Set(setting, flag.strip_prefix("\"-W")?.strip_suffix('"')?.into()))
}
