// groups: 1024 1
// Counts numbers into 256 bins: in groupshared memory first, and then in the buffer.
#define INPUT float
#define OUTPUT uint
#include "common.hlsli"

static const uint BINS = 256, EACH = 16;
groupshared uint Counts[BINS];

[numthreads(BINS, 1, 1)]
void main(uint thread : SV_GroupIndex, uint group : SV_GroupID) {
    Counts[thread] = 0;
    GroupMemoryBarrierWithGroupSync();
    for (uint i = 0; i < EACH; i++)
        InterlockedAdd(Counts[uint(In[(group * EACH + i) * BINS + thread] * BINS)], 1);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(Out[thread], Counts[thread]);
}
