//! What only code for a real machine needs: atomics, alignments, and hints for its code generator.

use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic as Relaxed;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp, LLVMCallConv, LLVMFastMathAllowContract};

use super::{Builder, Module, Type, UNNAMED, Value, raw};
use crate::view::AtomicOp;

impl Module {
    /// For a code generator to read while the module lives.
    pub fn as_raw(&self) -> LLVMModuleRef {
        self.module
    }

    pub fn integer(&self, bits: u32) -> Type {
        Type(unsafe { LLVMIntTypeInContext(self.context, bits) })
    }

    /// Tells block placement and register allocation that a branch almost always takes its first
    /// target.
    pub fn expect_taken(&self, branch: Value) {
        const WEIGHTS: &str = "branch_weights";
        unsafe {
            let name = LLVMMDStringInContext2(self.context, WEIGHTS.as_ptr().cast(), WEIGHTS.len());
            let [taken, not] = [1000, 1].map(|weight| LLVMValueAsMetadata(self.int(weight).0));
            let node = LLVMMDNodeInContext2(self.context, [name, taken, not].as_mut_ptr(), 3);
            let kind = LLVMGetMDKindIDInContext(self.context, c"prof".as_ptr(), 4);
            LLVMSetMetadata(branch.0, kind, LLVMMetadataAsValue(self.context, node));
        }
    }
}

impl Builder {
    /// A relaxed atomic operation on integers, which gives the old value.
    pub fn atomic(&self, op: AtomicOp, pointer: Value, value: Value, comparand: Value) -> Value {
        use LLVMAtomicRMWBinOp::*;
        let op = match op {
            AtomicOp::Add => LLVMAtomicRMWBinOpAdd,
            AtomicOp::And => LLVMAtomicRMWBinOpAnd,
            AtomicOp::Or => LLVMAtomicRMWBinOpOr,
            AtomicOp::Xor => LLVMAtomicRMWBinOpXor,
            AtomicOp::SMin => LLVMAtomicRMWBinOpMin,
            AtomicOp::SMax => LLVMAtomicRMWBinOpMax,
            AtomicOp::UMin => LLVMAtomicRMWBinOpUMin,
            AtomicOp::UMax => LLVMAtomicRMWBinOpUMax,
            AtomicOp::Exchange => LLVMAtomicRMWBinOpXchg,
            AtomicOp::CompareExchange => {
                let (at, old, new) = (pointer.0, comparand.0, value.0);
                let pair =
                    unsafe { LLVMBuildAtomicCmpXchg(self.0, at, old, new, Relaxed, Relaxed, 0) };
                return self.extract_value(Value(pair), 0);
            }
        };
        Value(unsafe { LLVMBuildAtomicRMW(self.0, op, pointer.0, value.0, Relaxed, 0) })
    }

    pub fn call_address(&self, address: Value, arguments: &[Value], result: Type) -> Value {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let (ty, count) = (result.function(&types), arguments.len() as u32);
        Value(unsafe { LLVMBuildCall2(self.0, ty.0, address.0, raw(arguments), count, UNNAMED) })
    }

    pub fn fence(&self) {
        let ordering = LLVMAtomicOrdering::LLVMAtomicOrderingAcquireRelease;
        unsafe { LLVMBuildFence(self.0, ordering, 0, UNNAMED) };
    }
}

impl Value {
    /// Of a load, a store, a local or a global.
    pub fn aligned(self, bytes: u32) -> Value {
        unsafe { LLVMSetAlignment(self.0, bytes) };
        self
    }

    /// Of a load or a store.
    pub fn volatile(self) -> Value {
        unsafe { LLVMSetVolatile(self.0, 1) };
        self
    }

    /// Lets a floating-point instruction be fused with another, and no more.
    pub fn allow_contraction(self) {
        if self.takes_fast_math() {
            unsafe { LLVMSetFastMathFlags(self.0, LLVMFastMathAllowContract) }
        }
    }

    pub fn make_cuda_kernel(self) {
        unsafe { LLVMSetFunctionCallConv(self.0, LLVMCallConv::LLVMPTXKernelCallConv as u32) }
    }
}
