//! Operations whose operands are plain values.
//!
//! Unless a comment says otherwise, one works component by component on scalars or vectors of one
//! shape, and its operands are in the order of the HLSL function of that name.

use hlslc_frontend::layout::ElementId;
pub use hlslc_frontend::program::{Barrier, Derivative, Evaluation, Reduction};
use hlslc_frontend::program::{GlobalId, InlineId, LocalId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(BinaryOp),
    /// Integer comparisons take `Bool`s too, for equality.
    Compare(Comparison),
    Convert(Conversion),
    FNegate,
    /// Condition, then, otherwise. The condition is a scalar, or has the others' shape.
    Select,

    /// A vector from scalars and vectors laid end to end, or a matrix from its rows. Any of them
    /// may be undefined.
    Construct,
    /// A vector's component, a matrix's row, or a part of a sparse result.
    Extract(u16),
    /// Vector and scalar: the vector with this component replaced.
    Insert(u16),
    /// The first so many of these components of two vectors laid end to end. They may be the same.
    Shuffle([u8; 4]),
    /// Vector, index.
    ExtractDynamic,
    /// Vector, scalar, index.
    InsertDynamic,

    Math(MathOp),
    /// Only targets that [have them](crate::Target::has_geometric_ops) see these.
    Geometric(GeometricOp),
    /// Only targets that [have them](crate::Target::has_packed_ops) see these.
    Packed(PackedOp),
    Wave(WaveOp),
    Derivative(Derivative),

    /// One row of an input, of the element's type; a `bool` is a `Bool`. If the element has a
    /// value for each vertex, the operand says whose. A patch-constant function reads the hull
    /// shader's outputs this way too.
    LoadInput {
        element: ElementId,
        row: u32,
    },
    /// The same, interpolated as the operand says: none, a sample, an offset or a vertex.
    Evaluate {
        element: ElementId,
        row: u32,
        how: Evaluation,
    },
    /// The operand is the row's value. Its undefined components need not be written, and in a mesh
    /// shader must not be. There a second operand is the vertex or primitive.
    StoreOutput {
        element: ElementId,
        row: u32,
    },
    System(SystemOp),
    Stage(super::StageOp),
    /// The value of a `[[vk::constant_id]]` variable.
    SpecializationConstant(GlobalId),

    /// Of the [subroutine](super::Module::subroutines) at this position.
    Call(u32),
    /// In a subroutine, as is the next.
    Parameter(u32),
    /// The operand is what it will return.
    SetResult,

    /// The operand is the condition. Execution goes on, as a helper lane.
    Discard,
    Barrier(Barrier),
    /// `Barrier(memory, semantics)`.
    BarrierWithFlags {
        memory: u32,
        semantics: u32,
    },
    /// True, but no optimiser may know. A branch on it keeps a block inside its loop.
    StayInLoop,
    /// What this variable holds until it is assigned. Only a checked target sees one.
    Unassigned(LocalId),
    /// Reports a use of such a value, unless the operand is zero. Only the checker adds one.
    ReportUnassigned,
    /// Of a status.
    IsFullyMapped,
    /// Of the sample that is the operand.
    RenderTargetSamplePosition,
    /// The operand is a constant scope.
    ReadClock,
    /// The format is this expression's string; the operands are what it prints.
    Printf(hlslc_frontend::program::ExprId),
    DebugBreak,
    /// Inline SPIR-V, which may do anything.
    Inline(InlineId),
    /// Inline SPIR-V that only reads a built-in input.
    InlineInput(InlineId),
}

impl Op {
    pub fn has_effect(self) -> bool {
        if let Op::Stage(op) = self {
            return op.has_effect();
        }
        matches!(
            self,
            Op::StoreOutput { .. }
                | Op::SetResult
                | Op::Discard
                | Op::Barrier(_)
                | Op::BarrierWithFlags { .. }
                | Op::Printf(_)
                | Op::DebugBreak
                | Op::Inline(_)
        )
    }
}

/// `And`, `Or` and `Xor` take `Bool`s too; "not" is `Xor` with all ones. Shift counts are in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    /// With the sign of the dividend, as is `FRem`.
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

