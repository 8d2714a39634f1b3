//! `-exports`: which functions a library offers, and under which names.

use crate::program::{EntryPoint, Function, Program};
use crate::{Diagnostics, Interner, Span};

/// Offers the functions that `items` name, and no others. Each item is `name`, or
/// `name,clone=internal` to offer the function `internal` under other names.
pub fn select(
    program: &mut Program,
    items: &[String],
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) {
    if items.is_empty() {
        return;
    }
    let entry_points = std::mem::take(&mut program.entry_points);
    let declared = program.functions.ids();
    program.functions.values_mut().for_each(|function| function.is_exported = false);
    let declared: Vec<_> = declared.filter(|&id| program.functions[id].body.is_some()).collect();
    for item in items {
        let (public, internal) = item.split_once('=').unwrap_or((item, item));
        let mut is_found = false;
        for &id in &declared {
            let entry = entry_points.iter().find(|entry| entry.function == id);
            if &names[program.functions[id].name] != internal {
                continue;
            }
            is_found = true;
            for name in public.split(',').map(|name| names.intern(name)) {
                let copy = Function {
                    name,
                    is_exported: entry.is_none(),
                    ..program.functions[id].clone()
                };
                let function = program.functions.push(copy);
                program.entry_points.extend(entry.map(|it| EntryPoint { function, ..it.clone() }));
            }
        }
        if !is_found {
            let message = format!("-exports names '{internal}', but no such function is defined");
            diagnostics.error(Span::NONE, message);
        }
    }
}
