//! Calls of functions, methods and overloaded operators.

use super::overload::{Call, Choice};
use super::*;

impl<'a> Sema<'a> {
    pub(super) fn call(
        &mut self,
        mut callee: &'a ast::Expr<'a>,
        arguments: &'a [&'a ast::Expr<'a>],
        span: Span,
    ) -> Checked<ExprId> {
        while let ast::ExprKind::Paren(inner) = callee.kind {
            callee = inner;
        }
        match callee.kind {
            ast::ExprKind::Path(path) => {
                let arguments = self.expressions(arguments);
                self.named_call(path, arguments, span)
            }
            ast::ExprKind::Member(object, member) => {
                let (object, arguments) = (self.expression(object), self.expressions(arguments));
                self.method_call(object?, member, arguments?, span)
            }
            _ => {
                let (value, arguments) = (self.expression(callee), self.expressions(arguments));
                self.value_call(value?, &arguments?, span)
            }
        }
    }

    fn named_call(
        &mut self,
        path: &'a ast::Path<'a>,
        arguments: Checked<Arguments>,
        span: Span,
    ) -> Checked<ExprId> {
        let name = path.name.symbol;
        let is_unqualified = matches!(path.qualifier, ast::Qualifier::None);
        let mut callees = match &arguments {
            Ok(arguments) if is_unqualified => self.associated_functions(name, arguments),
            _ => Vec::new(),
        };
        let intrinsic = match callees.is_empty() || self.lookup(name, Wanted::Anything).is_some() {
            false => None,
            true => match self.resolve(path, Wanted::Anything)? {
                Entity::Intrinsic(qualified) => Some(qualified),
                Entity::Functions(set) => {
                    callees.extend(&self.overload_sets[set]);
                    let is_global = !matches!(path.qualifier, ast::Qualifier::Scope(_))
                        && !callees.iter().any(|&it| self.is_member(it));
                    is_global.then(|| self.visible_intrinsic(name)).flatten()
                }
                entity if entity.is_type_or_scope() => {
                    let ty = self.entity_type(entity, path)?;
                    return self.constructor(ty, arguments?, span);
                }
                entity => {
                    let value = self.entity_value(entity, path)?;
                    return self.value_call(value, &arguments?, span);
                }
            },
        };
        let call = self.describe_call(path, None, arguments?, span)?;
        if let Some(name) = intrinsic.filter(|&name| vulkan::is_function(self.text(name))) {
            return self.vulkan_call(name, call);
        }
        let builtins = intrinsic.map(|name| self.builtin_overloads(None, name)).unwrap_or_default();
        self.complete_call(call, &callees, &builtins)
    }

    /// The functions named `name` in the namespaces of the arguments' types.
    fn associated_functions(&self, name: Symbol, arguments: &[ExprId]) -> Vec<Callee> {
        let mut callees = Vec::new();
        for &argument in arguments {
            let scope = match self.program.types[self.type_of(argument)] {
                Type::Struct(id) => self.structs[id.index()].scope,
                Type::Enum(id) => self.enums[id.index()].scope,
                _ => continue,
            };
            let mut outer = std::iter::successors(Some(scope), |&it| self.scopes[it].parent);
            let namespace = outer.find(|&it| {
                matches!(self.scopes[it].kind, ScopeKind::Namespace | ScopeKind::Builtin)
            });
            if let Some(&Entity::Functions(set)) = namespace
                .filter(|&it| it != scope::ROOT)
                .and_then(|it| self.scopes[it].entries.get(&name))
            {
                callees.extend(&self.overload_sets[set]);
            }
        }
        callees
    }

    fn describe_call(
        &mut self,
        path: &'a ast::Path<'a>,
        object: Option<ExprId>,
        arguments: Arguments,
        span: Span,
    ) -> Checked<Call> {
        let explicit =
            path.arguments.map(|written| self.template_arguments(written)).transpose()?;
        Ok(Call { name: path.name, explicit, object, arguments, span })
    }

