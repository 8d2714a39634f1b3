//! The `dx.op` operations: their numbers, the functions that carry them, and their effects.

use hlslc_frontend::options::Stage;

use super::{Attribute, Stages};

/// What an operation does besides computing its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    Reads,
    /// Its result depends on which lanes reach it.
    Wave,
    Writes,
    Barrier,
    /// It does not return.
    Ends,
}

impl Effect {
    pub fn attributes(self) -> &'static [Attribute] {
        use Attribute::*;
        match self {
            Effect::Pure => &[NoUnwind, ReadNone],
            Effect::Reads => &[NoUnwind, ReadOnly],
            Effect::Wave | Effect::Writes => &[NoUnwind],
            Effect::Ends => &[NoReturn, NoUnwind],
            Effect::Barrier => &[NoDuplicate, NoUnwind],
        }
    }
}

impl DxOp {
    /// Why shader model 6.`model` cannot have it, in this stage or else in an exported function.
    pub fn unavailable(self, model: u8, stage: Option<Stage>) -> Option<String> {
        if self.model() > model {
            return Some(format!(
                "operation '{self:?}' needs shader model 6.{} or later",
                self.model()
            ));
        }
        let stage = stage.filter(|&stage| !self.stages().contains(stage))?;
        Some(format!("operation '{self:?}' is not available in {} shaders", stage.name()))
    }
}

macro_rules! operations {
    ($($name:ident = $number:literal, $class:literal, $effect:ident, $model:literal, $stages:ident;)*) => {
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

            /// The N of the first shader model 6.N that has it.
            pub fn model(self) -> u8 {
                match self { $(Self::$name => $model),* }
            }

            pub fn stages(self) -> Stages {
                match self { $(Self::$name => Stages::$stages),* }
            }
        }
    };
}

