//! The tokens that the lexer makes and the preprocessor hands to the parser.

use logos::Logos;

use crate::{Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The spelling, quotes included, of a kind without a [fixed one](TokenKind::spelling).
    pub text: Symbol,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        /// The first token of its line.
        const LINE_START = 1;
        /// White space or a comment comes before it.
        const SPACE_BEFORE = 2;
        /// A macro's name met inside that macro's own expansion, which never expands again.
        const NO_EXPAND = 4;
    }
}

/// Declares the kinds of token, with the punctuators' spellings written once.
macro_rules! token_kinds {
    ($($name:ident $spelling:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Logos)]
        pub enum TokenKind {
            /// A name or a keyword.
            #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*")]
            Identifier,
            /// A preprocessing number, not yet checked: `1`, `0x1Fu`, `.5e-3f`, `1.#INF`.
            /// A swizzled literal (`1.xxx`, `0.5.xx`) is a number, a `.` and an identifier.
            #[regex(r"\.?[0-9]", crate::lexer::finish_number)]
            Number,
            #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
            String,
            #[regex(r"'([^'\\\n]|\\[^\n])*'")]
            Char,
            /// A character that starts no token. The preprocessor reports and drops it.
            Unknown,
            /// A `>` with another `>` right behind it: `>>` is `GreaterJoined Greater`, and `>>=` is
            /// `GreaterJoined GreaterEqual`, so that either can close template arguments.
            GreaterJoined,
            /// `#pragma pack_matrix(row_major)`.
            PackRowMajor,
            /// `#pragma pack_matrix(column_major)`.
            PackColumnMajor,
            /// The last token of the preprocessor's output.
            End,
            $(#[token($spelling)] $name,)*
        }

        impl TokenKind {
            /// How every token of this kind is written, if they are all written alike.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some($spelling),)*
                    Self::GreaterJoined => Some(">"),
                    Self::PackRowMajor => Some("#pragma pack_matrix(row_major)"),
                    Self::PackColumnMajor => Some("#pragma pack_matrix(column_major)"),
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    LeftParen "("  RightParen ")"  LeftBracket "["  RightBracket "]"  LeftBrace "{"  RightBrace "}"
    Comma ","  Semicolon ";"  Colon ":"  ColonColon "::"  Question "?"
    Dot "."  Ellipsis "..."  Arrow "->"  Hash "#"  HashHash "##"
    Plus "+"  Minus "-"  Star "*"  Slash "/"  Percent "%"  PlusPlus "++"  MinusMinus "--"
    Amp "&"  Pipe "|"  Caret "^"  Tilde "~"  Bang "!"  AmpAmp "&&"  PipePipe "||"  LessLess "<<"
    Less "<"  Greater ">"  LessEqual "<="  GreaterEqual ">="  EqualEqual "=="  BangEqual "!="
    Equal "="  PlusEqual "+="  MinusEqual "-="  StarEqual "*="  SlashEqual "/="  PercentEqual "%="
    AmpEqual "&="  PipeEqual "|="  CaretEqual "^="  LessLessEqual "<<="
}

impl Token {
    pub fn new(kind: TokenKind, text: Symbol, span: Span) -> Self {
        Self { kind, flags: TokenFlags::empty(), text, span }
    }

    /// The token as the source spells it.
    pub fn spelling<'a>(&self, names: &'a crate::Interner) -> &'a str {
        self.kind.spelling().unwrap_or_else(|| &names[self.text])
    }
}
