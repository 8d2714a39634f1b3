//! The stages of a compile, in order.

mod inspection;
#[cfg(feature = "cpu")]
pub(crate) mod native;

use std::collections::HashSet;

use hlslc_codegen::{Input, Unit, Watch};
use hlslc_frontend::layout::{self, Layout};
use hlslc_frontend::preprocess::{self, Preprocessed};
use hlslc_frontend::program::Program;
use hlslc_frontend::root_signature::RootSignature;
use hlslc_frontend::{self as frontend, Diagnostics, Interner, Span};

use crate::files::Includes;
use crate::reflection::describe;
use crate::timing::Progress;
use crate::{Compiler, Diagnostic, Emit, Files, Options, Output, Severity, Source};

/// How many errors, and how many warnings, a result holds.
const MAX_DIAGNOSTICS: usize = 1000;

/// What every stage shares.
struct Compile<'a> {
    request: &'a Options,
    options: frontend::Options,
    names: Interner,
    diagnostics: Diagnostics,
    output: Output,
    progress: Progress,
    #[cfg(feature = "cpu")]
    kernel: Option<hlslc_cpu::Kernel>,
}

pub(crate) fn run(
    source: &Source,
    request: &Options,
    files: &dyn Files,
    compiler: Option<&Compiler>,
) -> Output {
    let mut compile = Compile::new(request);
    let preprocessed = compile.preprocess(source, &Includes(files, compiler));
    if compile.diagnostics.has_errors() {
        return compile.finish(&preprocessed);
    }
    let memory = compiler.and_then(|it| Some((&it.products, compile.fingerprint(&preprocessed)?)));
    if let Some(known) = memory.and_then(|(products, key)| products.get(key)) {
        compile.output = Output::clone(&known);
        return compile.finish(&preprocessed);
    }
    compile.translate(&preprocessed);
    let output = compile.finish(&preprocessed);
    // The same tokens may come from other lines, so a diagnostic cannot be reused.
    if let Some((products, key)) = memory.filter(|_| output.diagnostics.is_empty()) {
        products.insert(key, output.clone().into(), output.weight());
    }
    output
}

pub(crate) fn link(libraries: &[(&str, &[u8])], request: &Options) -> Output {
    let mut compile = Compile::new(request);
    let Compile { options, diagnostics, output, .. } = &mut compile;
    let disassemble = request.emit == Emit::Disassembly;
    if std::mem::take(&mut options.debug).is_wanted() && !request.warnings.silent {
        diagnostics
            .note(Span::NONE, "linking does not support debug information, so there is none");
    }
    if options.vulkan().is_some() {
        diagnostics
            .error(Span::NONE, "linking is not supported for SPIR-V, or for what is made from it");
    } else if !disassemble && request.emit != Emit::Object {
        diagnostics.error(Span::NONE, "linking makes only an object and its disassembly");
    } else if let Some(dxil) = hlslc_dxil::link(libraries, options, disassemble, diagnostics) {
        (output.object, output.text) = (dxil.container, dxil.disassembly.unwrap_or_default());
    }
    compile.end_stage("link");
    compile.finish(&Preprocessed::default())
}

impl<'a> Compile<'a> {
    fn new(request: &'a Options) -> Self {
        let mut diagnostics = Diagnostics::default();
        Self {
            request,
            progress: Progress::new(),
            options: request.resolve(&mut diagnostics),
            names: Interner::default(),
            diagnostics,
            output: Output::default(),
            #[cfg(feature = "cpu")]
            kernel: None,
        }
    }

    fn preprocess(&mut self, source: &Source, files: &Includes) -> Preprocessed {
        let Self { options, names, diagnostics, .. } = self;
        let (path, text) = (source.path(), source.shared_text());
        let result = preprocess::preprocess(path, text, options, files, names, diagnostics);
        self.end_stage("preprocess");
        result
    }

