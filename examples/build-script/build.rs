//! Compiles the shader, and writes Rust structs for its buffers.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use hlslc::reflection::Language;
use hlslc::{DiskFiles, Options, Source, Target};

fn main() -> Result<(), Box<dyn Error>> {
    let path = "shaders/particles.hlsl";
    let options = Options::new("cs_6_0")?.target(Target::Spirv).reflect(true);
    let output = hlslc::compile(&Source::new(path, fs::read(path)?), &options, &DiskFiles);

    for file in output.included_files().chain([path]) {
        println!("cargo::rerun-if-changed={file}");
    }
    for diagnostic in output.diagnostics() {
        diagnostic.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
    }
    let reflection = output.reflection().ok_or("the shader has errors")?;
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("particles.spv"), output.object())?;
    fs::write(folder.join("particles.rs"), reflection.to_header(Language::Rust, "particles"))?;
    Ok(())
}
