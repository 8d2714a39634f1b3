//! The operations behind built-in functions and methods.
//!
//! A variant without a comment is the HLSL function of that name. Those that work component by
//! component have operands of one shape: a scalar has been spread already.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    Math(Math),
    Wave(Wave),
    Method(Method),
    /// `Interlocked*(place, [comparand,] value[, out original])`. The operands have the place's
    /// width, and `value`'s type decides whether `Min` and `Max` are signed.
    Atomic(Atomic),
    Barrier(Barrier),
    /// `Barrier(flags or resource, flags)`, with constant flags.
    BarrierWithFlags,
    Derivative(Derivative),
    Fwidth,
    Evaluate(Evaluation),
    /// Both sides are evaluated. The condition is a scalar, or has their shape.
    Select,
    Clip,
    Abort,
    DebugBreak,
    Printf,
    NonUniformResourceIndex,
    /// The entry point's `[numthreads]`.
    WorkGroupSize,
    CheckAccessFullyMapped,
    IsHelperLane,
    GetRenderTargetSampleCount,
    GetRenderTargetSamplePosition,
    /// `vk::ReadClock`.
    ReadClock,
    Inline(super::InlineId),

    SetMeshOutputCounts,
    DispatchMesh,
    ProcessTessFactors(TessDomain, TessReduction),
    TraceRay,
    ReportHit,
    CallShader,
    IgnoreHit,
    AcceptHitAndEndSearch,
    RayValue(RayValue),
    HitObject(HitObjectOp),
    RemainingRecursionLevels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Abs,
    Acos,
    AddUint64,
    All,
    Any,
    /// `asdouble(low, high)`.
    AsDouble,
    Asin,
    Atan,
    Atan2,
    /// `asfloat`, `asint` and their kin, between types of one width.
    Bitcast,
    Ceil,
    Clamp,
    ColorToUbyte4,
    Cos,
    Cosh,
    CountBits,
    Cross,
    Degrees,
    Determinant,
    Distance,
    Dot,
    Dot2Add,
    /// `dot4add_i8packed` or `dot4add_u8packed`, as the result is signed or not.
    Dot4AddPacked,
    Dst,
    Exp,
    Exp2,
    F16ToF32,
    F32ToF16,
    FaceForward,
    FirstBitHigh,
    FirstBitLow,
    Floor,
    Fma,
    Fmod,
    Frac,
    Frexp,
    IsFinite,
    IsInf,
    IsNan,
    IsNormal,
    Ldexp,
    Length,
    Lerp,
    Lit,
    Log,
    Log10,
    Log2,
    Mad,
    Max,
    Min,
    Modf,
    Msad4,
    /// Any of its nine forms. The operands have one component type and matching inner sizes.
    Mul,
    Normalize,
    /// `pack_s8` or `pack_u8`.
    Pack,
    PackClampSigned,
    PackClampUnsigned,
    Pow,
    Radians,
    Rcp,
    Reflect,
    Refract,
    ReverseBits,
    Round,
    Rsqrt,
    Saturate,
    Sign,
    Sin,
    SinCos,
    Sinh,
    SmoothStep,
    /// `asuint(value, out low, out high)`.
    SplitDouble,
    Sqrt,
    Step,
    Tan,
    Tanh,
    Transpose,
    Trunc,
    /// `unpack_*`, signed if the result is.
    Unpack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    IsFirstLane,
    LaneIndex,
    LaneCount,
    AnyTrue,
    AllTrue,
    AllEqual,
    Ballot,
    ReadLaneAt,
    ReadLaneFirst,
    CountBits,
    Reduce(Reduction),
    PrefixCountBits,
    Prefix(Reduction),
    Match,
    MultiPrefixCountBits,
    MultiPrefix(Reduction),
    QuadReadLaneAt,
    QuadReadAcrossX,
    QuadReadAcrossY,
    QuadReadAcrossDiagonal,
    QuadAny,
    QuadAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    /// `CompareExchange`, `CompareStore` and their `FloatBitwise` forms.
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Barrier {
    pub group_memory: bool,
    pub device_memory: bool,
    /// `WithGroupSync`.
    pub sync: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derivative {
    X,
    Y,
    CoarseX,
    CoarseY,
    FineX,
    FineY,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Evaluation {
    Centroid,
    AtSample,
    Snapped,
    /// `GetAttributeAtVertex`.
    AtVertex,
}

/// A method of a built-in object. Optional trailing arguments are simply absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// `Sample*` and, with `compare`, `SampleCmp*`.
    Sample {
        level: SampleLevel,
        compare: bool,
    },
    /// `Gather*` of a channel, counted from red.
    Gather {
        channel: u8,
        compare: bool,
    },
    GatherRaw,
    CalculateLevelOfDetail {
        clamped: bool,
    },
    WriteSamplerFeedback(SampleLevel),
    /// `Load` on any resource; `Load2` to `Load4` and `Load<T>` too, told apart by their result.
    Load,
    /// `Store` to `Store4` and `Store<T>`.
    Store,
    /// `Interlocked*` on a byte-address buffer: an offset in place of [`Intrinsic::Atomic`]'s place.
    Atomic(Atomic),
    /// With `with_level`, the first argument is a mip level and the last receives their number.
    GetDimensions {
        with_level: bool,
    },
    GetSamplePosition,
    IncrementCounter,
    DecrementCounter,
    /// On a buffer or a stream.
    Append,
    Consume,
    RestartStrip,
    SubpassLoad,
    RayQuery(RayQueryMethod),
    Node(super::NodeMethod),
}

/// How a sample chooses its mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleLevel {
    Implicit,
    Bias,
    Explicit,
    Zero,
    Gradient,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TessDomain {
    Isoline,
    Triangle,
    Quad,
    Quad2D,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TessReduction {
    Average,
    Min,
    Max,
}

/// What a ray stage or a ray query can ask about its ray and its hit. A transform is 3x4, or
/// transposed if the result is 4x3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayValue {
    DispatchRaysIndex,
    DispatchRaysDimensions,
    WorldRayOrigin,
    WorldRayDirection,
    ObjectRayOrigin,
    ObjectRayDirection,
    ObjectToWorld,
    WorldToObject,
    TMin,
    /// `RayTCurrent`, `CommittedRayT` or `CandidateTriangleRayT`.
    T,
    Flags,
    PrimitiveIndex,
    InstanceId,
    InstanceIndex,
    GeometryIndex,
    HitKind,
    InstanceContribution,
    TriangleBarycentrics,
    TriangleFrontFace,
    ProceduralPrimitiveNonOpaque,
    /// `CandidateType` or `CommittedStatus`.
    Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayQueryMethod {
    TraceRayInline,
    Proceed,
    Abort,
    CommitNonOpaqueTriangleHit,
    CommitProceduralPrimitiveHit,
    /// `RayFlags`, `RayTMin`, `WorldRayOrigin` or `WorldRayDirection`.
    Ray(RayValue),
    Candidate(RayValue),
    Committed(RayValue),
}

/// The functions of `dx::HitObject`. A method's first argument is its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HitObjectOp {
    MakeNop,
    MakeMiss,
    FromRayQuery,
    TraceRay,
    Invoke,
    /// `dx::MaybeReorderThread([object,] [hint, bits])`
    Reorder,
    IsMiss,
    IsHit,
    IsNop,
    Get(RayValue),
    GetAttributes,
    GetShaderTableIndex,
    /// It changes its object.
    SetShaderTableIndex,
    LoadLocalRootTableConstant,
}
