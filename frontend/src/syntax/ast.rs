//! The syntax tree. It lives in one bump arena, so nodes are `Copy` and nothing is dropped.
//!
//! The tree records what was written and knows no meanings: `T(x)` is a call whether `T` names a
//! function or a type, and a template argument is an expression unless it can only be a type.

use crate::program::Orientation;
use crate::{Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Name {
    /// [`Symbol::EMPTY`] where the source omits an optional name.
    pub symbol: Symbol,
    pub span: Span,
}

/// `name`, `a::b<int>::c` or `::name`.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub qualifier: Qualifier<'a>,
    pub name: Name,
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Qualifier<'a> {
    None,
    Root,
    Scope(&'a Path<'a>),
}

impl Path<'_> {
    /// The name, if the path is nothing more.
    pub fn as_identifier(&self) -> Option<Symbol> {
        matches!((self.qualifier, self.arguments), (Qualifier::None, None))
            .then_some(self.name.symbol)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument<'a> {
    Type(&'a Type<'a>),
    Expr(&'a Expr<'a>),
}

/// `[name(arguments)]`, `[[scope::name(arguments)]]` or `__attribute__((name(arguments)))`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub path: &'a Path<'a>,
    pub arguments: &'a [&'a Expr<'a>],
    pub span: Span,
}

macro_rules! modifiers {
    ($($name:ident $spelling:literal)*) => {
        /// A keyword that qualifies a declaration or its type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Modifier {
            $($name,)*
        }

        impl Modifier {
            pub fn from_spelling(text: &str) -> Option<Self> {
                match text {
                    $($spelling => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$name => $spelling,)*
                }
            }
        }
    };
}

modifiers! {
    Typedef "typedef"  Static "static"  Extern "extern"  Export "export"  Inline "inline"
    Const "const"  Volatile "volatile"  Uniform "uniform"  Shared "shared"
    GroupShared "groupshared"  Precise "precise"  Unsigned "unsigned"
    RowMajor "row_major"  ColumnMajor "column_major"  Unorm "unorm"  Snorm "snorm"
    GloballyCoherent "globallycoherent"  ReorderCoherent "reordercoherent"
    In "in"  Out "out"  InOut "inout"
    Linear "linear"  Centroid "centroid"  NoInterpolation "nointerpolation"
    NoPerspective "noperspective"  Sample "sample"  Center "center"
    Point "point"  Line "line"  LineAdj "lineadj"  Triangle "triangle"  TriangleAdj "triangleadj"
    Indices "indices"  Vertices "vertices"  Primitives "primitives"  Payload "payload"
}

/// What comes before a declared name.
#[derive(Clone, Copy, Debug)]
pub struct Specifiers<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub modifiers: &'a [(Modifier, Span)],
    pub base: BaseType<'a>,
    /// The `#pragma pack_matrix` in force.
    pub pack_matrix: Option<Orientation>,
    pub span: Span,
}

impl Specifiers<'_> {
    pub fn find(&self, wanted: Modifier) -> Option<Span> {
        self.modifiers.iter().find(|(modifier, _)| *modifier == wanted).map(|&(_, span)| span)
    }

    pub fn has(&self, wanted: Modifier) -> bool {
        self.find(wanted).is_some()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum BaseType<'a> {
    Named(&'a Path<'a>),
    Record(&'a Record<'a>),
    Enum(&'a Enum<'a>),
    Decltype(&'a Expr<'a>),
}

/// The lengths in `[2][]`, outermost first.
pub type Dimensions<'a> = &'a [Option<&'a Expr<'a>>];

/// A type with no declared name, as in a cast.
#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub specifiers: &'a Specifiers<'a>,
    pub dimensions: Dimensions<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKeyword {
    Struct,
    Class,
    Interface,
}

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub keyword: RecordKeyword,
    pub attributes: &'a [Attribute<'a>],
    pub path: Option<&'a Path<'a>>,
    pub bases: &'a [&'a Path<'a>],
    /// `None` in `struct S;` and `struct S s;`.
    pub members: Option<&'a [Decl<'a>]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub scoped: bool,
    pub path: Option<&'a Path<'a>>,
    pub underlying: Option<&'a Specifiers<'a>>,
    pub enumerators: Option<&'a [(Name, Option<&'a Expr<'a>>)]>,
}

