//! Links the `hlslc` command so that a compile does not pay to start LLVM's code generators.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let linker_reads_scripts = !["mold", "gold", "wild"].iter().any(|name| flags.contains(name));
    if let Ok(script) = env::var("DEP_HLSLC_LOADER_SCRIPT")
        && linker_reads_scripts
    {
        println!("cargo::rustc-link-arg-bins=-T{script}");
    }
}
