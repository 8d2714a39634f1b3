//! Drops unreachable blocks, and joins those that always run one after the other.

use super::rebuild::keep_live_edges;
use crate::ir::{BlockId, Body, Opcode, Value};

pub fn merge(body: &mut Body) {
    let graph = body.graph();
    body.order = graph.order().iter().map(|&index| BlockId::new(index)).collect();
    // The block that each one's instructions now live in.
    let mut homes: Vec<BlockId> = body.blocks.ids().collect();
    for &block in &body.order {
        let predecessors = graph.predecessors(block.index());
        let mut has_phis = false;
        for &id in &body.blocks[block].instructions {
            if body.instructions[id].opcode == Opcode::Phi {
                keep_live_edges(&mut body.instructions[id], predecessors);
                has_phis = true;
            }
        }
        if let &[only] = predecessors
            && graph.successors(only).len() == 1
            && !has_phis
        {
            let absorbed = std::mem::take(&mut body.blocks[block]);
            let home = &mut body.blocks[homes[only]];
            home.instructions.pop();
            home.instructions.extend(absorbed.instructions);
            home.hint = absorbed.hint;
            homes[block.index()] = homes[only];
        }
    }
    body.order.retain(|&block| homes[block.index()] == block);
    let phis = body.instructions.values_mut().filter(|phi| phi.opcode == Opcode::Phi);
    for operand in phis.flat_map(|phi| &mut phi.operands) {
        if let Value::Block(block) = operand {
            *block = homes[block.index()];
        }
    }
}
