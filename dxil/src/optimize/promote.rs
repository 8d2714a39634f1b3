//! Keeps in registers the local memory that is only ever accessed at constant places.
//!
//! Phis are made on demand, as in Braun et al., "Simple and Efficient Construction of Static
//! Single Assignment Form". Rebuilding removes the trivial ones.

use hlslc_codegen::graph::Graph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dead_code::local_array;
use crate::ir::{
    BlockId, Body, ConstantKind, Instruction, InstructionId, Module, Opcode, TypeId, Value,
};

/// An `alloca`, and the index of one element or none for the whole.
type Slot = (InstructionId, Option<u64>);

pub fn promote(module: &mut Module, body: &mut Body) {
    let escaping = escaping(module, body);
    let mut at_end = FxHashMap::default();
    let mut replaced = FxHashMap::default();
    let mut exposed_loads = Vec::new();
    for &block in &body.order {
        let mut instructions = std::mem::take(&mut body.blocks[block].instructions);
        instructions.retain(|&id| {
            let instruction = &body.instructions[id];
            let Some(slot) = slot(module, body, instruction).filter(|it| !escaping.contains(&it.0))
            else {
                return true;
            };
            match (instruction.opcode, at_end.get(&(block, slot))) {
                (Opcode::Store, _) => _ = at_end.insert((block, slot), instruction.operands[1]),
                (_, Some(&value)) => _ = replaced.insert(Value::Instruction(id), value),
                _ => exposed_loads.push((id, block, slot)),
            }
            false
        });
        body.blocks[block].instructions = instructions;
    }

    let graph = body.graph();
    let mut finder = Finder { module, body, graph, at_end, at_start: FxHashMap::default() };
    for (load, block, slot) in exposed_loads {
        let ty = finder.body.instructions[load].ty;
        replaced.insert(Value::Instruction(load), finder.at_start(block, slot, ty));
    }
    for operand in body.instructions.values_mut().flat_map(|instruction| &mut instruction.operands)
    {
        while let Some(&value) = replaced.get(operand) {
            *operand = value;
        }
    }
}

/// What a load or a store accesses, if that is known.
fn slot(module: &Module, body: &Body, access: &Instruction) -> Option<Slot> {
    let &address = access
        .operands
        .first()
        .filter(|_| matches!(access.opcode, Opcode::Load | Opcode::Store))?;
    let local = local_array(body, address)?;
    match body.definition(address)?.operands[..] {
        _ if address == Value::Instruction(local) => Some((local, None)),
        [_, _, index] => Some((local, Some(module.constants.bits(index)?))),
        _ => None,
    }
}

/// The locals that are used in some other way, or both whole and in parts.
fn escaping(module: &Module, body: &Body) -> FxHashSet<InstructionId> {
    let mut is_whole = FxHashMap::default();
    let mut escaping = FxHashSet::default();
    for (_, user) in body.in_order().filter(|(_, user)| user.opcode != Opcode::ElementPointer) {
        match slot(module, body, user) {
            Some((local, index))
                if *is_whole.entry(local).or_insert(index.is_none()) == index.is_none() => {}
            _ => {
                escaping.extend(user.operands.iter().filter_map(|&value| local_array(body, value)))
            }
        }
    }
    escaping
}

struct Finder<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    graph: Graph,
    /// The last value that each block stores in each slot.
    at_end: FxHashMap<(BlockId, Slot), Value>,
    at_start: FxHashMap<(BlockId, Slot), Value>,
}

impl Finder<'_> {
    fn at_end(&mut self, block: BlockId, slot: Slot, ty: TypeId) -> Value {
        self.at_end.get(&(block, slot)).copied().unwrap_or_else(|| self.at_start(block, slot, ty))
    }

    fn at_start(&mut self, block: BlockId, slot: Slot, ty: TypeId) -> Value {
        if let Some(&known) = self.at_start.get(&(block, slot)) {
            return known;
        }
        let predecessors = self.graph.predecessors(block.index());
        let value =
            match predecessors.iter().map(|&index| BlockId::new(index)).collect::<Vec<_>>()[..] {
                [] if ty.bits() == 0 => self.module.constants.intern(ty, ConstantKind::Zero),
                [] => self.module.constants.scalar(ty, 0),
                [only] => self.at_end(only, slot, ty),
                ref several => {
                    let phi = self.body.instructions.push(Instruction::new(Opcode::Phi, ty, &[]));
                    self.body.blocks[block].instructions.insert(0, phi);
                    self.at_start.insert((block, slot), Value::Instruction(phi));
                    for &from in several {
                        let value = self.at_end(from, slot, ty);
                        self.body.instructions[phi].operands.extend([value, Value::Block(from)]);
                    }
                    Value::Instruction(phi)
                }
            };
        *self.at_start.entry((block, slot)).or_insert(value)
    }
}
