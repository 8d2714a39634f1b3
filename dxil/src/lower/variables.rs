//! Local arrays, constant tables and group-shared memory, as flat arrays of scalars.

use hlslc_codegen::view::{self, Kind, Place, VariableId};
use hlslc_frontend::options::Stage;

use super::{Components, Lowerer, component_type};
use crate::ir::{
    AddressSpace, AtomicOp, BinaryOp, CastOp, ConstantKind, Global, Instruction, Opcode, Predicate,
    Type, TypeId, Value,
};

/// The arrays that hold a variable: one for each component of its elements, which spares the
/// index arithmetic, or else one with the components interleaved.
#[derive(Clone)]
pub struct Storage {
    arrays: Components,
    /// The scalars that each element takes in an array.
    stride: u32,
    scalar_pointer: TypeId,
}

impl Lowerer<'_> {
    fn storage(&mut self, id: VariableId) -> Storage {
        if let Some(known) = self.shared.variables.get(&id) {
            return known.clone();
        }
        let variable = &self.source.input.optimized.variables[id];
        let scalar = component_type(variable.element);
        let components = variable.element.components();
        let is_shared = matches!(variable.storage, view::Storage::GroupShared);
        if is_shared && self.thread_group().is_none() {
            self.span = variable.span;
            self.require_stage(Stage::Compute, "'groupshared' memory");
        }
        // Drivers turn neighbouring accesses of shared memory into wide ones.
        let is_interleaved = is_shared || components > 1 && self.has_dynamic_component(id);
        let (array_count, stride) = if is_interleaved { (1, components) } else { (components, 1) };

        let space = if is_shared { AddressSpace::GroupShared } else { AddressSpace::Private };
        let types = &mut self.b.module.types;
        let array = types.array(scalar, variable.count.saturating_mul(stride as u32));
        let (pointer, scalar_pointer) = (types.pointer(array, space), types.pointer(scalar, space));
        let arrays = (0..array_count).map(|part| {
            let name = format!("{}.{}", variable.name, self.b.module.globals.len());
            let constants = &mut self.b.module.constants;
            let initializer = match &variable.storage {
                view::Storage::Local => return self.allocate(array),
                view::Storage::GroupShared => constants.undef(array),
                view::Storage::Constant(bits) => {
                    let bits = bits.iter().skip(part).step_by(array_count).copied();
                    constants.array(array, scalar, bits)
                }
            };
            let (initializer, constant) = (Some(initializer), !is_shared);
            let global = Global { name, pointer, initializer, constant, internal: constant };
            Value::Global(self.b.module.globals.push(global))
        });
        let storage = Storage { arrays: arrays.collect(), stride: stride as u32, scalar_pointer };
        let current = self.b.site;
        for &(piece, site) in
            variable.holds.iter().filter(|_| matches!(variable.storage, view::Storage::Local))
        {
            self.b.site = Some(site);
            for (component, &array) in (0..).zip(&storage.arrays) {
                self.b.prepend(
                    Opcode::Describe { piece, component: Some(component) },
                    TypeId::VOID,
                    &[array],
                );
            }
        }
        self.b.site = current;
        self.shared.variables.insert(id, storage.clone());
        storage
    }

    fn has_dynamic_component(&self, id: VariableId) -> bool {
        self.source.input.optimized.functions.iter().any(|function| {
            function.instructions().any(|(_, instruction)| {
                let (Kind::Load(place) | Kind::Store(place, _)) = &instruction.kind else {
                    return false;
                };
                matches!(**place, Place::Variable { variable, component: Some(component), .. }
                if variable == id && function.constant(component).is_none())
            })
        })
    }

    /// The addresses of `count` components from `first`. One that is surely out of bounds is absent.
    pub(super) fn addresses(
        &mut self,
        id: VariableId,
        index: view::Value,
        first: Option<view::Value>,
        count: usize,
    ) -> Vec<Option<Value>> {
        let Storage { arrays, stride, scalar_pointer } = self.storage(id);
        let length = u64::from(self.source.input.optimized.variables[id].count) * u64::from(stride);
        let zero = self.b.i32(0);
        let index = self.scalar(index);
        let start = self.b.binary_with(BinaryOp::Mul, index, stride.into());
        let first = first.map_or(zero, |first| self.scalar(first));
        (0..count as u64)
            .map(|position| {
                let component = self.b.binary_with(BinaryOp::Add, first, position);
                let (array, index) = match arrays[..] {
                    [array] => (array, self.b.binary(BinaryOp::Add, start, component)),
                    _ => (*arrays.get(self.b.bits(component)? as usize)?, start),
                };
                let in_bounds = self.b.bits(index).is_none_or(|index| index < length);
                in_bounds.then(|| {
                    self.b.op(Opcode::ElementPointer, scalar_pointer, &[array, zero, index])
                })
            })
            .collect()
    }

    pub(super) fn load_variable(
        &mut self,
        id: VariableId,
        index: view::Value,
        component: Option<view::Value>,
        ty: view::Type,
    ) -> Components {
        let scalar = component_type(ty);
        let invariant =
            matches!(self.source.input.optimized.variables[id].storage, view::Storage::Constant(_));
        let addresses = self.addresses(id, index, component, ty.components());
        let load = |address| match address {
            Some(address) => self.b.emit(Instruction {
                invariant,
                ..Instruction::new(Opcode::Load, scalar, &[address])
            }),
            None => self.b.scalar(scalar, 0),
        };
        addresses.into_iter().map(load).collect()
    }

    pub(super) fn store_variable(
        &mut self,
        id: VariableId,
        index: view::Value,
        component: Option<view::Value>,
        value: view::Value,
    ) {
        let values = self.maybe_undefined(value);
        for (address, value) in
            self.addresses(id, index, component, values.len()).into_iter().zip(values)
        {
            if let Some(address) = address.filter(|_| !self.b.module.constants.is_undef(value)) {
                self.b.op(Opcode::Store, TypeId::VOID, &[address, value]);
            }
        }
    }

    /// The operands are integers: the comparand if there is one, then the value.
    pub(super) fn atomic_at(
        &mut self,
        op: view::AtomicOp,
        address: Option<Value>,
        operands: &[Value],
    ) -> Value {
        let ty = self.b.ty(operands[0]);
        let Some(address) = address else { return self.b.scalar(ty, 0) };
        let Type::Pointer(_, space) = self.b.module.types[self.b.ty(address)] else {
            unreachable!("an address")
        };
        if space == AddressSpace::Private {
            self.error("an atomic operation needs 'groupshared' memory or a writable resource");
        }
        let pointer = self.b.module.types.pointer(ty, space);
        let operands = [&[self.b.cast(CastOp::Bitcast, address, pointer)], operands].concat();
        let op = match op {
            view::AtomicOp::Add => AtomicOp::Add,
            view::AtomicOp::And => AtomicOp::And,
            view::AtomicOp::Or => AtomicOp::Or,
            view::AtomicOp::Xor => AtomicOp::Xor,
            view::AtomicOp::SMin => AtomicOp::SMin,
            view::AtomicOp::SMax => AtomicOp::SMax,
            view::AtomicOp::UMin => AtomicOp::UMin,
            view::AtomicOp::UMax => AtomicOp::UMax,
            view::AtomicOp::Exchange => AtomicOp::Exchange,
            view::AtomicOp::CompareExchange => {
                let pair = Type::Struct { name: None, fields: [ty, TypeId::I1].into() };
                let pair = self.b.module.types.intern(pair);
                let pair = self.b.op(Opcode::CompareExchange, pair, &operands);
                return self.b.extract(pair, 0);
            }
        };
        self.b.op(Opcode::Atomic(op), ty, &operands)
    }

    /// True, read from a table that drivers know by its name and will not fold early.
    pub(super) fn stay_in_loop(&mut self) -> Value {
        const NAME: &str = "dx.break.cond";
        if let Some(known) = self.stay_in_loop {
            return known;
        }
        let zero = self.b.i32(0);
        let module = &mut self.b.module;
        let array = module.types.array(TypeId::I32, 1);
        let existing =
            module.globals.iter().find(|(_, global)| global.name == NAME).map(|(id, _)| id);
        let table = existing.unwrap_or_else(|| {
            module.globals.push(Global {
                name: NAME.into(),
                pointer: module.types.pointer(array, AddressSpace::Private),
                initializer: Some(module.constants.intern(array, ConstantKind::Zero)),
                constant: true,
                internal: true,
            })
        });
        let pointer = module.types.pointer(TypeId::I32, AddressSpace::Private);
        let address =
            self.b.op(Opcode::ElementPointer, pointer, &[Value::Global(table), zero, zero]);
        let loaded = self.b.prepend(Opcode::Load, TypeId::I32, &[address]);
        let is_zero = self.b.prepend(Opcode::Compare(Predicate::EQ), TypeId::I1, &[loaded, zero]);
        *self.stay_in_loop.insert(is_zero)
    }
}
