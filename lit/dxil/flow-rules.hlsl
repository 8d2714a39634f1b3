// What the validator would refuse in optimised code is an error, however calls hide it.
// RUN: not %hlslc -T as_6_5 -E never %s 2>&1 | FileCheck %s --check-prefix=NEVER
// RUN: not %hlslc -T as_6_5 -E sometimes %s 2>&1 | FileCheck %s --check-prefix=SOMETIMES
// RUN: not %hlslc -T as_6_5 -E twice %s 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: %hlslc -T as_6_5 -E always %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: not %hlslc -T ms_6_5 -E uncounted %s 2>&1 | FileCheck %s --check-prefix=UNCOUNTED
// RUN: not %hlslc -T cs_6_5 -E endless %s 2>&1 | FileCheck %s --check-prefix=ENDLESS

struct Payload { uint first; };
RWStructuredBuffer<uint> counts;

// NEVER: flow-rules.hlsl:[[#@LINE+1]]:{{.*}} error: an amplification shader must call DispatchMesh on every path
[numthreads(1, 1, 1)] void never() {}

// SOMETIMES: flow-rules.hlsl:[[#@LINE+2]]:{{.*}} error: an amplification shader must call DispatchMesh on every path
// TWICE: flow-rules.hlsl:[[#@LINE+1]]:{{.*}} error: a shader can make this call only once
void launch(bool is_wanted) { if (is_wanted) DispatchMesh(counts[0], 1, 1, (Payload)0); }

[numthreads(1, 1, 1)] void sometimes() { launch(counts[1] > 0); }
[numthreads(1, 1, 1)] void twice() { launch(true); launch(true); }
[numthreads(1, 1, 1)] void always() { launch(false); launch(true); }

struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("line")]
void uncounted(out vertices Vertex ends[2], out indices uint2 lines[1]) {
  // UNCOUNTED: flow-rules.hlsl:[[#@LINE+1]]:{{.*}} error: SetMeshOutputCounts must be called on every path
  lines[0] = uint2(0, 1);
}

// ENDLESS: flow-rules.hlsl:[[#@LINE+1]]:{{.*}} error: a loop that this function runs has no way to end
[numthreads(1, 1, 1)] void endless() {
  bool is_done;
  while (true) {
    if (is_done) { counts[1] = 1; break; }
    counts[0]++;
  }
}
