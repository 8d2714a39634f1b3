//! Types, and constants of them.

use llvm_sys::LLVMTypeKind::*;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;

use super::{Value, raw};
use crate::view::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(super) LLVMTypeRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Void,
    Scalar(Scalar),
    Vector(Type, u32),
    Array(Type, u32),
    Struct(u32),
    /// With its address space.
    Pointer(u32),
    /// Padding bytes, and whatever else lowering never computes with.
    Other,
}

impl Type {
    pub fn kind(self) -> TypeKind {
        unsafe {
            let element = || Type(LLVMGetElementType(self.0));
            match LLVMGetTypeKind(self.0) {
                LLVMVoidTypeKind => TypeKind::Void,
                LLVMHalfTypeKind => TypeKind::Scalar(Scalar::F16),
                LLVMFloatTypeKind => TypeKind::Scalar(Scalar::F32),
                LLVMDoubleTypeKind => TypeKind::Scalar(Scalar::F64),
                LLVMIntegerTypeKind => match LLVMGetIntTypeWidth(self.0) {
                    1 => TypeKind::Scalar(Scalar::Bool),
                    16 => TypeKind::Scalar(Scalar::I16),
                    32 => TypeKind::Scalar(Scalar::I32),
                    64 => TypeKind::Scalar(Scalar::I64),
                    _ => TypeKind::Other,
                },
                LLVMVectorTypeKind => TypeKind::Vector(element(), LLVMGetVectorSize(self.0)),
                LLVMArrayTypeKind => TypeKind::Array(element(), LLVMGetArrayLength2(self.0) as u32),
                LLVMStructTypeKind => TypeKind::Struct(LLVMCountStructElementTypes(self.0)),
                LLVMPointerTypeKind => TypeKind::Pointer(LLVMGetPointerAddressSpace(self.0)),
                _ => TypeKind::Other,
            }
        }
    }

    /// A vector of this scalar type, or the type itself for one component.
    pub fn vector(self, count: u32) -> Type {
        if count == 1 { self } else { Type(unsafe { LLVMVectorType(self.0, count) }) }
    }

    pub fn array(self, count: u32) -> Type {
        Type(unsafe { LLVMArrayType2(self.0, count.into()) })
    }

    pub fn function(self, parameters: &[Type]) -> Type {
        Type(unsafe { LLVMFunctionType(self.0, raw(parameters), parameters.len() as u32, 0) })
    }

    /// The type of a struct's field, or of an array's or vector's element.
    pub fn part(self, index: u32) -> Type {
        match self.kind() {
            TypeKind::Vector(element, _) | TypeKind::Array(element, _) => element,
            TypeKind::Struct(count) if index < count => {
                Type(unsafe { LLVMStructGetTypeAtIndex(self.0, index) })
            }
            _ => self,
        }
    }

    /// How many fields, elements or components it has.
    #[expect(clippy::len_without_is_empty, reason = "a type is not a container")]
    pub fn len(self) -> u32 {
        match self.kind() {
            TypeKind::Vector(_, count) | TypeKind::Array(_, count) | TypeKind::Struct(count) => {
                count
            }
            _ => 1,
        }
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Array(..) | TypeKind::Struct(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector(..))
    }

    /// The component type of a scalar, a vector or an array of them.
    pub fn scalar(self) -> Option<Scalar> {
        match self.kind() {
            TypeKind::Scalar(scalar) => Some(scalar),
            TypeKind::Vector(element, _) | TypeKind::Array(element, _) => element.scalar(),
            _ => None,
        }
    }

    pub fn zero(self) -> Value {
        Value(unsafe { LLVMConstNull(self.0) })
    }

    pub fn undefined(self) -> Value {
        Value(unsafe { LLVMGetUndef(self.0) })
    }

    /// An integer scalar, or a vector full of it.
    pub fn int(self, value: i64) -> Value {
        self.filled(|scalar| {
            let bits = unsafe { LLVMGetIntTypeWidth(scalar.0) };
            let low = value as u64 & (u64::MAX >> 64u32.saturating_sub(bits));
            Value(unsafe { LLVMConstInt(scalar.0, low, (bits > 64).into()) })
        })
    }

    /// A float scalar, or a vector full of it.
    pub fn float(self, value: f64) -> Value {
        self.filled(|scalar| Value(unsafe { LLVMConstReal(scalar.0, value) }))
    }

    /// A vector, array or struct of constants.
    pub fn constant(self, parts: &[Value]) -> Value {
        let count = parts.len() as u32;
        Value(unsafe {
            match self.kind() {
                TypeKind::Vector(..) => LLVMConstVector(raw(parts), count),
                TypeKind::Array(element, _) => LLVMConstArray2(element.0, raw(parts), count.into()),
                _ => LLVMConstNamedStruct(self.0, raw(parts), count),
            }
        })
    }

    fn filled(self, scalar: impl Fn(Type) -> Value) -> Value {
        match self.kind() {
            TypeKind::Vector(element, count) => {
                let parts =
                    smallvec::SmallVec::<[Value; 4]>::from_elem(scalar(element), count as usize);
                self.constant(&parts)
            }
            _ => scalar(self),
        }
    }
}
