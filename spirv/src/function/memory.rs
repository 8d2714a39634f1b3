//! Loads, stores and atomic operations on variables and buffers.

use hlslc_codegen::view::{
    AtomicOp, Handle, Index, Kind, Offset, Place, Scalar, Step, Storage, Type, Value, VariableId,
};
use hlslc_frontend::layout::{Shape, TypeLayoutId};
use hlslc_frontend::program::{Access, Orientation, ResourceKind};
use spirv::{Capability, Decoration, MemoryAccess, Op, Scope, StorageClass, Word};

use super::Writer;
use super::signs::Flavour;
use crate::builder::{Words, concat};
use crate::module::{Descriptors, StoredMatrix, Ty, Val, View, is_coherent, member_index};

#[derive(Clone, Copy)]
pub(super) struct Variable {
    id: Word,
    class: StorageClass,
    element: Ty,
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub id: Word,
    pub pointee: Ty,
    /// The threads that must see what is stored there.
    pub shared_with: Option<Scope>,
    /// In bytes, if it is a device address.
    pub alignment: Option<u32>,
}

impl Pointer {
    pub fn new(id: Word, pointee: Ty, shared_with: Option<Scope>) -> Self {
        Self { id, pointee, shared_with, alignment: None }
    }
}

impl Writer<'_, '_> {
    pub(super) fn load(&mut self, place: &Place, ty: Ty) -> Val {
        if let Place::Raw { handle, offset } = *place {
            return self.load_raw(handle, offset, ty);
        }
        let pointer = self.pointer(place, ty);
        let loaded = self.read(pointer);
        self.loaded_as(loaded, ty)
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) -> Option<Val> {
        match *place {
            Place::Raw { handle, offset } => self.store_raw(handle, offset, value),
            Place::Texel { handle, coordinate, sample } => {
                self.write_texel(handle, coordinate, sample, value)
            }
            _ => {
                let pointer = self.pointer(place, self.type_of(value));
                let value = self.get_stored(value, pointer.pointee);
                self.write(pointer, value.id);
            }
        }
        None
    }

    fn read(&mut self, pointer: Pointer) -> Val {
        let access = self.memory_access(pointer, MemoryAccess::MAKE_POINTER_VISIBLE);
        self.op(Op::Load, pointer.pointee, &concat(&[pointer.id], &access))
    }

    fn write(&mut self, pointer: Pointer, value: Word) {
        let access = self.memory_access(pointer, MemoryAccess::MAKE_POINTER_AVAILABLE);
        self.effect(Op::Store, &concat(&[pointer.id, value], &access));
    }

    /// Under Vulkan's memory model each access says who shares it.
    fn memory_access(&mut self, pointer: Pointer, direction: MemoryAccess) -> Words {
        let scope = pointer.shared_with.filter(|_| self.m.input.vulkan.vulkan_memory_model);
        let mut flags =
            scope.map_or(MemoryAccess::NONE, |_| direction | MemoryAccess::NON_PRIVATE_POINTER);
        flags.set(MemoryAccess::ALIGNED, pointer.alignment.is_some());
        let flags = Some(flags.bits()).filter(|&bits| bits != 0);
        let scope = scope.map(|scope| self.m.out.uint(scope as Word));
        [flags, pointer.alignment, scope].into_iter().flatten().collect()
    }

    pub(super) fn address(&mut self, place: &Place, pointee: Type) -> Val {
        Val { id: self.pointer(place, self.m.lower(pointee, false)).id, ty: Ty::UINT }
    }

    fn device_pointer(
        &mut self,
        address: Value,
        alignment: u32,
        offset: Value,
        pointee: Ty,
    ) -> Pointer {
        self.m.require(Capability::PhysicalStorageBufferAddresses);
        if pointee.scalar().bits() == 16 {
            self.m.require(Capability::StorageBuffer16BitAccess);
        }
        let (wide, mut address) = (Ty::new(Scalar::I64, 1), self.get(address).id);
        let known = self.function.constant(offset).map(|bits| bits[0]);
        if known != Some(0) {
            let offset = match known {
                Some(bits) => self.m.exact_constant(wide, &[bits]),
                None => self.get_converted(offset, wide),
            };
            address = self.pure(Op::IAdd, wide, &[address, offset.id]).id;
        }
        let type_id = self.m.type_id(pointee);
        let type_id = self.m.out.pointer(StorageClass::PhysicalStorageBuffer, type_id);
        let id = self.raw_pure(Op::ConvertUToPtr, type_id, &[address]);
        let kept = known
            .filter(|_| alignment > 0)
            .map(|bits| 1 << (bits as u32 | alignment).trailing_zeros());
        let alignment = Some(kept.unwrap_or(0).max(pointee.scalar().bits() / 8));
        Pointer { alignment, ..Pointer::new(id, pointee, Some(Scope::QueueFamily)) }
    }

