//! Which values and blocks can differ between threads, and why.
//!
//! Calls are inlined by now, so this holds across them. Each fact keeps the one that it follows
//! from, and facts spread breadth first, so that an explanation is as short as it can be.

use std::collections::{BTreeSet, VecDeque};

use hlslc_frontend::layout::{Interpolation, Layout, SystemValue};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{EntryPoint, RayQueryMethod};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::Graph;
use crate::view::*;

/// The threads that are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Group,
    Wave,
    /// The four that derivatives are taken across.
    Quad,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The threads that compute this value can get different results.
    Varies(Value),
    /// Threads can leave this block by different ways.
    Parts(BlockId),
    /// Some threads can run this block while others do not.
    Apart(BlockId),
    /// Each thread's copy of this local array can hold something else.
    Holds(VariableId),
}

pub struct Divergence {
    /// Each fact, with its cause unless it is true by nature.
    causes: FxHashMap<Fact, Option<Fact>>,
}

impl Divergence {
    pub fn new(
        module: &Module,
        layout: &Layout,
        entry: &EntryPoint,
        function: &Function,
        among: Among,
    ) -> Self {
        let mut search = Search::new(module, function);
        let sources = Sources { layout, entry, function, among };
        for (value, instruction) in function.instructions() {
            match sources.nature(&instruction.kind) {
                Nature::Varying => search.learn(Fact::Varies(value), None),
                Nature::Uniform => _ = search.always_uniform.insert(value),
                Nature::AsOperands => {}
            }
        }
        while let Some(fact) = search.pending.pop_front() {
            search.follow(fact);
        }
        Self { causes: search.causes }
    }

    /// A fact and then each of its causes, or nothing if it is not one.
    pub fn explain(&self, fact: Fact) -> Vec<Fact> {
        let known = self.causes.contains_key(&fact).then_some(fact);
        std::iter::successors(known, |fact| self.causes[fact]).collect()
    }
}

enum Nature {
    Varying,
    Uniform,
    AsOperands,
}

struct Sources<'a> {
    layout: &'a Layout,
    entry: &'a EntryPoint,
    function: &'a Function,
    among: Among,
}

impl Sources<'_> {
    /// A load from one address counts as one value: if it is not, the shader has a race.
    fn nature(&self, kind: &Kind) -> Nature {
        use ResourceOp::{DecrementCounter, IncrementCounter};
        match kind {
            Kind::Atomic { .. } | Kind::Resource(IncrementCounter | DecrementCounter, ..) => {
                Nature::Varying
            }
            Kind::Load(place) if matches!(**place, Place::Record { .. }) => {
                self.varying_if(self.entry.thread_group.is_none())
            }
            Kind::Op(op, operands) => self.operation(*op, operands),
            _ => Nature::AsOperands,
        }
    }

    fn varying_if(&self, varies: bool) -> Nature {
        if varies { Nature::Varying } else { Nature::AsOperands }
    }

    fn operation(&self, op: Op, operands: &[Value]) -> Nature {
        use WaveOp::*;
        match op {
            Op::System(
                SystemOp::GroupId | SystemOp::LaneCount | SystemOp::RenderTargetSampleCount,
            ) => Nature::Uniform,
            Op::System(_) | Op::ReadClock | Op::Evaluate { .. } | Op::InlineInput(_) => {
                Nature::Varying
            }
            Op::Extract(axis) if self.is_fixed_by_group(operands[0], axis) => Nature::Uniform,
            Op::LoadInput { element, .. } => {
                use SystemValue::*;
                let element = &self.layout.elements[element];
                let is_flat = self.entry.stage == Stage::Pixel
                    && (element.interpolation == Interpolation::Constant
                        || !element.scalar.is_float());
                match element.system_value {
                    Some(ViewId | StartVertexLocation | StartInstanceLocation) => Nature::Uniform,
                    Some(Coverage | InnerCoverage) => Nature::Varying,
                    // A quad is of one triangle, and a wave of several.
                    _ => self.varying_if(!is_flat || self.among != Among::Quad),
                }
            }
            Op::Stage(StageOp::RayQuery { method: RayQueryMethod::Ray(_), .. }) => Nature::Varying,
            Op::Stage(StageOp::Node(_)) => Nature::AsOperands,
            Op::Stage(_) => Nature::Varying,
            Op::Wave(
                IsFirstLane
                | PrefixCountBits
                | Prefix { .. }
                | Match
                | MultiPrefixCountBits
                | MultiPrefix { .. },
            ) => Nature::Varying,
            Op::Wave(QuadAny | QuadAll | QuadReadLaneAt) if self.among == Among::Quad => {
                Nature::Uniform
            }
            Op::Wave(
                QuadAny
                | QuadAll
                | QuadReadLaneAt
                | QuadReadAcrossX
                | QuadReadAcrossY
                | QuadReadAcrossDiagonal,
            ) => Nature::AsOperands,
            Op::Wave(ReadLaneAt) if self.function.constant(operands[1]).is_none() => {
                Nature::AsOperands
            }
            // A group may have several waves, and each gets its own answer.
            Op::Wave(_) if self.among == Among::Group => Nature::AsOperands,
            Op::Wave(_) => Nature::Uniform,
            _ => Nature::AsOperands,
        }
    }

    /// Whether this is a thread's position along an axis on which its group has only one.
    fn is_fixed_by_group(&self, vector: Value, axis: u16) -> bool {
        use SystemOp::{DispatchThreadId, GroupThreadId};
        matches!(
            self.function[vector].kind,
            Kind::Op(Op::System(DispatchThreadId | GroupThreadId), _)
        ) && self.entry.thread_group.is_some_and(|size| size[usize::from(axis)] == 1)
    }
}

