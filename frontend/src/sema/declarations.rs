//! Declarations, sorted by kind; and the kinds that only introduce names.

use super::ast::{Decl, Modifier};
use super::*;
use crate::builtins::BuiltinType;

impl<'a> Sema<'a> {
    pub(super) fn namespace_members(&mut self, declarations: &'a [Decl<'a>]) {
        for declaration in declarations {
            // An error has been reported, and the next declaration stands by itself.
            let _ = self.declaration(declaration, &mut Vec::new());
            self.check_pending_bodies(false);
        }
    }

    /// In a function, `out` receives the statements that initialise variables.
    pub(super) fn declaration(
        &mut self,
        declaration: &'a Decl<'a>,
        out: &mut Block,
    ) -> Checked<()> {
        match *declaration {
            Decl::Empty => Ok(()),
            Decl::Error(position) => Err(self.report_syntax_errors(position)),
            Decl::Group(specifiers, declarators) => self.group(specifiers, declarators, out),
            Decl::Function(function) => self.function(function),
            Decl::Buffer(buffer) => self.buffer(buffer),
            Decl::Namespace(name, members) => self.namespace(name, members),
            Decl::Template(span, parameters, inner) => {
                self.nested(span, |sema| sema.template(span, parameters, inner))
            }
            Decl::Instantiation(inner) => self.explicit_instantiation(inner),
            Decl::Alias(name, attributes, ty) => {
                let ty = self.resolve_type(ty).inspect_err(|_| self.poison(name.symbol))?;
                self.declaration_attributes(
                    annotations::Site::Typedef,
                    attributes,
                    ty.ty,
                    &mut Annotations::default(),
                );
                self.declare_alias(name, ty)
            }
            Decl::Using(path) => self.using(path),
            Decl::UsingNamespace(path) => self.using_namespace(path),
            Decl::StaticAssert(span, arguments) => self.static_assert(span, arguments),
        }
    }

    fn group(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        declarators: &'a [ast::Declarator<'a>],
        out: &mut Block,
    ) -> Checked<()> {
        match self.special_base(specifiers) {
            Some(BuiltinType::Effect) => {
                return check_all(declarators, |it| self.effect_object(it.path.name));
            }
            Some(BuiltinType::Subobject(ty)) => {
                return check_all(declarators, |it| self.subobject(ty, it));
            }
            _ => {}
        }
        let base = (!self.is_auto(specifiers)).then(|| self.specified_type(specifiers)).transpose();
        if let (ast::BaseType::Record(ast::Record { path: None, .. }), [], Ok(Some(member))) =
            (specifiers.base, declarators, base)
            && let ScopeKind::Struct(id) = self.scopes[self.cx.scope].kind
            && self.cx.function.is_none()
        {
            self.anonymous_member(id, member.ty, specifiers.span);
        }
        base.map(drop).and(check_all(declarators, |declarator| {
            let result = base.and_then(|base| match base {
                Some(base) if specifiers.has(Modifier::Typedef) => {
                    self.typedef(specifiers, base, declarator)
                }
                _ => self.variable(specifiers, base, declarator, out),
            });
            result.inspect_err(|_| self.poison(declarator.path.name.symbol))
        }))
    }

    fn special_base(&mut self, specifiers: &ast::Specifiers) -> Option<BuiltinType> {
        let ast::BaseType::Named(path) = specifiers.base else { return None };
        if let Entity::Special(ty) = self.lookup(path.as_identifier()?, Wanted::Type)? {
            Some(ty)
        } else {
            None
        }
    }

    fn effect_object(&mut self, name: ast::Name) -> Checked<()> {
        self.warn(
            "effects-syntax",
            name.span,
            "effect object ignored: effect syntax is deprecated",
        );
        self.declare(name, Entity::Unusable("an effect object"))
    }

    fn typedef(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        base: QualifiedType,
        declarator: &'a ast::Declarator<'a>,
    ) -> Checked<()> {
        let name = declarator.path.name;
        self.annotations(annotations::Site::Typedef, specifiers, declarator.annotations, base);
        if let Some(initializer) = declarator.initializer {
            return self.fail(initializer.span, "a typedef cannot have an initializer");
        }
        if let (ast::BaseType::Record(ast::Record { path: None, .. }), Some(id)) =
            (specifiers.base, self.as_struct(base.ty))
        {
            self.program.types.structs[id].name = self.qualify(self.cx.scope, name.symbol);
            self.structs[id.index()].is_anonymous = false;
        }
        let ty = self.array_type(base, declarator.dimensions, name.span)?;
        self.declare_alias(name, ty)
    }

    fn declare_alias(&mut self, name: ast::Name, ty: QualifiedType) -> Checked<()> {
        match self.declared_here(name.symbol) {
            Some(Entity::Type(old)) if self.same_type(old.ty, ty.ty) => Ok(()),
            _ => self.declare(name, Entity::Type(ty)),
        }
    }

    fn require_namespace_scope(&mut self, span: Span, what: &str) -> Checked<()> {
        match self.scopes[self.cx.scope].kind {
            ScopeKind::Namespace | ScopeKind::Builtin => Ok(()),
            _ => {
                self.fail(span, format!("{what} can only be declared at global or namespace scope"))
            }
        }
    }

    fn namespace(&mut self, name: ast::Name, members: &'a [Decl<'a>]) -> Checked<()> {
        self.require_namespace_scope(name.span, "a namespace")?;
        let builtin =
            self.lookup_builtin(name.symbol, Wanted::Type).filter(|_| self.cx.scope == scope::ROOT);
        let scope = match self.declared_here(name.symbol).or(builtin) {
            _ if name.symbol == Symbol::EMPTY => self.cx.scope,
            Some(Entity::Namespace(scope)) => scope,
            _ => {
                let text = self.text(name.symbol).to_owned();
                let scope = self.new_scope(Some(self.cx.scope), ScopeKind::Namespace, &text);
                self.declare(name, Entity::Namespace(scope))?;
                scope
            }
        };
        let context = Context { buffer: self.cx.buffer, ..Context::new(scope, None) };
        self.within(context, |sema| sema.namespace_members(members));
        Ok(())
    }

    fn buffer(&mut self, buffer: &'a ast::Buffer<'a>) -> Checked<()> {
        self.require_namespace_scope(buffer.name.span, "a constant buffer")?;
        let annotations = self.buffer_annotations(buffer);
        let id = self.program.buffers.push(BufferBlock {
            name: buffer.name.symbol,
            span: buffer.name.span,
            is_texture_buffer: buffer.is_texture,
            position: self.program.globals.len() as u32,
            annotations,
        });
        let outer = self.cx.buffer.replace(id);
        self.namespace_members(buffer.members);
        self.cx.buffer = outer;
        Ok(())
    }

    fn using(&mut self, path: &'a ast::Path<'a>) -> Checked<()> {
        match self.resolve(path, Wanted::Anything)? {
            Entity::Functions(set) => check_all(self.overload_sets[set].clone(), |callee| {
                self.add_overload(path.name, callee)
            }),
            entity => {
                self.bind(path.name.symbol, entity);
                Ok(())
            }
        }
    }

    fn using_namespace(&mut self, path: &'a ast::Path<'a>) -> Checked<()> {
        let Entity::Namespace(namespace) = self.resolve(path, Wanted::Type)? else {
            return self
                .fail(path.span, format!("'{}' is not a namespace", self.text(path.name.symbol)));
        };
        if self.cx.function.is_some() {
            // The block puts its scope back when it ends.
            self.cx.scope = self.new_scope(Some(self.cx.scope), ScopeKind::Bindings, "");
        }
        self.scopes[self.cx.scope].imports.push(namespace);
        Ok(())
    }

    fn static_assert(&mut self, span: Span, arguments: &'a [&'a ast::Expr<'a>]) -> Checked<()> {
        let message = match *arguments {
            [_] => String::new(),
            [_, message] => format!(": {}", self.constant_string(message)?),
            _ => return self.fail(span, "static_assert takes a condition and an optional message"),
        };
        let condition = self.condition(arguments[0])?;
        match self.integer_value(condition) {
            None => {
                self.fail(arguments[0].span, "a static assertion's condition must be a constant")
            }
            Some(0) => self.fail(span, format!("static assertion failed{message}")),
            Some(_) => Ok(()),
        }
    }
}