    fn pointer(&mut self, place: &Place, accessed: Ty) -> Pointer {
        match *place {
            Place::Record { record, ref offset, .. } => {
                self.record_pointer(record, offset, accessed)
            }
            Place::Variable { variable, index, component } => {
                self.variable_pointer(variable, index, component)
            }
            Place::Buffer { handle, element, ref offset } => {
                self.buffer_pointer(handle, element, offset, accessed)
            }
            Place::Device { address, alignment, offset } => {
                self.device_pointer(address, alignment, offset, accessed)
            }
            Place::Raw { handle, offset } => {
                let unit = integer_as_wide_as(accessed);
                let index = self.unit_index(offset, unit);
                self.integer_pointer(handle, unit, index)
            }
            Place::Texel { handle, coordinate, sample } => {
                self.texel_pointer(handle, coordinate, sample)
            }
        }
    }

    fn variable(&mut self, id: VariableId) -> Variable {
        if let Some(&known) = self.variables.get(&id) {
            return known;
        }
        let declared = &self.m.input.source.variables[id];
        let Flavour { signed, opaque } = self.flavours[self.function.values.len() + id.index()];
        let mut element = Ty { opaque, ..self.m.lower(declared.element, signed) };
        if !element.is_int() && self.is_used_atomically(id) {
            element = element.made_of(integer_as_wide_as(element));
        }
        let mut ty = self.m.type_id(element);
        if declared.count > 1 {
            ty = self.m.out.array(ty, Some(declared.count), None);
        }
        let (class, initial) = match &declared.storage {
            Storage::Local => (StorageClass::Function, None),
            Storage::GroupShared => (StorageClass::Workgroup, None),
            Storage::Constant(bits) => {
                let elements = bits.chunks(element.components());
                let ids: Vec<_> =
                    elements.map(|it| self.m.constant(declared.element, signed, it).id).collect();
                let table = if declared.count > 1 {
                    self.m.out.constant(Op::ConstantComposite, ty, &ids)
                } else {
                    ids[0]
                };
                (StorageClass::Private, Some(table))
            }
        };
        if class == StorageClass::Workgroup && self.entry.thread_group.is_none() {
            self.m.span = declared.span;
            self.m.error(format!(
                "a {} shader cannot use groupshared memory",
                self.entry.stage.name()
            ));
        }
        let variable =
            Variable { id: self.declare(&declared.name, class, ty, initial), class, element };
        self.variables.insert(id, variable);
        variable
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: Word,
        initial: Option<Word>,
    ) -> Word {
        if class != StorageClass::Function {
            let id = self.m.out.variable(name, class, ty, initial);
            self.mention(id, class);
            return id;
        }
        let (pointer, id) = (self.m.out.pointer(class, ty), self.m.out.id());
        self.locals.push_parts(Op::Variable, &[pointer, id, class as Word], initial.as_slice());
        id
    }

    fn is_used_atomically(&self, id: VariableId) -> bool {
        self.function.instructions().any(|(_, instruction)| match &instruction.kind {
            Kind::Atomic { place, .. } => {
                matches!(**place, Place::Variable { variable, .. } if variable == id)
            }
            _ => false,
        })
    }

