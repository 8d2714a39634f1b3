//! Finding a template's arguments by matching its syntax against types.
//!
//! Deduction only proposes. The arguments are then substituted, and the result is checked against
//! the call or the instance, so a pattern that deduction does not understand is still matched exactly.

use super::ast::{Decl, TemplateArgument};
use super::overload::{Call, Mismatch};
use super::templates::{Parameters, Pattern};
use super::*;

struct Deduction<'a> {
    parameters: Parameters<'a>,
    scope: ScopeId,
    found: Vec<Option<Argument>>,
    /// How many arguments were written out, and so are not deduced.
    explicit: usize,
    /// A parameter that was deduced twice, with its second argument.
    conflict: Option<(usize, Argument)>,
    /// A literal adapts to what the other arguments say.
    is_weak: bool,
}

impl<'a> Deduction<'a> {
    fn new(pattern: Pattern<'a>, explicit: &[Argument]) -> Self {
        let mut found: Vec<_> = explicit.iter().copied().map(Some).collect();
        found.resize(found.len().max(pattern.parameters.len()), None);
        Self {
            parameters: pattern.parameters,
            scope: pattern.scope,
            found,
            explicit: explicit.len(),
            conflict: None,
            is_weak: false,
        }
    }
}

fn parameter_index(parameters: Parameters, path: &ast::Path) -> Option<usize> {
    let name = path.as_identifier()?;
    parameters.iter().position(|it| it.name.symbol == name)
}

fn named_base<'a>(specifiers: &ast::Specifiers<'a>) -> Option<&'a ast::Path<'a>> {
    if let ast::BaseType::Named(path) = specifiers.base { Some(path) } else { None }
}

fn function_parameters<'a>(pattern: Pattern<'a>) -> &'a [ast::Parameter<'a>] {
    if let Decl::Function(function) = pattern.declaration { function.parameters } else { &[] }
}

/// How much of a type `path` spells out instead of leaving it to a parameter.
fn path_detail(parameters: Parameters, path: &ast::Path) -> i32 {
    let inner =
        path.arguments.unwrap_or_default().iter().map(|&it| argument_detail(parameters, it));
    i32::from(parameter_index(parameters, path).is_none()) + inner.sum::<i32>()
}

fn argument_detail(parameters: Parameters, argument: TemplateArgument) -> i32 {
    match argument {
        TemplateArgument::Expr(ast::Expr { kind: ast::ExprKind::Path(path), .. }) => {
            path_detail(parameters, path)
        }
        _ => 1,
    }
}

/// Stands in for C++'s partial ordering: more detail is more specific, and then fewer parameters.
pub(super) fn specificity(pattern: Pattern) -> i32 {
    let of_parameter = |it: &ast::Parameter| {
        named_base(it.specifiers).map_or(1, |path| path_detail(pattern.parameters, path))
            + it.declarator.dimensions.len() as i32
    };
    let detail = function_parameters(pattern).iter().map(of_parameter).sum::<i32>()
        + pattern.path.map_or(0, |path| path_detail(pattern.parameters, path));
    if pattern.parameters.is_empty() {
        i32::MAX
    } else {
        detail * 256 - pattern.parameters.len() as i32
    }
}

impl<'a> Sema<'a> {
    pub(super) fn specificity(&self, id: TemplateId) -> i32 {
        specificity(self.templates[id].primary)
    }

    fn same_argument(&self, a: Argument, b: Argument) -> bool {
        match (a, b) {
            (Argument::Type(a), Argument::Type(b)) => {
                self.same_type(a.ty, b.ty) && a.is_const == b.is_const
            }
            (Argument::Value(_, a), Argument::Value(_, b)) => a == b,
            _ => a == b,
        }
    }

