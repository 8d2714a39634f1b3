//! The built-in object types: resources, streams, patches and the like.

use super::TypeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Resource(ResourceType),
    /// `PointStream<T>` and its kin.
    Stream(Topology, TypeId),
    InputPatch(TypeId, u32),
    OutputPatch(TypeId, u32),
    RayQuery {
        flags: u32,
        query_flags: u32,
    },
    Node(super::NodeObject),
    /// `dx::HitObject`. One without an initialiser is a no-op object.
    HitObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Point,
    Line,
    Triangle,
}

/// The type of anything that is bound to a register or read from a descriptor heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType {
    pub kind: ResourceKind,
    pub access: Access,
    /// The template argument, for the kinds that have one.
    pub element: Option<TypeId>,
    /// The `unorm` or `snorm` on a typed resource's element.
    pub normalization: Option<Normalization>,
    /// The second template argument of a multisampled texture, or zero.
    pub samples: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Texture(TextureShape),
    TypedBuffer,
    StructuredBuffer,
    AppendBuffer,
    ConsumeBuffer,
    ByteAddressBuffer,
    /// `ConstantBuffer<T>`, and the resource behind a `cbuffer`.
    ConstantBuffer,
    /// `TextureBuffer<T>`, and the resource behind a `tbuffer`.
    TextureBuffer,
    Sampler,
    ComparisonSampler,
    AccelerationStructure,
    FeedbackTexture {
        array: bool,
        kind: FeedbackKind,
    },
    SubpassInput {
        multisampled: bool,
    },
    /// `vk::SampledTexture*`: a texture with its sampler.
    SampledTexture(TextureShape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Normalization {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FeedbackKind {
    MinMip,
    MipRegionUsed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureShape {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D2MultisampledArray,
    D3,
    Cube,
    CubeArray,
}

impl TextureShape {
    pub fn is_array(self) -> bool {
        use TextureShape::*;
        matches!(self, D1Array | D2Array | D2MultisampledArray | CubeArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, TextureShape::Cube | TextureShape::CubeArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, TextureShape::D2Multisampled | TextureShape::D2MultisampledArray)
    }

    /// The components of a gradient or an offset.
    pub fn dimensions(self) -> u8 {
        use TextureShape::*;
        match self {
            D1 | D1Array => 1,
            D2 | D2Array | D2Multisampled | D2MultisampledArray => 2,
            D3 | Cube | CubeArray => 3,
        }
    }

    /// The components of a coordinate, the array layer included.
    pub fn coordinates(self) -> u8 {
        self.dimensions() + u8::from(self.is_array())
    }

    /// The components of a size: width, height, depth and layers, as far as it has them.
    pub fn extents(self) -> u8 {
        self.coordinates() - u8::from(self.is_cube())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterClass {
    /// `t`
    ShaderResource,
    /// `u`
    UnorderedAccess,
    /// `b`
    ConstantBuffer,
    /// `s`
    Sampler,
}

impl ResourceType {
    /// Whether it is an image to SPIR-V.
    pub fn has_texels(self) -> bool {
        use ResourceKind::*;
        matches!(self.kind, Texture(_) | TypedBuffer | SampledTexture(_) | SubpassInput { .. })
    }

    /// A read-only resource with no template argument.
    pub fn plain(kind: ResourceKind) -> Self {
        Self { kind, access: Access::Read, element: None, normalization: None, samples: 0 }
    }

    pub fn class(self) -> RegisterClass {
        match self.kind {
            ResourceKind::ConstantBuffer => RegisterClass::ConstantBuffer,
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => RegisterClass::Sampler,
            _ if self.access == Access::Read => RegisterClass::ShaderResource,
            _ => RegisterClass::UnorderedAccess,
        }
    }

    pub fn texture_shape(self) -> Option<TextureShape> {
        match self.kind {
            ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape) => Some(shape),
            ResourceKind::FeedbackTexture { array: false, .. } => Some(TextureShape::D2),
            ResourceKind::FeedbackTexture { array: true, .. } => Some(TextureShape::D2Array),
            _ => None,
        }
    }
}
