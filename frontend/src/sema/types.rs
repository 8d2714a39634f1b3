//! The types that specifiers and declarators spell.

use super::ast::Modifier;
use super::*;
use crate::builtins::BuiltinType;

/// The most components that a type may flatten to.
pub(super) const MAX_COMPONENTS: u64 = 1 << 28;

/// A type, with the qualifiers that a typedef or template argument carries along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct QualifiedType {
    pub ty: TypeId,
    pub is_const: bool,
    /// Whether the source chose a matrix's orientation, so that no later pragma does.
    pub is_oriented: bool,
    /// `unorm`, `snorm` and coherence.
    pub modifiers: Modifiers,
}

impl From<TypeId> for QualifiedType {
    fn from(ty: TypeId) -> Self {
        Self { ty, is_const: false, is_oriented: false, modifiers: Modifiers::empty() }
    }
}

impl<'a> Sema<'a> {
    pub(super) fn resolve_type(&mut self, ty: &'a ast::Type<'a>) -> Checked<QualifiedType> {
        let element = self.specified_type(ty.specifiers)?;
        self.array_type(element, ty.dimensions, ty.specifiers.span)
    }

    pub(super) fn is_auto(&self, specifiers: &ast::Specifiers) -> bool {
        matches!(specifiers.base, ast::BaseType::Named(path) if self.text(path.name.symbol) == "auto")
    }

    pub(super) fn specified_type(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
    ) -> Checked<QualifiedType> {
        let base = match specifiers.base {
            _ if self.is_auto(specifiers) => {
                return self.fail(specifiers.span, "'auto' is not allowed here");
            }
            ast::BaseType::Named(path) => self.named_type(path)?,
            ast::BaseType::Record(record) => self.record(record)?.into(),
            ast::BaseType::Enum(enumeration) => self.enumeration(enumeration)?.into(),
            ast::BaseType::Decltype(expr) => {
                let value = self.expression(expr)?;
                self.concrete(self.type_of(value)).into()
            }
        };
        Ok(self.qualify_type(base, specifiers))
    }

    pub(super) fn named_type(&mut self, path: &'a ast::Path<'a>) -> Checked<QualifiedType> {
        let entity = self.resolve(path, Wanted::Type)?;
        self.entity_type(entity, path)
    }

    /// The type that `path` names, given what its last name denotes.
    pub(super) fn entity_type(
        &mut self,
        entity: Entity,
        path: &'a ast::Path<'a>,
    ) -> Checked<QualifiedType> {
        match self.apply_arguments(entity, path)? {
            Entity::Type(ty) => Ok(ty),
            Entity::Special(builtin) => self.special_type(builtin, path.name),
            _ => self.fail(path.span, format!("'{}' is not a type", self.text(path.name.symbol))),
        }
    }

    /// Applies the modifiers that belong to a type, and reports those that do not fit it.
    pub(super) fn qualify_type(
        &mut self,
        mut ty: QualifiedType,
        specifiers: &ast::Specifiers,
    ) -> QualifiedType {
        let inner = self.program.types.innermost(ty.ty);
        let is_matrix = matches!(self.program.types[inner], Type::Matrix(_));
        for &(modifier, span) in specifiers.modifiers {
            let parts = self.as_numeric(inner);
            let (fits, needs) = match modifier {
                Modifier::Const => {
                    ty.is_const = true;
                    continue;
                }
                Modifier::RowMajor | Modifier::ColumnMajor => {
                    let is_row_major = modifier == Modifier::RowMajor;
                    let orientation =
                        if is_row_major { Orientation::RowMajor } else { Orientation::ColumnMajor };
                    ty = QualifiedType {
                        ty: self.orient(ty.ty, orientation),
                        is_oriented: true,
                        ..ty
                    };
                    (is_matrix, "a matrix")
                }
                Modifier::Unsigned => {
                    let unsigned =
                        parts.and_then(|(scalar, shape)| Some((numeric::unsigned(scalar)?, shape)));
                    if let Some((scalar, shape)) = unsigned {
                        ty.ty = self.numeric_type(scalar, shape);
                    }
                    (unsigned.is_some(), "an integer type")
                }
                Modifier::Precise if specifiers.has(Modifier::Typedef) => {
                    ty.modifiers |= Modifiers::PRECISE;
                    continue;
                }
                Modifier::Unorm | Modifier::Snorm => {
                    ty.modifiers |= annotations::flag(modifier);
                    (parts.is_some_and(|(scalar, _)| scalar.is_float()), "a floating-point type")
                }
                Modifier::GloballyCoherent | Modifier::ReorderCoherent => {
                    ty.modifiers |= annotations::flag(modifier);
                    (self.may_be_coherent(inner, modifier), "a writable resource")
                }
                _ => continue,
            };
            if !fits {
                let (word, found) = (modifier.spelling(), self.spell(ty.ty));
                self.error(span, format!("'{word}' applies to {needs}, not to '{found}'"));
            }
        }
        if specifiers.modifiers.len() > 1 {
            self.reject_conflicting_modifiers(specifiers);
        }
        if let Some(orientation) = specifiers.pack_matrix.filter(|_| is_matrix && !ty.is_oriented) {
            ty = QualifiedType { ty: self.orient(ty.ty, orientation), is_oriented: true, ..ty };
        }
        ty
    }

    fn orient(&mut self, ty: TypeId, orientation: Orientation) -> TypeId {
        let oriented = match self.program.types[ty] {
            Type::Matrix(matrix) => Type::Matrix(Matrix { orientation, ..matrix }),
            Type::Array(element, length) => Type::Array(self.orient(element, orientation), length),
            other => other,
        };
        self.intern(oriented)
    }

