//! Removes what importing has left unused.

use hlslc_frontend::{Arena, Id};

use super::debug::keep_descriptions;
use crate::view::{DebugInfo, Function, Kind, Module, Place, Storage, Value, Variable, VariableId};

pub fn clean_up(module: &mut Module) {
    let mut is_read = vec![false; module.variables.len()];
    let subroutines = module.subroutines.iter_mut().map(|it| &mut it.function);
    for function in module.functions.iter_mut().chain(subroutines) {
        make_tables(function, &mut module.variables);
        remove_dead_code(function, &module.debug, &mut is_read);
    }
    remove_unread_variables(module, &is_read);
}

fn variable_of(kind: &Kind) -> Option<VariableId> {
    match kind {
        Kind::Load(place)
        | Kind::Store(place, _)
        | Kind::Atomic { place, .. }
        | Kind::Address(place, _) => match **place {
            Place::Variable { variable, .. } => Some(variable),
            _ => None,
        },
        _ => None,
    }
}

/// Makes a table of each local array whose elements can each be read as only one constant.
fn make_tables(function: &mut Function, variables: &mut Arena<Variable>) {
    let is_local = |variable: &Variable| matches!(variable.storage, Storage::Local);
    let mut elements: Vec<Option<Vec<Option<Value>>>> = variables
        .values()
        .map(|variable| is_local(variable).then(|| vec![None; variable.count as usize]))
        .collect();
    let mut was_loaded = vec![false; variables.len()];
    for (id, block) in function.blocks.iter() {
        for kind in block.instructions.iter().map(|&value| &function[value].kind) {
            let Some(variable) = variable_of(kind).map(Id::index) else { continue };
            let Kind::Store(place, value) = kind else {
                was_loaded[variable] = true;
                elements[variable].take_if(|_| matches!(kind, Kind::Address(..)));
                continue;
            };
            let may_replace = id.index() == 0 && !was_loaded[variable];
            let mut record = || {
                let Place::Variable { index, component: None, .. } = **place else { return None };
                let element =
                    elements[variable].as_mut()?.get_mut(function.constant(index)?[0] as usize)?;
                function.constant(*value)?;
                (element.replace(*value).is_none_or(|old| old == *value) || may_replace)
                    .then_some(())
            };
            if record().is_none() {
                elements[variable] = None;
            }
        }
    }
    for ((variable, elements), _) in
        variables.values_mut().zip(elements).zip(was_loaded).filter(|&(_, was)| was)
    {
        let zeros = vec![0; variable.element.components()];
        let bits = |element: &Option<Value>| {
            element.and_then(|value| function.constant(value)).unwrap_or(&zeros)
        };
        if let Some(elements) = elements {
            variable.storage = Storage::Constant(elements.iter().flat_map(bits).copied().collect());
        }
    }
    let values = &function.values;
    let fills_table = |kind: &Kind| {
        let storage = variable_of(kind).map(|variable| &variables[variable].storage);
        matches!((kind, storage), (Kind::Store(..), Some(Storage::Constant(_))))
    };
    for block in function.blocks.values_mut() {
        block.instructions.retain(|&value| !fills_table(&values[value].kind));
    }
}

/// A store to a variable is live only once a read of that variable is.
fn remove_dead_code(function: &mut Function, debug: &DebugInfo, is_read: &mut [bool]) {
    let mut stores = vec![Vec::new(); is_read.len()];
    let mut pending: Vec<Value> =
        function.blocks.values().filter_map(|block| block.terminator.operand()).collect();
    for (value, instruction) in
        function.instructions().filter(|(_, instruction)| instruction.kind.has_effect())
    {
        match (&instruction.kind, variable_of(&instruction.kind)) {
            (Kind::Store(..), Some(variable)) => stores[variable.index()].push(value),
            _ => pending.push(value),
        }
    }
    let mut is_live = vec![false; function.values.len()];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut is_live[value.index()], true) {
            continue;
        }
        let kind = &mut function.values[value].kind;
        kind.for_each_operand_mut(|operand| pending.push(*operand));
        if let Some(variable) = variable_of(kind) {
            is_read[variable.index()] = true;
            pending.append(&mut stores[variable.index()]);
        }
    }
    if !debug.pieces.is_empty() {
        keep_descriptions(function, debug, &mut is_live);
    }
    for block in function.blocks.values_mut() {
        block.instructions.retain(|value| is_live[value.index()]);
    }
}

fn remove_unread_variables(module: &mut Module, is_read: &[bool]) {
    let old = std::mem::take(&mut module.variables);
    let renamed: Vec<_> = old
        .into_iter()
        .zip(is_read)
        .map(|(variable, is_read)| is_read.then(|| module.variables.push(variable)))
        .collect();
    let subroutines = module.subroutines.iter_mut().map(|it| &mut it.function);
    let functions = module.functions.iter_mut().chain(subroutines);
    for instruction in functions.flat_map(|function| function.values.values_mut()) {
        if let Kind::Load(place)
        | Kind::Store(place, _)
        | Kind::Atomic { place, .. }
        | Kind::Address(place, _) = &mut instruction.kind
            && let Place::Variable { variable, .. } = &mut **place
            && let Some(new) = renamed[variable.index()]
        {
            *variable = new;
        }
    }
}
