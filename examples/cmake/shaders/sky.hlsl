#include "camera.hlsli"

float4 main(float3 world : POSITION) : SV_Target {
    float height = saturate(normalize(world - position).y + HAZE);
    return float4(lerp(float3(0.8, 0.8, 0.9), float3(0.1, 0.3, 0.8), height), 1);
}