    /// A hash of all that the later stages read, unless that includes where the tokens are.
    fn fingerprint(&self, preprocessed: &Preprocessed) -> Option<u128> {
        let Self { request, names, .. } = self;
        if !request.emit.is_code()
            || request.debug.is_made()
            || request.time_trace
            || request.statistics
            || !request.print_after.is_empty()
            || !preprocessed.warning_pragmas.is_empty()
        {
            return None;
        }
        let mut request = Options::clone(request);
        (request.frontend.preprocessor, request.debug.arguments) = Default::default();
        let root_signature = preprocessed.root_signature.as_ref().map(|(text, _)| text);
        let mut bytes = format!("{request:?} {root_signature:?}").into_bytes();
        // Symbols are numbered again as they are met, since a macro's name may have taken a number.
        let (mut numbers, mut count) = (Vec::new(), 0u32);
        bytes.reserve(preprocessed.tokens.len() * 6);
        for token in &preprocessed.tokens {
            if numbers.len() <= token.text.index() {
                numbers.resize(token.text.index() * 2 + 1, None);
            }
            let number = *numbers[token.text.index()].get_or_insert_with(|| {
                // No byte of UTF-8 and no kind of token is 0xff.
                bytes
                    .extend([&[0xff], names[token.text].as_bytes(), &[0xff]].into_iter().flatten());
                count += 1;
                count
            });
            bytes.push(token.kind as u8);
            bytes.extend(number.to_le_bytes());
        }
        Some(xxhash_rust::xxh3::xxh3_128(&bytes))
    }

    /// Runs the later stages, up to the one whose product is wanted or the first that fails.
    fn translate(&mut self, preprocessed: &Preprocessed) -> Option<()> {
        if self.request.emit == Emit::Preprocessed {
            return self.produce_text(preprocess::print(preprocessed, &self.names));
        }
        if self.request.emit == Emit::SyntaxTree {
            let Self { options, names, diagnostics, .. } = self;
            let text = frontend::dump_syntax(&preprocessed.tokens, names, options, diagnostics)?;
            return self.produce_text(text);
        }
        if self.request.root_signature_only {
            return self.compile_root_signature(preprocessed);
        }
        let mut program = self.analyze(preprocessed)?;
        if let Some(root_signature) = &preprocessed.root_signature {
            for entry in &mut program.entry_points {
                entry.root_signature = Some(root_signature.clone());
            }
        }
        let exports = &self.options.library.exports;
        frontend::exports::select(&mut program, exports, &mut self.names, &mut self.diagnostics);
        let layout =
            layout::compute(&program, &mut self.names, &self.options, &mut self.diagnostics);
        self.end_stage("layout")?;
        if self.request.emit == Emit::Nothing {
            return Some(());
        }
        let generated = self.generate(&program, &mut layout?, preprocessed);
        self.request.dispose(program);
        generated
    }

    fn compile_root_signature(&mut self, preprocessed: &Preprocessed) -> Option<()> {
        let Self { options, diagnostics, output, .. } = self;
        let Some((text, span)) = &preprocessed.root_signature else {
            let message = match options.vulkan() {
                Some(_) => "SPIR-V has no root signatures".into(),
                None => format!("-E must name a macro, and '{}' is not one", options.entry_point),
            };
            diagnostics.error(Span::NONE, message);
            return None;
        };
        let version = options.container.root_signature_minor.unwrap_or(1);
        let signature = RootSignature::parse(text, *span, version, diagnostics)?;
        output.object =
            hlslc_dxil::of_root_signature(&signature, !options.container.skip_validation);
        self.end_stage("emit")
    }

    fn analyze(&mut self, preprocessed: &Preprocessed) -> Option<Program> {
        let Self { options, names, diagnostics, .. } = self;
        let program = frontend::analyze(&preprocessed.tokens, names, options, diagnostics);
        self.end_stage("analyze").and(program)
    }