/// What reads a value.
#[derive(Clone, Copy)]
enum User {
    Instruction(Value),
    Terminator,
}

struct Search<'a> {
    module: &'a Module,
    function: &'a Function,
    graph: Graph,
    /// The graph backwards from one exit. Block N is its node N + 1.
    reversed: Graph,
    users: FxHashMap<Value, Vec<(BlockId, User)>>,
    loads: FxHashMap<VariableId, Vec<Value>>,
    always_uniform: FxHashSet<Value>,
    causes: FxHashMap<Fact, Option<Fact>>,
    pending: VecDeque<Fact>,
}

impl<'a> Search<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Self {
        let graph = function.graph();
        let blocks = || 0..function.blocks.len();
        let exits: Vec<_> = blocks()
            .filter(|&it| {
                matches!(function.blocks[BlockId::new(it)].terminator, Terminator::Return)
            })
            .collect();
        let edges = std::iter::once(&exits[..]).chain(blocks().map(|it| graph.predecessors(it)));
        let reversed = Graph::new(edges.map(|blocks| blocks.iter().map(|block| block + 1)));
        let (mut users, mut loads) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (id, block) in function.blocks.iter() {
            let mut note = |operand, user| users.entry(operand).or_default().push((id, user));
            block.terminator.operand().into_iter().for_each(|it| note(it, User::Terminator));
            for &value in &block.instructions {
                let kind = &function[value].kind;
                kind.for_each_operand(|operand| note(operand, User::Instruction(value)));
                if let Kind::Load(place) = kind
                    && let Place::Variable { variable, .. } = **place
                {
                    loads.entry(variable).or_default().push(value);
                }
            }
        }
        let (always_uniform, causes, pending) = Default::default();
        Self { module, function, graph, reversed, users, loads, always_uniform, causes, pending }
    }

    fn learn(&mut self, fact: Fact, cause: Option<Fact>) {
        let is_false = matches!(fact, Fact::Varies(value) if self.always_uniform.contains(&value));
        if !is_false && !self.causes.contains_key(&fact) {
            self.causes.insert(fact, cause);
            self.pending.push_back(fact);
        }
    }

    fn follow(&mut self, fact: Fact) {
        let consequences = match fact {
            Fact::Varies(value) => {
                let stored = self.local_stored_by(value).map(Fact::Holds);
                self.uses(value, |_| true).chain(stored).collect()
            }
            Fact::Holds(array) => {
                self.loads.get(&array).into_iter().flatten().copied().map(Fact::Varies).collect()
            }
            Fact::Apart(block) => {
                let instructions = self.function.blocks[block].instructions.iter();
                instructions.filter_map(|&it| self.local_stored_by(it)).map(Fact::Holds).collect()
            }
            Fact::Parts(block) => self.after_parting(block),
        };
        consequences.into_iter().for_each(|consequence| self.learn(consequence, Some(fact)));
    }

    /// What would follow for the chosen blocks if a value varied.
    fn uses(
        &self,
        value: Value,
        is_chosen: impl Fn(BlockId) -> bool,
    ) -> impl Iterator<Item = Fact> {
        let users = self.users.get(&value).into_iter().flatten();
        users.filter(move |(block, _)| is_chosen(*block)).map(|&(block, user)| match user {
            User::Instruction(user) => Fact::Varies(user),
            User::Terminator => Fact::Parts(block),
        })
    }

    fn local_stored_by(&self, value: Value) -> Option<VariableId> {
        let Kind::Store(place, _) = &self.function[value].kind else { return None };
        let Place::Variable { variable, .. } = **place else { return None };
        matches!(self.module.variables[variable].storage, Storage::Local).then_some(variable)
    }

    /// Threads that part at a block are together again at the first that all its ways pass.
    fn after_parting(&self, fork: BlockId) -> Vec<Fact> {
        let reunion =
            self.reversed.immediate_dominator(fork.index() + 1).and_then(|it| it.checked_sub(1));
        // For each block on the way, where the threads in it last came together or parted.
        let mut ways: FxHashMap<_, _> =
            self.graph.successors(fork.index()).iter().map(|&it| (it, it)).collect();
        let (mut pending, mut joins): (BTreeSet<_>, BTreeSet<_>) =
            (ways.keys().copied().collect(), BTreeSet::new());
        while let Some(block) = pending.pop_first() {
            if Some(block) == reunion || block == fork.index() {
                continue;
            }
            for &next in self.graph.successors(block) {
                let way = match ways.get(&next) {
                    None => ways[&block],
                    Some(&known) if known != ways[&block] && joins.insert(next) => next,
                    Some(_) => continue,
                };
                ways.insert(next, way);
                pending.insert(next);
            }
        }
        let is_apart = |block: usize| ways.contains_key(&block) && Some(block) != reunion;
        let mut apart: Vec<_> = ways.keys().copied().filter(|&block| is_apart(block)).collect();
        apart.sort_unstable();
        let instructions =
            |block| self.function.blocks[BlockId::new(block)].instructions.iter().copied();
        let mut facts: Vec<_> = apart.iter().map(|&it| Fact::Apart(BlockId::new(it))).collect();
        let phis = joins.into_iter().flat_map(instructions);
        facts.extend(
            phis.filter(|&it| matches!(self.function[it].kind, Kind::Phi(_))).map(Fact::Varies),
        );
        // Each thread leaves a loop with the values of its own last iteration.
        if is_apart(fork.index()) {
            let inside = self.loop_left_at(fork.index());
            let varying = inside.iter().flat_map(|&it| instructions(it));
            let members: FxHashSet<_> = inside.iter().collect();
            facts.extend(
                varying.flat_map(|it| self.uses(it, |user| !members.contains(&user.index()))),
            );
        }
        facts
    }

    /// The blocks of the outermost loop that a branch can leave.
    fn loop_left_at(&self, fork: usize) -> Vec<usize> {
        let dominators =
            std::iter::successors(Some(fork), |&it| self.graph.immediate_dominator(it));
        let left = dominators.filter_map(|header| self.graph.loop_at(header)).filter(|it| {
            it.nodes.contains(&fork)
                && self.graph.successors(fork).iter().any(|next| !it.nodes.contains(next))
        });
        left.last().map(|it| it.nodes).unwrap_or_default()
    }
}
