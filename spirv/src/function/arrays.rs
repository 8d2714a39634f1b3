//! Stores that fill a whole local array, which SPIR-V can do in one.

use hlslc_codegen::view::{Block, Function, Kind, Module, Place, Storage, Value, VariableId};
use rustc_hash::FxHashMap;

/// An instruction has at most 65,535 words, and drivers are slow on long ones.
const LONGEST: u32 = 1024;

pub(super) enum Fill {
    /// A later store does its work.
    Deferred,
    /// It stores all of these elements.
    Whole(VariableId, Vec<Value>),
}

/// Finds the stores of a block that set every element of an array with no other access between.
pub(super) fn fills(module: &Module, function: &Function, block: &Block) -> FxHashMap<Value, Fill> {
    let mut fills = FxHashMap::default();
    // For each array, the store and the value of each element so far.
    let mut runs: FxHashMap<VariableId, FxHashMap<u64, (Value, Value)>> = FxHashMap::default();
    for &instruction in &block.instructions {
        let (place, stored) = match &function[instruction].kind {
            Kind::Store(place, stored) => (place, Some(*stored)),
            Kind::Load(place) | Kind::Atomic { place, .. } => (place, None),
            // Inline SPIR-V may use the pointer at any time.
            Kind::Address(..) => return fills,
            _ => continue,
        };
        let Place::Variable { variable, index, component } = **place else { continue };
        let declared = &module.variables[variable];
        if !matches!(declared.storage, Storage::Local) || !(2..=LONGEST).contains(&declared.count) {
            continue;
        }
        let position = function.constant(index).map(|bits| bits[0]);
        let position = position.filter(|&at| at < declared.count.into() && component.is_none());
        let (Some(position), Some(stored)) = (position, stored) else {
            runs.remove(&variable);
            continue;
        };
        let run = runs.entry(variable).or_default();
        run.insert(position, (instruction, stored));
        if run.len() == declared.count as usize {
            fills.extend(run.values().map(|&(store, _)| (store, Fill::Deferred)));
            let elements = (0..declared.count.into()).map(|at| run[&at].1).collect();
            fills.insert(instruction, Fill::Whole(variable, elements));
            runs.remove(&variable);
        }
    }
    fills
}
