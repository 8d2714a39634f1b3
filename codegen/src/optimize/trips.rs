//! Finds how a loop runs, by running as much of it as is constant.
//!
//! This counts loops that LLVM's induction analysis cannot, such as one with a float counter or
//! one that halves it, and it shows which branches each iteration takes.

use rustc_hash::FxHashMap;

use super::constants::fold_call;
use crate::emit::{Callee, Emitter};
use crate::llvm::Opcode::*;
use crate::llvm::{Block, Value};
use crate::view::Op;

/// The blocks of a loop, in reverse post-order.
pub struct Body {
    pub blocks: Vec<Block>,
    pub positions: FxHashMap<Block, usize>,
}

/// What one iteration does at each block of the body.
pub type Iteration = Vec<Visit>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    Skipped,
    /// It runs, and may go to any successor.
    Branches,
    /// It runs, and goes to the successor at this position. Unrolling the next loop may change
    /// which block that is.
    Takes(usize),
}

impl Body {
    pub fn header(&self) -> Block {
        self.blocks[0]
    }

    pub fn contains(&self, block: Block) -> bool {
        self.positions.contains_key(&block)
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }
}

/// Every iteration, if the loop is sure to end within `most`.
pub fn simulate(ir: &Emitter, body: &Body, most: usize) -> Option<Vec<Iteration>> {
    let mut simulation = Simulation { ir, body, known: FxHashMap::default() };
    let entries = body.header().entries().map(Value::block).filter(|&from| !body.contains(from));
    let mut arrivals: Vec<Block> = entries.collect();
    let mut iterations = Vec::new();
    while !arrivals.is_empty() {
        let is_first = iterations.is_empty();
        let is_moving = simulation.start_iteration(&arrivals);
        if iterations.len() > most || !is_first && !is_moving {
            return None;
        }
        let (iteration, latches) = simulation.run_iteration();
        iterations.push(iteration);
        arrivals = latches;
    }
    Some(iterations)
}

struct Simulation<'a> {
    ir: &'a Emitter,
    body: &'a Body,
    /// The instructions that are constants in this iteration.
    known: FxHashMap<Value, Value>,
}

