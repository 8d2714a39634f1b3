// Each language numbers resources in its own way, and reflection says how.
// RUN: %hlslc -T ps_6_0 --target=glsl %s -Fo %t.frag --reflect %t.json
// RUN: FileCheck %s --check-prefix=GLSL < %t.frag
// RUN: %if glslangValidator %{ glslangValidator %t.frag %}
// RUN: FileCheck %s --check-prefix=GLSL-JSON < %t.json
// RUN: %hlslc -T ps_6_0 --target=metal %s --reflect %t.json -Fc - | FileCheck %s --check-prefix=METAL
// RUN: FileCheck %s --check-prefix=METAL-JSON < %t.json
// RUN: %hlslc -T ps_6_0 --target=wgsl %s --reflect %t.json -Fc - | FileCheck %s --check-prefix=WGSL
// RUN: FileCheck %s --check-prefix=WGSL-JSON < %t.json

cbuffer Material : register(b1) { float4 tint; float gloss; }
Texture2D albedo : register(t1);
Texture2D<float> shadow : register(t2);
SamplerState smooth_edges : register(s1);
SamplerState blocky : register(s2);
SamplerComparisonState nearer : register(s0, space1);
struct Draw { float fade; };
[[vk::push_constant]] Draw draw;

float4 main(float2 uv : TEXCOORD) : SV_Target {
  float4 color = albedo.Sample(smooth_edges, uv) + albedo.Sample(blocky, uv);
  return color * tint * gloss * draw.fade * shadow.SampleCmpLevelZero(nearer, uv, 0.5);
}

// GLSL: #version 450
// GLSL-DAG: layout(binding = 1, std140) uniform Material_block
// GLSL-DAG: float gloss;
// GLSL-DAG: layout(binding = 0, std140) uniform draw_block
// GLSL-DAG: layout(binding = 1) uniform sampler2D albedo_smooth_edges;
// GLSL-DAG: layout(binding = 0) uniform sampler2D albedo_blocky;
// GLSL-DAG: layout(binding = 2) uniform sampler2DShadow shadow;
// GLSL-DAG: layout(location = 0) in vec2 var_TEXCOORD0;

// GLSL-JSON: "target": "glsl"
// GLSL-JSON: "name": "blocky"
// GLSL-JSON: "binding": null
// GLSL-JSON: "combined_samplers"
// GLSL-JSON: "name": "albedo_blocky"
// GLSL-JSON-NEXT: "texture": "albedo"
// GLSL-JSON-NEXT: "sampler": "blocky"
// GLSL-JSON: "slot": 0

// METAL: fragment main0_out main0(
// METAL-DAG: Material_block& Material {{\[\[}}buffer(1)]]
// METAL-DAG: draw {{\[\[}}buffer(0)]]
// METAL-DAG: texture2d<float> albedo {{\[\[}}texture(1)]]
// METAL-DAG: shadow {{\[\[}}texture(2)]]
// METAL-DAG: sampler blocky {{\[\[}}sampler(2)]]
// METAL-DAG: sampler nearer {{\[\[}}sampler(0)]]

// METAL-JSON: "name": "main0"
// METAL-JSON: "name": "draw"
// METAL-JSON: "class": "constant_buffer"
// METAL-JSON: "slot": 0

// WGSL: gloss: f32
// WGSL-DAG: @group(0) @binding(1){{[[:space:]]+}}var<uniform> Material:
// WGSL-DAG: @group(0) @binding(101){{[[:space:]]+}}var albedo: texture_2d<f32>
// WGSL-DAG: @group(0) @binding(2){{[[:space:]]+}}var shadow: texture_depth_2d
// WGSL-DAG: @group(0) @binding(301){{[[:space:]]+}}var smooth_edges: sampler;
// WGSL-DAG: @group(1) @binding(0){{[[:space:]]+}}var nearer: sampler_comparison;
// WGSL-DAG: @group(0) @binding(400){{[[:space:]]+}}var<uniform> draw:

// WGSL-JSON: "name": "smooth_edges"
// WGSL-JSON: "slot": 301