    fn deduce_path(
        &mut self,
        deduction: &mut Deduction<'a>,
        path: &'a ast::Path<'a>,
        actual: Argument,
    ) {
        if let Some(index) = parameter_index(deduction.parameters, path) {
            match deduction.found[index] {
                None => deduction.found[index] = Some(actual),
                Some(known)
                    if index < deduction.explicit
                        || deduction.is_weak
                        || self.same_argument(known, actual) => {}
                Some(_) => deduction.conflict = Some((index, actual)),
            }
        } else if let (Some(written), Argument::Type(actual)) = (path.arguments, actual) {
            let parameter =
                deduction.parameters.iter().position(|it| it.name.symbol == path.name.symbol);
            let origin =
                self.as_struct(actual.ty).and_then(|id| self.structs[id.index()].origin.clone());
            let arguments = match parameter.zip(origin) {
                Some((index, (template, arguments))) => {
                    deduction.found[index].get_or_insert(Argument::Template(template));
                    arguments.to_vec()
                }
                None => self.instance_arguments(deduction.scope, path, actual.ty),
            };
            for (&pattern, actual) in written.iter().zip(arguments) {
                self.deduce_argument(deduction, pattern, actual);
            }
        }
    }

    /// The arguments of `ty` or a base class of it, if it is an instance of the template at `path`.
    fn instance_arguments(
        &mut self,
        scope: ScopeId,
        path: &'a ast::Path<'a>,
        ty: TypeId,
    ) -> Vec<Argument> {
        let found = match self
            .tentatively(|sema| sema.in_scope(scope, |sema| sema.resolve(path, Wanted::Type)))
        {
            Ok(Entity::BuiltinTemplate(template)) => {
                self.builtin_origin(ty).filter(|it| it.0 == template).map(|it| it.1)
            }
            Ok(Entity::Template(id))
                if let Decl::Alias(_, _, aliased) = self.templates[id].primary.declaration =>
            {
                let mut inner = Deduction::new(self.templates[id].primary, &[]);
                let actual = Argument::Type(ty.into());
                self.deduce_declared(&mut inner, aliased.specifiers, aliased.dimensions, actual);
                Some(inner.found.into_iter().map_while(|argument| argument).collect())
            }
            Ok(Entity::Template(id) | Entity::OwnTemplate(id, _)) => {
                let classes = std::iter::successors(self.as_struct(ty), |&it| self.base_class(it));
                classes
                    .filter_map(|it| self.structs[it.index()].origin.as_ref())
                    .find(|it| it.0 == id)
                    .map(|it| it.1.to_vec())
            }
            _ => None,
        };
        found.unwrap_or_default()
    }

    fn deduce_argument(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: TemplateArgument<'a>,
        actual: Argument,
    ) {
        let (mut expr, mut dimensions) = match pattern {
            TemplateArgument::Type(ty) => {
                return self.deduce_declared(deduction, ty.specifiers, ty.dimensions, actual);
            }
            TemplateArgument::Expr(expr) => (expr, Vec::new()),
        };
        while let ast::ExprKind::Index(element, length) = expr.kind {
            dimensions.insert(0, Some(length));
            expr = element;
        }
        if let (ast::ExprKind::Path(path), Some(element)) =
            (expr.kind, self.deduce_dimensions(deduction, &dimensions, actual))
        {
            self.deduce_path(deduction, path, element);
        }
    }

    /// Returns what is left of `actual` inside the dimensions.
    fn deduce_dimensions(
        &mut self,
        deduction: &mut Deduction<'a>,
        dimensions: &[Option<&'a ast::Expr<'a>>],
        actual: Argument,
    ) -> Option<Argument> {
        dimensions.iter().try_fold(actual, |actual, written| {
            let Argument::Type(array) = actual else { return None };
            let Type::Array(element, length) = self.program.types[array.ty] else { return None };
            if let (Some(ast::Expr { kind: ast::ExprKind::Path(path), .. }), Some(length)) =
                (written, length)
            {
                let length = Argument::Value(self.scalar_type(Scalar::Uint), length.into());
                self.deduce_path(deduction, path, length);
            }
            Some(Argument::Type(QualifiedType { ty: element, ..array }))
        })
    }

