//! Appends instructions to a function, simplifying each one and reusing an equal one that
//! dominates it.

use std::hash::BuildHasher;

use hlslc_codegen::graph::Graph;
use hlslc_codegen::view::SiteId;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::ir::{
    self, BinaryOp, Block, BlockId, Body, CastOp, DxOp, Instruction, InstructionId, Module, Opcode,
    Predicate, TypeId, Value,
};
use crate::optimize;

/// A `switch` may repeat one instruction in thousands of cases, of which none dominates another.
const MOST_CANDIDATES: usize = 32;

/// Blocks must be filled in the graph's order, so that each comes after its dominators.
pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub body: Body,
    pub graph: &'a Graph,
    pub block: BlockId,
    /// Whether the floating-point instructions being made are `precise`.
    pub precise: bool,
    /// Where the instructions being made come from.
    pub site: Option<SiteId>,
    /// What goes before everything else in the entry block.
    preamble: Vec<InstructionId>,
    /// The repeatable instructions so far, by their hash.
    available: FxHashMap<u64, SmallVec<[(InstructionId, BlockId); 1]>>,
}

impl<'a> Builder<'a> {
    pub fn new(module: &'a mut Module, graph: &'a Graph, block_count: usize) -> Self {
        let blocks = (0..block_count).map(|_| Block::default()).collect();
        let order = graph.order().iter().map(|&index| BlockId::new(index)).collect();
        Self {
            module,
            body: Body { blocks, order, ..Body::default() },
            graph,
            block: BlockId::new(0),
            precise: false,
            site: None,
            preamble: Vec::new(),
            available: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) -> Body {
        self.body.blocks[BlockId::new(0)].instructions.splice(..0, self.preamble);
        self.body
    }

    /// The value of this instruction, by the cheapest means.
    pub fn emit(&mut self, mut instruction: Instruction) -> Value {
        if let Some(simpler) = optimize::simplify(self, &mut instruction) {
            return simpler;
        }
        if !instruction.is_repeatable() {
            return Value::Instruction(self.append(instruction));
        }
        let candidates = self.available.entry(FxBuildHasher.hash_one(&instruction)).or_default();
        for &(id, block) in candidates.iter().rev().take(MOST_CANDIDATES) {
            if self.body.instructions[id] == instruction
                && self.graph.dominates(block.index(), self.block.index())
            {
                return Value::Instruction(id);
            }
        }
        candidates.push((InstructionId::new(self.body.instructions.len()), self.block));
        Value::Instruction(self.append(instruction))
    }

    /// Appends exactly this instruction.
    pub fn append(&mut self, instruction: Instruction) -> InstructionId {
        let id = self.body.instructions.push(Instruction { site: self.site, ..instruction });
        self.body.blocks[self.block].instructions.push(id);
        id
    }

    /// Puts exactly this instruction at the start of the function.
    pub fn prepend(&mut self, opcode: Opcode, ty: TypeId, operands: &[Value]) -> Value {
        let instruction = Instruction { site: self.site, ..Instruction::new(opcode, ty, operands) };
        let id = self.body.instructions.push(instruction);
        self.preamble.push(id);
        Value::Instruction(id)
    }

    pub fn op(&mut self, opcode: Opcode, ty: TypeId, operands: &[Value]) -> Value {
        let precise = self.precise
            && match opcode {
                Opcode::Binary(_) | Opcode::Dx { .. } => ty.is_float(),
                Opcode::Compare(predicate) => predicate.is_float(),
                _ => false,
            };
        self.emit(Instruction { precise, ..Instruction::new(opcode, ty, operands) })
    }

    pub fn ty(&self, value: Value) -> TypeId {
        self.module.type_of(&self.body, value)
    }

    pub fn scalar(&mut self, ty: TypeId, bits: u64) -> Value {
        self.module.constants.scalar(ty, bits)
    }

    pub fn i32(&mut self, value: u32) -> Value {
        self.scalar(TypeId::I32, value.into())
    }

    pub fn i8(&mut self, value: u8) -> Value {
        self.scalar(TypeId::I8, value.into())
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.scalar(TypeId::I1, value.into())
    }

    pub fn float(&mut self, ty: TypeId, value: f64) -> Value {
        self.module.constants.float(ty, value)
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.module.constants.undef(ty)
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, value: Value) -> Option<u64> {
        self.module.constants.bits(value)
    }

    /// The value of a floating-point constant.
    pub fn number(&self, value: Value) -> Option<f64> {
        self.bits(value).map(|bits| ir::float_value(self.ty(value), bits))
    }

    /// The value, or zero in place of `undef`, which the validator lets few instructions read.
    pub fn defined(&mut self, value: Value) -> Value {
        if self.module.constants.is_undef(value) { self.scalar(self.ty(value), 0) } else { value }
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.op(Opcode::Binary(op), self.ty(left), &[left, right])
    }

    /// An integer operation whose right operand is a constant.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.scalar(self.ty(left), right);
        self.binary(op, left, right)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.binary_with(BinaryOp::Xor, value, u64::MAX)
    }

    pub fn negate(&mut self, value: Value) -> Value {
        let zero = self.float(self.ty(value), -0.0);
        self.binary(BinaryOp::FSub, zero, value)
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        self.op(Opcode::Compare(predicate), TypeId::I1, &[left, right])
    }

    pub fn compare_with(&mut self, predicate: Predicate, left: Value, right: u64) -> Value {
        let right = self.scalar(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.op(Opcode::Select, self.ty(then), &[condition, then, otherwise])
    }

    /// `choices[index]`; the first if the index is out of range.
    pub fn choose(&mut self, index: Value, choices: &[Value]) -> Value {
        (1..).zip(&choices[1..]).fold(choices[0], |otherwise, (position, &choice)| {
            let is_chosen = self.compare_with(Predicate::EQ, index, position);
            self.select(is_chosen, choice, otherwise)
        })
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Value {
        if self.ty(value) == to { value } else { self.op(Opcode::Cast(op), to, &[value]) }
    }

    /// Converts between the widths of unsigned integers, or of floats.
    pub fn resize(&mut self, value: Value, to: TypeId) -> Value {
        let op = match (to.is_float(), to.bits() < self.ty(value).bits()) {
            (true, true) => CastOp::FPTrunc,
            (true, false) => CastOp::FPExt,
            (false, true) => CastOp::Trunc,
            (false, false) => CastOp::ZExt,
        };
        self.cast(op, value, to)
    }

    pub fn extract(&mut self, aggregate: Value, index: usize) -> Value {
        let ty = self.module.types.fields(self.ty(aggregate))[index];
        self.op(Opcode::ExtractValue(index as u32), ty, &[aggregate])
    }

    /// A `dx.op` call. An operation without overloads takes [`TypeId::VOID`] for one.
    pub fn dx(&mut self, op: DxOp, overload: TypeId, result: TypeId, arguments: &[Value]) -> Value {
        self.op(Opcode::Dx { op, overload }, result, arguments)
    }

    /// A `dx.op` call whose overload and result are the type of its first argument.
    pub fn dx_alike(&mut self, op: DxOp, arguments: &[Value]) -> Value {
        let ty = self.ty(arguments[0]);
        self.dx(op, ty, ty, arguments)
    }

    /// One of the structs that operations return, named `dx.types.NAME`.
    pub fn dx_struct(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        self.module.types.named_struct(&format!("dx.types.{name}"), fields)
    }
}
