//! Ray queries and ray-tracing pipelines, in the harness's one scene.

use crate::harness::Shader;

/// Ray 0 meets both triangles, ray 1 the box, and ray 2 nothing.
const RAYS: &str = "RaytracingAccelerationStructure scene : register(t0);
    RWStructuredBuffer<float4> Out : register(u0);
    RayDesc rayFor(uint i) {
        const float x[3] = { 0.25, 10.5, 5 };
        RayDesc ray = { float3(x[i], 0.5, 0), 0, float3(0, 0, 1), 100 };
        return ray;
    }";

#[test]
fn a_query_walks_its_candidates() {
    let source = format!(
        "{RAYS}
        void consider(RayQuery<RAY_FLAG_NONE> query) {{
            if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) query.CommitProceduralPrimitiveHit(3.5);
            else if (query.CandidatePrimitiveIndex() == 1) query.CommitNonOpaqueTriangleHit();
        }}
        [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {{
            RayQuery<RAY_FLAG_NONE> query;
            query.TraceRayInline(scene, 0, 0xff, rayFor(i));
            while (query.Proceed()) consider(query);
            if (query.CommittedStatus() == COMMITTED_NOTHING) {{ Out[i] = -1; return; }}
            Out[i] = float4(query.CommittedStatus(), query.CommittedRayT(), query.CommittedInstanceID(),
                            query.CommittedObjectToWorld3x4()[0][3] + query.CommittedWorldToObject4x3()[3][2]);
        }}"
    );
    let expected = [[1.0f32, 2.0, 10.0, 0.0], [2.0, 3.5, 20.0, 7.0], [-1.0; 4]];
    Shader::new(&source).scene("t0").expect("u0", &expected).dispatch(1);
}

#[test]
fn a_pipeline_runs_all_six_stages() {
    let source = format!(
        r#"{RAYS}
        struct Payload {{ float t; float2 detail; bool ignored; }};
        struct Entry {{ float depth; }};
        struct Call {{ float value; }};
        typedef BuiltInTriangleIntersectionAttributes Barycentrics;

        [shader("raygeneration")] void generate() {{
            uint i = DispatchRaysIndex().x;
            Payload payload = {{ 0, 0, 0, false }};
            TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, rayFor(i), payload);
            Call call = {{ payload.t }};
            CallShader(0, call);
            Out[i] = float4(call.value, payload.detail, payload.ignored);
        }}
        [shader("miss")] void missed(inout Payload payload) {{ payload.t = -1; payload.detail = WorldRayOrigin().xy; }}
        [shader("callable")] void called(inout Call call) {{ call.value *= 10; }}
        void ignore(inout Payload payload) {{ payload.ignored = true; IgnoreHit(); }}
        [shader("anyhit")] void considerTriangle(inout Payload payload, Barycentrics at) {{
            if (PrimitiveIndex() == 0) ignore(payload);
        }}
        [shader("closesthit")] void hitTriangle(inout Payload payload, Barycentrics at) {{
            payload.t = RayTCurrent(); payload.detail = at.barycentrics;
        }}
        [shader("intersection")] void intersectBox() {{
            Entry entry = {{ ObjectRayOrigin().x }};
            ReportHit(-ObjectRayOrigin().z, 7, entry);
        }}
        [shader("closesthit")] void hitBox(inout Payload payload, Entry entry) {{
            payload.t = RayTCurrent(); payload.detail = float2(entry.depth, HitKind() + InstanceID());
        }}"#
    );
    let expected = [[20.0f32, 0.25, 0.5, 1.0], [30.0, 0.5, 27.0, 0.0], [-10.0, 5.0, 0.5, 0.0]];
    Shader::new(&source).scene("t0").expect("u0", &expected).trace(3);
}
