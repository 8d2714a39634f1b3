//! Compiles a shader for both targets, validates it, runs it on a Vulkan device and compares values.
//! A compute shader that DXIL can have also runs on the CPU, and any that GLSL or WGSL can have runs
//! in that language.
//!
//! ```text
//! Shader::new("StructuredBuffer<int> a : register(t0); RWStructuredBuffer<int> b : register(u0);
//!              [numthreads(1, 1, 1)] void main() { b[0] = a[0] + a[1]; }")
//!     .buffer("t0", &[2, 3])
//!     .expect("u0", &[5])
//!     .dispatch(1);
//! ```
//!
//! Every resource needs a register in space 0. Giving one register several times fills an array.

mod compile;
mod cpu;
mod data;
mod device;
pub mod kernels;
mod rays;
mod run;
pub mod timing;
mod translated;
mod webgpu;

use std::fmt::Debug;

use ash::vk::{self, ShaderStageFlags as Stage};
pub use data::Data;
use data::{Expectation, Format};
pub use hlslc::Target;

/// Runs `body` once, with `input` as the buffer `In`, and checks what it leaves in the buffer `Out`.
///
/// The inputs come from memory, so the compiler cannot fold what is being tested.
#[track_caller]
pub fn check<I: Data, O: Data>(body: &str, input: &[I], expected: &[O]) {
    Shader::with_body("", body, input, expected).dispatch(1);
}

/// The name of each graphics stage's entry point, and its profile.
const GRAPHICS_STAGES: [translated::Stage; 7] = [
    ("vertex", "vs", Stage::VERTEX),
    ("hull", "hs", Stage::TESSELLATION_CONTROL),
    ("domain", "ds", Stage::TESSELLATION_EVALUATION),
    ("geometry", "gs", Stage::GEOMETRY),
    ("amplification", "as", Stage::TASK_EXT),
    ("mesh", "ms", Stage::MESH_EXT),
    ("pixel", "ps", Stage::FRAGMENT),
];

pub struct Shader {
    source: String,
    /// The sources of the libraries that it is linked with.
    libraries: Vec<String>,
    model: u32,
    targets: Vec<Target>,
    flags: Vec<String>,
    spirv_flags: Vec<String>,
    resources: Vec<Resource>,
    expectations: Vec<(u32, Expectation)>,
    /// Otherwise it is run as GLSL and WGSL only if they have what it uses.
    must_translate: bool,
}

/// One descriptor and what it starts with.
#[derive(Clone)]
struct Resource {
    binding: u32,
    ty: vk::DescriptorType,
    view: View,
    /// What a texture is combined with.
    sampler: Option<Sampler>,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
enum View {
    Buffer,
    TypedBuffer(Format),
    Texture(Format, Texture),
    Sampler(Sampler),
    Scene,
    Addresses,
}

/// The shape of a texture. Its texels go level by level, and within a level layer by layer.
#[derive(Clone, Copy)]
pub struct Texture {
    pub kind: vk::ImageViewType,
    pub size: [u32; 3],
    pub layers: u32,
    pub levels: u32,
}

impl Texture {
    pub fn d2(width: u32, height: u32) -> Self {
        Self { kind: vk::ImageViewType::TYPE_2D, size: [width, height, 1], layers: 1, levels: 1 }
    }
}

/// All of them clamp coordinates.
#[derive(Clone, Copy, PartialEq)]
pub enum Sampler {
    Point,
    Linear,
    /// Passes where the reference is less than the texel. Its texture is [`Shader::depth_texture`].
    Less,
}

/// The first Vulkan binding of each class of register. `c` stands for the counter of a `u`
/// register, so `u1`'s is declared with `[[vk::counter_binding(65)]]`.
fn first_binding(class: char) -> u32 {
    16 * "utbsc".find(class).expect("a register is u, t, b, s or c") as u32
}

fn parse_register(register: &str) -> (char, u32) {
    let class = register.chars().next().expect("a register has a letter");
    (class, first_binding(class) + register[1..].parse::<u32>().expect("a register has a number"))
}

/// The target that has no object.
#[derive(Clone, Copy, Debug)]
pub struct Cpu;

/// Unless `HLSLC_TEST_TARGET` names another.
pub fn is_wanted(target: &impl Debug) -> bool {
    let wanted = std::env::var("HLSLC_TEST_TARGET").ok();
    wanted.is_none_or(|name| name.eq_ignore_ascii_case(&format!("{target:?}")))
}

impl Shader {
    /// Shader model 6.6, on both targets.
    pub fn new(source: &str) -> Self {
        Self {
            source: source.into(),
            libraries: Vec::new(),
            model: 6,
            targets: vec![Target::Dxil, Target::Spirv],
            flags: Vec::new(),
            spirv_flags: Vec::new(),
            resources: Vec::new(),
            expectations: Vec::new(),
            must_translate: false,
        }
    }

