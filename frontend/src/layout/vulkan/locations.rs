//! Gives each input and output that is not built in its location.

use crate::layout::{Boundary, ElementId, SignatureElement, SignatureRegister, SystemValue};
use crate::program::{Modifiers, Type, Types};
use crate::{Arena, Diagnostic, Diagnostics, Interner, Options};

impl SignatureElement {
    /// Whether Vulkan passes it in a built-in variable, not at a location.
    pub fn is_built_in(&self) -> bool {
        use {Boundary::*, SystemValue::*};
        let only_passes_through =
            matches!(self.boundary, HullPointIn | HullPointOut | DomainPointIn | GeometryVertexIn);
        self.annotations.vk(|vk| vk.builtin.is_some())
            || match self.system_value {
                None | Some(Target) => false,
                Some(IsFrontFace) => !self.is_output,
                Some(RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate) => {
                    !only_passes_through
                }
                Some(_) => true,
            }
    }

    /// Whether `vk::ext_decorate` makes it a built-in, which the compiler then knows nothing of.
    pub fn is_decorated_as_built_in(&self) -> bool {
        const BUILT_IN: u32 = 11;
        self.annotations.vk(|vk| vk.decorations.iter().any(|it| it.decoration == BUILT_IN))
    }

    /// The semantic with its index, of which a zero is kept only if the source has it.
    pub fn spelled_semantic(&self, names: &Interner) -> String {
        let own = self.annotations.semantic.map(|(name, _)| &names[name]);
        let numbered = format!("{}{}", self.semantic, self.indices[0]);
        if self.indices[0] != 0 || own == Some(&numbered) {
            numbered
        } else {
            self.semantic.clone()
        }
    }

    /// How many of its rows make one vector: Vulkan passes a matrix of one column as a vector.
    pub fn rows_per_vector(&self, types: &Types) -> u32 {
        match types[types.innermost(self.ty)] {
            Type::Matrix(matrix) if matrix.columns == 1 => matrix.rows.into(),
            _ => 1,
        }
    }

    fn location_count(&self, types: &Types) -> u32 {
        let rows_per_vector = self.rows_per_vector(types);
        let bytes = self.scalar.size() * u32::from(self.columns) * rows_per_vector;
        self.rows / rows_per_vector * bytes.div_ceil(16)
    }
}

/// Sets each element's register: its row is the location, or for a clip or cull distance the
/// position in the built-in array.
pub(in crate::layout) fn assign(
    elements: &mut Arena<SignatureElement>,
    signature: &[ElementId],
    types: &Types,
    names: &Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    signature.iter().for_each(|&id| check(&elements[id], diagnostics));
    pack_distances(elements, signature);
    let mut located: Vec<_> = signature
        .iter()
        .copied()
        .filter(|&id| !elements[id].is_built_in() && !elements[id].is_decorated_as_built_in())
        .collect();
    let has_location = |id: &&ElementId| elements[**id].annotations.vk(|vk| vk.location).is_some();
    if let Some(&with) = located.iter().find(has_location)
        && let Some(&without) = located.iter().find(|id| !has_location(id))
    {
        let name = elements[without].spelled_semantic(names);
        let message = format!("'{name}' needs [[vk::location]]: either all have one, or none");
        let error = Diagnostic::error(elements[without].span, message);
        return diagnostics.report(error.with_note(elements[with].span, "this one has a location"));
    }
    // Hull and domain shaders list their patch constants and control points in different orders.
    let is_patch = |&id: &ElementId| {
        use Boundary::*;
        matches!(elements[id].boundary, HullPointOut | PatchOut | DomainIn | DomainPointIn)
    };
    if options.vulkan().is_some_and(|vulkan| vulkan.alphabetical_locations)
        || located.iter().any(is_patch)
    {
        located.sort_by_cached_key(|&id| elements[id].spelled_semantic(names));
    }

    let is_between_stages = |&id: &ElementId| {
        !matches!(elements[id].boundary, Boundary::VertexIn | Boundary::PixelOut)
            && !has_location(&&id)
    };
    if options.container.pack_optimized && located.iter().all(is_between_stages) {
        return pack_tightly(elements, &located, types);
    }

    let mut next: u32 = 0;
    let mut claims = Vec::new();
    for id in located {
        let element = &elements[id];
        let target =
            (element.system_value == Some(SystemValue::Target)).then_some(element.indices[0]);
        let first = element.annotations.vk(|vk| vk.location).or(target).unwrap_or(next);
        next = first.saturating_add(element.location_count(types));
        let index = element.annotations.vk(|vk| vk.index).unwrap_or(0);
        if index > 1 || (index == 1 && first != 0) {
            diagnostics.error(
                element.span,
                "dual-source blending has only indices 0 and 1, at location 0",
            );
        }
        let overlaps =
            |&&(start, end, other, _): &&_| other == index && start < next && first < end;
        if let Some(&(start, _, _, rival)) = claims.iter().find(overlaps) {
            let (name, location) = (element.spelled_semantic(names), first.max(start));
            let error = Diagnostic::error(
                element.span,
                format!("'{name}' is at location {location}, which is taken"),
            );
            diagnostics.report(error.with_note(rival, "it is taken by this"));
        }
        claims.push((first, next, index, element.span));
        elements[id].register = Some(SignatureRegister { row: first, column: 0 });
    }
}

