//! What an entry point exchanges with the pipeline.

use super::Role;
use crate::program::{Annotations, Scalar, TypeId};
use crate::root_signature::RootSignature;
use crate::{Id, Span};

pub type ElementId = Id<SignatureElement>;

#[derive(Clone, Debug, Default)]
pub struct EntryLayout {
    pub inputs: Vec<ElementId>,
    pub outputs: Vec<ElementId>,
    /// One for each parameter; empty for a uniform.
    pub parameters: Vec<StageVariable>,
    pub result: StageVariable,
    /// Only Direct3D has one.
    pub root_signature: Option<RootSignature>,
}

/// Where a parameter or result is in the signatures: one slot for each scalar, vector or matrix
/// in its type, depth first through fields and array elements.
#[derive(Clone, Debug, Default)]
pub struct StageVariable {
    pub reads: Vec<Slot>,
    pub writes: Vec<Slot>,
}

/// A scalar or vector takes one row. A matrix takes one for each of its rows, or for each of its
/// columns if `by_column`.
#[derive(Clone, Copy, Debug)]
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
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub system_value: Option<SystemValue>,
    pub span: Span,
    pub is_output: bool,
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