    fn variable_pointer(
        &mut self,
        id: VariableId,
        index: Value,
        component: Option<Value>,
    ) -> Pointer {
        let variable = self.variable(id);
        let index = Some(index).filter(|_| self.m.input.source.variables[id].count > 1);
        let component = component.filter(|_| variable.element.components() > 1);
        let indices: Words = index.into_iter().chain(component).map(|it| self.get(it).id).collect();
        let pointee = if component.is_some() { variable.element.part() } else { variable.element };
        let pointee_id = self.m.type_id(pointee);
        let shared_with = (variable.class == StorageClass::Workgroup).then_some(Scope::Workgroup);
        Pointer::new(
            self.chain(variable.id, variable.class, pointee_id, &indices),
            pointee,
            shared_with,
        )
    }

    /// The variable behind a handle, and the index of the descriptor if it is an array.
    pub(super) fn descriptor(&mut self, handle: Handle, view: View) -> (Descriptors, Option<Word>) {
        let (resources, vulkan) = (&self.m.input.layout.resources, self.m.input.vulkan);
        let (mut id, whole) = (handle.resource, &resources[handle.resource]);
        if !whole.parts.is_empty() || whole.is_flattened(vulkan) {
            let constant = handle.index.and_then(|index| self.function.constant(index));
            let Some(mut index) =
                constant.map(|bits| bits[0] as u32).filter(|&it| Some(it) < whole.count())
            else {
                let name = &whole.name;
                self.m.error(format!("each element of '{name}' has its own binding, so its index must be a constant within its bounds"));
                return (self.m.descriptors(id, view, Some(0)), None);
            };
            if let Some(each) = whole.parts.first().and_then(|&part| resources[part].count()) {
                (id, index) = (whole.parts[(index / each) as usize], index % each);
            }
            let is_flattened = resources[id].is_flattened(vulkan);
            let descriptors = self.m.descriptors(id, view, is_flattened.then_some(index));
            self.mention(descriptors.id, descriptors.class);
            let is_array = !is_flattened && !resources[id].dimensions.is_empty();
            return (descriptors, is_array.then(|| self.m.out.uint(index)));
        }
        let index = handle.index.filter(|_| !whole.dimensions.is_empty());
        let descriptors = self.m.descriptors(id, view, None);
        self.mention(descriptors.id, descriptors.class);
        if handle.non_uniform && index.is_some() {
            self.m.require(Capability::ShaderNonUniform);
            descriptors.non_uniform.into_iter().for_each(|capability| self.m.require(capability));
        }
        (descriptors, index.map(|index| self.get(index).id))
    }

    /// Marks something that was reached through a handle whose index may differ between lanes.
    pub(super) fn mark_non_uniform(&mut self, handle: Handle, id: Word) -> Word {
        if handle.non_uniform
            && self.m.out.capabilities.contains(&Capability::ShaderNonUniform)
            && handle.index.is_some()
        {
            self.m.out.flag(id, Decoration::NonUniform);
        }
        id
    }

    pub(super) fn descriptor_pointer(&mut self, handle: Handle, view: View) -> (Descriptors, Word) {
        let (descriptors, index) = self.descriptor(handle, view);
        let pointer =
            self.chain(descriptors.id, descriptors.class, descriptors.element, index.as_slice());
        (
            descriptors,
            if index.is_some() { self.mark_non_uniform(handle, pointer) } else { pointer },
        )
    }

    pub(super) fn member_pointer(
        &mut self,
        handle: Handle,
        view: View,
        pointee: Ty,
        path: &[Word],
    ) -> Pointer {
        let (descriptors, index) = self.descriptor(handle, view);
        let pointee_id = self.m.type_id(pointee);
        let id = self.chain(
            descriptors.id,
            descriptors.class,
            pointee_id,
            &concat(index.as_slice(), path),
        );
        Pointer::new(self.mark_non_uniform(handle, id), pointee, self.sharing(handle))
    }

    pub(super) fn sharing(&self, handle: Handle) -> Option<Scope> {
        let resource = &self.m.input.layout.resources[handle.resource];
        match resource.ty.access {
            Access::Read => None,
            _ if is_coherent(resource) => Some(Scope::QueueFamily),
            _ => self.entry.thread_group.map(|_| Scope::Workgroup),
        }
    }

    fn index(&mut self, index: Index) -> Word {
        match index {
            Index::Constant(index) => self.m.out.uint(index),
            Index::Dynamic(value) => self.get(value).id,
        }
    }

