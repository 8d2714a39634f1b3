// What keeps a module small.
// RUN: %hlslc -T ps_6_0 -spirv %s -E alpha | FileCheck %s --check-prefix=ALPHA
// RUN: %hlslc -T ps_6_0 -spirv %s -E hinted | FileCheck %s --check-prefix=HINTED
// RUN: %hlslc -T ps_6_0 -spirv %s -E called -Od | FileCheck %s --check-prefix=CALLED

Texture2D<float> image;

// The loop computes only components that nothing reads.
// ALPHA-NOT: {{OpLoopMerge|Sin}}
// ALPHA: OpFMul
float alpha(float4 color : COLOR, uint count : COUNT) : SV_Target {
    for (uint i = 0; i < count; i++)
        color.rgb = sin(color.rgb);
    return (color * color).a;
}

// Its copies would fold nothing, so the driver unrolls it.
// HINTED: OpLoopMerge {{.*}} Unroll
float hinted(float2 at : AT) : SV_Target {
    float sum = 0;
    [unroll] for (float x = -16; x <= 16; x++)
        sum += image[at + x];
    return sum;
}

float wave(float x) {
    for (int i = 0; i < 3; i++)
        x = sin(x) * cos(x) + tan(x) * exp(x) - log(x) / sqrt(x) + frac(x) * floor(x);
    return x;
}

// CALLED: OpReturnValue
// CALLED-COUNT-2: OpFunctionCall
float called(float2 at : AT) : SV_Target { return wave(at.x) + wave(at.y); }
