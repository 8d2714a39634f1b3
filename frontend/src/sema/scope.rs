//! Scopes, and the lookup of names in them.

use super::*;
use crate::builtins::{BuiltinTemplate, BuiltinType};

pub(super) type ScopeId = Id<Scope>;

/// Holds the built-in names that have been used. Being outside the root lets a program hide them.
const BUILTINS: ScopeId = Id::new(0);
pub(super) const ROOT: ScopeId = Id::new(1);

pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    /// What qualifies the names in it: `outer::Inner::`.
    pub prefix: Rc<str>,
    pub entries: FxHashMap<Symbol, Entity>,
    /// Structs and enums that share their name with a variable or function.
    hidden_types: Vec<(Symbol, Entity)>,
    /// Scopes whose names show through: base classes and `using namespace`.
    pub imports: Vec<ScopeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Namespace,
    /// A namespace that the built-in tables add to.
    Builtin,
    Struct(StructId),
    Enum,
    /// The arguments of a template.
    Bindings,
}

#[derive(Clone, Copy)]
pub(super) enum Entity {
    Local(LocalId),
    Global(GlobalId),
    /// An enumerator, a template's value parameter or a string.
    Constant(ExprId),
    Field(StructId, u32),
    Functions(Id<Vec<Callee>>),
    /// A built-in function, by its qualified name.
    Intrinsic(Symbol),
    Type(QualifiedType),
    /// A class, alias or variable template.
    Template(TemplateId),
    /// Inside an instance, the template's name: the instance, unless arguments follow.
    OwnTemplate(TemplateId, TypeId),
    BuiltinTemplate(BuiltinTemplate),
    /// A built-in type that needs words each time that it is named.
    Special(BuiltinType),
    Namespace(ScopeId),
    /// `ResourceDescriptorHeap`, or if true `SamplerDescriptorHeap`.
    Heap(bool),
    /// Something that was declared but has no value in a shader.
    Unusable(&'static str),
    /// Something whose declaration failed.
    Invalid,
}

impl Entity {
    pub fn is_type_or_scope(self) -> bool {
        use Entity::*;
        matches!(
            self,
            Type(_)
                | Template(_)
                | OwnTemplate(..)
                | BuiltinTemplate(_)
                | Special(_)
                | Namespace(_)
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    /// Passes over variables and functions, so that `Light Light;` does not end the use of the type.
    Type,
}

impl Wanted {
    fn accepts(self, entity: Entity) -> bool {
        self == Wanted::Anything || entity.is_type_or_scope() || matches!(entity, Entity::Invalid)
    }
}

impl<'a> Sema<'a> {
    pub(super) fn create_root_scopes(&mut self) {
        self.new_scope(None, ScopeKind::Builtin, "");
        self.new_scope(Some(BUILTINS), ScopeKind::Namespace, "");
        for namespace in ["dx", "std", "vk"] {
            if let Some(name) = self.names.get(namespace)
                && (namespace != "vk" || self.is_vulkan())
            {
                let scope = self.new_scope(Some(ROOT), ScopeKind::Builtin, namespace);
                self.scopes[BUILTINS].entries.insert(name, Entity::Namespace(scope));
            }
        }
    }

    pub(super) fn new_scope(
        &mut self,
        parent: Option<ScopeId>,
        kind: ScopeKind,
        name: &str,
    ) -> ScopeId {
        let outer = parent.map(|parent| self.scopes[parent].prefix.clone()).unwrap_or_default();
        let prefix = if name.is_empty() { outer } else { format!("{outer}{name}::").into() };
        let (entries, hidden_types, imports) = Default::default();
        self.scopes.push(Scope { parent, kind, prefix, entries, hidden_types, imports })
    }

    /// A scope that encloses what is declared here and now, but may be checked later: the current
    /// one, or in a block, a copy of all but its local variables.
    pub(super) fn capture_scope(&mut self) -> ScopeId {
        if self.cx.block_names.is_empty() {
            return self.cx.scope;
        }
        let scope = self.new_scope(Some(self.cx.scope), ScopeKind::Namespace, "");
        for &(name, mut entity) in &self.cx.block_names {
            if let Entity::Local(local) = entity {
                let outside = Entity::Unusable("a local variable of the enclosing function");
                entity = self.locals[local.index()].value.map_or(outside, Entity::Constant);
            }
            self.scopes[scope].entries.insert(name, entity);
        }
        scope
    }

    /// The scope that declarations go into.
    pub(super) fn declaring_scope(&self) -> ScopeId {
        self.enclosing_scopes()
            .find(|&it| self.scopes[it].kind != ScopeKind::Bindings)
            .unwrap_or(ROOT)
    }

    pub(super) fn enclosing_scopes(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.cx.scope), |&scope| self.scopes[scope].parent)
    }

