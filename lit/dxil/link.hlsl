// RUN: split-file %s %t && cd %t
// RUN: %hlslc -T lib_6_6 main.hlsl -Fo main.dxil
// RUN: %hlslc -T lib_6_6 tone.hlsl -Fo tone.dxil
// RUN: %hlslc -T lib_6_6 tone.hlsl -DCURVE=Texture3D -Fo other.dxil

// RUN: %hlslc -link 'main.dxil;tone.dxil' -T ps_6_6 -E shade -Fo shade.dxil -Fc - | FileCheck %s --check-prefix=SHADER
// RUN: %if dxv %{ dxv shade.dxil %}
// SHADER: curve t0 0
// SHADER: exposure offset 0, size 4
// SHADER-NOT: unused
// SHADER: define void @shade()
// SHADER-NOT: alloca
// SHADER: @dx.op.createHandleFromHeap
// SHADER: ret void
// SHADER-NOT: define

// A library keeps the imports that nothing defines.
// RUN: %hlslc -link main.dxil -T lib_6_7 -exports 'lit=shade' -Fo one.dxil -Fc - | FileCheck %s --check-prefix=OPEN
// RUN: %if dxv %{ dxv one.dxil %}
// OPEN: define void @lit()
// OPEN: declare <3 x float> @"\01?tone@@

// RUN: not %hlslc -link main.dxil -T ps_6_6 -E shade 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// UNDEFINED: error: 'main.dxil' calls 'tone', but no library exports it with those types
// RUN: not %hlslc -link 'main.dxil;tone.dxil;other.dxil' -T ps_6_6 -E shade 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: error: 'tone' is defined both in 'tone.dxil' and in 'other.dxil'
// RUN: not %hlslc -link 'main.dxil;other.dxil' -T ps_6_6 -E shade 2>&1 | FileCheck %s --check-prefix=DIFFERS
// DIFFERS: error: 'curve' is declared differently in 'main.dxil' and in 'other.dxil'
// RUN: not %hlslc -link 'main.dxil;tone.dxil' -T vs_6_6 -E shade 2>&1 | FileCheck %s --check-prefix=STAGE
// STAGE: error: 'shade' is a pixel shader, but the profile is for vertex shaders
// RUN: not %hlslc -link 'main.dxil;tone.dxil' -T ps_6_5 -E shade 2>&1 | FileCheck %s --check-prefix=MODEL
// MODEL: error: in 'shade': a descriptor heap needs shader model 6.6 or later
// RUN: not %hlslc -link 'main.dxil;tone.dxil' -T ps_6_6 -E rooted 2>&1 | FileCheck %s --check-prefix=ROOT
// ROOT: error: 'curve' (t0, space0) is not in the root signature
// RUN: not %hlslc -link shade.dxil -T lib_6_6 2>&1 | FileCheck %s --check-prefix=FINISHED
// FINISHED: error: 'shade.dxil' is not a library
// RUN: not %hlslc -link main.hlsl -T lib_6_6 2>&1 | FileCheck %s --check-prefix=TEXT
// TEXT: error: 'main.hlsl' is not a DXIL container

//--- main.hlsl
Texture2D<float3> curve;
float3 tone(float3 color);

[shader("pixel")] float3 shade(float4 at : SV_Position) : SV_Target {
  Texture2D<float3> picture = ResourceDescriptorHeap[3];
  return tone(picture[at.xy]) + curve[at.xy];
}

[shader("pixel")] [RootSignature("CBV(b0), DescriptorTable(SRV(t1))")]
float3 rooted() : SV_Target { return tone(1); }

//--- tone.hlsl
#ifndef CURVE
#define CURVE Texture2D
#endif
Buffer<float> unused;
CURVE<float3> curve;
float exposure;

export float3 tone(float3 color) { return color * exposure + curve.Load(0); }
export float spare() { return unused[0]; }
