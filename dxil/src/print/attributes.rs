//! The attributes of functions and parameters.

use std::fmt::Write;

use super::quoted;
use crate::bitcode::stored::Attribute;

/// In the order of their numbers, from 1.
const NAMES: &str = "align alwaysinline byval inlinehint inreg minsize naked nest noalias \
    nobuiltin nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn \
    nounwind optsize readnone readonly returned returns_twice signext alignstack ssp sspreq \
    sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable zeroext builtin cold \
    optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent \
    safestack argmemonly";

/// Each is followed by a space.
pub fn all<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> String {
    let name = |number: u64| NAMES.split(' ').nth(number.wrapping_sub(1) as usize).unwrap_or("?");
    let mut text = String::new();
    for attribute in attributes {
        _ = match attribute {
            Attribute::Known(number, None) => write!(text, "{} ", name(*number)),
            Attribute::Known(1, Some(bytes)) => write!(text, "align {bytes} "),
            Attribute::Known(number, Some(value)) => write!(text, "{}({value}) ", name(*number)),
            Attribute::Text(key, value) if value.is_empty() => {
                write!(text, "{} ", quoted(key.as_bytes()))
            }
            Attribute::Text(key, value) => {
                write!(text, "{}={} ", quoted(key.as_bytes()), quoted(value.as_bytes()))
            }
        };
    }
    text
}
