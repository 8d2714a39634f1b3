//! Reads reflection off the program layout.

use std::collections::HashMap;

use hlslc_frontend::layout::{self, ElementId, Layout, Origin, Shape, TypeLayoutId};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{
    self, ExprKind, Global, Number, Orientation, Program, RegisterClass, Storage, TypeId,
};
use hlslc_frontend::translation::Translation;
use hlslc_frontend::{Interner, Options};

use super::*;

struct Describer<'a> {
    program: &'a Program,
    layout: &'a Layout,
    names: &'a Interner,
    options: &'a Options,
    structs: Vec<Struct>,
    struct_indices: HashMap<TypeLayoutId, usize>,
}

/// The layout must have its bindings.
pub(crate) fn describe(
    program: &Program,
    layout: &Layout,
    names: &Interner,
    options: &Options,
) -> Reflection {
    let (structs, struct_indices) = Default::default();
    let mut it = Describer { program, layout, names, options, structs, struct_indices };
    let entries = program.entry_points.iter().zip(&layout.entry_points);
    // An array of structs of resources is described by its parts.
    let resources = layout.resources.values().filter(|resource| resource.parts.is_empty());
    let target = match options.translation() {
        Some(Translation::Glsl { .. }) => "glsl",
        Some(Translation::Metal { .. }) => "metal",
        Some(Translation::Wgsl) => "wgsl",
        None if options.vulkan().is_some() => "spirv",
        None => "dxil",
    };
    let combined = |it: &layout::CombinedSampler| CombinedSampler {
        name: layout.combined_name(it),
        texture: layout.resources[it.texture].name.clone(),
        sampler: it.sampler.map(|(id, _)| layout.resources[id].name.clone()),
        sampler_index: it.sampler.map_or(0, |(_, index)| index),
        binding: Binding { slot: it.unit.unwrap_or(0), space: 0 },
    };
    Reflection {
        version: FORMAT_VERSION,
        target: target.into(),
        entry_points: entries.map(|(entry, layout)| it.entry_point(entry, layout)).collect(),
        resources: resources.map(|resource| it.resource(resource)).collect(),
        combined_samplers: layout.combined_samplers.iter().map(combined).collect(),
        specialization_constants: program.globals.values().flat_map(|g| it.constant(g)).collect(),
        structs: it.structs,
    }
}

