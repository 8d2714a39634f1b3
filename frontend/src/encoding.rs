//! Text as editors save it.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and ends every line with `\n`. Other text,
/// which old comments often hold, is read as Windows-1252.
pub fn decode(bytes: &[u8]) -> Arc<str> {
    let text = str::from_utf8(bytes).map_or_else(|_| decode_other(bytes), Cow::from);
    // DOS editors end a file with Control-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes()).peekable();
    if returns.peek().is_none() {
        return text.into();
    }
    let (mut lines, mut start) = (String::with_capacity(text.len()), 0);
    for at in returns {
        lines += &text[start..at];
        start = at + 1;
        lines.extend((!text[start..].starts_with('\n')).then_some('\n'));
    }
    (lines + &text[start..]).into()
}

fn decode_other(bytes: &[u8]) -> Cow<'_, str> {
    // Many characters of Shift-JIS end in the byte of `\`, which would join the next line to a comment.
    let seems_continued =
        bytes.array_windows().any(|it| matches!(it, [0x81..=0xfc, b'\\', b'\r' | b'\n']));
    let shift_jis = seems_continued
        .then(|| SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes));
    shift_jis.flatten().unwrap_or_else(|| WINDOWS_1252.decode(bytes).0)
}

/// A message for a character that word processors and web pages put in place of a plain one.
pub fn describe_lookalike(character: char) -> Option<String> {
    let (name, advice) = match character {
        '\u{a0}' | '\u{202f}' => ("no-break space", "use a plain space"),
        '\u{2000}'..='\u{200a}' | '\u{205f}' => ("typographic space", "use a plain space"),
        '\u{3000}' => ("ideographic space", "use a plain space"),
        '\u{200b}'..='\u{200d}' | '\u{2060}' => ("zero-width character", "remove it"),
        '\u{feff}' => ("byte-order mark", "remove it"),
        '\u{ad}' => ("soft hyphen", "remove it"),
        '“' | '”' | '„' => ("curly quote", "use '\"'"),
        '‘' | '’' => ("curly quote", "use \"'\""),
        '–' => ("en dash", "use '-'"),
        '—' => ("em dash", "use '-'"),
        '\u{2010}' | '\u{2011}' | '−' => ("typographic minus", "use '-'"),
        '×' => ("multiplication sign", "use '*'"),
        '\u{37e}' => ("Greek question mark", "use ';'"),
        '！'..='～' => ("full-width character", "use its ASCII form"),
        _ => return None,
    };
    Some(format!("unexpected {name} (U+{:04X}); {advice}", u32::from(character)))
}
