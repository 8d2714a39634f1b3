//! Finds the phis that only pass one constant among themselves.
//!
//! A flag that a loop clears and never sets is such a web: no phi in it is trivial by itself.

use rustc_hash::FxHashMap;

use crate::ir::{Body, InstructionId, Module, Opcode, Value};

/// What a phi can be, as far as is known. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Undefined,
    Constant(Value),
    Anything,
}

impl Reach {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Reach::Undefined, only) | (only, Reach::Undefined) => only,
            _ if self == other => self,
            _ => Reach::Anything,
        }
    }
}

/// Gives each such phi the constant on every edge, so that rebuilding folds it.
pub fn settle(module: &Module, body: &mut Body) {
    let is_phi = |id: &InstructionId| body.instructions[*id].opcode == Opcode::Phi;
    let blocks = body.order.iter().map(|&block| &body.blocks[block].instructions);
    let phis: Vec<_> = blocks.flat_map(|all| all.iter().copied().take_while(is_phi)).collect();
    let mut reach: FxHashMap<_, _> = phis.iter().map(|&id| (id, Reach::Undefined)).collect();
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for &id in &phis {
            let of = |&value: &Value| match value {
                Value::Instruction(id) => reach.get(&id).copied().unwrap_or(Reach::Anything),
                Value::Constant(_) if module.constants.is_undef(value) => Reach::Undefined,
                Value::Constant(_) => Reach::Constant(value),
                _ => Reach::Anything,
            };
            let incoming = body.instructions[id].operands.iter().step_by(2);
            let found = incoming.map(of).fold(Reach::Undefined, Reach::meet);
            has_moved |= reach.insert(id, found) != Some(found);
        }
    }
    for (id, found) in reach {
        if let Reach::Constant(value) = found {
            body.instructions[id].operands.iter_mut().step_by(2).for_each(|it| *it = value);
        }
    }
}
