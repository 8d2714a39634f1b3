//! Optimised IR to Vulkan SPIR-V.
//!
//! [`module`] declares what a module's functions share: types, constants, resources and
//! capabilities, each when it is first needed. [`function`] writes one entry point.

mod builder;
mod function;
mod module;

use hlslc_codegen::view;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::program::Program;
use hlslc_frontend::{Diagnostics, Interner, Options};
use rspirv::binary::Disassemble;

/// The module's words, unless there is an error or the options are not for Vulkan.
pub fn emit(
    source: &view::Module,
    program: &Program,
    layout: &Layout,
    names: &Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u32>> {
    let input =
        module::Input { source, program, layout, names, options, vulkan: options.vulkan()? };
    let mut module = module::Module::new(input, diagnostics);
    for index in 0..program.entry_points.len() {
        function::write(&mut module, index);
    }
    module.finish()
}

/// A module from [`emit`], as text.
pub fn disassemble(words: &[u32]) -> String {
    match rspirv::dr::load_words(words) {
        Ok(module) => module.disassemble() + "\n",
        Err(error) => format!("; the module cannot be disassembled: {error}\n"),
    }
}
