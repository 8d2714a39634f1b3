//! Arithmetic, with Direct3D's results where LLVM's would be undefined or would trap.

use hlslc_codegen::llvm::{FloatPredicate, IntPredicate, Opcode, Value};
use hlslc_codegen::view::{self, BinaryOp, Comparison, Conversion, MathOp, Op, Scalar, Type};
use hlslc_frontend::options::Denormals;

use super::ir::{Components, scalar_of};
use super::{Device, Emitter, elementary, one};

impl Emitter<'_> {
    pub(super) fn arithmetic(&self, op: Op, operands: &[view::Value], ty: Type) -> Components {
        let (ir, to) = (&self.ir, ty.scalar());
        match op {
            Op::Binary(op) => self.map(operands, |x| self.binary(op, x[0], x[1])),
            Op::Compare(comparison) => self.map(operands, |x| self.compare(comparison, x[0], x[1])),
            Op::Convert(conversion) => self.map(operands, |x| self.convert(conversion, x[0], to)),
            Op::FNegate => self.map(operands, |x| ir.builder.float_negate(x[0])),
            Op::Select => self.map(operands, |x| ir.select(x[0], x[1], x[2])),
            Op::ExtractDynamic => {
                one(self.choose(&self.components(operands[0]), self.scalar(operands[1])))
            }
            Op::InsertDynamic => {
                let (new, index) = (self.scalar(operands[1]), self.scalar(operands[2]));
                let replace = |(old, at)| ir.select(ir.equal(index, index.ty().int(at)), new, old);
                self.components(operands[0]).into_iter().zip(0..).map(replace).collect()
            }
            Op::Math(MathOp::Dot) => {
                let products = self.map(operands, |x| ir.fmul(x[0], x[1]));
                products
                    .into_iter()
                    .reduce(|sum, product| ir.fadd(sum, product))
                    .into_iter()
                    .collect()
            }
            Op::Math(MathOp::SplitDouble) => ir.words(self.scalar(operands[0])),
            Op::Math(op) => self.map(operands, |x| self.math(op, x)),
            _ => unreachable!("{op:?} is not arithmetic"),
        }
    }

    /// The choice at an index, or zero.
    pub(super) fn choose(&self, choices: &[Value], index: Value) -> Value {
        let ir = &self.ir;
        let consider =
            |chosen, (&choice, at)| ir.select(ir.equal(index, index.ty().int(at)), choice, chosen);
        choices.iter().zip(0..).fold(choices[0].ty().zero(), consider)
    }

    fn binary(&self, op: BinaryOp, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        let opcode = match op {
            Add => Opcode::LLVMAdd,
            Sub => Opcode::LLVMSub,
            Mul => Opcode::LLVMMul,
            UDiv => return self.divide(Opcode::LLVMUDiv, left, right),
            SDiv => return self.divide(Opcode::LLVMSDiv, left, right),
            URem => return self.divide(Opcode::LLVMURem, left, right),
            SRem => return self.divide(Opcode::LLVMSRem, left, right),
            Shl => Opcode::LLVMShl,
            LShr => Opcode::LLVMLShr,
            AShr => Opcode::LLVMAShr,
            And => Opcode::LLVMAnd,
            Or => Opcode::LLVMOr,
            Xor => Opcode::LLVMXor,
            FAdd => Opcode::LLVMFAdd,
            FSub => Opcode::LLVMFSub,
            FMul => Opcode::LLVMFMul,
            FDiv => Opcode::LLVMFDiv,
            FRem => Opcode::LLVMFRem,
        };
        self.ir.binary(opcode, left, right)
    }

    /// Division by zero gives all ones, and the least integer divided by -1 wraps.
    fn divide(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        let (ir, scalar) = (&self.ir, scalar_of(left));
        let (ty, is_signed) =
            (ir.ty(scalar), matches!(opcode, Opcode::LLVMSDiv | Opcode::LLVMSRem));
        if right.is_constant() && right.as_signed().is_some_and(|divisor| divisor > 0) {
            return ir.binary(opcode, left, right);
        }
        let is_zero = ir.equal(right, ty.zero());
        let mut traps = is_zero;
        if is_signed {
            let is_least = ir.equal(left, ty.int((1u64 << (scalar.bits() - 1)) as i64));
            traps = ir.or(traps, ir.and(is_least, ir.equal(right, ty.int(-1))));
        }
        let right = ir.select(traps, ty.int(1), right);
        let varies = left.ty().is_vector() || right.ty().is_vector();
        if !varies || scalar == Scalar::I64 {
            return ir.select(is_zero, ty.int(-1), ir.binary(opcode, left, right));
        }
        // No vector unit divides integers, but a quotient of doubles truncates to the exact one.
        let (widen, narrow) = match is_signed {
            true => (Opcode::LLVMSIToFP, Opcode::LLVMFPToSI),
            false => (Opcode::LLVMUIToFP, Opcode::LLVMFPToUI),
        };
        let [dividend, divisor] =
            [left, right].map(|value| ir.cast(widen, value, ir.ty(Scalar::F64)));
        let quotient = ir.cast(narrow, ir.fdiv(dividend, divisor), ty);
        let result = match opcode {
            Opcode::LLVMUDiv | Opcode::LLVMSDiv => quotient,
            _ => ir.sub(left, ir.mul(quotient, right)),
        };
        ir.select(is_zero, ty.int(-1), result)
    }

    fn compare(&self, comparison: Comparison, left: Value, right: Value) -> Value {
        use Comparison::*;
        use FloatPredicate::*;
        use IntPredicate::*;
        let ints = |predicate| self.ir.compare(predicate, left, right);
        let floats = |predicate| self.ir.compare_floats(predicate, left, right);
        match comparison {
            Eq => ints(LLVMIntEQ),
            Ne => ints(LLVMIntNE),
            ULt => ints(LLVMIntULT),
            ULe => ints(LLVMIntULE),
            UGt => ints(LLVMIntUGT),
            UGe => ints(LLVMIntUGE),
            SLt => ints(LLVMIntSLT),
            SLe => ints(LLVMIntSLE),
            SGt => ints(LLVMIntSGT),
            SGe => ints(LLVMIntSGE),
            FOEq => floats(LLVMRealOEQ),
            FONe => floats(LLVMRealONE),
            FOLt => floats(LLVMRealOLT),
            FOLe => floats(LLVMRealOLE),
            FOGt => floats(LLVMRealOGT),
            FOGe => floats(LLVMRealOGE),
            FUEq => floats(LLVMRealUEQ),
            FUNe => floats(LLVMRealUNE),
            FULt => floats(LLVMRealULT),
            FULe => floats(LLVMRealULE),
            FUGt => floats(LLVMRealUGT),
            FUGe => floats(LLVMRealUGE),
        }
    }

    fn convert(&self, conversion: Conversion, value: Value, to: Scalar) -> Value {
        let opcode = match conversion {
            Conversion::FloatResize => return self.ir.resize_float(value, to),
            Conversion::FloatToSigned => return self.to_integer(value, to, true),
            Conversion::FloatToUnsigned => return self.to_integer(value, to, false),
            Conversion::Truncate => Opcode::LLVMTrunc,
            Conversion::ZeroExtend => Opcode::LLVMZExt,
            Conversion::SignExtend => Opcode::LLVMSExt,
            Conversion::SignedToFloat => Opcode::LLVMSIToFP,
            Conversion::UnsignedToFloat => Opcode::LLVMUIToFP,
            Conversion::Bitcast => Opcode::LLVMBitCast,
        };
        self.ir.cast(opcode, value, self.ir.ty(to))
    }

    /// Saturates, and gives zero for a NaN. LLVM's intrinsic for that goes lane by lane.
    fn to_integer(&self, value: Value, to: Scalar, is_signed: bool) -> Value {
        let ir = &self.ir;
        let value = if scalar_of(value) == Scalar::F16 {
            ir.resize_float(value, Scalar::F32)
        } else {
            value
        };
        let (float, ty, bits) = (value.ty(), ir.ty(to), to.bits() - u32::from(is_signed));
        let limit = f64::from(bits).exp2();
        let is_large = ir.compare_floats(FloatPredicate::LLVMRealOGE, value, float.float(limit));
        let (opcode, least) =
            if is_signed { (Opcode::LLVMFPToSI, -limit) } else { (Opcode::LLVMFPToUI, 0.0) };
        let raised = ir.select(ir.less(value, float.float(least)), float.float(least), value);
        let inside = ir.select(ir.less(raised, float.float(limit)), raised, float.zero());
        ir.select(is_large, ty.int((u64::MAX >> (64 - bits)) as i64), ir.cast(opcode, inside, ty))
    }

    pub(super) fn is_infinite(&self, value: Value) -> Value {
        let magnitude = self.ir.intrinsic("llvm.fabs", &[value]);
        self.ir.compare_floats(
            FloatPredicate::LLVMRealOEQ,
            magnitude,
            value.ty().float(f64::INFINITY),
        )
    }

    pub(super) fn is_nan(&self, value: Value) -> Value {
        self.ir.compare_floats(FloatPredicate::LLVMRealUNO, value, value)
    }

    fn math(&self, op: MathOp, operands: &[Value]) -> Value {
        use MathOp::*;
        let (ir, x) = (&self.ir, operands[0]);
        let (ty, bits) = (x.ty(), scalar_of(x).bits());
        let call = |name| ir.intrinsic(name, operands);
        let highest_bit = |x| {
            let above = ir.resize(ir.count_zeros("llvm.ctlz", x), bits, 32);
            ir.sub(ir.int(bits - 1), above)
        };
        match op {
            FAbs => call("llvm.fabs"),
            FMin => call("llvm.minnum"),
            FMax => call("llvm.maxnum"),
            SMin => call("llvm.smin"),
            SMax => call("llvm.smax"),
            UMin => call("llvm.umin"),
            UMax => call("llvm.umax"),
            Floor => call("llvm.floor"),
            Ceil => call("llvm.ceil"),
            Trunc => call("llvm.trunc"),
            RoundEven => call("llvm.roundeven"),
            Sqrt => call("llvm.sqrt"),
            Fma => call("llvm.fma"),
            ReverseBits => call("llvm.bitreverse"),
            FMad => ir.fadd(ir.fmul(x, operands[1]), operands[2]),
            Saturate => {
                let raised = ir.select(ir.less(ty.zero(), x), x, ty.zero());
                ir.select(ir.less(raised, ty.float(1.0)), raised, ty.float(1.0))
            }
            Frac => ir.fsub(x, call("llvm.floor")),
            Rsqrt if matches!(self.device, Device::Cuda { .. }) && scalar_of(x) == Scalar::F32 => {
                let flush = if self.shader.denormals == Denormals::Preserve { "" } else { ".ftz" };
                ir.call(&format!("llvm.nvvm.rsqrt.approx{flush}.f"), operands)
            }
            Rsqrt => ir.fdiv(ty.float(1.0), call("llvm.sqrt")),
            Exp2 | Log2 | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh => {
                let result = elementary::evaluate(ir, op, ir.resize_float(x, Scalar::F32));
                ir.resize_float(result, scalar_of(x))
            }
            IsNan => self.is_nan(x),
            IsInf => self.is_infinite(x),
            CountBits => ir.resize(call("llvm.ctpop"), bits, 32),
            FirstBitLow => {
                let position = ir.resize(ir.count_zeros("llvm.cttz", x), bits, 32);
                ir.select(ir.is_nonzero(x), position, ir.int(u32::MAX))
            }
            FirstBitHigh => highest_bit(x),
            FirstBitHighSigned => highest_bit(ir.xor(x, ir.ashr(x, ty.int((bits - 1).into())))),
            F16ToF32 => ir.resize_float(ir.join_words(operands, Scalar::F16), Scalar::F32),
            F32ToF16 => ir.words(ir.resize_float(x, Scalar::F16))[0],
            MakeDouble => ir.join_words(operands, Scalar::F64),
            Dot | SplitDouble => unreachable!("{op:?} does not work by components"),
        }
    }
}
