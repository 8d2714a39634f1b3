//! Structs and enums.

use super::annotations::Site;
use super::*;
use crate::builtins::BuiltinStruct;

/// How deep structs may nest in each other, which bounds every recursion over a type.
const MAX_STRUCT_DEPTH: u32 = 128;

/// How many fields a struct may have with those of the structs in it, which bounds their time.
const MAX_NESTED_FIELDS: u32 = 1 << 16;

pub(super) struct StructInfo {
    pub scope: ScopeId,
    pub state: State,
    pub is_anonymous: bool,
    pub is_interface: bool,
    /// `[raypayload]`.
    pub is_payload: bool,
    /// `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
    pub contains_object: bool,
    pub has_long_vectors: bool,
    /// Whether it or a struct in it has any.
    pub has_bit_fields: bool,
    pub components: u64,
    /// The natural size and alignment.
    pub layout: (u64, u64),
    depth: u32,
    nested_fields: u32,
    pub origin: Option<(TemplateId, Rc<[Argument]>)>,
    /// The integer that the last bit-field is in: its holder once one is named, its size and its
    /// bits in use.
    open_bits: Option<(Option<u32>, u32, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Declared,
    BeingDefined,
    Complete,
    /// A member failed, so what values of it are made of is unknown.
    Invalid,
}

pub(super) struct EnumInfo {
    pub scope: ScopeId,
    pub is_scoped: bool,
}

impl<'a> Sema<'a> {
    pub(super) fn new_struct(&mut self, name: &str, span: Span, parent: ScopeId) -> StructId {
        let qualified = self.names.intern(&format!("{}{name}", self.scopes[parent].prefix));
        let id =
            self.program.types.structs.push(Struct { name: qualified, span, fields: Vec::new() });
        let scope = self.new_scope(Some(parent), ScopeKind::Struct(id), name);
        self.structs.push(StructInfo {
            scope,
            state: State::Declared,
            is_anonymous: false,
            is_interface: false,
            is_payload: false,
            tracks_sharing: false,
            contains_object: false,
            has_long_vectors: false,
            has_bit_fields: false,
            components: 0,
            nested_fields: 0,
            layout: (0, 1),
            depth: 0,
            origin: None,
            open_bits: None,
        });
        id
    }

    pub(super) fn builtin_struct(&mut self, definition: &BuiltinStruct) -> TypeId {
        let id = self.new_struct(definition.name, Span::NONE, scope::ROOT);
        for &(name, scalar, shape) in definition.fields {
            let name = ast::Name { symbol: self.names.intern(name), span: Span::NONE };
            let ty = self.numeric_type(scalar, shape);
            let field = self.push_field(id, name, ty, None, Annotations::default());
            self.scopes[self.structs[id.index()].scope].entries.insert(name.symbol, field);
        }
        self.structs[id.index()].state = State::Complete;
        self.intern(Type::Struct(id))
    }

    pub(super) fn record(&mut self, record: &'a ast::Record<'a>) -> Checked<TypeId> {
        let id = self.struct_named(record)?;
        if record.members.is_some() {
            self.define_struct(id, record)?;
        }
        Ok(self.intern(Type::Struct(id)))
    }

    /// Finds or declares the struct that `record` is about.
    fn struct_named(&mut self, record: &'a ast::Record<'a>) -> Checked<StructId> {
        let Some(path) = record.path else {
            let parent = self.capture_scope();
            let id = self.new_struct("anon", record.span, parent);
            self.structs[id.index()].is_anonymous = true;
            return Ok(id);
        };
        let existing = match path.as_identifier() {
            Some(name) if record.members.is_some() => self.declared_here(name),
            Some(name) => self.lookup(name, Wanted::Type),
            None => Some(Entity::Type(self.named_type(path)?)),
        };
        if let Some(Entity::Type(QualifiedType { ty, .. }) | Entity::OwnTemplate(_, ty)) = existing
            && let Some(id) = self.as_struct(ty)
        {
            if record.members.is_some() && self.structs[id.index()].state != State::Declared {
                return Err(self.redefinition(path.name, Some(self.program.types.structs[id].span)));
            }
            return Ok(id);
        }
        let (text, parent) = (self.text(path.name.symbol).to_owned(), self.capture_scope());
        let id = self.new_struct(&text, path.span, parent);
        let ty = Entity::Type(self.intern(Type::Struct(id)).into());
        self.scopes[self.structs[id.index()].scope].entries.insert(path.name.symbol, ty);
        self.declare(path.name, ty)?;
        Ok(id)
    }

