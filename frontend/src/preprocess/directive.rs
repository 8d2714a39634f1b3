//! Lines that start with `#`.

use super::include::{Guard, HeaderName, OpenFile};
use super::{Preprocessor, condition, unquote};
use crate::token::{Token, TokenKind};
use crate::{Diagnostic, Span};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub span: Span,
    /// Whether one of its groups has been chosen.
    taken: bool,
    seen_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    If,
    IfDefined(bool),
    Elif,
    Else,
    Endif,
    Define,
    Undef,
    Include,
    Line,
    Error,
    Warning,
    Pragma,
}

const DIRECTIVES: [(&str, Directive); 13] = [
    ("define", Directive::Define),
    ("endif", Directive::Endif),
    ("if", Directive::If),
    ("ifdef", Directive::IfDefined(true)),
    ("ifndef", Directive::IfDefined(false)),
    ("else", Directive::Else),
    ("elif", Directive::Elif),
    ("include", Directive::Include),
    ("undef", Directive::Undef),
    ("pragma", Directive::Pragma),
    ("line", Directive::Line),
    ("error", Directive::Error),
    ("warning", Directive::Warning),
];

type Outcome<T = ()> = Result<T, Diagnostic>;

impl Preprocessor<'_> {
    /// Obeys the directive that follows a `#`. Some pragmas leave a token for the parser.
    pub(super) fn directive(&mut self) -> Option<Token> {
        let name = self.next_in_line();
        let directive = self.directive_named(name);
        if directive != Some(Directive::IfDefined(false)) {
            self.includes.open.last_mut()?.note_content();
        }
        let outcome = match directive {
            Some(directive) => self.obey(directive, name),
            None if name.kind == TokenKind::End => Ok(None),
            // `# 12 "file"`, as other preprocessors write `#line`.
            None if name.kind == TokenKind::Number => {
                self.line_directive(vec![name], name).map(|()| None)
            }
            None => Err(self.unknown_directive(name)),
        };
        outcome.unwrap_or_else(|error| {
            self.diagnostics.report(error);
            self.skip_line();
            None
        })
    }

    fn directive_named(&self, name: Token) -> Option<Directive> {
        let text = &self.names[name.text];
        DIRECTIVES.iter().find(|(spelling, _)| *spelling == text).map(|&(_, directive)| directive)
    }

    fn unknown_directive(&self, name: Token) -> Diagnostic {
        let text = name.spelling(self.names);
        let mut message = format!("invalid preprocessing directive '#{text}'");
        let distances =
            DIRECTIVES.iter().map(|(known, _)| (strsim::osa_distance(known, text), known));
        if let Some((..=2, nearest)) = distances.min() {
            message += &format!("; did you mean '#{nearest}'?");
        }
        Diagnostic::error(name.span, message)
    }

    fn obey(&mut self, directive: Directive, name: Token) -> Outcome<Option<Token>> {
        match directive {
            Directive::If | Directive::IfDefined(_) => self.open_conditional(directive, name),
            Directive::Elif | Directive::Else => {
                self.next_group(directive, name)?;
                self.skip_groups();
            }
            Directive::Endif => self.close_conditional(name)?,
            Directive::Define => {
                let name = self.macro_name()?;
                let body = self.rest_of_line();
                self.define(name, body)?;
            }
            Directive::Undef => {
                let undefined = self.macro_name()?;
                self.macros.set(undefined.text, None);
                self.finish_line(name);
            }
            Directive::Include => self.include_directive(name),
            Directive::Line => self.line_directive(Vec::new(), name)?,
            Directive::Error => return Err(Diagnostic::error(name.span, self.skip_line())),
            Directive::Warning => {
                let message = self.skip_line();
                self.diagnostics.warning("#warnings", name.span, message);
            }
            Directive::Pragma => {
                let tokens = self.rest_of_line();
                return Ok(self.pragma(&tokens, name.span));
            }
        }
        Ok(None)
    }

    fn next_in_line(&mut self) -> Token {
        match self.includes.open.last_mut() {
            Some(file) => file.lexer.next_in_line(self.names),
            None => self.next_from_files(),
        }
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        let tokens = std::iter::repeat_with(|| self.next_in_line());
        tokens.take_while(|token| token.kind != TokenKind::End).collect()
    }

    fn skip_line(&mut self) -> String {
        self.includes.open.last_mut().map_or("", |file| file.lexer.skip_line()).into()
    }

    fn finish_line(&mut self, directive: Token) {
        if let Some(extra) = self.rest_of_line().first() {
            let message =
                format!("extra tokens at end of #{} directive", &self.names[directive.text]);
            self.diagnostics.warning("extra-tokens", extra.span, message);
        }
    }

    fn macro_name(&mut self) -> Outcome<Token> {
        let name = self.next_in_line();
        let message = match name.kind {
            TokenKind::Identifier if name.text != self.macros.defined => return Ok(name),
            TokenKind::Identifier => "'defined' cannot be used as a macro name",
            TokenKind::End => "macro name missing",
            _ => "macro name must be an identifier",
        };
        Err(Diagnostic::error(name.span, message))
    }

    fn include_directive(&mut self, name: Token) {
        let angled = self.includes.open.last_mut().and_then(|file| file.lexer.angled_path());
        let tokens = self.rest_of_line();
        let header = match angled {
            Some((path, span)) => Some(HeaderName { path, angled: true, span }),
            None => {
                let tokens = self.expand_all(&tokens);
                self.header_name(&tokens, name.span)
            }
        };
        if let Some(header) = header {
            self.include(&header);
        }
    }

    fn line_directive(&mut self, mut tokens: Vec<Token>, name: Token) -> Outcome {
        tokens.extend(self.rest_of_line());
        let end = tokens.last().map_or(name.span, |last| last.span);
        let tokens = self.expand_all(&tokens);
        let Some(line) = tokens.first().and_then(|number| self.names[number.text].parse().ok())
        else {
            return Err(Diagnostic::error(name.span, "#line requires a positive integer"));
        };
        let path = match tokens.get(1) {
            Some(path) if path.kind == TokenKind::String => Some(unquote(&self.names[path.text])),
            Some(other) => {
                return Err(Diagnostic::error(other.span, "expected a quoted file name"));
            }
            None => None,
        };
        if !self.options.preprocessor.ignore_line_directives {
            self.output.sources.renumber(end.end, line, path);
        }
        Ok(())
    }

    fn open_conditional(&mut self, directive: Directive, name: Token) {
        let mut guard = Guard::Unguarded;
        let taken = match directive {
            Directive::IfDefined(wanted) => self.macro_name().map(|tested| {
                self.finish_line(name);
                guard = Guard::Macro(tested.text);
                self.macros.get(tested.text).is_some() == wanted
            }),
            _ => self.condition(name),
        };
        let taken = self.or_false(taken);
        let Some(file) = self.includes.open.last_mut() else { return };
        match file.guard {
            Guard::NothingRead => file.guard = guard,
            _ => file.note_content(),
        }
        file.conditionals.push(Conditional { span: name.span, taken, seen_else: false });
        if !taken {
            self.skip_groups();
        }
    }

    fn or_false(&mut self, outcome: Outcome<bool>) -> bool {
        outcome.map_err(|error| self.diagnostics.report(error)).unwrap_or(false)
    }

    fn condition(&mut self, name: Token) -> Outcome<bool> {
        let tokens = self.rest_of_line();
        self.expander.in_condition = true;
        let tokens = self.expand_all(&tokens);
        self.expander.in_condition = false;
        condition::evaluate(&tokens, name.span, self.names)
    }

    /// The current file, if it has an open conditional for the directive `name` to belong to.
    fn file_in_conditional(&mut self, name: Token) -> Outcome<&mut OpenFile> {
        let file = self.includes.open.last_mut().filter(|file| !file.conditionals.is_empty());
        let message = || format!("#{} without #if", &self.names[name.text]);
        file.ok_or_else(|| Diagnostic::error(name.span, message()))
    }

    fn close_conditional(&mut self, name: Token) -> Outcome {
        self.file_in_conditional(name)?.conditionals.pop();
        self.finish_line(name);
        Ok(())
    }

    /// Handles `#elif` or `#else`, and tells whether its group is the chosen one.
    fn next_group(&mut self, directive: Directive, name: Token) -> Outcome<bool> {
        let file = self.file_in_conditional(name)?;
        let level = file.conditionals.len() - 1;
        if level == 0 {
            file.guard = Guard::Unguarded;
        }
        let conditional = &mut file.conditionals[level];
        let taken = conditional.taken;
        if std::mem::replace(&mut conditional.seen_else, directive == Directive::Else) {
            let message = format!("#{} after #else", &self.names[name.text]);
            return Err(Diagnostic::error(name.span, message));
        }
        if taken {
            return Ok(false);
        }
        let chosen = directive == Directive::Else || self.condition(name)?;
        self.finish_line(name);
        if let Some(file) = self.includes.open.last_mut() {
            file.conditionals[level].taken = chosen;
        }
        Ok(chosen)
    }

    /// Passes lines up to the innermost conditional's chosen group, or past its `#endif`.
    fn skip_groups(&mut self) {
        let mut depth = 0;
        while let Some(file) = self.includes.open.last_mut() {
            if file.lexer.skip_to_directive(self.names).kind == TokenKind::End {
                return;
            }
            let name = self.next_in_line();
            let resumed = match self.directive_named(name) {
                Some(Directive::If | Directive::IfDefined(_)) => {
                    depth += 1;
                    continue;
                }
                Some(Directive::Endif) if depth > 0 => {
                    depth -= 1;
                    continue;
                }
                Some(Directive::Endif) => self.close_conditional(name).map(|()| true),
                Some(next @ (Directive::Elif | Directive::Else)) if depth == 0 => {
                    self.next_group(next, name)
                }
                _ => continue,
            };
            if self.or_false(resumed) {
                return;
            }
        }
    }
}
