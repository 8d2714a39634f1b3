// A cbuffer is one global of a packed struct, with Direct3D's padding made explicit.
// RUN: %hlslc -T cs_6_2 -enable-16bit-types -emit-llvm -disable-llvm-passes %s | FileCheck %s

// A vector does not cross a 16-byte row, and three floats take 12 bytes.
// CHECK-DAG: %layout.Vectors = type <{ <3 x float>, float, <2 x float>, [8 x i8], <3 x float>, i32 }>
cbuffer Vectors { float3 a; float b; float2 c; float3 d; bool e; };

// Each element starts a row, but the last has no tail: `after` follows it at once.
// CHECK-DAG: %layout.Arrays = type <{ float, [12 x i8], <{ [2 x <{ float, [12 x i8] }>], float }>, float, [8 x i8], [2 x <4 x float>] }>
cbuffer Arrays { float before; float list[3]; float after; float4 rows[2]; };

// A struct starts a row.
// CHECK-DAG: %layout.Inner = type <{ <2 x float>, i32 }>
// CHECK-DAG: %layout.Structs = type <{ float, [12 x i8], %layout.Inner, float }>
struct Inner { float2 xy; int n; };
cbuffer Structs { float first; Inner inner; float last; };

// A matrix is an array of its columns, or of its rows.
// CHECK-DAG: %layout.Matrices = type <{ <{ [2 x <{ <2 x float>, [8 x i8] }>], <2 x float> }>, [8 x i8], <{ [1 x <{ <3 x float>, [4 x i8] }>], <3 x float> }> }>
cbuffer Matrices { float2x3 byColumns; row_major float2x3 byRows; };

// CHECK-DAG: %layout.Widths = type <{ half, <3 x i16>, double, half, [6 x i8], i64, <2 x double> }>
cbuffer Widths { half h; int16_t3 s; double x; half g; uint64_t big; double2 y; };

// Members are in the order of their offsets.
// CHECK-DAG: %layout.Placed = type <{ [4 x i8], float, [24 x i8], <4 x float> }>
cbuffer Placed { float4 late : packoffset(c2); float early : packoffset(c0.y); };

// CHECK-DAG: @Vectors.cb. = external addrspace(2) constant %layout.Vectors
// CHECK-DAG: @Table.tb. = external addrspace(2) constant %layout.Table
tbuffer Table { float4 entry; };

RWStructuredBuffer<float> Out;

// CHECK: load float, ptr addrspace(2) getelementptr {{.*}}(%layout.Vectors, ptr addrspace(2) @Vectors.cb., i32 0, i32 1)
// CHECK: load float, ptr addrspace(2) getelementptr {{.*}}(%layout.Placed, ptr addrspace(2) @Placed.cb., i32 0, i32 1)
[numthreads(1, 1, 1)]
void main() {
    Out[0] = b;
    Out[1] = early;
}
