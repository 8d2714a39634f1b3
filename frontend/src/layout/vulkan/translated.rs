//! Turns Vulkan's bindings into those of the language that the SPIR-V is translated to.
//!
//! A resource keeps its number wherever it can, so that stages compiled apart agree.

use rustc_hash::FxHashMap;

use super::bindings::run;
use crate::Diagnostics;
use crate::layout::slots::Slots;
use crate::layout::{Binding, Layout, Resource, ResourceId};
use crate::program::{Access, RegisterClass, ResourceKind};
use crate::translation::Translation;

/// Metal has 31 places for buffers, and SPIRV-Cross keeps those from here on for its own.
const METAL_BUFFERS: u32 = 24;

/// A range of numbers that resources compete for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    UniformBlocks,
    Buffers,
    Textures,
    Images,
    Samplers,
    /// WGSL has one for each group.
    Group(u32),
}

impl Table {
    fn length(self, translation: Translation) -> u32 {
        match (translation, self) {
            (Translation::Metal { .. }, Table::Buffers) => METAL_BUFFERS,
            (Translation::Metal { .. }, Table::Samplers) => 16,
            (Translation::Metal { .. }, _) => 128,
            // OpenGL promises fewer, and devices differ. These are more than any has.
            (Translation::Glsl { .. }, _) => 256,
            (Translation::Wgsl, _) => u32::MAX,
        }
    }
}

#[derive(Clone, Copy)]
enum Part {
    Whole,
    Counter,
    /// Its position among the layout's combined samplers.
    Combined(usize),
}

struct Claim {
    owner: ResourceId,
    part: Part,
    table: Table,
    /// Vulkan's binding, if it makes sense in the table.
    wanted: Option<u32>,
    width: u32,
}

fn is_push_constant(resource: &Resource) -> bool {
    resource.annotations.vk(|vk| vk.push_constant)
}

fn table_of(resource: &Resource, part: Part, translation: Translation) -> Option<Table> {
    use ResourceKind::*;
    let is_glsl = translation.is_glsl();
    Some(match (part, resource.ty.kind) {
        (Part::Counter, _) => Table::Buffers,
        (Part::Combined(_), _) => Table::Textures,
        (_, ConstantBuffer) if is_glsl => Table::UniformBlocks,
        (_, Sampler | ComparisonSampler) => (!is_glsl).then_some(Table::Samplers)?,
        _ if !resource.ty.has_texels() => Table::Buffers,
        _ if is_glsl && resource.ty.access != Access::Read => Table::Images,
        _ => Table::Textures,
    })
}

fn claims(layout: &Layout, translation: Translation) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut claim = |owner, part, binding: Option<Binding>| {
        let resource: &Resource = &layout.resources[owner];
        let (table, wanted) = match translation {
            Translation::Wgsl => (Some(Table::Group(binding.map_or(0, |it| it.space))), binding),
            _ => (table_of(resource, part, translation), binding.filter(|it| it.space == 0)),
        };
        let (wanted, width) = (wanted.map(|it| it.slot), resource.count().unwrap_or(1));
        claims.extend(table.map(|table| Claim { owner, part, table, wanted, width }));
    };
    for (id, resource) in layout.resources.iter() {
        if resource.binding.is_some() || is_push_constant(resource) {
            claim(id, Part::Whole, resource.binding);
        }
        if resource.counter.is_some() {
            claim(id, Part::Counter, resource.counter);
        }
    }
    // A texture's first sampler shares its unit.
    let combined = &layout.combined_samplers;
    for (position, it) in combined.iter().enumerate() {
        if combined[..position].iter().any(|earlier| earlier.texture == it.texture) {
            claim(it.texture, Part::Combined(position), None);
        }
    }
    // Of several that want one number, the first keeps it.
    claims.sort_by_key(|claim| hundreds(&layout.resources[claim.owner]));
    claims
}

/// In WGSL, a resource whose binding is taken moves up by so many hundreds.
fn hundreds(resource: &Resource) -> u32 {
    match resource.ty.class() {
        _ if is_push_constant(resource) => 4,
        RegisterClass::ConstantBuffer => 0,
        RegisterClass::ShaderResource => 1,
        RegisterClass::UnorderedAccess => 2,
        RegisterClass::Sampler => 3,
    }
}

pub(in crate::layout) fn rebind(
    layout: &mut Layout,
    translation: Translation,
    diagnostics: &mut Diagnostics,
) {
    let claims = claims(layout, translation);
    for resource in layout.resources.values_mut() {
        (resource.binding, resource.counter) = (None, None);
    }
    let mut taken = FxHashMap::<Table, Slots>::default();
    let mut grant = |layout: &mut Layout, claim: &Claim, lowest: u32, may_move: bool| {
        let slots = taken.entry(claim.table).or_default();
        let slot = slots.first_gap(lowest, |first| run(first, claim.width)).filter(|&slot| {
            (may_move || slot == lowest)
                && *run(slot, claim.width).end() < claim.table.length(translation)
        })?;
        slots.take(run(slot, claim.width));
        let space = if let Table::Group(group) = claim.table { group } else { 0 };
        match claim.part {
            Part::Whole => layout.resources[claim.owner].binding = Some(Binding { slot, space }),
            Part::Counter => layout.resources[claim.owner].counter = Some(Binding { slot, space }),
            Part::Combined(position) => layout.combined_samplers[position].unit = Some(slot),
        }
        Some(())
    };
    let is_refused =
        |claim: &&Claim| claim.wanted.and_then(|slot| grant(layout, claim, slot, false)).is_none();
    for claim in claims.iter().filter(is_refused).collect::<Vec<_>>() {
        let resource = &layout.resources[claim.owner];
        let lowest = match translation {
            Translation::Wgsl => claim.wanted.unwrap_or(0).saturating_add(100 * hundreds(resource)),
            _ if resource.is_used => 0,
            _ => continue,
        };
        if grant(layout, claim, lowest, true).is_none() {
            let Resource { name, span, .. } = &layout.resources[claim.owner];
            let length = claim.table.length(translation);
            let message =
                format!("'{name}' does not fit in {translation}'s {length} bindings of its kind");
            diagnostics.error(*span, message);
        }
    }
    for combined in &mut layout.combined_samplers {
        combined.unit =
            combined.unit.or(layout.resources[combined.texture].binding.map(|it| it.slot));
    }
}
