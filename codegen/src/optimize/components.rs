//! Cuts off the computing of vector components that nothing reads.
//!
//! A depth pass may read only the alpha of a colour whose other components take most of the
//! shader. To LLVM the vector is live, and so is all that feeds it.

use rustc_hash::FxHashMap;

use crate::emit::{Callee, Emitter};
use crate::llvm::Opcode::*;
use crate::llvm::Value;
use crate::view::{GeometricOp, MathOp, Op};

/// One bit for each component. A scalar, and whatever has more than these, is all or nothing.
type Components = u8;
const ALL: Components = !0;

/// Replaces each operand of which no component matters. `adce` then removes what made it.
pub fn drop_unread(ir: &Emitter, function: Value) -> bool {
    let is_root = |&instruction: &Value| !is_removable(ir, instruction);
    let mut pending: Vec<_> = function.instructions().filter(is_root).collect();
    let mut read: FxHashMap<_, _> = pending.iter().map(|&root| (root, ALL)).collect();
    let mut pickers = Vec::new();
    while let Some(instruction) = pending.pop() {
        let wanted = read[&instruction];
        for (position, operand) in (0..).zip(instruction.operands()) {
            if !operand.is_instruction() {
                continue;
            }
            let needed = needs(ir, instruction, wanted, position);
            if needed == 0 {
                pickers.push((instruction, position));
                continue;
            }
            let known = read.entry(operand).or_insert(0);
            if needed & !*known != 0 {
                *known |= needed;
                pending.push(operand);
            }
        }
    }
    // An operand that is read elsewhere costs nothing here, and may let two moves become one.
    pickers.retain(|&(user, position)| !read.contains_key(&user.operand(position)));
    for &(user, position) in &pickers {
        user.set_operand(position, user.operand(position).ty().undefined());
        if let Some(source) = passes_on(user, read[&user]) {
            user.replace_uses(source);
        }
    }
    !pickers.is_empty()
}

/// The operand whose `wanted` components an instruction leaves where they are.
fn passes_on(instruction: Value, wanted: Components) -> Option<Value> {
    if instruction.is(LLVMInsertElement) {
        let is_unread = wanted & 1 << instruction.operand(2).as_int()? == 0;
        return is_unread.then(|| instruction.operand(0));
    }
    let is_from = |&position: &u32| {
        let source = instruction.operand(position);
        let mut mask = (0..).zip(instruction.shuffle_mask());
        source.ty() == instruction.ty()
            && mask.all(|(at, from)| {
                wanted & 1 << at == 0 || from == Some(position * source.ty().len() + at)
            })
    };
    (0..2).find(is_from).map(|position| instruction.operand(position))
}

/// Whether it matters only for its result.
pub(super) fn is_removable(ir: &Emitter, instruction: Value) -> bool {
    match instruction.opcode() {
        Some(LLVMCall) => ir.callee(instruction).is_some_and(|it| it.effect().is_removable()),
        Some(LLVMStore | LLVMBr | LLVMSwitch | LLVMRet | LLVMUnreachable) => false,
        _ => true,
    }
}

/// Which components of an operand make the `wanted` ones of the result.
fn needs(ir: &Emitter, instruction: Value, wanted: Components, position: u32) -> Components {
    let width = |value: Value| Some(value.ty()).filter(|ty| ty.is_vector()).map(|ty| ty.len());
    let bit = |index: Value| index.as_int().filter(|&it| it < 8).map(|it| 1 << it);
    let operand_width = width(instruction.operand(position));
    if operand_width.is_some_and(|width| width > 8) {
        return ALL;
    }
    match (instruction.opcode(), position) {
        (Some(LLVMExtractElement), 0) => bit(instruction.operand(1)).unwrap_or(ALL),
        (Some(LLVMInsertElement), 0 | 1) => match bit(instruction.operand(2)) {
            Some(bit) if position == 0 => wanted & !bit & ALL >> (8 - instruction.ty().len()),
            Some(bit) if wanted & bit == 0 && instruction.ty().len() <= 8 => 0,
            _ => ALL,
        },
        (Some(LLVMShuffleVector), _) if instruction.ty().len() <= 8 => {
            let width = operand_width.unwrap_or(1);
            let sources = instruction.shuffle_mask().enumerate();
            let sources =
                sources.filter_map(|(at, source)| source.filter(|_| wanted & 1 << at != 0));
            let own = sources.filter(|source| source / width == position);
            own.fold(0, |bits, source| bits | 1 << (source % width))
        }
        _ if operand_width.is_some()
            && operand_width == width(instruction)
            && is_componentwise(ir, instruction) =>
        {
            wanted
        }
        _ => ALL,
    }
}

/// Not an integer division, which an undefined component would make undefined as a whole.
fn is_componentwise(ir: &Emitter, instruction: Value) -> bool {
    use GeometricOp::*;
    match (instruction.opcode(), ir.callee(instruction)) {
        (_, Some(Callee::Op(Op::Math(op)))) => op != MathOp::Dot,
        (_, Some(Callee::Op(Op::Geometric(op)))) => {
            matches!(op, FClamp | Lerp | Step | SmoothStep | Pow | Exp | Log | Atan2 | FSign)
        }
        (_, Some(Callee::Op(Op::Convert(_)))) => true,
        (opcode, _) => !matches!(
            opcode,
            Some(LLVMCall | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShuffleVector)
        ),
    }
}
