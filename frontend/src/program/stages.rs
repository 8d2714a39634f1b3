//! What only some stages declare, and the state objects that a ray-tracing library declares.

use super::{FunctionId, TessDomain};
use crate::{Span, Symbol};

/// The attributes of geometry, tessellation and mesh shaders. [`crate::layout::compute`] checks
/// that a stage has those it needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct StageAttributes {
    pub max_vertex_count: Option<u32>,
    pub instances: Option<u32>,
    pub domain: Option<TessDomain>,
    pub partitioning: Option<Partitioning>,
    pub output_topology: Option<OutputTopology>,
    pub output_control_points: Option<u32>,
    pub patch_constants: Option<FunctionId>,
    pub max_tess_factor: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioning {
    Integer,
    Pow2,
    FractionalOdd,
    FractionalEven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputTopology {
    Point,
    Line,
    /// `triangle_cw`, and a mesh shader's `triangle`.
    Triangle,
    TriangleAnticlockwise,
}

#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: Symbol,
    pub span: Span,
    pub kind: SubobjectKind,
}

#[derive(Clone, Debug)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    RootSignature {
        is_local: bool,
        text: String,
    },
    /// The exports are separated by semicolons.
    Association {
        subobject: String,
        exports: String,
    },
    ShaderConfig {
        max_payload_size: u32,
        max_attribute_size: u32,
    },
    /// Only `RaytracingPipelineConfig1` has flags.
    PipelineConfig {
        max_depth: u32,
        flags: Option<u32>,
    },
    /// Only a procedural group has an intersection shader.
    HitGroup {
        any_hit: String,
        closest_hit: String,
        intersection: Option<String>,
    },
}
