//! The named metadata that describes a shader to drivers and to reflection.

pub mod counters;
mod entries;
mod nodes;
mod resources;
mod types;
pub mod walk;

pub use entries::property;
pub use resources::tag as resource_tag;
pub use types::{HostTypes, tag as member_tag};

use crate::ir::{Field, Module};
use crate::linkage::Linkage;
use crate::shader::Shader;

/// Who reads a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Driver,
    /// It also gets the names of resources, and the members of buffers.
    Reflection,
    /// It gets both.
    Debugger,
}

/// Replaces the module's named metadata.
pub fn describe(
    module: &mut Module,
    shader: &Shader,
    types: &HostTypes,
    linkage: &Linkage,
    audience: Audience,
) {
    let model = u32::from(shader.options.shader_model.0);
    module.metadata.named.clear();

    let compiler = module.string_field(crate::PRODUCER);
    let compiler = module.node(&[compiler]);
    module.name_metadata("llvm.ident", &[compiler]);
    let version = module.u32_node(&[1, model]);
    module.name_metadata("dx.version", &[version]);
    let validator = module.u32_node(&match audience {
        _ if shader.options.container.has_no_validator => [0, 0],
        Audience::Driver | Audience::Debugger => [1, shader.validator()],
        Audience::Reflection => [0, 0],
    });
    module.name_metadata("dx.valver", &[validator]);
    let profile = [
        module.string_field(shader.options.stage.profile()),
        module.u32_field(6),
        module.u32_field(model),
    ];
    let profile = module.node(&profile);
    module.name_metadata("dx.shaderModel", &[profile]);

    let has_names = audience != Audience::Driver || shader.is_library();
    let resources = resources::describe(module, shader, types, has_names);
    module.name_metadata("dx.resources", &[resources]);
    if audience != Audience::Driver {
        let annotations = types.annotations(module);
        module.name_metadata("dx.typeAnnotations", &[annotations]);
    }
    if shader.is_library() {
        let payloads = payload_annotations(module, linkage);
        module.name_metadata("dx.dxrPayloadAnnotations", &[payloads]);
    } else {
        let state = entries::view_id_state(module, &shader.entries[0]);
        module.name_metadata("dx.viewIdState", &[state]);
    }
    let entries = entries::describe(module, shader, resources);
    module.name_metadata("dx.entryPoints", &entries);
}

/// Which stages read and write each field of each payload, so that drivers can keep fewer.
fn payload_annotations(module: &mut Module, linkage: &Linkage) -> Field {
    const STRUCTS: u32 = 0;
    const ACCESS: u32 = 0;
    linkage.qualified_payloads.first()?;
    let mut fields = vec![module.u32_field(STRUCTS)];
    for (&ty, masks) in &linkage.qualified_payloads {
        let members: Vec<_> = masks.iter().map(|&mask| module.u32_node(&[ACCESS, mask])).collect();
        let symbol = module.constants.undef(ty);
        fields.extend([module.value_field(symbol), module.node(&members)]);
    }
    module.node(&fields)
}

/// A node of tags, each followed by its value. Absent values are left out.
fn tagged(module: &mut Module, items: &[(u32, Field)]) -> Field {
    let present = items.iter().filter(|(_, value)| value.is_some());
    let fields: Vec<_> = present.flat_map(|&(tag, value)| [module.u32_field(tag), value]).collect();
    module.node_unless_empty(&fields)
}
