// The triple and the module's own metadata.
// RUN: %hlslc -T cs_6_5 -emit-llvm %s | FileCheck %s --check-prefix=DXIL --implicit-check-not=disable_optimizations
// RUN: %hlslc -T cs_6_5 -emit-llvm -Od %s | FileCheck %s --check-prefixes=DXIL,UNOPTIMIZED
// RUN: %hlslc -T cs_6_5 -emit-llvm -spirv -fspv-target-env=vulkan1.2 %s | FileCheck %s --check-prefix=SPIRV --implicit-check-not=dx.

// DXIL: target triple = "dxil-pc-shadermodel6.5-compute"
// DXIL: !dx.valver = !{
// UNOPTIMIZED: !dx.disable_optimizations = !{
// SPIRV: target triple = "spirv-unknown-vulkan1.2-compute"

[numthreads(1, 1, 1)]
void main() {}
