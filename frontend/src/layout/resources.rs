//! Resources and their bindings.

use super::TypeLayoutId;
use crate::program::{Annotations, Modifiers, ResourceType};
use crate::{Id, Span};

pub type ResourceId = Id<Resource>;

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub span: Span,
    pub ty: ResourceType,
    pub origin: Origin,
    /// Whether it is declared inside a struct or a `cbuffer`.
    pub is_nested: bool,
    /// Whether its variable is declared in a `cbuffer` or `tbuffer`.
    pub is_in_buffer: bool,
    /// In Direct3D, a field of an array of structs is a separate resource in each struct. These
    /// are they, in order; each stands for an equal run of this one's flat indices.
    pub parts: Vec<ResourceId>,
    /// Outermost first; `None` is unbounded. The IR indexes them as one flat array.
    pub dimensions: Vec<Option<u32>>,
    /// A constant buffer's contents, or one element of a structured buffer.
    pub contents: Option<TypeLayoutId>,
    /// The distance between a structured buffer's elements.
    pub stride: u32,
    pub globally_coherent: bool,
    pub annotations: Annotations,
    /// Whether optimised code touches it. Known once bindings are.
    pub is_used: bool,
    /// The register or Vulkan binding. Absent until one is given or assigned.
    pub binding: Option<Binding>,
    /// The Vulkan binding of its counter, if it has one.
    pub counter: Option<Binding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A variable of resource type, or a field of one.
    Variable,
    /// A `cbuffer` or `tbuffer`, `$Globals` or `$Params`, or a push constant of struct type.
    Block,
    /// Every descriptor of this type that is read from a heap. Its index is the heap's.
    Heap,
}

/// A texture with one of the samplers that it is used with, as OpenGL binds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CombinedSampler {
    pub texture: ResourceId,
    /// With its index, if it is an array. There is none for a texture that is only loaded from.
    pub sampler: Option<(ResourceId, u32)>,
    /// Whether it is a shadow sampler.
    pub compares: bool,
    /// Absent until it is assigned.
    pub unit: Option<u32>,
}

impl super::Layout {
    /// A texture with one sampler keeps its name.
    pub fn combined_name(&self, combined: &CombinedSampler) -> String {
        let name = |id| identifier(&self.resources[id].name);
        let uses = self.combined_samplers.iter().filter(|it| it.texture == combined.texture);
        let suffix = match combined.sampler {
            _ if uses.count() == 1 => return name(combined.texture),
            Some((id, _)) if self.resources[id].dimensions.is_empty() => name(id),
            Some((id, index)) => format!("{}_{index}", name(id)),
            None if combined.compares => "compare".into(),
            None => "load".into(),
        };
        format!("{}_{suffix}", name(combined.texture))
    }
}

/// A resource's name as another shading language can spell it.
pub fn identifier(name: &str) -> String {
    let parts = name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

/// A register and space, or a binding and set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub slot: u32,
    pub space: u32,
}

impl Resource {
    pub fn new(
        name: String,
        span: Span,
        ty: ResourceType,
        origin: Origin,
        annotations: Annotations,
    ) -> Self {
        Self {
            name,
            span,
            ty,
            origin,
            is_nested: false,
            is_in_buffer: false,
            parts: Vec::new(),
            dimensions: Vec::new(),
            contents: None,
            stride: 0,
            globally_coherent: annotations.modifiers.contains(Modifiers::GLOBALLY_COHERENT),
            annotations,
            is_used: false,
            binding: None,
            counter: None,
        }
    }

    /// How many descriptors it takes, unless it is unbounded.
    pub fn count(&self) -> Option<u32> {
        self.dimensions.iter().try_fold(1u32, |count, &size| Some(count.saturating_mul(size?)))
    }
}
