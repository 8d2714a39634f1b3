//! Reflection, and the host structs that are made from it.

use std::fs;
use std::process::Command;

use hlslc::reflection::{Language, Reflection, ResourceClass, Scalar, Type};
use hlslc::{MemoryFiles, Options, Source, Target};

fn reflect(source: &str, options: Options) -> Reflection {
    let source = Source::new("test.hlsl", source);
    let output = hlslc::compile(&source, &options.reflect(true), &MemoryFiles::new());
    output.reflection().unwrap_or_else(|| panic!("{:?}", output.diagnostics())).clone()
}

fn options(profile: &str, target: Target) -> Options {
    Options::new(profile).unwrap().target(target)
}

const PIXEL: &str = "
    Texture2D<float3> unused : register(t7, space2);
    Texture2D albedo[4];
    Texture2D everything[] : register(t0, space1);
    SamplerState point_sampler;
    AppendStructuredBuffer<float3> hits;
    float4 main(float4 at : SV_Position, float2 uv : TEXCOORD3, nointerpolation uint id : ID)
        : SV_Target1 {
        hits.Append(at.xyz);
        return albedo[2].Sample(point_sampler, uv) + everything[id][at.xy];
    }";

fn bindings(reflection: &Reflection) -> Vec<String> {
    let resources = reflection.resources.iter();
    resources
        .map(|it| {
            let place = it.binding.map(|binding| (binding.slot, binding.space));
            format!("{} {} {place:?} {:?} {}", it.kind, it.name, it.count, it.used)
        })
        .collect()
}

#[test]
fn direct3d_has_registers_and_packed_signatures() {
    let reflection = reflect(PIXEL, options("ps_6_0", Target::Dxil));
    let expected = [
        "Texture2D unused Some((7, 2)) Some(1) false",
        "Texture2D albedo Some((0, 0)) Some(4) true",
        "Texture2D everything Some((0, 1)) None true",
        "SamplerState point_sampler Some((0, 0)) Some(1) true",
        "AppendStructuredBuffer hits Some((0, 0)) Some(1) true",
    ];
    assert_eq!(bindings(&reflection), expected);
    assert_eq!(reflection.resources[4].stride, Some(12));
    let entry = &reflection.entry_points[0];
    let inputs = entry.inputs.iter().map(|it| (&*it.semantic, it.semantic_index, it.location));
    assert!(inputs.eq([("SV_Position", 0, Some(0)), ("TEXCOORD", 3, Some(1)), ("ID", 0, Some(2))]));
    assert_eq!(entry.outputs[0].system_value.as_deref(), Some("SV_Target"));
}

#[test]
fn vulkan_has_sets_counters_and_locations() {
    let reflection = reflect(PIXEL, options("ps_6_0", Target::Spirv));
    let expected = [
        "Texture2D unused Some((7, 2)) Some(1) false",
        "Texture2D albedo Some((0, 0)) Some(4) true",
        "Texture2D everything Some((0, 1)) None true",
        "SamplerState point_sampler Some((1, 0)) Some(1) true",
        "AppendStructuredBuffer hits Some((2, 0)) Some(1) true",
    ];
    assert_eq!(bindings(&reflection), expected);
    let hits = &reflection.resources[4];
    assert_eq!((hits.stride, hits.counter_binding.unwrap().slot), (Some(16), 3));
    let locations = reflection.entry_points[0].inputs.iter().map(|input| input.location);
    assert!(locations.eq([None, Some(0), Some(1)]));
}

const COMPUTE: &str = "
    struct Push { uint first : 4; uint second : 9; row_major float2x3 turn; float weights[3]; };
    [[vk::push_constant]] Push push;
    [[vk::constant_id(5)]] const float gain = 0.1;
    RWBuffer<float> result;
    [numthreads(8, 4, 2)] void main() { result[push.second] = gain * push.weights[1]; }";

