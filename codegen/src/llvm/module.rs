//! A module, with the context that only it uses.

use std::ffi::CStr;
use std::iter::successors;

use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout, LLVMOffsetOfElement};

use super::{Builder, Type, Value, c_string, raw, take_message};
use crate::view::Scalar;

pub use llvm_sys::LLVMLinkage as Linkage;

pub struct Module {
    pub(super) context: LLVMContextRef,
    pub(super) module: LLVMModuleRef,
}

impl Drop for Module {
    fn drop(&mut self) {
        // The context frees its modules.
        unsafe { LLVMContextDispose(self.context) }
    }
}

impl Module {
    pub fn new(triple: &str, data_layout: &CStr, keep_names: bool) -> Self {
        unsafe {
            let context = LLVMContextCreate();
            LLVMContextSetDiscardValueNames(context, (!keep_names).into());
            let module = LLVMModuleCreateWithNameInContext(c"hlsl".as_ptr(), context);
            LLVMSetTarget(module, c_string(triple).as_ptr());
            LLVMSetDataLayout(module, data_layout.as_ptr());
            Self { context, module }
        }
    }

    /// It must be dropped before the module.
    pub fn builder(&self) -> Builder {
        Builder(unsafe { LLVMCreateBuilderInContext(self.context) })
    }

    pub fn void(&self) -> Type {
        Type(unsafe { LLVMVoidTypeInContext(self.context) })
    }

    pub fn byte(&self) -> Type {
        Type(unsafe { LLVMInt8TypeInContext(self.context) })
    }

    pub fn scalar(&self, scalar: Scalar) -> Type {
        Type(unsafe {
            match scalar {
                Scalar::F16 => LLVMHalfTypeInContext(self.context),
                Scalar::F32 => LLVMFloatTypeInContext(self.context),
                Scalar::F64 => LLVMDoubleTypeInContext(self.context),
                integer => LLVMIntTypeInContext(self.context, integer.bits()),
            }
        })
    }

    /// An `i32` constant.
    pub fn int(&self, value: impl Into<i64>) -> Value {
        self.scalar(Scalar::I32).int(value.into())
    }

    pub fn pointer(&self, address_space: u32) -> Type {
        Type(unsafe { LLVMPointerTypeInContext(self.context, address_space) })
    }

    /// A struct type, which without a name is the same as any other of these fields.
    pub fn structure(&self, name: Option<&str>, fields: &[Type], packed: bool) -> Type {
        let (count, packed) = (fields.len() as u32, packed.into());
        Type(unsafe {
            match name {
                Some(name) => {
                    let ty = LLVMStructCreateNamed(self.context, c_string(name).as_ptr());
                    LLVMStructSetBody(ty, raw(fields), count, packed);
                    ty
                }
                None => LLVMStructTypeInContext(self.context, raw(fields), count, packed),
            }
        })
    }

    /// The distance between elements of an array of this type.
    pub fn size_of(&self, ty: Type) -> u64 {
        unsafe { LLVMABISizeOfType(LLVMGetModuleDataLayout(self.module), ty.0) }
    }

    pub fn offset_of(&self, structure: Type, field: u32) -> u64 {
        unsafe { LLVMOffsetOfElement(LLVMGetModuleDataLayout(self.module), structure.0, field) }
    }

    pub fn add_global(&self, name: &str, ty: Type, address_space: u32, linkage: Linkage) -> Value {
        unsafe {
            let name = c_string(name);
            let global =
                LLVMAddGlobalInAddressSpace(self.module, ty.0, name.as_ptr(), address_space);
            LLVMSetLinkage(global, linkage);
            Value(global)
        }
    }

    pub fn add_function(&self, name: &str, ty: Type, linkage: Linkage) -> Value {
        unsafe {
            let function = LLVMAddFunction(self.module, c_string(name).as_ptr(), ty.0);
            LLVMSetLinkage(function, linkage);
            Value(function)
        }
    }

    /// Declares one of LLVM's intrinsics, for the types that it is overloaded on.
    pub fn intrinsic(&self, name: &str, overloads: &[Type]) -> Value {
        unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0, "LLVM has no intrinsic {name}");
            Value(LLVMGetIntrinsicDeclaration(self.module, id, raw(overloads), overloads.len()))
        }
    }

    pub fn globals(&self) -> impl Iterator<Item = Value> {
        let first = Value::new(unsafe { LLVMGetFirstGlobal(self.module) });
        successors(first, |global| Value::new(unsafe { LLVMGetNextGlobal(global.0) }))
    }

    pub fn functions(&self) -> impl Iterator<Item = Value> {
        let first = Value::new(unsafe { LLVMGetFirstFunction(self.module) });
        successors(first, |function| Value::new(unsafe { LLVMGetNextFunction(function.0) }))
    }

    pub fn verify(&self) -> Result<(), String> {
        let mut message = std::ptr::null_mut();
        unsafe {
            let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
            // Our locations are not whole debug information, so a copy without them is checked.
            let copy = LLVMCloneModule(self.module);
            llvm_sys::debuginfo::LLVMStripModuleDebugInfo(copy);
            let is_broken = LLVMVerifyModule(copy, action, &mut message) != 0;
            LLVMDisposeModule(copy);
            let message = take_message(message);
            if is_broken { Err(message) } else { Ok(()) }
        }
    }

    pub fn print(&self) -> String {
        unsafe { take_message(LLVMPrintModuleToString(self.module)) }
    }
}

impl Value {
    pub fn print(self) -> String {
        unsafe { take_message(LLVMPrintValueToString(self.0)) }
    }
}
