// What a language lacks is an error where the source uses it.
// RUN: not %hlslc -T ps_6_0 -E typed --target=wgsl %s 2>&1 | FileCheck %s --check-prefix=TYPED
// RUN: not %hlslc -T ps_6_0 -E wide --target=metal %s 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: not %hlslc -T ps_6_0 -E gather --target=glsl --glsl-version=330 %s 2>&1 | FileCheck %s --check-prefix=OLD
// RUN: not %hlslc -T ps_6_0 -E wave --target=glsl %s 2>&1 | FileCheck %s --check-prefix=WAVE
// RUN: not %hlslc -T ps_6_0 -E long_wave --target=glsl %s 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: not %hlslc -T ps_6_0 -E ramp --target=glsl %s 2>&1 | FileCheck %s --check-prefix=RAMP
// RUN: not %hlslc -T ps_6_0 -E cascade --target=glsl --glsl-version=410 %s 2>&1 | FileCheck %s --check-prefix=CASCADE
// RUN: not %hlslc -T ps_6_7 -E coarse --target=wgsl %s 2>&1 | FileCheck %s --check-prefix=COARSE
// RUN: not %hlslc -T ps_6_0 -E status --target=glsl %s 2>&1 | FileCheck %s --check-prefix=STATUS
// RUN: not %hlslc -T ps_6_0 -E exact --target=wgsl %s 2>&1 | FileCheck %s --check-prefix=EXACT
// RUN: %hlslc -T ps_6_0 -E exact --target=wgsl -Wno-unsupported-precise %s
// RUN: not %hlslc -T ps_6_0 -E clipped --target=wgsl %s 2>&1 | FileCheck %s --check-prefix=NAGA
// RUN: not %hlslc -T gs_6_0 -E geometry --target=metal %s 2>&1 | FileCheck %s --check-prefix=STAGE
// RUN: not %hlslc -T lib_6_3 --target=glsl %s 2>&1 | FileCheck %s --check-prefix=LIBRARY
// RUN: not %hlslc -T ps_6_0 -E wide --glsl-version=330 %s 2>&1 | FileCheck %s --check-prefix=OPTION

// TYPED: errors.hlsl:[[#@LINE+1]]:{{.*}} error: a typed buffer is not supported in WGSL
Buffer<float4> colors;
float4 typed() : SV_Target { return colors[0]; }

float4 wide(float x : X) : SV_Target {
  // WIDE: errors.hlsl:[[#@LINE+1]]:{{.*}} error: 'double' is not supported in Metal
  double precise_x = x;
  return (float)(precise_x * 1.1L);
}

Texture2D image;
SamplerState nearest;
float4 gather(float2 uv : UV) : SV_Target {
  // OLD: errors.hlsl:[[#@LINE+1]]:{{.*}} error: a gather needs --glsl-version=400 or later
  return image.Gather(nearest, uv);
}

float4 wave(float x : X) : SV_Target {
  // WAVE: errors.hlsl:[[#@LINE+1]]:{{.*}} error: this wave operation is not supported in GLSL
  return WaveActiveMax(x);
}

float4 long_wave(float x : X) : SV_Target {
  // LONG: errors.hlsl:[[#@LINE+1]]:{{.*}} error: this wave operation is not supported in GLSL
  return WaveReadLaneFirst((uint64_t)x);
}

Texture1D<float> depths;
Texture2DArray<float> cascades;
SamplerComparisonState nearer;
// RAMP: errors.hlsl:[[#@LINE+1]]:{{.*}} error: comparing with a 1D texture is not supported in GLSL
float4 ramp(float x : X) : SV_Target { return depths.SampleCmp(nearer, x, 0.5); }
// CASCADE: errors.hlsl:[[#@LINE+1]]:{{.*}} error: 'SampleCmp' of an array with an offset needs --glsl-version=430
float4 cascade(float3 at : AT) : SV_Target { return cascades.SampleCmp(nearer, at, 0.5, int2(0, 1)); }
#if __SHADER_TARGET_MINOR >= 7
// COARSE: errors.hlsl:[[#@LINE+1]]:{{.*}} error: comparing at a chosen level of detail is not supported in WGSL
float4 coarse(float3 at : AT) : SV_Target { return cascades.SampleCmpLevel(nearer, at, 0.5, 2); }
#endif

float4 status() : SV_Target {
  uint mapped;
  // STATUS: errors.hlsl:[[#@LINE+1]]:{{.*}} error: the status of a read in one dimension is not supported in GLSL
  float4 color = colors.Load(0, mapped);
  return color * CheckAccessFullyMapped(mapped);
}

float4 exact(float x : X) : SV_Target {
  // EXACT: errors.hlsl:[[#@LINE+1]]:{{.*}} error: 'precise' is not supported in WGSL
  precise float sum = x + 1;
  return sum;
}

// NAGA: errors.hlsl:[[#@LINE+1]]:{{.*}} error: this is not supported in WGSL: Built-in ClipDistances
float4 clipped(float distance : SV_ClipDistance) : SV_Target { return distance; }

struct Vertex { float4 position : SV_Position; };
// STAGE: errors.hlsl:[[#@LINE+1]]:{{.*}} error: the geometry stage is not supported in Metal
[maxvertexcount(1)] void geometry(point Vertex given[1], inout PointStream<Vertex> stream) {
  stream.Append(given[0]);
}

// LIBRARY: error: GLSL is not supported for libraries
// OPTION: error: '--glsl-version' needs --target=glsl
