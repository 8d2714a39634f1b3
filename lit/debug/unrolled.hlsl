// Each copy of an unrolled body says what the variables hold in its iteration.
// RUN: %hlslc -T cs_6_0 -Zi %s | FileCheck %s

RWByteAddressBuffer output;

[numthreads(1, 1, 1)]
void main() {
  [unroll] for (uint i = 0; i < 2; i++) {
    uint square = (i + 5) * (i + 5);
    output.Store(4 * i, square);
  }
}

// CHECK: @llvm.dbg.value(metadata i32 25, i64 0, metadata ![[SQUARE:[0-9]+]],
// CHECK: @dx.op.bufferStore.i32({{.*}}i32 25,
// CHECK: @llvm.dbg.value(metadata i32 36, i64 0, metadata ![[SQUARE]],
// CHECK: @dx.op.bufferStore.i32({{.*}}i32 36,
// CHECK: ![[SQUARE]] = !DILocalVariable(tag: DW_TAG_auto_variable, {{.*}}name: "square",
