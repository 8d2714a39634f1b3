// RUN: %hlslc -T ps_6_0 %s -Fo %t.dxil && obj2yaml %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil -o %t.signed && cmp %t.dxil %t.signed %}
// RUN: %hlslc -T ps_6_0 -Vd -Qstrip_reflect %s -Fo %t.bare && obj2yaml %t.bare | FileCheck %s --check-prefix=BARE

// CHECK:     Hash:
// CHECK-NOT: [ 0x0, 0x0, 0x0, 0x0,
// CHECK:     Name: SFI0
// CHECK:       Doubles: true
// CHECK:       WaveOps: true
// CHECK:     Name: ISG1
// CHECK:       Name: TEXCOORD
// CHECK-NEXT:  Index: 2
// CHECK:     Name: OSG1
// CHECK:       SystemValue: Target
// CHECK:     Name: PSV0
// CHECK:       SampleFrequency: 1
// CHECK:       Type: UAVStructuredWithCounter
// CHECK-NEXT:  Space: 2
// CHECK-NEXT:  LowerBound: 5
// CHECK:     Name: STAT
// CHECK:     Name: HASH
// CHECK:     Name: DXIL
// CHECK:       ShaderKind: 0

// BARE:     Hash: [ 0x0, 0x0, 0x0, 0x0,
// BARE-NOT: STAT

AppendStructuredBuffer<double> list : register(u5, space2);

float main(sample float x : TEXCOORD2) : SV_Target {
  list.Append(x);
  return WaveActiveSum(x);
}
