//! Filters, addressing and levels, on textures small enough to work out by hand.

use hlslc::cpu::{Addressing, Filter, Resource, Sampler};

use super::{compile, results};

/// Samples `T` with `S` once for each point `p`.
#[track_caller]
fn sample(
    declaration: &str,
    expression: &str,
    texture: Resource,
    sampler: Sampler,
    points: &[[f32; 4]],
) -> Vec<f32> {
    let kernel = compile(&format!(
        "{declaration} T; SamplerState S; StructuredBuffer<float4> Points; RWStructuredBuffer<float> Out;
         [numthreads({}, 1, 1)] void main(uint i : SV_GroupIndex) {{ float4 p = Points[i]; Out[i] = {expression}; }}",
        points.len()
    ));
    let resources =
        vec![("T", texture), ("S", Resource::sampler(sampler)), ("Points", Resource::new(points))];
    results(&kernel, points.len(), resources)
}

#[test]
fn each_addressing_mode_finds_its_texels() {
    let points = [-0.625, 0.0, 0.5, 1.125, 2.375, f32::NAN].map(|x| [x, 0.5, 0.0, 0.0]);
    for (addressing, wanted) in [
        (Addressing::Clamp, [1.0, 1.0, 3.0, 8.0, 8.0, 1.0]),
        (Addressing::Wrap, [2.0, 4.5, 3.0, 1.0, 2.0, 1.0]),
        (Addressing::Mirror, [4.0, 1.0, 3.0, 8.0, 2.0, 1.0]),
        (Addressing::MirrorOnce, [4.0, 1.0, 3.0, 8.0, 8.0, 1.0]),
        (Addressing::Border, [9.0, 5.0, 3.0, 9.0, 9.0, 1.0]),
    ] {
        let mut sampler = Sampler::new(Filter::Linear, addressing);
        sampler.border = [9.0; 4];
        // With an offset, even of zero, the runtime does the work.
        for expression in ["T.SampleLevel(S, p.xy, 0)", "T.SampleLevel(S, p.xy, 0, 0)"] {
            let texture = Resource::new(&[1f32, 2.0, 4.0, 8.0]).texture(4, 1, 1);
            let found = sample("Texture2D<float>", expression, texture, sampler, &points);
            assert_eq!(found, wanted, "{addressing:?}, {expression}");
        }
    }
}

#[test]
fn levels_are_chosen_and_blended() {
    let texels: Vec<f32> = [(16, 0.0), (4, 10.0), (1, 30.0)]
        .into_iter()
        .flat_map(|(count, value)| vec![value; count])
        .collect();
    let run = |expression, sampler, points: &[_]| {
        sample(
            "Texture2D<float>",
            expression,
            Resource::new(&texels).texture(4, 4, 1).levels(3),
            sampler,
            points,
        )
    };
    let levels = [-1.0, 0.25, 1.75, 9.0].map(|level| [0.5, 0.5, level, 0.0]);
    let (linear, point) = (Sampler::default(), Sampler::new(Filter::Point, Addressing::Clamp));
    assert_eq!(run("T.SampleLevel(S, p.xy, p.z)", linear, &levels), [0.0, 2.5, 25.0, 30.0]);
    assert_eq!(run("T.SampleLevel(S, p.xy, p.z)", point, &levels), [0.0, 0.0, 30.0, 30.0]);
    // The quad's coordinates are two texels apart, which is level 1.
    let quad = [[0.0; 4], [0.5, 0.0, 0.0, 0.0], [0.0, 0.25, 0.0, 0.0], [0.5, 0.25, 0.0, 0.0]];
    assert_eq!(
        run("T.SampleBias(S, p.xy, 0.5) + T.CalculateLevelOfDetail(S, p.xy)", linear, &quad),
        [21.0; 4]
    );
}

#[test]
fn a_gather_with_four_offsets_takes_a_corner_from_each() {
    let texels: Vec<_> = (0..9).map(|it| it as f32).collect();
    let gather = "dot(T.GatherRed(S, p.xy, int2(0, 0), int2(1, 0), int2(0, 1), int2(1, 1)), float4(1000, 100, 10, 1))";
    let texture = Resource::new(&texels).texture(3, 3, 1);
    assert_eq!(
        sample("Texture2D<float>", gather, texture, Sampler::default(), &[[0.3; 4]]),
        [3544.0]
    );
}

#[test]
fn a_cube_is_filtered_across_its_edges() {
    let faces: Vec<f32> = (0..6).flat_map(|face| [face as f32; 4]).collect();
    let directions =
        [[1.0, 0.0, 0.0, 0.0], [0.0, -2.0, 0.1, 0.0], [0.0, 0.0, -1.0, 0.0], [1.0, 0.0, 1.0, 0.0]];
    let texture = Resource::new(&faces).texture(2, 2, 6);
    let found = sample(
        "TextureCube<float>",
        "T.SampleLevel(S, p.xyz, 0)",
        texture,
        Sampler::default(),
        &directions,
    );
    assert_eq!(found, [0.0, 3.0, 5.0, 2.0]);
}

#[test]
fn depth_is_filtered_but_layers_are_not() {
    let texture = || Resource::new(&[2f32, 6.0]).texture(1, 1, 2);
    let points = [0.375, 0.75, 7.0].map(|z| [0.5, 0.5, z, 0.0]);
    let run = |declaration| {
        sample(declaration, "T.SampleLevel(S, p.xyz, 0)", texture(), Sampler::default(), &points)
    };
    assert_eq!(run("Texture3D<float>"), [3.0, 6.0, 6.0]);
    assert_eq!(run("Texture2DArray<float>"), [2.0, 6.0, 6.0]);
}

#[test]
fn a_multisampled_texture_gives_each_sample() {
    let texture = Resource::new(&[1f32, 2.0, 3.0, 4.0]).texture(2, 1, 1).samples(2);
    let points = [[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 1.0, 0.0], [0.0, 0.0, 2.0, 0.0]];
    let found = sample(
        "Texture2DMS<float>",
        "T.Load(int2(p.xy), int(p.z)) + T.GetSamplePosition(int(p.z)).x",
        texture,
        Sampler::default(),
        &points,
    );
    assert_eq!(found, [3.25, 3.75, 0.0]);
}
