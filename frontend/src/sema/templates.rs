//! Declaring and specialising templates.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::ast::Decl;
use super::functions::BodyState;
use super::*;

/// A position in [`Templates`], which unlike an [`Id`] does not borrow the syntax tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
    pub defaults: Vec<Option<ast::TemplateArgument<'a>>>,
    /// The partial and full specialisations of a class or variable template.
    pub specializations: Vec<Pattern<'a>>,
    /// The members of a class template that are defined outside it.
    pub outside_members: Vec<Pattern<'a>>,
    pub instances: IndexMap<Rc<[Argument]>, Instance, FxBuildHasher>,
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
pub(super) enum Instance {
    Function(FunctionId),
    Named(Entity),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    Type(QualifiedType),
    Value(TypeId, i64),
    Template(TemplateId),
}

fn declared_path<'a>(declaration: &Decl<'a>) -> Option<&'a ast::Path<'a>> {
    match *declaration {
        Decl::Function(function) => Some(function.path),
        Decl::Group(_, [declarator]) => Some(declarator.path),
        Decl::Template(_, _, inner) => declared_path(inner),
        _ => as_record(declaration)?.path,
    }
}

pub(super) fn as_record<'a>(declaration: &Decl<'a>) -> Option<&'a ast::Record<'a>> {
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
                let name = self.program.types.structs[id].name;
                self.instantiating(name, pattern.scope, owner.span, |sema| {
                    sema.define_outside_member(id, pattern)
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn define_outside_member(
        &mut self,
        instance: StructId,
        pattern: Pattern<'a>,
    ) -> Checked<()> {
        let (
            Some((template, arguments)),
            Some(ast::Path { qualifier: ast::Qualifier::Scope(owner), .. }),
        ) = (self.structs[instance.index()].origin.clone(), pattern.path)
        else {
            return Ok(());
        };
        // It may belong to another specialisation than this instance came from.
        let origin = self.choose_pattern(template, &arguments, owner.span)?.0;
        let is_own = deduce::specificity(origin)
            == deduce::specificity(Pattern {
                path: Some(owner),
                declaration: origin.declaration,
                ..pattern
            });
        let Some(scope) =
            self.match_pattern(template, pattern, owner, &arguments).filter(|_| is_own)
        else {
            return Ok(());
        };
        self.in_scope(scope, |sema| sema.declaration(pattern.declaration, &mut Block::new()))
    }
}
