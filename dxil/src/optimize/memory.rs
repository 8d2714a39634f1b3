//! Local arrays and group-shared memory: what is known to be in them.

use rustc_hash::FxHashMap;

use super::dead_code::local_array;
use crate::ir::{
    Body, ConstantKind, Effect, Global, InstructionId, Module, Opcode, Type, TypeId, Value,
};

/// Turns each local array that is only ever filled with constants into a constant table.
///
/// A read before the one store to an element would be undefined, so order does not matter.
pub fn make_tables(module: &mut Module, body: &mut Body) {
    // The entries of each array; `None` once it is known not to be a table.
    let mut arrays: FxHashMap<InstructionId, Option<Vec<Option<u64>>>> = FxHashMap::default();
    let mut candidates = Vec::new();
    for (id, instruction) in body.in_order() {
        if instruction.opcode == Opcode::Alloca
            && let Type::Array(element, length) = module.types[module.types.inner(instruction.ty)]
            && element.bits() > 0
        {
            arrays.insert(id, Some(vec![None; length as usize]));
            candidates.push(id);
        }
        if matches!(
            instruction.opcode,
            Opcode::Load | Opcode::ElementPointer | Opcode::Describe { .. }
        ) || arrays.is_empty()
        {
            continue;
        }
        for array in instruction.operands.iter().filter_map(|&operand| local_array(body, operand)) {
            let Some(state) = arrays.get_mut(&array) else { continue };
            let mut record = || {
                let &[pointer, value] = &instruction.operands[..] else { return None };
                let index = module.constants.bits(*body.definition(pointer)?.operands.get(2)?)?;
                let bits =
                    module.constants.bits(value).filter(|_| instruction.opcode == Opcode::Store)?;
                let entry = state.as_mut()?.get_mut(index as usize)?;
                (*entry.get_or_insert(bits) == bits).then_some(())
            };
            if record().is_none() {
                *state = None;
            }
        }
    }

    let mut tables = FxHashMap::default();
    for id in candidates {
        let Some(Some(entries)) = arrays.remove(&id) else { continue };
        let pointer = body.instructions[id].ty;
        let (ty, bits) =
            (module.types.inner(pointer), entries.into_iter().map(Option::unwrap_or_default));
        let initializer = Some(module.constants.array(ty, module.types.inner(ty), bits));
        let name = format!("table.{}", module.globals.len());
        let table = Global { name, pointer, initializer, constant: true, internal: true };
        tables.insert(id, Value::Global(module.globals.push(table)));
    }
    if tables.is_empty() {
        return;
    }
    let table_of = |body: &Body, id: InstructionId| {
        tables.get(&local_array(body, *body.instructions[id].operands.first()?)?).copied()
    };
    let accesses: Vec<_> =
        body.in_order().filter_map(|(id, _)| Some((id, table_of(body, id)?))).collect();
    let mut is_removed = vec![false; body.instructions.len()];
    for (id, table) in accesses {
        let instruction = &mut body.instructions[id];
        match instruction.opcode {
            Opcode::ElementPointer => instruction.operands[0] = table,
            Opcode::Load => instruction.invariant = true,
            _ => is_removed[id.index()] = true,
        }
    }
    for block in body.blocks.values_mut() {
        block.instructions.retain(|id| !is_removed[id.index()]);
    }
}

/// What is at a constant address in a constant table.
pub fn table_entry(module: &mut Module, address: Value) -> Option<Value> {
    let &[Value::Global(table), _, index] = module.constants.get(address)?.kind.operands() else {
        return None;
    };
    let contents = module.constants.get(module.globals[table].initializer?)?;
    let index = module.constants.bits(index)? as usize;
    let bits = match &contents.kind {
        ConstantKind::Data(entries) => entries.get(index).copied(),
        ConstantKind::Aggregate(entries) => {
            entries.get(index).and_then(|&entry| module.constants.bits(entry))
        }
        _ => return None,
    };
    Some(module.constants.scalar(module.types.inner(contents.ty), bits.unwrap_or(0)))
}

/// The values that the instructions so far in one block have loaded or stored.
#[derive(Default)]
pub struct Known(FxHashMap<Value, FxHashMap<Value, Value>>);

impl Known {
    pub fn get(&self, module: &Module, body: &Body, address: Value) -> Option<Value> {
        self.0.get(&split(module, body, address).0)?.get(&address).copied()
    }

    /// Takes account of an instruction that has just been appended.
    pub fn note(&mut self, module: &Module, body: &Body, id: InstructionId) {
        let instruction = &body.instructions[id];
        match (instruction.opcode, &instruction.operands[..]) {
            (Opcode::Load, &[address]) => {
                let object = self.0.entry(split(module, body, address).0).or_default();
                object.insert(address, Value::Instruction(id));
            }
            (Opcode::Store, &[address, value]) => {
                let (root, base, offset) = split(module, body, address);
                // Two parameters may be one object.
                if matches!(root, Value::Argument(_)) {
                    self.0
                        .retain(|&other, _| other == root || !matches!(other, Value::Argument(_)));
                }
                let object = self.0.entry(root).or_default();
                if object.len() > MAX_KNOWN {
                    object.clear();
                }
                object.retain(|&other, _| {
                    let (_, other_base, other_offset) = split(module, body, other);
                    other_base == base && other_offset != offset
                });
                object.insert(address, value);
            }
            (Opcode::Dx { op, overload }, _) => {
                let takes_record = overload != TypeId::VOID && overload.bits() == 0;
                // Lanes of one wave pass data through shared memory without a barrier.
                if takes_record || matches!(op.effect(), Effect::Barrier | Effect::Wave) {
                    self.0.clear();
                }
            }
            _ if instruction.has_effect() => self.0.clear(),
            _ => {}
        }
    }
}

/// Each store looks at everything known of its object.
const MAX_KNOWN: usize = 64;

/// An address as its object, and a last index that is a constant added to the rest of the path.
/// Addresses that differ only in that constant are distinct.
fn split(module: &Module, body: &Body, address: Value) -> (Value, [Option<Value>; 2], u64) {
    let path = match body.definition(address) {
        Some(instruction) if instruction.opcode == Opcode::ElementPointer => {
            &instruction.operands[..]
        }
        _ => module.constants.get(address).map_or(&[][..], |constant| constant.kind.operands()),
    };
    let &[root, _, index] = path else {
        return (path.first().copied().unwrap_or(address), [Some(address), None], 0);
    };
    let sum =
        body.definition(index).filter(|sum| sum.opcode == Opcode::Binary(crate::ir::BinaryOp::Add));
    match (
        module.constants.bits(index),
        sum.and_then(|sum| Some((sum.operands[0], module.constants.bits(sum.operands[1])?))),
    ) {
        (Some(offset), _) => (root, [None, None], offset),
        (_, Some((base, offset))) => (root, [None, Some(base)], offset),
        _ => (root, [None, Some(index)], 0),
    }
}
