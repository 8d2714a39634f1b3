//! Edges in flight, and the values that travel on them.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Walk;
use crate::view::{BinaryOp, BlockId, Function, Kind, Op, Terminator, Type, Value};

/// Each target, in order, with the number of edges into it.
type Edges = SmallVec<[(BlockId, u32); 2]>;

/// Edges of the source, one of which each lane at some point of the draft is on.
#[derive(Clone, Debug)]
pub(super) struct Flow {
    edges: Edges,
    origin: Origin,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    /// The terminator of a source block.
    Block(BlockId),
    /// One of the walk's joins.
    Join(usize),
}

/// A flow that leaves a block of the draft.
#[derive(Clone, Debug)]
pub(super) struct Arrival {
    pub block: BlockId,
    pub flow: Flow,
}

/// A block of the draft where flows meet. Its phis are made when something asks for them.
#[derive(Clone, Debug)]
pub(super) struct Join {
    block: BlockId,
    arrivals: Rc<[Arrival]>,
}

impl Flow {
    pub fn from_block<const N: usize>(block: BlockId, mut targets: [BlockId; N]) -> Self {
        targets.sort();
        Self { edges: targets.iter().map(|&to| (to, 1)).collect(), origin: Origin::Block(block) }
    }

    pub fn edges(&self) -> impl Iterator<Item = (BlockId, u32)> {
        self.edges.iter().copied()
    }

    pub fn targets(&self) -> impl Iterator<Item = BlockId> {
        self.edges().map(|(target, _)| target)
    }

    pub fn edge_count(&self) -> u32 {
        self.edges().map(|(_, count)| count).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub fn sole_target(&self) -> Option<BlockId> {
        self.targets().next().filter(|_| self.edges.len() == 1)
    }

    fn reaches(&self, target: BlockId) -> bool {
        self.targets().any(|other| other == target)
    }

    /// The edges whose targets pass a test, and the others.
    pub fn split(&self, test: impl Fn(BlockId) -> bool) -> (Flow, Flow) {
        let (passed, failed) = self.edges().partition(|&(target, _)| test(target));
        (Flow { edges: passed, ..*self }, Flow { edges: failed, ..*self })
    }
}

pub(super) fn phis(function: &Function, block: BlockId) -> impl Iterator<Item = Value> {
    let instructions = function.blocks[block].instructions.iter().copied();
    instructions.take_while(|&value| matches!(function[value].kind, Kind::Phi(_)))
}

impl Walk<'_> {
    /// Leads the arrivals' `placeholder` edges into the block just opened.
    pub(super) fn join(
        &mut self,
        mut arrivals: Vec<Arrival>,
        placeholder: BlockId,
    ) -> Option<Flow> {
        let block = self.draft.current();
        for arrival in &arrivals {
            self.draft.connect(arrival.block, placeholder, block);
        }
        if arrivals.len() < 2 {
            return arrivals.pop().map(|arrival| arrival.flow);
        }
        let mut edges: Edges = arrivals.iter().flat_map(|it| it.flow.edges()).collect();
        edges.sort();
        edges.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            kept.1 += if same { later.1 } else { 0 };
            same
        });
        self.joins.push(Join { block, arrivals: arrivals.into() });
        Some(Flow { edges, origin: Origin::Join(self.joins.len() - 1) })
    }

    /// Whether a lane in `flow` is on its way to one of `part`'s targets.
    pub(super) fn heads_for(&mut self, flow: &Flow, part: &Flow) -> Value {
        let (wanted, others) = flow.split(|target| part.reaches(target));
        if wanted.is_empty() || others.is_empty() {
            return self.draft.boolean(others.is_empty());
        }
        match flow.origin {
            Origin::Block(block) => match self.source.blocks[block].terminator {
                Terminator::Branch { condition, then, .. } if part.reaches(then) => condition,
                Terminator::Branch { condition, .. } => {
                    let operands = [condition, self.draft.boolean(true)].into_iter().collect();
                    let not = Kind::Op(Op::Binary(BinaryOp::Xor), operands);
                    self.draft.append_to_end_of(block, not, Type::BOOL)
                }
                _ => unreachable!("only a branch defers its choice"),
            },
            Origin::Join(index) => {
                let Join { block, arrivals } = self.joins[index].clone();
                let flag = |it: &Arrival| (it.block, self.heads_for(&it.flow, part));
                let incoming = arrivals.iter().map(flag).collect();
                self.draft.phi(block, incoming, Type::BOOL)
            }
        }
    }

    /// What a phi of `target` takes from the edges of a flow that reaches it.
    pub(super) fn incoming(&mut self, flow: &Flow, target: BlockId, phi: Value) -> Value {
        let ty = self.source[phi].ty;
        match (flow.origin, &self.source[phi].kind) {
            (Origin::Block(from), Kind::Phi(incoming)) => {
                let entry = incoming.iter().find(|&&(block, _)| block == from);
                entry.map_or_else(|| unreachable!("a phi lacks an edge"), |&(_, value)| value)
            }
            (Origin::Block(_), _) => unreachable!("only a phi has incoming values"),
            (Origin::Join(index), _) => {
                let Join { block, arrivals } = self.joins[index].clone();
                let undefined = self.draft.undefined(ty);
                let value = |it: &Arrival| match it.flow.reaches(target) {
                    true => (it.block, self.incoming(&it.flow, target, phi)),
                    false => (it.block, undefined),
                };
                let incoming: Vec<_> = arrivals.iter().map(value).collect();
                // A lone value stands for itself; if it does not dominate, that is mended later.
                let mut defined = incoming.iter().map(|&(_, it)| it).filter(|&it| it != undefined);
                let first = defined.next().unwrap_or(undefined);
                match defined.all(|other| other == first) {
                    true => first,
                    false => self.draft.phi(block, incoming, ty),
                }
            }
        }
    }

    /// Replaces the phis of a block that is placed where `flow` arrives.
    pub(super) fn resolve_phis(&mut self, block: BlockId, flow: &Flow) {
        for phi in phis(self.source, block) {
            let value = self.incoming(flow, block, phi);
            self.draft.replace(phi, value);
        }
    }
}
