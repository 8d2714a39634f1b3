//! Wave and quad operations.

use hlslc_frontend::program::{Expr, ExprId, Scalar, Wave};

use crate::emit::Values;
use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::view::{Op, SystemOp, WaveOp};

impl Lowerer<'_> {
    pub(super) fn wave(&mut self, wave: Wave, arguments: &[ExprId], call: &Expr) -> Value {
        let ir = self.ir;
        let operands = self.operands(arguments, call);
        let result = self.value_type(call.ty);
        let scalar = arguments.first().map_or(Scalar::Uint, |&first| self.numeric_at(first).scalar);
        let signed = scalar.is_signed_int();
        let op = match wave {
            Wave::LaneIndex => return ir.op(Op::System(SystemOp::LaneIndex), result, &[]),
            Wave::LaneCount => return ir.op(Op::System(SystemOp::LaneCount), result, &[]),
            Wave::IsFirstLane => WaveOp::IsFirstLane,
            Wave::AnyTrue => WaveOp::AnyTrue,
            Wave::AllTrue => WaveOp::AllTrue,
            Wave::AllEqual => WaveOp::AllEqual,
            Wave::Ballot => WaveOp::Ballot,
            Wave::ReadLaneAt => WaveOp::ReadLaneAt,
            Wave::ReadLaneFirst => WaveOp::ReadLaneFirst,
            Wave::CountBits => WaveOp::CountBits,
            Wave::Reduce(op) => WaveOp::Reduce { op, signed },
            Wave::PrefixCountBits => WaveOp::PrefixCountBits,
            Wave::Prefix(op) => WaveOp::Prefix { op, signed },
            Wave::Match => WaveOp::Match,
            Wave::MultiPrefixCountBits => WaveOp::MultiPrefixCountBits,
            Wave::MultiPrefix(op) => WaveOp::MultiPrefix { op, signed },
            Wave::QuadReadLaneAt => WaveOp::QuadReadLaneAt,
            Wave::QuadReadAcrossX => WaveOp::QuadReadAcrossX,
            Wave::QuadReadAcrossY => WaveOp::QuadReadAcrossY,
            Wave::QuadReadAcrossDiagonal => WaveOp::QuadReadAcrossDiagonal,
            Wave::QuadAny => WaveOp::QuadAny,
            Wave::QuadAll => WaveOp::QuadAll,
        };
        self.frame.wave_operations += 1;
        match op {
            WaveOp::AllEqual => {
                ir.map_components(&operands, |component| ir.op(Op::Wave(op), ir.bool(), component))
            }
            WaveOp::Match => {
                let masks = ir
                    .components(operands[0])
                    .into_iter()
                    .map(|part| ir.op(Op::Wave(op), result, &[part]));
                masks.reduce(|a, b| ir.and(a, b)).unwrap_or(result.zero())
            }
            _ if result.is_aggregate() => self.wave_by_parts(op, operands[0], &operands[1..]),
            _ => ir.op(Op::Wave(op), result, &operands),
        }
    }

    fn wave_by_parts(&self, op: WaveOp, value: Value, rest: &[Value]) -> Value {
        let ir = self.ir;
        if !value.ty().is_aggregate() {
            let operands: Values = std::iter::once(value).chain(rest.iter().copied()).collect();
            return ir.op(Op::Wave(op), value.ty(), &operands);
        }
        let parts: Values =
            ir.parts(value).into_iter().map(|part| self.wave_by_parts(op, part, rest)).collect();
        ir.compose(value.ty(), &parts)
    }
}
