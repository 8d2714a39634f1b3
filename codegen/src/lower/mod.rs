//! The typed program to LLVM IR. Only what an entry point or an export reaches is lowered.

mod buffers;
mod calls;
mod components;
mod conversions;
mod debug;
mod entry;
mod expressions;
mod functions;
mod globals;
mod intrinsics;
mod memory;
mod operators;
mod places;
mod records;
mod stage_io;
mod statements;
mod types;
mod unassigned;

pub use debug::Described;
pub use globals::ResourceGlobals;

use hlslc_frontend::layout::{Layout, TypeLayoutId};
use hlslc_frontend::program::{ExprId, GlobalId, Program, TypeId};
use hlslc_frontend::source::SourceMap;
use hlslc_frontend::{Diagnostics, Interner, Options, Span};
use rustc_hash::FxHashMap;

use crate::Target;
use crate::emit::Emitter;
use crate::llvm::{Type, Value};
use crate::view::Role;

/// What lowering and the backends read.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub program: &'a Program,
    pub names: &'a Interner,
    pub options: &'a Options,
    pub sources: &'a SourceMap,
}

/// What lowering leaves in a module.
pub struct Lowered {
    /// The `void()` wrapper of each entry point, patch-constant function and export.
    pub wrappers: Vec<(Role, Value)>,
    /// The functions that the optimiser has not inlined.
    pub subroutines: Vec<Value>,
    pub records: records::Records,
    pub resources: ResourceGlobals,
    /// Where each groupshared variable is declared.
    pub declarations: FxHashMap<Value, Span>,
    pub described: Described,
}

pub fn lower(
    ir: &Emitter,
    input: Input,
    target: &Target,
    layout: &mut Layout,
    diagnostics: &mut Diagnostics,
) -> Lowered {
    let mut lowerer = Lowerer {
        ir,
        program: input.program,
        names: input.names,
        options: input.options,
        target,
        layout,
        diagnostics,
        value_types: FxHashMap::default(),
        resources: ResourceGlobals::default(),
        globals: FxHashMap::default(),
        declarations: FxHashMap::default(),
        records: records::Records::default(),
        ports: Vec::new(),
        group_size: None,
        guards: FxHashMap::default(),
        instances: FxHashMap::default(),
        described: Described::default(),
        frame: functions::Frame::default(),
    };
    let wrappers = lowerer.wrappers();
    lowerer.describe_globals(&wrappers);
    Lowered {
        wrappers,
        subroutines: Vec::new(),
        records: lowerer.records,
        resources: lowerer.resources,
        declarations: lowerer.declarations,
        described: lowerer.described,
    }
}

struct Lowerer<'a> {
    ir: &'a Emitter,
    program: &'a Program,
    names: &'a Interner,
    options: &'a Options,
    target: &'a Target,
    layout: &'a mut Layout,
    diagnostics: &'a mut Diagnostics,
    /// Keyed too by whether `bool` is widened, as it is in groupshared memory.
    value_types: FxHashMap<(TypeId, bool), Type>,
    resources: ResourceGlobals,
    globals: FxHashMap<GlobalId, places::Place>,
    declarations: FxHashMap<Value, Span>,
    records: records::Records,
    ports: Vec<stage_io::Port>,
    /// What `WorkGroupSize()` reads.
    group_size: Option<Value>,
    /// The flag that says whether each static local has been initialised.
    guards: FxHashMap<GlobalId, Value>,
    instances: FxHashMap<functions::InstanceKey, Option<functions::Instance>>,
    described: Described,
    /// The function being lowered.
    frame: functions::Frame,
}

impl Lowerer<'_> {
    fn type_of(&self, expr: ExprId) -> TypeId {
        self.program.exprs[expr].ty
    }

    fn shape(&self, layout: TypeLayoutId) -> &hlslc_frontend::layout::Shape {
        &self.layout.types[layout].shape
    }

    /// Reports an error in what is being lowered.
    fn error(&mut self, message: impl Into<String>) {
        self.diagnostics.error(self.ir.span(), message);
    }

    /// Reports a missing feature, and gives a value to go on with.
    fn unsupported(&mut self, feature: &str, ty: TypeId) -> Value {
        self.error(format!("{feature} is not supported"));
        self.undefined(ty)
    }
}
