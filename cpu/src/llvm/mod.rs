//! LLVM's code generators, and the loading of what they make.
//!
//! Every call here crosses into C. Each is given handles that this module made and still owns.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{NonNull, null_mut};
use std::sync::Once;

use half::f16;
use hlslc_codegen::llvm::Module;
use llvm_sys::core::{
    LLVMDisposeMemoryBuffer, LLVMDisposeMessage, LLVMGetBufferSize, LLVMGetBufferStart,
};
use llvm_sys::target::*;
use llvm_sys::target_machine::LLVMCodeGenOptLevel::*;
use llvm_sys::target_machine::*;

/// The oldest architecture whose threads can wait for chosen lanes of their warp.
const CUDA_ARCHITECTURE: &CStr = c"sm_70";

/// A code generator for one processor.
pub struct Machine {
    raw: LLVMTargetMachineRef,
    triple: CString,
}

impl Drop for Machine {
    fn drop(&mut self) {
        unsafe { LLVMDisposeTargetMachine(self.raw) }
    }
}

impl Machine {
    /// For the processor that this runs on, with every instruction that it has. One that
    /// `optimizes` takes several times as long.
    pub fn host(optimizes: bool) -> Self {
        start_generators();
        let triple = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
        let (name, features) =
            unsafe { (take(LLVMGetHostCPUName()), take(LLVMGetHostCPUFeatures())) };
        Self::new(CString::new(triple).expect("it has no NUL"), &name, &features, optimizes)
    }

    pub fn cuda() -> Self {
        start_generators();
        Self::new(c"nvptx64-nvidia-cuda".into(), CUDA_ARCHITECTURE, c"+ptx70", true)
    }

    fn new(triple: CString, processor: &CStr, features: &CStr, optimizes: bool) -> Self {
        let mut target = null_mut();
        unsafe {
            let is_missing = LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, null_mut()) != 0;
            assert!(!is_missing, "there is no code generator for this processor");
            let raw = LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                processor.as_ptr(),
                features.as_ptr(),
                if optimizes { LLVMCodeGenLevelDefault } else { LLVMCodeGenLevelNone },
                LLVMRelocMode::LLVMRelocPIC,
                LLVMCodeModel::LLVMCodeModelSmall,
            );
            Self { raw, triple }
        }
    }

    pub fn new_module(&self) -> Module {
        let layout = unsafe {
            let data = LLVMCreateTargetDataLayout(self.raw);
            let text = take(LLVMCopyStringRepOfTargetData(data));
            LLVMDisposeTargetData(data);
            text
        };
        Module::new(&self.triple.to_string_lossy(), &layout, false)
    }

    pub fn object(&self, module: &Module) -> Vec<u8> {
        self.emit(module, LLVMCodeGenFileType::LLVMObjectFile)
    }

    pub fn assembly(&self, module: &Module) -> String {
        String::from_utf8_lossy(&self.emit(module, LLVMCodeGenFileType::LLVMAssemblyFile)).into()
    }

    fn emit(&self, module: &Module, kind: LLVMCodeGenFileType) -> Vec<u8> {
        let (machine, module, mut error, mut buffer) =
            (self.raw, module.as_raw(), null_mut(), null_mut());
        unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(machine, module, kind, &mut error, &mut buffer)
                != 0
            {
                panic!("LLVM cannot generate code: {:?}", take(error));
            }
            let (start, size) = (LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
            let bytes = std::slice::from_raw_parts(start.cast(), size).to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            bytes
        }
    }
}

fn start_generators() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| unsafe {
        hlslc_run_deferred_constructors();
        #[cfg(target_arch = "x86_64")]
        {
            LLVMInitializeX86TargetInfo();
            LLVMInitializeX86Target();
            LLVMInitializeX86TargetMC();
            LLVMInitializeX86AsmPrinter();
        }
        #[cfg(target_arch = "aarch64")]
        {
            LLVMInitializeAArch64TargetInfo();
            LLVMInitializeAArch64Target();
            LLVMInitializeAArch64TargetMC();
            LLVMInitializeAArch64AsmPrinter();
        }
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
    });
}

/// Copies and frees a string that LLVM allocated.
unsafe fn take(message: *mut c_char) -> CString {
    unsafe {
        let text = CStr::from_ptr(message).to_owned();
        LLVMDisposeMessage(message);
        text
    }
}

unsafe extern "C" {
    fn hlslc_run_deferred_constructors();
    fn hlslc_load(
        bytes: *const u8,
        size: usize,
        resolve: unsafe extern "C" fn(*const u8, usize) -> *const (),
        name: *const c_char,
        entry: *mut *const (),
    ) -> Option<NonNull<c_void>>;
    fn hlslc_unload(loaded: NonNull<c_void>);
}

/// Machine code in executable memory.
pub struct Code {
    loaded: NonNull<c_void>,
    pub entry: *const (),
}

// Nothing changes the memory once it is loaded.
unsafe impl Send for Code {}
unsafe impl Sync for Code {}

impl Drop for Code {
    fn drop(&mut self) {
        unsafe { hlslc_unload(self.loaded) }
    }
}

impl Code {
    /// Of an object that [`Machine::host`] made.
    pub fn load(object: &[u8], function: &CStr) -> Option<Self> {
        let (bytes, size, mut entry) = (object.as_ptr(), object.len(), std::ptr::null());
        let loaded = unsafe { hlslc_load(bytes, size, resolve, function.as_ptr(), &mut entry) }?;
        Some(Self { loaded, entry })
    }
}

/// The helpers that LLVM may call and that an older C library lacks.
unsafe extern "C" fn resolve(name: *const u8, length: usize) -> *const () {
    // A half travels in the low bits of a float's register.
    extern "C" fn widen(half: f32) -> f32 {
        f16::from_bits(half.to_bits() as u16).to_f32()
    }
    extern "C" fn narrow_float(value: f32) -> f32 {
        f32::from_bits(f16::from_f32(value).to_bits().into())
    }
    extern "C" fn narrow_double(value: f64) -> f32 {
        f32::from_bits(f16::from_f64(value).to_bits().into())
    }
    extern "C" fn round_float(value: f32) -> f32 {
        value.round_ties_even()
    }
    extern "C" fn round_double(value: f64) -> f64 {
        value.round_ties_even()
    }
    match unsafe { std::slice::from_raw_parts(name, length) } {
        b"__extendhfsf2" => widen as _,
        b"__truncsfhf2" => narrow_float as _,
        b"__truncdfhf2" => narrow_double as _,
        b"roundevenf" => round_float as _,
        b"roundeven" => round_double as _,
        _ => std::ptr::null(),
    }
}
