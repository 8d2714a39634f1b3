//! The values that options take.

use std::str::FromStr;

use hlslc_frontend::options::{
    BindingShift, DebugLevel, DescriptorSlot, RegisterMapping, ShaderModel, Stage, VulkanVersion,
};
use hlslc_frontend::warnings::Setting;

use super::CommandLine;
use crate::Target;
use crate::options::NEWEST_MODEL;

pub(super) type Checked<T = ()> = Result<T, String>;

/// The targets that `--target` names with one word.
const LANGUAGES: [(&str, Target); 3] =
    [("glsl", Target::Glsl), ("metal", Target::Metal), ("wgsl", Target::Wgsl)];

pub(super) fn number<T: FromStr>(text: &str) -> Checked<T> {
    text.parse().map_err(|_| format!("expected a number that is not negative, found '{text}'"))
}

pub(super) fn choose<T: Copy>(text: &str, choices: &[(&str, T)]) -> Checked<T> {
    let found = choices.iter().find(|(name, _)| *name == text);
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        format!("expected one of {}, found '{text}'", names.join(", "))
    })
}

/// A binding and then a set.
pub(super) fn slot(values: &[&str]) -> Checked<DescriptorSlot> {
    Ok(DescriptorSlot { binding: number(values[0])?, set: number(values[1])? })
}

impl CommandLine {
    pub(super) fn define(&mut self, text: &str) {
        let (name, body) = text.split_once('=').unwrap_or((text, "1"));
        self.options.frontend.preprocessor.macros.push((name.into(), Some(body.into())));
    }

    /// What follows `-W`.
    pub(super) fn warning(&mut self, text: &str) {
        let warnings = &mut self.options.warnings;
        if matches!(text, "error" | "no-error") {
            warnings.as_errors = text == "error";
            return;
        }
        let prefixes =
            [("no-error=", Setting::NoError), ("error=", Setting::Error), ("no-", Setting::Ignore)];
        let prefixed =
            prefixes.iter().find_map(|&(prefix, how)| Some((how, text.strip_prefix(prefix)?)));
        let (how, name) = prefixed.unwrap_or((Setting::Enable, text));
        warnings.settings.push((how, name.into()));
    }

    pub(super) fn shift(&mut self, letter: char, values: &[&str]) -> Checked {
        let space =
            (!values[1].eq_ignore_ascii_case("all")).then(|| number(values[1])).transpose()?;
        self.options.vulkan.shifts.push(BindingShift { letter, space, shift: number(values[0])? });
        Ok(())
    }

    pub(super) fn map_register(&mut self, values: &[&str]) -> Checked {
        let name = values[0].to_ascii_lowercase();
        let Some(register) = name.strip_prefix(['b', 's', 't', 'u']) else {
            return Err(format!("expected a register such as t0, found '{}'", values[0]));
        };
        self.options.vulkan.register_mappings.push(RegisterMapping {
            letter: char::from(name.as_bytes()[0]),
            register: number(register)?,
            space: number(values[1])?,
            slot: slot(&values[2..])?,
        });
        Ok(())
    }

    pub(super) fn vulkan_version(&mut self, name: &str) -> Checked {
        let versions = [
            ("vulkan1.0", VulkanVersion::V1_0),
            ("vulkan1.1", VulkanVersion::V1_1),
            ("vulkan1.1spirv1.4", VulkanVersion::V1_1Spirv1_4),
            ("vulkan1.2", VulkanVersion::V1_2),
            ("vulkan1.3", VulkanVersion::V1_3),
            ("vulkan1.4", VulkanVersion::V1_4),
            ("universal1.5", VulkanVersion::V1_2),
        ];
        self.options.vulkan.version = choose(name, &versions)?;
        self.options.vulkan.universal = name.starts_with("universal");
        Ok(())
    }

    pub(super) fn glsl_version(&mut self, name: &str) -> Checked {
        let names =
            ["330", "400", "410", "420", "430", "440", "450", "460", "300es", "310es", "320es"];
        let name = choose(&name.replace(' ', ""), &names.map(|name| (name, name)))?;
        self.options.glsl_version = (number(&name[..3])?, name.ends_with("es"));
        self.pending.target_option = Some(("glsl-version", Target::Glsl));
        Ok(())
    }

    pub(super) fn metal_version(&mut self, name: &str) -> Checked {
        let versions = [
            ("2.1", 210),
            ("2.2", 220),
            ("2.3", 230),
            ("2.4", 240),
            ("3.0", 300),
            ("3.1", 310),
            ("3.2", 320),
        ];
        self.options.metal_version = choose(name, &versions)?;
        self.pending.target_option = Some(("metal-version", Target::Metal));
        Ok(())
    }

    pub(super) fn vulkan_debug(&mut self, kind: &str) -> Checked {
        use DebugLevel::{Lines, Variables};
        let kinds = [
            ("file", (Lines, false)),
            ("source", (Lines, true)),
            ("line", (Lines, true)),
            ("tool", (Lines, false)),
            ("rich", (Variables, false)),
            ("rich-with-source", (Variables, true)),
            ("vulkan", (Variables, false)),
            ("vulkan-with-source", (Variables, true)),
        ];
        let (level, has_sources) = choose(kind.trim_end_matches("-test"), &kinds)?;
        let chosen = self.options.debug.vulkan.get_or_insert_default();
        *chosen = (chosen.0.max(level), chosen.1 || has_sources);
        Ok(())
    }

    pub(super) fn triple(&mut self, triple: &str) -> Checked {
        use Stage::*;
        let invalid = || {
            format!(
                "expected glsl, metal, wgsl, dxil-pc-shadermodel6.N-STAGE, \
                 spirv-unknown-vulkan1.N-STAGE or nvptx64-nvidia-cuda, found '{triple}'"
            )
        };
        if let Ok(target) = choose(triple, &LANGUAGES) {
            self.options.target = target;
            return Ok(());
        }
        if triple == "nvptx64-nvidia-cuda" {
            self.options.target = Target::Ptx;
            if !std::mem::replace(&mut self.pending.has_profile, true) {
                self.options.frontend.stage = Compute;
                self.options.frontend.shader_model = ShaderModel(NEWEST_MODEL);
            }
            return Ok(());
        }
        let parts: Vec<_> = triple.split('-').collect();
        let ([architecture, _, system, stage] | [architecture, system, stage]) = parts[..] else {
            return Err(invalid());
        };
        let mut model = NEWEST_MODEL;
        if architecture.starts_with("spirv") {
            self.options.target = Target::Spirv;
            self.vulkan_version(if system == "vulkan" { "vulkan1.2" } else { system })?;
        } else {
            self.options.target = Target::Dxil;
            let minor = system.strip_prefix("shadermodel6.").and_then(|minor| minor.parse().ok());
            let known = |&minor: &u8| minor <= NEWEST_MODEL && architecture.starts_with("dxil");
            model = minor.filter(known).ok_or_else(invalid)?;
        }
        let stages = [Vertex, Pixel, Compute, Geometry, Hull, Domain, Mesh, Amplification, Library];
        self.options.frontend.stage = choose(stage, &stages.map(|stage| (stage.name(), stage)))?;
        self.options.frontend.shader_model = ShaderModel(model);
        self.pending.has_profile = true;
        Ok(())
    }
}
