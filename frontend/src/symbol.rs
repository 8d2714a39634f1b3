//! Interned names.

use std::hash::BuildHasher;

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
    buffer: String,
    /// Symbol N lies between bounds N and N + 1.
    bounds: Vec<u32>,
    table: HashTable<(Key, Symbol)>,
}

/// The two ends of a short text, which between them hold all of it. Of a long one, its hash and
/// its last bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key {
    first: u64,
    last: u64,
    length: u32,
}

impl Key {
    /// The longest text that its key holds whole.
    const WHOLE: usize = 16;

    #[inline(always)]
    fn of(text: &[u8]) -> Self {
        let ends = || Some((*text.first_chunk()?, *text.last_chunk()?));
        let short_ends = || Some((*text.first_chunk()?, *text.last_chunk()?));
        let (mut first, last) = match (ends(), short_ends(), text) {
            (Some((first, last)), ..) => (u64::from_le_bytes(first), u64::from_le_bytes(last)),
            (_, Some((first, last)), _) => {
                (u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into())
            }
            (.., []) => (0, 0),
            _ => (
                u64::from(text[0]) << 8 | u64::from(text[text.len() / 2]),
                text[text.len() - 1].into(),
            ),
        };
        if text.len() > Self::WHOLE {
            first = FxBuildHasher.hash_one(text);
        }
        Self { first, last, length: text.len() as u32 }
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let product = u128::from(self.first ^ 0x243f_6a88_85a3_08d3)
            * u128::from(self.last ^ 0x9e37_79b9_7f4a_7c15 ^ u64::from(self.length) << 56);
        (product >> 64) as u64 ^ product as u64
    }
}

impl Default for Interner {
    fn default() -> Self {
        let table = HashTable::with_capacity(448);
        let mut interner = Self { buffer: String::new(), bounds: vec![0], table };
        interner.intern("");
        interner
    }
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let key = Key::of(text.as_bytes());
        self.find(key, text).unwrap_or_else(|| self.add(key, text))
    }

    /// The symbol for `text`, if the source has spelled it.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.find(Key::of(text.as_bytes()), text)
    }

    /// How many symbols there are.
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline(always)]
    fn find(&self, key: Key, text: &str) -> Option<Symbol> {
        let is_it = |&(other, symbol): &(Key, Symbol)| {
            other == key && (text.len() <= Key::WHOLE || &self[symbol] == text)
        };
        self.table.find(key.hash(), is_it).map(|&(_, symbol)| symbol)
    }

    #[inline(never)]
    fn add(&mut self, key: Key, text: &str) -> Symbol {
        let symbol = Symbol(self.len() as u32);
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len() as u32);
        self.table.insert_unique(key.hash(), (key, symbol), |(key, _)| key.hash());
        symbol
    }
}

impl std::ops::Index<Symbol> for Interner {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.buffer[self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize]
    }
}
