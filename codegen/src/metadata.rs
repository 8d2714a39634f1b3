//! The named metadata that describes a module's resources and options to those who read its IR.

use hlslc_frontend::layout::{Layout, Resource};
use hlslc_frontend::program::{Access, RegisterClass, ResourceKind};

use crate::Input;
use crate::emit::Emitter;
use crate::llvm::Metadata;
use crate::lower::ResourceGlobals;

/// The minor version of the newest validator that the DXIL backend writes for.
const VALIDATOR_MINOR: u32 = 9;

pub fn describe(ir: &Emitter, input: Input, layout: &Layout, globals: &mut ResourceGlobals) {
    let module = &ir.module;
    let number = |number: i64| Metadata::from(ir.int(number));
    for (id, resource) in layout.resources.iter() {
        let list = match resource.ty.class() {
            RegisterClass::ConstantBuffer => "hlsl.cbufs",
            RegisterClass::ShaderResource => "hlsl.srvs",
            RegisterClass::UnorderedAccess => "hlsl.uavs",
            RegisterClass::Sampler => "hlsl.samplers",
        };
        let element = resource.ty.element.map(|ty| input.program.types.spell(ty, input.names));
        let is_ordered = resource.ty.access == Access::RasterizerOrdered;
        let node = module.node(&[
            globals.get(ir, layout, input.names, id).into(),
            module.string(&kind_name(resource)),
            module.string(&element.unwrap_or_default()),
            ir.bool().int(is_ordered.into()).into(),
            number(resource.binding.map_or(-1, |binding| binding.slot.into())),
            number(resource.binding.map_or(0, |binding| binding.space.into())),
        ]);
        module.add_named_metadata(list, node);
    }
    if input.options.vulkan().is_none() {
        let minor = input.options.container.validator_minor.unwrap_or(VALIDATOR_MINOR);
        module.add_named_metadata("dx.valver", module.node(&[number(1), number(minor.into())]));
        if !input.options.optimize {
            module.add_named_metadata("dx.disable_optimizations", module.node(&[number(1)]));
        }
    }
}

fn kind_name(resource: &Resource) -> String {
    match resource.ty.kind {
        ResourceKind::Texture(shape) => format!("Texture{}", shape.suffix()),
        ResourceKind::SampledTexture(shape) => format!("SampledTexture{}", shape.suffix()),
        ResourceKind::FeedbackTexture { .. } => "FeedbackTexture".into(),
        ResourceKind::SubpassInput { .. } => "SubpassInput".into(),
        plain => format!("{plain:?}"),
    }
}
