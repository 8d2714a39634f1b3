//! What the fuzz targets share.

use hlslc::{Format, MemoryFiles, Options, Output, Source};

/// Compiles some bytes, which may also include themselves under any of a few names.
pub fn compile(bytes: &[u8], options: &Options) -> Output {
    let files = MemoryFiles::new().with("self.hlsl", bytes).with("once.h", "#pragma once\nint a;");
    checked(hlslc::compile(&Source::new("self.hlsl", bytes), options, &files))
}

/// Fails on a fault that the compiler has caught, and renders each diagnostic.
pub fn checked(output: Output) -> Output {
    for diagnostic in output.diagnostics().iter().take(20) {
        assert!(!diagnostic.message().starts_with("internal compiler error"), "{diagnostic}");
        for format in [Format::Clang, Format::Msvc, Format::Json] {
            diagnostic.render(format);
        }
    }
    output
}
