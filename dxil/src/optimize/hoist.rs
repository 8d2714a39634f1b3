//! Moves instructions up to where they need to be written only once.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Body, Instruction, InstructionId, Opcode, Stages, Value};

/// Moves out of each loop's header what is the same in every iteration, such as the load of a
/// bound, so that rotating the loop need not copy it.
///
/// The loops must be canonical. A header runs at least once, so this never adds work.
pub fn hoist_from_headers(body: &mut Body) {
    let graph = body.graph();
    let mut homes = vec![0; body.instructions.len()];
    for &block in &body.order {
        body.blocks[block].instructions.iter().for_each(|id| homes[id.index()] = block.index());
    }
    let headers: Vec<_> = graph.loops().map(|found| found.header).collect();
    for header in headers.into_iter().rev() {
        let preheader = graph.predecessors(header)[0];
        let mut hoisted = Vec::new();
        body.blocks[BlockId::new(header)].instructions.retain(|&id| {
            let instruction = &body.instructions[id];
            let varies = |operand: &Value| matches!(operand, Value::Instruction(id) if homes[id.index()] == header);
            let stays = !may_move(instruction) || instruction.operands.iter().any(varies);
            if !stays {
                homes[id.index()] = preheader;
                hoisted.push(id);
            }
            stays
        });
        let instructions = &mut body.blocks[BlockId::new(preheader)].instructions;
        let end = instructions.len() - 1;
        instructions.splice(end..end, hoisted);
    }
}

/// Moves before each branch what both its arms start with. Rebuilding then drops the other copy.
pub fn hoist_from_arms(body: &mut Body) {
    let graph = body.graph();
    for &block in body.order.iter().rev() {
        let &[first, second] = graph.successors(block.index()) else { continue };
        if graph.predecessors(first).len() > 1 || graph.predecessors(second).len() > 1 {
            continue;
        }
        let [first, second] = [first, second].map(BlockId::new);
        let mut twins = FxHashMap::default();
        for (kept, twin) in body.code(first).zip(body.code(second)) {
            let mut renamed = body.instructions[twin].clone();
            renamed.operands.iter_mut().for_each(|it| *it = *twins.get(it).unwrap_or(it));
            if !may_move(&renamed) || renamed != body.instructions[kept] {
                break;
            }
            twins.insert(Value::Instruction(twin), Value::Instruction(kept));
        }
        let is_code = |id: &mut InstructionId| !body.instructions[*id].is_description();
        let hoisted: Vec<_> =
            body.blocks[first].instructions.extract_if(.., is_code).take(twins.len()).collect();
        let instructions = &mut body.blocks[block].instructions;
        let end = instructions.len() - 1;
        instructions.splice(end..end, hoisted);
    }
}

fn may_move(instruction: &Instruction) -> bool {
    // A derivative must run with the lanes that the source gives it.
    let is_derivative = instruction.dx_op().is_some_and(|op| op.stages() == Stages::QUADS);
    instruction.is_repeatable() && instruction.opcode != Opcode::Phi && !is_derivative
}
