//! Compiles the bridge to LLVM's passes and debug records.

use std::env;
use std::path::Path;
use std::process::Command;

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn main() {
    const BRIDGE: [&str; 3] = ["src/llvm/debug.cpp", "src/llvm/inline.cpp", "src/llvm/passes.cpp"];
    BRIDGE.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));

    let llvm_config = env::var("DEP_LLVM_22_CONFIG_PATH")
        .expect("LLVM 22 is missing: install llvm-22-dev, or set LLVM_SYS_221_PREFIX");
    let mut build = cc::Build::new();
    for flag in output_of(Command::new(llvm_config).arg("--cxxflags")).split_whitespace() {
        build.flag(flag);
    }
    // llvm-sys links the C++ library.
    build.cpp(true).cpp_link_stdlib(None).warnings(false).debug(false).define("NDEBUG", None);
    build.files(BRIDGE).compile("hlslc_passes");

    // Loading the shared C++ library takes as long as compiling a small shader.
    let archive = output_of(build.get_compiler().to_command().arg("-print-file-name=libstdc++.a"));
    if let Some(folder) = Path::new(&archive).parent().filter(|folder| folder.is_absolute()) {
        println!("cargo::rustc-link-search=native={}", folder.display());
        println!("cargo::rustc-link-lib=static:-bundle=stdc++");
    }
}
