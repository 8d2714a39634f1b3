//! Optimised IR to Vulkan SPIR-V.
//!
//! [`module`] declares what a module's functions share: types, constants, resources and
//! capabilities, each when it is first needed. [`function`] writes one entry point.

mod builder;
mod function;
mod listing;
mod module;

use hlslc_codegen::{Input, view};
use hlslc_frontend::layout::Layout;
use hlslc_frontend::{Diagnostics, Span};
pub use listing::disassemble;

pub struct Output {
    pub words: Vec<u32>,
    /// The name and contents of the module with its debug information, if that is split off.
    pub debug_file: Option<(String, Vec<u8>)>,
    /// For a translation: from each of these words on, the source is this.
    pub spans: Vec<(usize, Span)>,
}

impl Output {
    pub fn bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// A marker is an `OpLine` with a span for its line and column.
    fn take_span_markers(&mut self) {
        const HEADER_WORDS: usize = 5;
        let marked =
            builder::Section { words: self.words.split_off(HEADER_WORDS), overflowed: false };
        for instruction in marked.instructions() {
            match *instruction {
                [first, _, start, end] if first & 0xffff == spirv::Op::Line as u32 => {
                    self.spans.push((self.words.len(), Span { start, end }))
                }
                _ => self.words.extend(instruction),
            }
        }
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
