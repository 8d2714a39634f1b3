//! Optimised IR to a signed DXIL container, and what can be read from any such container.
//!
//! DXIL is LLVM 3.7 bitcode, which no packaged LLVM writes, so this crate has a module of its own
//! and never touches LLVM.

mod bitcode;
mod builder;
mod container;
mod debug;
mod finish;
mod ir;
mod link;
mod linkage;
mod listing;
mod lower;
mod metadata;
mod optimize;
mod print;
pub mod reflect;
mod shader;

use hlslc_codegen::view;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::program::Program;
use hlslc_frontend::{Diagnostics, Interner, Options, Span};

pub use container::{Container, PartName, as_container, of_root_signature, pdb};
use ir::{Body, Module};
pub use link::link;
use linkage::Linkage;
pub use listing::disassemble;
use metadata::{Audience, HostTypes};
use shader::{Function, Needs, Shader, Usage};

const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

pub struct Output {
    pub container: Vec<u8>,
    /// The name and contents of the PDB, if there is debug information.
    pub debug_file: Option<(String, Vec<u8>)>,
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

/// What is known of a program besides its code.
#[derive(Clone, Copy)]
struct Context<'a> {
    program: &'a Program,
    names: &'a Interner,
    options: &'a Options,
    /// What debug information is made from, if it is wanted.
    debug: Option<(hlslc_codegen::Input<'a>, &'a view::DebugInfo)>,
}

/// Optimised scalar code, whose resources have no registers yet.
struct Code {
    module: Module,
    linkage: Linkage,
    /// One of each for each function that is defined.
    roles: Vec<view::Role>,
    bodies: Vec<Body>,
    constants_read: lower::ConstantsRead,
}

/// Compiles a shader or library.
pub fn emit(
    optimized: &view::Module,
    source: hlslc_codegen::Input,
    layout: &mut Layout,
    disassemble: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    let hlslc_codegen::Input { program, names, options, .. } = source;
    check_options(options).map_err(|message| diagnostics.error(Span::NONE, message)).ok()?;
    let input = Input { optimized, program, names, options };
    let mut module = Module { native_16bit: options.native_16bit, ..Module::default() };
    let linkage = Linkage::declare(&mut module, input, layout);
    let (bodies, constants_read) = lower::lower(&mut module, input, layout, &linkage, diagnostics);
    succeeded(diagnostics)?;
    let roles = optimized.functions.iter().map(|function| function.role).collect();
    let code = Code { module, linkage, roles, bodies, constants_read };
    let debug = options.debug.is_wanted().then_some((source, &optimized.debug));
    complete(code, Context { program, names, options, debug }, layout, disassemble, diagnostics)
}

/// Assigns registers, only now because scalar code shows best what is unused, and writes it all.
fn complete(
    Code { mut module, linkage, roles, mut bodies, constants_read }: Code,
    context: Context,
    layout: &mut Layout,
    disassemble: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    let options = context.options;
    let describe = |index: usize| Function {
        role: roles[index],
        prototype: &linkage.defined[index],
        usage: Usage::of(&module, &bodies[index]),
        needs: Needs::NOTHING,
    };
    let functions: Vec<_> = (0..bodies.len()).map(describe).collect();
    for id in module.functions.ids() {
        let needs =
            |function: &Function| function.prototype.id == id || function.usage.calls.contains(&id);
        module.functions[id].is_dropped = !functions.iter().any(needs);
    }
    let is_used = |id| functions.iter().any(|function| function.usage.resources.contains_key(&id));
    layout.bind(&is_used, options, diagnostics);
    succeeded(diagnostics)?;
    let shader = Shader::new(context, layout, &module, functions, &bodies);
    shader.check(diagnostics);
    succeeded(diagnostics)?;

    let host_types = HostTypes::new(&mut module, &shader, &constants_read);
    finish::finish(&mut module, &mut bodies, &shader, &host_types);
    let reflection = (!options.container.strip_reflection).then(|| {
        metadata::describe(&mut module, &shader, &host_types, &linkage, Audience::Reflection);
        metadata::counters::describe(&mut module, &bodies);
        bitcode::write(&module)
    });
    for (prototype, body) in linkage.defined.iter().zip(bodies) {
        module.functions[prototype.id].body = Some(body);
    }
    metadata::describe(&mut module, &shader, &host_types, &linkage, Audience::Driver);
    let draft = container::Draft::new(&shader, &module, reflection, diagnostics);
    succeeded(diagnostics)?;
    let (container, debug_file) = match context.debug {
        None => (draft.finish(), None),
        Some((input, info)) => {
            metadata::describe(&mut module, &shader, &host_types, &linkage, Audience::Debugger);
            let write = |has_sources| debug::write(module, &shader, input, info, has_sources);
            let (container, file) = draft.finish_with_debug(write, input);
            (container, Some(file))
        }
    };
    let disassembly = disassemble.then(|| {
        let written = Container::open(&container).expect("the container is well formed");
        listing::disassemble(&written).expect("the program can be read back")
    });
    Some(Output { container, debug_file, disassembly })
}

fn succeeded(diagnostics: &Diagnostics) -> Option<()> {
    (!diagnostics.has_errors()).then_some(())
}

fn check_options(options: &Options) -> Result<(), String> {
    const OLDEST_VALIDATOR: u32 = 5;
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
