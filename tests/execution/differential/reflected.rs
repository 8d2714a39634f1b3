//! What must be true of the layout of any struct, under each set of rules.

use hlslc::reflection::{Reflection, Type};
use hlslc::{MemoryFiles, Options, Source};

use super::layout::{self, Buffer};
use super::program::Home;
use super::{generate, print};

/// The offset and size of each component, in the order of an initialiser list.
fn components(all: &Reflection, ty: &Type, at: u32) -> Vec<(u32, u32)> {
    match *ty {
        Type::Scalar { scalar, .. } => vec![(at, scalar.size())],
        Type::Vector { scalar, length, .. } => {
            (0..length).map(|index| (at + index * scalar.size(), scalar.size())).collect()
        }
        Type::Matrix { scalar, rows, columns, row_major, stride, .. } => {
            let (down, across) =
                if row_major { (stride, scalar.size()) } else { (scalar.size(), stride) };
            let offset = |index| at + index / columns * down + index % columns * across;
            (0..rows * columns).map(|index| (offset(index), scalar.size())).collect()
        }
        Type::Array { ref element, length, stride, .. } => {
            (0..length).flat_map(|index| components(all, element, at + index * stride)).collect()
        }
        Type::Struct { index, .. } => {
            let members = all.structs[index].members.iter();
            members.flat_map(|member| components(all, &member.ty, at + member.offset)).collect()
        }
        _ => unreachable!("there is no other kind"),
    }
}

#[test]
fn components_are_aligned_apart_and_where_direct3d_has_them() {
    for seed in 0..100 {
        let mut program = generate::generate(seed);
        program.functions.truncate(1);
        let text = print::print(&program);
        let declarations = text.split("static uint thread").next().unwrap();
        let source = Source::new(
            "test.hlsl",
            format!("{declarations} [numthreads(1, 1, 1)] void main() {{}}"),
        );
        for rules in ["", "dx", "gl", "scalar", "default"] {
            let flags = match rules {
                "" => String::new(),
                "default" => "-spirv".into(),
                _ => format!("-spirv -fvk-use-{rules}-layout"),
            };
            let options = Options::new("cs_6_6").unwrap().arguments(flags.split(' ')).unwrap();
            let output = hlslc::compile(&source, &options.reflect(true), &MemoryFiles::new());
            let all = output.reflection().unwrap();
            for (resource, (home, buffer)) in all
                .resources
                .iter()
                .zip([(Home::ConstantBuffer, Buffer::Constant), (Home::Input, Buffer::Structured)])
            {
                let mut found = components(all, resource.contents.as_ref().unwrap(), 0);
                if matches!(rules, "" | "dx") {
                    let (offsets, _) = layout::offsets(&program.variable_in(home).1.ty, buffer);
                    assert!(
                        found.iter().map(|it| it.0 as usize).eq(offsets),
                        "{flags}\n{declarations}"
                    );
                }
                found.sort_unstable();
                found.push((resource.stride.unwrap_or(1 << 16), 1));
                let is_sound = |&[(at, size), (next, _)]: &[(u32, u32); 2]| {
                    at % size == 0 && at + size <= next
                };
                assert!(found.array_windows().all(is_sound), "{flags}\n{declarations}");
            }
        }
    }
}