    fn method_call(
        &mut self,
        object: ExprId,
        member: &'a ast::Path<'a>,
        arguments: Arguments,
        span: Span,
    ) -> Checked<ExprId> {
        let object = self.contents(object);
        let (ty, name) = (self.type_of(object), member.name);
        if let Some(id) = self.as_struct(ty) {
            let Entity::Functions(set) = self.find_member(id, member)? else {
                let value = self.member(object, member, span)?;
                return self.value_call(value, &arguments, span);
            };
            let call = self.describe_call(member, Some(object), arguments, span)?;
            return self.complete_call(call, &self.overload_sets[set].clone(), &[]);
        }
        if let Some(pointer) = self.as_pointer(ty)
            && self.text(name.symbol) == "Get"
            && arguments.is_empty()
        {
            return self.at_address(object, pointer, span);
        }
        let builtins = self.builtin_overloads(Some(ty), name.symbol);
        if builtins.is_empty() {
            let text = self.text(name.symbol);
            let hint = suggest::did_you_mean(
                text,
                self.as_object(ty).map(builtins::method_names).unwrap_or_default(),
            );
            return self.fail(
                name.span,
                format!("{} has no method named '{text}'{hint}", self.describe(object)),
            );
        }
        let call = self.describe_call(member, Some(object), arguments, span)?;
        self.complete_call(call, &[], &builtins)
    }

    fn value_call(&mut self, value: ExprId, arguments: &[ExprId], span: Span) -> Checked<ExprId> {
        self.overloaded_operator("()", value, arguments, span).unwrap_or_else(|| {
            self.fail(
                self.span_of(value),
                format!("a value of type {} cannot be called", self.describe(value)),
            )
        })
    }

    /// The call of a user's operator, if one is declared for these operands.
    pub(super) fn overloaded_operator(
        &mut self,
        operator: &str,
        first: ExprId,
        rest: &[ExprId],
        span: Span,
    ) -> Option<Checked<ExprId>> {
        let is_struct = |it: &ExprId| {
            self.as_struct(self.type_of(*it))
                .or(self.buffer_contents(self.type_of(*it)).and_then(|it| self.as_struct(it)))
                .is_some()
        };
        if !is_struct(&first) && !rest.iter().any(is_struct) {
            return None;
        }
        let name = ast::Name { symbol: self.names.get(&format!("operator{operator}"))?, span };
        let first = self.contents(first);
        let mut call =
            Call { name, explicit: None, object: Some(first), arguments: rest.into(), span };
        let scope = self.as_struct(self.type_of(first)).map(|id| self.structs[id.index()].scope);
        if let Some(Entity::Functions(set)) =
            scope.and_then(|scope| self.lookup_in(scope, name.symbol, Wanted::Anything))
        {
            return Some(self.complete_call(call, &self.overload_sets[set].clone(), &[]));
        }
        call.arguments.insert(0, call.object.take()?);
        let mut callees = self.associated_functions(name.symbol, &call.arguments);
        if let Some(Entity::Functions(set)) = self.lookup(name.symbol, Wanted::Anything) {
            callees.extend(&self.overload_sets[set]);
        }
        (!callees.is_empty()).then(|| self.complete_call(call, &callees, &[]))
    }

    fn complete_call(
        &mut self,
        call: Call,
        callees: &[Callee],
        builtins: &[builtins::Overload],
    ) -> Checked<ExprId> {
        match self.choose(&call, callees, builtins)? {
            Choice::Function(id) => self.function_call(id, call),
            Choice::Builtin(matched) => self.builtin_call(matched, call),
        }
    }

    fn function_call(&mut self, function: FunctionId, call: Call) -> Checked<ExprId> {
        let Call { mut arguments, span, .. } = call;
        let this = match self.program.functions[function].this.and_then(|ty| self.as_struct(ty)) {
            Some(owner) => {
                let object = call.object.map_or_else(|| self.this(span, "a method"), Ok)?;
                self.note_method_call(function, object);
                let object = self.upcast(object, owner, span)?;
                self.passed_places.insert(object);
                Some(object)
            }
            None => None,
        };
        for (index, argument) in arguments.iter_mut().enumerate() {
            let Parameter { local, direction, .. } =
                self.program.functions[function].parameters[index];
            *argument = self.pass(*argument, self.program.locals[local].ty, direction)?;
            let modifiers = self.locals[local.index()].modifiers;
            self.give_coherence(*argument, modifiers);
            if modifiers.contains(Modifiers::NO_INTERPOLATION)
                && self.functions[function.index()].reads_vertices
            {
                self.require_flat(*argument)?;
            }
        }
        arguments.extend(
            self.functions[function.index()].defaults[arguments.len()..].iter().flatten().copied(),
        );
        if let Some(instruction) = self.inline_call(function, &arguments, span)? {
            return Ok(instruction);
        }
        self.use_function(function, span)?;
        let result = self.program.functions[function].result;
        if !self.is_void(result) {
            self.require_complete(result, span, "the call's result")?;
        }
        let value = self.push(ExprKind::Call { function, this, arguments }, result, span);
        // The object of a static method is still evaluated.
        Ok(match call.object.filter(|&object| this.is_none() && self.root_of(object).is_none()) {
            Some(object) => self.push(ExprKind::Comma(object, value), result, span),
            None => value,
        })
    }

