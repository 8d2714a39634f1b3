//! Splits a bitstream into its blocks and records.

use crate::bitcode::stream::{END_BLOCK, ENTER_BLOCK, ID_BITS, UNABBREVIATED_RECORD};

/// A module, its functions, and their attachments.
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
        let mut bits = Bits { bytes, position: 0 };
        (bits.fixed(32)? == crate::bitcode::MAGIC && bits.fixed(ID_BITS)? == ENTER_BLOCK)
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

struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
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
        if self.variable(4)? != ID_BITS.into() || depth > MAX_DEPTH {
            return None;
        }
        self.align();
        let _length = self.fixed(32)?;
        loop {
            match self.fixed(ID_BITS)? {
                END_BLOCK => break,
                ENTER_BLOCK => block.children.push(self.block(depth + 1)?),
                UNABBREVIATED_RECORD => {
                    let (code, count) = (self.variable(6)?, self.variable(6)?);
                    let fields = (0..count).map(|_| self.variable(6)).collect::<Option<_>>()?;
                    block.records.push((code as u32, fields));
                }
                _ => return None,
            }
        }
        self.align();
        Some(block)
    }
}

pub fn text(fields: &[u64]) -> Option<String> {
    String::from_utf8(fields.iter().map(|&field| field as u8).collect()).ok()
}

/// The number in a field whose lowest bit is its sign.
pub fn signed(field: u64) -> i64 {
    match (field >> 1) as i64 {
        0 if field == 1 => i64::MIN,
        magnitude if field & 1 == 1 => -magnitude,
        magnitude => magnitude,
    }
}
