//! What a caller binds.

use bytemuck::{NoUninit, Pod};

use super::memory::Memory;
use super::{Format, Sampler, Scene};

/// A buffer, texture, constant, sampler or scene, borrowed for one dispatch.
///
/// The shader's declaration decides what kind of buffer some memory is. Its contents are in
/// Direct3D's layout for that kind.
#[derive(Debug)]
#[must_use]
pub struct Resource<'a> {
    pub(super) contents: Contents<'a>,
    pub(super) format: Option<Format>,
    pub(super) size: Option<[u32; 3]>,
    pub(super) levels: u32,
    pub(super) samples: u32,
    pub(super) counter: Option<Memory<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Contents<'a> {
    Memory(Memory<'a>),
    Sampler(Sampler),
    Scene(&'a Scene),
}

impl<'a> Resource<'a> {
    fn of(contents: Contents<'a>) -> Self {
        Self { contents, format: None, size: None, levels: 1, samples: 1, counter: None }
    }

    /// Memory that the shader only reads.
    pub fn new<T: NoUninit>(contents: &'a [T]) -> Self {
        Self::of(Contents::Memory(Memory::shared(bytemuck::cast_slice(contents))))
    }

    /// Memory that the shader may write.
    pub fn new_mut<T: Pod>(contents: &'a mut [T]) -> Self {
        Self::of(Contents::Memory(Memory::exclusive(bytemuck::cast_slice_mut(contents))))
    }

    /// A `SamplerState` or `SamplerComparisonState`.
    pub fn sampler(sampler: Sampler) -> Self {
        Self::of(Contents::Sampler(sampler))
    }

    /// A `RaytracingAccelerationStructure`.
    pub fn scene(scene: &'a Scene) -> Self {
        Self::of(Contents::Scene(scene))
    }

    /// Makes it a texture of this width, height, and depth or number of layers. Each cube has six
    /// layers. Texels go row by row from the top, then layer by layer, then level by level.
    pub fn texture(self, width: u32, height: u32, depth_or_layers: u32) -> Self {
        Self { size: Some([width, height, depth_or_layers]), ..self }
    }

    /// Gives a texture so many mip levels, in place of one.
    pub fn levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    /// Gives each texel of a multisampled texture so many samples, side by side.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Gives a texture or typed buffer a format, in place of the shader's element type.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Gives a structured buffer the counter that `Append` and its kin change.
    pub fn counter(self, counter: &'a mut u32) -> Self {
        Self { counter: Some(Memory::exclusive(bytemuck::bytes_of_mut(counter))), ..self }
    }
}
