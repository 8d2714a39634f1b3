//! Pointers to places, and loads and stores through them.

use hlslc_codegen::view::{Handle, Index, Offset, Place, Scalar, Step, Type, Value};
use hlslc_frontend::layout::{Shape, TypeLayoutId};
use hlslc_frontend::program::Orientation;
use spirv::{Capability, MemoryAccess, Op, Scope, StorageClass, Word};

use super::Writer;
use crate::builder::{Words, concat};
use crate::module::{StoredMatrix, Ty, Val, View, member_index};

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub id: Word,
    pub pointee: Ty,
    /// The threads that must see what is stored there.
    pub shared_with: Option<Scope>,
    /// In bytes, if it is a device address.
    pub alignment: Option<u32>,
    /// The pointer type of what is there, if that integer is a `vk::BufferPointer`.
    pub held_as: Option<Word>,
    /// Whether what is there is the transpose of the matrix that it stands for.
    pub is_transposed: bool,
}

impl Pointer {
    pub fn new(id: Word, pointee: Ty, shared_with: Option<Scope>) -> Self {
        Self { id, pointee, shared_with, alignment: None, held_as: None, is_transposed: false }
    }
}

impl Writer<'_, '_> {
    pub(super) fn load(&mut self, place: &Place, ty: Ty) -> Val {
        if let Place::Raw { handle, offset } = *place {
            return self.load_raw(handle, offset, ty);
        }
        if let Some(place) = self.in_words(place) {
            return self.load_words(place, ty);
        }
        if let Some(vector) = self.split_vector(place) {
            let loaded = self.load_split(vector);
            return self.loaded_as(loaded, ty);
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
            _ if let Some(place) = self.in_words(place) => self.store_words(place, value),
            _ if let Some(vector) = self.split_vector(place) => self.store_split(vector, value),
            _ => {
                let pointer = self.pointer(place, self.type_of(value));
                let value = self.get_stored(value, pointer.pointee);
                self.write(pointer, value.id);
            }
        }
        None
    }

    pub(super) fn read(&mut self, pointer: Pointer) -> Val {
        let access = self.memory_access(pointer, MemoryAccess::MAKE_POINTER_VISIBLE);
        let operands = concat(&[pointer.id], &access);
        match pointer.held_as.map(|ty| self.raw_op(Op::Load, ty, &operands)) {
            Some(address) => self.op(Op::ConvertPtrToU, pointer.pointee, &[address]),
            None if pointer.is_transposed => {
                let stored = self.op(Op::Load, pointer.pointee.transposed(), &operands);
                self.op(Op::Transpose, pointer.pointee, &[stored.id])
            }
            None => self.op(Op::Load, pointer.pointee, &operands),
        }
    }

    pub(super) fn write(&mut self, pointer: Pointer, value: Word) {
        let access = self.memory_access(pointer, MemoryAccess::MAKE_POINTER_AVAILABLE);
        let value = match pointer.held_as {
            Some(ty) => self.raw_op(Op::ConvertUToPtr, ty, &[value]),
            None if pointer.is_transposed => {
                self.op(Op::Transpose, pointer.pointee.transposed(), &[value]).id
            }
            None => value,
        };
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

    pub(super) fn pointer(&mut self, place: &Place, accessed: Ty) -> Pointer {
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
                self.raw_pointer(handle, offset, integer_as_wide_as(accessed))
            }
            Place::Texel { handle, coordinate, sample } => {
                self.texel_pointer(handle, coordinate, sample)
            }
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
        let Some((mut indices, pointee, leaf)) =
            root.and_then(|root| self.path(root, offset, accessed))
        else {
            self.m.error(format!("an index into '{}' is out of bounds", resource.name));
            return Pointer::new(0, accessed, None);
        };
        if let Some(element) = element {
            indices.insert_many(0, [self.m.out.uint(0), self.get(element).id]);
        } else if self.m.input.vulkan.translation.is_some()
            && let Some((position, ..)) = self.field_at(handle, offset.constant)
        {
            indices[0] = self.m.out.uint(position);
        }
        let is_transposed = matches!((&self.m.input.layout.types[leaf].shape, pointee.shape),
            (&Shape::Matrix { matrix, .. }, Type::Matrix(..)) if self.m.is_transposed(matrix));
        let stored = if is_transposed { pointee.transposed() } else { pointee };
        let held_as = self.m.input.layout.types.pointee(leaf).map(|_| self.m.buffer_type(leaf));
        let pointee_id = held_as.unwrap_or_else(|| self.m.type_id(stored));
        let id = self.member_chain(handle, View::Declared, pointee_id, &indices);
        Pointer { held_as, is_transposed, ..Pointer::new(id, pointee, self.sharing(handle)) }
    }

    /// The indices that lead to an offset, and the type and layout of what is there.
    pub(super) fn path(
        &mut self,
        mut at: TypeLayoutId,
        offset: &Offset,
        accessed: Ty,
    ) -> Option<(Words, Ty, TypeLayoutId)> {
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
                        && matrix.orientation == Orientation::ColumnMajor
                        && !self.m.is_transposed(matrix) =>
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
        Some((indices, pointee, path.leaf))
    }
}

pub(super) fn integer_as_wide_as(ty: Ty) -> Ty {
    match ty.scalar().bits() {
        16 => Ty::new(Scalar::I16, 1),
        64 => Ty::new(Scalar::I64, 1),
        _ => Ty::UINT,
    }
}
