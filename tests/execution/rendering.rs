//! Vertex and pixel shaders together.

use crate::harness::{Sampler, Shader, Texture};

/// One clockwise triangle that covers the target. Its second attribute runs from 0 to 1 across it.
const COVER: [[[f32; 4]; 2]; 3] = [
    [[-1.0, 1.0, 0.0, 1.0], [0.0, 0.0, 5.0, 0.0]],
    [[3.0, 1.0, 0.0, 1.0], [2.0, 0.0, 6.0, 0.0]],
    [[-1.0, -3.0, 0.0, 1.0], [0.0, 2.0, 7.0, 0.0]],
];

/// A pixel shader with this body, given `position` and `uv`.
fn shade(declarations: &str, body: &str) -> Shader {
    Shader::new(&format!(
        "{declarations}
         void vertex(inout float4 position : SV_Position, inout float2 uv : UV) {{}}
         float4 pixel(float4 position : SV_Position, float2 uv : UV) : SV_Target {{ {body} }}"
    ))
}

#[test]
fn attributes_are_interpolated_to_pixel_centres() {
    shade("", "return float4(uv, position.xy);").draw(
        &COVER,
        2,
        &[
            [0.25, 0.25, 0.5, 0.5],
            [0.75, 0.25, 1.5, 0.5],
            [0.25, 0.75, 0.5, 1.5],
            [0.75, 0.75, 1.5, 1.5],
        ],
    );
}

#[test]
fn nested_structs_arrays_and_matrices_pass_between_stages() {
    Shader::new(
        "struct Inner { float scalars[2] : A; nointerpolation float flat : B; };
         struct Varyings { float4 position : SV_Position; Inner inner; float2x2 m : M; uint id : ID; };
         Varyings vertex(float4 position : POSITION, float4 data : DATA, uint id : SV_VertexID) {
             Varyings v = { position, 1, 2, data.z, 10, 20, 30, 40, id + 3 };
             return v;
         }
         float4 pixel(Varyings v, bool front : SV_IsFrontFace) : SV_Target {
             return float4(v.inner.scalars[front], v.inner.flat, v.m[0][1], v.id);
         }",
    )
    .draw(&COVER, 1, &[[2.0, 5.0, 20.0, 3.0]]);
}

#[test]
fn discarded_pixels_keep_what_they_had() {
    shade("", "clip(uv.x - 0.5); return 1;").draw(&COVER, 2, &[[0.0; 4], [1.0; 4]]);
}

#[test]
fn derivatives_are_differences_between_neighbours() {
    shade("", "return float4(ddx(uv.x), ddy_fine(uv.y * 3), ddx(uv.y), fwidth(uv.x));").draw(
        &COVER,
        2,
        &[[0.5, 1.5, 0.0, 0.5]; 4],
    );
}

#[test]
fn a_sample_takes_its_level_from_derivatives_and_bias() {
    shade(
        "Texture2D<float> image : register(t0); SamplerState nearest : register(s0);",
        "return float4(image.Sample(nearest, uv), image.SampleBias(nearest, uv, 1), 0, 0);",
    )
    .texture("t0", Texture { levels: 2, ..Texture::d2(2, 2) }, &[1.0f32, 2.0, 3.0, 4.0, 9.0])
    .sampler("s0", Sampler::Point)
    .draw(&COVER, 2, &[1.0, 2.0, 3.0, 4.0].map(|texel| [texel, 9.0, 0.0, 0.0]));
}

#[test]
fn a_discarded_lane_becomes_a_helper_in_every_shader_model() {
    for model in [0, 6] {
        shade("", "if (uv.x > 0.5) discard; return ddx_fine(IsHelperLane() ? 5.0 : 1.0);")
            .model(model)
            .draw(&COVER, 2, &[[4.0; 4], [0.0; 4], [4.0; 4], [0.0; 4]]);
    }
}

#[test]
fn clip_planes_cut_away_what_is_behind_them() {
    Shader::new(
        "cbuffer Planes : register(b0) { float4 right_half; float4 lower_half; }
         [clipplanes(right_half, lower_half)]
         void vertex(inout float4 position : SV_Position, float2 uv : UV) {}
         float4 pixel() : SV_Target { return 1; }",
    )
    .buffer("b0", &[[1.0f32, 0.0, 0.0, 0.0], [0.0, -1.0, 0.0, 0.0]])
    .draw(&COVER, 2, &[[0.0; 4], [0.0; 4], [0.0; 4], [1.0; 4]]);
}
