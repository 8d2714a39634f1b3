//! The source's scopes and variables, for debug information.

use hlslc_frontend::options::{DebugLevel, LanguageVersion};
use hlslc_frontend::program::{self, FunctionId, GlobalId, LocalId, Program, Stmt, Type};
use hlslc_frontend::{Arena, Span};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::memory::{Memory, Storage};
use super::places::{Place, PlaceKind};
use crate::emit::Position;
use crate::llvm::{self, Value};
use crate::view::{Role, Scope, ScopeId, SourceVariable, SourceVariableId, VariableKind};

/// Bounds the search for the loop that follows some declarations.
const MOST_FOR_VARIABLES: usize = 8;

/// A function may be lowered several times, but has its scopes and variables once.
#[derive(Default)]
pub struct Described {
    pub scopes: Arena<Scope>,
    pub variables: Arena<SourceVariable>,
    /// The LLVM type of each variable.
    pub types: Vec<llvm::Type>,
    pub globals: Vec<GlobalId>,
    scope_ids: FxHashMap<(FunctionId, Option<ScopeId>, Span), ScopeId>,
    variable_ids: FxHashMap<(ScopeId, Subject), SourceVariableId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    This,
    Local(LocalId),
    Static(GlobalId),
}

impl Lowerer<'_> {
    pub(super) fn enter_function_scope(&mut self, function: FunctionId) {
        let span = self.program.functions[function].span;
        let is_tracked = self.ir.debug_level() >= DebugLevel::Lines;
        let scope = is_tracked.then(|| self.scope(Scope { function, parent: None, span }));
        self.ir.set_position(Position { span, scope });
    }

    /// Lowers some statements in a scope of their own, if they declare anything.
    pub(super) fn scoped(&mut self, statements: &[Stmt], lower: fn(&mut Self, &[Stmt])) {
        let Some(outer) = self.ir.position().scope else { return lower(self, statements) };
        let declared = statements.iter().find_map(|statement| match *statement {
            Stmt::Declare(local, _) => Some(self.program.locals[local].span),
            _ => None,
        });
        if let Some(span) = declared {
            let function = self.described.scopes[outer].function;
            let scope = Some(self.scope(Scope { function, parent: Some(outer), span }));
            self.ir.set_position(Position { span, scope });
        }
        lower(self, statements);
        self.ir.set_position(Position { scope: Some(outer), ..self.ir.position() });
    }

    /// How many of these statements are a `for` that declares something, and so has a scope.
    pub(super) fn for_statement_length(&self, statements: &[Stmt]) -> Option<usize> {
        self.ir.position().scope?;
        let Stmt::Declare(first, _) = statements[0] else { return None };
        let declared = self.program.locals[first].span;
        let last = statements
            .iter()
            .take(MOST_FOR_VARIABLES)
            .position(|it| !matches!(it, Stmt::Declare(..)))?;
        let is_inside = |span: Span| (span.start..span.end).contains(&declared.start);
        let has_scope = self.options.language >= LanguageVersion::V2021;
        matches!(&statements[last], Stmt::Loop(it) if has_scope && is_inside(it.span))
            .then_some(last + 1)
    }

    fn scope(&mut self, scope: Scope) -> ScopeId {
        let Described { scopes, scope_ids, .. } = &mut self.described;
        let key = (scope.function, scope.parent, scope.span);
        *scope_ids.entry(key).or_insert_with(|| scopes.push(scope))
    }

    pub(super) fn describe_parameters(&mut self, function: &program::Function) {
        if self.ir.debug_level() < DebugLevel::Variables {
            return;
        }
        if let Some(this) = self.frame.this.clone() {
            self.describe(Subject::This, VariableKind::Parameter(1), &this);
        }
        let first = 1 + u32::from(function.this.is_some());
        for (position, parameter) in (first..).zip(&function.parameters) {
            self.describe_local(parameter.local, VariableKind::Parameter(position));
        }
    }

    pub(super) fn describe_local(&mut self, local: LocalId, kind: VariableKind) {
        if self.ir.debug_level() == DebugLevel::Variables
            && let Some(place) = self.frame.locals.get(&local).cloned()
        {
            self.describe(Subject::Local(local), kind, &place);
        }
    }

    /// Runs last, when it is known which globals the code names.
    pub(super) fn describe_globals(&mut self, wrappers: &[(Role, Value)]) {
        if self.ir.debug_level() < DebugLevel::Variables {
            return;
        }
        for (id, global) in self.program.globals.iter() {
            let Some(place) = self.globals.get(&id).cloned() else { continue };
            if !matches!(global.storage, program::Storage::Static | program::Storage::StaticLocal) {
                self.described.globals.push(id);
            } else if !global.is_const || self.needs_initializing(global) {
                for &(role, wrapper) in wrappers {
                    self.ir.builder.move_to_start(wrapper.entry_block());
                    self.enter_function_scope(role.function(self.program));
                    self.describe(Subject::Static(id), VariableKind::Static, &place);
                }
            }
        }
    }

    /// What is only another name for a buffer's contents, or for a resource, has nothing to show.
    fn describe(&mut self, subject: Subject, kind: VariableKind, place: &Place) {
        let Program { locals, globals, types, .. } = self.program;
        let (PlaceKind::Value(value)
        | PlaceKind::Memory(Memory { address: value, storage: Storage::Private })) = place.kind
        else {
            return;
        };
        let outer = self.ir.position();
        let (name, span) = match subject {
            Subject::This => (None, outer.span),
            Subject::Local(id) => (Some(locals[id].name), locals[id].span),
            Subject::Static(id) => (Some(globals[id].name), globals[id].span),
        };
        let is_object = matches!(types[types.innermost(place.ty)], Type::Object(_));
        let is_temporary = name.is_some_and(|name| self.names[name].is_empty());
        let Some(scope) = outer.scope.filter(|_| !is_object && !is_temporary) else { return };
        let ty = self.value_type(place.ty);
        let Described { variables, types, variable_ids, .. } = &mut self.described;
        let id = *variable_ids.entry((scope, subject)).or_insert_with(|| {
            types.push(ty);
            variables.push(SourceVariable { name, ty: place.ty, span, scope, kind })
        });
        self.ir.describe(id, ty, value);
    }
}
