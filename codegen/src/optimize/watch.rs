//! Looking on while the passes run.

use std::cell::RefCell;
use std::fmt::Write;
use std::ops::Range;
use std::time::Instant;

use crate::emit::Emitter;
use crate::llvm::Value;

/// What `-print-after` can name.
pub const PASSES: [&str; 15] = [
    "sroa",
    "choices",
    "forward-parts",
    "early-cse",
    "instsimplify",
    "simplifycfg",
    "inline",
    "statics",
    "precise",
    "constants",
    "unroll",
    "split",
    "components",
    "adce",
    "idle-loops",
];

type Times = Vec<(&'static str, Range<Instant>)>;

#[derive(Default)]
pub struct Watch<'a> {
    /// The passes after which to print the IR.
    pub print_after: &'a [&'static str],
    pub printed: RefCell<String>,
    /// When each pass ran, if that is wanted.
    pub times: Option<RefCell<Times>>,
}

impl Watch<'_> {
    /// Runs a pass on one function, or else on the whole module.
    pub(super) fn pass<T>(
        &self,
        ir: &Emitter,
        name: &'static str,
        function: Option<Value>,
        run: impl FnOnce() -> T,
    ) -> T {
        debug_assert!(PASSES.contains(&name));
        let start = self.times.as_ref().map(|times| (times, Instant::now()));
        let result = run();
        if let Some((times, start)) = start {
            times.borrow_mut().push((name, start..Instant::now()));
        }
        if self.print_after.contains(&name) {
            let text = function.map_or_else(|| ir.module.print(), Value::print);
            _ = writeln!(self.printed.borrow_mut(), "; IR after {name}\n{text}");
        }
        result
    }
}
