//! The program layout: bindings, buffer offsets and stage signatures.
//!
//! The IR's metadata, both backends and reflection read it; none computes an offset again.

mod boundaries;
mod entry_points;
mod flatten;
mod memory;
mod nodes;
mod packing;
mod registers;
mod resources;
mod rules;
mod semantics;
mod signatures;
mod slots;
mod stage_rules;
mod system_values;
mod uniforms;
mod vulkan;

pub use boundaries::{Boundary, Role};
pub use memory::*;
pub use nodes::{DispatchGrid, NodeRecordLayout};
pub use resources::*;
pub use signatures::*;
pub use stage_rules::MAX_MESH_PAYLOAD;

use rustc_hash::FxHashMap;

use crate::program::{
    Annotations, ExprId, GlobalId, LocalId, Modifiers, Program, ResourceKind, ResourceType, TypeId,
    Types,
};
use crate::{Arena, Diagnostics, Interner, Options, Span};

#[derive(Debug, Default)]
pub struct Layout {
    pub types: TypeLayouts,
    /// In order of declaration, used or not. Lowering adds those read from a descriptor heap.
    pub resources: Arena<Resource>,
    /// Where each uniform variable lives.
    pub uniforms: FxHashMap<UniformVariable, Uniform>,
    pub elements: Arena<SignatureElement>,
    /// For the position of a shader with `[clipplanes]`: each plane, and the output that gets the
    /// position's distance from it.
    pub clip_planes: FxHashMap<ElementId, Vec<(ExprId, ElementId)>>,
    /// One for each of the program's entry points.
    pub entry_points: Vec<EntryLayout>,
    /// The buffers whose counters the program changes, in order of first use. Lowering adds them.
    pub counted: Vec<ResourceId>,
    /// Only GLSL has any. Lowering adds them.
    pub combined_samplers: Vec<CombinedSampler>,
    rules: vulkan::RuleSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UniformVariable {
    Global(GlobalId),
    /// A `uniform` or resource parameter of an entry point.
    Parameter(LocalId),
}

/// A uniform variable, split into its numbers and its resources.
#[derive(Clone, Debug, Default)]
pub struct Uniform {
    /// The buffer that holds its numbers, and the member of that buffer's contents that it is.
    pub member: Option<(ResourceId, u32)>,
    /// Its resources, depth first. An array of resources is one; an array of structs gives one
    /// for each resource field, with the array's dimensions in front of the field's own.
    pub resources: Vec<ResourceId>,
}

/// Lays out everything but bindings, which wait for [`Layout::bind`].
pub fn compute(
    program: &Program,
    names: &mut Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Layout> {
    let rules = options.vulkan().map(vulkan::RuleSet::new).unwrap_or_default();
    let mut layout = Layout { rules, ..Layout::default() };
    layout.types.for_vulkan = options.vulkan().is_some();
    uniforms::collect(&mut layout, program, names, diagnostics);
    for (id, _) in program.types.enums.iter() {
        if let Some(pointer) = program.vulkan.pointers.get(&id) {
            let rules = layout.contents_rules(ResourceKind::StructuredBuffer);
            let pointee = layout.of(&program.types, pointer.pointee, rules);
            layout.types.pointees.insert(id, pointee);
        }
    }
    for entry in &program.entry_points {
        let entry = entry_points::lay_out(&mut layout, program, entry, names, options, diagnostics);
        layout.entry_points.push(entry);
    }
    (!diagnostics.has_errors()).then_some(layout)
}

impl Layout {
    pub fn of(&mut self, types: &Types, ty: TypeId, rules: Rules) -> TypeLayoutId {
        self.types.of(types, ty, rules)
    }

    /// The rules for what a resource of this kind holds.
    pub fn contents_rules(&self, kind: ResourceKind) -> Rules {
        self.rules.of(kind)
    }

    /// The rules for what this resource holds: Vulkan packs push constants as it does storage.
    pub fn rules_of(&self, resource: &Resource) -> Rules {
        let vulkan = resource.annotations.vulkan.as_ref().filter(|_| self.types.for_vulkan);
        match vulkan.is_some_and(|vulkan| vulkan.push_constant || vulkan.shader_record) {
            true => self.contents_rules(ResourceKind::StructuredBuffer),
            false => self.contents_rules(resource.ty.kind),
        }
    }

    /// The resource that stands for every descriptor of this type in a heap.
    pub fn heap_resource(
        &mut self,
        types: &Types,
        ty: ResourceType,
        globally_coherent: bool,
        span: Span,
    ) -> ResourceId {
        let wanted = (Origin::Heap, ty, globally_coherent);
        let is_wanted = |r: &Resource| (r.origin, r.ty, r.globally_coherent) == wanted;
        if let Some((id, _)) = self.resources.iter().find(|(_, resource)| is_wanted(resource)) {
            return id;
        }
        let name = match ty.kind {
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => "SamplerDescriptorHeap",
            _ => "ResourceDescriptorHeap",
        };
        let mut annotations = Annotations::default();
        annotations.modifiers.set(Modifiers::GLOBALLY_COHERENT, globally_coherent);
        let resource = Resource::new(name.into(), span, ty, Origin::Heap, annotations);
        self.add_resource(types, Resource { dimensions: vec![None], ..resource })
    }

    fn add_resource(&mut self, types: &Types, mut resource: Resource) -> ResourceId {
        use ResourceKind::*;
        let is_structured =
            matches!(resource.ty.kind, StructuredBuffer | AppendBuffer | ConsumeBuffer);
        if let Some(element) = resource.ty.element
            && (is_structured || matches!(resource.ty.kind, ConstantBuffer | TextureBuffer))
        {
            let contents = self.of(types, element, self.rules_of(&resource));
            let TypeLayout { size, alignment, .. } = self.types[contents];
            resource.contents = Some(contents);
            resource.stride = if is_structured { rules::align(size, alignment) } else { 0 };
        }
        self.resources.push(resource)
    }

    /// Gives bindings to the resources, once optimisation has shown which are used.
    pub fn bind(
        &mut self,
        used: &dyn Fn(ResourceId) -> bool,
        options: &Options,
        diagnostics: &mut Diagnostics,
    ) {
        for id in self.resources.ids() {
            self.resources[id].is_used = used(id);
        }
        match options.vulkan() {
            Some(vulkan) => vulkan::bindings::assign(self, options, vulkan, diagnostics),
            None => registers::assign(self, used, options, diagnostics),
        }
        if let Some(translation) = options.translation() {
            vulkan::translated::rebind(self, translation, diagnostics);
        }
    }
}
