// With 16-bit types, a minimum-precision member takes two bytes but is still aligned to four.
// RUN: %hlslc -T ps_6_2 -enable-16bit-types -w %s -Fo %t --reflect - | FileCheck %s
// CHECK:      "name": "narrow"
// CHECK-NEXT: "offset": 4
// CHECK:      "name": "after"
// CHECK-NEXT: "offset": 6

cbuffer Values { half first; min16float narrow; half after; };

float main() : SV_Target { return first + narrow + after; }
