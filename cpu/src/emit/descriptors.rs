//! From a handle to the memory behind it, and the operations on a whole resource.

use std::mem::offset_of;

use hlslc_codegen::llvm::{self, Value};
use hlslc_codegen::view::{self, AtomicOp, Handle, ResourceOp, Scalar, Type};
use hlslc_frontend::layout::{Resource, ResourceId};
use hlslc_frontend::program::ResourceKind;

use super::host::environment;
use super::ir::Components;
use super::memory::Access;
use super::{Device, Emitter, cuda, one};
use crate::abi::{self, Environment, Service, Table};
use crate::interface::texel_of;

/// Of an [`abi::Descriptor`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Base,
    Counter,
    Size,
    Extent(usize),
    PlainTexel,
    Levels,
    Samples,
    SimpleSampler,
}

/// A table, and each lane's index in it. Only one whose index is uniform has fields.
#[derive(Clone, Copy)]
pub struct Descriptor {
    pub resource: ResourceId,
    pub index: Value,
}

impl<'a> Emitter<'a> {
    pub(super) fn declared(&self, resource: ResourceId) -> &'a Resource {
        &self.shader.layout.resources[resource]
    }

    pub(super) fn resolve(&self, handle: Handle) -> Descriptor {
        let declared = self.declared(handle.resource);
        let (mut resource, mut index) =
            (handle.resource, handle.index.map_or(self.ir.int(0), |index| self.scalar(index)));
        if let Some(run) =
            declared.count().and_then(|count| count.checked_div(declared.parts.len() as u32))
        {
            let known = index.as_int().map(|index| index as u32);
            match known
                .and_then(|index| Some((*declared.parts.get((index / run) as usize)?, index % run)))
            {
                Some((part, within)) => (resource, index) = (part, self.ir.int(within)),
                None => {
                    _ = self.unsupported(
                        "a variable index into an array of structs that hold resources",
                    )
                }
            }
        }
        self.needs.borrow_mut().resources.insert(resource);
        Descriptor { resource, index }
    }

    /// Runs `body` once for each descriptor that active lanes name, with just those lanes active.
    pub(super) fn with_descriptor(
        &self,
        handle: Handle,
        result: Type,
        body: impl FnOnce(Descriptor) -> Components,
    ) -> Components {
        let (ir, Descriptor { resource, index }) = (&self.ir, self.resolve(handle));
        let is_array = !self.declared(resource).dimensions.is_empty();
        if is_array && matches!(self.device, Device::Cuda { .. }) {
            return self.unsupported("an array or heap of resources");
        }
        if is_array && self.shader.is_checked {
            let name = &self.declared(resource).name;
            self.check_bounds(
                format!("an index into '{name}'"),
                "descriptor",
                &[index],
                &[self.table(resource).1],
            );
        }
        if !index.ty().is_vector() {
            return body(Descriptor { resource, index });
        }
        let mask = self.mask.get();
        let initial: Components = [mask]
            .into_iter()
            .chain(self.zeros(result).into_iter().map(|zero| ir.spread(zero)))
            .collect();
        let state = ir.repeat(&initial, |state| {
            let chosen = self.read_lane(index, self.first_lane(self.ballot(state[0])));
            let lanes = ir.and(state[0], ir.equal(index, chosen));
            self.mask.set(lanes);
            let results = body(Descriptor { resource, index: chosen });
            let remaining = ir.xor(state[0], lanes);
            let blended =
                results.into_iter().zip(&state[1..]).map(|(new, &old)| ir.select(lanes, new, old));
            ([remaining].into_iter().chain(blended).collect(), self.any(remaining))
        });
        self.mask.set(mask);
        state[1..].into()
    }

    /// Its descriptors, and how many there are.
    fn table(&self, resource: ResourceId) -> (Value, Value) {
        let ir = &self.ir;
        let (tables, start) = (
            environment(ir, offset_of!(Environment, tables)),
            resource.index() * size_of::<Table>(),
        );
        ir.in_prologue(|| {
            let descriptors = ir.field(tables.ty(), tables, start + offset_of!(Table, descriptors));
            (descriptors, ir.field(ir.ty(Scalar::I32), tables, start + offset_of!(Table, count)))
        })
    }

    pub(super) fn field(&self, descriptor: Descriptor, field: Field) -> Value {
        let ir = &self.ir;
        if let Device::Cuda { .. } = self.device {
            return self.kernel_parameter(descriptor.resource, field);
        }
        let (pointer, word) = (ir.module.pointer(0), ir.ty(Scalar::I32));
        let (ty, offset): (llvm::Type, _) = match field {
            Field::Base => (pointer, offset_of!(abi::Descriptor, base)),
            Field::Counter => (pointer, offset_of!(abi::Descriptor, counter)),
            Field::Size => (word, offset_of!(abi::Descriptor, size)),
            Field::Extent(axis) => {
                (word, offset_of!(abi::Descriptor, extent) + axis * size_of::<u32>())
            }
            Field::PlainTexel => (word, offset_of!(abi::Descriptor, plain_texel)),
            Field::Levels => (word, offset_of!(abi::Descriptor, levels)),
            Field::SimpleSampler => (word, offset_of!(abi::Descriptor, simple_sampler)),
            Field::Samples => (word, offset_of!(abi::Descriptor, samples)),
        };
        let (descriptors, count) = self.table(descriptor.resource);
        let load = || {
            let index = ir.intrinsic("llvm.umin", &[descriptor.index, count]);
            let start = ir.mul(index, ir.int(size_of::<abi::Descriptor>() as u32));
            ir.field(ty, ir.offset(descriptors, start), offset)
        };
        if descriptor.index.is_constant() { ir.in_prologue(load) } else { load() }
    }

    fn kernel_parameter(&self, resource: ResourceId, field: Field) -> Value {
        let (ir, declared) = (&self.ir, self.declared(resource));
        if let Field::Extent(_) = field {
            let stride = match declared.ty.kind {
                ResourceKind::TypedBuffer => {
                    texel_of(&self.shader.program.types, declared.ty).size()
                }
                _ => declared.stride,
            };
            return ir.udiv(self.kernel_parameter(resource, Field::Size), ir.int(stride.max(1)));
        }
        let position = cuda::cuda_parameters(self.shader.layout)
            .iter()
            .position(|&known| known == (resource, field));
        ir.function.parameter(position.expect("every lone buffer has parameters") as u32)
    }

    pub(super) fn resource(
        &self,
        op: ResourceOp,
        handle: Handle,
        operands: &[view::Value],
        ty: Type,
    ) -> Components {
        use ResourceOp::*;
        let (ir, declared) = (&self.ir, self.declared(handle.resource));
        if declared.ty.texture_shape().is_some() && matches!(self.device, Device::Cuda { .. }) {
            return self.unsupported("a texture");
        }
        let field = |field| {
            self.with_descriptor(handle, ty, |descriptor| one(self.field(descriptor, field)))
        };
        match op {
            Size if declared.ty.kind == ResourceKind::ByteAddressBuffer => field(Field::Size),
            Size => self.with_descriptor(handle, ty, |descriptor| {
                self.extents(
                    descriptor,
                    operands.first().map(|&level| self.scalar(level)),
                    ty.components(),
                )
            }),
            Levels => field(Field::Levels),
            Samples => field(Field::Samples),
            IncrementCounter => {
                self.with_descriptor(handle, ty, |descriptor| one(self.count(descriptor, 1)))
            }
            DecrementCounter => self.with_descriptor(handle, ty, |descriptor| {
                one(ir.sub(self.count(descriptor, u32::MAX), ir.int(1)))
            }),
            SamplePosition | TraceRayInline => {
                let self::Descriptor { resource, index } = self.resolve(handle);
                let arguments: Vec<_> = [index]
                    .into_iter()
                    .chain(operands.iter().flat_map(|&x| self.components(x)))
                    .collect();
                match op {
                    SamplePosition => self.serve(Service::SamplePosition(resource), &arguments, ty),
                    _ => self.serve(Service::Trace(resource), &arguments, ty),
                }
            }
            Descriptor | Barrier(_) | TraceRay(_) => {
                self.unsupported("this operation on a resource")
            }
        }
    }

    /// At a level that the texture lacks, they are zeros.
    pub(super) fn extents(
        &self,
        descriptor: Descriptor,
        level: Option<Value>,
        count: usize,
    ) -> Components {
        let ir = &self.ir;
        let shape = self.declared(descriptor.resource).ty.texture_shape();
        let is_array = shape.is_some_and(|shape| shape.is_array());
        let extent = |axis| {
            let full = self.field(descriptor, Field::Extent(axis));
            let Some(level) = level else { return full };
            let halved = match is_array && axis == count - 1 {
                true if shape.is_some_and(|shape| shape.is_cube()) => ir.udiv(full, ir.int(6)),
                true => full,
                false => ir
                    .intrinsic("llvm.umax", &[ir.lshr(full, ir.and(level, ir.int(31))), ir.int(1)]),
            };
            ir.select(ir.below(level, self.field(descriptor, Field::Levels)), halved, ir.int(0))
        };
        (0..count).map(extent).collect()
    }

    /// Adds to a buffer's counter, and gives what it was.
    fn count(&self, descriptor: Descriptor, step: u32) -> Value {
        let (ir, base) = (&self.ir, self.field(descriptor, Field::Counter));
        self.needs.borrow_mut().counted.insert(descriptor.resource);
        let access = Access {
            base,
            offset: ir.int(0),
            is_in_bounds: ir.is_nonzero(base),
            may_be_dense: false,
            is_exclusive: false,
        };
        self.update_memory(access, AtomicOp::Add, ir.int(step), None)
    }
}
