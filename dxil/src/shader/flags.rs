//! The optional features that a shader needs. The validator works them out too, and they must agree.

use hlslc_codegen::view::Role;
use hlslc_frontend::layout::SystemValue;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{RegisterClass, ResourceKind, Subobject, SubobjectKind};

use super::usage::accessed_resource;
use super::{Entry, Function, Resource, Shader, Signature};
use crate::ir::{
    AddressSpace, BinaryOp, Body, CastOp, DxOp, Effect, Instruction, Module, Opcode, Stages, Type,
    TypeId, Value,
};

/// Defines each flag by its bit in metadata and, if it has one, its bit in the `SFI0` part.
macro_rules! flags {
    ($($name:ident = $bit:literal $(, $feature:literal)?;)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug)]
            pub struct Flags: u64 { $(const $name = 1 << $bit;)* }
        }

        const FEATURES: &[(Flags, u32)] = &[$($((Flags::$name, $feature),)?)*];
    };
}

flags! {
    DISABLE_OPTIMIZATIONS = 0;
    DOUBLES = 2, 0;
    EARLY_DEPTH_STENCIL = 3;
    RAW_AND_STRUCTURED_BUFFERS = 4;
    LOW_PRECISION = 5;
    DOUBLE_EXTENSIONS = 6, 5;
    MSAD = 7, 6;
    ALL_RESOURCES_BOUND = 8;
    ARRAY_INDEX_FROM_ANY_STAGE = 9, 13;
    INNER_COVERAGE = 10, 10;
    STENCIL_REF = 11, 9;
    TILED_RESOURCES = 12, 8;
    TYPED_UAV_LOAD_FORMATS = 13, 11;
    MANY_UAVS = 15, 3;
    UAVS_AT_EVERY_STAGE = 16, 2;
    RASTERIZER_ORDERED_VIEWS = 18, 12;
    WAVE_OPS = 19, 14;
    INT64 = 20, 15;
    VIEW_ID = 21, 16;
    BARYCENTRICS = 22, 17;
    NATIVE_LOW_PRECISION = 23;
    SHADING_RATE = 24, 19;
    RAYTRACING_TIER_1_1 = 25, 20;
    SAMPLER_FEEDBACK = 26, 21;
    ATOMIC_64_ON_TYPED = 27, 22;
    ATOMIC_64_ON_GROUP_SHARED = 28, 23;
    DERIVATIVES_IN_MESH = 29, 24;
    RESOURCE_HEAP = 30, 25;
    SAMPLER_HEAP = 31, 26;
    ATOMIC_64_ON_HEAP = 32, 28;
    RESOURCES_MAY_NOT_ALIAS = 33;
    ADVANCED_TEXTURE_OPS = 34, 29;
    WRITABLE_MULTISAMPLED = 35, 30;
    COMPARE_WITH_GRADIENT_OR_BIAS = 37, 31;
    EXTENDED_COMMAND_INFO = 38, 32;
    USES_DERIVATIVES = 39, 40;
    REQUIRES_GROUP = 40, 41;
}

impl Flags {
    /// The contents of the `SFI0` part.
    pub fn features(self) -> u64 {
        const MINIMUM_PRECISION: u32 = 4;
        const NATIVE_16BIT: u32 = 18;
        let is_native = self.contains(Flags::NATIVE_LOW_PRECISION);
        let low = (Flags::LOW_PRECISION, if is_native { NATIVE_16BIT } else { MINIMUM_PRECISION });
        let needed = FEATURES.iter().chain([&low]).filter(|(flag, _)| self.contains(*flag));
        needed.map(|(_, bit)| 1 << bit).sum()
    }

