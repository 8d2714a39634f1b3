// RUN: %hlslc -T ps_6_0 -E kept -emit-llvm %s | FileCheck %s --check-prefix=KEPT
// RUN: %hlslc -T ps_6_0 -E unrolled -emit-llvm %s | FileCheck %s --check-prefix=UNROLLED --implicit-check-not='br '

// KEPT: br i1 {{.*}} !hlsl.controlflow.hint
// KEPT: phi float
float kept(float x : X) : SV_Target {
    [branch] if (x > 0)
        x += 1;
    return x;
}

// UNROLLED: fmul {{.*}}, 5.000000e-01
// UNROLLED: fmul {{.*}}, 1.500000e+00
// UNROLLED-NOT: fmul
float unrolled(float x : X) : SV_Target {
    [unroll] for (float factor = 0.5; factor < 2; factor += 1)
        x = sin(x * factor);
    return x;
}
