// RUN: %hlslc -T ps_6_0 -spirv -fspv-reflect -fspv-target-env=vulkan1.2 %s -Fo %t.spv -Fc - | FileCheck %s
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.2 %t.spv %}

// CHECK-DAG: UserTypeGOOGLE "texture2d:<float2>"
Texture2D<float2> image;

// CHECK-DAG: OpMemberDecorate {{.*}} 1 RelaxedPrecision
// CHECK-DAG: OpDecorateId {{.*}} CounterBuffer
struct Entry { float key; [[vk::ext_decorate(/* RelaxedPrecision */ 0)]] float value; };
AppendStructuredBuffer<Entry> entries;

// CHECK-DAG: UserSemantic "TEXCOORD2"
void main(float2 uv : TEXCOORD2) { entries.Append((Entry)image[uv]); }
