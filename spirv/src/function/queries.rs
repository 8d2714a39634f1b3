//! Questions about whole resources, and their counters.

use hlslc_codegen::view::{Handle, ResourceOp, Value};
use hlslc_frontend::program::ResourceKind;
use hlslc_frontend::translation::Since;
use spirv::{Capability, Op, StorageClass, Word};

use super::Writer;
use super::system::UAV_MEMORY;
use crate::module::{NEVER, Ty, Val, View};

/// Direct3D's standard patterns, in sixteenths of a pixel. That of N samples starts at index N.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0], [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

impl Writer<'_, '_> {
    pub(super) fn resource(
        &mut self,
        op: ResourceOp,
        handle: Handle,
        operands: &[Value],
        ty: Ty,
    ) -> Option<Val> {
        let resource = &self.m.input.layout.resources[handle.resource];
        let is_raw = resource.ty.kind == ResourceKind::ByteAddressBuffer;
        Some(match op {
            ResourceOp::TraceRay(payload) => {
                self.trace_ray(handle, payload, operands);
                return None;
            }
            ResourceOp::TraceRayInline => {
                self.trace_ray_inline(handle, operands);
                return None;
            }
            ResourceOp::Size if is_raw || resource.contents.is_some() => {
                let block = self.descriptor_pointer(handle, View::Declared).1;
                let length = self.op(Op::ArrayLength, Ty::UINT, &[block, 0]);
                let (op, factor) = match is_raw {
                    true => (Op::IMul, 4),
                    false if self.m.is_of_words(handle.resource) => (Op::UDiv, resource.stride / 4),
                    false => return Some(length),
                };
                let factor = self.m.out.uint(factor);
                self.op(op, Ty::UINT, &[length.id, factor])
            }
            ResourceOp::Size => {
                let level = self.value_or_zero(operands.first().copied());
                self.image_size(handle, level, ty.components())
            }
            ResourceOp::Descriptor => Val { id: self.load_descriptor(handle).1, ty },
            ResourceOp::Levels => self.query(Op::ImageQueryLevels, handle, ty),
            ResourceOp::Samples => self.query(Op::ImageQuerySamples, handle, ty),
            ResourceOp::SamplePosition => self.sample_position(handle, operands[0]),
            ResourceOp::IncrementCounter => self.count(handle, Op::AtomicIIncrement),
            ResourceOp::DecrementCounter => {
                let operands = [self.count(handle, Op::AtomicIDecrement).id, self.m.out.uint(1)];
                self.op(Op::ISub, ty, &operands)
            }
            ResourceOp::Barrier(flags) => {
                self.barrier(UAV_MEMORY, flags);
                return None;
            }
        })
    }

    fn count(&mut self, handle: Handle, op: Op) -> Val {
        let zero = self.m.out.uint(0);
        let counter = self.member_pointer(handle, View::Counter, Ty::INT, &[zero]);
        let scope = self.device_scope();
        self.op(op, Ty::INT, &[counter.id, scope, zero])
    }

    pub(super) fn image_size(&mut self, handle: Handle, level: Word, components: usize) -> Val {
        self.m.require(Capability::ImageQuery);
        let ty = Ty::UINT.times(components);
        match self.load_image(handle) {
            (image, id) if image.has_levels() => self.pure(Op::ImageQuerySizeLod, ty, &[id, level]),
            (_, id) => self.pure(Op::ImageQuerySize, ty, &[id]),
        }
    }

    fn query(&mut self, op: Op, handle: Handle, ty: Ty) -> Val {
        self.m.require(Capability::ImageQuery);
        self.m.translate("counting a texture's levels or samples", Since::new(430, NEVER, 0, 0));
        match self.load_image(handle) {
            (image, _) if op == Op::ImageQueryLevels && !image.has_levels() => {
                self.m.exact_constant(ty, &[1])
            }
            (_, id) => self.pure(op, ty, &[id]),
        }
    }

    /// Vulkan cannot tell, so this assumes the standard pattern.
    fn sample_position(&mut self, handle: Handle, sample: Value) -> Val {
        let position = Ty::FLOAT.times(2);
        let bits = |sixteenths: i8| u64::from((f32::from(sixteenths) / 16.0).to_bits());
        let positions =
            SAMPLE_POSITIONS.map(|it| self.m.exact_constant(position, &it.map(bits)).id);
        let element = self.m.type_id(position);
        let array = self.m.out.array(element, Some(positions.len() as u32), None);
        let table = self.m.out.constant(Op::ConstantComposite, array, &positions);
        let table = self.declare("sample.positions", StorageClass::Private, array, Some(table));

        let (count, sample) =
            (self.query(Op::ImageQuerySamples, handle, Ty::UINT), self.get(sample));
        let (zero, most) = (self.m.out.uint(0), self.m.out.uint(16));
        let exists = self.op(Op::ULessThan, Ty::BOOL, &[sample.id, count.id]);
        let is_standard = self.op(Op::ULessThanEqual, Ty::BOOL, &[count.id, most]);
        let is_known = self.op(Op::LogicalAnd, Ty::BOOL, &[exists.id, is_standard.id]);
        let index = self.op(Op::IAdd, Ty::UINT, &[count.id, sample.id]);
        let index = self.op(Op::Select, Ty::UINT, &[is_known.id, index.id, zero]);
        let pointer = self.chain(table, StorageClass::Private, element, &[index.id]);
        self.op(Op::Load, position, &[pointer])
    }
}
