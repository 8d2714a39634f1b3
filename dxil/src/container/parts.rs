//! Finds the parts of a container.

use md5::{Digest, Md5};

pub struct Parts<'a>(Vec<(&'a [u8], &'a [u8])>);

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The records that a count at `at` and then a list of offsets lead to: a name, a size, contents.
fn records(bytes: &[u8], at: usize) -> Option<Vec<(&[u8], &[u8])>> {
    let record = |index: usize| {
        let record = bytes.get(word(bytes, at + 4 + 4 * index)?..)?;
        Some((record.get(..4)?, record.get(8..8 + word(record, 4)?)?))
    };
    (0..word(bytes, at)?).map(record).collect()
}

impl<'a> Parts<'a> {
    pub fn of(container: &'a [u8]) -> Option<Self> {
        const PART_COUNT: usize = 28;
        container.starts_with(b"DXBC").then(|| records(container, PART_COUNT))?.map(Self)
    }

    fn named(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        self.0.iter().find(|(known, _)| known == name).map(|&(_, contents)| contents)
    }

    /// The bitcode in a part that holds a program.
    pub fn bitcode(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        let program = self.named(name)?.get(8..)?;
        program.get(word(program, 8)?..)?.get(..word(program, 12)?)
    }

    /// Whether the code is what was hashed.
    pub fn is_intact(&self) -> bool {
        let both = self.named(b"HASH").zip(self.bitcode(b"DXIL"));
        both.is_some_and(|(hash, bitcode)| hash.ends_with(&Md5::digest(bitcode)))
    }

    pub fn has_subobjects(&self) -> bool {
        const SUBOBJECTS: [u8; 4] = 6u32.to_le_bytes();
        let tables = self.named(b"RDAT").and_then(|data| records(data, 4));
        tables.into_iter().flatten().any(|(kind, _)| kind == SUBOBJECTS)
    }
}
