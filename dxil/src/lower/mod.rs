//! Translates the optimised IR into scalar instructions and `dx.op` calls.

mod arithmetic;
mod buffers;
mod stage;
mod textures;
mod variables;
mod waves;

use hlslc_codegen::view::{self, Kind, Place, Terminator};
use hlslc_frontend::layout::{Layout, ResourceId};
use hlslc_frontend::options::{ShaderModel, Stage};
use hlslc_frontend::program::{BranchHint, EntryPoint, LoopHint};
use hlslc_frontend::{Diagnostics, Options, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::builder::Builder;
use crate::ir::{BlockId, Body, Hint, Instruction, Module, Opcode, Operands, TypeId, Value};

/// The scalars that one value has become.
type Components = SmallVec<[Value; 4]>;

/// The byte offsets at which each constant buffer is read, before any dynamic index.
pub type ConstantsRead = FxHashSet<(ResourceId, u32)>;

/// What one entry point is lowered from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub module: &'a view::Module,
    /// Its position among the program's entry points.
    pub index: usize,
    pub entry: &'a EntryPoint,
    /// Where errors go that have no better place.
    pub span: Span,
    pub layout: &'a Layout,
    pub options: &'a Options,
}

pub fn lower(
    module: &mut Module,
    source: Source,
    diagnostics: &mut Diagnostics,
) -> (Body, ConstantsRead) {
    let function = &source.module.functions[source.index];
    let graph = function.graph();
    let mut lowerer = Lowerer {
        b: Builder::new(module, &graph, function.blocks.len()),
        source,
        function,
        diagnostics,
        span: source.span,
        values: vec![Components::new(); function.values.len()],
        variables: FxHashMap::default(),
        stay_in_loop: None,
        discarded: None,
        constants_read: ConstantsRead::default(),
        counters: FxHashMap::default(),
        reported: FxHashSet::default(),
    };
    lowerer.track_discards();
    let mut loop_phis = Vec::new();
    for &block in graph.order() {
        lowerer.block(view::BlockId::new(block), &mut loop_phis);
    }
    for phi in loop_phis {
        lowerer.complete_phi(phi);
    }
    (lowerer.b.finish(), lowerer.constants_read)
}

struct Lowerer<'a> {
    b: Builder<'a>,
    source: Source<'a>,
    function: &'a view::Function,
    diagnostics: &'a mut Diagnostics,
    /// The position of the instruction being lowered.
    span: Span,
    values: Vec<Components>,
    variables: FxHashMap<view::VariableId, variables::Storage>,
    stay_in_loop: Option<Value>,
    /// Where a pixel shader notes that it has discarded, if it must answer `IsHelperLane` itself.
    discarded: Option<Value>,
    constants_read: ConstantsRead,
    /// The way that each counter has been moved.
    counters: FxHashMap<ResourceId, view::ResourceOp>,
    /// Inlining and unrolling repeat a mistake; it is reported once.
    reported: FxHashSet<Span>,
}

fn scalar_type(scalar: view::Scalar) -> TypeId {
    match scalar {
        view::Scalar::F16 => TypeId::F16,
        view::Scalar::F32 => TypeId::F32,
        view::Scalar::F64 => TypeId::F64,
        _ => TypeId::int(scalar.bits()),
    }
}

/// The type of each component; `void` if there are none.
fn component_type(ty: view::Type) -> TypeId {
    if ty == view::Type::Void { TypeId::VOID } else { scalar_type(ty.scalar()) }
}

fn label(block: view::BlockId) -> Value {
    Value::Block(BlockId::new(block.index()))
}

