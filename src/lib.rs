//! An HLSL compiler for Direct3D 12 (DXIL) and Vulkan (SPIR-V), which also writes GLSL, Metal and
//! WGSL.
//!
//! ```
//! use hlslc::{MemoryFiles, Options, Source, Target};
//!
//! let headers = MemoryFiles::new().with("color.hlsli", "#define RED float4(1, 0, 0, 1)");
//! let source = Source::new(
//!     "flat.hlsl",
//!     "#include \"color.hlsli\"
//!      float4 main() : SV_Target { return RED; }",
//! );
//! let options = Options::new("ps_6_0")?.target(Target::Spirv);
//!
//! let output = hlslc::compile(&source, &options, &headers);
//! for diagnostic in output.diagnostics() {
//!     eprint!("{diagnostic}");
//! }
//! assert!(output.succeeded() && !output.object().is_empty());
//! # Ok::<(), hlslc::OptionError>(())
//! ```

#![warn(missing_docs)]

mod command_line;
mod compiler;
#[cfg(feature = "cpu")]
pub mod cpu;
mod debug;
mod diagnostic;
mod files;
mod guard;
mod options;
mod output;
mod pipeline;
pub mod reflection;
mod reproducer;
mod timing;
mod translation;

pub use command_line::{CommandLine, Destination, expand_response_files};
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Format, Location, Note, Severity};
pub use files::{DiskFiles, Files, MemoryFiles, Source};
use guard::guarded;
pub use options::{Emit, OptionError, Options, Target};
pub use output::Output;
#[doc(hidden)]
pub use reproducer::Reproducer;

/// Compiles one shader or library. Any number of threads may do so at once. For many
/// shaders, a [`Compiler`] is faster.
///
/// Every failure, a fault in the compiler included, is a [`Diagnostic`] in the result.
pub fn compile(source: &Source, options: &Options, files: &dyn Files) -> Output {
    guarded(source.path(), || pipeline::run(source, options, files, None))
}

/// Links DXIL libraries that [`compile`] made into the library or shader that the profile names.
/// Each comes with a name for diagnostics.
pub fn link(libraries: &[(&str, &[u8])], options: &Options) -> Output {
    let names: Vec<_> = libraries.iter().map(|&(name, _)| name).collect();
    guarded(&names.join(";"), || pipeline::link(libraries, options))
}
