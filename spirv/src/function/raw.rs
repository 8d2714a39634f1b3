//! Buffers as arrays of integers: byte-address buffers, and the bits of floats in structured ones.

use hlslc_codegen::view::{Handle, Offset, Scalar, Value};
use spirv::{Op, Word};

use super::Writer;
use super::memory::Pointer;
use crate::builder::Words;
use crate::module::{Ty, Val, View};

/// A position among a buffer's integers, as a sum.
#[derive(Clone, Copy)]
struct UnitIndex {
    variable: Option<Word>,
    constant: u32,
}

impl Writer<'_, '_> {
    pub(super) fn raw_pointer(&mut self, handle: Handle, offset: Value, unit: Ty) -> Pointer {
        let index = self.unit_index(offset, unit);
        self.integer_pointer(handle, unit, index)
    }

    /// The index of the integer at a byte offset.
    fn unit_index(&mut self, offset: Value, unit: Ty) -> UnitIndex {
        let shift = (unit.scalar().bits() / 8).ilog2();
        if let Some(bits) = self.function.constant(offset) {
            return UnitIndex { variable: None, constant: bits[0] as u32 >> shift };
        }
        let operands = [self.get(offset).id, self.m.out.uint(shift)];
        UnitIndex {
            variable: Some(self.pure(Op::ShiftRightLogical, Ty::UINT, &operands).id),
            constant: 0,
        }
    }

    fn integer_pointer(&mut self, handle: Handle, unit: Ty, index: UnitIndex) -> Pointer {
        let is_raw = self.m.is_of_words(handle.resource);
        let view =
            if is_raw && unit == Ty::UINT { View::Declared } else { View::Integers(unit.scalar()) };
        let constant = self.m.out.uint(index.constant);
        let position = match index.variable {
            None => constant,
            Some(variable) if index.constant == 0 => variable,
            Some(variable) => self.pure(Op::IAdd, Ty::UINT, &[variable, constant]).id,
        };
        let path = [self.m.out.uint(0), position];
        self.member_pointer(handle, view, unit, &path)
    }

    /// Pointers to the integers that make up a value in a byte-address buffer. A 64-bit value takes
    /// two, since it may be aligned to only four bytes.
    fn raw_pointers(&mut self, handle: Handle, offset: Value, ty: Ty) -> Vec<Pointer> {
        let bits = ty.scalar().bits();
        let unit = if bits == 16 { Ty::new(Scalar::I16, 1) } else { Ty::UINT };
        let first = self.unit_index(offset, unit);
        let pointer = |index: u32| {
            let constant = first.constant.wrapping_add(index);
            self.integer_pointer(handle, unit, UnitIndex { constant, ..first })
        };
        (0..ty.components() as u32 * bits.div_ceil(32)).map(pointer).collect()
    }

    pub(super) fn load_raw(&mut self, handle: Handle, offset: Value, ty: Ty) -> Val {
        let pointers = self.raw_pointers(handle, offset, ty);
        let unit = pointers[0].pointee;
        let mut parts: Words = pointers.into_iter().map(|pointer| self.read(pointer).id).collect();
        if ty.scalar().bits() == 64 {
            let join = |halves: &[Word]| {
                let pair = self.construct(unit.times(2), halves);
                self.reinterpret(pair, ty.part()).id
            };
            parts = parts.chunks(2).map(join).collect();
            return self.construct(ty, &parts);
        }
        let bits = self.construct(ty.made_of(unit), &parts);
        self.loaded_as(bits, ty)
    }

    pub(super) fn store_raw(&mut self, handle: Handle, offset: Value, value: Value) {
        let ty = self.type_of(value);
        let pointers = self.raw_pointers(handle, offset, ty);
        let unit = pointers[0].pointee;
        let is_wide = ty.scalar().bits() == 64;
        let whole = if is_wide { self.get(value) } else { self.get_stored(value, unit) };
        for (index, pointer) in (0..).zip(pointers) {
            let mut part = self.extract(whole, index >> u32::from(is_wide));
            if is_wide {
                let pair = self.reinterpret(part, unit.times(2));
                part = self.extract(pair, index & 1);
            }
            self.write(pointer, part.id);
        }
    }

    /// A pointer to the bits of a float in a structured buffer, for the atomics that floats lack.
    pub(super) fn bits_pointer(
        &mut self,
        handle: Handle,
        element: Option<Value>,
        offset: &Offset,
        unit: Ty,
    ) -> Pointer {
        let size = unit.scalar().bits() / 8;
        let stride = self.m.input.layout.resources[handle.resource].stride;
        let mut variable = None;
        for (index, stride) in
            element.map(|it| (it, stride)).into_iter().chain(offset.terms.iter().copied())
        {
            let factors = [self.get(index).id, self.m.out.uint(stride / size)];
            let term = self.pure(Op::IMul, Ty::UINT, &factors).id;
            variable =
                Some(variable.map_or(term, |sum| self.pure(Op::IAdd, Ty::UINT, &[sum, term]).id));
        }
        self.integer_pointer(handle, unit, UnitIndex { variable, constant: offset.constant / size })
    }
}
