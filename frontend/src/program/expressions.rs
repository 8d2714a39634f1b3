//! Expressions.
//!
//! Reading a variable is implicit: an expression that names storage is a place where one is
//! wanted (the target of an assignment, an `out` argument) and its value elsewhere.

use smallvec::SmallVec;

use super::{FunctionId, GlobalId, Intrinsic, LocalId, TypeId};
use crate::{Id, Span};

pub type ExprId = Id<Expr>;
pub type Arguments = SmallVec<[ExprId; 4]>;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

/// One component of a constant, in the range and precision of its type. `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A `uint64_t` keeps its bits.
    Int(i64),
    Float(f64),
}

/// The components of a value, in the order of an initialiser list: matrices row by row.
pub type Constant = SmallVec<[Number; 1]>;

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Constant),
    String(Box<str>),
    Local(LocalId),
    Global(GlobalId),
    This,
    /// A field of a struct, by its position in [`super::Struct::fields`].
    Member(ExprId, u32),
    /// An element of an array or patch, a component of a vector, or a row of a matrix. The index
    /// is a scalar integer.
    Index(ExprId, ExprId),
    /// Components of a scalar, vector or matrix. A matrix's are numbered row by row.
    Swizzle(ExprId, SmallVec<[u8; 4]>),
    /// `resource[coordinate]`, or `.mips[level][coordinate]` or `.sample[level][coordinate]`.
    /// The operands are `uint`s.
    Subscript {
        resource: ExprId,
        coordinate: ExprId,
        level: Option<ExprId>,
    },
    /// The `T` in a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    Contents(ExprId),
    /// What lies at a 64-bit device address. The alignment is as [`super::DevicePointer`]'s.
    AtAddress {
        address: ExprId,
        alignment: u32,
    },
    /// `ResourceDescriptorHeap[i]` or `SamplerDescriptorHeap[i]`, typed as the resource it becomes.
    FromHeap {
        index: ExprId,
        globally_coherent: bool,
    },

    /// The operand has the result's type.
    Unary(UnaryOp, ExprId),
    /// Component by component. Both operands have one type, a shift's too.
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&` or `||` on scalars, evaluating the right side only if it matters.
    ShortCircuit {
        is_and: bool,
        left: ExprId,
        right: ExprId,
    },
    /// `?:` with a scalar condition, evaluating one side. The other form is [`Intrinsic::Select`].
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// The value has the target's type.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// The target is converted to the value's type for the operation, and the result back.
    CompoundAssign {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    /// `++` or `--`.
    Step {
        target: ExprId,
        increment: bool,
        yields_old: bool,
    },
    Comma(ExprId, ExprId),

    /// Any conversion, as the two types imply: a lone component is repeated to fill the result, a
    /// matrix is cut to a smaller matrix's corner, and otherwise the operand's components are
    /// converted in order, as many as the result has. To `void`, it drops the value.
    /// As a place it stands for those components of its operand.
    Convert(ExprId),
    /// A constructor or initialiser list: the operands' components, converted in order.
    Construct(Arguments),
    /// An `in` argument has its parameter's type. An `out` or `inout` one is a place of its own
    /// type, converted on the way in and out. Defaults are filled in.
    Call {
        function: FunctionId,
        this: Option<ExprId>,
        arguments: Arguments,
    },
    /// Arguments are as for a call, in source order after the object of a method.
    Intrinsic(Intrinsic, Arguments),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// `~`, and `!` on `bool`s.
    Not,
}

/// `And`, `Or` and `Xor` take `bool`s too: `and`, `or`, and `&&` and `||` before HLSL 2021.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}
