// Rays that bounce among the lights, as spheres.
#include "engine/all.hlsli"

struct Hit {
    float distance;
    uint sphere;
};

bool trace(float3 origin, float3 direction, out Hit hit) {
    hit.distance = 1e6;
    hit.sphere = 0;
    for (uint index = 0; index < light_count; index++) {
        float3 offset = lights[index].position() - origin;
        float along = dot(offset, direction);
        float inside = SQUARE(lights[index].power) - dot(offset, offset) + SQUARE(along);
        if (inside < 0 || along < 0.01 || along - sqrt(inside) >= hit.distance)
            continue;
        hit.distance = along - sqrt(inside);
        hit.sphere = index;
    }
    return hit.distance < 1e6;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float3 origin = camera.position, direction = camera.ray(pixel + 0.5), carried = 1;
    Hit hit;
    for (uint bounce = 0; bounce < 2 && trace(origin, direction, hit); bounce++) {
        origin += direction * hit.distance;
        direction = reflect(direction, normalize(origin - lights[hit.sphere].position()));
        carried *= lights[hit.sphere].tint;
    }
    results[index_of(pixel)] = float4(carried * remap(direction.y, -1, 1), 1);
}
