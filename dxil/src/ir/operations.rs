//! The `dx.op` operations: their numbers, the functions that carry them, and their effects.

use super::Attribute;

/// What an operation does besides computing its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    Reads,
    /// Its result depends on which lanes reach it.
    Wave,
    Writes,
    Barrier,
}

impl Effect {
    pub fn attributes(self) -> &'static [Attribute] {
        use Attribute::*;
        match self {
            Effect::Pure => &[NoUnwind, ReadNone],
            Effect::Reads => &[NoUnwind, ReadOnly],
            Effect::Wave | Effect::Writes => &[NoUnwind],
            Effect::Barrier => &[NoDuplicate, NoUnwind],
        }
    }
}

macro_rules! operations {
    ($($name:ident = $number:literal, $class:literal, $effect:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DxOp { $($name = $number),* }

        impl DxOp {
            pub fn from_number(number: u64) -> Option<Self> {
                match number { $($number => Some(Self::$name),)* _ => None }
            }

            /// The `CLASS` of `dx.op.CLASS.OVERLOAD`.
            pub fn class(self) -> &'static str {
                match self { $(Self::$name => $class),* }
            }

            pub fn effect(self) -> Effect {
                match self { $(Self::$name => Effect::$effect),* }
            }
        }
    };
}

operations! {
    LoadInput = 4, "loadInput", Pure;
    StoreOutput = 5, "storeOutput", Writes;
    FAbs = 6, "unary", Pure;
    Saturate = 7, "unary", Pure;
    IsNaN = 8, "isSpecialFloat", Pure;
    IsInf = 9, "isSpecialFloat", Pure;
    IsFinite = 10, "isSpecialFloat", Pure;
    Cos = 12, "unary", Pure;
    Sin = 13, "unary", Pure;
    Tan = 14, "unary", Pure;
    Acos = 15, "unary", Pure;
    Asin = 16, "unary", Pure;
    Atan = 17, "unary", Pure;
    Hcos = 18, "unary", Pure;
    Hsin = 19, "unary", Pure;
    Htan = 20, "unary", Pure;
    Exp = 21, "unary", Pure;
    Frc = 22, "unary", Pure;
    Log = 23, "unary", Pure;
    Sqrt = 24, "unary", Pure;
    Rsqrt = 25, "unary", Pure;
    RoundNearestEven = 26, "unary", Pure;
    RoundDown = 27, "unary", Pure;
    RoundUp = 28, "unary", Pure;
    RoundToZero = 29, "unary", Pure;
    Bfrev = 30, "unary", Pure;
    Countbits = 31, "unaryBits", Pure;
    FirstbitLo = 32, "unaryBits", Pure;
    FirstbitHi = 33, "unaryBits", Pure;
    FirstbitSHi = 34, "unaryBits", Pure;
    FMax = 35, "binary", Pure;
    FMin = 36, "binary", Pure;
    IMax = 37, "binary", Pure;
    IMin = 38, "binary", Pure;
    UMax = 39, "binary", Pure;
    UMin = 40, "binary", Pure;
    FMad = 46, "tertiary", Pure;
    Fma = 47, "tertiary", Pure;
    IMad = 48, "tertiary", Pure;
    UMad = 49, "tertiary", Pure;
    Msad = 50, "tertiary", Pure;
    Dot2 = 54, "dot2", Pure;
    Dot3 = 55, "dot3", Pure;
    Dot4 = 56, "dot4", Pure;
    CreateHandle = 57, "createHandle", Reads;
    CBufferLoadLegacy = 59, "cbufferLoadLegacy", Reads;
    Sample = 60, "sample", Reads;
    SampleBias = 61, "sampleBias", Reads;
    SampleLevel = 62, "sampleLevel", Reads;
    SampleGrad = 63, "sampleGrad", Reads;
    SampleCmp = 64, "sampleCmp", Reads;
    SampleCmpLevelZero = 65, "sampleCmpLevelZero", Reads;
    TextureLoad = 66, "textureLoad", Reads;
    TextureStore = 67, "textureStore", Writes;
    BufferLoad = 68, "bufferLoad", Reads;
    BufferStore = 69, "bufferStore", Writes;
    BufferUpdateCounter = 70, "bufferUpdateCounter", Writes;
    CheckAccessFullyMapped = 71, "checkAccessFullyMapped", Reads;
    GetDimensions = 72, "getDimensions", Reads;
    TextureGather = 73, "textureGather", Reads;
    TextureGatherCmp = 74, "textureGatherCmp", Reads;
    Texture2DMSGetSamplePosition = 75, "texture2DMSGetSamplePosition", Reads;
    RenderTargetGetSamplePosition = 76, "renderTargetGetSamplePosition", Reads;
    RenderTargetGetSampleCount = 77, "renderTargetGetSampleCount", Reads;
    AtomicBinOp = 78, "atomicBinOp", Writes;
    AtomicCompareExchange = 79, "atomicCompareExchange", Writes;
    Barrier = 80, "barrier", Barrier;
    CalculateLOD = 81, "calculateLOD", Reads;
    Discard = 82, "discard", Writes;
    DerivCoarseX = 83, "unary", Pure;
    DerivCoarseY = 84, "unary", Pure;
    DerivFineX = 85, "unary", Pure;
    DerivFineY = 86, "unary", Pure;
    EvalSnapped = 87, "evalSnapped", Pure;
    EvalSampleIndex = 88, "evalSampleIndex", Pure;
    EvalCentroid = 89, "evalCentroid", Pure;
    SampleIndex = 90, "sampleIndex", Pure;
    Coverage = 91, "coverage", Pure;
    InnerCoverage = 92, "innerCoverage", Pure;
    ThreadId = 93, "threadId", Pure;
    GroupId = 94, "groupId", Pure;
    ThreadIdInGroup = 95, "threadIdInGroup", Pure;
    FlattenedThreadIdInGroup = 96, "flattenedThreadIdInGroup", Pure;
    MakeDouble = 101, "makeDouble", Pure;
    SplitDouble = 102, "splitDouble", Pure;
    WaveIsFirstLane = 110, "waveIsFirstLane", Wave;
    WaveGetLaneIndex = 111, "waveGetLaneIndex", Reads;
    WaveGetLaneCount = 112, "waveGetLaneCount", Pure;
    WaveAnyTrue = 113, "waveAnyTrue", Wave;
    WaveAllTrue = 114, "waveAllTrue", Wave;
    WaveActiveAllEqual = 115, "waveActiveAllEqual", Wave;
    WaveActiveBallot = 116, "waveActiveBallot", Wave;
    WaveReadLaneAt = 117, "waveReadLaneAt", Wave;
    WaveReadLaneFirst = 118, "waveReadLaneFirst", Wave;
    WaveActiveOp = 119, "waveActiveOp", Wave;
    WaveActiveBit = 120, "waveActiveBit", Wave;
    WavePrefixOp = 121, "wavePrefixOp", Wave;
    QuadReadLaneAt = 122, "quadReadLaneAt", Wave;
    QuadOp = 123, "quadOp", Wave;
    LegacyF32ToF16 = 130, "legacyF32ToF16", Pure;
    LegacyF16ToF32 = 131, "legacyF16ToF32", Pure;
    WaveAllBitCount = 135, "waveAllOp", Wave;
    WavePrefixBitCount = 136, "wavePrefixOp", Wave;
    AttributeAtVertex = 137, "attributeAtVertex", Pure;
    ViewID = 138, "viewID", Pure;
    RawBufferLoad = 139, "rawBufferLoad", Reads;
    RawBufferStore = 140, "rawBufferStore", Writes;
    Dot2AddHalf = 162, "dot2AddHalf", Pure;
    Dot4AddI8Packed = 163, "dot4AddPacked", Pure;
    Dot4AddU8Packed = 164, "dot4AddPacked", Pure;
    WaveMatch = 165, "waveMatch", Wave;
    WaveMultiPrefixOp = 166, "waveMultiPrefixOp", Wave;
    WaveMultiPrefixBitCount = 167, "waveMultiPrefixBitCount", Wave;
    WriteSamplerFeedback = 174, "writeSamplerFeedback", Writes;
    WriteSamplerFeedbackBias = 175, "writeSamplerFeedbackBias", Writes;
    WriteSamplerFeedbackLevel = 176, "writeSamplerFeedbackLevel", Writes;
    WriteSamplerFeedbackGrad = 177, "writeSamplerFeedbackGrad", Writes;
    AnnotateHandle = 216, "annotateHandle", Pure;
    CreateHandleFromBinding = 217, "createHandleFromBinding", Pure;
    CreateHandleFromHeap = 218, "createHandleFromHeap", Pure;
    Unpack4x8 = 219, "unpack4x8", Pure;
    Pack4x8 = 220, "pack4x8", Pure;
    IsHelperLane = 221, "isHelperLane", Reads;
    QuadVote = 222, "quadVote", Wave;
    TextureGatherRaw = 223, "textureGatherRaw", Reads;
    SampleCmpLevel = 224, "sampleCmpLevel", Reads;
    TextureStoreSample = 225, "textureStoreSample", Writes;
    BarrierByMemoryType = 244, "barrierByMemoryType", Barrier;
    BarrierByMemoryHandle = 245, "barrierByMemoryHandle", Barrier;
    SampleCmpGrad = 254, "sampleCmpGrad", Reads;
    SampleCmpBias = 255, "sampleCmpBias", Reads;
    StartVertexLocation = 256, "startVertexLocation", Pure;
    StartInstanceLocation = 257, "startInstanceLocation", Pure;
}
