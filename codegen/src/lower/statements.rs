//! Statements and control flow.

use hlslc_frontend::options::FlowControl;
use hlslc_frontend::program::{BranchHint, ExprId, LocalId, Loop, LoopHint, Stmt, Switch};

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::emit::Callee;
use crate::llvm::{Block, Value};
use crate::view::{Op, VariableKind};

/// An enclosing loop or switch.
#[derive(Clone, Copy)]
pub struct Scope {
    exit: Block,
    /// Where a loop's next iteration starts.
    next: Option<Block>,
    /// How many wave operations the function had when the scope began.
    wave_operations: u32,
}

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, mut statements: &[Stmt]) {
        while let [first, rest @ ..] = statements {
            statements = match self.for_statement_length(statements) {
                Some(length) => {
                    let lower = |this: &mut Self, all: &[Stmt]| {
                        all.iter().for_each(|it| this.statement(it))
                    };
                    self.scoped(&statements[..length], lower);
                    &statements[length..]
                }
                None => {
                    self.statement(first);
                    rest
                }
            };
        }
    }

    fn block(&mut self, statements: &[Stmt]) {
        self.scoped(statements, Self::statements);
    }

    fn statement(&mut self, statement: &Stmt) {
        let ir = self.ir;
        match statement {
            _ if self.is_too_large() => {}
            Stmt::Expr(expr) => self.evaluate(*expr),
            Stmt::Declare(local, initializer) => self.declare(*local, *initializer),
            Stmt::InitializeStatic(global) => self.initialize_once(*global),
            Stmt::Block(statements) => self.block(statements),
            Stmt::If { condition, then, otherwise, hint } => {
                self.branch(*condition, then, otherwise, *hint)
            }
            Stmt::Loop(looped) => self.repeat(looped),
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Break => {
                let scope = *self.frame.scopes.last().expect("`break` is in a loop or switch");
                self.stay_in(scope);
                self.leave_for(scope.exit);
            }
            Stmt::Continue => {
                let next = self.innermost_loop().and_then(|scope| scope.next);
                self.leave_for(next.expect("`continue` is in a loop"));
            }
            Stmt::Return(value) => {
                match (*value, self.frame.result.clone()) {
                    (Some(value), Some(result)) => {
                        let source = self.place(value);
                        self.copy(&result, &source);
                    }
                    (Some(value), None) => self.evaluate(value),
                    (None, _) => {}
                }
                if let Some(scope) = self.innermost_loop() {
                    self.stay_in(scope);
                }
                self.leave_for(self.frame.exit.expect("`return` is in a function"));
            }
            Stmt::Discard(span) => {
                ir.set_span(*span);
                ir.perform(Callee::Op(Op::Discard), &[ir.bool().int(1)]);
            }
        }
    }

    fn innermost_loop(&self) -> Option<Scope> {
        self.frame.scopes.iter().rev().find(|scope| scope.next.is_some()).copied()
    }

    /// Code just before a loop's exit is inside the loop in the source but outside it in the graph,
    /// where a wave operation would see the lanes of other iterations. An edge to the next
    /// iteration, which is never taken, keeps it inside.
    fn stay_in(&mut self, scope: Scope) {
        let ir = self.ir;
        if let Some(next) =
            scope.next.filter(|_| self.frame.wave_operations > scope.wave_operations)
        {
            let leave = ir.new_block(c"leave");
            ir.builder.branch(ir.op(Op::StayInLoop, ir.bool(), &[]), leave, next);
            ir.enter(leave);
        }
    }

    /// Jumps away. Whatever follows goes in a block that nothing reaches.
    fn leave_for(&mut self, target: Block) {
        self.ir.builder.jump(target);
        self.ir.enter(self.ir.new_block(c"unreached"));
    }

    fn declare(&mut self, id: LocalId, initializer: Option<ExprId>) {
        let local = &self.program.locals[id];
        self.ir.set_span(local.span);
        if self.frame.locals.contains_key(&id) || local.is_reassigned || initializer.is_none() {
            let target = self.local(id);
            self.mark_unassigned(&target, id);
            self.initialize_variable(&target, initializer);
        } else if let Some(source) = initializer.map(|expr| self.place(expr)) {
            self.ir.set_span(local.span);
            self.bind_unchanging(id, source);
        }
        self.describe_local(id, VariableKind::Local);
    }

    pub(super) fn initialize_variable(&mut self, variable: &Place, initializer: Option<ExprId>) {
        match initializer.map(|expr| self.place(expr)) {
            Some(source) => self.copy(variable, &source),
            None if self.target.resources_must_be_assigned
                && self.value_type(variable.ty) == self.handle_type() =>
            {
                // Unlike `undef`, a null name does not merge with the resource that another path gives.
                self.store(variable, self.handle_type().zero());
            }
            None => self.allocate_ray_queries(variable),
        }
    }

    /// Gives a name to a value that never changes, with no copy where that is possible.
    pub(super) fn bind_unchanging(&mut self, id: LocalId, mut source: Place) {
        let local = &self.program.locals[id];
        source.is_precise = local.is_precise;
        let is_converted =
            matches!(source.kind, PlaceKind::Converted(_)) && !self.is_long(local.ty);
        if !self.is_aggregate(local.ty) || is_converted {
            let value = self.load(&source);
            self.mark_precise(&source, value);
            source = Place::value(local.ty, value);
        }
        let place = match source.kind {
            _ if !self.is_aggregate(local.ty) || self.is_worth_aliasing(&source) => source,
            PlaceKind::Value(value) if value.is_constant() && self.is_table(local.ty) => {
                self.table(&self.names[local.name], local.ty, value)
            }
            _ => {
                let target = self.local_variable(id);
                self.copy(&target, &source);
                target
            }
        };
        self.frame.locals.insert(id, place);
    }

    /// A variable's place, which is new memory unless it has one.
    pub(super) fn local(&mut self, id: LocalId) -> Place {
        if let Some(known) = self.frame.locals.get(&id) {
            return known.clone();
        }
        let place = self.local_variable(id);
        self.frame.locals.insert(id, place.clone());
        place
    }

    fn local_variable(&mut self, id: LocalId) -> Place {
        let local = &self.program.locals[id];
        Place { is_precise: local.is_precise, ..self.temporary(&self.names[local.name], local.ty) }
    }

    fn branch(
        &mut self,
        condition: ExprId,
        then: &[Stmt],
        otherwise: &[Stmt],
        hint: Option<BranchHint>,
    ) {
        let ir = self.ir;
        let (span, condition) = (self.program.exprs[condition].span, self.value(condition));
        ir.set_span(span);
        if let Some(known) = condition.as_int() {
            return self.block(if known != 0 { then } else { otherwise });
        }
        // A selection that replaces the branch has only its condition to say where it was.
        ir.located(condition);
        let (first, after) = (ir.new_block(c"if.then"), ir.new_block(c"if.end"));
        let second = if otherwise.is_empty() { after } else { ir.new_block(c"if.else") };
        let hint = self.hint_branch(ir.located(ir.builder.branch(condition, first, second)), hint);
        for (block, body) in [(first, then), (second, otherwise)] {
            if block != after {
                self.enter_arm(block, hint);
                self.block(body);
                ir.builder.jump(after);
            }
        }
        ir.enter(after);
    }

    fn hint_branch(&self, branch: Value, hint: Option<BranchHint>) -> Option<BranchHint> {
        let hint = hint.or(self.options.flow_control.map(|preference| match preference {
            FlowControl::Avoid => BranchHint::Flatten,
            FlowControl::Prefer => BranchHint::Branch,
        }));
        hint.inspect(|&hint| self.ir.hint_branch(branch, hint))
    }

    fn enter_arm(&self, block: Block, hint: Option<BranchHint>) {
        self.ir.enter(block);
        if hint == Some(BranchHint::Branch) {
            self.ir.perform(Callee::Pin, &[]);
        }
    }

    fn repeat(&mut self, looped: &Loop) {
        let ir = self.ir;
        let [header, next, exit] =
            [c"loop", c"loop.next", c"loop.end"].map(|name| ir.new_block(name));
        ir.set_span(looped.span);
        ir.builder.jump(header);
        ir.enter(header);
        let wave_operations = self.frame.wave_operations;
        if let Some(condition) = looped.condition.filter(|_| looped.tests_first) {
            let (condition, body) = (self.value(condition), ir.new_block(c"loop.body"));
            ir.builder.branch(condition, body, exit);
            ir.enter(body);
        }
        self.frame.scopes.push(Scope { exit, next: Some(next), wave_operations });
        self.block(&looped.body);
        self.frame.scopes.pop();
        ir.builder.jump(next);
        ir.enter(next);
        if let Some(step) = looped.step {
            self.evaluate(step);
        }
        let latch = match looped.condition.filter(|_| !looped.tests_first) {
            Some(condition) => ir.builder.branch(self.value(condition), header, exit),
            None => ir.builder.jump(header),
        };
        let preferred =
            (self.options.flow_control == Some(FlowControl::Prefer)).then_some(LoopHint::Loop);
        ir.set_span(looped.span);
        ir.located(latch);
        if let Some(hint) = looped.hint.or(preferred) {
            ir.hint_loop(latch, hint);
        }
        ir.enter(exit);
    }

    fn switch(&mut self, switch: &Switch) {
        let ir = self.ir;
        let selector = self.value(switch.selector);
        let blocks: Vec<_> = switch.arms.iter().map(|_| ir.new_block(c"case")).collect();
        let exit = ir.new_block(c"switch.end");
        let arms = || switch.arms.iter().zip(blocks.iter().copied());
        let default = arms().find(|(arm, _)| arm.is_default).map_or(exit, |(_, block)| block);
        let cases: Vec<_> = arms()
            .flat_map(|(arm, block)| {
                arm.cases.iter().map(move |&case| (selector.ty().int(case), block))
            })
            .collect();
        // A case may jump past a declaration to a use, so these variables live in memory.
        for statement in switch.arms.iter().flat_map(|arm| &arm.body) {
            if let Stmt::Declare(local, _) = statement {
                self.local(*local);
            }
        }
        let hint =
            self.hint_branch(ir.located(ir.builder.switch(selector, default, &cases)), switch.hint);
        self.frame.scopes.push(Scope { exit, next: None, wave_operations: 0 });
        for (position, (arm, block)) in arms().enumerate() {
            self.enter_arm(block, hint);
            self.statements(&arm.body);
            ir.builder.jump(blocks.get(position + 1).copied().unwrap_or(exit));
        }
        self.frame.scopes.pop();
        ir.enter(exit);
    }
}
