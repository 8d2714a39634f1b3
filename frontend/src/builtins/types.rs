//! The built-in types and type templates.

use crate::program::{
    Access, FeedbackKind, Launch, NodeKind, ResourceKind, Scalar, TextureShape, Topology,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinType {
    Void,
    String,
    Numeric(Scalar, Shape),
    /// `min10float` or `min12int`, with the type that stands in for it.
    Promoted(Scalar, Shape),
    Resource(ResourceKind, Access),
    /// An `EmptyNode*` type.
    EmptyNode(NodeKind),
    HitObject,
    Struct(&'static BuiltinStruct),
    Template(BuiltinTemplate),
    /// `SAMPLER_FEEDBACK_*`, which only ever parameterises a feedback texture.
    Feedback(FeedbackKind),
    Subobject(SubobjectType),
    /// A type of the effects framework, whose variables are ignored.
    Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinTemplate {
    Vector,
    Matrix,
    Resource(ResourceKind, Access),
    Stream(Topology),
    InputPatch,
    OutputPatch,
    RayQuery,
    IsSame,
    Node(NodeKind),
    Vulkan(VulkanTemplate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VulkanTemplate {
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    IntegralConstant,
    Literal,
    ResultId,
}

#[rustfmt::skip]
const VULKAN_TEMPLATES: [(VulkanTemplate, &str, &str); 6] = [
    (VulkanTemplate::BufferPointer, "vk::BufferPointer", "<Type[, alignment]>"),
    (VulkanTemplate::SpirvType, "vk::SpirvType", "<opcode, size, alignment, Operands...>"),
    (VulkanTemplate::SpirvOpaqueType, "vk::SpirvOpaqueType", "<opcode, Operands...>"),
    (VulkanTemplate::IntegralConstant, "vk::integral_constant", "<Type, value>"),
    (VulkanTemplate::Literal, "vk::Literal", "<vk::integral_constant<Type, value> >"),
    (VulkanTemplate::ResultId, "vk::ext_result_id", "<Type>"),
];

impl VulkanTemplate {
    fn unqualified(name: &str) -> Option<BuiltinType> {
        let &(template, ..) = VULKAN_TEMPLATES.iter().find(|it| &it.1["vk::".len()..] == name)?;
        Some(BuiltinType::Template(BuiltinTemplate::Vulkan(template)))
    }

    pub fn name(self) -> &'static str {
        VULKAN_TEMPLATES[self as usize].1
    }

    pub fn parameters(self) -> &'static str {
        VULKAN_TEMPLATES[self as usize].2
    }
}

/// A part of a ray-tracing state object, which a library declares like a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubobjectType {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    Association,
    ShaderConfig,
    PipelineConfig,
    PipelineConfigWithFlags,
    TriangleHitGroup,
    ProceduralHitGroup,
}

/// How the components of a numeric type are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Vector(u16),
    Matrix(u8, u8),
}

impl Shape {
    pub fn components(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(length) => length.into(),
            Shape::Matrix(rows, columns) => u32::from(rows * columns),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct BuiltinStruct {
    pub name: &'static str,
    pub fields: &'static [(&'static str, Scalar, Shape)],
}

pub static RAY_DESC: BuiltinStruct = BuiltinStruct {
    name: "RayDesc",
    fields: &[
        ("Origin", Scalar::Float, Shape::Vector(3)),
        ("TMin", Scalar::Float, Shape::Scalar),
        ("Direction", Scalar::Float, Shape::Vector(3)),
        ("TMax", Scalar::Float, Shape::Scalar),
    ],
};

static TRIANGLE_ATTRIBUTES: BuiltinStruct = BuiltinStruct {
    name: "BuiltInTriangleIntersectionAttributes",
    fields: &[("barycentrics", Scalar::Float, Shape::Vector(2))],
};

const SCALARS: &[(&str, Scalar)] = &[
    ("float", Scalar::Float),
    ("uint", Scalar::Uint),
    ("int", Scalar::Int),
    ("bool", Scalar::Bool),
    ("half", Scalar::Half),
    ("double", Scalar::Double),
    ("dword", Scalar::Uint),
    ("min16float", Scalar::Min16Float),
    ("min16int", Scalar::Min16Int),
    ("min16uint", Scalar::Min16Uint),
    ("min10float", Scalar::Min16Float),
    ("min12int", Scalar::Min16Int),
    ("float16_t", Scalar::Float16),
    ("float32_t", Scalar::Float),
    ("float64_t", Scalar::Double),
    ("int16_t", Scalar::Int16),
    ("int32_t", Scalar::Int),
    ("int64_t", Scalar::Int64),
    ("uint16_t", Scalar::Uint16),
    ("uint32_t", Scalar::Uint),
    ("uint64_t", Scalar::Uint64),
    ("int8_t4_packed", Scalar::PackedInt8),
    ("uint8_t4_packed", Scalar::PackedUint8),
];

/// Names to suggest for a misspelled type.
pub fn common_type_names() -> impl Iterator<Item = String> {
    let shapes = ["", "2", "3", "4", "3x3", "3x4", "4x3", "4x4"];
    let numeric = SCALARS.iter().flat_map(move |(name, _)| shapes.map(|it| format!("{name}{it}")));
    let objects = "Texture1D Texture2D Texture2DArray Texture3D TextureCube RWTexture2D RWTexture3D \
                   Buffer RWBuffer StructuredBuffer RWStructuredBuffer ByteAddressBuffer \
                   RWByteAddressBuffer ConstantBuffer SamplerState SamplerComparisonState RayDesc";
    numeric.chain(objects.split_whitespace().map(String::from))
}

/// Reads `float`, `uint3` or `half4x2`.
pub fn numeric_type(name: &str) -> Option<(Scalar, Shape)> {
    let initial = name.as_bytes().first();
    SCALARS.iter().filter(|(prefix, _)| prefix.as_bytes().first() == initial).find_map(
        |&(prefix, scalar)| {
            let shape = match *name.strip_prefix(prefix)?.as_bytes() {
                [] => Shape::Scalar,
                [length @ b'1'..=b'4'] => Shape::Vector((length - b'0').into()),
                [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                    Shape::Matrix(rows - b'0', columns - b'0')
                }
                _ => return None,
            };
            Some((scalar, shape))
        },
    )
}

fn texture_shape(suffix: &str) -> Option<TextureShape> {
    Some(match suffix {
        "1D" => TextureShape::D1,
        "1DArray" => TextureShape::D1Array,
        "2D" => TextureShape::D2,
        "2DArray" => TextureShape::D2Array,
        "2DMS" => TextureShape::D2Multisampled,
        "2DMSArray" => TextureShape::D2MultisampledArray,
        "3D" => TextureShape::D3,
        "Cube" => TextureShape::Cube,
        "CubeArray" => TextureShape::CubeArray,
        _ => return None,
    })
}

/// The textures and buffers that come in read-only, `RW` and `RasterizerOrdered` forms.
fn view_type(name: &str) -> Option<BuiltinType> {
    let (access, name) = match (name.strip_prefix("RW"), name.strip_prefix("RasterizerOrdered")) {
        (Some(rest), _) => (Access::ReadWrite, rest),
        (_, Some(rest)) => (Access::RasterizerOrdered, rest),
        _ => (Access::Read, name),
    };
    let kind =
        match name {
            "Buffer" => ResourceKind::TypedBuffer,
            "StructuredBuffer" => ResourceKind::StructuredBuffer,
            "ByteAddressBuffer" => {
                return Some(BuiltinType::Resource(ResourceKind::ByteAddressBuffer, access));
            }
            _ => ResourceKind::Texture(texture_shape(name.strip_prefix("Texture")?).filter(
                |shape| match access {
                    Access::Read => true,
                    Access::ReadWrite => !shape.is_cube(),
                    Access::RasterizerOrdered => !shape.is_cube() && !shape.is_multisampled(),
                },
            )?),
        };
    Some(BuiltinType::Template(BuiltinTemplate::Resource(kind, access)))
}

fn node_type(name: &str) -> Option<BuiltinType> {
    let input = |launch| NodeKind::Input { launch, is_writable: name.starts_with("RW") };
    let kind = match name {
        "DispatchNodeInputRecord" | "RWDispatchNodeInputRecord" => input(Launch::Broadcasting),
        "GroupNodeInputRecords" | "RWGroupNodeInputRecords" | "EmptyNodeInput" => {
            input(Launch::Coalescing)
        }
        "ThreadNodeInputRecord" | "RWThreadNodeInputRecord" => input(Launch::Thread),
        "NodeOutput" | "EmptyNodeOutput" => NodeKind::Output,
        "NodeOutputArray" | "EmptyNodeOutputArray" => NodeKind::OutputArray,
        "ThreadNodeOutputRecords" => NodeKind::OutputRecords { per_thread: true },
        "GroupNodeOutputRecords" => NodeKind::OutputRecords { per_thread: false },
        _ => return None,
    };
    Some(if name.starts_with("Empty") {
        BuiltinType::EmptyNode(kind)
    } else {
        BuiltinType::Template(BuiltinTemplate::Node(kind))
    })
}

/// The type that `name` denotes, which has `vk::` before it if it is in that namespace.
pub fn type_named(name: &str) -> Option<BuiltinType> {
    use BuiltinType::{Resource, Template};
    use ResourceKind::*;
    let read = |kind| Template(BuiltinTemplate::Resource(kind, Access::Read));
    let written = |kind| Template(BuiltinTemplate::Resource(kind, Access::ReadWrite));
    if let Some((scalar, shape)) = numeric_type(name) {
        let promoted = name.starts_with("min10") || name.starts_with("min12");
        return Some(if promoted { BuiltinType::Promoted } else { BuiltinType::Numeric }(
            scalar, shape,
        ));
    }
    if let Some(template) = name.strip_prefix("vk::").and_then(VulkanTemplate::unqualified) {
        return Some(template);
    }
    if let Some(suffix) = name.strip_prefix("vk::SampledTexture") {
        return Some(read(SampledTexture(texture_shape(&suffix.replace("CUBE", "Cube"))?)));
    }
    Some(match name {
        "void" => BuiltinType::Void,
        "string" => BuiltinType::String,
        "vector" => Template(BuiltinTemplate::Vector),
        "matrix" => Template(BuiltinTemplate::Matrix),
        "SamplerState" | "sampler" | "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE" => {
            Resource(Sampler, Access::Read)
        }
        "SamplerComparisonState" => Resource(ComparisonSampler, Access::Read),
        "RaytracingAccelerationStructure" => Resource(AccelerationStructure, Access::Read),
        "ConstantBuffer" => read(ConstantBuffer),
        "TextureBuffer" => read(TextureBuffer),
        "AppendStructuredBuffer" => written(AppendBuffer),
        "ConsumeStructuredBuffer" => written(ConsumeBuffer),
        "FeedbackTexture2D" | "FeedbackTexture2DArray" => {
            written(FeedbackTexture { array: name.ends_with("Array"), kind: FeedbackKind::MinMip })
        }
        "SAMPLER_FEEDBACK_MIN_MIP" => BuiltinType::Feedback(FeedbackKind::MinMip),
        "SAMPLER_FEEDBACK_MIP_REGION_USED" => BuiltinType::Feedback(FeedbackKind::MipRegionUsed),
        "vk::SubpassInput" | "SubpassInput" => read(SubpassInput { multisampled: false }),
        "vk::SubpassInputMS" | "SubpassInputMS" => read(SubpassInput { multisampled: true }),
        "PointStream" => Template(BuiltinTemplate::Stream(Topology::Point)),
        "LineStream" => Template(BuiltinTemplate::Stream(Topology::Line)),
        "TriangleStream" => Template(BuiltinTemplate::Stream(Topology::Triangle)),
        "InputPatch" => Template(BuiltinTemplate::InputPatch),
        "OutputPatch" => Template(BuiltinTemplate::OutputPatch),
        "RayQuery" => Template(BuiltinTemplate::RayQuery),
        "RAY_FLAG"
        | "RAYQUERY_FLAG"
        | "COMMITTED_STATUS"
        | "CANDIDATE_TYPE"
        | "MEMORY_TYPE_FLAG"
        | "BARRIER_SEMANTIC_FLAG"
        | "RAYTRACING_PIPELINE_FLAG" => BuiltinType::Numeric(Scalar::Uint, Shape::Scalar),
        "StateObjectConfig" => BuiltinType::Subobject(SubobjectType::StateObjectConfig),
        "GlobalRootSignature" => BuiltinType::Subobject(SubobjectType::GlobalRootSignature),
        "LocalRootSignature" => BuiltinType::Subobject(SubobjectType::LocalRootSignature),
        "SubobjectToExportsAssociation" => BuiltinType::Subobject(SubobjectType::Association),
        "RaytracingShaderConfig" => BuiltinType::Subobject(SubobjectType::ShaderConfig),
        "RaytracingPipelineConfig" => BuiltinType::Subobject(SubobjectType::PipelineConfig),
        "RaytracingPipelineConfig1" => {
            BuiltinType::Subobject(SubobjectType::PipelineConfigWithFlags)
        }
        "TriangleHitGroup" => BuiltinType::Subobject(SubobjectType::TriangleHitGroup),
        "ProceduralPrimitiveHitGroup" => BuiltinType::Subobject(SubobjectType::ProceduralHitGroup),
        "RayDesc" => BuiltinType::Struct(&RAY_DESC),
        "BuiltInTriangleIntersectionAttributes" => BuiltinType::Struct(&TRIANGLE_ATTRIBUTES),
        "texture" | "Texture" | "pixelshader" | "PixelShader" | "vertexshader" | "VertexShader"
        | "pixelfragment" | "vertexfragment" | "ComputeShader" | "DomainShader"
        | "GeometryShader" | "HullShader" | "BlendState" | "DepthStencilState"
        | "DepthStencilView" | "RasterizerState" | "RenderTargetView" => BuiltinType::Effect,
        "std::is_same" => Template(BuiltinTemplate::IsSame),
        "dx::HitObject" => BuiltinType::HitObject,
        _ => return view_type(name).or_else(|| node_type(name)),
    })
}

/// The type that `name` denotes in one of the built-in namespaces.
pub(super) fn scoped_type(name: &str) -> Option<BuiltinType> {
    if let Some(template) = VulkanTemplate::unqualified(name) {
        return Some(template);
    }
    if name == "HitObject" {
        return Some(BuiltinType::HitObject);
    }
    // Few names pass this test, which spares the rest an allocation.
    name.starts_with("SampledTexture").then(|| type_named(&format!("vk::{name}")))?
}