    pub(super) fn define_struct(
        &mut self,
        id: StructId,
        record: &'a ast::Record<'a>,
    ) -> Checked<()> {
        let info = &mut self.structs[id.index()];
        info.state = State::BeingDefined;
        info.is_interface = record.keyword == ast::RecordKeyword::Interface;
        let scope = info.scope;
        self.program.types.structs[id].span = record.path.map_or(record.span, |path| path.span);
        self.struct_attributes(id, record.attributes);
        let result = self.in_scope(scope, |sema| {
            let bases: Checked<()> = check_all(record.bases, |base| sema.base(id, base));
            let members = check_all(record.members.unwrap_or_default(), |member| {
                let result = sema.declaration(member, &mut Vec::new());
                if matches!(member, ast::Decl::Group(..) | ast::Decl::Error(_)) {
                    result
                } else {
                    Ok(())
                }
            });
            bases.and(members)
        });
        let info = &mut self.structs[id.index()];
        info.layout.0 = info.layout.0.next_multiple_of(info.layout.1);
        info.state = if result.is_ok() { State::Complete } else { State::Invalid };
        result
    }

    fn base(&mut self, id: StructId, path: &'a ast::Path<'a>) -> Checked<()> {
        let ty = self.named_type(path)?.ty;
        let Some(base) = self.as_struct(ty) else {
            return self.fail(path.span, format!("cannot inherit from '{}'", self.spell(ty)));
        };
        self.require_storable(ty, path.span, "a base class")?;
        let (scope, base_scope) =
            (self.structs[id.index()].scope, self.structs[base.index()].scope);
        if self.structs[id.index()].is_interface {
            return self.fail(path.span, "an interface cannot inherit");
        }
        if self.structs[base.index()].is_interface {
            self.scopes[scope].imports.push(base_scope);
            return Ok(());
        }
        if self.base_class(id).is_some() {
            return self
                .fail(path.span, "a struct can have only one base that is not an interface");
        }
        self.scopes[scope].imports.insert(0, base_scope);
        let name = ast::Name { symbol: Symbol::EMPTY, span: path.span };
        self.push_field(id, name, ty, None, Annotations::default());
        self.program.types.structs[id].fields[0].is_base = true;
        Ok(())
    }

    fn require_storable(&mut self, ty: TypeId, span: Span, what: &str) -> Checked<()> {
        self.require_complete(ty, span, what)?;
        if self.struct_depth(ty) >= MAX_STRUCT_DEPTH {
            return self.fail(
                span,
                format!("structs nest more than {MAX_STRUCT_DEPTH} deep, which is the limit"),
            );
        }
        match self.program.types[ty] {
            Type::String => self.fail(span, format!("{what} cannot be a string")),
            Type::Array(element, None) if !self.contains_object(element) => {
                self.fail(span, format!("{what} cannot be an array of unknown length"))
            }
            _ => Ok(()),
        }
    }

    fn struct_depth(&self, ty: TypeId) -> u32 {
        self.as_struct(self.program.types.innermost(ty))
            .map_or(0, |id| self.structs[id.index()].depth + 1)
    }

    fn nested_fields(&self, ty: TypeId) -> u32 {
        self.as_struct(self.program.types.innermost(ty))
            .map_or(0, |id| self.structs[id.index()].nested_fields)
    }

    pub(super) fn field(
        &mut self,
        id: StructId,
        specifiers: &'a ast::Specifiers<'a>,
        ty: QualifiedType,
        declarator: &'a ast::Declarator<'a>,
    ) -> Checked<()> {
        let name = declarator.path.name;
        self.require_storable(ty.ty, name.span, "a field")?;
        if self.structs[id.index()].is_interface {
            return self.fail(name.span, "an interface cannot have fields");
        }
        if let Some(initializer) = declarator.initializer {
            self.error(initializer.span, "a field cannot have a default value");
        }
        if self.structs[id.index()].components.saturating_add(self.component_count(ty.ty))
            > types::MAX_COMPONENTS
        {
            let limit = types::MAX_COMPONENTS;
            return self.fail(
                name.span,
                format!("with this field the struct passes the limit of {limit} scalars"),
            );
        }
        if self.structs[id.index()].nested_fields + self.nested_fields(ty.ty) >= MAX_NESTED_FIELDS {
            let message = format!(
                "with this field the struct passes the limit of {MAX_NESTED_FIELDS} fields, counting those of the structs in it"
            );
            return self.fail(name.span, message);
        }
        let width = declarator.annotations.iter().find(|it| self.is_bit_width(it));
        let written = if width.is_some() { &[] } else { declarator.annotations };
        let annotations = self.annotations(Site::Field, specifiers, written, ty);
        let mut bits = None;
        if let Some(width) = width {
            if declarator.annotations.len() > 1 {
                return self
                    .fail(width.span, "a bit-field cannot have a semantic or other annotation");
            }
            bits = self.bit_field(id, name, ty.ty, width)?;
            if bits.is_none() {
                return Ok(());
            }
        }
        if self.structs[id.index()].is_payload && annotations.payload_access.is_none() {
            self.require_payload_access(name, ty.ty);
        }
        let field = self.push_field(id, name, ty.ty, bits, annotations);
        self.declare(name, field)
    }

