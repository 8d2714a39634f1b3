//! Members, swizzles and subscripts.

use smallvec::SmallVec;

use super::*;

impl<'a> Sema<'a> {
    /// Looks through a `ConstantBuffer<T>` to its `T`.
    pub(super) fn contents(&mut self, value: ExprId) -> ExprId {
        match self.buffer_contents(self.type_of(value)) {
            Some(ty) => self.push(ExprKind::Contents(value), ty, self.span_of(value)),
            None => value,
        }
    }

    /// The part of `object` that is its base class `base`, or all of it.
    pub(super) fn upcast(
        &mut self,
        mut object: ExprId,
        base: StructId,
        span: Span,
    ) -> Checked<ExprId> {
        let Some(path) = self.path_to_part(self.type_of(object), base) else {
            let (base, found) =
                (self.program.types.structs[base].name, self.spell(self.type_of(object)));
            return self
                .fail(span, format!("this member needs a '{}', not a '{found}'", self.text(base)));
        };
        for (index, ty) in path.into_iter().rev() {
            object = self.push(ExprKind::Member(object, index), ty, span);
        }
        Ok(object)
    }

    /// The base classes and unnamed members that lead from `whole` to `part`, last first.
    fn path_to_part(&self, whole: TypeId, part: StructId) -> Option<Vec<(u32, TypeId)>> {
        let id = self.as_struct(whole)?;
        if id == part {
            return Some(Vec::new());
        }
        let mut unnamed = (0..)
            .zip(&self.program.types.structs[id].fields)
            .filter(|(_, it)| it.name == Symbol::EMPTY);
        unnamed.find_map(|(index, field)| {
            Some([self.path_to_part(field.ty, part)?, vec![(index, field.ty)]].concat())
        })
    }

    pub(super) fn field_of(
        &mut self,
        object: ExprId,
        owner: StructId,
        index: u32,
        span: Span,
    ) -> Checked<ExprId> {
        let object = self.upcast(object, owner, span)?;
        let ty = self.program.types.structs[owner].fields[index as usize].ty;
        Ok(self.push(ExprKind::Member(object, index), ty, span))
    }

    pub(super) fn find_member(
        &mut self,
        id: StructId,
        member: &'a ast::Path<'a>,
    ) -> Checked<Entity> {
        let scope = self.structs[id.index()].scope;
        if !matches!(member.qualifier, ast::Qualifier::None) {
            return self.resolve(member, Wanted::Anything);
        }
        match self.lookup_in(scope, member.name.symbol, Wanted::Anything) {
            Some(Entity::Invalid) => Err(Reported),
            Some(entity) => Ok(entity),
            None => Err(self.undeclared(member.name, Some(scope), Wanted::Anything)),
        }
    }

    pub(super) fn member(
        &mut self,
        base: ExprId,
        member: &'a ast::Path<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let base = self.contents(base);
        let (ty, name) = (self.type_of(base), member.name);
        if let Some((scalar, shape)) = self.as_numeric(ty) {
            let components = swizzle(self.text(name.symbol), shape).map_err(|problem| {
                self.error(
                    name.span,
                    format!(
                        "'{}' is not a swizzle of '{}': {problem}",
                        self.text(name.symbol),
                        self.spell(ty)
                    ),
                )
            })?;
            let shape = if components.len() == 1 {
                Shape::Scalar
            } else {
                Shape::Vector(components.len() as u16)
            };
            let ty = self.numeric_type(scalar, shape);
            return Ok(self.push_swizzle(base, components, ty, span));
        }
        match self.program.types[ty] {
            Type::Struct(id) => match self.find_member(id, member)? {
                Entity::Field(owner, index) => self.field_of(base, owner, index, span),
                entity => self.entity_value(entity, member),
            },
            Type::Array(_, Some(length))
            | Type::Object(Object::InputPatch(_, length) | Object::OutputPatch(_, length))
                if self.text(name.symbol) == "Length" =>
            {
                if self.is_aggregate(ty) && self.since(LanguageVersion::V2017) {
                    return self.fail(name.span, "an array has a 'Length' only in HLSL 2016");
                }
                Ok(self.integer(Scalar::Uint, length.into(), span))
            }
            _ => self.fail(
                name.span,
                format!("'{}' has no field named '{}'", self.spell(ty), self.text(name.symbol)),
            ),
        }
    }

