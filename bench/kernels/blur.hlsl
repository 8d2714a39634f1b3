// groups: 128 128
// A 7x7 Gaussian blur of a texture.
#define INPUT float
#define OUTPUT float4
#include "common.hlsli"

static const int RADIUS = 3;

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float4 sum = 0;
    float total = 0;
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= RADIUS; x++) {
            float weight = exp(-(x * x + y * y) / 4.5);
            sum += weight * Picture[clamp(int2(pixel) + int2(x, y), 0, int(PICTURE_SIZE) - 1)];
            total += weight;
        }
    }
    Out[pixel.y * PICTURE_SIZE + pixel.x] = sum / total;
}
