//! The resources that a shader uses.

use hlslc_frontend::layout::{self, Layout, Origin, ResourceId};
use hlslc_frontend::program::{
    Access, FeedbackKind, Modifiers, Normalization, Program, RegisterClass, ResourceKind, Scalar,
    TextureShape, Type,
};

use super::Function;
use super::usage::ResourceUsage;

pub struct Resource<'a> {
    pub id: ResourceId,
    declared: &'a layout::Resource,
    /// Its position among the declared resources of its class.
    pub range_id: u32,
    pub usage: ResourceUsage,
    /// The components of a typed resource's element, and how many there are.
    pub texel: Option<(Scalar, u32)>,
    /// The bytes in a constant buffer.
    pub size: u32,
}

pub(super) fn in_use<'a>(
    program: &Program,
    layout: &'a Layout,
    functions: &[Function],
) -> Vec<Resource<'a>> {
    let mut counts = [0; 4];
    let describe = |(id, declared): (ResourceId, &'a layout::Resource)| {
        let uses =
            functions.iter().filter_map(|function| function.usage.resources.get(&id).copied());
        let usage = uses.reduce(|a, b| ResourceUsage {
            has_counter: a.has_counter || b.has_counter,
            atomic_64: a.atomic_64 || b.atomic_64,
        })?;
        let count = &mut counts[declared.ty.class() as usize];
        let range_id = *count;
        *count += u32::from(declared.origin != Origin::Heap);
        let is_typed =
            matches!(declared.ty.kind, ResourceKind::Texture(_) | ResourceKind::TypedBuffer);
        let texel = declared.ty.element.filter(|_| is_typed).and_then(|element| {
            let count = match program.types[element] {
                Type::Vector(_, count) => count.into(),
                Type::Matrix(matrix) => u32::from(matrix.rows * matrix.columns),
                _ => 1,
            };
            Some((program.types.scalar(element)?, count))
        });
        let size = declared.contents.map_or(0, |contents| layout.types[contents].size);
        Some(Resource { id, declared, range_id, usage, texel, size })
    };
    let mut all: Vec<_> = layout.resources.iter().collect();
    all.sort_by_key(|(_, it)| {
        let is_texture_buffer = it.ty.kind == ResourceKind::TextureBuffer;
        (is_texture_buffer, it.is_nested, it.is_in_buffer)
    });
    all.into_iter().filter_map(describe).collect()
}

impl Resource<'_> {
    /// DXIL's number for its shape.
    pub fn shape(&self) -> u32 {
        use ResourceKind::*;
        match self.ty.kind {
            Texture(shape) | SampledTexture(shape) => match shape {
                TextureShape::D1 => 1,
                TextureShape::D2 => 2,
                TextureShape::D2Multisampled => 3,
                TextureShape::D3 => 4,
                TextureShape::Cube => 5,
                TextureShape::D1Array => 6,
                TextureShape::D2Array => 7,
                TextureShape::D2MultisampledArray => 8,
                TextureShape::CubeArray => 9,
            },
            SubpassInput { multisampled } => 2 + u32::from(multisampled),
            TypedBuffer => 10,
            ByteAddressBuffer => 11,
            StructuredBuffer | AppendBuffer | ConsumeBuffer => 12,
            ConstantBuffer => 13,
            Sampler | ComparisonSampler => 14,
            TextureBuffer => 15,
            AccelerationStructure => 16,
            FeedbackTexture { array, .. } => 17 + u32::from(array),
        }
    }

    pub fn is_structured(&self) -> bool {
        use ResourceKind::*;
        matches!(self.ty.kind, StructuredBuffer | AppendBuffer | ConsumeBuffer)
    }

    pub fn is_writable(&self) -> bool {
        self.ty.class() == RegisterClass::UnorderedAccess
    }

    pub fn is_ordered(&self) -> bool {
        self.ty.access == Access::RasterizerOrdered
    }

    /// `globallycoherent` promises more, and takes the place of this.
    pub fn is_reorder_coherent(&self) -> bool {
        self.annotations.modifiers.contains(Modifiers::REORDER_COHERENT) && !self.globally_coherent
    }

    /// Its name for reflection, which leaves out namespaces.
    pub fn short_name(&self) -> &str {
        self.name.rsplit("::").next().unwrap_or_default()
    }

    /// DXIL's number for the components of a typed resource.
    pub fn texel_type(&self) -> Option<u32> {
        const SNORM_F16: u32 = 11;
        const F16: u32 = 8;
        let scalar = match self.ty.kind {
            ResourceKind::TextureBuffer => Scalar::Uint,
            ResourceKind::AccelerationStructure => Scalar::Int,
            _ => self.texel?.0,
        };
        // A 64-bit texel is a pair of words.
        let is_wide = scalar.size() == 8;
        let plain = super::stored_component_type(if is_wide { Scalar::Uint } else { scalar });
        Some(match self.ty.normalization.filter(|_| plain >= F16) {
            Some(sign) => {
                SNORM_F16 + (plain - F16) * 2 + u32::from(sign == Normalization::Unsigned)
            }
            None => plain,
        })
    }

    pub fn feedback_kind(&self) -> Option<u32> {
        match self.ty.kind {
            ResourceKind::FeedbackTexture { kind, .. } => {
                Some((kind != FeedbackKind::MinMip).into())
            }
            _ => None,
        }
    }

    pub fn is_from_heap(&self) -> bool {
        self.origin == Origin::Heap
    }

    /// Its space, and its first and last registers. What a library leaves unbound is all ones.
    pub fn range(&self) -> [u32; 3] {
        let space = self.binding.map(|binding| binding.space).or(self.declared_register().1);
        let space = space.or(self.name.starts_with('$').then_some(0));
        let first = self.binding.map_or(u32::MAX, |binding| binding.slot);
        let last = self.count().map_or(u32::MAX, |count| first.wrapping_add(count).wrapping_sub(1));
        [space.unwrap_or(u32::MAX), first, last]
    }

    /// The two words that `dx.op.annotateHandle` takes.
    pub fn properties(&self, layout: &Layout) -> [u32; 2] {
        let alignment = match self.contents.filter(|_| self.is_structured()) {
            Some(element) => layout.types[element].alignment.ilog2(),
            None => 0,
        };
        let counts_or_compares =
            self.usage.has_counter || self.ty.kind == ResourceKind::ComparisonSampler;
        let basic = self.shape()
            | alignment << 8
            | u32::from(self.is_writable()) << 12
            | u32::from(self.is_ordered()) << 13
            | u32::from(self.globally_coherent) << 14
            | u32::from(counts_or_compares) << 15
            | u32::from(self.is_reorder_coherent()) << 16;
        let detail = match (self.texel, self.texel_type()) {
            (Some((_, count)), Some(ty)) => ty | count << 8 | self.ty.samples << 16,
            _ if self.is_structured() => self.stride,
            _ if self.contents.is_some() => self.size,
            _ => self.feedback_kind().unwrap_or(0),
        };
        [basic, detail]
    }
}

impl std::ops::Deref for Resource<'_> {
    type Target = layout::Resource;

    fn deref(&self) -> &layout::Resource {
        self.declared
    }
}
