//! Recursive descent over the classifier's terminals.
//!
//! The classifier has told apart the brackets whose meaning depends on what names mean, so the
//! parser knows no meanings and never goes back. Each method starts with its rule of the grammar.

mod declarations;
mod expressions;
mod statements;
mod types;

use bumpalo::Bump;
use smallvec::SmallVec;

use super::ast::*;
use super::classify::{Classified, Placed};
use super::errors::{Expected, MOST_LEVELS, MOST_PARTS, SyntaxError};
use super::terminal::Terminal;
use crate::token::Token;
use crate::{Span, Symbol};

/// Proof that an error has been recorded.
struct Failed;

type Parsed<T> = Result<T, Failed>;

/// A list on its way to the arena.
type Items<T> = SmallVec<[T; 8]>;

struct Parser<'a, 'c> {
    arena: &'a Bump,
    tokens: &'c [Token],
    input: &'c Classified,
    /// The position of `current` among the terminals.
    next: usize,
    current: Placed,
    /// The position of the token after the last one consumed.
    consumed: u32,
    /// How many rules are in progress that can hold themselves.
    depth: u32,
    /// How many braces of initialisers and enums are open.
    open_lists: u32,
    errors: Vec<SyntaxError>,
}

/// There are no declarations after an error that there was no recovering from.
pub fn parse<'a>(
    input: &Classified,
    tokens: &[Token],
    arena: &'a Bump,
) -> (Option<&'a [Decl<'a>]>, Vec<SyntaxError>) {
    let mut parser = Parser {
        arena,
        tokens,
        input,
        next: 0,
        current: input.terminals[0],
        consumed: 0,
        depth: 0,
        open_lists: 0,
        errors: Vec::new(),
    };
    (parser.declarations(Terminal::End).ok(), parser.errors)
}

impl<'a> Parser<'a, '_> {
    fn peek(&self) -> Terminal {
        self.current.terminal
    }

    fn peek_at(&self, distance: usize) -> Terminal {
        self.input.terminals.get(self.next + distance).map_or(Terminal::End, |it| it.terminal)
    }

    /// The position of the next token.
    fn here(&self) -> u32 {
        self.current.start
    }

    /// Consumes a terminal, which must not be the end.
    fn advance(&mut self) {
        self.consumed = self.current.end;
        self.next += 1;
        self.current = self.input.terminals[self.next];
    }

    #[inline]
    fn eat(&mut self, wanted: Terminal) -> bool {
        let is_next = self.peek() == wanted;
        if is_next {
            self.advance();
        }
        is_next
    }

    #[inline]
    fn expect(&mut self, wanted: Terminal) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { self.fail(Expected::Terminal(wanted)) }
    }

    /// What follows `first`, if that is next.
    fn after<T>(
        &mut self,
        first: Terminal,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.eat(first).then(|| parse(self)).transpose()
    }

    /// Whatever there is before `close`, which is consumed too.
    fn optional_until<T>(
        &mut self,
        close: Terminal,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        let found = (self.peek() != close).then(|| parse(self)).transpose()?;
        self.expect(close).map(|()| found)
    }

    /// `item ("," item)*`
    fn separated<T: Copy>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        let mut items = Items::new();
        loop {
            items.push(item(self)?);
            if !self.eat(Terminal::Comma) {
                return Ok(self.slice(&items));
            }
        }
    }

    /// `separated? close`
    fn list_until<T: Copy>(
        &mut self,
        close: Terminal,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        Ok(self.optional_until(close, |it| it.separated(item))?.unwrap_or_default())
    }

    /// `"{" (separated ","?)? "}"`
    fn braced_list<T: Copy>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        self.expect(Terminal::LeftBrace)?;
        self.open_lists += 1;
        let mut items = Items::new();
        while !matches!(self.peek(), Terminal::RightBrace | Terminal::End) {
            items.push(item(self)?);
            if !self.eat(Terminal::Comma) {
                break;
            }
        }
        self.expect(Terminal::RightBrace)?;
        self.open_lists = self.open_lists.saturating_sub(1);
        Ok(self.slice(&items))
    }

    fn alloc<T: Copy>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        if nodes.is_empty() { &[] } else { self.arena.alloc_slice_copy(nodes) }
    }

    /// The attributes, modifiers, dimensions or annotations of a declaration.
    fn parts<T: Copy>(&mut self, parts: &[T]) -> &'a [T] {
        if parts.len() > MOST_PARTS {
            self.errors.push(SyntaxError::TooLong(self.span_from(self.consumed - 1)));
        }
        self.slice(&parts[..parts.len().min(MOST_PARTS)])
    }

    /// From the token at `start` to the last one consumed.
    fn span_from(&self, start: u32) -> Span {
        let last = self.consumed.max(start + 1) - 1;
        self.tokens[start as usize].span.to(self.tokens[last as usize].span)
    }

    /// Consumes a terminal, and gives its text.
    fn take(&mut self) -> Span {
        let start = self.here();
        self.advance();
        self.span_from(start)
    }

    fn name(&mut self) -> Parsed<Name> {
        match self.peek() {
            Terminal::Name(symbol) => Ok(Name { symbol, span: self.take() }),
            _ => self.fail(Expected::Name),
        }
    }

    fn optional_name(&mut self) -> Parsed<Name> {
        match self.peek() {
            Terminal::Name(_) | Terminal::Binary(_) => self.name(),
            _ => Ok(Name { symbol: Symbol::EMPTY, span: self.tokens[self.here() as usize].span }),
        }
    }

    /// Bounds the stack. Analysis has a lower limit, so this one stops no valid program.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_LEVELS {
            return self.abandon();
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn abandon<T>(&mut self) -> Parsed<T> {
        self.errors.push(SyntaxError::TooDeep(self.tokens[self.here() as usize].span));
        while self.peek() != Terminal::End {
            self.advance();
        }
        Err(Failed)
    }

    #[cold]
    fn fail<T>(&mut self, expected: Expected) -> Parsed<T> {
        let found = self.current;
        let is_repeat = matches!(self.errors.last(),
            Some(SyntaxError::Unexpected { found: last, .. }) if last.start == found.start);
        if !is_repeat {
            self.errors.push(SyntaxError::Unexpected { found, expected, lost: 0..0 });
        }
        Err(Failed)
    }

    /// After an error in the declaration or statement at `start`, skips to its end: a semicolon, a
    /// block, or the brace that closes what it is in. Fails again if the file ends first.
    #[cold]
    fn recover(&mut self, start: u32) -> Parsed<Decl<'a>> {
        let mut open_lists = std::mem::take(&mut self.open_lists);
        loop {
            match self.peek() {
                Terminal::End => return Err(Failed),
                Terminal::Semicolon => break,
                Terminal::LeftBrace if open_lists > 0 => open_lists += 1,
                Terminal::RightBrace if open_lists > 0 => open_lists -= 1,
                Terminal::LeftBrace => break,
                Terminal::RightBrace if self.depth > 0 => break,
                _ => {}
            }
            self.advance();
        }
        let end = self.here();
        if let Some(SyntaxError::Unexpected { lost, .. }) = self.errors.last_mut() {
            *lost = start..end;
        }
        if !self.eat(Terminal::Semicolon) && self.peek() == Terminal::LeftBrace {
            self.block()?;
        }
        Ok(Decl::Error(self.errors.len() - 1))
    }
}
