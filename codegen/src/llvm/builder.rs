//! Making instructions. Those whose operands are all constant fold to constants.

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMBuilderRef;

use super::{Block, FloatPredicate, IntPredicate, Opcode, Type, UNNAMED, Value, raw};

pub struct Builder(pub(super) LLVMBuilderRef);

impl Drop for Builder {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.0) }
    }
}

impl Builder {
    pub fn block(&self) -> Block {
        Block(unsafe { LLVMGetInsertBlock(self.0) })
    }

    pub fn move_to_end(&self, block: Block) {
        unsafe { LLVMPositionBuilderAtEnd(self.0, block.0) }
    }

    pub fn move_before(&self, instruction: Value) {
        unsafe { LLVMPositionBuilderBefore(self.0, instruction.0) }
    }

    /// Moves past the block's phis.
    pub fn move_to_start(&self, block: Block) {
        match block.instructions().find(|instruction| !instruction.is(Opcode::LLVMPHI)) {
            Some(first) => self.move_before(first),
            None => self.move_to_end(block),
        }
    }

    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildBinOp(self.0, opcode, left.0, right.0, UNNAMED) })
    }

    pub fn float_negate(&self, value: Value) -> Value {
        Value(unsafe { LLVMBuildFNeg(self.0, value.0, UNNAMED) })
    }

    pub fn cast(&self, opcode: Opcode, value: Value, to: Type) -> Value {
        Value(unsafe { LLVMBuildCast(self.0, opcode, value.0, to.0, UNNAMED) })
    }

    pub fn compare_ints(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildICmp(self.0, predicate, left.0, right.0, UNNAMED) })
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildFCmp(self.0, predicate, left.0, right.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        Value(unsafe { LLVMBuildSelect(self.0, condition.0, then.0, otherwise.0, UNNAMED) })
    }

    pub fn extract_element(&self, vector: Value, index: Value) -> Value {
        Value(unsafe { LLVMBuildExtractElement(self.0, vector.0, index.0, UNNAMED) })
    }

    pub fn insert_element(&self, vector: Value, element: Value, index: Value) -> Value {
        Value(unsafe { LLVMBuildInsertElement(self.0, vector.0, element.0, index.0, UNNAMED) })
    }

    pub fn shuffle(&self, first: Value, second: Value, mask: Value) -> Value {
        Value(unsafe { LLVMBuildShuffleVector(self.0, first.0, second.0, mask.0, UNNAMED) })
    }

    pub fn extract_value(&self, aggregate: Value, index: u32) -> Value {
        Value(unsafe { LLVMBuildExtractValue(self.0, aggregate.0, index, UNNAMED) })
    }

    pub fn insert_value(&self, aggregate: Value, part: Value, index: u32) -> Value {
        Value(unsafe { LLVMBuildInsertValue(self.0, aggregate.0, part.0, index, UNNAMED) })
    }

    pub fn alloca(&self, ty: Type) -> Value {
        Value(unsafe { LLVMBuildAlloca(self.0, ty.0, UNNAMED) })
    }

    pub fn load(&self, ty: Type, pointer: Value) -> Value {
        Value(unsafe { LLVMBuildLoad2(self.0, ty.0, pointer.0, UNNAMED) })
    }

    pub fn store(&self, pointer: Value, value: Value) -> Value {
        Value(unsafe { LLVMBuildStore(self.0, value.0, pointer.0) })
    }

    /// Never `inbounds`: a stray index must not become poison.
    pub fn address(&self, indexed: Type, base: Value, indices: &[Value]) -> Value {
        let count = indices.len() as u32;
        Value(unsafe { LLVMBuildGEP2(self.0, indexed.0, base.0, raw(indices), count, UNNAMED) })
    }

    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        let (ty, count) = (function.stored_type(), arguments.len() as u32);
        Value(unsafe { LLVMBuildCall2(self.0, ty.0, function.0, raw(arguments), count, UNNAMED) })
    }

    pub fn phi(&self, ty: Type) -> Value {
        Value(unsafe { LLVMBuildPhi(self.0, ty.0, UNNAMED) })
    }

    /// Inserts a copy of an instruction, with the same operands and position in the source.
    pub fn copy(&self, instruction: Value) -> Value {
        unsafe {
            let copy = LLVMInstructionClone(instruction.0);
            LLVMSetCurrentDebugLocation2(self.0, std::ptr::null_mut());
            LLVMInsertIntoBuilder(self.0, copy);
            Value(copy)
        }
    }

    /// Moves an instruction here.
    pub fn take(&self, instruction: Value) {
        unsafe {
            LLVMInstructionRemoveFromParent(instruction.0);
            LLVMInsertIntoBuilder(self.0, instruction.0);
        }
    }

    pub fn jump(&self, target: Block) -> Value {
        Value(unsafe { LLVMBuildBr(self.0, target.0) })
    }

    pub fn branch(&self, condition: Value, then: Block, otherwise: Block) -> Value {
        Value(unsafe { LLVMBuildCondBr(self.0, condition.0, then.0, otherwise.0) })
    }

    pub fn switch(&self, selector: Value, default: Block, cases: &[(Value, Block)]) -> Value {
        unsafe {
            let switch = LLVMBuildSwitch(self.0, selector.0, default.0, cases.len() as u32);
            for (value, target) in cases {
                LLVMAddCase(switch, value.0, target.0);
            }
            Value(switch)
        }
    }

    pub fn unreachable(&self) {
        unsafe { LLVMBuildUnreachable(self.0) };
    }

    pub fn ret(&self, value: Option<Value>) {
        unsafe {
            match value {
                Some(value) => LLVMBuildRet(self.0, value.0),
                None => LLVMBuildRetVoid(self.0),
            };
        }
    }
}
