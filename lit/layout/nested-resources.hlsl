// RUN: %hlslc -T ps_6_0 -DINDEX=1 %s | FileCheck %s --check-prefixes=CHECK,SPLIT
// RUN: %hlslc -T ps_6_0 -DINDEX=which %s | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: %hlslc -T ps_6_0 -DINDEX=1 -spirv %s | FileCheck %s --check-prefix=VULKAN

struct Layers { Buffer<float> each[3]; };
struct Single { Buffer<float> only; };
cbuffer Early { Single inner; };
Single grid[2][2];
Layers layers;
uint which;

float main() : SV_Target {
  return inner.only[which] + grid[1][0].only[0] + layers.each[0][0] + layers.each[INDEX][0];
}

// Those in a buffer come last. An array is split unless some index into its variable varies.
// CHECK:      ; grid.1.0.only {{.*}}t0
// SPLIT-NEXT: ; layers.each.0 {{.*}}t1
// SPLIT-NEXT: ; layers.each.1 {{.*}}t2
// SPLIT-NEXT: ; inner.only {{.*}}t3
// WHOLE-NEXT: ; layers.each {{.*}}t1
// WHOLE-NEXT: ; inner.only {{.*}}t4

// A struct of nothing but resources does not open $Globals.
// VULKAN-DAG: OpName %[[GRID:[0-9]+]] "grid[2].only"
// VULKAN-DAG: OpName %[[GLOBALS:[0-9]+]] "$Globals"
// VULKAN-DAG: OpDecorate %[[GRID]] Binding 3
// VULKAN-DAG: OpDecorate %[[GLOBALS]] Binding 8
