//! Statements.

use super::ast::StmtKind;
use super::attributes::{Attribute, Subject};
use super::*;

impl<'a> Sema<'a> {
    pub(super) fn statements(&mut self, statements: &'a [&'a ast::Stmt<'a>], out: &mut Block) {
        for statement in statements {
            self.statement(statement, out);
        }
    }

    fn statement(&mut self, statement: &'a ast::Stmt<'a>, out: &mut Block) {
        let (start, outer) = (out.len(), self.cx.temporaries.len());
        let result = self.nested(statement.span, |sema| match statement.kind {
            StmtKind::Attributed(written, inner) => {
                let subjects: &[_] = match inner.kind {
                    StmtKind::If(..) => &[Subject::Branch],
                    StmtKind::Switch(..) => &[Subject::Branch, Subject::Switch],
                    StmtKind::While(..) | StmtKind::DoWhile(..) | StmtKind::For(..) => {
                        &[Subject::Loop]
                    }
                    _ => &[],
                };
                let attributes = sema.known_attributes(written, subjects);
                sema.bare_statement(inner, &attributes, out)
            }
            _ => sema.bare_statement(statement, &[], out),
        });
        self.cx.lost_statement |= result.is_err();
        if result.is_err() && !self.diagnostics.has_errors() && self.syntax_errors.is_empty() {
            // Dropping a statement without a word would be far worse than this.
            self.error(
                statement.span,
                "internal compiler error: this statement failed for no stated reason",
            );
        }
        for id in self.cx.temporaries.drain(outer..) {
            out.insert(start, Stmt::Declare(id, None));
        }
    }

    fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer_start = std::mem::replace(&mut self.cx.block_start, self.cx.block_names.len());
        let outer_scope = self.cx.scope;
        let result = check(self);
        self.cx.block_names.truncate(self.cx.block_start);
        (self.cx.block_start, self.cx.scope) = (outer_start, outer_scope);
        result
    }

    /// Checks code that runs only if `condition` has the value `when`.
    pub(super) fn guarded<T>(
        &mut self,
        condition: Checked<ExprId>,
        when: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.cx.is_unreachable;
        self.cx.is_unreachable |= condition
            .ok()
            .and_then(|it| self.integer_value(it))
            .is_some_and(|value| (value != 0) != when);
        let result = check(self);
        self.cx.is_unreachable = outer;
        result
    }

    fn block(&mut self, body: &'a ast::Stmt<'a>) -> Block {
        let mut block = Block::new();
        self.in_block(|sema| match body.kind {
            StmtKind::Block(inner) => sema.statements(inner.statements, &mut block),
            _ => sema.statement(body, &mut block),
        });
        block
    }

    pub(super) fn declare_local(&mut self, name: ast::Name, id: LocalId) -> Checked<()> {
        if !self.since(LanguageVersion::V2021)
            && let Some(Entity::Local(old)) = self.declared_here(name.symbol)
            && (self.locals[old.index()].is_loop_variable || self.cx.in_for_start)
        {
            let message = format!(
                "this '{}' hides one that a 'for' shares its scope with",
                self.text(name.symbol)
            );
            self.warn("for-redefinition", name.span, message);
            self.bind(name.symbol, Entity::Invalid);
        }
        self.locals[id.index()].is_loop_variable = self.cx.in_for_start;
        self.declare(name, Entity::Local(id))
    }

    fn bare_statement(
        &mut self,
        statement: &'a ast::Stmt<'a>,
        attributes: &[Attribute<'a>],
        out: &mut Block,
    ) -> Checked<()> {
        let span = statement.span;
        let checked = match statement.kind {
            StmtKind::Decl(ref declaration) => return self.declaration(declaration, out),
            StmtKind::Expr(expr) => Stmt::Expr(self.discarded(expr)?),
            StmtKind::Block(_) | StmtKind::Attributed(..) => Stmt::Block(self.block(statement)),
            StmtKind::If(condition, then, otherwise) => self.in_block(|sema| {
                let condition = sema.tested(condition, out);
                let then = sema.guarded(condition, true, |sema| sema.block(then));
                let otherwise = sema
                    .guarded(condition, false, |sema| otherwise.map(|it| sema.block(it)))
                    .unwrap_or_default();
                Ok(Stmt::If {
                    condition: condition?,
                    then,
                    otherwise,
                    hint: sema.branch_hint(attributes)?,
                })
            })?,
            // Before HLSL 2021 a `for` declares its variables in the enclosing block.
            StmtKind::For(..) if !self.since(LanguageVersion::V2021) => {
                self.repetition(statement, attributes, out)?
            }
            StmtKind::For(..) | StmtKind::While(..) | StmtKind::DoWhile(..) => {
                self.in_block(|sema| sema.repetition(statement, attributes, out))?
            }
            StmtKind::Switch(selector, body) => {
                self.in_block(|sema| sema.switch(selector, body, attributes, out))?
            }
            StmtKind::Label(_) if self.cx.in_switch => {
                return self.fail(
                    span,
                    "a case label inside another statement of its 'switch' is not supported",
                );
            }
            StmtKind::Label(_) => return self.fail(span, "a case label must be inside a 'switch'"),
            StmtKind::Break if self.cx.in_loop || self.cx.in_switch => Stmt::Break,
            StmtKind::Break => {
                return self.fail(span, "'break' must be inside a loop or a 'switch'");
            }
            StmtKind::Continue if self.cx.in_loop => Stmt::Continue,
            StmtKind::Continue => return self.fail(span, "'continue' must be inside a loop"),
            StmtKind::Discard => Stmt::Discard(span),
            StmtKind::Return(value) => self.return_statement(value, span, out)?,
        };
        out.push(checked);
        Ok(())
    }

    /// An expression whose value is not wanted.
    pub(super) fn discarded(&mut self, expr: &'a ast::Expr<'a>) -> Checked<ExprId> {
        let value = self.expression(expr)?;
        if self.is_untyped_heap_access(value) {
            return self
                .fail(expr.span, "a descriptor heap's element must be given a resource type");
        }
        Ok(value)
    }

    /// The value of a condition. A variable that it declares is added to `out`.
    fn controlling_value(
        &mut self,
        condition: ast::Condition<'a>,
        out: &mut Block,
    ) -> Checked<ExprId> {
        let ast::Parameter { specifiers, declarator } = match condition {
            ast::Condition::Expr(expr) => return self.expression(expr),
            ast::Condition::Decl(declaration) => declaration,
        };
        let base =
            (!self.is_auto(specifiers)).then(|| self.specified_type(specifiers)).transpose()?;
        let mut declared = Block::new();
        self.variable(specifiers, base, declarator, &mut declared)?;
        let [Stmt::Declare(id, Some(value))] = declared[..] else {
            return self
                .fail(declarator.path.span, "a condition can only declare a local variable");
        };
        // A loop initialises it anew each time round.
        Ok(self.split_initialization(id, value, out))
    }

    /// Declares a local in `out`, and returns the assignment that initialises it.
    fn split_initialization(&mut self, id: LocalId, value: ExprId, out: &mut Block) -> ExprId {
        out.push(Stmt::Declare(id, None));
        self.program.locals[id].is_reassigned = true;
        let Local { ty, span, .. } = self.program.locals[id];
        let target = self.push(ExprKind::Local(id), ty, span);
        self.push(ExprKind::Assign { target, value }, ty, span)
    }

    fn tested(&mut self, condition: ast::Condition<'a>, out: &mut Block) -> Checked<ExprId> {
        let value = self.controlling_value(condition, out)?;
        self.truth(value)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr<'a>) -> Checked<ExprId> {
        let value = self.expression(expr)?;
        self.truth(value)
    }

    fn truth(&mut self, value: ExprId) -> Checked<ExprId> {
        let ty = self.type_of(value);
        if self.as_numeric(ty).is_some_and(|(_, shape)| shape.components() > 1) {
            let message = format!(
                "a condition must be a scalar, not '{}'; use any() or all()",
                self.spell(ty)
            );
            return self.fail(self.span_of(value), message);
        }
        self.convert_to_scalar(value, Scalar::Bool)
    }

    fn branch_hint(&mut self, attributes: &[Attribute]) -> Checked<Option<BranchHint>> {
        let find = |name| attributes.iter().find(|it| it.name == name);
        match (find("branch"), find("flatten")) {
            (Some(_), Some(second)) => {
                self.fail(second.span, "[branch] and [flatten] cannot be used together")
            }
            (branch, flatten) => {
                Ok(branch.map(|_| BranchHint::Branch).or(flatten.map(|_| BranchHint::Flatten)))
            }
        }
    }

    fn loop_hint(&mut self, attributes: &[Attribute<'a>]) -> Checked<Option<LoopHint>> {
        let rolled = attributes.iter().find(|it| matches!(it.name, "loop" | "fastopt"));
        match (attributes.iter().find(|it| it.name == "unroll"), rolled) {
            (Some(_), Some(rolled)) => self.fail(
                rolled.span,
                format!("[unroll] and [{}] cannot be used together", rolled.name),
            ),
            (Some(&unroll), None) => Ok(Some(LoopHint::Unroll(
                self.optional_number(unroll, 0)?.filter(|&count| count > 0),
            ))),
            (None, rolled) => Ok(rolled.map(|_| LoopHint::Loop)),
        }
    }

    fn repetition(
        &mut self,
        statement: &'a ast::Stmt<'a>,
        attributes: &[Attribute<'a>],
        out: &mut Block,
    ) -> Checked<Stmt> {
        let (condition, step, body) = match statement.kind {
            StmtKind::While(condition, body) => (Some(condition), None, body),
            StmtKind::DoWhile(body, condition) => {
                (Some(ast::Condition::Expr(condition)), None, body)
            }
            StmtKind::For(start, condition, step, body) => {
                self.cx.in_for_start = true;
                self.statement(start, out);
                self.cx.in_for_start = false;
                (condition, step, body)
            }
            _ => unreachable!("not a loop"),
        };
        let condition = condition.map(|it| self.tested(it, out)).transpose();
        let step = step.map(|it| self.discarded(it)).transpose();
        let outer = std::mem::replace(&mut self.cx.in_loop, true);
        let body = self.block(body);
        self.cx.in_loop = outer;
        let (span, tests_first) =
            (statement.span, !matches!(statement.kind, StmtKind::DoWhile(..)));
        let hint = self.loop_hint(attributes)?;
        Ok(Stmt::Loop(Box::new(Loop {
            span,
            condition: condition?,
            tests_first,
            body,
            step: step?,
            hint,
        })))
    }

    fn selector(&mut self, condition: ast::Condition<'a>, out: &mut Block) -> Checked<ExprId> {
        let value = self.controlling_value(condition, out)?;
        let ty = self.type_of(value);
        match self.as_numeric(ty) {
            None if matches!(self.program.types[ty], Type::Enum(_)) => Ok(value),
            Some((scalar, shape)) if shape.components() == 1 => {
                let is_exact = scalar.is_int() && scalar != Scalar::LiteralInt;
                self.convert_to_scalar(value, if is_exact { scalar } else { Scalar::Int })
            }
            _ => self.fail(
                self.span_of(value),
                format!("'switch' needs an integer, not '{}'", self.spell(ty)),
            ),
        }
    }

    fn switch(
        &mut self,
        selector: ast::Condition<'a>,
        body: &'a ast::Stmt<'a>,
        attributes: &[Attribute],
        out: &mut Block,
    ) -> Checked<Stmt> {
        let selector = self.selector(selector, out);
        let scalar = selector
            .ok()
            .and_then(|it| self.program.types.scalar(self.type_of(it)))
            .unwrap_or(Scalar::Int);
        let mut statements = Vec::new();
        open_labelled_blocks(body, &mut statements);
        let outer = std::mem::replace(&mut self.cx.in_switch, true);
        let (mut arms, mut unreached) = (Vec::<SwitchArm>::new(), Block::new());
        let mut labels = FxHashMap::default();
        for statement in statements {
            let StmtKind::Label(label) = statement.kind else {
                self.statement(
                    statement,
                    arms.last_mut().map_or(&mut unreached, |arm| &mut arm.body),
                );
                continue;
            };
            if arms.last().is_none_or(|arm| !arm.body.is_empty()) {
                arms.push(SwitchArm { cases: Vec::new(), is_default: false, body: Block::new() });
            }
            let Ok(value) = label.map(|it| self.constant_integer(it, "a case label")).transpose()
            else {
                continue;
            };
            let value = value.map(|value| numeric::wrap(value, scalar));
            if let Some(first) = labels.insert(value, statement.span) {
                let label =
                    value.map_or("'default' label".into(), |value| format!("case value {value}"));
                self.report(
                    Diagnostic::error(statement.span, format!("duplicate {label}"))
                        .with_note(first, "the first is here"),
                );
            } else if let Some(arm) = arms.last_mut() {
                arm.cases.extend(value);
                arm.is_default |= value.is_none();
            }
        }
        self.cx.in_switch = outer;
        // A variable of one arm is in scope in the next, so all are declared ahead of the switch.
        for statement in arms.iter_mut().flat_map(|arm| &mut arm.body).chain(&mut unreached) {
            match *statement {
                Stmt::Declare(id, Some(value)) => {
                    *statement = Stmt::Expr(self.split_initialization(id, value, out))
                }
                Stmt::Declare(_, None) => {
                    out.push(std::mem::replace(statement, Stmt::Block(Block::new())))
                }
                _ => {}
            }
        }
        Ok(Stmt::Switch(Box::new(Switch {
            selector: selector?,
            arms,
            hint: self.branch_hint(attributes)?,
        })))
    }

    fn return_statement(
        &mut self,
        value: Option<&'a ast::Expr<'a>>,
        span: Span,
        out: &mut Block,
    ) -> Checked<Stmt> {
        let id = self.cx.function.expect("statements are inside functions");
        let value = value.map(|it| self.expression(it)).transpose()?;
        if std::mem::take(&mut self.functions[id.index()].deduces_result)
            && let Some(value) = value
        {
            self.program.functions[id].result = self.deduced_type(value)?;
        }
        let Function { name, result, .. } = self.program.functions[id];
        match (value, self.is_void(result)) {
            (None, true) => Ok(Stmt::Return(None)),
            (Some(value), false) => {
                let value = self.convert(value, result)?;
                self.give_coherence(value, self.program.functions[id].result_annotations.modifiers);
                Ok(Stmt::Return(Some(value)))
            }
            (Some(value), true)
                if self.is_void(self.type_of(value)) && !self.is_untyped_heap_access(value) =>
            {
                out.push(Stmt::Expr(value));
                Ok(Stmt::Return(None))
            }
            (Some(_), true) => self.fail(
                span,
                format!("'{}' returns 'void', so it cannot return a value", self.text(name)),
            ),
            (None, false) => self.fail(
                span,
                format!("'{}' must return a '{}'", self.text(name), self.spell(result)),
            ),
        }
    }
}

/// Lists the statements of a `switch`, with those of each block that holds a label in its place.
fn open_labelled_blocks<'a>(statement: &'a ast::Stmt<'a>, out: &mut Vec<&'a ast::Stmt<'a>>) {
    match statement.kind {
        StmtKind::Block(block)
            if block.statements.iter().any(|it| matches!(it.kind, StmtKind::Label(_))) =>
        {
            block.statements.iter().for_each(|inner| open_labelled_blocks(inner, out));
        }
        _ => out.push(statement),
    }
}
