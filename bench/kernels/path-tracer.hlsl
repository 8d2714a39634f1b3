// groups: 32 32
// Paths of up to five bounces among sixteen balls on a floor.
#define INPUT float4
#define OUTPUT float4
#include "common.hlsli"

static const uint SIZE = 256, SAMPLES = 8, BOUNCES = 5, BALLS = 16;
static const float FAR = 1000;

float random(inout uint state) {
    state = state * 747796405 + 2891336453;
    uint word = (state >> ((state >> 28) + 4) ^ state) * 277803737;
    return ((word >> 22 ^ word) >> 8) / 16777216.0;
}

float3 onSphere(inout uint state) {
    float height = 2 * random(state) - 1, sine, cosine;
    sincos(6.2831853 * random(state), sine, cosine);
    return float3(float2(sine, cosine) * sqrt(1 - height * height), height);
}

float4 ball(uint index) {
    float4 seed = In[index];
    float radius = 0.2 + 0.3 * seed.w;
    return float4(6 * seed.x - 3, radius, 3 + 4 * seed.z, radius);
}

float3 trace(float3 origin, float3 direction, inout uint state) {
    float3 weight = 1;
    for (uint bounce = 0; bounce < BOUNCES; bounce++) {
        float nearest = direction.y < 0 ? -origin.y / direction.y : FAR;
        uint hit = BALLS;
        for (uint i = 0; i < BALLS; i++) {
            float3 toCenter = ball(i).xyz - origin;
            float along = dot(toCenter, direction);
            float inside = along * along - dot(toCenter, toCenter) + ball(i).w * ball(i).w;
            if (inside > 0 && along > 0 && along - sqrt(inside) < nearest) {
                nearest = along - sqrt(inside);
                hit = i;
            }
        }
        if (nearest >= FAR)
            return weight * lerp(1, float3(0.4, 0.6, 1), saturate(direction.y));
        origin += direction * nearest;
        float3 normal = hit == BALLS ? float3(0, 1, 0) : normalize(origin - ball(hit).xyz);
        origin += normal * 0.001;
        weight *= 0.3 + 0.6 * In[hit].xyz;
        if (hit % 3 == 0)
            direction = reflect(direction, normal);
        else
            direction = normalize(normal + 0.99 * onSphere(state));
    }
    return 0;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    uint index = pixel.y * SIZE + pixel.x, state = index * 9781;
    float3 sum = 0;
    for (uint i = 0; i < SAMPLES; i++) {
        float2 at = (pixel + float2(random(state), random(state))) / SIZE - 0.5;
        sum += trace(float3(0, 1.5, -1), normalize(float3(at.x, -at.y - 0.2, 1)), state);
    }
    Out[index] = float4(sum / SAMPLES, 1);
}
