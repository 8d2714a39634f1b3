// A root signature for lighting.hlsl.
#define SIGNATURE \
    "CBV(b0), DescriptorTable(SRV(t1, numDescriptors = 5)), " \
    "DescriptorTable(Sampler(s6, numDescriptors = 2))"