/// What follows each `:` after a declared name. Semantics, `register(...)`, `packoffset(...)`,
/// payload qualifiers and bit-field widths all have the form of expressions.
pub type Annotations<'a> = &'a [&'a Expr<'a>];

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    pub path: &'a Path<'a>,
    pub dimensions: Dimensions<'a>,
    pub annotations: Annotations<'a>,
    pub initializer: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub specifiers: &'a Specifiers<'a>,
    pub declarator: Declarator<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub specifiers: &'a Specifiers<'a>,
    pub path: &'a Path<'a>,
    pub parameters: &'a [Parameter<'a>],
    /// Those of the result, in `float f()[2]`.
    pub dimensions: Dimensions<'a>,
    pub is_const: bool,
    pub annotations: Annotations<'a>,
    pub body: Option<&'a Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: Name,
    pub kind: ParameterKind<'a>,
    pub default: Option<TemplateArgument<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum ParameterKind<'a> {
    Type,
    Value(&'a Specifiers<'a>),
    Template,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub is_texture: bool,
    pub attributes: &'a [Attribute<'a>],
    pub name: Name,
    pub annotations: Annotations<'a>,
    pub members: &'a [Decl<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Decl<'a> {
    Empty,
    /// What could not be parsed, with the position of its error among the unit's.
    Error(usize),
    /// Variables, fields or typedefs; or, with no declarator, only a type.
    Group(&'a Specifiers<'a>, &'a [Declarator<'a>]),
    Function(&'a Function<'a>),
    Buffer(&'a Buffer<'a>),
    Namespace(Name, &'a [Decl<'a>]),
    Template(Span, &'a [TemplateParameter<'a>], &'a Decl<'a>),
    /// `template void f<int>(int);`
    Instantiation(&'a Decl<'a>),
    Alias(Name, &'a [Attribute<'a>], &'a Type<'a>),
    Using(&'a Path<'a>),
    UsingNamespace(&'a Path<'a>),
    StaticAssert(Span, &'a [&'a Expr<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub statements: &'a [&'a Stmt<'a>],
    /// The closing brace.
    pub end: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Expr(&'a Expr<'a>),
    /// `if (bool hit = trace())`
    Decl(&'a Parameter<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Decl(Decl<'a>),
    Expr(&'a Expr<'a>),
    Block(&'a Block<'a>),
    Attributed(&'a [Attribute<'a>], &'a Stmt<'a>),
    If(Condition<'a>, &'a Stmt<'a>, Option<&'a Stmt<'a>>),
    While(Condition<'a>, &'a Stmt<'a>),
    DoWhile(&'a Stmt<'a>, &'a Expr<'a>),
    For(&'a Stmt<'a>, Option<Condition<'a>>, Option<&'a Expr<'a>>, &'a Stmt<'a>),
    Switch(Condition<'a>, &'a Stmt<'a>),
    /// `case value:` or `default:`.
    Label(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Discard,
    Return(Option<&'a Expr<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Number(Symbol),
    Char(Symbol),
    /// Adjacent string literals, with their quotes.
    String(&'a [Symbol]),
    Bool(bool),
    This,
    Path(&'a Path<'a>),
    Paren(&'a Expr<'a>),
    Unary(UnaryOp, &'a Expr<'a>),
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `=`, or with an operator, `+=` and its kin.
    Assign(Option<BinaryOp>, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    Comma(&'a Expr<'a>, &'a Expr<'a>),
    Cast(&'a Type<'a>, &'a Expr<'a>),
    Call(&'a Expr<'a>, &'a [&'a Expr<'a>]),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Member(&'a Expr<'a>, &'a Path<'a>),
    SizeOf(TemplateArgument<'a>),
    /// `{a, b}`, in an initialiser.
    List(&'a [&'a Expr<'a>]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Not => "!",
            Self::Complement => "~",
            Self::PreIncrement | Self::PostIncrement => "++",
            Self::PreDecrement | Self::PostDecrement => "--",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    LogicalAnd,
    LogicalOr,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::LogicalAnd => "&&",
            Self::LogicalOr => "||",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
        }
    }
}
