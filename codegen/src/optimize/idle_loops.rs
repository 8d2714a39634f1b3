//! Skips loops that have no effect and no result. `adce` keeps them, in case they never end.

use rustc_hash::FxHashSet;

use super::components::is_removable;
use crate::blocks::Blocks;
use crate::emit::Emitter;
use crate::llvm::{Block, Value};

/// Their blocks stay, unreachable, for `simplifycfg` to remove.
pub fn skip(ir: &Emitter, function: Value) -> bool {
    let blocks = Blocks::of(function);
    let mut changed = FxHashSet::default();
    for found in blocks.graph.loops() {
        let inside: FxHashSet<_> = found.nodes.iter().map(|&node| blocks.list[node]).collect();
        let header = blocks.list[found.header];
        let Some(exit) = idle_until(ir, &inside).filter(|_| !changed.contains(&header)) else {
            continue;
        };
        // Which way it leaves may still choose between values from before it.
        let passed = |phi: Value| {
            let mut values = phi.incoming().filter(|(from, _)| inside.contains(from));
            let (_, first) = values.next()?;
            values.all(|(_, other)| other == first).then_some((phi, first))
        };
        let Some(passed) = exit.phis().map(passed).collect::<Option<Vec<_>>>() else { continue };
        let bypass = function.append_block(c"bypass");
        ir.builder.move_to_end(bypass);
        ir.builder.jump(exit);
        passed.into_iter().for_each(|(phi, value)| phi.add_incoming(bypass, value));
        // Its phis would name edges that are gone, and nothing outside reads them.
        for phi in header.phis().collect::<Vec<_>>() {
            phi.replace_uses(phi.ty().undefined());
            phi.erase();
        }
        let entries = header.entries().filter(|entry| !inside.contains(&entry.block()));
        for entry in entries.collect::<Vec<_>>() {
            let edges = entry.successors().enumerate().filter(|&(_, target)| target == header);
            edges.for_each(|(index, _)| entry.set_successor(index, bypass));
        }
        changed.extend(inside);
    }
    !changed.is_empty()
}

/// The one block that follows a loop, if nothing else shows that it has run.
fn idle_until(ir: &Emitter, inside: &FxHashSet<Block>) -> Option<Block> {
    let is_idle = |instruction: Value| {
        (instruction == instruction.block().terminator() || is_removable(ir, instruction))
            && instruction.users().all(|user| inside.contains(&user.block()))
    };
    let targets = inside.iter().flat_map(|block| block.terminator().successors());
    let mut exits = targets.filter(|target| !inside.contains(target));
    let exit = exits.next()?;
    (exits.all(|other| other == exit)
        && inside.iter().flat_map(|it| it.instructions()).all(is_idle))
    .then_some(exit)
}
