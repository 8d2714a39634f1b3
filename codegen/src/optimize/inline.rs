//! Inlines every call, but those of subroutines.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Opcode, Value};

/// Knows which functions inlining will copy more than once.
#[derive(Default)]
pub struct Copies(FxHashMap<Value, bool>);

impl Copies {
    pub fn are_several(&mut self, function: Value) -> bool {
        if let Some(&answer) = self.0.get(&function) {
            return answer;
        }
        let mut users = function.users();
        let answer = users.next().is_some_and(|call| {
            users.next().is_some()
                || !call.is_instruction()
                || self.are_several(call.block().function())
        });
        self.0.insert(function, answer);
        answer
    }
}

/// Deletes the callees that are left unused, and gives those of `subroutines` that stay.
pub fn inline_all(wrappers: &[Value], callees: Vec<Value>, subroutines: &[Value]) -> Vec<Value> {
    let mut gone = FxHashSet::default();
    for &function in wrappers.iter().chain(subroutines) {
        inline_calls(function, subroutines, &mut gone);
    }
    // What a constant argument has ruled out is still here, with all that only it calls.
    loop {
        let before = gone.len();
        for &callee in &callees {
            if !gone.contains(&callee) && callee.users().next().is_none() {
                gone.insert(callee);
                callee.delete();
            }
        }
        if gone.len() == before {
            return subroutines.iter().copied().filter(|it| !gone.contains(it)).collect();
        }
    }
}

/// From the top down, so that constant arguments prune each copy as it is made.
fn inline_calls(function: Value, subroutines: &[Value], gone: &mut FxHashSet<Value>) {
    loop {
        let is_call = |instruction: &Value| {
            instruction.is(Opcode::LLVMCall)
                && instruction.callee().has_body()
                && !subroutines.contains(&instruction.callee())
        };
        let calls: Vec<_> = function.instructions().filter(is_call).collect();
        if calls.is_empty() {
            return;
        }
        // Each splits its block, which costs as much as what follows it there.
        for call in calls.into_iter().rev() {
            if call.callee().users().nth(1).is_some() {
                call.inline();
            } else {
                gone.insert(call.callee());
                call.inline_and_delete_callee();
            }
        }
    }
}