    fn require_payload_access(&mut self, name: ast::Name, ty: TypeId) {
        let is_payload = self.as_struct(ty).is_some_and(|id| self.structs[id.index()].is_payload);
        if self.has_payload_qualifiers() && !is_payload {
            self.error(
                name.span,
                format!(
                    "payload field '{}' needs read() and write() qualifiers",
                    self.text(name.symbol)
                ),
            );
        }
    }

    pub(super) fn has_payload_qualifiers(&self) -> bool {
        self.options.has_payload_qualifiers() && !self.is_vulkan()
    }

    /// Tells `uint a : WIDTH` from `uint a : SEMANTIC`.
    fn is_bit_width(&mut self, annotation: &ast::Expr) -> bool {
        match annotation.kind {
            ast::ExprKind::Path(path) => path.as_identifier().is_none_or(|name| {
                let value = match self.lookup(name, Wanted::Anything) {
                    Some(Entity::Constant(value)) => Some(value),
                    Some(Entity::Global(id)) => self.global_value(id),
                    _ => None,
                };
                self.since(LanguageVersion::V2021)
                    && value.is_some_and(|it| self.integer_value(it).is_some())
            }),
            ast::ExprKind::Call(..) => false,
            _ => true,
        }
    }

    /// Places a bit-field. An unnamed one only takes up room.
    fn bit_field(
        &mut self,
        id: StructId,
        name: ast::Name,
        ty: TypeId,
        width: &'a ast::Expr<'a>,
    ) -> Checked<Option<BitField>> {
        if !self.since(LanguageVersion::V2021) {
            return self.fail(width.span, "bit-fields need HLSL 2021 or later (-HV 2021)");
        }
        let Some(scalar) =
            self.component_scalar(self.program.types[ty]).filter(|it| !it.is_float())
        else {
            return self.fail(
                name.span,
                format!("a bit-field must be an integer, not '{}'", self.spell(ty)),
            );
        };
        let (is_named, size) = (name.symbol != Symbol::EMPTY, scalar.size() * 8);
        let width = self.constant_in(width, u32::from(is_named)..=size, "a bit-field's width")?;
        let next_field = self.program.types.structs[id].fields.len() as u32;
        let open_bits = &mut self.structs[id.index()].open_bits;
        let shared =
            open_bits.filter(|&(_, open_size, used)| open_size == size && used + width <= size);
        let (holder, _, shift) = shared.unwrap_or((None, size, 0));
        let holder = holder.or(is_named.then_some(next_field));
        *open_bits = (width > 0).then_some((holder, size, shift + width));
        Ok(holder.filter(|_| is_named).map(|holder| BitField {
            holder,
            shift: shift as u8,
            width: width as u8,
        }))
    }

    fn push_field(
        &mut self,
        id: StructId,
        name: ast::Name,
        ty: TypeId,
        bits: Option<BitField>,
        annotations: Annotations,
    ) -> Entity {
        let (components, contains_object) = (self.component_count(ty), self.contains_object(ty));
        let ((size, alignment), depth) = (self.natural_layout(ty), self.struct_depth(ty));
        let (has_long_vectors, nested_fields) = (self.has_long_vectors(ty), self.nested_fields(ty));
        let has_bit_fields = bits.is_some() || self.has_bit_fields(ty);
        let fields = &mut self.program.types.structs[id].fields;
        let (index, info) = (fields.len() as u32, &mut self.structs[id.index()]);
        fields.push(Field {
            name: name.symbol,
            ty,
            span: name.span,
            is_base: false,
            bits,
            annotations,
        });
        info.components += components;
        info.nested_fields += 1 + nested_fields;
        info.contains_object |= contains_object;
        info.has_bit_fields |= has_bit_fields;
        info.has_long_vectors |= has_long_vectors;
        info.depth = info.depth.max(depth);
        if bits.is_none_or(|bits| bits.holder == index) {
            info.layout =
                (info.layout.0.next_multiple_of(alignment) + size, info.layout.1.max(alignment));
        }
        if bits.is_none() {
            info.open_bits = None;
        }
        Entity::Field(id, index)
    }

