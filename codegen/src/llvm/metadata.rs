//! Metadata and source locations.

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::LLVMMetadataRef;

use super::{Module, UNNAMED, Value, c_string, raw};

#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Metadata(LLVMMetadataRef);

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

    /// The one scope that every location is in.
    pub fn location_scope(&self) -> Metadata {
        unsafe {
            let builder = LLVMCreateDIBuilder(self.module);
            let file = LLVMDIBuilderCreateFile(builder, UNNAMED, 0, UNNAMED, 0);
            let ty = std::ptr::null_mut();
            let scope = LLVMDIBuilderCreateFunction(
                builder,
                file,
                UNNAMED,
                0,
                UNNAMED,
                0,
                file,
                0,
                ty,
                1,
                0,
                0,
                LLVMDIFlagZero,
                0,
            );
            LLVMDisposeDIBuilder(builder);
            Metadata(scope)
        }
    }

    /// Gives an instruction a line number, or with `None` takes it away.
    pub fn set_line(&self, instruction: Value, line: Option<(u32, Metadata)>) {
        let none = std::ptr::null_mut();
        unsafe {
            let location = line.map_or(none, |(line, scope)| {
                LLVMDIBuilderCreateDebugLocation(self.context, line, 0, scope.0, none)
            });
            LLVMInstructionSetDebugLoc(instruction.0, location);
        }
    }

    /// Zero if the instruction has none.
    pub fn line(&self, instruction: Value) -> u32 {
        unsafe { LLVMGetDebugLocLine(instruction.0) }
    }
}
