// Blends matrices along a chain of joints.
#include "engine/all.hlsli"

float4x4 joint(uint index) {
    Light pose = lights[index % light_count];
    float3x3 turn = basis(normalize(pose.seed + 0.1));
    return float4x4(turn[0], pose.tint.x, turn[1], pose.tint.y, turn[2], pose.tint.z, 0, 0, 0, 1);
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    uint vertex = index_of(pixel);
    float4x4 chain[6];
    chain[0] = joint(vertex / 64);
    for (uint link = 1; link < 6; link++)
        chain[link] = mul(chain[link - 1], joint(vertex / 64 + link));
    float4x4 blended = 0;
    for (uint influence = 0; influence < steps / 8; influence++)
        blended += chain[noise::hash(vertex + influence) % 6] * noise::unit(vertex ^ influence);
    results[vertex] = mul(blended, float4(uv_of(pixel), 1, 1)) + determinant(blended) / 1000;
}
