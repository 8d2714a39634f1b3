//! The places where stages meet the pipeline, and the semantics that each takes.

use super::SystemValue::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    VertexIn,
    VertexOut,
    HullIn,
    /// The `InputPatch` of a hull shader or of its patch-constant function.
    HullPointIn,
    HullPointOut,
    /// The other inputs of a patch-constant function.
    PatchIn,
    PatchOut,
    /// Patch constants, and the domain shader's own system values.
    DomainIn,
    DomainPointIn,
    DomainOut,
    GeometryIn,
    GeometryVertexIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// Of an amplification shader too.
    ComputeIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
}

use Boundary::*;

/// How Direct3D treats a semantic at a boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Plain data, whatever its name.
    Arbitrary,
    /// The pipeline interprets it.
    System,
    /// The pipeline generates it.
    Generated,
    ClipOrCull,
    TessFactor,
    /// It has a place in the signature, but no register.
    Unpacked,
    /// An operation reads it; the signature does not mention it.
    Intrinsic,
}

impl Boundary {
    pub fn description(self) -> &'static str {
        match self {
            VertexIn => "an input of a vertex shader",
            VertexOut => "an output of a vertex shader",
            HullIn => "an input of a hull shader outside its patch",
            HullPointIn => "an input of a hull shader",
            HullPointOut => "an output of a hull shader",
            PatchIn => "an input of a patch-constant function outside its patches",
            PatchOut => "an output of a patch-constant function",
            DomainIn | DomainPointIn => "an input of a domain shader",
            DomainOut => "an output of a domain shader",
            GeometryIn => "an input of a geometry shader outside its primitive",
            GeometryVertexIn => "an input of a geometry shader",
            GeometryOut => "an output of a geometry shader",
            PixelIn => "an input of a pixel shader",
            PixelOut => "an output of a pixel shader",
            ComputeIn => "an input of a compute shader",
            MeshIn => "an input of a mesh shader",
            MeshVertexOut => "a mesh shader's output for a vertex",
            MeshPrimitiveOut => "a mesh shader's output for a primitive",
        }
    }

    pub fn is_output(self) -> bool {
        matches!(self, VertexOut | HullPointOut | PatchOut | DomainOut | GeometryOut | PixelOut)
            || matches!(self, MeshVertexOut | MeshPrimitiveOut)
    }

    /// Whether the shader sees an array, with a value for each vertex or primitive.
    pub fn is_arrayed(self) -> bool {
        matches!(self, HullPointIn | HullPointOut | DomainPointIn | GeometryVertexIn)
            || matches!(self, MeshVertexOut | MeshPrimitiveOut)
    }

    /// Whether its elements carry a mode of interpolation towards the rasteriser.
    pub fn is_interpolated(self) -> bool {
        self.is_arrayed() || matches!(self, VertexOut | DomainOut | GeometryOut | PixelIn)
    }

    /// The role of a system value, or of a user's semantic, if it may appear here.
    pub(super) fn role(self, value: Option<SystemValue>) -> Option<Role> {
        let carries_vertices = self.is_interpolated() && self != MeshPrimitiveOut;
        let is_plain_data = matches!(self, VertexIn | PatchOut | DomainIn);
        let Some(value) = value else {
            return (is_plain_data || self.is_interpolated()).then_some(Role::Arbitrary);
        };
        let picks_layer = matches!(value, RenderTargetArrayIndex | ViewportArrayIndex);
        Some(match (self, value) {
            (_, Position | ClipDistance | CullDistance) if is_plain_data => Role::Arbitrary,
            _ if picks_layer && is_plain_data => Role::Arbitrary,
            (_, Position) if carries_vertices => Role::System,
            (_, ClipDistance | CullDistance) if carries_vertices => Role::ClipOrCull,
            (MeshVertexOut, _) => return None,
            (_, InstanceId) if carries_vertices => Role::Arbitrary,
            _ if (picks_layer || value == ShadingRate) && self.is_interpolated() => Role::System,

            (VertexIn, VertexId | InstanceId) => Role::System,
            (VertexIn, StartVertexLocation | StartInstanceLocation) => Role::Intrinsic,
            (VertexIn | HullIn | PatchIn | DomainIn | GeometryIn | PixelIn | MeshIn, ViewId)
            | (HullIn | PatchIn | DomainIn, PrimitiveId)
            | (HullIn, OutputControlPointId)
            | (DomainIn, DomainLocation)
            | (GeometryIn, GsInstanceId)
            | (PixelIn, Coverage | InnerCoverage | CullPrimitive)
            | (ComputeIn | MeshIn, DispatchThreadId | GroupId | GroupIndex | GroupThreadId) => {
                Role::Intrinsic
            }
            (PatchOut | DomainIn, TessFactor | InsideTessFactor) => Role::TessFactor,
            (GeometryOut | PixelIn, PrimitiveId | IsFrontFace) => Role::Generated,
            (PixelOut, Target) | (MeshPrimitiveOut, PrimitiveId) => Role::System,
            (GeometryIn, PrimitiveId)
            | (PixelIn, SampleIndex | Barycentrics)
            | (PixelOut, Depth | DepthLessEqual | DepthGreaterEqual | Coverage | StencilRef)
            | (MeshPrimitiveOut, CullPrimitive) => Role::Unpacked,
            _ => return None,
        })
    }
}
