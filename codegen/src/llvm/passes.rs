//! LLVM's passes, by way of `passes.cpp` and `inline.cpp`.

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

impl Pass {
    pub fn name(self) -> &'static str {
        match self {
            Pass::Sroa => "sroa",
            Pass::ForwardParts => "forward-parts",
            Pass::EarlyCse => "early-cse",
            Pass::InstSimplify => "instsimplify",
            Pass::SimplifyCfg | Pass::TidyCfg => "simplifycfg",
            Pass::Adce => "adce",
        }
    }
}

unsafe extern "C" {
    fn hlslc_create_analyses() -> *mut c_void;
    fn hlslc_dispose_analyses(analyses: *mut c_void);
    fn hlslc_forget_analyses(analyses: *mut c_void);
    fn hlslc_run_pass(analyses: *mut c_void, function: LLVMValueRef, pass: Pass) -> bool;
    fn hlslc_simplify_compare(
        compare: LLVMValueRef,
        left: LLVMValueRef,
        right: LLVMValueRef,
    ) -> LLVMValueRef;
    pub(super) fn hlslc_clear_fast_math(instruction: LLVMValueRef);
    fn hlslc_inline_call(call: LLVMValueRef);
    fn hlslc_inline_last_call(call: LLVMValueRef);
}

pub struct PassRunner {
    analyses: *mut c_void,
    may_speculate: bool,
}

impl Drop for PassRunner {
    fn drop(&mut self) {
        unsafe { hlslc_dispose_analyses(self.analyses) }
    }
}

impl PassRunner {
    /// Unless it `may_speculate`, no pass runs an operation where the code did not.
    pub fn new(may_speculate: bool) -> Self {
        Self { analyses: unsafe { hlslc_create_analyses() }, may_speculate }
    }

    /// Says whether anything may have changed.
    pub fn run(&self, function: Value, pass: Pass) -> bool {
        let pass = match pass {
            Pass::SimplifyCfg if !self.may_speculate => Pass::TidyCfg,
            _ => pass,
        };
        unsafe { hlslc_run_pass(self.analyses, function.0, pass) }
    }

    /// Drops what the passes have learnt. It must come before any other change to the IR.
    pub fn forget(&self) {
        unsafe { hlslc_forget_analyses(self.analyses) }
    }
}

impl Value {
    /// What an `icmp` would give on other operands, if their ranges decide it.
    pub fn compare_instead(self, left: Value, right: Value) -> Option<Value> {
        Value::new(unsafe { hlslc_simplify_compare(self.0, left.0, right.0) })
            .filter(|result| result.is_constant())
    }

    /// Replaces a call with the body of its callee. The handle must not be used again.
    pub fn inline(self) {
        unsafe { hlslc_inline_call(self.0) }
    }

    /// The same for a callee's only use, which is cheaper. Its handle is lost too.
    pub fn inline_and_delete_callee(self) {
        unsafe { hlslc_inline_last_call(self.0) }
    }
}
