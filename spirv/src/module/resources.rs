//! The variables through which resources are reached.

use std::rc::Rc;

use hlslc_codegen::view::{Kind, Scalar};
use hlslc_frontend::layout::{
    Binding, Origin, Resource, ResourceId, Shape, TypeLayoutId, identifier,
};
use hlslc_frontend::program::{Access, ResourceKind};
use hlslc_frontend::translation::Since;
use spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::buffers::{Block, Contents};
use super::fields::Field;
use super::{Image, Module, NEVER, unqualified};
use crate::builder::string;

/// One way to see a resource. Each is a variable of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum View {
    /// As the source declares it; a byte-address buffer as 32-bit integers.
    Declared,
    /// A buffer's bytes, at the same binding, as integers of this width.
    Integers(Scalar),
    Counter,
    /// A texture with a sampler, by its position among the layout's combined samplers.
    Combined(u32),
}

/// A resource, a view of it, and which element if the resource is flattened.
pub(super) type Key = (ResourceId, View, Option<u32>);

/// A variable that is one descriptor or an array of them.
#[derive(Clone, Copy)]
pub(crate) struct Descriptors {
    pub id: Word,
    pub class: StorageClass,
    /// The type of one descriptor.
    pub element: Word,
    pub image: Option<Image>,
    /// What an index that differs between lanes needs, besides `ShaderNonUniform`.
    pub non_uniform: Option<Capability>,
}

