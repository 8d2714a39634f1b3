//! Chooses the functions that stay functions when optimisation is off.
//!
//! Inlining is how resources, stage data and constants are resolved, so only arithmetic can stay.

use rustc_hash::FxHashMap;

use crate::emit::{Callee, Effect, Emitter};
use crate::llvm::{Opcode, TypeKind, Value};
use crate::view::Op;

/// Shorter ones cost about as much to call as to copy.
const FEWEST_INSTRUCTIONS: usize = 16;

pub fn choose(ir: &Emitter, callees: &[Value]) -> Vec<Value> {
    let mut known = FxHashMap::default();
    let is_number = |value: Value| value.ty().scalar().is_some() && !value.ty().is_aggregate();
    let is_worth_keeping = |&function: &Value| {
        let calls: Vec<_> = function.users().collect();
        // No offset, bound or choice of resource is likely to wait for a float to be constant.
        calls.len() > 1
            && calls.iter().all(|call| call.is(Opcode::LLVMCall))
            && calls[0].ty().scalar().is_some_and(|scalar| scalar.is_float())
            && function.parameters().chain([calls[0]]).all(is_number)
            && function.instructions().nth(FEWEST_INSTRUCTIONS).is_some()
            && only_computes(ir, function, &mut known)
    };
    let kept: Vec<_> = callees.iter().copied().filter(is_worth_keeping).collect();
    for function in &kept {
        function.add_attribute("memory", 0);
        function.add_attribute("willreturn", 0);
    }
    kept
}

/// Whether it touches nothing but its parameters and its own variables.
fn only_computes(ir: &Emitter, function: Value, known: &mut FxHashMap<Value, bool>) -> bool {
    if let Some(&answer) = known.get(&function) {
        return answer;
    }
    let is_own = |operand: Value| {
        !operand.is_constant() || !matches!(operand.ty().kind(), TypeKind::Pointer(_))
    };
    let answer = function.instructions().all(|instruction| {
        if !instruction.is(Opcode::LLVMCall) {
            return instruction.operands().all(is_own);
        }
        instruction.arguments().all(is_own)
            && match ir.callee(instruction) {
                Some(Callee::Pin | Callee::Divide(_)) => true,
                Some(callee @ Callee::Op(Op::Math(_) | Op::Geometric(_) | Op::Convert(_))) => {
                    callee.effect() == Effect::Arithmetic
                }
                Some(_) => false,
                None => {
                    instruction.callee().has_body()
                        && only_computes(ir, instruction.callee(), known)
                }
            }
    });
    known.insert(function, answer);
    answer
}
