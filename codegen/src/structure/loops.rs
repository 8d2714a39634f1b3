//! Loops: which blocks they hold, and their latches and merge blocks.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::draft::{BREAK, CONTINUE, for_each_target};
use super::flow::{Arrival, Flow, phis};
use super::{Construct, Walk};
use crate::graph::Loop;
use crate::view::{
    BlockId, GeometricOp, Kind, Level, Op, ResourceOp, Terminator, TextureOp, Value,
};

/// How many instructions on the way out of a loop may be placed inside it. More than this is
/// likely the rest of the program, which lanes should run together.
const EXIT_PATH_BUDGET: usize = 64;

pub(super) struct OpenLoop {
    inside: FxHashSet<usize>,
    /// Where `continue` goes: the source's latch if it can stay the latch, or else the header.
    next: BlockId,
    breaks: Vec<Arrival>,
    continues: Vec<Arrival>,
}

impl Walk<'_> {
    pub(super) fn leaves_loop(&self, target: BlockId) -> bool {
        self.loops.last().is_some_and(|open| !open.inside.contains(&target.index()))
    }

    pub(super) fn continues(&self, target: BlockId) -> bool {
        self.loops.last().is_some_and(|open| open.next == target)
    }

    pub(super) fn break_from_here(&mut self, flow: Flow) {
        let block = self.draft.current();
        self.innermost().breaks.push(Arrival { block, flow });
    }

    pub(super) fn continue_from(&mut self, block: BlockId, flow: Flow) {
        self.innermost().continues.push(Arrival { block, flow });
    }

    fn innermost(&mut self) -> &mut OpenLoop {
        self.loops.last_mut().expect("only an edge in a loop breaks or continues")
    }

    pub(super) fn place_loop(&mut self, found: &Loop, entry: &Flow) -> Option<Flow> {
        let first = BlockId::new(found.header);
        let carried: Vec<(Value, Value)> =
            phis(self.source, first).map(|phi| (phi, self.incoming(entry, first, phi))).collect();
        let preheader = self.draft.current();
        let header = self.draft.open_loop_header(self.source.blocks[first].loop_hint);
        carried.iter().for_each(|&(phi, _)| self.draft.push(phi));

        let inside = self.extent(found);
        let next = self.own_latch(found, &inside).unwrap_or(first);
        self.loops.push(OpenLoop { inside, next, breaks: Vec::new(), continues: Vec::new() });
        let depth = std::mem::take(&mut self.depth);
        if let Some(flow) = self.contents(first).and_then(|flow| self.run(flow)) {
            self.draft.close(Terminator::Jump(CONTINUE));
            self.continue_from(self.draft.current(), flow);
        }
        self.depth = depth;

        let latch = self.draft.open();
        let back = self.place_latch(first, header);
        for (phi, initial) in carried {
            let again = self.incoming(&back, first, phi);
            self.draft.redefine(phi, Kind::Phi(vec![(preheader, initial), (latch, again)]));
        }
        let merge = self.draft.open();
        self.draft.make_header(header, Construct::Loop { merge, latch });
        let breaks = self.loops.pop()?.breaks;
        self.join(breaks, BREAK)
    }

    /// Fills the block just opened, and returns the flow along the back edge.
    fn place_latch(&mut self, first: BlockId, header: BlockId) -> Flow {
        let open = self.innermost();
        let (next, continues) = (open.next, std::mem::take(&mut open.continues));
        let flow = self.join(continues, CONTINUE).expect("a loop has a back edge");
        if next == first {
            self.draft.close(Terminator::Jump(header));
            return flow;
        }
        self.resolve_phis(next, &flow);
        self.copy_instructions(next);
        let mut terminator = self.source.blocks[next].terminator.clone();
        for_each_target(&mut terminator, |target| {
            if *target != first {
                self.break_from_here(Flow::from_block(next, [*target]));
            }
            *target = if *target == first { header } else { BREAK };
        });
        self.draft.close(terminator);
        Flow::from_block(next, [first])
    }

    fn latches<'a>(&'a self, found: &'a Loop) -> impl Iterator<Item = usize> + 'a {
        let predecessors = self.graph.predecessors(found.header).iter().copied();
        predecessors.filter(|&from| self.graph.is_back_edge(from, found.header))
    }

    /// The source's one latch, if it is straight-line code that goes back or leaves.
    fn own_latch(&self, found: &Loop, inside: &FxHashSet<usize>) -> Option<BlockId> {
        let mut latches = self.latches(found);
        let latch = latches.next().filter(|_| latches.next().is_none())?;
        let block = &self.source.blocks[BlockId::new(latch)];
        let discards = |&it: &Value| matches!(self.source[it].kind, Kind::Op(Op::Discard, _));
        let goes_back_or_leaves = |to: &usize| *to == found.header || !inside.contains(to);
        let is_plain = !matches!(block.terminator, Terminator::Switch { .. })
            && !block.instructions.iter().any(discards)
            && self.graph.successors(latch).iter().all(goes_back_or_leaves);
        is_plain.then_some(BlockId::new(latch))
    }

    /// The loop's blocks, and those that the source likely has before a `break` or `return` in it.
    /// Outside the loop, each of those would need a flag.
    fn extent(&self, found: &Loop) -> FxHashSet<usize> {
        let graph = self.graph;
        let mut inside: FxHashSet<_> = found.nodes.iter().copied().collect();
        let tests = self.latches(found).chain([found.header]);
        let main_exits: Vec<_> = tests.flat_map(|node| graph.successors(node)).copied().collect();
        let successors = found.nodes.iter().flat_map(|&node| graph.successors(node));
        let mut exits: BTreeSet<_> =
            successors.filter(|to| !inside.contains(to)).copied().collect();

        let (mut budget, mut keeps_an_exit) = (EXIT_PATH_BUDGET, false);
        while let Some(exit) = exits.pop_first() {
            let id = BlockId::new(exit);
            let instructions = &self.source.blocks[id].instructions;
            let is_private =
                |&from: &usize| inside.contains(&from) && !graph.is_back_edge(from, exit);
            let is_movable = graph.predecessors(exit).iter().all(is_private)
                && graph.successors(exit).iter().all(|&to| !graph.is_back_edge(exit, to))
                && instructions.len() <= budget
                && !instructions.iter().any(|&it| needs_its_lanes(&self.source[it].kind));
            let is_last = !keeps_an_exit && exits.is_empty();
            if (is_movable || self.only_exits(id)) && !is_last && !main_exits.contains(&exit) {
                budget -= instructions.len();
                inside.insert(exit);
                exits.extend(graph.successors(exit));
            } else {
                keeps_an_exit = true;
            }
        }
        inside
    }
}

/// Whether the result depends on which lanes run it together.
fn needs_its_lanes(kind: &Kind) -> bool {
    match kind {
        Kind::Op(op, _) => matches!(
            op,
            Op::Wave(_)
                | Op::Derivative(_)
                | Op::Geometric(GeometricOp::Fwidth)
                | Op::Inline(_)
                | Op::Barrier(_)
                | Op::BarrierWithFlags { .. }
        ),
        Kind::Texture(call) => {
            matches!(call.level, Level::Implicit | Level::Bias(_))
                && !matches!(call.op, TextureOp::Fetch | TextureOp::Gather(_))
        }
        Kind::Resource(op, ..) => matches!(op, ResourceOp::Barrier(_)),
        _ => false,
    }
}
