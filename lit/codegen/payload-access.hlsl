// A store to a payload field that the qualifiers hide from later stages is removed.
// RUN: %hlslc -T lib_6_7 -no-warnings %s | FileCheck %s
// RUN: %hlslc -T lib_6_7 -no-warnings -disable-payload-qualifiers %s | FileCheck %s --check-prefix=ALL

struct [raypayload] Payload {
    float seed : write(caller) : read(miss);
    float result : write(miss) : read(caller);
};

// CHECK-NOT: store float 1.000000e+00
// CHECK: store float 2.000000e+00
// CHECK-NOT: store float 1.000000e+00
// ALL: store float 1.000000e+00
[shader("miss")]
void missed(inout Payload payload) {
    payload.seed = 1;
    payload.result = 2;
}
