//! `dx.counters`: the statistics that reflection reports of a shader's code.

use std::collections::BTreeMap;

use crate::ir::{
    AddressSpace, BinaryOp, Body, CastOp, Instruction, Module, Opcode, Type, TypeId, Value,
};

pub fn describe(module: &mut Module, bodies: &[Body]) {
    let mut counts = BTreeMap::<_, u32>::new();
    let mut add = |name, amount: u32| {
        let count = counts.entry(name).or_default();
        *count = count.saturating_add(amount);
    };
    for (id, is_used) in module.globals.ids().zip(module.globals_used_by(bodies)) {
        let array = array_at(module, &Body::default(), Value::Global(id)).filter(|_| is_used);
        array.into_iter().for_each(|([bytes, _], ty)| add(bytes, module.size_of(ty)));
    }
    for body in bodies {
        for (id, instruction) in body.in_order() {
            add("insts", 1);
            let array = |pointer| array_at(module, body, pointer).into_iter();
            match instruction.opcode {
                Opcode::Alloca => array(Value::Instruction(id))
                    .for_each(|([bytes, _], ty)| add(bytes, module.size_of(ty))),
                Opcode::Load | Opcode::Store => {
                    array(instruction.operands[0]).for_each(|([_, accesses], _)| add(accesses, 1))
                }
                _ => counters(module, instruction).iter().for_each(|name| add(name, 1)),
            }
        }
    }
    let pair = |(name, count)| [module.string_field(name), module.u32_field(count)];
    let fields: Vec<_> = counts.into_iter().flat_map(pair).collect();
    let node = module.node_unless_empty(&fields);
    module.name_metadata("dx.counters", &[node]);
}

/// The writable array that a pointer leads into, and the counters of its bytes and its accesses.
fn array_at(module: &Module, body: &Body, pointer: Value) -> Option<([&'static str; 2], TypeId)> {
    let Type::Pointer(ty, space) = module.types[module.type_of(body, pointer)] else { return None };
    let counters = match pointer {
        Value::Global(_) if space == AddressSpace::GroupShared => {
            ["array_tgsm_bytes", "array_tgsm_ldst"]
        }
        Value::Global(id) if module.globals[id].constant => return None,
        Value::Global(_) => ["array_static_bytes", "array_static_ldst"],
        Value::Constant(id) => {
            return array_at(module, body, *module.constants[id].kind.operands().first()?);
        }
        _ => match body.definition(pointer)? {
            Instruction { opcode: Opcode::Alloca, .. } => ["array_local_bytes", "array_local_ldst"],
            Instruction { opcode: Opcode::ElementPointer | Opcode::Cast(_), operands, .. } => {
                return array_at(module, body, operands[0]);
            }
            _ => return None,
        },
    };
    matches!(module.types[ty], Type::Array(..)).then_some((counters, ty))
}

/// The counters that DXC counts an instruction in.
fn counters(module: &Module, instruction: &Instruction) -> &'static [&'static str] {
    use BinaryOp::*;
    match (instruction.opcode, &instruction.operands[..]) {
        (Opcode::Binary(FAdd | FSub | FMul | FDiv | FRem), _) => &["floats"],
        (Opcode::Binary(Add | Sub | Mul | SDiv | SRem | AShr), _) => &["ints"],
        (Opcode::Binary(_) | Opcode::Cast(CastOp::ZExt), _) => &["uints"],
        (Opcode::Cast(CastOp::Trunc | CastOp::SExt), _) => &["ints"],
        (Opcode::Cast(CastOp::Bitcast), _) => &[],
        (Opcode::Cast(_), _) => &["floats"],
        (Opcode::Compare(predicate), _) if predicate.is_float() => &["floats"],
        (Opcode::Compare(_), _) => &["ints"],
        (Opcode::Atomic(_) | Opcode::CompareExchange, _) => &["atomic"],
        (Opcode::Branch, [_, _, _]) => &["branches"],
        (Opcode::Call, &[Value::Function(callee), number, ..])
            if module.functions[callee].name.starts_with("dx.op.") =>
        {
            module.constants.bits(number).map_or(&[], counters_of_operation)
        }
        _ => &[],
    }
}

fn counters_of_operation(number: u64) -> &'static [&'static str] {
    match number {
        6..=29 | 35 | 36 | 47 | 54..=56 | 162 => &["floats"],
        37 | 38 | 41 | 48 | 51 | 163 => &["ints"],
        30..=34 | 39 | 40 | 42..=45 | 49 | 50 | 52 | 53 | 164 => &["uints"],
        60 | 62 | 73 | 223 => &["tex_norm"],
        61 => &["tex_bias"],
        63 => &["tex_grad"],
        64 | 65 | 74 | 224 | 254 | 255 => &["tex_cmp"],
        66 | 68 | 139 | 303 => &["tex_load"],
        67 | 69 | 140 | 174..=177 | 225 | 304 => &["tex_store"],
        70 | 78 | 79 => &["atomic"],
        80 | 244..=246 => &["barrier"],
        97 => &["gs_emit"],
        98 => &["gs_cut"],
        99 => &["gs_emit", "gs_cut"],
        _ => &[],
    }
}
