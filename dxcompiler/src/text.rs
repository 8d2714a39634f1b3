//! The encodings of text, by their code pages.

use std::borrow::Cow;

use crate::com::WideChar;

/// Binary data, or text whose encoding is not stated.
pub const UNSTATED: u32 = 0;
pub const UTF8: u32 = 65001;
const UTF16: u32 = 1200;
const UTF16_BIG_ENDIAN: u32 = 1201;
const UTF32: u32 = 12000;
const UTF32_BIG_ENDIAN: u32 = 12001;
/// That of `wchar_t`.
pub const WIDE: u32 = if size_of::<WideChar>() == 2 { UTF16 } else { UTF32 };

/// The bytes in one unit.
pub fn width(code_page: u32) -> usize {
    match code_page {
        UTF16 | UTF16_BIG_ENDIAN => 2,
        UTF32 | UTF32_BIG_ENDIAN => 4,
        _ => 1,
    }
}

/// The code page that a byte-order mark names, and the mark's length.
pub fn mark(bytes: &[u8]) -> Option<(u32, usize)> {
    Some(match bytes {
        [0xef, 0xbb, 0xbf, ..] => (UTF8, 3),
        [0xff, 0xfe, 0, 0, ..] => (UTF32, 4),
        [0, 0, 0xfe, 0xff, ..] => (UTF32_BIG_ENDIAN, 4),
        [0xff, 0xfe, ..] => (UTF16, 2),
        [0xfe, 0xff, ..] => (UTF16_BIG_ENDIAN, 2),
        _ => return None,
    })
}

pub fn is_terminated(bytes: &[u8], code_page: u32) -> bool {
    let width = width(code_page);
    bytes.len().is_multiple_of(width) && bytes.ends_with(&[0; 4][..width])
}

/// The text as UTF-8, with no mark and no terminator. Narrow text is taken to be UTF-8 already.
pub fn decode(bytes: &[u8], code_page: u32) -> Cow<'_, [u8]> {
    let (code_page, skipped) = mark(bytes).unwrap_or((code_page, 0));
    let (mut bytes, width) = (&bytes[skipped..], width(code_page));
    while is_terminated(bytes, code_page) {
        bytes = &bytes[..bytes.len() - width];
    }
    let units = bytes.chunks_exact(width).map(|unit| {
        let push = |high: u32, &byte: &u8| high << 8 | u32::from(byte);
        match code_page {
            UTF16_BIG_ENDIAN | UTF32_BIG_ENDIAN => unit.iter().fold(0, push),
            _ => unit.iter().rfold(0, push),
        }
    });
    let or_replacement = |character: Option<char>| character.unwrap_or(char::REPLACEMENT_CHARACTER);
    let text: String = match width {
        1 => return bytes.into(),
        2 => char::decode_utf16(units.map(|it| it as u16))
            .map(|it| or_replacement(it.ok()))
            .collect(),
        _ => units.map(char::from_u32).map(or_replacement).collect(),
    };
    text.into_bytes().into()
}
