//! Constants. An expression is folded as it is built, so a constant expression is a constant node.

use std::ops::RangeInclusive;

use super::*;

/// How many scalars all of a program's constant expressions may have together.
const MAX_FOLDED_SCALARS: u64 = 1 << 23;

impl<'a> Sema<'a> {
    pub(super) fn constant(&mut self, value: Constant, ty: TypeId, span: Span) -> ExprId {
        self.push(ExprKind::Constant(value), ty, span)
    }

    pub(super) fn integer(&mut self, scalar: Scalar, value: i64, span: Span) -> ExprId {
        let ty = self.scalar_type(scalar);
        self.constant([Number::Int(value)].into(), ty, span)
    }

    /// The components of a constant, or of a part of a `const` variable that one initialises.
    pub(super) fn value_of(&self, expr: ExprId) -> Option<&[Number]> {
        let Expr { kind, ty, .. } = &self.program.exprs[expr];
        let part = |whole, start: u64| {
            self.value_of(whole)?.get(start as usize..)?.get(..self.component_count(*ty) as usize)
        };
        match *kind {
            ExprKind::Constant(ref value) => Some(value),
            ExprKind::Local(id) => self.literal_value(self.locals[id.index()].value?),
            ExprKind::Global(id) => self.literal_value(self.global_value(id)?),
            ExprKind::Index(whole, index) => {
                let index = u64::try_from(self.integer_value(index)?).ok()?;
                part(whole, index.checked_mul(self.component_count(*ty))?)
            }
            ExprKind::Member(whole, index) => {
                self.value_of(whole)?;
                let fields =
                    &self.program.types.structs[self.as_struct(self.type_of(whole))?].fields;
                let start =
                    fields[..index as usize].iter().map(|it| self.component_count(it.ty)).sum();
                fields[index as usize].bits.is_none().then(|| part(whole, start))?
            }
            _ => None,
        }
    }

    fn literal_value(&self, expr: ExprId) -> Option<&[Number]> {
        if let ExprKind::Constant(value) = &self.program.exprs[expr].kind {
            Some(value)
        } else {
            None
        }
    }

    pub(super) fn integer_value(&self, expr: ExprId) -> Option<i64> {
        if let [Number::Int(value)] = self.value_of(expr)? { Some(*value) } else { None }
    }

    /// Adds an expression, or its value if its operands are constants.
    pub(super) fn fold(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let value =
            (self.folded_scalars <= MAX_FOLDED_SCALARS).then(|| self.evaluate(&kind, ty)).flatten();
        if let Some(value) = &value {
            self.folded_scalars += value.len() as u64;
            if self.folded_scalars > MAX_FOLDED_SCALARS {
                self.tentative = None;
                self.error(
                    span,
                    format!("constant evaluation passes the limit of {MAX_FOLDED_SCALARS} scalars"),
                );
            }
        }
        let kind = value.map_or(kind, ExprKind::Constant);
        self.push(kind, ty, span)
    }

    fn evaluate(&self, kind: &ExprKind, ty: TypeId) -> Option<Constant> {
        let scalar_of = |expr| self.program.types.scalar(self.type_of(expr));
        match *kind {
            ExprKind::Unary(op, operand) => {
                let (value, scalar) = (self.value_of(operand)?, scalar_of(operand)?);
                Some(value.iter().map(|&it| numeric::unary(op, it, scalar)).collect())
            }
            ExprKind::Binary(op, left, right) => {
                let (pairs, scalar) =
                    (self.value_of(left)?.iter().zip(self.value_of(right)?), scalar_of(left)?);
                pairs.map(|(&a, &b)| numeric::binary(op, a, b, scalar)).collect()
            }
            ExprKind::ShortCircuit { is_and, left, right } => {
                let is_decided = (self.integer_value(left)? != 0) != is_and;
                self.value_of(if is_decided { left } else { right }).map(Constant::from)
            }
            ExprKind::Conditional { condition, then, otherwise } => self
                .value_of(if self.integer_value(condition)? != 0 { then } else { otherwise })
                .map(Constant::from),
            ExprKind::Swizzle(whole, ref components) => {
                let value = self.value_of(whole)?;
                Some(components.iter().map(|&it| value[usize::from(it)]).collect())
            }
            ExprKind::Convert(operand) => self.evaluate_conversion(operand, ty),
            ExprKind::Construct(ref operands) => self.evaluate_construction(operands, ty),
            ExprKind::Intrinsic(intrinsic, ref operands) => {
                self.evaluate_intrinsic(intrinsic, operands, ty)
            }
            _ => None,
        }
    }

    fn evaluate_conversion(&self, operand: ExprId, ty: TypeId) -> Option<Constant> {
        let (value, from_ty) = (self.value_of(operand)?, self.type_of(operand));
        let (from, to) = (self.program.types.scalar(from_ty)?, self.program.types.scalar(ty)?);
        let source = |index: usize| match (self.program.types[from_ty], self.program.types[ty]) {
            _ if value.len() == 1 => 0,
            (Type::Matrix(from), Type::Matrix(to)) => {
                let (wide, narrow) = (usize::from(from.columns), usize::from(to.columns));
                index / narrow * wide + index % narrow
            }
            _ => index,
        };
        Some(
            (0..self.component_count(ty) as usize)
                .map(|index| numeric::convert(value[source(index)], from, to))
                .collect(),
        )
    }

