//! Types as HLSL spells them.

use super::*;
use crate::Interner;

impl Scalar {
    pub fn name(self) -> &'static str {
        match self {
            Scalar::Bool => "bool",
            Scalar::Int16 => "int16_t",
            Scalar::Uint16 => "uint16_t",
            Scalar::Int => "int",
            Scalar::Uint => "uint",
            Scalar::Int64 => "int64_t",
            Scalar::Uint64 => "uint64_t",
            Scalar::Float16 | Scalar::Half => "half",
            Scalar::Float => "float",
            Scalar::Double => "double",
            Scalar::Min16Int => "min16int",
            Scalar::Min16Uint => "min16uint",
            Scalar::Min16Float => "min16float",
            Scalar::PackedInt8 => "int8_t4_packed",
            Scalar::PackedUint8 => "uint8_t4_packed",
            Scalar::LiteralInt => "literal int",
            Scalar::LiteralFloat => "literal float",
        }
    }
}

impl TextureShape {
    /// What follows `Texture` in the type's name.
    pub fn suffix(self) -> &'static str {
        match self {
            TextureShape::D1 => "1D",
            TextureShape::D1Array => "1DArray",
            TextureShape::D2 => "2D",
            TextureShape::D2Array => "2DArray",
            TextureShape::D2Multisampled => "2DMS",
            TextureShape::D2MultisampledArray => "2DMSArray",
            TextureShape::D3 => "3D",
            TextureShape::Cube => "Cube",
            TextureShape::CubeArray => "CubeArray",
        }
    }
}

impl ResourceType {
    /// The name of the type or template, as in `RWTexture2D`.
    pub fn name(self) -> String {
        let access = match self.access {
            Access::Read => "",
            Access::ReadWrite => "RW",
            Access::RasterizerOrdered => "RasterizerOrdered",
        };
        let (prefix, rest) = match self.kind {
            ResourceKind::Texture(shape) => return format!("{access}Texture{}", shape.suffix()),
            ResourceKind::SampledTexture(shape) => ("vk::SampledTexture", shape.suffix()),
            ResourceKind::TypedBuffer => (access, "Buffer"),
            ResourceKind::StructuredBuffer => (access, "StructuredBuffer"),
            ResourceKind::AppendBuffer => ("Append", "StructuredBuffer"),
            ResourceKind::ConsumeBuffer => ("Consume", "StructuredBuffer"),
            ResourceKind::ByteAddressBuffer => (access, "ByteAddressBuffer"),
            ResourceKind::ConstantBuffer => ("Constant", "Buffer"),
            ResourceKind::TextureBuffer => ("Texture", "Buffer"),
            ResourceKind::Sampler => ("Sampler", "State"),
            ResourceKind::ComparisonSampler => ("Sampler", "ComparisonState"),
            ResourceKind::AccelerationStructure => ("Raytracing", "AccelerationStructure"),
            ResourceKind::FeedbackTexture { array, .. } => {
                ("FeedbackTexture2D", if array { "Array" } else { "" })
            }
            ResourceKind::SubpassInput { multisampled } => {
                ("SubpassInput", if multisampled { "MS" } else { "" })
            }
        };
        format!("{prefix}{rest}")
    }
}

impl Types {
    pub fn spell(&self, ty: TypeId, names: &Interner) -> String {
        match self[ty] {
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector(scalar, length @ 1..=4) => format!("{}{length}", scalar.name()),
            Type::Vector(scalar, length) => format!("vector<{}, {length}>", scalar.name()),
            Type::Matrix(it) => format!("{}{}x{}", it.scalar.name(), it.rows, it.columns),
            Type::Array(..) => {
                let (mut text, mut ty) = (self.spell(self.innermost(ty), names), ty);
                while let Type::Array(element, length) = self[ty] {
                    text += &length.map_or("[]".into(), |length| format!("[{length}]"));
                    ty = element;
                }
                text
            }
            Type::Struct(id) => names[self.structs[id].name].into(),
            Type::Enum(id) => names[self.enums[id].name].into(),
            Type::Object(object) => self.spell_object(object, names),
        }
    }

    fn spell_object(&self, object: Object, names: &Interner) -> String {
        let spell = |ty| self.spell(ty, names);
        match object {
            Object::Resource(resource) => match resource.element {
                Some(element) => format!("{}<{}>", resource.name(), spell(element)),
                None => resource.name(),
            },
            Object::Stream(topology, vertex) => format!("{topology:?}Stream<{}>", spell(vertex)),
            Object::InputPatch(point, count) => format!("InputPatch<{}, {count}>", spell(point)),
            Object::OutputPatch(point, count) => format!("OutputPatch<{}, {count}>", spell(point)),
            Object::Node(node) => match node.record {
                Some(record) => format!("{}<{}>", node.name(), spell(record)),
                None => node.name(),
            },
            Object::HitObject => "dx::HitObject".into(),
            Object::RayQuery { flags, .. } => format!("RayQuery<{flags}>"),
        }
    }
}
