//! Which expressions can be written, and which variables are.

use super::*;

/// The storage that a place is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Local(LocalId),
    Global(GlobalId),
    This,
    /// Memory that a handle leads to.
    Resource,
}

#[derive(Clone, Copy)]
pub(super) enum Unwritable {
    Temporary,
    RepeatedComponent,
    Constant(Entity),
    Uniform(GlobalId),
    ConstThis,
    ReadOnly(TypeId),
}

/// A call that changes its object if the method turns out to write `this`.
pub(super) struct MethodCall {
    caller: Option<FunctionId>,
    method: FunctionId,
    object: Root,
}

impl Sema<'_> {
    pub(super) fn writable_root(&self, place: ExprId) -> Result<Root, Unwritable> {
        let Expr { kind, ty, .. } = &self.program.exprs[place];
        match *kind {
            ExprKind::Local(id) if self.locals[id.index()].is_const => {
                Err(Unwritable::Constant(Entity::Local(id)))
            }
            ExprKind::Local(id) => Ok(Root::Local(id)),
            ExprKind::Global(id) => match self.program.globals[id] {
                Global { is_const: true, .. } => Err(Unwritable::Constant(Entity::Global(id))),
                Global {
                    storage: Storage::Uniform(_) | Storage::SpecializationConstant(_),
                    ..
                } => Err(Unwritable::Uniform(id)),
                _ => Ok(Root::Global(id)),
            },
            ExprKind::This
                if self
                    .cx
                    .function
                    .is_some_and(|id| self.functions[id.index()].syntax.is_const) =>
            {
                Err(Unwritable::ConstThis)
            }
            ExprKind::This => Ok(Root::This),
            ExprKind::AtAddress { .. } => Ok(Root::Resource),
            ExprKind::Index(whole, _) if self.as_object(self.type_of(whole)).is_some() => {
                Err(Unwritable::ReadOnly(self.type_of(whole)))
            }
            ExprKind::Swizzle(_, ref parts)
                if (1..parts.len()).any(|i| parts[..i].contains(&parts[i])) =>
            {
                Err(Unwritable::RepeatedComponent)
            }
            ExprKind::Member(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _) => self.writable_root(whole),
            ExprKind::Subscript { resource, .. }
                if self
                    .as_node(self.type_of(resource))
                    .is_some_and(NodeObject::has_writable_records) =>
            {
                Ok(Root::Resource)
            }
            ExprKind::Subscript { resource, .. } | ExprKind::Contents(resource) => {
                match self.as_resource(self.type_of(resource)) {
                    Some(it) if it.access != Access::Read => Ok(Root::Resource),
                    _ => Err(Unwritable::ReadOnly(self.type_of(resource))),
                }
            }
            // A cast that only regroups or drops components still names them.
            ExprKind::Convert(whole)
                if self.component_count(*ty) <= self.component_count(self.type_of(whole))
                    && self
                        .program
                        .types
                        .scalar(*ty)
                        .zip(self.program.types.scalar(self.type_of(whole)))
                        .is_none_or(|(a, b)| a == b) =>
            {
                self.writable_root(whole)
            }
            _ => Err(Unwritable::Temporary),
        }
    }

    /// Why a place cannot be written, and where the cause is declared.
    pub(super) fn explain_unwritable(&self, reason: Unwritable) -> (String, Option<Span>) {
        let text = match reason {
            Unwritable::Temporary => "it is a value, not a variable".into(),
            Unwritable::RepeatedComponent => "its swizzle repeats a component".into(),
            Unwritable::ConstThis => "the method is const".into(),
            Unwritable::ReadOnly(ty) => format!("'{}' is read-only", self.spell(ty)),
            Unwritable::Constant(variable) => {
                return ("it is const".into(), self.declaration_span(variable));
            }
            Unwritable::Uniform(id) => {
                let Global { name, span, .. } = self.program.globals[id];
                return (
                    format!(
                        "'{}' is a uniform, as every global is unless it is 'static' or 'groupshared'",
                        self.text(name)
                    ),
                    Some(span),
                );
            }
        };
        (text, None)
    }

    /// Checks that `place` can be written, and notes that it is.
    pub(super) fn write_to(&mut self, place: ExprId) -> Checked<Root> {
        let root = self.writable_root(place).map_err(|reason| {
            let (why, declared) = self.explain_unwritable(reason);
            let mut error =
                Diagnostic::error(self.span_of(place), format!("this cannot be written: {why}"));
            error.notes.extend(declared.map(|span| (span, "it is declared here".into())));
            self.report(error)
        })?;
        self.mark_written(self.cx.function, root);
        Ok(root)
    }

    /// Returns whether that is news.
    pub(super) fn mark_written(&mut self, function: Option<FunctionId>, root: Root) -> bool {
        match (root, function) {
            (Root::Local(id), _) => {
                !std::mem::replace(&mut self.program.locals[id].is_reassigned, true)
            }
            (Root::Global(id), _) => self.unwritten_copies.remove(&id).is_some(),
            (Root::This, Some(id)) => {
                !std::mem::replace(&mut self.program.functions[id].writes_this, true)
            }
            _ => false,
        }
    }

    /// The variable that `value` is or is a part of, whether or not it can be written.
    pub(super) fn root_of(&self, value: ExprId) -> Option<Root> {
        match self.program.exprs[value].kind {
            ExprKind::Local(id) => Some(Root::Local(id)),
            ExprKind::Global(id) => Some(Root::Global(id)),
            ExprKind::This => Some(Root::This),
            ExprKind::Member(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::Convert(whole) => self.root_of(whole),
            _ => None,
        }
    }

    pub(super) fn declared_modifiers(&self, value: ExprId) -> Modifiers {
        match self.root_of(value) {
            Some(Root::Local(id)) => self.locals[id.index()].modifiers,
            Some(Root::Global(id)) => self.program.globals[id].annotations.modifiers,
            _ => Modifiers::empty(),
        }
    }

    pub(super) fn note_method_call(&mut self, method: FunctionId, object: ExprId) {
        if let Some(object) = self.root_of(object) {
            self.method_calls.push(MethodCall { caller: self.cx.function, method, object });
        }
    }

    /// Once every body is checked, marks the objects of methods that write `this`.
    pub(super) fn propagate_writes(&mut self) {
        let mut calls = std::mem::take(&mut self.method_calls);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            calls.retain(|call| {
                let method = &self.program.functions[call.method];
                let writes = method.writes_this || method.body.is_none();
                changed |= writes && self.mark_written(call.caller, call.object);
                !writes
            });
        }
    }

    /// The place that an assignment, a prefix step or a comma yields, if naming it again has no effect.
    pub(super) fn place_behind(&self, value: ExprId) -> Option<ExprId> {
        match self.program.exprs[value].kind {
            ExprKind::Assign { target, .. }
            | ExprKind::CompoundAssign { target, .. }
            | ExprKind::Step { target, yields_old: false, .. }
            | ExprKind::Comma(_, target) => {
                self.place_behind(target).or(Some(target).filter(|&it| self.is_plain_place(it)))
            }
            _ => None,
        }
    }

    fn is_plain_place(&self, place: ExprId) -> bool {
        match self.program.exprs[place].kind {
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Constant(_) => {
                true
            }
            ExprKind::Member(whole, _) | ExprKind::Swizzle(whole, _) => self.is_plain_place(whole),
            ExprKind::Index(whole, index) => {
                self.is_plain_place(whole) && self.is_plain_place(index)
            }
            _ => false,
        }
    }
}
