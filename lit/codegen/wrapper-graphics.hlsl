// Inputs and outputs go row by row, named by their element and row.
// RUN: %hlslc -T vs_6_0 -E vertex -emit-llvm %s | FileCheck %s --check-prefix=VERTEX
// RUN: %hlslc -T ps_6_0 -E pixel -emit-llvm %s | FileCheck %s --check-prefix=PIXEL

struct Skin { float2 weights[2] : WEIGHT; };
struct Vertex { float4 position : POSITION; Skin skin; };

// VERTEX: define void @vertex()
// VERTEX-DAG: %[[POSITION:.+]] = call {{.*}}<4 x float> @hlsl.load.input.{{[0-9]}}.0.v4f32()
// VERTEX-DAG: %[[SECOND:.+]] = call {{.*}}<2 x float> @hlsl.load.input.{{[0-9]}}.1.v2f32()
// VERTEX-DAG: call void @hlsl.store.output.{{[0-9]}}.0.v2f32(<2 x float> %[[SECOND]])
// VERTEX-DAG: call void @hlsl.store.output.{{[0-9]}}.0.v4f32(<4 x float> %[[POSITION]])
// VERTEX: "hlsl.shader"="vertex"
float4 vertex(Vertex v, out float2 weight : WEIGHT) : SV_Position {
    weight = v.skin.weights[1];
    return v.position;
}

// PIXEL: %[[FRONT:.+]] = call i1 @hlsl.load.input.{{[0-9]}}.0.i1()
// PIXEL: %[[SIDE:.+]] = uitofp i1 %[[FRONT]] to float
// PIXEL: call void @hlsl.store.output.{{[0-9]}}.0.f32(float %[[SIDE]])
// PIXEL: "hlsl.shader"="pixel"
float pixel(bool front : SV_IsFrontFace) : SV_Target { return front; }
