//! Text to tokens, on demand, so that what `#if` skips is scanned but never tokenised.

mod replay;

use std::sync::Arc;

use logos::Logos;
use memchr::{memchr, memchr_iter};

pub use self::replay::Lexed;
use self::replay::Replay;
use crate::token::{Token, TokenFlags, TokenKind};
use crate::{Interner, Span, Symbol};

const BLANK: u8 = 1;
const IN_NAME: u8 = 2;
/// The end of a line, or what may hide one.
const ENDS_PLAIN_TEXT: u8 = 4;

/// The classes of each byte.
const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128 {
        classes[byte as usize] = match byte {
            b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0 | 0x1a => BLANK,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' => IN_NAME,
            b'\n' | b'/' | b'\\' | b'"' | b'\'' => ENDS_PLAIN_TEXT,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Where the bytes of a class that start at `start` end.
#[inline(always)]
fn end_of_run(bytes: &[u8], start: usize, class: u8) -> usize {
    let mut end = start;
    while end < bytes.len() && CLASSES[usize::from(bytes[end])] & class != 0 {
        end += 1;
    }
    end
}

/// A cursor in one file.
pub(crate) struct Lexer {
    text: Arc<str>,
    position: usize,
    /// The address of the file's first byte.
    base: u32,
    /// What has been passed since the last token.
    flags: TokenFlags,
    /// Stands in for the text wherever a token comes next.
    replay: Option<Replay>,
    /// The opening of a comment that ran to the end of the file.
    pub unterminated_comment: Option<Span>,
}

impl Lexer {
    pub fn new(text: Arc<str>, base: u32, lexed: Option<Arc<Lexed>>) -> Self {
        let (flags, replay) = (TokenFlags::LINE_START, lexed.map(Replay::new));
        Self { text, position: 0, base, flags, replay, unterminated_comment: None }
    }

    /// The next token, or `End` at the end of the file.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner) -> Token {
        if let Some(token) = self.replay(names, Replay::peek) {
            return token;
        }
        self.skip_blanks(true);
        self.token(names)
    }

    /// The next token, or `End` at the end of the line.
    pub fn next_in_line(&mut self, names: &mut Interner) -> Token {
        let in_line = |token: &Token| !token.flags.contains(TokenFlags::LINE_START);
        if let Some(token) = self.replay(names, |replay, at| replay.peek(at).filter(in_line)) {
            return token;
        }
        self.skip_blanks(false);
        self.token(names)
    }

    /// Takes the token that `choose` finds from the cursor on, if the text was lexed before.
    #[inline(always)]
    fn replay(
        &mut self,
        names: &mut Interner,
        choose: impl FnOnce(&mut Replay, usize) -> Option<Token>,
    ) -> Option<Token> {
        let replay = self.replay.as_mut()?;
        let token = choose(replay, self.position)?;
        (self.position, self.flags) = (token.span.end as usize, TokenFlags::empty());
        Some(replay.take(token, self.base, names))
    }

    /// Reads `<path>`, whose contents are not tokens, if the line goes on with one.
    pub fn angled_path(&mut self) -> Option<(String, Span)> {
        self.skip_blanks(false);
        let start = self.position;
        let rest = self.text[start..].strip_prefix('<')?;
        let path = &rest[..rest.find(['>', '\n']).filter(|&end| rest[end..].starts_with('>'))?];
        self.position += path.len() + 2;
        // Lexed as tokens, these would have hidden what follows.
        if path.contains(['"', '\'', '*'])
            || path.contains("//")
            || rest[path.len()..].starts_with(">=")
        {
            self.replay = None;
        }
        Some((path.into(), self.span(start, self.position)))
    }

    /// Passes the rest of the line, and returns it.
    pub fn skip_line(&mut self) -> &str {
        let start = self.position;
        loop {
            let bytes = self.text.as_bytes();
            let is_special = |&byte: &u8| CLASSES[usize::from(byte)] & ENDS_PLAIN_TEXT != 0;
            let plain = bytes[self.position..].iter().position(is_special);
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
        let next_directive = |replay: &mut Replay, at: usize| {
            replay.find(|token| {
                matches!(token.kind, TokenKind::Hash | TokenKind::HashHash)
                    && token.flags.contains(TokenFlags::LINE_START)
                    && token.span.start as usize >= at
            })
        };
        if let Some(token) = self.replay(names, next_directive) {
            return token;
        }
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
    #[inline(always)]
    fn skip_blanks(&mut self, cross_lines: bool) {
        loop {
            let bytes = self.text.as_bytes();
            let end = end_of_run(bytes, self.position, BLANK);
            if std::mem::replace(&mut self.position, end) != end {
                self.flags |= TokenFlags::SPACE_BEFORE;
            }
            match bytes.get(end).copied() {
                Some(b'\n') if cross_lines => {
                    self.flags |= TokenFlags::LINE_START | TokenFlags::SPACE_BEFORE;
                    self.position += 1;
                }
                Some(b'/' | b'\\') if self.skip_comment_or_splice() => {}
                _ => return,
            }
        }
    }

    /// Says whether there was one.
    #[inline(never)]
    fn skip_comment_or_splice(&mut self) -> bool {
        let rest = &self.text.as_bytes()[self.position..];
        self.position += match rest {
            [b'/', b'/', ..] => line_comment_length(rest),
            [b'/', b'*', inside @ ..] => {
                let mut slashes = memchr_iter(b'/', inside);
                let end = slashes.find(|&slash| inside[..slash].ends_with(b"*"));
                if end.is_none() {
                    self.unterminated_comment = Some(self.span(self.position, self.position + 2));
                }
                end.map_or(rest.len(), |slash| slash + 3)
            }
            _ => {
                let length = splice_length(rest);
                self.position += length.unwrap_or(0);
                return length.is_some();
            }
        };
        self.flags |= TokenFlags::SPACE_BEFORE;
        true
    }

    #[inline(always)]
    fn token(&mut self, names: &mut Interner) -> Token {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        // Most tokens are told by their first byte, and can be read without the general scanner.
        let (kind, end) = match bytes.get(start) {
            Some(b'(') => (TokenKind::LeftParen, start + 1),
            Some(b')') => (TokenKind::RightParen, start + 1),
            Some(b',') => (TokenKind::Comma, start + 1),
            Some(b';') => (TokenKind::Semicolon, start + 1),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => {
                (TokenKind::Identifier, end_of_run(bytes, start + 1, IN_NAME))
            }
            _ => return self.any_token(names),
        };
        let text = match kind {
            TokenKind::Identifier if bytes.get(end) == Some(&b'\\') => {
                return self.any_token(names);
            }
            TokenKind::Identifier => names.intern(&self.text[start..end]),
            _ => Symbol::EMPTY,
        };
        self.position = end;
        Token { kind, flags: std::mem::take(&mut self.flags), text, span: self.span(start, end) }
    }

    fn any_token(&mut self, names: &mut Interner) -> Token {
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