    fn generate(
        &mut self,
        program: &Program,
        layout: &mut Layout,
        preprocessed: &Preprocessed,
    ) -> Option<()> {
        let sources = &preprocessed.sources;
        let Self { request, options, names, diagnostics, progress, output, .. } = self;
        let wants_ir = request.emit == Emit::LlvmIr;
        let keep_names = wants_ir || !request.print_after.is_empty();
        let input = Input { program, names, options, sources };
        let mut unit = Unit::lower(input, layout, keep_names, diagnostics);
        progress.end_stage("lower", diagnostics)?;
        if !(wants_ir && request.skip_passes) {
            let times = request.time_trace.then(Default::default);
            let watch = Watch { print_after: &request.print_after, times, ..Watch::default() };
            unit = unit.optimize(&watch, diagnostics);
            output.printed_ir = watch.printed.into_inner();
            progress.passes = watch.times.unwrap_or_default().into_inner();
            progress.end_stage("optimize", diagnostics)?;
        }
        if wants_ir {
            output.text = unit.print(layout, diagnostics);
            return progress.end_stage("print", diagnostics);
        }
        let view = unit.view(layout, diagnostics);
        request.dispose(unit);
        progress.end_stage("import", diagnostics)?;
        output.statistics =
            inspection::inspect(&view, input, layout, request, preprocessed, diagnostics);
        #[cfg(feature = "cpu")]
        if options.executor != frontend::options::Executor::Driver {
            return self.generate_native(view, program, layout, sources);
        }

        let disassemble = request.emit == Emit::Disassembly;
        let mut entry_point = None;
        if options.vulkan().is_some() {
            let used = view.used_resources();
            layout.bind(&|resource| used.contains(&resource), options, diagnostics);
            let spirv = hlslc_spirv::emit(&view, input, layout, diagnostics)?;
            if options.translation().is_some() {
                let entry = program.functions[program.entry_points[0].function].span;
                let module =
                    hlslc_translate::Module { words: &spirv.words, spans: &spirv.spans, entry };
                let translated = hlslc_translate::translate(module, options);
                let translated = translated.map_err(|error| diagnostics.report(error)).ok()?;
                output.text = if disassemble { translated.text.clone() } else { String::new() };
                (output.object, entry_point) =
                    (translated.text.into(), Some(translated.entry_point));
            } else {
                output.text = if disassemble {
                    hlslc_spirv::disassemble(&spirv.words)
                } else {
                    String::new()
                };
                (output.object, output.debug_file) = (spirv.bytes(), spirv.debug_file);
            }
        } else {
            let dxil = hlslc_dxil::emit(&view, input, layout, disassemble, diagnostics)?;
            output.debug_file = dxil.debug_file;
            (output.object, output.text) = (dxil.container, dxil.disassembly.unwrap_or_default());
        }
        progress.end_stage("emit", diagnostics)?;
        output.reflection = request.reflect.then(|| describe(program, layout, names, options));
        if let Some((reflection, name)) = output.reflection.as_mut().zip(entry_point) {
            reflection.entry_points[0].name = name;
        }
        Some(())
    }

    fn produce_text(&mut self, text: String) -> Option<()> {
        self.output.text = text;
        self.end_stage("print")
    }

    fn end_stage(&mut self, name: &'static str) -> Option<()> {
        self.progress.end_stage(name, &self.diagnostics)
    }

    fn finish(self, preprocessed: &Preprocessed) -> Output {
        let Preprocessed { sources, warning_pragmas, .. } = preprocessed;
        let mut output = Output { timings: self.progress.timings(), ..self.output };
        output.time_trace =
            self.request.time_trace.then(|| self.progress.trace(self.request.time_trace_least));
        let reported = self.diagnostics.into_vec();
        let (mut seen, mut counts) = (HashSet::new(), [0; 3]);
        for found in &reported {
            // Templates and unrolled loops say the same thing many times.
            if let Some(severity) = self.request.warnings.severity(found, warning_pragmas, sources)
                && seen.insert((found.span, &found.message))
            {
                counts[severity as usize] += 1;
                if counts[severity as usize] <= MAX_DIAGNOSTICS {
                    output.diagnostics.push(Diagnostic::locate(found, severity, sources));
                }
            }
        }
        if counts.iter().any(|&count| count > MAX_DIAGNOSTICS) {
            let message =
                format!("there are more diagnostics than the limit of {MAX_DIAGNOSTICS} of a kind");
            output.diagnostics.push(Diagnostic::new(Severity::Note, message));
        }
        output.included_files = preprocessed.included_files().map(String::from).collect();
        if !output.succeeded() {
            (output.object, output.text, output.reflection, output.debug_file, output.statistics) =
                Default::default();
        }
        output
    }
}
