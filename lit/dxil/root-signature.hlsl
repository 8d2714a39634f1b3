// RUN: %hlslc -T ps_6_0 %s -Fo %t && obj2yaml %t | FileCheck %s
// RUN: %if dxv %{ dxv %t %}
// RUN: %hlslc -T ps_6_0 -rootsig-define OTHER -force-rootsig-ver rootsig_1_0 %s -Fo %t
// RUN: obj2yaml %t | FileCheck %s --check-prefix=OTHER
// RUN: %hlslc -T ps_6_0 -Qstrip_rootsignature %s -Fo %t && obj2yaml %t | not grep RTS0

// CHECK-LABEL: Name: RTS0
// CHECK: Version: 2
// CHECK: NumRootParameters: 3
// CHECK: Num32BitValues: 4
// CHECK: ShaderRegister: 1
// CHECK: ShaderVisibility: Pixel
// CHECK: DATA_STATIC: true
// CHECK: NumDescriptors: -1
// CHECK: OffsetInDescriptorsFromTableStart: 10
// CHECK: Filter: ComparisonMinMagMipLinear
// CHECK: AddressU: Clamp
// CHECK: MaxLOD: 2.5
// CHECK: AllowInputAssemblerInputLayout: true
// CHECK: DenyHullShaderRootAccess: true
#define SIGNATURE                                                                      \
  "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS),"      \
  "RootConstants(num32BitConstants = 4, b1),"                                          \
  "srv(t0, flags = DATA_STATIC, visibility = SHADER_VISIBILITY_PIXEL),"                \
  "DescriptorTable(UAV(u0, numDescriptors = unbounded), SRV(t1, offset = 10)),"        \
  "StaticSampler(s0, filter = FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, maxLOD = 2.5f,"    \
  "              addressU = TEXTURE_ADDRESS_CLAMP)"

// OTHER-LABEL: Name: RTS0
// OTHER: Version: 1
// OTHER: NumRootParameters: 1
#define OTHER "SRV(t0)"

StructuredBuffer<float> values;

[RootSignature(SIGNATURE)]
float main() : SV_Target { return values[0]; }
