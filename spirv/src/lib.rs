//! Optimised IR to Vulkan SPIR-V.
//!
//! [`module`] declares what a module's functions share: types, constants, resources and
//! capabilities, each when it is first needed. [`function`] writes one entry point.

mod builder;
mod function;
mod listing;
mod module;

use hlslc_codegen::{Input, view};
use hlslc_frontend::Diagnostics;
use hlslc_frontend::layout::Layout;
pub use listing::disassemble;

pub struct Output {
    pub words: Vec<u32>,
    /// The name and contents of the module with its debug information, if that is split off.
    pub debug_file: Option<(String, Vec<u8>)>,
}

impl Output {
    pub fn bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// The module, unless there is an error or the options are not for Vulkan.
pub fn emit(
    source: &view::Module,
    Input { program, names, options, sources }: Input,
    layout: &Layout,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    let vulkan = options.vulkan()?;
    let input = module::Input { source, program, layout, names, options, sources, vulkan };
    let mut module = module::Module::new(input, diagnostics);
    function::subroutines::write_all(&mut module);
    for index in 0..program.entry_points.len() {
        function::write(&mut module, index);
    }
    module.finish()
}
