//! The grammar's actions.

use std::cell::RefCell;
use std::convert::Infallible;

use bumpalo::Bump;
use lalrpop_util::ErrorRecovery;

use super::ast::*;
use super::errors::{MOST_PARTS, SyntaxError};
use super::terminal::Terminal;
use crate::program::Orientation;
use crate::token::Token;
use crate::{Span, Symbol};

pub struct Builder<'a> {
    pub arena: &'a Bump,
    pub tokens: &'a [Token],
    pub pack_matrix: Vec<(u32, Orientation)>,
    pub errors: RefCell<Vec<SyntaxError>>,
}

/// The attributes and modifiers that start a declaration or statement.
#[derive(Clone, Copy, Default)]
pub struct Prefix<'a> {
    attributes: &'a [Attribute<'a>],
    modifiers: &'a [(Modifier, Span)],
}

#[derive(Clone, Copy)]
pub enum Infix<'a> {
    Binary(BinaryOp),
    /// `? middle :`
    Conditional(&'a Expr<'a>),
}

/// A stack of left operands and their operators, each binding tighter than the one below.
#[derive(Clone, Copy)]
pub struct Pending<'a> {
    left: &'a Expr<'a>,
    operator: Infix<'a>,
    below: Option<&'a Pending<'a>>,
}

impl Infix<'_> {
    fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Infix::Conditional(_) => 0,
            Infix::Binary(LogicalOr) => 1,
            Infix::Binary(LogicalAnd) => 2,
            Infix::Binary(BitOr) => 3,
            Infix::Binary(BitXor) => 4,
            Infix::Binary(BitAnd) => 5,
            Infix::Binary(Equal | NotEqual) => 6,
            Infix::Binary(Less | Greater | LessEqual | GreaterEqual) => 7,
            Infix::Binary(ShiftLeft | ShiftRight) => 8,
            Infix::Binary(Add | Subtract) => 9,
            Infix::Binary(Multiply | Divide | Remainder) => 10,
        }
    }
}

impl<'a> Builder<'a> {
    pub fn alloc<T: Copy>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    /// Extends a list of attributes, modifiers, dimensions or annotations at `span`. Each call copies
    /// the list, so its length is bounded.
    pub fn append<T: Copy>(&self, first: &'a [T], second: &[T], span: Span) -> &'a [T] {
        if first.len() >= MOST_PARTS {
            let mut errors = self.errors.borrow_mut();
            if !matches!(errors.last(), Some(SyntaxError::TooLong(_))) {
                errors.push(SyntaxError::TooLong(span));
            }
            return first;
        }
        let nth = |n: usize| first.get(n).copied().unwrap_or_else(|| second[n - first.len()]);
        self.arena.alloc_slice_fill_with(first.len() + second.len(), nth)
    }

    /// The text of the tokens from position `l` up to position `r`.
    pub fn span(&self, l: u32, r: u32) -> Span {
        self.tokens[l as usize].span.to(self.tokens[r.max(l + 1) as usize - 1].span)
    }

    pub fn no_name(&self, at: u32) -> Name {
        Name { symbol: Symbol::EMPTY, span: self.span(at, at) }
    }

    pub fn no_path(&self, at: u32) -> &'a Path<'a> {
        self.name_path(self.no_name(at))
    }

    pub fn name_path(&self, name: Name) -> &'a Path<'a> {
        self.alloc(Path { qualifier: Qualifier::None, name, arguments: None, span: name.span })
    }

    pub fn path(
        &self,
        qualifier: Qualifier<'a>,
        name: Name,
        arguments: Option<&'a [TemplateArgument<'a>]>,
        l: u32,
        r: u32,
    ) -> &'a Path<'a> {
        self.alloc(Path { qualifier, name, arguments, span: self.span(l, r) })
    }

