//! Interned names.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A name or other spelling. Two symbols of one [`Interner`] are equal when their texts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The empty text, which names anonymous things.
    pub const EMPTY: Symbol = Symbol(0);

    /// The key of this symbol in a dense side table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The texts of one compile's symbols, end to end in one buffer.
#[derive(Clone, Debug)]
pub struct Interner {
    texts: Texts,
    table: HashTable<Symbol>,
}

#[derive(Clone, Debug)]
struct Texts {
    buffer: String,
    /// Symbol N lies between bounds N and N + 1.
    bounds: Vec<u32>,
}

impl Texts {
    fn range(&self, symbol: Symbol) -> Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    fn get(&self, symbol: Symbol) -> &str {
        &self.buffer[self.range(symbol)]
    }

    /// Spares a lookup the checks of character boundaries.
    fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.buffer.as_bytes()[self.range(symbol)]
    }
}

fn hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text.as_bytes())
}

impl Default for Interner {
    fn default() -> Self {
        let texts = Texts { buffer: String::new(), bounds: vec![0] };
        let mut interner = Self { texts, table: HashTable::with_capacity(1024) };
        interner.intern("");
        interner
    }
}

impl Interner {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.get(text).unwrap_or_else(|| {
            let texts = &mut self.texts;
            let symbol = Symbol(texts.bounds.len() as u32 - 1);
            texts.buffer.push_str(text);
            texts.bounds.push(texts.buffer.len() as u32);
            self.table.insert_unique(hash(text), symbol, |&other| hash(texts.get(other)));
            symbol
        })
    }

    /// The symbol for `text`, if the source has spelled it.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.table.find(hash(text), |&symbol| self.texts.bytes(symbol) == text.as_bytes()).copied()
    }
}

impl std::ops::Index<Symbol> for Interner {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        self.texts.get(symbol)
    }
}
