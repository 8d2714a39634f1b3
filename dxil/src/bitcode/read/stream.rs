//! Splits a bitstream into its blocks and records.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::bitcode::stream::{END_BLOCK, ENTER_BLOCK, UNABBREVIATED_RECORD};

const DEFINE_ABBREVIATION: u32 = 2;
const FIRST_ABBREVIATION: u32 = 4;
/// The block that defines abbreviations for others.
const BLOCK_INFO: u32 = 0;
/// A module, its functions, and their constants or attachments.
const MAX_DEPTH: u32 = 3;

#[derive(Default)]
pub struct Block {
    id: u32,
    pub records: Vec<(u32, Vec<u64>)>,
    children: Vec<Block>,
}

impl Block {
    /// The one block that follows the magic number.
    pub fn outermost(bytes: &[u8]) -> Option<Self> {
        let mut bits = Bits { bytes, position: 0, shared: FxHashMap::default() };
        (bits.fixed(32)? == crate::bitcode::MAGIC && bits.fixed(2)? == ENTER_BLOCK)
            .then(|| bits.block(1))?
    }

    pub fn children(&self, id: u32) -> impl Iterator<Item = &Block> {
        self.children.iter().filter(move |child| child.id == id)
    }

    /// The records of all the children with this id.
    pub fn records_in(&self, id: u32) -> impl Iterator<Item = (u32, &[u64])> {
        let records = self.children(id).flat_map(|child| &child.records);
        records.map(|(code, fields)| (*code, &fields[..]))
    }
}

/// How one field of an abbreviated record is stored.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    /// A count, and so many fields in the encoding that follows.
    Array,
    Char6,
}

type Abbreviation = Rc<[Encoding]>;

struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The abbreviations that every block with an id starts with.
    shared: FxHashMap<u32, Vec<Abbreviation>>,
}

impl Bits<'_> {
    fn fixed(&mut self, bits: u32) -> Option<u32> {
        let (start, end) = (self.position, self.position + bits as usize);
        let covering = self.bytes.get(start / 8..end.div_ceil(8))?;
        let window = covering.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
        self.position = end;
        Some((window >> (start % 8) & ((1 << bits) - 1)) as u32)
    }

    fn variable(&mut self, bits: u32) -> Option<u64> {
        let more = 1 << (bits - 1);
        let mut value = 0;
        for shift in (0..64).step_by(bits as usize - 1) {
            let chunk = self.fixed(bits)?;
            value |= u64::from(chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Some(value);
            }
        }
        None
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn block(&mut self, depth: u32) -> Option<Block> {
        let mut block = Block { id: self.variable(8)? as u32, ..Block::default() };
        let id_bits = self.variable(4).filter(|bits| *bits <= 32 && depth <= MAX_DEPTH)? as u32;
        self.align();
        let _length = self.fixed(32)?;
        let mut abbreviations = self.shared.get(&block.id).cloned().unwrap_or_default();
        loop {
            match self.fixed(id_bits)? {
                END_BLOCK => break,
                ENTER_BLOCK => block.children.push(self.block(depth + 1)?),
                DEFINE_ABBREVIATION if block.id == BLOCK_INFO => {
                    let (_, subject) = block.records.iter().rfind(|(code, _)| *code == 1)?;
                    let abbreviation = self.abbreviation()?;
                    self.shared.entry(*subject.first()? as u32).or_default().push(abbreviation);
                }
                DEFINE_ABBREVIATION => abbreviations.push(self.abbreviation()?),
                UNABBREVIATED_RECORD => {
                    let (code, count) = (self.variable(6)?, self.variable(6)?);
                    let fields = (0..count).map(|_| self.variable(6)).collect::<Option<_>>()?;
                    block.records.push((code as u32, fields));
                }
                id => {
                    let abbreviation = abbreviations.get((id - FIRST_ABBREVIATION) as usize)?;
                    block.records.push(self.abbreviated_record(abbreviation)?);
                }
            }
        }
        self.align();
        Some(block)
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        const MAX_FIELDS: u64 = 64;
        let count = self.variable(5).filter(|&count| count <= MAX_FIELDS)?;
        (0..count).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Option<Encoding> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Encoding::Literal);
        }
        Some(match self.fixed(3)? {
            kind @ (1 | 2) => match (kind, self.variable(5)?) {
                (_, 0) => Encoding::Literal(0),
                (1, bits @ ..=32) => Encoding::Fixed(bits as u32),
                (_, bits @ 2..=32) => Encoding::Variable(bits as u32),
                _ => return None,
            },
            3 => Encoding::Array,
            4 => Encoding::Char6,
            _ => return None,
        })
    }

    fn abbreviated_record(&mut self, abbreviation: &[Encoding]) -> Option<(u32, Vec<u64>)> {
        let mut encodings = abbreviation.iter().copied();
        let code = self.field(encodings.next()?)? as u32;
        let mut fields = Vec::new();
        while let Some(encoding) = encodings.next() {
            let (count, encoding) = match encoding {
                Encoding::Array => (self.variable(6)?, encodings.next()?),
                _ => (1, encoding),
            };
            // Literals take no bits, so the end of the stream would not stop a false count.
            if count > 8 * self.bytes.len() as u64 {
                return None;
            }
            for _ in 0..count {
                fields.push(self.field(encoding)?);
            }
        }
        Some((code, fields))
    }

    fn field(&mut self, encoding: Encoding) -> Option<u64> {
        const CHAR6: &[u8; 64] =
            b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match encoding {
            Encoding::Literal(value) => Some(value),
            Encoding::Fixed(bits) => self.fixed(bits).map(u64::from),
            Encoding::Variable(bits) => self.variable(bits),
            Encoding::Char6 => Some(CHAR6[self.fixed(6)? as usize].into()),
            Encoding::Array => None,
        }
    }
}

