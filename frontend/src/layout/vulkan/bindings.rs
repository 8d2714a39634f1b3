//! Gives each resource its descriptor set and binding, as DXC does.
//!
//! Unused resources keep theirs, so a binding does not depend on what the optimiser removes.

use rustc_hash::FxHashMap;

use crate::layout::slots::Slots;
use crate::layout::{Binding, Layout, Origin, Resource, ResourceId};
use crate::options::{DescriptorSlot, VulkanOptions};
use crate::program::{RegisterClass, ResourceKind};
use crate::{Diagnostic, Diagnostics, Options};

/// A resource, or the counter of one.
#[derive(Clone, Copy)]
struct Descriptor {
    owner: ResourceId,
    is_counter: bool,
}

pub(in crate::layout) fn assign(
    layout: &mut Layout,
    options: &Options,
    vulkan: &VulkanOptions,
    diagnostics: &mut Diagnostics,
) {
    check_attributes(layout, diagnostics);
    let default_set = options.auto_binding_space.unwrap_or(0);
    let has_structs = layout.resources.values().any(|resource| resource.name.contains('.'));
    let arrays_are_wide = has_structs || vulkan.flatten_resource_arrays;
    let mut binder =
        Binder { options: vulkan, default_set, arrays_are_wide, taken: FxHashMap::default() };
    let heap_slots =
        [vulkan.resource_heap_slot, vulkan.sampler_heap_slot, vulkan.counter_heap_slot];
    for slot in heap_slots.into_iter().flatten() {
        binder.take(slot.into(), 1);
    }
    let (heaps, declared): (Vec<_>, Vec<_>) = descriptors(layout)
        .into_iter()
        .partition(|descriptor| layout.resources[descriptor.owner].origin == Origin::Heap);

    // The resources in one struct variable take consecutive bindings, unless it has a register for each class.
    let in_one_variable = |a: &Descriptor, b: &Descriptor| {
        let (first, second) = (&layout.resources[a.owner], &layout.resources[b.owner]);
        let follows = first.annotations.registers.len() < 2
            || first.annotations.vk(|vk| vk.binding.is_some());
        first.is_nested && follows && first.span == second.span && !a.is_counter && !b.is_counter
    };
    let variables: Vec<_> = declared.chunk_by(in_one_variable).collect();
    let mut automatic = Vec::new();
    for variable in variables {
        let resource = &layout.resources[variable[0].owner];
        match binder.stated(resource, variable[0].is_counter) {
            Ok(Some(first)) => binder.bind_from(first, variable, layout),
            Ok(None) => automatic.push(variable),
            Err(message) => diagnostics.error(resource.span, message),
        }
    }
    for variable in automatic {
        let width = variable.iter().map(|it| binder.width(&layout.resources[it.owner]));
        let first =
            binder.choose(&layout.resources[variable[0].owner], width.fold(0, u32::saturating_add));
        binder.bind_from(first, variable, layout);
    }
    // All that is read from one heap shares a binding.
    for (heap, slot) in heap_slots.into_iter().enumerate() {
        let mut binding = slot.map(Binding::from);
        for descriptor in &heaps {
            let is_sampler =
                layout.resources[descriptor.owner].ty.class() == RegisterClass::Sampler;
            if heap == if descriptor.is_counter { 2 } else { usize::from(is_sampler) } {
                descriptor.bind(layout, *binding.get_or_insert_with(|| binder.next_free(0, 0, 1)));
            }
        }
    }
}

impl From<DescriptorSlot> for Binding {
    fn from(slot: DescriptorSlot) -> Self {
        Self { slot: slot.binding, space: slot.set }
    }
}

impl Descriptor {
    fn bind(self, layout: &mut Layout, binding: Binding) {
        let resource = &mut layout.resources[self.owner];
        *if self.is_counter { &mut resource.counter } else { &mut resource.binding } =
            Some(binding);
    }
}

/// In the order in which they are given bindings: an append or consume buffer's counter comes right
/// after it, and other counters come last.
fn descriptors(layout: &Layout) -> Vec<Descriptor> {
    let always_counts = |id: ResourceId| {
        matches!(
            layout.resources[id].ty.kind,
            ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer
        )
    };
    let mut descriptors = Vec::new();
    for (owner, resource) in layout.resources.iter() {
        let is_empty = resource.contents.is_some_and(|it| layout.types[it].size == 0);
        if resource.annotations.vk(|vk| vk.push_constant || vk.shader_record)
            || !resource.parts.is_empty()
            || (is_empty && resource.origin == Origin::Block)
        {
            continue;
        }
        descriptors.push(Descriptor { owner, is_counter: false });
        descriptors.extend(always_counts(owner).then_some(Descriptor { owner, is_counter: true }));
    }
    let counted = layout.counted.iter().filter(|&&owner| !always_counts(owner));
    let counted = counted.flat_map(|owner| match &layout.resources[*owner].parts[..] {
        [] => std::slice::from_ref(owner),
        parts => parts,
    });
    descriptors.extend(counted.map(|&owner| Descriptor { owner, is_counter: true }));
    descriptors
}

struct Binder<'a> {
    options: &'a VulkanOptions,
    default_set: u32,
    /// Whether an array reserves a binding for each element, as all do in DXC once it has anything
    /// to flatten.
    arrays_are_wide: bool,
    /// The bindings of each set.
    taken: FxHashMap<u32, Slots>,
}

