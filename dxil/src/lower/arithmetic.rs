//! Operators, conversions, vector shuffles and mathematics.

use hlslc_codegen::view::{self, Comparison, Conversion, MathOp, Op, PackedOp};

use super::{Components, Lowerer, component_type};
use crate::ir::{BinaryOp, CastOp, Domain, DxOp, Predicate, TypeId, Value};

impl Lowerer<'_> {
    pub(super) fn operation(
        &mut self,
        op: Op,
        operands: &[view::Value],
        ty: view::Type,
    ) -> Components {
        let result = component_type(ty);
        match op {
            Op::Binary(op) => self.map(operands, |l, x| l.binary(op, x[0], x[1])),
            Op::Compare(how) => self.map(operands, |l, x| l.b.compare(predicate(how), x[0], x[1])),
            Op::Convert(how) => self.map(operands, |l, x| l.convert(how, x[0], result)),
            Op::FNegate => self.map(operands, |l, x| l.b.negate(x[0])),
            Op::Select => self.map(operands, |l, x| l.b.select(x[0], x[1], x[2])),

            Op::Construct => operands.iter().flat_map(|&part| self.maybe_undefined(part)).collect(),
            Op::Extract(index) => {
                let whole = self.maybe_undefined(operands[0]);
                let start = match self.function[operands[0]].ty {
                    view::Type::Sparse(_, texel) => usize::from(index) * usize::from(texel),
                    _ => usize::from(index) * ty.components(),
                };
                whole[start..start + ty.components()].into()
            }
            Op::Insert(index) => {
                let mut vector = self.maybe_undefined(operands[0]);
                vector[usize::from(index)] = self.maybe_undefined(operands[1])[0];
                vector
            }
            Op::Shuffle(picks) => {
                let both = self.operation(Op::Construct, operands, ty);
                let pick = |&index| both.get(usize::from(index)).copied();
                let picks = picks[..ty.components()].iter().map(pick);
                picks.map(|picked| picked.unwrap_or_else(|| self.b.undef(result))).collect()
            }
            Op::ExtractDynamic => {
                let (vector, index) = (self.components(operands[0]), self.scalar(operands[1]));
                [self.b.choose(index, &vector)][..].into()
            }
            Op::InsertDynamic => {
                let mut position = 0..;
                self.map(operands, |l, x| {
                    let is_here =
                        l.b.compare_with(Predicate::EQ, x[2], position.next().unwrap_or(0));
                    l.b.select(is_here, x[1], x[0])
                })
            }

            Op::Math(MathOp::Dot) => [self.dot(operands)][..].into(),
            Op::Math(MathOp::SplitDouble) => {
                let value = self.scalar(operands[0]);
                self.split_64(value)[..].into()
            }
            Op::Math(op) => self.map(operands, |l, x| l.math(op, x)),
            Op::Packed(op) => self.packed(op, operands, result),
            Op::Wave(op) => self.wave(op, operands),
            Op::IsFullyMapped => {
                self.map(operands, |l, x| l.b.compare_with(Predicate::NE, x[0], 0))
            }
            _ => self.stage_operation(op, operands, ty),
        }
    }

    fn binary(&mut self, op: view::BinaryOp, left: Value, right: Value) -> Value {
        macro_rules! same_name {
            ($($name:ident)*) => { match op { $(view::BinaryOp::$name => BinaryOp::$name),* } };
        }
        let op = same_name!(
            Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor FAdd FSub FMul FDiv FRem
        );
        if op == BinaryOp::FRem && self.b.ty(left) == TypeId::F64 && self.b.bits(left).is_none() {
            self.error("DXIL has no remainder of doubles; convert the operands to 'float'");
        }
        self.b.binary(op, left, right)
    }

    fn convert(&mut self, how: Conversion, value: Value, to: TypeId) -> Value {
        let op = match how {
            Conversion::Truncate | Conversion::ZeroExtend | Conversion::FloatResize => {
                return self.b.resize(value, to);
            }
            Conversion::SignExtend => CastOp::SExt,
            Conversion::FloatToSigned => CastOp::FPToSI,
            Conversion::FloatToUnsigned => CastOp::FPToUI,
            Conversion::SignedToFloat => CastOp::SIToFP,
            Conversion::UnsignedToFloat => CastOp::UIToFP,
            Conversion::Bitcast => CastOp::Bitcast,
        };
        self.b.cast(op, value, to)
    }

    fn dot(&mut self, operands: &[view::Value]) -> Value {
        let (left, right) = (self.components(operands[0]), self.components(operands[1]));
        let op = match left.len() {
            2 => DxOp::Dot2,
            3 => DxOp::Dot3,
            4 => DxOp::Dot4,
            _ => {
                let first = self.b.binary(BinaryOp::FMul, left[0], right[0]);
                let rest = left[1..].iter().zip(&right[1..]);
                return rest.fold(first, |sum, (&a, &b)| self.b.dx_alike(DxOp::FMad, &[a, b, sum]));
            }
        };
        self.b.dx_alike(op, &[left, right].concat())
    }

    fn math(&mut self, op: MathOp, x: &[Value]) -> Value {
        use MathOp::*;
        let ty = self.b.ty(x[0]);
        let dx = math_operation(op);
        match op {
            FAbs | Saturate | FMin | FMax | FMad | Fma => self.b.dx_alike(dx, x),
            // The rest have no overload for doubles, which DXC computes in single precision.
            IsNan | IsInf => {
                let tested = if ty == TypeId::F16 && self.has_model(9) { ty } else { TypeId::F32 };
                let value = self.b.resize(x[0], tested);
                self.b.dx(dx, tested, TypeId::I1, &[value])
            }
            _ if ty == TypeId::F64 => {
                let narrow = self.b.resize(x[0], TypeId::F32);
                let result = self.math(op, &[narrow]);
                self.b.resize(result, ty)
            }
            CountBits | FirstBitLow => self.b.dx(dx, ty, TypeId::I32, x),
            FirstBitHigh | FirstBitHighSigned => {
                let from_top = self.b.dx(dx, ty, TypeId::I32, x);
                let (top, none) = (self.b.i32(ty.bits() - 1), self.b.i32(u32::MAX));
                let from_bottom = self.b.binary(BinaryOp::Sub, top, from_top);
                let is_none = self.b.compare(Predicate::EQ, from_top, none);
                self.b.select(is_none, none, from_bottom)
            }
            F16ToF32 => self.b.dx(dx, TypeId::VOID, TypeId::F32, x),
            F32ToF16 => self.b.dx(dx, TypeId::VOID, TypeId::I32, x),
            MakeDouble => self.join_64(x[0], x[1], TypeId::F64),
            _ => self.b.dx_alike(dx, x),
        }
    }

    /// The low and high words of a 64-bit scalar.
    pub(super) fn split_64(&mut self, value: Value) -> [Value; 2] {
        if self.b.ty(value) == TypeId::F64 && self.b.bits(value).is_none() {
            let pair = self.b.dx_struct("splitdouble", &[TypeId::I32; 2]);
            let pair = self.b.dx(DxOp::SplitDouble, TypeId::F64, pair, &[value]);
            return [0, 1].map(|index| self.b.extract(pair, index));
        }
        let low = self.b.cast(CastOp::Bitcast, value, TypeId::I64);
        let high = self.b.binary_with(BinaryOp::LShr, low, 32);
        [low, high].map(|word| self.b.resize(word, TypeId::I32))
    }

    pub(super) fn join_64(&mut self, low: Value, high: Value, ty: TypeId) -> Value {
        if ty == TypeId::F64 {
            return self.b.dx(DxOp::MakeDouble, ty, ty, &[low, high]);
        }
        let [low, high] = [low, high].map(|word| self.b.resize(word, ty));
        let high = self.b.binary_with(BinaryOp::Shl, high, 32);
        self.b.binary(BinaryOp::Or, low, high)
    }

    fn packed(&mut self, op: PackedOp, operands: &[view::Value], result: TypeId) -> Components {
        let mut x = self.flattened(operands);
        let value = match op {
            PackedOp::Mad { signed } => {
                let op = if signed { DxOp::IMad } else { DxOp::UMad };
                return self.map(operands, |l, x| l.b.dx_alike(op, x));
            }
            PackedOp::Msad => return self.map(operands, |l, x| l.b.dx_alike(DxOp::Msad, x)),
            PackedOp::Dot2Add | PackedOp::Dot4Add { .. } => {
                x.rotate_right(1);
                let op = match op {
                    PackedOp::Dot4Add { signed: true } => DxOp::Dot4AddI8Packed,
                    PackedOp::Dot4Add { signed: false } => DxOp::Dot4AddU8Packed,
                    _ => DxOp::Dot2AddHalf,
                };
                self.b.dx_alike(op, &x)
            }
            PackedOp::Pack | PackedOp::PackClamp { .. } => {
                let mode = match op {
                    PackedOp::PackClamp { signed } => 1 + u8::from(signed),
                    _ => 0,
                };
                let overload = self.b.ty(x[0]);
                x.insert(0, self.b.i8(mode));
                self.b.dx(DxOp::Pack4x8, overload, TypeId::I32, &x)
            }
            PackedOp::Unpack { signed } => {
                let four = self.b.dx_struct(&format!("four{}", result.suffix()), &[result; 4]);
                let mode = self.b.i8(signed.into());
                let four = self.b.dx(DxOp::Unpack4x8, result, four, &[mode, x[0]]);
                return self.unpack(four, 4);
            }
        };
        [value][..].into()
    }
}