    /// What [`check`] runs, with `declarations` before it. `In` is `t0` and `Out` is `u0`.
    pub fn with_body<I: Data, O: Data>(
        declarations: &str,
        body: &str,
        input: &[I],
        expected: &[O],
    ) -> Self {
        let source = format!(
            "StructuredBuffer<{}> In : register(t0); RWStructuredBuffer<{}> Out : register(u0);
             {declarations}
             [numthreads(1, 1, 1)] void main() {{ {body} }}",
            I::hlsl_name(),
            O::hlsl_name(),
        );
        Self::new(&source).buffer("t0", input).expect("u0", expected)
    }

    /// Shader model 6.`minor`.
    pub fn model(self, minor: u32) -> Self {
        Self { model: minor, ..self }
    }

    /// Compiles the shader as a library, and links it with this one. Only DXIL can be linked.
    pub fn linked_with(mut self, library: &str) -> Self {
        self.libraries.push(library.into());
        self.only(Target::Dxil)
    }

    /// Fails the test unless it runs as GLSL and as WGSL.
    pub fn everywhere(self) -> Self {
        Self { must_translate: true, ..self }
    }

    pub fn only(self, target: Target) -> Self {
        Self { targets: vec![target], ..self }
    }

    /// Command-line options. Those that only SPIR-V knows are kept from DXIL.
    pub fn flags(mut self, flags: &str) -> Self {
        let mut is_for_spirv = false;
        for word in flags.split_whitespace() {
            if word.starts_with('-') {
                is_for_spirv = word.starts_with("-fvk") || word.starts_with("-fspv");
            }
            if is_for_spirv { &mut self.spirv_flags } else { &mut self.flags }.push(word.into());
        }
        self
    }

    /// A constant, structured or byte-address buffer, or a counter.
    pub fn buffer<T: Data>(self, register: &str, contents: &[T]) -> Self {
        self.resource(register, View::Buffer, contents)
    }

    pub fn typed_buffer<T: Data>(self, register: &str, texels: &[T]) -> Self {
        self.resource(register, View::TypedBuffer(T::format()), texels)
    }

    pub fn texture<T: Data>(self, register: &str, shape: Texture, texels: &[T]) -> Self {
        self.resource(register, View::Texture(T::format(), shape), texels)
    }

    pub fn depth_texture(self, register: &str, shape: Texture, texels: &[f32]) -> Self {
        let format = Format { format: vk::Format::D32_SFLOAT, size: 4 };
        self.resource(register, View::Texture(format, shape), texels)
    }

    pub fn sampler(self, register: &str, sampler: Sampler) -> Self {
        self.resource::<u32>(register, View::Sampler(sampler), &[])
    }

    /// The acceleration structure that [`rays::build_scene`] describes.
    pub fn scene(self, register: &str) -> Self {
        self.resource::<u32>(register, View::Scene, &[])
    }

    /// A structured buffer of the device addresses of the resources given so far.
    pub fn addresses(self, register: &str) -> Self {
        self.resource::<u32>(register, View::Addresses, &[])
    }

    fn resource<T: Data>(mut self, register: &str, view: View, contents: &[T]) -> Self {
        use vk::DescriptorType as Type;
        let (class, binding) = parse_register(register);
        let ty = match (view, class) {
            (View::Buffer, 'b') => Type::UNIFORM_BUFFER,
            (View::Buffer | View::Addresses, _) => Type::STORAGE_BUFFER,
            (View::TypedBuffer(_), 't') => Type::UNIFORM_TEXEL_BUFFER,
            (View::TypedBuffer(_), _) => Type::STORAGE_TEXEL_BUFFER,
            (View::Texture(..), 't') => Type::SAMPLED_IMAGE,
            (View::Texture(..), _) => Type::STORAGE_IMAGE,
            (View::Sampler(_), _) => Type::SAMPLER,
            (View::Scene, _) => Type::ACCELERATION_STRUCTURE_KHR,
        };
        let bytes = data::encode(contents);
        self.resources.push(Resource { binding, ty, view, sampler: None, bytes });
        self
    }

    /// What a resource must start with afterwards; floats need only be near. If the register has
    /// no resource yet, it gets a buffer of zeros.
    pub fn expect<T: Data>(mut self, register: &str, values: &[T]) -> Self {
        let (_, binding) = parse_register(register);
        self.expectations.push((binding, Expectation::new(register, values)));
        match self.resources.iter().any(|resource| resource.binding == binding) {
            true => self,
            false => self.buffer(register, &vec![0u32; size_of_val(values).div_ceil(4)]),
        }
    }

    /// Those that the test asks for, less any other than the one that `HLSLC_TEST_TARGET` names.
    pub fn targets(&self) -> Vec<Target> {
        self.targets.iter().copied().filter(is_wanted).collect()
    }

