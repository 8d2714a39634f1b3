//! Where Vulkan differs from Direct3D: rule sets, descriptor bindings and locations.

pub(super) mod bindings;
pub(super) mod locations;
pub(super) mod translated;

use super::{Resource, Rules};
use crate::options::{VulkanLayout, VulkanOptions};
use crate::program::{Annotations, ResourceKind, VulkanAttributes};

/// The packing rules for each kind of buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct RuleSet {
    constant: Rules,
    texture: Rules,
    storage: Rules,
    raw: Rules,
}

impl Default for RuleSet {
    /// Direct3D's.
    fn default() -> Self {
        let (constant, storage) = (Rules::Legacy, Rules::Structured);
        Self { constant, texture: constant, storage, raw: storage }
    }
}

impl RuleSet {
    pub fn new(options: &VulkanOptions) -> Self {
        let by_row = options.legacy_buffer_matrix_order;
        let raw = if by_row { Rules::StructuredByRow } else { Rules::Structured };
        let (constant, storage) = match options.layout {
            VulkanLayout::Direct3D => return Self { raw, ..Self::default() },
            VulkanLayout::Relaxed => (Rules::RelaxedStd140, Rules::RelaxedStd430),
            VulkanLayout::OpenGl => (Rules::Std140, Rules::Std430),
            VulkanLayout::Scalar => (Rules::Scalar, Rules::Scalar),
        };
        Self { constant, texture: storage, storage, raw }
    }

    pub fn of(self, kind: ResourceKind) -> Rules {
        match kind {
            ResourceKind::ConstantBuffer => self.constant,
            ResourceKind::TextureBuffer => self.texture,
            ResourceKind::ByteAddressBuffer => self.raw,
            _ => self.storage,
        }
    }
}

impl Annotations {
    /// One of the `[[vk::...]]` attributes, or its default if there are none.
    pub fn vk<T: Default>(&self, attribute: impl FnOnce(&VulkanAttributes) -> T) -> T {
        self.vulkan.as_deref().map(attribute).unwrap_or_default()
    }
}

impl Resource {
    /// Whether each element is a Vulkan variable with a binding of its own.
    pub fn is_flattened(&self, options: &VulkanOptions) -> bool {
        let is_bounded_array = !self.dimensions.is_empty() && self.count().is_some();
        is_bounded_array && options.flatten_resource_arrays
    }

    /// Whether its descriptors are spread over several Vulkan variables.
    pub fn is_bound_in_parts(&self, options: &VulkanOptions) -> bool {
        !self.parts.is_empty() || self.is_flattened(options)
    }
}
