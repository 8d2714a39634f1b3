//! The optimiser: a short list of LLVM's passes, with ours in between.
//!
//! `instcombine` is left out on purpose. It folds addresses into forms that no longer show which
//! member they name, and makes phis of pointers; what it would do for vectors, `import` does.

mod choices;
mod constants;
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
const SIMPLIFY: &[Pass] = &[EarlyCse, SimplifyCfg];

/// By now a `[branch]` is no longer pinned, so nothing may be flattened.
const FINISH: &[Pass] = &[Adce, TidyCfg];

/// The most times that a pass of ours may give the others more to do.
const ROUNDS: u32 = 32;

pub fn optimize(ir: &Emitter, wrappers: &[Value], target: &Target, diagnostics: &mut Diagnostics) {
    let runner = PassRunner::default();
    let run = |passes| wrappers.iter().for_each(|&wrapper| _ = runner.run(wrapper, passes));

    // Nothing may be simplified until it is known what feeds a `precise` value.
    let has_precise = precise::suspend_fast_math(ir);
    let is_callee = |function: &Value| function.has_body() && !wrappers.contains(function);
    let callees: Vec<_> = ir.module.functions().filter(is_callee).collect();
    for &callee in &callees {
        promote(ir, &runner, callee);
        if !has_precise {
            runner.run(callee, SIMPLIFY);
        }
    }
    wrappers.iter().copied().for_each(inline_calls);
    remove_unused(callees);
    statics::localize(ir, wrappers);
    if has_precise {
        wrappers.iter().for_each(|&wrapper| promote(ir, &runner, wrapper));
        precise::restore_fast_math(ir);
    }
    for round in 1.. {
        wrappers.iter().for_each(|&wrapper| settle(ir, &runner, wrapper));
        if round == ROUNDS {
            break;
        }
        let mut changed = constants::fold_calls(ir);
        for &wrapper in wrappers {
            changed |= unroll::unroll_loops(ir, wrapper);
            changed |= split::split_structs(ir, wrapper);
        }
        if !changed {
            break;
        }
        run(&[SimplifyCfg, InstSimplify]);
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

/// Turns variables into values.
fn promote(ir: &Emitter, runner: &PassRunner, function: Value) {
    runner.run(function, &[Sroa]);
    while choices::remove_address_choices(ir, function) {
        runner.run(function, &[Sroa]);
    }
    runner.run(function, &[ForwardParts]);
}

/// Simplifies until no constant is left to spread and no variable to promote.
fn settle(ir: &Emitter, runner: &PassRunner, function: Value) {
    let mut stuck = usize::MAX;
    loop {
        promote(ir, runner, function);
        runner.run(function, &[EarlyCse]);
        while runner.run(function, &[SimplifyCfg]) && runner.run(function, &[InstSimplify]) {}
        let promotable = split::count_promotable(ir, function);
        if promotable == 0 || promotable >= std::mem::replace(&mut stuck, promotable) {
            return;
        }
    }
}
