//! Constant, structured, byte-address and typed buffers.

use crate::harness::{Shader, Target};

/// Each word holds its own index, so a value read shows the offset that it came from.
fn ramp(count: u16) -> Vec<f32> {
    (0..count).map(f32::from).collect()
}

fn read_constants(declarations: &str, body: &str, input: &[u32], expected: &[f32]) -> Shader {
    Shader::with_body(declarations, body, input, expected)
        .flags("-fvk-use-dx-layout")
        .buffer("b0", &ramp(64))
}

#[test]
fn constants_pack_into_rows_without_crossing_them() {
    read_constants(
        "cbuffer C : register(b0) { float a; float2 b; float2 c; float3 d; float e; }",
        "Out[0] = a; Out[1] = b.y; Out[2] = c.x; Out[3] = d.z; Out[4] = e;",
        &[0],
        &[0.0, 2.0, 4.0, 10.0, 11.0],
    )
    .dispatch(1);
}

#[test]
fn a_constant_may_follow_the_last_element_of_an_array_or_struct() {
    read_constants(
        "struct S { float2 x; }; cbuffer C : register(b0) { float a[2]; float b; S s; float c; }",
        "Out[0] = a[1]; Out[1] = b; Out[2] = s.x.y; Out[3] = c;",
        &[0],
        &[4.0, 5.0, 9.0, 10.0],
    )
    .only(Target::Dxil)
    .dispatch(1);
}

#[test]
fn packoffset_places_constants() {
    read_constants(
        "cbuffer C : register(b0) { float a : packoffset(c2.z); float2 b : packoffset(c0.y); }",
        "Out[0] = a; Out[1] = b.y;",
        &[0],
        &[10.0, 2.0],
    )
    .dispatch(1);
}

#[test]
fn matrices_are_stored_by_their_orientation() {
    read_constants(
        "cbuffer C : register(b0) { row_major float2x3 r; column_major float2x3 c; }",
        "Out[0] = r[1][2]; Out[1] = c[1][2]; Out[2] = r[In[0]][In[1]]; Out[3] = c[In[0]][In[1]];",
        &[1, 2],
        &[6.0, 17.0, 6.0, 17.0],
    )
    .dispatch(1);
}

#[test]
fn constants_take_dynamic_indices_at_every_level() {
    read_constants(
        "struct S { float pad; float3 v[2]; }; cbuffer C : register(b0) { float first; S s[3]; }",
        "Out[0] = s[In[0]].v[In[1]][In[2]];",
        &[2, 1, 2],
        &[38.0],
    )
    .dispatch(1);
}

#[test]
fn wide_and_narrow_constants_keep_their_own_alignment() {
    let declarations =
        "cbuffer C : register(b0) { uint16_t a; uint16_t b; uint64_t c; uint16_t d; }";
    Shader::with_body(
        declarations,
        "Out[0] = b; Out[1] = c; Out[2] = d;",
        &[0],
        &[2u64, 7 << 32 | 5, 9],
    )
    .flags("-enable-16bit-types")
    .buffer("b0", &[1u16, 2, 0, 0, 5, 0, 7, 0, 9, 0, 0, 0, 0, 0, 0, 0])
    .dispatch(1);
}

#[test]
fn structured_elements_are_packed_tightly_in_every_shader_model() {
    for model in [0, 2, 6] {
        Shader::new(
            "struct S { float a; float3 b; float2x2 m; float c[2]; };
             StructuredBuffer<S> from : register(t0); RWStructuredBuffer<S> to : register(u0);
             [numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {
                 S s = from[id + 1];
                 s.m[0][1] = -s.b.z;
                 to[id] = s;
                 to[id].c[id + 1] = s.a;
             }",
        )
        .model(model)
        .flags("-fvk-use-dx-layout")
        .buffer("t0", &ramp(20))
        .expect("u0", &[10.0f32, 11.0, 12.0, 13.0, 14.0, 15.0, -13.0, 17.0, 18.0, 10.0])
        .dispatch(1);
    }
}

#[test]
fn doubles_pass_through_buffers_in_every_shader_model() {
    for model in [0, 3] {
        Shader::with_body(
            "",
            "Out[0] = In[0].wzyx + 0.5;",
            &[[1.0f64, 2.0, 3.0, 1e40]],
            &[[1e40, 3.5, 2.5, 1.5]],
        )
        .model(model)
        .dispatch(1);
    }
}

#[test]
fn byte_address_buffers_move_words_and_typed_values() {
    for model in [0, 6] {
        Shader::new(
            "ByteAddressBuffer from : register(t0); RWByteAddressBuffer to : register(u0);
             [numthreads(1, 1, 1)] void main() {
                 to.Store3(0, from.Load3(from.Load(0)).zyx);
                 to.Store<uint64_t>(16, from.Load<uint64_t>(8) + 1);
                 uint size;
                 from.GetDimensions(size);
                 to.Store(12, size);
             }",
        )
        .model(model)
        .buffer("t0", &[4, 10, u32::MAX, 30])
        .expect("u0", &[30, u32::MAX, 10, 16, 0, 31])
        .dispatch(1);
    }
}

#[test]
fn typed_buffers_load_and_store_whole_texels() {
    Shader::new(
        "Buffer<int2> from : register(t0); RWBuffer<float4> to : register(u0);
         [numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) {
             to[id] = to[id] + from[1 - id].xyxy;
         }",
    )
    .typed_buffer("t0", &[[1, 2], [-3, 4]])
    .typed_buffer("u0", &[[0.5f32; 4]; 2])
    .expect("u0", &[[-2.5f32, 4.5, -2.5, 4.5], [1.5, 2.5, 1.5, 2.5]])
    .dispatch(1);
}

#[test]
fn appending_moves_the_counter() {
    Shader::new(
        "[[vk::counter_binding(64)]] AppendStructuredBuffer<uint> list : register(u0);
         [numthreads(3, 1, 1)] void main() { list.Append(7); }",
    )
    .buffer("c0", &[1])
    .expect("u0", &[0, 7, 7, 7, 0])
    .expect("c0", &[4])
    .dispatch(1);
}

#[test]
fn an_array_of_buffers_starts_at_its_register() {
    for model in [0, 6] {
        let declarations = "StructuredBuffer<uint> table[2] : register(t3);";
        Shader::with_body(
            declarations,
            "Out[0] = table[In[0]][0]; Out[1] = table[0][0];",
            &[1],
            &[20, 10],
        )
        .model(model)
        .buffer("t3", &[10])
        .buffer("t3", &[20])
        .dispatch(1);
    }
}

#[test]
fn atomics_on_buffers_combine_every_thread() {
    Shader::new(
        "RWStructuredBuffer<int> a : register(u0); RWByteAddressBuffer b : register(u1);
         [numthreads(4, 1, 1)] void main(int id : SV_GroupIndex) {
             InterlockedAdd(a[0], id);
             InterlockedMin(a[1], id - 2);
             InterlockedCompareStore(a[2], 0, 9);
             b.InterlockedOr(0, 1u << id);
             b.InterlockedMax(4, uint(id - 2));
         }",
    )
    .expect("u0", &[6, -2, 9])
    .expect("u1", &[15, u32::MAX])
    .dispatch(1);
}
