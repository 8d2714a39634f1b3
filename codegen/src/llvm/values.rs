//! Reading and editing values, instructions and blocks.

use std::iter::successors;

use llvm_sys::LLVMValueKind::*;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use llvm_sys::{
    LLVMFastMathAllowContract, LLVMFastMathAllowReassoc, LLVMFastMathAllowReciprocal,
    LLVMFastMathApproxFunc, LLVMFastMathNoSignedZeros,
};
use smallvec::SmallVec;

use super::{FloatPredicate, IntPredicate, Opcode, Type, c_string, raw};

/// Never `nnan` or `ninf`: shaders test for both.
const FAST_MATH: u32 = LLVMFastMathAllowReassoc
    | LLVMFastMathNoSignedZeros
    | LLVMFastMathAllowReciprocal
    | LLVMFastMathAllowContract
    | LLVMFastMathApproxFunc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block(pub(super) LLVMBasicBlockRef);

/// What any value answers.
impl Value {
    pub(super) fn new(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    pub fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let start = unsafe { LLVMGetValueName2(self.0, &mut length) };
        if length == 0 {
            return String::new();
        }
        String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into()
    }

    pub fn named(self, name: &str) -> Value {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) };
        self
    }

    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    /// `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    pub fn is_global(self) -> bool {
        unsafe { LLVMGetValueKind(self.0) == LLVMGlobalVariableValueKind }
    }

    pub fn is_instruction(self) -> bool {
        unsafe { LLVMGetValueKind(self.0) == LLVMInstructionValueKind }
    }

    /// Of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        unsafe {
            match LLVMGetValueKind(self.0) {
                LLVMInstructionValueKind => Some(LLVMGetInstructionOpcode(self.0)),
                LLVMConstantExprValueKind => Some(LLVMGetConstOpcode(self.0)),
                _ => None,
            }
        }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    /// A constant scalar integer, zero-extended.
    pub fn as_int(self) -> Option<u64> {
        self.is_scalar_int().then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    pub fn as_signed(self) -> Option<i64> {
        self.is_scalar_int().then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    pub fn as_float(self) -> Option<f64> {
        let is_float = unsafe { LLVMGetValueKind(self.0) == LLVMConstantFPValueKind };
        (is_float && !self.ty().is_vector())
            .then(|| unsafe { LLVMConstRealGetDouble(self.0, &mut 0) })
    }

    /// The bits of a constant scalar, exact for a NaN too.
    pub fn as_bits(self) -> Option<u64> {
        if self.as_float().is_none() {
            return self.as_int();
        }
        let bits = self.ty().scalar()?.bits();
        unsafe {
            let integer = LLVMIntTypeInContext(LLVMGetTypeContext(self.ty().0), bits);
            Value(LLVMConstBitCast(self.0, integer)).as_int()
        }
    }

    fn is_scalar_int(self) -> bool {
        let is_int = unsafe { LLVMGetValueKind(self.0) == LLVMConstantIntValueKind };
        is_int && !self.ty().is_vector()
    }

    /// A part of a constant vector, array or struct.
    pub fn constant_part(self, index: u32) -> Option<Value> {
        self.is_constant().then(|| Value::new(unsafe { LLVMGetAggregateElement(self.0, index) }))?
    }

    /// The instructions and constant expressions that use it, once for each use.
    pub fn users(self) -> impl Iterator<Item = Value> {
        let present = |raw: llvm_sys::prelude::LLVMUseRef| (!raw.is_null()).then_some(raw);
        let first = present(unsafe { LLVMGetFirstUse(self.0) });
        successors(first, move |&one| present(unsafe { LLVMGetNextUse(one) }))
            .map(|one| Value(unsafe { LLVMGetUser(one) }))
    }

    pub fn replace_uses(self, replacement: Value) {
        unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
    }
}

/// What instructions answer, and constant expressions where it makes sense.
impl Value {
    pub fn operand(self, index: u32) -> Value {
        Value(unsafe { LLVMGetOperand(self.0, index) })
    }

    pub fn operands(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..unsafe { LLVMGetNumOperands(self.0) } as u32).map(move |index| self.operand(index))
    }

    pub fn set_operand(self, index: u32, value: Value) {
        unsafe { LLVMSetOperand(self.0, index, value.0) }
    }

    pub fn replace_operand(self, old: Value, new: Value) {
        for (index, operand) in self.operands().enumerate() {
            if operand == old {
                self.set_operand(index as u32, new);
            }
        }
    }

    pub fn block(self) -> Block {
        Block(unsafe { LLVMGetInstructionParent(self.0) })
    }

    pub fn next_instruction(self) -> Option<Value> {
        Value::new(unsafe { LLVMGetNextInstruction(self.0) })
    }

    /// The handle must not be used again.
    pub fn erase(self) {
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    pub fn callee(self) -> Value {
        Value(unsafe { LLVMGetCalledValue(self.0) })
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Value> {
        self.operands().take(unsafe { LLVMGetNumArgOperands(self.0) } as usize)
    }

    pub fn int_predicate(self) -> IntPredicate {
        unsafe { LLVMGetICmpPredicate(self.0) }
    }

    pub fn float_predicate(self) -> FloatPredicate {
        unsafe { LLVMGetFCmpPredicate(self.0) }
    }

    /// Which component each of a shuffle's comes from, if any.
    pub fn shuffle_mask(self) -> impl Iterator<Item = Option<u32>> {
        (0..self.ty().len()).map(move |at| unsafe { LLVMGetMaskValue(self.0, at) }.try_into().ok())
    }

    /// Of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> SmallVec<[u32; 4]> {
        unsafe {
            let count = LLVMGetNumIndices(self.0) as usize;
            std::slice::from_raw_parts(LLVMGetIndices(self.0), count).into()
        }
    }

    /// What a `getelementptr` indexes.
    pub fn indexed_type(self) -> Type {
        Type(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    /// What an `alloca`, a global or a function is, as opposed to its address.
    pub fn stored_type(self) -> Type {
        Type(unsafe {
            match self.is_instruction() {
                true => LLVMGetAllocatedType(self.0),
                false => LLVMGlobalGetValueType(self.0),
            }
        })
    }

    pub fn incoming(self) -> impl Iterator<Item = (Block, Value)> {
        (0..unsafe { LLVMCountIncoming(self.0) }).map(move |index| unsafe {
            (Block(LLVMGetIncomingBlock(self.0, index)), Value(LLVMGetIncomingValue(self.0, index)))
        })
    }

    pub fn incoming_from(self, block: Block) -> Option<Value> {
        self.incoming().find(|&(from, _)| from == block).map(|(_, value)| value)
    }

    pub fn add_incoming(self, block: Block, value: Value) {
        unsafe { LLVMAddIncoming(self.0, raw(&[value]), raw(&[block]), 1) }
    }

    /// A branch's true target comes first, and a switch's default.
    pub fn successors(self) -> impl Iterator<Item = Block> {
        (0..unsafe { LLVMGetNumSuccessors(self.0) })
            .map(move |index| Block(unsafe { LLVMGetSuccessor(self.0, index) }))
    }

    pub fn set_successor(self, index: usize, target: Block) {
        unsafe { LLVMSetSuccessor(self.0, index as u32, target.0) }
    }

    /// What a conditional branch or a switch tests.
    pub fn condition(self) -> Option<Value> {
        match self.opcode()? {
            Opcode::LLVMSwitch => Some(self.operand(0)),
            Opcode::LLVMBr if unsafe { LLVMIsConditional(self.0) != 0 } => {
                Some(Value(unsafe { LLVMGetCondition(self.0) }))
            }
            _ => None,
        }
    }

    pub fn cases(self) -> impl Iterator<Item = (Value, Block)> {
        let value = move |index| Value(unsafe { LLVMGetSwitchCaseValue(self.0, index) });
        (1..).zip(self.successors().skip(1)).map(move |(index, target)| (value(index), target))
    }

    pub(super) fn takes_fast_math(self) -> bool {
        self.is_instruction() && unsafe { LLVMCanValueUseFastMathFlags(self.0) != 0 }
    }

    /// Has no effect on a value that is not a floating-point instruction.
    pub fn set_fast_math(self, fast: bool) {
        match (self.takes_fast_math(), fast) {
            (true, true) => unsafe { LLVMSetFastMathFlags(self.0, FAST_MATH) },
            (true, false) => unsafe { super::passes::hlslc_clear_fast_math(self.0) },
            (false, _) => {}
        }
    }

    /// Whether it is a floating-point instruction without fast-math flags.
    pub fn is_precise(self) -> bool {
        self.takes_fast_math() && unsafe { LLVMGetFastMathFlags(self.0) == 0 }
    }
}

/// What globals and functions answer.
impl Value {
    pub fn initializer(self) -> Option<Value> {
        Value::new(unsafe { LLVMGetInitializer(self.0) })
    }

    pub fn set_initializer(self, value: Value) {
        unsafe { LLVMSetInitializer(self.0, value.0) }
    }

    pub fn is_read_only(self) -> bool {
        self.is_global() && unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn set_read_only(self) {
        unsafe { LLVMSetGlobalConstant(self.0, 1) }
    }

    pub fn has_body(self) -> bool {
        self.blocks().next().is_some()
    }

    /// Of a function that nothing uses. The handle must not be used again.
    pub fn delete(self) {
        unsafe { LLVMDeleteFunction(self.0) }
    }

    pub fn parameter(self, index: u32) -> Value {
        Value(unsafe { LLVMGetParam(self.0, index) })
    }

    pub fn parameters(self) -> impl Iterator<Item = Value> {
        (0..unsafe { LLVMCountParams(self.0) }).map(move |index| self.parameter(index))
    }

    pub fn result_type(self) -> Type {
        Type(unsafe { LLVMGetReturnType(LLVMGlobalGetValueType(self.0)) })
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let first = Block::new(unsafe { LLVMGetFirstBasicBlock(self.0) });
        successors(first, |block| Block::new(unsafe { LLVMGetNextBasicBlock(block.0) }))
    }

    pub fn entry_block(self) -> Block {
        Block(unsafe { LLVMGetEntryBasicBlock(self.0) })
    }

    /// A function's `alloca`s.
    pub fn locals(self) -> impl Iterator<Item = Value> {
        self.entry_block().instructions().filter(|instruction| instruction.is(Opcode::LLVMAlloca))
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(Block::instructions)
    }

    pub fn append_block(self, name: &'static std::ffi::CStr) -> Block {
        let context = unsafe { LLVMGetTypeContext(LLVMTypeOf(self.0)) };
        Block(unsafe { LLVMAppendBasicBlockInContext(context, self.0, name.as_ptr()) })
    }

    /// Adds one of LLVM's own attributes to a function.
    pub fn add_attribute(self, name: &str, value: u64) {
        unsafe {
            let context = LLVMGetTypeContext(LLVMTypeOf(self.0));
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            let attribute = LLVMCreateEnumAttribute(context, kind, value);
            LLVMAddAttributeAtIndex(self.0, llvm_sys::LLVMAttributeFunctionIndex, attribute);
        }
    }

    pub fn add_string_attribute(self, key: &str, value: &str) {
        let (key, value) = (c_string(key), c_string(value));
        unsafe { LLVMAddTargetDependentFunctionAttr(self.0, key.as_ptr(), value.as_ptr()) }
    }
}

impl Block {
    fn new(raw: LLVMBasicBlockRef) -> Option<Block> {
        (!raw.is_null()).then_some(Block(raw))
    }

    pub fn function(self) -> Value {
        Value(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    /// The current instruction may be erased meanwhile.
    pub fn instructions(self) -> impl Iterator<Item = Value> {
        let first = Value::new(unsafe { LLVMGetFirstInstruction(self.0) });
        successors(first, |instruction| instruction.next_instruction())
    }

    pub fn phis(self) -> impl Iterator<Item = Value> {
        self.instructions().take_while(|instruction| instruction.is(Opcode::LLVMPHI))
    }

    /// The last instruction of a finished block.
    pub fn terminator(self) -> Value {
        Value(unsafe { LLVMGetLastInstruction(self.0) })
    }

    /// The branches to it, once for each edge.
    pub fn entries(self) -> impl Iterator<Item = Value> {
        Value(unsafe { LLVMBasicBlockAsValue(self.0) }).users()
    }

    pub fn move_before(self, other: Block) {
        unsafe { LLVMMoveBasicBlockBefore(self.0, other.0) }
    }

    pub fn move_after(self, other: Block) {
        unsafe { LLVMMoveBasicBlockAfter(self.0, other.0) }
    }
}
