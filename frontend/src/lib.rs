//! HLSL source to a typed program and its layout.

pub mod arena;
pub mod diagnostic;
pub mod layout;
mod lexer;
pub mod options;
pub mod preprocess;
pub mod program;
pub mod root_signature;
pub mod source;
mod span;
mod symbol;
pub mod token;
pub mod warnings;

pub use arena::{Arena, Id};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use options::Options;
pub use span::Span;
pub use symbol::{Interner, Symbol};
