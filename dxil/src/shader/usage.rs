//! What the optimised code does with resources and signatures.

use std::collections::BTreeSet;

use hlslc_frontend::layout::ResourceId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Body, DxOp, FunctionId, Instruction, Module, Opcode, TypeId, Value};

#[derive(Default)]
pub struct Usage {
    pub resources: FxHashMap<ResourceId, ResourceUsage>,
    pub operations: FxHashSet<DxOp>,
    /// The imported functions that it calls.
    pub calls: BTreeSet<FunctionId>,
    /// The columns that are read or written, by the element's id.
    columns: FxHashMap<(Part, usize), u8>,
}

/// One of an entry point's signatures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Inputs,
    Outputs,
    Shared,
}

#[derive(Clone, Copy, Default)]
pub struct ResourceUsage {
    pub has_counter: bool,
    pub atomic_64: bool,
}

/// One scalar of a signature.
pub struct Cell {
    pub part: Part,
    pub element: usize,
    pub row: u32,
    pub column: u32,
}

impl Cell {
    pub fn accessed_by(module: &Module, instruction: &Instruction) -> Option<Self> {
        use DxOp::*;
        let part = match instruction.dx_op()? {
            LoadInput | EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex => {
                Part::Inputs
            }
            StoreOutput | StoreVertexOutput | LoadOutputControlPoint => Part::Outputs,
            StorePatchConstant | StorePrimitiveOutput | LoadPatchConstant => Part::Shared,
            _ => return None,
        };
        let number = |at: usize| Some(module.constants.bits(instruction.operands[at])? as u32);
        Some(Self { part, element: number(0)? as usize, row: number(1)?, column: number(2)? })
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
    pub fn columns(&self, part: Part, element: usize) -> u8 {
        self.columns.get(&(part, element)).copied().unwrap_or(0)
    }

    pub fn of(module: &Module, body: &Body) -> Self {
        let mut usage = Self::default();
        for (_, instruction) in body.in_order() {
            usage.operations.extend(instruction.dx_op());
            if let Opcode::Handle { resource, .. } = instruction.opcode {
                usage.resources.entry(resource).or_default();
            } else if let Some(cell) = Cell::accessed_by(module, instruction) {
                *usage.columns.entry((cell.part, cell.element)).or_default() |= 1 << cell.column;
            } else if let (Opcode::Call, [Value::Function(callee), ..]) =
                (instruction.opcode, &instruction.operands[..])
            {
                usage.calls.insert(*callee);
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
