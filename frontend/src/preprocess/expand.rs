//! Macro expansion.
//!
//! A replacement goes on a stack of pending tokens, which are read before the files are. A macro
//! stays active, and cannot expand again, until a token from below its replacement is read.

use std::ops::Range;

use smallvec::SmallVec;

use super::macros::{Builtin, Macro, MacroKind};
use super::{Preprocessor, quote};
use crate::lexer::first_token;
use crate::token::{Token, TokenFlags, TokenKind};
use crate::{Diagnostic, Span, Symbol};

/// How many tokens all of a compile's expansions may copy.
const MAX_TOKENS: usize = 1 << 23;
/// How deeply macros may nest, in bodies or in arguments.
const MAX_DEPTH: usize = 1024;

#[derive(Default)]
pub(super) struct Expander {
    /// The next token is the last.
    pending: Vec<Token>,
    /// Each macro being expanded, with the number of pending tokens below its replacement.
    active: Vec<(Symbol, usize)>,
    argument_depth: usize,
    tokens_copied: usize,
    counter: u32,
    /// Within `#if`, where `defined` and `__has_include` are operators.
    pub in_condition: bool,
}

impl Expander {
    /// Whether the next token comes from a file.
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }
}

#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    ranges: SmallVec<[Range<usize>; 8]>,
}

impl Arguments {
    fn get(&self, index: usize) -> &[Token] {
        &self.tokens[self.ranges[index].clone()]
    }
}

