// RUN: %hlslc -T ps_6_6 -spirv -fvk-t-shift 100 0 -fvk-u-shift 200 all %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.0 %t.spv %}

// CHECK-DAG: OpName [[STATED:%[0-9]+]] "stated"
// CHECK-DAG: OpName [[SHIFTED:%[0-9]+]] "shifted"
// CHECK-DAG: OpName [[OTHER_SPACE:%[0-9]+]] "other_space"
// CHECK-DAG: OpName [[NESTED:%[0-9]+]] "layers[1].state"
// CHECK-DAG: OpName [[GLOBALS:%[0-9]+]] "$Globals"
// CHECK-DAG: OpName [[AUTOMATIC:%[0-9]+]] "automatic"
// CHECK-DAG: OpName [[COUNTER:%[0-9]+]] "counter.var.counted"
// CHECK-DAG: OpName [[HEAP:%[0-9]+]] "ResourceDescriptorHeap"

// The attribute beats the register.
// CHECK-DAG: OpDecorate [[STATED]] Binding 1{{$}}
[[vk::binding(1)]] Texture2D stated : register(t9);

// A shift applies to its own space.
// CHECK-DAG: OpDecorate [[SHIFTED]] Binding 102
// CHECK-DAG: OpDecorate [[OTHER_SPACE]] DescriptorSet 3
// CHECK-DAG: OpDecorate [[OTHER_SPACE]] Binding 2{{$}}
Texture2D shifted : register(t2);
Texture2D other_space : register(t2, space3);

// The resources in structs follow one another.
// CHECK-DAG: OpDecorate [[NESTED]] Binding 23
struct Layer { Texture2D image; SamplerState state; };
[[vk::binding(20)]] Layer layers[2];

// The rest fill the gaps in order, used or not.
// CHECK-DAG: OpDecorate [[GLOBALS]] Binding 0
// CHECK-DAG: OpDecorate [[AUTOMATIC]] Binding 3
float4 tint;
Texture2D unused;
SamplerState automatic;

// Counters follow them, and then the heaps.
// CHECK-DAG: OpDecorate [[COUNTER]] Binding 4
// CHECK-DAG: OpDecorate [[HEAP]] Binding 5
RWStructuredBuffer<uint> counted : register(u0);

float4 main(float2 uv : UV) : SV_Target {
  Texture2D from_heap = ResourceDescriptorHeap[counted.IncrementCounter()];
  return tint * stated.Sample(automatic, uv) + shifted.Sample(layers[1].state, uv) +
         other_space[uv] + from_heap[uv];
}
