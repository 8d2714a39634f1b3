//! Function declarations and bodies.

use super::annotations::Site;
use super::ast::Modifier;
use super::attributes::{Attribute, Subject};
use super::*;

pub(super) struct FunctionInfo<'a> {
    /// The definition, or until there is one, the declaration.
    pub syntax: &'a ast::Function<'a>,
    /// Encloses the body.
    pub scope: ScopeId,
    pub instantiation: Option<Id<Instantiation>>,
    pub origin: Option<(TemplateId, Rc<[Argument]>)>,
    pub defaults: Vec<Option<ExprId>>,
    /// Those of all its declarations.
    pub attributes: Vec<Attribute<'a>>,
    pub body_state: BodyState,
    /// Whether the result type is `auto` and no `return` has settled it yet.
    pub deduces_result: bool,
    pub calls: Vec<(FunctionId, Span)>,
    /// Those that no constant condition rules out.
    pub live_calls: Vec<(FunctionId, Span)>,
    /// Whether it passes something on to `GetAttributeAtVertex`.
    pub reads_vertices: bool,
    pub requirements: Vec<availability::Requirement>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyState {
    /// Part of a template, and so checked only if it is called.
    Unneeded,
    Needed,
    Checked,
}

/// The types that a declaration gives a function.
pub(super) struct Signature {
    pub result: QualifiedType,
    pub parameters: Vec<(QualifiedType, Direction)>,
}

impl<'a> Sema<'a> {
    pub(super) fn function(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let name = syntax.path.name;
        if self.cx.function.is_some() && syntax.body.is_some() {
            return self.fail(name.span, "a function cannot be defined inside another");
        }
        let owner = self.resolve_owner(syntax.path)?;
        let scope = owner.map_or(self.cx.scope, |owner| self.reenter(owner));
        let id = self.in_scope(scope, |sema| {
            let id = sema.declare_function(syntax, owner.is_some());
            id.inspect_err(|_| sema.poison(name.symbol))
        })?;
        if self.functions[id.index()].body_state == BodyState::Needed {
            self.pending_bodies.push(id);
        }
        Ok(())
    }

    fn declare_function(
        &mut self,
        syntax: &'a ast::Function<'a>,
        is_qualified: bool,
    ) -> Checked<FunctionId> {
        let name = syntax.path.name;
        let signature = self.signature(syntax)?;
        self.check_operator(syntax)?;
        if let Some(id) = self.previous_declaration(syntax, &signature) {
            self.redeclare(id, syntax, &signature)?;
            return Ok(id);
        }
        if is_qualified {
            let owner = self.scopes[self.declaring_scope()].prefix.trim_end_matches("::");
            return self.fail(
                name.span,
                format!("this '{}' matches no declaration in '{owner}'", self.text(name.symbol)),
            );
        }
        let qualified = self.qualify(self.cx.scope, name.symbol);
        let id = self.new_function(qualified, syntax, &signature);
        self.add_overload(name, Callee::Function(id))?;
        Ok(id)
    }

    pub(super) fn add_overload(&mut self, name: ast::Name, callee: Callee) -> Checked<()> {
        let callees = match self.declared_here(name.symbol) {
            Some(Entity::Functions(set)) => {
                self.overload_sets[set].push(callee);
                return Ok(());
            }
            Some(Entity::Invalid) => vec![callee, Callee::Invalid],
            _ => vec![callee],
        };
        let set = self.overload_sets.push(callees);
        self.declare(name, Entity::Functions(set))
    }