impl Preprocessor<'_> {
    /// The next token that is not a macro's invocation.
    #[inline]
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            if token.kind != TokenKind::Identifier || !self.expand(token) {
                return token;
            }
        }
    }

    /// Expands a list of tokens in isolation from what follows it.
    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        self.expander.tokens_copied += tokens.len();
        self.expander.pending.push(Token::new(TokenKind::End, Symbol::EMPTY, Span::NONE));
        self.expander.pending.extend(tokens.iter().rev());
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            match self.next_expanded() {
                token if token.kind == TokenKind::End => return expanded,
                token => expanded.push(token),
            }
        }
    }

    #[inline]
    fn next_unexpanded(&mut self) -> Token {
        let Expander { pending, active, .. } = &mut self.expander;
        while active.last().is_some_and(|&(_, below)| below >= pending.len()) {
            active.pop();
        }
        let Some(mut token) = pending.pop() else { return self.next_from_files() };
        if active.iter().any(|&(name, _)| name == token.text) {
            token.flags |= TokenFlags::NO_EXPAND;
        }
        token
    }

    /// Takes the next token if it is of this kind.
    fn accept(&mut self, kind: TokenKind) -> Option<Token> {
        let token = self.next_unexpanded();
        if token.kind != kind {
            self.expander.pending.push(token);
            return None;
        }
        Some(token)
    }

    /// Replaces the invocation that starts with `name`, if there is one.
    #[inline]
    fn expand(&mut self, name: Token) -> bool {
        match self.macros.get(name.text) {
            Some(definition) if !name.flags.contains(TokenFlags::NO_EXPAND) => {
                self.invoke(name, &definition.clone())
            }
            None if self.expander.in_condition && name.text == self.macros.defined => {
                self.defined_operator(name);
                true
            }
            _ => false,
        }
    }

    fn invoke(&mut self, name: Token, definition: &Macro) -> bool {
        let Expander { active, argument_depth, tokens_copied, .. } = &self.expander;
        if active.len() + argument_depth > MAX_DEPTH || *tokens_copied > MAX_TOKENS {
            let name_text = &self.names[name.text];
            let message = format!(
                "the expansion of macro '{name_text}' is too large: the limit is {MAX_TOKENS} tokens, {MAX_DEPTH} deep"
            );
            self.abandon(name.span, message);
            return false;
        }
        let mut replacement = match &definition.kind {
            MacroKind::Builtin(builtin) => return self.builtin(name, *builtin),
            MacroKind::Object => self.substitute(name, definition, &[], &Arguments::default()),
            MacroKind::Function { parameters, variadic } => {
                if self.accept(TokenKind::LeftParen).is_none() {
                    return false;
                }
                let splits = if *variadic { parameters.len() - 1 } else { usize::MAX };
                let Some(mut arguments) = self.arguments(name, splits) else { return true };
                if !self.fit(&mut arguments, name, definition, parameters.len(), *variadic) {
                    return true;
                }
                self.substitute(name, definition, parameters, &arguments)
            }
        };
        if let Some(first) = replacement.first_mut() {
            inherit_spacing(first, name);
        }
        let expander = &mut self.expander;
        expander.tokens_copied += replacement.len() + 1;
        expander.active.push((name.text, expander.pending.len()));
        expander.pending.extend(replacement.iter().rev());
        true
    }

    /// Reads from after a `(` to its `)`, splitting at no more than `splits` commas.
    fn arguments(&mut self, name: Token, splits: usize) -> Option<Arguments> {
        let mut arguments = Arguments::default();
        let (mut depth, mut start) = (0, 0);
        loop {
            let mut token = self.next_unexpanded();
            let end = arguments.tokens.len();
            match token.kind {
                TokenKind::End => {
                    self.expander.pending.push(token);
                    let name_text = &self.names[name.text];
                    self.abandon(
                        name.span,
                        format!("missing ')' after the arguments of '{name_text}'"),
                    );
                    return None;
                }
                TokenKind::RightParen if depth == 0 => {
                    arguments.ranges.push(start..end);
                    return Some(arguments);
                }
                TokenKind::Comma if depth == 0 && arguments.ranges.len() < splits => {
                    arguments.ranges.push(start..end);
                    start = end;
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ => {}
            }
            token.flags.remove(TokenFlags::LINE_START);
            arguments.tokens.push(token);
        }
    }

    /// Checks that there is one argument for each parameter, adding an empty variadic one.
    fn fit(
        &mut self,
        arguments: &mut Arguments,
        name: Token,
        definition: &Macro,
        wanted: usize,
        variadic: bool,
    ) -> bool {
        let given = arguments.ranges.len();
        if variadic && given + 1 == wanted {
            arguments.ranges.push(0..0);
        } else if given != wanted && (wanted, given, arguments.tokens.len()) != (0, 1, 0) {
            let name_text = &self.names[name.text];
            let amount = if given < wanted { "few" } else { "many" };
            let message = format!(
                "too {amount} arguments for macro '{name_text}', which takes {}{} but is given {given}",
                if variadic { "at least " } else { "" },
                wanted - usize::from(variadic),
            );
            let error = Diagnostic::error(name.span, message);
            self.diagnostics.report(error.with_note(definition.name.span, "it is defined here"));
            return false;
        }
        true
    }

    /// A macro's body with its parameters replaced and its `#` and `##` applied.
    fn substitute(
        &mut self,
        name: Token,
        definition: &Macro,
        parameters: &[Symbol],
        arguments: &Arguments,
    ) -> Vec<Token> {
        let body = &definition.body;
        let (Some(first), Some(last)) = (body.first(), body.last()) else { return Vec::new() };
        let Some(base) = self.output.sources.expand(first.span.to(last.span), name.span) else {
            self.abandon(name.span, "the program's text is too large");
            return Vec::new();
        };
        let relocate = |address: u32| address - first.span.start + base;
        let parameter = |token: &Token| parameters.iter().position(|&name| name == token.text);
        let variadic = matches!(definition.kind, MacroKind::Function { variadic: true, .. });
        let mut expanded: SmallVec<[_; 8]> = parameters.iter().map(|_| None).collect();

        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        // Where the left operand of a `##` begins in the result; it may be empty.
        let mut operand_start = 0;
        let mut pasting = false;
        let mut rest = body.iter().peekable();
        while let Some(&(mut token)) = rest.next() {
            token.span = Span { start: relocate(token.span.start), end: relocate(token.span.end) };
            if token.kind == TokenKind::HashHash {
                pasting = true;
                continue;
            }
            let start = result.len();
            if token.kind == TokenKind::Hash
                && let Some(index) = rest.peek().and_then(|next| parameter(next))
            {
                rest.next();
                let text = self.stringize(arguments.get(index));
                result.push(Token { kind: TokenKind::String, text, ..token });
            } else if let Some(index) = parameter(&token) {
                let argument = arguments.get(index);
                // In `, ## __VA_ARGS__` the operator only drops the comma before no arguments.
                if pasting
                    && variadic
                    && index + 1 == parameters.len()
                    && result.last().is_some_and(|last| last.kind == TokenKind::Comma)
                {
                    pasting = false;
                    result.truncate(start - usize::from(argument.is_empty()));
                }
                let pasted = pasting || rest.peek().is_some_and(|t| t.kind == TokenKind::HashHash);
                if pasted && !self.options.preprocessor.expand_before_pasting {
                    result.extend(argument);
                } else {
                    result.extend(&*expanded[index].get_or_insert_with(|| self.prescan(argument)));
                }
                if let Some(first) = result.get_mut(start) {
                    inherit_spacing(first, token);
                }
            } else {
                result.push(token);
            }
            if !std::mem::take(&mut pasting) {
                operand_start = start;
            } else if operand_start < start && start < result.len() {
                self.paste(&mut result, start, token.span);
            }
            if result.len() > MAX_TOKENS {
                self.abandon(
                    name.span,
                    format!(
                        "the expansion of this macro is too large: the limit is {MAX_TOKENS} tokens"
                    ),
                );
                return Vec::new();
            }
        }
        result
    }

    fn prescan(&mut self, argument: &[Token]) -> Vec<Token> {
        self.expander.argument_depth += 1;
        let expanded = self.expand_all(argument);
        self.expander.argument_depth -= 1;
        expanded
    }

    fn stringize(&mut self, tokens: &[Token]) -> Symbol {
        let mut text = String::new();
        for token in tokens {
            if !text.is_empty() && token.flags.contains(TokenFlags::SPACE_BEFORE) {
                text.push(' ');
            }
            text += token.spelling(self.names);
        }
        self.expander.tokens_copied += text.len();
        self.names.intern(&quote(&text))
    }

    /// Joins the token at `index` to the one before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, index: usize, span: Span) {
        let (left, right) = (tokens[index - 1], tokens[index]);
        let text = [left.spelling(self.names), right.spelling(self.names)].concat();
        self.expander.tokens_copied += text.len();
        match first_token(&text) {
            (TokenKind::GreaterJoined, _) => tokens[index - 1].kind = TokenKind::GreaterJoined,
            (kind, length) if length == text.len() => {
                let fixed = kind.spelling().is_some();
                let text = if fixed { Symbol::EMPTY } else { self.names.intern(&text) };
                let flags = left.flags - TokenFlags::NO_EXPAND;
                tokens[index - 1] = Token { kind, flags, text, span: left.span };
                tokens.remove(index);
            }
            _ => {
                let message = format!("pasting formed '{text}', an invalid preprocessing token");
                self.diagnostics.error(span, message);
            }
        }
    }

    fn builtin(&mut self, name: Token, builtin: Builtin) -> bool {
        let sources = &self.output.sources;
        let position = || sources.position(sources.use_site(name.span));
        let (kind, text) = match builtin {
            Builtin::File => (TokenKind::String, quote(position().map_or("", |at| at.path))),
            Builtin::Line => (TokenKind::Number, position().map_or(0, |at| at.line).to_string()),
            Builtin::Counter => {
                self.expander.counter += 1;
                (TokenKind::Number, (self.expander.counter - 1).to_string())
            }
            Builtin::HasInclude if self.expander.in_condition => {
                let header = self.operand(name).and_then(|it| self.header_name(&it, name.span));
                let found = header.is_some_and(|header| matches!(self.find(&header), Ok(Some(_))));
                (TokenKind::Number, u8::from(found).to_string())
            }
            Builtin::HasFeature => {
                let feature = self.operand(name).and_then(|tokens| tokens.first().copied());
                let has =
                    feature.is_some_and(|it| &self.names[it.text] == "hlsl_vk_buffer_pointer");
                (TokenKind::Number, u8::from(has).to_string())
            }
            // A pragma acts where it lands in the output, not where it is an argument.
            Builtin::Pragma if self.expander.argument_depth == 0 => {
                let pragma = self.operand(name).and_then(|it| self.pragma_operator(&it, name.span));
                self.expander.pending.extend(pragma);
                return true;
            }
            Builtin::HasInclude | Builtin::Pragma => return false,
        };
        self.replace(name, kind, &text);
        true
    }

    fn replace(&mut self, name: Token, kind: TokenKind, text: &str) {
        self.expander.pending.push(Token { kind, text: self.names.intern(text), ..name });
    }

    /// The expanded tokens in the parentheses after a built-in operator.
    fn operand(&mut self, name: Token) -> Option<Vec<Token>> {
        if self.accept(TokenKind::LeftParen).is_none() {
            let message = format!("expected '(' after '{}'", &self.names[name.text]);
            self.diagnostics.error(name.span, message);
            return None;
        }
        let arguments = self.arguments(name, 0)?;
        Some(self.prescan(&arguments.tokens))
    }

    fn defined_operator(&mut self, operator: Token) {
        let parenthesized = self.accept(TokenKind::LeftParen).is_some();
        let name = self.accept(TokenKind::Identifier);
        if name.is_none() || (parenthesized && self.accept(TokenKind::RightParen).is_none()) {
            self.diagnostics.error(operator.span, "expected 'defined NAME' or 'defined(NAME)'");
        }
        let defined = name.is_some_and(|name| self.macros.get(name.text).is_some());
        self.replace(operator, TokenKind::Number, if defined { "1" } else { "0" });
    }
}

fn inherit_spacing(token: &mut Token, replaced: Token) {
    token.flags = (token.flags & TokenFlags::NO_EXPAND) | (replaced.flags - TokenFlags::NO_EXPAND);
}
