RWTexture2D<float4> image;

[numthreads(8, 8, 1)]
void clear(uint2 pixel : SV_DispatchThreadID) {
    image[pixel] = 0;
}
