//! Loads, samples, gathers and stores.

use ash::vk::ImageViewType;

use crate::harness::{Data, Sampler, Shader, Texture};

/// `image` is 2x2 with the texels 1 to 4, and has a second level that holds 9.
fn sample<O: Data>(body: &str, expected: &[O]) -> Shader {
    let declarations = "Texture2D<float> image : register(t1);
                        SamplerState nearest : register(s0); SamplerState smooth : register(s1);";
    Shader::with_body(declarations, body, &[[0.5f32, 0.5], [0.75, 0.25]], expected)
        .texture("t1", Texture { levels: 2, ..Texture::d2(2, 2) }, &[1.0f32, 2.0, 3.0, 4.0, 9.0])
        .sampler("s0", Sampler::Point)
        .sampler("s1", Sampler::Linear)
}

#[test]
fn loads_take_a_level_and_an_offset() {
    let body = "Out[0] = image[uint2(1, 0)]; Out[1] = image.Load(int3(0, 0, 1));
                Out[2] = image.Load(int3(1, 0, 0), int2(-1, 1)); Out[3] = image.mips[1][uint2(0, 0)];";
    sample(body, &[2.0f32, 9.0, 3.0, 9.0]).dispatch(1);
}

#[test]
fn samples_filter_at_the_level_asked_for() {
    let body = "Out[0] = image.SampleLevel(smooth, In[0], 0);
                Out[1] = image.SampleLevel(nearest, In[1], 0, int2(0, 1));
                Out[2] = image.SampleLevel(nearest, In[1], 1);
                Out[3] = image.SampleGrad(nearest, In[1], float2(1, 0), float2(0, 1));";
    for model in [0, 6] {
        sample(body, &[2.5f32, 4.0, 9.0, 9.0]).model(model).dispatch(1);
    }
}

#[test]
fn gathers_go_anticlockwise_from_the_lower_left() {
    let body = "Out[0] = image.Gather(smooth, In[0]);
                Out[1] = image.GatherRed(smooth, In[0], int2(1, 0));";
    sample(body, &[[3.0f32, 4.0, 2.0, 1.0], [4.0, 4.0, 2.0, 2.0]]).dispatch(1);
}

#[test]
fn dimensions_are_those_of_the_level() {
    let body =
        "image.GetDimensions(1, Out[0], Out[1], Out[2]); image.GetDimensions(Out[3], Out[4]);";
    sample(body, &[1u32, 1, 2, 2, 2]).dispatch(1);
}

#[test]
fn comparisons_test_the_reference_against_the_texel() {
    Shader::with_body(
        "Texture2D<float> depth : register(t1); SamplerComparisonState less : register(s0);",
        "Out[0] = depth.SampleCmpLevelZero(less, 0.25, In[0]);
         Out[1] = depth.SampleCmpLevelZero(less, 0.75, In[0]);",
        &[0.5f32],
        &[0.0f32, 1.0],
    )
    .depth_texture("t1", Texture::d2(2, 1), &[0.25, 0.75])
    .sampler("s0", Sampler::Less)
    .dispatch(1);
}

#[test]
fn arrays_volumes_and_cubes_take_a_third_coordinate() {
    let one = Texture::d2(1, 1);
    Shader::with_body(
        "Texture2DArray<int> layers : register(t1); Texture3D<int> volume : register(t2);
         TextureCube<float> cube : register(t3); SamplerState nearest : register(s0);",
        "Out[0] = layers[uint3(0, 0, In[0])]; Out[1] = volume[uint3(0, 0, In[0])];
         Out[2] = cube.SampleLevel(nearest, float3(0, -In[0], 0), 0);",
        &[1],
        &[6, 8, 3],
    )
    .texture("t1", Texture { kind: ImageViewType::TYPE_2D_ARRAY, layers: 2, ..one }, &[5, 6])
    .texture("t2", Texture { kind: ImageViewType::TYPE_3D, size: [1, 1, 2], ..one }, &[7, 8])
    .texture(
        "t3",
        Texture { kind: ImageViewType::CUBE, layers: 6, ..one },
        &[0f32, 1., 2., 3., 4., 5.],
    )
    .sampler("s0", Sampler::Point)
    .dispatch(1);
}

#[test]
fn writable_textures_take_stores_and_atomics() {
    Shader::new(
        "RWTexture2D<float2> pairs : register(u0); RWTexture2D<uint> total : register(u1);
         [numthreads(2, 1, 1)] void main(uint2 id : SV_DispatchThreadID) {
             pairs[id] = pairs[id].yx;
             InterlockedAdd(total[uint2(0, 0)], id.x + 1);
         }",
    )
    .texture("u0", Texture::d2(2, 1), &[[1.0f32, 2.0], [3.0, 4.0]])
    .texture("u1", Texture::d2(1, 1), &[10u32])
    .expect("u0", &[2.0f32, 1.0, 4.0, 3.0])
    .expect("u1", &[13])
    .dispatch(1);
}
