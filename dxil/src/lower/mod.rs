//! Translates the optimised IR into scalar instructions and `dx.op` calls.

mod arithmetic;
mod buffers;
mod hit_objects;
mod nodes;
mod pipeline;
mod records;
mod rules;
mod stage;
mod textures;
mod variables;
mod waves;

use hlslc_codegen::view::{self, Kind, Place, Role, Terminator};
use hlslc_frontend::layout::{Layout, ResourceId};
use hlslc_frontend::options::{ShaderModel, Stage};
use hlslc_frontend::program::{BranchHint, EntryPoint, LoopHint};
use hlslc_frontend::{Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Input;
use crate::builder::Builder;
use crate::ir::{
    BlockId, Body, Effect, Hint, Instruction, Module, Opcode, Operands, TypeId, Value,
};
use crate::linkage::{Linkage, Prototype};
use rules::Origins;

/// The scalars that one value has become.
type Components = SmallVec<[Value; 4]>;

/// The byte offsets at which each constant buffer is read, before any dynamic index.
pub type ConstantsRead = std::collections::BTreeSet<(ResourceId, u32)>;

/// Lowers and optimises each function of the module.
pub fn lower(
    module: &mut Module,
    input: Input,
    layout: &Layout,
    linkage: &Linkage,
    diagnostics: &mut Diagnostics,
) -> (Vec<Body>, ConstantsRead) {
    let program = input.program;
    let mut shared = Shared {
        indexed_variables: indexed_variables(input.optimized, layout),
        ..Shared::default()
    };
    let mut bodies = Vec::new();
    for (function, prototype) in input.optimized.functions.iter().zip(&linkage.defined) {
        let (entry, declaration) = match function.role {
            Role::EntryPoint(index) | Role::PatchConstants(index) => {
                (Some(index), program.entry_points[index].function)
            }
            Role::Export(declaration) => (None, declaration),
        };
        let span = program.functions[declaration].span;
        let source = Source { input, layout, linkage, prototype, entry, span };
        let (body, origins) = lower_function(module, source, function, &mut shared, diagnostics);
        let mut body = crate::optimize::optimize(module, body);
        if !input.optimized.debug.pieces.is_empty() {
            crate::debug::set_aside(&mut body);
        }
        if !diagnostics.has_errors() {
            source.check_rules(&body, &origins, diagnostics);
        }
        bodies.push(body);
    }
    (bodies, shared.constants_read)
}

fn indexed_variables(module: &view::Module, layout: &Layout) -> FxHashSet<Span> {
    let mut spans = FxHashSet::default();
    let has_parts = layout.resources.values().any(|resource| !resource.parts.is_empty());
    for function in module.functions.iter().filter(|_| has_parts) {
        let handles = function.instructions().flat_map(|(_, it)| it.kind.handles());
        let varying =
            handles.filter(|it| it.index.is_some_and(|index| function.constant(index).is_none()));
        spans.extend(varying.map(|handle| layout.resources[handle.resource].span));
    }
    spans
}

/// What one function is lowered from.
#[derive(Clone, Copy)]
struct Source<'a> {
    input: Input<'a>,
    layout: &'a Layout,
    linkage: &'a Linkage,
    prototype: &'a Prototype,
    /// The position of the entry point that it belongs to, if any.
    entry: Option<usize>,
    /// Where errors go that have no better place.
    span: Span,
}

impl<'a> Source<'a> {
    fn entry(self) -> Option<&'a EntryPoint> {
        self.entry.map(|index| &self.input.program.entry_points[index])
    }
}

/// What outlives the lowering of one function.
#[derive(Default)]
struct Shared {
    variables: FxHashMap<view::VariableId, variables::Storage>,
    constants_read: ConstantsRead,
    /// Where the variables are declared whose resources cannot be split, since an index varies.
    indexed_variables: FxHashSet<Span>,
    /// The way that each counter has been moved.
    counters: FxHashMap<ResourceId, view::ResourceOp>,
    /// Inlining and unrolling repeat a mistake; it is reported once.
    reported: FxHashSet<Span>,
}

