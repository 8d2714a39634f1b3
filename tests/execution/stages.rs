//! Geometry, tessellation, amplification and mesh shaders.

use crate::harness::Shader;

/// A triangle that covers the target.
const COVER: [[[f32; 4]; 1]; 3] =
    [[[-1.0, 1.0, 0.0, 1.0]], [[3.0, 1.0, 0.0, 1.0]], [[-1.0, -3.0, 0.0, 1.0]]];

/// The stages in `middle`, between a vertex shader that numbers its vertices in `color.x` and a
/// pixel shader that shows `color`.
fn between(middle: &str) -> Shader {
    Shader::new(&format!(
        "struct Vertex {{ float4 position : SV_Position; float4 color : COLOR; }};
         Vertex vertex(float4 position : POSITION, uint id : SV_VertexID) {{
             Vertex v = {{ position, id + 1, 0, 0, 0 }};
             return v;
         }}
         {middle}
         float4 pixel(Vertex v) : SV_Target {{ return v.color; }}"
    ))
}

#[test]
fn geometry_instances_each_emit_a_strip() {
    between(
        "[maxvertexcount(4)] [instance(2)]
         void geometry(triangle Vertex given[3], uint instance : SV_GSInstanceID,
                       inout TriangleStream<Vertex> stream) {
             for (uint corner = 0; corner < 4; corner++) {
                 Vertex v;
                 v.position = float4(instance + (corner & 1) - 1.0, corner & 2 ? -1 : 1, 0, 1);
                 v.color = float4(given[instance + 1].color.x, given[0].position.x, instance, 1);
                 stream.Append(v);
             }
             stream.RestartStrip();
         }",
    )
    .draw(&COVER, 2, &[[2.0, -1.0, 0.0, 1.0], [3.0, -1.0, 1.0, 1.0]]);
}

#[test]
fn a_patch_passes_control_points_and_constants_to_the_domain_shader() {
    between(
        r#"struct Constants { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 sums : SUMS; };
         Constants constants(InputPatch<Vertex, 3> given, const OutputPatch<Vertex, 3> made) {
             Constants c = { 2, 2, 2, 2, 0, 0 };
             for (int i = 0; i < 3; i++) c.sums += float2(given[i].color.x, made[i].color.x);
             return c;
         }
         [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
         [outputcontrolpoints(3)] [patchconstantfunc("constants")]
         Vertex hull(InputPatch<Vertex, 3> given, uint id : SV_OutputControlPointID) {
             Vertex v = given[id];
             v.color.x *= 10;
             return v;
         }
         [domain("tri")]
         Vertex domain(Constants c, float3 at : SV_DomainLocation, const OutputPatch<Vertex, 3> patch) {
             Vertex v;
             v.position = patch[0].position * at.x + patch[1].position * at.y + patch[2].position * at.z;
             v.color = float4(c.sums, patch[2].color.x, v.position.x);
             return v;
         }"#,
    )
    .draw(&COVER, 2, &[[6.0, 60.0, 30.0, -0.5], [6.0, 60.0, 30.0, 0.5]]);
}

#[test]
fn a_mesh_shader_draws_what_its_payload_says() {
    Shader::new(
        r#"struct Payload { float2 colors[2]; float2x2 m; bool flag; };
         groupshared Payload sent;
         [numthreads(2, 1, 1)] void amplification(uint id : SV_GroupIndex) {
             sent.colors[id] = float2(id + 1, 5);
             sent.m = float2x2(1, 2, 3, 4);
             sent.flag = true;
             DispatchMesh(2, 1, 1, sent);
         }
         struct Vertex { float4 position : SV_Position; float3 color : COLOR; };
         [numthreads(4, 1, 1)] [outputtopology("triangle")]
         void mesh(uint corner : SV_GroupIndex, uint group : SV_GroupID, in payload Payload given,
                   out vertices Vertex corners[4], out indices uint3 triangles[2]) {
             SetMeshOutputCounts(4, 2);
             corners[corner].position = float4(group + (corner & 1) - 1.0, corner & 2 ? -1 : 1, 0, 1);
             corners[corner].color = float3(given.colors[group], given.m[0][group] * given.flag);
             if (corner < 2) triangles[corner] = corner + uint3(0, 1, 2);
         }
         float4 pixel(Vertex v) : SV_Target { return float4(v.color, 1); }"#,
    )
    .draw_mesh(1, 2, &[[1.0, 5.0, 1.0, 1.0], [2.0, 5.0, 2.0, 1.0]]);
}

#[test]
fn a_mesh_shader_writes_an_output_one_component_at_a_time() {
    Shader::new(
        r#"struct Vertex { float4 position : SV_Position; float4 color : COLOR; };
         [numthreads(3, 1, 1)] [outputtopology("triangle")]
         void mesh(uint corner : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
             SetMeshOutputCounts(3, 1);
             corners[corner].position = float4(corner == 1 ? 3 : -1, corner == 2 ? -3 : 1, 0, 1);
             corners[corner].color.x = 1;
             corners[corner].color.wy = float2(4, 2);
             corners[corner].color.z = 3 + corner / 3;
             triangles[0] = uint3(0, 1, 2);
         }
         float4 pixel(Vertex v) : SV_Target { return v.color; }"#,
    )
    .draw_mesh(1, 1, &[[1.0, 2.0, 3.0, 4.0]]);
}
