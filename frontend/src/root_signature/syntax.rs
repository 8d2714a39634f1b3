//! The shape that every clause has: `Name(word, key = A | B, Nested(...))`.

use super::{Result, fail};

#[derive(Default)]
pub struct Clause<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// The arguments without a key, each as the words that `|` joins.
    pub positional: Vec<Vec<&'a str>>,
    pub named: Vec<(&'a str, Vec<&'a str>)>,
    pub nested: Vec<Clause<'a>>,
}

pub fn parse(text: &str) -> Result<Vec<Clause<'_>>> {
    let mut cursor = Cursor { rest: text, clause: text };
    let mut clauses = Vec::new();
    while !cursor.is_at_end() {
        cursor.clause = cursor.rest;
        let name = cursor.word()?;
        cursor.expect('(')?;
        clauses.push(cursor.arguments(name, cursor.clause, true)?);
        if !cursor.is_at_end() {
            cursor.expect(',')?;
        }
    }
    Ok(clauses)
}

struct Cursor<'a> {
    rest: &'a str,
    /// The text from the start of the outermost open clause.
    clause: &'a str,
}

impl<'a> Cursor<'a> {
    fn is_at_end(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty()
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let after = self.rest.trim_start().strip_prefix(punctuation);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// What has been read since `start` was the rest.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let next = self.rest.split_whitespace().next();
        let found = next.map_or("the end".into(), |next| format!("'{next}'"));
        fail(self.since(self.clause), format!("expected {what} before {found}"))
    }

    fn expect(&mut self, punctuation: char) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { self.expected(&format!("'{punctuation}'")) }
    }

    /// A name, a register or a number.
    fn word(&mut self) -> Result<&'a str> {
        let start = self.rest.trim_start();
        self.rest =
            start.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.+-".contains(c));
        match self.since(start) {
            "" => self.expected("a name or a number"),
            word => Ok(word),
        }
    }

    fn alternatives(&mut self, first: &'a str) -> Result<Vec<&'a str>> {
        let mut words = vec![first];
        while self.eat('|') {
            words.push(self.word()?);
        }
        Ok(words)
    }

    /// Reads the rest of a clause, after its opening parenthesis.
    fn arguments(&mut self, name: &'a str, start: &'a str, may_nest: bool) -> Result<Clause<'a>> {
        let mut clause = Clause { name, ..Clause::default() };
        while !self.eat(')') {
            let argument = self.rest;
            let word = self.word()?;
            if self.eat('=') {
                let first = self.word()?;
                clause.named.push((word, self.alternatives(first)?));
            } else if may_nest && self.eat('(') {
                clause.nested.push(self.arguments(word, argument, false)?);
            } else {
                clause.positional.push(self.alternatives(word)?);
            }
            if !self.eat(',') {
                self.expect(')')?;
                break;
            }
        }
        clause.text = self.since(start).trim();
        Ok(clause)
    }
}
