//! Rewrites of single operations that pay on every target.

use super::builder::{Bits, Builder, from_float, to_float};
use crate::view::{BinaryOp, Comparison, MathOp, Op, Scalar, Type, Value};

impl Builder<'_> {
    /// What a `Bool` is the negation of.
    pub fn negated(&self, value: Value) -> Option<Value> {
        match self.op(value)? {
            (Op::Binary(BinaryOp::Xor), &[operand, ones]) if self.is_true(ones) => Some(operand),
            _ => None,
        }
    }

    fn is_true(&self, value: Value) -> bool {
        self.ty(value).scalar() == Scalar::Bool && self.uniform_bits(value) == Some(1)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        let is_commutative = matches!(op, Add | Mul | And | Or | Xor | FAdd | FMul);
        if is_commutative && self.bits(left).is_some() && self.bits(right).is_none() {
            return self.binary(op, right, left);
        }
        self.simplified(op, left, right)
            .unwrap_or_else(|| self.pure(Op::Binary(op), self.ty(left), &[left, right]))
    }

    fn simplified(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::*;
        let ty = self.ty(left);
        let power_of_two = self.uniform_bits(right).filter(|bits| bits.is_power_of_two());
        let (op, left, right) = match (op, self.op(left), self.op(right)) {
            (Xor, Some((Op::Compare(comparison), &[a, b])), _) if self.is_true(right) => {
                self.precise = self.values[left].precise;
                return Some(self.pure(Op::Compare(inverse(comparison)), ty, &[a, b]));
            }
            (UDiv, ..) => (LShr, left, self.filled(ty, power_of_two?.ilog2().into())),
            (URem, ..) => (And, left, self.filled(ty, power_of_two? - 1)),
            (FAdd, _, Some((Op::FNegate, &[negated]))) => (FSub, left, negated),
            (FSub, _, Some((Op::FNegate, &[negated]))) => (FAdd, left, negated),
            (FAdd, Some((Op::FNegate, &[negated])), _) => (FSub, right, negated),
            (FDiv, ..) if !self.precise => {
                (FMul, left, self.fold_floats(right, right, |divisor, _| divisor.recip())?)
            }
            (Add, Some((Op::Binary(Add), &[inner, first])), _) => {
                (op, inner, self.fold_ints(first, right, u64::wrapping_add)?)
            }
            (Mul, Some((Op::Binary(Mul), &[inner, first])), _) => {
                (op, inner, self.fold_ints(first, right, u64::wrapping_mul)?)
            }
            (And, Some((Op::Binary(And), &[inner, first])), _) => {
                (op, inner, self.fold_ints(first, right, |a, b| a & b)?)
            }
            (FMul, Some((Op::Binary(FMul), &[inner, first])), _)
                if !self.precise && !self.values[left].precise =>
            {
                (op, inner, self.fold_floats(first, right, |a, b| a * b)?)
            }
            _ => return None,
        };
        Some(self.binary(op, left, right))
    }

    fn fold_ints(&mut self, a: Value, b: Value, apply: impl Fn(u64, u64) -> u64) -> Option<Value> {
        let mask = u64::MAX >> (64 - self.ty(a).scalar().bits());
        let bits =
            self.bits(a)?.iter().zip(self.bits(b)?).map(|(&a, &b)| apply(a, b) & mask).collect();
        Some(self.constant(self.ty(a), bits))
    }

    /// There is no result if it would overflow or lose precision in the type.
    fn fold_floats(
        &mut self,
        a: Value,
        b: Value,
        apply: impl Fn(f64, f64) -> f64,
    ) -> Option<Value> {
        let scalar = self.ty(a).scalar();
        let least_normal = if scalar == Scalar::F16 {
            half::f16::MIN_POSITIVE.to_f64()
        } else {
            f32::MIN_POSITIVE.into()
        };
        let fold = |(&a, &b): (&u64, &u64)| {
            let bits = from_float(scalar, apply(to_float(scalar, a), to_float(scalar, b)));
            (least_normal..f64::INFINITY).contains(&to_float(scalar, bits).abs()).then_some(bits)
        };
        let bits: Bits =
            self.bits(a)?.iter().zip(self.bits(b)?).map(fold).collect::<Option<_>>()?;
        Some(self.constant(self.ty(a), bits))
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let ty = self.ty(then);
        if let Some(condition) = self.negated(condition) {
            return self.select(condition, otherwise, then);
        }
        match (self.uniform_bits(then), self.uniform_bits(otherwise)) {
            (Some(1), _) if ty == self.ty(condition) => {
                self.binary(BinaryOp::Or, condition, otherwise)
            }
            (_, Some(0)) if ty == self.ty(condition) => self.binary(BinaryOp::And, condition, then),
            _ => self.pure(Op::Select, ty, &[condition, then, otherwise]),
        }
    }

    /// A square is a product, which unlike the general form is right for a negative base.
    pub fn square(&mut self, base: Value, exponent: Value) -> Option<Value> {
        let two = from_float(self.ty(base).scalar(), 2.0);
        (self.uniform_bits(exponent) == Some(two)).then(|| self.binary(BinaryOp::FMul, base, base))
    }

    pub fn power(&mut self, base: Value, exponent: Value, ty: Type) -> Value {
        let logarithm = self.pure(Op::Math(MathOp::Log2), ty, &[base]);
        let scaled = self.binary(BinaryOp::FMul, logarithm, exponent);
        self.pure(Op::Math(MathOp::Exp2), ty, &[scaled])
    }
}

fn inverse(comparison: Comparison) -> Comparison {
    use Comparison::*;
    const OPPOSITES: [[Comparison; 2]; 11] = [
        [Eq, Ne],
        [ULt, UGe],
        [ULe, UGt],
        [SLt, SGe],
        [SLe, SGt],
        [FOEq, FUNe],
        [FONe, FUEq],
        [FOLt, FUGe],
        [FOLe, FUGt],
        [FOGt, FULe],
        [FOGe, FULt],
    ];
    let opposite = |&[a, b]: &[Comparison; 2]| {
        if comparison == a { Some(b) } else { (comparison == b).then_some(a) }
    };
    OPPOSITES.iter().find_map(opposite).expect("every comparison has an opposite")
}
