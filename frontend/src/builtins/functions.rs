//! The built-in functions.

use super::signature::Signature;
use super::{Operation, Overload};
use crate::program::Intrinsic::{self, *};
use crate::program::TessDomain::{self, *};
use crate::program::TessReduction::{self, *};
use crate::program::{
    Atomic as A, Barrier as Fence, Derivative as D, Evaluation, HitObjectOp as H, Math as M,
    RayValue as V, Reduction as R, Wave as W,
};

/// The overloads of `name`, which has `vk::` before it if it is in that namespace.
pub fn function(name: &str) -> Vec<Overload> {
    let (signature, operation) = match name {
        "and" => ("bool*(bool*, bool*)", Operation::And),
        "or" => ("bool*(bool*, bool*)", Operation::Or),
        _ if is_legacy_sampling(name) => ("float4(...)", Operation::Legacy),
        _ => {
            let rows = FUNCTIONS.iter().filter(|row| row.0 == name);
            return rows
                .map(|&(_, signature, op, model)| Overload::new(signature, op, model))
                .collect();
        }
    };
    vec![Overload { signature: Signature::parse(signature), operation, model: 0 }]
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|row| row.0)
}

fn is_legacy_sampling(name: &str) -> bool {
    let suffix = ["tex1D", "tex2D", "tex3D", "texCUBE"].iter().find_map(|it| name.strip_prefix(it));
    matches!(suffix, Some("" | "bias" | "grad" | "lod" | "proj"))
}

/// Whether a barrier orders group memory, and whether device memory.
type Memory = (bool, bool);
const ALL: Memory = (true, true);
const GROUP: Memory = (true, false);
const DEVICE: Memory = (false, true);

const fn barrier((group_memory, device_memory): Memory, sync: bool) -> Intrinsic {
    Barrier(Fence { group_memory, device_memory, sync })
}

const fn tess(domain: TessDomain, reduction: TessReduction) -> Intrinsic {
    ProcessTessFactors(domain, reduction)
}

const TRIANGLE_FACTORS: &str = "void(float3, float, out float3, out float, out float)";
const QUAD_FACTORS: &str = "void(float4, float, out float4, out float2, out float2)";
const QUAD_2D_FACTORS: &str = "void(float4, float2, out float4, out float2, out float2)";

