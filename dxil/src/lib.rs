//! Optimised IR to a signed DXIL container.
//!
//! DXIL is LLVM 3.7 bitcode, which no packaged LLVM writes, so this crate has a module of its own
//! and never touches LLVM.

mod bitcode;
mod builder;
mod container;
mod finish;
mod ir;
mod listing;
mod lower;
mod metadata;
mod optimize;
mod print;
mod shader;

use hlslc_codegen::view;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::options::{Denormals, Stage};
use hlslc_frontend::program::Program;
use hlslc_frontend::{Diagnostics, Interner, Options, Span};

use ir::{Attribute, Module, TypeId};
use metadata::{Audience, Describer};
use shader::{Shader, Usage};

pub struct Output {
    pub container: Vec<u8>,
    /// If it was asked for.
    pub disassembly: Option<String>,
}

/// Compiles a shader. Registers are assigned here, since scalar code shows best what is unused.
pub fn emit(
    optimized: &view::Module,
    program: &Program,
    layout: &mut Layout,
    names: &Interner,
    options: &Options,
    disassemble: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    if let Err(message) = check_options(options) {
        diagnostics.error(Span::NONE, message);
        return None;
    }
    let mut module = Module { native_16bit: options.native_16bit, ..Module::default() };
    let entry = &program.entry_points[0];
    let span = program.functions[entry.function].span;
    let source = lower::Source { module: optimized, index: 0, entry, span, layout, options };
    let (body, constants_read) = lower::lower(&mut module, source, diagnostics);
    succeeded(diagnostics)?;
    let mut body = optimize::optimize(&mut module, body);

    let usage = Usage::of(&module, &body);
    layout.bind(&|resource| usage.resources.contains_key(&resource), options, diagnostics);
    succeeded(diagnostics)?;
    let shader = Shader::new((program, layout, names, options), &module, &body, &usage);
    shader.check(diagnostics);
    succeeded(diagnostics)?;

    let ty = module.types.function(TypeId::VOID, [].into());
    let function = module.add_function(shader.name().into(), ty, entry_attributes(&shader));
    finish::finish(&mut module, &mut body, &shader);
    let describer = Describer::new(&mut module, &shader, function, &constants_read);
    let reflection = (!options.container.strip_reflection).then(|| {
        describer.describe(&mut module, Audience::Reflection);
        bitcode::write(&module)
    });
    module.functions[function].body = Some(body);
    describer.describe(&mut module, Audience::Driver);
    Some(Output {
        container: container::of_shader(&shader, &bitcode::write(&module), reflection.as_deref()),
        disassembly: disassemble
            .then(|| format!("{}{}", listing::summary(&shader), print::print(&module))),
    })
}

pub use container::of_root_signature as emit_root_signature;

fn succeeded(diagnostics: &Diagnostics) -> Option<()> {
    (!diagnostics.has_errors()).then_some(())
}

fn check_options(options: &Options) -> Result<(), String> {
    const OLDEST_VALIDATOR: u32 = 7;
    let model = u32::from(options.shader_model.0);
    match options.container.validator_minor {
        _ if options.stage == Stage::Library => Err("DXIL libraries are not supported".into()),
        Some(minor) if minor < OLDEST_VALIDATOR => {
            Err(format!("validator versions before 1.{OLDEST_VALIDATOR} are not supported"))
        }
        Some(minor) if minor < model => {
            Err(format!("shader model 6.{model} needs validator version 1.{model} or later"))
        }
        _ => Ok(()),
    }
}

fn entry_attributes(shader: &Shader) -> Vec<Attribute> {
    let denormals = match shader.options.denormals {
        Denormals::Any => None,
        Denormals::Preserve => Some("preserve"),
        Denormals::FlushToZero => Some("ftz"),
    };
    let denormals = denormals.map(|mode| Attribute::Text("fp32-denorm-mode", mode));
    let helpers = Attribute::Text("waveops-include-helper-lanes", "");
    denormals.into_iter().chain(shader.entry.waves_include_helpers.then_some(helpers)).collect()
}
