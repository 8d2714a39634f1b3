//! LLVM's bitstream: nested blocks of records.

pub const END_BLOCK: u32 = 0;
pub const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
pub const UNABBREVIATED_RECORD: u32 = 3;
const FIRST_ABBREVIATION: u32 = 4;

/// The width of the ids above, outside any block and inside one with no abbreviation.
const ID_BITS: u32 = 2;

#[derive(Default)]
pub struct Stream {
    bytes: Vec<u8>,
    /// Bits that do not yet fill a word.
    pending: u64,
    pending_bits: u32,
    /// Where each open block's length goes.
    open_blocks: Vec<usize>,
    /// The code of the records that the innermost block writes as plain bytes.
    abbreviated: Option<u32>,
}

impl Stream {
    pub fn fixed(&mut self, value: u32, bits: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += bits;
        if self.pending_bits >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes `value` in chunks of `bits`, whose top bit says that another follows.
    fn variable(&mut self, mut value: u64, bits: u32) {
        let more = 1 << (bits - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, bits);
            value >>= bits - 1;
        }
        self.fixed(value as u32, bits);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    fn id_bits(&self) -> u32 {
        ID_BITS + u32::from(self.abbreviated.is_some())
    }

    /// Enters a block, with none inside it, whose text records of one code are long.
    pub fn enter_block_of_texts(&mut self, id: u32, code: u32) {
        const FIXED: u32 = 1;
        const ARRAY: u32 = 3;
        self.abbreviated = Some(code);
        self.enter_block(id);
        self.fixed(DEFINE_ABBREVIATION, self.id_bits());
        // Three operands, each after a bit that says whether it is a literal.
        self.variable(3, 5);
        self.fixed(1, 1);
        self.variable(code.into(), 8);
        self.fixed(ARRAY << 1, 4);
        self.fixed(FIXED << 1, 4);
        self.variable(8, 5);
    }

    pub fn enter_block(&mut self, id: u32) {
        self.fixed(ENTER_BLOCK, ID_BITS);
        self.variable(id.into(), 8);
        self.variable(self.id_bits().into(), 4);
        self.align();
        self.open_blocks.push(self.bytes.len());
        self.fixed(0, 32);
    }

    pub fn end_block(&mut self) {
        self.fixed(END_BLOCK, self.id_bits());
        self.abbreviated = None;
        self.align();
        let at = self.open_blocks.pop().expect("a block is open");
        let words = (self.bytes.len() - at) as u32 / 4 - 1;
        self.bytes[at..at + 4].copy_from_slice(&words.to_le_bytes());
    }

    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.text_record(code, fields, "");
    }

    /// A record whose last fields are the bytes of `text`.
    pub fn text_record(&mut self, code: u32, fields: &[u64], text: &str) {
        if self.abbreviated == Some(code) {
            self.fixed(FIRST_ABBREVIATION, self.id_bits());
            self.variable(text.len() as u64, 6);
            return text.bytes().for_each(|byte| self.fixed(byte.into(), 8));
        }
        self.fixed(UNABBREVIATED_RECORD, self.id_bits());
        self.variable(code.into(), 6);
        self.variable((fields.len() + text.len()) as u64, 6);
        for field in fields.iter().copied().chain(text.bytes().map(u64::from)) {
            self.variable(field, 6);
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

/// A signed number as a field: the sign goes in the lowest bit.
pub fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[test]
fn any_records_read_back_as_they_were_written() {
    use super::read::stream::{Block, signed as read_signed};
    const TEXT: u32 = 1;
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..300 {
        let mut stream = Stream::default();
        stream.fixed(super::MAGIC, 32);
        stream.enter_block(8);
        let mut written = [Vec::new(), Vec::new()];
        for _ in 0..random.u8(..6) {
            let has_texts = random.bool();
            if has_texts {
                stream.enter_block_of_texts(10, TEXT)
            } else {
                stream.enter_block(9)
            }
            for _ in 0..random.u8(..9) {
                let (code, is_text) = (random.u32(..) >> random.u8(..32) | 2, random.bool());
                let mut fields: Vec<_> =
                    (0..random.u8(..40)).map(|_| random.u64(..) >> random.u8(..64)).collect();
                if is_text {
                    let text: String = fields.iter().map(|_| random.char(..)).collect();
                    stream.text_record(TEXT, &[], &text);
                    fields = text.bytes().map(u64::from).collect();
                } else {
                    stream.record(code, &fields);
                }
                written[usize::from(has_texts)].push((if is_text { TEXT } else { code }, fields));
            }
            stream.end_block();
        }
        stream.end_block();
        let read = Block::outermost(&stream.finish()).unwrap();
        for (id, records) in (9..).zip(&written) {
            assert!(
                read.records_in(id).eq(records.iter().map(|(code, fields)| (*code, &fields[..])))
            );
        }
        let number = random.i64(..) >> random.u8(..64);
        assert!([number, i64::MIN].into_iter().all(|it| read_signed(signed(it)) == it));
    }
}
