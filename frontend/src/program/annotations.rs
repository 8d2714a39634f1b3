//! What a declaration says beyond its name and type.

use super::{InlineDecoration, InlineRole, Needs, RegisterClass};
use crate::{Span, Symbol};

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    pub semantic: Option<(Symbol, Span)>,
    /// Those that apply to the profile. A struct of resources may have one for each class.
    pub registers: Vec<Register>,
    /// In bytes, from `packoffset(cN.x)` or from `register(cN)` on a loose uniform.
    pub pack_offset: Option<(u32, Span)>,
    pub modifiers: Modifiers,
    /// The `: read(...) : write(...)` on a field of a ray payload.
    pub payload_access: Option<PayloadAccess>,
    pub vulkan: Option<Box<VulkanAttributes>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PayloadAccess {
    pub read: PayloadStages,
    pub write: PayloadStages,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PayloadStages: u8 {
        const CALLER = 1;
        const CLOSEST_HIT = 2;
        const MISS = 4;
        const ANY_HIT = 8;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// Absent in `register(space1)`.
    pub slot: Option<(RegisterClass, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u32 {
        const PRECISE = 1 << 0;
        const LINEAR = 1 << 1;
        const CENTROID = 1 << 2;
        const NO_INTERPOLATION = 1 << 3;
        const NO_PERSPECTIVE = 1 << 4;
        const SAMPLE = 1 << 5;
        const CENTER = 1 << 6;
        const GLOBALLY_COHERENT = 1 << 7;
        const REORDER_COHERENT = 1 << 8;
        const UNIFORM = 1 << 9;
        const POINT = 1 << 10;
        const LINE = 1 << 11;
        const TRIANGLE = 1 << 12;
        const LINE_ADJACENCY = 1 << 13;
        const TRIANGLE_ADJACENCY = 1 << 14;
        const VERTICES = 1 << 15;
        const PRIMITIVES = 1 << 16;
        const INDICES = 1 << 17;
        const PAYLOAD = 1 << 18;
        const UNORM = 1 << 19;
        const SNORM = 1 << 20;
/// On an `inout` parameter: it is the caller's groupshared memory itself, not a copy.
const GROUP_SHARED = 1 << 21;
    }
}

/// The `[[vk::...]]` attributes of a variable, field, parameter or buffer.
#[derive(Clone, Debug, Default)]
pub struct VulkanAttributes {
    /// The last of them.
    pub span: Span,
    /// The binding, and the set if it is given.
    pub binding: Option<(u32, Option<u32>)>,
    pub counter_binding: Option<u32>,
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub offset: Option<u32>,
    pub builtin: Option<(Symbol, Span)>,
    pub input_attachment_index: Option<u32>,
    pub image_format: Option<(Symbol, Span)>,
    pub push_constant: bool,
    pub shader_record: bool,
    pub combined_image_sampler: bool,
    pub decorations: Vec<InlineDecoration>,
    pub needs: Needs,
    pub role: Option<InlineRole>,
}
