//! Interlocked operations.

use hlslc_frontend::program::{Atomic, Expr, ExprId};

use crate::emit::{Addressing, Callee, Values};
use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::lower::memory::{Buffer, BufferAccess, Storage};
use crate::lower::places::{Place, PlaceKind};
use crate::lower::types::Numeric;
use crate::view::AtomicOp;

impl Lowerer<'_> {
    /// The arguments are those after the place.
    pub(super) fn atomic(
        &mut self,
        atomic: Atomic,
        target: &Place,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let (inputs, output) =
            arguments.split_at(if atomic == Atomic::CompareExchange { 2 } else { 1 });
        let operands = self.operands(inputs, call);
        let Some((addressing, mut address)) = self.atomic_address(target) else {
            self.error("an atomic operation needs a scalar in groupshared memory or in a writable resource");
            return self.ir.nothing();
        };
        let (given, stored) = (self.numeric_at(inputs[0]).scalar, self.scalar_of(target.ty));
        // A place that is declared unsigned compares so, whatever the literal that it meets.
        let op = match (atomic, given.is_signed_int() && stored.is_signed_int()) {
            (Atomic::Add, _) => AtomicOp::Add,
            (Atomic::And, _) => AtomicOp::And,
            (Atomic::Or, _) => AtomicOp::Or,
            (Atomic::Xor, _) => AtomicOp::Xor,
            (Atomic::Min, true) => AtomicOp::SMin,
            (Atomic::Min, false) => AtomicOp::UMin,
            (Atomic::Max, true) => AtomicOp::SMax,
            (Atomic::Max, false) => AtomicOp::UMax,
            (Atomic::Exchange, _) => AtomicOp::Exchange,
            (Atomic::CompareExchange, _) => AtomicOp::CompareExchange,
        };
        for (&input, &operand) in inputs.iter().zip(&operands).rev() {
            address.push(self.convert_components(operand, self.numeric_at(input).scalar, stored));
        }
        let old = Numeric::vector(stored, 1);
        let value = self.ir.call(Callee::Atomic(op, addressing), self.numeric_type(old), &address);
        if let Some(&output) = output.first() {
            self.output_to(output, value, old);
        }
        self.ir.nothing()
    }

    fn atomic_address(&mut self, target: &Place) -> Option<(Addressing, Values)> {
        match &target.kind {
            PlaceKind::Texel(texel) if self.numeric(target.ty)?.count() == 1 => {
                return texel.resource.is_writable().then(|| texel.address());
            }
            PlaceKind::Components(base, _) if matches!(base.kind, PlaceKind::Texel(_)) => {
                return self.atomic_address(base);
            }
            _ => {}
        }
        let memory = self.scalar_memory(target)?;
        match memory.storage {
            Storage::Private | Storage::Buffer(Buffer { is_writable: false, .. }) => None,
            Storage::Buffer(Buffer { access: BufferAccess::Raw(how, [first, second]), .. }) => {
                Some((how, Values::from_slice(&[first, second, memory.address])))
            }
            _ => Some((Addressing::Pointer, Values::from_slice(&[memory.address]))),
        }
    }
}
