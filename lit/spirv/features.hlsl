// A module declares only what it uses, and an extension only if its version lacks it.
// RUN: %hlslc -T ps_6_1 -spirv -E plain %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not=OpCapability --implicit-check-not=OpExtension
// RUN: %hlslc -T ps_6_1 -spirv -E bindless %s | FileCheck %s --check-prefixes=BINDLESS,OLD
// RUN: %hlslc -T ps_6_1 -spirv -E bindless -fspv-target-env=vulkan1.2 %s | FileCheck %s --check-prefix=BINDLESS --implicit-check-not=OpExtension
// RUN: not %hlslc -T ps_6_1 -spirv -E bindless -fspv-extension=KHR %s 2>&1 | FileCheck %s --check-prefix=FORBIDDEN
// RUN: not %hlslc -T ps_6_1 -spirv -E waves %s 2>&1 | FileCheck %s --check-prefix=WAVES
// RUN: %hlslc -T ps_6_2 -spirv -E plain -fspv-target-env=vulkan1.3 -denorm ftz %s | FileCheck %s --check-prefix=NEW

Texture2D textures[];
SamplerState state;
RWStructuredBuffer<double> unused;

// PLAIN: OpCapability Shader
// PLAIN: OpKill
// NEW: OpExecutionMode {{.*}} DenormFlushToZero 32
// NEW: OpDemoteToHelperInvocation
float4 plain(float4 color : COLOR) : SV_Target {
  clip(color.a);
  return color;
}

// BINDLESS-DAG: OpCapability Shader
// BINDLESS-DAG: OpCapability RuntimeDescriptorArray
// BINDLESS-DAG: OpCapability SampledImageArrayNonUniformIndexing
// OLD: OpExtension "SPV_EXT_descriptor_indexing"
// BINDLESS: OpDecorate {{.*}} NonUniform
// FORBIDDEN: features.hlsl:[[#]]:[[#]]: error: this needs the extension SPV_EXT_descriptor_indexing
float4 bindless(uint index : INDEX) : SV_Target {
  return textures[NonUniformResourceIndex(index)].Sample(state, 0.5);
}

// WAVES: features.hlsl:[[#@LINE+1]]:[[#]]: error: a wave operation needs -fspv-target-env=vulkan1.1
float4 waves(float4 color : COLOR) : SV_Target { return WaveActiveSum(color); }
