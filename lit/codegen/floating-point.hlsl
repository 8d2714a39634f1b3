// Operations may be rearranged, but never assume that there is no NaN or infinity.
// RUN: %hlslc -T ps_6_0 -emit-llvm %s | FileCheck %s
// RUN: %hlslc -T ps_6_0 -emit-llvm -Gis %s | FileCheck %s --check-prefix=STRICT --implicit-check-not=reassoc

float twice(float x) { return x + x; }

// `precise` spreads backwards, into the call, and not forwards.
// CHECK: %[[SUM:.+]] = fadd float
// CHECK: %[[EXACT:.+]] = fmul float %[[SUM]],
// CHECK: fsub reassoc nsz arcp contract afn float %[[EXACT]],
// STRICT: fsub float
float main(float a : A, float b : B) : SV_Target {
    precise float exact = twice(a) * b;
    return exact - a;
}
