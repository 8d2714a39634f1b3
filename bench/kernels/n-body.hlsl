// groups: 32 1
// The pull on each of 4,096 bodies, a tile of them at a time.
#define INPUT float4
#define OUTPUT float4
#include "common.hlsli"

static const uint BODIES = 4096, TILE = 128;
groupshared float4 Tile[TILE];

[numthreads(TILE, 1, 1)]
void main(uint thread : SV_GroupIndex, uint body : SV_DispatchThreadID) {
    float3 position = In[body].xyz, pull = 0;
    for (uint first = 0; first < BODIES; first += TILE) {
        Tile[thread] = In[first + thread];
        GroupMemoryBarrierWithGroupSync();
        for (uint other = 0; other < TILE; other++) {
            float3 apart = Tile[other].xyz - position;
            float closeness = rsqrt(dot(apart, apart) + 0.01);
            pull += apart * (Tile[other].w * closeness * closeness * closeness);
        }
        GroupMemoryBarrierWithGroupSync();
    }
    Out[body] = float4(pull, 1);
}
