//! Variables of every storage class.

use super::annotations::Site;
use super::ast::Modifier;
use super::*;

#[derive(Clone, Copy, Default)]
pub(super) struct LocalInfo {
    pub is_const: bool,
    /// The initialiser of a `const` variable, if it is a constant.
    pub value: Option<ExprId>,
    pub modifiers: Modifiers,
    pub is_loop_variable: bool,
}

/// A declarator, with what its declaration says of it.
#[derive(Clone, Copy)]
struct Variable<'a> {
    specifiers: &'a ast::Specifiers<'a>,
    declarator: &'a ast::Declarator<'a>,
    ty: QualifiedType,
    /// The checked initialiser, if it was needed to find the type.
    early_value: Option<ExprId>,
}

impl<'a> Sema<'a> {
    /// Declares a variable or field. `base` is `None` for `auto`.
    pub(super) fn variable(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        base: Option<QualifiedType>,
        declarator: &'a ast::Declarator<'a>,
        out: &mut Block,
    ) -> Checked<()> {
        let name = declarator.path.name;
        if let Some(owner) = self.resolve_owner(declarator.path)? {
            return self.define_static_member(owner, declarator);
        }
        if let ast::BaseType::Decltype(expr) = specifiers.base
            && yields_reference(expr)
        {
            return self.fail(specifiers.span, "this 'decltype' is a reference, and HLSL has none");
        }
        let variable = self.variable_type(specifiers, base, declarator)?;
        let is_static = specifiers.has(Modifier::Static);
        if let ScopeKind::Struct(id) = self.scopes[self.cx.scope].kind
            && self.cx.function.is_none()
            && !is_static
        {
            return self.field(id, specifiers, variable.ty, declarator);
        }
        if name.symbol == Symbol::EMPTY {
            return self.fail(name.span, "expected a name");
        }
        if self.program.types[variable.ty.ty] == Type::String {
            return self.string_variable(declarator);
        }
        self.require_complete(variable.ty.ty, name.span, "a variable")?;
        if self.cx.function.is_some() && !is_static {
            return self.local(variable, out);
        }
        let id = self.global(variable)?;
        if self.program.globals[id].storage == Storage::StaticLocal {
            out.push(Stmt::InitializeStatic(id));
        }
        Ok(())
    }

