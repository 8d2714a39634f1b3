//! The `void()` wrapper around each entry point, and global constructors and destructors.

use std::cmp::Reverse;

use hlslc_frontend::layout::{FunctionLayout, StageVariable, UniformVariable};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{
    self, Direction, EntryPoint, Function, FunctionId, GlobalId, Modifiers, Object, Parameter, Type,
};

use super::Lowerer;
use super::calls::PendingCall;
use super::places::{Place, PlaceKind};
use super::stage_io::{MeshOutput, Port};
use crate::emit::{Values, space};
use crate::llvm::{Linkage, Value};
use crate::view::{NodeOp, RecordKind, Role};

/// The priority of a constructor that states none, and of the variables' initialisers.
const DEFAULT_PRIORITY: u32 = 65535;

/// Functions with their priorities, in the order in which they run.
type Sequence = Vec<(u32, Value)>;

/// A function that the pipeline, or another library, calls.
struct Root {
    role: Role,
    function: FunctionId,
    /// An export has none.
    layout: Option<FunctionLayout>,
}

impl Root {
    fn globals(&self) -> impl Iterator<Item = &(GlobalId, StageVariable)> {
        self.layout.iter().flat_map(|layout| &layout.globals)
    }
}

impl Lowerer<'_> {
    pub(super) fn wrappers(&mut self) -> Vec<(Role, Value)> {
        let (ir, program, roots) = (self.ir, self.program, self.roots());
        // The wrappers come first, so that they get the plain names.
        let declare = |root: &Root| {
            let name = &self.names[program.functions[root.function].name];
            (
                root.role,
                ir.module.add_function(
                    name,
                    ir.module.void().function(&[]),
                    Linkage::LLVMExternalLinkage,
                ),
            )
        };
        let wrappers: Vec<_> = roots.iter().map(declare).collect();
        let first_ports: Vec<_> = roots.iter().map(|root| self.add_ports(root)).collect();

        self.group_size = self.group_size_variable();
        let mut constructors = self.sequence(|function| function.constructor);
        constructors.extend(self.initializers().map(|function| (DEFAULT_PRIORITY, function)));
        constructors.sort_by_key(|&(priority, _)| priority);
        let mut destructors = self.sequence(|function| function.destructor);
        destructors.sort_by_key(|&(priority, _)| Reverse(priority));

        for ((root, &(role, wrapper)), first_port) in roots.iter().zip(&wrappers).zip(first_ports) {
            if let Role::EntryPoint(index) = role {
                describe(wrapper, &program.entry_points[index]);
            }
            self.define(wrapper, |this| {
                let run = |sequence: &Sequence| {
                    sequence.iter().for_each(|&(_, f)| _ = ir.builder.call(f, &[]))
                };
                this.enter_function_scope(root.function);
                this.begin_root(root);
                run(&constructors);
                this.call_root(root, first_port);
                program.vulkan.epilogue.iter().for_each(|&expr| this.evaluate(expr));
                run(&destructors);
                this.write_globals(root);
                ir.builder.ret(None);
            });
        }
        if self.options.stage == Stage::Library {
            self.list("llvm.global_ctors", &constructors);
            self.list("llvm.global_dtors", &destructors);
        }
        wrappers
    }

    /// Where each wrapper leaves its `[numthreads]`, if the source has asked for that anywhere.
    fn group_size_variable(&self) -> Option<Value> {
        self.names.get("WorkGroupSize")?;
        let (ty, linkage) = (self.ir.i32().vector(3), Linkage::LLVMInternalLinkage);
        let global = self.ir.module.add_global("hlsl.group.size", ty, space::PRIVATE, linkage);
        global.set_initializer(ty.zero());
        Some(global)
    }

    fn roots(&self) -> Vec<Root> {
        let entries =
            || self.program.entry_points.iter().zip(&self.layout.entry_points).enumerate();
        let shaders = entries().map(|(index, (entry, layout))| {
            let layout = FunctionLayout {
                parameters: layout.parameters.clone(),
                result: layout.result.clone(),
                globals: layout.globals.clone(),
            };
            Root { role: Role::EntryPoint(index), function: entry.function, layout: Some(layout) }
        });
        let patch_functions = entries().filter_map(|(index, (entry, layout))| {
            let function = entry.attributes.patch_constants?;
            Some(Root {
                role: Role::PatchConstants(index),
                function,
                layout: Some(layout.patch_constants.clone()?),
            })
        });
        let is_export = |(_, function): &(_, &Function)| {
            self.options.stage == Stage::Library && function.is_exported && function.body.is_some()
        };
        let exports = self.program.functions.iter().filter(is_export);
        let exports = exports.map(|(function, _)| Root {
            role: Role::Export(function),
            function,
            layout: None,
        });
        shaders.chain(patch_functions).chain(exports).collect()
    }

    fn is_port(&self, parameter: &Parameter) -> bool {
        let ty = self.program.types[self.program.locals[parameter.local].ty];
        matches!(
            ty,
            Type::Object(Object::Stream(..) | Object::InputPatch(..) | Object::OutputPatch(..))
        )
    }

    /// Gives the number of the first.
    fn add_ports(&mut self, root: &Root) -> u32 {
        let first = self.ports.len() as u32;
        let variables = root.layout.iter().flat_map(|layout| &layout.parameters);
        for (parameter, variable) in
            self.program.functions[root.function].parameters.iter().zip(variables)
        {
            if self.is_port(parameter) {
                let slots = variable.reads.iter().chain(&variable.writes).copied().collect();
                self.ports.push(Port {
                    ty: self.program.locals[parameter.local].ty,
                    slots,
                    stream: variable.stream,
                });
            }
        }
        first
    }

    fn sequence(&mut self, priority: impl Fn(&Function) -> Option<u32>) -> Sequence {
        let functions = self.program.functions.iter();
        let lower = |(id, function)| {
            Some((priority(function)?, self.instance((id, Default::default()))?.function))
        };
        functions.filter_map(lower).collect()
    }

    /// One function that runs the initialisers that are not constants, if there are any.
    fn initializers(&mut self) -> Option<Value> {
        let is_dynamic = |(_, global): &(_, &program::Global)| {
            global.storage == program::Storage::Static && self.needs_initializing(global)
        };
        let dynamic: Vec<_> = self.program.globals.iter().filter(is_dynamic).collect();
        let (ir, ty) = (self.ir, self.ir.module.void().function(&[]));
        (!dynamic.is_empty()).then(|| {
            let function =
                ir.module.add_function("hlsl.initialize.globals", ty, Linkage::LLVMInternalLinkage);
            self.define(function, |this| {
                dynamic.into_iter().for_each(|(id, _)| this.initialize(id));
                ir.builder.ret(None);
            });
            function
        })
    }

    fn list(&self, name: &str, sequence: &Sequence) {
        if sequence.is_empty() {
            return;
        }
        let (ir, pointer) = (self.ir, self.ir.module.pointer(space::PRIVATE));
        let row = ir.module.structure(None, &[ir.i32(), pointer, pointer], false);
        let item = |&(priority, function): &(u32, Value)| {
            row.constant(&[ir.int(priority), function, pointer.zero()])
        };
        let rows = row
            .array(sequence.len() as u32)
            .constant(&sequence.iter().map(item).collect::<Values>());
        ir.module
            .add_global(name, rows.ty(), space::PRIVATE, Linkage::LLVMAppendingLinkage)
            .set_initializer(rows);
    }

    /// Gives their values to the globals that stand for what the pipeline supplies.
    fn begin_root(&mut self, root: &Root) {
        if let Role::EntryPoint(index) = root.role
            && let Some(global) = self.group_size
            && let Some(size) = self.program.entry_points[index].thread_group
        {
            let size = global.stored_type().constant(&size.map(|it| self.ir.int(it)));
            self.ir.builder.store(global, size);
        }
        for (id, variable) in root.globals().filter(|(_, it)| !it.reads.is_empty()) {
            let (global, place) = (&self.program.globals[*id], self.global(*id));
            self.ir.set_span(global.span);
            let value = self.read_inputs(global.ty, &mut variable.reads.iter(), None);
            self.copy(&place, &Place::value(global.ty, value));
        }
    }

    fn write_globals(&mut self, root: &Root) {
        for (id, variable) in root.globals().filter(|(_, it)| !it.writes.is_empty()) {
            let place = self.global(*id);
            self.ir.set_span(self.program.globals[*id].span);
            self.write_outputs(&place, &mut variable.writes.iter(), None);
        }
    }

    fn call_root(&mut self, root: &Root, mut next_port: u32) {
        let (function, no_slots) =
            (&self.program.functions[root.function], StageVariable::default());
        let mut call = PendingCall::default();
        let mut outputs = Vec::new();
        if function.this.is_some() {
            self.ir.set_span(function.span);
            return self.error("exporting a method is not supported");
        }
        for (position, parameter) in function.parameters.iter().enumerate() {
            let local = &self.program.locals[parameter.local];
            self.ir.set_span(local.span);
            let variable =
                root.layout.as_ref().map_or(&no_slots, |layout| &layout.parameters[position]);
            let uniform = UniformVariable::Parameter(parameter.local);
            let place = if self.layout.uniforms.contains_key(&uniform) {
                self.uniform(uniform, local.ty)
            } else if self.is_node_object(local.ty) {
                let earlier = function.parameters[..position]
                    .iter()
                    .filter(|it| self.is_node_object(self.program.locals[it.local].ty));
                let port = NodeOp::Port(earlier.count() as u32);
                let handle = Place::value(local.ty, self.node_op(port, &[], local.ty));
                self.copy_to_temporary(&handle)
            } else if self.is_port(parameter) {
                next_port += 1;
                Place::value(local.ty, self.ir.int(next_port - 1))
            } else if parameter
                .annotations
                .modifiers
                .intersects(Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES)
            {
                let output =
                    MeshOutput { slots: variable.writes.as_slice().into(), position: None };
                Place::new(local.ty, PlaceKind::MeshOutput(output))
            } else if variable.reads.is_empty() && variable.writes.is_empty() {
                self.record(RecordKind::Parameter(position as u32), local.ty).1
            } else {
                let place = self.stage_parameter(parameter, variable);
                outputs.push((place.clone(), variable));
                place
            };
            self.pass(&mut call, parameter, &place, true);
        }
        self.ir.set_span(function.span);
        let result = self.finish_call(root.function, call);
        match &root.layout {
            Some(layout) => outputs.push((result, &layout.result)),
            None if self.program.types[result.ty] == Type::Void => {}
            None => {
                let (_, record) = self.record(RecordKind::Result, result.ty);
                self.copy(&record, &result);
            }
        }
        for (place, variable) in
            outputs.into_iter().filter(|(_, variable)| !variable.writes.is_empty())
        {
            self.write_outputs(&place, &mut variable.writes.iter(), None);
        }
    }

    fn stage_parameter(&mut self, parameter: &Parameter, variable: &StageVariable) -> Place {
        let (ty, reads) = (self.program.locals[parameter.local].ty, &variable.reads);
        let Some(first) = reads.first() else { return self.temporary("", ty) };
        let value = if self.layout.elements[first.element].boundary.is_arrayed() {
            let mut vertices = 0u32..;
            self.aggregate(ty, |this, item| {
                let vertex = vertices.next().map(|vertex| this.ir.int(vertex));
                this.read_inputs(item, &mut reads.iter(), vertex)
            })
        } else {
            self.read_inputs(ty, &mut reads.iter(), None)
        };
        let input = Place::value(ty, value);
        if parameter.direction == Direction::In { input } else { self.copy_to_temporary(&input) }
    }
}

fn describe(wrapper: Value, entry: &EntryPoint) {
    wrapper.add_string_attribute("hlsl.shader", entry.stage.name());
    if let Some([x, y, z]) = entry.thread_group {
        wrapper.add_string_attribute("hlsl.numthreads", &format!("{x},{y},{z}"));
    }
}
