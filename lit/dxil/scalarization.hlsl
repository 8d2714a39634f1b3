// RUN: %hlslc -T ps_6_2 %s | FileCheck %s

cbuffer Constants { float4 scale; };
StructuredBuffer<float4> items;

// Only live components are read and computed, a row is loaded once, and known components fold.
// CHECK-LABEL: define void @main()
// CHECK-DAG: loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
// CHECK-DAG: rawBufferLoad.f32(i32 139, %dx.types.Handle %{{[0-9]+}}, i32 0, i32 0, i8 3, i32 4)
// CHECK-DAG: cbufferLoadLegacy
// CHECK-NOT: loadInput
// CHECK-NOT: cbufferLoadLegacy
// CHECK: storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 6.000000e+00)
// CHECK-NEXT: ret void

// The first output depends on the second input alone.
// CHECK: !{[6 x i32] [i32 4, i32 2, i32 0, i32 1, i32 0, i32 0]}
float2 main(float4 v : V) : SV_Target {
  float4 all = v * scale + items[0];
  return float2(all.y + scale.x, 2) * float2(1, 3);
}
