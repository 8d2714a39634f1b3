//! What a dispatch accepts, and what it says of the rest.

use std::time::Duration;

use hlslc::cpu::{Channel, Format, Resource, Sampler, Settings};

use super::{compile, errors, failure, results, try_compile};

const SOURCE: &str = "RWStructuredBuffer<float2> Out;
    Texture2D<float> Picture;
    cbuffer Constants { float Scale; float Unused; float Bias; };
    StructuredBuffer<float> NeverRead;
    [numthreads(1, 1, 1)] void main() { Out[0] = Picture[uint2(1, 0)] * Scale + Bias; }";

#[test]
fn members_override_a_whole_constant_buffer() {
    let resources = vec![
        (
            "Picture",
            Resource::new(&[0u8, 51]).texture(2, 1, 1).format(Format::new(Channel::Unorm8, 1)),
        ),
        ("Bias", Resource::new(&[7f32])),
        ("Constants", Resource::new(&[10f32, 0.0, 0.0])),
    ];
    assert_eq!(results::<f32>(&compile(SOURCE), 2, resources), [9.0, 9.0]);
}

#[test]
fn what_is_missing_is_named() {
    let kernel = compile(SOURCE);
    assert_eq!(
        failure(kernel.dispatch([1; 3]).bind("Scale", Resource::new(&[1f32]))),
        [
            "1: nothing is bound to 'Out'",
            "2: nothing is bound to 'Picture'",
            "3: nothing is bound to 'Bias'"
        ]
    );
}

#[test]
fn what_does_not_fit_is_named() {
    let (kernel, mut odd) = (compile(SOURCE), [0f32; 3]);
    let floats = || Resource::new(&[0f32; 2]);
    for (name, resource, message) in [
        ("Out", Resource::new_mut(&mut odd), "1: 'Out' has elements of 8 bytes, but is given 12"),
        (
            "Out",
            floats(),
            "1: 'Out' is a RWStructuredBuffer, but is given memory that is read-only",
        ),
        (
            "Out",
            Resource::sampler(Sampler::default()),
            "1: 'Out' is a RWStructuredBuffer, and takes memory",
        ),
        (
            "Picture",
            floats(),
            "2: 'Picture' is a Texture2D, but is given memory with no width and height",
        ),
        (
            "Picture",
            floats().texture(2, 2, 1),
            "2: 'Picture' takes 16 bytes at this size and format, but is given 8",
        ),
        (
            "Picture",
            floats().texture(2, 1, 1).levels(40),
            "2: 'Picture' is a Texture2D, and cannot have so many levels at this size",
        ),
        ("Picture[1]", floats().texture(2, 1, 1), "2: 'Picture' has no element 1: it has 1"),
        ("Constants", floats(), "3: 'Constants' takes 12 bytes, but is given 8"),
        ("Scale", floats(), "3: 'Scale' takes 4 bytes, but is given 8"),
        ("Scales", floats(), "0: the shader has no resource or constant 'Scales'"),
    ] {
        assert_eq!(failure(kernel.dispatch([1; 3]).bind(name, resource)), [message]);
    }
}

#[test]
fn a_writable_texture_converts_to_its_format() {
    let kernel = compile(
        "RWTexture2D<float4> Picture; RWStructuredBuffer<float4> Out;
         [numthreads(1, 1, 1)] void main() { Out[0] = Picture[uint2(0, 0)]; Picture[uint2(1, 0)] = float4(0.5, 2, -1, 0.5); }",
    );
    for (channel, written) in [
        (Channel::Unorm8, [128, 255, 0, 128]),
        (Channel::Srgb8, [188, 255, 0, 128]),
        (Channel::Snorm8, [64, 127, 129, 64]),
    ] {
        let mut texels = [[0u8; 4]; 2];
        let picture =
            Resource::new_mut(&mut texels).texture(2, 1, 1).format(Format::new(channel, 4));
        assert_eq!(results::<f32>(&kernel, 4, vec![("Picture", picture)]), [0.0; 4]);
        assert_eq!(texels[1], written);
    }
    let mut halves = [0x3c00u16, 0];
    let picture =
        Resource::new_mut(&mut halves).texture(2, 1, 1).format(Format::new(Channel::Float16, 1));
    assert_eq!(results::<f32>(&kernel, 4, vec![("Picture", picture)]), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(halves[1], 0x3800);
}

#[test]
fn an_endless_loop_runs_out_of_time() {
    let kernel = compile(
        "uint Never; RWBuffer<uint> Out; [numthreads(1, 1, 1)] void main() { while (Never == 0) Out[0]++; }",
    );
    let dispatch = kernel
        .dispatch([9, 1, 1])
        .bind("Never", Resource::new(&[0]))
        .bind("Out", Resource::new_mut::<u32>(&mut []));
    assert_eq!(
        failure(dispatch.timeout(Duration::from_millis(20))),
        ["0: the dispatch did not end within 20ms"]
    );
}

#[test]
fn the_wave_size_is_one_that_the_shader_allows() {
    let source = "RWBuffer<uint> Out; [WaveSize(16, 64, 32)] [numthreads(1, 1, 1)] void main() { Out[0] = WaveGetLaneCount(); }";
    assert_eq!(results::<u32>(&compile(source), 1, vec![]), [32]);
    let refusal = try_compile(source, "", Settings::new().wave_size(8)).unwrap_err();
    assert_eq!(errors(&refusal), ["1: 'WaveSize' does not allow waves of 8 lanes"]);
}
