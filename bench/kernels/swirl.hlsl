// groups: 128 128
// A radial blur along a spiral, by filtered samples.
#define INPUT float
#define OUTPUT float4
#include "common.hlsli"

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float2 at = (pixel + 0.5) / PICTURE_SIZE - 0.5;
    float4 sum = 0;
    for (uint step = 0; step < 8; step++) {
        sum += Picture.SampleLevel(Bilinear, at + 0.5, 0);
        at = mul(float2x2(0.99, -0.01, 0.01, 0.99), at);
    }
    Out[pixel.y * PICTURE_SIZE + pixel.x] = sum / 8;
}
