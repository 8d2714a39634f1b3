//! Root signatures, versions 1.0 and 1.1: how an application passes resources to a pipeline.
//!
//! Flags, filters and the like keep the numbers that Direct3D 12 gives them.

mod binary;
mod check;
mod names;
mod parse;
mod syntax;

pub use check::Demand;

use crate::program::RegisterClass;
use crate::{Diagnostic, Diagnostics, Span};

/// A count that has no end, or an offset that follows the range before.
pub const UNBOUNDED_OR_APPEND: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct RootSignature {
    pub span: Span,
    /// The N of version 1.N.
    pub minor_version: u32,
    pub flags: u32,
    has_flags: bool,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub kind: ParameterKind,
    pub visibility: u32,
}

#[derive(Clone, Debug)]
pub enum ParameterKind {
    Table(Vec<Range>),
    /// So many 32-bit values, as a constant buffer.
    Constants(Range, u32),
    Descriptor(Range),
}

/// A run of registers. Outside a table it is one register, and its offset means nothing.
#[derive(Clone, Debug)]
pub struct Range {
    pub class: RegisterClass,
    pub first: u32,
    pub count: u32,
    pub space: u32,
    pub flags: u32,
    pub offset: u32,
    /// As it is written, for messages.
    text: String,
}

#[derive(Clone, Debug)]
pub struct StaticSampler {
    pub range: Range,
    pub visibility: u32,
    pub filter: u32,
    pub address: [u32; 3],
    pub lod_bias: f32,
    pub max_anisotropy: u32,
    pub comparison: u32,
    pub border_color: u32,
    pub min_lod: f32,
    pub max_lod: f32,
}

/// A mistake, and the clause that holds it. The text is often pasted together by macros, so
/// quoting the clause says more than a position would.
struct Error {
    message: String,
    clause: String,
}

type Result<T> = std::result::Result<T, Error>;

fn fail<T>(clause: &str, message: impl Into<String>) -> Result<T> {
    Err(Error { message: message.into(), clause: clause.into() })
}

impl RootSignature {
    /// Parses and checks the root signature whose text is at `span`.
    pub fn parse(
        text: &str,
        span: Span,
        minor_version: u32,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut signature = Self { span, minor_version, ..Self::default() };
        let outcome = syntax::parse(text)
            .and_then(|clauses| clauses.into_iter().try_for_each(|clause| signature.add(clause)))
            .and_then(|()| signature.check());
        let Err(Error { message, clause }) = outcome else { return Some(signature) };
        let error = Diagnostic::error(span, format!("invalid root signature: {message}"));
        diagnostics.report(error.with_note(Span::NONE, format!("in '{}'", clause.trim())));
        None
    }
}
