//! Template arguments, and the instances that they make.

use super::ast::{Decl, ParameterKind};
use super::functions::BodyState;
use super::templates::{Instance, Pattern, Template, as_record};
use super::*;

const MAX_INSTANTIATION_DEPTH: u32 = 256;
const MAX_INSTANTIATIONS: usize = 100_000;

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

impl<'a> Sema<'a> {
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
        if let ast::TemplateArgument::Expr(ast::Expr { kind: ast::ExprKind::Path(path), .. }) =
            argument
            && path.arguments.is_none()
            && let Entity::Template(id) = self.resolve(path, Wanted::Anything)?
        {
            return Ok(Argument::Template(id));
        }
        let expr = match (self.argument_as_type(argument)?, argument) {
            (None, ast::TemplateArgument::Expr(expr)) => expr,
            (ty, _) => return Ok(Argument::Type(ty.expect("a type is a type"))),
        };
        let value = self.expression(expr)?;
        self.check_portable_argument(expr);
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
        match (parameter.kind, argument) {
            (ParameterKind::Template, Argument::Template(id)) => {
                Ok((argument, Entity::Template(id)))
            }
            (ParameterKind::Type, Argument::Template(id))
                if let Entity::Type(ty) = self.named_instance(id, &[], span)? =>
            {
                self.fit_argument(parameter, Argument::Type(ty), span)
            }
            (ParameterKind::Type, Argument::Type(ty)) => {
                let ty = QualifiedType { is_oriented: true, ..ty };
                Ok((Argument::Type(ty), Entity::Type(ty)))
            }
            (ParameterKind::Value(specifiers), Argument::Value(_, value)) => {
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
            (kind, _) => {
                let kind = match kind {
                    ParameterKind::Type => "a type",
                    ParameterKind::Value(_) => "a value",
                    ParameterKind::Template => "a template of the program's own",
                };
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
            Argument::Template(id) => self.text(self.templates[id].name.symbol).into(),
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
    pub(super) fn instantiating(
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
        let problem = if self.has_runaway_template {
            return Err(Reported);
        } else if self.instantiations.len() == MAX_INSTANTIATIONS {
            format!(
                "the program needs more than {MAX_INSTANTIATIONS} template instances, which is the limit"
            )
        } else if depth > MAX_INSTANTIATION_DEPTH {
            format!(
                "template instances nest more than {MAX_INSTANTIATION_DEPTH} deep, which is the limit"
            )
        } else {
            return Ok(self.instantiations.push(Instantiation { name, span, outer, depth }));
        };
        (self.has_runaway_template, self.tentative) = (true, None);
        self.fail(span, problem)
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
