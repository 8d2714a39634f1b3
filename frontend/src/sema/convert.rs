//! Implicit conversions and casts.

use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conversion {
    Identity,
    /// Component by component: [`ExprKind::Convert`].
    Components,
    ToBase(StructId),
    /// From the contents of a `ConstantBuffer<T>`.
    Contents,
    FromHeap,
}

impl Sema<'_> {
    /// How `value` converts to `to`, if it can.
    pub(super) fn conversion(
        &self,
        value: ExprId,
        to: TypeId,
        is_cast: bool,
    ) -> Option<Conversion> {
        if self.is_untyped_heap_access(value) {
            let is_sampler = self.as_resource(to)?.class() == RegisterClass::Sampler;
            return (is_sampler == self.is_from_sampler_heap(value))
                .then_some(Conversion::FromHeap);
        }
        self.type_conversion(self.type_of(value), to, is_cast)
    }

    pub(super) fn type_conversion(
        &self,
        from: TypeId,
        to: TypeId,
        is_cast: bool,
    ) -> Option<Conversion> {
        if self.same_type(from, to) {
            return Some(Conversion::Identity);
        }
        if let (Some((_, from)), Some((_, to))) = (self.as_arithmetic(from), self.as_numeric(to)) {
            return numeric::shape_converts(from, to).then_some(Conversion::Components);
        }
        if self.is_void(from) || self.is_void(to) {
            return (is_cast && self.is_void(to)).then_some(Conversion::Components);
        }
        if let Some(contents) = self.buffer_contents(from) {
            return self.type_conversion(contents, to, is_cast).map(|_| Conversion::Contents);
        }
        if let Some(base) = self.as_struct(to).filter(|&base| self.derivation(from, base).is_some())
        {
            return Some(Conversion::ToBase(base));
        }
        let is_allowed =
            if is_cast { self.casts_flat(from, to) } else { self.converts_flat(from, to) };
        is_allowed.then_some(Conversion::Components)
    }

    /// Without a cast, only between aggregates with the same components; and from HLSL 2021, not
    /// between structs that have names.
    fn converts_flat(&self, from: TypeId, to: TypeId) -> bool {
        let is_lenient = !self.since(LanguageVersion::V2021);
        let is_allowed = match (self.program.types[from], self.program.types[to]) {
            (Type::Array(..), Type::Array(..)) => true,
            (Type::Struct(_), Type::Struct(id)) => {
                is_lenient || self.structs[id.index()].is_anonymous
            }
            _ => is_lenient && self.is_aggregate(from) && self.is_aggregate(to),
        };
        is_allowed
            && self.component_count(from) == self.component_count(to)
            && self.component_pairs(from, to).all(|(a, b)| a == b)
    }

    fn casts_flat(&self, from: TypeId, to: TypeId) -> bool {
        let (have, need) = (self.component_count(from), self.component_count(to));
        if matches!(self.program.types[to], Type::Array(_, None)) {
            return false;
        }
        if have == 1 && !self.is_aggregate(from) && !self.contains_object(from) {
            return !self.contains_object(to);
        }
        have >= need
            && (!(self.contains_object(from) || self.contains_object(to))
                || self.component_pairs(from, to).all(|(a, b)| self.component_converts(a, b)))
    }

    pub(super) fn component_converts(&self, from: Type, to: Type) -> bool {
        from == to || (self.component_scalar(from).is_some() && self.component_scalar(to).is_some())
    }

    pub(super) fn convert_to_scalar(&mut self, value: ExprId, scalar: Scalar) -> Checked<ExprId> {
        let ty = self.scalar_type(scalar);
        self.convert(value, ty)
    }

    pub(super) fn convert(&mut self, value: ExprId, to: TypeId) -> Checked<ExprId> {
        let (from, span) = (self.type_of(value), self.span_of(value));
        if from == to {
            return Ok(self.inline_constant(value));
        }
        let Some(conversion) = self.conversion(value, to, false) else {
            let hint =
                if self.conversion(value, to, true).is_some() { " without a cast" } else { "" };
            return self.fail(
                span,
                format!("cannot convert {} to '{}'{hint}", self.describe(value), self.spell(to)),
            );
        };
        if conversion == Conversion::Components
            && self.component_count(to) < self.component_count(from)
        {
            self.warn(
                "conversion",
                span,
                format!("implicit truncation of '{}' to '{}'", self.spell(from), self.spell(to)),
            );
        }
        self.apply(conversion, value, to, span)
    }

    pub(super) fn cast(&mut self, value: ExprId, to: QualifiedType, span: Span) -> Checked<ExprId> {
        if !self.is_void(to.ty) {
            self.require_complete(to.ty, span, "a cast")?;
        }
        let Some(conversion) = self.conversion(value, to.ty, true) else {
            return self.fail(
                span,
                format!("cannot cast {} to '{}'", self.describe(value), self.spell(to.ty)),
            );
        };
        let result = self.apply(conversion, value, to.ty, span)?;
        self.give_coherence(result, to.modifiers);
        Ok(result)
    }

    /// A value's type, quoted.
    pub(super) fn describe(&self, value: ExprId) -> String {
        match (self.is_untyped_heap_access(value), self.is_from_sampler_heap(value)) {
            (false, _) => format!("'{}'", self.spell(self.type_of(value))),
            (true, false) => "an element of ResourceDescriptorHeap".into(),
            (true, true) => "an element of SamplerDescriptorHeap".into(),
        }
    }

    fn apply(
        &mut self,
        conversion: Conversion,
        value: ExprId,
        to: TypeId,
        span: Span,
    ) -> Checked<ExprId> {
        match conversion {
            Conversion::Identity => Ok(self.inline_constant(value)),
            Conversion::ToBase(base) => self.upcast(value, base, span),
            Conversion::Contents => {
                let contents = self.contents(value);
                self.cast(contents, to.into(), span)
            }
            Conversion::FromHeap => {
                let mut kind = self.program.exprs[value].kind.clone();
                if let ExprKind::Conditional { then, otherwise, .. } = &mut kind {
                    (*then, *otherwise) = (self.convert(*then, to)?, self.convert(*otherwise, to)?);
                }
                Ok(self.push(kind, to, span))
            }
            Conversion::Components => {
                let value = self.settle_literal(value, to)?;
                Ok(if self.type_of(value) == to {
                    value
                } else {
                    self.fold(ExprKind::Convert(value), to, span)
                })
            }
        }
    }

    /// Replaces a read of a `const` variable with its value. Arrays and structs stay where they are.
    pub(super) fn inline_constant(&mut self, value: ExprId) -> ExprId {
        let Expr { ref kind, ty, span } = self.program.exprs[value];
        match self
            .value_of(value)
            .filter(|_| !matches!(kind, ExprKind::Constant(_)) && !self.is_aggregate(ty))
        {
            Some(numbers) => self.constant(numbers.into(), ty, span),
            None => value,
        }
    }

    /// Rebuilds a computation on literals, such as `c ? 0.1 : 0.2`, in the type that it is converted
    /// to, so that the literals lose nothing on the way.
    pub(super) fn settle_literal(&mut self, value: ExprId, to: TypeId) -> Checked<ExprId> {
        let (Some((from, shape)), Some(scalar)) =
            (self.as_numeric(self.type_of(value)), self.program.types.scalar(to))
        else {
            return Ok(value);
        };
        if !numeric::is_literal(from) || self.value_of(value).is_some() {
            return Ok(value);
        }
        let Expr { mut kind, span, .. } = self.program.exprs[value].clone();
        let is_wider = scalar.size() == 8 && scalar.is_float() == from.is_float();
        let operands = match &mut kind {
            ExprKind::Conditional { then, otherwise, .. } => vec![then, otherwise],
            ExprKind::Intrinsic(Intrinsic::Select, operands) => {
                operands.iter_mut().skip(1).collect()
            }
            ExprKind::Unary(_, operand) if is_wider => vec![operand],
            ExprKind::Binary(op, left, right) if is_wider && *op != BinaryOp::Remainder => {
                vec![left, right]
            }
            _ => return Ok(value),
        };
        let ty = self.numeric_type(scalar, shape);
        for operand in operands {
            *operand = self.convert(*operand, ty)?;
        }
        Ok(self.push(kind, ty, span))
    }

    fn is_from_sampler_heap(&self, value: ExprId) -> bool {
        match self.program.exprs[value].kind {
            ExprKind::Conditional { then, .. } => self.is_from_sampler_heap(then),
            _ => self.sampler_heap_accesses.contains(&value),
        }
    }

    /// The types of corresponding components, until those of two arrays start to repeat.
    fn component_pairs(&self, a: TypeId, b: TypeId) -> impl Iterator<Item = (Type, Type)> {
        let period = |ty| self.component_count(self.program.types.innermost(ty));
        self.component_types(a)
            .zip(self.component_types(b))
            .take(period(a).saturating_mul(period(b)) as usize)
    }
}
