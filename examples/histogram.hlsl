// Counts brightnesses. It has a mistake for -Whlslc to find: threads past the image's edge return
// before the second barrier.

cbuffer Settings : register(b0) {
    float exposure;
    float4 weights;
    uint2 size;
}
Texture2D<float4> image : register(t0);
RWStructuredBuffer<uint> totals : register(u0);

groupshared uint bins[64];

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    bins[index] = 0;
    GroupMemoryBarrierWithGroupSync();
    if (any(pixel >= size))
        return;
    float brightness = saturate(dot(image[pixel], weights) * exposure);
    InterlockedAdd(bins[uint(brightness * 63)], 1);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(totals[index], bins[index]);
}
