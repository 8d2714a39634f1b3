//! Reading and writing signature elements.

use std::rc::Rc;
use std::slice;

use hlslc_frontend::layout::{Slot, SystemValue};
use hlslc_frontend::program::{Modifiers, Scalar, TypeId};

use super::Lowerer;
use super::components::Picks;
use super::places::{Place, PlaceKind};
use super::types::Numeric;
use crate::emit::{Callee, Values};
use crate::llvm::Value;
use crate::view::{Op, StageOp, SystemOp};

pub type Slots<'a> = slice::Iter<'a, Slot>;

/// A patch or stream parameter of an entry point. Such an object's value is its position among
/// these, which is a constant once the functions that it passes through are inlined.
#[derive(Clone)]
pub struct Port {
    pub ty: TypeId,
    pub slots: Rc<[Slot]>,
    pub stream: u8,
}

/// Part of a mesh shader's output, which is written where it lies.
#[derive(Clone)]
pub struct MeshOutput {
    /// Of one vertex or primitive. The indices have none.
    pub slots: Rc<[Slot]>,
    /// Absent until the array has been indexed.
    pub position: Option<Value>,
}

impl Lowerer<'_> {
    /// `vertex` says whose, if the elements have a value for each.
    pub(super) fn read_inputs(
        &mut self,
        ty: TypeId,
        slots: &mut Slots,
        vertex: Option<Value>,
    ) -> Value {
        let Some(numeric) = self.numeric(ty) else {
            return self.aggregate(ty, |this, part| this.read_inputs(part, slots, vertex));
        };
        let Some(&slot) = slots.next() else { return self.undefined(ty) };
        let (count, vector) = match numeric.rows {
            Some(rows) if slot.by_column => {
                (numeric.columns, Numeric::vector(numeric.scalar, rows))
            }
            rows => (rows.unwrap_or(1), numeric.row()),
        };
        let rows: Values = (0..count).map(|row| self.read_row(slot, row, vector, vertex)).collect();
        match numeric.rows {
            None => rows[0],
            Some(_) if slot.by_column => self.transpose(self.ir.matrix(&rows)),
            Some(_) => self.ir.matrix(&rows),
        }
    }

    fn read_row(&self, slot: Slot, row: u32, wanted: Numeric, vertex: Option<Value>) -> Value {
        let element = &self.layout.elements[slot.element];
        self.ir.set_span(element.span);
        let (op, columns) = match element.system_value {
            Some(SystemValue::DispatchThreadId) => (SystemOp::DispatchThreadId, 3),
            Some(SystemValue::GroupId) => (SystemOp::GroupId, 3),
            Some(SystemValue::GroupThreadId) => (SystemOp::GroupThreadId, 3),
            Some(SystemValue::GroupIndex) => (SystemOp::GroupIndex, 1),
            _ => {
                let op = Op::LoadInput { element: slot.element, row: slot.row + row };
                return self.ir.op(op, self.numeric_type(wanted), vertex.as_slice());
            }
        };
        let given = Numeric::vector(Scalar::Uint, columns);
        self.convert_numeric(
            self.ir.op(Op::System(op), self.numeric_type(given), &[]),
            given,
            wanted,
        )
    }

    pub(super) fn write_outputs(
        &mut self,
        source: &Place,
        slots: &mut Slots,
        position: Option<Value>,
    ) {
        let Some(numeric) = self.numeric(source.ty) else {
            for index in 0..self.part_count(source.ty) {
                let is_struct = !self.fields(source.ty).is_empty();
                let part =
                    if is_struct { self.member(source, index) } else { self.part(source, index) };
                self.write_outputs(&part, slots, position);
            }
            return;
        };
        let Some(&slot) = slots.next() else { return };
        let (ir, value) = (self.ir, self.load(source));
        let element = &self.layout.elements[slot.element];
        ir.set_span(element.span);
        if element.annotations.modifiers.contains(Modifiers::PRECISE) {
            ir.perform(Callee::Precise, &[value]);
        }
        let rows = match numeric.rows {
            None => Values::from_slice(&[value]),
            Some(_) => ir.parts(if slot.by_column { self.transpose(value) } else { value }),
        };
        for (row, value) in (slot.row..).zip(rows) {
            let operands: Values = std::iter::once(value).chain(position).collect();
            ir.perform(Callee::Op(Op::StoreOutput { element: slot.element, row }), &operands);
        }
        for (plane, element) in
            self.layout.clip_planes.get(&slot.element).cloned().unwrap_or_default()
        {
            let plane = self.value(plane);
            let distance =
                ir.op(Op::Math(crate::view::MathOp::Dot), plane.ty().part(0), &[value, plane]);
            ir.perform(Callee::Op(Op::StoreOutput { element, row: 0 }), &[distance]);
        }
    }

    /// Runs `build` for whichever of so many alternatives `selector` numbers.
    fn dispatch(
        &mut self,
        selector: Value,
        alternatives: &[u32],
        mut build: impl FnMut(&mut Self, u32),
    ) {
        let ir = self.ir;
        if let [only] = *alternatives {
            return build(self, only);
        }
        let cases: Vec<_> = alternatives
            .iter()
            .map(|&number| (ir.int(number), ir.new_block(c"alternative")))
            .collect();
        let after = ir.new_block(c"alternative.end");
        ir.builder.switch(selector, after, &cases);
        for (&number, (_, block)) in alternatives.iter().zip(cases) {
            ir.enter(block);
            build(self, number);
            ir.builder.jump(after);
        }
        ir.enter(after);
    }

    /// Runs `build` for the port that an object of this type is.
    fn with_port(&mut self, object: Value, ty: TypeId, mut build: impl FnMut(&mut Self, Port)) {
        let numbers: Vec<u32> =
            (0..).zip(&self.ports).filter(|(_, port)| port.ty == ty).map(|(n, _)| n).collect();
        if numbers.is_empty() {
            self.error("a patch or stream must be a parameter of the entry point");
        }
        self.dispatch(object, &numbers, |this, number| {
            build(this, this.ports[number as usize].clone())
        });
    }

    pub(super) fn control_point(&mut self, patch: &Place, index: Value, ty: TypeId) -> Place {
        let (object, point) = (self.load(patch), self.temporary("", ty));
        self.with_port(object, patch.ty, |this, port| {
            let value = this.read_inputs(ty, &mut port.slots.iter(), Some(index));
            this.store(&point, value);
        });
        point
    }

    /// `Append` if there is a vertex, and otherwise `RestartStrip`.
    pub(super) fn write_to_stream(&mut self, stream: &Place, vertex: Option<&Place>) {
        let (object, span) = (self.load(stream), self.ir.span());
        self.with_port(object, stream.ty, |this, port| {
            if let Some(vertex) = vertex {
                this.write_outputs(vertex, &mut port.slots.iter(), None);
            }
            let op = if vertex.is_some() { StageOp::EmitVertex } else { StageOp::EndPrimitive };
            this.ir.set_span(span);
            this.ir.perform(Callee::Op(Op::Stage(op(port.stream))), &[]);
        });
    }

    /// A field of a mesh output, or an element of an array within it.
    pub(super) fn mesh_output_part(
        &self,
        output: &MeshOutput,
        ty: TypeId,
        index: u32,
    ) -> PlaceKind {
        let count = |index| self.leaf_count(self.part_type(ty, index)) as usize;
        let start: usize = (0..index).map(count).sum();
        let slots = output.slots.get(start..start + count(index)).unwrap_or_default();
        PlaceKind::MeshOutput(MeshOutput { slots: slots.into(), position: output.position })
    }

    pub(super) fn store_mesh_output(&mut self, output: &MeshOutput, ty: TypeId, value: Value) {
        match output.position {
            None => {
                for index in 0..self.part_count(ty) {
                    let element =
                        MeshOutput { position: Some(self.ir.int(index)), ..output.clone() };
                    self.store_mesh_output(
                        &element,
                        self.part_type(ty, 0),
                        self.ir.part(value, index),
                    );
                }
            }
            Some(primitive) if output.slots.is_empty() && !self.is_aggregate(ty) => {
                self.ir.perform(Callee::Op(Op::Stage(StageOp::StoreIndices)), &[primitive, value]);
            }
            position => {
                self.write_outputs(&Place::value(ty, value), &mut output.slots.iter(), position)
            }
        }
    }

    /// Writes some components of a mesh output, leaving the others undefined and so unwritten.
    pub(super) fn store_mesh_components(
        &mut self,
        base: &Place,
        whole: Numeric,
        picks: &Picks,
        components: &[Value],
    ) {
        let ir = self.ir;
        let positions: Values = picks
            .iter()
            .map(|pick| ir.add(ir.mul(pick.row, ir.int(whole.columns)), pick.column))
            .collect();
        let blank = ir.components(self.numeric_type(whole).undefined());
        if let Some(positions) =
            positions.iter().map(|position| position.as_int()).collect::<Option<Vec<_>>>()
        {
            let mut written = blank;
            positions
                .into_iter()
                .zip(components)
                .for_each(|(at, &component)| written[at as usize] = component);
            return self.store(base, self.assemble(whole, &written));
        }
        for (position, &component) in positions.into_iter().zip(components) {
            self.dispatch(position, &Vec::from_iter(0..whole.count()), |this, at| {
                let mut written = blank.clone();
                written[at as usize] = component;
                this.store(base, this.assemble(whole, &written));
            });
        }
    }

    pub(super) fn store_to_one_of(&mut self, index: Value, options: &[Place], value: Value) {
        self.dispatch(index, &Vec::from_iter(0..options.len() as u32), |this, at| {
            this.store(&options[at as usize], value)
        });
    }
}
