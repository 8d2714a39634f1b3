//! Debug information that a module's functions share: sources, scopes and variables.
//!
//! It has sections and constants of its own, so that the module is whole without it.

use hlslc_codegen::view::{Extents, ScopeId, SiteId, SourceVariableId, VariableKind};
use hlslc_frontend::Span;
use hlslc_frontend::options::DebugLevel;
use hlslc_frontend::program::{FunctionId, TypeId};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage, Word};

use super::{Input, Module};
use crate::builder::{DEBUG_SET, Words, concat, string};

const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// What fits in one instruction, with room for its other operands.
const LONGEST_STRING: usize = 4 * 0xfff0;

#[derive(Clone, Copy)]
struct File {
    path: Word,
    /// Its `DebugSource`, if there are variables to describe.
    source: Word,
}

pub(super) struct Described<'a> {
    pub extents: Extents<'a>,
    pub types: FxHashMap<TypeId, Word>,
    pub unit: Word,
    /// By path, and whether `#line` has given it.
    files: FxHashMap<(&'a str, bool), File>,
    strings: FxHashMap<String, Word>,
    numbers: FxHashMap<u32, Word>,
    nodes: FxHashMap<Words, Word>,
    scopes: FxHashMap<ScopeId, Word>,
    calls: FxHashMap<SiteId, Word>,
    variables: FxHashMap<SourceVariableId, Word>,
}

impl<'a> Described<'a> {
    pub fn new(input: Input<'a>) -> Self {
        let extents = Extents::new(&input.program.types, 32);
        let (types, files, strings, numbers, nodes, scopes, calls, variables) = Default::default();
        Self { extents, types, unit: 0, files, strings, numbers, nodes, scopes, calls, variables }
    }
}

/// Text in pieces that each fit in an instruction. A string ends at a NUL, so none is left.
fn pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(LONGEST_STRING));
        pieces.push(piece.replace('\0', " "));
        text = rest;
    }
    pieces
}

impl<'a> Module<'a> {
    pub fn describes_variables(&self) -> bool {
        self.input.options.debug.level == DebugLevel::Variables
    }

    /// The operands of an `OpSource` with no file.
    pub(super) fn language(&self) -> [Word; 2] {
        [SourceLanguage::HLSL as Word, 600 + 10 * Word::from(self.input.options.shader_model.0)]
    }

    pub(super) fn begin_debug_information(&mut self) {
        let Input { sources, options, .. } = self.input;
        for file in sources.shown_files() {
            self.file(&file.path, false, if options.debug.has_sources { &file.text } else { "" });
        }
        if self.describes_variables() {
            self.use_debug_set();
            let [version, dwarf, language] =
                [1, 4, SourceLanguage::HLSL as Word].map(|it| self.number(it));
            let [source, ..] = self.place(Span::NONE);
            let operands = [version, dwarf, source, language];
            self.described.unit = self.node(DebugOp::DebugCompilationUnit, &operands);
        } else if options.debug.has_sources && self.version() >= 1 {
            for text in pieces(&format!("{PRODUCER} {}", self.arguments())) {
                self.out.processes.push(Op::ModuleProcessed, &string(&text));
            }
        }
    }

    /// The options ask for the extension, so they need not allow it too.
    fn use_debug_set(&mut self) -> Word {
        if self.version() < 6 {
            self.out.extensions.insert("SPV_KHR_non_semantic_info".into());
        }
        self.out.import(DEBUG_SET)
    }

    /// Marks the module, with or without its debug information, as one build.
    pub(super) fn identify_build(&mut self, hash: &str, path: &str) {
        let (set, void, flags) =
            (self.use_debug_set(), self.out.ty(Op::TypeVoid, &[]), self.out.uint(0));
        for (op, text, rest) in [
            (DebugOp::DebugBuildIdentifier, hash, Some(flags)),
            (DebugOp::DebugStoragePath, path, None),
        ] {
            let [text_id, id] = [(); 2].map(|()| self.out.id());
            self.out.strings.push_parts(Op::String, &[text_id], &string(text));
            self.out.globals.push_parts(
                Op::ExtInst,
                &[void, id, set, op as Word, text_id],
                rest.as_slice(),
            );
        }
    }

    fn arguments(&self) -> String {
        let pairs = self.input.options.debug.arguments.iter();
        let words: Vec<_> =
            pairs.map(|(name, value)| format!("-{name} {value}").trim_end().to_owned()).collect();
        words.join(" ")
    }

    fn file(&mut self, path: &'a str, is_renumbered: bool, text: &str) -> File {
        if let Some(&known) = self.described.files.get(&(path, is_renumbered)) {
            return known;
        }
        let mut file = File { path: self.text(path), source: 0 };
        let mut pieces = pieces(text).into_iter();
        if self.describes_variables() {
            let first = pieces.next().map(|piece| self.text(&piece));
            file.source =
                self.distinct(DebugOp::DebugSource, &concat(&[file.path], first.as_slice()));
            for piece in pieces.map(|piece| self.text(&piece)).collect::<Words>() {
                self.distinct(DebugOp::DebugSourceContinued, &[piece]);
            }
        } else {
            let head = concat(&self.language(), &[file.path]);
            let first = pieces.next().map(|piece| string(&piece)).unwrap_or_default();
            self.out.sources.push_parts(Op::Source, &head, &first);
            pieces.for_each(|piece| self.out.sources.push(Op::SourceContinued, &string(&piece)));
        }
        *self.described.files.entry((path, is_renumbered)).or_insert(file)
    }

