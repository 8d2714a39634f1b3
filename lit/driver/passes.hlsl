// Reading the IR between passes changes nothing in the object.
// RUN: %hlslc -T ps_6_0 %s -Fo %t.plain
// RUN: %hlslc -T ps_6_0 %s -Fo %t -print-after=inline -print-after=unroll 2>&1 | FileCheck %s
// RUN: cmp %t %t.plain
// CHECK:     ; IR after inline
// CHECK:     define void @main()
// CHECK-NOT: call {{.*}}twice
// CHECK:     ; IR after unroll
// CHECK:     unrolled:

// RUN: not %hlslc -T ps_6_0 %s -print-after=gvn 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: -print-after: 'gvn' is not a pass; they are sroa,

// RUN: %hlslc -T ps_6_0 %s -Fo %t -ftime-trace=%t.json
// RUN: FileCheck %s --check-prefix=TRACE < %t.json
// RUN: %hlslc -T ps_6_0 -ftime-trace %s | FileCheck %s --check-prefix=TRACE
// TRACE:      {"traceEvents":[{"dur":{{[0-9.]+}},"name":"preprocess","ph":"X","pid":1,"tid":1,"ts":0.0},
// TRACE-SAME: "name":"emit"
// TRACE-SAME: "name":"unroll"

float twice(float x) { return x * x; }

float main(float x : X) : SV_Target {
    [unroll] for (int i = 0; i < 3; i++)
        x = twice(x);
    return x;
}
