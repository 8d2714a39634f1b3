// RUN: %hlslc -T lib_6_9 %s -Fo %t -Fc - | FileCheck %s
// RUN: %if dxv %{ dxv %t %}
// RUN: %hlslc -link %t -T lib_6_9 | FileCheck %s
// RUN: not %hlslc -T lib_6_8 %s 2>&1 | FileCheck %s --check-prefix=OLD
// RUN: not %hlslc -T lib_6_9 -DCOUNT %s 2>&1 | FileCheck %s --check-prefix=COUNTER

// CHECK: %dx.types.ResourceProperties { i32 70156, i32 4 }
// CHECK: !{i32 1, i32 4, i32 4, i1 true}
// OLD: error: {{.*}}reordercoherent{{.*}} shader model 6.9
// COUNTER: error: 'marks' is coherent, so its counter cannot be used
reordercoherent RWStructuredBuffer<uint> marks;

[shader("raygeneration")] void generate() {
  marks[0] = 1;
#ifdef COUNT
  marks.IncrementCounter();
#endif
}