pub fn text(fields: &[u64]) -> String {
    String::from_utf8_lossy(&Vec::from_iter(fields.iter().map(|&field| field as u8))).into()
}

/// The number in a field whose lowest bit is its sign.
pub fn signed(field: u64) -> i64 {
    match (field >> 1) as i64 {
        0 if field == 1 => i64::MIN,
        magnitude if field & 1 == 1 => -magnitude,
        magnitude => magnitude,
    }
}

/// DXC abbreviates in ways that our writer never does.
#[test]
fn abbreviations_come_from_a_block_itself_or_from_the_block_of_information() {
    const TO_WORD: (u32, u32) = (0, 0);
    let enter = |id, outer_bits| [(ENTER_BLOCK, outer_bits), (id, 8), (3, 4), TO_WORD, (0, 32)];
    let end = [(END_BLOCK, 3), TO_WORD];
    let pieces: [&[(u32, u32)]; 12] = [
        &[(crate::bitcode::MAGIC, 32)],
        &enter(8, 2),
        &enter(BLOCK_INFO, 3),
        &[(UNABBREVIATED_RECORD, 3), (1, 6), (1, 6), (14, 6)],
        // The code 1, then an array of 6-bit characters.
        &[(DEFINE_ABBREVIATION, 3), (3, 5), (1, 1), (1, 8), (0, 1), (3, 3), (0, 1), (4, 3)],
        &end,
        &enter(14, 3),
        // A code of 2 bits, then a number in chunks of 4.
        &[(DEFINE_ABBREVIATION, 3), (2, 5), (0, 1), (1, 3), (2, 5), (0, 1), (2, 3), (4, 5)],
        &[(4, 3), (3, 6), (3, 6), (23, 6), (62, 6)],
        &[(5, 3), (2, 2), (0b1001, 4), (0b0011, 4)],
        &end,
        &end,
    ];
    let mut bits = Vec::new();
    for (value, width) in pieces.concat() {
        bits.extend((0..width).map(|at| (value >> at & 1) as u8));
        bits.resize(if width == 0 { bits.len().next_multiple_of(32) } else { bits.len() }, 0);
    }
    let bytes =
        Vec::from_iter(bits.chunks(8).map(|it| it.iter().rfold(0, |high, bit| high << 1 | bit)));

    let module = Block::outermost(&bytes).expect("it is well formed");
    let name = b"dx.".map(u64::from);
    assert_eq!(Vec::from_iter(module.records_in(14)), [(1, &name[..]), (2, &[25])]);
    assert!(Block::outermost(&bytes[..bytes.len() - 4]).is_none());
}
