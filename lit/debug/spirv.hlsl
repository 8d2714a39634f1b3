#include "Inputs/shade.hlsli"
cbuffer Scene { float3 sun; int count; };

float4 main(float3 normal : NORMAL) : SV_Target {
  Light light;
  light.direction = sun;
  light.power[1] = count;
  float weights[3] = { normal.x, normal.y, normal.z };
#line 500 "generated.fx"
  return shade(light, normal) * weights[count];
}

// RUN: %hlslc -T ps_6_0 -spirv -Zi %s -Fo %t.lines -Fc - | FileCheck %s --check-prefix=LINES
// LINES-DAG: %[[HEADER:[0-9]+]] = OpString "{{.*}}shade.hlsli"
// LINES-DAG: OpSource HLSL 600 %[[HEADER]] "struct Light
// LINES-DAG: %[[GENERATED:[0-9]+]] = OpString "generated.fx"
// LINES:      {{^ *}}OpLine %[[HEADER]] 4 18
// LINES-NEXT: OpDot
// LINES:      OpLine %[[GENERATED]] 500 10
// LINES-NEXT: OpFMul

// RUN: %hlslc -T ps_6_0 -spirv -fspv-debug=vulkan %s -Fo %t.variables -Fc - | FileCheck %s
// CHECK-DAG: %[[SHADE_NAME:[0-9]+]] = OpString "shade"
// CHECK-DAG: %[[FACING_NAME:[0-9]+]] = OpString "facing"
// CHECK-DAG: %[[WEIGHTS_NAME:[0-9]+]] = OpString "weights"
// CHECK-DAG: %[[SHADE:[0-9]+]] = OpExtInst {{.*}} DebugFunction %[[SHADE_NAME]]
// CHECK-DAG: %[[FACING:[0-9]+]] = OpExtInst {{.*}} DebugLocalVariable %[[FACING_NAME]]
// CHECK-DAG: %[[WEIGHTS:[0-9]+]] = OpExtInst {{.*}} DebugLocalVariable %[[WEIGHTS_NAME]]
// CHECK-DAG: %[[CALL:[0-9]+]] = OpExtInst {{.*}} DebugInlinedAt
// CHECK:     %[[ARRAY:[0-9]+]] = OpVariable {{.*}} Function
// CHECK:     DebugFunctionDefinition
// CHECK:     DebugDeclare %[[WEIGHTS]] %[[ARRAY]]
// CHECK:     DebugScope %[[SHADE]] %[[CALL]]
// CHECK:     %[[DOT:[0-9]+]] = OpDot
// CHECK:     DebugValue %[[FACING]] %[[DOT]]

// Split off, it leaves only the identifier that both files share.
// RUN: %hlslc -T ps_6_0 -spirv -fspv-debug=vulkan-with-source %s -Fd %t.full -Fo %t.bare -Fc - \
// RUN:   | FileCheck %s --check-prefix=BARE --implicit-check-not=OpExtInst --implicit-check-not=facing
// RUN: grep -aoE '[0-9a-f]{32}' %t.bare > %t.identifier && grep -qaf %t.identifier %t.full
// RUN: grep -qa 'float facing' %t.full
// BARE: OpExtInstImport
// BARE: OpExtInst {{.*}} DebugBuildIdentifier
// BARE: OpExtInst {{.*}} DebugStoragePath

// RUN: %if spirv-val %{ spirv-val %t.lines && spirv-val %t.variables && spirv-val %t.full && spirv-val %t.bare %}
