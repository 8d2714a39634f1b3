//! Mathematical functions, most of them from GLSL's instruction set.

use hlslc_codegen::view::{GeometricOp, MathOp, Scalar, Type, Value};
use spirv::{GlslStd450Op as Glsl, Op};

use super::Writer;
use crate::module::{Ty, Val};

impl Writer<'_, '_> {
    pub(super) fn math(&mut self, op: MathOp, operands: &[Value], ty: Ty) -> Val {
        use MathOp::*;
        let function = match op {
            FAbs => Glsl::FAbs,
            FMin => Glsl::NMin,
            FMax => Glsl::NMax,
            SMin => Glsl::SMin,
            SMax => Glsl::SMax,
            UMin => Glsl::UMin,
            UMax => Glsl::UMax,
            Floor => Glsl::Floor,
            Ceil => Glsl::Ceil,
            Trunc => Glsl::Trunc,
            RoundEven => Glsl::RoundEven,
            Frac => Glsl::Fract,
            Sqrt => Glsl::Sqrt,
            Rsqrt => Glsl::InverseSqrt,
            Exp2 => Glsl::Exp2,
            Log2 => Glsl::Log2,
            Sin => Glsl::Sin,
            Cos => Glsl::Cos,
            Tan => Glsl::Tan,
            Asin => Glsl::Asin,
            Acos => Glsl::Acos,
            Atan => Glsl::Atan,
            Sinh => Glsl::Sinh,
            Cosh => Glsl::Cosh,
            Tanh => Glsl::Tanh,
            FirstBitLow => Glsl::FindILsb,
            FirstBitHigh => Glsl::FindUMsb,
            FirstBitHighSigned => Glsl::FindSMsb,
            FMad if self.precise => {
                let (product, addend) =
                    (self.apply(Op::FMul, ty, &operands[..2]), self.get(operands[2]));
                return self.op(Op::FAdd, ty, &[product.id, addend.id]);
            }
            FMad | Fma => Glsl::Fma,
            Saturate => {
                let operands =
                    [self.get(operands[0]).id, self.m.splat(ty, 0.0), self.m.splat(ty, 1.0)];
                return self.glsl(Glsl::NClamp, ty, &operands);
            }
            Dot => return self.apply(Op::Dot, ty, operands),
            IsNan => return self.apply(Op::IsNan, ty, operands),
            IsInf => return self.apply(Op::IsInf, ty, operands),
            CountBits => return self.apply(Op::BitCount, ty, operands),
            ReverseBits => {
                let value = self.get(operands[0]);
                return self.op(Op::BitReverse, value.ty, &[value.id]);
            }
            F16ToF32 | F32ToF16 | MakeDouble | SplitDouble => return self.repack(op, operands, ty),
        };
        let operands = self.ids(operands);
        self.glsl(function, ty, &operands)
    }

    fn repack(&mut self, op: MathOp, operands: &[Value], ty: Ty) -> Val {
        let value = self.get(operands[0]);
        match op {
            MathOp::F16ToF32 => self.each(value, |this, bits| {
                let pair = this.glsl(Glsl::UnpackHalf2x16, Ty::FLOAT.times(2), &[bits.id]);
                this.extract(pair, 0)
            }),
            MathOp::F32ToF16 => self.each(value, |this, number| {
                let zero = this.m.splat(Ty::FLOAT, 0.0);
                let pair = this.construct(Ty::FLOAT.times(2), &[number.id, zero]);
                this.glsl(Glsl::PackHalf2x16, Ty::UINT, &[pair.id])
            }),
            MathOp::MakeDouble => {
                let halves = self.ids_as(operands, Ty::UINT);
                let pair = self.construct(Ty::UINT.times(2), &halves);
                self.reinterpret(pair, Ty::new(Scalar::F64, 1))
            }
            _ => self.reinterpret(value, ty),
        }
    }

    pub(super) fn geometric(&mut self, op: GeometricOp, operands: &[Value], ty: Ty) -> Val {
        use GeometricOp::*;
        let function = match op {
            SAbs => Glsl::SAbs,
            FSign => Glsl::FSign,
            SSign => Glsl::SSign,
            FClamp => Glsl::NClamp,
            SClamp => Glsl::SClamp,
            UClamp => Glsl::UClamp,
            Lerp => Glsl::FMix,
            Step => Glsl::Step,
            SmoothStep => Glsl::SmoothStep,
            Pow => Glsl::Pow,
            Exp => Glsl::Exp,
            Log => Glsl::Log,
            Atan2 => Glsl::Atan2,
            Length => Glsl::Length,
            Distance => Glsl::Distance,
            Normalize => Glsl::Normalize,
            Cross => Glsl::Cross,
            Reflect => Glsl::Reflect,
            Refract => Glsl::Refract,
            FaceForward => Glsl::FaceForward,
            Determinant => Glsl::Determinant,
            Fwidth => return self.derivative(None, operands[0], ty),
            Any => return self.apply(Op::Any, ty, operands),
            All => return self.apply(Op::All, ty, operands),
            Transpose => return self.apply(Op::Transpose, ty, operands),
            MatrixProduct => {
                // SPIR-V's matrices are the transposes of HLSL's, so the factors swap.
                let op = match [0, 1].map(|side| self.function[operands[side]].ty) {
                    [Type::Matrix(..), Type::Matrix(..)] => Op::MatrixTimesMatrix,
                    [Type::Matrix(..), _] => Op::VectorTimesMatrix,
                    _ => Op::MatrixTimesVector,
                };
                return self.apply(op, ty, &[operands[1], operands[0]]);
            }
        };
        let operands = self.ids(operands);
        self.glsl(function, ty, &operands)
    }
}
