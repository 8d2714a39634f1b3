//! Where a place lies, and whether it is in bounds. A stray load gives zero, and a stray store is
//! dropped.

use std::mem::offset_of;

use hlslc_codegen::llvm::{Linkage, Value};
use hlslc_codegen::view::{
    self, AtomicOp, Offset, Place, Scalar, Storage, Type, Variable, VariableId,
};

use super::descriptors::{Descriptor, Field};
use super::host::environment;
use super::ir::Components;
use super::memory::Access;
use super::{Device, Emitter, cuda, one};
use crate::abi::Environment;

/// The memory of a variable.
#[derive(Clone, Copy)]
pub struct Region {
    base: Value,
    /// Where a groupshared variable starts in the group's memory.
    start: u32,
    /// How many copies of each scalar lie side by side: one for each lane if it is a local.
    copies: u32,
}

/// What an instruction does to a place.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    Read(Type),
    Write(&'a [Value]),
    Update { op: AtomicOp, value: Value, comparand: Option<Value> },
}

impl Action<'_> {
    /// The type of what it reads or writes.
    pub fn ty(self) -> Type {
        let scalar = super::ir::scalar_of;
        match self {
            Action::Read(ty) => ty,
            Action::Write(values) => Type::of(scalar(values[0]), values.len()),
            Action::Update { value, .. } => Type::Scalar(scalar(value)),
        }
    }

    pub fn result(self) -> Type {
        if let Action::Write(_) = self { Type::Void } else { self.ty() }
    }

    pub fn bytes(self) -> u32 {
        size_of_type(self.ty())
    }

    pub fn describe(self, name: &str) -> String {
        match self {
            Action::Read(_) => format!("a read of '{name}'"),
            Action::Write(_) => format!("a write to '{name}'"),
            Action::Update { .. } => format!("an atomic operation on '{name}'"),
        }
    }

    /// The same on so many components from `first`.
    fn part(self, first: usize, count: usize) -> Self {
        match self {
            Action::Read(ty) => Action::Read(Type::of(ty.scalar(), count)),
            Action::Write(values) => Action::Write(&values[first..first + count]),
            Action::Update { .. } => self,
        }
    }
}

fn size_of_type(ty: Type) -> u32 {
    ty.components() as u32 * ty.scalar().bits() / 8
}