    /// The operands of an `OpLine`.
    pub fn line(&mut self, span: Span) -> [Word; 3] {
        let at = self.input.sources.stop(span);
        [self.file(at.path, at.is_renumbered, "").path, at.line, at.columns.start as Word + 1]
    }

    /// The ids of a source, a line and a column.
    pub fn place(&mut self, span: Span) -> [Word; 3] {
        let at = self.input.sources.stop(span);
        let source = self.file(at.path, at.is_renumbered, "").source;
        [source, self.number(at.line), self.number(at.columns.start as Word + 1)]
    }

    pub(super) fn text(&mut self, text: &str) -> Word {
        self.described.strings.get(text).copied().unwrap_or_else(|| {
            let id = self.out.id();
            let fitting = &text[..text.floor_char_boundary(LONGEST_STRING)];
            self.out.sources.push_parts(Op::String, &[id], &string(fitting));
            *self.described.strings.entry(text.into()).or_insert(id)
        })
    }

    pub fn number(&mut self, value: u32) -> Word {
        *self.described.numbers.entry(value).or_insert_with(|| {
            let (ty, id) = (self.out.ty(Op::TypeInt, &[32, 0]), self.out.id());
            self.out.debug.push(Op::Constant, &[ty, id, value]);
            id
        })
    }

    /// The first operands of a new instruction of the debug set. The second is its id.
    pub fn debug_head(&mut self, op: DebugOp) -> [Word; 4] {
        [self.out.ty(Op::TypeVoid, &[]), self.out.id(), self.out.import(DEBUG_SET), op as Word]
    }

    fn distinct(&mut self, op: DebugOp, operands: &[Word]) -> Word {
        let head = self.debug_head(op);
        self.out.debug.push_parts(Op::ExtInst, &head, operands);
        head[1]
    }

    pub fn node(&mut self, op: DebugOp, operands: &[Word]) -> Word {
        let key = concat(&[op as Word], operands);
        self.described.nodes.get(&key).copied().unwrap_or_else(|| {
            let id = self.distinct(op, operands);
            *self.described.nodes.entry(key).or_insert(id)
        })
    }

    pub fn scope(&mut self, id: ScopeId) -> Word {
        if let Some(&known) = self.described.scopes.get(&id) {
            return known;
        }
        let scope = self.input.source.debug.scopes[id];
        let place = self.place(scope.span);
        let node = match scope.parent.map(|parent| self.scope(parent)) {
            Some(parent) => self.distinct(DebugOp::DebugLexicalBlock, &concat(&place, &[parent])),
            None => self.describe_function(scope.function, place),
        };
        *self.described.scopes.entry(id).or_insert(node)
    }

    fn describe_function(&mut self, id: FunctionId, [source, line, column]: [Word; 3]) -> Word {
        let Input { program, names, .. } = self.input;
        let function = &program.functions[id];
        let parameters = function.parameters.iter().map(|it| program.locals[it.local].ty);
        let types = [function.result].into_iter().chain(function.this).chain(parameters);
        let (types, flags) =
            (types.map(|ty| self.debug_type(ty)).collect::<Words>(), self.public());
        let ty = self.node(DebugOp::DebugTypeFunction, &concat(&[flags], &types));
        let (name, linkage_name, unit) =
            (self.text(&names[function.name]), self.text(""), self.described.unit);
        self.distinct(
            DebugOp::DebugFunction,
            &[name, ty, source, line, column, unit, linkage_name, flags, line],
        )
    }

    pub fn describe_entry_point(&mut self, function: Word) {
        let [producer, arguments] = [PRODUCER, &self.arguments()].map(|text| self.text(text));
        self.node(DebugOp::DebugEntryPoint, &[function, self.described.unit, producer, arguments]);
    }

    pub(super) fn public(&mut self) -> Word {
        self.number(3)
    }

    /// The operands of a `DebugScope`: a site's scope, and the call that it is inlined through.
    pub fn inlined_scope(&mut self, site: SiteId) -> Words {
        let site = self.input.source.debug.sites[site];
        concat(&[self.scope(site.scope)], site.caller.map(|call| self.call(call)).as_slice())
    }

    fn call(&mut self, site: SiteId) -> Word {
        if let Some(&known) = self.described.calls.get(&site) {
            return known;
        }
        let [_, line, _] = self.place(self.input.source.debug.sites[site].span);
        let operands = concat(&[line], &self.inlined_scope(site));
        let node = self.distinct(DebugOp::DebugInlinedAt, &operands);
        *self.described.calls.entry(site).or_insert(node)
    }

    pub fn debug_variable(&mut self, id: SourceVariableId) -> Word {
        const IS_LOCAL: u32 = 4;
        if let Some(&known) = self.described.variables.get(&id) {
            return known;
        }
        let (names, variable) = (self.input.names, self.input.source.debug.variables[id]);
        let name = self.text(variable.name.map_or("this", |name| &names[name]));
        let mut operands =
            concat(&[name, self.debug_type(variable.ty)], &self.place(variable.span));
        operands.extend([self.scope(variable.scope), self.number(IS_LOCAL)]);
        if let VariableKind::Parameter(position) = variable.kind {
            operands.push(self.number(position));
        }
        let node = self.distinct(DebugOp::DebugLocalVariable, &operands);
        *self.described.variables.entry(id).or_insert(node)
    }
}
