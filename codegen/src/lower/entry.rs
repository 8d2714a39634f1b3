//! The `void()` wrapper around each entry point, and global constructors and destructors.

use std::cmp::Reverse;
use std::slice;

use hlslc_frontend::layout::{Slot, StageVariable, SystemValue, UniformVariable};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{
    self, Direction, EntryPoint, Function, FunctionId, Modifiers, TypeId,
};

use super::Lowerer;
use super::calls::PendingCall;
use super::functions::Passing;
use super::memory::Storage;
use super::places::Place;
use super::types::Numeric;
use crate::emit::{Callee, Values, space};
use crate::llvm::{Linkage, Value};
use crate::view::{Op, SystemOp};

/// The priority of a constructor that states none, and of the variables' initialisers.
const DEFAULT_PRIORITY: u32 = 65535;

/// Functions with their priorities, in the order in which they run.
type Sequence = Vec<(u32, Value)>;

impl Lowerer<'_> {
    pub(super) fn entry_points(&mut self) -> Vec<Value> {
        let (ir, program) = (self.ir, self.program);
        // The wrappers come first, so that they get the plain names.
        let declare = |entry: &EntryPoint| {
            let name = &self.names[program.functions[entry.function].name];
            ir.module.add_function(
                name,
                ir.module.void().function(&[]),
                Linkage::LLVMExternalLinkage,
            )
        };
        let wrappers: Vec<_> = program.entry_points.iter().map(declare).collect();

        let mut constructors = self.sequence(|function| function.constructor);
        constructors.extend(self.initializers().map(|function| (DEFAULT_PRIORITY, function)));
        constructors.sort_by_key(|&(priority, _)| priority);
        let mut destructors = self.sequence(|function| function.destructor);
        destructors.sort_by_key(|&(priority, _)| Reverse(priority));

        for (index, &wrapper) in wrappers.iter().enumerate() {
            describe(wrapper, &program.entry_points[index]);
            self.define(wrapper, |this| {
                let run = |sequence: &Sequence| {
                    sequence.iter().for_each(|&(_, f)| _ = ir.builder.call(f, &[]))
                };
                run(&constructors);
                this.run_entry_point(index);
                run(&destructors);
                program.vulkan.epilogue.iter().for_each(|&expr| this.evaluate(expr));
                ir.builder.ret(None);
            });
        }
        if self.options.stage == Stage::Library {
            self.list("llvm.global_ctors", &constructors);
            self.list("llvm.global_dtors", &destructors);
            for (id, _) in program.functions.iter().filter(|(_, function)| function.is_exported) {
                self.export(id);
            }
        }
        wrappers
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
        let dynamic = |(id, global): (_, &program::Global)| {
            let initializer =
                global.initializer.filter(|_| global.storage == program::Storage::Static)?;
            (!self.is_constant(initializer)).then_some((id, initializer))
        };
        let dynamic: Vec<_> = self.program.globals.iter().filter_map(dynamic).collect();
        let (ir, ty) = (self.ir, self.ir.module.void().function(&[]));
        (!dynamic.is_empty()).then(|| {
            let function =
                ir.module.add_function("hlsl.initialize.globals", ty, Linkage::LLVMInternalLinkage);
            function.add_attribute("alwaysinline", 0);
            self.define(function, |this| {
                dynamic.into_iter().for_each(|(id, initializer)| this.initialize(id, initializer));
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

    fn export(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        let reference = Passing::Reference(Storage::Private);
        let passing = |parameter: &program::Parameter| {
            let is_value = !self.is_aggregate(self.program.locals[parameter.local].ty);
            if is_value && parameter.direction == Direction::In {
                Passing::Value
            } else {
                reference.clone()
            }
        };
        let this = function.this.map(|_| reference.clone());
        self.instance((
            id,
            this.into_iter().chain(function.parameters.iter().map(passing)).collect(),
        ));
    }

    fn run_entry_point(&mut self, index: usize) {
        let id = self.program.entry_points[index].function;
        let (function, layout) =
            (&self.program.functions[id], self.layout.entry_points[index].clone());
        let mut call = PendingCall::default();
        let mut outputs = Vec::new();
        for (parameter, variable) in function.parameters.iter().zip(&layout.parameters) {
            let local = &self.program.locals[parameter.local];
            self.ir.span.set(local.span);
            let uniform = UniformVariable::Parameter(parameter.local);
            let place = match self.layout.uniforms.contains_key(&uniform) {
                true => self.uniform(uniform, local.ty),
                false => self.stage_parameter(local.ty, parameter.direction, variable),
            };
            self.pass(&mut call, parameter, &place, true);
            outputs.push((place, variable));
        }
        self.ir.span.set(function.span);
        outputs.push((self.finish_call(id, call), &layout.result));
        for (place, variable) in
            outputs.into_iter().filter(|(_, variable)| !variable.writes.is_empty())
        {
            self.write_outputs(&place, &mut variable.writes.iter());
        }
    }

    fn stage_parameter(
        &mut self,
        ty: TypeId,
        direction: Direction,
        variable: &StageVariable,
    ) -> Place {
        if direction == Direction::Out {
            return self.temporary("", ty);
        }
        let input = Place::value(ty, self.read_inputs(ty, &mut variable.reads.iter()));
        if direction == Direction::In { input } else { self.copy_to_temporary(&input) }
    }

    fn read_inputs(&mut self, ty: TypeId, slots: &mut slice::Iter<Slot>) -> Value {
        let Some(numeric) = self.numeric(ty) else {
            return self.aggregate(ty, |this, part| this.read_inputs(part, slots));
        };
        let Some(&slot) = slots.next() else { return self.undefined(ty) };
        let (count, vector) = stored_rows(numeric, slot);
        let rows: Values = (0..count).map(|row| self.read_row(slot, row, vector)).collect();
        match numeric.rows {
            None => rows[0],
            Some(_) if slot.by_column => self.transpose(self.ir.matrix(&rows)),
            Some(_) => self.ir.matrix(&rows),
        }
    }

    fn read_row(&self, slot: Slot, row: u32, wanted: Numeric) -> Value {
        let element = &self.layout.elements[slot.element];
        self.ir.span.set(element.span);
        let (op, columns) = match element.system_value {
            Some(SystemValue::DispatchThreadId) => (SystemOp::DispatchThreadId, 3),
            Some(SystemValue::GroupId) => (SystemOp::GroupId, 3),
            Some(SystemValue::GroupThreadId) => (SystemOp::GroupThreadId, 3),
            Some(SystemValue::GroupIndex) => (SystemOp::GroupIndex, 1),
            _ => {
                let op = Op::LoadInput { element: slot.element, row: slot.row + row };
                return self.ir.op(op, self.numeric_type(wanted), &[]);
            }
        };
        let given = Numeric::vector(program::Scalar::Uint, columns);
        self.convert_numeric(
            self.ir.op(Op::System(op), self.numeric_type(given), &[]),
            given,
            wanted,
        )
    }

    fn write_outputs(&mut self, place: &Place, slots: &mut slice::Iter<Slot>) {
        let Some(numeric) = self.numeric(place.ty) else {
            for index in 0..self.part_count(place.ty) {
                let is_struct = !self.fields(place.ty).is_empty();
                let part =
                    if is_struct { self.member(place, index) } else { self.part(place, index) };
                self.write_outputs(&part, slots);
            }
            return;
        };
        let Some(&slot) = slots.next() else { return };
        let (ir, value) = (self.ir, self.load(place));
        let element = &self.layout.elements[slot.element];
        ir.span.set(element.span);
        if element.annotations.modifiers.contains(Modifiers::PRECISE) {
            ir.perform(Callee::Precise, &[value]);
        }
        let rows = match numeric.rows {
            None => Values::from_slice(&[value]),
            Some(_) => ir.parts(if slot.by_column { self.transpose(value) } else { value }),
        };
        for (row, value) in (slot.row..).zip(rows) {
            ir.perform(Callee::Op(Op::StoreOutput { element: slot.element, row }), &[value]);
        }
    }
}

/// How many rows of a signature element a value takes, and their type.
fn stored_rows(numeric: Numeric, slot: Slot) -> (u32, Numeric) {
    match numeric.rows {
        Some(rows) if slot.by_column => (numeric.columns, Numeric::vector(numeric.scalar, rows)),
        rows => (rows.unwrap_or(1), numeric.row()),
    }
}

fn describe(wrapper: Value, entry: &EntryPoint) {
    wrapper.add_string_attribute("hlsl.shader", entry.stage.name());
    if let Some([x, y, z]) = entry.thread_group {
        wrapper.add_string_attribute("hlsl.numthreads", &format!("{x},{y},{z}"));
    }
}