/// Name, [signature](super::signature), operation, and the N of the first shader model 6.N.
#[rustfmt::skip]
static FUNCTIONS: &[(&str, &str, Intrinsic, u8)] = &[
    // Arithmetic
    ("acos", "F*(F*)", Math(M::Acos), 0),
    ("asin", "F*(F*)", Math(M::Asin), 0),
    ("atan", "F*(F*)", Math(M::Atan), 0),
    ("ceil", "F*(F*)", Math(M::Ceil), 0),
    ("cos", "F*(F*)", Math(M::Cos), 0),
    ("cosh", "F*(F*)", Math(M::Cosh), 0),
    ("degrees", "F*(F*)", Math(M::Degrees), 0),
    ("exp", "F*(F*)", Math(M::Exp), 0),
    ("exp2", "F*(F*)", Math(M::Exp2), 0),
    ("floor", "F*(F*)", Math(M::Floor), 0),
    ("frac", "F*(F*)", Math(M::Frac), 0),
    ("log", "F*(F*)", Math(M::Log), 0),
    ("log10", "F*(F*)", Math(M::Log10), 0),
    ("log2", "F*(F*)", Math(M::Log2), 0),
    ("radians", "F*(F*)", Math(M::Radians), 0),
    ("round", "F*(F*)", Math(M::Round), 0),
    ("rsqrt", "F*(F*)", Math(M::Rsqrt), 0),
    ("sin", "F*(F*)", Math(M::Sin), 0),
    ("sinh", "F*(F*)", Math(M::Sinh), 0),
    ("sqrt", "F*(F*)", Math(M::Sqrt), 0),
    ("tan", "F*(F*)", Math(M::Tan), 0),
    ("tanh", "F*(F*)", Math(M::Tanh), 0),
    ("trunc", "F*(F*)", Math(M::Trunc), 0),
    ("atan2", "F*(F*, F*)", Math(M::Atan2), 0),
    ("fmod", "F*(F*, F*)", Math(M::Fmod), 0),
    ("ldexp", "F*(F*, F*)", Math(M::Ldexp), 0),
    ("pow", "F*(F*, F*)", Math(M::Pow), 0),
    ("step", "F*(F*, F*)", Math(M::Step), 0),
    ("abs", "N*(N*)", Math(M::Abs), 0),
    ("all", "bool(A*)", Math(M::All), 0),
    ("any", "bool(A*)", Math(M::Any), 0),
    ("clamp", "N*(N*, N*, N*)", Math(M::Clamp), 0),
    ("fma", "D*(D*, D*, D*)", Math(M::Fma), 0),
    ("frexp", "S*(S*, out S*)", Math(M::Frexp), 0),
    ("isfinite", "bool*(F*)", Math(M::IsFinite), 0),
    ("isinf", "bool*(F*)", Math(M::IsInf), 0),
    ("isnan", "bool*(F*)", Math(M::IsNan), 0),
    ("isnormal", "bool*(F*)", Math(M::IsNormal), 0),
    ("lerp", "F*(F*, F*, F*)", Math(M::Lerp), 0),
    ("mad", "N*(N*, N*, N*)", Math(M::Mad), 0),
    ("max", "N*(N*, N*)", Math(M::Max), 0),
    ("min", "N*(N*, N*)", Math(M::Min), 0),
    ("modf", "F*(F*, out F*)", Math(M::Modf), 0),
    ("rcp", "R*(R*)", Math(M::Rcp), 0),
    ("saturate", "R*(R*)", Math(M::Saturate), 0),
    ("sign", "int*(N*)", Math(M::Sign), 0),
    ("sincos", "void(F*, out F*, out F*)", Math(M::SinCos), 0),
    ("smoothstep", "F*(F*, F*, F*)", Math(M::SmoothStep), 0),
    ("select", "A*(bool*, A*, A*)", Select, 0),
    ("select", "T(bool, anysampler, anysampler)", Select, 0),
    // Geometry
    ("cross", "F<3>(F<3>, F<3>)", Math(M::Cross), 0),
    ("determinant", "F(F<r,r>)", Math(M::Determinant), 0),
    ("distance", "F(F<c>, F<c>)", Math(M::Distance), 0),
    ("dot", "N(N<c>, N<c>)", Math(M::Dot), 0),
    ("dst", "N<4>(N<4>, N<4>)", Math(M::Dst), 0),
    ("faceforward", "F<c>(F<c>, F<c>, F<c>)", Math(M::FaceForward), 0),
    ("length", "F(F<c>)", Math(M::Length), 0),
    ("lit", "F<4>(F, F, F)", Math(M::Lit), 0),
    ("normalize", "F<c>(F<c>)", Math(M::Normalize), 0),
    ("reflect", "F<c>(F<c>, F<c>)", Math(M::Reflect), 0),
    ("refract", "F<c>(F<c>, F<c>, F)", Math(M::Refract), 0),
    ("transpose", "A<c,r>(A<r,c>)", Math(M::Transpose), 0),
    ("mul", "N(N, N)", Math(M::Mul), 0),
    ("mul", "N<c>(N, N<c>)", Math(M::Mul), 0),
    ("mul", "N<r,c>(N, N<r,c>)", Math(M::Mul), 0),
    ("mul", "N<c>(N<c>, N)", Math(M::Mul), 0),
    ("mul", "N(N<k>, N<k>)", Math(M::Mul), 0),
    ("mul", "N<c>(N<k>, N<k,c>)", Math(M::Mul), 0),
    ("mul", "N<r,c>(N<r,c>, N)", Math(M::Mul), 0),
    ("mul", "N<r>(N<r,k>, N<k>)", Math(M::Mul), 0),
    ("mul", "N<r,c>(N<r,k>, N<k,c>)", Math(M::Mul), 0),
    // Bits
    ("AddUint64", "uint<c>(uint<c>, uint<c>)", Math(M::AddUint64), 0),
    ("D3DCOLORtoUBYTE4", "int4(float4)", Math(M::ColorToUbyte4), 0),
    ("asdouble", "double*(uint*, uint*)", Math(M::AsDouble), 0),
    ("asfloat", "float*(W*)", Math(M::Bitcast), 0),
    ("asfloat16", "float16_t*(H*)", Math(M::Bitcast), 0),
    ("asint", "int*(W*)", Math(M::Bitcast), 0),
    ("asint16", "int16_t*(H*)", Math(M::Bitcast), 0),
    ("asuint", "uint*(W*)", Math(M::Bitcast), 0),
    ("asuint", "void(double*, out uint*, out uint*)", Math(M::SplitDouble), 0),
    ("asuint16", "uint16_t*(H*)", Math(M::Bitcast), 0),
    ("countbits", "uint*(I*)", Math(M::CountBits), 0),
    ("dot2add", "float(float16_t2, float16_t2, float)", Math(M::Dot2Add), 4),
    ("dot4add_i8packed", "int(uint, uint, int)", Math(M::Dot4AddPacked), 4),
    ("dot4add_u8packed", "uint(uint, uint, uint)", Math(M::Dot4AddPacked), 4),
    ("f16tof32", "float*(uint*)", Math(M::F16ToF32), 0),
    ("f32tof16", "uint*(float*)", Math(M::F32ToF16), 0),
    ("firstbithigh", "uint*(I*)", Math(M::FirstBitHigh), 0),
    ("firstbitlow", "uint*(I*)", Math(M::FirstBitLow), 0),
    ("msad4", "uint4(uint, uint2, uint4)", Math(M::Msad4), 0),
    ("pack_clamp_s8", "int8_t4_packed(Q<4>)", Math(M::PackClampSigned), 6),
    ("pack_clamp_u8", "uint8_t4_packed(Q<4>)", Math(M::PackClampUnsigned), 6),
    ("pack_s8", "int8_t4_packed(P<4>)", Math(M::Pack), 6),
    ("pack_u8", "uint8_t4_packed(P<4>)", Math(M::Pack), 6),
    ("reversebits", "I*(I*)", Math(M::ReverseBits), 0),
    ("unpack_s8s16", "int16_t4(int8_t4_packed)", Math(M::Unpack), 6),
    ("unpack_s8s32", "int4(int8_t4_packed)", Math(M::Unpack), 6),
    ("unpack_u8u16", "uint16_t4(uint8_t4_packed)", Math(M::Unpack), 6),
    ("unpack_u8u32", "uint4(uint8_t4_packed)", Math(M::Unpack), 6),
    // Pixels
    ("ddx", "F*(F*)", Derivative(D::X), 0),
    ("ddx_coarse", "F*(F*)", Derivative(D::CoarseX), 0),
    ("ddx_fine", "F*(F*)", Derivative(D::FineX), 0),
    ("ddy", "F*(F*)", Derivative(D::Y), 0),
    ("ddy_coarse", "F*(F*)", Derivative(D::CoarseY), 0),
    ("ddy_fine", "F*(F*)", Derivative(D::FineY), 0),
    ("fwidth", "F*(F*)", Fwidth, 0),
    ("clip", "void(float*)", Clip, 0),
    ("EvaluateAttributeAtSample", "N*(N*, uint)", Evaluate(Evaluation::AtSample), 0),
    ("EvaluateAttributeCentroid", "N*(N*)", Evaluate(Evaluation::Centroid), 0),
    ("EvaluateAttributeSnapped", "N*(N*, int2)", Evaluate(Evaluation::Snapped), 0),
    ("GetAttributeAtVertex", "N*(N*, uint)", Evaluate(Evaluation::AtVertex), 1),
    ("GetRenderTargetSampleCount", "uint()", GetRenderTargetSampleCount, 0),
    ("GetRenderTargetSamplePosition", "float2(int)", GetRenderTargetSamplePosition, 0),
    ("IsHelperLane", "bool()", IsHelperLane, 0),
    // Memory
    ("AllMemoryBarrier", "void()", barrier(ALL, false), 0),
    ("AllMemoryBarrierWithGroupSync", "void()", barrier(ALL, true), 0),
    ("DeviceMemoryBarrier", "void()", barrier(DEVICE, false), 0),
    ("DeviceMemoryBarrierWithGroupSync", "void()", barrier(DEVICE, true), 0),
    ("GroupMemoryBarrier", "void()", barrier(GROUP, false), 0),
    ("GroupMemoryBarrierWithGroupSync", "void()", barrier(GROUP, true), 0),
    ("Barrier", "void(uint, uint)", BarrierWithFlags, 8),
    ("Barrier", "void(memory, uint)", BarrierWithFlags, 8),
    ("InterlockedAdd", "void(ref X, X, ?out X)", Atomic(A::Add), 0),
    ("InterlockedAnd", "void(ref X, X, ?out X)", Atomic(A::And), 0),
    ("InterlockedMax", "void(ref X, X, ?out X)", Atomic(A::Max), 0),
    ("InterlockedMin", "void(ref X, X, ?out X)", Atomic(A::Min), 0),
    ("InterlockedOr", "void(ref X, X, ?out X)", Atomic(A::Or), 0),
    ("InterlockedXor", "void(ref X, X, ?out X)", Atomic(A::Xor), 0),
    ("InterlockedExchange", "void(ref E, E, out E)", Atomic(A::Exchange), 0),
    ("InterlockedCompareExchange", "void(ref X, X, X, out X)", Atomic(A::CompareExchange), 0),
    ("InterlockedCompareExchangeFloatBitwise", "void(ref S, S, S, out S)", Atomic(A::CompareExchange), 0),
    ("InterlockedCompareStore", "void(ref X, X, X)", Atomic(A::CompareExchange), 0),
    ("InterlockedCompareStoreFloatBitwise", "void(ref S, S, S)", Atomic(A::CompareExchange), 0),
    ("CheckAccessFullyMapped", "bool(U)", CheckAccessFullyMapped, 0),
    ("NonUniformResourceIndex", "A*(A*)", NonUniformResourceIndex, 0),
    // Waves
    ("WaveIsFirstLane", "bool()", Wave(W::IsFirstLane), 0),
    ("WaveGetLaneIndex", "uint()", Wave(W::LaneIndex), 0),
    ("WorkGroupSize", "uint3()", WorkGroupSize, 0),
    ("WaveGetLaneCount", "uint()", Wave(W::LaneCount), 0),
    ("WaveActiveAnyTrue", "bool(bool)", Wave(W::AnyTrue), 0),
    ("WaveActiveAllTrue", "bool(bool)", Wave(W::AllTrue), 0),
    ("WaveActiveAllEqual", "bool*(A*)", Wave(W::AllEqual), 0),
    ("WaveActiveBallot", "uint4(bool)", Wave(W::Ballot), 0),
    ("WaveReadLaneAt", "A*(A*, uint)", Wave(W::ReadLaneAt), 0),
    ("WaveReadLaneFirst", "A*(A*)", Wave(W::ReadLaneFirst), 0),
    ("WaveActiveCountBits", "uint(bool)", Wave(W::CountBits), 0),
    ("WavePrefixCountBits", "uint(bool)", Wave(W::PrefixCountBits), 0),
    ("WaveMatch", "uint4(N*)", Wave(W::Match), 5),
    ("WaveMultiPrefixCountBits", "uint(bool, uint4)", Wave(W::MultiPrefixCountBits), 5),
    ("WaveActiveSum", "N*(N*)", Wave(W::Reduce(R::Sum)), 0),
    ("WaveActiveProduct", "N*(N*)", Wave(W::Reduce(R::Product)), 0),
    ("WaveActiveMin", "N*(N*)", Wave(W::Reduce(R::Min)), 0),
    ("WaveActiveMax", "N*(N*)", Wave(W::Reduce(R::Max)), 0),
    ("WaveActiveBitAnd", "U*(U*)", Wave(W::Reduce(R::And)), 0),
    ("WaveActiveBitOr", "U*(U*)", Wave(W::Reduce(R::Or)), 0),
    ("WaveActiveBitXor", "U*(U*)", Wave(W::Reduce(R::Xor)), 0),
    ("WavePrefixSum", "N*(N*)", Wave(W::Prefix(R::Sum)), 0),
    ("WavePrefixProduct", "N*(N*)", Wave(W::Prefix(R::Product)), 0),
    ("WaveMultiPrefixSum", "N*(N*, uint4)", Wave(W::MultiPrefix(R::Sum)), 5),
    ("WaveMultiPrefixProduct", "N*(N*, uint4)", Wave(W::MultiPrefix(R::Product)), 5),
    ("WaveMultiPrefixBitAnd", "I*(I*, uint4)", Wave(W::MultiPrefix(R::And)), 5),
    ("WaveMultiPrefixBitOr", "I*(I*, uint4)", Wave(W::MultiPrefix(R::Or)), 5),
    ("WaveMultiPrefixBitXor", "I*(I*, uint4)", Wave(W::MultiPrefix(R::Xor)), 5),
    ("QuadReadLaneAt", "N*(N*, uint)", Wave(W::QuadReadLaneAt), 0),
    ("QuadReadAcrossX", "N*(N*)", Wave(W::QuadReadAcrossX), 0),
    ("QuadReadAcrossY", "N*(N*)", Wave(W::QuadReadAcrossY), 0),
    ("QuadReadAcrossDiagonal", "N*(N*)", Wave(W::QuadReadAcrossDiagonal), 0),
    ("QuadAny", "bool(bool)", Wave(W::QuadAny), 0),
    ("QuadAll", "bool(bool)", Wave(W::QuadAll), 0),
    // Tessellation and meshes
    ("ProcessIsolineTessFactors", "void(float, float, out float, out float)", tess(Isoline, Average), 0),
    ("ProcessTriTessFactorsAvg", TRIANGLE_FACTORS, tess(Triangle, Average), 0),
    ("ProcessTriTessFactorsMax", TRIANGLE_FACTORS, tess(Triangle, Max), 0),
    ("ProcessTriTessFactorsMin", TRIANGLE_FACTORS, tess(Triangle, Min), 0),
    ("ProcessQuadTessFactorsAvg", QUAD_FACTORS, tess(Quad, Average), 0),
    ("ProcessQuadTessFactorsMax", QUAD_FACTORS, tess(Quad, Max), 0),
    ("ProcessQuadTessFactorsMin", QUAD_FACTORS, tess(Quad, Min), 0),
    ("Process2DQuadTessFactorsAvg", QUAD_2D_FACTORS, tess(Quad2D, Average), 0),
    ("Process2DQuadTessFactorsMax", QUAD_2D_FACTORS, tess(Quad2D, Max), 0),
    ("Process2DQuadTessFactorsMin", QUAD_2D_FACTORS, tess(Quad2D, Min), 0),
    ("SetMeshOutputCounts", "void(uint, uint)", SetMeshOutputCounts, 5),
    ("DispatchMesh", "void(uint, uint, uint, struct)", DispatchMesh, 5),
    // Rays
    ("TraceRay", "void(scene, uint, uint, uint, uint, uint, RayDesc, inout struct)", TraceRay, 3),
    ("ReportHit", "bool(float, uint, struct)", ReportHit, 3),
    ("CallShader", "void(uint, inout struct)", CallShader, 3),
    ("IgnoreHit", "void()", IgnoreHit, 3),
    ("AcceptHitAndEndSearch", "void()", AcceptHitAndEndSearch, 3),
    ("DispatchRaysIndex", "uint3()", RayValue(V::DispatchRaysIndex), 3),
    ("DispatchRaysDimensions", "uint3()", RayValue(V::DispatchRaysDimensions), 3),
    ("WorldRayOrigin", "float3()", RayValue(V::WorldRayOrigin), 3),
    ("WorldRayDirection", "float3()", RayValue(V::WorldRayDirection), 3),
    ("ObjectRayOrigin", "float3()", RayValue(V::ObjectRayOrigin), 3),
    ("ObjectRayDirection", "float3()", RayValue(V::ObjectRayDirection), 3),
    ("RayTMin", "float()", RayValue(V::TMin), 3),
    ("RayTCurrent", "float()", RayValue(V::T), 3),
    ("RayFlags", "uint()", RayValue(V::Flags), 3),
    ("PrimitiveIndex", "uint()", RayValue(V::PrimitiveIndex), 3),
    ("InstanceID", "uint()", RayValue(V::InstanceId), 3),
    ("InstanceIndex", "uint()", RayValue(V::InstanceIndex), 3),
    ("GeometryIndex", "uint()", RayValue(V::GeometryIndex), 5),
    ("HitKind", "uint()", RayValue(V::HitKind), 3),
    ("ObjectToWorld", "float3x4()", RayValue(V::ObjectToWorld), 3),
    ("ObjectToWorld3x4", "float3x4()", RayValue(V::ObjectToWorld), 3),
    ("ObjectToWorld4x3", "float4x3()", RayValue(V::ObjectToWorld), 3),
    ("WorldToObject", "float3x4()", RayValue(V::WorldToObject), 3),
    ("WorldToObject3x4", "float3x4()", RayValue(V::WorldToObject), 3),
    ("WorldToObject4x3", "float4x3()", RayValue(V::WorldToObject), 3),
    ("dx::HitObject::MakeNop", "hit()", HitObject(H::MakeNop), 9),
    ("dx::HitObject::MakeMiss", "hit(uint, uint, RayDesc)", HitObject(H::MakeMiss), 9),
    ("dx::HitObject::FromRayQuery", "hit(query, ?uint, struct)", HitObject(H::FromRayQuery), 9),
    ("dx::HitObject::TraceRay", "hit(scene, uint, uint, uint, uint, uint, RayDesc, inout struct)", HitObject(H::TraceRay), 9),
    ("dx::HitObject::Invoke", "void(hit, inout struct)", HitObject(H::Invoke), 9),
    ("dx::MaybeReorderThread", "void(hit, ?uint, uint)", HitObject(H::Reorder), 9),
    ("dx::MaybeReorderThread", "void(uint, uint)", HitObject(H::Reorder), 9),
    // Work graphs
    ("GetRemainingRecursionLevels", "uint()", RemainingRecursionLevels, 8),
    // Debugging
    ("abort", "void()", Abort, 0),
    ("DebugBreak", "void()", DebugBreak, 10),
    ("printf", "void(string, ...)", Printf, 0),
    // Vulkan
    ("vk::ReadClock", "uint64_t(uint)", ReadClock, 0),
];

#[test]
fn every_signature_parses() {
    assert!(function_names().all(|name| !function(name).is_empty()));
}
