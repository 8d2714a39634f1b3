//! Global variables, and the globals that stand for resources.

use hlslc_frontend::Interner;
use hlslc_frontend::layout::{Layout, Origin, Resource, ResourceId, UniformVariable};
use hlslc_frontend::program::{self, ExprId, ExprKind, GlobalId, Modifiers, TypeId};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::buffers::{BufferTypes, Context};
use super::memory::{Buffer, BufferAccess, Memory, Storage};
use super::places::{Place, PlaceKind};
use crate::emit::{Emitter, space};
use crate::llvm::{Linkage, Value};
use crate::view::{Op, RecordKind};

/// Each resource's global, made when it is first needed.
#[derive(Default)]
pub struct ResourceGlobals {
    globals: FxHashMap<ResourceId, Value>,
    ids: FxHashMap<Value, ResourceId>,
    /// The types of what the buffers hold.
    pub(super) types: BufferTypes,
}

impl ResourceGlobals {
    pub fn get(
        &mut self,
        ir: &Emitter,
        layout: &Layout,
        names: &Interner,
        id: ResourceId,
    ) -> Value {
        if let Some(&global) = self.globals.get(&id) {
            return global;
        }
        let resource = &layout.resources[id];
        let (name, ty, space) = match (resource.origin, resource.contents) {
            (Origin::Block, Some(contents)) => {
                let context = Context { ir, layouts: &layout.types, names };
                (block_name(resource), self.types.get(context, contents), space::CONSTANT)
            }
            _ => (resource.name.clone(), ir.module.byte(), space::RESOURCE),
        };
        let global = ir.module.add_global(&name, ty, space, Linkage::LLVMExternalLinkage);
        global.set_read_only();
        self.globals.insert(id, global);
        self.ids.insert(global, id);
        global
    }

    pub fn id_of(&self, global: Value) -> Option<ResourceId> {
        self.ids.get(&global).copied()
    }

    pub fn global_of(&self, id: ResourceId) -> Option<Value> {
        self.globals.get(&id).copied()
    }
}

fn block_name(resource: &Resource) -> String {
    let is_texture_buffer = resource.ty.kind == program::ResourceKind::TextureBuffer;
    format!("{}.{}.", resource.name, if is_texture_buffer { "tb" } else { "cb" })
}

