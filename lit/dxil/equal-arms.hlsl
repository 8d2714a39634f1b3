// RUN: %hlslc -T ps_6_0 %s | FileCheck %s --implicit-check-not=choice --implicit-check-not='br i1'

// A branch whose arms compute the same goes, and so does the buffer that decided it.
// CHECK: call float @dx.op.unary.f32(i32 12
// CHECK-NOT: call float @dx.op.unary.f32(i32 12
cbuffer choice { bool is_left; };
cbuffer wave { float phase, height; };

float main() : SV_Target {
  if (is_left)
    return cos(phase) * height;
  return cos(phase) * height;
}