operations! {
    LoadInput = 4, "loadInput", Pure, 0, ANY;
    StoreOutput = 5, "storeOutput", Writes, 0, ANY;
    FAbs = 6, "unary", Pure, 0, ANY;
    Saturate = 7, "unary", Pure, 0, ANY;
    IsNaN = 8, "isSpecialFloat", Pure, 0, ANY;
    IsInf = 9, "isSpecialFloat", Pure, 0, ANY;
    Cos = 12, "unary", Pure, 0, ANY;
    Sin = 13, "unary", Pure, 0, ANY;
    Tan = 14, "unary", Pure, 0, ANY;
    Acos = 15, "unary", Pure, 0, ANY;
    Asin = 16, "unary", Pure, 0, ANY;
    Atan = 17, "unary", Pure, 0, ANY;
    Hcos = 18, "unary", Pure, 0, ANY;
    Hsin = 19, "unary", Pure, 0, ANY;
    Htan = 20, "unary", Pure, 0, ANY;
    Exp = 21, "unary", Pure, 0, ANY;
    Frc = 22, "unary", Pure, 0, ANY;
    Log = 23, "unary", Pure, 0, ANY;
    Sqrt = 24, "unary", Pure, 0, ANY;
    Rsqrt = 25, "unary", Pure, 0, ANY;
    RoundNearestEven = 26, "unary", Pure, 0, ANY;
    RoundDown = 27, "unary", Pure, 0, ANY;
    RoundUp = 28, "unary", Pure, 0, ANY;
    RoundToZero = 29, "unary", Pure, 0, ANY;
    Bfrev = 30, "unary", Pure, 0, ANY;
    Countbits = 31, "unaryBits", Pure, 0, ANY;
    FirstbitLo = 32, "unaryBits", Pure, 0, ANY;
    FirstbitHi = 33, "unaryBits", Pure, 0, ANY;
    FirstbitSHi = 34, "unaryBits", Pure, 0, ANY;
    FMax = 35, "binary", Pure, 0, ANY;
    FMin = 36, "binary", Pure, 0, ANY;
    IMax = 37, "binary", Pure, 0, ANY;
    IMin = 38, "binary", Pure, 0, ANY;
    UMax = 39, "binary", Pure, 0, ANY;
    UMin = 40, "binary", Pure, 0, ANY;
    FMad = 46, "tertiary", Pure, 0, ANY;
    Fma = 47, "tertiary", Pure, 0, ANY;
    IMad = 48, "tertiary", Pure, 0, ANY;
    UMad = 49, "tertiary", Pure, 0, ANY;
    Msad = 50, "tertiary", Pure, 0, ANY;
    Dot2 = 54, "dot2", Pure, 0, ANY;
    Dot3 = 55, "dot3", Pure, 0, ANY;
    Dot4 = 56, "dot4", Pure, 0, ANY;
    CreateHandle = 57, "createHandle", Reads, 0, ANY;
    CBufferLoadLegacy = 59, "cbufferLoadLegacy", Reads, 0, ANY;
    Sample = 60, "sample", Reads, 0, QUADS;
    SampleBias = 61, "sampleBias", Reads, 0, QUADS;
    SampleLevel = 62, "sampleLevel", Reads, 0, ANY;
    SampleGrad = 63, "sampleGrad", Reads, 0, ANY;
    SampleCmp = 64, "sampleCmp", Reads, 0, QUADS;
    SampleCmpLevelZero = 65, "sampleCmpLevelZero", Reads, 0, ANY;
    TextureLoad = 66, "textureLoad", Reads, 0, ANY;
    TextureStore = 67, "textureStore", Writes, 0, ANY;
    BufferLoad = 68, "bufferLoad", Reads, 0, ANY;
    BufferStore = 69, "bufferStore", Writes, 0, ANY;
    BufferUpdateCounter = 70, "bufferUpdateCounter", Writes, 0, ANY;
    CheckAccessFullyMapped = 71, "checkAccessFullyMapped", Reads, 0, ANY;
    GetDimensions = 72, "getDimensions", Reads, 0, ANY;
    TextureGather = 73, "textureGather", Reads, 0, ANY;
    TextureGatherCmp = 74, "textureGatherCmp", Reads, 0, ANY;
    Texture2DMSGetSamplePosition = 75, "texture2DMSGetSamplePosition", Reads, 0, ANY;
    RenderTargetGetSamplePosition = 76, "renderTargetGetSamplePosition", Reads, 0, PIXEL;
    RenderTargetGetSampleCount = 77, "renderTargetGetSampleCount", Reads, 0, PIXEL;
    AtomicBinOp = 78, "atomicBinOp", Writes, 0, ANY;
    AtomicCompareExchange = 79, "atomicCompareExchange", Writes, 0, ANY;
    Barrier = 80, "barrier", Barrier, 0, ANY;
    CalculateLOD = 81, "calculateLOD", Reads, 0, QUADS;
    Discard = 82, "discard", Writes, 0, PIXEL;
    DerivCoarseX = 83, "unary", Pure, 0, QUADS;
    DerivCoarseY = 84, "unary", Pure, 0, QUADS;
    DerivFineX = 85, "unary", Pure, 0, QUADS;
    DerivFineY = 86, "unary", Pure, 0, QUADS;
    EvalSnapped = 87, "evalSnapped", Pure, 0, PIXEL;
    EvalSampleIndex = 88, "evalSampleIndex", Pure, 0, PIXEL;
    EvalCentroid = 89, "evalCentroid", Pure, 0, PIXEL;
    SampleIndex = 90, "sampleIndex", Pure, 0, PIXEL;
    Coverage = 91, "coverage", Pure, 0, PIXEL;
    InnerCoverage = 92, "innerCoverage", Pure, 0, PIXEL;
    ThreadId = 93, "threadId", Pure, 0, GROUP;
    GroupId = 94, "groupId", Pure, 0, GROUP;
    ThreadIdInGroup = 95, "threadIdInGroup", Pure, 0, GROUP;
    FlattenedThreadIdInGroup = 96, "flattenedThreadIdInGroup", Pure, 0, GROUP;
    EmitStream = 97, "emitStream", Writes, 0, GEOMETRY;
    CutStream = 98, "cutStream", Writes, 0, GEOMETRY;
    GSInstanceID = 100, "gsInstanceID", Pure, 0, GEOMETRY;
    MakeDouble = 101, "makeDouble", Pure, 0, ANY;
    SplitDouble = 102, "splitDouble", Pure, 0, ANY;
    LoadOutputControlPoint = 103, "loadOutputControlPoint", Pure, 0, TESSELLATION;
    LoadPatchConstant = 104, "loadPatchConstant", Pure, 0, TESSELLATION;
    DomainLocation = 105, "domainLocation", Pure, 0, DOMAIN;
    StorePatchConstant = 106, "storePatchConstant", Writes, 0, HULL;
    OutputControlPointID = 107, "outputControlPointID", Pure, 0, HULL;
    PrimitiveID = 108, "primitiveID", Pure, 0, PRIMITIVE;
    WaveIsFirstLane = 110, "waveIsFirstLane", Wave, 0, ANY;
    WaveGetLaneIndex = 111, "waveGetLaneIndex", Reads, 0, ANY;
    WaveGetLaneCount = 112, "waveGetLaneCount", Pure, 0, ANY;
    WaveAnyTrue = 113, "waveAnyTrue", Wave, 0, ANY;
    WaveAllTrue = 114, "waveAllTrue", Wave, 0, ANY;
    WaveActiveAllEqual = 115, "waveActiveAllEqual", Wave, 0, ANY;
    WaveActiveBallot = 116, "waveActiveBallot", Wave, 0, ANY;
    WaveReadLaneAt = 117, "waveReadLaneAt", Wave, 0, ANY;
    WaveReadLaneFirst = 118, "waveReadLaneFirst", Wave, 0, ANY;
    WaveActiveOp = 119, "waveActiveOp", Wave, 0, ANY;
    WaveActiveBit = 120, "waveActiveBit", Wave, 0, ANY;
    WavePrefixOp = 121, "wavePrefixOp", Wave, 0, ANY;
    QuadReadLaneAt = 122, "quadReadLaneAt", Wave, 0, QUADS;
    QuadOp = 123, "quadOp", Wave, 0, QUADS;
    LegacyF32ToF16 = 130, "legacyF32ToF16", Pure, 0, ANY;
    LegacyF16ToF32 = 131, "legacyF16ToF32", Pure, 0, ANY;
    WaveAllBitCount = 135, "waveAllOp", Wave, 0, ANY;
    WavePrefixBitCount = 136, "wavePrefixOp", Wave, 0, ANY;
    AttributeAtVertex = 137, "attributeAtVertex", Pure, 1, PIXEL;
    ViewID = 138, "viewID", Pure, 1, RASTER;
    RawBufferLoad = 139, "rawBufferLoad", Reads, 2, ANY;
    RawBufferStore = 140, "rawBufferStore", Writes, 2, ANY;
    InstanceID = 141, "instanceID", Pure, 3, HIT;
    InstanceIndex = 142, "instanceIndex", Pure, 3, HIT;
    HitKind = 143, "hitKind", Pure, 3, HIT;
    RayFlags = 144, "rayFlags", Pure, 3, RAY;
    DispatchRaysIndex = 145, "dispatchRaysIndex", Pure, 3, DISPATCH;
    DispatchRaysDimensions = 146, "dispatchRaysDimensions", Pure, 3, DISPATCH;
    WorldRayOrigin = 147, "worldRayOrigin", Pure, 3, RAY;
    WorldRayDirection = 148, "worldRayDirection", Pure, 3, RAY;
    ObjectRayOrigin = 149, "objectRayOrigin", Pure, 3, HIT;
    ObjectRayDirection = 150, "objectRayDirection", Pure, 3, HIT;
    ObjectToWorld = 151, "objectToWorld", Pure, 3, HIT;
    WorldToObject = 152, "worldToObject", Pure, 3, HIT;
    RayTMin = 153, "rayTMin", Pure, 3, RAY;
    RayTCurrent = 154, "rayTCurrent", Reads, 3, RAY;
    IgnoreHit = 155, "ignoreHit", Ends, 3, ANY_HIT;
    AcceptHitAndEndSearch = 156, "acceptHitAndEndSearch", Ends, 3, ANY_HIT;
    TraceRay = 157, "traceRay", Writes, 3, TRACERS;
    ReportHit = 158, "reportHit", Writes, 3, INTERSECTION;
    CallShader = 159, "callShader", Writes, 3, CALLERS;
    CreateHandleForLib = 160, "createHandleForLib", Reads, 3, ANY;
    PrimitiveIndex = 161, "primitiveIndex", Pure, 3, HIT;
    Dot2AddHalf = 162, "dot2AddHalf", Pure, 4, ANY;
    Dot4AddI8Packed = 163, "dot4AddPacked", Pure, 4, ANY;
    Dot4AddU8Packed = 164, "dot4AddPacked", Pure, 4, ANY;
    WaveMatch = 165, "waveMatch", Wave, 5, ANY;
    WaveMultiPrefixOp = 166, "waveMultiPrefixOp", Wave, 5, ANY;
    WaveMultiPrefixBitCount = 167, "waveMultiPrefixBitCount", Wave, 5, ANY;
    SetMeshOutputCounts = 168, "setMeshOutputCounts", Writes, 5, MESH;
    EmitIndices = 169, "emitIndices", Writes, 5, MESH;
    GetMeshPayload = 170, "getMeshPayload", Reads, 5, MESH;
    StoreVertexOutput = 171, "storeVertexOutput", Writes, 5, MESH;
    StorePrimitiveOutput = 172, "storePrimitiveOutput", Writes, 5, MESH;
    DispatchMesh = 173, "dispatchMesh", Writes, 5, AMPLIFICATION;
    WriteSamplerFeedback = 174, "writeSamplerFeedback", Writes, 5, FEEDBACK;
    WriteSamplerFeedbackBias = 175, "writeSamplerFeedbackBias", Writes, 5, FEEDBACK;
    WriteSamplerFeedbackLevel = 176, "writeSamplerFeedbackLevel", Writes, 5, ANY;
    WriteSamplerFeedbackGrad = 177, "writeSamplerFeedbackGrad", Writes, 5, ANY;
    AllocateRayQuery = 178, "allocateRayQuery", Writes, 5, ANY;
    QueryTraceRayInline = 179, "rayQuery_TraceRayInline", Writes, 5, ANY;
    QueryProceed = 180, "rayQuery_Proceed", Writes, 5, ANY;
    QueryAbort = 181, "rayQuery_Abort", Writes, 5, ANY;
    CommitNonOpaqueTriangleHit = 182, "rayQuery_CommitNonOpaqueTriangleHit", Writes, 5, ANY;
    CommitProceduralHit = 183, "rayQuery_CommitProceduralPrimitiveHit", Writes, 5, ANY;
    CommittedStatus = 184, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateType = 185, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateObjectToWorld = 186, "rayQuery_StateMatrix", Reads, 5, ANY;
    CandidateWorldToObject = 187, "rayQuery_StateMatrix", Reads, 5, ANY;
    CommittedObjectToWorld = 188, "rayQuery_StateMatrix", Reads, 5, ANY;
    CommittedWorldToObject = 189, "rayQuery_StateMatrix", Reads, 5, ANY;
    CandidateProceduralNonOpaque = 190, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateTriangleFrontFace = 191, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedTriangleFrontFace = 192, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateTriangleBarycentrics = 193, "rayQuery_StateVector", Reads, 5, ANY;
    CommittedTriangleBarycentrics = 194, "rayQuery_StateVector", Reads, 5, ANY;
    QueryRayFlags = 195, "rayQuery_StateScalar", Reads, 5, ANY;
    QueryWorldRayOrigin = 196, "rayQuery_StateVector", Reads, 5, ANY;
    QueryWorldRayDirection = 197, "rayQuery_StateVector", Reads, 5, ANY;
    QueryRayTMin = 198, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateTriangleRayT = 199, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedRayT = 200, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateInstanceIndex = 201, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateInstanceID = 202, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateGeometryIndex = 203, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidatePrimitiveIndex = 204, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateObjectRayOrigin = 205, "rayQuery_StateVector", Reads, 5, ANY;
    CandidateObjectRayDirection = 206, "rayQuery_StateVector", Reads, 5, ANY;
    CommittedInstanceIndex = 207, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedInstanceID = 208, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedGeometryIndex = 209, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedPrimitiveIndex = 210, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedObjectRayOrigin = 211, "rayQuery_StateVector", Reads, 5, ANY;
    CommittedObjectRayDirection = 212, "rayQuery_StateVector", Reads, 5, ANY;
    GeometryIndex = 213, "geometryIndex", Pure, 5, HIT;
    CandidateInstanceContribution = 214, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedInstanceContribution = 215, "rayQuery_StateScalar", Reads, 5, ANY;
    AnnotateHandle = 216, "annotateHandle", Pure, 6, ANY;
    CreateHandleFromBinding = 217, "createHandleFromBinding", Pure, 6, ANY;
    CreateHandleFromHeap = 218, "createHandleFromHeap", Pure, 6, ANY;
    Unpack4x8 = 219, "unpack4x8", Pure, 6, ANY;
    Pack4x8 = 220, "pack4x8", Pure, 6, ANY;
    IsHelperLane = 221, "isHelperLane", Reads, 6, ANY;
    QuadVote = 222, "quadVote", Wave, 7, QUADS;
    TextureGatherRaw = 223, "textureGatherRaw", Reads, 7, ANY;
    SampleCmpLevel = 224, "sampleCmpLevel", Reads, 7, ANY;
    TextureStoreSample = 225, "textureStoreSample", Writes, 7, ANY;
    AllocateNodeOutputRecords = 238, "allocateNodeOutputRecords", Writes, 8, NODE;
    GetNodeRecordPtr = 239, "getNodeRecordPtr", Pure, 8, NODE;
    IncrementOutputCount = 240, "incrementOutputCount", Writes, 8, NODE;
    OutputComplete = 241, "outputComplete", Writes, 8, NODE;
    GetInputRecordCount = 242, "getInputRecordCount", Reads, 8, NODE;
    FinishedCrossGroupSharing = 243, "finishedCrossGroupSharing", Writes, 8, NODE;
    BarrierByMemoryType = 244, "barrierByMemoryType", Barrier, 8, ANY;
    BarrierByMemoryHandle = 245, "barrierByMemoryHandle", Barrier, 8, ANY;
    BarrierByNodeRecordHandle = 246, "barrierByNodeRecordHandle", Barrier, 8, NODE;
    CreateNodeOutputHandle = 247, "createNodeOutputHandle", Pure, 8, NODE;
    IndexNodeHandle = 248, "indexNodeHandle", Pure, 8, NODE;
    AnnotateNodeHandle = 249, "annotateNodeHandle", Pure, 8, NODE;
    CreateNodeInputRecordHandle = 250, "createNodeInputRecordHandle", Pure, 8, NODE;
    AnnotateNodeRecordHandle = 251, "annotateNodeRecordHandle", Pure, 8, NODE;
    NodeOutputIsValid = 252, "nodeOutputIsValid", Reads, 8, NODE;
    GetRemainingRecursionLevels = 253, "getRemainingRecursionLevels", Reads, 8, NODE;
    SampleCmpGrad = 254, "sampleCmpGrad", Reads, 8, ANY;
    SampleCmpBias = 255, "sampleCmpBias", Reads, 8, QUADS;
    StartVertexLocation = 256, "startVertexLocation", Pure, 8, VERTEX;
    StartInstanceLocation = 257, "startInstanceLocation", Pure, 8, VERTEX;
    AllocateRayQuery2 = 258, "allocateRayQuery2", Writes, 9, ANY;
    HitTraceRay = 262, "hitObject_TraceRay", Writes, 9, TRACERS;
    HitFromRayQuery = 263, "hitObject_FromRayQuery", Reads, 9, TRACERS;
    HitFromRayQueryWithAttrs = 264, "hitObject_FromRayQueryWithAttrs", Reads, 9, TRACERS;
    HitMakeMiss = 265, "hitObject_MakeMiss", Pure, 9, TRACERS;
    HitMakeNop = 266, "hitObject_MakeNop", Pure, 9, TRACERS;
    HitInvoke = 267, "hitObject_Invoke", Writes, 9, TRACERS;
    MaybeReorderThread = 268, "maybeReorderThread", Writes, 9, REORDERERS;
    HitIsMiss = 269, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitIsHit = 270, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitIsNop = 271, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitRayFlags = 272, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitRayTMin = 273, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitRayTCurrent = 274, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitWorldRayOrigin = 275, "hitObject_StateVector", Pure, 9, TRACERS;
    HitWorldRayDirection = 276, "hitObject_StateVector", Pure, 9, TRACERS;
    HitObjectRayOrigin = 277, "hitObject_StateVector", Pure, 9, TRACERS;
    HitObjectRayDirection = 278, "hitObject_StateVector", Pure, 9, TRACERS;
    HitObjectToWorld = 279, "hitObject_StateMatrix", Pure, 9, TRACERS;
    HitWorldToObject = 280, "hitObject_StateMatrix", Pure, 9, TRACERS;
    HitGeometryIndex = 281, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitInstanceIndex = 282, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitInstanceID = 283, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitPrimitiveIndex = 284, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitHitKind = 285, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitShaderTableIndex = 286, "hitObject_StateScalar", Pure, 9, TRACERS;
    HitSetShaderTableIndex = 287, "hitObject_SetShaderTableIndex", Pure, 9, TRACERS;
    HitLoadLocalRootTableConstant = 288, "hitObject_LoadLocalRootTableConstant", Reads, 9, TRACERS;
    HitAttributes = 289, "hitObject_Attributes", Writes, 9, TRACERS;
}
