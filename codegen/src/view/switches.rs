//! Turns a `switch` into comparisons, for a translator that would take its `break` for a loop's.

use indexmap::IndexMap;
use smallvec::smallvec;

use super::{
    BinaryOp, Block, BlockId, Comparison, Function, Instruction, Kind, Op, Terminator, Type, Value,
};

impl Function {
    /// A copy whose switches are all on 32 bits and outside loops. Its new blocks come last.
    pub fn with_simple_switches(&self) -> Function {
        let mut in_loop = vec![false; self.blocks.len()];
        self.graph().loops().flat_map(|it| it.nodes).for_each(|block| in_loop[block] = true);
        let mut copy =
            Function { role: self.role, values: self.values.clone(), blocks: self.blocks.clone() };
        for (id, block) in self.blocks.iter() {
            if let Terminator::Switch { selector, ref cases, default, hint } = block.terminator
                && (in_loop[id.index()] || self[selector].ty != Type::I32)
            {
                let mut numbers = IndexMap::<_, Vec<_>>::new();
                for &(number, target) in cases.iter().filter(|&&(_, target)| target != default) {
                    numbers.entry(target).or_default().push(number);
                }
                let mut at = id;
                for (then, numbers) in numbers {
                    let condition = copy.is_any_of(at, selector, &numbers);
                    let rest = Block { instructions: Vec::new(), loop_hint: None, ..block.clone() };
                    let otherwise = copy.blocks.push(rest);
                    copy.blocks[at].terminator =
                        Terminator::Branch { condition, then, otherwise, hint };
                    copy.rename_predecessor(then, id, at);
                    at = otherwise;
                }
                copy.blocks[at].terminator = Terminator::Jump(default);
                copy.rename_predecessor(default, id, at);
            }
        }
        copy
    }

    fn is_any_of(&mut self, block: BlockId, selector: Value, numbers: &[u64]) -> Value {
        let append = |this: &mut Self, op, operands| {
            let value = this.values.push(Instruction::new(Kind::Op(op, operands), Type::BOOL));
            this.blocks[block].instructions.push(value);
            value
        };
        let found = numbers.iter().fold(None, |earlier, &number| {
            let constant = Instruction::new(Kind::Constant(smallvec![number]), self[selector].ty);
            let operands = smallvec![selector, self.values.push(constant)];
            let is_it = append(self, Op::Compare(Comparison::Eq), operands);
            Some(earlier.map_or(is_it, |earlier| {
                append(self, Op::Binary(BinaryOp::Or), smallvec![earlier, is_it])
            }))
        });
        found.expect("a target has a case")
    }

    fn rename_predecessor(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        for &value in &self.blocks[block].instructions {
            let Kind::Phi(incoming) = &mut self.values[value].kind else { break };
            incoming.iter_mut().filter(|(from, _)| *from == old).for_each(|(from, _)| *from = new);
        }
    }
}
