// A point's indices are a scalar.
// RUN: %hlslc -T ms_6_5 -spirv -fspv-target-env=vulkan1.3 %s -Fo %t -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.3 %t %}
// CHECK:      OpDecorate %[[INDICES:[0-9]+]] BuiltIn PrimitivePointIndicesEXT
// CHECK:      %[[THREE:[0-9]+]] = OpConstant %{{[0-9]+}} 3{{$}}
// CHECK:      %[[POINT:[0-9]+]] = OpAccessChain %{{[0-9]+}} %[[INDICES]]
// CHECK-NEXT: OpStore %[[POINT]] %[[THREE]]

struct Vertex { float4 position : SV_Position; };

[outputtopology("point")]
[numthreads(1, 1, 1)]
void main(out vertices Vertex vertices[4], out indices uint points[1]) {
  SetMeshOutputCounts(4, 1);
  vertices[3].position = 1;
  points[0] = 3;
}
