// RUN: %hlslc -T ps_6_0 -validator-version 1.5 %s -Fo %t.5 && obj2yaml %t.5 | FileCheck %s -DVERSION=1 --implicit-check-not=Tiled
// RUN: %hlslc -T ps_6_0 -validator-version 1.7 %s -Fo %t.7 && obj2yaml %t.7 | FileCheck %s -DVERSION=2 --implicit-check-not=Tiled
// RUN: %hlslc -T ps_6_0 -validator-version 1.8 %s -Fo %t.8 && obj2yaml %t.8 | FileCheck %s -DVERSION=3 --check-prefixes=TILED,CHECK
// RUN: %hlslc -T lib_6_3 -validator-version 1.6 %s -Fo %t.library
// RUN: %if dxv %{ dxv %t.5 && dxv %t.7 && dxv %t.8 && dxv %t.library %}
// TILED:      TiledResources: true
// CHECK:      PSVInfo:
// CHECK-NEXT:   Version: [[VERSION]]

// RUN: %hlslc -T ps_6_0 -validator-version 0.0 %s -Fo %t.0 -Fc - | FileCheck %s --check-prefix=NONE
// RUN: obj2yaml %t.0 | FileCheck %s --check-prefix=UNSIGNED
// NONE:     !dx.valver = !{![[VERSION:[0-9]+]]}
// NONE:     ![[VERSION]] = !{i32 0, i32 0}
// UNSIGNED: Hash: [ 0x0, 0x0, 0x0, 0x0,

// RUN: not %hlslc -T ps_6_7 -validator-version 1.6 %s 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: shader model 6.7 needs validator version 1.7 or later

Texture2D image;
SamplerState smooth;

[shader("pixel")]
float4 main(float2 uv : UV0, float clamp : UV1) : SV_Target {
  return image.Sample(smooth, uv, 0, clamp);
}
