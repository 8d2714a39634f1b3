// Light scattered in a volume of noise.
#include "engine/all.hlsli"

float density(float3 at) { return remap(noise::fractal<3>(at * 0.4 + time), 0.4, 0.8); }

float4 main(float4 pixel : SV_Position) : SV_Target {
    const float3 sun = normalize(float3(1, 2, 1));
    float3 ray = camera.ray(pixel.xy), light = 0;
    float transmittance = 1;
    for (uint step = 0; step < steps / 4 && transmittance > 0.01; step++) {
        float3 at = camera.position + ray * (4 + step * 0.5);
        float here = density(at);
        if (here <= 0)
            continue;
        float shade = 0;
        for (int tap = 1; tap <= 2; tap++)
            shade += density(at + sun * tap * 0.4);
        float absorbed = 1 - exp(-here * 0.6);
        light += transmittance * absorbed * exp(-shade * float3(1, 1.2, 1.5));
        transmittance *= 1 - absorbed;
    }
    return float4(light + transmittance * float3(0.3, 0.5, 0.9), 1);
}
