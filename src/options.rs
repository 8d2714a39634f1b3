//! The settings of one compile.

use std::fmt;
use std::time::Duration;

use hlslc_frontend as frontend;
use hlslc_frontend::options::{
    Api, DebugLevel, Executor, LanguageVersion, ShaderModel, Stage, VulkanOptions,
};
use hlslc_frontend::warnings::WarningOptions;
use hlslc_frontend::{Diagnostics, Span};

use crate::CommandLine;
use crate::debug::DebugRequest;

pub(crate) const NEWEST_MODEL: u8 = 9;

/// The kind of code to generate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A DXIL container, for Direct3D 12.
    #[default]
    Dxil,
    /// A SPIR-V module, for Vulkan.
    Spirv,
    /// The PTX text of a CUDA kernel, from a compute shader. It needs the feature `cpu`.
    Ptx,
    /// GLSL text, for OpenGL or OpenGL ES. It needs the feature `glsl`.
    Glsl,
    /// Metal Shading Language text. It needs the feature `metal`.
    Metal,
    /// WGSL text, for WebGPU. It needs the feature `wgsl`.
    Wgsl,
}

impl Target {
    /// Whether it is SPIR-V, or is made from that.
    pub(crate) fn goes_by_spirv(self) -> bool {
        !matches!(self, Self::Dxil | Self::Ptx)
    }
}

/// What a compile produces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// The object.
    #[default]
    Object,
    /// The object, and its disassembly as text.
    Disassembly,
    /// The LLVM IR, as text.
    LlvmIr,
    /// The syntax tree, as text.
    SyntaxTree,
    /// The preprocessed source, as text.
    Preprocessed,
    /// Only the diagnostics of the source itself.
    Nothing,
}

impl Emit {
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Object | Self::Disassembly)
    }
}

/// A mistake in the options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError(pub(crate) String);

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OptionError {}

/// How to compile. The common settings have methods, and [`Options::arguments`] reaches them all.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) target: Target,
    pub(crate) emit: Emit,
    /// Its `api` is filled in from `target` and `vulkan`.
    pub(crate) frontend: frontend::Options,
    pub(crate) vulkan: VulkanOptions,
    pub(crate) warnings: WarningOptions,
    /// The number of each, and whether GLSL is for OpenGL ES.
    pub(crate) glsl_version: (u16, bool),
    pub(crate) metal_version: u16,
    pub(crate) reflect: bool,
    pub(crate) statistics: bool,
    pub(crate) time_trace: bool,
    /// The shortest event to keep in that trace.
    pub(crate) time_trace_least: Duration,
    pub(crate) print_after: Vec<&'static str>,
    /// Of a shader that is run.
    #[cfg(feature = "cpu")]
    pub(crate) wave_size: Option<u32>,
    /// `-disable-llvm-passes`.
    pub(crate) skip_passes: bool,
    /// A `rootsig` profile: the entry point names a macro, and there is no shader.
    pub(crate) root_signature_only: bool,
    /// What `-encoding` names, unless that is UTF-8.
    pub(crate) unused_encoding: Option<String>,
    /// The profile as given, if it is older than shader model 6.
    promoted_profile: Option<String>,
    pub(crate) debug: DebugRequest,
    /// False if the process is about to end.
    pub(crate) frees_memory: bool,
}

impl Options {
    /// DXC's defaults for a profile such as `ps_6_0` or `lib_6_8`.
    pub fn new(profile: &str) -> Result<Self, OptionError> {
        let mut options = Self::without_profile();
        options.set_profile(profile).map_err(OptionError)?;
        Ok(options)
    }

    /// Chooses the kind of code.
    #[must_use]
    pub fn target(mut self, target: Target) -> Self {
        self.target = target;
        self
    }

    /// Chooses what to produce.
    #[must_use]
    pub fn emit(mut self, emit: Emit) -> Self {
        self.emit = emit;
        self
    }

    /// Asks for [`Output::reflection`](crate::Output::reflection).
    #[must_use]
    pub fn reflect(mut self, wanted: bool) -> Self {
        self.reflect = wanted;
        self
    }

    /// Asks for [`Output::statistics`](crate::Output::statistics).
    #[must_use]
    pub fn statistics(mut self, wanted: bool) -> Self {
        self.statistics = wanted;
        self
    }

    /// Asks for debug information, as `-Zi` does.
    #[must_use]
    pub fn debug_information(mut self, wanted: bool) -> Self {
        self.debug.full = wanted;
        self
    }

    /// Names the function to compile, in place of `main`.
    #[must_use]
    pub fn entry_point(mut self, name: impl Into<String>) -> Self {
        self.frontend.entry_point = name.into();
        self
    }

