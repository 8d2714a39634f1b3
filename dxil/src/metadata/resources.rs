//! `dx.resources`.

use hlslc_frontend::program::{RegisterClass, ResourceKind};

use super::tagged;
use super::types::HostTypes;
use crate::ir::{Field, Module, TypeId, Value};
use crate::shader::{Resource, Shader};

pub mod tag {
    pub const TEXEL_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_KIND: u32 = 2;
    pub const ATOMIC_64: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}

pub fn describe(module: &mut Module, shader: &Shader, types: &HostTypes, has_names: bool) -> Field {
    use RegisterClass::*;
    let classes = [ShaderResource, UnorderedAccess, ConstantBuffer, Sampler].map(|class| {
        let describe =
            |r: &Resource| resource(module, r, types.of_resource(r.id).symbol, has_names);
        let nodes: Vec<_> = shader.declared(class).map(describe).collect();
        module.node_unless_empty(&nodes)
    });
    classes.iter().any(Option::is_some).then(|| module.node(&classes))?
}

fn resource(module: &mut Module, resource: &Resource, symbol: Value, has_name: bool) -> Field {
    let [space, first, _] = resource.range();
    let mut fields = vec![
        module.u32_field(resource.range_id),
        module.value_field(symbol),
        module.string_field(if has_name { resource.short_name() } else { "" }),
    ];
    let numbers = match resource.ty.class() {
        RegisterClass::ShaderResource => vec![resource.shape(), resource.ty.samples],
        RegisterClass::UnorderedAccess => vec![resource.shape()],
        RegisterClass::ConstantBuffer => vec![resource.size],
        RegisterClass::Sampler => {
            vec![(resource.ty.kind == ResourceKind::ComparisonSampler).into()]
        }
    };
    let binding = [space, first, resource.count().unwrap_or(u32::MAX)];
    fields.extend(binding.into_iter().chain(numbers).map(|number| module.u32_field(number)));
    if resource.is_writable() {
        let traits =
            [resource.globally_coherent, resource.usage.has_counter, resource.is_ordered()];
        fields.extend(traits.map(|value| module.int_field(TypeId::I1, value.into())));
    }
    let extras = [
        (tag::TEXEL_TYPE, resource.texel_type()),
        (tag::STRIDE, resource.is_structured().then_some(resource.stride)),
        (tag::FEEDBACK_KIND, resource.feedback_kind()),
        (tag::ATOMIC_64, resource.usage.atomic_64.then_some(1)),
    ];
    let extras = extras.map(|(tag, value)| (tag, value.and_then(|value| module.u32_field(value))));
    let reorders =
        resource.is_reorder_coherent().then(|| module.int_field(TypeId::I1, 1)).flatten();
    fields.push(tagged(module, &[&extras[..], &[(tag::REORDER_COHERENT, reorders)]].concat()));
    module.node(&fields)
}
