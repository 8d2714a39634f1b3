//! Rewrites what only this crate understands as plain LLVM: handles, `dx.op` calls and hints.

mod handles;

use rustc_hash::FxHashMap;

use crate::ir::{
    Body, DxOp, FunctionId, Hint, InstructionId, Module, Opcode, Operands, TypeId, Value,
};
use crate::metadata::HostTypes;
use crate::shader::Shader;

/// The function for each class and overload of operation.
type Declared = FxHashMap<(&'static str, TypeId), FunctionId>;

pub fn finish(module: &mut Module, bodies: &mut [Body], shader: &Shader, host_types: &HostTypes) {
    let mut declared = Declared::default();
    for body in bodies {
        let non_uniform = handles::create(module, body, shader, host_types);
        narrow_raw_loads(module, body);
        repeat_phi_edges(body);
        attach_hints(module, body, &non_uniform);
        declare_operations(module, body, &mut declared);
    }
}

/// Asks each raw load for no more components than are used.
fn narrow_raw_loads(module: &mut Module, body: &mut Body) {
    const MASK: usize = 3;
    let mut last_used: FxHashMap<InstructionId, u32> = FxHashMap::default();
    for (_, instruction) in body.in_order() {
        if let Opcode::ExtractValue(component @ ..4) = instruction.opcode
            && let Value::Instruction(load) = instruction.operands[0]
            && body.instructions[load].dx_op() == Some(DxOp::RawBufferLoad)
        {
            let last = last_used.entry(load).or_default();
            *last = component.max(*last);
        }
    }
    for (load, last) in last_used {
        body.instructions[load].operands[MASK] =
            module.constants.scalar(TypeId::I8, (2 << last) - 1);
    }
}

/// LLVM wants a phi to list a `switch` once for each case that leads to it.
fn repeat_phi_edges(body: &mut Body) {
    for &block in &body.order {
        for &id in &body.blocks[block].instructions {
            if body.instructions[id].opcode != Opcode::Phi {
                break;
            }
            let repeated = body.instructions[id].operands.chunks_exact(2).flat_map(|pair| {
                let Value::Block(from) = pair[1] else {
                    unreachable!("a phi's operands are pairs")
                };
                pair.repeat(body.successors(from).filter(|&target| target == block).count())
            });
            body.instructions[id].operands = repeated.collect::<Operands>();
        }
    }
}

fn attach_hints(module: &mut Module, body: &mut Body, non_uniform: &[InstructionId]) {
    for &block in &body.order {
        let instructions = &body.blocks[block].instructions;
        for &id in instructions {
            let instruction = &body.instructions[id];
            let kind = match instruction.opcode {
                Opcode::Dx { .. } if instruction.precise => "dx.precise",
                Opcode::ElementPointer if non_uniform.contains(&id) => "dx.nonuniform",
                _ => continue,
            };
            body.attachments.extend(module.u32_node(&[1]).map(|node| (id, kind, node)));
        }
        let Some((hint, &last)) = body.blocks[block].hint.zip(instructions.last()) else {
            continue;
        };
        let (kind, fields) = if hint == Hint::DontUnroll {
            let name = module.string_field("llvm.loop.unroll.disable");
            ("llvm.loop", vec![module.node(&[name])])
        } else if body.instructions[last].operands.len() > 1 {
            let kind = "dx.controlflow.hints";
            let number = if hint == Hint::Branch { 1 } else { 2 };
            (kind, vec![module.string_field(kind), module.u32_field(number)])
        } else {
            continue;
        };
        body.attachments.push((last, kind, module.metadata.distinct(&fields)));
    }
}

/// Declares one function for each class and overload in use, and calls those.
fn declare_operations(module: &mut Module, body: &mut Body, declared: &mut Declared) {
    for &id in body.order.iter().flat_map(|&block| &body.blocks[block].instructions) {
        let instruction = &body.instructions[id];
        let Opcode::Dx { op, overload } = instruction.opcode else { continue };
        let callee = *declared.entry((op.class(), overload)).or_insert_with(|| {
            let arguments = instruction.operands.iter().map(|&value| module.type_of(body, value));
            let parameters = std::iter::once(TypeId::I32).chain(arguments).collect();
            let ty = module.types.function(instruction.ty, parameters);
            let name = format!("dx.op.{}.{}", op.class(), module.types.overload_name(overload));
            let attributes = op.effect().attributes().into();
            module.add_function(name.trim_end_matches('.').into(), ty, attributes)
        });
        let number = module.constants.scalar(TypeId::I32, op as u64);
        let instruction = &mut body.instructions[id];
        instruction.opcode = Opcode::Call;
        instruction.operands.insert_from_slice(0, &[Value::Function(callee), number]);
    }
}
