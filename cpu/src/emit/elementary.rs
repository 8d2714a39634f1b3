//! Elementary functions of floats, as straight-line code that all lanes run at once.
//!
//! Each reduces its argument to where a short Taylor series is exact to a float's precision.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, SQRT_2};

use hlslc_codegen::llvm::{Opcode, Value};
use hlslc_codegen::view::{MathOp, Scalar};

use super::ir::Ir;

const MANTISSA_BITS: u32 = 23;
const EXPONENT_BIAS: u32 = 127;

/// Adding this to a small float leaves it rounded, as an integer, in the low bits of the sum.
const ROUNDING_SHIFT: f32 = (3 << (MANTISSA_BITS - 1)) as f32;

pub fn evaluate(ir: &Ir, op: MathOp, x: Value) -> Value {
    let (functions, one) = (Functions(ir), ir.float(1.0));
    let root = |x| ir.intrinsic("llvm.sqrt", &[x]);
    match op {
        MathOp::Exp2 => functions.exp2(x),
        MathOp::Log2 => functions.log2(x),
        MathOp::Sin => functions.sin(x, 0),
        MathOp::Cos => functions.sin(x, 1),
        MathOp::Tan => ir.fdiv(functions.sin(x, 0), functions.sin(x, 1)),
        MathOp::Atan => functions.atan(x),
        MathOp::Asin => functions.atan(ir.fdiv(x, root(ir.fmul(ir.fsub(one, x), ir.fadd(one, x))))),
        MathOp::Acos => {
            let half = functions.atan(root(ir.fdiv(ir.fsub(one, x), ir.fadd(one, x))));
            ir.fadd(half, half)
        }
        MathOp::Sinh => functions.sinh(x),
        MathOp::Cosh => functions.cosh(x),
        MathOp::Tanh => {
            // Beyond this it is one to the last bit.
            let x = functions.clamp(x, -10.0, 10.0);
            functions.clamp(ir.fdiv(functions.sinh(x), functions.cosh(x)), -1.0, 1.0)
        }
        _ => unreachable!("{op:?} is not an elementary function"),
    }
}

fn factorial(n: i32) -> f64 {
    (1..=n).map(f64::from).product()
}

fn alternating(k: i32) -> f64 {
    (-1f64).powi(k)
}

struct Functions<'a>(&'a Ir);

