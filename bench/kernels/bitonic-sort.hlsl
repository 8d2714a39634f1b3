// groups: 1024 1
// Sorts each 512 numbers in groupshared memory.
#define INPUT float
#define OUTPUT float
#include "common.hlsli"

static const uint COUNT = 512, THREADS = COUNT / 2;
groupshared float Keys[COUNT];

[numthreads(THREADS, 1, 1)]
void main(uint thread : SV_GroupIndex, uint group : SV_GroupID) {
    uint first = group * COUNT + thread;
    Keys[thread] = In[first];
    Keys[thread + THREADS] = In[first + THREADS];
    GroupMemoryBarrierWithGroupSync();
    for (uint run = 2; run <= COUNT; run *= 2) {
        for (uint apart = run / 2; apart > 0; apart /= 2) {
            uint low = 2 * thread - (thread & (apart - 1)), high = low + apart;
            float a = Keys[low], b = Keys[high];
            if ((a > b) == ((low & run) == 0)) {
                Keys[low] = b;
                Keys[high] = a;
            }
            GroupMemoryBarrierWithGroupSync();
        }
    }
    Out[first] = Keys[thread];
    Out[first + THREADS] = Keys[thread + THREADS];
}