    fn evaluate_construction(&self, operands: &[ExprId], ty: TypeId) -> Option<Constant> {
        if self.contains_object(ty)
            || self.has_bit_fields(ty)
            || operands.iter().any(|&it| self.value_of(it).is_none())
        {
            return None;
        }
        let sources = operands.iter().flat_map(|&it| {
            self.value_of(it).into_iter().flatten().zip(self.component_types(self.type_of(it)))
        });
        let converted = sources.zip(self.component_types(ty)).map(|((&number, from), to)| {
            Some(numeric::convert(number, self.component_scalar(from)?, self.component_scalar(to)?))
        });
        // What is past the limit is refused, so it need not be whole.
        converted.take(MAX_FOLDED_SCALARS as usize + 1).collect()
    }

    pub(super) fn has_bit_fields(&self, ty: TypeId) -> bool {
        self.as_struct(self.program.types.innermost(ty))
            .is_some_and(|id| self.structs[id.index()].has_bit_fields)
    }

    fn evaluate_intrinsic(
        &self,
        intrinsic: Intrinsic,
        operands: &[ExprId],
        ty: TypeId,
    ) -> Option<Constant> {
        let values: Vec<_> = operands.iter().map(|&it| self.value_of(it)).collect::<Option<_>>()?;
        let (from, to) = (
            self.program.types.scalar(self.type_of(*operands.first()?))?,
            self.program.types.scalar(ty)?,
        );
        let component = |index: usize| {
            let numbers: Vec<_> = values.iter().map(|value| value[index % value.len()]).collect();
            match intrinsic {
                Intrinsic::Math(op) => numeric::math(op, &numbers, from, to),
                Intrinsic::Select => {
                    Some(numbers[if numbers[0] == Number::Int(0) { 2 } else { 1 }])
                }
                _ => None,
            }
        };
        (0..self.component_count(ty) as usize).map(component).collect()
    }

    fn constant_number(&mut self, expr: &'a ast::Expr<'a>, what: &str) -> Checked<Number> {
        let value = self.expression(expr)?;
        match self.value_of(value) {
            Some(&[number]) => Ok(number),
            Some(_) => self.fail(
                expr.span,
                format!("{what} must be a scalar, not '{}'", self.spell(self.type_of(value))),
            ),
            None => Err(self.not_constant(value, what)),
        }
    }

    pub(super) fn not_constant(&mut self, value: ExprId, what: &str) -> Reported {
        let mut error =
            Diagnostic::error(self.span_of(value), format!("{what} must be a constant"));
        if let ExprKind::Global(id) = self.program.exprs[value].kind
            && let Global { storage: Storage::Uniform(_), is_const: true, span, .. } =
                self.program.globals[id]
        {
            error = error
                .with_note(span, "without 'static', a 'const' global is set by the application");
        }
        self.report(error)
    }

    pub(super) fn constant_integer(&mut self, expr: &'a ast::Expr<'a>, what: &str) -> Checked<i64> {
        match self.constant_number(expr, what)? {
            Number::Int(value) => Ok(value),
            Number::Float(_) => self.fail(expr.span, format!("{what} must be an integer")),
        }
    }

    pub(super) fn constant_in(
        &mut self,
        expr: &'a ast::Expr<'a>,
        range: RangeInclusive<u32>,
        what: &str,
    ) -> Checked<u32> {
        let value = match self.constant_number(expr, what)? {
            Number::Int(value) => value,
            Number::Float(value) => {
                if value.fract() != 0.0 {
                    self.warn("attribute-type", expr.span, format!("{what} should be an integer"));
                }
                value as i64
            }
        };
        u32::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
            self.error(
                expr.span,
                format!("{what} must be from {} to {}, not {value}", range.start(), range.end()),
            )
        })
    }

    pub(super) fn constant_float(
        &mut self,
        expr: &'a ast::Expr<'a>,
        range: RangeInclusive<f64>,
        what: &str,
    ) -> Checked<f64> {
        match numeric::convert(self.constant_number(expr, what)?, Scalar::Int64, Scalar::Double) {
            Number::Float(value) if range.contains(&value) => Ok(value),
            _ => self.fail(
                expr.span,
                format!("{what} must be from {} to {}", range.start(), range.end()),
            ),
        }
    }

    pub(super) fn constant_string(&mut self, expr: &'a ast::Expr<'a>) -> Checked<String> {
        let value = self.expression(expr)?;
        match &self.program.exprs[value].kind {
            ExprKind::String(text) => Ok(text.to_string()),
            _ => self.fail(expr.span, "expected a string"),
        }
    }
}