    /// Runs the compute shader `main` in a row of `groups` groups.
    #[track_caller]
    pub fn dispatch(self, groups: u32) {
        assert!(!self.expectations.is_empty(), "the test expects nothing");
        if self.targets.contains(&Target::Dxil) && self.libraries.is_empty() && is_wanted(&Cpu) {
            self.verify(Cpu, &self.run_on_cpu(hlslc::cpu::Settings::new(), groups));
        }
        let has_scene = self.resources.iter().any(|resource| matches!(resource.view, View::Scene));
        if has_scene && !device::supports(ash::khr::ray_query::NAME) {
            return;
        }
        for target in self.targets() {
            let module = compile::to_spirv(&self, target, "cs", "main");
            self.verify(target, &run::dispatch(&module, &self.resources, groups));
        }
        for target in self.translations() {
            self.dispatch_as(target, groups).inspect(|contents| self.verify(target, contents));
        }
    }

    /// The compute shader `main`, validated. DXIL comes with its disassembly.
    pub fn compile(&self, target: Target) -> hlslc::Output {
        let output = compile::compile(self, target, "cs", "main");
        if target == Target::Dxil {
            compile::validate_dxil(output.object());
        }
        output
    }

    /// Runs one group of a module from any compiler, and gives the bytes of each resource afterwards.
    pub fn run_spirv(&self, object: &[u8]) -> run::Contents {
        run::dispatch(&compile::validate_spirv(self, object), &self.resources, 1)
    }

    /// What puts each register at its binding.
    pub fn vulkan_flags() -> Vec<String> {
        let shifts = "tbs".chars().map(|c| format!(" -fvk-{c}-shift {} 0", first_binding(c)));
        let all = format!("-spirv -fspv-target-env=vulkan1.3{}", shifts.collect::<String>());
        all.split(' ').map(String::from).collect()
    }

    /// Runs a row of `rays` launches of the library's [`rays::RAY_STAGES`].
    #[track_caller]
    pub fn trace(self, rays: u32) {
        if !device::supports(ash::khr::ray_tracing_pipeline::NAME) {
            return;
        }
        for target in self.targets() {
            let modules = rays::RAY_STAGES.map(|(name, _)| {
                let module = compile::to_spirv(&self, target, "lib", &name.to_string_lossy());
                (module, if target == Target::Dxil { c"main" } else { name })
            });
            self.verify(target, &rays::trace(&modules, &self.resources, rays));
        }
    }

    /// Draws triangles into a target of zeros that is `width` pixels wide. Each vertex has `N`
    /// attributes, in the order of the shader's inputs.
    ///
    /// The pipeline is whichever of the functions in [`GRAPHICS_STAGES`] the source has.
    #[track_caller]
    pub fn draw<const N: usize>(self, vertices: &[[[f32; 4]; N]], width: u32, pixels: &[[f32; 4]]) {
        let scene = run::Scene {
            attributes: N as u32,
            count: vertices.len() as u32,
            vertices: &data::encode(vertices),
            size: [width, pixels.len() as u32 / width],
        };
        let is_present = |(entry, ..): &(&str, _, _)| self.source.contains(&format!(" {entry}("));
        let stages: Vec<_> = GRAPHICS_STAGES.into_iter().filter(is_present).collect();
        if stages.iter().any(|&(_, _, stage)| stage == Stage::MESH_EXT)
            && !device::supports(ash::ext::mesh_shader::NAME)
        {
            return;
        }
        for target in self.targets() {
            let compile = |&(entry, profile, stage)| {
                (stage, compile::to_spirv(&self, target, profile, entry))
            };
            let modules: Vec<_> = stages.iter().map(compile).collect();
            let (picture, contents) = run::draw(&modules, &self.resources, &scene);
            Expectation::new("the picture", pixels).verify(target, &picture);
            self.verify(target, &contents);
        }
        for target in self.translations() {
            if let Some((picture, contents)) = self.draw_as(target, &stages, &scene) {
                Expectation::new("the picture", pixels).verify(target, &picture);
                self.verify(target, &contents);
            }
        }
    }

    /// Draws with a row of `groups` groups of the amplification or mesh shader.
    #[track_caller]
    pub fn draw_mesh(self, groups: usize, width: u32, pixels: &[[f32; 4]]) {
        self.draw(&vec![[]; groups], width, pixels);
    }

    #[track_caller]
    fn verify(&self, target: impl Debug + Copy, contents: &[Vec<u8>]) {
        for (binding, expectation) in &self.expectations {
            let resources = self.resources.iter().zip(contents);
            let parts = resources.filter(|(resource, _)| resource.binding == *binding);
            expectation
                .verify(target, &parts.flat_map(|(_, bytes)| bytes).copied().collect::<Vec<_>>());
        }
    }
}
