//! HLSL source to a typed program and its layout.

pub mod arena;
pub mod diagnostic;
pub mod layout;
mod lexer;
pub mod options;
pub mod program;
mod span;
mod symbol;
pub mod token;

pub use arena::{Arena, Id};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use options::Options;
pub use span::Span;
pub use symbol::{Interner, Symbol};
