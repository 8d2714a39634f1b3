//! What GLSL and WGSL must be given in another form than Vulkan is.

use ash::vk;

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
fn components_of_groupshared_vectors_are_atomic() {
    Shader::new(
        "RWStructuredBuffer<uint2> result : register(u0);
         groupshared uint3 masks[2];
         [numthreads(6, 1, 1)] void main(uint thread : SV_GroupIndex) {
             if (thread < 2) masks[thread] = uint3(100, 200, 300) * (thread + 1);
             GroupMemoryBarrierWithGroupSync();
             InterlockedAdd(masks[thread / 3][thread % 3], thread);
             InterlockedAdd(masks[1].y, 1);
             GroupMemoryBarrierWithGroupSync();
             if (thread == 0) result[0] = masks[0].zx + masks[1].yz;
         }",
    )
    .buffer("u0", &[0u32; 2])
    .expect("u0", &[712u32, 705])
    .everywhere()
    .dispatch(1);
}

#[test]
fn components_and_floats_of_a_buffer_are_atomic() {
    Shader::new(
        "RWStructuredBuffer<uint2> counts : register(u0);
         RWStructuredBuffer<float> floats : register(u1);
         [numthreads(4, 1, 1)] void main(uint thread : SV_GroupIndex) {
             InterlockedAdd(counts[1][thread & 1], thread + counts[0].y);
             if (thread == 0) InterlockedExchange(floats[0], floats[2] + 1, floats[1]);
         }",
    )
    .model(6)
    .buffer("u0", &[1u32, 10, 100, 200])
    .buffer("u1", &[0.5f32, 0.0, 2.0])
    .expect("u0", &[1u32, 10, 122, 224])
    .expect("u1", &[3.0f32, 0.5, 2.0])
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
fn long_integers_shift_by_constants() {
    let body = "uint64_t2 wide = uint64_t2(In[0], In[1]) << uint2(36, 8);
        Out[0] = wide.x >> 32; Out[1] = countbits(wide.x | wide.y);";
    Shader::with_body("", body, &[3u32, 7], &[48u32, 5]).everywhere().dispatch(1);
}

#[test]
fn geometric_functions_take_scalars() {
    let body = "Out[0] = normalize(In[0]); Out[1] = reflect(In[0], In[1]);
        Out[2] = faceforward(In[2], In[0], In[1]); Out[3] = refract(-In[1], In[1], In[2]);";
    let shader = Shader::with_body("", body, &[-4.0f32, 1.0, 0.5], &[-1.0f32, 4.0, 0.5, -1.0]);
    shader.everywhere().dispatch(1);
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
fn an_array_of_textures_counts_its_layers() {
    let shape = Texture { kind: vk::ImageViewType::TYPE_2D_ARRAY, layers: 3, ..Texture::d2(2, 1) };
    let body =
        "float3 size; layers.GetDimensions(size.x, size.y, size.z); Out[0] = size.zxyz * In[0];";
    Shader::with_body(
        "Texture2DArray<float> layers : register(t1);",
        body,
        &[2.0f32],
        &[[6.0f32, 4.0, 2.0, 6.0]],
    )
    .texture("t1", shape, &counting(6))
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