    fn push_swizzle(
        &mut self,
        base: ExprId,
        components: SmallVec<[u8; 4]>,
        ty: TypeId,
        span: Span,
    ) -> ExprId {
        // `v.xxy.z` is a place although `v.xxy` is not.
        if let ExprKind::Swizzle(whole, ref inner) = self.program.exprs[base].kind {
            let components = components.iter().map(|&it| inner[usize::from(it)]).collect();
            return self.fold(ExprKind::Swizzle(whole, components), ty, span);
        }
        self.fold(ExprKind::Swizzle(base, components), ty, span)
    }

    pub(super) fn index(
        &mut self,
        base: &'a ast::Expr<'a>,
        index: &'a ast::Expr<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let base = match base.kind {
            ast::ExprKind::Path(path) => match self.resolve(path, Wanted::Anything)? {
                Entity::Heap(of_samplers) => return self.heap_access(of_samplers, index, span),
                entity => self.entity_value(entity, path)?,
            },
            ast::ExprKind::Index(
                &ast::Expr { kind: ast::ExprKind::Member(object, member), span: inner_span },
                level,
            ) if matches!(self.text(member.name.symbol), "mips" | "sample") => {
                let (object, level) = self.operands(object, level)?;
                if self.has_levels(object, member.name.symbol) {
                    let (level, coordinate) =
                        (self.convert_to_scalar(level, Scalar::Uint)?, self.expression(index)?);
                    return self.subscript(object, coordinate, Some(level), span);
                }
                let field = self.member(object, member, inner_span)?;
                self.element(field, level, base.span)?
            }
            _ => self.expression(base)?,
        };
        let index = self.expression(index)?;
        self.element(base, index, span)
    }

    /// Whether `texture` has the pseudo-member `mips` or `sample`.
    fn has_levels(&self, texture: ExprId, member: Symbol) -> bool {
        let Some(resource) = self.as_resource(self.type_of(texture)) else { return false };
        resource.texture_shape().is_some_and(|shape| match self.text(member) {
            "sample" => shape.is_multisampled(),
            _ => !shape.is_multisampled() && resource.access == Access::Read,
        })
    }

    fn element(&mut self, base: ExprId, index: ExprId, span: Span) -> Checked<ExprId> {
        let (ty, length) = match self.program.types[self.type_of(base)] {
            Type::Array(element, length) => (element, length),
            Type::Vector(scalar, length) => (self.scalar_type(scalar), Some(length.into())),
            Type::Matrix(it) => (
                self.numeric_type(it.scalar, Shape::Vector(it.columns.into())),
                Some(it.rows.into()),
            ),
            Type::Object(Object::InputPatch(point, count) | Object::OutputPatch(point, count)) => {
                (point, Some(count))
            }
            _ => {
                return self
                    .overloaded_operator("[]", base, &[index], span)
                    .unwrap_or_else(|| self.subscript(base, index, None, span));
            }
        };
        let index = self.scalar_index(index)?;
        if let Some(value) = self.integer_value(index)
            && (value < 0 || length.is_some_and(|length| value >= length.into()))
            && !self.cx.is_unreachable
        {
            let message =
                format!("index {value} is out of bounds for '{}'", self.spell(self.type_of(base)));
            return self.fail(self.span_of(index), message);
        }
        Ok(self.push(ExprKind::Index(base, index), ty, span))
    }

    fn scalar_index(&mut self, index: ExprId) -> Checked<ExprId> {
        let ty = self.type_of(index);
        let Some((scalar, _)) = self.as_arithmetic(ty).filter(|(_, shape)| shape.components() == 1)
        else {
            return self.fail(
                self.span_of(index),
                format!("an index must be a scalar, not '{}'", self.spell(ty)),
            );
        };
        self.convert_to_scalar(
            index,
            if scalar.is_signed_int() { Scalar::Int } else { Scalar::Uint },
        )
    }

    fn subscript(
        &mut self,
        resource: ExprId,
        coordinate: ExprId,
        level: Option<ExprId>,
        span: Span,
    ) -> Checked<ExprId> {
        let ty = self.type_of(resource);
        if let Some(node) = self.as_node(ty) {
            return self.node_subscript(resource, node, coordinate, span);
        }
        let (element, coordinates) = match self.as_resource(ty).map(|it| (it.kind, it.element)) {
            Some((ResourceKind::TypedBuffer | ResourceKind::StructuredBuffer, Some(element))) => {
                (element, 1)
            }
            Some((
                ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape),
                Some(element),
            )) if !shape.is_cube() => (element, shape.coordinates()),
            _ => return self.fail(span, format!("'{}' cannot be indexed", self.spell(ty))),
        };
        let coordinate_type = self.numeric_type(
            Scalar::Uint,
            if coordinates == 1 { Shape::Scalar } else { Shape::Vector(coordinates.into()) },
        );
        if self.component_count(self.type_of(coordinate)) > coordinates.into() {
            return self.fail(
                span,
                format!(
                    "'{}' is indexed by '{}', not {}",
                    self.spell(ty),
                    self.spell(coordinate_type),
                    self.describe(coordinate)
                ),
            );
        }
        let coordinate = self.convert(coordinate, coordinate_type)?;
        Ok(self.push(ExprKind::Subscript { resource, coordinate, level }, element, span))
    }

    /// It has no type until a conversion gives it one.
    fn heap_access(
        &mut self,
        of_samplers: bool,
        index: &'a ast::Expr<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let index = self.expression(index)?;
        let (index, untyped) =
            (self.convert_to_scalar(index, Scalar::Uint)?, self.intern(Type::Void));
        let access =
            self.push(ExprKind::FromHeap { index, globally_coherent: false }, untyped, span);
        if of_samplers {
            self.sampler_heap_accesses.insert(access);
        }
        Ok(access)
    }

    pub(super) fn is_untyped_heap_access(&self, value: ExprId) -> bool {
        match self.program.exprs[value].kind {
            ExprKind::FromHeap { .. } => self.is_void(self.type_of(value)),
            ExprKind::Conditional { then, .. } => self.is_untyped_heap_access(then),
            _ => false,
        }
    }

    /// A resource from a heap is at least as coherent as the variable that receives it.
    pub(super) fn give_coherence(&mut self, value: ExprId, receiver: Modifiers) {
        match self.program.exprs[value].kind {
            _ if !receiver
                .intersects(Modifiers::GLOBALLY_COHERENT | Modifiers::REORDER_COHERENT) => {}
            ExprKind::FromHeap { ref mut globally_coherent, .. } => *globally_coherent = true,
            ExprKind::Conditional { then, otherwise, .. } => {
                self.give_coherence(then, receiver);
                self.give_coherence(otherwise, receiver);
            }
            _ => {}
        }
    }
}