    /// The N of the first shader model 6.N that has all of these.
    pub(super) fn model(self) -> u8 {
        let atomics =
            Flags::ATOMIC_64_ON_TYPED | Flags::ATOMIC_64_ON_GROUP_SHARED | Flags::ATOMIC_64_ON_HEAP;
        let has_16bit = self.contains(Flags::LOW_PRECISION | Flags::NATIVE_LOW_PRECISION);
        let newest_first = [
            (8, Flags::COMPARE_WITH_GRADIENT_OR_BIAS | Flags::EXTENDED_COMMAND_INFO),
            (7, Flags::ADVANCED_TEXTURE_OPS | Flags::WRITABLE_MULTISAMPLED),
            (6, atomics | Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP),
            (5, Flags::RAYTRACING_TIER_1_1 | Flags::SAMPLER_FEEDBACK),
            (4, Flags::SHADING_RATE),
            (2, Flags::LOW_PRECISION.when(has_16bit)),
            (1, Flags::VIEW_ID | Flags::BARYCENTRICS),
        ];
        newest_first
            .iter()
            .find(|(_, flags)| self.intersects(*flags))
            .map_or(0, |&(model, _)| model)
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

pub(super) fn of_module(shader: &Shader) -> Flags {
    let of_functions: Flags =
        shader.functions.iter().map(|function| function.needs.flags).collect();
    let uavs = shader.declared(RegisterClass::UnorderedAccess);
    let uav_count: u64 = uavs.map(|uav| u64::from(uav.count().unwrap_or(u32::MAX))).sum();
    let uav_count = if shader.validator() >= 6 {
        uav_count
    } else {
        shader.declared(RegisterClass::UnorderedAccess).count() as u64
    };
    let precedes_rasterizer = match shader.validator() {
        ..8 => !matches!(shader.options.stage, Stage::Compute | Stage::Pixel),
        _ => Stages::PRIMITIVE.with(&[Stage::Vertex]).contains(shader.options.stage),
    };
    let tests_early = !shader.is_library() && shader.entries[0].early_depth_stencil;
    of_functions.difference(Flags::USES_DERIVATIVES | Flags::REQUIRES_GROUP)
        | Flags::EARLY_DEPTH_STENCIL.when(tests_early)
        | Flags::MANY_UAVS.when(uav_count > 8)
        | Flags::UAVS_AT_EVERY_STAGE.when(precedes_rasterizer && uav_count > 0)
        | Flags::RAW_AND_STRUCTURED_BUFFERS.when(shader.bindings().any(is_raw))
        | Flags::RASTERIZER_ORDERED_VIEWS.when(shader.bindings().any(Resource::is_ordered))
}

pub(super) fn of_function(
    shader: &Shader,
    function: &Function,
    module: &Module,
    body: &Body,
) -> Flags {
    let options = shader.options;
    let mut flags = Flags::DISABLE_OPTIMIZATIONS.when(!options.optimize)
        | Flags::NATIVE_LOW_PRECISION.when(options.native_16bit)
        | Flags::ALL_RESOURCES_BOUND.when(options.container.all_resources_bound);
    for resource in &shader.resources {
        if let Some(usage) = function.usage.resources.get(&resource.id) {
            flags |= of_resource(shader, resource, usage.atomic_64);
        }
    }
    for (_, instruction) in body.in_order() {
        if instruction.opcode != Opcode::Call {
            flags |= of_types(module, body, instruction);
        }
        flags |= Flags::REQUIRES_GROUP.when(is_group_barrier(module, instruction));
        if let Some(op) = instruction.dx_op() {
            // The validator lets the last sample that could have a clamp decide this one.
            if has_clamp(op) {
                let compares = matches!(op, DxOp::SampleCmpBias | DxOp::SampleCmpGrad);
                flags.set(Flags::COMPARE_WITH_GRADIENT_OR_BIAS, compares);
            }
            flags |= of_operation(shader, module, body, op, instruction);
        }
    }
    if let Role::EntryPoint(index) = function.role {
        flags |= of_entry(&shader.entries[index], flags.contains(Flags::USES_DERIVATIVES));
    }
    if shader.validator() < 8 { for_old_validator(shader, flags) } else { flags }
}

/// Before 1.8, some flags do not exist, and others follow from the module and not the function.
fn for_old_validator(shader: &Shader, flags: Flags) -> Flags {
    let unknown = Flags::USES_DERIVATIVES
        | Flags::REQUIRES_GROUP
        | Flags::WRITABLE_MULTISAMPLED
        | Flags::DERIVATIVES_IN_MESH.when(shader.is_library())
        | Flags::BARYCENTRICS.when(shader.validator() < 6);
    let of_uavs: Flags = shader
        .declared(RegisterClass::UnorderedAccess)
        .map(|it| of_resource(shader, it, false))
        .collect();
    let configures_tier_1_1 = |it: &Subobject| {
        matches!(
            it.kind,
            SubobjectKind::PipelineConfig { flags: Some(_), .. }
                | SubobjectKind::StateObjectConfig { flags: 4.. }
        )
    };
    let has_tier_1_1 =
        shader.is_library() && shader.program.subobjects.iter().any(configures_tier_1_1);
    flags.difference(unknown) | of_uavs | Flags::RAYTRACING_TIER_1_1.when(has_tier_1_1)
}

fn of_entry(entry: &Entry, uses_derivatives: bool) -> Flags {
    use SystemValue::*;
    let Entry { inputs, outputs, .. } = entry;
    let picks_layer = |of: &Signature| of.has(RenderTargetArrayIndex) || of.has(ViewportArrayIndex);
    let picks_early = Stages::PRIMITIVE.contains(entry.stage) && picks_layer(inputs)
        || Stages::TESSELLATION.with(&[Stage::Vertex]).contains(entry.stage)
            && picks_layer(outputs);
    let makes_meshes = matches!(entry.stage, Stage::Mesh | Stage::Amplification);
    Flags::ARRAY_INDEX_FROM_ANY_STAGE.when(picks_early)
        | Flags::DERIVATIVES_IN_MESH.when(makes_meshes && uses_derivatives)
        | Flags::STENCIL_REF.when(outputs.has(StencilRef))
        | Flags::BARYCENTRICS.when(inputs.has(Barycentrics))
        | Flags::SHADING_RATE.when(inputs.has(ShadingRate) || outputs.has(ShadingRate))
}

fn is_raw(resource: &Resource) -> bool {
    resource.is_structured() || resource.ty.kind == ResourceKind::ByteAddressBuffer
}

fn of_resource(shader: &Shader, resource: &Resource, atomic_64: bool) -> Flags {
    let options = shader.options;
    let is_multisampled = resource.ty.texture_shape().is_some_and(|shape| shape.is_multisampled());
    let promises_no_alias = options.shader_model.0 >= 7 && !options.container.resources_may_alias;
    let heap = match resource.ty.class() {
        RegisterClass::Sampler => Flags::SAMPLER_HEAP,
        _ => Flags::RESOURCE_HEAP | Flags::ATOMIC_64_ON_HEAP.when(atomic_64),
    };
    heap.when(resource.is_from_heap())
        | Flags::ATOMIC_64_ON_TYPED.when(atomic_64 && !is_raw(resource))
        | Flags::WRITABLE_MULTISAMPLED.when(resource.is_writable() && is_multisampled)
        | Flags::RESOURCES_MAY_NOT_ALIAS.when(resource.is_writable() && promises_no_alias)
}

/// Whether it is a barrier that only a thread group can have.
pub(super) fn is_group_barrier(module: &Module, instruction: &Instruction) -> bool {
    let has = |operand: usize, bits| {
        module.constants.bits(instruction.operands[operand]).is_some_and(|flags| flags & bits != 0)
    };
    let is_for_all_memory =
        instruction.operands.first().is_some_and(|&it| module.constants.bits(it) == Some(15));
    match instruction.dx_op() {
        Some(DxOp::Barrier) => has(0, !2),
        Some(DxOp::BarrierByMemoryType) => has(0, 2) && !is_for_all_memory || has(1, 3),
        Some(DxOp::BarrierByMemoryHandle | DxOp::BarrierByNodeRecordHandle) => has(1, 3),
        _ => false,
    }
}

fn of_types(module: &Module, body: &Body, instruction: &Instruction) -> Flags {
    use CastOp::*;
    let operands = instruction.operands.iter().map(|&operand| module.type_of(body, operand));
    let by_type = |ty| match (ty, instruction.opcode) {
        (TypeId::I16 | TypeId::F16, _) => Flags::LOW_PRECISION,
        (TypeId::I64, Opcode::Atomic(_) | Opcode::CompareExchange) => {
            Flags::INT64 | Flags::ATOMIC_64_ON_GROUP_SHARED
        }
        (TypeId::I64, _) => Flags::INT64,
        (
            TypeId::F64,
            Opcode::Binary(BinaryOp::FDiv)
            | Opcode::Cast(FPToSI | FPToUI | SIToFP | UIToFP)
            | Opcode::Dx { op: DxOp::Fma, .. },
        ) => Flags::DOUBLES | Flags::DOUBLE_EXTENSIONS,
        (TypeId::F64, _) => Flags::DOUBLES,
        _ => Flags::REQUIRES_GROUP
            .when(matches!(module.types[ty], Type::Pointer(_, AddressSpace::GroupShared))),
    };
    operands.chain([instruction.ty]).map(by_type).collect()
}

fn has_clamp(op: DxOp) -> bool {
    use DxOp::*;
    matches!(op, Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad)
}

fn of_operation(
    shader: &Shader,
    module: &Module,
    body: &Body,
    op: DxOp,
    instruction: &Instruction,
) -> Flags {
    use DxOp::*;
    let operands = &instruction.operands;
    let varying_offsets = |first: usize| {
        let varies = operands[first..first + 3].iter().any(|v| !matches!(v, Value::Constant(_)));
        Flags::ADVANCED_TEXTURE_OPS.when(varies)
    };
    let wide_typed_load = || {
        let id = accessed_resource(body, instruction);
        let is_wide = |r: &Resource| {
            // Without annotations, the validator cannot see into a library's arrays.
            let is_hidden = shader.is_library()
                && shader.options.shader_model.0 < 6
                && !r.dimensions.is_empty();
            r.is_writable() && r.texel.is_some_and(|(_, count)| count > 1) && !is_hidden
        };
        Flags::TYPED_UAV_LOAD_FORMATS
            .when(shader.resources.iter().any(|r| Some(r.id) == id && is_wide(r)))
    };
    match op {
        _ if has_clamp(op) => {
            let clamp = operands[operands.len() - 1];
            let is_zero = module.constants.bits(clamp).is_some_and(|bits| (bits as u32) << 1 == 0);
            let clamps = !is_zero && !module.constants.is_undef(clamp);
            varying_offsets(6)
                | Flags::TILED_RESOURCES.when(clamps && shader.validator() >= 8)
                | Flags::USES_DERIVATIVES.when(!matches!(op, SampleGrad | SampleCmpGrad))
        }
        SampleLevel | SampleCmpLevelZero => varying_offsets(6),
        TextureLoad => varying_offsets(5) | wide_typed_load(),
        BufferLoad => wide_typed_load(),
        SampleCmpLevel | TextureGatherRaw | TextureStoreSample => Flags::ADVANCED_TEXTURE_OPS,
        CheckAccessFullyMapped => Flags::TILED_RESOURCES,
        DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY | CalculateLOD => {
            Flags::USES_DERIVATIVES
        }
        AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => Flags::RAYTRACING_TIER_1_1,
        Msad => Flags::MSAD,
        InnerCoverage => Flags::INNER_COVERAGE,
        ViewID => Flags::VIEW_ID,
        AttributeAtVertex => Flags::BARYCENTRICS,
        StartVertexLocation | StartInstanceLocation => Flags::EXTENDED_COMMAND_INFO,
        WriteSamplerFeedback
        | WriteSamplerFeedbackBias
        | WriteSamplerFeedbackLevel
        | WriteSamplerFeedbackGrad => Flags::SAMPLER_FEEDBACK.when(shader.validator() >= 9),
        WaveGetLaneIndex | WaveGetLaneCount => Flags::WAVE_OPS,
        _ => Flags::WAVE_OPS.when(op.effect() == Effect::Wave),
    }
}
