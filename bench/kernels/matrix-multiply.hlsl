// groups: 32 32
// The product of two 512x512 matrices, in tiles.
#define INPUT float
#define OUTPUT float
#include "common.hlsli"

static const uint SIZE = 512, TILE = 16;
groupshared float Left[TILE][TILE], Right[TILE][TILE];

[numthreads(TILE, TILE, 1)]
void main(uint2 local : SV_GroupThreadID, uint2 at : SV_DispatchThreadID) {
    float sum = 0;
    for (uint first = 0; first < SIZE; first += TILE) {
        Left[local.y][local.x] = In[at.y * SIZE + first + local.x];
        Right[local.y][local.x] = In[(SIZE + first + local.y) * SIZE + at.x];
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < TILE; k++)
            sum += Left[local.y][k] * Right[k][local.x];
        GroupMemoryBarrierWithGroupSync();
    }
    Out[at.y * SIZE + at.x] = sum;
}
