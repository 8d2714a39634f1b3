//! Checks that a library's code is well typed and in SSA form, as the passes that follow assume.
//!
//! A hash or a digest catches damage first, but a library may have neither of its code.

use std::collections::BTreeSet;

use crate::ir::{
    Block, Body, ConstantKind, DxOp, Instruction, Module, Opcode, Type, TypeId, Value,
};

pub fn is_well_formed(module: &Module) -> bool {
    let is_valid = |body: &Body| {
        let checker = Checker { module, body };
        body.instructions.values().all(|it| checker.instruction(it)) && is_in_ssa_form(body)
    };
    let is_initialized = |(pointer, value): (TypeId, Value)| {
        is_data(module, value) && module.types.inner(pointer) == module.type_of_constant(value)
    };
    let mut initializers =
        module.globals.values().filter_map(|it| Some((it.pointer, it.initializer?)));
    initializers.all(is_initialized) && module.bodies().all(is_valid)
}

/// Whether each phi has a value for just the edges into its block, and definitions dominate uses.
fn is_in_ssa_form(body: &Body) -> bool {
    let graph = body.graph();
    let mut homes = vec![0; body.instructions.len()];
    for (block, contents) in body.blocks.iter() {
        contents.instructions.iter().for_each(|id| homes[id.index()] = block.index());
    }
    let reaches = |value, block| match value {
        Value::Instruction(id) => graph.dominates(homes[id.index()], block),
        _ => true,
    };
    let is_sound = |block: usize, instruction: &Instruction| {
        if instruction.opcode != Opcode::Phi {
            return instruction.operands.iter().all(|&operand| reaches(operand, block));
        }
        let source = |pair: &[Value]| match *pair {
            [value, Value::Block(from)] => reaches(value, from.index()).then_some(from.index()),
            _ => None,
        };
        let sources: Option<BTreeSet<_>> = instruction.operands.chunks(2).map(source).collect();
        block != 0 && sources == Some(graph.predecessors(block).iter().copied().collect())
    };
    let are_phis_first = |block: &Block| {
        block.instructions.is_sorted_by_key(|&id| body.instructions[id].opcode != Opcode::Phi)
    };
    graph.predecessors(0).is_empty()
        && graph.order().len() == body.order.len()
        && graph.is_reducible()
        && body.blocks.values().all(are_phis_first)
        && body.in_order().all(|(id, instruction)| is_sound(homes[id.index()], instruction))
}

/// Whether a value is no function, and any constant in it is of a kind that its type can have.
fn is_data(module: &Module, value: Value) -> bool {
    let Some(constant) = module.constants.get(value) else {
        return !matches!(value, Value::Function(_));
    };
    let fits = match (&constant.kind, &module.types[constant.ty]) {
        (ConstantKind::Undef, _) | (ConstantKind::Zero, Type::Pointer(..)) => true,
        (ConstantKind::Scalar(_), _) => constant.ty.bits() > 0,
        (ConstantKind::ElementPointer(_) | ConstantKind::Bitcast(_), ty) => {
            matches!(ty, Type::Pointer(..))
        }
        (_, ty) => matches!(ty, Type::Array(..) | Type::Vector(..) | Type::Struct { .. }),
    };
    fits && constant.kind.operands().iter().all(|&part| is_data(module, part))
}

struct Checker<'a> {
    module: &'a Module,
    body: &'a Body,
}

impl Checker<'_> {
    fn instruction(&self, instruction: &Instruction) -> bool {
        use Opcode::*;
        let (types, ty) = (&self.module.types, instruction.ty);
        let operands = &instruction.operands[usize::from(instruction.opcode == Call)..];
        let values = operands.iter().filter(|it| !matches!(it, Value::Block(_)));
        let given: Vec<_> = values.map(|&it| self.module.type_of(self.body, it)).collect();
        let is_pointer = |ty| matches!(types[ty], Type::Pointer(..));
        let points_to = |pointer, target| is_pointer(pointer) && types.inner(pointer) == target;
        let is_typed = match (instruction.opcode, &given[..]) {
            (Binary(_), &[left, right]) => ty.bits() > 0 && left == ty && right == ty,
            (Compare(how), &[left, right]) => {
                left.bits() > 0 && left == right && how.is_float() == left.is_float()
            }
            (Cast(_), &[from]) => match (&types[from], &types[ty]) {
                (Type::Vector(_, before), Type::Vector(_, after)) => before == after,
                (Type::Pointer(..), Type::Pointer(..)) => true,
                _ => from.bits() > 0 && ty.bits() > 0,
            },
            (Select, &[TypeId::I1, yes, no]) => yes == ty && no == ty,
            (Phi, all) => all.iter().all(|&it| it == ty),
            (ExtractValue(field), &[whole]) => types.fields(whole).get(field as usize) == Some(&ty),
            (Alloca, &[count]) => is_pointer(ty) && count.is_int(),
            (Load, &[pointer]) => points_to(pointer, ty),
            (Store | Atomic(_), &[pointer, value]) => points_to(pointer, value),
            (CompareExchange, &[pointer, old, new]) => points_to(pointer, old) && old == new,
            (ElementPointer, &[pointer, ref path @ ..]) => {
                is_pointer(pointer) && !path.is_empty() && path.iter().all(|it| it.is_int())
            }
            (Call, given) => self.call(instruction, given),
            (Switch, &[selector, ref cases @ ..]) => {
                selector.is_int() && cases.iter().all(|&it| it == selector)
            }
            (Branch, [] | [TypeId::I1]) | (Return, [] | [_]) | (Unreachable, []) => true,
            _ => false,
        };
        is_typed && operands.iter().all(|&operand| is_data(self.module, operand))
    }

    fn call(&self, call: &Instruction, given: &[TypeId]) -> bool {
        let &[Value::Function(callee), ref arguments @ ..] = &call.operands[..] else {
            return false;
        };
        let (types, callee) = (&self.module.types, &self.module.functions[callee]);
        let actual = [call.ty].into_iter().chain(given.iter().copied());
        let is_of_class = |name: &str| {
            let number = arguments.first().and_then(|&it| self.module.constants.bits(it));
            number.and_then(DxOp::from_number).map(DxOp::class) == name.split('.').next()
        };
        types[types.inner(callee.pointer)].parts().eq(actual)
            && callee.name.strip_prefix("dx.op.").is_none_or(is_of_class)
    }
}
