//! Gives loops the shape that DXC's always have, and that drivers rely on to find their structure:
//! one way in, one way back, and exit blocks that nothing else reaches.

use hlslc_codegen::graph::{Graph, Loop};

use crate::ir::{Block, BlockId, Body, Hint, Instruction, Opcode, Operands, TypeId, Value};

pub fn canonicalize(body: &mut Body) {
    loop {
        let graph = body.graph();
        let before = body.blocks.len();
        // Only edges to a loop's header and exits move. One that shares any waits for a new graph.
        let mut changed = vec![false; before];
        for found in graph.loops().collect::<Vec<_>>().iter().rev() {
            let exits = graph.exits(found);
            let targets = || exits.iter().chain([&found.header]);
            if !targets().any(|&node| changed[node]) && reshape(body, &graph, found, &exits) {
                targets().for_each(|&node| changed[node] = true);
            }
        }
        if body.blocks.len() == before {
            return body.order = graph.order().iter().map(|&index| BlockId::new(index)).collect();
        }
    }
}

/// Says whether it changed anything.
fn reshape(body: &mut Body, graph: &Graph, found: &Loop, exits: &[usize]) -> bool {
    let (header, is_inside) = (found.header, |&node: &usize| graph.is_inside(found, node));
    let before = body.blocks.len();

    let (latches, entries): (Vec<_>, Vec<_>) =
        graph.predecessors(header).iter().partition(|node| is_inside(node));
    if entries.len() > 1 || graph.successors(entries[0]).len() > 1 {
        gather_edges(body, &entries, header);
    }
    if latches.len() > 1 {
        let mut hint = None;
        for &latch in &latches {
            let own = &mut body.blocks[BlockId::new(latch)].hint;
            hint = hint.or(own.take_if(|hint| *hint == Hint::DontUnroll));
        }
        let latch = gather_edges(body, &latches, header);
        body.blocks[latch].hint = hint;
    }
    for &exit in exits.iter().filter(|&&exit| !graph.predecessors(exit).iter().all(is_inside)) {
        let sources: Vec<_> = graph.predecessors(exit).iter().copied().filter(is_inside).collect();
        gather_edges(body, &sources, exit);
    }
    body.blocks.len() > before
}

/// Sends the edges from `sources` to `target` through one new block.
fn gather_edges(body: &mut Body, sources: &[usize], target: usize) -> BlockId {
    let target = BlockId::new(target);
    let gathering = BlockId::new(body.blocks.len());
    let is_source =
        |value: Value| matches!(value, Value::Block(block) if sources.contains(&block.index()));
    let mut instructions = Vec::new();
    for &id in &body.blocks[target].instructions {
        let phi = &body.instructions[id];
        if phi.opcode != Opcode::Phi {
            break;
        }
        let (moved, kept): (Vec<_>, Vec<_>) =
            phi.operands.chunks_exact(2).partition(|pair| is_source(pair[1]));
        let (moved, mut kept) = (moved.concat(), Operands::from_vec(kept.concat()));
        let value = if moved.iter().step_by(2).all(|&value| value == moved[0]) {
            moved[0]
        } else {
            let inner = body.instructions.push(Instruction::new(Opcode::Phi, phi.ty, &moved));
            instructions.push(inner);
            Value::Instruction(inner)
        };
        kept.extend([value, Value::Block(gathering)]);
        body.instructions[id].operands = kept;
    }
    for &source in sources {
        let Some(&last) = body.blocks[BlockId::new(source)].instructions.last() else { continue };
        let edges = body.instructions[last].operands.iter_mut();
        edges
            .filter(|edge| **edge == Value::Block(target))
            .for_each(|edge| *edge = Value::Block(gathering));
    }
    let jump = Instruction::new(Opcode::Branch, TypeId::VOID, &[Value::Block(target)]);
    instructions.push(body.instructions.push(jump));
    body.blocks.push(Block { instructions, hint: None })
}