impl Functions<'_> {
    fn mad(&self, a: Value, b: Value, c: Value) -> Value {
        self.0.intrinsic("llvm.fmuladd", &[a, b, c])
    }

    fn series(&self, x: Value, terms: i32, coefficient: impl Fn(i32) -> f64) -> Value {
        let coefficients = (0..terms).rev().map(|k| self.0.float(coefficient(k)));
        coefficients.reduce(|sum, next| self.mad(sum, x, next)).expect("a series has terms")
    }

    /// `x` times a series in its square.
    fn odd_series(&self, x: Value, terms: i32, coefficient: impl Fn(i32) -> f64) -> Value {
        self.0.fmul(x, self.series(self.0.fmul(x, x), terms, coefficient))
    }

    /// A NaN stays one.
    fn clamp(&self, x: Value, least: f64, most: f64) -> Value {
        let (ir, least, most) = (self.0, self.0.float(least), self.0.float(most));
        let raised = ir.select(ir.less(x, least), least, x);
        ir.select(ir.less(most, raised), most, raised)
    }

    fn bits(&self, x: Value) -> Value {
        self.0.bitcast(x, self.0.ty(Scalar::I32))
    }

    fn float(&self, bits: Value) -> Value {
        self.0.bitcast(bits, self.0.ty(Scalar::F32))
    }

    /// Of a small whole number. Unlike a conversion, it is defined for a NaN.
    fn integer(&self, x: Value) -> Value {
        let ir = self.0;
        ir.sub(
            self.bits(ir.fadd(x, ir.float(ROUNDING_SHIFT.into()))),
            ir.int(ROUNDING_SHIFT.to_bits()),
        )
    }

    fn exp2(&self, x: Value) -> Value {
        let ir = self.0;
        let x = self.clamp(x, -151.0, 129.0);
        let whole = ir.intrinsic("llvm.roundeven", &[x]);
        let fraction = self.series(ir.fsub(x, whole), 8, |k| LN_2.powi(k) / factorial(k));
        // In two steps, because the results at both ends have no exponent of their own.
        let exponent = self.integer(whole);
        let half = ir.ashr(exponent, ir.int(1));
        let power = |exponent| {
            self.float(ir.shl(ir.add(exponent, ir.int(EXPONENT_BIAS)), ir.int(MANTISSA_BITS)))
        };
        ir.fmul(ir.fmul(fraction, power(half)), power(ir.sub(exponent, half)))
    }

    fn log2(&self, x: Value) -> Value {
        let (ir, one) = (self.0, self.0.float(1.0));
        let is_tiny = ir.less(x, ir.float(f32::MIN_POSITIVE.into()));
        let x = ir.select(is_tiny, ir.fmul(x, ir.float(f64::from(MANTISSA_BITS).exp2())), x);
        let above_root = ir.sub(self.bits(x), ir.int((FRAC_1_SQRT_2 as f32).to_bits()));
        let exponent = ir.ashr(above_root, ir.int(MANTISSA_BITS));
        let mantissa = self.float(ir.sub(self.bits(x), ir.shl(exponent, ir.int(MANTISSA_BITS))));
        let ratio = ir.fdiv(ir.fsub(mantissa, one), ir.fadd(mantissa, one));
        let fraction = self.odd_series(ratio, 5, |k| 2.0 * LOG2_E / f64::from(2 * k + 1));
        let exponent = ir.sub(exponent, ir.select(is_tiny, ir.int(MANTISSA_BITS), ir.int(0)));
        let result = ir.fadd(ir.cast(Opcode::LLVMSIToFP, exponent, one.ty()), fraction);

        let zero = ir.float(0.0);
        let result = ir.select(ir.less(zero, x), result, ir.float(f64::NEG_INFINITY));
        let result = ir.select(ir.less(x, ir.float(f64::INFINITY)), result, x);
        ir.select(ir.less(x, zero), ir.float(f64::NAN), result)
    }

    /// Of `x` plus so many right angles.
    fn sin(&self, x: Value, right_angles: u32) -> Value {
        let ir = self.0;
        let turns = ir.intrinsic("llvm.roundeven", &[ir.fmul(x, ir.float(FRAC_2_PI))]);
        // The first parts of a right angle have few bits, so that their multiples are exact.
        let leading = |rest: f64, bits: i32| (rest * 2f64.powi(bits)).floor() / 2f64.powi(bits);
        let first = leading(FRAC_PI_2, 7);
        let second = leading(FRAC_PI_2 - first, 22);
        let parts = [first, second, FRAC_PI_2 - first - second];
        let rest = parts.into_iter().fold(x, |rest, part| self.mad(turns, ir.float(-part), rest));
        // A huge argument has no phase left, but its result must still lie in range.
        let rest = self.clamp(rest, -1.0, 1.0);

        let sine = self.odd_series(rest, 5, |k| alternating(k) / factorial(2 * k + 1));
        let cosine = self.series(ir.fmul(rest, rest), 6, |k| alternating(k) / factorial(2 * k));
        let quadrant = ir.add(self.integer(turns), ir.int(right_angles));
        let magnitude = ir.select(ir.is_nonzero(ir.and(quadrant, ir.int(1))), cosine, sine);
        self.float(ir.xor(self.bits(magnitude), ir.shl(ir.and(quadrant, ir.int(2)), ir.int(30))))
    }

    fn atan(&self, x: Value) -> Value {
        let (ir, one) = (self.0, self.0.float(1.0));
        let size = ir.intrinsic("llvm.fabs", &[x]);
        // The tangents of one and three eighths of pi.
        let [is_middling, is_steep] =
            [-1.0, 1.0].map(|term| ir.less(ir.float(SQRT_2 + term), size));
        let choose = |flat, middling, steep| {
            ir.select(is_steep, steep, ir.select(is_middling, middling, flat))
        };
        let rise = choose(size, ir.fsub(size, one), ir.float(-1.0));
        let run = choose(one, ir.fadd(size, one), size);
        let start = choose(ir.float(0.0), ir.float(FRAC_PI_4), ir.float(FRAC_PI_2));
        let rest =
            self.odd_series(ir.fdiv(rise, run), 9, |k| alternating(k) / f64::from(2 * k + 1));
        ir.intrinsic("llvm.copysign", &[ir.fadd(start, rest), x])
    }

    /// Half of `e` to the magnitude of `x`, and half of its reciprocal.
    fn half_exponentials(&self, x: Value) -> [Value; 2] {
        let ir = self.0;
        let large =
            self.exp2(self.mad(ir.intrinsic("llvm.fabs", &[x]), ir.float(LOG2_E), ir.float(-1.0)));
        [large, ir.fdiv(ir.float(0.25), large)]
    }

    fn cosh(&self, x: Value) -> Value {
        let [large, small] = self.half_exponentials(x);
        self.0.fadd(large, small)
    }

    fn sinh(&self, x: Value) -> Value {
        let (ir, [large, small]) = (self.0, self.half_exponentials(x));
        // Near zero the difference would cancel.
        let is_near_zero = ir.less(ir.intrinsic("llvm.fabs", &[x]), ir.float(1.0));
        let near = self.odd_series(x, 6, |k| 1.0 / factorial(2 * k + 1));
        ir.select(is_near_zero, near, ir.intrinsic("llvm.copysign", &[ir.fsub(large, small), x]))
    }
}
