//! The C API. `include/hlslc.h` is generated from it.

// Every function takes pointers from C, and says what it needs of them.
#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc)]

mod compiler;
mod files;
mod foreign;
#[cfg(feature = "cpu")]
mod objects;
mod result;
#[cfg(feature = "cpu")]
mod run;

use std::ffi::c_char;

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
