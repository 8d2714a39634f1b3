//! Local, groupshared and constant variables.

use hlslc_codegen::view::{Kind, Place, Storage, Value, VariableId};
use spirv::{Op, Scope, StorageClass, Word};

use super::Writer;
use super::memory::{Pointer, integer_as_wide_as};
use super::signs::Flavour;
use crate::builder::Words;
use crate::module::{Ty, Val};

#[derive(Clone, Copy)]
pub(super) struct Variable {
    id: Word,
    class: StorageClass,
    element: Ty,
    /// Whether it is declared as an array of components: WGSL has no vectors of atomics.
    is_split: bool,
}

/// An element of a variable that is split.
#[derive(Clone, Copy)]
pub(super) struct SplitVector {
    variable: Variable,
    index: Value,
}

impl Writer<'_, '_> {
    fn variable(&mut self, id: VariableId) -> Variable {
        if let Some(&known) = self.variables.get(&id) {
            return known;
        }
        let declared = &self.m.input.source.variables[id];
        let Flavour { signed, opaque } = self.flavours[self.function.values.len() + id.index()];
        let mut element = Ty { opaque, ..self.m.lower(declared.element, signed) };
        if !element.is_int() && self.is_used_atomically(id) {
            element = element.made_of(integer_as_wide_as(element));
        }
        let is_split =
            self.m.is_for_wgsl() && element.components() > 1 && self.is_used_atomically(id);
        let (stored, count) = match is_split {
            true => (element.part(), declared.count * element.components() as u32),
            false => (element, declared.count),
        };
        let mut ty = self.m.type_id(stored);
        if count > 1 {
            ty = self.m.out.array(ty, Some(count), None);
        }
        let (class, initial) = match &declared.storage {
            Storage::Local => (StorageClass::Function, None),
            Storage::GroupShared => (StorageClass::Workgroup, None),
            Storage::Constant(bits) => {
                let elements = bits.chunks(element.components());
                let ids: Vec<_> =
                    elements.map(|it| self.m.constant(declared.element, signed, it).id).collect();
                let table = if declared.count > 1 {
                    self.m.out.constant(Op::ConstantComposite, ty, &ids)
                } else {
                    ids[0]
                };
                (StorageClass::Private, Some(table))
            }
        };
        if class == StorageClass::Workgroup && self.entry.thread_group.is_none() {
            self.m.span = declared.span;
            self.m.error(format!(
                "a {} shader cannot use groupshared memory",
                self.entry.stage.name()
            ));
        }
        let variable = Variable {
            id: self.declare(&declared.name, class, ty, initial),
            class,
            element,
            is_split,
        };
        if class == StorageClass::Function {
            self.describe_memory(declared, variable.id);
        }
        self.variables.insert(id, variable);
        variable
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: Word,
        initial: Option<Word>,
    ) -> Word {
        if class != StorageClass::Function {
            let id = self.m.out.variable(name, class, ty, initial);
            self.mention(id, class);
            return id;
        }
        let (pointer, id) = (self.m.out.pointer(class, ty), self.m.out.id());
        self.locals.push_parts(Op::Variable, &[pointer, id, class as Word], initial.as_slice());
        id
    }

    pub(super) fn variable_pointer(
        &mut self,
        id: VariableId,
        index: Value,
        component: Option<Value>,
    ) -> Pointer {
        let variable = self.variable(id);
        if let Some(component) = component.filter(|_| variable.is_split) {
            let component = self.get_as(component, Ty::UINT);
            return self.split_pointer(SplitVector { variable, index }, component);
        }
        let index = Some(index).filter(|_| self.m.input.source.variables[id].count > 1);
        let component = component.filter(|_| variable.element.components() > 1);
        let indices: Words = index.into_iter().chain(component).map(|it| self.get(it).id).collect();
        let pointee = if component.is_some() { variable.element.part() } else { variable.element };
        self.pointer_into(variable, pointee, &indices)
    }

    fn pointer_into(&mut self, variable: Variable, pointee: Ty, indices: &[Word]) -> Pointer {
        let pointee_id = self.m.type_id(pointee);
        let shared_with = (variable.class == StorageClass::Workgroup).then_some(Scope::Workgroup);
        Pointer::new(
            self.chain(variable.id, variable.class, pointee_id, indices),
            pointee,
            shared_with,
        )
    }

    pub(super) fn split_vector(&mut self, place: &Place) -> Option<SplitVector> {
        let Place::Variable { variable, index, component: None } = *place else { return None };
        let variable = self.variable(variable);
        variable.is_split.then_some(SplitVector { variable, index })
    }

    fn split_pointer(&mut self, vector: SplitVector, component: Word) -> Pointer {
        let element = vector.variable.element;
        let width = self.m.out.uint(element.components() as u32);
        let factors = [self.get_as(vector.index, Ty::UINT), width];
        let first = self.pure(Op::IMul, Ty::UINT, &factors).id;
        let position = self.pure(Op::IAdd, Ty::UINT, &[first, component]).id;
        self.pointer_into(vector.variable, element.part(), &[position])
    }

    pub(super) fn load_split(&mut self, vector: SplitVector) -> Val {
        let element = vector.variable.element;
        let load = |component| {
            let component = self.m.out.uint(component);
            let pointer = self.split_pointer(vector, component);
            self.read(pointer).id
        };
        let parts: Words = (0..element.components() as u32).map(load).collect();
        self.construct(element, &parts)
    }

    pub(super) fn store_split(&mut self, vector: SplitVector, value: Value) {
        let whole = self.get_stored(value, vector.variable.element);
        for at in 0..whole.ty.components() as u32 {
            let (part, component) = (self.extract(whole, at), self.m.out.uint(at));
            let pointer = self.split_pointer(vector, component);
            self.write(pointer, part.id);
        }
    }

    fn is_used_atomically(&self, id: VariableId) -> bool {
        self.function.instructions().any(|(_, instruction)| match &instruction.kind {
            Kind::Atomic { place, .. } => {
                matches!(**place, Place::Variable { variable, .. } if variable == id)
            }
            _ => false,
        })
    }

    /// Stores every element of a local array.
    pub(super) fn fill(&mut self, array: VariableId, elements: &[Value]) {
        let Variable { id, element, .. } = self.variable(array);
        let parts: Vec<_> = elements.iter().map(|&it| self.get_stored(it, element).id).collect();
        let element_id = self.m.type_id(element);
        let ty = self.m.out.array(element_id, Some(parts.len() as u32), None);
        // Any other type took an instruction to convert.
        let is_constant = |&value: &Value| {
            self.function.constant(value).is_some()
                && self.m.lower(self.function[value].ty, element.signed) == element
        };
        let whole = match elements.iter().all(is_constant) {
            true => self.m.out.constant(Op::ConstantComposite, ty, &parts),
            false => self.raw_op(Op::CompositeConstruct, ty, &parts),
        };
        self.effect(Op::Store, &[id, whole]);
    }
}