    pub(super) fn qualify(&mut self, scope: ScopeId, name: Symbol) -> Symbol {
        match &*self.scopes[scope].prefix {
            "" => name,
            prefix => {
                let text = format!("{prefix}{}", self.text(name));
                self.names.intern(&text)
            }
        }
    }

    /// What `name` already means in the innermost block or scope.
    pub(super) fn declared_here(&self, name: Symbol) -> Option<Entity> {
        if self.cx.function.is_some() {
            let block = if self.is_block_name(name) {
                &self.cx.block_names[self.cx.block_start..]
            } else {
                &[]
            };
            return block.iter().rfind(|entry| entry.0 == name).map(|entry| entry.1);
        }
        self.scopes[self.declaring_scope()].entries.get(&name).copied()
    }

    /// Gives `name` a meaning, replacing any that it has here.
    pub(super) fn bind(&mut self, name: Symbol, entity: Entity) {
        if name == Symbol::EMPTY {
            return;
        }
        if self.cx.function.is_some() {
            return self.push_block_name(name, entity);
        }
        let scope = self.declaring_scope();
        let scope = &mut self.scopes[scope];
        let old = scope.entries.insert(name, entity);
        if let Some(old) = old.filter(|old| old.is_type_or_scope() && !entity.is_type_or_scope()) {
            scope.hidden_types.push((name, old));
        }
    }

    pub(super) fn push_block_name(&mut self, name: Symbol, entity: Entity) {
        if name.index() >= self.block_symbols.len() {
            self.block_symbols.resize(name.index() + 1, false);
        }
        self.block_symbols[name.index()] = true;
        self.cx.block_names.push((name, entity));
    }

    fn is_block_name(&self, name: Symbol) -> bool {
        self.block_symbols.get(name.index()) == Some(&true)
    }

    /// Gives `name` its first meaning here.
    pub(super) fn declare(&mut self, name: ast::Name, entity: Entity) -> Checked<()> {
        match self.declared_here(name.symbol) {
            None | Some(Entity::Invalid) => {}
            Some(Entity::Type(old))
                if !entity.is_type_or_scope()
                    && matches!(self.program.types[old.ty], Type::Struct(_) | Type::Enum(_)) => {}
            Some(old) => return Err(self.redefinition(name, self.declaration_span(old))),
        }
        self.bind(name.symbol, entity);
        Ok(())
    }

    /// Binds the name of a declaration that failed, unless it has a meaning here.
    pub(super) fn poison(&mut self, name: Symbol) {
        match self.declared_here(name) {
            None => self.bind(name, Entity::Invalid),
            Some(Entity::Functions(set)) => self.overload_sets[set].push(Callee::Invalid),
            Some(_) => {}
        }
    }

    pub(super) fn redefinition(&mut self, name: ast::Name, previous: Option<Span>) -> Reported {
        let mut error =
            Diagnostic::error(name.span, format!("redefinition of '{}'", self.text(name.symbol)));
        error.notes.extend(previous.map(|span| (span, "the previous definition is here".into())));
        self.report(error)
    }

    pub(super) fn declaration_span(&self, entity: Entity) -> Option<Span> {
        let span = match entity {
            Entity::Local(id) => self.program.locals[id].span,
            Entity::Global(id) => self.program.globals[id].span,
            Entity::Constant(id) => self.span_of(id),
            Entity::Field(id, index) => self.program.types.structs[id].fields[index as usize].span,
            Entity::Functions(set) => self.callee_span(*self.overload_sets[set].first()?),
            Entity::Template(id) => self.templates[id].name.span,
            Entity::Type(ty) => self.program.types.structs[self.as_struct(ty.ty)?].span,
            _ => return None,
        };
        (span != Span::NONE).then_some(span)
    }

    /// Looks for an unqualified name.
    pub(super) fn lookup(&mut self, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let mut in_blocks =
            if self.is_block_name(name) { &self.cx.block_names[..] } else { &[] }.iter().rev();
        if let Some(&(_, entity)) = in_blocks.find(|it| it.0 == name && wanted.accepts(it.1)) {
            return Some(entity);
        }
        let mut next = Some(self.cx.scope);
        while let Some(scope) = next {
            if let Some(entity) = self.lookup_in(scope, name, wanted) {
                return Some(entity);
            }
            next = self.scopes[scope].parent;
        }
        None
    }

