//! Breaks up the records that inlined functions passed to each other, since only a library may
//! mention vector types. Each becomes one array for each type of scalar in it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    AddressSpace, BinaryOp, Body, Instruction, InstructionId, Module, Opcode, Type, TypeId, Types,
    Value,
};

/// Fails if a record is used in a way that this compiler never writes.
pub fn flatten(module: &mut Module, body: &mut Body) -> bool {
    let operations = body.in_order().filter(|(_, instruction)| instruction.dx_op().is_some());
    let kept = operations.flat_map(|(_, instruction)| instruction.operands.clone()).collect();
    let mut flattener = Flattener {
        module,
        body,
        kept,
        made: Vec::new(),
        arrays: FxHashMap::default(),
        places: FxHashMap::default(),
        scalars: FxHashMap::default(),
    };
    for block in flattener.body.order.clone() {
        for id in std::mem::take(&mut flattener.body.blocks[block].instructions) {
            if flattener.replace(id).is_none() {
                flattener.made.push(id);
            }
        }
        flattener.body.blocks[block].instructions = std::mem::take(&mut flattener.made);
    }
    let Flattener { body, places, scalars, .. } = flattener;
    let mut operands = body.in_order().flat_map(|(_, instruction)| &instruction.operands);
    !operands.any(|operand| places.contains_key(operand) || scalars.contains_key(operand))
}

struct Flattener<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    /// What `dx.op` calls are given, payloads among it.
    kept: FxHashSet<Value>,
    made: Vec<InstructionId>,
    /// The array for each record and type of scalar.
    arrays: FxHashMap<(InstructionId, TypeId), Value>,
    /// The record that each pointer points into, and the path there.
    places: FxHashMap<Value, (InstructionId, Vec<Value>)>,
    /// The scalars of each vector or matrix.
    scalars: FxHashMap<Value, Vec<Value>>,
}

/// How many scalars of one type an object holds.
fn count(types: &Types, ty: TypeId, scalar: TypeId) -> u32 {
    match &types[ty] {
        &Type::Array(element, length) | &Type::Vector(element, length) => {
            count(types, element, scalar).saturating_mul(length)
        }
        Type::Struct { fields, .. } => {
            fields.iter().map(|&field| count(types, field, scalar)).sum()
        }
        _ => (ty == scalar).into(),
    }
}

impl Flattener<'_> {
    fn make(&mut self, opcode: Opcode, ty: TypeId, operands: &[Value]) -> Value {
        let id = self.body.instructions.push(Instruction::new(opcode, ty, operands));
        self.made.push(id);
        Value::Instruction(id)
    }

    fn number(&mut self, value: u32) -> Value {
        self.module.constants.scalar(TypeId::I32, value.into())
    }

    /// Makes what takes an instruction's place, unless it has nothing to do with a record.
    fn replace(&mut self, id: InstructionId) -> Option<()> {
        let Instruction { opcode, ty, operands, .. } = self.body.instructions[id].clone();
        let itself = Value::Instruction(id);
        match opcode {
            Opcode::Alloca if !self.kept.contains(&itself) => {
                for scalar in TypeId::SCALARS {
                    let types = &mut self.module.types;
                    let length @ 1.. = count(types, types.inner(ty), scalar) else { continue };
                    let array = types.array(scalar, length);
                    let pointer = types.pointer(array, AddressSpace::Private);
                    let array = self.make(Opcode::Alloca, pointer, &operands);
                    self.arrays.insert((id, scalar), array);
                }
                self.places.insert(itself, (id, Vec::new()));
            }
            Opcode::ElementPointer => {
                let (record, path) = self.places.get(&operands[0])?;
                self.places.insert(itself, (*record, [path, &operands[2..]].concat()));
            }
            Opcode::Load => match self.addresses(operands[0], ty)? {
                (scalar, only) if scalar == ty => {
                    self.body.instructions[id].operands[0] = only[0];
                    self.made.push(id);
                }
                (scalar, all) => {
                    let loads =
                        all.into_iter().map(|at| self.make(Opcode::Load, scalar, &[at])).collect();
                    self.scalars.insert(itself, loads);
                }
            },
            Opcode::Store => {
                let stored = self.module.type_of(self.body, operands[1]);
                let (_, addresses) = self.addresses(operands[0], stored)?;
                let values =
                    self.scalars.get(&operands[1]).cloned().unwrap_or_else(|| vec![operands[1]]);
                for (address, value) in addresses.into_iter().zip(values) {
                    self.make(Opcode::Store, TypeId::VOID, &[address, value]);
                }
            }
            Opcode::Cast(_) => {
                let (values, to) =
                    (self.scalars.get(&operands[0])?.clone(), self.module.types.inner(ty));
                let casts =
                    values.into_iter().map(|value| self.make(opcode, to, &[value])).collect();
                self.scalars.insert(itself, casts);
            }
            _ => return None,
        }
        Some(())
    }

    /// The type of the scalars in the scalar, vector or matrix at `pointer`, and their addresses.
    fn addresses(&mut self, pointer: Value, accessed: TypeId) -> Option<(TypeId, Vec<Value>)> {
        let (record, path) = self.places.get(&pointer)?.clone();
        let types = &self.module.types;
        let scalar = TypeId::SCALARS.into_iter().find(|&it| count(types, accessed, it) > 0)?;
        let length = count(types, accessed, scalar);

        let mut ty = types.inner(self.body.instructions[record].ty);
        let (mut constant, mut variable) = (0u32, Vec::new());
        for index in path {
            let known = self.module.constants.bits(index).map(|bits| bits as u32);
            if let fields @ [_, ..] = types.fields(ty) {
                let (before, rest) = fields.split_at_checked(known? as usize)?;
                constant += before.iter().map(|&field| count(types, field, scalar)).sum::<u32>();
                ty = *rest.first()?;
            } else {
                ty = types.inner(ty);
                match known {
                    Some(known) => constant += known * count(types, ty, scalar),
                    None => variable.push((index, count(types, ty, scalar))),
                }
            }
        }

        let (array, zero) = (*self.arrays.get(&(record, scalar))?, self.number(0));
        let pointer = self.module.types.pointer(scalar, AddressSpace::Private);
        let address = |offset| {
            let mut index = self.number(constant + offset);
            for &(position, stride) in &variable {
                let stride = self.number(stride);
                let start =
                    self.make(Opcode::Binary(BinaryOp::Mul), TypeId::I32, &[position, stride]);
                index = self.make(Opcode::Binary(BinaryOp::Add), TypeId::I32, &[start, index]);
            }
            self.make(Opcode::ElementPointer, pointer, &[array, zero, index])
        };
        Some((scalar, (0..length).map(address).collect()))
    }
}