impl Emitter<'_> {
    pub(super) fn load(&self, place: &Place, ty: Type) -> Components {
        self.act(place, Action::Read(ty))
    }

    pub(super) fn store(&self, place: &Place, value: view::Value) {
        self.act(place, Action::Write(&self.components(value)));
    }

    pub(super) fn atomic(
        &self,
        op: AtomicOp,
        place: &Place,
        value: view::Value,
        comparand: Option<view::Value>,
    ) -> Components {
        let (value, comparand) =
            (self.scalar(value), comparand.map(|comparand| self.scalar(comparand)));
        if let Some(handle) = place.handle() {
            let resource = self.resolve(handle).resource;
            self.needs.borrow_mut().atomics.insert(resource);
        }
        self.act(place, Action::Update { op, value, comparand })
    }

    fn act(&self, place: &Place, action: Action) -> Components {
        let result = action.result();
        match *place {
            Place::Variable { variable, index, component } => self.on_variable(
                variable,
                self.scalar(index),
                component.map(|at| self.scalar(at)),
                action,
            ),
            Place::Buffer { handle, element: Some(element), ref offset } => {
                self.with_descriptor(handle, result, |buffer| {
                    self.on_element(buffer, self.scalar(element), offset, action)
                })
            }
            Place::Buffer { handle, element: None, ref offset } => {
                self.with_descriptor(handle, result, |buffer| {
                    self.on_constants(buffer, offset, action)
                })
            }
            Place::Raw { handle, offset } => self.with_descriptor(handle, result, |buffer| {
                self.on_bytes(buffer, self.scalar(offset), action)
            }),
            Place::Texel { handle, coordinate, sample } => self.on_texel(
                handle,
                &self.components(coordinate),
                None,
                sample.map(|at| self.scalar(at)),
                action,
            ),
            Place::Record { .. } | Place::Device { .. } => self.unsupported("access by address"),
        }
    }

    /// Does it four components at a time.
    pub(super) fn perform(&self, access: Access, action: Action) -> Components {
        let (ir, ty) = (&self.ir, action.ty());
        let chunk = |first: usize| {
            let offset = ir.add(access.offset, ir.int(first as u32 * ty.scalar().bits() / 8));
            let access = Access { offset, ..access };
            match action.part(first, (ty.components() - first).min(4)) {
                Action::Read(ty) => self.read_memory(access, ty.scalar(), ty.components()),
                Action::Write(values) => {
                    self.write_memory(access, values);
                    Components::new()
                }
                Action::Update { op, value, comparand } => {
                    one(self.update_memory(access, op, value, comparand))
                }
            }
        };
        (0..ty.components()).step_by(4).flat_map(chunk).collect()
    }

    fn bytes_of(&self, offset: &Offset) -> Value {
        let ir = &self.ir;
        let add_term =
            |sum, &(index, stride)| ir.add(sum, ir.mul(self.scalar(index), ir.int(stride)));
        offset.terms.iter().fold(ir.int(offset.constant), add_term)
    }

    /// The first offset at which so many bytes no longer fit in `size`.
    fn limit(&self, size: Value, bytes: u32) -> Value {
        self.ir.intrinsic("llvm.usub.sat", &[size, self.ir.int(bytes - 1)])
    }

    fn on_element(
        &self,
        buffer: Descriptor,
        element: Value,
        offset: &Offset,
        action: Action,
    ) -> Components {
        let (ir, declared) = (&self.ir, self.declared(buffer.resource));
        let (within, count) = (self.bytes_of(offset), self.field(buffer, Field::Extent(0)));
        let room = ir.int((declared.stride + 1).saturating_sub(action.bytes()));
        if self.shader.is_checked {
            self.check_bounds(action.describe(&declared.name), "element", &[element], &[count]);
            self.check_inner_indices(declared, offset, action);
        }
        let access = Access {
            base: self.field(buffer, Field::Base),
            offset: ir.add(ir.mul(element, ir.int(declared.stride)), within),
            is_in_bounds: ir.and(ir.below(element, count), ir.below(within, room)),
            may_be_dense: declared.stride == action.bytes(),
            is_exclusive: false,
        };
        self.perform(access, action)
    }

    fn on_constants(&self, buffer: Descriptor, offset: &Offset, action: Action) -> Components {
        let (ir, base, size) =
            (&self.ir, self.field(buffer, Field::Base), self.field(buffer, Field::Size));
        if self.shader.is_checked {
            self.check_inner_indices(self.declared(buffer.resource), offset, action);
        }
        self.needs.borrow_mut().constants.insert((buffer.resource, offset.constant));
        let read = || {
            let offset = self.bytes_of(offset);
            let is_in_bounds = ir.below(offset, self.limit(size, action.bytes()));
            self.perform(
                Access { base, offset, is_in_bounds, may_be_dense: false, is_exclusive: false },
                action,
            )
        };
        let is_fixed = offset.terms.is_empty() && buffer.index.is_constant();
        if is_fixed && matches!(self.device, Device::Host(_)) {
            ir.in_prologue(read)
        } else {
            read()
        }
    }

    /// Direct3D ignores the low bits of an address, and checks each component for itself.
    fn on_bytes(&self, buffer: Descriptor, offset: Value, action: Action) -> Components {
        let (ir, ty) = (&self.ir, action.ty());
        let (base, size, unit) = (
            self.field(buffer, Field::Base),
            self.field(buffer, Field::Size),
            ty.scalar().bits() / 8,
        );
        let alignment = if let Action::Update { .. } = action { unit } else { unit.min(4) };
        let offset = ir.and(offset, ir.int(!(alignment - 1)));
        let fits = |bytes| ir.below(offset, self.limit(size, bytes));
        let whole = Access {
            base,
            offset,
            is_in_bounds: fits(action.bytes()),
            may_be_dense: true,
            is_exclusive: false,
        };
        if self.shader.is_checked {
            let last = ir.intrinsic("llvm.uadd.sat", &[offset, ir.int(action.bytes() - 1)]);
            self.check_bounds(
                action.describe(&self.declared(buffer.resource).name),
                "byte",
                &[last],
                &[size],
            );
        }
        if ty.components() == 1 {
            return self.perform(whole, action);
        }
        let component = |at: usize| {
            let (offset, is_in_bounds) =
                (ir.add(offset, ir.int(at as u32 * unit)), fits((at as u32 + 1) * unit));
            self.perform(
                Access { offset, is_in_bounds, may_be_dense: false, ..whole },
                action.part(at, 1),
            )
        };
        let is_cut = ir.xor(fits(unit), whole.is_in_bounds);
        let any_is_cut =
            if is_cut.ty().is_vector() { self.any(self.active(is_cut)) } else { is_cut };
        ir.usually(
            ir.not(any_is_cut),
            || self.perform(whole, action),
            || (0..ty.components()).flat_map(component).collect(),
        )
    }

    fn on_variable(
        &self,
        id: VariableId,
        index: Value,
        component: Option<Value>,
        action: Action,
    ) -> Components {
        let (ir, variable, region) = (&self.ir, &self.shader.module.variables[id], self.region(id));
        let (length, scalar) = (variable.element.components() as u32, variable.element.scalar());
        let (component, unit) = (component.unwrap_or(ir.int(0)), scalar.bits() / 8);
        let count = action.ty().components() as u32;
        let limits = [ir.int(variable.count), ir.int((length + 1).saturating_sub(count))];
        let position = ir.add(ir.mul(index, ir.int(length)), component);
        let access = Access {
            base: region.base,
            offset: ir.mul(position, ir.int(unit * region.copies)),
            is_in_bounds: ir.and(ir.below(index, limits[0]), ir.below(component, limits[1])),
            may_be_dense: length == count,
            is_exclusive: matches!(self.device, Device::Host(_)),
        };
        if self.shader.is_checked {
            self.check_bounds(action.describe(&variable.name), "element", &[index], &limits[..1]);
            self.check_bounds(
                action.describe(&variable.name),
                "component",
                &[component],
                &limits[1..],
            );
            if let Storage::GroupShared = variable.storage {
                let offset = ir.add(access.offset, ir.int(region.start));
                self.check_shared(&variable.name, index, Access { offset, ..access }, action);
            }
        }
        if let (Storage::Local, Action::Update { .. }) = (&variable.storage, action) {
            self.error(
                "an atomic operation needs 'groupshared' memory or a writable resource".into(),
            );
            return self.zeros(action.result());
        }
        if region.copies == 1 {
            return self.perform(access, action);
        }
        let component = |at| {
            let offset = ir.add(access.offset, ir.int(at as u32 * unit * region.copies));
            self.on_local(
                Access { offset, may_be_dense: false, ..access },
                scalar,
                action.part(at, 1),
            )
        };
        (0..action.ty().components()).flat_map(component).collect()
    }

    /// Each scalar of a local is a vector of all lanes, so a uniform index needs no gather.
    fn on_local(&self, access: Access, scalar: Scalar, action: Action) -> Components {
        let (ir, host) = (&self.ir, self.host());
        if access.varies() {
            let offset =
                ir.add(access.offset, ir.mul(self.lane_index(), ir.int(scalar.bits() / 8)));
            return self.perform(Access { offset, ..access }, action);
        }
        let address = |otherwise| {
            ir.select(access.is_in_bounds, ir.offset(access.base, access.offset), otherwise)
        };
        if let Action::Write(values) = action {
            self.blend_into(address(host.sink), values[0]);
            return Components::new();
        }
        one(self.load_at(ir.ty(scalar).vector(ir.width), address(host.zeros)))
    }

    fn region(&self, id: VariableId) -> Region {
        let mut known = self.variables.borrow_mut();
        *known.entry(id).or_insert_with(|| self.allocate(&self.shader.module.variables[id]))
    }

    fn allocate(&self, variable: &Variable) -> Region {
        let (ir, scalar) = (&self.ir, variable.element.scalar());
        let bytes = u64::from(variable.count) * u64::from(size_of_type(variable.element));
        let array = ir
            .ty(scalar)
            .array(variable.count.saturating_mul(variable.element.components() as u32));
        let global = |space, contents| {
            let global =
                ir.module.add_global("variable", array, space, Linkage::LLVMPrivateLinkage);
            global.set_initializer(contents);
            global
        };
        let mut region = Region { base: ir.int(0), start: 0, copies: 1 };
        region.base = match (&variable.storage, &self.device) {
            (Storage::Constant(bits), device) => {
                let space = if let Device::Cuda { .. } = device { cuda::GLOBAL_SPACE } else { 0 };
                let scalars: Vec<_> = bits.iter().map(|&bits| ir.constant(scalar, bits)).collect();
                let table = global(space, array.constant(&scalars));
                table.set_read_only();
                table
            }
            (Storage::GroupShared, device) => {
                let shared = &mut self.needs.borrow_mut().footprint.shared;
                let start =
                    shared.next_multiple_of(if let Device::Host(_) = device { 64 } else { 8 });
                (*shared, region.start) = (start + bytes, start as u32);
                match device {
                    Device::Cuda { .. } => global(cuda::SHARED_SPACE, array.undefined()),
                    Device::Host(_) => {
                        let memory = environment(ir, offset_of!(Environment, shared));
                        ir.in_prologue(|| ir.offset(memory, ir.int(region.start)))
                    }
                }
            }
            (Storage::Local, Device::Cuda { .. }) => ir.variable(array),
            (Storage::Local, Device::Host(_)) => {
                region.copies = ir.width;
                let size = bytes * u64::from(ir.width);
                let address = self.in_frame(size, 64);
                if self.shader.is_checked {
                    self.clear_at_start(address, size as u32);
                }
                address
            }
        };
        region
    }
}
