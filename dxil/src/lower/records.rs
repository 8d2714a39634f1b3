//! Memory that functions and shaders share: payloads, attributes, and the parameters of exports.

use hlslc_codegen::view::{self, Index, Offset, RecordId, RecordKind, Step};
use hlslc_frontend::layout::Shape;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::FunctionId;

use super::{Components, Lowerer, component_type};
use crate::ir::{
    AddressSpace, BinaryOp, CastOp, DxOp, Global, Instruction, Opcode, Type, TypeId, Value,
};
use crate::linkage::{self, Passed, Vectors};

impl Lowerer<'_> {
    /// Gives each parameter and the result an address. Those passed by value get a local copy.
    pub(super) fn receive_parameters(&mut self) {
        let prototype = self.source.prototype;
        let mut arguments = (0..).map(Value::Argument);
        self.result = prototype.result.and_then(|result| match result.by_value {
            Some(_) => Some(self.allocate(result.stored)),
            None => arguments.next(),
        });
        for (passed, argument) in prototype.parameters.iter().zip(arguments) {
            let address =
                if passed.by_value.is_some() { self.allocate(passed.stored) } else { argument };
            if address != argument {
                self.store_passed(passed, address, argument);
            }
            self.parameters.push(address);
        }
    }

    pub(super) fn returned_value(&mut self) -> Option<Value> {
        self.load_passed(&self.source.prototype.result?, self.result?)
    }

    pub(super) fn allocate(&mut self, ty: TypeId) -> Value {
        let pointer = self.b.module.types.pointer(ty, AddressSpace::Private);
        let one = self.b.i32(1);
        self.b.prepend(Opcode::Alloca, pointer, &[one])
    }

    fn store_passed(&mut self, passed: &Passed, address: Value, value: Value) {
        let widen = match self.b.module.types.inner(passed.stored).is_float() {
            true => CastOp::FPExt,
            false if passed.is_signed => CastOp::SExt,
            false => CastOp::ZExt,
        };
        let value = self.b.cast(widen, value, passed.stored);
        self.b.op(Opcode::Store, TypeId::VOID, &[address, value]);
    }

    /// What is at `address`, if it is passed by value.
    fn load_passed(&mut self, passed: &Passed, address: Value) -> Option<Value> {
        let ty = passed.by_value?;
        let is_float = self.b.module.types.inner(ty).is_float();
        let stored = self.b.op(Opcode::Load, passed.stored, &[address]);
        Some(self.b.cast(if is_float { CastOp::FPTrunc } else { CastOp::Trunc }, stored, ty))
    }

    pub(super) fn call_import(&mut self, function: FunctionId, first: RecordId) {
        let prototype = &self.source.linkage.imported[&function];
        let mut records = (first.index()..).map(RecordId::new);
        let mut operands = vec![Value::Function(prototype.id)];
        for (passed, record) in prototype.parameters.iter().zip(&mut records) {
            let address = self.record(record);
            operands.push(self.load_passed(passed, address).unwrap_or(address));
        }
        let result =
            prototype.result.zip(records.next()).map(|(passed, id)| (passed, self.record(id)));
        operands.splice(1..1, result.filter(|_| prototype.returns_by_address()).map(|(_, at)| at));
        let ty = prototype.result.and_then(|result| result.by_value).unwrap_or(TypeId::VOID);
        let value = self.b.op(Opcode::Call, ty, &operands);
        if let Some((passed, address)) = result.filter(|_| ty != TypeId::VOID) {
            self.store_passed(&passed, address, value);
        }
    }

    fn vectors(&self) -> Vectors {
        match self.stage() {
            Stage::Mesh | Stage::Amplification | Stage::Node => Vectors::AsArrays,
            _ => Vectors::Kept,
        }
    }

    fn record_type(&mut self, id: RecordId) -> TypeId {
        let (layouts, names, vectors) =
            (&self.source.layout.types, self.source.input.names, self.vectors());
        let layout = self.source.input.optimized.records[id].layout;
        linkage::record_type(&mut self.b.module.types, layouts, names, layout, vectors)
    }

    /// A record's address.
    pub(super) fn record(&mut self, id: RecordId) -> Value {
        if let Some(&known) = self.records.get(&id) {
            return known;
        }
        let (record, ty) = (self.source.input.optimized.records[id], self.record_type(id));
        let address = match record.kind {
            RecordKind::Parameter(_) if self.stage() == Stage::Mesh => {
                let pointer = self.b.module.types.pointer(ty, AddressSpace::Private);
                self.b.prepend(Opcode::Dx { op: DxOp::GetMeshPayload, overload: ty }, pointer, &[])
            }
            RecordKind::Parameter(position) => self.parameters[position as usize],
            RecordKind::Result => self.result.expect("a function with a result has its address"),
            RecordKind::Node => unreachable!("a node's record has no one address"),
            RecordKind::Argument => self.allocate(ty),
            RecordKind::SharedPayload => {
                let module = &mut self.b.module;
                Value::Global(module.globals.push(Global {
                    name: format!("payload.{}", module.globals.len()),
                    pointer: module.types.pointer(ty, AddressSpace::GroupShared),
                    initializer: Some(module.constants.undef(ty)),
                    constant: false,
                    internal: false,
                }))
            }
        };
        *self.records.entry(id).or_insert(address)
    }

    /// The address of one scalar of the value at `offset`, unless it is surely out of bounds.
    pub(super) fn record_address(
        &mut self,
        id: RecordId,
        element: Option<[view::Value; 2]>,
        offset: &Offset,
        ty: view::Type,
        component: usize,
    ) -> Option<Value> {
        let (layouts, scalar) = (&self.source.layout.types, ty.scalar());
        let constant = offset.constant + component as u32 * scalar.bits() / 8;
        let root = self.source.input.optimized.records[id].layout;
        let path = Offset { constant, ..offset.clone() }.path(
            layouts,
            root,
            view::Type::Scalar(scalar),
        )?;

        let base = match element {
            Some(element) => {
                let ty = self.record_type(id);
                self.node_record(ty, element)?
            }
            None => self.record(id),
        };
        let mut operands = vec![base, self.b.i32(0)];
        operands.extend(path.steps.iter().map(|&step| match step {
            Step::Member(position) => self.b.i32(position),
            Step::Element(index) | Step::Stored(index) | Step::Component(index) => match index {
                Index::Constant(position) => self.b.i32(position),
                Index::Dynamic(value) => self.scalar(value),
            },
        }));
        if let Shape::Matrix { matrix, .. } = layouts[path.leaf].shape {
            let [vector, component] = [operands.remove(operands.len() - 2), operands.pop()?];
            let start = self.b.binary_with(BinaryOp::Mul, vector, matrix.stored_shape().1.into());
            let flat = self.b.binary(BinaryOp::Add, start, component);
            match self.vectors() {
                Vectors::AsArrays => operands.push(flat),
                Vectors::Kept => operands.extend([
                    self.b.i32(0),
                    self.b.binary_with(BinaryOp::UDiv, flat, matrix.columns.into()),
                    self.b.binary_with(BinaryOp::URem, flat, matrix.columns.into()),
                ]),
            }
        }
        let Type::Pointer(_, space) = self.b.module.types[self.b.ty(base)] else { return None };
        let pointer = self.b.module.types.pointer(component_type(ty), space);
        Some(if operands.len() == 2 {
            base
        } else {
            self.b.op(Opcode::ElementPointer, pointer, &operands)
        })
    }

    pub(super) fn load_record(
        &mut self,
        id: RecordId,
        element: Option<[view::Value; 2]>,
        offset: &Offset,
        ty: view::Type,
    ) -> Components {
        let (scalar, invariant) = (component_type(ty), self.stage() == Stage::Mesh);
        let load = |component| match self.record_address(id, element, offset, ty, component) {
            Some(address) => self.b.emit(Instruction {
                invariant,
                ..Instruction::new(Opcode::Load, scalar, &[address])
            }),
            None => self.b.scalar(scalar, 0),
        };
        (0..ty.components()).map(load).collect()
    }

    pub(super) fn store_record(
        &mut self,
        id: RecordId,
        element: Option<[view::Value; 2]>,
        offset: &Offset,
        value: view::Value,
    ) {
        let ty = self.function[value].ty;
        for (component, value) in self.maybe_undefined(value).into_iter().enumerate() {
            if !self.b.module.constants.is_undef(value)
                && let Some(address) = self.record_address(id, element, offset, ty, component)
            {
                self.b.op(Opcode::Store, TypeId::VOID, &[address, value]);
            }
        }
    }

    /// A `dx.op` call whose last argument, and whose overload, is a record.
    pub(super) fn call_with_record(
        &mut self,
        op: DxOp,
        result: TypeId,
        mut arguments: Components,
        record: RecordId,
    ) -> Value {
        let address = self.record(record);
        arguments.push(address);
        self.b.dx(op, self.b.module.types.inner(self.b.ty(address)), result, &arguments)
    }
}
