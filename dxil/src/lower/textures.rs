//! Textures, typed buffers, and questions about a whole resource.

use hlslc_codegen::view::{self, Handle, Level, ResourceOp, TextureCall, TextureOp};
use hlslc_frontend::program::{Access, ResourceKind, TextureShape};

use super::{Components, Lowerer, component_type};
use crate::ir::{DxOp, Instruction, Opcode, TypeId, Value, sign_extend};

const F32: TypeId = TypeId::F32;
const I32: TypeId = TypeId::I32;

impl Lowerer<'_> {
    pub(super) fn texture_call(&mut self, call: &TextureCall, ty: view::Type) -> Components {
        let kind = self.resource(call.texture).ty.kind;
        if matches!(kind, ResourceKind::SubpassInput { .. } | ResourceKind::SampledTexture(_)) {
            let mut rejected = self.reject("this Vulkan resource type", ty);
            rejected.push(self.b.i32(0));
            return rejected;
        }
        let scalar = component_type(ty);
        // A 64-bit texel is stored as pairs of words.
        let is_wide = scalar.bits() == 64 && call.op != TextureOp::GatherRaw;
        let (overload, count) = match is_wide {
            true => (I32, (ty.components() * 2).min(4)),
            false => (scalar, ty.components()),
        };
        let reads: Components = match call.op {
            TextureOp::Sample => [self.sample(call, overload)][..].into(),
            TextureOp::Fetch => [self.fetch(call, overload)][..].into(),
            TextureOp::Gather(_) | TextureOp::GatherRaw => (0..call.offsets.len().max(1))
                .map(|index| self.gather(call, call.offsets.get(index).copied(), overload))
                .collect(),
            TextureOp::LevelOfDetail { clamped } => {
                return [self.level_of_detail(call, clamped)][..].into();
            }
            TextureOp::WriteFeedback => {
                self.write_feedback(call);
                return Components::new();
            }
        };
        // A gather with four offsets takes one component from each of four reads.
        let mut texel: Components =
            (0..count).map(|index| self.b.extract(reads[index % reads.len()], index)).collect();
        if is_wide {
            texel = self.join_words(&texel, scalar);
            texel.resize(ty.components(), self.b.scalar(scalar, 0));
        }
        if let view::Type::Sparse(..) = ty {
            texel.push(self.status(reads[0]));
        }
        texel
    }

    fn shape(&self, handle: Handle) -> Option<TextureShape> {
        self.resource(handle).ty.texture_shape()
    }

    /// The sampler and four coordinates.
    fn sampling(&mut self, call: &TextureCall) -> Vec<Value> {
        let sampler = call.sampler.map(|sampler| self.handle(sampler));
        sampler.into_iter().chain(self.padded(call.coordinate, 4, F32)).collect()
    }

    /// `count` offsets: zeros if the source gives none, as far as the texture has dimensions.
    fn offsets(
        &mut self,
        texture: Handle,
        offset: Option<view::Value>,
        count: usize,
    ) -> Components {
        let mut offsets = self.padded(offset, count, I32);
        let shape = self.shape(texture).filter(|shape| !shape.is_cube() && offset.is_none());
        offsets[..shape.map_or(0, |shape| shape.dimensions().into())].fill(self.b.i32(0));
        offsets
    }

    /// Only a gather has always taken offsets that vary, or that reach far.
    fn check_immediate_offsets(&mut self, offsets: &[Value]) {
        for &offset in offsets {
            match self.b.bits(offset).map(|bits| sign_extend(I32, bits)) {
                Some(-8..=7) => {}
                Some(offset) => self.error(format!("texel offset {offset} is not from -8 to 7")),
                None if self.b.module.constants.is_undef(offset) => {}
                None => self.require_model(7, "a texel offset that is not a constant"),
            }
        }
    }

    /// The arguments that choose a level of detail, the clamp included.
    fn level_arguments(&mut self, call: &TextureCall, what: &str) -> Vec<Value> {
        let mut arguments = match call.level {
            Level::Implicit => Vec::new(),
            Level::Bias(bias) => self.padded(Some(bias), 1, F32).to_vec(),
            Level::Gradient(x, y) => [x, y].map(|slope| self.padded(Some(slope), 3, F32)).concat(),
            Level::Explicit(level) | Level::Sample(level) => {
                return self.padded(Some(level), 1, F32).to_vec();
            }
            Level::Zero => return Vec::new(),
        };
        if !matches!(call.level, Level::Gradient(..)) {
            self.require_derivatives(what);
        }
        arguments.extend(self.padded(call.clamp, 1, F32));
        arguments
    }

    fn sample(&mut self, call: &TextureCall, overload: TypeId) -> Value {
        let op = match (call.level, call.compare.is_some()) {
            (Level::Implicit, false) => DxOp::Sample,
            (Level::Bias(_), false) => DxOp::SampleBias,
            (Level::Gradient(..), false) => DxOp::SampleGrad,
            (_, false) => DxOp::SampleLevel,
            (Level::Implicit, true) => DxOp::SampleCmp,
            (Level::Bias(_), true) => DxOp::SampleCmpBias,
            (Level::Gradient(..), true) => DxOp::SampleCmpGrad,
            (Level::Zero, true) => DxOp::SampleCmpLevelZero,
            (_, true) => DxOp::SampleCmpLevel,
        };
        if overload.is_int() {
            self.require_model(7, "sampling a texture of integers");
        }
        let mut arguments = self.sampling(call);
        let offsets = self.offsets(call.texture, call.offsets.first().copied(), 3);
        self.check_immediate_offsets(&offsets);
        arguments.extend(offsets);
        arguments.extend(call.compare.map(|value| self.padded(Some(value), 1, F32)[0]));
        arguments.extend(self.level_arguments(call, "sampling with an implicit level of detail"));
        if op == DxOp::SampleBias || op == DxOp::SampleCmpBias {
            self.clamp_bias(arguments.iter_mut().nth_back(1));
        }
        self.read(op, call.texture, overload, &arguments)
    }

    /// The validator holds a constant bias to the range that the device clamps any bias to.
    fn clamp_bias(&mut self, bias: Option<&mut Value>) {
        if let Some(bias) = bias
            && let Some(value) = self.b.number(*bias)
        {
            *bias = self.b.float(F32, value.clamp(-16.0, 15.99));
        }
    }

    fn gather(
        &mut self,
        call: &TextureCall,
        offset: Option<view::Value>,
        overload: TypeId,
    ) -> Value {
        let mut arguments = self.sampling(call);
        arguments.extend(self.offsets(call.texture, offset, 2));
        let TextureOp::Gather(channel) = call.op else {
            return self.read(DxOp::TextureGatherRaw, call.texture, overload, &arguments);
        };
        arguments.push(self.b.i32(channel.into()));
        arguments.extend(call.compare.map(|value| self.padded(Some(value), 1, F32)[0]));
        let op = if call.compare.is_some() { DxOp::TextureGatherCmp } else { DxOp::TextureGather };
        self.read(op, call.texture, overload, &arguments)
    }

    fn fetch(&mut self, call: &TextureCall, overload: TypeId) -> Value {
        let Some(shape) = self.shape(call.texture) else {
            let coordinates = self.padded(call.coordinate, 2, I32);
            return self.read(DxOp::BufferLoad, call.texture, overload, &coordinates);
        };
        let is_writable = self.resource(call.texture).ty.access != Access::Read;
        let level = match call.level {
            _ if is_writable && !shape.is_multisampled() => self.b.undef(I32),
            Level::Explicit(level) | Level::Sample(level) => self.scalar(level),
            _ => self.b.i32(0),
        };
        let coordinates = self.padded(call.coordinate, 3, I32);
        let offsets = self.padded(call.offsets.first().copied(), 3, I32);
        self.check_immediate_offsets(&offsets);
        let arguments = [&[level][..], &coordinates, &offsets].concat();
        self.read(DxOp::TextureLoad, call.texture, overload, &arguments)
    }

    fn level_of_detail(&mut self, call: &TextureCall, clamped: bool) -> Value {
        self.require_derivatives("calculating a level of detail");
        let mut arguments = self.sampling(call);
        arguments[4] = self.b.bool(clamped);
        self.read(DxOp::CalculateLOD, call.texture, F32, &arguments)
    }

    fn write_feedback(&mut self, call: &TextureCall) {
        let op = match call.level {
            Level::Implicit => DxOp::WriteSamplerFeedback,
            Level::Bias(_) => DxOp::WriteSamplerFeedbackBias,
            Level::Gradient(..) => DxOp::WriteSamplerFeedbackGrad,
            _ => DxOp::WriteSamplerFeedbackLevel,
        };
        let handles = [call.texture].into_iter().chain(call.sampled);
        let mut arguments: Vec<_> = handles.map(|handle| self.handle(handle)).collect();
        arguments.extend(self.sampling(call));
        arguments.extend(self.level_arguments(call, "feedback with an implicit level of detail"));
        self.b.dx(op, TypeId::VOID, TypeId::VOID, &arguments);
    }

    pub(super) fn store_texel(
        &mut self,
        handle: Handle,
        coordinate: view::Value,
        sample: Option<view::Value>,
        value: view::Value,
    ) {
        let (op, coordinates) = match self.shape(handle) {
            None => (DxOp::BufferStore, 2),
            Some(shape) if shape.is_multisampled() => (DxOp::TextureStoreSample, 3),
            Some(_) => (DxOp::TextureStore, 3),
        };
        let mut texel = self.components(value);
        if self.b.ty(texel[0]).bits() == 64 {
            texel = texel.into_iter().flat_map(|value| self.split_64(value)).collect();
        }
        let mut arguments = vec![self.handle(handle)];
        arguments.extend(self.padded(Some(coordinate), coordinates, I32));
        // A typed store writes all four components, whichever the format has.
        arguments.extend((0..4).map(|index| *texel.get(index).unwrap_or(&texel[0])));
        arguments.push(self.b.i8(0b1111));
        if op == DxOp::TextureStoreSample {
            let zero = self.b.i32(0);
            arguments.push(sample.map_or(zero, |sample| self.scalar(sample)));
        }
        self.b.dx(op, self.b.ty(texel[0]), TypeId::VOID, &arguments);
    }

    pub(super) fn resource_op(
        &mut self,
        op: ResourceOp,
        resource: Handle,
        operands: &[view::Value],
        ty: view::Type,
    ) -> Components {
        let handle = self.handle(resource);
        let operand = operands.first().map(|&operand| self.scalar(operand));
        match op {
            ResourceOp::TraceRay(payload) => {
                let mut arguments = self.flattened(operands);
                arguments.insert(0, handle);
                if ty != view::Type::Void {
                    let object = self.hit_object_type();
                    return [self.call_with_record(DxOp::HitTraceRay, object, arguments, payload)]
                        [..]
                        .into();
                }
                self.call_with_record(DxOp::TraceRay, TypeId::VOID, arguments, payload);
                Components::new()
            }
            ResourceOp::TraceRayInline => {
                let mut arguments = self.flattened(operands);
                arguments.insert(1, handle);
                self.b.dx(DxOp::QueryTraceRayInline, TypeId::VOID, TypeId::VOID, &arguments);
                Components::new()
            }
            ResourceOp::Size => {
                let dimensions = self.dimensions(resource, operand);
                self.unpack(dimensions, ty.components())
            }
            ResourceOp::Levels | ResourceOp::Samples => {
                let dimensions = self.dimensions(resource, None);
                [self.b.extract(dimensions, 3)][..].into()
            }
            ResourceOp::SamplePosition => {
                let arguments = [&[handle], operand.as_slice()].concat();
                self.sample_position(DxOp::Texture2DMSGetSamplePosition, &arguments)
            }
            ResourceOp::IncrementCounter | ResourceOp::DecrementCounter => {
                if self
                    .shared
                    .counters
                    .insert(resource.resource, op)
                    .is_some_and(|other| other != op)
                {
                    let name = &self.resource(resource).name;
                    self.error(format!("one shader cannot count both up and down on '{name}'"));
                }
                let step = self.b.i8(if op == ResourceOp::IncrementCounter { 1 } else { u8::MAX });
                [self.b.dx(DxOp::BufferUpdateCounter, TypeId::VOID, I32, &[handle, step])][..]
                    .into()
            }
            ResourceOp::Descriptor => unreachable!("only Vulkan has inline SPIR-V"),
            ResourceOp::Barrier(semantics) => {
                self.barrier_on(DxOp::BarrierByMemoryHandle, handle, semantics);
                Components::new()
            }
        }
    }

    fn dimensions(&mut self, resource: Handle, level: Option<Value>) -> Value {
        let level = match self.shape(resource) {
            Some(shape) if !shape.is_multisampled() => level.unwrap_or_else(|| self.b.i32(0)),
            _ => self.b.undef(I32),
        };
        let result = self.b.dx_struct("Dimensions", &[I32; 4]);
        let opcode = Opcode::Dx { op: DxOp::GetDimensions, overload: TypeId::VOID };
        let call = Instruction::new(opcode, result, &[self.handle(resource), level]);
        self.b.emit(Instruction { invariant: true, ..call })
    }

    pub(super) fn sample_position(&mut self, op: DxOp, arguments: &[Value]) -> Components {
        let result = self.b.dx_struct("SamplePos", &[F32; 2]);
        let position = self.b.dx(op, TypeId::VOID, result, arguments);
        self.unpack(position, 2)
    }
}
