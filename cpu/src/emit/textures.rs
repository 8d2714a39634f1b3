//! Texels.
//!
//! A texel of the first level whose format is the shader's own type is memory like any other. The
//! runtime converts the rest.

use hlslc_codegen::llvm::{Opcode, Value};
use hlslc_codegen::view::{Handle, Level, Scalar, TextureCall, TextureOp, Type};
use hlslc_frontend::layout::ResourceId;

use super::descriptors::{Descriptor, Field};
use super::ir::{Components, scalar_of};
use super::memory::Access;
use super::places::Action;
use super::{Device, Emitter};
use crate::abi::Service;
use crate::interface::texel_of;

impl Emitter<'_> {
    pub(super) fn texture(&self, call: &TextureCall, ty: Type) -> Components {
        if call.op == TextureOp::WriteFeedback {
            return self.unsupported("sampler feedback");
        }
        let (ir, texel) = (&self.ir, Type::of(ty.scalar(), ty.components()));
        let coordinates = call.coordinate.map(|coordinate| self.components(coordinate));
        let mut result = match (call.op, coordinates, call.sampler) {
            (TextureOp::GatherRaw, ..) => return self.unsupported("'GatherRaw'"),
            (TextureOp::Fetch, Some(mut coordinates), _) => {
                for (coordinate, offset) in coordinates
                    .iter_mut()
                    .zip(call.offsets.iter().flat_map(|&x| self.components(x)))
                {
                    *coordinate = ir.add(*coordinate, offset);
                }
                let (level, sample) = match call.level {
                    Level::Explicit(level) => {
                        (Some(self.scalar(level)).filter(|level| level.as_int() != Some(0)), None)
                    }
                    Level::Sample(sample) => (None, Some(self.scalar(sample))),
                    _ => (None, None),
                };
                self.on_texel(call.texture, &coordinates, level, sample, Action::Read(texel))
            }
            _ if matches!(self.device, Device::Cuda { .. }) => {
                return self.unsupported("a texture");
            }
            (_, Some(coordinates), Some(sampler)) => {
                self.sample(call, sampler, &coordinates, texel)
            }
            _ => return self.unsupported("this Vulkan texture"),
        };
        result.truncate(texel.components());
        // No resource is sparse.
        result.extend(matches!(ty, Type::Sparse(..)).then(|| ir.int(1)));
        result
    }

    pub(super) fn on_texel(
        &self,
        handle: Handle,
        coordinates: &[Value],
        level: Option<Value>,
        sample: Option<Value>,
        action: Action,
    ) -> Components {
        let ir = &self.ir;
        if self.declared(handle.resource).ty.texture_shape().is_some()
            && matches!(self.device, Device::Cuda { .. })
        {
            return self.unsupported("a texture");
        }
        self.with_descriptor(handle, action.result(), |texture| {
            let extents: Components = (0..coordinates.len())
                .map(|axis| self.field(texture, Field::Extent(axis)))
                .collect();
            if self.shader.is_checked {
                self.check_texel(texture, coordinates, level, action);
            }
            let direct = || {
                let pairs = || coordinates.iter().copied().zip(extents.iter().copied());
                let texel = pairs()
                    .rev()
                    .fold(ir.int(0), |outer, (at, extent)| ir.add(ir.mul(outer, extent), at));
                let access = Access {
                    base: self.field(texture, Field::Base),
                    offset: ir.mul(texel, ir.int(action.bytes())),
                    is_in_bounds: pairs()
                        .fold(ir.bool(true), |all, (at, extent)| ir.and(all, ir.below(at, extent))),
                    may_be_dense: true,
                    is_exclusive: false,
                };
                self.perform(access, action).into_iter().map(|value| ir.spread(value)).collect()
            };
            if let Device::Cuda { .. } = self.device {
                return self.on_cuda_texel(texture, action, direct);
            }
            let is_plain = ir.equal(self.field(texture, Field::PlainTexel), ir.int(action.bytes()));
            let converted = || self.convert_texel(texture, coordinates, level, sample, action);
            match action {
                Action::Update { .. } if sample.is_some() => {
                    self.unsupported("an atomic operation on a sample")
                }
                Action::Update { .. } => {
                    ir.guarded(is_plain, &[ir.ty(action.ty().scalar()).vector(ir.width)], direct)
                }
                _ if level.is_some() || sample.is_some() || action.ty().scalar().bits() == 16 => {
                    converted()
                }
                _ => ir.usually(is_plain, direct, converted),
            }
        })
    }

    /// A CUDA kernel's typed buffer is an array of its element type.
    fn on_cuda_texel(
        &self,
        buffer: Descriptor,
        action: Action,
        direct: impl FnOnce() -> Components,
    ) -> Components {
        match texel_of(&self.shader.program.types, self.declared(buffer.resource).ty).size()
            == action.bytes()
        {
            true => direct(),
            false => self.unsupported("a typed buffer of a minimum-precision type"),
        }
    }

    fn check_texel(
        &self,
        texture: Descriptor,
        coordinates: &[Value],
        level: Option<Value>,
        action: Action,
    ) {
        let declared = self.declared(texture.resource);
        let unit = if declared.ty.texture_shape().is_some() { "texel" } else { "element" };
        let extents = self.extents(texture, level, coordinates.len());
        self.check_bounds(action.describe(&declared.name), unit, coordinates, &extents);
    }

    fn convert_texel(
        &self,
        texture: Descriptor,
        coordinates: &[Value],
        level: Option<Value>,
        sample: Option<Value>,
        action: Action,
    ) -> Components {
        let zero = self.ir.int(0);
        let mut arguments = vec![texture.index];
        arguments.extend(self.padded(coordinates, 3));
        let Action::Write(values) = action else {
            arguments.extend([level, sample].map(|index| index.unwrap_or(zero)));
            return self.serve(Service::Fetch(texture.resource), &arguments, action.ty());
        };
        arguments.push(sample.unwrap_or(zero));
        arguments.extend(values.iter().map(|&value| self.widened(value, texture.resource)));
        let words = values.len() as u32 * scalar_of(values[0]).bits().div_ceil(32);
        self.serve(Service::Store(texture.resource, words), &arguments, Type::Void)
    }

    /// A 16-bit integer takes its sign from the texture's element type.
    fn widened(&self, value: Value, texture: ResourceId) -> Value {
        let is_signed =
            texel_of(&self.shader.program.types, self.declared(texture).ty).channel.is_signed_int();
        match scalar_of(value) {
            Scalar::I16 if is_signed => {
                self.ir.cast(Opcode::LLVMSExt, value, self.ir.ty(Scalar::I32))
            }
            _ => value,
        }
    }

    pub(super) fn padded(&self, values: &[Value], count: usize) -> impl Iterator<Item = Value> {
        values.iter().copied().chain(std::iter::repeat(self.ir.int(0))).take(count)
    }
}
