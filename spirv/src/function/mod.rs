//! Writes one entry point: its blocks, and each instruction by way of the other modules here.

mod arithmetic;
mod arrays;
mod atomics;
mod built_ins;
mod conversions;
mod debug;
mod entry;
mod explicit;
mod handles;
mod inline;
mod math;
mod memory;
mod nvidia_meshes;
mod queries;
mod raw;
mod rays;
mod records;
mod signs;
mod stage_io;
mod stages;
pub(crate) mod subroutines;
mod system;
mod textures;
mod variables;
mod waves;
mod words;

use hlslc_codegen::structure::{Construct, Structured, structure};
use hlslc_codegen::view::{
    self, BlockId, Function, Kind, RecordId, Role, Terminator, Type, Value, VariableId,
};
use hlslc_frontend::Span;
use hlslc_frontend::layout::{ElementId, EntryLayout, TypeLayoutId};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{BranchHint, EntryPoint, LoopHint};
use hlslc_frontend::translation::Translation;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::{
    BuiltIn, Decoration, ExecutionMode, FunctionControl, GlslStd450Op as Glsl, LoopControl, Op,
    SelectionControl, StorageClass, Word,
};

use crate::builder::{Section, Words, concat};
use crate::module::{Input, Module, Ty, Val};

/// Writes the program's entry point at this position, and its patch-constant function.
pub(crate) fn write(module: &mut Module, index: usize) {
    let input = module.input;
    let functions = &input.source.functions;
    let patch_constants = functions.iter().find(|it| it.role == Role::PatchConstants(index));
    let mut stage = StageState::default();
    let patch_constants = patch_constants.map(|function| {
        let structured = prepare(function, input);
        Writer::new(module, &mut stage, index, &structured.function).body(&structured)
    });
    let structured = prepare(&functions[index], input);
    let mut writer = Writer::new(module, &mut stage, index, &structured.function);
    writer.begin_entry_point();
    let mut id = writer.body(&structured);
    if let Some(patch_constants) = patch_constants {
        id = writer.hull_phases(id, patch_constants);
    }
    writer.end_entry_point(id);
}

/// Structures a function, and has it choose by `switch` among descriptors that are not one array.
fn prepare(function: &Function, input: Input) -> Structured {
    let length = |id| {
        let resource = &input.layout.resources[id];
        resource.count().filter(|_| resource.is_bound_in_parts(input.vulkan))
    };
    let is_for_naga = input.vulkan.translation == Some(Translation::Wgsl);
    let simpler = is_for_naga.then(|| function.with_simple_switches());
    let function = simpler.as_ref().unwrap_or(function);
    structure(function.with_constant_indices(&length).as_ref().unwrap_or(function))
}

/// What the functions of one entry point share.
#[derive(Default)]
struct StageState {
    interface: IndexSet<Word, FxBuildHasher>,
    /// Each with its operands, and the instruction that declares it.
    modes: IndexMap<(ExecutionMode, Words), Op, FxBuildHasher>,
    variables: FxHashMap<ElementId, stage_io::StageVariable>,
    built_ins: FxHashMap<(BuiltIn, StorageClass), built_ins::BuiltInVariable>,
    records: FxHashMap<(StorageClass, TypeLayoutId), records::RecordVariable>,
}

