//! The program layout: bindings, buffer offsets and stage signatures.
//!
//! The IR's metadata, both backends and reflection read it; none computes an offset again.

mod memory;
mod resources;
mod signatures;

pub use memory::*;
pub use resources::*;
pub use signatures::*;

use rustc_hash::FxHashMap;

use crate::Arena;
use crate::program::{GlobalId, LocalId};

#[derive(Debug, Default)]
pub struct Layout {
    pub types: TypeLayouts,
    /// In order of declaration, used or not. Lowering adds those read from a descriptor heap.
    pub resources: Arena<Resource>,
    /// Where each uniform variable lives.
    pub uniforms: FxHashMap<UniformVariable, Uniform>,
    pub elements: Arena<SignatureElement>,
    /// One for each of the program's entry points.
    pub entry_points: Vec<EntryLayout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UniformVariable {
    Global(GlobalId),
    /// A `uniform` or resource parameter of an entry point.
    Parameter(LocalId),
}

/// A uniform variable, split into its numbers and its resources.
#[derive(Clone, Debug, Default)]
pub struct Uniform {
    /// The buffer that holds its numbers, and the member of that buffer's contents that it is.
    pub member: Option<(ResourceId, u32)>,
    /// Its resources, depth first. An array of resources is one; an array of structs gives one
    /// for each resource field, with the array's dimensions in front of the field's own.
    pub resources: Vec<ResourceId>,
}