impl Describer<'_> {
    fn entry_point(&self, entry: &program::EntryPoint, layout: &layout::EntryLayout) -> EntryPoint {
        let declared = &self.names[self.program.functions[entry.function].name];
        let renamed = self.options.vulkan().and_then(|vulkan| vulkan.entry_point_name.as_deref());
        let renamed = renamed.filter(|_| self.options.stage != Stage::Library);
        let name = renamed.or(declared.rsplit("::").next()).unwrap_or(declared);
        let signature = |ids: &[ElementId]| ids.iter().map(|&id| self.element(id)).collect();
        EntryPoint {
            name: name.into(),
            stage: entry.stage.name().into(),
            thread_group_size: entry.thread_group,
            inputs: signature(&layout.inputs),
            outputs: signature(&layout.outputs),
            per_primitive: signature(&layout.shared),
        }
    }

    fn element(&self, id: ElementId) -> SignatureElement {
        let element = &self.layout.elements[id];
        let is_built_in = self.options.vulkan().is_some() && element.is_built_in();
        let register = element.register.filter(|_| !is_built_in);
        SignatureElement {
            semantic: element.semantic.clone(),
            semantic_index: element.indices.first().copied().unwrap_or(0),
            system_value: element.system_value.map(|value| value.name().into()),
            scalar: stored(element.scalar),
            rows: element.rows,
            columns: element.columns.into(),
            location: register.map(|register| register.row),
            component: register.map_or(0, |register| register.column.into()),
            stream: element.stream.into(),
        }
    }

    fn resource(&mut self, resource: &layout::Resource) -> Resource {
        let for_vulkan = self.options.vulkan().is_some();
        let class = match resource.ty.class() {
            _ if for_vulkan
                && resource.annotations.vk(|vk| vk.push_constant)
                && self.options.translation().is_none() =>
            {
                ResourceClass::PushConstant
            }
            _ if for_vulkan && resource.annotations.vk(|vk| vk.shader_record) => {
                ResourceClass::ShaderRecord
            }
            RegisterClass::ConstantBuffer => ResourceClass::ConstantBuffer,
            RegisterClass::ShaderResource => ResourceClass::ShaderResource,
            RegisterClass::UnorderedAccess => ResourceClass::UnorderedAccess,
            RegisterClass::Sampler => ResourceClass::Sampler,
        };
        let (slot, space) = resource.declared_register();
        let declared = slot.map(|slot| Binding { slot, space: space.unwrap_or(0) });
        Resource {
            name: resource.name.clone(),
            kind: resource.ty.name(),
            class,
            used: resource.is_used,
            binding: resource.binding.map(binding).or(declared.filter(|_| !for_vulkan)),
            counter_binding: resource.counter.map(binding),
            count: resource.count(),
            from_heap: resource.origin == Origin::Heap,
            contents: match resource.contents {
                Some(contents) => self.ty(contents, resource.ty.element),
                None => resource.ty.element.and_then(|element| self.texel(element)),
            },
            stride: (resource.stride != 0).then_some(resource.stride),
        }
    }

    fn texel(&self, ty: TypeId) -> Option<Type> {
        let scalar = stored(self.program.types.scalar(ty)?);
        Some(match self.program.types[ty] {
            program::Type::Vector(_, length) => Type::Vector { scalar, length: length.into() },
            _ => Type::Scalar { scalar },
        })
    }

    /// A `cbuffer`'s contents have no `declared` type. What takes no storage has no description.
    fn ty(&mut self, id: TypeLayoutId, declared: Option<TypeId>) -> Option<Type> {
        Some(match self.layout.types[id].shape {
            Shape::Nothing => return None,
            Shape::Scalar(scalar) => Type::Scalar { scalar: stored(scalar) },
            Shape::Vector(scalar, length) => {
                Type::Vector { scalar: stored(scalar), length: length.into() }
            }
            Shape::Matrix { matrix, stride } => Type::Matrix {
                scalar: stored(matrix.scalar),
                rows: matrix.rows.into(),
                columns: matrix.columns.into(),
                row_major: matrix.orientation == Orientation::RowMajor,
                stride,
            },
            Shape::Array { element, count, stride } => {
                Type::Array { element: self.ty(element, declared)?.into(), length: count, stride }
            }
            Shape::Struct { name, ref members } => {
                if let Some(&index) = self.struct_indices.get(&id) {
                    return Some(Type::Struct { index });
                }
                let members = self.members(members, declared);
                let size = self.layout.types[id].size;
                let described = Struct { name: self.names[name].into(), size, members };
                let index = self.structs.iter().position(|it| *it == described);
                let index = index.unwrap_or_else(|| {
                    self.structs.push(described);
                    self.structs.len() - 1
                });
                self.struct_indices.insert(id, index);
                Type::Struct { index }
            }
        })
    }

    fn members(&mut self, members: &[layout::Member], declared: Option<TypeId>) -> Vec<Member> {
        let types = &self.program.types;
        let fields = match declared.map(|ty| types[types.innermost(ty)]) {
            Some(program::Type::Struct(id)) => &types.structs[id].fields[..],
            _ => &[],
        };
        let describe = |(position, member): (usize, &layout::Member)| {
            let bits = fields.get(position).and_then(|field| field.bits);
            let holder = bits.map_or(member, |bits| &members[bits.holder as usize]);
            Some(Member {
                name: self.names[member.name].into(),
                offset: holder.offset,
                size: self.layout.types[holder.layout].size,
                ty: self.ty(holder.layout, Some(holder.ty))?,
                bits: bits.map(|it| Bits { offset: it.shift.into(), width: it.width.into() }),
            })
        };
        members.iter().enumerate().filter_map(describe).collect()
    }

    fn constant(&self, global: &Global) -> Option<SpecializationConstant> {
        let Storage::SpecializationConstant(id) = global.storage else { return None };
        let ExprKind::Constant(value) = &self.program.exprs[global.initializer?].kind else {
            return None;
        };
        let scalar = stored(self.program.types.scalar(global.ty)?);
        let default = match (value[0], scalar) {
            (Number::Float(number), Scalar::Float64) => number.to_string(),
            (Number::Float(number), _) => (number as f32).to_string(),
            (Number::Int(number), Scalar::Uint64) => (number as u64).to_string(),
            (Number::Int(number), _) => number.to_string(),
        };
        Some(SpecializationConstant { name: self.names[global.name].into(), id, scalar, default })
    }
}

fn binding(layout::Binding { slot, space }: layout::Binding) -> Binding {
    Binding { slot, space }
}

fn stored(scalar: program::Scalar) -> Scalar {
    use program::Scalar::*;
    match scalar {
        Bool => Scalar::Bool,
        Int16 => Scalar::Int16,
        Uint16 => Scalar::Uint16,
        Int | Min16Int | LiteralInt => Scalar::Int32,
        Uint | Min16Uint | PackedInt8 | PackedUint8 => Scalar::Uint32,
        Int64 => Scalar::Int64,
        Uint64 => Scalar::Uint64,
        Float16 => Scalar::Float16,
        Half | Float | Min16Float | LiteralFloat => Scalar::Float32,
        Double => Scalar::Float64,
    }
}
