// RUN: %hlslc -T cs_6_0 -emit-llvm -disable-llvm-passes %s | FileCheck %s

RWStructuredBuffer<float2> values;

// A function that leaves only at its end, and a `?:` of numbers, need no memory.
// CHECK-LABEL: define internal <2 x float> @at_the_end(
// CHECK-NOT: alloca
// CHECK: [[CHOSEN:%.*]] = phi <2 x float>
// CHECK-NEXT: ret <2 x float> [[CHOSEN]]
float2 at_the_end(uint i) { return i > 0 ? values[i] : 1; }

// CHECK-LABEL: define internal <2 x float> @from_a_loop(
// CHECK: %result = alloca <2 x float>
float2 from_a_loop(uint i) {
    while (i-- > 0)
        if (values[i].x > 0)
            return values[i];
    return 0;
}

[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) { values[0] = at_the_end(i) + from_a_loop(i); }
