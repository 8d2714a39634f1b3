//! Runs a shader as GLSL, by way of glslang, and as WGSL, by way of wgpu.

use std::process::Command;

use ash::vk;
use hlslc::Output;

use super::data::decode;
use super::run::{self, Contents, Scene};
use super::{Resource, Sampler, Shader, Target, View, compile, is_wanted, webgpu};

/// OpenGL counts texture units apart from other bindings, and Vulkan does not.
const FIRST_UNIT: u32 = 128;

/// A graphics stage's entry point, profile and flag.
pub type Stage = (&'static str, &'static str, vk::ShaderStageFlags);

impl Shader {
    /// The languages to try.
    pub fn translations(&self) -> Vec<Target> {
        let is_plain = |it: &Resource| !matches!(it.view, View::Scene | View::Addresses);
        let may = self.targets.contains(&Target::Spirv) && self.resources.iter().all(is_plain);
        [Target::Glsl, Target::Wgsl].into_iter().filter(|it| may && is_wanted(it)).collect()
    }

    /// `None` if the compiler says that the language lacks something, and the test allows that.
    #[track_caller]
    fn translate(&self, target: Target, profile: &str, entry: &str) -> Option<Output> {
        let output = compile::attempt(self, target, profile, entry);
        let lacks = |it: &hlslc::Diagnostic| it.message().contains("is not supported");
        if !self.must_translate && output.diagnostics().iter().any(lacks) {
            println!("not run as {target:?}: {}", output.diagnostics()[0]);
            return None;
        }
        compile::assert_succeeded(&output, target);
        Some(output)
    }

    #[track_caller]
    pub fn dispatch_as(&self, target: Target, groups: u32) -> Option<Contents> {
        let output = self.translate(target, "cs", "main")?;
        Some(match target {
            Target::Wgsl => webgpu::dispatch(&output, &self.resources, groups),
            _ => run::dispatch(&glslang(&output, "cs"), &self.with_units(&[output]), groups),
        })
    }

    #[track_caller]
    pub(super) fn draw_as(
        &self,
        target: Target,
        stages: &[Stage],
        scene: &Scene,
    ) -> Option<(Vec<u8>, Contents)> {
        let outputs =
            stages.iter().map(|(entry, profile, _)| self.translate(target, profile, entry));
        let outputs = outputs.collect::<Option<Vec<_>>>()?;
        if target == Target::Wgsl {
            return Some(webgpu::draw(&outputs, &self.resources, scene));
        }
        let compiled =
            stages.iter().zip(&outputs).map(|(stage, it)| (stage.2, glslang(it, stage.1)));
        Some(run::draw(&compiled.collect::<Vec<_>>(), &self.with_units(&outputs), scene))
    }

    /// The resources, and after them the textures again at the units that reflection gives.
    fn with_units(&self, outputs: &[Output]) -> Vec<Resource> {
        let mut resources = self.resources.clone();
        for reflection in outputs.iter().flat_map(Output::reflection) {
            let named = |name: &str| {
                let declared = self.binding_of(name);
                self.resources.iter().filter(move |it| it.binding == declared)
            };
            for combined in &reflection.combined_samplers {
                let binding = FIRST_UNIT + combined.binding.slot;
                let samplers = combined.sampler.iter().flat_map(|name| named(name));
                let sampler = match samplers.map(|it| it.view).nth(combined.sampler_index as usize)
                {
                    Some(View::Sampler(sampler)) => sampler,
                    _ => Sampler::Point,
                };
                let at_unit = |texture: &Resource| match texture.view {
                    View::Texture(..) => {
                        let ty = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
                        Resource { binding, ty, sampler: Some(sampler), ..texture.clone() }
                    }
                    _ => Resource { binding, ..texture.clone() },
                };
                if resources.iter().all(|it| it.binding != binding) {
                    resources.extend(named(&combined.texture).map(at_unit));
                }
            }
        }
        resources
    }

    /// Of the register that follows a resource's name in the source.
    fn binding_of(&self, name: &str) -> u32 {
        let declares = |(at, _): (usize, _)| {
            let rest = self.source[at + name.len() + 1..]
                .trim_start_matches(|it| "[0123456789] ".contains(it));
            Some(super::parse_register(rest.strip_prefix(": register(")?.split(')').next()?).1)
        };
        self.source
            .match_indices(&format!(" {name}"))
            .find_map(declares)
            .expect("it has a register")
    }
}

#[track_caller]
fn glslang(output: &Output, profile: &str) -> Vec<u32> {
    let stages = [
        ("vs", "vert"),
        ("hs", "tesc"),
        ("ds", "tese"),
        ("gs", "geom"),
        ("ps", "frag"),
        ("cs", "comp"),
    ];
    let name =
        format!("shader.{}", stages.iter().find(|it| it.0 == profile).expect("GLSL has it").1);
    let folder = tempfile::tempdir().unwrap();
    // Vulkan has other names for two of OpenGL's built-in variables.
    let text = String::from_utf8_lossy(output.object());
    let text =
        text.replace("gl_VertexID", "gl_VertexIndex").replace("gl_InstanceID", "gl_InstanceIndex");
    let at_unit = |line: &str| match line.contains(") uniform ") && line.contains("sampler") {
        true => line.replace("binding = ", &format!("binding = {FIRST_UNIT} + ")) + "\n",
        false => format!("{line}\n"),
    };
    let text: String = text.lines().map(at_unit).collect();
    std::fs::write(folder.path().join(&name), &text).unwrap();
    let mut command = Command::new("glslangValidator");
    command.args(["-V", "--target-env", "vulkan1.3"]);
    command.args(["-o", "module", &name]).current_dir(&folder);
    let ran = command.output().expect("glslangValidator is on PATH");
    let report = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(ran.status.success(), "glslang refuses the GLSL:\n{report}\n{text}");
    decode(&std::fs::read(folder.path().join("module")).unwrap()).collect()
}
