// RUN: %hlslc -T ps_6_2 -denorm preserve %s | FileCheck %s

RWBuffer<float> sink;

// CHECK: define void @main() #[[ENTRY:[0-9]+]]
float main(float x : X, uint n : N) : SV_Target {
  // CHECK: fmul float
  // CHECK: @dx.op.unary.f32(i32 24, {{.*}}), !dx.precise
  precise float exact = sqrt(x * 3);
  sink[0] = exact;

  // CHECK: br i1 {{.*}}, !dx.controlflow.hints ![[BRANCH:[0-9]+]]
  [branch] if (n > 2) x = sin(x);

  // CHECK: fadd fast float
  // CHECK: br {{.*}}, !llvm.loop ![[LOOP:[0-9]+]]
  [loop] for (uint i = 0; i < n; i++) x += 1.5;
  return x;
}

// CHECK: attributes #[[ENTRY]] = { "fp32-denorm-mode"="preserve" }
// CHECK: ![[BRANCH]] = distinct !{![[BRANCH]], !"dx.controlflow.hints", i32 1}
// CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[ROLLED:[0-9]+]]}
// CHECK: ![[ROLLED]] = !{!"llvm.loop.unroll.disable"}
