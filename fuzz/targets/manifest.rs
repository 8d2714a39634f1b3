//! The manifest of `hlslc build`.
#![no_main]

#[allow(dead_code, reason = "only the program uses what it reads")]
#[path = "../../src/bin/hlslc/build/manifest.rs"]
mod manifest;

libfuzzer_sys::fuzz_target!(|text: &str| drop(manifest::read(text)));