fn lower_function(
    module: &mut Module,
    source: Source,
    function: &view::Function,
    shared: &mut Shared,
    diagnostics: &mut Diagnostics,
) -> (Body, Origins) {
    let graph = function.graph();
    let signature = module.types.inner(module.functions[source.prototype.id].pointer);
    let parameters = module.types[signature].parts().skip(1).collect();
    let mut lowerer = Lowerer {
        b: Builder::new(module, &graph, function.blocks.len()),
        source,
        function,
        shared,
        diagnostics,
        span: source.span,
        values: vec![Components::new(); function.values.len()],
        records: FxHashMap::default(),
        node_ports: FxHashMap::default(),
        hit_objects: FxHashSet::default(),
        parameters: Vec::new(),
        result: None,
        stay_in_loop: None,
        discarded: None,
        origins: Origins::default(),
    };
    lowerer.b.body.parameters = parameters;
    lowerer.find_hit_objects();
    lowerer.receive_parameters();
    lowerer.track_discards();
    let mut loop_phis = Vec::new();
    for &block in graph.order() {
        lowerer.block(view::BlockId::new(block), &mut loop_phis);
    }
    for phi in loop_phis {
        lowerer.complete_phi(phi);
    }
    (lowerer.b.finish(), lowerer.origins)
}

struct Lowerer<'a> {
    b: Builder<'a>,
    source: Source<'a>,
    function: &'a view::Function,
    shared: &'a mut Shared,
    diagnostics: &'a mut Diagnostics,
    /// The position of the instruction being lowered.
    span: Span,
    values: Vec<Components>,
    /// The addresses of the records so far, of the parameters and of the result.
    records: FxHashMap<view::RecordId, Value>,
    parameters: Vec<Value>,
    result: Option<Value>,
    /// The port that each node handle derives from.
    node_ports: FxHashMap<Value, u32>,
    hit_objects: FxHashSet<view::Value>,
    stay_in_loop: Option<Value>,
    /// Where a pixel shader notes that it has discarded, if it must answer `IsHelperLane` itself.
    discarded: Option<Value>,
    origins: Origins,
}

