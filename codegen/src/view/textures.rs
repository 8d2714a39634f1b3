//! Reads of textures and typed buffers, and other operations on a whole resource.

use hlslc_frontend::layout::CombinedSampler;
use smallvec::SmallVec;

use super::{Function, Handle, Value};

/// Its result has the components that the source's type has, and is [`super::Type::Sparse`] if
/// the source asks for the status.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextureCall {
    pub op: TextureOp,
    pub texture: Handle,
    /// Absent for a fetch, and for a texture that brings its own.
    pub sampler: Option<Handle>,
    /// The texture whose sampling [`TextureOp::WriteFeedback`] records.
    pub sampled: Option<Handle>,
    /// With the array layer last. Floats, or integers for a fetch. A subpass input has none.
    pub coordinate: Option<Value>,
    pub level: Level,
    pub compare: Option<Value>,
    /// None, one, or a gather's four. They need not be constant.
    pub offsets: SmallVec<[Value; 4]>,
    /// The least level of detail to use.
    pub clamp: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    Sample,
    /// Of a channel, counted from red.
    Gather(u8),
    GatherRaw,
    /// `Load` or `[]`, on any texture, typed buffer or subpass input, writable or not.
    Fetch,
    LevelOfDetail {
        clamped: bool,
    },
    WriteFeedback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// From derivatives for a sample; the only level for a gather, buffer or writable texture.
    Implicit,
    Bias(Value),
    /// A float for a sample, an integer for a fetch.
    Explicit(Value),
    /// `SampleCmpLevelZero`.
    Zero,
    Gradient(Value, Value),
    /// Which sample of a multisampled texture to fetch.
    Sample(Value),
}

impl TextureCall {
    /// What it needs in OpenGL, with no unit yet. A sampler's index must be a constant.
    pub fn combined_sampler(&self, function: &Function) -> CombinedSampler {
        let index = |it: Handle| {
            it.index.and_then(|it| function.constant(it)).map_or(0, |bits| bits[0] as u32)
        };
        let sampler = self.sampler.map(|handle| (handle.resource, index(handle)));
        CombinedSampler {
            texture: self.texture.resource,
            sampler,
            compares: self.compare.is_some(),
            unit: None,
        }
    }

    pub(super) fn operands_mut(&mut self, visit: &mut impl FnMut(&mut Value)) {
        let handles = [Some(&mut self.texture), self.sampler.as_mut(), self.sampled.as_mut()];
        let level = match &mut self.level {
            Level::Implicit | Level::Zero => [None, None],
            Level::Bias(value) | Level::Explicit(value) | Level::Sample(value) => {
                [Some(value), None]
            }
            Level::Gradient(x, y) => [Some(x), Some(y)],
        };
        (handles.into_iter().flatten().filter_map(|handle| handle.index.as_mut()))
            .chain(&mut self.coordinate)
            .chain(level.into_iter().flatten())
            .chain(&mut self.compare)
            .chain(&mut self.offsets)
            .chain(&mut self.clamp)
            .for_each(visit);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceOp {
    /// A texture's extents, at the level that is the operand if the texture has levels; a typed
    /// or structured buffer's elements; a byte-address buffer's bytes.
    Size,
    Levels,
    Samples,
    /// Of the sample that is the operand.
    SamplePosition,
    /// Gives the value before the change.
    IncrementCounter,
    /// Gives the value after the change.
    DecrementCounter,
    /// The descriptor, as an `I32` that only [`super::Op::Inline`] may take.
    Descriptor,
    /// `Barrier(resource, flags)`, with its semantic flags.
    Barrier(u32),
    /// Flags, mask, hit-group offset and stride, miss index, origin, least T, direction, most T.
    TraceRay(super::RecordId),
    /// Query, flags, mask, origin, least T, direction, most T.
    TraceRayInline,
}

impl ResourceOp {
    pub fn has_effect(self) -> bool {
        use ResourceOp::*;
        matches!(
            self,
            IncrementCounter | DecrementCounter | Barrier(_) | TraceRay(_) | TraceRayInline
        )
    }
}
