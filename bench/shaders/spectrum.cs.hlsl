// A Fourier transform of each tile, which is then sorted.
#include "engine/all.hlsli"

groupshared float4 values[64];

float2 times(float2 a, float2 b) { return float2(a.x * b.x - a.y * b.y, dot(a, b.yx)); }

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
    float4 value = scene[pixel % 256];
    for (uint round = 0; round < steps / 16; round++) {
        values[reversebits(thread) >> 26] = value;
        [unroll] for (uint span = 1; span < 64; span *= 2) {
            GroupMemoryBarrierWithGroupSync();
            float4 even = values[thread & ~span], odd = values[thread | span];
            float2 twiddle = rotation(PI * (thread % (2 * span)) / span)[0];
            value = (even + float4(times(odd.xy, twiddle), times(odd.zw, twiddle))) * rsqrt(2);
            GroupMemoryBarrierWithGroupSync();
            values[thread] = value;
        }
        GroupMemoryBarrierWithGroupSync();
    }
    for (uint size = 2; size <= 64; size *= 2) {
        for (uint stride = size / 2; stride > 0; stride /= 2) {
            float4 low = min(value, values[thread ^ stride]), high = max(value, values[thread ^ stride]);
            if (thread & size)
                swap(low, high);
            GroupMemoryBarrierWithGroupSync();
            values[thread] = value = thread & stride ? high : low;
            GroupMemoryBarrierWithGroupSync();
        }
    }
    results[index_of(pixel)] = value;
}
