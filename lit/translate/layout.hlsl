// A buffer has Vulkan's offsets in every language, and keeps as many of its names as it can.
// RUN: %hlslc -T ps_6_0 --target=glsl --glsl-version=300es %s -Fo %t.frag
// RUN: FileCheck %s --check-prefix=GLSL < %t.frag
// RUN: %if glslangValidator %{ glslangValidator %t.frag %}
// RUN: %hlslc -T ps_6_0 --target=wgsl %s | FileCheck %s --check-prefix=WGSL

cbuffer Light {
  float range : packoffset(c0);
  float3 direction : packoffset(c0.y);
  float weights[2] : packoffset(c1);
  float last : packoffset(c5.y);
}

float4 main() : SV_Target { return float4(direction * range, weights[1] + last); }

// GLSL: #version 300 es
// GLSL:      float range;
// GLSL-NEXT: float direction_x;
// GLSL-NEXT: float direction_y;
// GLSL-NEXT: float direction_z;
// GLSL-NEXT: float weights[2];
// GLSL-NEXT: uvec4 padding0[2];
// GLSL-NEXT: uint padding1;
// GLSL-NEXT: float last;

// WGSL: weights: array<vec4<u32>, 2>,
