//! What GLSL and WGSL must be given in another form than Vulkan is.

use crate::harness::{Sampler, Shader, Target, Texture};

fn counting(count: u16) -> Vec<f32> {
    (0..count).map(f32::from).collect()
}

#[test]
fn a_constant_buffer_keeps_its_offsets_whatever_the_language_would_choose() {
    let declarations = "struct Pair { float a, b; };
        cbuffer Constants : register(b0) {
            float first; float3 after_it; float spaced[2]; Pair pair; float2x2 small;
            float3x2 tall; float2x3 wide; float last;
        }";
    let body = "Out[0] = after_it.z; Out[1] = after_it[In[0]]; Out[2] = spaced[In[0]];
        Out[3] = pair.b; Out[4] = mul(small, float2(1, 100)).y; Out[5] = tall[2][In[0]];
        Out[6] = mul(float2(1, 100), wide).z; Out[7] = last;";
    let vulkan = [3.0f32, 2.0, 8.0, 13.0, 2117.0, 30.0, 4140.0, 44.0];
    let direct3d = [3.0, 2.0, 8.0, 13.0, 2117.0, 30.0, 4140.0, 42.0];
    for (flags, expected) in [("", vulkan), ("-fvk-use-dx-layout", direct3d)] {
        let shader = Shader::with_body(declarations, body, &[1u32], &expected).flags(flags);
        shader.buffer("b0", &counting(48)).only(Target::Spirv).everywhere().dispatch(1);
    }
}

#[test]
fn a_tightly_packed_structured_buffer_is_read_written_and_counted() {
    Shader::new(
        "struct Item { float3 position; uint hits; float2x2 turn; float weight; };
         RWStructuredBuffer<Item> items : register(u0);
         [numthreads(1, 1, 1)] void main() {
             uint count, stride;
             items.GetDimensions(count, stride);
             items[1].position = items[0].position.zyx;
             items[1].turn = transpose(items[0].turn);
             items[1].weight = count * 100 + stride;
             InterlockedAnd(items[1].hits, 0);
         }",
    )
    .flags("-fvk-use-dx-layout")
    .buffer("u0", &counting(18))
    .expect("u0", &[counting(9), vec![2.0, 1.0, 0.0, 0.0, 4.0, 6.0, 5.0, 7.0, 236.0]].concat())
    .everywhere()
    .dispatch(1);
}

#[test]
fn an_operation_has_its_own_sign_and_not_that_of_its_operands() {
    let body = "uint u = In[0]; int i = In[1];
        Out[0] = (int)u / 2; Out[1] = (int)u >> 1; Out[2] = (uint)i >> 28; Out[3] = max((int)u, 1);
        Out[4] = min((uint)i, 5u); Out[5] = (float)(int)u; Out[6] = firstbithigh((uint)i);";
    let expected = [-4, -4, 15, 1, 5, -8, 31];
    Shader::with_body("", body, &[-8i32 as u32; 2], &expected).everywhere().dispatch(1);
}

#[test]
fn nans_and_infinities_are_recognised() {
    let body =
        "float nan = In[0]; Out[0] = isnan(nan); Out[1] = isinf(In[1]); Out[2] = isnan(In[1]);";
    Shader::with_body("", body, &[f32::NAN, f32::INFINITY], &[1u32, 1, 0]).everywhere().dispatch(1);
}

#[test]
fn a_switch_can_leave_the_loop_around_it() {
    let declarations = "int find() {
        for (int i = 0; i < In[0]; i++) switch (In[i]) { case 7: case 8: return i; case 1: continue; }
        return -1;
    }";
    Shader::with_body(declarations, "Out[0] = find();", &[4, 1, 8, 7], &[2])
        .everywhere()
        .dispatch(1);
}

#[test]
fn a_texture_of_depths_is_compared_sampled_and_loaded() {
    let declarations = "Texture2D<float> depth : register(t1);
        SamplerComparisonState less : register(s0); SamplerState nearest : register(s1);";
    let body = "Out[0] = depth.SampleCmpLevelZero(less, 0.75, In[0]);
        Out[1] = depth.SampleLevel(nearest, 0.25, 0); Out[2] = depth[uint2(1, 0)];";
    Shader::with_body(declarations, body, &[0.5f32], &[1.0f32, 0.25, 0.75])
        .depth_texture("t1", Texture::d2(2, 1), &[0.25, 0.75])
        .sampler("s0", Sampler::Less)
        .sampler("s1", Sampler::Point)
        .everywhere()
        .dispatch(1);
}

#[test]
fn one_texture_serves_two_samplers_and_an_array_takes_any_index() {
    let declarations =
        "Texture2D<float> ramp : register(t1); Texture2D<float> tiles[2] : register(t2);
        SamplerState nearest : register(s0); SamplerState smooth : register(s1);";
    let body =
        "Out[0] = ramp.SampleLevel(nearest, 0.6, 0); Out[1] = ramp.SampleLevel(smooth, 0.5, 0);
        Out[2] = ramp.Load(int3(1, 0, 0), int2(-1, 0)); Out[3] = tiles[In[0]][uint2(0, 0)];";
    Shader::with_body(declarations, body, &[1u32], &[4.0f32, 3.0, 2.0, 20.0])
        .texture("t1", Texture::d2(2, 1), &[2.0f32, 4.0])
        .texture("t2", Texture::d2(1, 1), &[10.0f32])
        .texture("t2", Texture::d2(1, 1), &[20.0f32])
        .sampler("s0", Sampler::Point)
        .sampler("s1", Sampler::Linear)
        .everywhere()
        .dispatch(1);
}
