// Ambient occlusion from the horizons of a height field.
#include "engine/all.hlsli"

float3 position_at(float2 pixel) { return camera.ray(pixel) * (6 + 10 * fetch(uv_of(pixel)).a); }

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    Surface surface = Surface::at(pixel + 0.5);
    float3 center = position_at(pixel + 0.5);
    float2 direction = rotation(noise::unit(index_of(pixel)) * PI)[0];
    float open = 0;
    for (uint slice = 0; slice < 8; slice++) {
        float horizon = 0;
        for (uint step = 1; step <= steps / 8; step++) {
            float3 offset = position_at(pixel + 0.5 + direction * SQUARE(step) * 2) - center;
            horizon = max(horizon, dot(normalize(offset), surface.normal) / (1 + dot(offset, offset)));
        }
        open += acos(min(horizon, 0.9)) / (4 * PI);
        direction = mul(direction, rotation(PI / 4));
    }
    results[index_of(pixel)] = open;
}