struct Writer<'w, 'a> {
    m: &'w mut Module<'a>,
    stage: &'w mut StageState,
    function: &'w Function,
    entry: &'a EntryPoint,
    signatures: &'a EntryLayout,
    flavours: Vec<signs::Flavour>,
    /// A vector may have spare components here, which [`Writer::get`] cuts off.
    values: Vec<Option<Val>>,
    labels: Vec<Word>,
    locals: Section,
    code: Section,
    /// The current block's instructions that would give the same result again.
    repeatable: FxHashMap<Words, Word>,
    /// Where in `code` each phi names its value from each predecessor.
    phi_slots: Vec<(usize, (Value, BlockId))>,
    phi_operands: FxHashMap<(Value, BlockId), Word>,
    /// The status of each sparse read.
    statuses: FxHashMap<Value, Val>,
    /// Whether the instruction being written is `precise`.
    precise: bool,
    /// Whether an instruction has ended the invocation, and with it the block.
    has_ended_block: bool,
    variables: FxHashMap<VariableId, variables::Variable>,
    queries: FxHashMap<Value, Word>,
    argument_classes: FxHashMap<RecordId, StorageClass>,
    /// What `DispatchMesh` leaves for the end of the function to do.
    dispatch: Option<stages::Dispatch>,
    /// Whether the whole function is the critical section of rasterizer-ordered views.
    interlocked: bool,
    position: debug::Position,
    signature: Option<subroutines::Signature>,
}

impl<'w, 'a> Writer<'w, 'a> {
    fn new(
        m: &'w mut Module<'a>,
        stage: &'w mut StageState,
        index: usize,
        function: &'w Function,
    ) -> Self {
        let input = m.input;
        let mut writer = Writer {
            stage,
            function,
            entry: &input.program.entry_points[index],
            signatures: &input.layout.entry_points[index],
            flavours: signs::choose(function, input),
            values: vec![None; function.values.len()],
            labels: function.blocks.ids().map(|_| m.out.id()).collect(),
            m,
            locals: Section::default(),
            code: Section::default(),
            repeatable: FxHashMap::default(),
            phi_slots: Vec::new(),
            phi_operands: FxHashMap::default(),
            statuses: FxHashMap::default(),
            precise: false,
            has_ended_block: false,
            variables: FxHashMap::default(),
            queries: FxHashMap::default(),
            argument_classes: FxHashMap::default(),
            dispatch: None,
            interlocked: false,
            position: debug::Position::default(),
            signature: None,
        };
        writer.classify_arguments();
        writer
    }

    fn body(&mut self, structured: &Structured) -> Word {
        self.blocks(structured);
        let id = self.m.out.id();
        self.describe_definition(id);
        self.finish_function(id, self.labels[0])
    }

    fn blocks(&mut self, structured: &Structured) {
        for (id, block) in self.function.blocks.iter() {
            self.repeatable.clear();
            self.position = debug::Position::default();
            if id.index() > 0 {
                self.effect(Op::Label, &[self.labels[id.index()]]);
            }
            let fills = arrays::fills(self.m.input.source, self.function, block);
            for value in &block.instructions {
                match fills.get(value).filter(|_| !self.has_ended_block) {
                    Some(arrays::Fill::Deferred) => {}
                    Some(arrays::Fill::Whole(array, elements)) => self.fill(*array, elements),
                    None => self.instruction(*value),
                }
            }
            if !std::mem::take(&mut self.has_ended_block) {
                self.move_to(block.site);
                self.terminator(id, structured.constructs[id.index()]);
            }
        }
        for (position, edge) in &self.phi_slots {
            self.code.words[*position] = self.phi_operands[edge];
        }
    }

    /// Moves the code so far into a function of the module.
    fn finish_function(&mut self, id: Word, first_label: Word) -> Word {
        self.make_explicit();
        self.repeatable.clear();
        let (result, parameters) = match self.signature.take() {
            Some(signature) => (self.m.type_id(signature.result), signature.parameters),
            None => (self.m.out.ty(Op::TypeVoid, &[]), Vec::new()),
        };
        let types: Words = parameters.iter().map(|it| self.m.type_id(it.ty)).collect();
        let signature = self.m.out.ty(Op::TypeFunction, &concat(&[result], &types));
        let functions = &mut self.m.out.functions;
        functions.push(Op::Function, &[result, id, FunctionControl::NONE.bits(), signature]);
        for (ty, parameter) in types.into_iter().zip(parameters) {
            functions.push(Op::FunctionParameter, &[ty, parameter.id]);
        }
        functions.push(Op::Label, &[first_label]);
        functions.append(&std::mem::take(&mut self.locals));
        functions.append(&std::mem::take(&mut self.code));
        functions.push(Op::FunctionEnd, &[]);
        id
    }

