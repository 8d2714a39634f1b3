//! Declarations.

use super::types::Prefix;
use super::*;

impl<'a> Parser<'a, '_> {
    /// `declaration*`, up to `close`.
    pub(super) fn declarations(&mut self, close: Terminal) -> Parsed<&'a [Decl<'a>]> {
        let mut declarations = Items::new();
        while self.peek() != close {
            if self.peek() == Terminal::End {
                return self.fail(Expected::Terminal(close));
            }
            let start = self.here();
            declarations.push(self.declaration().or_else(|Failed| self.recover(start))?);
        }
        Ok(self.slice(&declarations))
    }

    /// `"{" declaration* "}"`
    pub(super) fn members(&mut self) -> Parsed<&'a [Decl<'a>]> {
        self.expect(Terminal::LeftBrace)?;
        let members = self.nested(|it| it.declarations(Terminal::RightBrace))?;
        self.advance();
        Ok(members)
    }

    /// `buffer | "namespace" name? members | template | local_declaration`
    fn declaration(&mut self) -> Parsed<Decl<'a>> {
        if self.eat(Terminal::Namespace) {
            return Ok(Decl::Namespace(self.optional_name()?, self.members()?));
        }
        if self.peek() == Terminal::Template {
            return self.nested(Self::template);
        }
        let prefix = self.prefix()?;
        match self.peek() {
            Terminal::Buffer(is_texture) => self.buffer(prefix, is_texture),
            _ => self.local_declaration(prefix),
        }
    }

    /// `prefix ("cbuffer" | "tbuffer") name annotations members`
    fn buffer(&mut self, prefix: Prefix<'a>, is_texture: bool) -> Parsed<Decl<'a>> {
        self.advance();
        let buffer = Buffer {
            is_texture,
            attributes: self.only_attributes(prefix),
            name: self.name()?,
            annotations: self.annotations()?,
            members: self.members()?,
        };
        Ok(Decl::Buffer(self.alloc(buffer)))
    }

    /// `"template" "<" template_parameter,* ">" declaration | "template" local_declaration`
    fn template(&mut self) -> Parsed<Decl<'a>> {
        let span = self.take();
        if let Some(parameters) = self.after(Terminal::TemplateOpen, Self::template_parameters)? {
            let inner = self.declaration()?;
            return Ok(Decl::Template(span, parameters, self.alloc(inner)));
        }
        let inner = self.prefix().and_then(|prefix| self.local_declaration(prefix))?;
        Ok(Decl::Instantiation(self.alloc(inner)))
    }

    fn template_parameters(&mut self) -> Parsed<&'a [TemplateParameter<'a>]> {
        self.list_until(Terminal::TemplateClose, Self::template_parameter)
    }

    /// `(("template" "<" ... ">")? "typename" | specifiers) name? ("=" template_argument)?`
    fn template_parameter(&mut self) -> Parsed<TemplateParameter<'a>> {
        let kind = if self.eat(Terminal::Typename) {
            ParameterKind::Type
        } else if self.eat(Terminal::Template) {
            self.expect(Terminal::TemplateOpen)?;
            self.nested(Self::template_parameters)?;
            self.expect(Terminal::Typename)?;
            ParameterKind::Template
        } else {
            ParameterKind::Value(self.specifiers()?)
        };
        let name = self.optional_name()?;
        let default = self.after(Terminal::Assign, Self::template_argument)?;
        Ok(TemplateParameter { name, kind, default })
    }

    /// `";" | using | "static_assert" arguments ";" | specifiers (function | declarators)`
    pub(super) fn local_declaration(&mut self, prefix: Prefix<'a>) -> Parsed<Decl<'a>> {
        let next = self.peek();
        if prefix.start != self.here() || next.starts_path() || next.starts_keyword_type() {
            return self.function_or_group(prefix);
        }
        let declaration = match next {
            Terminal::Semicolon => Decl::Empty,
            Terminal::Using => self.using()?,
            Terminal::StaticAssert => Decl::StaticAssert(self.take(), self.arguments()?),
            _ => return self.fail(Expected::Declaration),
        };
        self.expect(Terminal::Semicolon).map(|()| declaration)
    }

    /// `"using" ("namespace" path | name attributes? "=" type | path)`
    fn using(&mut self) -> Parsed<Decl<'a>> {
        self.advance();
        if self.eat(Terminal::Namespace) {
            return self.path().map(Decl::UsingNamespace);
        }
        if !matches!(self.peek_at(1), Terminal::Assign | Terminal::AttributeOpen) {
            return self.path().map(Decl::Using);
        }
        let name = self.name()?;
        let attributes = if self.peek() == Terminal::Assign { &[] } else { self.attributes()? };
        self.expect(Terminal::Assign)?;
        Ok(Decl::Alias(name, attributes, self.type_name()?))
    }

    fn function_or_group(&mut self, prefix: Prefix<'a>) -> Parsed<Decl<'a>> {
        let specifiers = self.specifiers_after(prefix)?;
        let names_more = self.peek().starts_path()
            || matches!(self.peek(), Terminal::Colon | Terminal::Binary(_));
        if !names_more && !matches!(specifiers.base, BaseType::Named(_)) {
            return self.expect(Terminal::Semicolon).map(|()| Decl::Group(specifiers, &[]));
        }
        let mut first = (self.peek() != Terminal::Colon).then(|| self.path()).transpose()?;
        if let Some(path) = first.filter(|_| self.eat(Terminal::LeftParen)) {
            return self.function(specifiers, path);
        }
        let declarators = self.separated(|it| it.declarator(first.take()))?;
        self.expect(Terminal::Semicolon).map(|()| Decl::Group(specifiers, declarators))
    }

    /// `path dimensions annotations ("=" initializer)?`, or a bit-field's `":" conditional`.
    fn declarator(&mut self, parsed: Option<&'a Path<'a>>) -> Parsed<Declarator<'a>> {
        let path = match parsed {
            Some(path) => path,
            None if self.peek() == Terminal::Colon => {
                let no_name = self.optional_name()?;
                self.path_of(no_name)
            }
            None => self.path()?,
        };
        Ok(Declarator {
            path,
            dimensions: self.dimensions()?,
            annotations: self.annotations()?,
            initializer: self.after(Terminal::Assign, Self::initializer)?,
        })
    }

    /// `specifiers name? dimensions annotations ("=" initializer)?`
    fn parameter(&mut self) -> Parsed<Parameter<'a>> {
        let (specifiers, name) = (self.specifiers()?, self.optional_name()?);
        Ok(Parameter { specifiers, declarator: self.declarator(Some(self.path_of(name)))? })
    }

    /// After the parenthesis: `parameter,* ")" dimensions suffix annotations (block | ";")`
    fn function(
        &mut self,
        mut specifiers: &'a Specifiers<'a>,
        path: &'a Path<'a>,
    ) -> Parsed<Decl<'a>> {
        let parameters = self.list_until(Terminal::RightParen, Self::parameter)?;
        let dimensions = self.dimensions()?;
        let suffix =
            self.prefix_while(|it| matches!(it, Terminal::Modifier(_) | Terminal::Attribute))?;
        let mut is_const = false;
        for modifier in suffix.modifiers {
            match modifier.0 {
                Modifier::Const => is_const = true,
                _ => self.reject_modifier(modifier),
            }
        }
        if !suffix.attributes.is_empty() {
            let attributes = self.parts(&[specifiers.attributes, suffix.attributes].concat());
            specifiers = self.alloc(Specifiers { attributes, ..*specifiers });
        }
        let annotations = self.annotations()?;
        let body = match self.peek() {
            Terminal::LeftBrace => Some(self.block()?),
            _ => self.expect(Terminal::Semicolon).map(|()| None)?,
        };
        let function =
            Function { specifiers, path, parameters, dimensions, is_const, annotations, body };
        Ok(Decl::Function(self.alloc(function)))
    }

    /// `(":" conditional)*`
    fn annotations(&mut self) -> Parsed<Annotations<'a>> {
        let mut annotations = Items::new();
        while let Some(annotation) = self.after(Terminal::Colon, Self::conditional)? {
            annotations.push(annotation);
        }
        Ok(self.parts(&annotations))
    }
}
