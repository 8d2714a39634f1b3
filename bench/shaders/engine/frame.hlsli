// What every shader is given.
#pragma once

#define BIT(n) (1u << (n))
#define DECLARE_FLAG(name, n) static const uint LIGHT_##name = BIT(n)
DECLARE_FLAG(SPOT, 0);
DECLARE_FLAG(SHADOWED, 1);

struct Light {
    float3 seed;
    float power;
    float3 tint;
    float kind;

    float3 position() { return (seed - 0.5) * float3(24, 6, 24) + float3(0, 3, 12); }
    float range() { return 2 + 6 * power; }
    uint flags() { return uint(kind * 4); }
    bool has(uint flag) { return (flags() & flag) != 0; }
};

struct Camera {
    float3 position;
    float near;
    float2 size;
    float far;
    float focus;

    float3 ray(float2 pixel) { return normalize(float3((pixel - size / 2) / size.y * float2(1, -1), 1)); }
    float distance_at(float depth) { return near * far / lerp(far, near, depth); }
};

cbuffer Frame : register(b0) {
    Camera camera;
    float time;
    uint light_count;
    uint steps;
};
StructuredBuffer<Light> lights : register(t1);
Texture2D<float4> scene : register(t2);
SamplerState bilinear : register(s3);
RWStructuredBuffer<float4> results : register(u4);

float2 uv_of(float2 pixel) { return pixel / camera.size; }
uint index_of(uint2 pixel) { return pixel.y * uint(camera.size.x) + pixel.x; }
float4 fetch(float2 uv) { return scene.SampleLevel(bilinear, uv, 0); }
