// The types of operators and built-in functions.
// RUN: %hlslc -T lib_6_3 -fsyntax-only -Wno-conversion %s

#define HAS_TYPE(type, expr) static_assert(std::is_same<type, decltype(expr)>::value, #expr)

enum Mode { Off, On };

void operators(bool b, int i, uint u, uint64_t wide, half h, min16float m, float f, double d) {
  // Any unsigned operand makes the result unsigned, and any floating one makes it floating.
  HAS_TYPE(uint, i + u);
  HAS_TYPE(uint64_t, i * wide);
  HAS_TYPE(float, wide + f);
  HAS_TYPE(double, f + d);
  // A literal takes the other operand's type; one with a suffix keeps its own.
  HAS_TYPE(half, h * 2.0);
  HAS_TYPE(min16float, m * 2);
  HAS_TYPE(float, m * 2.0f);
  HAS_TYPE(float, i * 2.0);
  HAS_TYPE(float, h * u);
  // Arithmetic makes an int of a bool, and a shift has its left operand's type.
  HAS_TYPE(int, b + b);
  HAS_TYPE(int, -b);
  HAS_TYPE(int, i << wide);
  HAS_TYPE(uint, 1 << u);
  HAS_TYPE(Mode, Off | On);
}

void shapes(float f, float2 two, int4 four, float3x4 m, float2x2 square) {
  HAS_TYPE(float4, f * four);
  HAS_TYPE(float2, two + four);
  HAS_TYPE(bool4, four < 1);
  HAS_TYPE(float2x2, m + square);
  HAS_TYPE(float4, m[0]);
  HAS_TYPE(float2, m._m00_m23);
  HAS_TYPE(float3, f.xxx);
}

void functions(int i, uint2 u, half3 h, float4 v, float3x4 m, Texture2D<uint> t, SamplerState s) {
  HAS_TYPE(float, sin(i));
  HAS_TYPE(uint2, max(u, i));
  HAS_TYPE(half3, lerp(h, 1, 0.5));
  HAS_TYPE(float3, min(h, v));
  HAS_TYPE(float3, mul(m, v));
  HAS_TYPE(float4, mul(h, m));
  HAS_TYPE(float4x3, transpose(m));
  HAS_TYPE(int4, sign(v));
  HAS_TYPE(uint, t.Load(0));
  HAS_TYPE(uint4, t.GatherRed(s, 0));
}
