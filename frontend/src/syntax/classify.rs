//! Turns preprocessed tokens into the grammar's terminals.
//!
//! HLSL's syntax depends on what names mean in two places: whether `(T)` is a cast, and whether
//! `f<` opens template arguments. Without pointers or parenthesised declarators a declaration is
//! simply a name that follows a type, so this pass follows scopes by itself and needs no feedback
//! from the parser. It also drops the legacy effect syntax.

use super::ast::{BinaryOp, Modifier, RecordKeyword};
use super::names::{Meaning, Names, UndoLog};
use super::terminal::{Terminal, Word, punctuator};
use crate::options::LanguageVersion;
use crate::program::Orientation;
use crate::token::{Token, TokenKind};
use crate::{Diagnostic, Diagnostics, Interner, Symbol};

/// How deep brackets may nest, as in DXC.
const MAX_BRACKET_DEPTH: usize = 256;

/// A terminal between the positions of its first token and of the token after its last.
#[derive(Clone, Copy)]
pub struct Placed {
    pub terminal: Terminal,
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
pub struct Classified {
    /// The last one is `End`.
    pub terminals: Vec<Placed>,
    /// The position of each `#pragma pack_matrix`.
    pub pack_matrix: Vec<(u32, Orientation)>,
}

/// Returns `None`, after an error, if brackets nest too deeply.
pub fn classify(
    tokens: &[Token],
    texts: &mut Interner,
    language: LanguageVersion,
    diagnostics: &mut Diagnostics,
) -> Option<Classified> {
    let mut classifier = Classifier {
        tokens,
        next: 0,
        texts,
        diagnostics,
        language,
        names: Names::new(language),
        frame: Frame::new(Bracket::Brace, 0, 0),
        outer: Vec::new(),
        scoped: Vec::new(),
        parameters: Vec::new(),
        previous: Terminal::Semicolon,
        dependent_end: 0,
        output: Classified { terminals: Vec::with_capacity(tokens.len()), ..Default::default() },
    };
    while classifier.kind(classifier.next) != TokenKind::End {
        classifier.step();
        if classifier.outer.len() > MAX_BRACKET_DEPTH {
            let message =
                format!("brackets nest more than {MAX_BRACKET_DEPTH} deep, which is the limit");
            classifier.diagnostics.error(tokens[classifier.next - 1].span, message);
            return None;
        }
    }
    classifier.next = tokens.len() - 1;
    classifier.emit(Terminal::End, 1);
    Some(classifier.output)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bracket {
    Brace,
    /// A parenthesis or a square bracket.
    Round,
    TemplateArguments,
    TemplateParameters,
}

/// Where the classifier stands in the current declaration or statement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Start,
    /// Between `struct` or `enum` and the body.
    TypeHead,
    /// After the body of a struct or enum, or the comma between declarators.
    BeforeName,
    AfterVariable,
    AfterFunction,
    Initializer,
}

struct Frame {
    bracket: Bracket,
    place: Place,
    is_typedef: bool,
    is_template: bool,
    /// Whether a template's type parameter has been named inside it.
    is_dependent: bool,
    /// The lengths of the undo logs when the bracket opened.
    scoped: usize,
    parameters: usize,
}

impl Frame {
    fn new(bracket: Bracket, scoped: usize, parameters: usize) -> Self {
        let place = Place::Start;
        Self {
            bracket,
            place,
            is_typedef: false,
            is_template: false,
            is_dependent: false,
            scoped,
            parameters,
        }
    }
}

struct Classifier<'t> {
    tokens: &'t [Token],
    next: usize,
    texts: &'t mut Interner,
    diagnostics: &'t mut Diagnostics,
    language: LanguageVersion,
    names: Names,
    frame: Frame,
    outer: Vec<Frame>,
    /// Names that last until their brace closes.
    scoped: UndoLog,
    /// Names declared in other brackets, which last until the enclosing declaration ends.
    parameters: UndoLog,
    previous: Terminal,
    /// The position after the last template arguments that named a parameter.
    dependent_end: usize,
    output: Classified,
}

