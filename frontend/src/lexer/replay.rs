//! A header's tokens, lexed once for all the compiles that include it.

use std::sync::Arc;

use super::Lexer;
use crate::token::{Token, TokenKind};
use crate::{Interner, Span, Symbol};

/// Every token of one text, those that `#if` may skip included.
#[derive(Debug)]
pub struct Lexed {
    /// Their spans are offsets in the text, and their symbols are of `names`.
    tokens: Vec<Token>,
    names: Interner,
}

impl Lexed {
    pub fn new(text: Arc<str>) -> Self {
        let (mut lexer, mut names) = (Lexer::new(text, 0, None), Interner::default());
        let tokens = std::iter::repeat_with(|| lexer.next(&mut names));
        Self { tokens: tokens.take_while(|token| token.kind != TokenKind::End).collect(), names }
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        size_of_val(&self.tokens[..]) + self.names.len().max(1024) * 32
    }
}

/// One inclusion's progress through a [`Lexed`].
pub(super) struct Replay {
    lexed: Arc<Lexed>,
    next: usize,
    /// This compile's symbol for each of the header's that has been met.
    symbols: Vec<Option<Symbol>>,
}

impl Replay {
    pub fn new(lexed: Arc<Lexed>) -> Self {
        Self { next: 0, symbols: vec![None; lexed.names.len()], lexed }
    }

    /// The first token at or after an offset, which is never less than the last one asked for.
    #[inline]
    pub fn peek(&mut self, offset: usize) -> Option<Token> {
        self.find(|token| token.span.start as usize >= offset)
    }

    #[inline]
    pub fn find(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<Token> {
        self.next += self.lexed.tokens[self.next..].iter().position(is_wanted)?;
        Some(self.lexed.tokens[self.next])
    }

    /// Passes the token that was just found, and gives it as lexing would have at `base`.
    #[inline]
    pub fn take(&mut self, token: Token, base: u32, names: &mut Interner) -> Token {
        self.next += 1;
        let symbol = &mut self.symbols[token.text.index()];
        let text = *symbol.get_or_insert_with(|| names.intern(&self.lexed.names[token.text]));
        let span = Span { start: token.span.start + base, end: token.span.end + base };
        Token { text, span, ..token }
    }
}
