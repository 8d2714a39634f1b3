//! Macro definitions.

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use crate::options::{LanguageVersion, Stage};
use crate::token::{Token, TokenFlags, TokenKind};
use crate::{Diagnostic, Interner, Options, Span, Symbol};

pub(super) struct Macro {
    pub name: Token,
    pub kind: MacroKind,
    pub body: Vec<Token>,
}

#[derive(PartialEq, Eq)]
pub(super) enum MacroKind {
    Object,
    /// If variadic, the last parameter takes the remaining arguments.
    Function {
        parameters: Vec<Symbol>,
        variadic: bool,
    },
    Builtin(Builtin),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    File,
    Line,
    Counter,
    Pragma,
    HasInclude,
    HasFeature,
}

pub(super) struct Macros {
    /// Indexed by symbol.
    table: Vec<Option<Rc<Macro>>>,
    /// What `#pragma push_macro` has saved.
    saved: FxHashMap<Symbol, Vec<Option<Rc<Macro>>>>,
    /// The operator of `#if`.
    pub defined: Symbol,
}

impl Macros {
    pub fn new(names: &mut Interner) -> Self {
        let defined = names.intern("defined");
        let mut macros = Self { table: Vec::new(), saved: FxHashMap::default(), defined };
        for (name, builtin) in [
            ("__FILE__", Builtin::File),
            ("__LINE__", Builtin::Line),
            ("__COUNTER__", Builtin::Counter),
            ("_Pragma", Builtin::Pragma),
            ("__has_include", Builtin::HasInclude),
            ("__has_feature", Builtin::HasFeature),
            ("__has_extension", Builtin::HasFeature),
        ] {
            let name = Token::new(TokenKind::Identifier, names.intern(name), Span::NONE);
            let definition = Macro { name, kind: MacroKind::Builtin(builtin), body: Vec::new() };
            macros.set(name.text, Some(Rc::new(definition)));
        }
        macros
    }

    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&Rc<Macro>> {
        self.table.get(name.index())?.as_ref()
    }

    pub fn set(&mut self, name: Symbol, definition: Option<Rc<Macro>>) {
        if self.table.len() <= name.index() {
            self.table.resize(name.index() + 1, None);
        }
        self.table[name.index()] = definition;
    }

    pub fn save(&mut self, name: Symbol) {
        let definition = self.get(name).cloned();
        self.saved.entry(name).or_default().push(definition);
    }

    pub fn restore(&mut self, name: Symbol) {
        if let Some(definition) = self.saved.get_mut(&name).and_then(Vec::pop) {
            self.set(name, definition);
        }
    }
}

impl Macro {
    fn means_the_same_as(&self, other: &Macro) -> bool {
        let meaning = |token: &Token| (token.kind, token.text);
        self.kind == other.kind && self.body.iter().map(meaning).eq(other.body.iter().map(meaning))
    }
}

impl Preprocessor<'_> {
    /// `#define`, given the tokens after the macro's name.
    pub(super) fn define(&mut self, name: Token, mut body: Vec<Token>) -> Result<(), Diagnostic> {
        let mut kind = MacroKind::Object;
        if let Some(first) = body.first()
            && first.kind == TokenKind::LeftParen
            && !first.flags.contains(TokenFlags::SPACE_BEFORE)
        {
            let Some(close) = body.iter().position(|token| token.kind == TokenKind::RightParen)
            else {
                return Err(Diagnostic::error(first.span, "missing ')' in macro parameter list"));
            };
            kind = self.parameters(&body[1..=close])?;
            body.drain(..=close);
        }
        check_operators(&kind, &body)?;

        let definition = Macro { name, kind, body };
        if let Some(old) = self.macros.get(name.text)
            && !old.means_the_same_as(&definition)
        {
            let message = format!("'{}' macro redefined", &self.names[name.text]);
            let warning = Diagnostic::warning("macro-redefined", name.span, message);
            self.diagnostics
                .report(warning.with_note(old.name.span, "previous definition is here"));
        }
        self.macros.set(name.text, Some(Rc::new(definition)));
        Ok(())
    }

    /// Reads a parameter list that ends with its `)`.
    fn parameters(&mut self, mut tokens: &[Token]) -> Result<MacroKind, Diagnostic> {
        use TokenKind::{Comma, Ellipsis, Identifier, RightParen};
        let mut parameters = Vec::new();
        let mut variadic = false;
        while tokens.len() > 1 || !parameters.is_empty() {
            let first = tokens[0];
            let name = match first.kind {
                Identifier => first.text,
                Ellipsis => self.names.intern("__VA_ARGS__"),
                _ => {
                    return Err(Diagnostic::error(first.span, "expected a macro parameter's name"));
                }
            };
            if parameters.contains(&name) {
                let message = format!("duplicate macro parameter name '{}'", &self.names[name]);
                return Err(Diagnostic::error(first.span, message));
            }
            parameters.push(name);
            tokens = &tokens[usize::from(first.kind == Identifier)..];
            variadic = tokens[0].kind == Ellipsis;
            tokens = &tokens[usize::from(variadic)..];
            match tokens[0].kind {
                RightParen => break,
                Comma if !variadic => tokens = &tokens[1..],
                _ => {
                    let message = "expected ',' or ')' in macro parameter list";
                    return Err(Diagnostic::error(tokens[0].span, message));
                }
            }
        }
        Ok(MacroKind::Function { parameters, variadic })
    }
}

