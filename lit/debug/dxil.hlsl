#include "Inputs/shade.hlsli"
cbuffer Scene { float3 sun; int count; };
static float total;

float4 main(float3 normal : NORMAL) : SV_Target {
  Light light;
  light.direction = sun;
  light.power[1] = count;
  float2 samples[3] = { normal.xy, normal.yz, normal.zx };
  for (int i = 0; i < count; i++)
    total += shade(light, normal) + samples[i].y;
  return total;
}

// RUN: %hlslc -T ps_6_0 -Zi -DTINT=2 %s -Fo %t.dxil -Fc %t.ll
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: cat %t.ll %t.ll | FileCheck %s

// The listing is read twice: for the nodes' numbers, and then for the code that names them.
// CHECK-DAG: ![[MAIN:[0-9]+]] = distinct !DISubprogram({{.*}}name: "main", {{.*}}line: 5, {{.*}}function: void ()* @main)
// CHECK-DAG: ![[SHADE:[0-9]+]] = distinct !DISubprogram({{.*}}name: "shade", {{.*}}line: 3,
// CHECK-DAG: !DIFile(filename: "{{.*}}Inputs/shade.hlsli"
// CHECK-DAG: !DICompositeType(tag: DW_TAG_class_type, name: "vector<float, 3>", {{.*}}size: 96,
// CHECK-DAG: !DIDerivedType(tag: DW_TAG_member, name: "power", {{.*}}size: 64, align: 32, offset: 96)
// CHECK-DAG: !DIGlobalVariable({{.*}}name: "sun",
// CHECK-DAG: !{!"{{.*}}shade.hlsli", !"struct Light {
// CHECK-DAG: !{!"-E", !"main", !"-T", !"ps_6_0", !"-Zi", !"-D", !"TINT=2"}
// CHECK-DAG: ![[FOR:[0-9]+]] = distinct !DILexicalBlock(scope: ![[MAIN]], {{.*}}line: 10,
// CHECK-DAG: ![[CALL:[0-9]+]] = distinct !DILocation(line: 11, column: 14, scope: ![[FOR]])
// CHECK-DAG: ![[DOT:[0-9]+]] = !DILocation(line: 4, column: 18, scope: ![[SHADE]], inlinedAt: ![[CALL]])
// CHECK-DAG: ![[I:[0-9]+]] = !DILocalVariable(tag: DW_TAG_auto_variable, scope: ![[FOR]], name: "i",
// CHECK-DAG: ![[NORMAL:[0-9]+]] = !DILocalVariable(tag: DW_TAG_arg_variable, scope: ![[MAIN]], name: "normal",
// CHECK-DAG: ![[LIGHT:[0-9]+]] = !DILocalVariable(tag: DW_TAG_auto_variable, scope: ![[MAIN]], name: "light",
// CHECK-DAG: ![[SAMPLES:[0-9]+]] = !DILocalVariable(tag: DW_TAG_auto_variable, {{.*}}name: "samples",
// CHECK-DAG: ![[FACING:[0-9]+]] = !DILocalVariable(tag: DW_TAG_auto_variable, scope: ![[SHADE]], name: "facing",
// CHECK-DAG: ![[TOTAL:[0-9]+]] = !DILocalVariable(tag: DW_TAG_arg_variable, {{.*}}name: "global.total",
// CHECK-DAG: ![[THIRD:[0-9]+]] = !DIExpression(DW_OP_bit_piece, 64, 32)
// CHECK-DAG: ![[FIFTH:[0-9]+]] = !DIExpression(DW_OP_bit_piece, 128, 32)
// CHECK-DAG: ![[EACH_Y:[0-9]+]] = !{i32 32, i32 64, i32 3}

// CHECK:      define void @main()
// CHECK:      @llvm.dbg.declare(metadata [3 x float]* %{{[0-9]+}}, metadata ![[SAMPLES]], {{.*}}!dx.dbg.varlayout ![[EACH_Y]]
// CHECK:      %[[Z:[0-9]+]] = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2,
// CHECK:      @llvm.dbg.value(metadata float %[[Z]], i64 0, metadata ![[NORMAL]], metadata ![[THIRD]])
// CHECK:      %[[COUNT:[0-9]+]] = extractvalue %dx.types.CBufRet.i32
// CHECK:      @llvm.dbg.value(metadata i32 %[[COUNT]], i64 0, metadata ![[LIGHT]], metadata ![[FIFTH]])
// CHECK:      %[[INDEX:[0-9]+]] = phi i32
// CHECK:      @llvm.dbg.value(metadata i32 %[[INDEX]], i64 0, metadata ![[I]],
// CHECK:      %[[PRODUCT:[0-9]+]] = call float @dx.op.dot3.f32({{.*}}), !dbg ![[DOT]]
// CHECK-NEXT: @llvm.dbg.value(metadata float %[[PRODUCT]], i64 0, metadata ![[FACING]],
// CHECK:      %[[SUM:[0-9]+]] = phi float
// CHECK-NEXT: @llvm.dbg.value(metadata float %[[SUM]], i64 0, metadata ![[TOTAL]],
// CHECK-NEXT: @dx.op.storeOutput.f32({{.*}}, float %[[SUM]])
