//! Operations across the lanes of a wave or a quad.

use hlslc_codegen::view::{self, Reduction, WaveOp};

use super::{Components, Lowerer};
use crate::ir::{BinaryOp, DxOp, Predicate, TypeId, Value};

const ACROSS_X: u8 = 0;
const ACROSS_Y: u8 = 1;
const ACROSS_DIAGONAL: u8 = 2;

impl Lowerer<'_> {
    pub(super) fn wave(&mut self, op: WaveOp, operands: &[view::Value]) -> Components {
        use WaveOp::*;
        const NO_OVERLOAD: TypeId = TypeId::VOID;
        let all = self.flattened(operands);
        let mut call = |op, overload, result| [self.b.dx(op, overload, result, &all)][..].into();
        match op {
            IsFirstLane => call(DxOp::WaveIsFirstLane, NO_OVERLOAD, TypeId::I1),
            AnyTrue => call(DxOp::WaveAnyTrue, NO_OVERLOAD, TypeId::I1),
            AllTrue => call(DxOp::WaveAllTrue, NO_OVERLOAD, TypeId::I1),
            CountBits => call(DxOp::WaveAllBitCount, NO_OVERLOAD, TypeId::I32),
            PrefixCountBits => call(DxOp::WavePrefixBitCount, NO_OVERLOAD, TypeId::I32),
            MultiPrefixCountBits => call(DxOp::WaveMultiPrefixBitCount, NO_OVERLOAD, TypeId::I32),
            AllEqual => self.map(operands, |l, x| {
                l.b.dx(DxOp::WaveActiveAllEqual, l.b.ty(x[0]), TypeId::I1, x)
            }),
            Ballot => self.lane_mask(DxOp::WaveActiveBallot, NO_OVERLOAD, all[0]),
            Match => {
                let value = self.without_bool(all[0]);
                self.lane_mask(DxOp::WaveMatch, self.b.ty(value), value)
            }
            ReadLaneAt => self.map(operands, |l, x| l.b.dx_alike(DxOp::WaveReadLaneAt, x)),
            ReadLaneFirst => self.map(operands, |l, x| l.b.dx_alike(DxOp::WaveReadLaneFirst, x)),
            QuadReadLaneAt => self.map(operands, |l, x| l.b.dx_alike(DxOp::QuadReadLaneAt, x)),
            Reduce { op, signed } => {
                self.map(operands, |l, x| l.reduce(DxOp::WaveActiveOp, op, signed, x))
            }
            Prefix { op, signed } => {
                self.map(operands, |l, x| l.reduce(DxOp::WavePrefixOp, op, signed, x))
            }
            MultiPrefix { op, signed } => {
                let mask = &all[all.len() - 4..];
                self.map(&operands[..1], |l, x| {
                    l.reduce(DxOp::WaveMultiPrefixOp, op, signed, &[x, mask].concat())
                })
            }
            QuadReadAcrossX => self.map(operands, |l, x| l.read_across(x[0], ACROSS_X)),
            QuadReadAcrossY => self.map(operands, |l, x| l.read_across(x[0], ACROSS_Y)),
            QuadReadAcrossDiagonal => {
                self.map(operands, |l, x| l.read_across(x[0], ACROSS_DIAGONAL))
            }
            QuadAny | QuadAll => self.map(operands, |l, x| l.quad_vote(x[0], op == QuadAll)),
        }
    }

    fn lane_mask(&mut self, op: DxOp, overload: TypeId, value: Value) -> Components {
        let mask = self.b.dx_struct("fouri32", &[TypeId::I32; 4]);
        let mask = self.b.dx(op, overload, mask, &[value]);
        self.unpack(mask, 4)
    }

    /// Widens a `bool`, for the operations that have no overload for one.
    fn without_bool(&mut self, value: Value) -> Value {
        if self.b.ty(value) == TypeId::I1 { self.b.resize(value, TypeId::I32) } else { value }
    }

    fn reduce(&mut self, op: DxOp, reduction: Reduction, signed: bool, values: &[Value]) -> Value {
        use Reduction::*;
        let is_bitwise = matches!(reduction, And | Or | Xor);
        let kind = match (op, reduction) {
            (DxOp::WaveMultiPrefixOp, And) => 1,
            (DxOp::WaveMultiPrefixOp, Or) => 2,
            (DxOp::WaveMultiPrefixOp, Xor) => 3,
            (DxOp::WaveMultiPrefixOp, Product) => 4,
            (_, Sum | And) => 0,
            (_, Product | Or) => 1,
            (_, Min | Xor) => 2,
            (_, Max) => 3,
        };
        let mut arguments = Components::from_slice(values);
        arguments.push(self.b.i8(kind));
        if op == DxOp::WaveActiveOp && is_bitwise {
            return self.b.dx_alike(DxOp::WaveActiveBit, &arguments);
        }
        let is_unsigned = !signed && self.b.ty(values[0]).is_int();
        arguments.push(self.b.i8(is_unsigned.into()));
        self.b.dx_alike(op, &arguments)
    }

    fn read_across(&mut self, value: Value, direction: u8) -> Value {
        let arguments = [self.without_bool(value), self.b.i8(direction)];
        let read = self.b.dx_alike(DxOp::QuadOp, &arguments);
        if arguments[0] == value { read } else { self.b.compare_with(Predicate::NE, read, 0) }
    }

    fn quad_vote(&mut self, condition: Value, is_all: bool) -> Value {
        if self.has_model(7) {
            let kind = self.b.i8(is_all.into());
            return self.b.dx_alike(DxOp::QuadVote, &[condition, kind]);
        }
        let join = if is_all { BinaryOp::And } else { BinaryOp::Or };
        [ACROSS_X, ACROSS_Y, ACROSS_DIAGONAL].into_iter().fold(condition, |vote, direction| {
            let neighbour = self.read_across(condition, direction);
            self.b.binary(join, vote, neighbour)
        })
    }
}