    fn instruction(&mut self, value: Value) {
        let instruction = &self.function[value];
        if instruction.span != Span::NONE {
            self.m.span = instruction.span;
        }
        self.precise = instruction.precise;
        match instruction.kind {
            Kind::Phi(_) => {}
            _ if self.has_ended_block => {}
            Kind::Describe(piece, value) => return self.describe(piece, value, instruction.site),
            _ => self.move_to(instruction.site),
        }
        let earlier_ids = self.m.out.last_id();
        let ty = self.type_of(value);
        let result = match &instruction.kind {
            Kind::Constant(_) | Kind::Undefined | Kind::Describe(..) => None,
            _ if self.splatted(value).is_some() => None,
            Kind::Phi(incoming) => Some(self.phi(value, incoming)),
            Kind::Op(op, operands) => self.operation(*op, operands, ty),
            Kind::Load(place) => Some(self.load(place, ty)),
            Kind::Store(place, stored) => self.store(place, *stored),
            Kind::Status(_) => Some(self.m.exact_constant(Ty::UINT, &[1])),
            Kind::Address(place, pointee) => Some(self.address(place, *pointee)),
            Kind::Atomic { op, place, value, comparand } => {
                Some(self.atomic(*op, place, *value, *comparand))
            }
            Kind::Texture(call) => Some(self.texture(call, value)),
            Kind::Resource(op, handle, operands) => self.resource(*op, *handle, operands, ty),
        };
        if let Some(result) = result
            && result.id > earlier_ids
            && self.m.is_relaxed(instruction.ty)
        {
            self.m.out.flag(result.id, Decoration::RelaxedPrecision);
        }
        self.values[value.index()] = result;
    }

    fn operation(&mut self, op: view::Op, operands: &[Value], ty: Ty) -> Option<Val> {
        use view::Op::*;
        Some(match op {
            Binary(op) => self.binary(op, operands[0], operands[1], ty),
            Compare(comparison) => self.compare(comparison, operands[0], operands[1], ty),
            Convert(conversion) => self.conversion(conversion, operands[0], ty),
            FNegate => self.apply(Op::FNegate, ty, operands),
            Select => self.select(operands[0], operands[1], operands[2], ty),
            Construct | Extract(_) | Insert(_) | Shuffle(_) | ExtractDynamic | InsertDynamic => {
                self.composite(op, operands, ty)
            }
            Math(op) => self.math(op, operands, ty),
            Geometric(op) => self.geometric(op, operands, ty),
            Packed(_) => unreachable!("lowering expands packed operations for Vulkan"),
            Wave(op) => self.wave(op, operands, ty),
            Derivative(which) => self.derivative(Some(which), operands[0], ty),
            LoadInput { element, row } => {
                self.load_input(element, row, operands.first().copied(), ty)
            }
            Evaluate { element, row, how } => self.evaluate(element, row, how, operands, ty),
            StoreOutput { element, row } => return self.store_output(element, row, operands),
            SpecializationConstant(global) => self.m.specialization_constant(global),
            Call(_) | Parameter(_) | SetResult => return self.subroutine_operation(op, operands),
            Stage(op) => return self.stage_operation(op, operands, ty),
            Inline(id) | InlineInput(id) => return self.inline(id, operands),
            _ => return self.system(op, operands, ty),
        })
    }

    fn phi(&mut self, phi: Value, incoming: &[(BlockId, Value)]) -> Val {
        let pairs = incoming.iter().flat_map(|(from, _)| [0, self.labels[from.index()]]);
        let result = self.op(Op::Phi, self.type_of(phi), &pairs.collect::<Words>());
        let first = self.code.words.len() - 2 * incoming.len();
        let slots = (first..).step_by(2).zip(incoming);
        self.phi_slots.extend(slots.map(|(position, &(from, _))| (position, (phi, from))));
        result
    }

