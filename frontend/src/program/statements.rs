//! Statements.

use super::{ExprId, GlobalId, LocalId};
use crate::Span;

pub type Block = Vec<Stmt>;

/// Every condition is a scalar `bool`.
#[derive(Clone, Debug)]
pub enum Stmt {
    Expr(ExprId),
    /// The initialiser has the variable's type.
    Declare(LocalId, Option<ExprId>),
    /// Runs a static local's initialiser, the first time that control passes here.
    InitializeStatic(GlobalId),
    Block(Block),
    If {
        condition: ExprId,
        then: Block,
        otherwise: Block,
        hint: Option<BranchHint>,
    },
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Break,
    Continue,
    /// The value has the function's result type.
    Return(Option<ExprId>),
    Discard(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    Branch,
    Flatten,
}

/// `for`, `while` or `do`. A `for`'s initialiser is the statement before it.
#[derive(Clone, Debug)]
pub struct Loop {
    pub span: Span,
    pub condition: Option<ExprId>,
    /// False for `do`.
    pub tests_first: bool,
    pub body: Block,
    pub step: Option<ExprId>,
    pub hint: Option<LoopHint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    /// `[unroll]`, or `[unroll(N)]`.
    Unroll(Option<u32>),
    /// `[loop]` or `[fastopt]`.
    Loop,
}

#[derive(Clone, Debug)]
pub struct Switch {
    /// A scalar integer or an enumeration.
    pub selector: ExprId,
    /// In source order: control falls from each into the next.
    pub arms: Vec<SwitchArm>,
    pub hint: Option<BranchHint>,
}

#[derive(Clone, Debug)]
pub struct SwitchArm {
    /// Distinct in the selector's type.
    pub cases: Vec<i64>,
    pub is_default: bool,
    pub body: Block,
}