    pub(super) fn array_type(
        &mut self,
        element: QualifiedType,
        dimensions: &[Option<&'a ast::Expr<'a>>],
        span: Span,
    ) -> Checked<QualifiedType> {
        dimensions
            .iter()
            .try_rfold(element, |element, &length| self.array_of(element, length, span))
    }

    fn array_of(
        &mut self,
        element: QualifiedType,
        length: Option<&'a ast::Expr<'a>>,
        span: Span,
    ) -> Checked<QualifiedType> {
        const MAX_DIMENSIONS: usize = 64;
        let types = &self.program.types;
        let inner =
            |&ty: &TypeId| if let Type::Array(inner, _) = types[ty] { Some(inner) } else { None };
        if std::iter::successors(Some(element.ty), inner).count() > MAX_DIMENSIONS {
            return self.fail(
                span,
                format!(
                    "an array may have at most {MAX_DIMENSIONS} dimensions, which is the limit"
                ),
            );
        }
        match types[element.ty] {
            Type::Array(_, None) => {
                return self.fail(span, "only the first dimension of an array may be left out");
            }
            Type::String => return self.fail(span, "arrays of strings are not supported"),
            _ => self.require_complete(element.ty, span, "an array's element")?,
        }
        let length = length.map(|length| self.array_length(length, element.ty)).transpose()?;
        Ok(QualifiedType { ty: self.intern(Type::Array(element.ty, length)), ..element })
    }

    fn array_length(&mut self, expr: &'a ast::Expr<'a>, element: TypeId) -> Checked<u32> {
        let length = self.constant_integer(expr, "an array's length")?;
        if length <= 0 {
            return self
                .fail(expr.span, format!("an array's length must be positive, not {length}"));
        }
        let limit = if self.contains_object(element) { u32::MAX.into() } else { MAX_COMPONENTS };
        if self.component_count(element).max(1).saturating_mul(length as u64) > limit {
            return self.fail(
                expr.span,
                format!("an array of {length} such elements passes the limit of {limit} scalars"),
            );
        }
        Ok(length as u32)
    }

    pub(super) fn builtin_type(&mut self, builtin: BuiltinType) -> Entity {
        let ty = match builtin {
            BuiltinType::Void => self.intern(Type::Void),
            BuiltinType::String => self.intern(Type::String),
            BuiltinType::Numeric(scalar, shape) if self.actual_scalar(scalar) == Some(scalar) => {
                self.numeric_type(scalar, shape)
            }
            BuiltinType::Numeric(Scalar::Half, shape) => self.numeric_type(Scalar::Float16, shape),
            BuiltinType::Resource(kind, access) => {
                let resource = ResourceType { access, ..ResourceType::plain(kind) };
                self.intern(Type::Object(Object::Resource(resource)))
            }
            BuiltinType::EmptyNode(kind) => {
                self.intern(Type::Object(Object::Node(NodeObject { kind, record: None })))
            }
            BuiltinType::HitObject if self.options.shader_model.0 >= 9 && !self.is_vulkan() => {
                self.intern(Type::Object(Object::HitObject))
            }
            BuiltinType::Struct(definition) => self.builtin_struct(definition),
            BuiltinType::Template(template) => return Entity::BuiltinTemplate(template),
            _ => return Entity::Special(builtin),
        };
        Entity::Type(ty.into())
    }

    /// What `-enable-16bit-types`, or its absence, makes of a scalar type.
    pub(super) fn actual_scalar(&self, scalar: Scalar) -> Option<Scalar> {
        match (scalar, self.options.native_16bit) {
            (Scalar::Half | Scalar::Min16Float, true) => Some(Scalar::Float16),
            (Scalar::Min16Int, true) => Some(Scalar::Int16),
            (Scalar::Min16Uint, true) => Some(Scalar::Uint16),
            (Scalar::Float16 | Scalar::Int16 | Scalar::Uint16, false) => None,
            _ => Some(scalar),
        }
    }

    fn special_type(&mut self, builtin: BuiltinType, name: ast::Name) -> Checked<QualifiedType> {
        let text = self.text(name.symbol).to_owned();
        let (BuiltinType::Numeric(scalar, shape) | BuiltinType::Promoted(scalar, shape)) = builtin
        else {
            let problem = if builtin == BuiltinType::HitObject {
                "needs Direct3D and shader model 6.9 or later"
            } else {
                "cannot be used here"
            };
            return self.fail(name.span, format!("'{text}' {problem}"));
        };
        let Some(scalar) = self.actual_scalar(scalar) else {
            return self.fail(name.span, format!("'{text}' needs -enable-16bit-types"));
        };
        let ty = self.numeric_type(scalar, shape);
        let ty = self
            .program
            .types
            .synonym(ty, 1 + u8::from(matches!(builtin, BuiltinType::Promoted(..))));
        self.warn("conversion", name.span, format!("'{text}' is promoted to '{}'", self.spell(ty)));
        Ok(ty.into())
    }

    fn may_be_coherent(&self, ty: TypeId, modifier: Modifier) -> bool {
        const SHARED_INPUT: NodeKind =
            NodeKind::Input { launch: Launch::Broadcasting, is_writable: true };
        self.as_resource(ty).is_some_and(|it| it.access != Access::Read)
            || (modifier == Modifier::GloballyCoherent
                && self.as_node(ty).is_some_and(|it| it.kind == SHARED_INPUT))
    }
}
