//! Compiles the bridge to LLVM's in-memory linker, and writes a script for the system's linker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The libraries that nothing but a code generator needs.
const GENERATOR_LIBRARIES: [&str; 12] = [
    "AArch64",
    "AsmPrinter",
    "CGData",
    "CodeGen",
    "DebugInfoCodeView",
    "GlobalISel",
    "Instrumentation",
    "NVPTX",
    "ObjCARCOpts",
    "SelectionDAG",
    "Target.",
    "X86",
];

/// Its constructor only fills the tables of vector maths libraries, which takes 25 pages.
const GENERATOR_OBJECTS: [&str; 1] = ["TargetLibraryInfo.cpp.o"];

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn main() {
    const BRIDGE: &str = "src/llvm/loader.cpp";
    println!("cargo::rerun-if-changed={BRIDGE}");

    let llvm_config = env::var("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys has found LLVM");
    let ask = |question: &[&str]| output_of(Command::new(&llvm_config).args(question));
    let mut build = cc::Build::new();
    for flag in ask(&["--cxxflags"]).split_whitespace() {
        build.flag(flag);
    }
    // llvm-sys links the C++ library.
    build.cpp(true).cpp_link_stdlib(None).warnings(false).debug(false).define("NDEBUG", None);
    build.file(BRIDGE).compile("hlslc_loader");

    // LLVM's object writer can compress. Shared libraries for that would slow every start.
    for library in ["z", "zstd"] {
        let question = format!("-print-file-name=lib{library}.a");
        if Path::new(&output_of(build.get_compiler().to_command().arg(question))).is_absolute() {
            println!("cargo::rustc-link-lib=static:-bundle={library}");
        }
    }

    let script = PathBuf::from(env::var("OUT_DIR").expect("Cargo sets it")).join("defer.ld");
    let libraries = ask(&["--link-static", "--libfiles"]);
    fs::write(&script, deferring_script(&libraries, &build)).expect("OUT_DIR is writable");
    println!("cargo::metadata=script={}", script.display());
}

/// Moves the code generators' static constructors out of the program's start, where they would
/// add a third to a small compile. `loader.cpp` runs them when a generator is first needed.
fn deferring_script(libraries: &str, build: &cc::Build) -> String {
    // A script can tell objects apart only by name, and some names are in several libraries.
    let mut is_deferred = BTreeMap::new();
    for library in libraries.split_whitespace() {
        let name = Path::new(library).file_name().unwrap_or_default().to_string_lossy();
        let is_generator =
            GENERATOR_LIBRARIES.iter().any(|it| name.starts_with(&format!("libLLVM{it}")));
        for object in output_of(build.get_archiver().args(["t", library])).lines() {
            *is_deferred.entry(object.to_owned()).or_insert(true) &= is_generator;
        }
    }
    is_deferred.extend(GENERATOR_OBJECTS.map(|object| (object.into(), true)));
    let objects = is_deferred.iter().filter(|&(_, &is_deferred)| is_deferred);
    let patterns: String =
        objects.map(|(name, _)| format!("KEEP(*:{name}(.init_array))\n")).collect();
    format!(
        "SECTIONS {{ .deferred_array : ALIGN(8) {{\nhlslc_deferred_start = .;\n\
         {patterns}hlslc_deferred_end = .;\n}} }} INSERT BEFORE .init_array;\n"
    )
}
