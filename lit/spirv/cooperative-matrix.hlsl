// RUN: %hlslc -T cs_6_0 -spirv -fspv-target-env=vulkan1.3 %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.3 %t.spv %}

#include <vk/khr/cooperative_matrix.h>

RWStructuredBuffer<float> numbers;
uint steps;

// CHECK: OpCapability CooperativeMatrixKHR
// CHECK: OpLoopMerge
// CHECK: OpCooperativeMatrixMulAddKHR
// CHECK: OpCooperativeMatrixStoreKHR
[numthreads(32, 1, 1)] void main() {
  typedef vk::khr::CooperativeMatrixA<float, vk::ScopeSubgroup, 8, 8> A;
  typedef vk::khr::CooperativeMatrixB<float, vk::ScopeSubgroup, 8, 8> B;
  typedef vk::khr::CooperativeMatrixAccumulator<float, vk::ScopeSubgroup, 8, 8> Sum;
  Sum sum = Sum::Splat(0);
  for (uint step = 0; step < steps; ++step) {
    A a = A::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(numbers, step * 64, 8);
    sum = vk::khr::cooperativeMatrixMultiplyAdd(a, B::Splat(2), sum);
  }
  sum.Store<vk::CooperativeMatrixLayoutRowMajorKHR>(numbers, 0, 8);
}
