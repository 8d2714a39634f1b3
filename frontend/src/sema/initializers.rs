//! Initialiser lists and constructors, which both flatten their operands.

use super::*;

impl<'a> Sema<'a> {
    /// The value of a variable of type `ty`. If that is an array of unknown length, the value's type
    /// has the length.
    pub(super) fn initializer(
        &mut self,
        initializer: &'a ast::Expr<'a>,
        ty: TypeId,
    ) -> Checked<ExprId> {
        if let ast::ExprKind::List(_) = initializer.kind {
            let mut operands = Arguments::new();
            self.flatten_list(initializer, &mut operands)?;
            let ty = self.complete_array(ty, &operands, initializer.span)?;
            return self.construct(ty, operands, initializer.span);
        }
        let value = self.expression(initializer)?;
        match (self.program.types[ty], self.program.types[self.type_of(value)]) {
            (Type::Array(wanted, None), Type::Array(element, _))
                if self.same_type(wanted, element) =>
            {
                Ok(value)
            }
            _ => self.convert(value, ty),
        }
    }

    fn flatten_list(&mut self, item: &'a ast::Expr<'a>, out: &mut Arguments) -> Checked<()> {
        match item.kind {
            ast::ExprKind::List(items) => check_all(items, |item| self.flatten_list(item, out)),
            _ => self.expression(item).map(|value| out.push(value)),
        }
    }

    fn operand_components(&self, operand: ExprId) -> u64 {
        if self.is_untyped_heap_access(operand) {
            1
        } else {
            self.component_count(self.type_of(operand))
        }
    }

    fn total_components(&self, operands: &[ExprId]) -> u64 {
        operands.iter().map(|&it| self.operand_components(it)).sum()
    }

    fn complete_array(&mut self, ty: TypeId, operands: &[ExprId], span: Span) -> Checked<TypeId> {
        let Type::Array(element, None) = self.program.types[ty] else { return Ok(ty) };
        let length = self.total_components(operands).div_ceil(self.component_count(element).max(1));
        if !(1..=types::MAX_COMPONENTS).contains(&length) {
            return self.fail(span, format!("this list would give the array a length of {length}"));
        }
        Ok(self.intern(Type::Array(element, Some(length as u32))))
    }

    /// `T(arguments)`
    pub(super) fn constructor(
        &mut self,
        ty: QualifiedType,
        arguments: Arguments,
        span: Span,
    ) -> Checked<ExprId> {
        match (&arguments[..], self.as_numeric(ty.ty)) {
            (&[only], None | Some((_, Shape::Scalar))) => self.cast(only, ty, span),
            (&[only], _) if self.same_type(self.type_of(only), ty.ty) => Ok(only),
            (_, Some(_)) => self.construct(ty.ty, arguments, span),
            ([], None) if self.as_object(ty.ty) == Some(Object::HitObject) => Ok(self.push(
                ExprKind::Intrinsic(Intrinsic::HitObject(HitObjectOp::MakeNop), arguments),
                ty.ty,
                span,
            )),
            ([], None)
                if matches!(self.as_object(ty.ty), Some(Object::RayQuery { .. }))
                    && self.cx.function.is_some() =>
            {
                // A fresh query is an unnamed variable of the function.
                let id = self.new_local(
                    ast::Name { symbol: Symbol::EMPTY, span },
                    ty,
                    Modifiers::empty(),
                );
                self.cx.temporaries.push(id);
                Ok(self.push(ExprKind::Local(id), ty.ty, span))
            }
            _ => self.fail(
                span,
                format!("'{}' has no constructor; use a braced list or a cast", self.spell(ty.ty)),
            ),
        }
    }

    fn construct(&mut self, ty: TypeId, mut operands: Arguments, span: Span) -> Checked<ExprId> {
        self.require_complete(ty, span, "the value")?;
        let needed = self.component_count(ty);
        let mut position = 0;
        for operand in &mut operands {
            if position < needed {
                *operand = self.construction_operand(*operand, ty, position)?;
            }
            position += self.operand_components(*operand);
        }
        if position != needed {
            let (amount, plural) = (
                if position < needed { "few" } else { "many" },
                if needed == 1 { "" } else { "s" },
            );
            return self.fail(span, format!("too {amount} values for '{}': it has {needed} component{plural}, not {position}", self.spell(ty)));
        }
        Ok(match operands[..] {
            [only] if self.type_of(only) == ty => only,
            _ => self.fold(ExprKind::Construct(operands), ty, span),
        })
    }

    /// Checks an operand whose components go into a `ty` from `position` on.
    fn construction_operand(
        &mut self,
        mut operand: ExprId,
        ty: TypeId,
        position: u64,
    ) -> Checked<ExprId> {
        let first = self.component_type(ty, position);
        if !matches!(first, Type::Object(_)) {
            operand = self.contents(operand);
        }
        let from = self.type_of(operand);
        let is_literal = self.program.types.scalar(from).is_some_and(numeric::is_literal);
        if self.is_void(from)
            || self.as_object(from).is_some()
            || (is_literal && self.component_count(from) == 1)
        {
            let to = self.intern(first);
            return if is_literal {
                self.cast(operand, to.into(), self.span_of(operand))
            } else {
                self.convert(operand, to)
            };
        }
        if self.contains_object(from) || self.contains_object(ty) {
            let mut pairs = self.component_types(from).zip(position..self.component_count(ty));
            if !pairs
                .all(|(part, index)| self.component_converts(part, self.component_type(ty, index)))
            {
                drop(pairs);
                let message = format!(
                    "'{}' does not fit this part of '{}'",
                    self.spell(from),
                    self.spell(ty)
                );
                return self.fail(self.span_of(operand), message);
            }
        }
        Ok(self.inline_constant(operand))
    }
}
