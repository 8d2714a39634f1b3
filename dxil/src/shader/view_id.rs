//! Which outputs depend on which inputs and on `SV_ViewID`.
//!
//! View instancing follows these through the stages to find what differs between views. Claiming
//! a dependence that is not there is safe, so memory and control flow are treated coarsely.

use super::Signature;
use super::usage::Cell;
use crate::ir::{Body, DxOp, Module, Opcode, Value};

/// A set of input scalars, and perhaps the view id.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: u128,
    view_id: bool,
}

impl std::ops::BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        self.inputs |= other.inputs;
        self.view_id |= other.view_id;
    }
}

/// The sources of each output scalar.
pub struct Dependencies(Vec<Sources>);

impl Dependencies {
    pub(super) fn new(
        module: &Module,
        body: &Body,
        inputs: &Signature,
        outputs: &Signature,
    ) -> Self {
        let mut of_outputs = vec![Sources::default(); outputs.scalar_count() as usize];
        if of_outputs.is_empty() {
            return Self(of_outputs);
        }
        let graph = body.graph();
        let rank = |block: usize| graph.rank(block).unwrap_or(0);
        let mut of_values = vec![Sources::default(); body.instructions.len()];
        // Of each block's terminator, in the graph's order.
        let mut of_branches = vec![Sources::default(); body.order.len()];
        let mut of_memory = Sources::default();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let mut of_earlier_branches = Sources::default();
            for &block in &body.order {
                // The branches that choose among a block's predecessors follow its dominator.
                let first = graph.immediate_dominator(block.index()).map_or(0, rank);
                let last = graph.predecessors(block.index()).iter().map(|&from| rank(from)).max();
                let mut of_arrival = Sources::default();
                of_branches[first..=last.unwrap_or(0)].iter().for_each(|&s| of_arrival |= s);

                for &id in &body.blocks[block].instructions {
                    let instruction = &body.instructions[id];
                    let mut sources = of_values[id.index()];
                    for operand in &instruction.operands {
                        if let Value::Instruction(operand) = operand {
                            sources |= of_values[operand.index()];
                        }
                    }
                    match instruction.opcode {
                        Opcode::Phi => sources |= of_arrival,
                        Opcode::Load if !instruction.invariant => sources |= of_memory,
                        Opcode::Store => {
                            sources |= of_earlier_branches;
                            of_memory |= sources;
                        }
                        Opcode::Branch | Opcode::Switch => {
                            of_branches[rank(block.index())] = sources;
                            of_earlier_branches |= sources;
                        }
                        Opcode::Dx { op: DxOp::ViewID, .. } => sources.view_id = true,
                        _ => {}
                    }
                    if let Some(cell) = Cell::accessed_by(module, instruction) {
                        let signature = if cell.is_output { outputs } else { inputs };
                        match signature.0[cell.element].scalar_index(cell.row, cell.column) {
                            Some(index) if cell.is_output => of_outputs[index as usize] |= sources,
                            Some(index) => sources.inputs |= 1 << index,
                            None => {}
                        }
                    }
                    changed |= std::mem::replace(&mut of_values[id.index()], sources) != sources;
                }
            }
        }
        Self(of_outputs)
    }

    /// The outputs that depend on the view id, as a mask.
    pub fn on_view_id(&self) -> impl Iterator<Item = u32> {
        self.mask(|sources| sources.view_id)
    }

    /// The outputs that depend on one input scalar, as a mask.
    pub fn on_input(&self, scalar: u32) -> impl Iterator<Item = u32> {
        self.mask(move |sources| sources.inputs >> scalar & 1 != 0)
    }

    fn mask(&self, depends: impl Fn(&Sources) -> bool) -> impl Iterator<Item = u32> {
        let word = move |outputs: &[Sources]| {
            outputs.iter().rev().fold(0, |word, sources| word << 1 | u32::from(depends(sources)))
        };
        self.0.chunks(32).map(word)
    }
}
