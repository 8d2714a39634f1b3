//! A syntax tree to a typed program.
//!
//! Checking something either succeeds or reports why not and returns [`Reported`]. A declaration
//! that fails still binds its name, to an entity whose uses fail without a word, so that one mistake
//! makes one message. Templates are instantiated by checking their syntax again with the parameters
//! bound, so no type is ever dependent.

mod access;
mod annotations;
mod attributes;
mod availability;
mod calls;
mod convert;
mod declarations;
mod deduce;
mod entry;
mod expressions;
mod flow;
mod fold;
mod functions;
mod initializers;
mod instances;
mod intrinsic_rules;
mod intrinsics;
mod literals;
mod meshes;
mod nodes;
mod numeric;
mod objects;
mod operators;
mod overload;
mod places;
mod portability;
mod records;
mod scope;
mod stage_globals;
mod stages;
mod statements;
mod subobjects;
mod suggest;
mod templates;
mod type_queries;
mod types;
mod uninitialized;
mod variables;
mod vulkan;
mod walk;

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::functions::FunctionInfo;
use self::instances::Instantiation;
use self::overload::Callee;
use self::records::{EnumInfo, StructInfo};
use self::scope::{Entity, Scope, ScopeId, ScopeKind, Wanted};
use self::templates::{Argument, TemplateId, Templates};
use self::types::QualifiedType;
use crate::builtins::{self, Shape};
use crate::options::{LanguageVersion, Stage};
use crate::program::*;
use crate::syntax::{self, MAX_DEPTH, ast};
use crate::token::Token;
use crate::{Arena, Diagnostic, Diagnostics, Id, Interner, Options, Span, Symbol};

/// Parses and checks the preprocessor's output. Returns `None` if there were errors.
pub fn analyze(
    tokens: &[Token],
    names: &mut Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Program> {
    let arena = bumpalo::Bump::with_capacity(tokens.len() * 64);
    let unit = syntax::parse(tokens, &arena, names, options.language, diagnostics)?;
    let mut sema = Sema::new(names, options, diagnostics, unit.lost_names);
    sema.syntax_errors = unit.errors.into_iter().enumerate().collect();
    sema.program.exprs.reserve(tokens.len() * 3 / 4);
    sema.namespace_members(unit.declarations);
    sema.report_syntax_errors(usize::MAX);
    sema.check_pending_bodies(true);
    sema.propagate_writes();
    sema.drop_unwritten_copies();
    sema.entry_points();
    let program = sema.program;
    (!diagnostics.has_errors()).then_some(program)
}

/// Proof that the user has been told what is wrong.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T> = Result<T, Reported>;

struct Sema<'a> {
    program: Program,
    names: &'a mut Interner,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    /// Collects errors in place of `diagnostics` while a template substitution may fail.
    tentative: Option<Vec<Diagnostic>>,
    /// Those not yet reported, each with its position among all.
    syntax_errors: VecDeque<(usize, Diagnostic)>,
    lost_names: FxHashSet<Symbol>,
    depth: u32,
    cx: Context,

    /// Each scalar type and its short vectors, which most expressions ask for, found without hashing.
    common_types: [[Option<TypeId>; 5]; Scalar::LiteralFloat as usize + 1],
    scopes: Arena<Scope>,
    /// Whether any block has declared each symbol. Types and functions seldom are, and skip the search.
    block_symbols: Vec<bool>,
    overload_sets: Arena<Vec<Callee>>,
    templates: Templates<'a>,
    instantiations: Arena<Instantiation>,
    /// Once a limit is reached, nothing more is instantiated.
    has_runaway_template: bool,
    /// How many scalars all the constants so far have had.
    folded_scalars: u64,
    /// The overloads of each built-in function, or method of a type, that has been named.
    builtin_overloads: FxHashMap<(Option<TypeId>, Symbol), Rc<[builtins::Overload]>>,

    // Side tables of the program's arenas.
    functions: Vec<FunctionInfo<'a>>,
    structs: Vec<StructInfo>,
    enums: Vec<EnumInfo>,
    vulkan_instances: vulkan::Instances,
    locals: Vec<variables::LocalInfo>,

    /// Methods and instances whose bodies are checked when the current declaration ends.
    pending_bodies: Vec<FunctionId>,
    method_calls: Vec<places::MethodCall>,
    /// The calls in the initialisers of globals.
    initializer_calls: Vec<(FunctionId, Span)>,
    /// Those of the untyped heap accesses that are to `SamplerDescriptorHeap`.
    sampler_heap_accesses: FxHashSet<ExprId>,
    /// The writable copies of uniforms that nothing has written, each with its uniform.
    unwritten_copies: FxHashMap<GlobalId, GlobalId>,
    /// The arguments and objects of calls that may be written.
    passed_places: FxHashSet<ExprId>,
    /// The globals that are `in` or `out`.
    stage_globals: Vec<(GlobalId, Direction)>,
    /// How many corrections have been searched for, which is slow.
    suggestions: u32,
}

