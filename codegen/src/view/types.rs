//! The types of values.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Scalar::F16 | Scalar::F32 | Scalar::F64)
    }

    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::I16 | Scalar::F16 => 16,
            Scalar::I32 | Scalar::F32 => 32,
            Scalar::I64 | Scalar::F64 => 64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Of two or more components.
    Vector(Scalar, u16),
    /// Rows and columns of floats, two or more of each. Only targets with matrices see one.
    Matrix(Scalar, u8, u8),
    /// A texel of so many components, and its status: parts 0 and 1 to [`super::Op::Extract`].
    Sparse(Scalar, u8),
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const I32: Type = Type::Scalar(Scalar::I32);

    /// A vector, or a scalar if there is one component.
    pub fn of(scalar: Scalar, components: usize) -> Type {
        if components == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, components as u16) }
    }

    /// The type of each component.
    ///
    /// # Panics
    /// On [`Type::Void`].
    pub fn scalar(self) -> Scalar {
        match self {
            Type::Scalar(s) | Type::Vector(s, _) | Type::Matrix(s, ..) | Type::Sparse(s, _) => s,
            Type::Void => unreachable!("void has no components"),
        }
    }

    pub fn components(self) -> usize {
        match self {
            Type::Void => 0,
            Type::Scalar(_) => 1,
            Type::Vector(_, count) => count.into(),
            Type::Matrix(_, rows, columns) => usize::from(rows * columns),
            Type::Sparse(_, count) => count.into(),
        }
    }
}
