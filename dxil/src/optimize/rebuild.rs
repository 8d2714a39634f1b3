//! Passes a whole function through the builder again, now that its phis are complete.

use super::memory::Known;
use crate::builder::Builder;
use crate::ir::{BlockId, Body, Instruction, InstructionId, Module, Opcode, Operands, Value};

pub fn rebuild(module: &mut Module, old: &Body) -> Body {
    let graph = old.graph();
    let mut builder = Builder::new(module, &graph, old.blocks.len());
    builder.body.parameters = old.parameters.clone();
    let mut renamed: Vec<Option<Value>> = vec![None; old.instructions.len()];
    let mut loop_phis = Vec::new();
    for block in graph.order().iter().map(|&index| BlockId::new(index)) {
        builder.block = block;
        let mut known = Known::default();
        builder.body.blocks[block].hint = old.blocks[block].hint;
        for &id in &old.blocks[block].instructions {
            let mut instruction = old.instructions[id].clone();
            builder.site = instruction.site;
            if instruction.opcode == Opcode::Phi {
                keep_live_edges(&mut instruction, graph.predecessors(block.index()));
                if let Some(unchanging) = unchanging_value(id, &instruction) {
                    let value = rename(&renamed, unchanging).expect("it dominates the phi");
                    renamed[id.index()] = Some(builder.defined(value));
                    continue;
                }
            }
            let operands = instruction.operands.iter().map(|&operand| rename(&renamed, operand));
            renamed[id.index()] = Some(match operands.collect::<Option<Operands>>() {
                Some(operands) => {
                    builder.precise = instruction.precise;
                    emit(&mut builder, &mut known, Instruction { operands, ..instruction })
                }
                None => {
                    let phi = builder.append(instruction);
                    loop_phis.push(phi);
                    Value::Instruction(phi)
                }
            });
        }
    }
    let mut body = builder.finish();
    for phi in loop_phis {
        for operand in &mut body.instructions[phi].operands {
            *operand = rename(&renamed, *operand).expect("every reachable value is renamed");
        }
    }
    body
}

/// Emits an instruction, unless it loads what is known.
fn emit(builder: &mut Builder, known: &mut Known, instruction: Instruction) -> Value {
    if instruction.opcode == Opcode::Load
        && let Some(value) = known.get(builder.module, &builder.body, instruction.operands[0])
    {
        return value;
    }
    let next = InstructionId::new(builder.body.instructions.len());
    let value = builder.emit(instruction);
    if value == Value::Instruction(next) {
        known.note(builder.module, &builder.body, next);
    }
    value
}

fn rename(renamed: &[Option<Value>], value: Value) -> Option<Value> {
    match value {
        Value::Instruction(id) => renamed[id.index()],
        _ => Some(value),
    }
}

pub fn keep_live_edges(phi: &mut Instruction, predecessors: &[usize]) {
    let is_live =
        |pair: &&[Value]| matches!(pair[1], Value::Block(b) if predecessors.contains(&b.index()));
    phi.operands = phi.operands.chunks_exact(2).filter(is_live).flatten().copied().collect();
}

/// The one value that a phi takes, besides its own.
fn unchanging_value(id: InstructionId, phi: &Instruction) -> Option<Value> {
    let mut values = phi.operands.iter().step_by(2).filter(|&&v| v != Value::Instruction(id));
    let &first = values.next()?;
    values.all(|&value| value == first).then_some(first)
}
