//! The grammar's terminals, and the words and punctuators that always stand for the same one.

use super::ast::{BinaryOp, Modifier, RecordKeyword};
use crate::Symbol;
use crate::options::LanguageVersion;
use crate::token::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminal {
    /// An identifier, or an operator's name such as `operator+`.
    Name(Symbol),
    Number(Symbol),
    Char(Symbol),
    String(Symbol),
    Bool(bool),
    Modifier(Modifier),
    Record(RecordKeyword),
    /// `enum`, or if true `enum class`.
    Enum(bool),
    /// `cbuffer`, or if true `tbuffer`.
    Buffer(bool),
    /// An operator that is never unary.
    Binary(BinaryOp),
    CompoundAssign(BinaryOp),
    Attribute,
    Break,
    Case,
    Continue,
    Decltype,
    Default,
    Discard,
    Do,
    Else,
    For,
    If,
    Namespace,
    Return,
    SizeOf,
    SizeOfType,
    StaticAssert,
    Switch,
    Template,
    This,
    Typename,
    Using,
    While,
    LeftParen,
    CastOpen,
    RightParen,
    LeftBracket,
    AttributeOpen,
    RightBracket,
    LeftBrace,
    RightBrace,
    TemplateOpen,
    TemplateClose,
    Comma,
    Semicolon,
    Colon,
    /// The `:` before base classes or an enum's underlying type.
    BaseColon,
    Scope,
    /// A `::` that starts a path.
    RootScope,
    Question,
    Dot,
    Assign,
    Plus,
    Minus,
    Not,
    Complement,
    Increment,
    Decrement,
    /// A token of C++ that no rule of the grammar accepts.
    Unsupported,
    End,
}

impl Terminal {
    pub fn starts_expression(self) -> bool {
        use Terminal::*;
        matches!(self, Name(_) | RootScope | Number(_) | Char(_) | String(_) | Bool(_) | This)
            || matches!(self, LeftParen | CastOpen | SizeOf | SizeOfType)
            || matches!(self, Plus | Minus | Not | Complement | Increment | Decrement)
    }
}

/// What an identifier is before any declaration is considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Plain,
    Keyword(Terminal),
    /// A modifier where a type follows, and otherwise a name.
    Contextual(Modifier),
    Operator,
    Technique,
    SamplerState,
}

pub fn word(text: &str, language: LanguageVersion) -> Word {
    use Modifier::*;
    if let Some(modifier) = Modifier::from_spelling(text) {
        return match modifier {
            Precise | Sample | Center | GloballyCoherent | ReorderCoherent | Indices | Vertices
            | Primitives | Payload => Word::Contextual(modifier),
            _ => Word::Keyword(Terminal::Modifier(modifier)),
        };
    }
    Word::Keyword(match text {
        "operator" => return Word::Operator,
        "technique" | "Technique" | "technique10" | "technique11" => return Word::Technique,
        "sampler_state" => return Word::SamplerState,
        "true" => Terminal::Bool(true),
        "false" => Terminal::Bool(false),
        "struct" => Terminal::Record(RecordKeyword::Struct),
        "class" => Terminal::Record(RecordKeyword::Class),
        "interface" => Terminal::Record(RecordKeyword::Interface),
        "cbuffer" => Terminal::Buffer(false),
        "tbuffer" => Terminal::Buffer(true),
        "enum" if language >= LanguageVersion::V2017 => Terminal::Enum(false),
        "template" if language >= LanguageVersion::V2021 => Terminal::Template,
        "typename" if language >= LanguageVersion::V2021 => Terminal::Typename,
        "__attribute__" => Terminal::Attribute,
        "break" => Terminal::Break,
        "case" => Terminal::Case,
        "continue" => Terminal::Continue,
        "decltype" | "__decltype" | "__typeof" | "__typeof__" => Terminal::Decltype,
        "default" => Terminal::Default,
        "discard" => Terminal::Discard,
        "do" => Terminal::Do,
        "else" => Terminal::Else,
        "for" => Terminal::For,
        "if" => Terminal::If,
        "namespace" => Terminal::Namespace,
        "return" => Terminal::Return,
        "sizeof" => Terminal::SizeOf,
        "static_assert" | "_Static_assert" => Terminal::StaticAssert,
        "switch" => Terminal::Switch,
        "this" => Terminal::This,
        "using" => Terminal::Using,
        "while" => Terminal::While,
        "asm" | "catch" | "char" | "const_cast" | "delete" | "dynamic_cast" | "enum"
        | "explicit" | "friend" | "goto" | "long" | "mutable" | "new" | "private" | "protected"
        | "public" | "reinterpret_cast" | "short" | "signed" | "static_cast" | "template"
        | "throw" | "try" | "typeid" | "typename" | "union" | "virtual" | "__declspec" => {
            Terminal::Unsupported
        }
        _ => return Word::Plain,
    })
}