    pub fn add_attributes(&self, prefix: Option<Prefix<'a>>, more: &[Attribute<'a>]) -> Prefix<'a> {
        let prefix = prefix.unwrap_or_default();
        Prefix {
            attributes: self.append(
                prefix.attributes,
                more,
                more.first().map_or(Span::NONE, |it| it.span),
            ),
            ..prefix
        }
    }

    pub fn add_modifier(&self, prefix: Option<Prefix<'a>>, more: (Modifier, Span)) -> Prefix<'a> {
        let prefix = prefix.unwrap_or_default();
        Prefix { modifiers: self.append(prefix.modifiers, &[more], more.1), ..prefix }
    }

    pub fn add_trailing_modifier(
        &self,
        specifiers: &'a Specifiers<'a>,
        more: (Modifier, Span),
    ) -> &'a Specifiers<'a> {
        let modifiers = self.append(specifiers.modifiers, &[more], more.1);
        self.alloc(Specifiers { modifiers, ..*specifiers })
    }

    fn reject_modifier(&self, &(modifier, span): &(Modifier, Span)) {
        self.errors.borrow_mut().push(SyntaxError::MisplacedModifier(modifier, span));
    }

    pub fn only_attributes(&self, prefix: Option<Prefix<'a>>) -> &'a [Attribute<'a>] {
        let prefix = prefix.unwrap_or_default();
        prefix.modifiers.iter().for_each(|modifier| self.reject_modifier(modifier));
        prefix.attributes
    }

    pub fn specifiers(
        &self,
        prefix: Option<Prefix<'a>>,
        base: BaseType<'a>,
        l: u32,
        r: u32,
    ) -> &'a Specifiers<'a> {
        let Prefix { attributes, modifiers } = prefix.unwrap_or_default();
        let pragmas = &self.pack_matrix[..self.pack_matrix.partition_point(|&(at, _)| at < r)];
        let pack_matrix = pragmas.last().map(|&(_, orientation)| orientation);
        let span = match base {
            BaseType::Named(path) => path.span,
            BaseType::Record(record) => record.span,
            _ => self.span(l, r),
        };
        self.alloc(Specifiers { attributes, modifiers, base, pack_matrix, span })
    }

    pub fn record(
        &self,
        keyword: RecordKeyword,
        prefix: Option<Prefix<'a>>,
        path: Option<&'a Path<'a>>,
        bases: &'a [&'a Path<'a>],
        members: Option<&'a [Decl<'a>]>,
        span: Span,
    ) -> BaseType<'a> {
        let attributes = self.only_attributes(prefix);
        BaseType::Record(self.alloc(Record { keyword, attributes, path, bases, members, span }))
    }

    pub fn enumeration(
        &self,
        scoped: bool,
        path: Option<&'a Path<'a>>,
        underlying: Option<&'a Specifiers<'a>>,
        enumerators: Option<&'a [(Name, Option<&'a Expr<'a>>)]>,
    ) -> BaseType<'a> {
        BaseType::Enum(self.alloc(Enum { scoped, path, underlying, enumerators }))
    }

    /// Completes a function with what follows its parameters.
    pub fn function(&self, mut function: Function<'a>, suffix: Option<Prefix<'a>>) -> Decl<'a> {
        if let Some(Prefix { attributes, modifiers }) = suffix {
            for modifier in modifiers {
                match modifier.0 {
                    Modifier::Const => function.is_const = true,
                    _ => self.reject_modifier(modifier),
                }
            }
            let attributes =
                self.append(function.specifiers.attributes, attributes, function.path.span);
            function.specifiers = self.alloc(Specifiers { attributes, ..*function.specifiers });
        }
        Decl::Function(self.alloc(function))
    }

    pub fn recover(
        &self,
        l: u32,
        error: ErrorRecovery<u32, Terminal, Infallible>,
        r: u32,
    ) -> Decl<'a> {
        self.errors.borrow_mut().push(SyntaxError::Unexpected(error.error, l..r));
        Decl::Error(self.errors.borrow().len() - 1)
    }

    pub fn block(
        &self,
        mut statements: Vec<&'a Stmt<'a>>,
        unfinished: Option<Decl<'a>>,
        l: u32,
        r: u32,
    ) -> &'a Block<'a> {
        statements.extend(unfinished.map(|decl| self.stmt(None, StmtKind::Decl(decl), l, r)));
        self.alloc(Block { statements: self.slice(&statements), end: self.span(l, r) })
    }

    pub fn stmt(
        &self,
        prefix: Option<Prefix<'a>>,
        kind: StmtKind<'a>,
        l: u32,
        r: u32,
    ) -> &'a Stmt<'a> {
        let span = self.span(l, r);
        let stmt = self.alloc(Stmt { kind, span });
        match self.only_attributes(prefix) {
            [] => stmt,
            attributes => self.alloc(Stmt { kind: StmtKind::Attributed(attributes, stmt), span }),
        }
    }

    pub fn expr(&self, kind: ExprKind<'a>, l: u32, r: u32) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span: self.span(l, r) })
    }

    pub fn assign(
        &self,
        op: Option<BinaryOp>,
        mut target: &'a Expr<'a>,
        value: &'a Expr<'a>,
    ) -> &'a Expr<'a> {
        // `a ? b : c = d` assigns to `c`.
        let mut pending = None;
        while let ExprKind::Conditional(left, middle, last) = target.kind {
            let operator = Infix::Conditional(middle);
            pending = Some(self.alloc(Pending { left, operator, below: pending }));
            target = last;
        }
        let kind = ExprKind::Assign(op, target, value);
        self.reduce(pending, self.alloc(Expr { kind, span: target.span.to(value.span) }), 0).1
    }

    pub fn push_operator(
        &self,
        pending: Option<&'a Pending<'a>>,
        operand: &'a Expr<'a>,
        operator: Infix<'a>,
    ) -> &'a Pending<'a> {
        // Leaving level 0 pending makes `?:` associate to the right.
        let (below, left) = self.reduce(pending, operand, operator.precedence().max(1));
        self.alloc(Pending { left, operator, below })
    }

    pub fn finish_operators(&self, pending: &'a Pending<'a>, last: &'a Expr<'a>) -> &'a Expr<'a> {
        self.reduce(Some(pending), last, 0).1
    }

    /// Applies the pending operators whose precedence is at least `level`.
    fn reduce(
        &self,
        mut pending: Option<&'a Pending<'a>>,
        mut right: &'a Expr<'a>,
        level: u8,
    ) -> (Option<&'a Pending<'a>>, &'a Expr<'a>) {
        while let Some(top) = pending.filter(|top| top.operator.precedence() >= level) {
            let kind = match top.operator {
                Infix::Binary(op) => ExprKind::Binary(op, top.left, right),
                Infix::Conditional(middle) => ExprKind::Conditional(top.left, middle, right),
            };
            right = self.alloc(Expr { kind, span: top.left.span.to(right.span) });
            pending = top.below;
        }
        (pending, right)
    }
}
