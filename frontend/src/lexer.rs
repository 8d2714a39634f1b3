//! Text to tokens, on demand, so that what `#if` skips is scanned but never tokenised.

use std::sync::Arc;

use logos::Logos;
use memchr::{memchr, memmem};

use crate::token::{Token, TokenFlags, TokenKind};
use crate::{Interner, Span, Symbol};

/// A cursor in one file.
pub(crate) struct Lexer {
    text: Arc<str>,
    position: usize,
    /// The address of the file's first byte.
    base: u32,
    /// What has been passed since the last token.
    flags: TokenFlags,
    /// The opening of a comment that ran to the end of the file.
    pub unterminated_comment: Option<Span>,
}

impl Lexer {
    pub fn new(text: Arc<str>, base: u32) -> Self {
        Self { text, position: 0, base, flags: TokenFlags::LINE_START, unterminated_comment: None }
    }

    /// The next token, or `End` at the end of the file.
    #[inline]
    pub fn next(&mut self, names: &mut Interner) -> Token {
        self.skip_blanks(true);
        self.token(names)
    }

    /// The next token, or `End` at the end of the line.
    pub fn next_in_line(&mut self, names: &mut Interner) -> Token {
        self.skip_blanks(false);
        self.token(names)
    }

    /// Reads `<path>`, whose contents are not tokens, if the line goes on with one.
    pub fn angled_path(&mut self) -> Option<(String, Span)> {
        self.skip_blanks(false);
        let start = self.position;
        let rest = self.text[start..].strip_prefix('<')?;
        let path = &rest[..rest.find(['>', '\n']).filter(|&end| rest[end..].starts_with('>'))?];
        self.position += path.len() + 2;
        Some((path.into(), self.span(start, self.position)))
    }

    /// Passes the rest of the line, and returns it.
    pub fn skip_line(&mut self) -> &str {
        let start = self.position;
        loop {
            let bytes = self.text.as_bytes();
            let plain = bytes[self.position..].iter().position(|byte| b"\n/\\\"'".contains(byte));
            self.position = plain.map_or(bytes.len(), |length| self.position + length);
            self.skip_blanks(false);
            match self.text.as_bytes().get(self.position) {
                None | Some(b'\n') => return self.text[start..self.position].trim(),
                Some(_) => self.position = self.scan().1,
            }
        }
    }

    /// Passes whole lines up to the next one that begins with `#`, and returns that `#` or `End`.
    pub fn skip_to_directive(&mut self, names: &mut Interner) -> Token {
        loop {
            self.skip_line();
            self.skip_blanks(true);
            if matches!(self.text.as_bytes().get(self.position), None | Some(b'#')) {
                return self.token(names);
            }
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.base + start as u32, end: self.base + end as u32 }
    }

    /// Passes white space, comments and line splices.
    #[inline]
    fn skip_blanks(&mut self, cross_lines: bool) {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.position) {
            let rest = &bytes[self.position..];
            self.position += match byte {
                b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0 | 0x1a => 1,
                b'\n' if cross_lines => {
                    self.flags |= TokenFlags::LINE_START;
                    1
                }
                b'/' if rest.get(1) == Some(&b'/') => line_comment_length(rest),
                b'/' if rest.get(1) == Some(&b'*') => match memmem::find(&rest[2..], b"*/") {
                    Some(length) => length + 4,
                    None => {
                        let opening = self.span(self.position, self.position + 2);
                        self.unterminated_comment = Some(opening);
                        rest.len()
                    }
                },
                b'\\' => {
                    let Some(length) = splice_length(rest) else { return };
                    self.position += length;
                    continue;
                }
                _ => return,
            };
            self.flags |= TokenFlags::SPACE_BEFORE;
        }
    }

    #[inline]
    fn token(&mut self, names: &mut Interner) -> Token {
        let start = self.position;
        if matches!(self.text.as_bytes().get(start), None | Some(b'\n')) {
            return Token::new(TokenKind::End, Symbol::EMPTY, self.span(start, start));
        }
        let (kind, end, spliced) = self.scan();
        self.position = end;
        let text = match kind.spelling() {
            Some(_) => Symbol::EMPTY,
            None => names.intern(spliced.as_deref().unwrap_or(&self.text[start..end])),
        };
        Token { kind, flags: std::mem::take(&mut self.flags), text, span: self.span(start, end) }
    }

    /// The kind and end of the token at the cursor, and its spelling if a splice may interrupt it.
    #[inline]
    fn scan(&self) -> (TokenKind, usize, Option<String>) {
        let (kind, length) = first_token(&self.text[self.position..]);
        let end = self.position + length;
        if kind == TokenKind::Unknown || self.text.as_bytes().get(end) == Some(&b'\\') {
            return self.scan_across_splices();
        }
        (kind, end, None)
    }

    /// Joins a growing stretch of the line until the token ends inside it.
    #[cold]
    fn scan_across_splices(&self) -> (TokenKind, usize, Option<String>) {
        let mut joined = String::new();
        // For each byte of `joined`, where its character ends in the file.
        let mut ends = Vec::new();
        let mut position = self.position;
        loop {
            let wanted = joined.len() * 2 + 16;
            while joined.len() < wanted {
                if let Some(length) = splice_length(&self.text.as_bytes()[position..]) {
                    position += length;
                    continue;
                }
                let Some(next) = self.text[position..].chars().next().filter(|&c| c != '\n') else {
                    break;
                };
                joined.push(next);
                position += next.len_utf8();
                ends.resize(joined.len(), position);
            }
            let (kind, length) = first_token(&joined);
            let open_quote = kind == TokenKind::Unknown && joined.starts_with(['"', '\'']);
            if joined.len() < wanted || (length + 4 < joined.len() && !open_quote) {
                joined.truncate(length);
                return (kind, ends[length - 1], Some(joined));
            }
        }
    }
}

/// The kind and length of the token that starts `text`, which is not empty.
#[inline]
pub(crate) fn first_token(text: &str) -> (TokenKind, usize) {
    let mut lexer = TokenKind::lexer(text);
    match lexer.next() {
        Some(Ok(TokenKind::Greater)) if text[1..].starts_with('>') => (TokenKind::GreaterJoined, 1),
        Some(Ok(kind)) => (kind, lexer.span().end),
        _ => (TokenKind::Unknown, text.chars().next().map_or(0, char::len_utf8)),
    }
}

/// The length of the backslash and line end that start `bytes`. Blanks may stand between them.
fn splice_length(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\\")?;
    let blanks = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (rest[blanks] == b'\n').then_some(blanks + 2)
}

fn line_comment_length(bytes: &[u8]) -> usize {
    let mut start = 0;
    while let Some(length) = memchr(b'\n', &bytes[start..]) {
        if !bytes[start..start + length].trim_ascii_end().ends_with(b"\\") {
            return start + length;
        }
        start += length + 1;
    }
    bytes.len()
}

/// Extends a number from its first digit, stopping before a swizzle such as `.xxx`.
pub(crate) fn finish_number(lexer: &mut logos::Lexer<'_, TokenKind>) {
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
