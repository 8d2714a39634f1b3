//! A typed HLSL program to optimised LLVM IR, and what backends share.

pub mod graph;
pub mod structure;
mod target;
pub mod view;

pub use target::Target;