#[test]
fn push_and_specialisation_constants_are_described() {
    let reflection = reflect(COMPUTE, options("cs_6_0", Target::Spirv));
    assert_eq!(reflection.entry_points[0].thread_group_size, Some([8, 4, 2]));
    let gain = &reflection.specialization_constants[0];
    assert_eq!((gain.id, gain.scalar, &*gain.default), (5, Scalar::Float32, "0.1"));
    assert_eq!(reflection.resources[0].class, ResourceClass::PushConstant);
    let [_, second, turn, weights] = &reflection.structs[0].members[..] else { panic!() };
    assert_eq!((second.offset, second.bits.map(|it| (it.offset, it.width))), (0, Some((4, 9))));
    assert!(matches!(turn.ty, Type::Matrix { rows: 2, row_major: true, stride: 16, .. }));
    assert!(matches!(weights.ty, Type::Array { length: 3, stride: 4, .. }));
    assert_eq!((turn.offset, weights.offset, weights.size), (16, 48, 12));
}

#[test]
fn every_released_version_of_the_json_opens() {
    let stored = include_str!("stored/reflection-1.json");
    let current = reflect(COMPUTE, options("cs_6_0", Target::Spirv));
    assert_eq!(Reflection::from_json(stored).unwrap(), current);
    assert_eq!(Reflection::from_json(&current.to_json()).unwrap(), current);
    let error = Reflection::from_json(r#"{"version": 99}"#).unwrap_err();
    assert_eq!(error.to_string(), "reflection of version 99 needs a newer hlslc");
    assert!(Reflection::from_json(&stored.replace(r#""index": 0"#, r#""index": 1"#)).is_err());
}

/// Members in the tail of an array, a matrix and a struct; keywords; one struct under two rules.
const AWKWARD: &str = "
    struct Light { float3 color; float type[2]; };
    struct Wide { double far; float near; };
    struct Empty {};
    cbuffer Scene {
        float weights[3]; float2 mod;
        float3x3 turn; int xor;
        Light lights[2]; bool on;
        Wide wide; uint light; Empty nothing;
    };
    StructuredBuffer<Light> stored;
    float loose;
    float main() : SV_Target { return loose; }";

/// Builds and runs a program that includes the header, and gives what it prints.
fn run_host(language: Language, program: &str) -> String {
    let header = reflect(AWKWARD, options("ps_6_0", Target::Dxil)).to_header(language, "gpu");
    let (file, compiler, flags) = match language {
        Language::Rust => ("main.rs", "rustc", ["--edition=2024", "-Dwarnings"]),
        _ => ("main.cpp", "g++", ["-std=c++11", "-Werror"]),
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("header"), &header).unwrap();
    fs::write(folder.path().join(file), program).unwrap();
    let mut build = Command::new(compiler);
    let built = build.args(flags).args([file, "-o", "host"]).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{header}{}", String::from_utf8_lossy(&built.stderr));
    String::from_utf8(Command::new(folder.path().join("host")).output().unwrap().stdout).unwrap()
}

/// Where Direct3D puts `weights[2]`, `mod`, `turn`'s last column, `lights[1].type[1]` and `light`,
/// and then the size of one of `stored`.
const OFFSETS: &str = "32 36 80 176 204 20";

#[test]
fn cpp_structs_put_values_where_the_shader_reads_them() {
    let program = r#"
        #include <cstdio>
        #include "header"
        gpu::Scene s;
        int at(const void *field) { return int((const char *)field - (const char *)&s); }
        int main() {
            std::printf("%d %d %d %d %d %zu", at(&s.weights[2]), at(&s.mod), at(&s.turn[2]),
                        at(&s.lights[1].type[1]), at(&s.light), sizeof(gpu::stored_element));
        }"#;
    assert_eq!(run_host(Language::Cpp, program), OFFSETS);
}

#[test]
fn rust_structs_put_values_where_the_shader_reads_them() {
    let program = r#"
        include!("header");
        fn at<T>(scene: &Scene, field: &T) -> usize {
            (&raw const *field).addr() - (&raw const *scene).addr()
        }
        fn main() {
            let s = &Scene::default();
            print!("{} {} {} {} {} {}", at(s, &s.weights[2]), at(s, &s.mod_), at(s, &s.turn[2]),
                   at(s, &s.lights[1].type_[1]), at(s, &s.light), size_of::<stored_element>());
        }"#;
    assert_eq!(run_host(Language::Rust, program), OFFSETS);
}
