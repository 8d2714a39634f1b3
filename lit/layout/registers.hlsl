// RUN: %hlslc -T ps_6_0 %s | FileCheck %s --check-prefixes=CHECK,DEFAULT
// RUN: %hlslc -T ps_6_0 -flegacy-resource-reservation %s | FileCheck %s --check-prefix=RESERVE
// RUN: %hlslc -T ps_6_0 -auto-binding-space 7 %s | FileCheck %s --check-prefix=SPACE

// CHECK-LABEL: Resource bindings:
// CHECK-NEXT: $Globals b0 0 1
// CHECK-NEXT: Declared b1 0 1
cbuffer Declared { float declared; }
float loose;

// Texture buffers come after all other resources, and those in structs before them.
tbuffer Table { float entry; }
struct Material { Texture2D tex; } nested;

// An unused resource reserves nothing. Each of the rest takes the first gap that is large enough.
// CHECK-NEXT: pair   t2 0 2
// CHECK-NEXT: single t0 0 1
// CHECK-NEXT: fixed  t1 0 1
// CHECK-NEXT: later  t4 0 2
// CHECK-NEXT: spaced t0 3 1
// DEFAULT-NEXT: nested.tex t6 0 1
// CHECK-NEXT: Table  t7 0 1
// RESERVE: single t4 0 1
// SPACE: pair t0 7 2
// SPACE: fixed t1 0 1
Texture2D unused : register(t0);
Texture2D pair[2];
Texture2D single;
Texture2D fixed : register(t1);
Texture2D later[1][2];
Texture2D spaced : register(space3);

// Only a dead component of a vector reads this one.
// CHECK-NOT: dead
Texture2D dead;

float main(uint2 at : AT) : SV_Target {
  float2 v = float2(single[at].x, dead[at].x) * declared;
  return v.x + loose + entry + nested.tex[at].x + pair[1][at].x + fixed[at].x +
         later[0][1][at].x + spaced[at].x;
}
