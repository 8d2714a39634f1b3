//! What an expression designates, before it is read or written.

use std::rc::Rc;

use hlslc_frontend::layout::ResourceId;
use hlslc_frontend::program::{BitField, Modifiers, Type, TypeId};

use super::Lowerer;
use super::components::Picks;
use super::intrinsics::Texel;
use super::memory::{Memory, Storage};
use super::stage_io::MeshOutput;
use crate::emit::{Callee, LONGEST_UNROLLED_FILL, Values, most_elements};
use crate::llvm::Value;

/// Arrays longer than this are copied by a loop.
const LONGEST_UNROLLED_COPY: u32 = 64;

#[derive(Clone)]
pub struct Place {
    pub ty: TypeId,
    pub kind: PlaceKind,
    /// Whether what is stored here must be computed as written.
    pub is_precise: bool,
}

#[derive(Clone)]
pub enum PlaceKind {
    /// A temporary, or a variable that never changes.
    Value(Value),
    Memory(Memory),
    /// Part of a uniform variable that holds resources, with its numbers if it has any. The index
    /// counts through the arrays that enclose it.
    Resources {
        resources: Rc<[ResourceId]>,
        index: Value,
        numbers: Option<Memory>,
    },
    Texel(Texel),
    MeshOutput(MeshOutput),
    /// The one of these that an index numbers, where they have no common address.
    OneOf(Value, Rc<[Place]>),
    /// Components of a scalar, vector or matrix.
    Components(Rc<Place>, Picks),
    /// Bits of an integer.
    Bits(Rc<Place>, BitField),
    /// Another place, seen as a different type.
    Converted(Rc<Place>),
    /// A field or element of a place that can only be read and written whole.
    Part(Rc<Place>, u32),
}

impl Place {
    pub fn new(ty: TypeId, kind: PlaceKind) -> Self {
        Self { ty, kind, is_precise: false }
    }

    pub fn value(ty: TypeId, value: Value) -> Self {
        Self::new(ty, PlaceKind::Value(value))
    }

    pub fn memory(&self) -> Option<Memory> {
        match self.kind {
            PlaceKind::Memory(memory) => Some(memory),
            _ => None,
        }
    }

    pub fn is_mesh_output(&self) -> bool {
        matches!(self.kind, PlaceKind::MeshOutput(_) | PlaceKind::OneOf(..))
    }

    /// A place within this one.
    pub fn inner(&self, ty: TypeId, kind: PlaceKind) -> Place {
        Place { ty, kind, is_precise: self.is_precise }
    }
}

