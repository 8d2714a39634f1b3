//! Declaring templates, and making their instances.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::ast::Decl;
use super::functions::BodyState;
use super::*;

const MAX_INSTANTIATION_DEPTH: u32 = 256;
const MAX_INSTANTIATIONS: usize = 100_000;

/// A position in [`Templates`], which unlike an [`Id`] does not borrow the syntax tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TemplateId(u32);

#[derive(Default)]
pub(super) struct Templates<'a>(Vec<Template<'a>>);

impl<'a> std::ops::Index<TemplateId> for Templates<'a> {
    type Output = Template<'a>;

    fn index(&self, id: TemplateId) -> &Template<'a> {
        &self.0[id.0 as usize]
    }
}

impl std::ops::IndexMut<TemplateId> for Templates<'_> {
    fn index_mut(&mut self, id: TemplateId) -> &mut Self::Output {
        &mut self.0[id.0 as usize]
    }
}

pub(super) type Parameters<'a> = &'a [ast::TemplateParameter<'a>];

pub(super) struct Template<'a> {
    pub name: ast::Name,
    pub primary: Pattern<'a>,
    /// Gathered from all its declarations.
    defaults: Vec<Option<ast::TemplateArgument<'a>>>,
    /// The partial and full specialisations of a class or variable template.
    pub specializations: Vec<Pattern<'a>>,
    /// The members of a class template that are defined outside it.
    outside_members: Vec<Pattern<'a>>,
    instances: IndexMap<Rc<[Argument]>, Instance, FxBuildHasher>,
}

/// A declaration with parameters.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'a> {
    pub parameters: Parameters<'a>,
    pub declaration: &'a Decl<'a>,
    pub path: Option<&'a ast::Path<'a>>,
    pub scope: ScopeId,
}

#[derive(Clone, Copy)]
enum Instance {
    Function(FunctionId),
    Named(Entity),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    Type(QualifiedType),
    Value(TypeId, i64),
}

/// One link in the chain of uses that led to some code being checked.
pub(super) struct Instantiation {
    name: Symbol,
    span: Span,
    outer: Option<Id<Instantiation>>,
    depth: u32,
}

pub(super) fn argument_span(argument: ast::TemplateArgument) -> Span {
    match argument {
        ast::TemplateArgument::Type(ty) => ty.specifiers.span,
        ast::TemplateArgument::Expr(expr) => expr.span,
    }
}

fn declared_path<'a>(declaration: &Decl<'a>) -> Option<&'a ast::Path<'a>> {
    match *declaration {
        Decl::Function(function) => Some(function.path),
        Decl::Group(_, [declarator]) => Some(declarator.path),
        Decl::Template(_, _, inner) => declared_path(inner),
        _ => as_record(declaration)?.path,
    }
}

fn as_record<'a>(declaration: &Decl<'a>) -> Option<&'a ast::Record<'a>> {
    match *declaration {
        Decl::Group(&ast::Specifiers { base: ast::BaseType::Record(record), .. }, []) => {
            Some(record)
        }
        _ => None,
    }
}

fn is_definition(declaration: &Decl) -> bool {
    match declaration {
        Decl::Function(function) => function.body.is_some(),
        _ => as_record(declaration).is_none_or(|record| record.members.is_some()),
    }
}

impl<'a> Sema<'a> {
    pub(super) fn template(
        &mut self,
        span: Span,
        parameters: Parameters<'a>,
        declaration: &'a Decl<'a>,
    ) -> Checked<()> {
        let path = declared_path(declaration);
        let name = match (declaration, path) {
            (_, Some(path)) => path.name,
            (&Decl::Alias(name, _, _), _) => name,
            (&Decl::Error(position), _) => return Err(self.report_syntax_errors(position)),
            _ => {
                return self
                    .fail(span, "only a function, struct, alias or variable can be a template");
            }
        };
        let pattern = Pattern { parameters, declaration, path, scope: self.cx.scope };
        let owner = path.and_then(|path| {
            if let ast::Qualifier::Scope(owner) = path.qualifier { Some(owner) } else { None }
        });
        let is_specialization = path.is_some_and(|path| path.arguments.is_some());
        match (declaration, owner) {
            (_, Some(owner))
                if owner.arguments.is_some()
                    && !parameters.is_empty()
                    && !self.is_in_outside_member() =>
            {
                self.outside_member(owner, pattern)
            }
            (Decl::Function(function), _) if parameters.is_empty() => {
                self.specialize_function(function)
            }
            (Decl::Function(_), _) if is_specialization => self
                .fail(name.span, "a function template cannot be partly specialized; overload it"),
            (Decl::Function(function), _) => self.function_template(function, pattern),
            _ if is_specialization => {
                let id = self.class_template(path.expect("it has arguments"))?;
                self.templates[id].specializations.push(pattern);
                Ok(())
            }
            _ if parameters.is_empty() => self.declaration(declaration, &mut Block::new()),
            _ => match self.declared_here(name.symbol) {
                Some(Entity::Template(id)) => self.redeclare_template(id, name, pattern),
                _ => {
                    let id = self.new_template(name, pattern);
                    self.declare(name, Entity::Template(id))
                }
            },
        }
    }

