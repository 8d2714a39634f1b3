//! Unary and binary operators.

use hlslc_frontend::program::{BinaryOp, Scalar, UnaryOp};

use super::Lowerer;
use crate::llvm::FloatPredicate::*;
use crate::llvm::IntPredicate::*;
use crate::llvm::{Opcode, Value};
use crate::view;

impl Lowerer<'_> {
    pub(super) fn unary(&self, op: UnaryOp, operand: Value) -> Value {
        self.ir.map_rows(&[operand], |row| match op {
            UnaryOp::Negate => self.ir.negate(row[0]),
            UnaryOp::Not => self.ir.not(row[0]),
        })
    }

    pub(super) fn binary(&self, op: BinaryOp, scalar: Scalar, left: Value, right: Value) -> Value {
        let is_logical = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        if scalar == Scalar::Bool
            && !is_logical
            && !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
        {
            // No target does arithmetic on single bits.
            let widen = |value| self.convert_components(value, scalar, Scalar::Int);
            let result = self.binary(op, Scalar::Int, widen(left), widen(right));
            return self.ir.map_rows(&[result], |row| self.ir.is_nonzero(row[0]));
        }
        self.ir.map_rows(&[left, right], |rows| self.binary_vectors(op, scalar, rows[0], rows[1]))
    }

    fn binary_vectors(&self, op: BinaryOp, scalar: Scalar, left: Value, right: Value) -> Value {
        let (ir, is_float, is_signed) = (self.ir, scalar.is_float(), scalar.is_signed_int());
        let compare = |float, signed, unsigned| match is_float {
            true => ir.compare_floats(float, left, right),
            false => ir.compare_ints(if is_signed { signed } else { unsigned }, left, right),
        };
        let divide =
            |signed, unsigned| ir.divide(if is_signed { signed } else { unsigned }, left, right);
        let shift = |opcode| {
            let bits = self.representation(scalar).bits();
            ir.binary(opcode, left, ir.mask(right, i64::from(bits) - 1))
        };
        match op {
            BinaryOp::Add => ir.add(left, right),
            BinaryOp::Subtract => ir.sub(left, right),
            BinaryOp::Multiply => ir.mul(left, right),
            BinaryOp::Divide if is_float => ir.fdiv(left, right),
            BinaryOp::Divide => divide(view::BinaryOp::SDiv, view::BinaryOp::UDiv),
            BinaryOp::Remainder if is_float => ir.binary(Opcode::LLVMFRem, left, right),
            BinaryOp::Remainder if is_signed && !self.target.has_signed_remainder => {
                ir.sub(left, ir.mul(ir.divide(view::BinaryOp::SDiv, left, right), right))
            }
            BinaryOp::Remainder => divide(view::BinaryOp::SRem, view::BinaryOp::URem),
            BinaryOp::ShiftLeft => shift(Opcode::LLVMShl),
            BinaryOp::ShiftRight => {
                shift(if is_signed { Opcode::LLVMAShr } else { Opcode::LLVMLShr })
            }
            BinaryOp::And => ir.and(left, right),
            BinaryOp::Or => ir.or(left, right),
            BinaryOp::Xor => ir.binary(Opcode::LLVMXor, left, right),
            BinaryOp::Equal => compare(LLVMRealOEQ, LLVMIntEQ, LLVMIntEQ),
            BinaryOp::NotEqual => compare(LLVMRealUNE, LLVMIntNE, LLVMIntNE),
            BinaryOp::Less => compare(LLVMRealOLT, LLVMIntSLT, LLVMIntULT),
            BinaryOp::LessEqual => compare(LLVMRealOLE, LLVMIntSLE, LLVMIntULE),
            BinaryOp::Greater => compare(LLVMRealOGT, LLVMIntSGT, LLVMIntUGT),
            BinaryOp::GreaterEqual => compare(LLVMRealOGE, LLVMIntSGE, LLVMIntUGE),
        }
    }

    /// `select`, on any type. A condition that is not a scalar has the shape of the sides.
    pub(super) fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        let ir = self.ir;
        if then.ty().scalar().is_none()
            && !then.ty().is_aggregate()
            && then != otherwise
            && !condition.is_constant()
        {
            // Choosing between resources may turn out to be an error.
            return ir.located(ir.builder.select(condition, then, otherwise));
        }
        if !then.ty().is_aggregate() {
            return ir.select(condition, then, otherwise);
        }
        let part = |index| {
            let condition =
                if condition.ty().is_aggregate() { ir.part(condition, index) } else { condition };
            self.select(condition, ir.part(then, index), ir.part(otherwise, index))
        };
        ir.compose(then.ty(), &(0..then.ty().len()).map(part).collect::<crate::emit::Values>())
    }
}
