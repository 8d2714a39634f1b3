// RUN: %hlslc -T lib_6_6 -Whlslc -verify %s -Fo %t
// RUN: %hlslc -T lib_6_6 -spirv -fspv-target-env=vulkan1.2 -Whlslc -verify %s -Fo %t
// RUN: %hlslc -T lib_6_6 -Whlslc %s -Fo %t 2>&1 | FileCheck %s
// The warnings are off by default, and do not change the code.
// RUN: %hlslc -T lib_6_6 -Wall -WX %s -Fo %t.quiet
// RUN: cmp %t %t.quiet
// expected-note@* 1+ {{}}

#define SHADER [shader("compute")] [numthreads(64, 1, 1)] void
#define SYNC GroupMemoryBarrierWithGroupSync()

RWStructuredBuffer<uint> data;
cbuffer Constants { uint count; }
groupshared uint total;

void publish(uint value) {
  total = value;
  // CHECK: barriers.hlsl:[[#@LINE+1]]:{{.*}} warning: some threads of a group may not reach this barrier
  GroupMemoryBarrierWithGroupSync(); // expected-warning {{may not reach this barrier}}
}

// CHECK: barriers.hlsl:[[#@LINE+7]]:{{.*}} note: it is reached by this call
// CHECK: barriers.hlsl:[[#@LINE+5]]:{{.*}} note: threads can go different ways here
// CHECK: barriers.hlsl:[[#@LINE+3]]:{{.*}} note: each thread can read another part of 'data' here
// CHECK: barriers.hlsl:[[#@LINE+1]]:{{.*}} note: the divergence comes from 'SV_DispatchThreadID'
SHADER in_a_helper(uint id : SV_DispatchThreadID) {
  uint value = data[id];
  if (value > 4)
    publish(value);
}

SHADER after_a_return(uint id : SV_GroupIndex) {
  if (id >= count) return;
  SYNC; // expected-warning {{may not reach}}
}

SHADER in_a_loop_of_its_own_length(uint id : SV_GroupIndex) {
  for (uint i = id; i < count; i += 64) SYNC; // expected-warning {{may not reach}}
}

SHADER by_a_count_left_behind(uint id : SV_GroupIndex) {
  uint i = 0;
  while (data[i] != id) i++;
  if (i > 3) SYNC; // expected-warning {{may not reach}}
}

SHADER by_a_flag(uint id : SV_GroupIndex) {
  bool is_first = false;
  [branch] if (id == 0) { data[0] = 1; is_first = data[1]; }
  if (is_first) SYNC; // expected-warning {{may not reach}}
}

SHADER through_an_array(uint id : SV_GroupIndex) {
  uint marks[8] = (uint[8])0;
  marks[id % 8] = 1;
  if (marks[count]) SYNC; // expected-warning {{may not reach}}
}

SHADER by_a_ticket() {
  uint ticket;
  InterlockedAdd(total, 1, ticket);
  if (ticket == 0) SYNC; // expected-warning {{may not reach}}
}

SHADER by_one_wave(uint id : SV_GroupIndex) {
  if (WaveActiveAnyTrue(id == 0)) SYNC; // expected-warning {{may not reach}}
}

// Every thread of a group reaches these.

SHADER after_a_branch(uint id : SV_GroupIndex) {
  if (id == 0) total = 0;
  SYNC;
  for (uint i = id; i < count; i += 64) data[i] = total;
  SYNC;
}

SHADER in_a_reduction(uint id : SV_GroupIndex) {
  for (uint step = count; step > 0; step /= 2) {
    if (id < step) data[id] += data[id + step];
    SYNC;
  }
}

SHADER by_what_the_group_shares(uint group : SV_GroupID, uint3 id : SV_DispatchThreadID) {
  if (data[group] == 0 || total > count || id.y > 5) return;
  SYNC;
}

SHADER without_waiting(uint id : SV_GroupIndex) {
  if (id == 0) GroupMemoryBarrier();
}
