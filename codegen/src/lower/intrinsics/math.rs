//! Mathematical functions that work component by component.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI};

use hlslc_frontend::program::{Expr, ExprId, Math, Scalar};

use crate::emit::Values;
use crate::llvm::{Opcode, Value};
use crate::lower::Lowerer;
use crate::lower::types::Numeric;
use crate::view::{self, GeometricOp, MathOp, Op, PackedOp};

impl Lowerer<'_> {
    pub(super) fn math(&mut self, math: Math, arguments: &[ExprId], call: &Expr) -> Value {
        if let Math::Frexp | Math::Modf | Math::SinCos | Math::SplitDouble = math {
            return self.math_with_outputs(math, arguments, call);
        }
        let operands = self.operands(arguments, call);
        let (scalar, result) = (self.numeric_at(arguments[0]).scalar, self.scalar_of(call.ty));
        if let Some(value) = self.linear_algebra(math, arguments, &operands, call.ty) {
            return value;
        }
        self.ir.map_rows(&operands, |row| {
            (self.bit_function(math, scalar, result, row))
                .or_else(|| self.one_instruction(math, scalar, row))
                .unwrap_or_else(|| self.expand(math, scalar, row))
        })
    }

    fn one_instruction(&self, math: Math, scalar: Scalar, operands: &[Value]) -> Option<Value> {
        let (is_float, is_signed) = (scalar.is_float(), scalar.is_signed_int());
        let pick = |options: [Op; 3]| {
            options[if is_float {
                0
            } else if is_signed {
                1
            } else {
                2
            }]
        };
        let (plain, geometric) = (Op::Math, Op::Geometric);
        let op = match math {
            Math::Abs if is_float => plain(MathOp::FAbs),
            Math::Acos => plain(MathOp::Acos),
            Math::Asin => plain(MathOp::Asin),
            Math::Atan => plain(MathOp::Atan),
            Math::Ceil => plain(MathOp::Ceil),
            Math::Cos => plain(MathOp::Cos),
            Math::Cosh => plain(MathOp::Cosh),
            Math::Exp2 => plain(MathOp::Exp2),
            Math::Floor => plain(MathOp::Floor),
            Math::Fma => plain(MathOp::Fma),
            Math::Frac => plain(MathOp::Frac),
            Math::Log2 => plain(MathOp::Log2),
            Math::Max => pick([MathOp::FMax, MathOp::SMax, MathOp::UMax].map(plain)),
            Math::Min => pick([MathOp::FMin, MathOp::SMin, MathOp::UMin].map(plain)),
            Math::Round => plain(MathOp::RoundEven),
            Math::Rsqrt => plain(MathOp::Rsqrt),
            Math::Saturate => plain(MathOp::Saturate),
            Math::Sin => plain(MathOp::Sin),
            Math::Sinh => plain(MathOp::Sinh),
            Math::Sqrt => plain(MathOp::Sqrt),
            Math::Tan => plain(MathOp::Tan),
            Math::Tanh => plain(MathOp::Tanh),
            Math::Trunc => plain(MathOp::Trunc),
            // Whether it is a square shows only after inlining, so it is expanded later.
            Math::Pow => geometric(GeometricOp::Pow),
            _ if !self.target.has_geometric_ops => return None,
            Math::Abs if is_signed => geometric(GeometricOp::SAbs),
            Math::Atan2 => geometric(GeometricOp::Atan2),
            Math::Clamp => {
                pick([GeometricOp::FClamp, GeometricOp::SClamp, GeometricOp::UClamp].map(geometric))
            }
            Math::Exp => geometric(GeometricOp::Exp),
            Math::Lerp => geometric(GeometricOp::Lerp),
            Math::Log => geometric(GeometricOp::Log),
            Math::SmoothStep => geometric(GeometricOp::SmoothStep),
            Math::Step => geometric(GeometricOp::Step),
            _ => return None,
        };
        Some(self.ir.op(op, operands[0].ty(), operands))
    }

    /// A function that is sure to work component by component.
    pub(super) fn apply(&self, math: Math, scalar: Scalar, operands: &[Value]) -> Value {
        self.one_instruction(math, scalar, operands)
            .unwrap_or_else(|| self.expand(math, scalar, operands))
    }

    fn expand(&self, math: Math, scalar: Scalar, operands: &[Value]) -> Value {
        let ir = self.ir;
        let apply = |math, operands: &[Value]| self.apply(math, scalar, operands);
        let constant = |number| operands[0].ty().float(number);
        let test = |op| ir.math_as(op, view::Scalar::Bool, operands[0]);
        match (math, operands) {
            (Math::Abs, &[x]) if scalar.is_signed_int() => apply(Math::Max, &[x, ir.negate(x)]),
            (Math::Abs, &[x]) => x,
            (Math::Atan2, &[y, x]) => self.atan2(y, x),
            (Math::Clamp, &[x, low, high]) => {
                apply(Math::Min, &[apply(Math::Max, &[x, low]), high])
            }
            (Math::Degrees, &[x]) => ir.scale(x, 180.0 / PI),
            (Math::Exp, &[x]) => apply(Math::Exp2, &[ir.scale(x, LOG2_E)]),
            (Math::Fmod, &[x, y]) => ir.binary(Opcode::LLVMFRem, x, y),
            (Math::IsFinite, _) => ir.not(ir.or(test(MathOp::IsNan), test(MathOp::IsInf))),
            (Math::IsInf, _) => test(MathOp::IsInf),
            (Math::IsNan, _) => test(MathOp::IsNan),
            (Math::IsNormal, &[x]) => self.is_normal(x, scalar),
            (Math::Ldexp, &[x, exponent]) => ir.mul(x, apply(Math::Exp2, &[exponent])),
            (Math::Lerp, &[from, to, t]) => ir.add(from, ir.mul(t, ir.sub(to, from))),
            (Math::Log, &[x]) => ir.scale(apply(Math::Log2, &[x]), LN_2),
            (Math::Log10, &[x]) => ir.scale(apply(Math::Log2, &[x]), LOG10_2),
            (Math::Mad, &[a, b, c]) => self.multiply_add(scalar, a, b, c),
            (Math::Radians, &[x]) => ir.scale(x, PI / 180.0),
            (Math::Rcp, &[x]) => ir.fdiv(constant(1.0), x),
            (Math::Sign, &[x]) => self.sign(x, scalar),
            (Math::SmoothStep, &[low, high, x]) => {
                let t = apply(Math::Saturate, &[ir.fdiv(ir.sub(x, low), ir.sub(high, low))]);
                ir.mul(ir.mul(t, t), ir.sub(constant(3.0), ir.scale(t, 2.0)))
            }
            (Math::Step, &[edge, x]) => ir.select(ir.less(x, edge), constant(0.0), constant(1.0)),
            _ => unreachable!("{math:?} does not take {} vectors", operands.len()),
        }
    }

    pub(super) fn multiply_add(&self, scalar: Scalar, a: Value, b: Value, c: Value) -> Value {
        let ir = self.ir;
        if scalar.is_float() {
            ir.math(MathOp::FMad, &[a, b, c])
        } else if self.target.has_packed_ops && !(a.is_constant() && b.is_constant()) {
            ir.op(Op::Packed(PackedOp::Mad { signed: scalar.is_signed_int() }), a.ty(), &[a, b, c])
        } else {
            ir.add(ir.mul(a, b), c)
        }
    }

    fn atan2(&self, y: Value, x: Value) -> Value {
        let ir = self.ir;
        let with_sign_of_y =
            |size: f64| ir.select(ir.is_negative(y), y.ty().float(-size), y.ty().float(size));
        let angle = ir.math(MathOp::Atan, &[ir.fdiv(y, x)]);
        let turned = ir.select(ir.is_negative(x), ir.add(angle, with_sign_of_y(PI)), angle);
        ir.select(ir.equal(x, x.ty().zero()), with_sign_of_y(FRAC_PI_2), turned)
    }

    fn sign(&self, x: Value, scalar: Scalar) -> Value {
        let ir = self.ir;
        let count = |condition| ir.resize(condition, view::Scalar::I32, false);
        if !scalar.is_float() && !scalar.is_signed_int() {
            count(ir.is_nonzero(x))
        } else if self.target.has_geometric_ops {
            let op = if scalar.is_float() { GeometricOp::FSign } else { GeometricOp::SSign };
            self.convert_components(ir.geometric(op, x.ty(), &[x]), scalar, Scalar::Int)
        } else {
            ir.sub(count(ir.less(x.ty().zero(), x)), count(ir.is_negative(x)))
        }
    }

    fn is_normal(&self, x: Value, scalar: Scalar) -> Value {
        let ir = self.ir;
        let exponent = match scalar {
            Scalar::Float16 => ir.mask(ir.bitcast(x, view::Scalar::I16), 0x7c00),
            _ => ir.mask(
                ir.bitcast(self.convert_components(x, scalar, Scalar::Float), view::Scalar::I32),
                0x7f80_0000,
            ),
        };
        let full = exponent.ty().int(if scalar == Scalar::Float16 { 0x7c00 } else { 0x7f80_0000 });
        ir.and(ir.is_nonzero(exponent), ir.not(ir.equal(exponent, full)))
    }

    fn math_with_outputs(&mut self, math: Math, arguments: &[ExprId], call: &Expr) -> Value {
        let (ir, numeric) = (self.ir, self.numeric_at(arguments[0]));
        let x = self.operands(&arguments[..1], call);
        let each = |op| ir.map_rows(&x, |row| ir.math(op, row));
        let (result, outputs, scalar) = match math {
            Math::SinCos => (
                ir.nothing(),
                Values::from_slice(&[each(MathOp::Sin), each(MathOp::Cos)]),
                numeric.scalar,
            ),
            Math::Modf => {
                let whole = each(MathOp::Trunc);
                let fraction = ir.map_rows(&[x[0], whole], |row| ir.sub(row[0], row[1]));
                (fraction, Values::from_slice(&[whole]), numeric.scalar)
            }
            Math::Frexp => {
                let x = [self.convert_components(x[0], numeric.scalar, Scalar::Float)];
                let [mantissa, exponent] =
                    [0, 1].map(|part| ir.map_rows(&x, |row| self.frexp(row[0])[part]));
                (
                    self.convert_components(mantissa, Scalar::Float, numeric.scalar),
                    Values::from_slice(&[exponent]),
                    Scalar::Int,
                )
            }
            _ => {
                let split = |double: &[Value]| {
                    ir.op(Op::Math(MathOp::SplitDouble), ir.i32().vector(2), double)
                };
                let half = |part| ir.map_components(&x, |double| ir.part(split(double), part));
                (ir.nothing(), (0..2).map(half).collect(), Scalar::Uint)
            }
        };
        for (&argument, value) in arguments[1..].iter().zip(outputs) {
            self.output_to(argument, value, Numeric { scalar, ..numeric });
        }
        result
    }

    /// The mantissa, from a half up to one, and the exponent. Both are zero for zero.
    fn frexp(&self, x: Value) -> [Value; 2] {
        let ir = self.ir;
        let (bits, is_nonzero) = (ir.bitcast(x, view::Scalar::I32), ir.is_nonzero(x));
        let exponent = ir.sub(ir.mask(ir.shift_right(bits, 23, false), 0xff), bits.ty().int(126));
        let mantissa = ir.or(ir.mask(bits, 0x807f_ffff), bits.ty().int(0x3f00_0000));
        [ir.bitcast(mantissa, view::Scalar::F32), exponent]
            .map(|part| ir.select(is_nonzero, part, part.ty().zero()))
    }
}
