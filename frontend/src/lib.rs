//! HLSL source to a typed program and its layout.

pub mod arena;
mod builtins;
pub mod diagnostic;
mod encoding;
pub mod exports;
pub mod layout;
mod lexer;
pub mod options;
pub mod preprocess;
pub mod program;
pub mod root_signature;
mod sema;
pub mod source;
mod span;
mod symbol;
mod syntax;
pub mod token;
pub mod translation;
pub mod warnings;

pub use arena::{Arena, Id};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use options::Options;
pub use sema::analyze;
pub use span::Span;
pub use symbol::{Interner, Symbol};
pub use syntax::dump_syntax;
