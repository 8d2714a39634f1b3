//! The structured view as LLVM IR in which one call runs a whole group, or one CUDA thread.
//!
//! Each component of a value is a separate LLVM value, and a vector's lanes are a wave's threads.
//! Arithmetic runs in every lane and cannot trap. Whatever has an effect heeds the mask.

mod arithmetic;
mod checks;
mod control;
mod cuda;
mod descriptors;
mod elementary;
mod host;
mod ir;
mod lanes;
mod memory;
mod places;
mod sampling;
mod services;
mod slots;
mod textures;
mod threads;
mod waves;

pub use cuda::cuda_parameters;
pub use descriptors::Field;
pub use host::ENTRY_NAME;

use std::cell::{Cell, RefCell};

use hlslc_codegen::llvm::{self, Pass, PassRunner};
use hlslc_codegen::view::{self, BlockId, Function, Kind, Op, ResourceOp, StageOp, Type, Value};
use hlslc_frontend::layout::ResourceId;
use hlslc_frontend::{Diagnostic, Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Shader;
use crate::abi::{Footprint, Site};
use crate::plan::{Lanes, Plan, component_count, moved_component, waits_for_group};
use checks::Checked;
use host::Host;
use ir::{Components, Ir};
use slots::Slots;

/// The view is optimised already. These turn slots into registers and fold constant masks.
const PASSES: &[Pass] = &[
    Pass::Sroa,
    Pass::InstSimplify,
    Pass::TidyCfg,
    Pass::EarlyCse,
    Pass::InstSimplify,
    Pass::Adce,
    Pass::TidyCfg,
];

/// What the runtime must know of the code.
#[derive(Default)]
pub struct Needs {
    pub sites: Vec<Site>,
    pub footprint: Footprint,
    pub resources: FxHashSet<ResourceId>,
    /// Those that atomic operations change, and those whose counters are changed.
    pub atomics: FxHashSet<ResourceId>,
    pub counted: FxHashSet<ResourceId>,
    /// The offsets in constant buffers that reads start from.
    pub constants: FxHashSet<(ResourceId, u32)>,
    /// The constant flags of each ray query.
    pub queries: Vec<u32>,
}

enum Device {
    Host(Host),
    /// With the lanes that the thread's warp has.
    Cuda {
        members: llvm::Value,
    },
}

struct Emitter<'a> {
    ir: Ir,
    device: Device,
    shader: &'a Shader<'a>,
    function: &'a Function,
    plan: Plan,
    /// The lanes that the wave has.
    full_mask: llvm::Value,
    /// The lanes that run the current block. There is at least one.
    mask: Cell<llvm::Value>,
    block: Cell<BlockId>,
    /// The instruction that is being emitted.
    current: Cell<Value>,
    /// What the current block has defined or used since its last barrier.
    values: RefCell<FxHashMap<Value, Components>>,
    slots: Slots,
    variables: RefCell<FxHashMap<view::VariableId, places::Region>>,
    checked: Checked,
    needs: RefCell<Needs>,
    errors: RefCell<Vec<Diagnostic>>,
}

pub fn emit(
    shader: &Shader,
    module: llvm::Module,
    lanes: Lanes,
    diagnostics: &mut Diagnostics,
) -> Option<(llvm::Module, Needs)> {
    let plan = Plan::new(&shader.module, &shader.structured, shader.group, lanes);
    let (ir, device, full_mask) = match lanes {
        Lanes::Vector => host::begin(shader, module),
        Lanes::Lockstep | Lanes::Independent => cuda::begin(shader, module),
    };
    let function = &shader.structured.function;
    let emitter = Emitter {
        ir,
        device,
        shader,
        function,
        plan,
        full_mask,
        mask: Cell::new(full_mask),
        block: Cell::new(BlockId::new(0)),
        current: Cell::new(Value::new(0)),
        values: RefCell::default(),
        slots: Slots::default(),
        variables: RefCell::default(),
        checked: if shader.is_checked { Checked::new(function) } else { Checked::default() },
        needs: RefCell::default(),
        errors: RefCell::default(),
    };
    emitter.blocks();

    let Emitter { ir, needs, errors, .. } = emitter;
    errors.take().into_iter().for_each(|error| diagnostics.report(error));
    if diagnostics.has_errors() {
        return None;
    }
    if cfg!(debug_assertions)
        && let Err(problem) = ir.module.verify()
    {
        panic!("invalid LLVM IR: {problem}");
    }
    let runner = PassRunner::new(false);
    PASSES.iter().for_each(|&pass| _ = runner.run(ir.function, pass));
    drop(ir.builder);
    Some((ir.module, needs.into_inner()))
}

