// RUN: %hlslc -T lib_6_3 %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: %hlslc -T lib_6_7 %s | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: %hlslc -T lib_6_3 -exports 'first,second=count' %s | FileCheck %s --check-prefix=EXPORTS
// RUN: %if dxv %{ %hlslc -T lib_6_3 %s -Fo %t && dxv %t %}
// RUN: %if dxv %{ %hlslc -T lib_6_7 %s -Fo %t && dxv %t %}

// A resource is a variable, and one without a register is left to the linker.
// CHECK: scene  t3 0
// CHECK: output u? ?
// OLD: @scene.0 = external constant %struct.RaytracingAccelerationStructure
// NEW: @scene.0 = external constant %dx.types.Handle
RaytracingAccelerationStructure scene : register(t3);
RWBuffer<float> output;

GlobalRootSignature globals = { "SRV(t3), DescriptorTable(UAV(u0))" };
TriangleHitGroup group = { "", "hit" };
RaytracingShaderConfig sizes = { 16, 8 };

struct [raypayload] Payload {
  float3 color : write(closesthit) : read(caller);
};

// CHECK-LABEL: define void @"\01?generate@@YAXXZ"()
// CHECK: @dx.op.traceRay.struct.Payload(i32 157, {{.*}}, %struct.Payload* %
[shader("raygeneration")] void generate() {
  Payload payload;
  TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)1, payload);
  output[0] = payload.color.y;
}

// CHECK-LABEL: define void @"\01?hit@@YAXUPayload@@UBuiltInTriangleIntersectionAttributes@@@Z"(%struct.Payload*, %struct.BuiltInTriangleIntersectionAttributes*)
[shader("closesthit")] void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  payload.color = at.barycentrics.x;
}

// CHECK-LABEL: define void @"\01?filter@@
// CHECK: store float 2.000000e+00
// CHECK-NEXT: @dx.op.ignoreHit(i32 155)
// CHECK-NEXT: unreachable
struct [raypayload] Tint {
  float amount : write(caller, anyhit) : read(caller, anyhit);
};
[shader("anyhit")] void filter(inout Tint tint, BuiltInTriangleIntersectionAttributes at) {
  tint.amount = 2;
  IgnoreHit();
}

// CHECK-LABEL: define void @count()
// EXPORTS-NOT: define
// EXPORTS: define void @first()
// EXPORTS: define void @second()
// EXPORTS-NOT: define
[shader("compute")] [numthreads(2, 1, 1)] [RootSignature("DescriptorTable(UAV(u0))")]
void count() { output[1] += 1; }

// Repeated names and parameter types are referred back to.
// CHECK-LABEL: define <2 x float> @"\01?blend@mix@@YA?AV?$vector@M$01@@V2@0AIAM@Z"(<2 x float>, <2 x float>, float*)
// CHECK: call float @"\01?weight@@YAM_N@Z"(i1
float weight(bool high);
namespace mix {
export float2 blend(float2 a, float2 b, out float t) {
  t = weight(a.x > 0);
  return lerp(a, b, t);
}
}

// The caller reads the payload, and the closest-hit shader writes it.
// NEW: !dx.dxrPayloadAnnotations
// NEW: !{i32 0, i32 33}
