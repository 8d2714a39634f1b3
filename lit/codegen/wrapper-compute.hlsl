// The wrapper reads the thread ids, through structs too, and calls the user's function.
// RUN: %hlslc -T cs_6_0 -emit-llvm -disable-llvm-passes %s | FileCheck %s

struct Ids { uint2 group : SV_GroupID; uint3 inGroup : SV_GroupThreadID; };

// CHECK: define void @main() #[[WRAPPER:[0-9]+]]
// CHECK: %[[ID:.+]] = call <3 x i32> @hlsl.dispatch.thread.id.v3i32()
// CHECK: %[[X:.+]] = extractelement <3 x i32> %[[ID]], i32 0
// CHECK: call <3 x i32> @hlsl.group.id.v3i32()
// CHECK: call <3 x i32> @hlsl.group.thread.id.v3i32()
// CHECK: %[[INDEX:.+]] = call i32 @hlsl.group.index.i32()
// CHECK: call void @[[BODY:main.+]](i32 %[[X]], ptr %{{.+}}, i32 %[[INDEX]])
// CHECK-NEXT: ret void
// CHECK: define internal void @[[BODY]](i32 %x, ptr %ids, i32 %index)
// CHECK: attributes #[[WRAPPER]] = {{.*}} "hlsl.numthreads"="8,4,2" "hlsl.shader"="compute"
[numthreads(8, 4, 2)]
void main(uint x : SV_DispatchThreadID, Ids ids, uint index : SV_GroupIndex) {}
