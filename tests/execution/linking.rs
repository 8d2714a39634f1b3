//! Shaders that are linked from several libraries.

use crate::harness::{Data, Shader};

fn main_with<I: Data, O: Data>(declarations: &str, body: &str, input: &[I], out: &[O]) -> Shader {
    Shader::with_body(&format!("{declarations} [shader(\"compute\")]"), body, input, out)
}

#[test]
fn scalars_vectors_and_matrices_cross_by_value() {
    main_with(
        "float3 scale(float3 v, float by); float2x3 twice(float2x3 m); bool2 flip(bool2 b);
         min16int negate(min16int a);",
        "float3 v = scale(float3(In[0], In[1], In[2]), In[1]);
         float2x3 m = twice(float2x3(v, 1, 2, 3));
         bool2 b = flip(v.xy > 3);
         Out[0] = v.z; Out[1] = m[0][1]; Out[2] = m[1][2]; Out[3] = b.x * 10 + b.y;
         Out[4] = negate((min16int)In[2]);",
        &[1f32, 2.0, 3.0],
        &[6f32, 8.0, 6.0, 10.0, -3.0],
    )
    .linked_with(
        "export float3 scale(float3 v, float by) { return v * by; }
         export float2x3 twice(float2x3 m) { return m + m; }
         export bool2 flip(bool2 b) { return !b; }
         export min16int negate(min16int a) { return -a; }",
    )
    .dispatch(1);
}

#[test]
fn structs_and_arrays_cross_by_address() {
    let record = "struct Record { int tag; float2 pairs[3]; uint last; };";
    main_with(
        &format!("{record} Record edit(inout Record r, uint at, out int sum);"),
        "Record r = { 7, 1, 2, 3, 4, 5, 6, 9 }; int sum;
         Record old = edit(r, In[0], sum);
         Out[0] = r.pairs[1].y; Out[1] = old.pairs[In[0]].y; Out[2] = sum; Out[3] = r.last;",
        &[1i32],
        &[40i32, 4, 16, 10],
    )
    .linked_with(&format!(
        "{record} export Record edit(inout Record r, uint at, out int sum) {{
           Record old = r; r.pairs[at].y *= 10; sum = r.tag + r.last++; return old; }}"
    ))
    .dispatch(1);
}

#[test]
fn calls_nest_in_loops_and_return_early() {
    main_with(
        "uint steps(uint n);",
        "uint total = 0; for (uint i = 0; i < In[0]; i++) total += steps(In[1] + i); Out[0] = total;",
        &[3u32, 5],
        &[5u32 + 8 + 16],
    )
    .linked_with(
        "void next(inout uint n);
         export uint steps(uint n) { for (uint i = 0; ; i++) { if (n == 1) return i; next(n); } }",
    )
    .linked_with(
        "export void next(inout uint n) { [branch] if (n & 1) { n = 3 * n + 1; return; } n /= 2; }",
    )
    .dispatch(1);
}

#[test]
fn libraries_share_resources_and_keep_their_tables() {
    for model in [0, 6] {
        main_with(
            "void put(uint at, int value); static const int own[3] = { 4, 5, 6 };",
            "put(1, own[In[0]]); Out[0] = Out[1] + 1;",
            &[2i32],
            &[127i32, 126],
        )
        .linked_with(
            "RWStructuredBuffer<int> Out : register(u0); cbuffer Settings { int2 bias; };
             static const int own[3] = { 10, 20, 30 };
             export void put(uint at, int value) { Out[at] = value + own[at] + bias.y; }",
        )
        .buffer("b0", &[0i32, 100, 0, 0])
        .model(model)
        .dispatch(1);
    }
}
