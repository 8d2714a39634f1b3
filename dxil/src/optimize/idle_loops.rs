//! Removes loops that have no effect, and whose values nothing after them uses.
//!
//! Removing dead instructions cannot: a loop's branches keep their own conditions alive.

use hlslc_codegen::graph::{Graph, Loop};

use crate::ir::{BlockId, Body, Effect, Instruction, Opcode, Value};

/// Tells whether it removed any. Their blocks are left unreachable.
pub fn remove(body: &mut Body) -> bool {
    let graph = body.graph();
    let is_quiet = |found: &Loop| {
        let ids = found.nodes.iter().flat_map(|&node| body.code(BlockId::new(node)));
        ids.map(|id| &body.instructions[id]).all(|instruction| is_idle(body, instruction))
    };
    let candidates: Vec<_> = graph.loops().filter(is_quiet).collect();
    if candidates.is_empty() {
        return false;
    }
    let crossings = crossings(body);
    let mut changed = false;
    for found in candidates {
        let mut inside = vec![false; body.blocks.len()];
        found.nodes.iter().for_each(|&node| inside[node] = true);
        if crossings.iter().all(|&(home, user)| !inside[home] || inside[user])
            && let Some(after) = only_continuation(body, &graph, &found, &inside)
        {
            let header = &mut body.blocks[BlockId::new(found.header)];
            header.hint = None;
            let last = &mut body.instructions[header.instructions[header.instructions.len() - 1]];
            (last.opcode, last.operands) = (Opcode::Branch, [Value::Block(after)][..].into());
            changed = true;
        }
    }
    changed
}

/// A loop that reads what other threads write may be waiting for them, so it must stay.
fn is_idle(body: &Body, instruction: &Instruction) -> bool {
    match instruction.opcode {
        Opcode::Branch | Opcode::Switch => true,
        Opcode::Load if super::dead_code::local_array(body, instruction.operands[0]).is_some() => {
            true
        }
        Opcode::Dx { op, .. } if op.effect() == Effect::Wave => true,
        _ => instruction.is_repeatable(),
    }
}

/// The block that defines a value and a block that uses it, wherever they differ.
fn crossings(body: &Body) -> Vec<(usize, usize)> {
    let mut homes = vec![0; body.instructions.len()];
    let placed = || body.order.iter().flat_map(|&it| body.code(it).map(move |id| (it.index(), id)));
    placed().for_each(|(block, id)| homes[id.index()] = block);
    let mut crossings = Vec::new();
    for (user, id) in placed() {
        for operand in &body.instructions[id].operands {
            if let Value::Instruction(used) = *operand
                && homes[used.index()] != user
            {
                crossings.push((homes[used.index()], user));
            }
        }
    }
    crossings
}

/// The block that every exit leads to with nothing done, if no phi there tells them apart.
fn only_continuation(body: &Body, graph: &Graph, found: &Loop, inside: &[bool]) -> Option<BlockId> {
    let targets = found.nodes.iter().flat_map(|&node| graph.successors(node));
    let exits: Vec<_> =
        targets.filter(|&&node| !inside[node]).map(|&node| BlockId::new(node)).collect();
    let first = *exits.first()?;
    let is_join = |&join: &BlockId| {
        !body.has_phis(join)
            && exits.iter().all(|&exit| exit == join || body.destination(exit) == join)
    };
    [first, body.destination(first)].into_iter().find(is_join)
}
