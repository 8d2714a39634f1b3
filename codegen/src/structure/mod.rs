//! Turns any reducible control-flow graph into properly nested selections and loops.
//!
//! One walk lays the blocks out in order, carrying a [`Flow`]: the edges that have been taken but
//! whose targets are not yet placed. A target is placed, once, where a flow holds every edge into
//! it, which is the earliest point at which its lanes can have reconverged. Other edges leave
//! through the merge block of the construct that they are in, and a flag tells them apart there.
//! No code is duplicated, and a graph that was structured already gains no flags.

mod dominance;
mod draft;
mod flow;
mod loops;
#[cfg(test)]
mod tests;

use hlslc_frontend::program::BranchHint;
use indexmap::IndexSet;

use crate::graph::Graph;
use crate::view::{BlockId, Function, Kind, Op, Terminator, Value};
use draft::{BREAK, CONTINUE, Draft, MERGE};
use flow::{Arrival, Flow, Join};
use loops::OpenLoop;

/// Deeper selections, which unrolled loops with early exits make, become a sequence of guarded
/// blocks. SPIR-V allows 1023 levels in all, but Mesa's CPU driver goes wrong past 80.
const MAX_DEPTH: usize = 32;

/// A function whose constructs nest as a tree. Each lies between its header and its merge block.
///
/// Control leaves a selection by its merge block, by the innermost loop's merge block or latch, or
/// by returning. A conditional branch outside any header has one of the last two as a target.
/// Every [`Op::Discard`] is unconditional, and alone in one arm of a selection.
#[derive(Debug)]
pub struct Structured {
    /// A merge block that nothing reaches is empty.
    pub function: Function,
    /// What each block heads.
    pub constructs: Vec<Option<Construct>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Selection {
        merge: BlockId,
    },
    /// The latch is the one block that goes back to the header.
    Loop {
        merge: BlockId,
        latch: BlockId,
    },
}

pub fn structure(source: &Function) -> Structured {
    let graph = source.graph();
    let forward_edges = |to| {
        graph.predecessors(to).iter().filter(|&&from| !graph.is_back_edge(from, to)).count() as u32
    };
    let mut walk = Walk {
        source,
        waiting: (0..source.blocks.len()).map(forward_edges).collect(),
        graph: &graph,
        draft: Draft::new(source),
        joins: Vec::new(),
        loops: Vec::new(),
        depth: 0,
    };
    walk.draft.open();
    let left_over = walk.contents(BlockId::new(0)).and_then(|flow| walk.run(flow));
    assert!(left_over.is_none(), "the control-flow graph is irreducible");
    walk.draft.finish()
}

/// Methods that return an optional flow leave the draft's last block open if there is one.
struct Walk<'a> {
    source: &'a Function,
    graph: &'a Graph,
    draft: Draft,
    /// For each source block, how many forward edges into it have yet to be honoured.
    waiting: Vec<u32>,
    joins: Vec<Join>,
    /// Innermost last.
    loops: Vec<OpenLoop>,
    /// The selections open within the innermost loop.
    depth: usize,
}

