//! Runs a compute shader with `hlslc::cpu`, on the resources that a Vulkan device would get.

use hlslc::cpu::{
    self, Addressing, Channel, Comparison, Filter, Geometry, Instance, Kernel, Model, Scene,
    Settings,
};
use hlslc::{MemoryFiles, Options, Source};

use super::data::Format;
use super::run::Contents;
use super::{Resource, Sampler, Shader, View, first_binding};

impl Shader {
    #[track_caller]
    pub fn compile_for_cpu(&self, settings: Settings) -> Kernel {
        let options = Options::new(&format!("cs_6_{}", self.model))
            .and_then(|options| options.arguments(&self.flags));
        let source = Source::new("test.hlsl", &self.source);
        Kernel::compile(
            &source,
            &options.expect("the options are valid"),
            &MemoryFiles::new(),
            settings,
        )
        .expect("on the CPU, the shader compiles")
    }

    /// Each resource's first contents, for [`Shader::bind_on_cpu`].
    pub fn contents(&self) -> Contents {
        self.resources.iter().map(|resource| resource.bytes.clone()).collect()
    }

    #[track_caller]
    pub fn run_on_cpu(&self, settings: Settings, groups: u32) -> Contents {
        let (kernel, mut contents) = (self.compile_for_cpu(settings), self.contents());
        self.bind_on_cpu(kernel.dispatch([groups, 1, 1]), &mut contents)
            .run()
            .expect("on the CPU, the shader runs");
        contents
    }

    pub fn bind_on_cpu<'a>(
        &self,
        mut dispatch: cpu::Dispatch<'a>,
        contents: &'a mut Contents,
    ) -> cpu::Dispatch<'a> {
        let counters_start = first_binding('c');
        let (mut counters, others): (Vec<_>, Vec<_>) = self
            .resources
            .iter()
            .zip(contents)
            .partition(|(resource, _)| resource.binding >= counters_start);
        let mut earlier = Vec::new();
        for (&Resource { binding, view, .. }, bytes) in others {
            let mut resource = resource(view, bytes);
            if let Some(at) =
                counters.iter().position(|(it, _)| it.binding == counters_start + binding)
            {
                resource = resource.counter(bytemuck::from_bytes_mut(counters.remove(at).1));
            }
            let class =
                "utbs".chars().rfind(|&class| first_binding(class) <= binding).unwrap_or('u');
            let element = earlier.iter().filter(|&&other| other == binding).count() as u32;
            earlier.push(binding);
            dispatch = dispatch.bind(
                format!("register({class}{})", binding - first_binding(class) + element),
                resource,
            );
        }
        dispatch
    }
}

fn resource(view: View, bytes: &mut [u8]) -> cpu::Resource<'_> {
    static SCENE: std::sync::LazyLock<Scene> = std::sync::LazyLock::new(scene);
    match view {
        View::Buffer | View::Addresses => cpu::Resource::new_mut(bytes),
        View::TypedBuffer(texel) => cpu::Resource::new_mut(bytes).format(format(texel)),
        View::Texture(texel, shape) => {
            let [width, height, depth] = shape.size;
            let texture =
                cpu::Resource::new_mut(bytes).texture(width, height, depth * shape.layers);
            texture.levels(shape.levels).format(format(texel))
        }
        View::Sampler(kind) => {
            let filter = if kind == Sampler::Linear { Filter::Linear } else { Filter::Point };
            let mut sampler = cpu::Sampler::new(filter, Addressing::Clamp);
            sampler.comparison = Comparison::Less;
            cpu::Resource::sampler(sampler)
        }
        View::Scene => cpu::Resource::scene(&SCENE),
    }
}

/// From a name such as `R32G32_SFLOAT`.
fn format(Format { format, size }: Format) -> cpu::Format {
    let name = format!("{format:?}");
    let (channel, bytes) = match (&name[1..3], name.rsplit('_').next()) {
        ("16", Some("UINT")) => (Channel::Uint16, 2),
        ("16", Some("SINT")) => (Channel::Sint16, 2),
        ("16", _) => (Channel::Float16, 2),
        ("32", Some("UINT")) => (Channel::Uint32, 4),
        ("32", Some("SINT")) => (Channel::Sint32, 4),
        ("32", _) => (Channel::Float32, 4),
        (_, Some("UINT")) => (Channel::Uint64, 8),
        (_, Some("SINT")) => (Channel::Sint64, 8),
        _ => (Channel::Float64, 8),
    };
    cpu::Format::new(channel, size / bytes)
}

/// As [`super::rays::build_scene`] describes it.
fn scene() -> Scene {
    let triangle = |z: f32| [[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]];
    let geometries = [
        Geometry::triangles(&[triangle(1.0), triangle(2.0)]),
        Geometry::boxes(&[[[0.0; 3], [1.0; 3]]]),
    ];
    let [mut mesh, mut cube] =
        geometries.map(|geometry| Instance::new(&Model::new(&[geometry.opaque(false)])));
    (mesh.id, cube.id, cube.contribution) = (10, 20, 1);
    (cube.transform[0][3], cube.transform[2][3]) = (10.0, 3.0);
    Scene::new(&[mesh, cube])
}
