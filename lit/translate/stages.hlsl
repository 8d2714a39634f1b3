// Where GLSL has no locations, a stage's outputs have the names of the next one's inputs.
// RUN: %hlslc -T vs_6_0 -E vertex --target=glsl --glsl-version=330 --glsl-remap-depth %s -Fo %t.vert
// RUN: %hlslc -T ps_6_0 -E pixel --target=glsl --glsl-version=330 %s -Fo %t.frag
// RUN: cat %t.vert %t.frag | FileCheck %s
// RUN: %if glslangValidator %{ glslangValidator -l %t.vert %t.frag %}
// RUN: %hlslc -T vs_6_0 -E vertex --target=wgsl %s | FileCheck %s --check-prefix=WGSL

float4 vertex(float4 at : POSITION, float2x2 turn : TURN, out float2 uv : TexCoord) : SV_Position {
  uv = mul(turn, at.xy);
  return at;
}

float4 pixel(float2 uv : TEXCOORD0) : SV_Target { return uv.xyxy; }

// CHECK: {{^}}out vec2 var_TEXCOORD0;
// CHECK: gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
// CHECK: {{^}}in vec2 var_TEXCOORD0;

// WGSL: @location(1) in_TURN: vec2<f32>, @location(2) in_TURN_1{{_?}}: vec2<f32>
