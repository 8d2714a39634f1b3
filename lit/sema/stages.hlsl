// RUN: %hlslc -T lib_6_5 -verify %s

struct Payload { float4 color; };
struct Vertex { float4 position : SV_Position; };

[shader("compute")] void no_group() {} // expected-error {{a compute shader needs a [numthreads] attribute}}
[shader("compute")] [numthreads(32, 32, 2)] void big_group() {} // expected-error {{may have 1024 threads, not 2048}} expected-note {{given here}}
[shader("fragment")] void no_such_stage() {} // expected-error {{attribute 'shader' takes one of: compute, vertex}}

[shader("miss")] void copied_payload(Payload p) {}     // expected-error {{a miss shader's payload must be 'inout'}}
[shader("miss")] void bare_payload(inout float4 p) {}  // expected-error {{must be a struct of numbers}}

void skip() { IgnoreHit(); } // expected-error {{'IgnoreHit' is not available in miss shaders, only in: anyhit}}
[shader("miss")] void wrong_stage(inout Payload p) {
  skip(); // expected-note {{reached from 'wrong_stage' by this call}}
}

[shader("raygeneration")] void too_new() {
  pack_u8(uint4(1, 2, 3, 4)); // expected-error {{'pack_u8' needs shader model 6.6 or later}}
  if (false) pack_s8(int4(1, 2, 3, 4));
}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void wrong_indices(out indices uint2 lines[1]) {} // expected-error {{must be 'uint3' for triangles}}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void late_counts(uint id : SV_GroupIndex, out vertices Vertex points[3]) {
  if (id == 0) SetMeshOutputCounts(3, 1);
  points[id].position = 0; // expected-error {{SetMeshOutputCounts must be called on every path}}
}
