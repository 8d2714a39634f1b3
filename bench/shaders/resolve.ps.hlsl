// A median filter, clipped to its neighbourhood's variance.
#include "engine/all.hlsli"

float4 main(float4 pixel : SV_Position) : SV_Target {
    float3 texels[25], mean = 0, squares = 0;
    [unroll] for (int y = -2; y <= 2; y++) {
        [unroll] for (int x = -2; x <= 2; x++) {
            float3 texel = color::to_ycocg(scene.SampleLevel(bilinear, uv_of(pixel.xy), 0, int2(x, y)).rgb);
            texels[y * 5 + x + 12] = texel;
            mean += texel / 25;
            squares += SQUARE(texel) / 25;
        }
    }
    [unroll] for (int round = 0; round < 13; round++) {
        [unroll] for (int at = 24; at > round; at--) {
            float3 low = min(texels[at], texels[at - 1]);
            texels[at] = max(texels[at], texels[at - 1]);
            texels[at - 1] = low;
        }
    }
    float3 spread = sqrt(abs(squares - SQUARE(mean)) + 1e-3);
    return float4(color::from_ycocg(clamp(texels[12], mean - spread, mean + spread)), 1);
}
