//! Moves out of each loop's header what is the same in every iteration, such as the load of a
//! bound, so that rotating the loop need not copy it.

use crate::ir::{BlockId, Body, Instruction, Opcode, Stages, Value};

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

fn may_move(instruction: &Instruction) -> bool {
    // A derivative must run with the lanes that the source gives it.
    let is_derivative = instruction.dx_op().is_some_and(|op| op.stages() == Stages::QUADS);
    instruction.is_repeatable() && instruction.opcode != Opcode::Phi && !is_derivative
}
