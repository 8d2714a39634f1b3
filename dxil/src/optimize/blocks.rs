//! Drops unreachable blocks and empty ones, and joins those that always run one after the other.

use super::rebuild::keep_live_edges;
use crate::ir::{BlockId, Body, Opcode, Value};

pub fn tidy(body: &mut Body) {
    while skip_empty_arms(body) {
        super::dead_code::remove(body);
        merge(body);
    }
    merge(body);
}

/// Replaces each branch that decides nothing, because all its ways reach one block with no phis
/// and do nothing before. Other empty blocks stay, since they show drivers where lanes reconverge.
fn skip_empty_arms(body: &mut Body) -> bool {
    let mut changed = false;
    for &block in body.order.iter().rev() {
        let destination = |target: BlockId| match body
            .code(target)
            .next()
            .map(|first| &body.instructions[first].operands[..])
        {
            Some(&[Value::Block(next)]) => next,
            _ => target,
        };
        let mut targets = body.successors(block);
        let Some(first) = targets.next() else { continue };
        let rest: Vec<_> = targets.collect();
        let is_join = |&join: &BlockId| {
            let has_phis =
                body.instructions[body.blocks[join].instructions[0]].opcode == Opcode::Phi;
            !has_phis && rest.iter().all(|&target| target == join || destination(target) == join)
        };
        let join =
            [first, destination(first)].into_iter().find(is_join).filter(|_| !rest.is_empty());
        if let Some((join, &last)) = join.zip(body.blocks[block].instructions.last()) {
            body.instructions[last].opcode = Opcode::Branch;
            body.instructions[last].operands = [Value::Block(join)][..].into();
            changed = true;
        }
    }
    changed
}

fn merge(body: &mut Body) {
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