    pub(super) fn enumeration(&mut self, definition: &'a ast::Enum<'a>) -> Checked<TypeId> {
        let (Some(enumerators), path) = (definition.enumerators, definition.path) else {
            return Ok(self.named_type(definition.path.ok_or(Reported)?)?.ty);
        };
        let underlying = definition
            .underlying
            .and_then(|it| self.underlying_type(it).ok())
            .unwrap_or(Scalar::Int);
        let text = path.map_or("anon", |path| self.text(path.name.symbol)).to_owned();
        let scope = self.new_scope(Some(self.cx.scope), ScopeKind::Enum, &text);
        let name = self.names.intern(self.scopes[scope].prefix.trim_end_matches("::"));
        let is_shown_unsigned = definition.underlying.is_none() && !definition.scoped;
        let id = self.program.types.enums.push(Enum { name, underlying, is_shown_unsigned });
        // Until the closing brace, the enumerators of even a scoped enum are plain numbers.
        self.enums.push(EnumInfo { scope, is_scoped: false });
        let ty = self.intern(Type::Enum(id));
        if let Some(path) = path {
            self.declare(path.name, Entity::Type(ty.into()))?;
        }
        let (outer, mut next) = (self.cx.block_names.len(), 0i64);
        for &(name, written) in enumerators {
            let value = written
                .and_then(|it| self.constant_integer(it, "an enumerator's value").ok())
                .unwrap_or(next);
            next = value.wrapping_add(1);
            self.program.types.enums[id].is_shown_unsigned &= value >= 0;
            let number = Number::Int(numeric::wrap(value, underlying));
            let entity = Entity::Constant(self.constant([number].into(), ty, name.span));
            if let Some(old) = self.scopes[scope].entries.insert(name.symbol, entity) {
                self.redefinition(name, self.declaration_span(old));
            } else if definition.scoped {
                self.push_block_name(name.symbol, entity);
            } else {
                let _ = self.declare(name, entity);
            }
        }
        if definition.scoped {
            self.cx.block_names.truncate(outer);
            self.enums[id.index()].is_scoped = true;
        }
        Ok(ty)
    }

    fn underlying_type(&mut self, specifiers: &'a ast::Specifiers<'a>) -> Checked<Scalar> {
        let ty = self.specified_type(specifiers)?.ty;
        match self.program.types[ty] {
            Type::Scalar(scalar) if !scalar.is_float() => Ok(scalar),
            _ => self.fail(
                specifiers.span,
                format!("an enum's underlying type must be an integer, not '{}'", self.spell(ty)),
            ),
        }
    }

    /// `struct { ... };` inside a struct: a field whose own fields are named as the outer struct's.
    pub(super) fn anonymous_member(&mut self, id: StructId, ty: TypeId, span: Span) {
        self.push_field(
            id,
            ast::Name { symbol: Symbol::EMPTY, span },
            ty,
            None,
            Annotations::default(),
        );
        let inner = self.as_struct(ty).map(|inner| self.structs[inner.index()].scope);
        self.scopes[self.structs[id.index()].scope].imports.extend(inner);
    }

    /// `std::is_same<A, B>`
    pub(super) fn sameness_trait(
        &mut self,
        arguments: &[ast::TemplateArgument<'a>],
        span: Span,
    ) -> Checked<TypeId> {
        let (a, b) = (self.type_argument(arguments[0])?, self.type_argument(arguments[1])?);
        let id = self.new_struct("std::is_same", span, scope::ROOT);
        let value =
            Entity::Constant(self.integer(Scalar::Bool, self.same_type(a.ty, b.ty).into(), span));
        self.scopes[self.structs[id.index()].scope]
            .entries
            .insert(self.names.intern("value"), value);
        self.structs[id.index()].state = State::Complete;
        Ok(self.intern(Type::Struct(id)))
    }
}
