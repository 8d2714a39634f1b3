//! The typed program: what semantic analysis proves, and all that lowering reads.
//!
//! Names are resolved, overloads chosen and templates instantiated. It holds no dependent type
//! and no error, so its readers need no error path for either.

mod annotations;
mod declarations;
mod display;
mod expressions;
mod intrinsics;
mod nodes;
mod objects;
mod stages;
mod statements;
mod types;
mod vulkan;

pub use annotations::*;
pub use declarations::*;
pub use expressions::*;
pub use intrinsics::*;
pub use nodes::*;
pub use objects::*;
pub use stages::*;
pub use statements::*;
pub use types::*;
pub use vulkan::*;

use crate::Arena;

#[derive(Debug, Default)]
pub struct Program {
    pub types: Types,
    /// In order of declaration, which is also the order of initialisation and of binding.
    pub globals: Arena<Global>,
    pub buffers: Arena<BufferBlock>,
    pub functions: Arena<Function>,
    pub locals: Arena<Local>,
    pub exprs: Arena<Expr>,
    /// The `in` and `out` globals that each entry point or patch-constant function reaches.
    pub stage_globals: rustc_hash::FxHashMap<FunctionId, Vec<(GlobalId, Direction)>>,
    /// The one that the options name, or every `[shader]` function of a library.
    pub entry_points: Vec<EntryPoint>,
    pub vulkan: VulkanDialect,
    pub subobjects: Vec<Subobject>,
}
