//! Unary, binary, assignment and conditional operators.

use super::ast::{BinaryOp as Infix, UnaryOp as Affix};
use super::*;

fn operation(op: Infix) -> BinaryOp {
    match op {
        Infix::Add => BinaryOp::Add,
        Infix::Subtract => BinaryOp::Subtract,
        Infix::Multiply => BinaryOp::Multiply,
        Infix::Divide => BinaryOp::Divide,
        Infix::Remainder => BinaryOp::Remainder,
        Infix::ShiftLeft => BinaryOp::ShiftLeft,
        Infix::ShiftRight => BinaryOp::ShiftRight,
        Infix::BitAnd | Infix::LogicalAnd => BinaryOp::And,
        Infix::BitOr | Infix::LogicalOr => BinaryOp::Or,
        Infix::BitXor => BinaryOp::Xor,
        Infix::Equal => BinaryOp::Equal,
        Infix::NotEqual => BinaryOp::NotEqual,
        Infix::Less => BinaryOp::Less,
        Infix::LessEqual => BinaryOp::LessEqual,
        Infix::Greater => BinaryOp::Greater,
        Infix::GreaterEqual => BinaryOp::GreaterEqual,
    }
}

fn is_comparison(op: Infix) -> bool {
    use Infix::*;
    matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

impl<'a> Sema<'a> {
    fn arithmetic_operand(&mut self, operand: ExprId, operator: &str) -> Checked<(Scalar, Shape)> {
        let ty = self.type_of(operand);
        self.as_arithmetic(ty).ok_or_else(|| {
            let message =
                format!("'{operator}' needs a scalar, vector or matrix, not '{}'", self.spell(ty));
            self.error(self.span_of(operand), message)
        })
    }

    pub(super) fn unary(
        &mut self,
        op: Affix,
        operand: &'a ast::Expr<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let operand = self.expression(operand)?;
        if let Some(call) = self.overloaded_operator(op.spelling(), operand, &[], span) {
            return call;
        }
        let (scalar, shape) = self.arithmetic_operand(operand, op.spelling())?;
        let number = if scalar == Scalar::Bool { Scalar::Int } else { scalar };
        let (op, scalar) = match op {
            Affix::Plus => (None, number),
            Affix::Minus => (Some(UnaryOp::Negate), number),
            Affix::Not => (Some(UnaryOp::Not), Scalar::Bool),
            Affix::Complement if scalar.is_float() => {
                return self.fail(span, "'~' needs an integer");
            }
            Affix::Complement => (Some(UnaryOp::Not), number),
            _ => return self.modify(operand, span, |sema, target| sema.step(op, target, span)),
        };
        let ty = self.numeric_type(scalar, shape);
        let operand = self.convert(operand, ty)?;
        Ok(op.map_or(operand, |op| self.fold(ExprKind::Unary(op, operand), ty, span)))
    }

    fn step(&mut self, op: Affix, target: ExprId, span: Span) -> Checked<ExprId> {
        let ty = self.type_of(target);
        if self.as_numeric(ty).is_none_or(|(scalar, _)| scalar == Scalar::Bool) {
            return self.fail(
                span,
                format!("'{}' cannot be applied to '{}'", op.spelling(), self.spell(ty)),
            );
        }
        self.write_to(target)?;
        let increment = matches!(op, Affix::PreIncrement | Affix::PostIncrement);
        let yields_old = matches!(op, Affix::PostIncrement | Affix::PostDecrement);
        Ok(self.push(ExprKind::Step { target, increment, yields_old }, ty, span))
    }

    /// The component type in which `op` works.
    fn operating_scalar(
        &mut self,
        op: Infix,
        left: Scalar,
        right: Scalar,
        span: Span,
    ) -> Checked<Scalar> {
        use Infix::*;
        if matches!(op, ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
            && (left.is_float() || right.is_float())
        {
            return self.fail(
                span,
                format!("'{}' needs integers, not floating-point numbers", op.spelling()),
            );
        }
        let scalar = match op {
            LogicalAnd | LogicalOr => return Ok(Scalar::Bool),
            ShiftLeft | ShiftRight if left == Scalar::LiteralInt && right != left => {
                if right == Scalar::Uint { Scalar::Uint } else { Scalar::Int }
            }
            ShiftLeft | ShiftRight => left,
            _ => numeric::common_scalar(left, right),
        };
        match (op, scalar) {
            (Remainder, Scalar::Double) => {
                self.fail(span, "'%' does not take doubles; cast them to float")
            }
            (Divide | Remainder, Scalar::Min16Int) => {
                self.fail(span, "'min16int' has no signed division; use 'int'")
            }
            (Equal | NotEqual, _) => Ok(scalar),
            (_, Scalar::Bool) => Ok(Scalar::Int),
            _ => Ok(scalar),
        }
    }

    fn common_shape(
        &mut self,
        left: ExprId,
        right: ExprId,
        shapes: (Shape, Shape),
        span: Span,
    ) -> Checked<Shape> {
        numeric::common_shape(shapes.0, shapes.1).ok_or_else(|| {
            let (left, right) = (self.spell(self.type_of(left)), self.spell(self.type_of(right)));
            self.error(span, format!("'{left}' and '{right}' have no shape in common"))
        })
    }

    pub(super) fn binary(
        &mut self,
        op: Infix,
        left: &'a ast::Expr<'a>,
        right: &'a ast::Expr<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let (mut left, mut right) = self.operands(left, right)?;
        if let Some(call) = self.overloaded_operator(op.spelling(), left, &[right], span) {
            return call;
        }
        if let Type::Enum(id) = self.program.types[self.type_of(left)]
            && is_comparison(op)
            && self.type_of(left) == self.type_of(right)
        {
            let number = self.scalar_type(self.program.types.enums[id].underlying).into();
            (left, right) = (self.cast(left, number, span)?, self.cast(right, number, span)?);
        }
        let (left_scalar, left_shape) = self.arithmetic_operand(left, op.spelling())?;
        let (right_scalar, right_shape) = self.arithmetic_operand(right, op.spelling())?;
        let scalar = self.operating_scalar(op, left_scalar, right_scalar, span)?;
        let shape = self.common_shape(left, right, (left_shape, right_shape), span)?;
        let original = self.type_of(left);
        let is_uniform = original == self.type_of(right);
        let ty = self.numeric_type(scalar, shape);
        // Keeps the spelling, such as `min16float`, that overloads may tell apart.
        let ty = [original, self.type_of(right)]
            .into_iter()
            .find(|&it| self.same_type(it, ty))
            .unwrap_or(ty);
        let (left, right) = (self.convert(left, ty)?, self.convert(right, ty)?);
        if matches!(op, Infix::LogicalAnd | Infix::LogicalOr) && self.since(LanguageVersion::V2021)
        {
            let is_and = op == Infix::LogicalAnd;
            if (left_shape, right_shape) != (Shape::Scalar, Shape::Scalar) {
                let function = if is_and { "and" } else { "or" };
                return self.fail(
                    span,
                    format!(
                        "'{}' takes only scalars in HLSL 2021; use {function}()",
                        op.spelling()
                    ),
                );
            }
            return Ok(self.fold(ExprKind::ShortCircuit { is_and, left, right }, ty, span));
        }
        let ty = if is_comparison(op) { self.numeric_type(Scalar::Bool, shape) } else { ty };
        let result = self.fold(ExprKind::Binary(operation(op), left, right), ty, span);
        // Unlike in C++, `A | B` is still of their enum.
        if is_uniform
            && matches!(self.program.types[original], Type::Enum(_))
            && scalar != Scalar::Bool
            && !is_comparison(op)
        {
            return self.cast(result, original.into(), span);
        }
        Ok(result)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<Infix>,
        target: &'a ast::Expr<'a>,
        value: &'a ast::Expr<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let (target, value) = self.operands(target, value)?;
        self.modify(target, span, |sema, target| sema.assign(op, target, value, span))
    }

    /// Lets `change` act on a target that may itself be an assignment: `++(++i)` is `++i, ++i`.
    fn modify(
        &mut self,
        target: ExprId,
        span: Span,
        change: impl FnOnce(&mut Self, ExprId) -> Checked<ExprId>,
    ) -> Checked<ExprId> {
        let Some(place) = self.place_behind(target) else { return change(self, target) };
        let changed = change(self, place)?;
        Ok(self.push(ExprKind::Comma(target, changed), self.type_of(changed), span))
    }

    fn assign(
        &mut self,
        op: Option<Infix>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        self.write_to(target)?;
        let ty = self.type_of(target);
        let Some(op) = op else {
            let value = self.convert(value, ty)?;
            self.give_coherence(value, self.declared_modifiers(target));
            return Ok(self.push(ExprKind::Assign { target, value }, ty, span));
        };
        let (target_scalar, shape) = self.arithmetic_operand(target, op.spelling())?;
        let (value_scalar, _) = self.arithmetic_operand(value, op.spelling())?;
        if target_scalar == Scalar::Bool
            && !matches!(op, Infix::BitAnd | Infix::BitOr | Infix::BitXor)
        {
            return self.fail(span, format!("'{}=' cannot be applied to a bool", op.spelling()));
        }
        let scalar = self.operating_scalar(op, target_scalar, value_scalar, span)?;
        let operating = self.numeric_type(scalar, shape);
        let value = self.convert(value, operating)?;
        Ok(self.push(ExprKind::CompoundAssign { op: operation(op), target, value }, ty, span))
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a ast::Expr<'a>,
        then: &'a ast::Expr<'a>,
        otherwise: &'a ast::Expr<'a>,
        span: Span,
    ) -> Checked<ExprId> {
        let condition = self.expression(condition);
        let then = self.guarded(condition, true, |sema| sema.expression(then));
        let otherwise = self.guarded(condition, false, |sema| sema.expression(otherwise));
        let (condition, then, otherwise) = (condition?, then?, otherwise?);
        let (_, condition_shape) = self.arithmetic_operand(condition, "?:")?;
        let is_lazy = self.since(LanguageVersion::V2021);
        if is_lazy && condition_shape != Shape::Scalar {
            return self
                .fail(span, "the condition of '?:' must be a scalar in HLSL 2021; use select()");
        }
        if self.is_untyped_heap_access(then) && self.is_untyped_heap_access(otherwise) {
            let condition = self.convert_to_scalar(condition, Scalar::Bool)?;
            return Ok(self.push(
                ExprKind::Conditional { condition, then, otherwise },
                self.type_of(then),
                span,
            ));
        }
        let ty = self.conditional_type(then, otherwise, condition_shape, span)?;
        let (then, otherwise) = (self.convert(then, ty)?, self.convert(otherwise, ty)?);
        if let (false, Some((_, shape))) = (is_lazy, self.as_numeric(ty)) {
            let mask = self.numeric_type(
                Scalar::Bool,
                if condition_shape.components() == 1 { Shape::Scalar } else { shape },
            );
            let operands = [self.convert(condition, mask)?, then, otherwise].into_iter().collect();
            return Ok(self.fold(ExprKind::Intrinsic(Intrinsic::Select, operands), ty, span));
        }
        let condition = self.convert_to_scalar(condition, Scalar::Bool)?;
        Ok(self.fold(ExprKind::Conditional { condition, then, otherwise }, ty, span))
    }

    fn conditional_type(
        &mut self,
        then: ExprId,
        otherwise: ExprId,
        condition: Shape,
        span: Span,
    ) -> Checked<TypeId> {
        let (a, b) = (self.type_of(then), self.type_of(otherwise));
        let is_untyped = [then, otherwise].map(|it| self.is_untyped_heap_access(it));
        let is_whole = condition.components() == 1;
        match (self.as_arithmetic(a), self.as_arithmetic(b)) {
            _ if is_whole
                && self.same_type(a, b)
                && is_untyped == [false; 2]
                && self.program.types[a] != Type::String =>
            {
                Ok(a)
            }
            _ if is_whole && is_untyped[0] != is_untyped[1] => {
                Ok(if is_untyped[0] { b } else { a })
            }
            (Some((a_scalar, a_shape)), Some((b_scalar, b_shape))) => {
                let shape = match self.common_shape(then, otherwise, (a_shape, b_shape), span)? {
                    shape if shape.components() == 1 => condition,
                    shape if is_whole || shape == condition => shape,
                    _ => {
                        return self.fail(
                            span,
                            "the condition of '?:' must have the shape of its results",
                        );
                    }
                };
                Ok(self.numeric_type(numeric::common_scalar(a_scalar, b_scalar), shape))
            }
            _ => self.fail(
                span,
                format!("'?:' cannot choose between '{}' and '{}'", self.spell(a), self.spell(b)),
            ),
        }
    }
}