    fn is_in_outside_member(&self) -> bool {
        self.scopes[self.cx.scope].kind == ScopeKind::Bindings
    }

    fn new_template(&mut self, name: ast::Name, primary: Pattern<'a>) -> TemplateId {
        let defaults = primary.parameters.iter().map(|it| it.default).collect();
        let (specializations, outside_members, instances) = Default::default();
        self.templates.0.push(Template {
            name,
            primary,
            defaults,
            specializations,
            outside_members,
            instances,
        });
        TemplateId(self.templates.0.len() as u32 - 1)
    }

    fn redeclare_template(
        &mut self,
        id: TemplateId,
        name: ast::Name,
        pattern: Pattern<'a>,
    ) -> Checked<()> {
        let template = &mut self.templates[id];
        let (old, span) = (template.primary, template.name.span);
        if (is_definition(old.declaration) && is_definition(pattern.declaration))
            || old.parameters.len() != pattern.parameters.len()
        {
            return Err(self.redefinition(name, Some(span)));
        }
        for (default, parameter) in template.defaults.iter_mut().zip(pattern.parameters) {
            *default = parameter.default.or(*default);
        }
        if is_definition(pattern.declaration) {
            (template.name, template.primary) = (name, pattern);
        }
        Ok(())
    }

    fn class_template(&mut self, path: &'a ast::Path<'a>) -> Checked<TemplateId> {
        match self.resolve(path, Wanted::Type)? {
            Entity::Template(id) | Entity::OwnTemplate(id, _) => Ok(id),
            _ => self.fail(
                path.span,
                format!(
                    "'{}' is not a template that can be specialized",
                    self.text(path.name.symbol)
                ),
            ),
        }
    }

    fn function_templates(&self, name: Symbol) -> Vec<TemplateId> {
        let Some(Entity::Functions(set)) = self.declared_here(name) else { return Vec::new() };
        self.overload_sets[set]
            .iter()
            .filter_map(|it| if let Callee::Template(id) = *it { Some(id) } else { None })
            .collect()
    }

    /// Runs `check` in the scope that a function's name belongs to.
    fn in_home<T>(
        &mut self,
        function: &'a ast::Function<'a>,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let scope =
            self.resolve_owner(function.path)?.map_or(self.cx.scope, |owner| self.reenter(owner));
        self.in_scope(scope, check)
    }

    fn function_template(
        &mut self,
        function: &'a ast::Function<'a>,
        pattern: Pattern<'a>,
    ) -> Checked<()> {
        self.in_home(function, |sema| {
            let (name, pattern) = (function.path.name, Pattern { scope: sema.cx.scope, ..pattern });
            sema.check_operator(function)?;
            let is_same = |id: &TemplateId| {
                let old = sema.templates[*id].primary;
                !(is_definition(old.declaration) && function.body.is_some())
                    && matches!(old.declaration, Decl::Function(other) if syntax::outline(old.parameters, other, sema.names) == syntax::outline(pattern.parameters, function, sema.names))
            };
            match sema.function_templates(name.symbol).into_iter().find(is_same) {
                Some(id) => sema.redeclare_template(id, name, pattern),
                None => {
                    let id = sema.new_template(name, pattern);
                    sema.add_overload(name, Callee::Template(id))
                }
            }
        })
    }