    fn deduce_declared(
        &mut self,
        deduction: &mut Deduction<'a>,
        specifiers: &ast::Specifiers<'a>,
        dimensions: ast::Dimensions<'a>,
        actual: Argument,
    ) {
        if let (Some(path), Some(Argument::Type(mut element))) =
            (named_base(specifiers), self.deduce_dimensions(deduction, dimensions, actual))
        {
            element.is_const &= !specifiers.has(ast::Modifier::Const);
            self.deduce_path(deduction, path, Argument::Type(element));
        }
    }

    pub(super) fn deduce_call(
        &mut self,
        id: TemplateId,
        call: &Call,
    ) -> Result<FunctionId, Mismatch> {
        let types: Vec<_> = call.arguments.iter().map(|&it| self.type_of(it)).collect();
        self.deduce_function(id, call.explicit.as_deref().unwrap_or_default(), &types, None)
    }

    pub(super) fn deduce_function(
        &mut self,
        id: TemplateId,
        explicit: &[Argument],
        types: &[TypeId],
        result: Option<TypeId>,
    ) -> Result<FunctionId, Mismatch> {
        let pattern = self.templates[id].primary;
        let mut deduction = Deduction::new(pattern, explicit);
        for is_weak in [false, true] {
            deduction.is_weak = is_weak;
            for (parameter, &ty) in function_parameters(pattern).iter().zip(types) {
                let concrete = self.concrete(ty);
                if (concrete != ty) == is_weak {
                    self.deduce_declared(
                        &mut deduction,
                        parameter.specifiers,
                        parameter.declarator.dimensions,
                        Argument::Type(concrete.into()),
                    );
                }
            }
        }
        if let (Decl::Function(function), Some(result)) = (pattern.declaration, result) {
            self.deduce_declared(
                &mut deduction,
                function.specifiers,
                function.dimensions,
                Argument::Type(result.into()),
            );
        }
        if let Some((index, second)) = deduction.conflict
            && let Some(first) = deduction.found[index]
        {
            let (name, first, second) = (
                self.text(pattern.parameters[index].name.symbol),
                self.spell_argument(first),
                self.spell_argument(second),
            );
            return Err(Mismatch::Other(format!(
                "'{name}' would be both '{first}' and '{second}'"
            )));
        }
        self.tentatively(|sema| sema.function_instance(id, &deduction.found))
            .map_err(Mismatch::Other)
    }

    /// If the arguments written on `path` match `arguments`, the scope that binds the pattern's
    /// parameters.
    pub(super) fn match_pattern(
        &mut self,
        id: TemplateId,
        pattern: Pattern<'a>,
        path: &'a ast::Path<'a>,
        arguments: &[Argument],
    ) -> Option<ScopeId> {
        let (written, mut deduction) = (path.arguments?, Deduction::new(pattern, &[]));
        for (&written, &actual) in written.iter().zip(arguments) {
            self.deduce_argument(&mut deduction, written, actual);
        }
        let substituted = self.tentatively(|sema| {
            let (scope, _) = sema.bind_parameters(pattern, &deduction.found, &[], path.span)?;
            let given: Vec<_> = sema
                .in_scope(scope, |sema| sema.template_arguments(written))?
                .into_iter()
                .map(Some)
                .collect();
            Ok((scope, sema.bind_primary(id, &given, path.span)?.1))
        });
        let (scope, substituted) = substituted.ok()?;
        substituted.iter().zip(arguments).all(|(&a, &b)| self.same_argument(a, b)).then_some(scope)
    }

    /// The most specific pattern that fits `arguments`, with the scope that binds its parameters.
    pub(super) fn choose_pattern(
        &mut self,
        id: TemplateId,
        arguments: &[Argument],
        span: Span,
    ) -> Checked<(Pattern<'a>, ScopeId)> {
        let specializations = self.templates[id].specializations.clone();
        let matching = specializations
            .into_iter()
            .filter_map(|it| Some((it, self.match_pattern(id, it, it.path?, arguments)?)));
        if let Some(best) = matching.max_by_key(|&(pattern, _)| specificity(pattern)) {
            return Ok(best);
        }
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        Ok((self.templates[id].primary, self.bind_primary(id, &given, span)?.0))
    }
}
