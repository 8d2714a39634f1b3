// RUN: %hlslc -T lib_6_8 %s | FileCheck %s
// RUN: %if dxv %{ %hlslc -T lib_6_8 %s -Fo %t && dxv %t %}
// RUN: %hlslc -T lib_6_8 -DMISUSE -verify %s

struct Tile { uint count; uint2 grid : SV_DispatchGrid; };
struct Pixel { float3 color; };

// CHECK-LABEL: define void @split()
// CHECK-DAG: [[RAW:%[0-9]+]] = call %dx.types.NodeRecordHandle @dx.op.createNodeInputRecordHandle(i32 250, i32 0)
// CHECK-DAG: [[TILE:%[0-9]+]] = call {{.*}}annotateNodeRecordHandle(i32 251, %dx.types.NodeRecordHandle [[RAW]], %dx.types.NodeRecordInfo { i32 101, i32 12 })
// CHECK-DAG: call %struct.Tile addrspace(6)* @dx.op.getNodeRecordPtr.struct.Tile(i32 239, %dx.types.NodeRecordHandle [[TILE]], i32 0)
// CHECK-DAG: atomicrmw add i32 addrspace(6)*
// CHECK-DAG: @dx.op.indexNodeHandle(i32 248,
// CHECK-DAG: @dx.op.allocateNodeOutputRecords(i32 238, {{.*}}, i32 2, i1 true)
// CHECK: @dx.op.getNodeRecordPtr.struct.Pixel(i32 239, {{.*}}, i32 1)
// CHECK: store float 5.000000e-01, float addrspace(6)*
// CHECK: @dx.op.outputComplete(i32 241,
// CHECK: @dx.op.incrementOutputCount(i32 240, {{.*}}, i32 3, i1 false)
[shader("node")] [NodeIsProgramEntry] [NodeMaxDispatchGrid(8, 8, 1)] [numthreads(4, 1, 1)]
void split(RWDispatchNodeInputRecord<Tile> tile, uint thread : SV_GroupIndex,
           [MaxRecords(8)] [NodeArraySize(4)] [NodeID("shade")] NodeOutputArray<Pixel> pixels,
           [MaxRecordsSharedWith(pixels)] EmptyNodeOutput done) {
  InterlockedAdd(tile.Get().count, 1);
  ThreadNodeOutputRecords<Pixel> records = pixels[thread].GetThreadNodeOutputRecords(2);
  records[1].color.y = 0.5;
  records.OutputComplete(); // expected-note {{they are completed here}}
#ifdef MISUSE
  records[0].color = 0; // expected-error {{these records are complete}}
#endif
  done.GroupIncrementOutputCount(3);
}

// The grid is two uints at offset 4, and the second output shares the records of the first.
// CHECK-DAG: = !{i32 4, i32 5, i32 2}
// CHECK-DAG: = !{i32 1, i32 22, i32 2, !{{[0-9]+}}, i32 3, i32 8, i32 5, i32 4, i32 0, [[SHADE:![0-9]+]]}
// CHECK-DAG: = !{!"shade", i32 0}
// CHECK-DAG: = !{i32 1, i32 10, i32 3, i32 0, i32 4, i32 0, i32 0, !{{[0-9]+}}}