    fn variable_type(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        base: Option<QualifiedType>,
        declarator: &'a ast::Declarator<'a>,
    ) -> Checked<Variable<'a>> {
        let span = declarator.path.span;
        let mut early_value = None;
        let mut ty = match (base, declarator.initializer) {
            (Some(base), _) => self.array_type(base, declarator.dimensions, span)?,
            (None, Some(initializer)) if declarator.dimensions.is_empty() => {
                let value = self.expression(initializer)?;
                let deduced = self.deduced_type(value)?;
                early_value = Some(self.convert(value, deduced)?);
                self.qualify_type(deduced.into(), specifiers)
            }
            _ => {
                return self.fail(span, "'auto' needs an initializer, and cannot declare an array");
            }
        };
        if let (Type::Array(_, None), Some(initializer)) =
            (self.program.types[ty.ty], declarator.initializer)
        {
            let value = self.initializer(initializer, ty.ty)?;
            (ty.ty, early_value) = (self.type_of(value), Some(value));
        }
        Ok(Variable { specifiers, declarator, ty, early_value })
    }

    /// The type that `auto` stands for.
    pub(super) fn deduced_type(&mut self, value: ExprId) -> Checked<TypeId> {
        if self.is_untyped_heap_access(value)
            || self.program.types[self.type_of(value)] == Type::String
        {
            return self.fail(self.span_of(value), "'auto' cannot deduce a type from this");
        }
        Ok(self.concrete(self.type_of(value)))
    }

    fn initial_value(&mut self, variable: Variable<'a>) -> Checked<Option<ExprId>> {
        let value = match (variable.early_value, variable.declarator.initializer) {
            (None, Some(initializer)) => Some(self.initializer(initializer, variable.ty.ty)?),
            (value, _) => value,
        };
        Ok(value.inspect(|&value| self.give_coherence(value, variable.ty.modifiers)))
    }

    fn string_variable(&mut self, declarator: &'a ast::Declarator<'a>) -> Checked<()> {
        let name = declarator.path.name;
        if self.cx.function.is_some() && !self.is_vulkan() {
            return self.fail(name.span, "a string can only be declared at global scope");
        }
        let entity = match declarator.initializer {
            Some(initializer) => {
                let ty = self.intern(Type::String);
                Entity::Constant(self.initializer(initializer, ty)?)
            }
            None if self.is_vulkan() => return self.fail(name.span, "a string needs a value"),
            None => Entity::Unusable("a string that was never initialized"),
        };
        self.declare(name, entity)
    }

    pub(super) fn new_local(
        &mut self,
        name: ast::Name,
        ty: QualifiedType,
        modifiers: Modifiers,
    ) -> LocalId {
        self.locals.push(LocalInfo { is_const: ty.is_const, modifiers, ..LocalInfo::default() });
        let is_precise = modifiers.contains(Modifiers::PRECISE);
        self.program.locals.push(Local {
            name: name.symbol,
            ty: ty.ty,
            span: name.span,
            is_precise,
            is_reassigned: false,
        })
    }

    fn local(&mut self, variable: Variable<'a>, out: &mut Block) -> Checked<()> {
        let Variable { specifiers, declarator, ty, .. } = variable;
        let name = declarator.path.name;
        if let Type::Array(_, None) = self.program.types[ty.ty] {
            return self.fail(name.span, "an array needs a length or an initializer");
        }
        let annotations = self.annotations(Site::Local, specifiers, declarator.annotations, ty);
        let id = self.new_local(name, ty, annotations.modifiers);
        self.declare_local(name, id)?;
        let value = self.initial_value(variable)?;
        if ty.is_const {
            self.locals[id.index()].value = value.filter(|&value| self.value_of(value).is_some());
        }
        out.push(Stmt::Declare(id, value));
        Ok(())
    }

    fn storage(&mut self, specifiers: &ast::Specifiers<'a>) -> Storage {
        if self.cx.function.is_some() {
            Storage::StaticLocal
        } else if specifiers.has(Modifier::GroupShared) {
            Storage::GroupShared
        } else if specifiers.has(Modifier::Static) || stage_globals::direction(specifiers).is_some()
        {
            Storage::Static
        } else if let Some(id) = self.specialization_id(specifiers.attributes) {
            Storage::SpecializationConstant(id)
        } else {
            Storage::Uniform(self.cx.buffer)
        }
    }

    fn global(&mut self, variable: Variable<'a>) -> Checked<GlobalId> {
        let Variable { specifiers, declarator, ty, .. } = variable;
        let (name, storage) = (declarator.path.name, self.storage(specifiers));
        let annotations =
            self.annotations(Site::Global(storage), specifiers, declarator.annotations, ty);
        self.check_storage(name, ty.ty, storage)?;
        self.check_portable_storage(name, ty.ty, storage);
        let is_set_outside = self.specialization_id(specifiers.attributes).is_some()
            || annotations.vulkan.as_ref().is_some_and(|it| it.input_attachment_index.is_some());
        if is_set_outside
            && !matches!(storage, Storage::Uniform(_) | Storage::SpecializationConstant(_))
        {
            return self.fail(
                name.span,
                "the application sets this variable, so it cannot be static or groupshared",
            );
        }
        if self.options.shader_model.0 >= 6
            && matches!(self.text(name.symbol), "ResourceDescriptorHeap" | "SamplerDescriptorHeap")
            && self.cx.scope == scope::ROOT
            && self.cx.function.is_none()
        {
            return Err(self.redefinition(name, None));
        }
        let qualified = self.qualify(self.cx.scope, name.symbol);
        let id = self.program.globals.push(Global {
            name: qualified,
            ty: ty.ty,
            span: name.span,
            storage,
            is_const: ty.is_const,
            initializer: None,
            annotations,
        });
        if let Some(direction) =
            stage_globals::direction(specifiers).filter(|_| storage != Storage::StaticLocal)
        {
            self.add_stage_global(id, direction, specifiers, declarator)?;
        }
        let visible = self.writable_copy(id).unwrap_or(id);
        self.declare(name, Entity::Global(visible))?;
        let value = self
            .initial_value(variable)
            .inspect_err(|_| self.bind(name.symbol, Entity::Invalid))?;
        let is_constant = value.is_some_and(|value| self.value_of(value).is_some());
        match storage {
            Storage::StaticLocal if is_constant || value.is_none() => {
                self.program.globals[id].storage = Storage::Static
            }
            Storage::SpecializationConstant(_) if !is_constant => {
                return self
                    .fail(name.span, "a specialization constant needs a constant default value");
            }
            Storage::Uniform(_) | Storage::GroupShared if value.is_some() => {
                self.warn(
                    "hlslc-ignored-initializer",
                    name.span,
                    "only a static global is initialized by the shader",
                );
                return Ok(id);
            }
            _ => {}
        }
        self.program.globals[id].initializer = value;
        self.connect_built_in(id).map(|()| id)
    }

    /// Fails if values of `ty` cannot live in `storage`.
    fn check_storage(&mut self, name: ast::Name, ty: TypeId, storage: Storage) -> Checked<()> {
        if let Type::Array(element, None) = self.program.types[ty]
            && !self.contains_object(element)
        {
            return self.fail(name.span, "only an array of resources can do without a length");
        }
        let is_transient = self.holds_transient_object(ty);
        if matches!(storage, Storage::Uniform(_)) {
            self.reject_long_vectors(ty, name.span, "a constant buffer")?;
        }
        if let Type::Array(element, _) = self.program.types[ty]
            && self
                .buffer_contents(self.program.types.innermost(element))
                .is_some_and(|it| self.contains_object(it))
        {
            return self.fail(name.span, "the buffers of an array cannot hold resources");
        }
        let place = match storage {
            Storage::SpecializationConstant(_)
                if self.component_scalar(self.program.types[ty]).is_none() =>
            {
                "a specialization constant"
            }
            Storage::Uniform(_) if is_transient => "a uniform",
            Storage::GroupShared if is_transient => "groupshared",
            _ => return Ok(()),
        };
        self.fail(name.span, format!("a variable of type '{}' cannot be {place}", self.spell(ty)))
    }

    /// `float S::x = 1;`
    fn define_static_member(
        &mut self,
        owner: ScopeId,
        declarator: &'a ast::Declarator<'a>,
    ) -> Checked<()> {
        let name = declarator.path.name;
        let id = match self.lookup_in(owner, name.symbol, Wanted::Anything) {
            Some(Entity::Global(id)) => id,
            Some(_) => {
                return self.fail(
                    name.span,
                    format!("'{}' is not a static member", self.text(name.symbol)),
                );
            }
            None => return Err(self.undeclared(name, Some(owner), Wanted::Anything)),
        };
        let Some(initializer) = declarator.initializer else { return Ok(()) };
        let Global { ty, initializer: None, .. } = self.program.globals[id] else {
            return Err(self.redefinition(name, Some(self.program.globals[id].span)));
        };
        let scope = self.reenter(owner);
        let value = self.in_scope(scope, |sema| sema.initializer(initializer, ty))?;
        self.program.globals[id].initializer = Some(value);
        Ok(())
    }

    /// The initialiser of a `static const` variable.
    pub(super) fn global_value(&self, id: GlobalId) -> Option<ExprId> {
        let global = &self.program.globals[id];
        global.initializer.filter(|_| global.is_const && global.storage == Storage::Static)
    }

    /// Under `-Gec`, HLSL 2016 lets a uniform be written. Its name then denotes a static copy.
    fn writable_copy(&mut self, id: GlobalId) -> Option<GlobalId> {
        let Global { name, ty, span, storage: Storage::Uniform(_), is_const: false, .. } =
            self.program.globals[id]
        else {
            return None;
        };
        if !self.options.backward_compatible
            || self.since(LanguageVersion::V2017)
            || self.contains_object(ty)
        {
            return None;
        }
        let initializer = Some(self.push(ExprKind::Global(id), ty, span));
        let annotations = Annotations::default();
        let copy = self.program.globals.push(Global {
            name,
            ty,
            span,
            storage: Storage::Static,
            is_const: false,
            initializer,
            annotations,
        });
        self.unwritten_copies.insert(copy, id);
        Some(copy)
    }

    /// Makes the uses of each copy that nothing writes read its uniform after all.
    pub(super) fn drop_unwritten_copies(&mut self) {
        if self.unwritten_copies.is_empty() {
            return;
        }
        for expr in self.program.exprs.values_mut() {
            if let ExprKind::Global(id) = &mut expr.kind {
                *id = self.unwritten_copies.get(id).copied().unwrap_or(*id);
            }
        }
        for &copy in self.unwritten_copies.keys() {
            self.program.globals[copy].initializer = None;
        }
    }

    /// Whether `ty` holds an object that only exists while a shader runs.
    fn holds_transient_object(&self, ty: TypeId) -> bool {
        self.contains_object(ty)
            && match self.program.types[self.program.types.innermost(ty)] {
                Type::Struct(id) => self.program.types.structs[id]
                    .fields
                    .iter()
                    .any(|it| self.holds_transient_object(it.ty)),
                Type::Object(Object::Resource(resource)) => {
                    resource.element.is_some_and(|it| self.holds_transient_object(it))
                }
                _ => true,
            }
    }

    /// Reports each `static const` member that is used but never given a value.
    pub(super) fn check_constant_members(&mut self) {
        let members = self.structs.iter().flat_map(|it| self.scopes[it.scope].entries.values());
        let globals =
            members.filter_map(|it| if let Entity::Global(id) = *it { Some(id) } else { None });
        let mut missing: Vec<_> = globals
            .filter(|&id| {
                self.program.globals[id].is_const && self.program.globals[id].initializer.is_none()
            })
            .collect();
        missing.retain(|&id| {
            self.program
                .exprs
                .values()
                .any(|it| matches!(it.kind, ExprKind::Global(used) if used == id))
        });
        missing.sort_unstable();
        for id in missing {
            let Global { name, span, .. } = self.program.globals[id];
            self.error(span, format!("'{}' is used but never given a value", self.text(name)));
        }
    }
}

fn yields_reference(expr: &ast::Expr) -> bool {
    use ast::UnaryOp::{PreDecrement, PreIncrement};
    matches!(
        expr.kind,
        ast::ExprKind::Assign(..) | ast::ExprKind::Unary(PreIncrement | PreDecrement, _)
    )
}
