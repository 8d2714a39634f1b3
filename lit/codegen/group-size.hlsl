// A shared helper sees the `[numthreads]` of whichever entry point calls it.
// RUN: %hlslc -T lib_6_6 -emit-llvm %s | FileCheck %s

RWStructuredBuffer<uint> result;
void store_threads() { result[0] = WorkGroupSize().x * WorkGroupSize().y * WorkGroupSize().z; }

// CHECK-LABEL: @small
// CHECK: store i32 24
[shader("compute")] [numthreads(2, 3, 4)] void small() { store_threads(); }

// CHECK-LABEL: @large
// CHECK: store i32 256
[shader("compute")] [numthreads(16, 16, 1)] void large() { store_threads(); }
