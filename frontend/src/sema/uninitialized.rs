//! Reads of variables that nothing can have written, and outputs that nothing writes.

use indexmap::IndexSet;

use super::walk::Event;
use super::*;

const FLAG: &str = "hlslc-uninitialized";

#[derive(Default)]
struct Findings {
    /// The variables that no path to this point writes.
    unwritten: IndexSet<LocalId>,
    reads: Vec<(LocalId, Span)>,
}

impl Findings {
    fn note(&mut self, event: Event, span: Span) {
        match event {
            Event::Declare(id) => drop(self.unwritten.insert(id)),
            Event::Write(id, _) => drop(self.unwritten.swap_remove(&id)),
            Event::Read(id) if self.unwritten.swap_remove(&id) => self.reads.push((id, span)),
            _ => {}
        }
    }
}

impl Sema<'_> {
    pub(super) fn check_initialization(&mut self, id: FunctionId) {
        let Function { body: Some(body), parameters, .. } = &self.program.functions[id] else {
            return;
        };
        let outputs: Vec<_> = parameters
            .iter()
            .filter(|it| it.direction == Direction::Out)
            .map(|it| it.local)
            .collect();
        let mut findings =
            Findings { unwritten: outputs.iter().copied().collect(), reads: Vec::new() };
        self.find_early_reads(body, &mut findings);
        for (local, span) in findings.reads {
            if let Local { name, span: declared, ty, .. } = self.program.locals[local]
                && self.needs_initialization(ty)
            {
                let warning = Diagnostic::warning(
                    FLAG,
                    span,
                    format!("'{}' is read before anything writes it", self.text(name)),
                );
                self.report(warning.with_note(declared, "it is declared here, with no value"));
            }
        }
        for local in outputs.into_iter().filter(|it| findings.unwritten.contains(it)) {
            if let Local { name, span, ty, .. } = self.program.locals[local]
                && self.needs_initialization(ty)
            {
                self.warn(FLAG, span, format!("output '{}' is never written", self.text(name)));
            }
        }
    }

    /// Direct3D refuses a shader that stores a value which is certainly undefined.
    pub(super) fn check_undefined_stores(&mut self, id: FunctionId) {
        let mut undefined = FxHashSet::default();
        let mut stores = Vec::new();
        for statement in self.program.functions[id].body.iter().flatten() {
            match *statement {
                Stmt::Declare(local, value)
                    if !self.program.locals[local].is_reassigned
                        && self.as_numeric(self.program.locals[local].ty).is_some() =>
                {
                    let mut is_undefined = value.is_none();
                    value.into_iter().for_each(|it| {
                        self.walk(it, &mut |event, _| is_undefined |= event == Event::Read(local))
                    });
                    undefined.extend(is_undefined.then_some(local));
                }
                Stmt::Expr(store)
                    if let ExprKind::Assign { target, value } = self.program.exprs[store].kind
                        && let (Ok(places::Root::Resource), Some(places::Root::Local(local))) =
                            (self.writable_root(target), self.root_of(value))
                        && undefined.contains(&local) =>
                {
                    stores.push((self.span_of(store), local))
                }
                _ => {}
            }
        }
        for (store, local) in stores {
            let Local { name, span, .. } = self.program.locals[local];
            let error = Diagnostic::error(
                store,
                format!("this stores '{}', which has no defined value", self.text(name)),
            );
            self.report(error.with_note(span, "it is declared here"));
        }
    }

    fn needs_initialization(&self, ty: TypeId) -> bool {
        let object = self.as_object(self.program.types.innermost(ty));
        self.component_count(ty) > 0
            && !matches!(object, Some(Object::RayQuery { .. } | Object::HitObject))
    }

    fn find_early_reads(&self, block: &Block, findings: &mut Findings) {
        for statement in block {
            match statement {
                Stmt::Block(inner) => self.find_early_reads(inner, findings),
                Stmt::If { condition, then, otherwise, .. } => {
                    self.walk(*condition, &mut |event, span| findings.note(event, span));
                    self.find_early_reads(then, findings);
                    self.find_early_reads(otherwise, findings);
                }
                // A write anywhere in a loop may come before a read anywhere in it.
                Stmt::Loop(_) | Stmt::Switch(_) => {
                    let mut events = Vec::new();
                    self.walk_statement(statement, &mut |event, span| events.push((event, span)));
                    events.sort_by_key(|(event, _)| {
                        (matches!(event, Event::Read(_)), matches!(event, Event::Write(..)))
                    });
                    events.into_iter().for_each(|(event, span)| findings.note(event, span));
                }
                _ => self.walk_statement(statement, &mut |event, span| findings.note(event, span)),
            }
        }
    }
}