impl Lowerer<'_> {
    fn block(&mut self, id: view::BlockId, loop_phis: &mut Vec<view::Value>) {
        let (function, graph) = (self.function, self.b.graph);
        self.b.block = BlockId::new(id.index());
        let predecessors = graph.predecessors(id.index());
        let is_loop_header = predecessors.iter().any(|&from| graph.is_back_edge(from, id.index()));
        for &value in &function.blocks[id].instructions {
            let instruction = &function[value];
            self.b.precise = instruction.precise;
            self.span =
                Some(instruction.span).filter(|&s| s != Span::NONE).unwrap_or(self.source.span);
            self.values[value.index()] = match &instruction.kind {
                Kind::Phi(_) if is_loop_header => {
                    loop_phis.push(value);
                    let phi = Instruction::new(Opcode::Phi, component_type(instruction.ty), &[]);
                    let components = 0..instruction.ty.components();
                    components.map(|_| Value::Instruction(self.b.append(phi.clone()))).collect()
                }
                kind => self.instruction(kind, instruction.ty),
            };
        }
        self.terminator(id);
    }

    fn instruction(&mut self, kind: &Kind, ty: view::Type) -> Components {
        match kind {
            Kind::Constant(bits) => {
                bits.iter().map(|&bits| self.b.scalar(component_type(ty), bits)).collect()
            }
            Kind::Undefined => {
                SmallVec::from_elem(self.b.undef(component_type(ty)), ty.components())
            }
            Kind::Phi(incoming) => (0..ty.components())
                .map(|component| {
                    let operands = self.phi_operands(incoming, component);
                    self.b.op(Opcode::Phi, component_type(ty), &operands)
                })
                .collect(),
            Kind::Op(op, operands) => self.operation(*op, operands, ty),
            Kind::Load(place) => match **place {
                Place::Variable { variable, index, component } => {
                    self.load_variable(variable, index, component, ty)
                }
                _ => self.load_buffer(place, ty),
            },
            Kind::Store(place, value) => {
                match **place {
                    Place::Variable { variable, index, component } => {
                        self.store_variable(variable, index, component, *value);
                    }
                    Place::Texel { handle, coordinate, sample } => {
                        self.store_texel(handle, coordinate, sample, *value);
                    }
                    _ => self.store_buffer(place, *value),
                }
                Components::new()
            }
            Kind::Address(..) => unreachable!("only Vulkan has inline SPIR-V"),
            Kind::Status(place) => [self.buffer_status(place)][..].into(),
            Kind::Atomic { op, place, value, comparand } => {
                [self.atomic(*op, place, *value, *comparand)][..].into()
            }
            Kind::Texture(call) => self.texture_call(call, ty),
            Kind::Resource(op, handle, operands) => self.resource_op(*op, *handle, operands, ty),
        }
    }

    fn phi_operands(
        &mut self,
        incoming: &[(view::BlockId, view::Value)],
        component: usize,
    ) -> Operands {
        let pair = |&(block, value)| [self.maybe_undefined(value)[component], label(block)];
        incoming.iter().flat_map(pair).collect()
    }

    fn complete_phi(&mut self, phi: view::Value) {
        let Kind::Phi(incoming) = &self.function[phi].kind else { return };
        for (component, value) in self.values[phi.index()].clone().into_iter().enumerate() {
            if let Value::Instruction(id) = value {
                self.b.body.instructions[id].operands = self.phi_operands(incoming, component);
            }
        }
    }

    fn terminator(&mut self, id: view::BlockId) {
        let blocks = &self.function.blocks;
        let terminator = &blocks[id].terminator;
        let (opcode, operands, hint): (_, Operands, _) = match terminator {
            Terminator::Jump(target) => (Opcode::Branch, [label(*target)][..].into(), None),
            Terminator::Branch { condition, then, otherwise, hint } => {
                let operands = [self.scalar(*condition), label(*then), label(*otherwise)];
                (Opcode::Branch, operands[..].into(), *hint)
            }
            Terminator::Switch { selector, cases, default, hint } => {
                let selector = self.scalar(*selector);
                let mut operands = Operands::from_slice(&[selector, label(*default)]);
                for &(case, target) in cases {
                    operands.extend([self.b.scalar(self.b.ty(selector), case), label(target)]);
                }
                (Opcode::Switch, operands, *hint)
            }
            // DXIL has no `unreachable`.
            Terminator::Return | Terminator::Unreachable => (Opcode::Return, Operands::new(), None),
        };
        let repeats_rolled_loop = terminator.successors().iter().any(|&target| {
            self.b.graph.is_back_edge(id.index(), target.index())
                && blocks[target].loop_hint == Some(LoopHint::Loop)
        });
        self.b.body.blocks[self.b.block].hint = match hint {
            _ if repeats_rolled_loop => Some(Hint::DontUnroll),
            Some(BranchHint::Branch) => Some(Hint::Branch),
            Some(BranchHint::Flatten) => Some(Hint::Flatten),
            None => None,
        };
        // Not simplified: the graph must keep its edges until every phi is complete.
        self.b.append(Instruction::new(opcode, TypeId::VOID, &operands));
    }

    fn maybe_undefined(&mut self, value: view::Value) -> Components {
        let instruction = &self.function[value];
        match instruction.kind {
            Kind::Constant(_) | Kind::Undefined => {
                self.instruction(&instruction.kind, instruction.ty)
            }
            _ => self.values[value.index()].clone(),
        }
    }

    fn components(&mut self, value: view::Value) -> Components {
        self.maybe_undefined(value).into_iter().map(|value| self.b.defined(value)).collect()
    }

    fn scalar(&mut self, value: view::Value) -> Value {
        self.components(value)[0]
    }

    /// A value's components, then `undef`s of type `ty` up to `count` in all.
    fn padded(&mut self, value: Option<view::Value>, count: usize, ty: TypeId) -> Components {
        let mut components = value.map(|value| self.components(value)).unwrap_or_default();
        for component in &mut components {
            *component = self.b.resize(*component, ty);
        }
        components.resize(count, self.b.undef(ty));
        components
    }

    /// Applies `each` to the operands' first components, then their second, and so on. A scalar
    /// operand is repeated.
    fn map(
        &mut self,
        operands: &[view::Value],
        mut each: impl FnMut(&mut Self, &[Value]) -> Value,
    ) -> Components {
        let operands: SmallVec<[_; 3]> = operands.iter().map(|&v| self.components(v)).collect();
        let count = operands.iter().map(Components::len).max().unwrap_or(0);
        (0..count)
            .map(|index| {
                let scalars: Components = operands.iter().map(|c| c[index % c.len()]).collect();
                each(self, &scalars)
            })
            .collect()
    }

    /// The first `count` fields of a struct that an operation returns.
    fn unpack(&mut self, aggregate: Value, count: usize) -> Components {
        (0..count).map(|index| self.b.extract(aggregate, index)).collect()
    }

    fn handle(&mut self, handle: view::Handle) -> Value {
        let view::Handle { resource, index, non_uniform } = handle;
        let index = index.map(|index| self.scalar(index));
        let declared = self.resource(handle);
        if let Some((index, count)) =
            index.and_then(|index| self.b.bits(index)).zip(declared.count())
            && index >= count.into()
        {
            let name = &declared.name;
            self.error(format!("index {index} is out of bounds of '{name}', which has {count}"));
        }
        let ty = self.b.module.types.handle();
        self.b.op(Opcode::Handle { resource, non_uniform }, ty, index.as_slice())
    }

    fn stage(&self) -> Stage {
        self.source.entry.stage
    }

    fn has_model(&self, minor: u8) -> bool {
        self.source.options.shader_model >= ShaderModel(minor)
    }

    fn error(&mut self, message: impl Into<String>) {
        if self.reported.insert(self.span) {
            self.diagnostics.error(self.span, message);
        }
    }

    fn require_model(&mut self, minor: u8, what: &str) {
        if !self.has_model(minor) {
            self.error(format!("{what} needs shader model 6.{minor} or later"));
        }
    }

    fn require_stage(&mut self, stage: Stage, what: &str) {
        if self.stage() != stage {
            let (needed, actual) = (stage.name(), self.stage().name());
            self.error(format!("{what} needs a {needed} shader, but this is a {actual} shader"));
        }
    }

    /// Reports something that DXIL cannot express, and gives a value to go on with.
    fn reject(&mut self, what: &str, ty: view::Type) -> Components {
        self.error(format!("{what} is not available in DXIL"));
        self.instruction(&Kind::Undefined, ty)
    }
}
