// With 16-bit types, a minimum-precision member takes two bytes. A struct still aligns it to four.
// RUN: %hlslc -T ps_6_2 -enable-16bit-types -w %s -Fo %t --reflect - | FileCheck %s
// CHECK:      "name": "narrow"
// CHECK-NEXT: "offset": 4
// CHECK:      "name": "after"
// CHECK-NEXT: "offset": 6
// CHECK:      "name": "direct"
// CHECK-NEXT: "offset": 2

struct Inner { half first; min16float narrow; half after; };
cbuffer Values { half lead; min16float direct; Inner inner; };

float main() : SV_Target { return lead + direct + inner.narrow + inner.after; }
