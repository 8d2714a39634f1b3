//! GLSL and Metal. SPIRV-Cross does not say where in a module it has failed.

use hlslc_frontend::Options;
use spirv_cross2::compile::{CommonOptions, CompilableTarget};
use spirv_cross2::reflect::ResourceType;
use spirv_cross2::spirv::{Capability, Decoration};
use spirv_cross2::{Compiler, Module, SpirvCrossError, targets};

use crate::Translated;

type Outcome = Result<Translated, (Option<usize>, String)>;

fn configure(common: &mut CommonOptions, options: &Options) {
    // A GPU's own `min`, `max` and `clamp` ignore a NaN, though neither language promises it.
    common.relax_nan_checks = !options.strict_ieee;
    // The backend has said which images are read, and which written.
    common.enable_storage_image_qualifier_deduction = false;
}

fn blends_two_sources<T>(compiler: &Compiler<T>) -> Result<bool, SpirvCrossError> {
    for output in compiler.shader_resources()?.resources_for_type(ResourceType::StageOutput)? {
        if compiler.decoration(output.id, Decoration::Index)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn compile<T: CompilableTarget>(words: &[u32], settings: &T::Options, is_es: bool) -> Outcome {
    let run = || {
        let mut compiler = Compiler::<T>::new(Module::from_words(words))?;
        // SPIRV-Cross asks for this only where a layer is chosen. Metal ignores it.
        if compiler.declared_capabilities()?.contains(&Capability::ShaderViewportIndexLayerEXT) {
            _ = compiler.require_extension("GL_ARB_shader_viewport_layer_array");
        }
        if is_es && blends_two_sources(&compiler)? {
            compiler.require_extension("GL_EXT_blend_func_extended")?;
        }
        let entry = compiler.entry_points()?.next().expect("the module has one entry point");
        let (name, stage) = (entry.name.to_string(), entry.execution_model);
        let compiled = compiler.compile(settings)?;
        let renamed = compiled.cleansed_entry_point_name(name.as_str(), stage)?;
        let entry_point = renamed.map_or(name, |name| name.to_string());
        Ok(Translated { text: compiled.to_string(), entry_point })
    };
    run().map_err(|error| match error {
        SpirvCrossError::UnsupportedSpirv(why) | SpirvCrossError::InvalidSpirv(why) => (None, why),
        other => (None, other.to_string()),
    })
}

#[cfg(feature = "glsl")]
pub fn glsl(words: &[u32], version: u16, is_es: bool, options: &Options) -> Outcome {
    use spirv_cross2::compile::glsl::GlslVersion::*;
    let mut settings = targets::Glsl::options();
    configure(&mut settings.common, options);
    settings.version = match version {
        300 => Glsl300Es,
        310 => Glsl310Es,
        320 => Glsl320Es,
        330 => Glsl330,
        400 => Glsl400,
        410 => Glsl410,
        420 => Glsl420,
        430 => Glsl430,
        440 => Glsl440,
        450 => Glsl450,
        _ => Glsl460,
    };
    settings.common.fixup_clipspace = options.vulkan().is_some_and(|it| it.remaps_depth);
    settings.es_default_float_precision_highp = true;
    // `gl_InstanceID` counts from zero, as `SV_InstanceID` does.
    settings.support_nonzero_base_instance = false;
    // macOS stops at 4.1, and lacks the extension that would give it bindings.
    settings.enable_420pack_extension = false;
    settings.seperate_shader_objects = !is_es && version >= 410;
    let translated = compile::<targets::Glsl>(words, &settings, is_es)?;
    Ok(Translated { entry_point: "main".into(), ..translated })
}

#[cfg(feature = "metal")]
pub fn metal(words: &[u32], version: u16, options: &Options) -> Outcome {
    use spirv_cross2::compile::msl::MslVersion;
    let mut settings = targets::Msl::options();
    configure(&mut settings.common, options);
    settings.version = MslVersion::new((version / 100).into(), (version / 10 % 10).into(), 0);
    settings.enable_decoration_binding = true;
    settings.texture_buffer_native = true;
    settings.invariant_fp_math = options.strict_ieee;
    // Metal refuses a colour with fewer components than its attachment, and Direct3D does not.
    settings.pad_fragment_output_components = true;
    compile::<targets::Msl>(words, &settings, false)
}
