//! The optimiser: a short list of LLVM's passes, with ours in between.
//!
//! `instcombine` is left out on purpose. It folds addresses into forms that no longer show which
//! member they name, and makes phis of pointers; what it would do for vectors, `import` does.

mod precise;
mod split;
mod statics;
mod trips;
mod unroll;

use hlslc_frontend::Diagnostics;

use crate::Target;
use crate::emit::{Callee, Emitter};
use crate::llvm::Pass::{self, *};
use crate::llvm::{Opcode, PassRunner, Value};

/// Run on each function before it is inlined, so that every copy is small.
const SIMPLIFY: &[Pass] = &[Sroa, ForwardParts, EarlyCse, SimplifyCfg];

/// Run whenever inlining or a pass of ours may have made something constant.
const FOLD: &[Pass] = &[SimplifyCfg, Sroa, ForwardParts, EarlyCse, InstSimplify, SimplifyCfg];

/// By now a `[branch]` is no longer pinned, so nothing may be flattened.
const FINISH: &[Pass] = &[Adce, TidyCfg];

/// The most times that unrolling one loop may show how to unroll another.
const UNROLL_ROUNDS: u32 = 32;

pub fn optimize(ir: &Emitter, wrappers: &[Value], target: &Target, diagnostics: &mut Diagnostics) {
    let runner = PassRunner::default();
    let run = |passes| wrappers.iter().for_each(|&wrapper| runner.run(wrapper, passes));

    // Nothing may be simplified until it is known what feeds a `precise` value.
    let has_precise = precise::suspend_fast_math(ir);
    let is_callee = |function: &Value| function.has_body() && !wrappers.contains(function);
    let callees: Vec<_> = ir.module.functions().filter(is_callee).collect();
    for &callee in &callees {
        runner.run(callee, if has_precise { &[Sroa] } else { SIMPLIFY });
    }
    wrappers.iter().copied().for_each(inline_calls);
    remove_unused(callees);
    statics::localize(ir, wrappers);
    if has_precise {
        run(&[Sroa, ForwardParts]);
        precise::restore_fast_math(ir);
    }
    run(FOLD);

    for _ in 0..UNROLL_ROUNDS {
        let mut changed = settle_divisions(ir);
        for &wrapper in wrappers {
            changed |= unroll::unroll_loops(ir, wrapper);
            changed |= split::split_structs(ir, wrapper);
        }
        if !changed {
            break;
        }
        run(FOLD);
    }
    if target.must_unroll {
        wrappers.iter().for_each(|&wrapper| unroll::report_failures(ir, wrapper, diagnostics));
    }
    ir.calls(|callee| callee == Callee::Pin).into_iter().for_each(Value::erase);
    run(FINISH);
}

/// Inlines from the top down, so that constant arguments prune each copy as it is made.
fn inline_calls(wrapper: Value) {
    loop {
        let is_call = |instruction: &Value| {
            instruction.is(Opcode::LLVMCall) && instruction.callee().has_body()
        };
        let calls: Vec<_> = wrapper.instructions().filter(is_call).collect();
        if calls.is_empty() {
            return;
        }
        // Each splits its block, which costs as much as what follows it there.
        calls.into_iter().rev().for_each(Value::inline);
    }
}

/// What stays is what a library lists as a constructor or destructor.
fn remove_unused(mut functions: Vec<Value>) {
    loop {
        let before = functions.len();
        functions
            .extract_if(.., |function| function.users().next().is_none())
            .for_each(Value::delete);
        if functions.len() == before {
            return;
        }
    }
}

/// Hands to LLVM the divisions whose divisors have become safe constants.
fn settle_divisions(ir: &Emitter) -> bool {
    let mut may_fold = false;
    for call in ir.calls(|callee| matches!(callee, Callee::Divide(_))) {
        let Some(Callee::Divide(op)) = ir.callee(call) else { continue };
        ir.builder.move_before(call);
        if let Some(quotient) = ir.divide_by_constant(op, call.operand(0), call.operand(1)) {
            may_fold |= quotient.is_constant();
            call.replace_uses(quotient);
            call.erase();
        }
    }
    may_fold
}