/// Where in the program the checker is.
struct Context {
    scope: ScopeId,
    /// The names that blocks declare, innermost last.
    block_names: Vec<(Symbol, Entity)>,
    /// Where the innermost block's names start.
    block_start: usize,
    function: Option<FunctionId>,
    buffer: Option<BufferId>,
    instantiation: Option<Id<Instantiation>>,
    /// Unnamed variables, to be declared ahead of the current statement.
    temporaries: Vec<LocalId>,
    in_loop: bool,
    in_switch: bool,
    in_for_start: bool,
    /// Whether a constant condition rules out this code, where an index may then be anything.
    is_unreachable: bool,
    /// Whether a statement of the function failed, so that its control flow is unknown.
    lost_statement: bool,
}

impl Context {
    fn new(scope: ScopeId, instantiation: Option<Id<Instantiation>>) -> Self {
        Self {
            scope,
            block_names: Vec::new(),
            block_start: 0,
            function: None,
            buffer: None,
            instantiation,
            temporaries: Vec::new(),
            in_loop: false,
            in_switch: false,
            in_for_start: false,
            is_unreachable: false,
            lost_statement: false,
        }
    }
}

impl<'a> Sema<'a> {
    fn new(
        names: &'a mut Interner,
        options: &'a Options,
        diagnostics: &'a mut Diagnostics,
        lost_names: FxHashSet<Symbol>,
    ) -> Self {
        let mut sema = Self {
            program: Program::default(),
            names,
            options,
            diagnostics,
            tentative: None,
            lost_names,
            depth: 0,
            cx: Context::new(scope::ROOT, None),
            common_types: Default::default(),
            scopes: Arena::default(),
            block_symbols: Vec::new(),
            overload_sets: Arena::default(),
            templates: Templates::default(),
            instantiations: Arena::default(),
            has_runaway_template: false,
            folded_scalars: 0,
            builtin_overloads: FxHashMap::default(),
            functions: Vec::new(),
            structs: Vec::new(),
            enums: Vec::new(),
            vulkan_instances: Vec::new(),
            locals: Vec::new(),
            pending_bodies: Vec::new(),
            method_calls: Vec::new(),
            initializer_calls: Vec::new(),
            sampler_heap_accesses: FxHashSet::default(),
            unwritten_copies: FxHashMap::default(),
            syntax_errors: VecDeque::new(),
            passed_places: FxHashSet::default(),
            stage_globals: Vec::new(),
            suggestions: 0,
        };
        sema.create_root_scopes();
        sema
    }

    fn report(&mut self, mut diagnostic: Diagnostic) -> Reported {
        if let Some(tentative) = &mut self.tentative {
            tentative.push(diagnostic);
        } else {
            diagnostic.notes.extend(self.instantiation_notes());
            self.diagnostics.report(diagnostic);
        }
        Reported
    }

    fn report_syntax_errors(&mut self, last: usize) -> Reported {
        while let Some((_, error)) =
            self.syntax_errors.pop_front_if(|(position, _)| *position <= last)
        {
            self.diagnostics.report(error);
        }
        Reported
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(span, message))
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        Err(self.error(span, message))
    }

    fn warn(&mut self, flag: &'static str, span: Span, message: impl Into<String>) {
        if self.tentative.is_none() {
            self.report(Diagnostic::warning(flag, span, message));
        }
    }

    /// Runs `check` with its errors held back, and returns the first one's message.
    fn tentatively<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Result<T, String> {
        let outer = self.tentative.replace(Vec::new());
        let result = check(self);
        let errors = std::mem::replace(&mut self.tentative, outer).unwrap_or_default();
        match (result, errors.into_iter().next()) {
            (_, Some(first)) => Err(first.message),
            (result, None) => result.map_err(|_| "it has errors".into()),
        }
    }

    /// Runs `check` somewhere else in the program.
    fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.cx, context);
        let result = check(self);
        self.cx = outer;
        result
    }

    fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context::new(scope, self.cx.instantiation), check)
    }

    /// Runs `check` one level deeper, which bounds this and every later recursion over the program.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth >= MAX_DEPTH {
            return Err(self.report(syntax::too_deep(span)));
        }
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        result
    }

    fn since(&self, version: LanguageVersion) -> bool {
        self.options.language >= version
    }

    fn text(&self, symbol: Symbol) -> &str {
        &self.names[symbol]
    }

    fn is_vulkan(&self) -> bool {
        self.options.vulkan().is_some()
    }
}

/// Checks every item, so that each reports its own errors, and fails if any did.
fn check_all<I, T, C: FromIterator<T>>(
    items: impl IntoIterator<Item = I>,
    check: impl FnMut(I) -> Checked<T>,
) -> Checked<C> {
    let mut status = Ok(());
    let checked = items.into_iter().map(check);
    let results =
        checked.filter_map(|it| it.inspect_err(|&error| status = Err(error)).ok()).collect();
    status.map(|()| results)
}
