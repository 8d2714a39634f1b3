//! The comments that open a disassembly: features, signatures, buffers and bindings.

use std::fmt::{Display, Formatter, Result, from_fn};

use hlslc_frontend::layout::{Shape, TypeLayoutId};

use crate::shader::{Shader, Signature};

pub fn summary<'a>(shader: &'a Shader) -> impl Display + 'a {
    from_fn(|f| {
        if !shader.flags.is_empty() {
            let names: Vec<_> = shader.flags.iter_names().map(|(name, _)| name).collect();
            writeln!(f, "; Flags: {}\n;", names.join(" | "))?;
        }
        for entry in &shader.entries {
            signature(f, "Input", &entry.inputs)?;
            signature(f, "Output", &entry.outputs)?;
            signature(f, "Patch or primitive", &entry.shared)?;
        }
        bindings(f, shader)?;
        for resource in &shader.resources {
            if let Some(contents) = resource.contents {
                writeln!(f, "; Contents of {} ({} bytes):", resource.name, resource.size)?;
                members(f, shader, contents, "", 0)?;
                writeln!(f, ";")?;
            }
        }
        Ok(())
    })
}

fn signature(f: &mut Formatter, title: &str, Signature(elements): &Signature) -> Result {
    if elements.is_empty() {
        return Ok(());
    }
    let mut line = |[name, register, mask, used, ty, interpolation]: [&str; 6]| {
        writeln!(f, "; {name:<28} {register:>8}  {mask:<4}  {used:<4}  {ty:<10}  {interpolation}")
    };
    line([&format!("{title} signature:"), "Register", "Mask", "Used", "Type", "Interpolation"])?;
    for element in elements {
        let letters = |mask: u8| -> String {
            let shown = |(at, letter)| {
                if mask << element.first_column() >> at & 1 != 0 { letter } else { '_' }
            };
            "xyzw".char_indices().map(shown).collect()
        };
        for (row, index) in (0..).zip(&element.indices) {
            line([
                &format!("  {}{index}", element.name()),
                &element.register.map_or("-".into(), |first| (first.row + row).to_string()),
                &letters(element.column_mask()),
                &letters(element.used),
                &format!("{:?}", element.scalar).to_lowercase(),
                &format!("{:?}", element.interpolation).replace("Undefined", "-"),
            ])?;
        }
    }
    writeln!(f, ";")
}

fn bindings(f: &mut Formatter, shader: &Shader) -> Result {
    let mut bound = shader.resources.iter().filter(|r| !r.is_from_heap()).peekable();
    if bound.peek().is_none() {
        return Ok(());
    }
    writeln!(f, "; {:<28} Register  Space  Count", "Resource bindings:")?;
    for resource in bound {
        let [space, first, _] =
            resource.range().map(|n| if n == u32::MAX { "?".into() } else { n.to_string() });
        let register = format!("{}{first}", resource.ty.class().letter());
        let count = resource.count().map_or("unbounded".into(), |count| count.to_string());
        writeln!(f, ";   {:<26} {register:>8}  {space:>5}  {count:>5}", resource.name)?;
    }
    writeln!(f, ";")
}

/// Lists the offsets in a struct, going into the first element of each array.
fn members(f: &mut Formatter, shader: &Shader, of: TypeLayoutId, path: &str, at: u32) -> Result {
    let layout = &shader.layout.types[of];
    match &layout.shape {
        Shape::Struct { members: fields, .. } => fields.iter().try_for_each(|field| {
            let path = format!("{path}.{}", &shader.names[field.name]);
            members(f, shader, field.layout, &path, at + field.offset)
        }),
        Shape::Array { element, count, stride } => {
            members(f, shader, *element, &format!("{path}[{count} x {stride}]"), at)
        }
        Shape::Nothing => Ok(()),
        _ if path.is_empty() => Ok(()),
        _ => writeln!(f, ";   {:<26} offset {at:>5}, size {}", &path[1..], layout.size),
    }
}
