//! Locations and debug records. Their line numbers are indices into tables of ours: LLVM only
//! carries them through its passes.

use std::ptr::{NonNull, null_mut};

use llvm_sys::core::LLVMSetCurrentDebugLocation2;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMMetadataRef, LLVMModuleRef, LLVMValueRef};
use llvm_sys::{LLVMOpaqueMetadata, LLVMValue};

use super::{Builder, Metadata, Module, UNNAMED, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Location(NonNull<LLVMOpaqueMetadata>);

/// Says what a variable, or part of one, holds from some instruction on.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Note {
    value: Option<NonNull<LLVMValue>>,
    variable: Metadata,
    pub location: Location,
    /// The part, in bits. A size of zero stands for the whole.
    pub offset: u64,
    pub size: u64,
    /// Whether the value is where the variable lies for all of its life.
    pub is_address: bool,
}

unsafe extern "C" {
    fn hlslc_create_variable(
        module: LLVMModuleRef,
        scope: LLVMMetadataRef,
        number: u32,
        bits: u64,
    ) -> LLVMMetadataRef;
    fn hlslc_insert_note(builder: LLVMBuilderRef, note: &Note);
    fn hlslc_read_notes(instruction: LLVMValueRef, notes: *mut Note, room: usize) -> usize;
}

impl Location {
    pub fn number(self) -> u32 {
        unsafe { LLVMDILocationGetLine(self.0.as_ptr()) }
    }

    /// The call that it was inlined through. Each inlined call has a location of its own.
    pub fn caller(self) -> Option<Location> {
        NonNull::new(unsafe { LLVMDILocationGetInlinedAt(self.0.as_ptr()) }).map(Location)
    }
}

impl Note {
    pub fn new(variable: Metadata, location: Location, value: Value, is_address: bool) -> Self {
        Self { value: NonNull::new(value.0), variable, location, offset: 0, size: 0, is_address }
    }

    /// There is none if it has been optimised away.
    pub fn value(self) -> Option<Value> {
        self.value.map(|value| Value(value.as_ptr()))
    }

    pub fn with_value(self, value: Option<Value>) -> Self {
        Self { value: value.and_then(|value| NonNull::new(value.0)), ..self }
    }

    pub fn variable_number(self) -> u32 {
        unsafe { LLVMDIVariableGetLine(self.variable.0) }
    }
}

impl Module {
    /// The one scope that every location and variable is in.
    pub fn debug_scope(&self) -> Metadata {
        unsafe {
            let builder = LLVMCreateDIBuilder(self.module);
            let file = LLVMDIBuilderCreateFile(builder, UNNAMED, 0, UNNAMED, 0);
            let (ty, flags) = (null_mut(), LLVMDIFlagZero);
            let scope = LLVMDIBuilderCreateFunction(
                builder, file, UNNAMED, 0, UNNAMED, 0, file, 0, ty, 1, 0, 0, flags, 0,
            );
            LLVMDisposeDIBuilder(builder);
            Metadata(scope)
        }
    }

    pub fn location(&self, number: u32, scope: Metadata) -> Location {
        let raw = unsafe {
            LLVMDIBuilderCreateDebugLocation(self.context, number, 0, scope.0, null_mut())
        };
        Location(NonNull::new(raw).expect("LLVM makes any location"))
    }

    pub fn debug_variable(&self, number: u32, bits: u64, scope: Metadata) -> Metadata {
        Metadata(unsafe { hlslc_create_variable(self.module, scope.0, number, bits) })
    }

    pub fn strip_debug_information(&self) {
        unsafe { LLVMStripModuleDebugInfo(self.module) };
    }
}

impl Builder {
    /// For the instructions that it makes from now on.
    pub fn set_location(&self, location: Location) {
        unsafe { LLVMSetCurrentDebugLocation2(self.0, location.0.as_ptr()) }
    }

    pub fn note(&self, note: Note) {
        unsafe { hlslc_insert_note(self.0, &note) }
    }
}

impl Value {
    pub fn location(self) -> Option<Location> {
        NonNull::new(unsafe { LLVMInstructionGetDebugLoc(self.0) }).map(Location)
    }

    pub fn set_location(self, location: Location) {
        unsafe { LLVMInstructionSetDebugLoc(self.0, location.0.as_ptr()) }
    }

    /// The notes that come just before an instruction.
    pub fn notes(self) -> Vec<Note> {
        unsafe {
            let count = hlslc_read_notes(self.0, null_mut(), 0);
            let mut notes = Vec::with_capacity(count);
            hlslc_read_notes(self.0, notes.as_mut_ptr(), count);
            notes.set_len(count);
            notes
        }
    }
}
