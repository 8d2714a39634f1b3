//! `IDxcBlob`, and the interfaces that a blob of text adds.

use std::borrow::Cow;

use crate::com::{
    self, Address, Bool, Class, Com, Error, Guid, Interface, Memory, Out, Outcome, interface,
};
use crate::{ids, text};

pub type Blob = Com<com::Blob>;

struct Contents {
    memory: Memory,
    code_page: Option<u32>,
}

impl Class for Contents {
    const INTERFACES: &[Interface<Self>] = &[interface!(
        [ids::BLOB, ids::BLOB_ENCODING, ids::BLOB_UTF8, ids::BLOB_WIDE]
        Self::pointer, Self::size, Self::encoding, Self::pointer, Self::string_length,
    )];

    fn offers(&self, id: Guid) -> bool {
        let bytes = self.memory.bytes();
        let is_string = |page| {
            self.code_page == Some(page) && (bytes.is_empty() || text::is_terminated(bytes, page))
        };
        match id {
            ids::BLOB_UTF8 => is_string(text::UTF8),
            ids::BLOB_WIDE => is_string(text::WIDE),
            _ => true,
        }
    }
}

impl Contents {
    fn pointer(&self) -> Address {
        self.memory.address()
    }

    fn size(&self) -> usize {
        self.memory.bytes().len()
    }

    fn encoding(&self, known: Out<Bool>, code_page: Out<u32>) -> Outcome {
        known.set(self.code_page.is_some().into())?;
        code_page.set(self.code_page.unwrap_or(text::UNSTATED))
    }

    fn string_length(&self) -> usize {
        (self.size() / text::width(self.code_page.unwrap_or(text::UTF8))).saturating_sub(1)
    }
}

impl Blob {
    pub fn binary(bytes: impl Into<Memory>) -> Self {
        Self::new_blob(Contents { memory: bytes.into(), code_page: None })
    }

    /// Text leaves out its byte-order mark. An empty string has no bytes, not even a terminator,
    /// and clients tell by that size whether there are errors.
    pub fn encoded(memory: Memory, code_page: u32) -> Self {
        let (bytes, is_text) = (memory.bytes(), code_page != text::UNSTATED);
        let start = text::mark(bytes).filter(|_| is_text).map_or(0, |(_, length)| length);
        let is_empty = is_text && bytes[start..] == [0; 4][..text::width(code_page)];
        let end = if is_empty { start } else { bytes.len() };
        let memory = memory.narrow(start..end).expect("a mark is among the bytes");
        Self::new_blob(Contents { memory, code_page: Some(code_page) })
    }

    /// A copy, which is a terminated string if it is UTF-8 or wide.
    pub fn copied(bytes: &[u8], code_page: u32) -> Self {
        let is_string = matches!(code_page, text::UTF8 | text::WIDE);
        let lacks_end = is_string && !text::is_terminated(bytes, code_page);
        let terminator = &[0; 4][..if lacks_end { text::width(code_page) } else { 0 }];
        Self::encoded([bytes, terminator].concat().into(), code_page)
    }

    pub fn utf8(text: impl AsRef<[u8]>) -> Self {
        Self::copied(text.as_ref(), text::UTF8)
    }

    pub fn wide(text: &str) -> Self {
        let bytes = Vec::from_iter(com::wide(text).into_iter().flat_map(|unit| unit.to_ne_bytes()));
        Self::encoded(bytes.into(), text::WIDE)
    }

    /// Some of its bytes, which keep it alive.
    pub fn slice(&self, offset: usize, length: usize) -> Result<Self, Error> {
        let memory = Memory::from(self.clone()).narrow(offset..offset + length);
        let memory = memory.ok_or(Error::INVALID_ARGUMENT)?;
        Ok(Self::new_blob(Contents { memory, code_page: self.code_page() }))
    }

    /// As UTF-8.
    pub fn text(&self) -> Cow<'_, [u8]> {
        text::decode(self.bytes(), self.code_page().unwrap_or(text::UNSTATED))
    }
}
