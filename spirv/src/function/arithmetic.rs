//! Operators, and building and taking apart vectors and matrices.

use hlslc_codegen::view::{self, BinaryOp, Comparison, Scalar, Type, Value};
use spirv::{Op, Word};

use super::Writer;
use crate::builder::{Words, concat};
use crate::module::{Ty, Val};

impl Writer<'_, '_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value, ty: Ty) -> Val {
        let on_bools = ty.scalar() == Scalar::Bool;
        let all_ones = u64::MAX >> (64 - self.function[right].ty.scalar().bits());
        let inverts =
            self.function.constant(right).is_some_and(|it| it.iter().all(|&it| it == all_ones));
        let opcode = match op {
            BinaryOp::Xor if inverts => {
                return self.apply(if on_bools { Op::LogicalNot } else { Op::Not }, ty, &[left]);
            }
            BinaryOp::UDiv | BinaryOp::URem => {
                let ty = ty.with_sign(false);
                let operands = self.ids_as(&[left, right], ty);
                return self.op(
                    if op == BinaryOp::UDiv { Op::UDiv } else { Op::UMod },
                    ty,
                    &operands,
                );
            }
            // Vulkan leaves `OpSRem` undefined for negative operands.
            BinaryOp::SRem => {
                let (dividend, divisor) = (self.get(left).id, self.get(right).id);
                let quotient = self.pure(Op::SDiv, ty, &[dividend, divisor]);
                let multiple = self.op(Op::IMul, ty, &[quotient.id, divisor]);
                return self.op(Op::ISub, ty, &[dividend, multiple.id]);
            }
            BinaryOp::FMul => match (self.splatted(left), self.splatted(right)) {
                (_, Some(scalar)) => return self.apply(Op::VectorTimesScalar, ty, &[left, scalar]),
                (Some(scalar), _) => {
                    return self.apply(Op::VectorTimesScalar, ty, &[right, scalar]);
                }
                _ => Op::FMul,
            },
            BinaryOp::And | BinaryOp::Mul if on_bools => Op::LogicalAnd,
            BinaryOp::Or if on_bools => Op::LogicalOr,
            BinaryOp::Xor | BinaryOp::Add | BinaryOp::Sub if on_bools => Op::LogicalNotEqual,
            BinaryOp::Add => Op::IAdd,
            BinaryOp::Sub => Op::ISub,
            BinaryOp::Mul => Op::IMul,
            BinaryOp::SDiv => Op::SDiv,
            BinaryOp::Shl => Op::ShiftLeftLogical,
            BinaryOp::LShr => Op::ShiftRightLogical,
            BinaryOp::AShr => Op::ShiftRightArithmetic,
            BinaryOp::And => Op::BitwiseAnd,
            BinaryOp::Or => Op::BitwiseOr,
            BinaryOp::Xor => Op::BitwiseXor,
            BinaryOp::FAdd => Op::FAdd,
            BinaryOp::FSub => Op::FSub,
            BinaryOp::FDiv => Op::FDiv,
            BinaryOp::FRem => Op::FRem,
        };
        // WGSL shifts by 32-bit counts, and naga cannot narrow a longer constant.
        if matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
            && self.m.is_for_wgsl()
            && let Some(counts) = self.function.constant(right)
        {
            let counts = self.m.exact_constant(ty.made_of(Ty::UINT), counts);
            let operands = [self.get(left).id, counts.id];
            return self.op(opcode, ty, &operands);
        }
        self.apply(opcode, ty, &[left, right])
    }

    pub(super) fn compare(&mut self, how: Comparison, left: Value, right: Value, ty: Ty) -> Val {
        use Comparison::*;
        let on_bools = self.function[left].ty.scalar() == Scalar::Bool;
        let opcode = match how {
            Eq if on_bools => Op::LogicalEqual,
            Ne if on_bools => Op::LogicalNotEqual,
            Eq => Op::IEqual,
            Ne => Op::INotEqual,
            ULt => Op::ULessThan,
            ULe => Op::ULessThanEqual,
            UGt => Op::UGreaterThan,
            UGe => Op::UGreaterThanEqual,
            SLt => Op::SLessThan,
            SLe => Op::SLessThanEqual,
            SGt => Op::SGreaterThan,
            SGe => Op::SGreaterThanEqual,
            FOEq => Op::FOrdEqual,
            FONe => Op::FOrdNotEqual,
            FOLt => Op::FOrdLessThan,
            FOLe => Op::FOrdLessThanEqual,
            FOGt => Op::FOrdGreaterThan,
            FOGe => Op::FOrdGreaterThanEqual,
            FUEq => Op::FUnordEqual,
            FUNe => Op::FUnordNotEqual,
            FULt => Op::FUnordLessThan,
            FULe => Op::FUnordLessThanEqual,
            FUGt => Op::FUnordGreaterThan,
            FUGe => Op::FUnordGreaterThanEqual,
        };
        self.apply(opcode, ty, &[left, right])
    }

    pub(super) fn select(
        &mut self,
        condition: Value,
        then: Value,
        otherwise: Value,
        ty: Ty,
    ) -> Val {
        let condition = self.get(self.splatted(condition).unwrap_or(condition));
        let sides = [then, otherwise].map(|side| Val { id: self.get_as(side, ty), ty });
        self.choose(condition, sides)
    }

    pub(super) fn choose(&mut self, mut condition: Val, sides: [Val; 2]) -> Val {
        let ty = sides[0].ty;
        // Before SPIR-V 1.4, only a vector can choose between vectors, and nothing between matrices.
        match ty.shape {
            _ if self.m.version() >= 4 || condition.ty != Ty::BOOL => {}
            Type::Matrix(_, rows, _) => {
                let row = |index| {
                    let sides = sides.map(|side| self.extract(side, index));
                    self.choose(condition, sides).id
                };
                let rows: Words = (0..rows.into()).map(row).collect();
                return self.op(Op::CompositeConstruct, ty, &rows);
            }
            _ => condition = self.spread(condition, ty.components()),
        }
        self.op(Op::Select, ty, &[condition.id, sides[0].id, sides[1].id])
    }

    pub(super) fn composite(&mut self, op: view::Op, operands: &[Value], ty: Ty) -> Val {
        let first = operands[0];
        match op {
            view::Op::Extract(part) if matches!(self.function[first].ty, Type::Sparse(..)) => {
                if part == 0 {
                    self.get_wide(first, ty.signed)
                } else {
                    self.statuses[&first]
                }
            }
            view::Op::Extract(index) => {
                let whole = self.get_wide(first, ty.signed);
                self.extract(whole, index.into())
            }
            view::Op::Shuffle(picks) => {
                let (left, right) = (self.get_wide(first, ty.signed), operands[1]);
                let right =
                    if right == first { left } else { self.get_wide(right, left.ty.signed) };
                let right = self.reinterpret(right, right.ty.made_of(left.ty));
                let declared = self.function[first].ty.components() as Word;
                let spare = left.ty.components() as Word - declared;
                let picks = picks[..ty.components()].iter().map(|&pick| Word::from(pick));
                let picks: Words =
                    picks.map(|it| if it < declared { it } else { it + spare }).collect();
                self.pure(
                    Op::VectorShuffle,
                    ty.made_of(left.ty),
                    &concat(&[left.id, right.id], &picks),
                )
            }
            view::Op::Insert(index) => {
                let ids = self.ids_as(operands, ty);
                self.op(Op::CompositeInsert, ty, &[ids[1], ids[0], index.into()])
            }
            view::Op::ExtractDynamic => {
                let (vector, index) = (self.get(first), self.get(operands[1]));
                self.op(Op::VectorExtractDynamic, vector.ty.part(), &[vector.id, index.id])
            }
            view::Op::InsertDynamic => {
                let (ids, index) = (self.ids_as(&operands[..2], ty), self.get(operands[2]));
                self.op(Op::VectorInsertDynamic, ty, &[ids[0], ids[1], index.id])
            }
            _ => {
                let parts = self.ids_as(operands, ty);
                self.construct(ty, &parts)
            }
        }
    }

    pub(super) fn construct(&mut self, ty: Ty, parts: &[Word]) -> Val {
        match *parts {
            [id] => Val { id, ty },
            _ => self.pure(Op::CompositeConstruct, ty, parts),
        }
    }

    /// A part of a vector or matrix. A scalar is its own only part.
    pub(super) fn extract(&mut self, whole: Val, index: Word) -> Val {
        match whole.ty.shape {
            Type::Scalar(_) => whole,
            _ => self.pure(Op::CompositeExtract, whole.ty.part(), &[whole.id, index]),
        }
    }

    pub(super) fn spread(&mut self, scalar: Val, components: usize) -> Val {
        self.construct(scalar.ty.times(components), &Words::from_elem(scalar.id, components))
    }

    /// The first components of a vector.
    pub(super) fn narrow(&mut self, vector: Val, components: usize) -> Val {
        match components {
            _ if vector.ty.components() <= components => vector,
            1 => self.extract(vector, 0),
            _ => {
                let operands = concat(&[vector.id; 2], &[0, 1, 2][..components]);
                self.pure(Op::VectorShuffle, vector.ty.times(components), &operands)
            }
        }
    }

    /// Applies a scalar operation to each component.
    pub(super) fn each(
        &mut self,
        vector: Val,
        mut apply: impl FnMut(&mut Self, Val) -> Val,
    ) -> Val {
        let count = vector.ty.components();
        let component = |index| {
            let scalar = self.extract(vector, index);
            apply(self, scalar)
        };
        let results: Vec<_> = (0..count as Word).map(component).collect();
        self.construct(
            results[0].ty.times(count),
            &results.iter().map(|it| it.id).collect::<Words>(),
        )
    }
}
