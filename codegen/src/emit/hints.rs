//! The source's control-flow attributes, as metadata on branches.

use hlslc_frontend::Span;
use hlslc_frontend::program::{BranchHint, LoopHint};

use super::Emitter;
use crate::llvm::Value;

const BRANCH_HINT: &str = "hlsl.controlflow.hint";
const LOOP_HINT: &str = "llvm.loop";

impl Emitter {
    pub fn hint_branch(&self, branch: Value, hint: BranchHint) {
        let number = if hint == BranchHint::Branch { 1 } else { 2 };
        let node = self.module.node(&[self.module.string(BRANCH_HINT), self.int(number).into()]);
        self.module.attach(branch, BRANCH_HINT, node);
    }

    pub fn branch_hint(&self, branch: Value) -> Option<BranchHint> {
        let number = self.module.attached(branch, BRANCH_HINT)?.operand(1).as_int()?;
        Some(if number == 1 { BranchHint::Branch } else { BranchHint::Flatten })
    }

    /// Marks the branch back to a loop's header. The count is -1 for `[loop]`, 0 for `[unroll]`.
    pub fn hint_loop(&self, latch: Value, hint: LoopHint) {
        let (name, count) = match hint {
            LoopHint::Loop => ("hlsl.loop", -1),
            LoopHint::Unroll(count) => {
                ("hlsl.unroll", count.map_or(0, |count| count.min(1 << 30) as i32))
            }
        };
        let (count, span) = (self.int(count).into(), self.int(self.position_number()).into());
        let property = self.module.node(&[self.module.string(name), count, span]);
        self.module.attach(latch, LOOP_HINT, self.module.loop_node(property));
    }

    pub fn loop_hint(&self, latch: Value) -> Option<(LoopHint, Span)> {
        let property = self.module.attached(latch, LOOP_HINT)?.operands().nth(1)?;
        let hint = match property.operand(1).as_signed()? {
            ..0 => LoopHint::Loop,
            0 => LoopHint::Unroll(None),
            count => LoopHint::Unroll(Some(count as u32)),
        };
        Some((hint, self.numbered_position(property.operand(2).as_int()? as u32).span))
    }

    pub fn remove_loop_hint(&self, latch: Value) {
        self.module.detach(latch, LOOP_HINT);
    }
}