/// Of floats, `O` is false on a NaN and `U` is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Eq,
    Ne,
    ULt,
    ULe,
    UGt,
    UGe,
    SLt,
    SLe,
    SGt,
    SGe,
    FOEq,
    FONe,
    FOLt,
    FOLe,
    FOGt,
    FOGe,
    FUEq,
    FUNe,
    FULt,
    FULe,
    FUGt,
    FUGe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// Never to `Bool`.
    Truncate,
    /// From `Bool` too, as are `SignExtend` and `UnsignedToFloat`.
    ZeroExtend,
    SignExtend,
    FloatResize,
    FloatToSigned,
    FloatToUnsigned,
    SignedToFloat,
    UnsignedToFloat,
    /// Between an integer and a float of one width.
    Bitcast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MathOp {
    FAbs,
    FMin,
    FMax,
    SMin,
    SMax,
    UMin,
    UMax,
    Saturate,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    Frac,
    Sqrt,
    Rsqrt,
    Exp2,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    /// Fused or not, as the device likes.
    FMad,
    /// Fused, on doubles.
    Fma,
    /// Of two float vectors. Doubles only on targets with geometric operations.
    Dot,
    IsNan,
    IsInf,
    /// Gives `I32`s, as do the next three. On Vulkan all five bit operations take only `I32`s.
    CountBits,
    /// The position from the lowest bit, or -1.
    FirstBitLow,
    FirstBitHigh,
    /// Of the highest bit that differs from the sign.
    FirstBitHighSigned,
    ReverseBits,
    /// From the low half of an `I32`.
    F16ToF32,
    F32ToF16,
    /// From scalars: low, high.
    MakeDouble,
    /// Of a scalar: a vector of low and high.
    SplitDouble,
}

/// What GLSL's instruction set does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GeometricOp {
    SAbs,
    FSign,
    SSign,
    FClamp,
    SClamp,
    UClamp,
    Lerp,
    Step,
    SmoothStep,
    Pow,
    Exp,
    Log,
    Atan2,
    Length,
    Distance,
    Normalize,
    Cross,
    Reflect,
    Refract,
    FaceForward,
    Fwidth,
    /// Of a vector of `Bool`s.
    Any,
    All,
    /// HLSL's `mul` of a vector and a matrix in either order, or of two matrices.
    MatrixProduct,
    Transpose,
    Determinant,
}

/// Direct3D's instructions on scalars that hold several small numbers, and its integer `mad`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PackedOp {
    Mad {
        signed: bool,
    },
    /// Two vectors of two halves, and a float.
    Dot2Add,
    Dot4Add {
        signed: bool,
    },
    /// Of a vector of four.
    Pack,
    PackClamp {
        signed: bool,
    },
    Unpack {
        signed: bool,
    },
    /// Reference, source, accumulator.
    Msad,
}

/// Those that take a value take a scalar or vector; it is of `Bool`s only for `AllEqual` and the
/// reads. `signed` tells integers apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveOp {
    IsFirstLane,
    AnyTrue,
    AllTrue,
    /// Of a scalar.
    AllEqual,
    Ballot,
    ReadLaneAt,
    ReadLaneFirst,
    CountBits,
    PrefixCountBits,
    Reduce {
        op: Reduction,
        signed: bool,
    },
    Prefix {
        op: Reduction,
        signed: bool,
    },
    /// Of a scalar.
    Match,
    MultiPrefixCountBits,
    MultiPrefix {
        op: Reduction,
        signed: bool,
    },
    QuadReadLaneAt,
    QuadReadAcrossX,
    QuadReadAcrossY,
    QuadReadAcrossDiagonal,
    QuadAny,
    QuadAll,
}

/// Values with no operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SystemOp {
    /// Three `I32`s, as are the next two.
    DispatchThreadId,
    GroupId,
    GroupThreadId,
    GroupIndex,
    LaneIndex,
    LaneCount,
    IsHelperLane,
    RenderTargetSampleCount,
}
