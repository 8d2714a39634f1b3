// RUN: %hlslc -T ps_6_2 -enable-16bit-types %s | FileCheck %s

// Loose uniforms are collected, and `register(cN)` places one. The rest follow it.
// CHECK-LABEL: Contents of $Globals (52 bytes)
// CHECK-NEXT: loose  offset 48, size 4
// CHECK-NEXT: placed offset 32, size 16
float loose;
float4 placed : register(c2);

// A vector moves to the next row rather than cross into it.
// CHECK-LABEL: Contents of Rows (44 bytes)
// CHECK-NEXT: a offset  0, size 4
// CHECK-NEXT: b offset  4, size 12
// CHECK-NEXT: c offset 16, size 8
// CHECK-NEXT: d offset 32, size 12
cbuffer Rows { float a; float3 b; float2 c; float3 d; }

// Arrays and structs start a row, but do not fill their last one.
// CHECK-LABEL: Contents of Aggregates (60 bytes)
// CHECK-NEXT: e            offset  0
// CHECK-NEXT: f[2 x 16]    offset 16
// CHECK-NEXT: g            offset 36
// CHECK-NEXT: h.x          offset 48
// CHECK-NEXT: i            offset 56
struct Pair { float2 x; };
cbuffer Aggregates { float e; float f[2]; float g; Pair h; bool i; }

// A matrix is an array of its rows or columns, unless it has only one.
// CHECK-LABEL: Contents of Matrices (92 bytes)
// CHECK-NEXT: by_row    offset  0, size 28
// CHECK-NEXT: by_column offset 32, size 40
// CHECK-NEXT: fits      offset 72, size 8
// CHECK-NEXT: moves     offset 80, size 12
cbuffer Matrices { row_major float2x3 by_row; float2x3 by_column; float2x1 fits; float3x1 moves; }

// CHECK-LABEL: Contents of Widths (40 bytes)
// CHECK-NEXT: j offset  0, size 2
// CHECK-NEXT: k offset  2, size 6
// CHECK-NEXT: l offset  8, size 8
// CHECK-NEXT: m offset 16, size 24
cbuffer Widths { half j; half3 k; double l; double3 m; }

// Constants without a `packoffset` follow all of those that have one.
// CHECK-LABEL: Contents of Placed (28 bytes)
// CHECK-NEXT: n offset 24
// CHECK-NEXT: o offset 20
cbuffer Placed { float n; float o : packoffset(c1.y); }

// A structured buffer has no rows.
// CHECK-LABEL: Contents of items (48 bytes)
// CHECK-NEXT: p         offset  0
// CHECK-NEXT: q         offset  4, size 16
// CHECK-NEXT: r[2 x 4]  offset 20
// CHECK-NEXT: s         offset 32
// CHECK-NEXT: t         offset 40
struct Item { float p; float2x2 q; float r[2]; double s; half t; };
StructuredBuffer<Item> items;

float main() : SV_Target { return loose + a + e + fits[0].x + j + n + items[0].p; }
