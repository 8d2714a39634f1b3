//! LLVM's passes, by way of `passes.cpp`.

use std::ffi::c_void;

use llvm_sys::prelude::LLVMValueRef;

use super::Value;

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Pass {
    Sroa,
    /// Reads through nested `insertvalue`s, which InstSimplify does not.
    ForwardParts,
    EarlyCse,
    InstSimplify,
    SimplifyCfg,
    /// As `SimplifyCfg`, but it flattens no branch.
    TidyCfg,
    Adce,
}

unsafe extern "C" {
    fn hlslc_create_analyses() -> *mut c_void;
    fn hlslc_dispose_analyses(analyses: *mut c_void);
    fn hlslc_run_passes(
        analyses: *mut c_void,
        function: LLVMValueRef,
        passes: *const Pass,
        count: usize,
    );
    pub(super) fn hlslc_clear_fast_math(instruction: LLVMValueRef);
    fn hlslc_inline_call(call: LLVMValueRef);
}

pub struct PassRunner(*mut c_void);

impl Default for PassRunner {
    fn default() -> Self {
        Self(unsafe { hlslc_create_analyses() })
    }
}

impl Drop for PassRunner {
    fn drop(&mut self) {
        unsafe { hlslc_dispose_analyses(self.0) }
    }
}

impl PassRunner {
    pub fn run(&self, function: Value, passes: &[Pass]) {
        unsafe { hlslc_run_passes(self.0, function.0, passes.as_ptr(), passes.len()) }
    }
}

impl Value {
    /// Replaces a call with the body of its callee. The handle must not be used again.
    pub fn inline(self) {
        unsafe { hlslc_inline_call(self.0) }
    }
}
