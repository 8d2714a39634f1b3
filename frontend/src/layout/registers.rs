//! Gives each resource in use its Direct3D register.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::slots::Slots;
use super::{Binding, Layout, Origin, Resource, ResourceId};
use crate::options::Stage;
use crate::program::{RegisterClass, ResourceKind};
use crate::{Diagnostic, Diagnostics, Options};

const MAX_CONSTANT_BUFFER_SIZE: u32 = 65536;
const MAX_STRUCTURE_STRIDE: u32 = 2048;

/// The registers that a resource holds.
struct Claim {
    owner: ResourceId,
    class: RegisterClass,
    space: u32,
    slots: RangeInclusive<u32>,
}

impl RegisterClass {
    pub fn letter(self) -> char {
        match self {
            RegisterClass::ShaderResource => 't',
            RegisterClass::UnorderedAccess => 'u',
            RegisterClass::ConstantBuffer => 'b',
            RegisterClass::Sampler => 's',
        }
    }
}

impl Resource {
    /// The register and the space that the source gives it.
    pub fn declared_register(&self) -> (Option<u32>, Option<u32>) {
        let applies = |slot: Option<_>| slot.is_none_or(|(class, _)| class == self.ty.class());
        let register = self.annotations.registers.iter().find(|register| applies(register.slot));
        // DXC does not check the letter on a resource's own, only register.
        let only = self
            .annotations
            .registers
            .first()
            .filter(|_| self.annotations.registers.len() == 1 && !self.is_nested);
        register.or(only).map_or((None, None), |r| (r.slot.map(|(_, slot)| slot), r.space))
    }

    /// The registers that it takes if it starts at `first`.
    pub fn slots_from(&self, first: u32) -> RangeInclusive<u32> {
        first..=self.count().map_or(u32::MAX, |count| first.saturating_add(count.max(1) - 1))
    }
}

/// As in DXC, an unused resource reserves nothing, and the rest fill the first gap that fits:
/// in order of declaration, but those in structs later, then those in buffers, and texture buffers
/// last.
pub(super) fn assign(
    layout: &mut Layout,
    used: &dyn Fn(ResourceId) -> bool,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    // What a library leaves unbound is bound when it is linked.
    let is_deferred = options.stage == Stage::Library && options.auto_binding_space.is_none();
    let may_overlap =
        is_deferred && (options.library.is_offline || options.container.skip_validation);
    let mut to_bind = Vec::new();
    for (id, resource) in layout.resources.iter() {
        let is_explicit = resource.declared_register().0.is_some();
        if used(id) {
            check_size(layout, resource, diagnostics);
        }
        if options.container.legacy_resource_reservation
            && resource.count().is_none()
            && resource.origin != Origin::Heap
        {
            let message = "an unbounded array cannot be used with -flegacy-resource-reservation";
            diagnostics.error(resource.span, message);
        }
        let reserves = used(id) || is_explicit && options.container.legacy_resource_reservation;
        if reserves && resource.origin != Origin::Heap {
            let is_texture_buffer = resource.ty.kind == ResourceKind::TextureBuffer;
            to_bind.push((
                !is_explicit,
                !used(id),
                is_texture_buffer,
                (resource.is_nested, resource.is_in_buffer),
                id,
            ));
        }
    }
    to_bind.sort_unstable();
    let default_space = options.auto_binding_space.unwrap_or(0);
    let mut taken = FxHashMap::<_, Slots>::default();
    let mut claims: Vec<Claim> = Vec::new();
    for (.., owner) in to_bind {
        let resource = &layout.resources[owner];
        let class = resource.ty.class();
        let (slot, space) = resource.declared_register();
        if is_deferred && slot.is_none() {
            continue;
        }
        let space = space.unwrap_or(if slot.is_some() || resource.name.starts_with('$') {
            0
        } else {
            default_space
        });
        let rivals = || claims.iter().filter(|claim| (claim.class, claim.space) == (class, space));
        let conflict = |first: u32| {
            let last = *resource.slots_from(first).end();
            rivals().find(|rival| *rival.slots.start() <= last && first <= *rival.slots.end())
        };
        let taken = taken.entry((class, space)).or_default();
        let first_gap = || taken.first_gap(0, |first| resource.slots_from(first));
        let Some(first) = slot.or_else(first_gap) else {
            let (name, letter) = (&resource.name, class.letter());
            let message = format!("no '{letter}' register is left for '{name}' in space {space}");
            let note = "an unbounded array takes all the registers after its first; \
                        give it a space of its own";
            let culprit = rivals().max_by_key(|rival| rival.slots.end()).map_or(owner, |r| r.owner);
            let error = Diagnostic::error(resource.span, message);
            diagnostics.report(error.with_note(layout.resources[culprit].span, note));
            continue;
        };
        if used(owner)
            && !may_overlap
            && taken.overlap(resource.slots_from(first)).is_some()
            && let Some(rival) = conflict(first)
        {
            diagnostics.report(overlap(resource, first, &layout.resources[rival.owner], rival));
        }
        taken.take(resource.slots_from(first));
        claims.push(Claim { owner, class, space, slots: resource.slots_from(first) });
    }
    for claim in claims.iter().filter(|claim| used(claim.owner)) {
        let binding = Binding { slot: *claim.slots.start(), space: claim.space };
        layout.resources[claim.owner].binding = Some(binding);
    }
}

fn overlap(resource: &Resource, first: u32, rival: &Resource, claim: &Claim) -> Diagnostic {
    let letter = claim.class.letter();
    let message = format!(
        "resource '{}' at register {letter}{first} overlaps '{}' in space {}",
        resource.name, rival.name, claim.space
    );
    let held = match (*claim.slots.start(), *claim.slots.end()) {
        (start, u32::MAX) => format!("every register from {letter}{start} on"),
        (start, end) if start == end => format!("{letter}{start}"),
        (start, end) => format!("{letter}{start} to {letter}{end}"),
    };
    Diagnostic::error(resource.span, message)
        .with_note(rival.span, format!("'{}' takes {held}", rival.name))
}

fn check_size(layout: &Layout, resource: &Resource, diagnostics: &mut Diagnostics) {
    let Some(contents) = resource.contents else { return };
    let (what, size, limit) = match resource.ty.kind {
        ResourceKind::ConstantBuffer => {
            ("constant buffer", layout.types[contents].size, MAX_CONSTANT_BUFFER_SIZE)
        }
        ResourceKind::TextureBuffer => return,
        _ => ("an element of", resource.stride, MAX_STRUCTURE_STRIDE),
    };
    if size > limit {
        let name = &resource.name;
        let message = format!("{what} '{name}' takes {size} bytes; the limit is {limit}");
        diagnostics.error(resource.span, message);
    }
}
