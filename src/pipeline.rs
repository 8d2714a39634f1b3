//! The stages of a compile, in order.

use std::collections::HashSet;
use std::time::Instant;

use hlslc_frontend::preprocess::{self, Preprocessed};
use hlslc_frontend::{self as frontend, Diagnostics, Interner, Span};

use crate::files::Includes;
use crate::{Diagnostic, Emit, Files, Options, Output, Source};

/// What every stage shares.
struct Compile<'a> {
    request: &'a Options,
    options: frontend::Options,
    names: Interner,
    diagnostics: Diagnostics,
    output: Output,
    stage_start: Instant,
}

pub(crate) fn run(source: &Source, request: &Options, files: &dyn Files) -> Output {
    let mut diagnostics = Diagnostics::default();
    let mut compile = Compile {
        request,
        stage_start: Instant::now(),
        options: request.resolve(&mut diagnostics),
        names: Interner::default(),
        diagnostics,
        output: Output::default(),
    };
    let preprocessed = compile.preprocess(source, files);
    if !compile.diagnostics.has_errors() {
        compile.translate(&preprocessed);
    }
    compile.finish(&preprocessed)
}

impl Compile<'_> {
    fn preprocess(&mut self, source: &Source, files: &dyn Files) -> Preprocessed {
        let Self { options, names, diagnostics, .. } = self;
        let (path, text) = (source.path(), source.shared_text());
        let result =
            preprocess::preprocess(path, text, options, &Includes(files), names, diagnostics);
        self.end_stage("preprocess");
        result
    }

    /// Runs the later stages, up to the one whose product is wanted or the first that fails.
    fn translate(&mut self, preprocessed: &Preprocessed) -> Option<()> {
        if self.request.emit == Emit::Preprocessed {
            return self.produce_text(preprocess::print(preprocessed, &self.names));
        }
        self.diagnostics.error(Span::NONE, "only preprocessing (-P) is supported");
        None
    }

    fn produce_text(&mut self, text: String) -> Option<()> {
        self.output.text = text;
        self.end_stage("print")
    }

    /// Records the stage's time, and tells whether the compile may go on.
    fn end_stage(&mut self, name: &'static str) -> Option<()> {
        let start = std::mem::replace(&mut self.stage_start, Instant::now());
        self.output.timings.push((name, self.stage_start - start));
        (!self.diagnostics.has_errors()).then_some(())
    }

    fn finish(self, preprocessed: &Preprocessed) -> Output {
        let Preprocessed { sources, warning_pragmas, .. } = preprocessed;
        let mut output = self.output;
        let reported = self.diagnostics.into_vec();
        let mut seen = HashSet::new();
        for found in &reported {
            // Templates and unrolled loops say the same thing many times.
            if let Some(severity) = self.request.warnings.severity(found, warning_pragmas, sources)
                && seen.insert((found.span, &found.message))
            {
                output.diagnostics.push(Diagnostic::locate(found, severity, sources));
            }
        }
        output.included_files = preprocessed.included_files().map(String::from).collect();
        if !output.succeeded() {
            (output.object, output.text) = Default::default();
        }
        output
    }
}
