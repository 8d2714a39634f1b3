//! SPIR-V to GLSL and Metal by SPIRV-Cross, and to WGSL by naga.
//!
//! The module was written to be translated: it has the language's bindings and names, and the
//! backend has reported what it knows the language to lack.

#[cfg(any(feature = "glsl", feature = "metal"))]
mod cross;
#[cfg(feature = "wgsl")]
mod wgsl;

use hlslc_frontend::translation::Translation;
use hlslc_frontend::{Diagnostic, Options, Span};

pub struct Translated {
    pub text: String,
    /// The entry point's name in it.
    pub entry_point: String,
}

/// A module, and where its parts come from.
#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub words: &'a [u32],
    /// In order: from each of these words on, the source is this.
    pub spans: &'a [(usize, Span)],
    /// Of the entry point, for what has no other.
    pub entry: Span,
}

/// The Cargo feature that a language needs, if this build lacks it.
pub fn missing_feature(translation: Translation) -> Option<&'static str> {
    let (name, is_present) = match translation {
        Translation::Glsl { .. } => ("glsl", cfg!(feature = "glsl")),
        Translation::Metal { .. } => ("metal", cfg!(feature = "metal")),
        Translation::Wgsl => ("wgsl", cfg!(feature = "wgsl")),
    };
    (!is_present).then_some(name)
}

pub fn translate(module: Module, options: &Options) -> Result<Translated, Diagnostic> {
    let translation = options.translation().expect("the options name a language");
    let result: Result<_, (Option<usize>, String)> = match translation {
        #[cfg(feature = "glsl")]
        Translation::Glsl { version, is_es } => cross::glsl(module.words, version, is_es, options),
        #[cfg(feature = "metal")]
        Translation::Metal { version } => cross::metal(module.words, version, options),
        #[cfg(feature = "wgsl")]
        Translation::Wgsl => wgsl::translate(module.words),
        #[cfg(not(all(feature = "glsl", feature = "metal", feature = "wgsl")))]
        _ => Err((None, "this build lacks the language".into())),
    };
    result.map_err(|(word, why)| {
        let earlier =
            word.map(|word| &module.spans[..module.spans.partition_point(|it| it.0 <= word)]);
        let span = earlier.and_then(<[_]>::last).map(|it| it.1).filter(|&span| span != Span::NONE);
        let subject = if span.is_some() { "this" } else { "something in this shader" };
        let message =
            format!("{subject} is not supported in {translation}: {}", why.trim_end_matches('.'));
        Diagnostic::error(span.unwrap_or(module.entry), message)
    })
}
