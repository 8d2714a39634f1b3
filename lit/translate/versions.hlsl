// GLSL ES converts no integer by itself, and early versions of GLSL lack some functions.
// DEFINE: %{glsl} = %hlslc --target=glsl %s
// RUN: %{glsl} -T hs_6_0 -E hull --glsl-version=320es -Fo %t.tesc
// RUN: FileCheck %s --check-prefix=HULL < %t.tesc
// RUN: %{glsl} -T ps_6_0 -E sampled --glsl-version=320es -Fo %t.sampled.frag
// RUN: FileCheck %s --check-prefix=SAMPLED < %t.sampled.frag
// RUN: %{glsl} -T ps_6_0 -E blended --glsl-version=300es -Fo %t.blended.frag
// RUN: FileCheck %s --check-prefix=BLENDED < %t.blended.frag
// RUN: %{glsl} -T ps_6_0 -E unpacked --glsl-version=300es -Fo %t.unpacked.frag
// RUN: FileCheck %s --check-prefix=UNPACKED < %t.unpacked.frag
// RUN: %if glslangValidator %{ glslangValidator %t.tesc %t.sampled.frag %t.blended.frag %t.unpacked.frag %}
// RUN: not %{glsl} -T ps_6_0 -E bits --glsl-version=330 2>&1 | FileCheck %s --check-prefix=BITS
// RUN: not %{glsl} -T ps_6_0 -E early --glsl-version=300es 2>&1 | FileCheck %s --check-prefix=EARLY

struct Point { float height : HEIGHT; };
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors() { return (Factors)4; }

// HULL: if (gl_InvocationID == int(0u))
[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("factors")]
Point hull(InputPatch<Point, 2> given, uint id : SV_OutputControlPointID) {
  return (Point)(given[id].height + id / 2);
}

// SAMPLED: interpolateAtSample(var_SHADE0, 1)
float4 sampled(float shade : SHADE, nointerpolation uint index : INDEX) : SV_Target {
  return EvaluateAttributeAtSample(shade, 1u) + EvaluateAttributeAtSample(shade, index);
}

// BLENDED: #extension GL_EXT_blend_func_extended : require
void blended([[vk::location(0), vk::index(0)]] out float4 color : SV_Target0,
             [[vk::location(0), vk::index(1)]] out float4 weight : SV_Target1) {
  color = 1;
  weight = 0.5;
}

// UNPACKED: unpackHalf2x16(uint(var_WORD0))
float4 unpacked(nointerpolation int word : WORD) : SV_Target { return f16tof32(word); }

float4 bits(nointerpolation uint word : WORD) : SV_Target {
  // BITS: versions.hlsl:[[#@LINE+1]]:{{.*}} error: 'firstbitlow' needs --glsl-version=400 or later
  uint lowest = firstbitlow(word);
  // BITS: versions.hlsl:[[#@LINE+1]]:{{.*}} error: 'f16tof32' needs --glsl-version=420 or later
  return f16tof32(lowest);
}

// EARLY: versions.hlsl:[[#@LINE+1]]:{{.*}} error: '[earlydepthstencil]' needs --glsl-version=310es or later
[earlydepthstencil] float4 early() : SV_Target { return 1; }
