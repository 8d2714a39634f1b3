// RUN: %hlslc -T vs_6_0 -spirv -pack-optimized %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.0 %t.spv %}

// CHECK-DAG: OpName [[FOG:%[0-9]+]] "out.var.FOG"
// CHECK-DAG: OpName [[FLAT:%[0-9]+]] "out.var.FLAT"
// CHECK-DAG: OpDecorate [[FLAT]] Location 1
// CHECK-DAG: OpDecorate [[FOG]] Location 0
// CHECK-DAG: OpDecorate [[FOG]] Component 3
void main(out float3 normal : NORMAL, nointerpolation out float flat : FLAT, out float fog : FOG) {
  normal = flat = fog = 1;
}
