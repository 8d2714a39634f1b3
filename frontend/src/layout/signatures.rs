//! What an entry point exchanges with the pipeline.

use super::{Boundary, Role};
use crate::program::{Annotations, GlobalId, Scalar, Topology, TypeId};
use crate::root_signature::RootSignature;
use crate::{Id, Span};

pub type ElementId = Id<SignatureElement>;

#[derive(Clone, Debug, Default)]
pub struct EntryLayout {
    pub inputs: Vec<ElementId>,
    pub outputs: Vec<ElementId>,
    /// What the vertices of a patch or primitive share: a hull shader's patch constants, those
    /// that a domain shader reads, or a mesh shader's outputs for each primitive.
    pub shared: Vec<ElementId>,
    /// One for each parameter; empty for a uniform.
    pub parameters: Vec<StageVariable>,
    pub result: StageVariable,
    /// One for each of the `in` and `out` globals that it reaches.
    pub globals: Vec<(GlobalId, StageVariable)>,
    /// The same for a hull shader's patch-constant function.
    pub patch_constants: Option<FunctionLayout>,
    /// What a geometry, hull or domain shader is given.
    pub input_primitive: Option<Primitive>,
    /// A geometry shader's, in order.
    pub streams: Vec<Topology>,
    /// The lengths of a mesh shader's arrays.
    pub output_vertices: u32,
    pub output_primitives: u32,
    /// The type of a mesh shader's payload, and its size.
    pub payload: Option<TypeId>,
    pub payload_size: u32,
    /// One for each of a node's ports.
    pub node_records: Vec<super::NodeRecordLayout>,
    /// Only Direct3D has one.
    pub root_signature: Option<RootSignature>,
}

#[derive(Clone, Debug)]
pub struct FunctionLayout {
    pub parameters: Vec<StageVariable>,
    pub result: StageVariable,
    pub globals: Vec<(GlobalId, StageVariable)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineAdjacency,
    TriangleAdjacency,
    /// Of so many control points.
    Patch(u32),
}

impl Primitive {
    pub fn vertices(self) -> u32 {
        match self {
            Primitive::Point => 1,
            Primitive::Line => 2,
            Primitive::Triangle => 3,
            Primitive::LineAdjacency => 4,
            Primitive::TriangleAdjacency => 6,
            Primitive::Patch(count) => count,
        }
    }
}

/// Where a parameter or result is in the signatures: one slot for each scalar, vector or matrix
/// in its type, depth first through fields and array elements. Of a patch, a stream, a primitive
/// or a mesh shader's array, the slots describe one item.
#[derive(Clone, Debug, Default)]
pub struct StageVariable {
    pub reads: Vec<Slot>,
    pub writes: Vec<Slot>,
    /// Its position among a geometry shader's streams.
    pub stream: u8,
}

/// A scalar or vector takes one row. A matrix takes one for each of its rows, or for each of its
/// columns if `by_column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub element: ElementId,
    pub row: u32,
    pub by_column: bool,
}

/// One input or output: a table of `rows` by `columns` scalars.
#[derive(Clone, Debug)]
pub struct SignatureElement {
    /// As written, without its trailing number.
    pub semantic: String,
    /// The semantic index of each row, or in Vulkan of the whole.
    pub indices: Vec<u32>,
    pub system_value: Option<SystemValue>,
    pub span: Span,
    pub is_output: bool,
    pub boundary: Boundary,
    /// The geometry shader's stream that it belongs to.
    pub stream: u8,
    /// The declared type of the field or parameter.
    pub ty: TypeId,
    pub scalar: Scalar,
    pub rows: u32,
    pub columns: u8,
    /// The declaration's own, with the modifiers that it inherits from what encloses it.
    pub annotations: Annotations,
    pub role: Role,
    pub interpolation: Interpolation,
    /// Where Direct3D packs it, if its role gives it a register.
    pub register: Option<SignatureRegister>,
}

/// The first row and column that an element takes.
#[derive(Clone, Copy, Debug)]
pub struct SignatureRegister {
    pub row: u32,
    pub column: u8,
}

/// In the order of Direct3D's numbers for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The element does not pass through the rasteriser.
    Undefined,
    Constant,
    Linear,
    LinearCentroid,
    NoPerspective,
    NoPerspectiveCentroid,
    LinearSample,
    NoPerspectiveSample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SystemValue {
    VertexId,
    InstanceId,
    Position,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    ClipDistance,
    CullDistance,
    OutputControlPointId,
    DomainLocation,
    PrimitiveId,
    GsInstanceId,
    SampleIndex,
    IsFrontFace,
    Coverage,
    InnerCoverage,
    Target,
    Depth,
    DepthLessEqual,
    DepthGreaterEqual,
    StencilRef,
    DispatchThreadId,
    GroupId,
    GroupIndex,
    GroupThreadId,
    TessFactor,
    InsideTessFactor,
    ViewId,
    Barycentrics,
    ShadingRate,
    CullPrimitive,
    StartVertexLocation,
    StartInstanceLocation,
}
