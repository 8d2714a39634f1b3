//! The optimiser: a short list of LLVM's passes, with ours in between.
//!
//! `instcombine` is left out on purpose. It folds addresses into forms that no longer show which
//! member they name, and makes phis of pointers; what it would do for vectors, `import` does.

mod choices;
mod components;
mod constants;
mod idle_loops;
mod inline;
mod precise;
mod split;
mod statics;
mod subroutines;
mod trips;
mod unroll;
mod watch;

use hlslc_frontend::Diagnostics;
use rustc_hash::FxHashSet;
pub use watch::{PASSES, Watch};

use crate::Target;
use crate::emit::{Callee, Emitter};
use crate::llvm::Pass::{self, *};
use crate::llvm::{PassRunner, Value};

/// Run on a function before it is inlined several times, so that every copy is small.
const SIMPLIFY: &[Pass] = &[EarlyCse, SimplifyCfg];

/// The most times that a pass of ours may give the others more to do.
const ROUNDS: u32 = 32;

struct Optimizer<'a> {
    ir: &'a Emitter,
    runner: PassRunner,
    watch: &'a Watch<'a>,
}

/// Gives the functions besides the wrappers that are still called.
pub fn optimize(
    ir: &Emitter,
    wrappers: &[Value],
    target: &Target,
    watch: &Watch,
    diagnostics: &mut Diagnostics,
) -> Vec<Value> {
    let it = Optimizer { ir, runner: PassRunner::new(!target.is_checked), watch };

    // Nothing may be simplified until it is known what feeds a `precise` value.
    let has_precise = precise::suspend_fast_math(ir);
    let entries: FxHashSet<_> = wrappers.iter().collect();
    let is_callee = |function: &Value| function.has_body() && !entries.contains(function);
    let callees: Vec<_> = ir.module.functions().filter(is_callee).collect();
    let mut copies = inline::Copies::default();
    for &callee in &callees {
        it.promote(callee);
        if !has_precise && copies.are_several(callee) {
            it.run(callee, SIMPLIFY);
        }
    }
    let keeps_calls = target.keeps_calls && !has_precise;
    let kept = if keeps_calls { subroutines::choose(ir, &callees) } else { Vec::new() };
    let kept = watch.pass(ir, "inline", None, || inline::inline_all(wrappers, callees, &kept));
    watch.pass(ir, "statics", None, || statics::localize(ir, wrappers));
    let wrappers = &[wrappers, &kept].concat();
    let run = |passes| wrappers.iter().for_each(|&wrapper| _ = it.run(wrapper, passes));
    if has_precise {
        wrappers.iter().for_each(|&wrapper| it.promote(wrapper));
        watch.pass(ir, "precise", None, || precise::restore_fast_math(ir));
    }
    let mut growths = vec![unroll::Growth::default(); wrappers.len()];
    for round in 1.. {
        wrappers.iter().for_each(|&wrapper| it.settle(wrapper));
        if round == ROUNDS {
            break;
        }
        let mut changed = watch.pass(ir, "constants", None, || constants::fold_calls(ir));
        for (&wrapper, growth) in wrappers.iter().zip(&mut growths) {
            let unroll = || unroll::unroll_loops(ir, wrapper, target, growth);
            changed |= watch.pass(ir, "unroll", Some(wrapper), unroll);
            if let Some(error) = growth.error() {
                diagnostics.report(error);
                return kept;
            }
            changed |= it.own("split", wrapper, split::split_structs);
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
    for &wrapper in wrappers {
        if target.drops_components && it.own("components", wrapper, components::drop_unread) {
            it.run(wrapper, &[InstSimplify]);
        }
        it.remove_dead_code(wrapper);
    }
    kept
}

/// Each method that runs a pass says whether anything may have changed.
impl Optimizer<'_> {
    fn run(&self, function: Value, passes: &[Pass]) -> bool {
        let run = |pass: Pass| {
            self.watch
                .pass(self.ir, pass.name(), Some(function), || self.runner.run(function, pass))
        };
        let changed = passes.iter().fold(false, |changed, &pass| changed | run(pass));
        self.runner.forget();
        changed
    }

    fn own(
        &self,
        name: &'static str,
        function: Value,
        pass: impl FnOnce(&Emitter, Value) -> bool,
    ) -> bool {
        self.watch.pass(self.ir, name, Some(function), || pass(self.ir, function))
    }

    /// Turns variables into values.
    fn promote(&self, function: Value) {
        while function.locals().next().is_some() {
            self.run(function, &[Sroa]);
            if !self.own("choices", function, choices::remove_address_choices) {
                break;
            }
        }
        self.run(function, &[ForwardParts]);
    }

    /// By now a `[branch]` is no longer pinned, so nothing may be flattened.
    fn remove_dead_code(&self, function: Value) {
        self.run(function, &[Adce]);
        loop {
            while self.run(function, &[TidyCfg]) && self.run(function, &[Adce]) {}
            if !self.own("idle-loops", function, idle_loops::skip) {
                return;
            }
        }
    }

    /// Simplifies until no constant is left to spread and no variable to promote.
    fn settle(&self, function: Value) {
        let mut stuck = usize::MAX;
        loop {
            self.promote(function);
            self.run(function, &[EarlyCse]);
            while self.run(function, &[SimplifyCfg]) && self.run(function, &[InstSimplify]) {}
            let promotable = split::count_promotable(self.ir, function);
            if promotable == 0 || promotable >= std::mem::replace(&mut stuck, promotable) {
                return;
            }
        }
    }
}
