//! Evaluates instructions whose operands are all constants.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::ir::{
    BinaryOp, CastOp, Constants, Domain, DxOp, Instruction, Opcode, Predicate, TypeId, Value,
    float_value, mask, sign_extend,
};

/// A scalar constant.
#[derive(Clone, Copy)]
struct Number {
    ty: TypeId,
    bits: u64,
}

impl Number {
    fn signed(self) -> i64 {
        sign_extend(self.ty, self.bits)
    }

    fn float(self) -> f64 {
        float_value(self.ty, self.bits)
    }
}

enum Folded {
    Bits(u64),
    /// Yet to be rounded to the instruction's type.
    Float(f64),
}

use Folded::{Bits, Float};

pub fn fold(constants: &mut Constants, instruction: &Instruction) -> Option<Value> {
    let number =
        |&value| Some(Number { bits: constants.bits(value)?, ty: constants.get(value)?.ty });
    let operands: SmallVec<[Number; 4]> =
        instruction.operands.iter().map(number).collect::<Option<_>>()?;
    let folded = match (instruction.opcode, &operands[..]) {
        (Opcode::Binary(op), &[left, right]) => binary(op, left, right),
        (Opcode::Compare(predicate), &[left, right]) => Bits(holds(predicate, left, right).into()),
        (Opcode::Cast(op), &[value]) => cast(op, value, instruction.ty),
        (Opcode::Dx { op, .. }, operands) => operation(op, operands)?,
        _ => return None,
    };
    Some(match folded {
        Bits(bits) => constants.scalar(instruction.ty, bits),
        Float(value) => constants.float(instruction.ty, value),
    })
}

fn binary(op: BinaryOp, left: Number, right: Number) -> Folded {
    use BinaryOp::*;
    let (a, b) = (left.bits, right.bits);
    let count = b % u64::from(left.ty.bits());
    match op {
        Add => Bits(a.wrapping_add(b)),
        Sub => Bits(a.wrapping_sub(b)),
        Mul => Bits(a.wrapping_mul(b)),
        UDiv | SDiv | URem | SRem if b == 0 => Bits(u64::MAX),
        UDiv => Bits(a / b),
        URem => Bits(a % b),
        SDiv => Bits(left.signed().wrapping_div(right.signed()) as u64),
        SRem => Bits(left.signed().wrapping_rem(right.signed()) as u64),
        Shl => Bits(a << count),
        LShr => Bits(a >> count),
        AShr => Bits((left.signed() >> count) as u64),
        And => Bits(a & b),
        Or => Bits(a | b),
        Xor => Bits(a ^ b),
        FAdd => Float(left.float() + right.float()),
        FSub => Float(left.float() - right.float()),
        FMul => Float(left.float() * right.float()),
        FDiv => Float(left.float() / right.float()),
        FRem => Float(left.float() % right.float()),
    }
}

fn holds(predicate: Predicate, left: Number, right: Number) -> bool {
    let ordering = match predicate.domain {
        Domain::Float => left.float().partial_cmp(&right.float()),
        Domain::Unsigned => Some(left.bits.cmp(&right.bits)),
        Domain::Signed => Some(left.signed().cmp(&right.signed())),
    };
    let outcome = match ordering {
        Some(Ordering::Less) => Predicate::LESS,
        Some(Ordering::Equal) => Predicate::EQUAL,
        Some(Ordering::Greater) => Predicate::GREATER,
        None => Predicate::UNORDERED,
    };
    predicate.outcomes & outcome != 0
}