fn check_operators(kind: &MacroKind, body: &[Token]) -> Result<(), Diagnostic> {
    let mut ends = [body.first(), body.last()].into_iter().flatten();
    if let Some(paste) = ends.find(|token| token.kind == TokenKind::HashHash) {
        return Err(Diagnostic::error(paste.span, "'##' cannot be at either end of a macro"));
    }
    let MacroKind::Function { parameters, .. } = kind else { return Ok(()) };
    for (index, token) in body.iter().enumerate() {
        let is_parameter = |next: &Token| parameters.contains(&next.text);
        if token.kind == TokenKind::Hash && !body.get(index + 1).is_some_and(is_parameter) {
            return Err(Diagnostic::error(token.span, "'#' is not followed by a macro parameter"));
        }
    }
    Ok(())
}

/// The directives that DXC's predefined macros and the options stand for.
pub(super) fn predefinitions(options: &Options) -> String {
    let year = match options.language {
        LanguageVersion::V2016 => 2016,
        LanguageVersion::V2017 => 2017,
        LanguageVersion::V2018 => 2018,
        LanguageVersion::V2021 => 2021,
        LanguageVersion::V202x => 2029,
    };
    let mut numbers = vec![
        ("__hlslc__", 1),
        ("__hlsl_dx_compiler", 1),
        ("__DXC_VERSION_MAJOR", 1),
        ("__DXC_VERSION_MINOR", 9),
        ("__DXC_VERSION_RELEASE", 2607),
        ("__DXC_VERSION_COMMITS", 0),
        ("__HLSL_VERSION", year),
        ("__SHADER_STAGE_PIXEL", Stage::Pixel as u32),
        ("__SHADER_STAGE_VERTEX", Stage::Vertex as u32),
        ("__SHADER_STAGE_GEOMETRY", Stage::Geometry as u32),
        ("__SHADER_STAGE_HULL", Stage::Hull as u32),
        ("__SHADER_STAGE_DOMAIN", Stage::Domain as u32),
        ("__SHADER_STAGE_COMPUTE", Stage::Compute as u32),
        ("__SHADER_STAGE_LIBRARY", Stage::Library as u32),
        ("__SHADER_STAGE_MESH", Stage::Mesh as u32),
        ("__SHADER_STAGE_AMPLIFICATION", Stage::Amplification as u32),
        ("__SHADER_TARGET_STAGE", options.stage as u32),
        ("__SHADER_TARGET_MAJOR", 6),
        ("__SHADER_TARGET_MINOR", options.shader_model.0.into()),
    ];
    if options.native_16bit {
        numbers.push(("__HLSL_ENABLE_16_BIT", 1));
    }
    if let Some(vulkan) = options.vulkan() {
        let minor = vulkan.version.spirv_minor().into();
        numbers.push(("__spirv__", 1));
        numbers.extend([("__SPIRV_MAJOR_VERSION__", 1), ("__SPIRV_MINOR_VERSION__", minor)]);
    }
    let mut text = String::new();
    for (name, value) in numbers {
        _ = writeln!(text, "#define {name} {value}");
    }
    // The blank line keeps a final backslash from swallowing the next directive.
    for (name, body) in &options.preprocessor.macros {
        _ = match body {
            Some(body) => writeln!(text, "#define {name} {}\n", body.replace('\n', " ")),
            None => writeln!(text, "#undef {name}\n"),
        };
    }
    text
}
