//! Sampling. The commonest kind, of the first level of a plain 2D texture, is generated in line,
//! and the runtime does the rest.

use hlslc_codegen::llvm::{IntPredicate, Opcode, Value};
use hlslc_codegen::view::{self, Derivative, Handle, Level, Scalar, TextureCall, TextureOp, Type};
use hlslc_frontend::program::TextureShape;

use super::Emitter;
use super::descriptors::{Descriptor, Field};
use super::ir::Components;
use super::memory::Access;
use crate::abi::{Sampling, Service, simple_sampler};

impl Emitter<'_> {
    pub(super) fn sample(
        &self,
        call: &TextureCall,
        sampler: Handle,
        coordinates: &[Value],
        texel: Type,
    ) -> Components {
        let ir = &self.ir;
        let [texture, sampler] = [call.texture, sampler].map(|handle| self.resolve(handle));
        let in_runtime = || self.sample_in_runtime(call, [texture, sampler], coordinates, texel);
        let is_common = call.op == TextureOp::Sample
            && self.declared(texture.resource).ty.texture_shape() == Some(TextureShape::D2)
            && texel.scalar() == Scalar::F32
            && call.compare.or(call.clamp).or(call.offsets.first().copied()).is_none()
            && [texture, sampler].iter().all(|descriptor| !descriptor.index.ty().is_vector());
        if !is_common {
            return in_runtime();
        }
        let wants_first_level = match call.level {
            Level::Zero => ir.bool(true),
            Level::Explicit(level) => {
                ir.not(self.any(self.active(ir.less(ir.float(0.0), self.scalar(level)))))
            }
            _ => ir.bool(false),
        };
        let is_first_level =
            ir.or(wants_first_level, ir.equal(self.field(texture, Field::Levels), ir.int(1)));
        let is_plain =
            ir.equal(self.field(texture, Field::PlainTexel), ir.int(4 * texel.components() as u32));
        let state = self.field(sampler, Field::SimpleSampler);
        let in_line = || self.bilinear(texture, state, coordinates, texel.components());
        ir.usually(
            ir.and(ir.and(is_first_level, is_plain), ir.is_nonzero(state)),
            in_line,
            in_runtime,
        )
    }

    fn bilinear(
        &self,
        texture: Descriptor,
        state: Value,
        coordinates: &[Value],
        channels: usize,
    ) -> Components {
        let ir = &self.ir;
        let [width, height] = [0, 1].map(|axis| self.field(texture, Field::Extent(axis)));
        let (columns, across) = self.neighbours(coordinates[0], width, state);
        let (rows, down) = self.neighbours(coordinates[1], height, state);
        let mix = |[near, far]: [Components; 2], weight: Value| {
            // A texel of no weight must not bring its infinity along.
            let counts = ir.less(ir.float(0.0), weight);
            let mix = |(&a, &b)| ir.select(counts, ir.fadd(a, ir.fmul(ir.fsub(b, a), weight)), a);
            near.iter().zip(&far).map(mix).collect::<Components>()
        };
        let read = |x, y| {
            let offset = ir.mul(ir.add(ir.mul(y, width), x), ir.int(4 * channels as u32));
            let (base, offset) = (self.field(texture, Field::Base), ir.spread(offset));
            let access = Access {
                base,
                offset,
                is_in_bounds: ir.bool(true),
                may_be_dense: false,
                is_exclusive: false,
            };
            self.read_memory(access, Scalar::F32, channels)
        };
        mix(rows.map(|y| mix(columns.map(|x| read(x, y)), across)), down)
    }

    /// The two texels around a coordinate, both in bounds, and the weight of the second.
    fn neighbours(&self, coordinate: Value, size: Value, state: Value) -> ([Value; 2], Value) {
        let (ir, zero) = (&self.ir, self.ir.float(0.0));
        let [is_linear, wraps] = [simple_sampler::LINEAR, simple_sampler::WRAP]
            .map(|flag| ir.is_nonzero(ir.and(state, ir.int(flag))));
        let floor = |x| ir.intrinsic("llvm.floor", &[x]);
        let (length, last) =
            (ir.cast(Opcode::LLVMSIToFP, size, zero.ty()), ir.sub(size, ir.int(1)));
        let coordinate = ir.fsub(coordinate, ir.select(wraps, floor(coordinate), zero));
        let position =
            ir.fsub(ir.fmul(coordinate, length), ir.select(is_linear, ir.float(0.5), zero));
        let position = ir.select(ir.less(ir.float(-1.0), position), position, zero);
        let position = ir.select(ir.less(position, length), position, length);

        let first = ir.cast(Opcode::LLVMFPToSI, floor(position), size.ty());
        let (before, after) =
            (ir.select(wraps, last, ir.int(0)), ir.select(wraps, ir.int(0), last));
        let inside = |at| {
            let less = |a, b| ir.compare(IntPredicate::LLVMIntSLT, a, b);
            ir.select(less(at, ir.int(0)), before, ir.select(less(last, at), after, at))
        };
        (
            [first, ir.add(first, ir.int(1))].map(inside),
            ir.select(is_linear, ir.fsub(position, floor(position)), zero),
        )
    }

    fn sample_in_runtime(
        &self,
        call: &TextureCall,
        [texture, sampler]: [Descriptor; 2],
        coordinates: &[Value],
        texel: Type,
    ) -> Components {
        let ir = &self.ir;
        let dimensions = self
            .declared(texture.resource)
            .ty
            .texture_shape()
            .map_or(0, |shape| shape.dimensions().into());
        let optional = |value: Option<view::Value>, default| {
            value.map_or(ir.float(default), |value| self.scalar(value))
        };
        let derivatives =
            |kind| coordinates[..dimensions].iter().map(|&x| self.derivative(kind, x)).collect();
        let implicit = || Some([Derivative::CoarseX, Derivative::CoarseY].map(derivatives));
        let (level, gradients): (_, Option<[Components; 2]>) = match call.level {
            _ if matches!(call.op, TextureOp::Gather(_)) => (None, None),
            Level::Implicit => (None, implicit()),
            Level::Bias(bias) => (Some(bias), implicit()),
            Level::Explicit(level) => (Some(level), None),
            Level::Gradient(x, y) => (None, Some([x, y].map(|gradient| self.components(gradient)))),
            Level::Zero | Level::Sample(_) => (None, None),
        };
        let mut arguments = vec![texture.index, sampler.index];
        arguments.extend(self.padded(coordinates, 4).chain([optional(level, 0.0)]));
        gradients.iter().flatten().for_each(|gradient| arguments.extend(self.padded(gradient, 3)));
        arguments.extend([optional(call.compare, 0.0), optional(call.clamp, f64::NEG_INFINITY)]);
        call.offsets
            .iter()
            .for_each(|&offset| arguments.extend(self.padded(&self.components(offset), 3)));
        let sampling = Sampling {
            op: call.op,
            texture: texture.resource,
            sampler: sampler.resource,
            has_gradients: gradients.is_some(),
            compares: call.compare.is_some(),
            offsets: call.offsets.len(),
        };
        self.serve(Service::Sample(sampling), &arguments, texel)
    }
}
