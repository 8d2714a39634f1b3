//! A container as text: comments on its features, signatures, buffers and bindings, then its code.

use std::fmt::{Formatter, Result, from_fn};

use crate::container::Container;
use crate::print::print;
use crate::reflect::{Element, Member, Reflection, Shape, shape};

/// It shows the code with debug information, if the container has that.
pub fn disassemble(container: &Container) -> std::result::Result<String, &'static str> {
    let code = [b"ILDB", b"DXIL", b"STAT"].into_iter().find(|name| container.part(name).is_some());
    let module = container.module(code.ok_or("it holds no program")?);
    let (module, reflection) = module.zip(Reflection::of(container)).ok_or("it is damaged")?;
    Ok(format!("{}{}", from_fn(|f| summary(f, container, &reflection)), print(&module)))
}

fn summary(f: &mut Formatter, container: &Container, reflection: &Reflection) -> Result {
    if !reflection.flags.is_empty() {
        let names: Vec<_> = reflection.flags.iter_names().map(|(name, _)| name).collect();
        writeln!(f, "; Flags: {}\n;", names.join(" | "))?;
    }
    if let Some([_, _, _, _, digest @ ..]) = container.part(b"HASH") {
        let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        writeln!(f, "; shader hash: {digest}\n;")?;
    }
    for entry in &reflection.entry_points {
        signature(f, "Input", &entry.inputs)?;
        signature(f, "Output", &entry.outputs)?;
        signature(f, "Patch or primitive", &entry.shared)?;
    }
    bindings(f, reflection)?;
    for resource in &reflection.resources {
        let Some(members) = &resource.members else { continue };
        writeln!(f, "; Contents of {} ({} bytes):", resource.name, resource.size)?;
        for member in members {
            let is_whole = resource.shape == shape::STRUCTURED || member.name == resource.name;
            offsets(f, member, if is_whole { "" } else { &member.name }, 0)?;
        }
        writeln!(f, ";")?;
    }
    Ok(())
}

fn signature(f: &mut Formatter, title: &str, elements: &[Element]) -> Result {
    #[rustfmt::skip]
    const INTERPOLATIONS: [&str; 8] = [
        "-", "Constant", "Linear", "LinearCentroid", "NoPerspective", "NoPerspectiveCentroid",
        "LinearSample", "NoPerspectiveSample",
    ];
    if elements.is_empty() {
        return Ok(());
    }
    let mut line = |[name, register, mask, used, ty, interpolation]: [&str; 6]| {
        writeln!(f, "; {name:<28} {register:>8}  {mask:<4}  {used:<4}  {ty:<10}  {interpolation}")
    };
    let letters = |mask: u8| -> String {
        "xyzw".char_indices().map(|(at, it)| if mask >> at & 1 != 0 { it } else { '_' }).collect()
    };
    line([&format!("{title} signature:"), "Register", "Mask", "Used", "Type", "Interpolation"])?;
    for element in elements {
        for (row, index) in (0..).zip(&element.indices) {
            line([
                &format!("  {}{index}", element.name),
                &element.register.map_or("-".into(), |it| (u64::from(it) + row).to_string()),
                &letters(element.mask),
                &letters(element.used),
                &element.scalar.map_or("?".into(), |it| format!("{it:?}").to_lowercase()),
                INTERPOLATIONS.get(element.interpolation as usize).unwrap_or(&"?"),
            ])?;
        }
    }
    writeln!(f, ";")
}

fn bindings(f: &mut Formatter, reflection: &Reflection) -> Result {
    if reflection.resources.is_empty() {
        return Ok(());
    }
    writeln!(f, "; {:<28} Register  Space  Count", "Resource bindings:")?;
    for resource in &reflection.resources {
        let [space, first] = [resource.space, resource.first]
            .map(|n| if n == u32::MAX { "?".into() } else { n.to_string() });
        let register = format!("{}{first}", resource.class.letter());
        let count = resource.count.map_or("unbounded".into(), |count| count.to_string());
        writeln!(f, ";   {:<26} {register:>8}  {space:>5}  {count:>5}", resource.name)?;
    }
    writeln!(f, ";")
}

/// Lists the offsets in a member, going into the first element of each array.
fn offsets(f: &mut Formatter, member: &Member, path: &str, base: u32) -> Result {
    let (ty, at) = (&member.ty, base.saturating_add(member.offset));
    let path = match ty.dimensions.is_empty() {
        true => path.into(),
        false => format!("{path}[{} x {}]", ty.element_count(), ty.stride),
    };
    match &ty.shape {
        Shape::Struct { members, .. } => members.iter().try_for_each(|field| {
            offsets(f, field, format!("{path}.{}", field.name).trim_start_matches('.'), at)
        }),
        Shape::Object => Ok(()),
        _ if path.is_empty() => Ok(()),
        _ => writeln!(f, ";   {path:<26} offset {at:>5}, size {}", ty.element_size),
    }
}