impl Binder<'_> {
    fn width(&self, resource: &Resource) -> u32 {
        resource.count().filter(|_| self.arrays_are_wide).unwrap_or(1)
    }

    fn take(&mut self, first: Binding, width: u32) {
        self.taken.entry(first.space).or_default().take(run(first.slot, width));
    }

    fn bind_from(&mut self, mut next: Binding, variable: &[Descriptor], layout: &mut Layout) {
        for descriptor in variable {
            let width = self.width(&layout.resources[descriptor.owner]);
            descriptor.bind(layout, next);
            self.take(next, width);
            next.slot = next.slot.saturating_add(width);
        }
    }

    fn set(&self, resource: &Resource) -> u32 {
        let stated = match resource.annotations.vk(|vk| vk.binding) {
            Some((_, set)) => set,
            None => register(resource).1,
        };
        stated.unwrap_or(self.default_set)
    }

    fn shift(&self, letter: char, set: u32) -> u32 {
        let shifts = self.options.shifts.iter().filter(|shift| shift.letter == letter);
        let applicable = shifts.filter(|shift| shift.space.is_none_or(|space| space == set));
        applicable.max_by_key(|shift| shift.space.is_some()).map_or(0, |shift| shift.shift)
    }

    /// The binding that the source or the options give.
    fn stated(&self, resource: &Resource, is_counter: bool) -> Result<Option<Binding>, String> {
        let space = self.set(resource);
        let in_set = |slot| Binding { slot, space };
        let globals_slot = self.options.globals_slot.filter(|_| resource.name == "$Globals");
        if is_counter {
            return Ok(resource.annotations.vk(|vk| vk.counter_binding).map(in_set));
        } else if let Some(slot) = globals_slot {
            return Ok(Some(slot.into()));
        } else if !self.options.register_mappings.is_empty() {
            return self.mapped(resource).map(Some);
        }
        let shifted = register(resource).0.map(|(letter, number)| {
            // The two halves of a combined image sampler stay together.
            let is_combined = resource.annotations.vk(|vk| vk.combined_image_sampler);
            number.saturating_add(self.shift(if is_combined { 't' } else { letter }, space))
        });
        let explicit = resource.annotations.vk(|vk| vk.binding).map(|(binding, _)| binding);
        Ok(explicit.or(shifted).map(in_set))
    }

    fn mapped(&self, resource: &Resource) -> Result<Binding, String> {
        let name = &resource.name;
        let (Some((letter, number)), space) = register(resource) else {
            let lack = if name == "$Globals" { "-fvk-bind-globals" } else { "a register" };
            return Err(format!("'{name}' needs {lack}, since -fvk-bind-register is in use"));
        };
        let space = space.unwrap_or(self.default_set);
        let mut mappings = self.options.register_mappings.iter();
        let found =
            mappings.rfind(|it| (it.letter, it.register, it.space) == (letter, number, space));
        let missing =
            || format!("'{name}' needs '-fvk-bind-register {letter}{number} {space} ...'");
        found.map(|mapping| mapping.slot.into()).ok_or_else(missing)
    }

    fn choose(&mut self, resource: &Resource, width: u32) -> Binding {
        let set = self.set(resource);
        let shift = self.shift(resource.ty.class().letter(), set);
        let lowest = if self.options.auto_shift_bindings { shift } else { 0 };
        self.next_free(set, lowest, width)
    }

    fn next_free(&mut self, space: u32, lowest: u32, width: u32) -> Binding {
        let taken = self.taken.entry(space).or_default();
        let slot = taken.first_gap(lowest, |first| run(first, width)).unwrap_or(u32::MAX);
        self.take(Binding { slot, space }, width);
        Binding { slot, space }
    }
}

pub(super) fn run(first: u32, width: u32) -> std::ops::RangeInclusive<u32> {
    first..=first.saturating_add(width.max(1) - 1)
}

/// The letter and number of a resource's register, and its space. Any letter will do for Vulkan.
fn register(resource: &Resource) -> (Option<(char, u32)>, Option<u32>) {
    let registers = &resource.annotations.registers;
    let fitting = registers.iter().find(|it| it.slot.is_some_and(|it| it.0 == resource.ty.class()));
    fitting.or(registers.first()).map_or((None, None), |register| {
        (register.slot.map(|(class, number)| (class.letter(), number)), register.space)
    })
}

fn check_attributes(layout: &Layout, diagnostics: &mut Diagnostics) {
    let mut push_constant: Option<&Resource> = None;
    for resource in layout.resources.values() {
        let (name, annotations) = (&resource.name, &resource.annotations);
        let problem = if annotations
            .vk(|vk| (vk.push_constant || vk.shader_record) && vk.binding.is_some())
        {
            "is not in a descriptor set, so it cannot have [[vk::binding]]"
        } else if matches!(resource.ty.kind, ResourceKind::FeedbackTexture { .. }) {
            "is a feedback texture, which SPIR-V does not have"
        } else if resource.dimensions.iter().skip(1).any(Option::is_none) {
            "may be unbounded only in its first dimension"
        } else {
            ""
        };
        if !problem.is_empty() {
            diagnostics.error(resource.span, format!("'{name}' {problem}"));
        }
        if annotations.vk(|vk| vk.push_constant)
            && let Some(first) = push_constant.replace(resource)
        {
            let error = Diagnostic::error(
                annotations.vk(|vk| vk.span),
                "there can be only one push constant block",
            );
            diagnostics.report(error.with_note(first.span, "the other is declared here"));
        }
    }
}
