//! Turns a variable index into a `switch`, for arrays whose elements are bound one by one.

use hlslc_frontend::Arena;
use hlslc_frontend::layout::ResourceId;
use smallvec::smallvec;

use super::{Block, BlockId, Function, Instruction, Kind, Terminator, Type, Value};

/// How many copies of one instruction there may be.
pub const MOST_CHOICES: u32 = 4096;

impl Function {
    /// A copy in which each resource that `length` knows has constant indices, or `None` if that is
    /// so already. An index past the end picks the last element.
    pub fn with_constant_indices(
        &self,
        length: &dyn Fn(ResourceId) -> Option<u32>,
    ) -> Option<Function> {
        self.instructions().find_map(|(value, _)| choice(self, value, length))?;
        let copy =
            Function { role: self.role, values: self.values.clone(), blocks: Arena::default() };
        let mut splitter = Splitter { out: copy, length };
        let mut split = |block: &Block| {
            let first = splitter.open();
            splitter.out.blocks[first].loop_hint = block.loop_hint;
            (first, block.instructions.iter().fold(first, |at, &value| splitter.place(value, at)))
        };
        let ends: Vec<_> = self.blocks.values().map(&mut split).collect();

        let mut out = splitter.out;
        for (block, &(_, last)) in self.blocks.values().zip(&ends) {
            out.blocks[last].site = block.site;
            out.blocks[last].terminator = retargeted(&block.terminator, |to| ends[to.index()].0);
            for &value in
                block.instructions.iter().filter(|&&it| matches!(self[it].kind, Kind::Phi(_)))
            {
                if let Kind::Phi(incoming) = &mut out.values[value].kind {
                    incoming.iter_mut().for_each(|(from, _)| *from = ends[from.index()].1);
                }
            }
        }
        Some(out)
    }
}

/// An index of the instruction's that must become constant, and how many values it may have.
fn choice(
    function: &Function,
    value: Value,
    length: &dyn Fn(ResourceId) -> Option<u32>,
) -> Option<(Value, u32)> {
    let instruction = &function[value];
    let choices = || {
        let lengths = instruction.kind.handles().filter_map(|it| it.index.zip(length(it.resource)));
        lengths.filter(|&(index, _)| function.constant(index).is_none())
    };
    // The shortest goes first, since two arrays may share an index.
    let shortest = choices().min_by_key(|&(_, length)| length)?;
    let copies = choices().fold(1u32, |copies, (_, length)| copies.saturating_mul(length));
    let fits_a_phi = !matches!(instruction.ty, Type::Sparse(..))
        && !matches!(instruction.kind, Kind::Address(..));
    (fits_a_phi && (1..=MOST_CHOICES).contains(&copies)).then_some(shortest)
}

struct Splitter<'a> {
    out: Function,
    length: &'a dyn Fn(ResourceId) -> Option<u32>,
}

impl Splitter<'_> {
    fn open(&mut self) -> BlockId {
        let terminator = Terminator::Unreachable;
        self.out.blocks.push(Block {
            instructions: Vec::new(),
            terminator,
            loop_hint: None,
            site: None,
        })
    }

    /// Appends an instruction to a block, and gives the block in which the code goes on.
    fn place(&mut self, value: Value, block: BlockId) -> BlockId {
        let Some((selector, length)) = choice(&self.out, value, self.length) else {
            self.out.blocks[block].instructions.push(value);
            return block;
        };
        let (mut cases, mut results) = (Vec::new(), Vec::new());
        for index in 0..u64::from(length) {
            let constant = Instruction::new(Kind::Constant(smallvec![index]), Type::I32);
            let (constant, mut copy) = (self.out.values.push(constant), self.out[value].clone());
            copy.kind.for_each_operand_mut(|operand| {
                if *operand == selector {
                    *operand = constant;
                }
            });
            let (copy, case) = (self.out.values.push(copy), self.open());
            cases.push((index, case));
            results.push((self.place(copy, case), copy));
        }
        let join = self.open();
        results
            .iter()
            .for_each(|&(end, _)| self.out.blocks[end].terminator = Terminator::Jump(join));
        self.out.blocks[block].terminator = match cases.pop().expect("an array has elements") {
            (0, only) => Terminator::Jump(only),
            (_, default) => Terminator::Switch { selector, cases, default, hint: None },
        };
        if self.out[value].ty != Type::Void {
            self.out.values[value].kind = Kind::Phi(results);
            self.out.blocks[join].instructions.push(value);
        }
        join
    }
}

fn retargeted(terminator: &Terminator, new: impl Fn(BlockId) -> BlockId) -> Terminator {
    let mut terminator = terminator.clone();
    match &mut terminator {
        Terminator::Jump(target) => *target = new(*target),
        Terminator::Branch { then, otherwise, .. } => {
            (*then, *otherwise) = (new(*then), new(*otherwise));
        }
        Terminator::Switch { cases, default, .. } => {
            cases.iter_mut().map(|(_, to)| to).chain([default]).for_each(|to| *to = new(*to));
        }
        Terminator::Return | Terminator::Unreachable => {}
    }
    terminator
}