/// `-pack-optimized`: a scalar or vector takes the first spare components of a location whose
/// contents have its type and interpolation.
fn pack_tightly(elements: &mut Arena<SignatureElement>, signature: &[ElementId], types: &Types) {
    let mut next = 0;
    let mut spare: Vec<(_, SignatureRegister)> = Vec::new();
    for &id in signature {
        let element = &mut elements[id];
        let is_patch = matches!(
            element.boundary,
            Boundary::PatchOut | Boundary::DomainIn | Boundary::MeshPrimitiveOut
        );
        let kind = (element.scalar, element.interpolation, is_patch);
        let shares = element.rows == 1 && element.scalar.size() == 4;
        let fits = |(other, at): &&mut (_, SignatureRegister)| {
            *other == kind && at.column + element.columns <= 4
        };
        if let Some((_, at)) = spare.iter_mut().find(fits).filter(|_| shares) {
            element.register = Some(*at);
            at.column += element.columns;
            continue;
        }
        element.register = Some(SignatureRegister { row: next, column: 0 });
        spare.extend(
            shares.then_some((kind, SignatureRegister { row: next, column: element.columns })),
        );
        next += element.location_count(types);
    }
}

fn check(element: &SignatureElement, diagnostics: &mut Diagnostics) {
    let blends =
        Modifiers::LINEAR | Modifiers::CENTROID | Modifiers::NO_PERSPECTIVE | Modifiers::SAMPLE;
    let is_blended =
        element.annotations.modifiers.intersects(blends) && element.boundary == Boundary::PixelIn;
    let problem = match (element.system_value, element.scalar.is_float()) {
        (Some(SystemValue::ClipDistance | SystemValue::CullDistance), false) => "must hold floats",
        (Some(SystemValue::InnerCoverage), true) => "must be a uint",
        (_, false) if is_blended => "holds integers, which cannot be interpolated",
        _ => return,
    };
    diagnostics.error(element.span, format!("'{}' {problem}", element.semantic));
}

/// Lays the distances of each kind end to end, in the order of their semantic indices.
fn pack_distances(elements: &mut Arena<SignatureElement>, signature: &[ElementId]) {
    for kind in [SystemValue::ClipDistance, SystemValue::CullDistance] {
        let mut distances = signature.to_vec();
        distances.retain(|&id| elements[id].system_value == Some(kind));
        distances.sort_by_key(|&id| elements[id].indices[0]);
        let mut row = 0;
        for id in distances {
            let element = &mut elements[id];
            element.register = Some(SignatureRegister { row, column: 0 });
            row += element.rows * u32::from(element.columns);
        }
    }
}
