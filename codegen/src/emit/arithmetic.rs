//! Arithmetic on scalars and vectors, short enough to write formulas with.

use super::{Callee, Emitter};
use crate::llvm::Opcode::*;
use crate::llvm::{FloatPredicate, IntPredicate, Opcode, Type, Value};
use crate::view::{BinaryOp, GeometricOp, MathOp, Op, Scalar};

fn is_float(value: Value) -> bool {
    value.ty().scalar().is_some_and(Scalar::is_float)
}

impl Emitter {
    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        self.relaxed(self.builder.binary(opcode, left, right))
    }

    pub fn add(&self, left: Value, right: Value) -> Value {
        self.binary(if is_float(left) { LLVMFAdd } else { LLVMAdd }, left, right)
    }

    pub fn sub(&self, left: Value, right: Value) -> Value {
        self.binary(if is_float(left) { LLVMFSub } else { LLVMSub }, left, right)
    }

    pub fn mul(&self, left: Value, right: Value) -> Value {
        self.binary(if is_float(left) { LLVMFMul } else { LLVMMul }, left, right)
    }

    pub fn scale(&self, value: Value, factor: f64) -> Value {
        self.mul(value, value.ty().float(factor))
    }

    pub fn fdiv(&self, left: Value, right: Value) -> Value {
        self.binary(LLVMFDiv, left, right)
    }

    pub fn negate(&self, value: Value) -> Value {
        match is_float(value) {
            true => self.relaxed(self.builder.float_negate(value)),
            false => self.sub(value.ty().zero(), value),
        }
    }

    pub fn and(&self, left: Value, right: Value) -> Value {
        self.binary(LLVMAnd, left, right)
    }

    pub fn or(&self, left: Value, right: Value) -> Value {
        self.binary(LLVMOr, left, right)
    }

    pub fn not(&self, value: Value) -> Value {
        self.binary(LLVMXor, value, value.ty().int(-1))
    }

    pub fn mask(&self, value: Value, bits: i64) -> Value {
        self.and(value, value.ty().int(bits))
    }

    pub fn shift_left(&self, value: Value, count: u32) -> Value {
        self.binary(LLVMShl, value, value.ty().int(count.into()))
    }

    pub fn shift_right(&self, value: Value, count: u32, signed: bool) -> Value {
        self.binary(if signed { LLVMAShr } else { LLVMLShr }, value, value.ty().int(count.into()))
    }

    /// An integer quotient or remainder that is defined for every divisor.
    pub fn divide(&self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.divide_by_constant(op, left, right)
            .unwrap_or_else(|| self.call(Callee::Divide(op), left.ty(), &[left, right]))
    }

    /// LLVM's own division, if no component of the divisor can make it undefined.
    pub fn divide_by_constant(&self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let (opcode, signed) = match op {
            BinaryOp::UDiv => (LLVMUDiv, false),
            BinaryOp::URem => (LLVMURem, false),
            BinaryOp::SDiv => (LLVMSDiv, true),
            _ => (LLVMSRem, true),
        };
        let is_safe =
            |part: &Value| part.as_signed().is_some_and(|n| n != 0 && !(signed && n == -1));
        let is_safe = right.is_constant() && self.parts(right).iter().all(is_safe);
        is_safe.then(|| self.binary(opcode, left, right))
    }

    pub fn compare_ints(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.builder.compare_ints(predicate, left, right)
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.relaxed(self.builder.compare_floats(predicate, left, right))
    }

    /// Of floats or signed integers.
    pub fn less(&self, left: Value, right: Value) -> Value {
        match is_float(left) {
            true => self.compare_floats(FloatPredicate::LLVMRealOLT, left, right),
            false => self.compare_ints(IntPredicate::LLVMIntSLT, left, right),
        }
    }

    pub fn equal(&self, left: Value, right: Value) -> Value {
        match is_float(left) {
            true => self.compare_floats(FloatPredicate::LLVMRealOEQ, left, right),
            false => self.compare_ints(IntPredicate::LLVMIntEQ, left, right),
        }
    }

    pub fn is_negative(&self, value: Value) -> Value {
        self.less(value, value.ty().zero())
    }

    pub fn is_nonzero(&self, value: Value) -> Value {
        match value.ty().scalar() {
            Some(Scalar::Bool) => value,
            _ if is_float(value) => {
                self.compare_floats(FloatPredicate::LLVMRealUNE, value, value.ty().zero())
            }
            _ => self.compare_ints(IntPredicate::LLVMIntNE, value, value.ty().zero()),
        }
    }

    pub fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        match condition.as_int() {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.builder.select(condition, then, otherwise),
        }
    }

    /// The option that an index chooses, by a chain of selections.
    pub fn choose(&self, index: Value, options: &[Value]) -> Value {
        let rest = (1..).zip(&options[1..]);
        rest.fold(options[0], |chosen, (position, &option): (u32, _)| {
            self.select(self.equal(index, self.int(position)), option, chosen)
        })
    }

    /// Widens or narrows integers.
    pub fn resize(&self, value: Value, to: Scalar, signed: bool) -> Value {
        let from = value.ty().scalar().map_or(0, Scalar::bits);
        let opcode = match from.cmp(&to.bits()) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Greater => LLVMTrunc,
            std::cmp::Ordering::Less if signed => LLVMSExt,
            std::cmp::Ordering::Less => LLVMZExt,
        };
        self.builder.cast(opcode, value, self.shaped_like(value, to))
    }

    pub fn bitcast(&self, value: Value, to: Scalar) -> Value {
        self.builder.cast(LLVMBitCast, value, self.shaped_like(value, to))
    }

    /// An operation whose result has its first operand's type.
    pub fn math(&self, op: MathOp, operands: &[Value]) -> Value {
        self.op(Op::Math(op), operands[0].ty(), operands)
    }

    /// An operation whose result has its first operand's shape.
    pub fn math_as(&self, op: MathOp, result: Scalar, operand: Value) -> Value {
        self.op(Op::Math(op), self.shaped_like(operand, result), &[operand])
    }

    pub fn geometric(&self, op: GeometricOp, result: Type, operands: &[Value]) -> Value {
        self.op(Op::Geometric(op), result, operands)
    }
}
