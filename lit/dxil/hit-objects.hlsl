// RUN: %hlslc -T lib_6_9 %s | FileCheck %s
// RUN: %if dxv %{ %hlslc -T lib_6_9 %s -Fo %t && dxv %t %}

RaytracingAccelerationStructure Scene;
RWByteAddressBuffer Out;
struct [raypayload] Payload { float distance : read(caller) : write(closesthit, miss); };

// CHECK: [[NOP:%[0-9]+]] = call %dx.types.HitObject @dx.op.hitObject_MakeNop(i32 266)
// CHECK: [[TRACED:%[0-9]+]] = call %dx.types.HitObject @dx.op.hitObject_TraceRay.struct.Payload(i32 262,
// CHECK: [[HIT:%[0-9]+]] = phi %dx.types.HitObject
// CHECK: @dx.op.maybeReorderThread(i32 268, %dx.types.HitObject [[HIT]], i32 undef, i32 0)
// CHECK: [[MOVED:%[0-9]+]] = call {{.*}}hitObject_SetShaderTableIndex(i32 287, %dx.types.HitObject [[HIT]], i32 7)
// CHECK: @dx.op.hitObject_Invoke.struct.Payload(i32 267, %dx.types.HitObject [[MOVED]],
// CHECK: @dx.op.hitObject_StateMatrix.f32(i32 279, %dx.types.HitObject [[MOVED]], i32 1, i32 3)
[shader("raygeneration")]
void generate() {
  RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 100};
  Payload payload;
  dx::HitObject hit;
  if (Out.Load(0))
    hit = dx::HitObject::TraceRay(Scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
  dx::MaybeReorderThread(hit);
  hit.SetShaderTableIndex(7);
  dx::HitObject::Invoke(hit, payload);
  Out.Store(0, payload.distance + hit.GetObjectToWorld3x4()[1][3]);
}
