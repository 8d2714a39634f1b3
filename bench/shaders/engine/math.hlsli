#ifndef ENGINE_MATH
#define ENGINE_MATH

static const float PI = 3.14159265;
#define SQUARE(x) ((x) * (x))
#define MAX3(v) max((v).x, max((v).y, (v).z))

template <typename T> T remap(T value, float low, float high) { return saturate((value - low) / (high - low)); }
template <typename T> void swap(inout T a, inout T b) { T old = a; a = b; b = old; }

float2x2 rotation(float angle) {
    float s, c;
    sincos(angle, s, c);
    return float2x2(c, -s, s, c);
}

float3x3 basis(float3 normal) {
    float3 up = abs(normal.y) < 0.99 ? float3(0, 1, 0) : float3(1, 0, 0);
    float3 tangent = normalize(cross(up, normal));
    return float3x3(tangent, cross(normal, tangent), normal);
}

float2 spiral(uint index, uint count) {
    float angle = index * 2.399963;
    return sqrt((index + 0.5) / count) * float2(cos(angle), sin(angle));
}

namespace noise {
uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x21f0aaad;
    x = (x ^ (x >> 15)) * 0x735a2d97;
    return x ^ (x >> 15);
}
float unit(uint x) { return (hash(x) >> 8) / 16777216.0; }
float unit(int3 cell) { return unit(uint(cell.x + 157 * cell.y + 7919 * cell.z)); }

float value(float3 at) {
    int3 cell = int3(floor(at));
    float3 weight = smoothstep(0, 1, frac(at));
    float sum = 0;
    [unroll] for (int corner = 0; corner < 8; corner++) {
        int3 offset = int3(corner, corner >> 1, corner >> 2) & 1;
        float3 share = select(offset == 1, weight, 1 - weight);
        sum += unit(cell + offset) * share.x * share.y * share.z;
    }
    return sum;
}

template <int Octaves> float fractal(float3 at) {
    float sum = 0, amplitude = 0.5;
    for (int octave = 0; octave < Octaves; octave++) {
        sum += amplitude * value(at);
        at = at.yzx * 2.03;
        amplitude /= 2;
    }
    return sum;
}
} // namespace noise

namespace color {
float luminance(float3 rgb) { return dot(rgb, float3(0.2126, 0.7152, 0.0722)); }
static const float3x3 TO_YCOCG = {0.25, 0.5, 0.25, 0.5, 0, -0.5, -0.25, 0.5, -0.25};
float3 to_ycocg(float3 rgb) { return mul(TO_YCOCG, rgb); }
float3 from_ycocg(float3 c) { return float3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }
float3 display(float3 light) { return pow(abs(light / (1 + light)), 1 / 2.2); }
} // namespace color

#endif
