//! What the optimised code does with resources and signatures.

use hlslc_frontend::layout::ResourceId;
use rustc_hash::FxHashMap;

use crate::ir::{Body, DxOp, Instruction, Module, Opcode, TypeId};

#[derive(Default)]
pub struct Usage {
    pub resources: FxHashMap<ResourceId, ResourceUsage>,
    /// The columns that are read or written, by the element's id.
    pub inputs: FxHashMap<usize, u8>,
    pub outputs: FxHashMap<usize, u8>,
}

#[derive(Clone, Copy, Default)]
pub struct ResourceUsage {
    pub has_counter: bool,
    pub atomic_64: bool,
}

/// One scalar of a signature.
pub struct Cell {
    pub is_output: bool,
    pub element: usize,
    pub row: u32,
    pub column: u32,
}

impl Cell {
    pub fn accessed_by(module: &Module, instruction: &Instruction) -> Option<Self> {
        use DxOp::*;
        let is_output = match instruction.dx_op()? {
            LoadInput | EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex => false,
            StoreOutput => true,
            _ => return None,
        };
        let number = |at: usize| Some(module.constants.bits(instruction.operands[at])? as u32);
        Some(Self { is_output, element: number(0)? as usize, row: number(1)?, column: number(2)? })
    }
}

/// The resource whose handle is an instruction's first operand.
pub fn accessed_resource(body: &Body, instruction: &Instruction) -> Option<ResourceId> {
    match body.definition(*instruction.operands.first()?)?.opcode {
        Opcode::Handle { resource, .. } => Some(resource),
        _ => None,
    }
}

impl Usage {
    pub fn of(module: &Module, body: &Body) -> Self {
        let mut usage = Self::default();
        for (_, instruction) in body.in_order() {
            if let Opcode::Handle { resource, .. } = instruction.opcode {
                usage.resources.entry(resource).or_default();
            } else if let Some(cell) = Cell::accessed_by(module, instruction) {
                let masks = if cell.is_output { &mut usage.outputs } else { &mut usage.inputs };
                *masks.entry(cell.element).or_default() |= 1 << cell.column;
            } else if let Some(resource) = accessed_resource(body, instruction) {
                let usage = usage.resources.entry(resource).or_default();
                match instruction.dx_op() {
                    Some(DxOp::BufferUpdateCounter) => usage.has_counter = true,
                    Some(DxOp::AtomicBinOp | DxOp::AtomicCompareExchange) => {
                        usage.atomic_64 |= instruction.ty == TypeId::I64;
                    }
                    _ => {}
                }
            }
        }
        usage
    }
}
