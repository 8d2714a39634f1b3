// RUN: %hlslc -T vs_6_0 -spirv -fvk-invert-y %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.0 %t.spv %}
// RUN: %hlslc -T vs_6_0 -spirv -E partial -verify %s

// CHECK-DAG: OpName [[BASIS:%[0-9]+]] "out.var.BASIS"
// CHECK-DAG: OpName [[ID:%[0-9]+]] "out.var.ID0"
// CHECK-DAG: OpName [[WEIGHTS:%[0-9]+]] "in.var.WEIGHTS"

struct Varyings {
  // CHECK-DAG: OpDecorate {{.*}} BuiltIn Position
  float4 position : SV_Position;
  // CHECK-DAG: OpDecorate [[BASIS]] Location 0
  float3x2 basis : BASIS;
  // CHECK-DAG: OpDecorate [[ID]] Location 3
  // CHECK-DAG: OpDecorate [[ID]] Flat
  uint id : ID0;
  // CHECK-DAG: OpDecorate {{.*}} BuiltIn ClipDistance
  float2 far : SV_ClipDistance1;
  float near : SV_ClipDistance0;
};

// An input that is not read keeps its locations.
// CHECK-DAG: OpDecorate [[WEIGHTS]] Location 2
// CHECK: OpFNegate
Varyings main(float4 unread[2] : UNREAD, float4 weights : WEIGHTS) {
  return (Varyings)weights.x;
}

void partial([[vk::location(1)]] float a : A, // expected-note {{this one has a location}}
             float b : B) {} // expected-error {{'B' needs [[vk::location]]}}
