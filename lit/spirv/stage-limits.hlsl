// What a vertex shader for Vulkan may not do.
// RUN: %hlslc -spirv -T vs_6_2 -E narrow -enable-16bit-types -verify %s
// RUN: not %hlslc -spirv -T vs_6_2 -E sampled %s 2>&1 | FileCheck %s --check-prefix=SAMPLED
// RUN: not %hlslc -spirv -T vs_6_6 -E displaced %s 2>&1 | FileCheck %s --check-prefix=OFFSET
// RUN: %hlslc -spirv -T vs_6_7 -E displaced %s | FileCheck %s --check-prefix=ADDED

Texture2D heights;
SamplerState filter;

half4 narrow() : SV_Position { return 0; } // expected-error {{a 16-bit position}}

// SAMPLED: :[[#@LINE+2]]:{{[0-9]+}}: error: 'Sample' is not available in vertex shaders
float4 sampled() : SV_Position {
    float4 unused = heights.Sample(filter, 0);
    return 0;
}

// OFFSET: :[[#@LINE+3]]:{{[0-9]+}}: error: a texel offset that is not a constant needs shader model 6.7
// ADDED: OpIAdd
float4 displaced(int3 at : AT, int2 by : BY) : SV_Position {
    return heights.Load(at, by);
}
