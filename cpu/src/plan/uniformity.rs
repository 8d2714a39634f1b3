//! Which components of which values can differ between the lanes that compute them.
//!
//! The others are scalars: they take no vector register, load once, and branch with no mask.

use hlslc_codegen::view::{
    BlockId, Function, Kind, MathOp, Module, Op, Place, ResourceOp, StageOp, Storage, SystemOp,
    Type, Value, WaveOp,
};
use smallvec::{SmallVec, smallvec};

use super::{Lanes, Schedule};
use crate::group::Group;

pub struct Uniformity {
    varying: Vec<SmallVec<[bool; 8]>>,
    /// Constants are in no block.
    blocks: Vec<Option<BlockId>>,
}

/// A sparse result has its status as one more component.
pub fn component_count(ty: Type) -> usize {
    ty.components() + usize::from(matches!(ty, Type::Sparse(..)))
}

/// The operand and its component that an operation only moves to component `at` of its result.
pub fn moved_component(
    function: &Function,
    op: Op,
    operands: &[Value],
    at: usize,
) -> Option<(Value, usize)> {
    let end_to_end = |mut at: usize| {
        operands.iter().find_map(|&operand| {
            match at.checked_sub(function[operand].ty.components()) {
                Some(rest) => {
                    at = rest;
                    None
                }
                None => Some((operand, at)),
            }
        })
    };
    match op {
        Op::Construct => end_to_end(at),
        Op::Shuffle(order) => end_to_end(order[at].into()),
        Op::Insert(index) if usize::from(index) == at => Some((operands[1], 0)),
        Op::Insert(_) => Some((operands[0], at)),
        Op::Extract(index) => Some(match function[operands[0]].ty {
            Type::Sparse(_, count) => (operands[0], if index == 0 { at } else { count.into() }),
            _ => (operands[0], index.into()),
        }),
        _ => None,
    }
}

impl Uniformity {
    pub(super) fn new(function: &Function) -> Self {
        let uniform = |ty| smallvec![false; component_count(ty)];
        let varying = function.values.values().map(|value| uniform(value.ty)).collect();
        let mut blocks = vec![None; function.values.len()];
        for (id, block) in function.blocks.iter() {
            block.instructions.iter().for_each(|value| blocks[value.index()] = Some(id));
        }
        Self { varying, blocks }
    }

    /// For each component, where the value is defined.
    pub fn of(&self, value: Value) -> &[bool] {
        &self.varying[value.index()]
    }

    /// Whether each lane that reaches `user` brings the value from an iteration of its own.
    pub fn is_left_behind(&self, value: Value, user: BlockId, schedule: &Schedule) -> bool {
        self.blocks[value.index()].is_some_and(|home| schedule.lanes_leave_apart(home, user))
    }

    pub(super) fn any_varies(&self, value: Value, user: BlockId, schedule: &Schedule) -> bool {
        self.of(value).contains(&true) || self.is_left_behind(value, user, schedule)
    }

    /// One pass over the function. Says whether it found more that varies.
    pub(super) fn spread(
        &mut self,
        module: &Module,
        function: &Function,
        schedule: &Schedule,
        group: Group,
        lanes: Lanes,
    ) -> bool {
        let mut changed = false;
        for block in schedule.blocks() {
            for &value in &function.blocks[block].instructions {
                for at in 0..self.of(value).len() {
                    let query =
                        Query { known: self, module, function, schedule, group, lanes, block };
                    if !self.of(value)[at] && query.varies(&function[value].kind, at) {
                        (self.varying[value.index()][at], changed) = (true, true);
                    }
                }
            }
        }
        changed
    }
}

struct Query<'a> {
    known: &'a Uniformity,
    module: &'a Module,
    function: &'a Function,
    schedule: &'a Schedule,
    group: Group,
    lanes: Lanes,
    block: BlockId,
}

impl Query<'_> {
    fn varies(&self, kind: &Kind, at: usize) -> bool {
        match kind {
            Kind::Phi(incoming) => {
                self.schedule[self.block].is_join
                    || incoming.iter().any(|&(from, value)| self.component(value, at, from))
            }
            Kind::Op(op, operands) => self.operation(*op, operands, at),
            Kind::Load(place) => self.differs_by_lane(place) || self.any_operand(kind),
            Kind::Status(_) => false,
            Kind::Resource(ResourceOp::Size | ResourceOp::Levels | ResourceOp::Samples, ..) => {
                self.any_operand(kind)
            }
            _ => true,
        }
    }

    fn operation(&self, op: Op, operands: &[Value], at: usize) -> bool {
        use WaveOp::*;
        if let Some((source, at)) = moved_component(self.function, op, operands, at) {
            return self.component(source, at, self.block);
        }
        let whole = |&operand: &Value| self.known.any_varies(operand, self.block, self.schedule);
        match op {
            Op::Math(MathOp::Dot | MathOp::SplitDouble)
            | Op::ExtractDynamic
            | Op::InsertDynamic => operands.iter().any(whole),
            Op::System(SystemOp::DispatchThreadId | SystemOp::GroupThreadId) => {
                self.group.varies(at)
            }
            Op::System(SystemOp::GroupIndex | SystemOp::LaneIndex) => true,
            Op::Wave(
                AnyTrue | AllTrue | AllEqual | Ballot | ReadLaneFirst | CountBits | Reduce { .. },
            ) => false,
            Op::Wave(ReadLaneAt) => operands.iter().all(whole),
            Op::Wave(_) | Op::Derivative(_) | Op::Stage(StageOp::RayQuery { .. }) => true,
            _ => operands.iter().any(|&operand| self.component(operand, at, self.block)),
        }
    }

    /// Whether lanes that read one address may get different values.
    fn differs_by_lane(&self, place: &Place) -> bool {
        // The threads of a warp load one after another, perhaps around another warp's store.
        let may_race = self.lanes == Lanes::Lockstep;
        match *place {
            Place::Variable { variable, .. } => match self.module.variables[variable].storage {
                Storage::Local => true,
                Storage::GroupShared => may_race,
                Storage::Constant(_) => false,
            },
            Place::Buffer { element: None, .. } => false,
            _ => may_race,
        }
    }

    /// A scalar stands for each of the components that go with it.
    fn component(&self, value: Value, at: usize, user: BlockId) -> bool {
        let components = self.known.of(value);
        components[at.min(components.len() - 1)]
            || self.known.is_left_behind(value, user, self.schedule)
    }

    fn any_operand(&self, kind: &Kind) -> bool {
        let mut varies = false;
        kind.for_each_operand(|value| {
            varies |= self.known.any_varies(value, self.block, self.schedule)
        });
        varies
    }
}
