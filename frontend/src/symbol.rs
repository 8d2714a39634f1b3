//! Interned names.

use indexmap::IndexSet;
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

/// The texts of one compile's symbols.
#[derive(Clone, Debug)]
pub struct Interner(IndexSet<Box<str>, FxBuildHasher>);

impl Default for Interner {
    fn default() -> Self {
        Self(std::iter::once("".into()).collect())
    }
}

impl Interner {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.get(text).unwrap_or_else(|| Symbol(self.0.insert_full(text.into()).0 as u32))
    }

    /// The symbol for `text`, if the source has spelled it.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.0.get_index_of(text).map(|index| Symbol(index as u32))
    }
}

impl std::ops::Index<Symbol> for Interner {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.0[symbol.index()]
    }
}
