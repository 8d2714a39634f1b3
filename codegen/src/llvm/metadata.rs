//! Metadata.

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::LLVMMetadataRef;

use super::{Module, Value, c_string, raw};

#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Metadata(pub(super) LLVMMetadataRef);

impl From<Value> for Metadata {
    fn from(constant: Value) -> Self {
        Metadata(unsafe { LLVMValueAsMetadata(constant.0) })
    }
}

impl Module {
    pub fn string(&self, text: &str) -> Metadata {
        Metadata(unsafe { LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len()) })
    }

    pub fn node(&self, operands: &[Metadata]) -> Metadata {
        Metadata(unsafe { LLVMMDNodeInContext2(self.context, raw(operands), operands.len()) })
    }

    /// A node whose first operand is itself, as `llvm.loop` needs.
    pub fn loop_node(&self, property: Metadata) -> Metadata {
        unsafe {
            let placeholder = LLVMTemporaryMDNode(self.context, std::ptr::null_mut(), 0);
            let node = self.node(&[Metadata(placeholder), property]);
            LLVMMetadataReplaceAllUsesWith(placeholder, node.0);
            node
        }
    }

    pub fn add_named_metadata(&self, name: &str, node: Metadata) {
        unsafe {
            let node = LLVMMetadataAsValue(self.context, node.0);
            LLVMAddNamedMetadataOperand(self.module, c_string(name).as_ptr(), node);
        }
    }

    pub fn attach(&self, instruction: Value, kind: &str, node: Metadata) {
        unsafe {
            let node = LLVMMetadataAsValue(self.context, node.0);
            LLVMSetMetadata(instruction.0, self.metadata_kind(kind), node);
        }
    }

    pub fn detach(&self, instruction: Value, kind: &str) {
        unsafe { LLVMSetMetadata(instruction.0, self.metadata_kind(kind), std::ptr::null_mut()) }
    }

    /// An attached node, whose [operands](Value::operand) are nodes and constants.
    pub fn attached(&self, instruction: Value, kind: &str) -> Option<Value> {
        unsafe {
            (LLVMHasMetadata(instruction.0) != 0)
                .then(|| Value::new(LLVMGetMetadata(instruction.0, self.metadata_kind(kind))))?
        }
    }

    fn metadata_kind(&self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context, name.as_ptr().cast(), name.len() as u32) }
    }
}