/// The usual meaning of a token that is not an identifier.
pub fn punctuator(kind: TokenKind, text: Symbol) -> Terminal {
    use Terminal::{Binary, CompoundAssign};
    match kind {
        TokenKind::Number => Terminal::Number(text),
        TokenKind::Char => Terminal::Char(text),
        TokenKind::String => Terminal::String(text),
        TokenKind::LeftParen => Terminal::LeftParen,
        TokenKind::RightParen => Terminal::RightParen,
        TokenKind::LeftBracket => Terminal::LeftBracket,
        TokenKind::RightBracket => Terminal::RightBracket,
        TokenKind::LeftBrace => Terminal::LeftBrace,
        TokenKind::RightBrace => Terminal::RightBrace,
        TokenKind::Comma => Terminal::Comma,
        TokenKind::Semicolon => Terminal::Semicolon,
        TokenKind::Colon => Terminal::Colon,
        TokenKind::ColonColon => Terminal::Scope,
        TokenKind::Question => Terminal::Question,
        TokenKind::Dot => Terminal::Dot,
        TokenKind::Equal => Terminal::Assign,
        TokenKind::Plus => Terminal::Plus,
        TokenKind::Minus => Terminal::Minus,
        TokenKind::Bang => Terminal::Not,
        TokenKind::Tilde => Terminal::Complement,
        TokenKind::PlusPlus => Terminal::Increment,
        TokenKind::MinusMinus => Terminal::Decrement,
        TokenKind::Star => Binary(BinaryOp::Multiply),
        TokenKind::Slash => Binary(BinaryOp::Divide),
        TokenKind::Percent => Binary(BinaryOp::Remainder),
        TokenKind::Amp => Binary(BinaryOp::BitAnd),
        TokenKind::Pipe => Binary(BinaryOp::BitOr),
        TokenKind::Caret => Binary(BinaryOp::BitXor),
        TokenKind::AmpAmp => Binary(BinaryOp::LogicalAnd),
        TokenKind::PipePipe => Binary(BinaryOp::LogicalOr),
        TokenKind::LessLess => Binary(BinaryOp::ShiftLeft),
        TokenKind::Less => Binary(BinaryOp::Less),
        TokenKind::Greater | TokenKind::GreaterJoined => Binary(BinaryOp::Greater),
        TokenKind::LessEqual => Binary(BinaryOp::LessEqual),
        TokenKind::GreaterEqual => Binary(BinaryOp::GreaterEqual),
        TokenKind::EqualEqual => Binary(BinaryOp::Equal),
        TokenKind::BangEqual => Binary(BinaryOp::NotEqual),
        TokenKind::PlusEqual => CompoundAssign(BinaryOp::Add),
        TokenKind::MinusEqual => CompoundAssign(BinaryOp::Subtract),
        TokenKind::StarEqual => CompoundAssign(BinaryOp::Multiply),
        TokenKind::SlashEqual => CompoundAssign(BinaryOp::Divide),
        TokenKind::PercentEqual => CompoundAssign(BinaryOp::Remainder),
        TokenKind::AmpEqual => CompoundAssign(BinaryOp::BitAnd),
        TokenKind::PipeEqual => CompoundAssign(BinaryOp::BitOr),
        TokenKind::CaretEqual => CompoundAssign(BinaryOp::BitXor),
        TokenKind::LessLessEqual => CompoundAssign(BinaryOp::ShiftLeft),
        _ => Terminal::Unsupported,
    }
}
