//! Marks for variables that have no value yet, which a checked run follows to their uses.
//!
//! LLVM's `undef` will not do: the optimiser replaces it with whatever suits it.

use hlslc_frontend::program::{LocalId, TypeId};

use super::Lowerer;
use super::places::Place;
use crate::llvm::{Type, Value};
use crate::view::Op;

/// A larger variable stays in memory, where the run tracks each element itself.
const MAX_MARKED_PARTS: u64 = 256;

impl Lowerer<'_> {
    pub(super) fn mark_unassigned(&mut self, variable: &Place, id: LocalId) {
        if self.target.is_checked
            && !self.program.types.contains_object(variable.ty)
            && !self.has_bit_fields(variable.ty)
            && self.leaf_count(variable.ty) <= MAX_MARKED_PARTS
        {
            let ty = self.value_type(variable.ty);
            self.store(variable, self.mark(ty, id));
        }
    }

    /// Assigning one reads the others that share its integer.
    fn has_bit_fields(&self, ty: TypeId) -> bool {
        let fields = self.fields(self.program.types.innermost(ty));
        fields.iter().any(|field| field.bits.is_some() || self.has_bit_fields(field.ty))
    }

    fn mark(&self, ty: Type, id: LocalId) -> Value {
        if !ty.is_aggregate() {
            return self.ir.op(Op::Unassigned(id), ty, &[]);
        }
        let parts: Vec<_> = (0..ty.len()).map(|index| self.mark(ty.part(index), id)).collect();
        self.ir.compose(ty, &parts)
    }
}