    /// The function that a full specialisation or explicit instantiation is about.
    fn specialized_function(
        &mut self,
        syntax: &'a ast::Function<'a>,
        signature: &functions::Signature,
    ) -> Checked<FunctionId> {
        let name = syntax.path.name;
        let explicit = self.template_arguments(syntax.path.arguments.unwrap_or_default())?;
        let types: Vec<_> = signature.parameters.iter().map(|(ty, _)| ty.ty).collect();
        let mut templates = self.function_templates(name.symbol);
        templates.sort_by_key(|&id| -self.specificity(id));
        for template in templates {
            if let Ok(id) =
                self.deduce_function(template, &explicit, &types, Some(signature.result.ty))
                && self.has_parameters(id, signature)
            {
                return Ok(id);
            }
        }
        let member = self
            .previous_declaration(syntax, signature)
            .filter(|id| self.functions[id.index()].instantiation.is_some());
        member.ok_or_else(|| {
            self.error(name.span, format!("this '{}' matches no template", self.text(name.symbol)))
        })
    }

    fn specialize_function(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        self.in_home(syntax, |sema| {
            let signature = sema.signature(syntax)?;
            let id = sema.specialized_function(syntax, &signature)?;
            if sema.functions[id.index()].body_state == BodyState::Checked {
                return sema.fail(
                    syntax.path.span,
                    "this specialization comes after the function's first use or definition",
                );
            }
            sema.absorb_declaration(id, syntax, &signature);
            sema.functions[id.index()].body_state = BodyState::Needed;
            sema.pending_bodies.push(id);
            Ok(())
        })
    }

    pub(super) fn explicit_instantiation(&mut self, declaration: &'a Decl<'a>) -> Checked<()> {
        match (declaration, declared_path(declaration)) {
            (Decl::Function(syntax), _) => self.in_home(syntax, |sema| {
                let signature = sema.signature(syntax)?;
                let id = sema.specialized_function(syntax, &signature)?;
                sema.require_body(id, syntax.path.span)
            }),
            (_, Some(path)) => self.resolve_scope(path).map(drop),
            _ => self.declaration(declaration, &mut Block::new()),
        }
    }

    fn outside_member(&mut self, owner: &'a ast::Path<'a>, pattern: Pattern<'a>) -> Checked<()> {
        let id = self.class_template(owner)?;
        self.templates[id].outside_members.push(pattern);
        let instances: Vec<_> = self.templates[id].instances.values().copied().collect();
        for instance in instances {
            if let Instance::Named(Entity::Type(ty)) = instance
                && let Some(id) = self.as_struct(ty.ty)
                && self.structs[id.index()].state == records::State::Complete
            {
                self.define_outside_member(id, pattern)?;
            }
        }
        Ok(())
    }

    fn define_outside_member(&mut self, instance: StructId, pattern: Pattern<'a>) -> Checked<()> {
        let (
            Some((template, arguments)),
            Some(ast::Path { qualifier: ast::Qualifier::Scope(owner), .. }),
        ) = (self.structs[instance.index()].origin.clone(), pattern.path)
        else {
            return Ok(());
        };
        let Some(scope) = self.match_pattern(template, pattern, owner, &arguments) else {
            return Ok(());
        };
        // It may belong to another specialisation than this instance came from.
        let _ = self.tentatively(|sema| {
            sema.in_scope(scope, |sema| sema.declaration(pattern.declaration, &mut Block::new()))
        });
        Ok(())
    }

    /// The type that `argument` names, if it is not a value.
    pub(super) fn argument_as_type(
        &mut self,
        argument: ast::TemplateArgument<'a>,
    ) -> Checked<Option<QualifiedType>> {
        let (mut expr, mut dimensions) = match argument {
            ast::TemplateArgument::Type(ty) => return self.resolve_type(ty).map(Some),
            ast::TemplateArgument::Expr(expr) => (expr, Vec::new()),
        };
        while let ast::ExprKind::Index(element, length) = expr.kind {
            dimensions.insert(0, Some(length));
            expr = element;
        }
        let ast::ExprKind::Path(path) = expr.kind else { return Ok(None) };
        let entity = self.resolve(path, Wanted::Anything)?;
        if !entity.is_type_or_scope() || self.is_variable_template(entity) {
            return Ok(None);
        }
        let element = self.entity_type(entity, path)?;
        self.array_type(element, &dimensions, expr.span).map(Some)
    }

    fn is_variable_template(&self, entity: Entity) -> bool {
        matches!(entity, Entity::Template(id) if matches!(self.templates[id].primary.declaration, Decl::Group(_, [_])))
    }

