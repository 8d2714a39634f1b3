// groups: 8192 1
// The sum of each 512 numbers, by a tree in groupshared memory.
#define INPUT float
#define OUTPUT float
#include "common.hlsli"

static const uint THREADS = 256;
groupshared float Partial[THREADS];

[numthreads(THREADS, 1, 1)]
void main(uint thread : SV_GroupIndex, uint group : SV_GroupID) {
    uint first = group * 2 * THREADS + thread;
    Partial[thread] = In[first] + In[first + THREADS];
    GroupMemoryBarrierWithGroupSync();
    for (uint span = THREADS / 2; span > 0; span /= 2) {
        if (thread < span)
            Partial[thread] += Partial[thread + span];
        GroupMemoryBarrierWithGroupSync();
    }
    if (thread == 0)
        Out[group] = Partial[0];
}
