//! The last stage of a compile whose code goes to one of LLVM's code generators.

use std::collections::HashSet;

use hlslc_codegen::{Input, view};
use hlslc_cpu::Kernel;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::program::Program;
use hlslc_frontend::source::SourceMap;

use super::Compile;
use crate::files::Includes;
use crate::reflection::describe;
use crate::{Emit, Files, Options, Output, Source, Target};

/// Gives the sources too, in which a dispatch's errors are located.
pub(crate) fn kernel(
    source: &Source,
    request: &Options,
    files: &dyn Files,
) -> (Output, Option<(Kernel, SourceMap)>) {
    let mut compile = Compile::new(request);
    let preprocessed = compile.preprocess(source, &Includes(files, None));
    if !compile.diagnostics.has_errors() {
        compile.translate(&preprocessed);
    }
    let kernel = compile.kernel.take();
    (compile.finish(&preprocessed), kernel.map(|kernel| (kernel, preprocessed.sources)))
}

impl Compile<'_> {
    pub(super) fn generate_native(
        &mut self,
        view: view::Module,
        program: &Program,
        layout: &mut Layout,
        sources: &SourceMap,
    ) -> Option<()> {
        let Self { request, options, names, diagnostics, output, .. } = self;
        let input = Input { program, names, options, sources };
        // A field of an array of structs is a separate resource in each.
        let parts = |whole| match &layout.resources[whole].parts[..] {
            [] => vec![whole],
            parts => parts.into(),
        };
        let used: HashSet<_> = view.used_resources().into_iter().flat_map(parts).collect();

        layout.bind(&|resource| used.contains(&resource), options, diagnostics);
        if request.target == Target::Ptx {
            let text = hlslc_cpu::ptx(view, input, layout, diagnostics)?;
            output.text =
                if request.emit == Emit::Disassembly { text.clone() } else { String::new() };
            output.object = text.into_bytes();
        } else {
            self.kernel = Some(Kernel::new(view, input, layout, request.wave_size, diagnostics)?);
        }
        output.reflection = request.reflect.then(|| describe(program, layout, names, options));
        self.end_stage("emit")
    }
}