impl Simulation<'_> {
    fn constant(&self, value: Value) -> Option<Value> {
        let is_whole =
            |known: &Value| self.ir.parts(*known).iter().all(|part| !part.is_undefined());
        self.partial(value).filter(is_whole)
    }

    /// A constant whose unknown components are undefined, as when a counter is `offset.x`.
    fn partial(&self, value: Value) -> Option<Value> {
        if value.is_constant() {
            return Some(value).filter(|value| value.ty().scalar().is_some());
        }
        let is_before = value.is(LLVMInsertElement) && !self.body.contains(value.block());
        if is_before { self.inserted(value) } else { self.known.get(&value).copied() }
    }

    fn inserted(&self, insert: Value) -> Option<Value> {
        let index = self.constant(insert.operand(2))?;
        let [vector, component] = [0, 1]
            .map(|at| insert.operand(at))
            .map(|it| self.partial(it).unwrap_or(it.ty().undefined()));
        Some(self.ir.builder.insert_element(vector, component, index))
    }

    /// What a phi is, if it is the same along every edge that may be taken.
    fn merge(&self, phi: Value, arrivals: &[Block]) -> Option<Value> {
        let mut options = arrivals.iter().map(|&from| self.partial(phi.incoming_from(from)?));
        let first = options.next()??;
        options.all(|other| other == Some(first)).then_some(first)
    }

    /// Sets the header's phis, and says whether any known one has changed.
    fn start_iteration(&mut self, arrivals: &[Block]) -> bool {
        let phis =
            self.body.header().phis().filter_map(|phi| Some((phi, self.merge(phi, arrivals)?)));
        let next: FxHashMap<_, _> = phis.collect();
        let is_moving = next.iter().any(|(phi, value)| self.known.get(phi) != Some(value));
        self.known = next;
        is_moving
    }

    /// Also gives the blocks that may branch back to the header.
    fn run_iteration(&mut self) -> (Iteration, Vec<Block>) {
        let body = self.body;
        let mut arrivals = vec![Vec::new(); body.blocks.len()];
        let mut visits = vec![Visit::Skipped; body.blocks.len()];
        for (position, &block) in body.blocks.iter().enumerate() {
            if position > 0 && arrivals[position].is_empty() {
                continue;
            }
            let is_latch = |branch: Value| {
                body.positions.get(&branch.block()).is_some_and(|&from| from >= position)
            };
            let heads_a_loop = block.entries().any(is_latch);
            for instruction in block.instructions() {
                let value = match instruction.is(LLVMPHI) {
                    true if heads_a_loop => continue,
                    true => self.merge(instruction, &arrivals[position]),
                    false => self.fold(instruction),
                };
                self.known.extend(value.map(|value| (instruction, value)));
            }
            let taken = self.taken(block.terminator());
            let edge = block.terminator().successors().position(|to| Some(to) == taken);
            visits[position] = edge.map_or(Visit::Branches, Visit::Takes);
            for target in
                block.terminator().successors().filter(|&to| taken.is_none_or(|taken| taken == to))
            {
                if let Some(&target) = body.positions.get(&target) {
                    arrivals[target].push(block);
                }
            }
        }
        (visits, std::mem::take(&mut arrivals[0]))
    }

    fn taken(&self, branch: Value) -> Option<Block> {
        let condition = self.constant(branch.condition()?)?;
        let number = condition.as_int()?;
        if branch.is(LLVMSwitch) {
            let case = branch.cases().find(|&(value, _)| value == condition);
            return case.map(|(_, target)| target).or(branch.successors().next());
        }
        branch.successors().nth(usize::from(number == 0))
    }

    /// The builder folds constants, and so adds nothing to the function here.
    fn fold(&self, instruction: Value) -> Option<Value> {
        let (ir, builder, opcode) = (self.ir, &self.ir.builder, instruction.opcode()?);
        let operand = |index| self.constant(instruction.operand(index));
        let decides = |absorbing: u64| {
            [0, 1].map(operand).into_iter().flatten().find(|side| side.as_int() == Some(absorbing))
        };
        Some(match opcode {
            LLVMAnd if decides(0).is_some() => decides(0)?,
            LLVMOr if instruction.ty() == ir.bool() && decides(1).is_some() => decides(1)?,
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShl
            | LLVMLShr | LLVMAShr | LLVMAnd | LLVMOr | LLVMXor | LLVMFAdd | LLVMFSub | LLVMFMul
            | LLVMFDiv | LLVMFRem => builder.binary(opcode, operand(0)?, operand(1)?),
            LLVMTrunc | LLVMZExt | LLVMSExt | LLVMUIToFP | LLVMSIToFP | LLVMFPTrunc | LLVMFPExt
            | LLVMBitCast => builder.cast(opcode, operand(0)?, instruction.ty()),
            LLVMFNeg => builder.float_negate(operand(0)?),
            LLVMICmp => {
                // A bound such as `min(n, 4)` ends the loop without being constant.
                let is_invariant =
                    |value: &Value| !value.is_instruction() || !self.body.contains(value.block());
                let side = |index| {
                    operand(index).or(Some(instruction.operand(index)).filter(is_invariant))
                };
                instruction.compare_instead(side(0)?, side(1)?)?
            }
            LLVMFCmp => {
                builder.compare_floats(instruction.float_predicate(), operand(0)?, operand(1)?)
            }
            LLVMSelect => match operand(0).and_then(Value::as_int) {
                Some(condition) => operand(if condition != 0 { 1 } else { 2 })?,
                None => operand(1).filter(|&then| Some(then) == operand(2))?,
            },
            LLVMExtractElement => {
                self.partial(instruction.operand(0))?.constant_part(operand(1)?.as_int()? as u32)?
            }
            LLVMInsertElement => self.inserted(instruction)?,
            LLVMCall if ir.callee(instruction) == Some(Callee::Op(Op::StayInLoop)) => {
                ir.bool().int(1)
            }
            LLVMCall => fold_call(ir, instruction, &|operand| self.constant(operand))?,
            _ => return None,
        })
        .filter(|value| !value.is_undefined())
    }
}
