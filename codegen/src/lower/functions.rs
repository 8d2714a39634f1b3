//! Function bodies. One is lowered once for each way in which its arguments are passed.

use std::rc::Rc;

use hlslc_frontend::layout::{ResourceId, Slot};
use hlslc_frontend::program::{Function, FunctionId, LocalId, Modifiers, Stmt, Type, TypeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lowerer;
use super::memory::{Memory, Storage};
use super::places::{Place, PlaceKind};
use super::stage_io::MeshOutput;
use super::statements::Scope;
use crate::llvm::{self, Block, Linkage, Value};

/// The most scalars that a function's expressions may have once everything is inlined into it.
const LARGEST_FUNCTION: u64 = 1 << 22;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Passing {
    Value,
    Reference(Storage),
    /// Part of a uniform that holds only resources, as the index of that part.
    Resources(Rc<[ResourceId]>),
    /// A whole array of a mesh shader's outputs. The value means nothing.
    MeshOutput(Rc<[Slot]>),
}

/// A function, and how `this` and each parameter are passed.
pub type InstanceKey = (FunctionId, SmallVec<[Passing; 4]>);

#[derive(Clone, Copy)]
pub struct Instance {
    pub function: Value,
    size: u64,
    wave_operations: u32,
}

#[derive(Default)]
pub struct Frame {
    pub locals: FxHashMap<LocalId, Place>,
    pub this: Option<Place>,
    /// Where `return` leaves its value, and where it goes.
    pub result: Option<Place>,
    pub exit: Option<Block>,
    pub scopes: Vec<Scope>,
    /// How many accessor functions are being expanded in place.
    pub accessor_depth: u32,
    /// Counts what is inlined too, as does the next.
    pub size: u64,
    pub wave_operations: u32,
}

impl Lowerer<'_> {
    /// Calls a function, lowering it first if this is a new way to call it.
    pub(super) fn call_instance(&mut self, key: InstanceKey, arguments: &[Value]) -> Value {
        let function = &self.program.functions[key.0];
        let Some(instance) = self.instance(key) else {
            let name = &self.names[function.name];
            self.error(match function.body {
                Some(_) => format!("'{name}' calls itself, and shaders cannot be recursive"),
                None => format!("'{name}' is called but never defined"),
            });
            return self.undefined(function.result);
        };
        if instance.size > LARGEST_FUNCTION {
            // That has been reported.
            self.frame.size = instance.size;
        }
        self.grow(instance.size + 1);
        self.frame.wave_operations += instance.wave_operations.min(1);
        self.ir.builder.call(instance.function, arguments)
    }

    /// Counts operations towards the limit on a function's size.
    pub(super) fn grow(&mut self, operations: u64) {
        if self.is_too_large() {
            return;
        }
        self.frame.size += operations;
        if self.is_too_large() {
            self.error(format!("with its calls inlined, this function passes the limit of {LARGEST_FUNCTION} operations"));
        }
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.frame.size > LARGEST_FUNCTION
    }

    /// There is none if the function has no body, or is being lowered already.
    pub(super) fn instance(&mut self, key: InstanceKey) -> Option<Instance> {
        if let Some(&known) = self.instances.get(&key) {
            return known;
        }
        let function = &self.program.functions[key.0];
        let body = function.body.as_ref()?;
        self.instances.insert(key.clone(), None);
        let lowered = self.declare_function(function, &key.1);
        let frame = self.define(lowered, |this| {
            this.enter_function_scope(key.0);
            this.bind_parameters(function, lowered, &key.1);
            this.describe_parameters(function);
            this.body(function, body);
        });
        let instance = Instance {
            function: lowered,
            size: frame.size,
            wave_operations: frame.wave_operations,
        };
        self.instances.insert(key, Some(instance));
        Some(instance)
    }

    /// Fills in a function, and then goes on where lowering was.
    pub(super) fn define(&mut self, function: Value, build: impl FnOnce(&mut Self)) -> Frame {
        let outer_block = self.frame.exit.is_some().then(|| self.ir.builder.block());
        let (outer, outer_position) = (std::mem::take(&mut self.frame), self.ir.position());
        function.add_attribute("nounwind", 0);
        function.add_attribute("convergent", 0);
        function.add_attribute("mustprogress", 0);
        self.ir.builder.move_to_end(function.append_block(c"entry"));
        self.frame.exit = Some(self.ir.builder.block());
        build(self);
        if let Some(block) = outer_block {
            self.ir.builder.move_to_end(block);
        }
        self.ir.set_position(outer_position);
        std::mem::replace(&mut self.frame, outer)
    }

    fn declare_function(&mut self, function: &Function, passing: &[Passing]) -> Value {
        let declared =
            function.parameters.iter().map(|parameter| self.program.locals[parameter.local].ty);
        let types: Vec<TypeId> = function.this.into_iter().chain(declared).collect();
        let parameter = |(ty, passing): (TypeId, &Passing)| match passing {
            Passing::Value => self.value_type(ty),
            Passing::Reference(storage) => self.ir.module.pointer(storage.address_space()),
            Passing::Resources(_) | Passing::MeshOutput(_) => self.ir.i32(),
        };
        let parameters: Vec<llvm::Type> = types.into_iter().zip(passing).map(parameter).collect();
        let ty = self.result_type(function.result).function(&parameters);

        self.ir.module.add_function(&self.names[function.name], ty, Linkage::LLVMInternalLinkage)
    }

    fn bind_parameters(&mut self, function: &Function, lowered: Value, passing: &[Passing]) {
        let mut incoming = (0..).zip(passing).map(|(index, passing)| {
            let value = lowered.parameter(index);
            let kind = match passing {
                Passing::Value => PlaceKind::Value(value),
                &Passing::Reference(storage) => {
                    PlaceKind::Memory(Memory { address: value, storage })
                }
                Passing::MeshOutput(slots) => {
                    PlaceKind::MeshOutput(MeshOutput { slots: slots.clone(), position: None })
                }
                Passing::Resources(resources) => PlaceKind::Resources {
                    resources: resources.clone(),
                    index: value,
                    numbers: None,
                },
            };
            (value, kind)
        });
        if let Some(ty) = function.this {
            self.frame.this = incoming.next().map(|(value, kind)| {
                value.named("this");
                Place::new(ty, kind)
            });
        }
        for (parameter, (value, kind)) in function.parameters.iter().zip(incoming) {
            let local = &self.program.locals[parameter.local];
            value.named(&self.names[local.name]);
            let is_precise =
                local.is_precise || parameter.annotations.modifiers.contains(Modifiers::PRECISE);
            let place = Place { ty: local.ty, kind, is_precise };
            if matches!(place.kind, PlaceKind::Value(_)) && local.is_reassigned {
                let variable = self.local(parameter.local);
                self.store(&variable, value);
            } else {
                self.frame.locals.insert(parameter.local, place);
            }
        }
    }

    fn body(&mut self, function: &Function, body: &[Stmt]) {
        let has_result = self.program.types[function.result] != Type::Void;
        let is_precise = function.result_annotations.modifiers.contains(Modifiers::PRECISE);
        let is_plain = has_result && !is_precise && !self.is_aggregate(function.result);
        // Most functions leave only at their end, and need no block or variable for it.
        let result = match body {
            [rest @ .., Stmt::Return(Some(value))] if is_plain && !has_return(rest) => {
                self.statements(rest);
                Some(self.value(*value))
            }
            _ if !has_result && !has_return(body) => {
                self.statements(body);
                None
            }
            _ => {
                let result = has_result
                    .then(|| Place { is_precise, ..self.temporary("result", function.result) });
                self.join_returns(body, result.clone());
                self.ir.set_span(function.span);
                result.map(|result| self.load(&result))
            }
        };
        self.ir.set_span(function.span);
        self.ir.builder.ret(result);
    }

    /// Sends every `return` to one block, so that inlining makes no phi of an aggregate.
    fn join_returns(&mut self, body: &[Stmt], result: Option<Place>) {
        let exit = self.ir.new_block(c"return");
        (self.frame.exit, self.frame.result) = (Some(exit), result);
        self.statements(body);
        self.ir.builder.jump(exit);
        self.ir.enter(exit);
    }
}

fn has_return(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match statement {
        Stmt::Return(_) => true,
        Stmt::Block(inner) => has_return(inner),
        Stmt::If { then, otherwise, .. } => has_return(then) || has_return(otherwise),
        Stmt::Loop(looped) => has_return(&looped.body),
        Stmt::Switch(switch) => switch.arms.iter().any(|arm| has_return(&arm.body)),
        Stmt::Expr(_)
        | Stmt::Declare(..)
        | Stmt::InitializeStatic(_)
        | Stmt::Break
        | Stmt::Continue
        | Stmt::Discard(_) => false,
    })
}
