//! Statements.

use super::*;

impl<'a> Parser<'a, '_> {
    /// `"{" statement* "}"`
    pub(super) fn block(&mut self) -> Parsed<&'a Block<'a>> {
        self.advance();
        let mut statements = Items::new();
        while self.peek() != Terminal::RightBrace {
            if self.peek() == Terminal::End {
                return self.fail(Expected::Terminal(Terminal::RightBrace));
            }
            statements.push(self.statement()?);
        }
        let block = Block { statements: self.slice(&statements), end: self.take() };
        Ok(self.alloc(block))
    }

    fn statement(&mut self) -> Parsed<&'a Stmt<'a>> {
        let start = self.here();
        self.nested(|it| {
            it.attributed_statement().or_else(|Failed| {
                let error = it.recover(start)?;
                Ok(it.statement_of(StmtKind::Decl(error), start))
            })
        })
    }

    fn statement_of(&self, kind: StmtKind<'a>, start: u32) -> &'a Stmt<'a> {
        self.alloc(Stmt { kind, span: self.span_from(start) })
    }

    /// `local_declaration | prefix bare_statement`
    fn attributed_statement(&mut self) -> Parsed<&'a Stmt<'a>> {
        let prefix = self.prefix()?;
        let start = self.here();
        if matches!(self.peek(), Terminal::Semicolon | Terminal::Using | Terminal::StaticAssert)
            || self.starts_specifiers()
        {
            let declaration = self.local_declaration(prefix)?;
            return Ok(self.statement_of(StmtKind::Decl(declaration), prefix.start));
        }
        let kind = self.bare_statement()?;
        let bare = self.statement_of(kind, start);
        Ok(match self.only_attributes(prefix) {
            [] => bare,
            attributes => self.statement_of(StmtKind::Attributed(attributes, bare), start),
        })
    }

    /// A path is a type if what follows it could not follow an operand.
    fn starts_specifiers(&self) -> bool {
        if !self.peek().starts_path() {
            return self.peek().starts_keyword_type();
        }
        let (mut open_angles, mut wants_name) = (0, true);
        for placed in &self.input.terminals[self.next..] {
            match placed.terminal {
                Terminal::Semicolon => break,
                Terminal::TemplateOpen => open_angles += 1,
                Terminal::TemplateClose if open_angles > 0 => open_angles -= 1,
                _ if open_angles > 0 => {}
                Terminal::Scope | Terminal::RootScope => wants_name = true,
                Terminal::Name(_) if wants_name => wants_name = false,
                Terminal::Name(_) | Terminal::Modifier(_) | Terminal::Colon => return true,
                _ => break,
            }
        }
        false
    }

    fn bare_statement(&mut self) -> Parsed<StmtKind<'a>> {
        use Terminal::*;
        let keyword = self.peek();
        match keyword {
            LeftBrace => return self.block().map(StmtKind::Block),
            If | While | Switch | For | Do | Case | Default | Return | Break | Continue
            | Discard => self.advance(),
            _ if keyword.starts_expression() => {
                return self.expression_until(Semicolon).map(StmtKind::Expr);
            }
            _ => return self.fail(Expected::Statement),
        }
        let (kind, last) = match keyword {
            If => {
                let (condition, then) = (self.test()?, self.statement()?);
                return Ok(StmtKind::If(condition, then, self.after(Else, Self::statement)?));
            }
            While => return Ok(StmtKind::While(self.test()?, self.statement()?)),
            Switch => return Ok(StmtKind::Switch(self.test()?, self.statement()?)),
            For => return self.for_loop(),
            Return => {
                return self.optional_until(Semicolon, Self::expression).map(StmtKind::Return);
            }
            Do => {
                let body = self.statement()?;
                self.expect(While)?;
                (StmtKind::DoWhile(body, self.parenthesized()?), Semicolon)
            }
            Case => (StmtKind::Label(Some(self.conditional()?)), Colon),
            Default => (StmtKind::Label(None), Colon),
            Break => (StmtKind::Break, Semicolon),
            Continue => (StmtKind::Continue, Semicolon),
            _ => (StmtKind::Discard, Semicolon),
        };
        self.expect(last).map(|()| kind)
    }

    /// After `for`: `"(" (local_declaration | expression ";") condition? ";" expression? ")" statement`
    fn for_loop(&mut self) -> Parsed<StmtKind<'a>> {
        self.expect(Terminal::LeftParen)?;
        let prefix = self.prefix()?;
        let declares = prefix.start != self.here()
            || self.peek() == Terminal::Semicolon
            || self.starts_specifiers();
        let first = match declares {
            true => StmtKind::Decl(self.local_declaration(prefix)?),
            false => StmtKind::Expr(self.expression_until(Terminal::Semicolon)?),
        };
        Ok(StmtKind::For(
            self.statement_of(first, prefix.start),
            self.optional_until(Terminal::Semicolon, Self::condition)?,
            self.optional_until(Terminal::RightParen, Self::expression)?,
            self.statement()?,
        ))
    }

    /// `"(" condition ")"`
    fn test(&mut self) -> Parsed<Condition<'a>> {
        self.expect(Terminal::LeftParen)?;
        let condition = self.condition()?;
        self.expect(Terminal::RightParen).map(|()| condition)
    }

    /// `expression | specifiers name "=" initializer`
    fn condition(&mut self) -> Parsed<Condition<'a>> {
        let prefix = self.prefix()?;
        if prefix.start == self.here() && !self.starts_specifiers() {
            return self.expression().map(Condition::Expr);
        }
        let (specifiers, name) = (self.specifiers_after(prefix)?, self.name()?);
        self.expect(Terminal::Assign)?;
        let (path, initializer) = (self.path_of(name), Some(self.initializer()?));
        let declarator = Declarator { path, dimensions: &[], annotations: &[], initializer };
        Ok(Condition::Decl(self.alloc(Parameter { specifiers, declarator })))
    }
}
