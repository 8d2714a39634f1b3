//! Variables, functions and entry points.

use super::{Annotations, Block, ExprId, TypeId};
use crate::options::Stage;
use crate::{Id, Span, Symbol};

pub type GlobalId = Id<Global>;
pub type BufferId = Id<BufferBlock>;
pub type FunctionId = Id<Function>;
pub type LocalId = Id<Local>;

/// A variable that outlives a call: static locals and static members too.
#[derive(Debug)]
pub struct Global {
    /// Qualified by its namespaces.
    pub name: Symbol,
    pub ty: TypeId,
    pub span: Span,
    pub storage: Storage,
    pub is_const: bool,
    /// Of the variable's own type. A static without one is zero.
    pub initializer: Option<ExprId>,
    pub annotations: Annotations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// One for each thread, initialised before the entry point runs.
    Static,
    /// One for each thread, initialised by [`super::Stmt::InitializeStatic`].
    StaticLocal,
    GroupShared,
    /// Supplied by the application: resources, and constants in this block or in `$Globals`.
    Uniform(Option<BufferId>),
    /// `[[vk::constant_id(N)]]`. The initialiser is a constant, and gives the default.
    SpecializationConstant(u32),
}

/// A `cbuffer` or `tbuffer` declaration. Its members are the globals that name it.
#[derive(Debug)]
pub struct BufferBlock {
    pub name: Symbol,
    pub span: Span,
    pub is_texture_buffer: bool,
    /// How many globals precede it, which places it among the other resources.
    pub position: u32,
    pub annotations: Annotations,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Qualified by its namespaces and struct.
    pub name: Symbol,
    pub span: Span,
    /// The struct of a non-static method. It is passed by reference, as [`super::ExprKind::This`].
    pub this: Option<TypeId>,
    /// Whether the body may write to `this`, itself or through another method.
    pub writes_this: bool,
    pub parameters: Vec<Parameter>,
    pub result: TypeId,
    pub result_annotations: Annotations,
    /// Absent if it is only declared.
    pub body: Option<Block>,
    pub is_exported: bool,
    pub is_noinline: bool,
    /// The priority of `__attribute__((constructor))`: 65535 unless given.
    pub constructor: Option<u32>,
    pub destructor: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub local: LocalId,
    pub direction: Direction,
    pub annotations: Annotations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// A parameter or a non-static local variable.
#[derive(Debug)]
pub struct Local {
    pub name: Symbol,
    pub ty: TypeId,
    pub span: Span,
    pub is_precise: bool,
    /// Whether any part of it may change after its initialiser: by assignment, as an `out`
    /// argument, or as the object of a method that writes `this`. If not, it need not be copied.
    pub is_reassigned: bool,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub function: FunctionId,
    pub stage: Stage,
    pub thread_group: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    pub early_depth_stencil: bool,
    /// `[WaveOpsIncludeHelperLanes]`.
    pub waves_include_helpers: bool,
    /// The text of `[RootSignature]`.
    pub root_signature: Option<(String, Span)>,
    pub attributes: super::StageAttributes,
    pub node: Option<super::Node>,
    /// `[GroupSharedLimit]`, in bytes.
    pub group_shared_limit: Option<u32>,
    /// Each a `float4` in a constant buffer.
    pub clip_planes: Vec<ExprId>,
    /// From `[[vk::spvexecutionmode]]`, `[[vk::post_depth_coverage]]` and their kin, by their
    /// numbers in SPIR-V.
    pub execution_modes: Vec<u32>,
}

/// `[WaveSize]`. What is not given is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}
