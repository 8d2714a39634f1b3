//! Removes instructions that nothing needs.

use hlslc_frontend::Arena;
use rustc_hash::FxHashMap;

use crate::ir::{Body, Instruction, InstructionId, Opcode, Value};

pub fn remove(body: &mut Body) {
    let mut pending = Vec::new();
    // A store to a local array matters only if something reads the array.
    let mut local_stores: FxHashMap<InstructionId, Vec<InstructionId>> = FxHashMap::default();
    for (id, instruction) in body.in_order().filter(|(_, instruction)| instruction.has_effect()) {
        let is_store = instruction.opcode == Opcode::Store;
        match is_store.then(|| local_array(body, instruction.operands[0])).flatten() {
            Some(array) => local_stores.entry(array).or_default().push(id),
            None => pending.push(id),
        }
    }
    let mut live = vec![false; body.instructions.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut live[id.index()], true) {
            continue;
        }
        let instruction = &body.instructions[id];
        if instruction.opcode == Opcode::Alloca {
            pending.extend(local_stores.remove(&id).unwrap_or_default());
        }
        for &operand in &instruction.operands {
            if let Value::Instruction(operand) = operand {
                pending.push(operand);
            }
        }
    }
    let Body { instructions, blocks, .. } = body;
    for block in blocks.values_mut() {
        block
            .instructions
            .retain(|&id| live[id.index()] || keep_description(instructions, id, &live));
    }
}

/// A description outlives its value, to say that it is lost, but not its array.
fn keep_description(
    instructions: &mut Arena<Instruction>,
    id: InstructionId,
    live: &[bool],
) -> bool {
    match instructions[id].operands[..] {
        _ if !instructions[id].is_description() => false,
        [Value::Instruction(value)] if !live[value.index()] => {
            instructions[id].operands.clear();
            instructions[value].opcode != Opcode::Alloca
        }
        _ => true,
    }
}

/// The `alloca` that a pointer points into.
pub fn local_array(body: &Body, pointer: Value) -> Option<InstructionId> {
    let Value::Instruction(id) = pointer else { return None };
    match body.instructions[id].opcode {
        Opcode::Alloca => Some(id),
        Opcode::ElementPointer => local_array(body, body.instructions[id].operands[0]),
        _ => None,
    }
}
