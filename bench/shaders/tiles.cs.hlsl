// Finds the lights of each tile, and shades with those.
#include "engine/all.hlsli"

groupshared uint nearest, farthest, visible[8];

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint2 tile : SV_GroupID, uint thread : SV_GroupIndex) {
    if (thread < 8)
        visible[thread] = 0;
    if (thread == 0) {
        nearest = ~0u;
        farthest = 0;
    }
    GroupMemoryBarrierWithGroupSync();
    Surface surface = Surface::at(pixel + 0.5);
    uint distance = asuint(length(surface.position - camera.position));
    uint least = WaveActiveMin(distance), most = WaveActiveMax(distance);
    if (WaveIsFirstLane()) {
        InterlockedMin(nearest, least);
        InterlockedMax(farthest, most);
    }
    GroupMemoryBarrierWithGroupSync();
    float3 axis = camera.ray(tile * 8 + 4);
    for (uint index = thread; index < light_count; index += 64) {
        float3 offset = lights[index].position() - camera.position;
        float along = clamp(dot(offset, axis), asfloat(nearest), asfloat(farthest));
        if (length(offset - axis * along) < lights[index].range() + 0.2)
            InterlockedOr(visible[index / 32], BIT(index % 32));
    }
    GroupMemoryBarrierWithGroupSync();
    Lighting lighting = (Lighting)0;
    for (uint word = 0; word < 8; word++)
        for (uint bits = visible[word]; bits; bits &= bits - 1)
            lighting = lighting + shade(surface, lights[word * 32 + firstbitlow(bits)]);
    results[index_of(pixel)] = float4(lighting.total(surface), 1);
}
