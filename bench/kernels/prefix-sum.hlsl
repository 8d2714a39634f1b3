// groups: 16384 1
// The running total of each 256 numbers: within waves, and then across them.
#define INPUT float
#define OUTPUT uint
#include "common.hlsli"

static const uint THREADS = 256;
groupshared uint WaveTotals[THREADS / 4];

[numthreads(THREADS, 1, 1)]
void main(uint thread : SV_GroupIndex, uint index : SV_DispatchThreadID) {
    uint lanes = WaveGetLaneCount(), wave = thread / lanes;
    uint value = uint(In[index] * 16);
    uint before = WavePrefixSum(value);
    if (WaveGetLaneIndex() == lanes - 1)
        WaveTotals[wave] = before + value;
    GroupMemoryBarrierWithGroupSync();
    if (wave == 0) {
        uint carry = 0;
        for (uint at = thread; at < THREADS / lanes; at += lanes) {
            uint total = WaveTotals[at];
            WaveTotals[at] = carry + WavePrefixSum(total);
            carry += WaveActiveSum(total);
        }
    }
    GroupMemoryBarrierWithGroupSync();
    Out[index] = WaveTotals[wave] + before + value;
}