    /// Defines a macro.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, body: impl Into<String>) -> Self {
        self.frontend.preprocessor.macros.push((name.into(), Some(body.into())));
        self
    }

    /// Adds a directory to those that `#include` searches.
    #[must_use]
    pub fn include_directory(mut self, path: impl Into<String>) -> Self {
        self.frontend.preprocessor.include_directories.push(path.into());
        self
    }

    /// Applies options as the command line spells them, other than those that name its files.
    pub fn arguments<S: AsRef<str>>(
        self,
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Self, OptionError> {
        CommandLine::apply(self, arguments)
    }

    /// For a process that ends after one compile: leaves its memory for the system to take back.
    #[doc(hidden)]
    #[must_use]
    pub fn without_cleanup(mut self) -> Self {
        self.frees_memory = false;
        self
    }

    pub(crate) fn dispose(&self, finished: impl Sized) {
        if !self.frees_memory {
            std::mem::forget(finished);
        }
    }

    pub(crate) fn without_profile() -> Self {
        Self {
            target: Target::default(),
            emit: Emit::default(),
            frontend: frontend::Options::new(Api::Direct3D, Stage::Library, ShaderModel(8)),
            vulkan: VulkanOptions::default(),
            warnings: WarningOptions::default(),
            glsl_version: (450, false),
            metal_version: 310,
            reflect: false,
            statistics: false,
            time_trace: false,
            time_trace_least: Duration::ZERO,
            print_after: Vec::new(),
            #[cfg(feature = "cpu")]
            wave_size: None,
            skip_passes: false,
            root_signature_only: false,
            unused_encoding: None,
            promoted_profile: None,
            debug: DebugRequest::default(),
            frees_memory: true,
        }
    }

    pub(crate) fn set_profile(&mut self, profile: &str) -> Result<(), String> {
        let invalid = || {
            format!(
                "invalid profile '{profile}': expected vs, ps, cs, gs, hs, ds, ms, as or lib, \
                 then a shader model from _6_0 to _6_{NEWEST_MODEL}; or rootsig_1_0 or rootsig_1_1"
            )
        };
        let (prefix, version) = profile.split_once('_').ok_or_else(invalid)?;
        self.root_signature_only = prefix == "rootsig";
        if self.root_signature_only {
            let minor = ["1_0", "1_1"].iter().position(|&known| known == version);
            self.frontend.container.root_signature_minor = Some(minor.ok_or_else(invalid)? as u32);
            return Ok(());
        }
        self.frontend.stage = match prefix {
            "vs" => Stage::Vertex,
            "ps" => Stage::Pixel,
            "cs" => Stage::Compute,
            "gs" => Stage::Geometry,
            "hs" => Stage::Hull,
            "ds" => Stage::Domain,
            "ms" => Stage::Mesh,
            "as" => Stage::Amplification,
            "lib" => Stage::Library,
            _ => return Err(invalid()),
        };
        let promoted = matches!(version, "4_0" | "4_1" | "5_0" | "5_1");
        self.promoted_profile = promoted.then(|| profile.into());
        let minor = match version.strip_prefix("6_") {
            Some("x") if prefix == "lib" => Some(NEWEST_MODEL),
            Some(minor) => minor.parse().ok().filter(|&minor| minor <= NEWEST_MODEL),
            None => promoted.then_some(0),
        };
        self.frontend.shader_model = ShaderModel(minor.ok_or_else(invalid)?);
        self.frontend.library.is_offline = version == "6_x" || minor < Some(3);
        Ok(())
    }

    /// The settings as the stages read them. Reports those that conflict or have no effect.
    pub(crate) fn resolve(&self, diagnostics: &mut Diagnostics) -> frontend::Options {
        let mut resolved = self.frontend.clone();
        if self.root_signature_only {
            resolved.container.root_signature_macro = Some(resolved.entry_point.clone());
        }
        resolved.container.skip_validation |= resolved.container.has_no_validator;
        resolved.debug = self.resolve_debug();
        if self.target.goes_by_spirv() {
            resolved.api = Api::Vulkan(self.vulkan.clone());
            resolved.container.root_signature_macro = None;
        }
        if let Some(translation) = self.translation() {
            self.resolve_translation(translation, &mut resolved, diagnostics);
        }
        if self.target == Target::Ptx {
            resolved.executor = Executor::Native;
            if !cfg!(feature = "cpu") {
                diagnostics.error(Span::NONE, "PTX is not supported without the feature 'cpu'");
            }
        }
        if resolved.executor != Executor::Driver {
            if std::mem::take(&mut resolved.debug).level != DebugLevel::None
                && self.target == Target::Ptx
            {
                diagnostics.note(Span::NONE, "PTX has no debug information");
            }
            if resolved.executor == Executor::Checked {
                resolved.debug.level = DebugLevel::Lines;
            }
        }
        if let Some(conflict) = conflict(&resolved) {
            diagnostics.error(Span::NONE, conflict);
        }
        if let Some(profile) = &self.promoted_profile {
            diagnostics.note(
                Span::NONE,
                format!("the profile '{profile}' is compiled as shader model 6.0"),
            );
        }
        if let Some(name) = self.unused_encoding.as_ref().filter(|_| !self.warnings.silent) {
            diagnostics.note(
                Span::NONE,
                format!("-encoding {name} is not supported; text is written as UTF-8"),
            );
        }
        if let Some(name) = self.debug.idle_option().filter(|_| !self.warnings.silent) {
            diagnostics.note(Span::NONE, format!("{name} has no effect without -Zi"));
        }
        resolved
    }
}

fn conflict(options: &frontend::Options) -> Option<&'static str> {
    let ShaderModel(model) = options.shader_model;
    let denormals_chosen = options.denormals != Default::default();
    let direct3d = options.vulkan().is_none();
    Some(match options.stage {
        Stage::Mesh | Stage::Amplification if model < 5 => {
            "mesh and amplification shaders need shader model 6.5 or later"
        }
        Stage::Library if model < 1 && direct3d => "libraries need shader model 6.1 or later",
        _ if options.native_16bit && model < 2 => {
            "-enable-16bit-types needs shader model 6.2 or later"
        }
        _ if options.native_16bit && options.language < LanguageVersion::V2018 => {
            "-enable-16bit-types needs HLSL 2018 or later"
        }
        _ if denormals_chosen && model < 2 => "-denorm needs shader model 6.2 or later",
        _ if options.backward_compatible && options.language > LanguageVersion::V2016 => {
            "-Gec needs -HV 2016"
        }
        _ if options.payload_qualifiers == Some(true) && model < 6 => {
            "-enable-payload-qualifiers needs shader model 6.6 or later"
        }
        _ => return None,
    })
}
