// RUN: %hlslc -T cs_6_0 --stats %s | FileCheck %s
// RUN: %hlslc -T cs_6_0 -spirv --stats=%t.txt %s -Fo %t && FileCheck %s < %t.txt
// RUN: not %hlslc -T cs_6_0 --stats -P %s 2>&1 | FileCheck %s --check-prefix=EARLY
// EARLY: error: --stats needs a source that is compiled in full

cbuffer Settings { float scale; float4 offsets; uint pick; }
Texture2D<float> heights;
RWStructuredBuffer<float> result;
groupshared float2 tile[64];

[numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
  float history[3] = {heights[uint2(id, 0)], heights[uint2(id, 1)], sqrt(scale)};
  tile[id] = history[pick];
  GroupMemoryBarrierWithGroupSync();
  result[id] = tile[63 - id].x * offsets.x;
}

// CHECK:      main
// CHECK-NEXT:   instructions
// CHECK-NEXT:     1 float arithmetic
// CHECK-NEXT:     1 transcendental
// CHECK-NEXT:     1 integer and bitwise
// CHECK-NEXT:     1 barrier
// CHECK:      2 texture accesses
// CHECK-NEXT:     2 load heights
// CHECK-NEXT: 4 buffer accesses
// CHECK-NEXT:     3 load Settings
// CHECK-NEXT:     1 store result
// CHECK-NEXT: 512 bytes of groupshared memory
// CHECK-NEXT:     512 tile
// CHECK-NEXT: 12 bytes of dynamically indexed local arrays
// CHECK-NEXT:     12 history, indexed at {{.*}}statistics.hlsl:13
// CHECK-NEXT: 24 bytes of padding in constant buffers
// CHECK-NEXT:     24 Settings, of 48