/// The components that `xzy`, `rgb`, `_m00_m11` or `_11_22` selects.
fn swizzle(text: &str, shape: Shape) -> Result<SmallVec<[u8; 4]>, &'static str> {
    const BEYOND: &str = "it has no such component";
    let components: SmallVec<[u8; 4]> = match shape {
        Shape::Matrix(rows, columns) => {
            let (prefix, first) = if text.starts_with("_m") { ("_m", b'0') } else { ("_", b'1') };
            const FORM: &str = "write '_m00' or '_11' for each component";
            let component = |digits: &str| match *digits.as_bytes() {
                [row, column] if row.is_ascii_digit() && column.is_ascii_digit() => {
                    let (row, column) = (row.wrapping_sub(first), column.wrapping_sub(first));
                    if row < rows && column < columns {
                        Ok(row * columns + column)
                    } else {
                        Err(BEYOND)
                    }
                }
                _ => Err(FORM),
            };
            text.strip_prefix(prefix)
                .ok_or(FORM)?
                .split(prefix)
                .map(component)
                .collect::<Result<_, _>>()?
        }
        Shape::Vector(5..) => return Err("a long vector can only be indexed"),
        _ => {
            let letters = if text.starts_with(['r', 'g', 'b', 'a']) { b"rgba" } else { b"xyzw" };
            let component = |letter| match letters.iter().position(|&it| it == letter) {
                Some(index) if (index as u32) < shape.components() => Ok(index as u8),
                Some(_) => Err(BEYOND),
                None => Err("use letters from either 'xyzw' or 'rgba'"),
            };
            text.bytes().map(component).collect::<Result<_, _>>()?
        }
    };
    if components.len() > 4 { Err("it has more than four components") } else { Ok(components) }
}
