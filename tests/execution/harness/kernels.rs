//! The compute kernels in `bench/kernels`, on the resources that their header describes.

// The tests need less of it than the benchmark.
#![allow(dead_code)]

use std::fs;

use super::{Sampler, Shader, Texture};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/bench/kernels");
const PICTURE_SIZE: u32 = 1024;
const WORDS: u32 = 4 * PICTURE_SIZE * PICTURE_SIZE;

pub struct Kernel {
    pub name: String,
    pub source: String,
    pub groups: [u32; 3],
}

pub fn all() -> Vec<Kernel> {
    let read = |name: &str| fs::read_to_string(format!("{FOLDER}/{name}")).expect("it is there");
    let files = fs::read_dir(FOLDER).expect("it is there").flatten().map(|entry| entry.file_name());
    let mut names: Vec<_> =
        files.filter_map(|file| Some(file.to_str()?.strip_suffix(".hlsl")?.to_owned())).collect();
    names.sort();
    let kernel = |name: String| {
        let source = read(&format!("{name}.hlsl"))
            .replace("#include \"common.hlsli\"", &read("common.hlsli"));
        let mut counts = source.split_whitespace().skip(2).map_while(|word| word.parse().ok());
        Kernel { name, groups: [(); 3].map(|()| counts.next().unwrap_or(1)), source }
    };
    names.into_iter().map(kernel).collect()
}

/// A shader with no source yet, whose last resource is the output.
pub fn resources() -> Shader {
    let scatter =
        |index: u32| (index.wrapping_pow(3).wrapping_mul(0x9e37_79b9) >> 8) as f32 / 2f32.powi(24);
    let numbers: Vec<_> = (0..WORDS).map(scatter).collect();
    let mut shader = Shader::new("")
        .buffer::<f32>("t0", &[])
        .texture::<[f32; 4]>("t1", Texture::d2(PICTURE_SIZE, PICTURE_SIZE), &[])
        .sampler("s0", Sampler::Linear)
        .buffer::<u32>("u0", &[]);
    // Encoding so many values one by one takes seconds.
    let bytes: &[u8] = bytemuck::cast_slice(&numbers);
    for (at, bytes) in [(0, bytes.into()), (1, bytes.into()), (3, vec![0; bytes.len()])] {
        shader.resources[at].bytes = bytes;
    }
    shader
}

impl Shader {
    pub fn set_source(&mut self, source: &str) {
        self.source = source.into();
    }

    /// As the Vulkan device gets it.
    pub fn spirv(&self) -> Vec<u32> {
        super::compile::to_spirv(self, super::Target::Spirv, "cs", "main")
    }
}
