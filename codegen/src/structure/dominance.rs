//! Makes every definition dominate its uses again, now that paths share merge blocks.

use rustc_hash::FxHashMap;

use super::draft::Draft;
use crate::graph::Graph;
use crate::view::{BlockId, Kind, Terminator, Value};

pub(super) fn restore(draft: &mut Draft) {
    let function = &draft.function;
    let mut homes = vec![None; function.values.len()];
    let mut placed = Vec::new();
    for (block, contents) in function.blocks.iter() {
        for &value in &contents.instructions {
            homes[value.index()] = Some(block);
            placed.push((block, value));
        }
    }
    let mut repair = Repair { graph: function.graph(), draft, homes, known: FxHashMap::default() };
    for (block, value) in placed {
        let mut kind =
            std::mem::replace(&mut repair.draft.function.values[value].kind, Kind::Undefined);
        match &mut kind {
            Kind::Phi(incoming) => {
                incoming.iter_mut().for_each(|(from, it)| repair.mend(it, *from))
            }
            other => other.for_each_operand_mut(|operand| repair.mend(operand, block)),
        }
        repair.draft.redefine(value, kind);
    }
    for block in repair.draft.function.blocks.ids() {
        let Some(mut mended) = repair.draft.function.blocks[block].terminator.operand() else {
            continue;
        };
        repair.mend(&mut mended, block);
        if let Terminator::Branch { condition: operand, .. }
        | Terminator::Switch { selector: operand, .. } =
            &mut repair.draft.function.blocks[block].terminator
        {
            *operand = mended;
        }
    }
}

struct Repair<'a> {
    draft: &'a mut Draft,
    graph: Graph,
    /// The block of each value that was in one before the repair.
    homes: Vec<Option<BlockId>>,
    known: FxHashMap<(Value, usize), Value>,
}

impl Repair<'_> {
    fn mend(&mut self, operand: &mut Value, user: BlockId) {
        *operand = self.draft.resolve(*operand);
        if let Some(home) = self.homes[operand.index()] {
            *operand = self.reaching(*operand, home.index(), user.index());
        }
    }

    /// The value as seen from a block. Paths that miss its definition never go on to use it, nor do
    /// those around a loop, so it is undefined on them.
    fn reaching(&mut self, value: Value, home: usize, mut block: usize) -> Value {
        // Blocks are in topological order, so nothing between a block and a dominator after the
        // definition can change the answer.
        while let Some(parent) = self.graph.immediate_dominator(block).filter(|&it| it >= home) {
            block = parent;
        }
        if block == home {
            return value;
        }
        let ty = self.draft.function[value].ty;
        let undefined = self.draft.undefined(ty);
        if block < home {
            return undefined;
        }
        if let Some(&known) = self.known.get(&(value, block)) {
            return known;
        }
        let predecessors = self.graph.predecessors(block).to_vec();
        let forward = predecessors.into_iter().filter(|&from| from < block);
        let incoming: Vec<_> =
            forward.map(|from| (BlockId::new(from), self.reaching(value, home, from))).collect();
        let merged = match incoming.iter().all(|&(_, other)| other == incoming[0].1) {
            true => incoming[0].1,
            false => self.draft.phi(BlockId::new(block), incoming, ty),
        };
        self.known.insert((value, block), merged);
        merged
    }
}
