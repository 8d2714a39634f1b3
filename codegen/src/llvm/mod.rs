//! The part of LLVM's C API that this crate and the CPU backend use.
//!
//! All of the crate's `unsafe` is here, because every call crosses into C. Each is sound while its
//! handles are live and of the kind that the method names. Handles come only from a [`Module`],
//! which owns their context, and none may outlive it.
#![allow(unsafe_code)]

mod builder;
mod debug;
mod metadata;
mod module;
mod native;
mod passes;
mod types;
mod values;

pub use builder::Builder;
pub use debug::{Location, Note};
pub use llvm_sys::LLVMRealPredicate as FloatPredicate;
pub use llvm_sys::{LLVMIntPredicate as IntPredicate, LLVMOpcode as Opcode};
pub use metadata::Metadata;
pub use module::{Linkage, Module};
pub use passes::{Pass, PassRunner};
pub use types::{Type, TypeKind};
pub use values::{Block, Value};

use std::ffi::{CStr, CString, c_char};

const UNNAMED: *const c_char = c"".as_ptr();

/// A name cannot hold a NUL, so one that does is cut there.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// Copies and frees a message that LLVM allocated.
unsafe fn take_message(message: *mut c_char) -> String {
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// A slice of transparent handles as LLVM takes it. LLVM only reads through the pointer.
fn raw<Handle, Raw>(handles: &[Handle]) -> *mut Raw {
    const { assert!(size_of::<Handle>() == size_of::<Raw>()) };
    handles.as_ptr().cast_mut().cast()
}