/// The type of each component; `void` if there are none.
fn component_type(ty: view::Type) -> TypeId {
    match ty {
        view::Type::Void => TypeId::VOID,
        _ => TypeId::scalar(ty.scalar().is_float(), ty.scalar().bits()),
    }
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
            self.b.site = instruction.site;
            self.span =
                Some(instruction.span).filter(|&s| s != Span::NONE).unwrap_or(self.source.span);
            let first_new = self.b.body.instructions.len();
            self.values[value.index()] = match &instruction.kind {
                Kind::Phi(_) if is_loop_header => {
                    loop_phis.push(value);
                    let phi = Instruction::new(Opcode::Phi, self.lowered_type(value), &[]);
                    let components = 0..instruction.ty.components();
                    components.map(|_| Value::Instruction(self.b.append(phi.clone()))).collect()
                }
                Kind::Phi(incoming) => (0..instruction.ty.components())
                    .map(|component| {
                        let (ty, operands) =
                            (self.lowered_type(value), self.phi_operands(incoming, component));
                        self.b.op(Opcode::Phi, ty, &operands)
                    })
                    .collect(),
                Kind::Store(_, stored) if self.hit_objects.contains(stored) => self.reject(
                    "a hit object that is kept in an array with a varying index",
                    instruction.ty,
                ),
                kind => self.instruction(kind, instruction.ty),
            };
            for op in
                self.b.body.instructions.values().skip(first_new).filter_map(Instruction::dx_op)
            {
                self.origins.entry(op).or_insert(self.span);
            }
        }
        self.b.site = function.blocks[id].site;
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
            Kind::Phi(_) => unreachable!("a block lowers its own phis"),
            Kind::Op(op, operands) => self.operation(*op, operands, ty),
            Kind::Load(place) => match **place {
                Place::Variable { variable, index, component } => {
                    self.load_variable(variable, index, component, ty)
                }
                Place::Record { record, element, ref offset } => {
                    self.load_record(record, element, offset, ty)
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
                    Place::Record { record, element, ref offset } => {
                        self.store_record(record, element, offset, *value)
                    }
                    _ => self.store_buffer(place, *value),
                }
                Components::new()
            }
            Kind::Address(..) => unreachable!("only Vulkan has inline SPIR-V"),
            Kind::Describe(piece, value) => {
                self.describe(*piece, *value);
                Components::new()
            }
            Kind::Status(place) => [self.buffer_status(place)][..].into(),
            Kind::Atomic { op, place, value, comparand } => {
                [self.atomic(*op, place, *value, *comparand)][..].into()
            }
            Kind::Texture(call) => self.texture_call(call, ty),
            Kind::Resource(op, handle, operands) => self.resource_op(*op, *handle, operands, ty),
        }
    }

    fn describe(&mut self, piece: view::PieceId, value: Option<view::Value>) {
        if self.has_ended() {
            return;
        }
        let describe = |component, operands: &[Value]| {
            Instruction::new(Opcode::Describe { piece, component }, TypeId::VOID, operands)
        };
        let Some(value) = value else {
            self.b.append(describe(None, &[]));
            return;
        };
        for (component, scalar) in (0..).zip(self.maybe_undefined(value)) {
            let is_defined = !self.b.module.constants.is_undef(scalar);
            self.b.append(describe(Some(component), is_defined.then_some(scalar).as_slice()));
        }
    }

    fn phi_operands(
        &mut self,
        incoming: &[(view::BlockId, view::Value)],
        component: usize,
    ) -> Operands {
        let pair = |&(block, value)| [self.maybe_undefined(value)[component], label(block)];
        let mut operands: Operands = incoming.iter().flat_map(pair).collect();
        // An undefined hit object has come as an undefined number.
        if incoming.iter().any(|(_, value)| self.hit_objects.contains(value)) {
            let ty = self.hit_object_type();
            for operand in operands.iter_mut().step_by(2) {
                if self.b.ty(*operand) != ty {
                    *operand = self.b.undef(ty);
                }
            }
        }
        operands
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
            _ if self.has_ended() => (Opcode::Unreachable, Operands::new(), None),
            // DXIL allows `unreachable` nowhere else.
            Terminator::Return | Terminator::Unreachable => {
                (Opcode::Return, self.returned_value().into_iter().collect(), None)
            }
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

    /// Whether the last instruction is one that does not return.
    fn has_ended(&self) -> bool {
        let last = self.b.body.terminator(self.b.block).and_then(Instruction::dx_op);
        last.is_some_and(|op| op.effect() == Effect::Ends)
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

    /// The components of all the operands, end to end.
    fn flattened(&mut self, operands: &[view::Value]) -> Components {
        operands.iter().flat_map(|&operand| self.components(operand)).collect()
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
        let view::Handle { mut resource, index, non_uniform } = handle;
        let mut index = index.map(|index| self.scalar(index));
        let declared = self.resource(handle);
        let is_whole = self.shared.indexed_variables.contains(&declared.span);
        let parts = if is_whole { &[][..] } else { &declared.parts };
        if let Some((known, count)) =
            index.and_then(|index| self.b.bits(index)).zip(declared.count())
        {
            if known >= count.into() {
                let name = &declared.name;
                self.error(format!(
                    "index {known} is out of bounds of '{name}', which has {count}"
                ));
            } else if let Some(run) = count.checked_div(parts.len() as u32) {
                resource = parts[(known as u32 / run) as usize];
                index = Some(self.b.i32(known as u32 % run));
            }
        } else if let (None, &[only]) = (index, parts) {
            resource = only;
        }
        let ty = self.b.module.types.handle();
        self.b.op(Opcode::Handle { resource, non_uniform }, ty, index.as_slice())
    }

    fn stage(&self) -> Stage {
        self.source.entry().map_or(Stage::Library, |entry| entry.stage)
    }

    fn thread_group(&self) -> Option<[u32; 3]> {
        self.source.entry()?.thread_group
    }

    fn has_model(&self, minor: u8) -> bool {
        self.source.input.options.shader_model >= ShaderModel(minor)
    }

    fn error(&mut self, message: impl Into<String>) {
        if self.shared.reported.insert(self.span) {
            self.diagnostics.error(self.span, message);
        }
    }

    fn require_model(&mut self, minor: u8, what: &str) {
        if !self.has_model(minor) {
            self.error(format!("{what} needs shader model 6.{minor} or later"));
        }
    }

    fn require_stage(&mut self, stage: Stage, what: &str) {
        if ![stage, Stage::Library].contains(&self.stage()) {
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