    /// Computes, at the end of a block, what it passes to its successors' phis.
    fn supply_phis(&mut self, block: BlockId) {
        let function = self.function;
        for successor in function.blocks[block].terminator.successors() {
            for &phi in &function.blocks[successor].instructions {
                let Kind::Phi(incoming) = &function[phi].kind else { break };
                for &(_, value) in incoming.iter().filter(|(from, _)| *from == block) {
                    let id = self.get_as(value, self.type_of(phi));
                    self.phi_operands.insert((phi, block), id);
                }
            }
        }
    }

    fn terminator(&mut self, id: BlockId, construct: Option<Construct>) {
        let block = &self.function.blocks[id];
        self.supply_phis(id);
        let operand = block.terminator.operand().map(|operand| self.get(operand));
        let label = |target: BlockId| self.labels[target.index()];
        let (op, operands, hint) = match (&block.terminator, operand) {
            (&Terminator::Jump(target), _) => (Op::Branch, vec![label(target)], None),
            (&Terminator::Branch { then, otherwise, hint, .. }, Some(condition)) => {
                (Op::BranchConditional, vec![condition.id, label(then), label(otherwise)], hint)
            }
            (Terminator::Switch { cases, default, hint, .. }, Some(selector)) => {
                let mut operands = vec![selector.id, label(*default)];
                for &(value, target) in cases {
                    operands.extend(selector.ty.literal(value).into_iter().chain([label(target)]));
                }
                (Op::Switch, operands, *hint)
            }
            (Terminator::Return, _) => (Op::Return, Vec::new(), None),
            _ => (Op::Unreachable, Vec::new(), None),
        };
        match construct {
            Some(Construct::Selection { merge }) => {
                let control = match hint {
                    Some(BranchHint::Branch) => SelectionControl::DONT_FLATTEN,
                    Some(BranchHint::Flatten) => SelectionControl::FLATTEN,
                    None => SelectionControl::NONE,
                };
                self.effect(Op::SelectionMerge, &[label(merge), control.bits()]);
            }
            Some(Construct::Loop { merge, latch }) => {
                let control = match block.loop_hint {
                    Some(LoopHint::Unroll(_)) => LoopControl::UNROLL,
                    Some(LoopHint::Loop) => LoopControl::DONT_UNROLL,
                    None => LoopControl::NONE,
                };
                self.effect(Op::LoopMerge, &[label(merge), label(latch), control.bits()]);
            }
            None if op == Op::Return && self.return_result() => return,
            None if op == Op::Return && self.interlocked => {
                self.effect(Op::EndInvocationInterlockEXT, &[]);
            }
            None if op == Op::Return
                && self.entry.stage == Stage::Amplification
                && !self.m.uses_nvidia_meshes() =>
            {
                return self.dispatch_mesh();
            }
            None => {}
        }
        self.effect(op, &operands);
    }

    fn type_of(&self, value: Value) -> Ty {
        let signs::Flavour { signed, opaque } = self.flavours[value.index()];
        Ty { opaque, ..self.m.lower(self.function[value].ty, signed) }
    }

    /// The scalar that a vector repeats. Such a vector is built where it is used, if at all.
    fn splatted(&self, value: Value) -> Option<Value> {
        let Kind::Op(view::Op::Construct, parts) = &self.function[value].kind else { return None };
        let is_scalar = matches!(self.function[parts[0]].ty, Type::Scalar(_));
        (is_scalar && parts.iter().all(|&part| part == parts[0])).then_some(parts[0])
    }

    /// A value with whichever sign it has.
    fn get(&mut self, value: Value) -> Val {
        let wide = self.get_wide(value, self.flavours[value.index()].signed);
        self.narrow(wide, self.function[value].ty.components())
    }

