// Every resource is listed with its kind, element, ordering, register and space.
// RUN: %hlslc -T ps_6_0 -emit-llvm %s | FileCheck %s

cbuffer Constants : register(b3, space1) { float scale; };
Texture2D<float4> placed : register(t0);
Texture2D<float4> unused;
StructuredBuffer<uint2> pairs[2];
RasterizerOrderedTexture2D<float> ordered : register(u2);
SamplerState filter;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    ordered[pairs[1][0]] = scale;
    return placed.Sample(filter, uv);
}

// CHECK-DAG: !hlsl.cbufs = !{![[CONSTANTS:[0-9]+]]}
// CHECK-DAG: !hlsl.srvs = !{![[PLACED:[0-9]+]], ![[UNUSED:[0-9]+]], ![[PAIRS:[0-9]+]]}
// CHECK-DAG: !hlsl.uavs = !{![[ORDERED:[0-9]+]]}
// CHECK-DAG: !hlsl.samplers = !{![[FILTER:[0-9]+]]}
// CHECK-DAG: ![[CONSTANTS]] = !{ptr addrspace(2) @Constants.cb., !"ConstantBuffer", !"", i1 false, i32 3, i32 1}
// CHECK-DAG: ![[PLACED]] = !{ptr addrspace(4) @placed, !"Texture2D", !"float4", i1 false, i32 0, i32 0}
// CHECK-DAG: ![[ORDERED]] = !{ptr addrspace(4) @ordered, !"Texture2D", !"float", i1 true, i32 2, i32 0}
// CHECK-DAG: ![[FILTER]] = !{ptr addrspace(4) @filter, !"Sampler", !"", i1 false, i32 0, i32 0}

// As in DXC, a resource that is not used gets no register, and the next takes the first free one.
// CHECK-DAG: ![[UNUSED]] = !{ptr addrspace(4) @unused, !"Texture2D", !"float4", i1 false, i32 -1, i32 0}
// CHECK-DAG: ![[PAIRS]] = !{ptr addrspace(4) @pairs, !"StructuredBuffer", !"uint2", i1 false, i32 1, i32 0}
