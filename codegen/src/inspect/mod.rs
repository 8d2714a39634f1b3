//! What the optimised code can tell its author.

mod divergence;
mod hazards;
mod statistics;

pub use hazards::{HAZARDS, hazards};
pub use statistics::statistics;

use hlslc_frontend::Span;

use crate::view::{Instruction, Module};

/// Every instruction has one if the view has sites.
fn span_of(module: &Module, instruction: &Instruction) -> Span {
    instruction.site.map_or(instruction.span, |site| module.debug.sites[site].span)
}