    pub(super) fn check_operator(&mut self, syntax: &ast::Function) -> Checked<()> {
        let name = syntax.path.name;
        let Some(operator) = self.text(name.symbol).strip_prefix("operator") else { return Ok(()) };
        let is_member = matches!(self.scopes[self.declaring_scope()].kind, ScopeKind::Struct(_));
        let is_assignment =
            operator.ends_with('=') && !matches!(operator, "==" | "!=" | "<=" | ">=");
        let problem = if operator.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
            return Ok(());
        } else if is_assignment || matches!(operator, "++" | "--" | "->") {
            "cannot be overloaded"
        } else if !is_member && !self.since(LanguageVersion::V202x) {
            "can only be overloaded by a member function"
        } else {
            return Ok(());
        };
        self.fail(name.span, format!("'operator{operator}' {problem}"))
    }

    /// The parameters as written, but none for `(void)`.
    pub(super) fn written_parameters(
        &self,
        syntax: &ast::Function<'a>,
    ) -> &'a [ast::Parameter<'a>] {
        if let [only] = syntax.parameters
            && let ast::BaseType::Named(path) = only.specifiers.base
            && only.declarator.path.name.symbol == Symbol::EMPTY
            && self.text(path.name.symbol) == "void"
        {
            return &[];
        }
        syntax.parameters
    }

    pub(super) fn signature(&mut self, syntax: &'a ast::Function<'a>) -> Checked<Signature> {
        let span = syntax.specifiers.span;
        let result = match self.is_auto(syntax.specifiers) {
            true => Ok(self.intern(Type::Void).into()),
            false => self.specified_type(syntax.specifiers),
        };
        let result = result.and_then(|ty| self.array_type(ty, syntax.dimensions, span));
        let parameters = check_all(self.written_parameters(syntax), |it| self.parameter_type(it));
        let (result, parameters) = (result?, parameters?);
        if let Type::String | Type::Array(_, None) = self.program.types[result.ty] {
            return self
                .fail(span, format!("a function cannot return '{}'", self.spell(result.ty)));
        }
        Ok(Signature { result, parameters })
    }

    fn parameter_type(
        &mut self,
        parameter: &'a ast::Parameter<'a>,
    ) -> Checked<(QualifiedType, Direction)> {
        let (specifiers, span) = (parameter.specifiers, parameter.declarator.path.span);
        let element = self.specified_type(specifiers)?;
        let ty = self.array_type(element, parameter.declarator.dimensions, span)?;
        match self.program.types[ty.ty] {
            Type::Array(element, None) if self.contains_object(element) => {}
            Type::Void | Type::String | Type::Array(_, None) => {
                return self
                    .fail(span, format!("a parameter cannot have type '{}'", self.spell(ty.ty)));
            }
            _ => {}
        }
        let direction = match (specifiers.has(Modifier::In), specifiers.has(Modifier::Out)) {
            _ if specifiers.has(Modifier::InOut) || specifiers.has(Modifier::GroupShared) => {
                Direction::InOut
            }
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        };
        if matches!(self.as_object(ty.ty), Some(Object::Stream(..)))
            && direction != Direction::InOut
        {
            return self.fail(span, "a stream must be an 'inout' parameter");
        }
        Ok((ty, direction))
    }

    pub(super) fn parameter_types(
        &self,
        id: FunctionId,
    ) -> impl Iterator<Item = (TypeId, Direction)> {
        self.program.functions[id]
            .parameters
            .iter()
            .map(|it| (self.program.locals[it.local].ty, it.direction))
    }

    pub(super) fn has_parameters(&self, id: FunctionId, signature: &Signature) -> bool {
        self.program.functions[id].parameters.len() == signature.parameters.len()
            && self.parameter_types(id).zip(&signature.parameters).all(
                |((a, a_way), &(b, b_way))| {
                    self.same_type(a, b.ty)
                        && self.program.types.synonym_tag(a) == self.program.types.synonym_tag(b.ty)
                        && (a_way == Direction::In) == (b_way == Direction::In)
                },
            )
    }

    pub(super) fn previous_declaration(
        &self,
        syntax: &ast::Function,
        signature: &Signature,
    ) -> Option<FunctionId> {
        let Entity::Functions(set) = self.declared_here(syntax.path.name.symbol)? else {
            return None;
        };
        self.overload_sets[set].iter().filter_map(|callee| callee.function()).find(|&id| {
            let other = &self.functions[id.index()];
            self.has_parameters(id, signature)
                && other.syntax.is_const == syntax.is_const
                && shared_parameters(other.syntax).eq(shared_parameters(syntax))
                && self.scopes[other.scope].prefix == self.scopes[self.cx.scope].prefix
        })
    }

    pub(super) fn new_function(
        &mut self,
        name: Symbol,
        syntax: &'a ast::Function<'a>,
        signature: &Signature,
    ) -> FunctionId {
        let this = match self.scopes[self.declaring_scope()].kind {
            ScopeKind::Struct(id) if !syntax.specifiers.has(Modifier::Static) => {
                Some(self.intern(Type::Struct(id)))
            }
            _ => None,
        };
        let id = self.program.functions.push(Function {
            name,
            span: syntax.path.name.span,
            this,
            writes_this: false,
            parameters: Vec::new(),
            result: signature.result.ty,
            result_annotations: Annotations::default(),
            body: None,
            is_exported: false,
            is_noinline: false,
            constructor: None,
            destructor: None,
        });
        self.functions.push(FunctionInfo {
            syntax,
            scope: self.cx.scope,
            instantiation: self.cx.instantiation,
            origin: None,
            defaults: vec![None; signature.parameters.len()],
            attributes: Vec::new(),
            body_state: if self.cx.instantiation.is_some() {
                BodyState::Unneeded
            } else {
                BodyState::Needed
            },
            deduces_result: self.is_auto(syntax.specifiers),
            calls: Vec::new(),
            live_calls: Vec::new(),
            reads_vertices: false,
            requirements: Vec::new(),
        });
        self.absorb_declaration(id, syntax, signature);
        id
    }

    fn redeclare(
        &mut self,
        id: FunctionId,
        syntax: &'a ast::Function<'a>,
        signature: &Signature,
    ) -> Checked<()> {
        let Function { result, span, .. } = self.program.functions[id];
        if !self.same_type(result, signature.result.ty) && !self.is_auto(syntax.specifiers) {
            let error = Diagnostic::error(
                syntax.path.span,
                "overloads cannot differ only in their result type",
            );
            return Err(self.report(error.with_note(span, "the other is declared here")));
        }
        match (self.functions[id.index()].syntax.body, syntax.body) {
            (Some(_), Some(_)) => return Err(self.redefinition(syntax.path.name, Some(span))),
            (Some(_), None) => {}
            (None, _) => self.absorb_declaration(id, syntax, signature),
        }
        Ok(())
    }

    /// Makes `syntax` the declaration that speaks for the function.
    pub(super) fn absorb_declaration(
        &mut self,
        id: FunctionId,
        syntax: &'a ast::Function<'a>,
        signature: &Signature,
    ) {
        let written = self.written_parameters(syntax);
        let mut parameters = Vec::with_capacity(written.len());
        for (index, (parameter, &(ty, direction))) in
            written.iter().zip(&signature.parameters).enumerate()
        {
            let declarator = &parameter.declarator;
            let annotations =
                self.annotations(Site::Parameter, parameter.specifiers, declarator.annotations, ty);
            let local = self.new_local(declarator.path.name, ty, annotations.modifiers);
            parameters.push(Parameter { local, direction, annotations });
            let default =
                declarator.initializer.and_then(|value| self.initializer(value, ty.ty).ok());
            let defaults = &mut self.functions[id.index()].defaults;
            defaults[index] = default.filter(|_| direction == Direction::In).or(defaults[index]);
        }
        let annotations = self.annotations(
            Site::Function,
            syntax.specifiers,
            syntax.annotations,
            signature.result,
        );
        let info = &mut self.functions[id.index()];
        (info.syntax, info.scope) = (syntax, self.cx.scope);
        let function = &mut self.program.functions[id];
        (function.parameters, function.result_annotations) = (parameters, annotations);
        function.span = syntax.path.name.span;
        function.is_exported |= syntax.specifiers.has(Modifier::Export);
        self.function_attributes(id, syntax.specifiers.attributes);
        let Function { is_exported, is_noinline, .. } = self.program.functions[id];
        if let Some(span) = written.iter().find_map(|it| it.specifiers.find(Modifier::GroupShared))
            && (is_exported || is_noinline)
        {
            self.error(
                span,
                "a function with a groupshared parameter cannot be exported or [noinline]",
            );
        }
    }

    fn function_attributes(&mut self, id: FunctionId, written: &[ast::Attribute<'a>]) {
        const DEFAULT_PRIORITY: u32 = 65535;
        let attributes = self.reread_attributes(written, &[Subject::Function, Subject::Value]);
        for &attribute in &attributes {
            match attribute.name {
                name if name.starts_with("node") && !self.is_node_shader(&attributes) => {
                    self.error(
                        attribute.span,
                        format!("attribute '{name}' needs [shader(\"node\")]"),
                    );
                }
                "vk::ext_decorate_string" | "vk::ext_decorate_id"
                    if self.program.functions[id].result_annotations.semantic.is_none() =>
                {
                    let message =
                        format!("attribute '{}' cannot decorate a function", attribute.name);
                    self.error(self.program.functions[id].span, message);
                }
                "noinline" => self.program.functions[id].is_noinline = true,
                "constructor" | "destructor" => {
                    let priority = self
                        .optional_number(attribute, 0)
                        .ok()
                        .flatten()
                        .or(Some(DEFAULT_PRIORITY));
                    let function = &mut self.program.functions[id];
                    *(if attribute.name == "constructor" {
                        &mut function.constructor
                    } else {
                        &mut function.destructor
                    }) = priority;
                    if !function.parameters.is_empty() || function.this.is_some() {
                        self.error(
                            attribute.span,
                            format!("a {} cannot have parameters", attribute.name),
                        );
                    }
                }
                _ => {}
            }
        }
        self.functions[id.index()].attributes.extend(attributes);
    }

    /// Notes a call, which makes a template's body needed.
    pub(super) fn use_function(&mut self, id: FunctionId, span: Span) -> Checked<()> {
        match self.cx.function {
            Some(caller) => {
                let caller = &mut self.functions[caller.index()];
                caller.calls.push((id, span));
                caller.live_calls.extend((!self.cx.is_unreachable).then_some((id, span)));
            }
            None if self.tentative.is_none() => self.initializer_calls.push((id, span)),
            None => {}
        }
        self.require_body(id, span)?;
        if self.functions[id.index()].deduces_result {
            self.check_body(id);
            if self.functions[id.index()].deduces_result {
                return self.fail(
                    span,
                    "a function that returns 'auto' cannot be called before its type is known",
                );
            }
        }
        Ok(())
    }

    pub(super) fn require_body(&mut self, id: FunctionId, span: Span) -> Checked<()> {
        if self.functions[id.index()].body_state == BodyState::Unneeded {
            let instantiation = self.begin_instantiation(self.program.functions[id].name, span)?;
            let info = &mut self.functions[id.index()];
            (info.body_state, info.instantiation) = (BodyState::Needed, Some(instantiation));
            self.pending_bodies.push(id);
        }
        Ok(())
    }

    /// `at_end` also gives a last chance to templates that were defined after their first use.
    pub(super) fn check_pending_bodies(&mut self, at_end: bool) {
        if at_end {
            let is_waiting =
                |id: &FunctionId| self.functions[id.index()].body_state == BodyState::Needed;
            self.pending_bodies = self.program.functions.ids().filter(is_waiting).collect();
        }
        // Depth first, so that a template that recurses without end soon reaches its limit.
        let mut waiting = Vec::new();
        loop {
            waiting.extend(self.pending_bodies.drain(..).rev());
            let Some(id) = waiting.pop() else { break };
            self.check_body(id);
        }
    }

    fn check_body(&mut self, id: FunctionId) {
        self.adopt_template_definition(id);
        let info = &mut self.functions[id.index()];
        let Some(body) = info.syntax.body.filter(|_| info.body_state != BodyState::Checked) else {
            return;
        };
        info.body_state = BodyState::Checked;
        let context =
            Context { function: Some(id), ..Context::new(info.scope, info.instantiation) };
        let outer = self.tentative.take();
        self.within(context, |sema| sema.function_body(id, body));
        self.tentative = outer;
    }

    fn function_body(&mut self, id: FunctionId, body: &'a ast::Block<'a>) {
        for index in 0..self.program.functions[id].parameters.len() {
            let local = self.program.functions[id].parameters[index].local;
            let Local { name, ty, span, .. } = self.program.locals[local];
            let is_complete = self.require_complete(ty, span, "a parameter").is_ok();
            let entity = if is_complete { Entity::Local(local) } else { Entity::Invalid };
            let _ = self.declare(ast::Name { symbol: name, span }, entity);
        }
        let Function { result, span, .. } = self.program.functions[id];
        if !self.is_void(result) && self.require_complete(result, span, "the result").is_err() {
            return;
        }
        let mut block = Block::from_iter(self.needs_statement(id));
        self.statements(body.statements, &mut block);
        self.functions[id.index()].deduces_result = false;
        self.check_flow(id, &block, body.end);
        self.program.functions[id].body = Some(block);
    }

    /// The functions that a qualified name denotes at global scope.
    pub(super) fn global_functions(&mut self, name: &str) -> Vec<FunctionId> {
        let (mut scope, mut entity) = (scope::ROOT, None);
        for part in name.split("::") {
            entity =
                self.names.get(part).and_then(|part| self.lookup_in(scope, part, Wanted::Anything));
            if let Some(Entity::Namespace(inner)) = entity {
                scope = inner;
            }
        }
        let Some(Entity::Functions(set)) = entity else { return Vec::new() };
        self.overload_sets[set].iter().filter_map(|callee| callee.function()).collect()
    }
}

fn shared_parameters(syntax: &ast::Function) -> impl Iterator<Item = usize> {
    (0..syntax.parameters.len())
        .filter(|&at| syntax.parameters[at].specifiers.has(Modifier::GroupShared))
}
