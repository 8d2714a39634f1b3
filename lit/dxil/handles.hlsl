// RUN: %hlslc -T cs_6_0 %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: %hlslc -T cs_6_6 %s | FileCheck %s --check-prefixes=CHECK,NEW

RWStructuredBuffer<float3> results : register(u1);
Texture2D<float> images[] : register(t4, space1);

// A lone resource's handle is made once, at the start, wherever it is used.
// CHECK-LABEL: define void @main()
// OLD-NEXT: %[[RESULTS:[0-9]+]] = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 1, i1 false)
// NEW-NEXT: @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 1, i32 1, i32 0, i8 1 }, i32 1, i1 false)
// NEW-NEXT: %[[RESULTS:[0-9]+]] = {{.*}}annotateHandle({{.*}} { i32 4620, i32 12 })

// An index counts from the first register of the space.
// CHECK: %[[SLOT:[0-9]+]] = add i32 %{{[0-9]+}}, 4
// OLD:   createHandle(i32 57, i8 0, i32 0, i32 %[[SLOT]], i1 true)
// NEW:   createHandleFromBinding(i32 217, %dx.types.ResBind { i32 4, i32 -1, i32 1, i8 0 }, i32 %[[SLOT]], i1 true)

// OLD: @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %[[RESULTS]], {{.*}}, float undef, i8 7)
// NEW: @dx.op.rawBufferStore.f32(i32 140, %dx.types.Handle %[[RESULTS]], {{.*}}, float undef, i8 7, i32 4)
[numthreads(8, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  if (id.y > 0)
    results[id.x] = images[NonUniformResourceIndex(id.x)][id];
}