    /// Looks for a member of `scope`, or of one that it imports.
    pub(super) fn lookup_in(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        let mut found = self.own_entry(scope, name, wanted);
        let merges = !matches!(self.scopes[scope].kind, ScopeKind::Struct(_));
        if self.scopes[scope].imports.is_empty() {
            return found;
        }
        let (mut reached, mut next) = (vec![scope], 0);
        while let Some(&current) = reached.get(next) {
            next += 1;
            for &import in &self.scopes[current].imports {
                if !reached.contains(&import) {
                    reached.push(import);
                }
            }
        }
        for &import in &reached[1..] {
            found = match (found, self.own_entry(import, name, wanted)) {
                (Some(Entity::Functions(a)), Some(Entity::Functions(b))) if merges => {
                    let both = [&self.overload_sets[a][..], &self.overload_sets[b]].concat();
                    Some(Entity::Functions(self.overload_sets.push(both)))
                }
                (earlier, later) => earlier.or(later),
            };
        }
        found
    }

    fn own_entry(&mut self, id: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let scope = &self.scopes[id];
        match scope.entries.get(&name) {
            Some(&entity) if wanted.accepts(entity) => Some(entity),
            Some(_) => scope.hidden_types.iter().find(|it| it.0 == name).map(|it| it.1),
            None if scope.kind == ScopeKind::Builtin => {
                let qualified = self.qualify(id, name);
                let entity = self.builtin_entity(qualified)?;
                self.scopes[id].entries.insert(name, entity);
                wanted.accepts(entity).then_some(entity)
            }
            None => None,
        }
    }

    fn builtin_entity(&mut self, name: Symbol) -> Option<Entity> {
        let text = self.text(name);
        if let Some(builtin) = builtins::type_named(text) {
            return Some(self.builtin_type(builtin));
        }
        if let Some(value) = builtins::constant(text) {
            return Some(Entity::Constant(self.integer(Scalar::Uint, value.into(), Span::NONE)));
        }
        if matches!(text, "ResourceDescriptorHeap" | "SamplerDescriptorHeap") {
            return Some(Entity::Heap(text.starts_with('S')));
        }
        let is_function =
            vulkan::is_function(text) || !self.builtin_overloads(None, name).is_empty();
        is_function.then_some(Entity::Intrinsic(name))
    }

    pub(super) fn lookup_builtin(&mut self, name: Symbol, wanted: Wanted) -> Option<Entity> {
        self.own_entry(BUILTINS, name, wanted)
    }

    /// Finds what the last name of `path` denotes, leaving its template arguments unapplied.
    pub(super) fn resolve(&mut self, path: &'a ast::Path<'a>, wanted: Wanted) -> Checked<Entity> {
        let (name, scope) = (path.name.symbol, self.resolve_owner(path)?);
        let found = match scope {
            None => self.lookup(name, wanted),
            Some(scope) if scope == ROOT => {
                self.lookup_in(ROOT, name, wanted).or_else(|| self.lookup_builtin(name, wanted))
            }
            Some(scope) => self.lookup_in(scope, name, wanted),
        };
        match found {
            Some(Entity::Invalid) => Err(Reported),
            Some(entity) => Ok(entity),
            None => Err(self.undeclared(path.name, scope, wanted)),
        }
    }

    pub(super) fn resolve_scope(&mut self, path: &'a ast::Path<'a>) -> Checked<ScopeId> {
        let entity = self.nested(path.span, |sema| sema.resolve(path, Wanted::Type))?;
        if let Entity::Namespace(scope) = entity {
            return Ok(scope);
        }
        let ty = self.entity_type(entity, path)?.ty;
        match self.program.types[ty] {
            Type::Struct(id) => {
                self.instantiate_if_defined(id, path.span)?;
                Ok(self.structs[id.index()].scope)
            }
            Type::Object(Object::HitObject) => {
                Ok(self.new_scope(None, ScopeKind::Builtin, "dx::HitObject"))
            }
            Type::Enum(id) => Ok(self.enums[id.index()].scope),
            _ => self.fail(
                path.span,
                format!("'{}' is not a struct, enum or namespace", self.spell(ty)),
            ),
        }
    }

    /// The scope that a path's qualifier names, if it has one.
    pub(super) fn resolve_owner(&mut self, path: &'a ast::Path<'a>) -> Checked<Option<ScopeId>> {
        match path.qualifier {
            ast::Qualifier::None => Ok(None),
            ast::Qualifier::Root => Ok(Some(ROOT)),
            ast::Qualifier::Scope(outer) => self.resolve_scope(outer).map(Some),
        }
    }

    /// The scope in which to check the definition of a member of `owner` that is written outside it.
    pub(super) fn reenter(&mut self, owner: ScopeId) -> ScopeId {
        let is_bindings = |scope: &ScopeId| self.scopes[*scope].kind == ScopeKind::Bindings;
        let bindings: Vec<_> = self.enclosing_scopes().take_while(is_bindings).collect();
        if bindings.is_empty() {
            return owner;
        }
        let scope = self.new_scope(Some(owner), ScopeKind::Bindings, "");
        self.scopes[scope].imports = bindings;
        scope
    }
}
