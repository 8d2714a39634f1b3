// Direct3D packs a member into the last row of a matrix, where SPIR-V's validator allows none.
// RUN: not %hlslc -T ps_6_0 -spirv -fvk-use-dx-layout %s 2>&1 | FileCheck %s
// RUN: %hlslc -T ps_6_0 -spirv -fvk-use-dx-layout -Vd %s | FileCheck %s --check-prefix=UNCHECKED

// CHECK: :[[@LINE+2]]:9: error: 'shift' lies in the padding of the row-major matrix that ends 'turn'
// UNCHECKED: Offset 24
cbuffer Transform { row_major float2x2 turn; float2 shift; }

float2 main(float2 at : AT) : SV_Target { return mul(turn, at) + shift; }
