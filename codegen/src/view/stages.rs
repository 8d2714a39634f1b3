//! What only some stages have: streams, meshes, rays, and the structs that they share in place.

use hlslc_frontend::layout::TypeLayoutId;
use hlslc_frontend::program::{
    FunctionId, HitObjectOp, NodeMethod, Program, RayQueryMethod, RayValue, TypeId,
};
use hlslc_frontend::{Id, Span};

pub type RecordId = Id<Record>;

/// What a function of the module is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The program's entry point at this position.
    EntryPoint(usize),
    /// The patch-constant function of that hull shader.
    PatchConstants(usize),
    /// Its parameters and result are records.
    Export(FunctionId),
}

impl Role {
    /// The program's function that it wraps.
    pub fn function(self, program: &Program) -> FunctionId {
        match self {
            Role::EntryPoint(index) => program.entry_points[index].function,
            Role::PatchConstants(index) => program.entry_points[index]
                .attributes
                .patch_constants
                .expect("a hull shader names one"),
            Role::Export(function) => function,
        }
    }
}

impl Default for Role {
    fn default() -> Self {
        Role::EntryPoint(0)
    }
}

/// A value of a source type that one function shares with another, or with another shader.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub kind: RecordKind,
    pub ty: TypeId,
    /// Under structured-buffer rules, for [`super::Offset::path`]. A matrix in it is reached by its
    /// stored vectors or components, or whole as in a buffer.
    pub layout: TypeLayoutId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// A parameter of the function that uses it, by position: a ray payload, hit attributes,
    /// callable data, a mesh shader's payload, or any parameter of an export.
    Parameter(u32),
    /// An export's result.
    Result,
    /// Private to the one operation that names it, and filled just before.
    Argument,
    /// The groupshared variable that an amplification shader gives to `DispatchMesh`.
    SharedPayload,
    /// Any record of this type that a node reads or allocates. Each place says which.
    Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageOp {
    /// To this stream. The outputs have just been stored.
    EmitVertex(u8),
    EndPrimitive(u8),
    /// Vertices, primitives.
    SetMeshOutputCounts,
    /// Primitive, and a vector of its two or three indices.
    StoreIndices,
    /// X, Y, Z.
    DispatchMesh(RecordId),
    /// T, kind. Gives a `Bool`.
    ReportHit(RecordId),
    /// Shader index.
    CallShader(RecordId),
    /// `Unreachable` follows it, as it does the next.
    IgnoreHit,
    AcceptHitAndEndSearch,
    /// A transform comes as the four rows of its 4x3 form, by `row`.
    Ray {
        value: RayValue,
        row: u8,
    },
    /// Gives the `I32` that stands for the query.
    NewRayQuery {
        flags: u32,
        query_flags: u32,
    },
    /// The query, and then the method's arguments. `row` is as for [`StageOp::Ray`].
    RayQuery {
        method: RayQueryMethod,
        row: u8,
    },
    Node(NodeOp),
    /// With the function's arguments, but for one that is a `record`. A hit object is an `I32`, and
    /// `row` is as for [`StageOp::Ray`]. `SetShaderTableIndex` gives the changed object, and
    /// `TraceRay` is [`super::ResourceOp::TraceRay`] with a result.
    HitObject {
        op: HitObjectOp,
        row: u8,
        record: Option<RecordId>,
    },
    /// Of a function that a library only declares. Its arguments and then its result, if it has
    /// one, are consecutive records.
    CallImport {
        function: FunctionId,
        first: RecordId,
    },
}

/// A node object is the `I32` that one of these gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeOp {
    /// The input or output at this position among the node's ports.
    Port(u32),
    /// The object, and then the method's arguments.
    Method(NodeMethod),
    /// On an object's records, with these semantic flags.
    Barrier(u32),
    RemainingRecursionLevels,
}

impl StageOp {
    pub fn has_effect(self) -> bool {
        use RayQueryMethod::{Candidate, Committed, Ray};
        match self {
            StageOp::Ray { .. } | StageOp::NewRayQuery { .. } => false,
            StageOp::Node(NodeOp::Port(_) | NodeOp::RemainingRecursionLevels) => false,
            StageOp::Node(NodeOp::Method(method)) => {
                !matches!(method, NodeMethod::Count | NodeMethod::Select | NodeMethod::IsValid)
            }
            StageOp::HitObject { op, record, .. } => record.is_some() || op == HitObjectOp::Reorder,
            StageOp::RayQuery { method, .. } => {
                !matches!(method, Ray(_) | Candidate(_) | Committed(_))
            }
            _ => true,
        }
    }
}
