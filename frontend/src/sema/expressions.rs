//! Expressions, sorted by kind; and names as values.

use super::ast::ExprKind as Syntax;
use super::*;

impl<'a> Sema<'a> {
    pub(super) fn push(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span })
    }

    pub(super) fn type_of(&self, expr: ExprId) -> TypeId {
        self.program.exprs[expr].ty
    }

    pub(super) fn span_of(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    pub(super) fn expression(&mut self, expr: &'a ast::Expr<'a>) -> Checked<ExprId> {
        self.nested(expr.span, |sema| sema.expression_kind(expr.kind, expr.span))
    }

    pub(super) fn expressions(&mut self, exprs: &'a [&'a ast::Expr<'a>]) -> Checked<Arguments> {
        check_all(exprs, |expr| self.expression(expr))
    }

    /// Checks both, so that an error in the first does not hide one in the second.
    pub(super) fn operands(
        &mut self,
        first: &'a ast::Expr<'a>,
        second: &'a ast::Expr<'a>,
    ) -> Checked<(ExprId, ExprId)> {
        let (first, second) = (self.expression(first), self.expression(second));
        Ok((first?, second?))
    }

    fn expression_kind(&mut self, kind: Syntax<'a>, span: Span) -> Checked<ExprId> {
        match kind {
            Syntax::Number(spelling) => self.number(spelling, span),
            Syntax::Char(spelling) => self.character(spelling, span),
            Syntax::String(parts) => Ok(self.string(parts, span)),
            Syntax::Bool(value) => Ok(self.integer(Scalar::Bool, value.into(), span)),
            Syntax::This => self.this(span, "'this'"),
            Syntax::Path(path) => {
                let entity = self.resolve(path, Wanted::Anything)?;
                self.entity_value(entity, path)
            }
            Syntax::Paren(inner) => self.expression(inner),
            Syntax::Unary(op, operand) => self.unary(op, operand, span),
            Syntax::Binary(op, left, right) => self.binary(op, left, right, span),
            Syntax::Assign(op, target, value) => self.assignment(op, target, value, span),
            Syntax::Conditional(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, span)
            }
            Syntax::Comma(first, second) => self.comma(first, second, span),
            Syntax::Cast(ty, operand) => {
                let (ty, operand) = (self.resolve_type(ty), self.expression(operand));
                self.cast(operand?, ty?, span)
            }
            Syntax::Call(callee, arguments) => self.call(callee, arguments, span),
            Syntax::Index(base, index) => self.index(base, index, span),
            Syntax::Member(base, member) => {
                let base = self.expression(base)?;
                self.member(base, member, span)
            }
            Syntax::SizeOf(operand) => self.size_of(operand, span),
            Syntax::List(_) => {
                self.fail(span, "a braced list can only initialize a variable whose type is given")
            }
        }
    }

    /// `needed_by` is what has no meaning without it.
    pub(super) fn this(&mut self, span: Span, needed_by: &str) -> Checked<ExprId> {
        match self.cx.function.and_then(|id| self.program.functions[id].this) {
            Some(ty) => Ok(self.push(ExprKind::This, ty, span)),
            None => self.fail(
                span,
                format!("{needed_by} needs an object, and this is not a non-static method"),
            ),
        }
    }

    pub(super) fn entity_value(
        &mut self,
        entity: Entity,
        path: &'a ast::Path<'a>,
    ) -> Checked<ExprId> {
        let span = path.span;
        let problem = match self.apply_arguments(entity, path)? {
            Entity::Local(id) => {
                return Ok(self.push(ExprKind::Local(id), self.program.locals[id].ty, span));
            }
            Entity::Global(id) => {
                return Ok(self.push(ExprKind::Global(id), self.program.globals[id].ty, span));
            }
            Entity::Constant(value) => {
                let Expr { kind, ty, .. } = self.program.exprs[value].clone();
                return Ok(self.push(kind, ty, span));
            }
            Entity::Field(owner, index) => {
                let this = self.this(span, "a field")?;
                return self.field_of(this, owner, index, span);
            }
            Entity::Invalid => return Err(Reported),
            Entity::Functions(_) | Entity::Intrinsic(_) => "a function, and can only be called",
            Entity::Heap(_) => "a descriptor heap, and can only be indexed",
            Entity::Namespace(_) => "a namespace, not a value",
            Entity::Unusable(what) => what,
            _ => "a type, not a value",
        };
        self.fail(span, format!("'{}' is {problem}", self.text(path.name.symbol)))
    }

    fn comma(
        &mut self,
        first: &'a ast::Expr<'a>,
        second: &'a ast::Expr<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let (first, second) = (self.discarded(first), self.discarded(second));
        let (first, second) = (first?, second?);
        if self.value_of(first).is_some() {
            return Ok(second);
        }
        Ok(self.push(ExprKind::Comma(first, second), self.type_of(second), span))
    }

    fn size_of(&mut self, operand: ast::TemplateArgument<'a>, span: Span) -> Checked<ExprId> {
        let ty = match (self.argument_as_type(operand)?, operand) {
            (Some(ty), _) => ty.ty,
            (None, ast::TemplateArgument::Expr(expr)) => {
                let value = self.expression(expr)?;
                self.type_of(value)
            }
            (None, ast::TemplateArgument::Type(_)) => unreachable!("a type is a type"),
        };
        self.require_complete(ty, span, "the operand of 'sizeof'")?;
        let is_unbounded = matches!(self.program.types[ty], Type::Array(_, None));
        if self.contains_object(ty) || is_unbounded || self.concrete(ty) != ty {
            return self.fail(span, format!("'{}' has no size", self.spell(ty)));
        }
        Ok(self.integer(
            Scalar::Uint,
            numeric::wrap(self.natural_layout(ty).0 as i64, Scalar::Uint),
            span,
        ))
    }
}
