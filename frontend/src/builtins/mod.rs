//! The names that every program can use without declaring them, as tables.
//!
//! Nothing here is built ahead of time: a name is looked up when a program first spells it.

mod constants;
mod functions;
mod methods;
pub mod signature;
mod types;

pub use constants::constant;
pub use functions::{function, function_names};
pub use methods::{method, method_names};
pub use types::*;

use self::signature::Signature;
use crate::program::Intrinsic;

/// One form of a built-in function or method. A call takes the first that accepts its arguments.
#[derive(Clone, Debug)]
pub struct Overload {
    pub signature: Signature,
    pub operation: Operation,
    /// The N of the first shader model 6.N that has it.
    pub model: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Intrinsic(Intrinsic),
    And,
    Or,
    /// `Get` on a node's records.
    Record,
    /// Direct3D 9's `tex2D` and its kin, which exist only to be refused by name.
    Legacy,
}

impl Overload {
    fn new(signature: &str, intrinsic: Intrinsic, model: u8) -> Self {
        let operation = Operation::Intrinsic(intrinsic);
        Self { signature: Signature::parse(signature), operation, model }
    }
}

/// Whether `name`, in any built-in scope, is a type, and whether it is a template.
pub fn classify(name: &str) -> (bool, bool) {
    let ty = type_named(name).or_else(|| scoped_type(name));
    let is_template = matches!(ty, Some(BuiltinType::Template(_)))
        || matches!(
            name,
            "Load"
                | "is_same"
                | "Store"
                | "RawBufferLoad"
                | "RawBufferStore"
                | "static_pointer_cast"
                | "reinterpret_pointer_cast"
        );
    (ty.is_some() || name == "auto", is_template)
}
