//! Interned types.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Annotations, Object};
use crate::{Arena, Id, Span, Symbol};

pub type TypeId = Id<Type>;
pub type StructId = Id<Struct>;
pub type EnumId = Id<Enum>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    /// `float16_t`, and `half` under `-enable-16bit-types`.
    Float16,
    /// `half` otherwise: a `float` that overloads tell apart.
    Half,
    Float,
    Double,
    Min16Int,
    Min16Uint,
    Min16Float,
    /// `int8_t4_packed`.
    PackedInt8,
    /// `uint8_t4_packed`.
    PackedUint8,
    /// An integer literal that no context has given a type. At run time it is an `int`.
    LiteralInt,
    /// A floating literal that no context has given a type. At run time it is a `float`.
    LiteralFloat,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        use Scalar::*;
        matches!(self, Float16 | Half | Float | Double | Min16Float | LiteralFloat)
    }

    pub fn is_signed_int(self) -> bool {
        use Scalar::*;
        matches!(self, Int16 | Int | Int64 | Min16Int | LiteralInt)
    }

    pub fn is_int(self) -> bool {
        !self.is_float() && self != Scalar::Bool
    }

    pub fn is_min_precision(self) -> bool {
        matches!(self, Scalar::Min16Int | Scalar::Min16Uint | Scalar::Min16Float)
    }

    /// Bytes in a buffer, where `bool` and the minimum-precision types take four.
    pub fn size(self) -> u32 {
        match self {
            Scalar::Int16 | Scalar::Uint16 | Scalar::Float16 => 2,
            Scalar::Int64 | Scalar::Uint64 | Scalar::Double => 8,
            _ => 4,
        }
    }
}

/// Whether a matrix is stored row by row or column by column. It never affects a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    pub scalar: Scalar,
    pub rows: u8,
    pub columns: u8,
    /// Types that differ only here stand in for each other with no conversion.
    pub orientation: Orientation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u16),
    Matrix(Matrix),
    /// Only an array of resources may be unbounded.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
    String,
}

#[derive(Debug)]
pub struct Struct {
    /// Qualified, with template arguments.
    pub name: Symbol,
    pub span: Span,
    /// The base class, if any, and then the non-static data members.
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: TypeId,
    pub span: Span,
    pub is_base: bool,
    pub bits: Option<BitField>,
    pub annotations: Annotations,
}

/// Where a bit-field lies within the integer that it shares with its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    /// The field that starts the integer, and whose type it has. The others take no storage.
    pub holder: u32,
    pub shift: u8,
    pub width: u8,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Symbol,
    pub underlying: Scalar,
    /// Whether reflection calls it a `uint`, as DXC does if it is a plain `enum` with no negatives.
    pub is_shown_unsigned: bool,
}

#[derive(Debug, Default)]
pub struct Types {
    /// With the tag of each that is a [synonym](Self::synonym), or zero.
    interned: IndexSet<(Type, u8), FxBuildHasher>,
    pub structs: Arena<Struct>,
    pub enums: Arena<Enum>,
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        Id::new(self.interned.insert_full((ty, 0)).0)
    }

    /// Another id for a type, which only overloading tells from the first: what `min16float` is
    /// when `half` is the same type.
    pub fn synonym(&mut self, ty: TypeId, tag: u8) -> TypeId {
        Id::new(self.interned.insert_full((self[ty], tag)).0)
    }

    pub fn synonym_tag(&self, ty: TypeId) -> u8 {
        self.interned[ty.index()].1
    }

    /// The component type of a scalar, vector or matrix, or an enumeration's underlying type.
    pub fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        match self[ty] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => Some(scalar),
            Type::Matrix(matrix) => Some(matrix.scalar),
            Type::Enum(id) => Some(self.enums[id].underlying),
            _ => None,
        }
    }

    /// The type under any number of array dimensions.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }

    pub fn contains_object(&self, ty: TypeId) -> bool {
        match self[self.innermost(ty)] {
            Type::Object(_) => true,
            Type::Struct(id) => self.structs[id].fields.iter().any(|f| self.contains_object(f.ty)),
            _ => false,
        }
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.interned[id.index()].0
    }
}
