// Uniforms outside a cbuffer are collected likewise; statics and functions inside one are not.
// RUN: %hlslc -T ps_6_0 -emit-llvm -disable-llvm-passes %s | FileCheck %s

// CHECK-DAG: %"layout.$Globals" = type <{ float, <3 x float> }>
// CHECK-DAG: @"$Globals.cb." = external addrspace(2) constant
float gain;
float3 tint;

// CHECK-DAG: %layout.Mixed = type <{ float }>
// CHECK-DAG: @counter = internal global i32 3
cbuffer Mixed {
    static int counter = 3;
    float bias;
    float biased(float x) { return x + bias + counter++; }
};

// CHECK-DAG: %"layout.$Params" = type <{ <2 x float> }>
// CHECK-DAG: @"$Params.cb." = external addrspace(2) constant
// CHECK: define internal float @biased(
float4 main(uniform float2 offset) : SV_Target {
    return float4(tint * gain, biased(offset.x));
}
