// RUN: %hlslc -T cs_6_0 -spirv -fspv-target-env=vulkan1.2 %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.2 %t.spv %}

struct Node;
typedef vk::BufferPointer<Node, 16> Link;
struct Node { float4 value; Link next; uint visits; };
struct Roots { Link first; uint64_t result; };
[[vk::push_constant]] Roots roots;

// CHECK: OpMemoryModel PhysicalStorageBuffer64
// CHECK: OpLoopMerge
// CHECK-DAG: OpLoad {{.*}} Aligned 16
// CHECK-DAG: OpAtomicIAdd
// CHECK: OpStore {{.*}} Aligned 8
[numthreads(1, 1, 1)] void main() {
  float4 sum = 0;
  for (Link link = roots.first; (uint64_t)link != 0; link = link.Get().next) {
    sum += link.Get().value;
    InterlockedAdd(link.Get().visits, 1);
  }
  vk::RawBufferStore<float4>(roots.result, sum, 8);
}
