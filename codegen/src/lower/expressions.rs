//! Expressions, as values and as places.

use hlslc_frontend::program::{BinaryOp, ExprId, ExprKind, Object, Scalar, Type};

use super::Lowerer;
use super::places::{Place, PlaceKind};
use super::types::Numeric;
use crate::llvm::{Block, Value};
use crate::view;

impl Lowerer<'_> {
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.program.exprs[id];
        let place = match &expr.kind {
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => self.global(*global),
            ExprKind::This => self.frame.this.clone().expect("only methods have `this`"),
            ExprKind::Member(base, index) => {
                let base = self.place(*base);
                self.member(&base, *index)
            }
            ExprKind::Index(base, index) => {
                let (base, index) = (self.place(*base), self.index(*index));
                match self.program.types[base.ty] {
                    Type::Array(..) => self.element(&base, index),
                    Type::Object(_) => self.control_point(&base, index, expr.ty),
                    _ => self.subscript(&base, index, expr.ty),
                }
            }
            ExprKind::Swizzle(base, chosen) => {
                let base = self.place(*base);
                self.swizzle(&base, chosen.iter().map(|&at| at.into()), expr.ty)
            }
            &ExprKind::Subscript { resource, coordinate, level } => {
                self.resource_element(resource, coordinate, level, expr.ty)
            }
            &ExprKind::AtAddress { address, alignment } => {
                self.device_place(address, alignment, expr.ty)
            }
            ExprKind::Contents(buffer) => {
                let buffer = self.resource(*buffer);
                self.buffer_contents(&buffer, None, expr.ty)
            }
            ExprKind::Convert(operand) => {
                let operand = self.place(*operand);
                self.converted(operand, expr.ty)
            }
            &ExprKind::Comma(first, second) => {
                self.evaluate(first);
                self.place(second)
            }
            ExprKind::Call { function, this, arguments } => {
                self.call(*function, *this, arguments, expr.span)
            }
            &ExprKind::Assign { target, value } if self.is_aggregate(expr.ty) => {
                let (source, target) = (self.place(value), self.place(target));
                self.copy(&target, &source);
                target
            }
            _ => Place::value(expr.ty, self.value(id)),
        };
        self.ir.set_span(expr.span);
        place
    }

    /// Runs an expression for its effects.
    pub(super) fn evaluate(&mut self, id: ExprId) {
        match self.program.exprs[id].kind {
            ExprKind::Convert(operand) => self.evaluate(operand),
            _ => _ = self.place(id),
        }
    }

    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let expr = &self.program.exprs[id];
        self.ir.set_span(expr.span);
        self.grow(self.numeric(expr.ty).map_or(1, |numeric| numeric.count().into()));
        match &expr.kind {
            ExprKind::Constant(numbers) => self.constant(&mut numbers.iter().copied(), expr.ty),
            ExprKind::String(_) => self.ir.nothing(),
            &ExprKind::FromHeap { index, globally_coherent } => {
                let Type::Object(Object::Resource(ty)) = self.program.types[expr.ty] else {
                    return self
                        .unsupported("a descriptor that is not used as a resource", expr.ty);
                };
                let index = self.index(index);
                let heap = self.layout.heap_resource(
                    &self.program.types,
                    ty,
                    globally_coherent,
                    expr.span,
                );
                self.handle(heap, index)
            }
            &ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.ir.set_span(expr.span);
                self.unary(op, operand)
            }
            &ExprKind::Binary(op, left, right) => {
                let scalar = self.scalar_of(self.type_of(left));
                let (left, right) = (self.value(left), self.value(right));
                self.ir.set_span(expr.span);
                self.binary(op, scalar, left, right)
            }
            &ExprKind::ShortCircuit { is_and, left, right } => {
                self.short_circuit(is_and, left, right)
            }
            &ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise)
            }
            &ExprKind::Assign { target, value } if !self.is_aggregate(expr.ty) => {
                let (value, target) = (self.value(value), self.place(target));
                self.store_and_yield(&target, value)
            }
            &ExprKind::CompoundAssign { op, target, value } => {
                let operand_type = self.type_of(value);
                let (right, target) = (self.value(value), self.place(target));
                let old = self.load(&target);
                let left = self.convert(old, target.ty, operand_type);
                let result = self.binary(op, self.scalar_of(operand_type), left, right);
                let new = self.convert(result, operand_type, target.ty);
                self.store_and_yield(&target, new)
            }
            &ExprKind::Step { target, increment, yields_old } => {
                let target = self.place(target);
                let old = self.load(&target);
                let one =
                    self.unflatten(self.ir.int(1), Numeric::vector(Scalar::Int, 1), target.ty);
                let op = if increment { BinaryOp::Add } else { BinaryOp::Subtract };
                let new = self
                    .store_and_yield(&target, self.binary(op, self.scalar_of(target.ty), old, one));
                if yields_old { old } else { new }
            }
            &ExprKind::Convert(operand) if !self.is_aggregate(expr.ty) => {
                let value = self.value(operand);
                self.convert(value, self.type_of(operand), expr.ty)
            }
            ExprKind::Construct(operands) => {
                let typed = |&operand| (self.value(operand), self.type_of(operand));
                let operands: Vec<_> = operands.iter().map(typed).collect();
                self.ir.set_span(expr.span);
                self.construct(&operands, expr.ty)
            }
            ExprKind::Intrinsic(intrinsic, arguments) => {
                self.intrinsic(*intrinsic, arguments, expr)
            }
            _ => {
                let place = self.place(id);
                self.load(&place)
            }
        }
    }

    /// Stores a value, and gives it as the place now holds it.
    fn store_and_yield(&mut self, target: &Place, value: Value) -> Value {
        self.store(target, value);
        match target.kind {
            PlaceKind::Bits(..) => self.load(target),
            _ => value,
        }
    }

    /// A scalar or vector of any integer type, as 32-bit integers.
    pub(super) fn index(&mut self, id: ExprId) -> Value {
        let (value, scalar) = (self.value(id), self.scalar_of(self.type_of(id)));
        match scalar.is_float() {
            true => self.convert_components(value, scalar, Scalar::Uint),
            false => self.ir.resize(value, view::Scalar::I32, scalar.is_signed_int()),
        }
    }

    fn short_circuit(&mut self, is_and: bool, left: ExprId, right: ExprId) -> Value {
        let (ir, builder) = (self.ir, &self.ir.builder);
        let left = self.value(left);
        if let Some(known) = left.as_int() {
            return if (known != 0) == is_and { self.value(right) } else { left };
        }
        if self.is_cheap(right) {
            let right = self.value(right);
            return if is_and { ir.and(left, right) } else { ir.or(left, right) };
        }
        let (before, rest, after) =
            (builder.block(), ir.new_block(c"logic.right"), ir.new_block(c"logic.end"));
        if is_and {
            builder.branch(left, rest, after)
        } else {
            builder.branch(left, after, rest)
        };
        ir.enter(rest);
        let right = self.value(right);
        let last = builder.block();
        builder.jump(after);
        ir.enter(after);
        let result = builder.phi(ir.bool());
        result.add_incoming(before, ir.bool().int((!is_and).into()));
        result.add_incoming(last, right);
        result
    }

    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Value {
        let (ir, ty) = (self.ir, self.type_of(then));
        let condition = self.value(condition);
        if let Some(known) = condition.as_int() {
            return self.value(if known != 0 { then } else { otherwise });
        }
        if self.is_cheap(then) && self.is_cheap(otherwise) {
            let (then, otherwise) = (self.value(then), self.value(otherwise));
            return self.select(condition, then, otherwise);
        }
        if self.numeric(ty).is_some_and(|numeric| numeric.rows.is_none()) {
            let sides = self.either_side(condition, [then, otherwise], Self::value);
            let result = ir.builder.phi(self.value_type(ty));
            sides.into_iter().for_each(|(from, value)| result.add_incoming(from, value));
            return result;
        }
        // SROA splits an aggregate in memory, but not a phi of one.
        let result = self.temporary("", ty);
        self.either_side(condition, [then, otherwise], |this, side| {
            let side = this.place(side);
            if this.program.types[ty] != Type::Void {
                this.copy(&result, &side);
            }
        });
        self.load(&result)
    }

    /// Branches to one of two expressions, and gives the block in which each ends.
    fn either_side<T>(
        &mut self,
        condition: Value,
        sides: [ExprId; 2],
        mut lower: impl FnMut(&mut Self, ExprId) -> T,
    ) -> [(Block, T); 2] {
        let ir = self.ir;
        let [first, second, after] =
            [c"cond.true", c"cond.false", c"cond.end"].map(|name| ir.new_block(name));
        ir.located(ir.builder.branch(condition, first, second));
        let lowered = [(first, sides[0]), (second, sides[1])].map(|(block, side)| {
            ir.enter(block);
            let result = lower(self, side);
            (ir.builder.jump(after).block(), result)
        });
        ir.enter(after);
        lowered
    }

    /// Whether evaluating an expression anyway is harmless, and costs less than a branch around it.
    fn is_cheap(&self, id: ExprId) -> bool {
        !self.target.is_checked
            && !self.is_aggregate(self.type_of(id))
            && self.is_plain(id, &mut 12)
    }

    /// Whether an expression is at most `budget` steps of arithmetic on variables: it has no
    /// effect, and no access that could be out of bounds.
    pub(super) fn is_plain(&self, id: ExprId, budget: &mut u32) -> bool {
        let Some(rest) = budget.checked_sub(1) else { return false };
        *budget = rest;
        match &self.program.exprs[id].kind {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This => {
                true
            }
            ExprKind::Member(operand, _)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand) => self.is_plain(*operand, budget),
            ExprKind::Binary(op, left, right) => {
                let is_float = self.scalar_of(self.type_of(*left)).is_float();
                (is_float || !matches!(op, BinaryOp::Divide | BinaryOp::Remainder))
                    && self.is_plain(*left, budget)
                    && self.is_plain(*right, budget)
            }
            ExprKind::ShortCircuit { left, right, .. } => {
                self.is_plain(*left, budget) && self.is_plain(*right, budget)
            }
            ExprKind::Construct(operands) => {
                operands.iter().all(|&operand| self.is_plain(operand, budget))
            }
            _ => false,
        }
    }
}
