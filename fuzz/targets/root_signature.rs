//! The text of a root signature. Whatever is accepted must read back as valid.
#![no_main]

use hlslc::Options;
use hlslc_dxil::Container;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let profile = if text.len() % 2 == 0 { "rootsig_1_0" } else { "rootsig_1_1" };
    let quoted = text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], " ");
    let source = format!("#define main \"{quoted}\"");
    let output = hlslc_fuzz::compile(source.as_bytes(), &Options::new(profile).unwrap());
    if let Some(container) = Container::open(output.object()) {
        assert_eq!(container.validate_root_signature(), Ok(()));
    }
});
