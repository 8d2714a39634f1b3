// RUN: %hlslc -T vs_6_0 -E vertex %s | FileCheck %s
// RUN: %hlslc -T vs_6_0 -E vertex -pack-optimized %s | FileCheck %s --check-prefix=TIGHT
// RUN: %hlslc -T ps_6_0 -E pixel %s | FileCheck %s --check-prefix=PIXEL

// Each vertex input has registers to itself; a matrix takes one for each column.
// CHECK-LABEL: Input signature:
// CHECK-NEXT: POSITION0    0 xy__ x___ float
// CHECK-NEXT: WORLD3       1 xyz_ ____ float
// CHECK-NEXT: WORLD4       2 xyz_ ____ float
// CHECK-NEXT: SV_VertexID0 3 x___ ____ uint

// Outputs share registers if they are interpolated alike.
// CHECK-LABEL: Output signature:
// CHECK-NEXT: A0               0 xy__ xy__ float Linear
// CHECK-NEXT: B0               1 x___ x___ uint  Constant
// CHECK-NEXT: C0               2 xyz_ xyz_ float Linear
// CHECK-NEXT: SV_Position0     3 xyzw xyzw float NoPerspective
// CHECK-NEXT: D1               0 __z_ __z_ float Linear
// CHECK-NEXT: D2               0 ___w ___w float Linear
// CHECK-NEXT: SV_ClipDistance0 4 x___ x___ float Linear
// CHECK-NEXT: SV_CullDistance0 4 _yz_ _yz_ float Linear
// CHECK-NEXT: E0               5 x___ x___ float NoPerspectiveCentroid

// TIGHT-LABEL: Output signature:
// TIGHT: SV_Position0 0 xyzw

// A struct's semantic numbers its fields.
struct Two { float first, second; };
struct Varyings {
  float2 a : A;
  uint b : B;
  float3 c : C;
  float4 position : sv_position;
  Two d : D1;
  float clip : SV_ClipDistance;
  float2 cull : SV_CullDistance;
  noperspective centroid float e : E;
};

Varyings vertex(float2 p : POSITION, float3x2 world : WORLD3, uint id : SV_VertexID) {
  return (Varyings)p.x;
}

// A generated value goes to the right of plain data. Some values have no register.
// PIXEL-LABEL: Input signature:
// PIXEL-NEXT: SV_PrimitiveID0 0 x___
// PIXEL-NEXT: A0              1 x___
// PIXEL-NEXT: SV_IsFrontFace0 0 _y__
// PIXEL-NEXT: SV_SampleIndex0 - x___
// PIXEL-NOT:  SV_Coverage
// PIXEL-LABEL: Output signature:
// PIXEL-NEXT: SV_Target2 2 xy__
// PIXEL-NEXT: SV_Target3 3 xy__
// PIXEL-NEXT: SV_Depth0  - x___
void pixel(uint primitive : SV_PrimitiveID, uint a : A, bool front : SV_IsFrontFace,
           uint index : SV_SampleIndex, uint coverage : SV_Coverage,
           out float2 colors[2] : SV_Target2, out float depth : SV_Depth) {
  colors[0] = colors[1] = depth = coverage;
}
