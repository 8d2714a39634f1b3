// RUN: %hlslc -T cs_6_0 -E idle %s | FileCheck %s --check-prefix=IDLE --implicit-check-not=lights --implicit-check-not='br i1'
// RUN: %hlslc -T cs_6_0 -E flag %s | FileCheck %s --check-prefix=FLAG --implicit-check-not=lights
// RUN: %hlslc -T cs_6_0 -E narrow %s | FileCheck %s --check-prefix=NARROW --implicit-check-not=LOW_PRECISION

// Reflection lists what optimised code uses, so these must go as they do in DXC.
StructuredBuffer<float> lights;
RWStructuredBuffer<uint> results;

// IDLE: bufferStore
[numthreads(1, 1, 1)] void idle(uint id : SV_DispatchThreadID) {
  float2 sum = float2(id, 0);
  for (uint i = 0; i < id; ++i)
    for (uint j = 0; lights[j] > 0; ++j) {
      if (lights[i] > 9) break;
      sum.y += lights[j];
    }
  results[0] = sum.x;
}

// FLAG: bufferStore
[numthreads(1, 1, 1)] void flag(uint id : SV_DispatchThreadID) {
  bool is_lit;
  for (uint i = 0; i < id; ++i)
    if (results[i] > 0) { is_lit = false; results[i] = 0; }
  if (is_lit) results[0] = lights[0];
}

// NARROW: and i32 %{{.*}}, 65535
[numthreads(1, 1, 1)] void narrow(uint id : SV_DispatchThreadID) { results[0] = (min16uint)id; }
