//! Visiting the uses of variables in a checked body, in the order in which they happen.

use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    Declare(LocalId),
    Read(LocalId),
    /// With the whole place that is written.
    Write(LocalId, ExprId),
    /// Read or written.
    Global(GlobalId),
    Intrinsic(Intrinsic),
    Call(FunctionId),
}

pub(super) type Visitor<'v> = dyn FnMut(Event, Span) + 'v;

impl Sema<'_> {
    pub(super) fn walk_block(&self, block: &[Stmt], visit: &mut Visitor) {
        block.iter().for_each(|statement| self.walk_statement(statement, visit));
    }

    pub(super) fn walk_statement(&self, statement: &Stmt, visit: &mut Visitor) {
        match statement {
            Stmt::Expr(value) | Stmt::Return(Some(value)) => self.walk(*value, visit),
            Stmt::Declare(id, value) => {
                let span = self.program.locals[*id].span;
                visit(Event::Declare(*id), span);
                if let Some(value) = *value {
                    self.walk(value, visit);
                    visit(Event::Write(*id, value), span);
                }
            }
            Stmt::Block(block) => self.walk_block(block, visit),
            Stmt::If { condition, then, otherwise, .. } => {
                self.walk(*condition, visit);
                self.walk_block(then, visit);
                self.walk_block(otherwise, visit);
            }
            Stmt::Loop(it) => {
                it.condition.into_iter().for_each(|it| self.walk(it, visit));
                self.walk_block(&it.body, visit);
                it.step.into_iter().for_each(|it| self.walk(it, visit));
            }
            Stmt::Switch(it) => {
                self.walk(it.selector, visit);
                it.arms.iter().for_each(|arm| self.walk_block(&arm.body, visit));
            }
            _ => {}
        }
    }

    pub(super) fn walk(&self, expr: ExprId, visit: &mut Visitor) {
        let Expr { ref kind, span, .. } = self.program.exprs[expr];
        let mut read = |operands: &[ExprId]| operands.iter().for_each(|&it| self.walk(it, visit));
        match *kind {
            ExprKind::Local(id) => visit(Event::Read(id), span),
            ExprKind::Member(a, _)
            | ExprKind::Swizzle(a, _)
            | ExprKind::Contents(a)
            | ExprKind::Unary(_, a)
            | ExprKind::Convert(a)
            | ExprKind::FromHeap { index: a, .. }
            | ExprKind::AtAddress { address: a, .. } => read(&[a]),
            ExprKind::Index(a, b)
            | ExprKind::Binary(_, a, b)
            | ExprKind::Comma(a, b)
            | ExprKind::ShortCircuit { left: a, right: b, .. } => read(&[a, b]),
            ExprKind::Subscript { resource, coordinate, level } => {
                read(&[&[resource, coordinate], level.as_slice()].concat())
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                read(&[condition, then, otherwise])
            }
            ExprKind::Construct(ref operands) => read(operands),
            ExprKind::Assign { target, value } => {
                read(&[value]);
                self.walk_write(target, target, visit);
            }
            ExprKind::CompoundAssign { target, value, .. } => {
                read(&[value, target]);
                self.walk_write(target, target, visit);
            }
            ExprKind::Step { target, .. } => {
                read(&[target]);
                self.walk_write(target, target, visit);
            }
            ExprKind::Call { function, this, ref arguments } => {
                self.walk_arguments(&[this.as_slice(), arguments].concat(), visit);
                visit(Event::Call(function), span);
            }
            ExprKind::Intrinsic(intrinsic, ref arguments) => {
                self.walk_arguments(arguments, visit);
                visit(Event::Intrinsic(intrinsic), span);
            }
            ExprKind::Global(id) => visit(Event::Global(id), span),
            ExprKind::Constant(_) | ExprKind::String(_) | ExprKind::This => {}
        }
    }

    fn walk_arguments(&self, arguments: &[ExprId], visit: &mut Visitor) {
        for &argument in arguments {
            match self.passed_places.contains(&argument) {
                true => self.walk_write(argument, argument, visit),
                false => self.walk(argument, visit),
            }
        }
    }

    fn walk_write(&self, part: ExprId, place: ExprId, visit: &mut Visitor) {
        match self.program.exprs[part].kind {
            ExprKind::Local(id) => visit(Event::Write(id, place), self.span_of(place)),
            ExprKind::Member(whole, _) | ExprKind::Swizzle(whole, _) | ExprKind::Convert(whole) => {
                self.walk_write(whole, place, visit)
            }
            ExprKind::Index(whole, index) => {
                self.walk(index, visit);
                self.walk_write(whole, place, visit);
            }
            _ => self.walk(part, visit),
        }
    }
}
