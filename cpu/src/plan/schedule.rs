//! The path that a wave takes through the blocks, while its lanes take theirs.
//!
//! A wave always runs the earliest block at which any lane waits. Structured blocks are in an order
//! that keeps each loop together, so lanes meet again as early as they can. Where each block knows
//! which others may hold waiting lanes, that choice needs no search at run time, and a uniform
//! branch stays a branch. This is Moll and Hack's partial linearisation.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use hlslc_codegen::structure::{Construct, Structured};
use hlslc_codegen::view::{BlockId, Function, Terminator};
use smallvec::SmallVec;

use super::Uniformity;

#[derive(Clone, Default)]
pub struct Step {
    pub is_reachable: bool,
    /// The later blocks at which lanes may be waiting while this one runs.
    pub waiting: BTreeSet<BlockId>,
    /// Whether lanes may leave it by different edges.
    pub parts_lanes: bool,
    /// Whether lanes may arrive while others already wait here.
    pub is_join: bool,
    /// Whether the wave may come here with no lane, and must look before it runs the block.
    pub may_be_empty: bool,
    /// The later blocks that exactly this one's lanes reach, if any do.
    pub reunions: SmallVec<[BlockId; 1]>,
    /// Whether it is one of those.
    pub is_reunion: bool,
    /// Whether every lane of the wave runs it.
    pub is_full: bool,
    /// The loops that it is in, outermost first.
    loops: SmallVec<[usize; 4]>,
}

pub struct Loop {
    pub blocks: RangeInclusive<BlockId>,
    merge: BlockId,
}

pub struct Schedule {
    steps: Vec<Step>,
    loops: Vec<Loop>,
}

impl std::ops::Index<BlockId> for Schedule {
    type Output = Step;

    fn index(&self, block: BlockId) -> &Step {
        &self.steps[block.index()]
    }
}

impl Schedule {
    /// As if every branch were uniform.
    pub(super) fn new(structured: &Structured) -> Self {
        let mut steps = vec![Step::default(); structured.function.blocks.len()];
        for &block in structured.function.graph().order() {
            steps[block].is_reachable = true;
        }
        let mut loops = Vec::new();
        for (header, construct) in structured.constructs.iter().enumerate() {
            if let &Some(Construct::Loop { merge, latch }) = construct {
                steps[header..=latch.index()]
                    .iter_mut()
                    .for_each(|step| step.loops.push(loops.len()));
                loops.push(Loop { blocks: BlockId::new(header)..=latch, merge });
            }
        }
        Self { steps, loops }
    }

    /// The reachable blocks, in order.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        (0..self.steps.len()).map(BlockId::new).filter(|&block| self[block].is_reachable)
    }

    /// Where the wave goes once a block's lanes wait at `targets`, unless it is done.
    pub fn next(&self, block: BlockId, targets: &[BlockId]) -> Option<BlockId> {
        self[block].waiting.first().into_iter().chain(targets).min().copied()
    }

    /// The loops that hold `inner` and not `other`, outermost first.
    pub fn loops_between(&self, inner: BlockId, other: BlockId) -> impl Iterator<Item = &Loop> {
        let loops = self[inner].loops.iter().map(|&index| &self.loops[index]);
        loops.filter(move |found| !found.blocks.contains(&other))
    }

    /// Whether lanes may leave a loop around `from` in different iterations, on their way to `to`.
    pub fn lanes_leave_apart(&self, from: BlockId, to: BlockId) -> bool {
        let waits_outside =
            |found: &Loop| self[*found.blocks.start()].waiting.contains(&found.merge);
        self.loops_between(from, to).any(waits_outside)
    }

    /// Takes account of the branches that are now known to vary.
    pub(super) fn update(&mut self, function: &Function, uniformity: &Uniformity) {
        let blocks: Vec<_> = self.blocks().collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &blocks {
                let terminator = &function.blocks[block].terminator;
                let targets = terminator.successors();
                let varies = |condition| uniformity.any_varies(condition, block, self);
                self.steps[block.index()].parts_lanes = terminator.operand().is_some_and(varies);
                if self[block].parts_lanes {
                    changed |= self.follow(block, &targets);
                } else {
                    targets.iter().for_each(|&target| changed |= self.follow(block, &[target]));
                }
                if self[block].may_be_empty || targets.is_empty() {
                    changed |= self.follow(block, &[]);
                }
            }
        }
    }

    /// Records one way out of a block, and says whether that showed anything new.
    fn follow(&mut self, block: BlockId, targets: &[BlockId]) -> bool {
        let mut waiting = self[block].waiting.clone();
        let mut changed = false;
        for &target in targets {
            let is_join = self[block].waiting.contains(&target);
            self.steps[target.index()].is_join |= is_join;
            waiting.insert(target);
        }
        let Some(next) = waiting.pop_first() else { return false };
        if targets != [next] || self[block].waiting.contains(&next) {
            changed |= !std::mem::replace(&mut self.steps[next.index()].may_be_empty, true);
        }
        for later in waiting {
            changed |= self.steps[next.index()].waiting.insert(later);
        }
        changed
    }

    /// Finds the blocks whose mask is an earlier one's. That keeps a full mask a constant.
    pub(super) fn find_reunions(&mut self, structured: &Structured) {
        let (function, graph) = (&structured.function, structured.function.graph());
        let mut parents = vec![None; self.steps.len()];
        for header in self.blocks().collect::<Vec<_>>() {
            let mut propose = |start: BlockId, end: BlockId| {
                if self[end].may_be_empty && self.stay_together(function, start, end) {
                    parents[end.index()] = Some(start);
                    self.steps[start.index()].reunions.push(end);
                    let step = &mut self.steps[end.index()];
                    (step.is_reunion, step.may_be_empty) = (true, false);
                }
            };
            match structured.constructs[header.index()] {
                Some(Construct::Selection { merge }) => propose(header, merge),
                Some(Construct::Loop { merge, latch }) => {
                    propose(header, latch);
                    let before = graph.immediate_dominator(header.index()).map(BlockId::new);
                    let only_jumps = |&block: &BlockId| {
                        matches!(function.blocks[block].terminator, Terminator::Jump(_))
                    };
                    before.filter(only_jumps).into_iter().for_each(|before| propose(before, merge));
                }
                None => {}
            }
        }

        self.steps.iter_mut().for_each(|step| step.is_full = !step.may_be_empty);
        let has_partial_source = |steps: &[Step], block: usize| match parents[block] {
            Some(parent) => !steps[parent.index()].is_full,
            None => graph.predecessors(block).iter().any(|&from| !steps[from].is_full),
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in graph.order() {
                if self.steps[block].is_full && has_partial_source(&self.steps, block) {
                    (self.steps[block].is_full, changed) = (false, true);
                }
            }
        }
    }

    /// Whether all the lanes that run `start` reach `end`, or else none.
    fn stay_together(&self, function: &Function, start: BlockId, end: BlockId) -> bool {
        let blocks = (start.index()..end.index()).map(BlockId::new);
        blocks.filter(|&block| self[block].is_reachable).all(|block| {
            let targets = function.blocks[block].terminator.successors();
            let escapes = targets.is_empty() || targets.iter().any(|&target| target > end);
            let leaves_some = self[block].waiting.first().is_some_and(|&waiting| waiting <= end);
            !escapes || !(self[block].parts_lanes || leaves_some)
        })
    }
}
