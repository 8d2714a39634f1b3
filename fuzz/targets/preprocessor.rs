//! Decoding, the lexer and the preprocessor.
#![no_main]

use hlslc::{Emit, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let legacy = (bytes.len() % 2 == 1).then_some("-flegacy-macro-expansion");
    let options = Options::new("ps_6_0").and_then(|it| it.arguments(legacy)).unwrap();
    hlslc_fuzz::compile(bytes, &options.emit(Emit::Preprocessed));
});