impl Module<'_> {
    pub fn descriptors(
        &mut self,
        resource: ResourceId,
        view: View,
        element: Option<u32>,
    ) -> Descriptors {
        let key = (resource, view, element);
        if let Some(&known) = self.descriptors.get(&key) {
            return known;
        }
        let (id, resource) = (resource, &self.input.layout.resources[resource]);
        let user = std::mem::replace(&mut self.span, resource.span);
        if let Some(marker) = self.span_marker() {
            self.out.globals.push(Op::Line, &marker);
        }
        let name = self.variable_name(resource, view, element);
        let mut descriptors = match self.block_of(id, view) {
            Some(block) => self.buffer_descriptor(resource, block, &name),
            None => self.opaque_descriptor(resource, view),
        };
        let mut ty = descriptors.element;
        if element.is_none() && !resource.dimensions.is_empty() {
            if resource.count().is_none() {
                self.require(Capability::RuntimeDescriptorArray);
            }
            ty = self.out.array(ty, resource.count(), None);
        }
        descriptors.id = self.out.variable(&name, descriptors.class, ty, None);
        self.decorate_resource(descriptors.id, resource, view, element.unwrap_or(0));
        if self.input.vulkan.translation.is_some()
            && descriptors.image.is_some_and(|it| it.is_storage)
        {
            self.decorate_image_access(descriptors.id, id);
        }
        self.descriptors.insert(key, descriptors);
        self.span = user;
        descriptors
    }

    fn variable_name(&self, resource: &Resource, view: View, element: Option<u32>) -> String {
        let layout = self.input.layout;
        let mut name = unqualified(&resource.name).to_owned();
        if let View::Combined(position) = view {
            name = layout.combined_name(&layout.combined_samplers[position as usize]);
        }
        name.extend(element.map(|element| format!("[{element}]")));
        let name = match (view, self.input.vulkan.translation) {
            (View::Integers(scalar), _) => format!("{name}.uint{}", scalar.bits()),
            (View::Counter, None) => format!("counter.var.{name}"),
            (View::Counter, Some(_)) => format!("{name}.counter"),
            _ => name,
        };
        if self.input.vulkan.translation.is_some() { identifier(&name) } else { name }
    }

    /// GLSL ES and WGSL let few formats be both read and written, so each image says which it is.
    fn decorate_image_access(&mut self, id: Word, resource: ResourceId) {
        let instructions = self.input.source.functions.iter().flat_map(|it| it.instructions());
        let uses =
            instructions.filter(|(_, it)| it.kind.handles().any(|it| it.resource == resource));
        let (reads, writes) = uses.fold((false, false), |(reads, writes), (_, it)| match it.kind {
            Kind::Store(..) => (reads, true),
            Kind::Atomic { .. } => (true, true),
            Kind::Resource(..) => (reads, writes),
            _ => (true, writes),
        });
        match (reads, writes) {
            (false, _) => self.out.flag(id, Decoration::NonReadable),
            (_, false) => self.out.flag(id, Decoration::NonWritable),
            _ if self.input.layout.resources[resource]
                .ty
                .element
                .is_some_and(|it| super::images::texel(&self.input.program.types, it).1 > 1) =>
            {
                self.translate(
                    "both reading and writing a texture of several components",
                    Since::new(0, NEVER, 0, 0),
                )
            }
            _ => {}
        }
    }

    /// What a `cbuffer` or `tbuffer` is declared with, if not its own members.
    pub fn fields(&mut self, id: ResourceId) -> Option<Rc<[Field]>> {
        let resource = &self.input.layout.resources[id];
        if !self.fields.contains_key(&id) {
            let fields = (resource.stride == 0).then(|| self.fields_of(resource)).flatten();
            self.fields.insert(id, fields.map(Rc::from));
        }
        self.fields[&id].clone()
    }

    /// The struct that a constant buffer's block is. A push constant's is its one variable's own.
    pub fn block_members(&self, resource: &Resource) -> Option<TypeLayoutId> {
        let layouts = &self.input.layout.types;
        let stands_alone = resource.annotations.vk(|vk| vk.push_constant || vk.shader_record);
        match &layouts[resource.contents?].shape {
            Shape::Struct { members, .. } if stands_alone && resource.origin == Origin::Block => {
                let is_struct = |layout| matches!(layouts[layout].shape, Shape::Struct { .. });
                match members[..] {
                    [only] if only.offset == 0 && is_struct(only.layout) => Some(only.layout),
                    _ => resource.contents,
                }
            }
            _ => resource.contents,
        }
    }

    fn block_of(&mut self, id: ResourceId, view: View) -> Option<Block> {
        use ResourceKind::*;
        let resource = &self.input.layout.resources[id];
        let contents = match (view, resource.ty.kind) {
            (View::Counter, _) => Contents::Counter,
            (View::Integers(scalar), _) => Contents::Integers(scalar),
            _ if self.is_of_words(id) => Contents::Integers(Scalar::I32),
            _ if self.fields(id).is_some() => Contents::Fields(id),
            (_, ConstantBuffer | TextureBuffer) => Contents::Members(self.block_members(resource)?),
            _ => Contents::Elements(resource.contents?, resource.stride),
        };
        let is_storage = resource.ty.kind != ConstantBuffer;
        let read_only = is_storage && resource.ty.access == Access::Read;
        Some(Block { contents, is_storage, read_only })
    }

    fn buffer_descriptor(
        &mut self,
        resource: &Resource,
        block: Block,
        variable: &str,
    ) -> Descriptors {
        let is_translated = self.input.vulkan.translation.is_some();
        if block.is_storage {
            self.translate("a structured or byte-address buffer", Since::new(430, 310, 0, 0));
        }
        let (class, non_uniform) = match block.is_storage {
            true => (self.storage_class(), Capability::StorageBufferArrayNonUniformIndexing),
            false => (StorageClass::Uniform, Capability::UniformBufferArrayNonUniformIndexing),
        };
        let class = match resource.annotations.vk(|vk| (vk.push_constant, vk.shader_record)) {
            (true, _) if !is_translated => StorageClass::PushConstant,
            (_, true) => StorageClass::ShaderRecordBufferKHR,
            _ => class,
        };
        self.require_16bit_storage(block, class);
        let name = match block.contents {
            _ if is_translated => variable.into(),
            Contents::Counter => "ACSBuffer.counter".into(),
            _ if resource.origin == Origin::Block => unqualified(&resource.name).into(),
            _ => resource.ty.name(),
        };
        let element = self.block_type(block, &name);
        Descriptors { id: 0, class, element, image: None, non_uniform: Some(non_uniform) }
    }

    pub(super) fn opaque_descriptor(&mut self, resource: &Resource, view: View) -> Descriptors {
        use {Capability::*, ResourceKind::*};
        let (mut image, writable) = (None, resource.ty.access != Access::Read);
        let element = match resource.ty.kind {
            Sampler | ComparisonSampler => self.out.ty(Op::TypeSampler, &[]),
            AccelerationStructure => {
                if ![RayTracingKHR, RayTracingNV]
                    .iter()
                    .any(|it| self.out.capabilities.contains(it))
                {
                    self.require(RayQueryKHR);
                }
                self.out.ty(Op::TypeAccelerationStructureKHR, &[])
            }
            _ => match *image.insert(self.image(resource, view)) {
                Image { is_combined: true, type_id, .. } => {
                    self.out.ty(Op::TypeSampledImage, &[type_id])
                }
                Image { type_id, .. } => type_id,
            },
        };
        let non_uniform = match resource.ty.kind {
            AccelerationStructure => None,
            SubpassInput { .. } => Some(InputAttachmentArrayNonUniformIndexing),
            TypedBuffer if writable => Some(StorageTexelBufferArrayNonUniformIndexing),
            TypedBuffer => Some(UniformTexelBufferArrayNonUniformIndexing),
            _ if writable => Some(StorageImageArrayNonUniformIndexing),
            _ => Some(SampledImageArrayNonUniformIndexing),
        };
        Descriptors { id: 0, class: StorageClass::UniformConstant, element, image, non_uniform }
    }

    fn decorate_resource(&mut self, id: Word, resource: &Resource, view: View, element: u32) {
        let binding = match view {
            View::Counter => resource.counter,
            View::Combined(position) => {
                let unit = self.input.layout.combined_samplers[position as usize].unit;
                unit.map(|slot| Binding { slot, space: 0 })
            }
            _ => resource.binding,
        };
        if let Some(binding) = binding {
            self.out.decorate(id, Decoration::DescriptorSet, &[binding.space]);
            self.out.decorate(id, Decoration::Binding, &[binding.slot.saturating_add(element)]);
        }
        if let Some(index) = resource.annotations.vk(|vk| vk.input_attachment_index)
            && self.input.vulkan.translation.is_none()
        {
            self.out.decorate(id, Decoration::InputAttachmentIndex, &[index]);
        }
        if view == View::Declared {
            self.decorate_inline(id, None, &resource.annotations);
        }
        if is_coherent(resource) && !self.input.vulkan.vulkan_memory_model {
            self.out.flag(id, Decoration::Coherent);
        }
        if self.input.vulkan.reflect && view == View::Declared && binding.is_some() {
            let name = match resource.ty.kind {
                ResourceKind::ConstantBuffer if resource.origin == Origin::Block => {
                    "cbuffer".into()
                }
                ResourceKind::TextureBuffer if resource.origin == Origin::Block => "tbuffer".into(),
                _ => {
                    let types = &self.input.program.types;
                    let element = resource.ty.element.map(|ty| types.spell(ty, self.input.names));
                    let arguments = element.map(|name| format!(":<{name}>")).unwrap_or_default();
                    resource.ty.name().to_lowercase() + &arguments
                }
            };
            self.out.extensions.insert("SPV_GOOGLE_user_type".into());
            self.decorate_with_text(id, Decoration::UserTypeGOOGLE, &name);
        }
    }

    /// For `-fspv-reflect`, which brings its extensions whatever `-fspv-extension` says.
    pub fn decorate_with_text(&mut self, id: Word, decoration: Decoration, text: &str) {
        if self.version() < 4 {
            self.out.extensions.insert("SPV_GOOGLE_hlsl_functionality1".into());
        }
        self.out.decorations.push_parts(
            Op::DecorateString,
            &[id, decoration as Word],
            &string(text),
        );
    }

    /// Declares what nothing uses if the options keep it, and relates the views of each resource.
    pub(super) fn finish_resources(&mut self) {
        let input = self.input;
        for (id, resource) in input.layout.resources.iter() {
            // DXC lets an array's format pass, which does no harm while the array is unused.
            if resource.dimensions.is_empty() || self.descriptors.keys().any(|key| key.0 == id) {
                self.check_stated_format(resource);
            }
            if input.vulkan.preserve_bindings && resource.binding.is_some() {
                self.descriptors(
                    id,
                    View::Declared,
                    resource.is_flattened(input.vulkan).then_some(0),
                );
            }
        }
        for (&(resource, view, element), other) in &self.descriptors {
            let Some(declared) = self.descriptors.get(&(resource, View::Declared, element)) else {
                continue;
            };
            let writable = input.layout.resources[resource].ty.access != Access::Read;
            match view {
                View::Integers(_) if writable => {
                    self.out.flag(declared.id, Decoration::Aliased);
                    self.out.flag(other.id, Decoration::Aliased);
                }
                View::Counter if input.vulkan.reflect => {
                    let operands = [declared.id, Decoration::CounterBuffer as Word, other.id];
                    self.out.decorations.push(Op::DecorateId, &operands);
                }
                _ => {}
            }
        }
    }
}

/// Whether other thread groups must see its writes.
pub(crate) fn is_coherent(resource: &Resource) -> bool {
    resource.globally_coherent || resource.ty.access == Access::RasterizerOrdered
}
