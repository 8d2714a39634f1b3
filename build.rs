//! Links the `hlslc` command so that it starts quickly.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Relocating LLVM's tables takes as long as compiling a small shader.
    if env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // A compile should not pay for the static constructors of LLVM's code generators.
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let linker_reads_scripts = !["mold", "gold", "wild"].iter().any(|name| flags.contains(name));
    if let Ok(script) = env::var("DEP_HLSLC_LOADER_SCRIPT")
        && linker_reads_scripts
    {
        println!("cargo::rustc-link-arg-bins=-T{script}");
    }
}
