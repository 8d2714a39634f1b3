//! Which outputs depend on which inputs and on `SV_ViewID`.
//!
//! View instancing follows these through the stages to find what differs between views. Claiming
//! a dependence that is not there is safe, so memory and control flow are treated coarsely.

use super::Signature;
use super::usage::{Cell, Part};
use crate::ir::{Body, DxOp, Module, Opcode, Value};

/// A set of scalars of the inputs and patch constants, and perhaps the view id.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: u128,
    patch_constants: u128,
    view_id: bool,
}

impl std::ops::BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        self.inputs |= other.inputs;
        self.patch_constants |= other.patch_constants;
        self.view_id |= other.view_id;
    }
}

/// The sources of each scalar of a signature.
pub struct Outputs(Vec<Sources>);

pub struct Dependencies {
    pub streams: [Outputs; 4],
    pub shared: Outputs,
}

impl Dependencies {
    /// A patch-constant function must come after its hull shader, whose outputs it reads.
    pub(super) fn new<'a>(
        module: &Module,
        bodies: impl Iterator<Item = &'a Body>,
        signatures: [&Signature; 3],
    ) -> Self {
        let sized = |part: Part, stream| {
            Outputs(vec![
                Sources::default();
                signatures[part as usize].scalar_count(stream) as usize
            ])
        };
        let streams = [0, 1, 2, 3].map(|stream| sized(Part::Outputs, stream));
        let mut dependencies = Self { streams, shared: sized(Part::Shared, 0) };
        if signatures[1..].iter().any(|signature| !signature.0.is_empty()) {
            bodies.for_each(|body| dependencies.trace(module, body, signatures));
        }
        dependencies
    }

    /// Passes sources into a cell that is written, or out of one that is read.
    fn exchange(
        &mut self,
        cell: &Cell,
        is_write: bool,
        signature: &Signature,
        sources: &mut Sources,
    ) {
        let element = &signature.0[cell.element];
        let Some(index) = element.scalar_index(cell.row, cell.column) else { return };
        let stream = &mut self.streams[usize::from(element.stream)].0;
        let written = if matches!(cell.part, Part::Shared) { &mut self.shared.0 } else { stream };
        // The code of a linked library may name a cell that its signature lacks.
        let bit = 1u128.checked_shl(index).unwrap_or(0);
        match (cell.part, is_write, written.get_mut(index as usize)) {
            (Part::Inputs, ..) => sources.inputs |= bit,
            (Part::Shared, false, _) => sources.patch_constants |= bit,
            (Part::Outputs, false, Some(output)) => *sources |= *output,
            (_, true, Some(output)) => *output |= *sources,
            (.., None) => {}
        }
    }

    fn trace(&mut self, module: &Module, body: &Body, signatures: [&Signature; 3]) {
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
                        let is_write = instruction.has_effect();
                        if is_write && Some(&block) != body.order.last() {
                            sources |= of_earlier_branches;
                        }
                        self.exchange(
                            &cell,
                            is_write,
                            signatures[cell.part as usize],
                            &mut sources,
                        );
                    }
                    changed |= std::mem::replace(&mut of_values[id.index()], sources) != sources;
                }
            }
        }
    }
}

impl Outputs {
    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// Those that depend on the view id, as a mask.
    pub fn on_view_id(&self) -> impl Iterator<Item = u32> {
        self.mask(|sources| sources.view_id)
    }

    /// Those that depend on each of the first `count` input scalars, as one mask after another.
    pub fn on_inputs(&self, count: u32) -> impl Iterator<Item = u32> {
        (0..count).flat_map(|at| self.mask(move |sources| sources.inputs >> at & 1 != 0))
    }

    pub fn on_patch_constants(&self, count: u32) -> impl Iterator<Item = u32> {
        (0..count).flat_map(|at| self.mask(move |sources| sources.patch_constants >> at & 1 != 0))
    }

    fn mask(&self, depends: impl Fn(&Sources) -> bool) -> impl Iterator<Item = u32> {
        let word = move |outputs: &[Sources]| {
            outputs.iter().rev().fold(0, |word, sources| word << 1 | u32::from(depends(sources)))
        };
        self.0.chunks(32).map(word)
    }
}
