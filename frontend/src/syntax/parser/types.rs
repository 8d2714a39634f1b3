//! Paths, attributes and types.

use super::*;

/// The attributes and modifiers that start a declaration or statement.
#[derive(Clone, Copy)]
pub(super) struct Prefix<'a> {
    pub start: u32,
    pub attributes: &'a [Attribute<'a>],
    pub modifiers: &'a [(Modifier, Span)],
}

impl Terminal {
    fn starts_prefix(self) -> bool {
        use Terminal::*;
        matches!(self, Modifier(_) | LeftBracket | AttributeOpen | Attribute)
    }

    pub(super) fn starts_keyword_type(self) -> bool {
        matches!(self, Self::Record(_) | Self::Enum(_) | Self::Decltype)
    }

    pub(super) fn starts_path(self) -> bool {
        matches!(self, Self::Name(_) | Self::RootScope)
    }
}

impl<'a> Parser<'a, '_> {
    /// `"::"? name template_arguments? ("::" name template_arguments?)*`
    pub(super) fn path(&mut self) -> Parsed<&'a Path<'a>> {
        let start = self.here();
        let mut qualifier =
            if self.eat(Terminal::RootScope) { Qualifier::Root } else { Qualifier::None };
        loop {
            let name = self.name()?;
            let arguments = self.after(Terminal::TemplateOpen, |it| {
                it.nested(|it| it.list_until(Terminal::TemplateClose, Self::template_argument))
            })?;
            let path = self.alloc(Path { qualifier, name, arguments, span: self.span_from(start) });
            if !self.eat(Terminal::Scope) {
                return Ok(path);
            }
            qualifier = Qualifier::Scope(path);
        }
    }

    pub(super) fn path_of(&self, name: Name) -> &'a Path<'a> {
        self.alloc(Path { qualifier: Qualifier::None, name, arguments: None, span: name.span })
    }

    /// An expression, unless it can only be a type.
    pub(super) fn template_argument(&mut self) -> Parsed<TemplateArgument<'a>> {
        match self.peek().starts_prefix() || self.peek().starts_keyword_type() {
            true => self.type_name().map(TemplateArgument::Type),
            false => self.conditional().map(TemplateArgument::Expr),
        }
    }

    /// `(modifier | attributes)*`
    #[inline]
    pub(super) fn prefix(&mut self) -> Parsed<Prefix<'a>> {
        self.prefix_while(Terminal::starts_prefix)
    }

    #[inline]
    pub(super) fn prefix_while(&mut self, goes_on: fn(Terminal) -> bool) -> Parsed<Prefix<'a>> {
        let start = self.here();
        if !goes_on(self.peek()) {
            return Ok(Prefix { start, attributes: &[], modifiers: &[] });
        }
        let (mut attributes, mut modifiers) = (Items::new(), Items::new());
        while goes_on(self.peek()) {
            match self.peek() {
                Terminal::Modifier(modifier) => modifiers.push((modifier, self.take())),
                _ => attributes.extend_from_slice(self.attributes()?),
            }
        }
        Ok(Prefix { start, attributes: self.parts(&attributes), modifiers: self.parts(&modifiers) })
    }

    /// `"[" list "]" | "[[" list "]]" | "__attribute__" "((" list "))"`
    pub(super) fn attributes(&mut self) -> Parsed<&'a [Attribute<'a>]> {
        let opener = self.peek();
        self.advance();
        let mut close = Terminal::RightBracket;
        if opener == Terminal::Attribute {
            self.expect(Terminal::LeftParen)?;
            self.expect(Terminal::LeftParen)?;
            close = Terminal::RightParen;
        }
        let attributes = self.list_until(close, Self::attribute)?;
        if opener != Terminal::LeftBracket {
            self.expect(close)?;
        }
        Ok(attributes)
    }

    /// `path arguments?`
    fn attribute(&mut self) -> Parsed<Attribute<'a>> {
        let (start, path) = (self.here(), self.path()?);
        let arguments = if self.peek() == Terminal::LeftParen { self.arguments()? } else { &[] };
        Ok(Attribute { path, arguments, span: self.span_from(start) })
    }

    pub(super) fn reject_modifier(&mut self, &(modifier, span): &(Modifier, Span)) {
        self.errors.push(SyntaxError::MisplacedModifier(modifier, span));
    }

    pub(super) fn only_attributes(&mut self, prefix: Prefix<'a>) -> &'a [Attribute<'a>] {
        prefix.modifiers.iter().for_each(|modifier| self.reject_modifier(modifier));
        prefix.attributes
    }

    /// `specifiers dimensions`
    pub(super) fn type_name(&mut self) -> Parsed<&'a Type<'a>> {
        let ty = Type { specifiers: self.specifiers()?, dimensions: self.dimensions()? };
        Ok(self.alloc(ty))
    }

    /// `prefix (path | "decltype" "(" expression ")" | record | enumeration) modifier*`
    pub(super) fn specifiers(&mut self) -> Parsed<&'a Specifiers<'a>> {
        let prefix = self.prefix()?;
        self.specifiers_after(prefix)
    }

    pub(super) fn specifiers_after(&mut self, prefix: Prefix<'a>) -> Parsed<&'a Specifiers<'a>> {
        let Prefix { start, attributes, mut modifiers } = prefix;
        let base = match self.peek() {
            Terminal::Name(_) | Terminal::RootScope => BaseType::Named(self.path()?),
            Terminal::Record(keyword) => BaseType::Record(self.nested(|it| it.record(keyword))?),
            Terminal::Enum(scoped) => BaseType::Enum(self.nested(|it| it.enumeration(scoped))?),
            Terminal::Decltype => {
                self.advance();
                BaseType::Decltype(self.parenthesized()?)
            }
            _ => return self.fail(Expected::Type),
        };
        let span = match base {
            BaseType::Named(path) => path.span,
            BaseType::Record(record) => record.span,
            _ => self.span_from(start),
        };
        let pragmas = &self.input.pack_matrix;
        let earlier = &pragmas[..pragmas.partition_point(|&(at, _)| at < self.consumed)];
        let pack_matrix = earlier.last().map(|&(_, orientation)| orientation);
        let trailing = self.prefix_while(|it| matches!(it, Terminal::Modifier(_)))?.modifiers;
        if !trailing.is_empty() {
            modifiers = self.parts(&[modifiers, trailing].concat());
        }
        Ok(self.alloc(Specifiers { attributes, modifiers, base, pack_matrix, span }))
    }

    /// The name of a struct or enum, which one with a body may lack, and whether it has a body.
    fn type_head(&mut self) -> Parsed<(Option<&'a Path<'a>>, bool)> {
        let has_body = |it: &Self| matches!(it.peek(), Terminal::BaseColon | Terminal::LeftBrace);
        let path = (!has_body(self)).then(|| self.path()).transpose()?;
        Ok((path, has_body(self)))
    }

    /// `("struct" | "class" | "interface") prefix path? ((":" path ("," path)*)? members)?`
    fn record(&mut self, keyword: RecordKeyword) -> Parsed<&'a Record<'a>> {
        let start = self.here();
        self.advance();
        let prefix = self.prefix()?;
        let attributes = self.only_attributes(prefix);
        let (path, has_body) = self.type_head()?;
        let span = self.span_from(start);
        let bases = self.after(Terminal::BaseColon, |it| it.separated(Self::path))?;
        let members = has_body.then(|| self.members()).transpose()?;
        let bases = bases.unwrap_or_default();
        Ok(self.alloc(Record { keyword, attributes, path, bases, members, span }))
    }

    /// `"enum" path? ((":" specifiers)? "{" (name ("=" conditional)?),* "}")?`
    fn enumeration(&mut self, scoped: bool) -> Parsed<&'a Enum<'a>> {
        self.advance();
        let (path, has_body) = self.type_head()?;
        let underlying = self.after(Terminal::BaseColon, Self::specifiers)?;
        let enumerator =
            |it: &mut Self| Ok((it.name()?, it.after(Terminal::Assign, Self::conditional)?));
        let enumerators = has_body.then(|| self.braced_list(enumerator)).transpose()?;
        Ok(self.alloc(Enum { scoped, path, underlying, enumerators }))
    }

    /// `("[" expression? "]")*`
    pub(super) fn dimensions(&mut self) -> Parsed<Dimensions<'a>> {
        let mut lengths = Items::new();
        while self.eat(Terminal::LeftBracket) {
            lengths.push(self.optional_until(Terminal::RightBracket, Self::expression)?);
        }
        Ok(self.parts(&lengths))
    }
}