/// Conversions from floats saturate, as Direct3D's do.
fn cast(op: CastOp, value: Number, to: TypeId) -> Folded {
    let signed_max = (mask(to) >> 1) as i64;
    match op {
        CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast => Bits(value.bits),
        CastOp::SExt => Bits(value.signed() as u64),
        CastOp::FPToUI => Bits((value.float() as u64).min(mask(to))),
        CastOp::FPToSI => Bits((value.float() as i64).clamp(!signed_max, signed_max) as u64),
        // By way of a double, a 64-bit integer would be rounded twice.
        CastOp::UIToFP if to == TypeId::F32 => Float((value.bits as f32).into()),
        CastOp::SIToFP if to == TypeId::F32 => Float((value.signed() as f32).into()),
        CastOp::UIToFP => Float(value.bits as f64),
        CastOp::SIToFP => Float(value.signed() as f64),
        CastOp::FPTrunc | CastOp::FPExt => Float(value.float()),
        CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast => Bits(value.bits),
    }
}

fn operation(op: DxOp, operands: &[Number]) -> Option<Folded> {
    use DxOp::*;
    Some(match (op, operands) {
        (_, &[value]) => return unary(op, value),
        (FMax, [a, b]) => Float(a.float().max(b.float())),
        (FMin, [a, b]) => Float(a.float().min(b.float())),
        (IMax, [a, b]) => Bits(a.signed().max(b.signed()) as u64),
        (IMin, [a, b]) => Bits(a.signed().min(b.signed()) as u64),
        (UMax, [a, b]) => Bits(a.bits.max(b.bits)),
        (UMin, [a, b]) => Bits(a.bits.min(b.bits)),
        (MakeDouble, [low, high]) => Bits(high.bits << 32 | low.bits),
        (FMad | Fma, [a, b, c]) => Float(a.float().mul_add(b.float(), c.float())),
        (IMad | UMad, [a, b, c]) => Bits(a.bits.wrapping_mul(b.bits).wrapping_add(c.bits)),
        (Dot2 | Dot3 | Dot4, _) => {
            let (left, right) = operands.split_at(operands.len() / 2);
            Float(left.iter().zip(right).map(|(a, b)| a.float() * b.float()).sum())
        }
        _ => return None,
    })
}

fn unary(op: DxOp, value: Number) -> Option<Folded> {
    use DxOp::*;
    let (x, bits) = (value.float(), value.bits);
    let unused_bits = 64 - value.ty.bits();
    let from_top = |bits: u64| match bits {
        0 => Bits(u64::MAX),
        _ => Bits((bits.leading_zeros() - unused_bits).into()),
    };
    Some(match op {
        FAbs => Float(x.abs()),
        Saturate => Float(if x > 0.0 { x.min(1.0) } else { 0.0 }),
        IsNaN => Bits(x.is_nan().into()),
        IsInf => Bits(x.is_infinite().into()),
        Cos => Float(x.cos()),
        Sin => Float(x.sin()),
        Tan => Float(x.tan()),
        Acos => Float(x.acos()),
        Asin => Float(x.asin()),
        Atan => Float(x.atan()),
        Hcos => Float(x.cosh()),
        Hsin => Float(x.sinh()),
        Htan => Float(x.tanh()),
        Exp => Float(x.exp2()),
        Log => Float(x.log2()),
        Frc => Float(x - x.floor()),
        Sqrt => Float(x.sqrt()),
        Rsqrt => Float(x.sqrt().recip()),
        RoundNearestEven => Float(x.round_ties_even()),
        RoundDown => Float(x.floor()),
        RoundUp => Float(x.ceil()),
        RoundToZero => Float(x.trunc()),
        DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY => Float(0.0),
        Bfrev => Bits(bits.reverse_bits() >> unused_bits),
        Countbits => Bits(bits.count_ones().into()),
        FirstbitLo => Bits(if bits == 0 { u64::MAX } else { bits.trailing_zeros().into() }),
        FirstbitHi => from_top(bits),
        FirstbitSHi => from_top(if value.signed() < 0 { !bits & mask(value.ty) } else { bits }),
        LegacyF16ToF32 => Float(float_value(TypeId::F16, bits)),
        // Devices round as they please, so only an exact conversion is known.
        LegacyF32ToF16 => {
            let half = half::f16::from_f64(x);
            return (half.to_f64() == x).then(|| Bits(half.to_bits().into()));
        }
        _ => return None,
    })
}
