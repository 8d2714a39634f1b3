//! A typed HLSL program to optimised LLVM IR, and what backends share.

pub mod graph;
mod target;
pub mod view;

pub use target::Target;