impl Emitter<'_> {
    fn instruction(&self, value: Value) {
        let view::Instruction { kind, ty, precise, .. } = &self.function[value];
        self.current.set(value);
        self.ir.is_precise.set(*precise);
        if !matches!(kind, Kind::Phi(_)) {
            kind.for_each_operand(|operand| self.recall(operand));
        }
        let result = match kind {
            _ if waits_for_group(kind) => return self.barrier(),
            Kind::Phi(_) => self.arrived(value),
            Kind::Op(op, operands) => self.operation(*op, operands, *ty),
            Kind::Load(place) => self.load(place, *ty),
            Kind::Store(place, stored) => return self.store(place, *stored),
            Kind::Atomic { op, place, value, comparand } => {
                self.atomic(*op, place, *value, *comparand)
            }
            // No resource is sparse.
            Kind::Status(_) => one(self.ir.int(1)),
            Kind::Texture(call) => self.texture(call, *ty),
            Kind::Resource(ResourceOp::Barrier(_), ..) => return self.fence(true),
            Kind::Resource(op, handle, operands) => self.resource(*op, *handle, operands, *ty),
            Kind::Address(..) => self.unsupported("inline SPIR-V"),
            Kind::Describe(..) => return,
            Kind::Constant(_) | Kind::Undefined => unreachable!("a constant is in no block"),
        };
        if self.checked.results.contains(&value) {
            self.check_finite(value, &result);
        }
        self.define(value, result);
    }

    fn operation(&self, op: Op, operands: &[Value], ty: Type) -> Components {
        let moved = |at| moved_component(self.function, op, operands, at);
        match op {
            Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) => {
                let component = |at| match moved(at) {
                    Some((source, at)) => self.components(source)[at],
                    None => self.ir.constant(ty.scalar(), 0),
                };
                (0..ty.components()).map(component).collect()
            }
            Op::Binary(_)
            | Op::Compare(_)
            | Op::Convert(_)
            | Op::FNegate
            | Op::Select
            | Op::Math(_)
            | Op::ExtractDynamic
            | Op::InsertDynamic => self.arithmetic(op, operands, ty),
            Op::Wave(op) => self.wave(op, operands),
            Op::Derivative(kind) => self.map(operands, |x| self.derivative(kind, x[0])),
            Op::System(value) => self.system_value(value),
            Op::Stage(StageOp::NewRayQuery { flags, .. }) => self.new_query(flags),
            Op::Stage(StageOp::RayQuery { method, row }) => self.query(method, row, operands, ty),
            Op::StayInLoop => one(self.ir.bool(true)),
            Op::IsFullyMapped => one(self.ir.is_nonzero(self.scalar(operands[0]))),
            Op::Unassigned(_) => self.zeros(ty),
            Op::Barrier(_) | Op::BarrierWithFlags { .. } | Op::Printf(_) | Op::ReportUnassigned => {
                match op {
                    Op::Barrier(barrier) => self.fence(barrier.device_memory),
                    Op::Printf(format) => self.print(format, operands),
                    Op::ReportUnassigned => self.check_assigned(operands[0]),
                    _ => self.fence(true),
                }
                Components::new()
            }
            Op::DebugBreak => self.unsupported("'DebugBreak'"),
            Op::ReadClock | Op::SpecializationConstant(_) | Op::Inline(_) | Op::InlineInput(_) => {
                self.unsupported("this Vulkan operation")
            }
            _ => self.unsupported("this operation of another stage"),
        }
    }

    fn components(&self, value: Value) -> Components {
        match &self.function[value] {
            view::Instruction { kind: Kind::Constant(bits), ty, .. } => {
                bits.iter().map(|&bits| self.ir.constant(ty.scalar(), bits)).collect()
            }
            view::Instruction { kind: Kind::Undefined, ty, .. } => self.zeros(*ty),
            _ => self.values.borrow()[&value].clone(),
        }
    }

    fn scalar(&self, value: Value) -> llvm::Value {
        self.components(value)[0]
    }

    /// Works component by component. A scalar stands for each of the components that go with it.
    fn map(&self, operands: &[Value], apply: impl Fn(&[llvm::Value]) -> llvm::Value) -> Components {
        let operands: Vec<_> = operands.iter().map(|&operand| self.components(operand)).collect();
        let column = |at: usize| {
            operands.iter().map(|all| all[at.min(all.len() - 1)]).collect::<Components>()
        };
        (0..operands.iter().map(Components::len).max().unwrap_or(0))
            .map(|at| apply(&column(at)))
            .collect()
    }

    fn component_types(&self, ty: Type) -> Vec<llvm::Type> {
        let scalar = |at| if at < ty.components() { ty.scalar() } else { view::Scalar::I32 };
        (0..component_count(ty)).map(|at| self.ir.ty(scalar(at))).collect()
    }

    fn zeros(&self, ty: Type) -> Components {
        self.component_types(ty).into_iter().map(llvm::Type::zero).collect()
    }

    fn error(&self, message: String) {
        let span = self.function.values[self.current.get()].span;
        let span = if span == Span::NONE { self.shader.span } else { span };
        self.errors.borrow_mut().push(Diagnostic::error(span, message));
    }

    /// Reports the current instruction, and gives something to stand for its result.
    fn unsupported(&self, what: &str) -> Components {
        let place = match self.device {
            Device::Host(_) => "on the CPU",
            Device::Cuda { .. } => "in a CUDA kernel",
        };
        self.error(format!("{what} is not supported {place}"));
        self.zeros(self.function[self.current.get()].ty)
    }
}

fn one(value: llvm::Value) -> Components {
    Components::from_slice(&[value])
}
