// RUN: %hlslc -T lib_6_5 -spirv -fspv-target-env=vulkan1.2 %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.2 %t.spv %}

RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;
struct Payload { float4 color; };

// CHECK: OpEntryPoint RayGenerationKHR
// CHECK: OpEntryPoint AnyHitKHR
// CHECK: OpTraceRayKHR
[shader("raygeneration")] void generate() {
  RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 };
  Payload payload = { 0, 0, 0, 0 };
  TraceRay(scene, 0, 0xff, 0, 1, 0, ray, payload);
  image[DispatchRaysIndex().xy] = payload.color;
}

// What is stored before the shader ends stays stored.
// CHECK: OpStore
// CHECK-DAG: OpIgnoreIntersectionKHR
// CHECK-DAG: OpTerminateRayKHR
[shader("anyhit")] void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.color.xy = hit.barycentrics;
  if (hit.barycentrics.x < 0.5) IgnoreHit();
  AcceptHitAndEndSearch();
}
