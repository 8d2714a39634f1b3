//! Optimised IR to a signed DXIL container.
//!
//! DXIL is LLVM 3.7 bitcode, which no packaged LLVM writes, so this crate has a module of its own
//! and never touches LLVM.

mod bitcode;
mod builder;
mod container;
mod finish;
mod ir;
mod linkage;
mod listing;
mod lower;
mod metadata;
mod optimize;
mod print;
mod shader;

use hlslc_codegen::view;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::program::Program;
use hlslc_frontend::{Diagnostics, Interner, Options, Span};

use ir::Module;
use linkage::Linkage;
use metadata::{Audience, HostTypes};
use shader::{Function, Needs, Shader, Usage};

pub struct Output {
    pub container: Vec<u8>,
    /// If it was asked for.
    pub disassembly: Option<String>,
}

#[derive(Clone, Copy)]
struct Input<'a> {
    optimized: &'a view::Module,
    program: &'a Program,
    names: &'a Interner,
    options: &'a Options,
}

/// Compiles a shader or library. Registers are assigned here, since scalar code shows best what
/// is unused.
pub fn emit(
    optimized: &view::Module,
    program: &Program,
    layout: &mut Layout,
    names: &Interner,
    options: &Options,
    disassemble: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    check_options(options).map_err(|message| diagnostics.error(Span::NONE, message)).ok()?;
    let input = Input { optimized, program, names, options };
    let mut module = Module { native_16bit: options.native_16bit, ..Module::default() };
    let linkage = Linkage::declare(&mut module, input, layout);
    let (mut bodies, constants_read) =
        lower::lower(&mut module, input, layout, &linkage, diagnostics);
    succeeded(diagnostics)?;

    let describe = |index: usize| Function {
        role: optimized.functions[index].role,
        prototype: &linkage.defined[index],
        usage: Usage::of(&module, &bodies[index]),
        needs: Needs::NOTHING,
    };
    let functions: Vec<_> = (0..bodies.len()).map(describe).collect();
    for import in linkage.imported.values() {
        let is_called = functions.iter().any(|function| function.usage.calls.contains(&import.id));
        module.functions[import.id].is_dropped = !is_called;
    }
    let is_used = |id| functions.iter().any(|function| function.usage.resources.contains_key(&id));
    layout.bind(&is_used, options, diagnostics);
    succeeded(diagnostics)?;
    let shader = Shader::new(input, layout, &module, functions, &bodies);
    shader.check(diagnostics);
    succeeded(diagnostics)?;

    let host_types = HostTypes::new(&mut module, &shader, &constants_read);
    finish::finish(&mut module, &mut bodies, &shader, &host_types);
    let reflection = (!options.container.strip_reflection).then(|| {
        metadata::describe(&mut module, &shader, &host_types, &linkage, Audience::Reflection);
        bitcode::write(&module)
    });
    for (prototype, body) in linkage.defined.iter().zip(bodies) {
        module.functions[prototype.id].body = Some(body);
    }
    metadata::describe(&mut module, &shader, &host_types, &linkage, Audience::Driver);
    let container = container::build(&shader, &module, reflection.as_deref(), diagnostics);
    let disassembly =
        disassemble.then(|| format!("{}{}", listing::summary(&shader), print::print(&module)));
    succeeded(diagnostics).map(|()| Output { container, disassembly })
}

fn succeeded(diagnostics: &Diagnostics) -> Option<()> {
    (!diagnostics.has_errors()).then_some(())
}

fn check_options(options: &Options) -> Result<(), String> {
    const OLDEST_VALIDATOR: u32 = 8;
    let model = u32::from(options.shader_model.0);
    match options.container.validator_minor {
        Some(minor) if minor < OLDEST_VALIDATOR => {
            Err(format!("validator versions before 1.{OLDEST_VALIDATOR} are not supported"))
        }
        Some(minor) if minor < model => {
            Err(format!("shader model 6.{model} needs validator version 1.{model} or later"))
        }
        _ => Ok(()),
    }
}
