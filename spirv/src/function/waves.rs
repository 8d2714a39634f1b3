//! Operations across the lanes of a wave or a quad.

use hlslc_codegen::view::{Derivative, Reduction, Scalar, Value, WaveOp};
use hlslc_frontend::options::Stage;
use spirv::{Capability, ExecutionMode, GroupOperation, Op, Scope, Word};

use super::Writer;
use crate::builder::concat;
use crate::module::{Ty, Val};

const BALLOT: Ty = Ty::new(Scalar::I32, 4);

impl Writer<'_, '_> {
    pub(super) fn wave(&mut self, op: WaveOp, operands: &[Value], ty: Ty) -> Val {
        use {Capability::*, GroupOperation::*, WaveOp::*};
        self.m.require(GroupNonUniform);
        if op == IsFirstLane {
            return self.across(GroupNonUniform, Op::GroupNonUniformElect, ty, &[]);
        }
        let value = self.get(operands[0]);
        match op {
            AnyTrue => self.across(GroupNonUniformVote, Op::GroupNonUniformAny, ty, &[value.id]),
            AllTrue => self.across(GroupNonUniformVote, Op::GroupNonUniformAll, ty, &[value.id]),
            AllEqual => {
                self.across(GroupNonUniformVote, Op::GroupNonUniformAllEqual, ty, &[value.id])
            }
            Ballot => self.ballot(value),
            ReadLaneFirst => self.across(
                GroupNonUniformBallot,
                Op::GroupNonUniformBroadcastFirst,
                value.ty,
                &[value.id],
            ),
            ReadLaneAt => {
                let operands = [value.id, self.get_as(operands[1], Ty::UINT)];
                self.across(GroupNonUniformShuffle, Op::GroupNonUniformShuffle, value.ty, &operands)
            }
            CountBits | PrefixCountBits | MultiPrefixCountBits => {
                let mut lanes = self.ballot(value);
                if op == MultiPrefixCountBits {
                    let mask = self.get(operands[1]);
                    lanes = self.op(Op::BitwiseAnd, BALLOT, &[lanes.id, mask.id]);
                }
                let span = if op == CountBits { GroupOperation::Reduce } else { ExclusiveScan };
                let operands = [span as Word, lanes.id];
                self.across(
                    GroupNonUniformBallot,
                    Op::GroupNonUniformBallotBitCount,
                    Ty::UINT,
                    &operands,
                )
            }
            WaveOp::Reduce { op, signed } => {
                self.combine(op, signed, GroupOperation::Reduce, value, None)
            }
            Prefix { op, signed } => self.combine(op, signed, ExclusiveScan, value, None),
            MultiPrefix { op, signed } => {
                self.m.require(GroupNonUniformPartitionedEXT);
                let mask = self.get_as(operands[1], BALLOT);
                self.combine(op, signed, PartitionedExclusiveScanEXT, value, Some(mask))
            }
            Match => {
                self.m.require(GroupNonUniformPartitionedEXT);
                self.op(Op::GroupNonUniformPartitionEXT, BALLOT, &[value.id])
            }
            _ => self.quad(op, value, operands.get(1).copied()),
        }
    }

    fn across(&mut self, capability: Capability, op: Op, ty: Ty, operands: &[Word]) -> Val {
        self.m.require(capability);
        let scope = self.m.out.uint(Scope::Subgroup as Word);
        self.op(op, ty, &concat(&[scope], operands))
    }

    fn ballot(&mut self, condition: Val) -> Val {
        self.across(
            Capability::GroupNonUniformBallot,
            Op::GroupNonUniformBallot,
            BALLOT,
            &[condition.id],
        )
    }

    fn combine(
        &mut self,
        how: Reduction,
        signed: bool,
        span: GroupOperation,
        value: Val,
        mask: Option<Word>,
    ) -> Val {
        let op = match (how, value.ty.is_int(), signed) {
            (Reduction::Sum, true, _) => Op::GroupNonUniformIAdd,
            (Reduction::Sum, false, _) => Op::GroupNonUniformFAdd,
            (Reduction::Product, true, _) => Op::GroupNonUniformIMul,
            (Reduction::Product, false, _) => Op::GroupNonUniformFMul,
            (Reduction::Min, false, _) => Op::GroupNonUniformFMin,
            (Reduction::Min, _, true) => Op::GroupNonUniformSMin,
            (Reduction::Min, _, false) => Op::GroupNonUniformUMin,
            (Reduction::Max, false, _) => Op::GroupNonUniformFMax,
            (Reduction::Max, _, true) => Op::GroupNonUniformSMax,
            (Reduction::Max, _, false) => Op::GroupNonUniformUMax,
            (Reduction::And, ..) => Op::GroupNonUniformBitwiseAnd,
            (Reduction::Or, ..) => Op::GroupNonUniformBitwiseOr,
            (Reduction::Xor, ..) => Op::GroupNonUniformBitwiseXor,
        };
        let is_unsigned = matches!(op, Op::GroupNonUniformUMin | Op::GroupNonUniformUMax);
        let value = self.reinterpret(value, value.ty.with_sign(value.ty.signed && !is_unsigned));
        let operands = concat(&[span as Word, value.id], mask.as_slice());
        self.across(Capability::GroupNonUniformArithmetic, op, value.ty, &operands)
    }

