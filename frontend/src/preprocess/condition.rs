//! The expression of an `#if`.

use super::unquote;
use crate::token::{Token, TokenKind};
use crate::{Diagnostic, Interner, Span};

const MAX_DEPTH: usize = 256;

/// Evaluates tokens whose macros have been expanded.
pub(super) fn evaluate(
    tokens: &[Token],
    directive: Span,
    names: &Interner,
) -> Result<bool, Diagnostic> {
    let mut parser = Parser { rest: tokens, last: directive, names, depth: 0 };
    let value = parser.expression(0, true)?;
    match parser.rest.first() {
        Some(extra) => Err(Diagnostic::error(extra.span, "expected an operator in the condition")),
        None => Ok(value.bits != 0),
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), unsigned: false }
    }
}

impl Value {
    fn exact(self, unsigned: bool) -> i128 {
        if unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }
}

struct Parser<'a> {
    rest: &'a [Token],
    /// The token that was read last.
    last: Span,
    names: &'a Interner,
    depth: usize,
}

type Parsed = Result<Value, Diagnostic>;

const UNARY: u8 = 12;

fn precedence(kind: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match kind {
        Question => 1,
        PipePipe => 2,
        AmpAmp => 3,
        Pipe => 4,
        Caret => 5,
        Amp => 6,
        EqualEqual | BangEqual => 7,
        Less | Greater | LessEqual | GreaterEqual => 8,
        LessLess | GreaterJoined => 9,
        Plus | Minus => 10,
        Star | Slash | Percent => 11,
        _ => return None,
    })
}

impl Parser<'_> {
    fn take(&mut self) -> Option<Token> {
        let token = *self.rest.split_off_first()?;
        self.last = token.span;
        Some(token)
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(self.last, format!("{message} in the condition"))
    }

    fn expect(&mut self, kind: TokenKind) -> Result<(), Diagnostic> {
        match self.take() {
            Some(token) if token.kind == kind => Ok(()),
            _ => Err(self.error(&format!("expected '{}'", kind.spelling().unwrap_or_default()))),
        }
    }

    /// Reads operators that bind tighter than `floor`. Only a `live` operand can fail to divide.
    fn expression(&mut self, floor: u8, live: bool) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(
                self.error(&format!("this nests more than {MAX_DEPTH} deep, which is the limit"))
            );
        }
        let mut left = self.operand(live)?;
        while let Some(&Token { kind, .. }) = self.rest.first()
            && let Some(level) = precedence(kind).filter(|&level| level > floor)
        {
            self.take();
            let truth = left.bits != 0;
            left = match kind {
                TokenKind::Question => {
                    let yes = self.expression(0, live && truth)?;
                    self.expect(TokenKind::Colon)?;
                    let no = self.expression(0, live && !truth)?;
                    Value { unsigned: yes.unsigned || no.unsigned, ..if truth { yes } else { no } }
                }
                TokenKind::AmpAmp => {
                    (truth & (self.expression(level, live && truth)?.bits != 0)).into()
                }
                TokenKind::PipePipe => {
                    (truth | (self.expression(level, live && !truth)?.bits != 0)).into()
                }
                _ => {
                    if kind == TokenKind::GreaterJoined {
                        self.expect(TokenKind::Greater)?;
                    }
                    match arithmetic(kind, left, self.expression(level, live)?) {
                        None if live => return Err(self.error("division by zero")),
                        result => result.unwrap_or(left),
                    }
                }
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Parsed {
        let token = self.take().ok_or_else(|| self.error("expected a value"))?;
        let text = &self.names[token.text];
        match token.kind {
            TokenKind::Number => integer(text).ok_or_else(|| self.error("expected an integer")),
            TokenKind::Char => {
                let bits = unquote(text).chars().next().map_or(0, u64::from);
                Ok(Value { bits, unsigned: false })
            }
            TokenKind::Identifier => {
                if self.rest.first().is_some_and(|next| next.kind == TokenKind::LeftParen) {
                    return Err(self.error(&format!("undefined function-like macro '{text}'")));
                }
                Ok((text == "true").into())
            }
            TokenKind::LeftParen => {
                let value = self.expression(0, live)?;
                self.expect(TokenKind::RightParen).map(|()| value)
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.expression(UNARY, live)?;
                Ok(match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => Err(self.error("expected a value")),
        }
    }
}

/// `None` for a division by zero.
fn arithmetic(operator: TokenKind, left: Value, right: Value) -> Option<Value> {
    use TokenKind::*;
    let shift = matches!(operator, LessLess | GreaterJoined);
    let unsigned = left.unsigned || (right.unsigned && !shift);
    let (a, b) = (left.exact(unsigned), right.exact(unsigned));
    let exact = match operator {
        EqualEqual => return Some((a == b).into()),
        BangEqual => return Some((a != b).into()),
        Less => return Some((a < b).into()),
        Greater => return Some((a > b).into()),
        LessEqual => return Some((a <= b).into()),
        GreaterEqual => return Some((a >= b).into()),
        Pipe => a | b,
        Caret => a ^ b,
        Amp => a & b,
        LessLess => a << right.bits.min(64),
        GreaterJoined => a >> right.bits.min(64),
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Value { bits: exact as u64, unsigned })
}

fn integer(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()?;
    Some(Value { bits, unsigned: text.contains(['u', 'U']) || i64::try_from(bits).is_err() })
}