    pub(super) fn type_argument(
        &mut self,
        argument: ast::TemplateArgument<'a>,
    ) -> Checked<QualifiedType> {
        match (self.argument_as_type(argument)?, argument) {
            (Some(ty), _) => Ok(ty),
            (
                None,
                ast::TemplateArgument::Expr(&ast::Expr { kind: ast::ExprKind::Path(path), .. }),
            ) => self.named_type(path),
            _ => self.fail(argument_span(argument), "this template argument must be a type"),
        }
    }

    pub(super) fn template_arguments(
        &mut self,
        written: &[ast::TemplateArgument<'a>],
    ) -> Checked<Vec<Argument>> {
        check_all(written, |&argument| self.template_argument(argument))
    }

    pub(super) fn template_argument(
        &mut self,
        argument: ast::TemplateArgument<'a>,
    ) -> Checked<Argument> {
        let expr = match (self.argument_as_type(argument)?, argument) {
            (None, ast::TemplateArgument::Expr(expr)) => expr,
            (ty, _) => return Ok(Argument::Type(ty.expect("a type is a type"))),
        };
        let value = self.expression(expr)?;
        match (self.integer_value(value), self.value_of(value)) {
            (Some(number), _) => Ok(Argument::Value(self.type_of(value), number)),
            (None, Some(_)) => self.fail(
                expr.span,
                "a template's value argument must be an integer, a bool or an enum",
            ),
            (None, None) => Err(self.not_constant(value, "a template's value argument")),
        }
    }

    /// Makes a scope in which a pattern's parameters stand for `given`, or where that has gaps, for
    /// `defaults`. Returns the arguments too, converted to the parameters' types.
    pub(super) fn bind_parameters(
        &mut self,
        pattern: Pattern<'a>,
        given: &[Option<Argument>],
        defaults: &[Option<ast::TemplateArgument<'a>>],
        span: Span,
    ) -> Checked<(ScopeId, Rc<[Argument]>)> {
        if given.len() > pattern.parameters.len() {
            return self.fail(
                span,
                format!(
                    "too many template arguments: there are {} parameters",
                    pattern.parameters.len()
                ),
            );
        }
        let scope = self.new_scope(Some(pattern.scope), ScopeKind::Bindings, "");
        let arguments = self.in_scope(scope, |sema| {
            let bind = |(index, parameter): (usize, &ast::TemplateParameter<'a>)| {
                let argument = match (
                    given.get(index).copied().flatten(),
                    defaults.get(index).copied().flatten(),
                ) {
                    (Some(argument), _) => argument,
                    (None, Some(default)) => {
                        sema.nested(span, |sema| sema.template_argument(default))?
                    }
                    (None, None) => {
                        return sema.fail(
                            span,
                            format!(
                                "nothing decides template parameter '{}'",
                                sema.text(parameter.name.symbol)
                            ),
                        );
                    }
                };
                let (argument, entity) = sema.fit_argument(parameter, argument, span)?;
                sema.scopes[scope].entries.insert(parameter.name.symbol, entity);
                Ok(argument)
            };
            pattern.parameters.iter().enumerate().map(bind).collect::<Checked<_>>()
        })?;
        Ok((scope, arguments))
    }

    fn fit_argument(
        &mut self,
        parameter: &ast::TemplateParameter<'a>,
        argument: Argument,
        span: Span,
    ) -> Checked<(Argument, Entity)> {
        match (parameter.value_type, argument) {
            (None, Argument::Type(ty)) => {
                let ty = QualifiedType { is_oriented: true, ..ty };
                Ok((Argument::Type(ty), Entity::Type(ty)))
            }
            (Some(specifiers), Argument::Value(_, value)) => {
                let ty = self.specified_type(specifiers)?.ty;
                let Some(scalar) =
                    self.component_scalar(self.program.types[ty]).filter(|it| !it.is_float())
                else {
                    return self.fail(
                        specifiers.span,
                        format!("a template's value parameter cannot be a '{}'", self.spell(ty)),
                    );
                };
                let value = numeric::wrap(value, scalar);
                Ok((
                    Argument::Value(ty, value),
                    Entity::Constant(self.constant([Number::Int(value)].into(), ty, span)),
                ))
            }
            (value_type, _) => {
                let kind = if value_type.is_some() { "a value" } else { "a type" };
                self.fail(
                    span,
                    format!(
                        "template parameter '{}' takes {kind}",
                        self.text(parameter.name.symbol)
                    ),
                )
            }
        }
    }

    pub(super) fn bind_primary(
        &mut self,
        id: TemplateId,
        given: &[Option<Argument>],
        span: Span,
    ) -> Checked<(ScopeId, Rc<[Argument]>)> {
        let Template { primary, defaults, .. } = &self.templates[id];
        self.bind_parameters(*primary, given, &defaults.clone(), span)
    }

    pub(super) fn spell_argument(&self, argument: Argument) -> String {
        match argument {
            Argument::Type(ty) => self.spell(ty.ty),
            Argument::Value(ty, value) if self.program.types[ty] == Type::Scalar(Scalar::Bool) => {
                (value != 0).to_string()
            }
            Argument::Value(_, value) => value.to_string(),
        }
    }

    fn instance_name(&self, id: TemplateId, arguments: &[Argument]) -> String {
        /// A template that recurses on itself can double its name's length at each step.
        const LONGEST: usize = 1024;
        let list =
            arguments.iter().map(|&it| self.spell_argument(it)).collect::<Vec<_>>().join(", ");
        format!(
            "{}<{}>",
            self.text(self.templates[id].name.symbol),
            if list.len() > LONGEST { "..." } else { &list }
        )
    }

    /// Applies the template arguments that end `path` to what its last name denotes.
    pub(super) fn apply_arguments(
        &mut self,
        entity: Entity,
        path: &'a ast::Path<'a>,
    ) -> Checked<Entity> {
        match (entity, path.arguments) {
            (Entity::BuiltinTemplate(template), _) => {
                self.builtin_instance(template, path).map(Entity::Type)
            }
            (Entity::OwnTemplate(_, instance), None) => Ok(Entity::Type(instance.into())),
            (Entity::Template(id), None)
                if self.templates[id].defaults.iter().all(Option::is_some) =>
            {
                self.named_instance(id, &[], path.span)
            }
            (Entity::Template(_), None) => self.fail(
                path.span,
                format!("'{}' needs template arguments", self.text(path.name.symbol)),
            ),
            (Entity::Template(id) | Entity::OwnTemplate(id, _), Some(written)) => {
                let given: Vec<_> =
                    self.template_arguments(written)?.into_iter().map(Some).collect();
                self.nested(path.span, |sema| sema.named_instance(id, &given, path.span))
            }
            (Entity::Functions(_) | Entity::Intrinsic(_), _) | (_, None) => Ok(entity),
            _ => {
                self.fail(path.span, format!("'{}' is not a template", self.text(path.name.symbol)))
            }
        }
    }

    fn named_instance(
        &mut self,
        id: TemplateId,
        given: &[Option<Argument>],
        span: Span,
    ) -> Checked<Entity> {
        let (scope, arguments) = self.bind_primary(id, given, span)?;
        if let Some(&Instance::Named(entity)) = self.templates[id].instances.get(&arguments) {
            return Ok(entity);
        }
        let (primary, name) = (self.templates[id].primary, self.instance_name(id, &arguments));
        let entity = match *primary.declaration {
            Decl::Alias(_, _, ty) => {
                Entity::Type(self.in_scope(scope, |sema| sema.resolve_type(ty))?)
            }
            Decl::Group(_, [declarator]) => {
                let (pattern, bindings) = self.choose_pattern(id, &arguments, span)?;
                let scope = self.new_scope(Some(bindings), ScopeKind::Namespace, &name);
                let name = self.names.intern(&name);
                self.instantiating(name, scope, span, |sema| {
                    sema.declaration(pattern.declaration, &mut Block::new())
                })?;
                self.lookup_in(scope, declarator.path.name.symbol, Wanted::Anything)
                    .unwrap_or(Entity::Invalid)
            }
            _ => {
                let instance = self.new_struct(&name, self.templates[id].name.span, primary.scope);
                self.structs[instance.index()].origin = Some((id, arguments.clone()));
                Entity::Type(self.intern(Type::Struct(instance)).into())
            }
        };
        self.templates[id].instances.insert(arguments, Instance::Named(entity));
        Ok(entity)
    }

    /// Gives an instance of a class template its members, if it has none yet and the template does.
    pub(super) fn instantiate_if_defined(&mut self, instance: StructId, span: Span) -> Checked<()> {
        let info = &self.structs[instance.index()];
        let (Some((id, arguments)), records::State::Declared, scope) =
            (info.origin.clone(), info.state, info.scope)
        else {
            return Ok(());
        };
        let (pattern, bindings) = self.choose_pattern(id, &arguments, span)?;
        let Some(record) = as_record(pattern.declaration).filter(|record| record.members.is_some())
        else {
            return Ok(());
        };
        let own = Entity::OwnTemplate(id, self.intern(Type::Struct(instance)));
        self.scopes[scope].parent = Some(bindings);
        self.scopes[scope].entries.insert(self.templates[id].name.symbol, own);
        self.instantiating(self.program.types.structs[instance].name, bindings, span, |sema| {
            sema.define_struct(instance, record)?;
            check_all(sema.templates[id].outside_members.clone(), |member| {
                sema.define_outside_member(instance, member)
            })
        })
    }

    /// An error inside an instance is an error even while a substitution is being tried.
    fn instantiating(
        &mut self,
        name: Symbol,
        scope: ScopeId,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<()> {
        let outer = self.tentative.take();
        let result = self
            .begin_instantiation(name, span)
            .and_then(|it| self.within(Context::new(scope, Some(it)), check));
        self.tentative = outer;
        result
    }

    /// Declares an instance of a function template. Its body waits for a call.
    pub(super) fn function_instance(
        &mut self,
        id: TemplateId,
        given: &[Option<Argument>],
    ) -> Checked<FunctionId> {
        let (Template { name, primary, .. }, span) =
            (&self.templates[id], self.templates[id].name.span);
        let (&Decl::Function(syntax), home) = (primary.declaration, primary.scope) else {
            unreachable!("{name:?} is not a function template")
        };
        let (scope, arguments) = self.bind_primary(id, given, span)?;
        if let Some(&Instance::Function(function)) = self.templates[id].instances.get(&arguments) {
            return Ok(function);
        }
        let name = self.names.intern(&format!(
            "{}{}",
            self.scopes[home].prefix,
            self.instance_name(id, &arguments)
        ));
        let function = self.in_scope(scope, |sema| {
            let signature = sema.signature(syntax)?;
            Ok(sema.new_function(name, syntax, &signature))
        })?;
        let info = &mut self.functions[function.index()];
        (info.origin, info.body_state) = (Some((id, arguments.clone())), BodyState::Unneeded);
        // One with errors in its declaration must report them again at its next use.
        if self.tentative.as_ref().is_none_or(Vec::is_empty) {
            self.templates[id].instances.insert(arguments, Instance::Function(function));
        }
        Ok(function)
    }

    /// Lets an instance that was declared before its template was defined take up the definition.
    pub(super) fn adopt_template_definition(&mut self, function: FunctionId) {
        let info = &self.functions[function.index()];
        let Some((id, arguments)) = info.origin.clone().filter(|_| info.syntax.body.is_none())
        else {
            return;
        };
        let Decl::Function(syntax @ ast::Function { body: Some(_), .. }) =
            self.templates[id].primary.declaration
        else {
            return;
        };
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        if let Ok((scope, _)) = self.bind_primary(id, &given, syntax.path.span) {
            let _ = self.in_scope(scope, |sema| {
                sema.signature(syntax).map(|it| sema.absorb_declaration(function, syntax, &it))
            });
        }
    }

    pub(super) fn begin_instantiation(
        &mut self,
        name: Symbol,
        span: Span,
    ) -> Checked<Id<Instantiation>> {
        let outer = self.cx.instantiation;
        let depth = outer.map_or(0, |outer| self.instantiations[outer].depth) + 1;
        if self.instantiations.len() > MAX_INSTANTIATIONS {
            return Err(Reported);
        }
        let id = self.instantiations.push(Instantiation { name, span, outer, depth });
        if id.index() == MAX_INSTANTIATIONS {
            return self.fail(
                span,
                format!("the program needs more than {MAX_INSTANTIATIONS} template instances"),
            );
        }
        if depth > MAX_INSTANTIATION_DEPTH {
            return self.fail(
                span,
                format!("template instances nest more than {MAX_INSTANTIATION_DEPTH} deep"),
            );
        }
        Ok(id)
    }

    pub(super) fn instantiation_notes(&self) -> Vec<(Span, String)> {
        const INNERMOST: usize = 5;
        let chain =
            std::iter::successors(self.cx.instantiation, |&id| self.instantiations[id].outer)
                .map(|id| &self.instantiations[id]);
        let shown =
            chain.enumerate().filter(|(index, it)| *index < INNERMOST || it.outer.is_none());
        shown
            .map(|(_, it)| (it.span, format!("in '{}', instantiated here", self.text(it.name))))
            .collect()
    }
}
