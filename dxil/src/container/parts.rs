//! A finished container, as a list of parts that can be changed and signed again.

use std::borrow::Cow;

use hlslc_frontend::options::Stage;
use md5::{Digest, Md5};

use super::{Bytes, DIGEST, assemble, digest, pdb};
use crate::bitcode::{self, stored};

pub type PartName = [u8; 4];

#[derive(Clone, Default)]
pub struct Container<'a> {
    /// What it was read from, or nothing.
    original: &'a [u8],
    parts: Vec<(PartName, &'a [u8])>,
}

pub(crate) fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// A name, a size, and contents of that size.
fn record(bytes: &[u8]) -> Option<(PartName, &[u8])> {
    Some((*bytes.first_chunk()?, bytes.get(8..)?.get(..word(bytes, 4)? as usize)?))
}

/// The records that a count at `at` and then a list of offsets lead to.
pub(crate) fn records(bytes: &[u8], at: usize) -> Option<Vec<(PartName, &[u8])>> {
    let find = |index| record(bytes.get(word(bytes, at + 4 + 4 * index)? as usize..)?);
    (0..word(bytes, at)? as usize).map(find).collect()
}

/// The container in a debug file, in reflection data or around one program. Anything else is
/// returned as it is.
pub fn as_container(bytes: &[u8]) -> Cow<'_, [u8]> {
    let parts = if bytes.starts_with(b"STAT") {
        let mut rest = bytes;
        let next = || record(rest).inspect(|(_, contents)| rest = &rest[8 + contents.len()..]);
        std::iter::from_fn(next).collect()
    } else if bytes.get(8..12) == Some(b"DXIL") && !bytes.starts_with(b"DXBC") {
        // Only a program with debug information is ever written alone.
        vec![(*b"ILDB", bytes)]
    } else {
        return pdb::open(bytes).map_or(bytes.into(), |(_, container)| container.into());
    };
    Container { original: &[], parts }.to_bytes(false).into()
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        const SIZE: usize = 24;
        const PART_COUNT: usize = 28;
        let original = bytes.get(..word(bytes, SIZE)? as usize)?;
        let parts = original.starts_with(b"DXBC").then(|| records(original, PART_COUNT))??;
        Some(Self { original, parts })
    }

    pub fn parts(&self) -> &[(PartName, &'a [u8])] {
        &self.parts
    }

    pub fn part(&self, name: &PartName) -> Option<&'a [u8]> {
        self.parts.iter().find(|(known, _)| known == name).map(|&(_, contents)| contents)
    }

    /// Tells whether there was such a part.
    pub fn remove(&mut self, name: &PartName) -> bool {
        self.parts.extract_if(.., |(known, _)| known == name).count() > 0
    }

    /// Adds or replaces a part. Private data stays last, as it alone may have any length.
    pub fn set(&mut self, name: &PartName, contents: &'a [u8]) {
        self.remove(name);
        let private = self.parts.iter().position(|(known, _)| known == b"PRIV");
        self.parts.insert(private.unwrap_or(self.parts.len()), (*name, contents));
    }

    /// Whether the bytes that it was read from carry their own digest.
    pub fn is_signed(&self) -> bool {
        self.original.get(DIGEST.end..).is_some_and(|it| digest::sign(it) == self.original[DIGEST])
    }

    /// Whether the code is what was signed or hashed.
    pub fn is_intact(&self) -> bool {
        const INCLUDES_SOURCE: u8 = 1;
        match (self.part(b"HASH"), self.bitcode(b"DXIL")) {
            (Some([INCLUDES_SOURCE, ..]), _) => {
                self.is_signed() || self.original[DIGEST] == [0; 16]
            }
            (Some(hash), Some(bitcode)) => hash.ends_with(&Md5::digest(bitcode)),
            _ => false,
        }
    }

    /// The bytes that it was read from, with their digest.
    pub fn signed_as_read(&self) -> Vec<u8> {
        let mut bytes = self.original.to_vec();
        bytes[DIGEST].copy_from_slice(&digest::sign(&self.original[DIGEST.end..]));
        bytes
    }

    pub fn to_bytes(&self, signed: bool) -> Vec<u8> {
        let copy = |contents: &[u8]| Bytes(contents.into());
        assemble(&Vec::from_iter(self.parts.iter().map(|(name, it)| (name, copy(it)))), signed)
    }

    /// The bitcode in a part that holds a program.
    pub fn bitcode(&self, name: &PartName) -> Option<&'a [u8]> {
        let program = self.part(name)?.get(8..)?;
        program.get(word(program, 8)? as usize..)?.get(..word(program, 12)? as usize)
    }

    pub(crate) fn module(&self, name: &PartName) -> Option<stored::Module> {
        bitcode::read(self.bitcode(name)?)
    }

    /// The stage and shader model of its program, packed as Direct3D has them.
    pub(crate) fn version(&self) -> Option<u32> {
        [b"DXIL", b"STAT", b"ILDB"].into_iter().find_map(|name| word(self.part(name)?, 0))
    }

    pub(crate) fn stage(&self) -> Option<Stage> {
        crate::reflect::stage(self.version()? >> 16)
    }

    /// What reflection needs, as DXC's `-Fre` writes it: two parts with no container around them.
    pub fn reflection_data(&self) -> Option<Vec<u8>> {
        self.part(b"STAT")?;
        let mut data = Bytes::default();
        for name in [b"STAT", b"RDAT"] {
            if let Some(contents) = self.part(name) {
                data.words([u32::from_le_bytes(*name), contents.len() as u32]);
                data.bytes(contents);
            }
        }
        Some(data.0)
    }

    /// A container of its root signature alone.
    pub fn root_signature(&self) -> Option<Vec<u8>> {
        let parts = vec![(*b"RTS0", self.part(b"RTS0")?)];
        Some(Container { original: &[], parts }.to_bytes(self.is_signed()))
    }

    pub(crate) fn has_subobjects(&self) -> bool {
        const SUBOBJECTS: PartName = 6u32.to_le_bytes();
        let tables = self.part(b"RDAT").and_then(|data| records(data, 4));
        tables.into_iter().flatten().any(|(kind, _)| kind == SUBOBJECTS)
    }
}