    /// A value as exactly this type, which may differ from its own in sign.
    fn get_as(&mut self, value: Value, ty: Ty) -> Word {
        if ty.opaque.is_some() && self.values[value.index()].is_none() {
            return self.m.exact_constant(ty, &[]).id;
        }
        let wide = self.get_wide(value, ty.signed);
        let narrowed = self.narrow(wide, self.function[value].ty.components());
        self.reinterpret(narrowed, narrowed.ty.made_of(ty)).id
    }

    /// A value, perhaps with spare components. A constant takes the sign that is asked for.
    fn get_wide(&mut self, value: Value, signed: bool) -> Val {
        let instruction = &self.function[value];
        match (&instruction.kind, self.splatted(value)) {
            (Kind::Constant(bits), _) => self.m.constant(instruction.ty, signed, bits),
            (Kind::Undefined, _) => self.m.undefined(self.m.lower(instruction.ty, signed)),
            (_, Some(scalar)) => {
                let ty = self.m.lower(instruction.ty, signed);
                let id = self.get_as(scalar, ty);
                self.spread(Val { id, ty: ty.part() }, ty.components())
            }
            _ => self.values[value.index()].expect("a definition comes before its uses"),
        }
    }

    fn ids(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.get(value).id).collect()
    }

    fn ids_as(&mut self, values: &[Value], ty: Ty) -> Words {
        values.iter().map(|&value| self.get_as(value, ty)).collect()
    }

    fn effect(&mut self, op: Op, operands: &[Word]) {
        self.code.push(op, operands);
    }

    fn raw_op(&mut self, op: Op, type_id: Word, operands: &[Word]) -> Word {
        let id = self.m.out.id();
        self.code.push_parts(op, &[type_id, id], operands);
        id
    }

    fn op(&mut self, op: Op, ty: Ty, operands: &[Word]) -> Val {
        use Op::*;
        let type_id = self.m.type_id(ty);
        let id = self.raw_op(op, type_id, operands);
        let is_product = matches!(
            op,
            Dot | VectorTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix
        );
        if self.precise && (is_product || matches!(op, FAdd | FSub | FMul | FDiv | FRem | FNegate))
        {
            self.m.out.decorate(id, Decoration::NoContraction, &[]);
            self.m.translate_precision();
        }
        Val { id, ty }
    }

    /// Like [`Writer::raw_op`], but reuses the same instruction from earlier in the block.
    fn raw_pure(&mut self, op: Op, type_id: Word, operands: &[Word]) -> Word {
        let key = concat(&[op as Word, type_id], operands);
        self.repeatable.get(&key).copied().unwrap_or_else(|| {
            let id = self.raw_op(op, type_id, operands);
            self.repeatable.insert(key, id);
            id
        })
    }

    fn pure(&mut self, op: Op, ty: Ty, operands: &[Word]) -> Val {
        let type_id = self.m.type_id(ty);
        Val { id: self.raw_pure(op, type_id, operands), ty }
    }

    /// An instruction whose integer operands may have either sign.
    fn apply(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Val {
        let operands = self.ids(operands);
        self.op(op, ty, &operands)
    }

    fn glsl(&mut self, op: Glsl, ty: Ty, operands: &[Word]) -> Val {
        let set = self.m.out.import("GLSL.std.450");
        self.op(Op::ExtInst, ty, &concat(&[set, op as Word], operands))
    }

    /// A pointer into a variable, or the variable itself if there are no indices.
    fn chain(&mut self, base: Word, class: StorageClass, pointee: Word, indices: &[Word]) -> Word {
        if indices.is_empty() {
            return base;
        }
        let pointer = self.m.out.pointer(class, pointee);
        self.raw_pure(Op::AccessChain, pointer, &concat(&[base], indices))
    }

    /// Lists a global variable in the entry point's interface, as far as this version wants.
    fn mention(&mut self, variable: Word, class: StorageClass) {
        if self.m.version() >= 4 || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.stage.interface.insert(variable);
        }
    }

    /// A stand-in for the result of something that has been reported.
    fn unsupported(&mut self, what: &str, ty: Ty) -> Val {
        self.m.unsupported(what);
        self.m.undefined(ty)
    }
}
