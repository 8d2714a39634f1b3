// DEFINE: %{with} = not %hlslc -T ps_6_0 %s 2>&1 -D

// RUN: %{with} 'TEXT="SRV(t0"' | FileCheck %s --check-prefix=OPEN
// OPEN: error: invalid root signature: expected ')' before the end
// OPEN: note: in 'SRV(t0'

// RUN: %{with} 'TEXT="CBV(t0)"' | FileCheck %s --check-prefix=CLASS
// CLASS: 'CBV' needs a register such as 'b0'

// RUN: %{with} 'TEXT="SRV(t0, visibility = SHADER_VISIBILITY_PIXLE)"' | FileCheck %s --check-prefix=TYPO
// TYPO: did you mean 'SHADER_VISIBILITY_PIXEL'?

// RUN: %{with} 'TEXT="SRV(t0, space = 1, space = 2)"' | FileCheck %s --check-prefix=TWICE
// TWICE: 'space' is repeated

// RUN: %{with} 'TEXT="SRV(t2), DescriptorTable(SRV(t0, numDescriptors = 3))"' | FileCheck %s --check-prefix=OVERLAP
// OVERLAP: registers overlap those of 'SRV(t2)'

// RUN: %{with} 'TEXT="DescriptorTable(SRV(t0), Sampler(s0))"' | FileCheck %s --check-prefix=MIXED
// MIXED: samplers cannot share a table

// RUN: %{with} 'TEXT="SRV(t1)"' | FileCheck %s --check-prefix=MISSING
// MISSING: error: 'image' (t0, space0) is not in the root signature

// RUN: %{with} 'TEXT="DescriptorTable(SRV(t0), visibility = SHADER_VISIBILITY_VERTEX)"' | FileCheck %s --check-prefix=HIDDEN
// HIDDEN: is not visible to pixel shaders

// RUN: %{with} 'TEXT="SRV(t0)"' | FileCheck %s --check-prefix=TYPED
// TYPED: is typed, so it needs a descriptor table, not 'SRV(t0)'

Buffer<float> image;

[RootSignature(TEXT)]
float main() : SV_Target { return image[0]; }