    pub(super) fn pass(
        &mut self,
        argument: ExprId,
        parameter: TypeId,
        direction: Direction,
    ) -> Checked<ExprId> {
        if direction == Direction::In {
            let is_unbounded = matches!(self.program.types[parameter], Type::Array(_, None));
            return if is_unbounded { Ok(argument) } else { self.convert(argument, parameter) };
        }
        // A resource is passed as it is, since what changes is the memory behind it.
        if !self.is_uniform_object(argument) {
            self.write_to(argument)?;
        }
        let place = match self.conversion(argument, parameter, false) {
            Some(convert::Conversion::ToBase(base)) => {
                self.upcast(argument, base, self.span_of(argument))?
            }
            _ => argument,
        };
        self.passed_places.insert(place);
        Ok(place)
    }

    pub(super) fn is_uniform_object(&self, value: ExprId) -> bool {
        matches!(self.writable_root(value), Err(places::Unwritable::Uniform(_)))
            && self.contains_object(self.type_of(value))
    }

    fn is_member(&self, callee: Callee) -> bool {
        let scope = match callee {
            Callee::Function(id) => self.functions[id.index()].scope,
            Callee::Template(id) => self.templates[id].primary.scope,
            Callee::Invalid => return false,
        };
        std::iter::successors(Some(scope), |&it| self.scopes[it].parent)
            .any(|it| matches!(self.scopes[it].kind, ScopeKind::Struct(_)))
    }

    /// The built-in function that an unqualified name reaches, whatever a program declares.
    fn visible_intrinsic(&mut self, name: Symbol) -> Option<Symbol> {
        let imports = self.enclosing_scopes().flat_map(|it| &self.scopes[it].imports);
        let imported: Vec<_> =
            imports.copied().filter(|&it| self.scopes[it].kind == ScopeKind::Builtin).collect();
        let qualified: Vec<_> =
            imported.into_iter().map(|scope| self.qualify(scope, name)).collect();
        [name].into_iter().chain(qualified).find(|&it| !self.builtin_overloads(None, it).is_empty())
    }

    /// On Vulkan a value of one vertex can only come from an input that is not interpolated.
    pub(super) fn require_flat(&mut self, value: ExprId) -> Checked<()> {
        if let Some(function) = self.cx.function {
            self.functions[function.index()].reads_vertices = true;
        }
        match !self.is_vulkan() || self.is_flat(value) {
            true => Ok(()),
            false => self.fail(
                self.span_of(value),
                "GetAttributeAtVertex needs a value that is 'nointerpolation'",
            ),
        }
    }

    fn is_flat(&self, value: ExprId) -> bool {
        let is_flat = |modifiers: Modifiers| modifiers.contains(Modifiers::NO_INTERPOLATION);
        self.program.types.scalar(self.type_of(value)).is_some_and(|it| !it.is_float())
            || match self.program.exprs[value].kind {
                ExprKind::Member(whole, index) => {
                    let fields = self
                        .as_struct(self.type_of(whole))
                        .map(|id| &self.program.types.structs[id].fields);
                    fields.is_some_and(|it| is_flat(it[index as usize].annotations.modifiers))
                        || self.is_flat(whole)
                }
                ExprKind::Index(whole, _)
                | ExprKind::Swizzle(whole, _)
                | ExprKind::Convert(whole) => self.is_flat(whole),
                _ => is_flat(self.declared_modifiers(value)),
            }
    }
}
