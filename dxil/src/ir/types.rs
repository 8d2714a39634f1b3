//! Interned LLVM 3.7 types.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

impl TypeId {
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self(1);
    pub const I8: Self = Self(2);
    pub const I16: Self = Self(3);
    pub const I32: Self = Self(4);
    pub const I64: Self = Self(5);
    pub const F16: Self = Self(6);
    pub const F32: Self = Self(7);
    pub const F64: Self = Self(8);
    pub const SCALARS: [Self; 8] =
        [Self::I1, Self::I8, Self::I16, Self::I32, Self::I64, Self::F16, Self::F32, Self::F64];

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_int(self) -> bool {
        (Self::I1.0..=Self::I64.0).contains(&self.0)
    }

    pub fn is_float(self) -> bool {
        (Self::F16.0..=Self::F64.0).contains(&self.0)
    }

    /// The width of a scalar type; zero for any other.
    pub fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
            _ => 0,
        }
    }

    /// How a scalar type is spelled in the names of overloads; empty for any other.
    pub fn suffix(self) -> &'static str {
        ["", "i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"].get(self.index()).unwrap_or(&"")
    }

    pub fn scalar(is_float: bool, bits: u32) -> Self {
        match bits {
            _ if !is_float => Self::int(bits),
            16 => Self::F16,
            32 => Self::F32,
            _ => Self::F64,
        }
    }

    /// The narrowest integer type with at least `bits` bits.
    pub fn int(bits: u32) -> Self {
        match bits {
            1 => Self::I1,
            ..=8 => Self::I8,
            9..=16 => Self::I16,
            17..=32 => Self::I32,
            _ => Self::I64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Private = 0,
    GroupShared = 3,
    NodeRecord = 6,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Metadata,
    Int(u32),
    Half,
    Float,
    Double,
    Pointer(TypeId, AddressSpace),
    Array(TypeId, u32),
    Vector(TypeId, u32),
    Struct { name: Option<Box<str>>, fields: Box<[TypeId]> },
    Function { result: TypeId, parameters: Box<[TypeId]> },
}

impl Type {
    /// The types that this one is built from.
    pub fn parts(&self) -> impl Iterator<Item = TypeId> + '_ {
        let (first, rest): (_, &[TypeId]) = match self {
            Type::Pointer(inner, _) | Type::Array(inner, _) | Type::Vector(inner, _) => {
                (Some(*inner), &[])
            }
            Type::Struct { fields, .. } => (None, fields),
            Type::Function { result, parameters } => (Some(*result), parameters),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

pub struct Types {
    all: IndexSet<Type, FxBuildHasher>,
    /// The structs that asked for each name.
    namesakes: FxHashMap<Box<str>, Vec<TypeId>>,
}

impl Default for Types {
    fn default() -> Self {
        let integers = [1, 8, 16, 32, 64].map(Type::Int);
        let floats = [Type::Half, Type::Float, Type::Double];
        let all = [Type::Void].into_iter().chain(integers).chain(floats).collect();
        Self { all, namesakes: FxHashMap::default() }
    }
}

impl Types {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        TypeId(self.all.insert_full(ty).0 as u32)
    }

    pub fn pointer(&mut self, pointee: TypeId, space: AddressSpace) -> TypeId {
        self.intern(Type::Pointer(pointee, space))
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array(element, length))
    }

    pub fn function(&mut self, result: TypeId, parameters: Box<[TypeId]>) -> TypeId {
        self.intern(Type::Function { result, parameters })
    }

    /// The struct with this name and these fields. A name that is taken gains a number.
    pub fn named_struct(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        let namesakes = self.namesakes.get(name).map_or(&[][..], Vec::as_slice);
        if let Some(&known) = namesakes.iter().find(|&&id| self.fields(id) == fields) {
            return known;
        }
        self.distinct_struct(name, fields)
    }

    /// A new struct, even if one with the same name and fields exists.
    pub fn distinct_struct(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        let unique = match self.namesakes.get(name) {
            None => name.into(),
            Some(namesakes) => format!("{name}.{}", namesakes.len() - 1).into(),
        };
        let id = self.intern(Type::Struct { name: Some(unique), fields: fields.into() });
        self.namesakes.entry(name.into()).or_default().push(id);
        id
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.namesakes.contains_key(name)
    }

    pub fn handle(&mut self) -> TypeId {
        let opaque = self.pointer(TypeId::I8, AddressSpace::Private);
        self.named_struct("dx.types.Handle", &[opaque])
    }

    /// How a scalar or a named struct is spelled in the names of overloads.
    pub fn overload_name(&self, ty: TypeId) -> &str {
        match &self[ty] {
            Type::Struct { name: Some(name), .. } => name,
            _ => ty.suffix(),
        }
    }

    /// The fields of a struct; none for any other type.
    pub fn fields(&self, ty: TypeId) -> &[TypeId] {
        match &self[ty] {
            Type::Struct { fields, .. } => fields,
            _ => &[],
        }
    }

    /// The target of a pointer, or the element of an array or vector; any other type itself.
    pub fn inner(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Pointer(inner, _) | Type::Array(inner, _) | Type::Vector(inner, _) => inner,
            _ => ty,
        }
    }

    /// The alignment in bytes that an access of this type states.
    pub fn alignment(&self, ty: TypeId) -> u32 {
        let widest_part = self[ty].parts().map(|part| self.alignment(part)).max();
        widest_part.unwrap_or(match ty.bits() {
            0 => 1,
            1 | 8 => 4,
            bits => bits / 8,
        })
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.all[id.index()]
    }
}
