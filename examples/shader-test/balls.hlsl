// Three balls on a chequered floor, in the sun.

RWTexture2D<float4> Picture;
float3 Sun;

static const float FAR = 1e4;
static const float4 Balls[3] = { float4(0, 1, 5, 1), float4(-2, 0.6, 4, 0.6), float4(1.7, 0.4, 3.4, 0.4) };
static const float3 Paints[3] = { float3(0.9, 0.2, 0.1), float3(0.1, 0.4, 0.9), float3(0.9, 0.7, 0.1) };

// How far a ray goes before it enters a ball.
float distanceTo(float4 ball, float3 origin, float3 direction) {
    float3 toCenter = ball.xyz - origin;
    float along = dot(toCenter, direction);
    float depth = along * along - dot(toCenter, toCenter) + ball.w * ball.w;
#ifndef BROKEN
    if (depth < 0)
        return FAR;
#endif
    return along > 0 ? along - sqrt(depth) : FAR;
}

float3 shade(float3 origin, float3 direction) {
    float nearest = direction.y < 0 ? min(-origin.y / direction.y, FAR) : FAR;
    float3 at = origin + direction * nearest, normal = float3(0, 1, 0);
    float3 paint = frac(dot(floor(at.xz), 0.5)) + 0.3;
    for (uint i = 0; i < 3; i++) {
        float distance = distanceTo(Balls[i], origin, direction);
        if (distance >= nearest)
            continue;
        nearest = distance;
        at = origin + direction * distance;
        normal = (at - Balls[i].xyz) / Balls[i].w;
        paint = Paints[i];
    }
    float3 sun = normalize(Sun);
    float light = saturate(dot(normal, sun));
    for (uint i = 0; i < 3; i++)
        light *= distanceTo(Balls[i], at + normal * 0.001, sun) == FAR;
    float3 sky = lerp(float3(0.8, 0.9, 1), float3(0.2, 0.4, 0.9), saturate(direction.y * 2));
    return lerp(sky, paint * (0.15 + light), exp(-nearest * nearest / 900));
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float2 size;
    Picture.GetDimensions(size.x, size.y);
    float3 sum = 0;
    for (uint part = 0; part < 16; part++) {
        float2 at = (pixel + (uint2(part % 4, part / 4) + 0.5) / 4 - size / 2) / size.y;
        sum += shade(float3(0, 1.3, 0), normalize(float3(at.x, -at.y - 0.15, 1.2)));
    }
    Picture[pixel] = float4(sqrt(sum / 16), 1);
}
