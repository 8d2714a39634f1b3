//! Cuts a program down to what a failure needs.

use super::program::*;

/// Keeps each single edit after which the program still fails, until none does.
pub fn shrink(mut program: Program, fails: impl Fn(&Program) -> bool) -> Program {
    let mut text = super::print::print(&program);
    loop {
        let (before, mut number) = (text.len(), 0);
        loop {
            let mut edited = program.clone();
            if !Edit(number).program(&mut edited) {
                break;
            }
            // An edit to a function that nothing calls is not worth a run.
            let edited_text = super::print::print(&edited);
            if edited_text.len() < text.len() && fails(&edited) {
                (program, text) = (edited, edited_text);
            } else {
                number += 1;
            }
        }
        if text.len() == before {
            return program;
        }
    }
}

/// Makes the edit that has this many others before it. Each method says whether it has been made.
struct Edit(usize);

fn jumps_out(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| match stmt {
        Stmt::Break | Stmt::Continue => true,
        Stmt::If(_, _, then, otherwise) => jumps_out(then) || jumps_out(otherwise),
        Stmt::Switch(_, _, cases) => cases.iter().any(|case| jumps_out(case)),
        _ => false,
    })
}

impl Edit {
    fn is_due(&mut self) -> bool {
        self.0 = self.0.wrapping_sub(1);
        self.0 == usize::MAX
    }

    fn program(&mut self, program: &mut Program) -> bool {
        program
            .functions
            .iter_mut()
            .rev()
            .any(|it| self.block(&mut it.body) || self.expr(&mut it.result))
    }

    fn block(&mut self, block: &mut Vec<Stmt>) -> bool {
        for at in (0..block.len()).rev() {
            let mut replacements = vec![vec![]];
            match &block[at] {
                Stmt::If(_, _, then, otherwise) => {
                    replacements.extend([then.clone(), otherwise.clone()])
                }
                Stmt::Loop(Loop { body, .. }) if !jumps_out(body) => {
                    replacements.push(body.clone())
                }
                Stmt::Switch(_, _, cases) => {
                    replacements.extend(cases.iter().filter(|it| !jumps_out(it)).cloned())
                }
                _ => {}
            }
            if let Some(replacement) = replacements.into_iter().find(|_| self.is_due()) {
                block.splice(at..=at, replacement);
                return true;
            }
        }
        block.iter_mut().any(|stmt| match stmt {
            Stmt::Assign(place, _, value) => self.expr(value) || self.place(place),
            Stmt::Observe(value) | Stmt::Wave(_, value) | Stmt::Return(value) => self.expr(value),
            Stmt::If(_, test, then, otherwise) => {
                self.block(then) || self.block(otherwise) || self.expr(test)
            }
            Stmt::Loop(it) => self.block(&mut it.body) || self.expr(&mut it.bound),
            Stmt::Switch(selector, _, cases) => {
                cases.iter_mut().any(|it| self.block(it)) || self.expr(selector)
            }
            // A place may be an `out` argument, and so must stay one.
            Stmt::Call(_, arguments, _) => {
                arguments.iter_mut().any(|argument| match &mut argument.kind {
                    ExprKind::Read(place) => self.place(place),
                    _ => self.expr(argument),
                })
            }
            Stmt::Break | Stmt::Continue => false,
        })
    }

    fn place(&mut self, place: &mut Place) -> bool {
        place.steps.iter_mut().any(|step| match step {
            Step::Index(index, _) => self.expr(index),
            _ => false,
        })
    }

    fn expr(&mut self, expr: &mut Expr) -> bool {
        let mut replacements = Vec::new();
        if let Type::Numeric(_, shape) = expr.ty {
            replacements
                .extend([0, 1].map(|number| ExprKind::Constant(vec![number; shape.count()])));
        }
        if let ExprKind::Apply(name, operands) = &expr.kind {
            let fits = |it: &&Expr| {
                it.ty == expr.ty && (*name != "limit" || matches!(it.kind, ExprKind::Read(_)))
            };
            replacements.extend(operands.iter().filter(fits).map(|operand| operand.kind.clone()));
        }
        if let Some(replacement) = replacements.into_iter().find(|_| self.is_due()) {
            expr.kind = replacement;
            return true;
        }
        match &mut expr.kind {
            ExprKind::Constant(_) => false,
            ExprKind::Read(place) => self.place(place),
            ExprKind::Apply(_, operands) => operands.iter_mut().any(|operand| self.expr(operand)),
        }
    }
}
