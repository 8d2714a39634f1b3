//! Expressions.

use super::*;

fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        LogicalOr => 1,
        LogicalAnd => 2,
        BitOr => 3,
        BitXor => 4,
        BitAnd => 5,
        Equal | NotEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Add | Subtract => 9,
        Multiply | Divide | Remainder => 10,
    }
}

type Node<'a> = Parsed<&'a Expr<'a>>;

impl<'a> Parser<'a, '_> {
    fn node(&self, kind: ExprKind<'a>, start: u32) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span: self.span_from(start) })
    }

    /// `assignment ("," assignment)*`
    pub(super) fn expression(&mut self) -> Node<'a> {
        let start = self.here();
        let mut first = self.assignment()?;
        while let Some(second) = self.after(Terminal::Comma, Self::assignment)? {
            first = self.node(ExprKind::Comma(first, second), start);
        }
        Ok(first)
    }

    /// `assignment | braced_list`
    pub(super) fn initializer(&mut self) -> Node<'a> {
        if self.peek() != Terminal::LeftBrace {
            return self.assignment();
        }
        let start = self.here();
        let items = self.nested(|it| it.braced_list(Self::initializer))?;
        Ok(self.node(ExprKind::List(items), start))
    }

    /// `binary (("=" | "+=" | ...) assignment | "?" expression ":" assignment)?`
    fn assignment(&mut self) -> Node<'a> {
        let start = self.here();
        let target = self.binary(0)?;
        let op = match self.peek() {
            Terminal::Assign => None,
            Terminal::CompoundAssign(op) => Some(op),
            Terminal::Question => return self.choice(target, start, Self::assignment),
            _ => return Ok(target),
        };
        self.advance();
        let value = self.nested(Self::assignment)?;
        Ok(self.node(ExprKind::Assign(op, target, value), start))
    }

    /// `binary ("?" expression ":" conditional)?`
    pub(super) fn conditional(&mut self) -> Node<'a> {
        let start = self.here();
        let first = self.binary(0)?;
        match self.peek() {
            Terminal::Question => self.choice(first, start, Self::conditional),
            _ => Ok(first),
        }
    }

    fn choice(
        &mut self,
        condition: &'a Expr<'a>,
        start: u32,
        last: fn(&mut Self) -> Node<'a>,
    ) -> Node<'a> {
        self.advance();
        let then = self.nested(Self::expression)?;
        self.expect(Terminal::Colon)?;
        let otherwise = self.nested(last)?;
        Ok(self.node(ExprKind::Conditional(condition, then, otherwise), start))
    }

    /// `unary (operator unary)*`, for the operators that bind tighter than `level`.
    fn binary(&mut self, level: u8) -> Node<'a> {
        let mut left = self.unary()?;
        loop {
            let op = match self.peek() {
                Terminal::Binary(op) => op,
                Terminal::Plus => BinaryOp::Add,
                Terminal::Minus => BinaryOp::Subtract,
                _ => return Ok(left),
            };
            if precedence(op) <= level {
                return Ok(left);
            }
            self.advance();
            let right = self.binary(precedence(op))?;
            let kind = ExprKind::Binary(op, left, right);
            left = self.alloc(Expr { kind, span: left.span.to(right.span) });
        }
    }

    /// `(operator | "(" type ")" | "sizeof") unary | "sizeof" "(" type ")" | postfix`
    fn unary(&mut self) -> Node<'a> {
        let start = self.here();
        let operand = |it: &mut Self| {
            it.advance();
            it.nested(Self::unary)
        };
        let kind = match self.peek() {
            Terminal::Plus => ExprKind::Unary(UnaryOp::Plus, operand(self)?),
            Terminal::Minus => ExprKind::Unary(UnaryOp::Minus, operand(self)?),
            Terminal::Not => ExprKind::Unary(UnaryOp::Not, operand(self)?),
            Terminal::Complement => ExprKind::Unary(UnaryOp::Complement, operand(self)?),
            Terminal::Increment => ExprKind::Unary(UnaryOp::PreIncrement, operand(self)?),
            Terminal::Decrement => ExprKind::Unary(UnaryOp::PreDecrement, operand(self)?),
            Terminal::SizeOf => ExprKind::SizeOf(TemplateArgument::Expr(operand(self)?)),
            Terminal::CastOpen => {
                self.advance();
                ExprKind::Cast(self.closed_type()?, self.nested(Self::unary)?)
            }
            Terminal::SizeOfType => {
                self.advance();
                self.expect(Terminal::LeftParen)?;
                ExprKind::SizeOf(TemplateArgument::Type(self.closed_type()?))
            }
            _ => return self.postfix(),
        };
        Ok(self.node(kind, start))
    }

    fn closed_type(&mut self) -> Parsed<&'a Type<'a>> {
        let ty = self.nested(Self::type_name)?;
        self.expect(Terminal::RightParen).map(|()| ty)
    }

    /// `primary (arguments | "[" expression "]" | "." path | "++" | "--")*`
    fn postfix(&mut self) -> Node<'a> {
        let start = self.here();
        let mut kind = self.primary()?;
        loop {
            let base = self.node(kind, start);
            kind = match self.peek() {
                Terminal::LeftParen => ExprKind::Call(base, self.arguments()?),
                Terminal::LeftBracket => {
                    self.advance();
                    ExprKind::Index(base, self.expression_until(Terminal::RightBracket)?)
                }
                Terminal::Dot => {
                    self.advance();
                    ExprKind::Member(base, self.path()?)
                }
                Terminal::Increment => {
                    self.advance();
                    ExprKind::Unary(UnaryOp::PostIncrement, base)
                }
                Terminal::Decrement => {
                    self.advance();
                    ExprKind::Unary(UnaryOp::PostDecrement, base)
                }
                _ => return Ok(base),
            };
        }
    }

    /// `path | literal | "this" | "(" expression ")"`
    fn primary(&mut self) -> Parsed<ExprKind<'a>> {
        let single = match self.peek() {
            Terminal::Name(_) | Terminal::RootScope => return self.path().map(ExprKind::Path),
            Terminal::Number(text) => ExprKind::Number(text),
            Terminal::Char(text) => ExprKind::Char(text),
            Terminal::Bool(value) => ExprKind::Bool(value),
            Terminal::This => ExprKind::This,
            Terminal::LeftParen => return self.parenthesized().map(ExprKind::Paren),
            Terminal::String(_) => {
                let mut parts = Items::new();
                while let Terminal::String(text) = self.peek() {
                    parts.push(text);
                    self.advance();
                }
                return Ok(ExprKind::String(self.slice(&parts)));
            }
            _ => return self.fail(Expected::Expression),
        };
        self.advance();
        Ok(single)
    }

    /// `"(" expression ")"`
    pub(super) fn parenthesized(&mut self) -> Node<'a> {
        self.expect(Terminal::LeftParen)?;
        self.expression_until(Terminal::RightParen)
    }

    pub(super) fn expression_until(&mut self, close: Terminal) -> Node<'a> {
        let inner = self.nested(Self::expression)?;
        self.expect(close).map(|()| inner)
    }

    /// `"(" (assignment ("," assignment)*)? ")"`
    pub(super) fn arguments(&mut self) -> Parsed<&'a [&'a Expr<'a>]> {
        self.expect(Terminal::LeftParen)?;
        self.nested(|it| it.list_until(Terminal::RightParen, Self::assignment))
    }
}
