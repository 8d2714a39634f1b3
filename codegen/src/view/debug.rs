//! Where the code comes from, and where the source's variables are.
//!
//! None of this changes the code: a description never keeps a computation alive.

use hlslc_frontend::program::{FunctionId, GlobalId, TypeId};
use hlslc_frontend::{Arena, Id, Span, Symbol};
use smallvec::SmallVec;

pub type ScopeId = Id<Scope>;
pub type SiteId = Id<Site>;
pub type SourceVariableId = Id<SourceVariable>;
pub type PieceId = Id<Piece>;

/// Empty unless the options ask for debug information.
#[derive(Debug, Default)]
pub struct DebugInfo {
    pub scopes: Arena<Scope>,
    pub sites: Arena<Site>,
    pub variables: Arena<SourceVariable>,
    pub pieces: Arena<Piece>,
    /// The uniforms and groupshared variables that the code names.
    pub globals: Vec<GlobalId>,
}

/// A function's body, or a block in it that declares something.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub function: FunctionId,
    /// A body has none.
    pub parent: Option<ScopeId>,
    pub span: Span,
}

/// A place in one inlined copy of a function.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// It may be in a macro: `SourceMap::use_site` leads out of those.
    pub span: Span,
    pub scope: ScopeId,
    /// The call that this copy replaces. No two copies share one.
    pub caller: Option<SiteId>,
}

#[derive(Clone, Copy, Debug)]
pub struct SourceVariable {
    /// `this` has none.
    pub name: Option<Symbol>,
    pub ty: TypeId,
    pub span: Span,
    pub scope: ScopeId,
    pub kind: VariableKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Local,
    /// Counted from 1.
    Parameter(u32),
    /// Each entry point has its own copy, in the scope of its body.
    Static,
}

/// Part of a variable that is made of numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub variable: SourceVariableId,
    /// The field, element, row or component at each level of the variable's type.
    pub path: SmallVec<[u32; 4]>,
}

impl DebugInfo {
    /// A site, and then each call that it was inlined through, innermost first.
    pub fn call_chain(&self, site: SiteId) -> impl Iterator<Item = &Site> {
        std::iter::successors(Some(&self.sites[site]), |site| Some(&self.sites[site.caller?]))
    }
}
