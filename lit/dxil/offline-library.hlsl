// RUN: %hlslc -T lib_6_x %s | FileCheck %s

// A library for the linker exports every function, and its registers may clash until then.
RWBuffer<float> a : register(u0);
RWBuffer<float> b : register(u0);

// CHECK-DAG: define void @{{.*}}first
// CHECK-DAG: define void @{{.*}}second
void first() { a[0] = 1; }
void second() { b[0] = 1; }
