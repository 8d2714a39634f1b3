//! Text to tokens.

use logos::Lexer;

use crate::token::TokenKind;

/// Extends a number from its first digit, stopping before a swizzle such as `.xxx`.
pub(crate) fn finish_number(lexer: &mut Lexer<'_, TokenKind>) {
    let rest = lexer.remainder().as_bytes();
    let mut seen_dot = lexer.slice().starts_with('.');
    let mut length = 0;
    while let Some(&byte) = rest.get(length) {
        let previous = length.checked_sub(1).map(|index| rest[index]);
        let continues = match byte {
            b'.' => !seen_dot && !matches!(rest.get(length + 1), Some(b'x' | b'r')),
            b'+' | b'-' => matches!(previous, Some(b'e' | b'E')) && !matches!(rest[0], b'x' | b'X'),
            b'#' => previous == Some(b'.') && rest[length..].starts_with(b"#INF"),
            _ => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        if !continues {
            break;
        }
        seen_dot |= byte == b'.';
        length += 1;
    }
    lexer.bump(length);
}