fn math_operation(op: MathOp) -> DxOp {
    use MathOp::*;
    match op {
        FAbs => DxOp::FAbs,
        FMin => DxOp::FMin,
        FMax => DxOp::FMax,
        SMin => DxOp::IMin,
        SMax => DxOp::IMax,
        UMin => DxOp::UMin,
        UMax => DxOp::UMax,
        Saturate => DxOp::Saturate,
        Floor => DxOp::RoundDown,
        Ceil => DxOp::RoundUp,
        Trunc => DxOp::RoundToZero,
        RoundEven => DxOp::RoundNearestEven,
        Frac => DxOp::Frc,
        Sqrt => DxOp::Sqrt,
        Rsqrt => DxOp::Rsqrt,
        Exp2 => DxOp::Exp,
        Log2 => DxOp::Log,
        Sin => DxOp::Sin,
        Cos => DxOp::Cos,
        Tan => DxOp::Tan,
        Asin => DxOp::Asin,
        Acos => DxOp::Acos,
        Atan => DxOp::Atan,
        Sinh => DxOp::Hsin,
        Cosh => DxOp::Hcos,
        Tanh => DxOp::Htan,
        FMad => DxOp::FMad,
        Fma => DxOp::Fma,
        Dot => DxOp::Dot4,
        IsNan => DxOp::IsNaN,
        IsInf => DxOp::IsInf,
        CountBits => DxOp::Countbits,
        FirstBitLow => DxOp::FirstbitLo,
        FirstBitHigh => DxOp::FirstbitHi,
        FirstBitHighSigned => DxOp::FirstbitSHi,
        ReverseBits => DxOp::Bfrev,
        F16ToF32 => DxOp::LegacyF16ToF32,
        F32ToF16 => DxOp::LegacyF32ToF16,
        MakeDouble => DxOp::MakeDouble,
        SplitDouble => DxOp::SplitDouble,
    }
}

fn predicate(comparison: Comparison) -> Predicate {
    use Comparison::*;
    let (less, equal, greater) = (Predicate::LESS, Predicate::EQUAL, Predicate::GREATER);
    let outcomes = match comparison {
        Eq | FOEq | FUEq => equal,
        Ne | FONe | FUNe => less | greater,
        ULt | SLt | FOLt | FULt => less,
        ULe | SLe | FOLe | FULe => less | equal,
        UGt | SGt | FOGt | FUGt => greater,
        UGe | SGe | FOGe | FUGe => greater | equal,
    };
    match comparison {
        Eq | Ne | ULt | ULe | UGt | UGe => Predicate::new(Domain::Unsigned, outcomes),
        SLt | SLe | SGt | SGe => Predicate::new(Domain::Signed, outcomes),
        FOEq | FONe | FOLt | FOLe | FOGt | FOGe => Predicate::new(Domain::Float, outcomes),
        _ => Predicate::new(Domain::Float, outcomes | Predicate::UNORDERED),
    }
}
