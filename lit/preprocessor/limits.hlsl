// RUN: not %hlslc -P %s 2>&1 | FileCheck %s
// CHECK: limits.hlsl:6:{{[0-9]+}}: error: the expansion of {{.*}} is too large

#define A(x) x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x
#define B(x) A(A(A(x)))
B(B(B(0)))
