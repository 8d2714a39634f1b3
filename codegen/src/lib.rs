//! A typed HLSL program to optimised LLVM IR, and what backends share.
//!
//! A [`Unit`] is lowered, optimised, and then copied out as a [`view::Module`], which is all that
//! a backend reads. The one backend that goes on to LLVM's code generators builds a module of its
//! own with [`llvm`].

mod address;
mod blocks;
mod emit;
pub mod graph;
mod import;
pub mod inspect;
pub mod llvm;
mod lower;
mod metadata;
mod optimize;
pub mod structure;
mod target;
pub mod view;

pub use lower::Input;
pub use optimize::{PASSES, Watch};
pub use target::Target;

use hlslc_frontend::Diagnostics;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::translation::Translation;

use crate::emit::Emitter;
use crate::lower::Lowered;

/// One program as LLVM IR, in a context of its own.
pub struct Unit<'a> {
    input: Input<'a>,
    target: Target,
    ir: Emitter,
    lowered: Lowered,
}

impl<'a> Unit<'a> {
    /// With `keep_names`, locals and blocks have names, which only a person needs.
    pub fn lower(
        input: Input<'a>,
        layout: &mut Layout,
        keep_names: bool,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let target = Target::new(input.options);
        let ir = Emitter::new(&target.triple, input.options, keep_names);
        let lowered = lower::lower(&ir, input, &target, layout, diagnostics);
        Self { input, target, ir, lowered }.verified(diagnostics)
    }

    /// Even `-O0` needs this: only inlining shows which resource a variable holds.
    pub fn optimize(mut self, watch: &Watch, diagnostics: &mut Diagnostics) -> Self {
        let wrappers: Vec<_> = self.lowered.wrappers.iter().map(|&(_, wrapper)| wrapper).collect();
        self.lowered.subroutines =
            optimize::optimize(&self.ir, &wrappers, &self.target, watch, diagnostics);
        self.verified(diagnostics)
    }

    /// The optimised code, as backends read it.
    pub fn view(&self, layout: &mut Layout, diagnostics: &mut Diagnostics) -> view::Module {
        let module =
            import::import(&self.ir, self.input, &self.lowered, &self.target, layout, diagnostics);
        layout.counted = module.counted_resources();
        if self.input.options.translation().is_some_and(Translation::is_glsl) {
            layout.combined_samplers = module.combined_samplers(layout);
        }
        module
    }

    /// The IR as text, with the bindings that the resources it uses would get.
    pub fn print(mut self, layout: &mut Layout, diagnostics: &mut Diagnostics) -> String {
        let resources = &mut self.lowered.resources;
        let is_used = |id| {
            resources.global_of(id).is_some_and(|global| !address::accesses(global).is_empty())
        };
        layout.bind(&is_used, self.input.options, diagnostics);
        metadata::describe(&self.ir, self.input, layout, resources);
        self.ir.module.strip_debug_information();
        self.ir.module.print()
    }

    /// Invalid IR is a bug of ours, so only a debug build pays to look for it.
    fn verified(self, diagnostics: &Diagnostics) -> Self {
        if cfg!(debug_assertions)
            && !diagnostics.has_errors()
            && let Err(problem) = self.ir.module.verify()
        {
            panic!("invalid LLVM IR: {problem}");
        }
        self
    }
}
