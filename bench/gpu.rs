//! Runs the shaders in `bench/shaders` on a Vulkan device, as hlslc and as DXC compile them.
//!
//!     cargo bench --bench gpu -- FOLDER [DXC]
//!
//! Given DXC, it first writes DXC's modules to the folder. A machine with a GPU needs only those.

#[allow(dead_code, unused_imports)]
#[path = "../tests/execution/harness/mod.rs"]
mod harness;

use std::error::Error;
use std::fs;
use std::process::Command;

use harness::timing::Work;
use harness::{Data, Sampler, Shader, Texture};
use hlslc::{DiskFiles, Options, Source};

const SIZE: [u32; 2] = [1024, 512];
const RUNS: u32 = 50;
const LIGHTS: u32 = 192;
const OPTIONS: &str =
    "-spirv -fspv-target-env=vulkan1.3 -fvk-t-shift 16 0 -fvk-b-shift 32 0 -fvk-s-shift 48 0";

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = arguments.next().ok_or("usage: gpu FOLDER [DXC]")?;
    let dxc = arguments.next();
    let mut names = Vec::new();
    for entry in fs::read_dir("bench/shaders")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".hlsl").map(String::from));
    }
    names.sort();
    names.retain(|name| name != "screen.vs");

    println!("{}", harness::timing::device_name());
    let vertex = &ours("screen.vs")?;
    let (scene, mut ratios) = (scene(), Vec::new());
    println!("{:16}{:>12}{:>12}{:>8}  values that differ", "", "hlslc", "DXC", "ratio");
    for name in &names {
        let modules = [ours(name)?, theirs(name, &folder, dxc.as_deref())?];
        let run = |module: &Vec<u32>| {
            let work = match name.ends_with(".cs") {
                true => Work::Dispatch { module, groups: [SIZE[0] / 8, SIZE[1] / 8, 1] },
                false => Work::Draw { vertex, pixel: module, size: SIZE },
            };
            let (time, mut contents) = scene.time(&work, RUNS)?;
            Outcome::Ok((time.as_secs_f64() * 1e3, contents.pop().unwrap_or_default()))
        };
        // Each also runs after the other, since a GPU's clock rises as it works.
        let [(a, our_values), (b, their_values)] = [run(&modules[0])?, run(&modules[1])?];
        let (dxc, hlslc) = (b.min(run(&modules[1])?.0), a.min(run(&modules[0])?.0));
        ratios.push(hlslc / dxc);
        let share = differing(&our_values, &their_values) * 100.0;
        println!("{name:16}{hlslc:9.3} ms{dxc:9.3} ms{:8.3}  {share:.4}%", hlslc / dxc);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("{:40}{mean:8.3}", "geometric mean");
    Ok(())
}

fn profile(name: &str) -> String {
    format!("{}_6_6", name.rsplit('.').next().unwrap_or_default())
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks_exact(4).map(u32::from_bytes).collect()
}

fn ours(name: &str) -> Outcome<Vec<u32>> {
    let path = format!("bench/shaders/{name}.hlsl");
    let options = Options::new(&profile(name))?.arguments(OPTIONS.split(' '))?;
    let output = hlslc::compile(&Source::new(&path, fs::read(&path)?), &options, &DiskFiles);
    match output.succeeded() {
        true => Ok(words(output.object())),
        false => {
            Err(output.diagnostics().iter().map(ToString::to_string).collect::<String>().into())
        }
    }
}

fn theirs(name: &str, folder: &str, dxc: Option<&str>) -> Outcome<Vec<u32>> {
    let module = format!("{folder}/{name}.spv");
    if let Some(dxc) = dxc {
        fs::create_dir_all(folder)?;
        let files = [&format!("bench/shaders/{name}.hlsl"), "-Fo", &module, "-T", &profile(name)];
        Command::new(dxc).args(OPTIONS.split(' ')).args(files).status()?;
    }
    Ok(words(&fs::read(&module).map_err(|error| format!("cannot read '{module}': {error}"))?))
}

/// The resources of `engine/frame.hlsli`, with the results last.
fn scene() -> Shader {
    let [width, height] = SIZE.map(|size| size as f32);
    let camera_and_time = [0.0, 2.0, -1.0, 0.5, width, height, 40.0, 1.0, 0.7].map(f32::to_bits);
    let frame: Vec<u32> = camera_and_time.into_iter().chain([LIGHTS, 64, 0]).collect();
    let scatter =
        |index: u32| (index.wrapping_pow(3).wrapping_mul(0x9e37_79b9) >> 8) as f32 / 2f32.powi(24);
    let lights: Vec<_> = (0..LIGHTS * 8).map(scatter).collect();
    let texel = |index: u32| {
        let (x, y) = ((index % 256) as f32, (index / 256) as f32);
        [3.0, 5.0, 7.0, 19.0].map(|period: f32| 0.5 + 0.4 * (x / period).sin() * (y / period).cos())
    };
    Shader::new("")
        .buffer("b0", &frame)
        .buffer("t1", &lights)
        .texture("t2", Texture::d2(256, 256), &(0..256 * 256).map(texel).collect::<Vec<_>>())
        .sampler("s3", Sampler::Linear)
        .buffer("u4", &vec![0u32; (SIZE[0] * SIZE[1] * 4) as usize])
}

/// The share of floats that are more than a thousandth apart. Compilers may round differently, and
/// at an edge that can change a branch.
fn differing(ours: &[u8], theirs: &[u8]) -> f64 {
    let floats = |bytes| words(bytes).into_iter().map(f32::from_bits);
    assert!(floats(theirs).any(f32::is_normal), "the shader computes nothing");
    let is_near = |(a, b): &(f32, f32)| (a - b).abs() <= 1e-3 * b.abs().max(1.0);
    floats(ours).zip(floats(theirs)).filter(|pair| !is_near(pair)).count() as f64 * 4.0
        / ours.len() as f64
}
