// A field of distances, marched, with soft shadows.
#include "engine/all.hlsli"

float blend(float a, float b) { return min(a, b) - SQUARE(max(0.5 - abs(a - b), 0)) / 2; }

float field(float3 at) {
    float ground = at.y + 1 + 0.1 * sin(at.x) * cos(at.z);
    at.xz = mul(rotation(time + at.y * 0.3), frac(at.xz / 4) * 4 - 2);
    float3 outside = abs(at) - 0.6;
    float box = length(max(outside, 0)) + min(MAX3(outside), 0) - 0.1;
    return blend(ground, blend(box, length(float2(length(at.xz) - 1.1, at.y)) - 0.15));
}

float4 main(float4 pixel : SV_Position) : SV_Target {
    float3 ray = camera.ray(pixel.xy);
    float travelled = 0;
    for (uint step = 0; step < steps; step++) {
        travelled += 0.8 * field(camera.position + ray * travelled);
        if (travelled > 30)
            return float4(0.3, 0.5, 0.9, 1);
    }
    float3 at = camera.position + ray * travelled, normal;
    [unroll] for (int axis = 0; axis < 3; axis++) {
        float3 nudge = 0;
        nudge[axis] = 0.05;
        normal[axis] = field(at + nudge) - field(at - nudge);
    }
    float lit = saturate(dot(normalize(normal), 0.577));
    for (float along = 0.2; along < 4; along += 0.25)
        lit = min(lit, saturate(8 * field(at + 0.577 * along) / along));
    return float4(lerp(lit, float3(0.3, 0.5, 0.9), travelled / 30), 1);
}
