// Each entry point runs the constructors first and the destructors last. Only a library lists them.
// RUN: %hlslc -T cs_6_0 -emit-llvm -disable-llvm-passes %s | FileCheck %s --implicit-check-not=llvm.global_
// RUN: %hlslc -T lib_6_3 -emit-llvm -disable-llvm-passes %s | FileCheck %s --check-prefixes=LIBRARY,CHECK

RWStructuredBuffer<int> Out;

// LIBRARY: @llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [{{.*}} i32 200, ptr @urgent, {{.*}} i32 65535, ptr @setUp, {{.*}} ptr @hlsl.initialize.globals,
// LIBRARY: @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{{.*}} ptr @tearDown,
static int known = 1;
static int loaded = Out[0];
__attribute__((constructor)) void setUp() { Out[1] = 1; }
__attribute__((constructor(200))) void urgent() { Out[2] = 2; }
__attribute__((destructor)) void tearDown() { Out[3] = known + loaded; }

// CHECK: define void @main()
// CHECK-NEXT: entry:
// CHECK-NEXT: call void @urgent()
// CHECK-NEXT: call void @setUp()
// CHECK-NEXT: call void @hlsl.initialize.globals()
// CHECK-NEXT: call void @main.{{[0-9]+}}()
// CHECK-NEXT: call void @tearDown()
// CHECK-NEXT: ret void
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    if (loaded == 0)
        return;
    known = 2;
}
