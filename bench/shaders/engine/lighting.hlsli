#pragma once
#include "frame.hlsli"
#include "math.hlsli"

#ifndef SHADOW_TAPS
#define SHADOW_TAPS 8
#endif

enum class Finish { Matte, Coated, Cloth };

struct Surface {
    float3 position, normal, view, albedo;
    float roughness, metalness;
    Finish finish;

    static Surface at(float2 pixel) {
        Surface surface = (Surface)0;
        float4 texel = fetch(uv_of(pixel));
        surface.view = -camera.ray(pixel);
        surface.position = camera.position - surface.view * (6 + 10 * texel.a);
        surface.normal = normalize(texel.xyz - float3(0.5, 0.2, 1.2));
        surface.albedo = texel.rgb;
        surface.roughness = 0.3 + 0.6 * texel.g;
        surface.metalness = texel.b;
        surface.finish = (Finish)(uint(pixel.x) / 256 % 3);
        return surface;
    }
};

struct Lighting {
    float3 diffuse, specular;

    Lighting operator+(Lighting other) {
        Lighting sum = {diffuse + other.diffuse, specular + other.specular};
        return sum;
    }
    float3 total(const in Surface surface) { return diffuse * surface.albedo * (1 - surface.metalness) + specular; }
};

float microfacets(float roughness, float n_h, float n_l, float n_v) {
    float a2 = SQUARE(SQUARE(roughness));
    float distribution = a2 / (PI * SQUARE(SQUARE(n_h) * (a2 - 1) + 1));
    return distribution * 0.5 / (n_l * sqrt(lerp(SQUARE(n_v), 1, a2)) + n_v * sqrt(lerp(SQUARE(n_l), 1, a2)) + 1e-3);
}

float shadow(Light light, float3 position) {
    float3 local = mul(basis(normalize(light.position())), position - light.position()) / light.range();
    float lit = 0;
    [unroll] for (uint tap = 0; tap < SHADOW_TAPS; tap++)
        lit += remap(fetch(local.xy * 0.5 + 0.5 + spiral(tap, SHADOW_TAPS) * 0.01).a - local.z, -0.1, 0.1);
    return lit / SHADOW_TAPS;
}

Lighting shade(Surface surface, Light light) {
    Lighting result = (Lighting)0;
    float3 to_light = light.position() - surface.position;
    float distance = length(to_light);
    to_light /= distance;
    float n_l = dot(surface.normal, to_light);
    [branch] if (distance > light.range() || n_l <= 0)
        return result;

    float3 radiance = light.tint * n_l * SQUARE(saturate(1 - pow(distance / light.range(), 4)));
    if (light.has(LIGHT_SPOT))
        radiance *= remap(to_light.y, 0.2, 0.8);
    [branch] if (light.has(LIGHT_SHADOWED))
        radiance *= shadow(light, surface.position);

    float3 halfway = normalize(to_light + surface.view);
    float n_h = saturate(dot(surface.normal, halfway)), n_v = abs(dot(surface.normal, surface.view));
    float3 fresnel = lerp(lerp(0.04, surface.albedo, surface.metalness), 1, pow(saturate(1 - dot(halfway, to_light)), 5));
    result.diffuse = radiance / PI;
    result.specular = radiance * fresnel * microfacets(surface.roughness, n_h, n_l, n_v);
    switch (surface.finish) {
    case Finish::Coated: result.specular += radiance * 0.04 * microfacets(0.3, n_h, n_l, n_v); break;
    case Finish::Cloth: result.specular += radiance * SQUARE(1 - n_h) * surface.albedo; break;
    default: break;
    }
    return result;
}
