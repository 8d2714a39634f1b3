//! `-exports`: which functions a library offers, and under which names.

use crate::program::{EntryPoint, Function, Program};
use crate::{Diagnostics, Interner, Span};

/// Keeps the entry points and exports that `items` name. Each item is `name`, or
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
    let functions = program.functions.values_mut();
    let was_exported: Vec<_> = functions.map(|f| std::mem::take(&mut f.is_exported)).collect();
    for item in items {
        let (public, internal) = item.split_once('=').unwrap_or((item, item));
        let mut is_found = false;
        for (id, &is_exported) in program.functions.ids().zip(&was_exported) {
            let entry = entry_points.iter().find(|entry| entry.function == id);
            if &names[program.functions[id].name] != internal || !is_exported && entry.is_none() {
                continue;
            }
            is_found = true;
            for name in public.split(',').map(|name| names.intern(name)) {
                let copy = Function { name, is_exported, ..program.functions[id].clone() };
                let function = program.functions.push(copy);
                program.entry_points.extend(entry.map(|it| EntryPoint { function, ..it.clone() }));
            }
        }
        if !is_found {
            let message = format!("-exports names '{internal}', which is no entry point or export");
            diagnostics.error(Span::NONE, message);
        }
    }
}
