//! Making and asking about types.

use super::*;

impl Sema<'_> {
    pub(super) fn intern(&mut self, ty: Type) -> TypeId {
        self.program.types.intern(ty)
    }

    pub(super) fn scalar_type(&mut self, scalar: Scalar) -> TypeId {
        self.numeric_type(scalar, Shape::Scalar)
    }

    pub(super) fn numeric_type(&mut self, scalar: Scalar, shape: Shape) -> TypeId {
        let length = match shape {
            Shape::Scalar => 0,
            Shape::Vector(length @ ..=4) => usize::from(length),
            _ => return self.intern_numeric(scalar, shape),
        };
        let ty = self.common_types[scalar as usize][length]
            .unwrap_or_else(|| self.intern_numeric(scalar, shape));
        *self.common_types[scalar as usize][length].insert(ty)
    }

    fn intern_numeric(&mut self, scalar: Scalar, shape: Shape) -> TypeId {
        let orientation = self.options.orientation;
        self.intern(match shape {
            Shape::Scalar => Type::Scalar(scalar),
            Shape::Vector(length) => Type::Vector(scalar, length),
            Shape::Matrix(rows, columns) => {
                Type::Matrix(Matrix { scalar, rows, columns, orientation })
            }
        })
    }

    pub(super) fn spell(&self, ty: TypeId) -> String {
        self.program.types.spell(ty, self.names)
    }

    /// Splits a scalar, vector or matrix type.
    pub(super) fn as_numeric(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        match self.program.types[ty] {
            Type::Scalar(scalar) => Some((scalar, Shape::Scalar)),
            Type::Vector(scalar, length) => Some((scalar, Shape::Vector(length))),
            Type::Matrix(it) => Some((it.scalar, Shape::Matrix(it.rows, it.columns))),
            _ => None,
        }
    }

    /// Splits a type that arithmetic accepts: those, and enums that are not scoped.
    pub(super) fn as_arithmetic(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        match self.program.types[ty] {
            Type::Enum(id) if !self.enums[id.index()].is_scoped => {
                Some((self.program.types.enums[id].underlying, Shape::Scalar))
            }
            _ => self.as_numeric(ty),
        }
    }

    pub(super) fn as_struct(&self, ty: TypeId) -> Option<StructId> {
        if let Type::Struct(id) = self.program.types[ty] { Some(id) } else { None }
    }

    pub(super) fn as_object(&self, ty: TypeId) -> Option<Object> {
        if let Type::Object(object) = self.program.types[ty] { Some(object) } else { None }
    }

    pub(super) fn as_resource(&self, ty: TypeId) -> Option<ResourceType> {
        if let Object::Resource(resource) = self.as_object(ty)? { Some(resource) } else { None }
    }

    /// The `T` of a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    pub(super) fn buffer_contents(&self, ty: TypeId) -> Option<TypeId> {
        let resource = self.as_resource(ty)?;
        matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer)
            .then_some(resource.element?)
    }

    pub(super) fn is_void(&self, ty: TypeId) -> bool {
        self.program.types[ty] == Type::Void
    }

    pub(super) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.program.types[ty], Type::Array(..) | Type::Struct(_))
    }

    pub(super) fn contains_object(&self, ty: TypeId) -> bool {
        match self.program.types[self.program.types.innermost(ty)] {
            Type::Struct(id) => self.structs[id.index()].contains_object,
            Type::Object(_) | Type::String => true,
            _ => false,
        }
    }

    /// Whether two types are one, matrix orientation aside.
    pub(super) fn same_type(&self, a: TypeId, b: TypeId) -> bool {
        a == b
            || match (self.program.types[a], self.program.types[b]) {
                (Type::Matrix(a), Type::Matrix(b)) => {
                    a == Matrix { orientation: a.orientation, ..b }
                }
                (Type::Array(a, m), Type::Array(b, n)) => m == n && self.same_type(a, b),
                (Type::Object(Object::Resource(a)), Type::Object(Object::Resource(b))) => {
                    (a.kind, a.access, a.samples) == (b.kind, b.access, b.samples)
                        && a.element.zip(b.element).is_none_or(|(a, b)| self.same_type(a, b))
                }
                (a, b) => a == b,
            }
    }

    /// How many scalars and objects a value flattens to.
    pub(super) fn component_count(&self, ty: TypeId) -> u64 {
        match self.program.types[ty] {
            Type::Void => 0,
            Type::Vector(_, length) => length.into(),
            Type::Matrix(matrix) => u64::from(matrix.rows * matrix.columns),
            Type::Array(element, length) => {
                self.component_count(element).saturating_mul(length.unwrap_or(0).into())
            }
            Type::Struct(id) => self.structs[id.index()].components,
            _ => 1,
        }
    }

    /// The type of one of those components. An array's repeat without end.
    pub(super) fn component_type(&self, ty: TypeId, mut index: u64) -> Type {
        match self.program.types[ty] {
            Type::Vector(scalar, _) | Type::Matrix(Matrix { scalar, .. }) => Type::Scalar(scalar),
            Type::Array(element, _) => {
                self.component_type(element, index % self.component_count(element).max(1))
            }
            Type::Struct(id) => {
                for field in &self.program.types.structs[id].fields {
                    match index.checked_sub(self.component_count(field.ty)) {
                        Some(rest) => index = rest,
                        None => return self.component_type(field.ty, index),
                    }
                }
                Type::Void
            }
            other => other,
        }
    }

    pub(super) fn component_types(&self, ty: TypeId) -> impl Iterator<Item = Type> {
        (0..self.component_count(ty)).map(move |index| self.component_type(ty, index))
    }

    /// The scalar type in which a component is a number.
    pub(super) fn component_scalar(&self, component: Type) -> Option<Scalar> {
        match component {
            Type::Scalar(scalar) => Some(scalar),
            Type::Enum(id) => Some(self.program.types.enums[id].underlying),
            _ => None,
        }
    }

    pub(super) fn base_class(&self, id: StructId) -> Option<StructId> {
        let first = self.program.types.structs[id].fields.first()?;
        first.is_base.then(|| self.as_struct(first.ty))?
    }

    /// How many base classes up from `derived` the struct `base` is.
    pub(super) fn derivation(&self, derived: TypeId, base: StructId) -> Option<usize> {
        std::iter::successors(self.as_struct(derived), |&id| self.base_class(id))
            .position(|id| id == base)
    }

    /// Replaces a literal's type with the one that it has at run time.
    pub(super) fn concrete(&mut self, ty: TypeId) -> TypeId {
        match self.as_numeric(ty) {
            Some((Scalar::LiteralInt, shape)) => self.numeric_type(Scalar::Int, shape),
            Some((Scalar::LiteralFloat, shape)) => self.numeric_type(Scalar::Float, shape),
            _ => ty,
        }
    }

    /// Fails unless values of `ty` have a size. `what` is the thing that has the type.
    pub(super) fn require_complete(&mut self, ty: TypeId, span: Span, what: &str) -> Checked<()> {
        match self.program.types[self.program.types.innermost(ty)] {
            Type::Void => {}
            Type::Struct(id) => {
                self.instantiate_if_defined(id, span)?;
                match self.structs[id.index()].state {
                    records::State::Complete => return Ok(()),
                    records::State::Invalid => return Err(Reported),
                    _ => {}
                }
            }
            _ => return Ok(()),
        }
        self.fail(span, format!("{what} has incomplete type '{}'", self.spell(ty)))
    }

    /// The size and alignment that `sizeof` sees, which are those in a structured buffer.
    pub(super) fn natural_layout(&self, ty: TypeId) -> (u64, u64) {
        match self.program.types[ty] {
            Type::Array(element, length) => {
                let (size, alignment) = self.natural_layout(element);
                (size.saturating_mul(length.unwrap_or(0).into()), alignment)
            }
            Type::Struct(id) => self.structs[id.index()].layout,
            _ => {
                let size: u64 = self.program.types.scalar(ty).map_or(4, Scalar::size).into();
                (size * self.component_count(ty), size)
            }
        }
    }
}
