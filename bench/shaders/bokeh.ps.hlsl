// Depth of field, gathered along a spiral.
#include "engine/all.hlsli"

float blur_radius(float depth) { return saturate(abs(1 - camera.focus / camera.distance_at(depth))) * 16; }

float4 main(float4 pixel : SV_Position) : SV_Target {
    float4 center = scene.Sample(bilinear, uv_of(pixel.xy));
    float4 sum = float4(center.rgb, 1);
    [unroll] for (uint tap = 0; tap < 48; tap++) {
        float2 offset = spiral(tap, 48) * 16;
        float4 texel = fetch(uv_of(pixel.xy + offset));
        float radius = min(blur_radius(texel.a), 2 * blur_radius(center.a));
        sum += float4(texel.rgb, 1) * smoothstep(-1, 1, radius - length(offset)) * (1 + color::luminance(texel.rgb));
    }
    return sum / sum.w;
}
