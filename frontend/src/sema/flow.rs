//! Control flow: functions that run off their end, and calls that recurse or lead nowhere.

use super::*;

/// The ways in which control can leave a statement, returns aside.
#[derive(Clone, Copy, Default)]
struct Exits {
    falls_through: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const PLAIN: Self = Self { falls_through: true, breaks: false, continues: false };

    fn or(self, other: Self) -> Self {
        Self {
            falls_through: self.falls_through || other.falls_through,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Unseen,
    OnPath,
    Done,
}

impl Sema<'_> {
    pub(super) fn check_flow(&mut self, id: FunctionId, body: &Block, end: Span) {
        let Function { name, result, .. } = self.program.functions[id];
        if !self.cx.lost_statement && !self.is_void(result) && self.falls_through(body) {
            let message = format!(
                "control can reach the end of '{}' without returning a value",
                self.text(name)
            );
            self.report(Diagnostic {
                flag: Some("return-type"),
                ..Diagnostic::error(end, message)
            });
        }
    }

    pub(super) fn falls_through(&self, block: &Block) -> bool {
        self.block_exits(block).falls_through
    }

    fn block_exits(&self, block: &Block) -> Exits {
        let mut exits = Exits::PLAIN;
        for statement in block {
            if exits.falls_through {
                exits = Exits { falls_through: false, ..exits }.or(self.exits(statement));
            }
        }
        exits
    }

    fn exits(&self, statement: &Stmt) -> Exits {
        match statement {
            Stmt::Return(_) => Exits::default(),
            Stmt::Break => Exits { breaks: true, ..Exits::default() },
            Stmt::Continue => Exits { continues: true, ..Exits::default() },
            Stmt::Block(block) => self.block_exits(block),
            Stmt::If { condition, then, otherwise, .. } => match self.integer_value(*condition) {
                Some(0) => self.block_exits(otherwise),
                Some(_) => self.block_exits(then),
                None => self.block_exits(then).or(self.block_exits(otherwise)),
            },
            Stmt::Loop(it) => {
                let body = self.block_exits(&it.body);
                let is_tested = it.tests_first || body.falls_through || body.continues;
                let may_be_false = it.condition.is_some_and(|it| self.integer_value(it) != Some(1));
                Exits {
                    falls_through: body.breaks || (is_tested && may_be_false),
                    ..Exits::default()
                }
            }
            Stmt::Switch(it) => {
                let arms: Vec<_> = it.arms.iter().map(|arm| self.block_exits(&arm.body)).collect();
                let any = arms.iter().fold(Exits::default(), |all, &arm| all.or(arm));
                let runs_off = arms.last().is_none_or(|arm| arm.falls_through);
                Exits {
                    falls_through: any.breaks || runs_off || !self.is_exhaustive(it),
                    breaks: false,
                    ..any
                }
            }
            _ => Exits::PLAIN,
        }
    }

    fn is_exhaustive(&self, switch: &Switch) -> bool {
        let covers = |value: ExprId| {
            let value = self.integer_value(value);
            switch
                .arms
                .iter()
                .any(|arm| arm.is_default || value.is_some_and(|it| arm.cases.contains(&it)))
        };
        let Type::Enum(id) = self.program.types[self.type_of(switch.selector)] else {
            return covers(switch.selector);
        };
        let mut enumerators = self.scopes[self.enums[id.index()].scope].entries.values();
        enumerators.all(|it| matches!(it, &Entity::Constant(value) if covers(value)))
    }

    /// Walks the calls that start at `roots`, and returns whether each function is reached.
    pub(super) fn check_calls(&mut self, roots: &[(FunctionId, Span)]) -> Vec<bool> {
        /// Lowering inlines every call, and recurses as deep as they go.
        const MAX_CALL_DEPTH: usize = 1024;
        let mut visits = vec![Visit::Unseen; self.functions.len()];
        // Each function on the path, with the call that led to it and its next call to follow.
        let mut path: Vec<(FunctionId, Span, usize)> = Vec::new();
        let mut roots = roots.iter().copied();
        loop {
            let call = match path.last_mut() {
                Some((caller, _, next)) => {
                    self.functions[caller.index()].calls.get(*next).copied().inspect(|_| *next += 1)
                }
                None => roots.next(),
            };
            let Some((callee, span)) = call else {
                let Some((finished, ..)) = path.pop() else { break };
                visits[finished.index()] = Visit::Done;
                continue;
            };
            match visits[callee.index()] {
                Visit::Done => {}
                Visit::OnPath => self.report_recursion(callee, span, &path),
                Visit::Unseen if path.len() == MAX_CALL_DEPTH => {
                    self.error(
                        span,
                        format!("calls nest more than {MAX_CALL_DEPTH} deep, which is the limit"),
                    );
                }
                Visit::Unseen => {
                    self.require_definition(callee, span);
                    visits[callee.index()] = Visit::OnPath;
                    path.push((callee, span, 0));
                }
            }
        }
        visits.into_iter().map(|visit| visit == Visit::Done).collect()
    }

    fn report_recursion(
        &mut self,
        callee: FunctionId,
        closing: Span,
        path: &[(FunctionId, Span, usize)],
    ) {
        let name = |id: FunctionId| self.text(self.program.functions[id].name);
        let message = format!("'{}' calls itself, and shaders cannot recurse", name(callee));
        let mut error = Diagnostic::error(self.program.functions[callee].span, message);
        let cycle = &path[path.iter().position(|step| step.0 == callee).unwrap_or(0)..];
        let calls = cycle[1..].iter().map(|&(id, span, _)| (id, span)).chain([(callee, closing)]);
        for (caller, (id, span)) in cycle.iter().zip(calls) {
            error =
                error.with_note(span, format!("'{}' calls '{}' here", name(caller.0), name(id)));
        }
        self.report(error);
    }

    fn require_definition(&mut self, id: FunctionId, call: Span) {
        let is_linked_later = self.options.stage == Stage::Library;
        if self.functions[id.index()].syntax.body.is_some() {
            return;
        }
        if is_linked_later {
            self.check_linkable(id);
        } else {
            let Function { name, span, .. } = self.program.functions[id];
            let error = Diagnostic::error(
                call,
                format!("'{}' is called but never defined", self.text(name)),
            );
            self.report(error.with_note(span, "it is declared here"));
        }
    }
}
