//! Runs compute shaders on the CPU, with no GPU or driver.
//!
//! ```
//! use hlslc::cpu::{Kernel, Resource, Settings};
//! use hlslc::{MemoryFiles, Options, Source};
//!
//! let source = Source::new(
//!     "scale.hlsl",
//!     "RWStructuredBuffer<float> Values;
//!      float Factor;
//!      [numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) { Values[i] *= Factor; }",
//! );
//! let options = Options::new("cs_6_0")?;
//! let kernel = Kernel::compile(&source, &options, &MemoryFiles::new(), Settings::new())?;
//!
//! let mut values = [1.0f32, 2.0, 3.0, 4.0];
//! kernel
//!     .dispatch([1, 1, 1])
//!     .bind("Values", Resource::new_mut(&mut values))
//!     .bind("Factor", Resource::new(&[10.0f32]))
//!     .run()?;
//! assert_eq!(values, [10.0, 20.0, 30.0, 40.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use hlslc_cpu::Limits;
pub use hlslc_cpu::{
    Addressing, Channel, Comparison, Filter, Format, Geometry, Instance, Model, Resource, Sampler,
    Scene,
};
use hlslc_frontend::options::Executor;
use hlslc_frontend::source::SourceMap;

use crate::reflection::Reflection;
use crate::{Diagnostic, Files, Options, Output, Severity, Source, Target, guarded, pipeline};

/// How a [`Kernel`] is to run.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Settings {
    wave_size: Option<u32>,
    check: bool,
}

impl Settings {
    /// No checks, and waves of 8 lanes or of the size that `[WaveSize]` asks for.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a wave 4, 8, 16, 32, 64 or 128 lanes.
    pub fn wave_size(self, lanes: u32) -> Self {
        Self { wave_size: Some(lanes), ..self }
    }

    /// Makes a dispatch fail if it makes a NaN or an infinity, reads what is uninitialised, goes
    /// out of bounds, races on `groupshared` memory, or meets a barrier with only part of a group.
    pub fn check(self, check: bool) -> Self {
        Self { check, ..self }
    }
}

/// A compute shader as machine code. Any number of threads may dispatch it at once.
pub struct Kernel {
    code: hlslc_cpu::Kernel,
    sources: Mutex<SourceMap>,
    reflection: Reflection,
    warnings: Vec<Diagnostic>,
}

impl Kernel {
    /// Compiles a compute shader with Direct3D's layouts and registers.
    pub fn compile(
        source: &Source,
        options: &Options,
        files: &dyn Files,
        settings: Settings,
    ) -> Result<Self, Error> {
        if options.target != Target::Dxil || !options.emit.is_code() {
            let message = "a shader that is run cannot have another target or product";
            return Err(Error::new(vec![Diagnostic::new(Severity::Error, message)]));
        }
        let mut request = options.clone().reflect(true);
        request.wave_size = settings.wave_size;
        request.frontend.executor =
            if settings.check { Executor::Checked } else { Executor::Native };
        let mut compiled = None;
        let Output { diagnostics, reflection, .. } = guarded(source.path(), || {
            let output;
            (output, compiled) = pipeline::native::kernel(source, &request, files);
            output
        });
        match compiled.zip(reflection) {
            Some(((code, sources), reflection)) => {
                Ok(Self { code, sources: sources.into(), reflection, warnings: diagnostics })
            }
            None => Err(Error::new(diagnostics)),
        }
    }

    /// What the compile had to say, though it succeeded.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The size of its groups, and its resources with their layouts.
    pub fn reflection(&self) -> &Reflection {
        &self.reflection
    }

    /// Prepares to run so many groups along each axis.
    pub fn dispatch<'a>(&'a self, groups: [u32; 3]) -> Dispatch<'a> {
        Dispatch { kernel: self, groups, resources: Vec::new(), limits: Limits::default() }
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").field("reflection", &self.reflection).finish_non_exhaustive()
    }
}

/// A dispatch whose resources are being bound.
#[derive(Debug)]
#[must_use = "nothing runs until `run` is called"]
pub struct Dispatch<'a> {
    kernel: &'a Kernel,
    groups: [u32; 3],
    resources: Vec<(String, Resource<'a>)>,
    limits: Limits,
}

impl<'a> Dispatch<'a> {
    /// Binds a resource to one of these:
    ///
    /// | `name` | Meaning |
    /// | --- | --- |
    /// | `Lights` | A resource, a `cbuffer`, one of its members, or a loose uniform |
    /// | `Maps[2]` | An element of an array of resources |
    /// | `ResourceDescriptorHeap[2]`, `SamplerDescriptorHeap[2]` | A descriptor in a heap |
    /// | `register(t2)`, `register(t2, space1)` | Whatever has that register, if anything does |
    pub fn bind(mut self, name: impl Into<String>, resource: Resource<'a>) -> Self {
        self.resources.push((name.into(), resource));
        self
    }

    /// Uses at most so many threads, in place of one for each core. With one, groups run in order.
    pub fn threads(mut self, count: usize) -> Self {
        self.limits.threads = NonZero::new(count);
        self
    }

    /// Stops the dispatch, with an error, if it takes longer than this.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Runs every group, and gives what `printf` wrote, group by group.
    ///
    /// If a resource is missing or does not fit its declaration, nothing runs.
    pub fn run(self) -> Result<String, Error> {
        let Self { kernel, groups, resources, limits } = self;
        let mut printed = String::new();
        let output = guarded("a dispatch", || {
            let outcome = kernel.code.dispatch(&resources, groups, limits);
            printed = outcome.printed;
            let sources = kernel.sources.lock().unwrap_or_else(PoisonError::into_inner);
            let located = outcome
                .errors
                .iter()
                .map(|error| Diagnostic::locate(error, error.severity, &sources));
            Output { diagnostics: located.collect(), ..Output::default() }
        });
        if output.succeeded() {
            Ok(printed)
        } else {
            Err(Error { diagnostics: output.diagnostics, printed })
        }
    }
}

/// Why a compile or a dispatch failed. It displays as the command line prints it.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    printed: String,
}

impl Error {
    fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, printed: String::new() }
    }

    /// At least one is an error. A check's faults are in the order in which they happened.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What `printf` wrote during the dispatch.
    pub fn printed(&self) -> &str {
        &self.printed
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| write!(f, "{diagnostic}"))
    }
}

/// As it displays, so that `unwrap` and `?` in a test show the faulty line.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