impl Walk<'_> {
    /// Places all that the flow can reach from here, and returns the edges that must go on.
    fn run(&mut self, mut flow: Flow) -> Option<Flow> {
        loop {
            let (leaving, staying) = flow.split(|target| self.leaves_loop(target));
            if staying.is_empty() {
                self.draft.close(Terminator::Jump(BREAK));
                self.break_from_here(leaving);
                return None;
            }
            let (first, rest) = match self.ready_target(&flow) {
                _ if !leaving.is_empty() => (leaving, staying),
                Some(ready) => flow.split(|target| target == ready),
                None => return Some(flow),
            };
            flow = match first.sole_target() {
                Some(target) if rest.is_empty() => self.place(target, &first)?,
                _ => {
                    let condition = self.heads_for(&flow, &first);
                    self.branch(condition, first, rest, None)?
                }
            };
            if self.depth > MAX_DEPTH {
                return Some(flow);
            }
        }
    }

    fn ready_target(&self, flow: &Flow) -> Option<BlockId> {
        let is_ready = |&(target, edges): &(BlockId, u32)| {
            let complete = edges == self.waiting[target.index()];
            let ends_loop_early = !self.loops.is_empty() && self.only_exits(target);
            (complete || ends_loop_early) && !self.leaves_loop(target) && !self.continues(target)
        };
        flow.edges().find(is_ready).map(|(target, _)| target)
    }

    /// Whether nothing can be done with a flow but to pass it on.
    fn is_stuck(&self, flow: &Flow) -> bool {
        self.ready_target(flow).is_none() && !flow.targets().any(|to| self.leaves_loop(to))
    }

    /// Whether a block does nothing but end the function, so that it can be copied anywhere.
    fn only_exits(&self, block: BlockId) -> bool {
        let block = &self.source.blocks[block];
        block.instructions.is_empty() && block.terminator.successors().is_empty()
    }

    fn place(&mut self, block: BlockId, flow: &Flow) -> Option<Flow> {
        self.waiting[block.index()] -= flow.edge_count();
        if let Some(found) = self.graph.loop_at(block.index()) {
            return self.place_loop(&found, flow);
        }
        self.resolve_phis(block, flow);
        self.contents(block)
    }

    /// Copies a block's instructions after its phis, and follows its terminator.
    fn contents(&mut self, block: BlockId) -> Option<Flow> {
        self.copy_instructions(block);
        let edge = |target| Flow::from_block(block, [target]);
        match self.source.blocks[block].terminator {
            Terminator::Jump(target) => Some(edge(target)),
            Terminator::Branch { condition, then, otherwise, hint } => {
                // If neither target can be placed yet, the choice between them can wait too.
                let both = Flow::from_block(block, [then, otherwise]);
                let waits = self.is_stuck(&both) && !both.targets().any(|to| self.continues(to));
                if waits || self.depth >= MAX_DEPTH {
                    return Some(both);
                }
                self.branch(condition, edge(then), edge(otherwise), hint)
            }
            Terminator::Switch { selector, ref cases, default, hint } => {
                let cases = || cases.iter().filter(|&&(_, target)| target != default);
                let targets: IndexSet<_> = cases().map(|&(_, to)| to).chain([default]).collect();
                self.selection(targets.iter().map(|&target| edge(target)).collect(), |arms| {
                    let arm = |target| arms[targets.get_index_of(&target).unwrap_or_default()];
                    let cases = cases().map(|&(value, target)| (value, arm(target))).collect();
                    Terminator::Switch { selector, cases, default: arm(default), hint }
                })
            }
            ref exit @ (Terminator::Return | Terminator::Unreachable) => {
                self.draft.close(exit.clone());
                None
            }
        }
    }

    fn copy_instructions(&mut self, block: BlockId) {
        for &value in &self.source.blocks[block].instructions {
            match &self.source[value].kind {
                Kind::Phi(_) => {}
                Kind::Op(Op::Discard, operands) => self.guard_discard(value, operands[0]),
                _ => self.draft.push(value),
            }
        }
        self.draft.mark_end_of(block, self.source.blocks[block].site);
    }

    /// Gives a discard its own block, since on some targets it is a terminator.
    fn guard_discard(&mut self, discard: Value, condition: Value) {
        let header = self.draft.selection_header();
        let then = self.draft.open();
        let always = self.draft.boolean(true);
        self.draft.redefine(discard, Kind::Op(Op::Discard, [always].into_iter().collect()));
        self.draft.push(discard);
        let merge = self.draft.jump_to_new_block();
        let branch = Terminator::Branch { condition, then, otherwise: merge, hint: None };
        self.draft.set_terminator(header, branch);
        self.draft.make_header(header, Construct::Selection { merge });
    }

    fn branch(
        &mut self,
        condition: Value,
        then: Flow,
        otherwise: Flow,
        hint: Option<BranchHint>,
    ) -> Option<Flow> {
        let terminator = |arms: &[BlockId]| Terminator::Branch {
            condition,
            then: arms[0],
            otherwise: arms[1],
            hint,
        };
        let sides = [then, otherwise];
        let breaks = |flow: &Flow| flow.targets().all(|target| self.leaves_loop(target));
        let continues = |flow: &Flow| flow.targets().all(|target| self.continues(target));
        let jumps = [0, 1].map(|side| match (&sides[side], &sides[1 - side]) {
            (this, other) if breaks(this) && (side == 0 || !breaks(other)) => Some(BREAK),
            (this, other) if continues(this) && (breaks(other) || self.is_stuck(other)) => {
                Some(CONTINUE)
            }
            _ => None,
        });
        if jumps == [None, None] {
            return self.selection(sides.into(), terminator);
        }

        // A conditional `break` or `continue` needs no merge block.
        let mut onward = None;
        for (flow, jump) in sides.into_iter().zip(jumps) {
            match jump {
                Some(jump) if jump == BREAK => self.break_from_here(flow),
                Some(_) => self.continue_from(self.draft.current(), flow),
                None => onward = Some(flow),
            }
        }
        self.draft.close(terminator(&jumps.map(|jump| jump.unwrap_or(self.draft.upcoming()))));
        onward.inspect(|_| _ = self.draft.open())
    }

    /// Builds a selection with one arm for each flow.
    fn selection(
        &mut self,
        arms: Vec<Flow>,
        terminator: impl FnOnce(&[BlockId]) -> Terminator,
    ) -> Option<Flow> {
        let header = self.draft.selection_header();
        let mut labels = Vec::with_capacity(arms.len());
        let mut arrivals = Vec::with_capacity(arms.len());
        self.depth += 1;
        for flow in arms {
            // Phis can tell only one edge from the header.
            if self.is_stuck(&flow) && !labels.contains(&MERGE) {
                labels.push(MERGE);
                arrivals.push(Arrival { block: header, flow });
                continue;
            }
            labels.push(self.draft.open());
            if let Some(flow) = self.run(flow) {
                self.draft.close(Terminator::Jump(MERGE));
                arrivals.push(Arrival { block: self.draft.current(), flow });
            }
        }
        self.depth -= 1;
        self.draft.set_terminator(header, terminator(&labels));

        let first_target = arrivals.first().and_then(|arrival| arrival.flow.sole_target());
        let is_mixed = arrivals.iter().any(|arrival| arrival.flow.sole_target() != first_target);
        // A driver nests what follows a jump, which would undo the limit on depth.
        if is_mixed && self.depth < MAX_DEPTH {
            arrivals.retain(|arrival| !self.take_shortcut(arrival, header));
        }
        let merge = self.draft.open();
        self.draft.make_header(header, Construct::Selection { merge });
        self.join(arrivals, MERGE)
    }

    /// Sends an arm that only continues or returns straight there, which saves a flag.
    fn take_shortcut(&mut self, arrival: &Arrival, header: BlockId) -> bool {
        let is_shortcut = |&target: &BlockId| self.continues(target) || self.only_exits(target);
        let Some(target) = arrival.flow.sole_target().filter(is_shortcut) else { return false };
        let mut block = arrival.block;
        if block == header {
            block = self.draft.open();
            self.draft.connect(header, MERGE, block);
        }
        if self.continues(target) {
            self.draft.set_terminator(block, Terminator::Jump(CONTINUE));
            self.continue_from(block, arrival.flow.clone());
        } else {
            self.draft.set_terminator(block, self.source.blocks[target].terminator.clone());
            self.waiting[target.index()] -= arrival.flow.edge_count();
        }
        true
    }
}