impl Lowerer<'_> {
    pub(super) fn handle(&mut self, resource: ResourceId, index: Value) -> Value {
        let global = self.resources.get(self.ir, self.layout, self.names, resource);
        self.ir.compose(self.handle_type(), &[global, index])
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Place {
        let global = &self.program.globals[id];
        if let program::Storage::SpecializationConstant(_) = global.storage {
            let ty = self.value_type(global.ty);
            return Place::value(global.ty, self.ir.op(Op::SpecializationConstant(id), ty, &[]));
        }
        if let Some(known) = self.globals.get(&id) {
            return known.clone();
        }
        let mut place = match global.storage {
            program::Storage::Uniform(_) => self.uniform(UniformVariable::Global(id), global.ty),
            program::Storage::GroupShared if self.is_mesh_payload(id) => {
                self.ir.set_span(global.span);
                self.record(RecordKind::SharedPayload, global.ty).1
            }
            program::Storage::GroupShared => self.variable(id, Storage::GroupShared, None),
            _ => self.static_variable(id),
        };
        place.is_precise = global.annotations.modifiers.contains(Modifiers::PRECISE);
        self.globals.insert(id, place.clone());
        place
    }

    fn static_variable(&mut self, id: GlobalId) -> Place {
        let global = &self.program.globals[id];
        let constant = global.initializer.filter(|&expr| self.is_constant(expr));
        match constant.map(|expr| self.value(expr)) {
            Some(value) if global.is_const && self.is_table(global.ty) => {
                self.table(&self.names[global.name], global.ty, value)
            }
            Some(value) if global.is_const => Place::value(global.ty, value),
            initial => self.variable(id, Storage::Private, initial),
        }
    }

    /// A global in memory, which starts as zero unless it is groupshared or given a value.
    pub(super) fn variable(
        &mut self,
        id: GlobalId,
        storage: Storage,
        initial: Option<Value>,
    ) -> Place {
        let global = &self.program.globals[id];
        let ty = self.variable_type(global.ty, storage);
        let (name, space) = (&self.names[global.name], storage.address_space());
        let address = self.ir.module.add_global(name, ty, space, Linkage::LLVMInternalLinkage);
        if storage == Storage::GroupShared {
            self.declarations.insert(address, global.span);
        }
        address.set_initializer(initial.unwrap_or(if storage == Storage::Private {
            ty.zero()
        } else {
            ty.undefined()
        }));
        Place::new(global.ty, PlaceKind::Memory(Memory { address, storage }))
    }

    /// Whether lowering an expression is sure to give a constant and no instruction.
    pub(super) fn is_constant(&self, expr: ExprId) -> bool {
        let scalar = |ty| self.program.types.scalar(self.program.types.innermost(ty));
        let from_float =
            |operand| scalar(self.type_of(operand)).is_none_or(program::Scalar::is_float);
        let to_float = scalar(self.type_of(expr)).is_some_and(program::Scalar::is_float);
        let is_foldable = |&operand: &ExprId| {
            let is_same = self.type_of(operand) == self.program.types.innermost(self.type_of(expr));
            self.is_constant(operand) && (is_same || to_float || !from_float(operand))
        };
        match &self.program.exprs[expr].kind {
            ExprKind::Constant(_) => true,
            ExprKind::Convert(operand) => is_foldable(operand),
            ExprKind::Construct(operands) => operands.iter().all(is_foldable),
            _ => false,
        }
    }

    pub(super) fn uniform(&mut self, variable: UniformVariable, ty: TypeId) -> Place {
        let uniform = self.layout.uniforms.get(&variable).cloned().unwrap_or_default();
        let numbers = uniform.member.and_then(|(block, member)| {
            let address = self.resources.get(self.ir, self.layout, self.names, block);
            let layout = self.layout.resources[block].contents?;
            let buffer = Buffer { layout, access: BufferAccess::Constant, is_writable: false };
            Some(self.buffer_member(address, buffer, member))
        });
        let kind = match numbers {
            Some(memory) if uniform.resources.is_empty() => PlaceKind::Memory(memory),
            _ => PlaceKind::Resources {
                resources: uniform.resources.into(),
                index: self.ir.int(0),
                numbers,
            },
        };
        Place::new(ty, kind)
    }

    /// Whether a static variable's first value takes instructions to make.
    pub(super) fn needs_initializing(&self, global: &program::Global) -> bool {
        global
            .initializer
            .map_or_else(|| self.holds_ray_query(global.ty), |expr| !self.is_constant(expr))
    }

    /// Runs a static local's initialiser unless a flag says that it has run.
    pub(super) fn initialize_once(&mut self, id: GlobalId) {
        let (ir, global) = (self.ir, &self.program.globals[id]);
        if !self.needs_initializing(global) {
            return;
        }
        let flag = *self.guards.entry(id).or_insert_with(|| {
            let name = format!("{}.initialized", &self.names[global.name]);
            let flag = ir.module.add_global(
                &name,
                ir.bool(),
                space::PRIVATE,
                Linkage::LLVMInternalLinkage,
            );
            flag.set_initializer(ir.bool().zero());
            flag
        });
        let (first_time, after) = (ir.new_block(c"static.init"), ir.new_block(c"static.end"));
        ir.builder.branch(ir.builder.load(ir.bool(), flag), after, first_time);
        ir.enter(first_time);
        ir.builder.store(flag, ir.bool().int(1));
        self.initialize(id);
        ir.builder.jump(after);
        ir.enter(after);
    }

    pub(super) fn initialize(&mut self, id: GlobalId) {
        let (global, target) = (&self.program.globals[id], self.global(id));
        self.ir.set_span(global.span);
        self.initialize_variable(&target, global.initializer);
    }
}