    fn buffer_pointer(
        &mut self,
        handle: Handle,
        element: Option<Value>,
        offset: &Offset,
        accessed: Ty,
    ) -> Pointer {
        let resource = &self.m.input.layout.resources[handle.resource];
        let root =
            if element.is_some() { resource.contents } else { self.m.block_members(resource) };
        let Some((mut indices, pointee)) = root.and_then(|root| self.path(root, offset, accessed))
        else {
            self.m.error(format!("an index into '{}' is out of bounds", resource.name));
            return Pointer::new(0, accessed, None);
        };
        if let Some(element) = element {
            indices.insert_many(0, [self.m.out.uint(0), self.get(element).id]);
        }
        self.member_pointer(handle, View::Declared, pointee, &indices)
    }

    /// The indices that lead to an offset, and the type of what is there.
    pub(super) fn path(
        &mut self,
        mut at: TypeLayoutId,
        offset: &Offset,
        accessed: Ty,
    ) -> Option<(Words, Ty)> {
        let layouts = &self.m.input.layout.types;
        let path = offset.path(layouts, at, accessed.shape)?;
        let mut indices = Words::new();
        for step in path.steps {
            match (step, &layouts[at].shape) {
                (Step::Member(position), Shape::Struct { members, .. }) => {
                    indices.push(self.m.out.uint(member_index(
                        layouts,
                        members,
                        position as usize,
                    )));
                    at = members[position as usize].layout;
                }
                (Step::Element(index), &Shape::Array { element, .. }) => {
                    indices.push(self.index(index));
                    at = element;
                }
                (Step::Stored(_), &Shape::Matrix { matrix, .. })
                    if matrix.stored_shape().0 == 1 => {}
                (Step::Component(_), &Shape::Matrix { matrix, .. })
                    if matrix.stored_shape().1 == 1 => {}
                (Step::Component(_), Shape::Vector(_, 1)) => {}
                // SPIR-V indexes a matrix by HLSL's row first, however it is stored.
                (Step::Component(row), &Shape::Matrix { matrix, .. })
                    if StoredMatrix::of(matrix) == StoredMatrix::Native
                        && matrix.orientation == Orientation::ColumnMajor =>
                {
                    indices.insert(indices.len() - 1, self.index(row));
                }
                (Step::Stored(index) | Step::Component(index), _) => {
                    indices.push(self.index(index))
                }
                (step, shape) => unreachable!("{step:?} does not lead into {shape:?}"),
            }
        }
        let (scalar, length) = match layouts[path.leaf].shape {
            Shape::Vector(scalar, length) => (scalar, usize::from(length)),
            Shape::Matrix { matrix, .. } => (matrix.scalar, matrix.stored_shape().1.into()),
            Shape::Scalar(scalar) => (scalar, 1),
            _ => unreachable!("a path ends at numbers"),
        };
        let pointee = match accessed.shape {
            Type::Vector(..) => Ty::stored(scalar).times(length),
            _ => accessed.made_of(Ty::stored(scalar)),
        };
        Some((indices, pointee))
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
        let is_raw = self.m.input.layout.resources[handle.resource].ty.kind
            == ResourceKind::ByteAddressBuffer;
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

    fn load_raw(&mut self, handle: Handle, offset: Value, ty: Ty) -> Val {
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

    fn store_raw(&mut self, handle: Handle, offset: Value, value: Value) {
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
    fn bits_pointer(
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

    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        place: &Place,
        value: Value,
        comparand: Option<Value>,
    ) -> Val {
        let ty = self.type_of(value);
        let pointer = match *place {
            Place::Buffer { handle, element, ref offset } if !ty.is_int() => {
                self.bits_pointer(handle, element, offset, integer_as_wide_as(ty))
            }
            Place::Variable { variable, .. }
                if self.variable(variable).class != StorageClass::Workgroup =>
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

/// A position among a buffer's integers, as a sum.
#[derive(Clone, Copy)]
struct UnitIndex {
    variable: Option<Word>,
    constant: u32,
}

fn integer_as_wide_as(ty: Ty) -> Ty {
    match ty.scalar().bits() {
        16 => Ty::new(Scalar::I16, 1),
        64 => Ty::new(Scalar::I64, 1),
        _ => Ty::UINT,
    }
}