impl Classifier<'_> {
    fn kind(&self, at: usize) -> TokenKind {
        self.tokens.get(at).map_or(TokenKind::End, |token| token.kind)
    }

    fn word(&mut self, at: usize) -> Option<Word> {
        (self.kind(at) == TokenKind::Identifier)
            .then(|| self.names.entry(self.tokens[at].text, self.texts).word)
    }

    fn is_name(&mut self, at: usize) -> bool {
        matches!(self.word(at), Some(Word::Plain | Word::Contextual(_)))
    }

    fn meaning(&mut self, symbol: Symbol, qualified: bool) -> Meaning {
        let entry = self.names.entry(symbol, self.texts);
        if qualified { entry.ever } else { entry.visible }
    }

    fn is_type(&mut self, at: usize) -> bool {
        self.is_name(at) && self.meaning(self.tokens[at].text, false).contains(Meaning::TYPE)
    }

    /// Consumes `count` tokens as one terminal.
    fn emit(&mut self, terminal: Terminal, count: usize) {
        let (start, end) = (self.next as u32, (self.next + count) as u32);
        self.output.terminals.push(Placed { terminal, start, end });
        self.next += count;
        self.previous = terminal;
    }

    fn open(&mut self, terminal: Terminal, bracket: Bracket) {
        let inner = Frame::new(bracket, self.scoped.len(), self.parameters.len());
        self.outer.push(std::mem::replace(&mut self.frame, inner));
        self.emit(terminal, 1);
    }

    fn close(&mut self) {
        if let Some(outer) = self.outer.pop() {
            self.frame = outer;
        }
    }

    fn end_declaration(&mut self) {
        if self.frame.bracket == Bracket::Brace {
            self.names.undo(&mut self.parameters, self.frame.parameters);
        }
        self.frame = Frame::new(self.frame.bracket, self.frame.scoped, self.frame.parameters);
    }

    fn declare(&mut self, symbol: Symbol, mut meaning: Meaning) {
        let entry = self.names.entry(symbol, self.texts);
        if std::mem::take(&mut self.frame.is_template) {
            meaning |= Meaning::TEMPLATE;
        }
        let in_brace = self.frame.bracket == Bracket::Brace;
        let log = if in_brace { &mut self.scoped } else { &mut self.parameters };
        log.push((symbol, entry.visible));
        entry.visible = meaning;
        entry.ever |= meaning;
    }

    fn step(&mut self) {
        let token = self.tokens[self.next];
        let following = self.kind(self.next + 1);
        let in_angles =
            matches!(self.frame.bracket, Bracket::TemplateArguments | Bracket::TemplateParameters);
        match token.kind {
            TokenKind::Identifier => self.identifier(token.text),
            TokenKind::LeftParen => self.left_paren(),
            TokenKind::LeftBrace => self.left_brace(),
            TokenKind::Less => self.less(),
            TokenKind::LeftBracket if following == TokenKind::LeftBracket => {
                self.open(Terminal::AttributeOpen, Bracket::Round);
                self.outer.push(Frame { ..self.frame });
                self.next += 1;
            }
            TokenKind::LeftBracket => self.open(Terminal::LeftBracket, Bracket::Round),
            TokenKind::RightParen | TokenKind::RightBracket => {
                if self.frame.bracket != Bracket::Brace {
                    self.close();
                }
                self.emit(punctuator(token.kind, token.text), 1);
            }
            TokenKind::RightBrace => self.right_brace(),
            TokenKind::Greater | TokenKind::GreaterJoined if in_angles => self.close_angles(),
            TokenKind::GreaterJoined if following == TokenKind::GreaterEqual => {
                self.emit(Terminal::CompoundAssign(BinaryOp::ShiftRight), 2);
            }
            TokenKind::GreaterJoined => self.emit(Terminal::Binary(BinaryOp::ShiftRight), 2),
            TokenKind::ColonColon if !self.follows_path() => self.emit(Terminal::RootScope, 1),
            TokenKind::Colon if self.frame.place == Place::TypeHead => {
                self.emit(Terminal::BaseColon, 1);
            }
            TokenKind::PackRowMajor => self.pack_matrix(Orientation::RowMajor),
            TokenKind::PackColumnMajor => self.pack_matrix(Orientation::ColumnMajor),
            kind => {
                self.separator(kind);
                self.emit(punctuator(kind, token.text), 1);
            }
        }
    }

    fn separator(&mut self, kind: TokenKind) {
        match (kind, self.frame.place) {
            (TokenKind::Semicolon, _) => self.end_declaration(),
            (TokenKind::Equal, Place::AfterVariable) => self.frame.place = Place::Initializer,
            (TokenKind::Comma, Place::AfterVariable | Place::Initializer) => {
                let in_brace = self.frame.bracket == Bracket::Brace;
                self.frame.place = if in_brace { Place::BeforeName } else { Place::Start };
            }
            _ => {}
        }
    }

    fn pack_matrix(&mut self, orientation: Orientation) {
        self.output.pack_matrix.push((self.next as u32, orientation));
        self.next += 1;
    }

    fn follows_path(&self) -> bool {
        matches!(self.previous, Terminal::Name(_) | Terminal::TemplateClose)
    }

    fn identifier(&mut self, symbol: Symbol) {
        let word = self.names.entry(symbol, self.texts).word;
        match word {
            Word::Plain => self.name(symbol, 1),
            Word::Contextual(modifier) if self.precedes_type() => {
                self.emit(Terminal::Modifier(modifier), 1);
            }
            Word::Contextual(_) => self.name(symbol, 1),
            Word::Keyword(terminal) => self.keyword(terminal),
            Word::Operator => self.operator_name(),
            Word::Technique => {
                let start = self.next;
                while !matches!(self.kind(self.next), TokenKind::LeftBrace | TokenKind::End) {
                    self.next += 1;
                }
                self.skip_effect(start, "effect technique ignored");
            }
            Word::SamplerState if self.previous == Terminal::Assign => {
                self.output.terminals.pop();
                self.next += 1;
                self.skip_effect(self.next - 1, "effect sampler_state ignored");
            }
            Word::SamplerState => self.emit(Terminal::Unsupported, 1),
        }
    }

    fn precedes_type(&mut self) -> bool {
        self.kind(self.next + 1) == TokenKind::Identifier && self.previous != Terminal::Dot
    }

    fn keyword(&mut self, mut terminal: Terminal) {
        let mut count = 1;
        let starts_template_parameter = self.frame.bracket == Bracket::TemplateParameters
            && (matches!(self.previous, Terminal::TemplateOpen | Terminal::Comma)
                || self.frame.is_template)
            && !matches!(self.kind(self.next + 2), TokenKind::ColonColon | TokenKind::Less);
        match terminal {
            Terminal::Typename | Terminal::Record(RecordKeyword::Class)
                if starts_template_parameter =>
            {
                terminal = Terminal::Typename;
            }
            // These two only tell C++ how to parse a dependent name.
            Terminal::Typename => return self.next += 1,
            Terminal::Template if matches!(self.previous, Terminal::Dot | Terminal::Scope) => {
                self.next += 1;
                if self.is_name(self.next) {
                    let name = self.tokens[self.next].text;
                    self.names.entry(name, self.texts).ever |= Meaning::TEMPLATE;
                }
                return;
            }
            Terminal::Modifier(Modifier::Typedef) => self.frame.is_typedef = true,
            Terminal::Modifier(Modifier::Unsigned) if !self.is_type(self.next + 1) => {
                terminal = Terminal::Name(self.texts.intern("uint"));
            }
            Terminal::Record(_) => self.frame.place = Place::TypeHead,
            Terminal::Enum(_) => {
                self.frame.place = Place::TypeHead;
                if let Some(Word::Keyword(Terminal::Record(_))) = self.word(self.next + 1) {
                    (terminal, count) = (Terminal::Enum(true), 2);
                }
            }
            Terminal::SizeOf
                if self.type_in_parens(self.next + 1).is_some_and(|(_, sure)| sure) =>
            {
                terminal = Terminal::SizeOfType;
            }
            _ => {}
        }
        self.emit(terminal, count);
    }

    fn name(&mut self, symbol: Symbol, count: usize) {
        let after = self.kind(self.next + count);
        if self.frame.bracket == Bracket::TemplateArguments {
            self.frame.is_dependent |= self.meaning(symbol, false).contains(Meaning::PARAMETER);
        }
        if after == TokenKind::Less && self.lacks_template() {
            self.portability_error(
                "template-missing",
                "a member template of a dependent type needs 'template'",
            );
        }
        if self.previous == Terminal::Enum(false)
            && self.is_name(self.next + 1)
            && !self.meaning(symbol, true).contains(Meaning::TYPE)
        {
            self.diagnostics.error(
                self.tokens[self.next].span,
                "an enum cannot be named before its definition",
            );
        }
        if after == TokenKind::ColonColon && self.lacks_typename(symbol) {
            self.portability_error(
                "typename-missing",
                "a type that depends on a template parameter needs 'typename'",
            );
        }
        match self.previous {
            Terminal::Typename => self.declare(symbol, Meaning::TYPE | Meaning::PARAMETER),
            Terminal::Using if matches!(after, TokenKind::Equal | TokenKind::LeftBracket) => {
                self.declare(symbol, Meaning::TYPE)
            }
            Terminal::Record(_) | Terminal::Enum(_) | Terminal::RightBracket
                if self.frame.place == Place::TypeHead =>
            {
                let kept = self.meaning(symbol, false) & Meaning::TEMPLATE;
                self.declare(symbol, Meaning::TYPE | kept);
            }
            _ if self.follows_path() || self.frame.place == Place::BeforeName => {
                self.declarator(symbol, after);
            }
            Terminal::Scope
                if self.frame.place == Place::AfterVariable && after == TokenKind::LeftParen =>
            {
                self.frame.place = Place::AfterFunction
            }
            _ => {}
        }
        self.emit(Terminal::Name(symbol), count);
    }

    /// Whether this starts a declaration such as `T::Type name`.
    fn lacks_typename(&mut self, symbol: Symbol) -> bool {
        self.meaning(symbol, false).contains(Meaning::PARAMETER)
            && self.previous != Terminal::Scope
            && self.is_name(self.next + 3)
            && self.word(self.next - 1) != Some(Word::Keyword(Terminal::Typename))
    }

    /// Whether this is the `Inner` of a declaration such as `Outer<T>::Inner<0> name`.
    fn lacks_template(&mut self) -> bool {
        self.previous == Terminal::Scope
            && self.dependent_end + 1 == self.next
            && self.closing_angle(self.next + 1).is_some_and(|end| {
                self.is_name(end + 1) && self.kind(end + 2) != TokenKind::LeftParen
            })
    }

    /// Reports a breach of a rule that this parser could do without, so `-Wno-FLAG` lifts it.
    fn portability_error(&mut self, flag: &'static str, message: &str) {
        let error = Diagnostic::error(self.tokens[self.next].span, message);
        self.diagnostics.report(Diagnostic { flag: Some(flag), ..error });
    }

    fn declarator(&mut self, symbol: Symbol, after: TokenKind) {
        let is_template = self.meaning(symbol, false) & Meaning::TEMPLATE;
        self.frame.place = Place::AfterVariable;
        match after {
            TokenKind::ColonColon => {}
            TokenKind::Less if !is_template.is_empty() => self.frame.place = Place::AfterFunction,
            _ if self.frame.is_typedef => self.declare(symbol, Meaning::TYPE),
            TokenKind::LeftParen => {
                self.frame.place = Place::AfterFunction;
                self.declare(symbol, Meaning::VALUE | is_template);
            }
            _ => self.declare(symbol, Meaning::VALUE),
        }
    }

    /// Joins `operator` and its punctuation into one name.
    fn operator_name(&mut self) {
        let count = match self.kind(self.next + 1) {
            TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::GreaterJoined => 3,
            TokenKind::Identifier | TokenKind::End => return self.emit(Terminal::Unsupported, 1),
            _ => 2,
        };
        if self.language < LanguageVersion::V2021 || self.kind(self.next + 2) == TokenKind::End {
            return self.emit(Terminal::Unsupported, 1);
        }
        let parts = &self.tokens[self.next..self.next + count];
        let text: String = parts.iter().map(|token| token.spelling(self.texts)).collect();
        let symbol = self.texts.intern(&text);
        self.name(symbol, count);
    }

    fn left_paren(&mut self) {
        let expects_operand = !self.follows_path()
            && !matches!(
                self.previous,
                Terminal::If
                    | Terminal::While
                    | Terminal::Switch
                    | Terminal::For
                    | Terminal::SizeOfType
                    | Terminal::Decltype
                    | Terminal::StaticAssert
            );
        // An operand right after the parenthesis shows a cast even if the type is misspelled.
        let is_cast = expects_operand
            && self.type_in_parens(self.next).is_some_and(|(after, sure)| {
                sure || self.kind(after) == TokenKind::Number || self.is_name(after)
            });
        self.open(if is_cast { Terminal::CastOpen } else { Terminal::LeftParen }, Bracket::Round);
    }

    /// If a type could fill the parentheses at `at`: the position after them, and whether it is
    /// known to be a type.
    fn type_in_parens(&mut self, mut at: usize) -> Option<(usize, bool)> {
        if self.kind(at) != TokenKind::LeftParen {
            return None;
        }
        at += 1;
        let mut sure = false;
        let mut names_type = false;
        loop {
            match (self.kind(at), self.word(at)) {
                (_, Some(Word::Keyword(Terminal::Decltype))) => {
                    sure = true;
                    at =
                        self.skip_brackets(at + 1, TokenKind::LeftParen, TokenKind::RightParen) - 1;
                }
                (_, Some(Word::Keyword(Terminal::Template))) | (TokenKind::ColonColon, _) => {}
                (_, Some(Word::Keyword(keyword))) => {
                    use Terminal::{Enum, Modifier, Record, Typename};
                    sure = matches!(keyword, Modifier(_) | Record(_) | Enum(_) | Typename);
                    sure.then_some(())?;
                }
                (_, Some(_)) => {
                    let qualified = self.kind(at - 1) == TokenKind::ColonColon;
                    let meaning = self.meaning(self.tokens[at].text, qualified);
                    names_type = meaning.contains(Meaning::TYPE);
                    if self.kind(at + 1) == TokenKind::Less && meaning.contains(Meaning::TEMPLATE) {
                        at = self.closing_angle(at + 1)?;
                    }
                }
                (TokenKind::LeftBracket, _) if sure || names_type => {
                    at =
                        self.skip_brackets(at, TokenKind::LeftBracket, TokenKind::RightBracket) - 1;
                }
                (TokenKind::RightParen, _) if self.kind(at - 1) != TokenKind::LeftParen => {
                    return Some((at + 1, sure || names_type));
                }
                _ => return None,
            }
            at += 1;
        }
    }

    /// The position of the `>` that could close the `<` at `at`.
    fn closing_angle(&mut self, at: usize) -> Option<usize> {
        let (mut angles, mut rounds) = (1, 0u32);
        // The bound keeps a file full of unclosed brackets from taking quadratic time.
        for at in at + 1..at + 1024 {
            match self.kind(at) {
                TokenKind::LeftParen | TokenKind::LeftBracket => rounds += 1,
                TokenKind::RightParen | TokenKind::RightBracket => {
                    rounds = rounds.checked_sub(1)?
                }
                TokenKind::Less if rounds == 0 && self.is_name(at - 1) => {
                    let meaning = self.meaning(self.tokens[at - 1].text, true);
                    angles += u32::from(meaning.contains(Meaning::TEMPLATE));
                }
                TokenKind::Greater | TokenKind::GreaterJoined if rounds == 0 => angles -= 1,
                TokenKind::Semicolon | TokenKind::LeftBrace | TokenKind::End => return None,
                _ => {}
            }
            if angles == 0 {
                return Some(at);
            }
        }
        None
    }

    fn less(&mut self) {
        if self.previous == Terminal::Template {
            return self.open(Terminal::TemplateOpen, Bracket::TemplateParameters);
        }
        if let Terminal::Name(symbol) = self.previous {
            let before = self.output.terminals.iter().nth_back(1).map(|it| it.terminal);
            let qualified = matches!(before, Some(Terminal::Dot | Terminal::Scope));
            // `x < float>` compares nothing, so `x` is a template that sema will not find.
            let holds_type = self.is_type(self.next + 1)
                && matches!(self.kind(self.next + 2), TokenKind::Greater | TokenKind::Comma);
            if (holds_type || self.meaning(symbol, qualified).contains(Meaning::TEMPLATE))
                && self.closing_angle(self.next).is_some()
            {
                return self.open(Terminal::TemplateOpen, Bracket::TemplateArguments);
            }
        }
        if self.frame.place == Place::AfterVariable && self.frame.bracket == Bracket::Brace {
            return self.skip_effect(self.next, "effect annotation ignored");
        }
        self.emit(Terminal::Binary(BinaryOp::Less), 1);
    }

    fn close_angles(&mut self) {
        let ends_header = self.frame.bracket == Bracket::TemplateParameters;
        if self.frame.is_dependent {
            self.dependent_end = self.next + 1;
        }
        self.close();
        if self.kind(self.next) == TokenKind::GreaterJoined
            && self.language < LanguageVersion::V202x
        {
            self.portability_error(
                "joined-angle-brackets",
                "write '> >': before HLSL 202x, '>>' is a shift",
            );
        }
        self.emit(Terminal::TemplateClose, 1);
        if ends_header {
            self.frame.is_template = true;
            // A name after a template's header is a type, not a declarator.
            self.previous = Terminal::Semicolon;
        }
    }

    fn left_brace(&mut self) {
        if self.frame.place == Place::AfterVariable && self.frame.bracket == Bracket::Brace {
            return self.skip_effect(self.next, "effect state block ignored");
        }
        self.open(Terminal::LeftBrace, Bracket::Brace);
    }

    fn right_brace(&mut self) {
        while self.frame.bracket != Bracket::Brace {
            self.close();
        }
        self.names.undo(&mut self.parameters, self.frame.parameters);
        self.names.undo(&mut self.scoped, self.frame.scoped);
        self.close();
        match self.frame.place {
            Place::TypeHead => self.frame.place = Place::BeforeName,
            Place::Initializer => {}
            _ => self.end_declaration(),
        }
        self.emit(Terminal::RightBrace, 1);
    }

    /// The position after the bracket that matches the one at `at`.
    fn skip_brackets(&self, mut at: usize, open: TokenKind, close: TokenKind) -> usize {
        let mut depth = 0;
        while self.kind(at) != TokenKind::End {
            depth += i32::from(self.kind(at) == open) - i32::from(self.kind(at) == close);
            at += 1;
            if depth <= 0 {
                break;
            }
        }
        at
    }

    /// Skips the bracketed effect syntax at the next token.
    fn skip_effect(&mut self, start: usize, what: &str) {
        self.next = match self.kind(self.next) {
            TokenKind::Less => self.skip_brackets(self.next, TokenKind::Less, TokenKind::Greater),
            _ => self.skip_brackets(self.next, TokenKind::LeftBrace, TokenKind::RightBrace),
        };
        let span = self.tokens[start].span;
        if self.kind(self.next) == TokenKind::End
            && self.kind(self.next - 1) != TokenKind::RightBrace
        {
            self.diagnostics.error(span, "this bracket is never closed");
        } else {
            let message = format!("{what}: effect syntax is deprecated");
            self.diagnostics.warning("effects-syntax", span, message);
        }
    }
}
