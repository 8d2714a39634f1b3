//! Spreads `precise` backwards, through everything that feeds a marked value.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::root_of;
use crate::emit::{Callee, Emitter};
use crate::llvm::{Opcode, Value};

fn markers(ir: &Emitter) -> Vec<Value> {
    ir.calls(|callee| callee == Callee::Precise)
}

fn instructions(ir: &Emitter) -> impl Iterator<Item = Value> {
    ir.module.functions().flat_map(Value::instructions)
}

/// Makes everything precise for now, if anything is. Says whether it did.
pub fn suspend_fast_math(ir: &Emitter) -> bool {
    let is_needed = !markers(ir).is_empty();
    if is_needed {
        instructions(ir).for_each(|instruction| instruction.set_fast_math(false));
    }
    is_needed
}

/// Gives the flags back to whatever no marker depends on, and removes the markers.
pub fn restore_fast_math(ir: &Emitter) {
    let mut stored: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for store in instructions(ir).filter(|instruction| instruction.is(Opcode::LLVMStore)) {
        stored.entry(root_of(store.operand(1))).or_default().push(store.operand(0));
    }
    let mut precise = FxHashSet::default();
    let mut pending = markers(ir);
    while let Some(value) = pending.pop() {
        if !value.is_instruction() || !precise.insert(value) {
            continue;
        }
        if value.is(Opcode::LLVMLoad) {
            pending.extend(stored.remove(&root_of(value.operand(0))).unwrap_or_default());
        }
        pending.extend(value.operands());
        if value.is(Opcode::LLVMPHI) {
            // The branch that chose the value feeds it as much as its operands do.
            let branches =
                value.incoming().flat_map(|(from, _)| from.entries().chain([from.terminator()]));
            pending.extend(branches.filter_map(Value::condition));
        }
    }
    instructions(ir)
        .filter(|instruction| !precise.contains(instruction))
        .for_each(|free| _ = ir.relaxed(free));
    markers(ir).into_iter().for_each(Value::erase);
}
