//! What the options come to for a target that is translated from SPIR-V.

use hlslc_frontend::options::{Api, DebugLevel, DebugOptions, Stage, VulkanOptions, VulkanVersion};
use hlslc_frontend::translation::Translation;
use hlslc_frontend::{self as frontend, Diagnostics, Span};

use crate::{Options, Target};

impl Options {
    pub(crate) fn translation(&self) -> Option<Translation> {
        let (version, is_es) = self.glsl_version;
        match self.target {
            Target::Glsl => Some(Translation::Glsl { version, is_es }),
            Target::Metal => Some(Translation::Metal { version: self.metal_version }),
            Target::Wgsl => Some(Translation::Wgsl),
            _ => None,
        }
    }

    pub(crate) fn resolve_translation(
        &self,
        translation: Translation,
        resolved: &mut frontend::Options,
        diagnostics: &mut Diagnostics,
    ) {
        let mut refuse = |what: &str| {
            diagnostics.error(Span::NONE, format!("{translation} is not supported {what}"))
        };
        if let Some(feature) = hlslc_translate::missing_feature(translation) {
            refuse(&format!("without the feature '{feature}'"));
        }
        if resolved.stage == Stage::Library && self.emit.is_code() {
            refuse("for libraries; compile each entry point with its own profile and -E");
        }
        for (is_given, option) in [
            (self.vulkan.preserve_bindings, "-fspv-preserve-bindings"),
            (self.vulkan.vulkan_memory_model, "-fspv-use-vulkan-memory-model"),
            (self.vulkan.maximal_reconvergence, "-fspv-enable-maximal-reconvergence"),
            (resolved.denormals != Default::default(), "-denorm"),
        ] {
            if is_given {
                refuse(&format!("with {option}"));
            }
        }
        if self.debug.is_made() && !self.warnings.silent {
            diagnostics.note(Span::NONE, format!("{translation} has no debug information"));
        }
        // With lines, what the language lacks can be reported where the source has it.
        resolved.debug = DebugOptions { level: DebugLevel::Lines, ..DebugOptions::default() };
        resolved.api = Api::Vulkan(VulkanOptions {
            translation: Some(translation),
            // Nobody sees the module, so it has the version that translators know best.
            version: VulkanVersion::V1_1,
            extensions: Vec::new(),
            reflect: false,
            // WebGPU has no arrays of resources.
            flatten_resource_arrays: self.vulkan.flatten_resource_arrays
                || translation == Translation::Wgsl,
            ..self.vulkan.clone()
        });
    }
}
