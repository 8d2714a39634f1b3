//! Atomic operations.

use hlslc_codegen::view::{AtomicOp, Place, Storage, Value};
use hlslc_frontend::translation::Since;
use spirv::{Capability, Op, Scope, Word};

use super::Writer;
use super::memory::integer_as_wide_as;
use crate::builder::concat;
use crate::module::{NEVER, Val};

impl Writer<'_, '_> {
    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        place: &Place,
        value: Value,
        comparand: Option<Value>,
    ) -> Val {
        let ty = self.type_of(value);
        let pointer = match *place {
            Place::Buffer { handle, element, ref offset }
                if !ty.is_int() || self.in_words(place).is_some() =>
            {
                self.bits_pointer(handle, element, offset, integer_as_wide_as(ty))
            }
            Place::Variable { variable, .. }
                if !matches!(
                    self.m.input.source.variables[variable].storage,
                    Storage::GroupShared
                ) =>
            {
                return self.unsupported("an atomic operation on a local variable", ty);
            }
            Place::Device { .. } => self.pointer(place, integer_as_wide_as(ty)),
            _ => self.pointer(place, ty),
        };
        if !pointer.pointee.is_int() && op != AtomicOp::Exchange {
            return self.unsupported("this atomic operation on a texture or buffer of floats", ty);
        }
        if ty.scalar().bits() == 64 {
            self.m.require(Capability::Int64Atomics);
        }
        let is_signed = matches!(op, AtomicOp::SMin | AtomicOp::SMax);
        if (is_signed || matches!(op, AtomicOp::UMin | AtomicOp::UMax))
            && is_signed != pointer.pointee.signed
        {
            self.m.translate(
                "an atomic minimum or maximum of another sign than its memory",
                Since::new(NEVER, NEVER, 0, NEVER),
            );
        }
        if let Place::Texel { .. } = place {
            self.m.translate(
                "an atomic operation on a texture or typed buffer",
                Since::new(0, 320, 310, NEVER),
            );
        }
        let opcode = match op {
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::SMin => Op::AtomicSMin,
            AtomicOp::SMax => Op::AtomicSMax,
            AtomicOp::UMin => Op::AtomicUMin,
            AtomicOp::UMax => Op::AtomicUMax,
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::CompareExchange => Op::AtomicCompareExchange,
        };
        let scope = match place {
            Place::Variable { .. } | Place::Record { .. } => {
                self.m.out.uint(Scope::Workgroup as Word)
            }
            _ => self.device_scope(),
        };
        let relaxed = self.m.out.uint(0);
        let mut operands =
            concat(&[pointer.id, scope, relaxed], comparand.map(|_| relaxed).as_slice());
        operands.extend(
            [value].into_iter().chain(comparand).map(|it| self.get_stored(it, pointer.pointee).id),
        );
        let old = self.op(opcode, pointer.pointee, &operands);
        self.loaded_as(old, ty)
    }
}
