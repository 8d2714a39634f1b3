//! Data on its way from C or to it.

use std::ffi::{CStr, CString, c_char};

/// A run of bytes. Empty ones may have no address.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct hlslc_bytes {
    pub data: *const u8,
    pub size: usize,
}

impl hlslc_bytes {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), size: bytes.len() }
    }
}

/// `items` is null, or points at `count` items that outlive `'a`.
pub(crate) unsafe fn slice<'a, T>(items: *const T, count: usize) -> &'a [T] {
    if items.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(items, count) } }
}

/// `text` is null, or a C string that outlives `'a`.
pub(crate) unsafe fn string<'a>(text: *const c_char, what: &str) -> Result<&'a str, String> {
    if text.is_null() {
        return Err(format!("{what} is null"));
    }
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| format!("{what} is not UTF-8"))
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}
