// A library that the first release compiled still links. Its source was:
//     cbuffer Scale { float scale; }
//     export float scaled(float x) { return x * scale + 3; }
// RUN: %hlslc -T lib_6_3 %s -Fo %t
// RUN: %hlslc -link -T ps_6_3 -E main '%t;%S/../../tests/stored/library-1.dxil' | FileCheck %s

// CHECK: Scale b0 0 1
// CHECK: fmul
// CHECK: fadd {{.*}} 3.0

float scaled(float x);

[shader("pixel")] float main(float x : X) : SV_Target { return scaled(x); }