impl Lowerer<'_> {
    pub(super) fn member(&mut self, base: &Place, index: u32) -> Place {
        let field = &self.fields(base.ty)[index as usize];
        let mut place = match field.bits {
            Some(bits) => {
                let holder = self.part(base, bits.holder);
                base.inner(field.ty, PlaceKind::Bits(Rc::new(holder), bits))
            }
            None => self.part(base, index),
        };
        place.is_precise |= field.annotations.modifiers.contains(Modifiers::PRECISE);
        place
    }

    /// An element of an array, or the whole storage of a field.
    pub(super) fn part(&mut self, base: &Place, index: u32) -> Place {
        let ty = self.part_type(base.ty, index);
        let is_array = matches!(self.program.types[base.ty], Type::Array(..));
        let kind = match &base.kind {
            PlaceKind::Memory(_) | PlaceKind::Resources { .. } | PlaceKind::MeshOutput(_)
                if is_array =>
            {
                return self.element(base, self.ir.int(index));
            }
            PlaceKind::Value(value) => PlaceKind::Value(self.ir.part(*value, index)),
            PlaceKind::Memory(memory) => {
                PlaceKind::Memory(self.member_memory(*memory, base.ty, index))
            }
            PlaceKind::Resources { resources, index: flat, numbers } => {
                let numbers = numbers.map(|memory| self.member_memory(memory, base.ty, index));
                let earlier = &self.fields(base.ty)[..index as usize];
                let start: usize = earlier.iter().map(|field| self.resource_count(field.ty)).sum();
                match (&resources[start..start + self.resource_count(ty)], numbers) {
                    ([], Some(memory)) => PlaceKind::Memory(memory),
                    (own, numbers) => {
                        PlaceKind::Resources { resources: own.into(), index: *flat, numbers }
                    }
                }
            }
            PlaceKind::MeshOutput(output) => self.mesh_output_part(output, base.ty, index),
            PlaceKind::OneOf(which, options) => PlaceKind::OneOf(
                *which,
                options.iter().map(|option| self.part(option, index)).collect(),
            ),
            _ => PlaceKind::Part(Rc::new(base.clone()), index),
        };
        base.inner(ty, kind)
    }

    pub(super) fn element(&mut self, base: &Place, index: Value) -> Place {
        let (ty, count) = (self.part_type(base.ty, 0), self.part_count(base.ty));
        let kind = match (&base.kind, index.as_int()) {
            (PlaceKind::Memory(memory), _) => {
                PlaceKind::Memory(self.element_memory(*memory, ty, index))
            }
            (PlaceKind::Resources { resources, index: outer, numbers }, _) => {
                let numbers = numbers.map(|memory| self.element_memory(memory, ty, index));
                let index = match outer.as_int() {
                    Some(0) => index,
                    _ => self.ir.add(self.ir.mul(*outer, self.ir.int(count)), index),
                };
                PlaceKind::Resources { resources: resources.clone(), index, numbers }
            }
            (PlaceKind::MeshOutput(MeshOutput { slots, position: None }), _) => {
                PlaceKind::MeshOutput(MeshOutput { slots: slots.clone(), position: Some(index) })
            }
            (PlaceKind::MeshOutput(output), Some(index)) if index < count.into() => {
                self.mesh_output_part(output, base.ty, index as u32)
            }
            (PlaceKind::MeshOutput(_), _) => {
                PlaceKind::OneOf(index, (0..count).map(|at| self.part(base, at)).collect())
            }
            (PlaceKind::OneOf(which, options), _) => PlaceKind::OneOf(
                *which,
                options.iter().map(|option| self.element(option, index)).collect(),
            ),
            (_, Some(index)) if index < count.into() => return self.part(base, index as u32),
            _ => {
                let copy = self.spill(base);
                return self.element(&copy, index);
            }
        };
        base.inner(ty, kind)
    }

    /// How many of the layout's resources a uniform of this type is.
    fn resource_count(&self, ty: TypeId) -> usize {
        let ty = self.program.types.innermost(ty);
        match self.program.types[ty] {
            Type::Object(_) => 1,
            _ => self.fields(ty).iter().map(|field| self.resource_count(field.ty)).sum(),
        }
    }

    pub(super) fn converted(&mut self, base: Place, ty: TypeId) -> Place {
        if base.ty == ty {
            return base;
        }
        let mut ancestor = base.clone();
        while self.fields(ancestor.ty).first().is_some_and(|field| field.is_base) {
            ancestor = self.part(&ancestor, 0);
            if ancestor.ty == ty {
                return ancestor;
            }
        }
        match self.truncation(&base, ty) {
            Some(components) => components,
            None => base.inner(ty, PlaceKind::Converted(Rc::new(base.clone()))),
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        match &place.kind {
            PlaceKind::Value(value) => *value,
            PlaceKind::Memory(memory)
                if memory.storage == Storage::Private && !self.is_aggregate(place.ty) =>
            {
                self.load_private(*memory, place.ty)
            }
            PlaceKind::Converted(base) => {
                let value = self.load(base);
                self.convert(value, base.ty, place.ty)
            }
            _ if self.is_aggregate(place.ty) && !self.fits_in_a_value(place.ty) => {
                self.undefined(place.ty)
            }
            PlaceKind::Memory(memory) if memory.storage == Storage::Private => {
                self.load_private(*memory, place.ty)
            }
            PlaceKind::Memory(_) | PlaceKind::Resources { .. } if self.is_aggregate(place.ty) => {
                self.load_parts(place)
            }
            PlaceKind::Memory(memory) => match self.numeric(place.ty) {
                Some(numeric) => self.load_numeric(*memory, numeric),
                None => {
                    self.unsupported("an object in a buffer or in groupshared memory", place.ty)
                }
            },
            PlaceKind::Resources { resources, index, .. } => match resources.first() {
                Some(&resource) => self.handle(resource, *index),
                None => self.undefined(place.ty),
            },
            PlaceKind::MeshOutput(_) | PlaceKind::OneOf(..) => {
                self.error("a mesh shader cannot read its outputs");
                self.undefined(place.ty)
            }
            PlaceKind::Texel(texel) => self.load_texel(*texel, place.ty),
            PlaceKind::Components(base, picks) => self.load_components(base, picks, place.ty),
            PlaceKind::Bits(holder, bits) => {
                let holder = self.load(holder);
                self.extract_bits(holder, *bits, self.scalar_of(place.ty))
            }
            PlaceKind::Part(base, index) => self.ir.part(self.load(base), *index),
        }
    }

    fn load_parts(&mut self, place: &Place) -> Value {
        let ty = self.value_type(place.ty);
        let count = self.part_count(place.ty);
        let load = |index| match self.is_guest(place.ty, index) {
            true => ty.part(index).zero(),
            false => {
                let part = self.part(place, index);
                self.load(&part)
            }
        };
        let parts: Values = (0..count).map(load).collect();
        self.ir.compose(ty, &parts)
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        self.mark_precise(place, value);
        match &place.kind {
            // Nothing can read a temporary again.
            PlaceKind::Value(_) => {}
            PlaceKind::Resources { .. } => self.error("a global resource cannot be assigned to"),
            PlaceKind::Memory(_) if value.is_constant() && self.is_long(place.ty) => {
                self.copy(place, &Place::value(place.ty, value))
            }
            PlaceKind::Memory(memory) if memory.storage == Storage::Private => {
                self.ir.located(self.ir.builder.store(memory.address, value));
            }
            PlaceKind::Memory(_) if self.is_aggregate(place.ty) => {
                self.copy_parts(place, &Place::value(place.ty, value));
            }
            PlaceKind::Memory(memory) => match self.numeric(place.ty) {
                Some(numeric) => self.store_numeric(*memory, numeric, value),
                None => {
                    _ = self.unsupported("an object in a buffer or in groupshared memory", place.ty)
                }
            },
            PlaceKind::MeshOutput(output) => self.store_mesh_output(output, place.ty, value),
            PlaceKind::OneOf(index, options) => self.store_to_one_of(*index, options, value),
            PlaceKind::Texel(texel) => self.store_texel(*texel, place.ty, value),
            PlaceKind::Components(base, picks) => self.store_components(base, picks, value),
            PlaceKind::Bits(holder, bits) => {
                let old = self.load(holder);
                self.store(holder, self.insert_bits(old, *bits, value));
            }
            PlaceKind::Converted(base) => {
                let old = self.load(base);
                let new = self.overwrite_start((old, base.ty), (value, place.ty));
                self.store(base, new);
            }
            PlaceKind::Part(base, index) => {
                let old = self.load(base);
                self.store(base, self.ir.with_part(old, *index, value));
            }
        }
    }

    pub(super) fn mark_precise(&self, place: &Place, value: Value) {
        if place.is_precise && !value.is_constant() {
            self.ir.perform(Callee::Precise, &[value]);
        }
    }

    /// Copies between places of one type, without making one value of anything large.
    pub(super) fn copy(&mut self, target: &Place, source: &Place) {
        let are_addressed = target.memory().is_some() && source.memory().is_some();
        let is_private =
            |place: &Place| place.memory().is_some_and(|m| m.storage == Storage::Private);
        if !are_addressed
            && target.memory().is_some()
            && self.is_long(target.ty)
            && self.copy_long(target, source).is_some()
        {
            return;
        }
        if !are_addressed || !self.is_aggregate(target.ty) {
            let value = self.load(source);
            self.store(target, value);
        } else if (self.part_count(target.ty) > LONGEST_UNROLLED_COPY || self.is_long(target.ty))
            && self.fields(target.ty).is_empty()
        {
            self.copy_in_a_loop(target, source);
        } else if self.is_long(target.ty) {
            self.copy_parts(target, source);
        } else if is_private(target)
            && is_private(source)
            && self.longest_array(target.ty) <= LONGEST_UNROLLED_COPY
        {
            let value = self.load(source);
            self.store(target, value);
        } else if self.longest_array(target.ty) > LONGEST_UNROLLED_COPY
            || self.fits_in_a_value(target.ty)
        {
            self.copy_parts(target, source);
        }
    }

    fn copy_parts(&mut self, target: &Place, source: &Place) {
        for index in 0..self.part_count(target.ty) {
            if !self.is_guest(target.ty, index) {
                let (target, source) = (self.part(target, index), self.part(source, index));
                self.copy(&target, &source);
            }
        }
    }

    fn copy_in_a_loop(&mut self, target: &Place, source: &Place) {
        self.ir.repeat(self.part_count(target.ty), |index| {
            let (to, from) = (self.element(target, index), self.element(source, index));
            self.copy(&to, &from);
        });
    }

    /// Whether a type has too many elements to be stored one by one.
    pub(super) fn is_long(&mut self, ty: TypeId) -> bool {
        self.is_aggregate(ty)
            && most_elements(self.value_type(ty)) > LONGEST_UNROLLED_FILL.into()
            && !self.program.types.contains_object(ty)
    }

    /// Copies to a long array from what has no address: a constant, or a scalar that is repeated.
    fn copy_long(&mut self, target: &Place, source: &Place) -> Option<()> {
        match &source.kind {
            &PlaceKind::Value(value) if value == value.ty().zero() => self.fill(target, None),
            &PlaceKind::Value(value) if value.is_constant() => {
                let table = self.table("table", source.ty, value);
                self.copy(target, &table);
            }
            PlaceKind::Converted(base) if self.numeric(base.ty)?.count() == 1 => {
                let scalar = Place::value(base.ty, self.load(base));
                self.fill(target, Some(&scalar));
            }
            _ => return None,
        }
        Some(())
    }

    /// Stores a scalar, or else zero, in every component.
    fn fill(&mut self, target: &Place, scalar: Option<&Place>) {
        match self.program.types[target.ty] {
            Type::Array(_, Some(count)) if count > 4 || self.is_long(target.ty) => {
                self.ir.repeat(count, |index| {
                    let element = self.element(target, index);
                    self.fill(&element, scalar);
                })
            }
            Type::Struct(_) if self.is_long(target.ty) => {
                for index in 0..self.part_count(target.ty) {
                    let member = self.member(target, index);
                    self.fill(&member, scalar);
                }
            }
            _ => {
                let source = match scalar {
                    Some(scalar) => self.converted(scalar.clone(), target.ty),
                    None => Place::value(target.ty, self.value_type(target.ty).zero()),
                };
                self.copy(target, &source);
            }
        }
    }

    /// A copy in thread-private memory, which is a table if the value is a constant.
    pub(super) fn spill(&mut self, source: &Place) -> Place {
        match source.kind {
            PlaceKind::Value(value) if value.is_constant() && self.is_table(source.ty) => {
                self.table("table", source.ty, value)
            }
            _ => self.copy_to_temporary(source),
        }
    }

    pub(super) fn copy_to_temporary(&mut self, source: &Place) -> Place {
        let temporary = self.temporary("", source.ty);
        self.copy(&temporary, source);
        temporary
    }

    /// Whether it is right, and cheaper, to read an aggregate where it lies than to copy it.
    pub(super) fn is_worth_aliasing(&self, place: &Place) -> bool {
        match &place.kind {
            PlaceKind::Resources { .. } => true,
            PlaceKind::Memory(Memory { storage: Storage::Buffer(buffer), .. }) => {
                buffer.is_constant() || !buffer.is_writable && self.longest_array(place.ty) > 0
            }
            _ => false,
        }
    }
}
