// What every kernel may use. Each starts with a line that says how many groups it runs.

// 2^22 numbers from zero up to one, and as many words of zeros. INPUT and OUTPUT are their types.
StructuredBuffer<INPUT> In : register(t0);
RWStructuredBuffer<OUTPUT> Out : register(u0);

// The first of those numbers again.
static const uint PICTURE_SIZE = 1024;
Texture2D<float4> Picture : register(t1);
SamplerState Bilinear : register(s0);
