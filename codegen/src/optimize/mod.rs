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
use crate::llvm::Value;

/// Run on each function before it is inlined, so that every copy is small.
const SIMPLIFY: &str = "sroa,early-cse,simplifycfg";

/// Run whenever a pass of ours has made something constant.
const FOLD: &str = "simplifycfg,sroa,early-cse,instsimplify,simplifycfg";

/// The last `simplifycfg` must leave `[branch]`es alone, which are no longer pinned.
const FINISH: &str = "adce,simplifycfg<no-speculate-blocks;bonus-inst-threshold=0>";

/// The most times that unrolling one loop may show how to unroll another.
const UNROLL_ROUNDS: u32 = 32;

pub fn optimize(
    ir: &Emitter,
    entry_points: &[Value],
    target: &Target,
    diagnostics: &mut Diagnostics,
) {
    let run = |passes: &str| ir.module.run_passes(&format!("function({passes})"));

    // Nothing may be simplified until it is known what feeds a `precise` value.
    let has_precise = precise::suspend_fast_math(ir);
    let early = if has_precise { "sroa" } else { SIMPLIFY };
    ir.module.run_passes(&format!("function({early}),always-inline"));
    statics::localize(ir, entry_points);
    if has_precise {
        run("sroa");
        precise::restore_fast_math(ir);
    }
    run(FOLD);

    let functions: Vec<_> = ir.module.functions().filter(|f| f.blocks().next().is_some()).collect();
    for _ in 0..UNROLL_ROUNDS {
        let mut changed = settle_divisions(ir);
        for &function in &functions {
            changed |= unroll::unroll_loops(ir, function);
            changed |= split::split_structs(ir, function);
        }
        if !changed {
            break;
        }
        run(FOLD);
    }
    if target.must_unroll {
        functions.iter().for_each(|&function| unroll::report_failures(ir, function, diagnostics));
    }
    ir.calls(|callee| callee == Callee::Pin).into_iter().for_each(Value::erase);
    run(FINISH);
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
