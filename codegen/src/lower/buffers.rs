//! LLVM types whose offsets are those of the program layout.

use hlslc_frontend::Interner;
use hlslc_frontend::layout::{Member, Shape, TypeLayoutId, TypeLayouts};
use hlslc_frontend::program::{Scalar, TypeId};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::intrinsics::Resource;
use super::memory::{Buffer, BufferAccess, Memory, Storage, stored_in_buffers};
use super::places::{Place, PlaceKind};
use crate::emit::{Addressing, Callee, Emitter, Values};
use crate::llvm::{Type, Value};
use crate::view;

#[derive(Default)]
pub struct BufferTypes {
    known: FxHashMap<TypeLayoutId, Type>,
    /// The LLVM field of each member of a struct. One that takes no room has none.
    fields: FxHashMap<(TypeLayoutId, u32), u32>,
}

/// What building a type reads.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub ir: &'a Emitter,
    pub layouts: &'a TypeLayouts,
    pub names: &'a Interner,
}

impl BufferTypes {
    /// A packed type, with all padding explicit and none at its end.
    pub fn get(&mut self, context: Context, layout: TypeLayoutId) -> Type {
        if let Some(&known) = self.known.get(&layout) {
            return known;
        }
        let ir = context.ir;
        let ty = match &context.layouts[layout].shape {
            &Shape::Scalar(scalar) => scalar_type(ir, scalar),
            &Shape::Vector(scalar, count) => scalar_type(ir, scalar).vector(count.into()),
            &Shape::Matrix { matrix, stride } => {
                let (count, length) = matrix.stored_shape();
                spaced(
                    ir,
                    scalar_type(ir, matrix.scalar).vector(length.into()),
                    count.into(),
                    stride,
                )
            }
            &Shape::Array { element, count, stride } => {
                spaced(ir, self.get(context, element), count, stride)
            }
            Shape::Struct { name, members } => {
                let name = format!("layout.{}", &context.names[*name]);
                ir.module.structure(
                    Some(&name),
                    &self.padded_fields(context, layout, members),
                    true,
                )
            }
            Shape::Nothing => ir.module.structure(None, &[], true),
        };
        self.known.insert(layout, ty);
        ty
    }

    fn padded_fields(
        &mut self,
        context: Context,
        layout: TypeLayoutId,
        members: &[Member],
    ) -> Vec<Type> {
        let module = &context.ir.module;
        let mut by_offset: Vec<_> = (0..).zip(members).collect();
        by_offset.sort_by_key(|(_, member)| member.offset);
        let (mut fields, mut end) = (Vec::new(), 0);
        for (index, member) in by_offset {
            let ty = self.get(context, member.layout);
            let (offset, size) = (u64::from(member.offset), module.size_of(ty));
            if size == 0 || offset < end {
                continue;
            }
            if offset > end {
                fields.push(module.byte().array((offset - end) as u32));
            }
            self.fields.insert((layout, index), fields.len() as u32);
            fields.push(ty);
            end = offset + size;
        }
        fields
    }
}

fn scalar_type(ir: &Emitter, scalar: Scalar) -> Type {
    let scalar = stored_in_buffers(scalar);
    ir.module.scalar(match (scalar.is_float(), scalar.size()) {
        (true, 2) => view::Scalar::F16,
        (true, 4) => view::Scalar::F32,
        (true, _) => view::Scalar::F64,
        (false, 2) => view::Scalar::I16,
        (false, 4) => view::Scalar::I32,
        (false, _) => view::Scalar::I64,
    })
}

/// So many elements, `stride` bytes apart. The last is not padded: a later member may lie there.
fn spaced(ir: &Emitter, element: Type, count: u32, stride: u32) -> Type {
    let module = &ir.module;
    let padding = u64::from(stride).saturating_sub(module.size_of(element)) as u32;
    if padding == 0 || count <= 1 {
        return element.array(count);
    }
    let padded = module.structure(None, &[element, module.byte().array(padding)], true);
    module.structure(None, &[padded.array(count - 1), element], true)
}

impl Lowerer<'_> {
    pub(super) fn buffer_member(&mut self, address: Value, buffer: Buffer, index: u32) -> Memory {
        let ir = self.ir;
        let memory = Memory { address, storage: Storage::Buffer(buffer) };
        let Shape::Struct { members, .. } = self.shape(buffer.layout) else { return memory };
        let member = members[index as usize];
        let storage = Storage::Buffer(Buffer { layout: member.layout, ..buffer });
        if !matches!(buffer.access, BufferAccess::Raw(..)) {
            let context = Context { ir, layouts: &self.layout.types, names: self.names };
            let ty = self.resources.types.get(context, buffer.layout);
            if let Some(&field) = self.resources.types.fields.get(&(buffer.layout, index)) {
                return Memory {
                    address: ir.builder.address(ty, address, &[ir.int(0), ir.int(field)]),
                    storage,
                };
            }
        }
        Memory { storage, ..self.advance(memory, ir.int(member.offset), 1) }
    }

    /// The `T` of a `ConstantBuffer<T>`, or an element of a `StructuredBuffer<T>`.
    pub(super) fn buffer_contents(
        &mut self,
        resource: &Resource,
        element: Option<Value>,
        ty: TypeId,
    ) -> Place {
        let ir = self.ir;
        let rules = match self.resources.id_of(resource.handle[0]) {
            Some(id) => self.layout.rules_of(&self.layout.resources[id]),
            None => self.layout.contents_rules(resource.ty.kind),
        };
        let layout = self.layout.of(&self.program.types, resource.ty.element.unwrap_or(ty), rules);
        let access =
            if element.is_some() { BufferAccess::Structured } else { BufferAccess::Constant };
        let storage =
            Storage::Buffer(Buffer { layout, access, is_writable: resource.is_writable() });
        let arguments: Values = resource.handle.into_iter().chain(element).collect();
        let address =
            ir.call(Callee::BufferPointer, ir.module.pointer(storage.address_space()), &arguments);
        Place::new(ty, PlaceKind::Memory(Memory { address, storage }))
    }

    /// A value of any type at an offset in a byte-address buffer.
    pub(super) fn raw_place(&mut self, resource: &Resource, offset: Value, ty: TypeId) -> Place {
        let rules = self.layout.contents_rules(resource.ty.kind);
        let layout = self.layout.of(&self.program.types, ty, rules);
        let access = BufferAccess::Raw(Addressing::Raw, resource.handle);
        let storage =
            Storage::Buffer(Buffer { layout, access, is_writable: resource.is_writable() });
        Place::new(ty, PlaceKind::Memory(Memory { address: offset, storage }))
    }
}
