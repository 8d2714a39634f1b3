//! Decides what each signature element's semantic means, and rejects those that cannot be.

use rustc_hash::FxHashMap;

use super::{Boundary, ElementId, Interpolation, Role, SignatureElement, SystemValue};
use crate::program::{Modifiers, Scalar};
use crate::{Arena, Diagnostic, Diagnostics, Options};

const MAX_NAME_LENGTH: usize = 64;

pub(super) fn resolve(
    element: &mut SignatureElement,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    if let Err(message) = try_resolve(element, options) {
        diagnostics.error(element.span, message);
    }
    let is_position = element.system_value == Some(SystemValue::Position);
    if is_position
        && element.scalar == Scalar::Float16
        && element.boundary == Boundary::VertexOut
        && options.vulkan().is_some()
    {
        // Vulkan's position has 32 bits. The backend widens this one if the flag allows it.
        let error =
            Diagnostic::error(element.span, "DXC does not accept a 16-bit position on Vulkan");
        diagnostics.report(Diagnostic { flag: Some("dxc-limits"), ..error });
    }
}

/// Reports elements that cannot be in one signature.
pub(super) fn check_together(
    elements: &Arena<SignatureElement>,
    signature: &[ElementId],
    diagnostics: &mut Diagnostics,
) {
    let signature: Vec<_> = signature.iter().map(|&id| &elements[id]).collect();
    check_duplicates(&signature, diagnostics);
    check_rivals(&signature, diagnostics);
}

fn try_resolve(element: &mut SignatureElement, options: &Options) -> Result<(), String> {
    let boundary = element.boundary;
    let for_direct3d = options.vulkan().is_none();
    let vulkan = element.annotations.vulkan.as_ref().filter(|_| !for_direct3d);
    if vulkan.is_some_and(|vulkan| vulkan.builtin.is_some()) {
        element.role = Role::Intrinsic;
        return Ok(());
    }
    let (name, place) = (&element.semantic, boundary.description());
    let looks_reserved = name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"));
    if looks_reserved && element.system_value.is_none() {
        let nearest = SystemValue::nearest(name);
        let hint = nearest.map_or(String::new(), |v| format!("; did you mean '{}'?", v.name()));
        return Err(format!("unknown system value '{name}'{hint}"));
    }
    element.role = boundary.role(element.system_value).ok_or_else(|| match boundary {
        Boundary::PixelOut if !looks_reserved => {
            format!("semantic '{name}' is not valid on {place}; a colour is 'SV_Target'")
        }
        _ => format!("semantic '{name}' is not valid on {place}"),
    })?;
    if element.role == Role::Arbitrary {
        element.system_value = None;
    }
    if boundary.is_interpolated() {
        element.interpolation = interpolation(element)?;
    }
    if for_direct3d { check_for_direct3d(element, options) } else { Ok(()) }
}

fn interpolation(element: &SignatureElement) -> Result<Interpolation, String> {
    use Interpolation::*;
    let has = |modifier| element.annotations.modifiers.intersects(modifier);
    let name = &element.semantic;
    let is_position = element.system_value == Some(SystemValue::Position);
    if has(Modifiers::NO_INTERPOLATION) {
        return match element.system_value {
            Some(SystemValue::Position | SystemValue::Barycentrics) => {
                Err(format!("'{name}' is always interpolated, so it cannot be 'nointerpolation'"))
            }
            _ => Ok(Constant),
        };
    }
    if !element.scalar.is_float() || element.boundary == Boundary::MeshPrimitiveOut {
        return Ok(Constant);
    }
    Ok(match has(Modifiers::NO_PERSPECTIVE) || is_position {
        false if has(Modifiers::SAMPLE) => LinearSample,
        false if has(Modifiers::CENTROID) => LinearCentroid,
        false => Linear,
        true if has(Modifiers::SAMPLE) => NoPerspectiveSample,
        true if has(Modifiers::CENTROID) => NoPerspectiveCentroid,
        true => NoPerspective,
    })
}

fn check_for_direct3d(element: &SignatureElement, options: &Options) -> Result<(), String> {
    let name = &element.semantic;
    if name.len() > MAX_NAME_LENGTH {
        return Err(format!("a semantic's name is limited to {MAX_NAME_LENGTH} characters"));
    }
    if element.scalar.size() > 4 {
        return Err(format!("'{name}' has 64-bit components, which cannot pass between stages"));
    }
    let Some(value) = element.system_value else { return Ok(()) };
    let (needed, highest) = (value.first_shader_model(), value.highest_index());
    if options.shader_model < needed {
        return Err(format!("'{name}' needs shader model 6.{} or later", needed.0));
    }
    if let Some(requirement) = value.type_requirement(element.scalar, element.columns) {
        return Err(format!("'{name}' must be {requirement}"));
    }
    match element.indices.iter().find(|&&index| index > highest) {
        Some(index) => Err(format!("'{name}' has index {index}, but the highest is {highest}")),
        None if element.rows > 1
            && !matches!(element.role, Role::ClipOrCull | Role::TessFactor) =>
        {
            Err(format!("'{name}' cannot be an array or a matrix"))
        }
        None => Ok(()),
    }
}

fn check_duplicates(signature: &[&SignatureElement], diagnostics: &mut Diagnostics) {
    let mut seen = FxHashMap::default();
    for element in signature {
        let name = element.semantic.to_ascii_uppercase();
        let mut clashes = element.indices.iter().filter_map(|&index| {
            seen.insert((name.clone(), index, element.stream), element.span)
                .map(|first| (index, first))
        });
        if let Some((index, first)) = clashes.next() {
            let message = format!("semantic '{}{index}' is used twice", element.semantic);
            let error = Diagnostic::error(element.span, message);
            diagnostics.report(error.with_note(first, "it is first used here"));
        }
    }
}

/// Reports pairs of system values that exclude each other.
fn check_rivals(signature: &[&SignatureElement], diagnostics: &mut Diagnostics) {
    use SystemValue::*;
    let is_perspective = |element: &SignatureElement| {
        !element.annotations.modifiers.contains(Modifiers::NO_PERSPECTIVE)
    };
    for (position, second) in signature.iter().enumerate() {
        for first in &signature[..position] {
            let problem = match first.system_value.zip(second.system_value) {
                Some((Coverage, InnerCoverage) | (InnerCoverage, Coverage)) => {
                    "cannot be used with"
                }
                Some((a, b)) if a != b && a.is_depth() && b.is_depth() => "cannot be used with",
                Some((Barycentrics, Barycentrics))
                    if is_perspective(first) == is_perspective(second) =>
                {
                    "must differ in 'noperspective' from the other"
                }
                _ => continue,
            };
            let message = format!("'{}' {problem} '{}'", second.semantic, first.semantic);
            let error = Diagnostic::error(second.span, message);
            diagnostics.report(error.with_note(first.span, "the other is declared here"));
        }
    }
}
