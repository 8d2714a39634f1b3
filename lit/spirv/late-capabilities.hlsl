// A flag or a system value may need more than its stage does.
// RUN: %hlslc -T cs_6_9 -E query -spirv -fspv-target-env=vulkan1.2 %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.2 %t.spv %}
// RUN: not %hlslc -T ms_6_9 -E mesh -spirv %s 2>&1 | FileCheck %s --check-prefix=OLD

RaytracingAccelerationStructure scene;
RWStructuredBuffer<bool> hits;

// CHECK: OpCapability RayTracingOpacityMicromap
// CHECK: OpExtension "SPV_EXT_opacity_micromap"
[numthreads(1, 1, 1)] void query() {
  RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> search;
  search.TraceRayInline(scene, 0, 0xff, (RayDesc)1);
  hits[0] = search.Proceed();
}

struct Vertex { float4 position : SV_Position; };
struct Primitive { bool is_hidden : SV_CullPrimitive; };

// OLD: late-capabilities.hlsl:{{.*}} error: 'SV_CullPrimitive' needs -fspv-target-env=vulkan1.1spirv1.4 or later
[numthreads(1, 1, 1)] [outputtopology("line")]
void mesh(out vertices Vertex ends[2], out indices uint2 lines[1], out primitives Primitive kept[1]) {
  SetMeshOutputCounts(2, 1);
  ends[0] = (Vertex)0;
  ends[1] = (Vertex)1;
  lines[0] = uint2(0, 1);
  kept[0].is_hidden = true;
}