    fn quad(&mut self, op: WaveOp, value: Val, lane: Option<Value>) -> Val {
        if self.quad_arrangement().is_some() {
            self.form_quads();
        }
        match (op, lane) {
            (WaveOp::QuadAny | WaveOp::QuadAll, _) => (0..2).fold(value, |so_far, direction| {
                let other = self.quad_read(Op::GroupNonUniformQuadSwap, so_far, direction);
                let combine = if op == WaveOp::QuadAny { Op::LogicalOr } else { Op::LogicalAnd };
                self.op(combine, Ty::BOOL, &[so_far.id, other.id])
            }),
            (_, Some(lane)) => match self.function.constant(lane) {
                Some(lane) => {
                    self.quad_read(Op::GroupNonUniformQuadBroadcast, value, lane[0] as u32)
                }
                None => self.quad_read_dynamic(value, lane),
            },
            (WaveOp::QuadReadAcrossX, _) => self.quad_read(Op::GroupNonUniformQuadSwap, value, 0),
            (WaveOp::QuadReadAcrossY, _) => self.quad_read(Op::GroupNonUniformQuadSwap, value, 1),
            _ => self.quad_read(Op::GroupNonUniformQuadSwap, value, 2),
        }
    }

    fn quad_read(&mut self, op: Op, value: Val, which: u32) -> Val {
        let which = self.m.out.uint(which);
        self.across(Capability::GroupNonUniformQuad, op, value.ty, &[value.id, which])
    }

    /// A broadcast's lane must be the same across the quad, so each is read and one is kept.
    fn quad_read_dynamic(&mut self, value: Val, lane: Value) -> Val {
        let lane = self.get(lane);
        let first = self.quad_read(Op::GroupNonUniformQuadBroadcast, value, 0);
        (1..4).fold(first, |so_far, index| {
            let read = self.quad_read(Op::GroupNonUniformQuadBroadcast, value, index);
            let index = self.m.out.uint(index);
            let is_wanted = self.pure(Op::IEqual, Ty::BOOL, &[lane.id, index]);
            self.choose(is_wanted, [read, so_far])
        })
    }

    /// `fwidth` if no derivative is named.
    pub(super) fn derivative(&mut self, which: Option<Derivative>, operand: Value, ty: Ty) -> Val {
        let op = match which {
            None => Op::Fwidth,
            Some(Derivative::X) => Op::DPdx,
            Some(Derivative::Y) => Op::DPdy,
            Some(Derivative::CoarseX) => Op::DPdxCoarse,
            Some(Derivative::CoarseY) => Op::DPdyCoarse,
            Some(Derivative::FineX) => Op::DPdxFine,
            Some(Derivative::FineY) => Op::DPdyFine,
        };
        if !matches!(op, Op::Fwidth | Op::DPdx | Op::DPdy) {
            self.m.require(Capability::DerivativeControl);
        }
        self.form_quads();
        let value = self.get_converted(operand, Ty::FLOAT);
        let result = self.op(op, value.ty, &[value.id]);
        self.convert(result, ty)
    }

    fn quad_arrangement(&self) -> Option<(Capability, ExecutionMode)> {
        match self.entry.thread_group? {
            [x, 1, 1] if x % 4 == 0 => Some((
                Capability::ComputeDerivativeGroupLinearKHR,
                ExecutionMode::DerivativeGroupLinearKHR,
            )),
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some((
                Capability::ComputeDerivativeGroupQuadsKHR,
                ExecutionMode::DerivativeGroupQuadsKHR,
            )),
            _ => None,
        }
    }

    /// Makes the stage run in quads, as derivatives need.
    pub(super) fn form_quads(&mut self) {
        const KHRONOS: &str = "SPV_KHR_compute_shader_derivatives";
        const NVIDIA: &str = "SPV_NV_compute_shader_derivatives";
        match self.quad_arrangement() {
            _ if self.entry.stage == Stage::Pixel => {}
            Some((capability, mode)) => {
                let wants_older = self.entry.stage == Stage::Compute && self.m.prefers(NVIDIA);
                self.m.extension(if wants_older { NVIDIA } else { KHRONOS });
                self.m.require(capability);
                self.mode(mode, &[]);
            }
            None if self.entry.thread_group.is_some() => self.m.error(
                "derivatives need a thread group of (4n, 1, 1), or with even x and y, to form quads",
            ),
            None => {
                let stage = self.entry.stage.name();
                self.m.error(format!("this needs derivatives, which a {stage} shader does not have"));
            }
        }
    }
}
