//! What only Vulkan's dialect has: device pointers and inline SPIR-V.

use rustc_hash::FxHashMap;

use super::{EnumId, ExprId, Type, TypeId, Types};
use crate::{Arena, Id};

pub type InlineId = Id<Inline>;

/// A `vk::BufferPointer` or `vk::SpirvType` is an enumeration with no enumerators: a distinct type
/// that is copied and laid out as a scalar. What more there is to know of it is here.
#[derive(Debug, Default)]
pub struct VulkanDialect {
    pub pointers: FxHashMap<EnumId, DevicePointer>,
    pub opaque_types: FxHashMap<EnumId, OpaqueType>,
    pub inlines: Arena<Inline>,
    /// What every entry point evaluates last, to write the `vk::ext_builtin_output` variables.
    pub epilogue: Vec<ExprId>,
    /// What the attributes of uniforms and fields ask for.
    pub needs: Needs,
}

impl VulkanDialect {
    pub fn opaque_type(&self, types: &Types, ty: TypeId) -> Option<(EnumId, &OpaqueType)> {
        let Type::Enum(id) = types[ty] else { return None };
        Some((id, self.opaque_types.get(&id)?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DevicePointer {
    pub pointee: TypeId,
    /// In bytes; zero if only the components' own alignment is known.
    pub alignment: u32,
}

/// `vk::ext_capability` and `vk::ext_extension`.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
}

/// The instruction that declares a type.
#[derive(Clone, Debug)]
pub struct OpaqueType {
    pub opcode: u32,
    pub operands: Vec<TypeOperand>,
    pub needs: Needs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeOperand {
    Type(TypeId),
    /// `vk::integral_constant`: the id of a constant of this type.
    Constant(TypeId, u64),
    /// `vk::Literal`.
    Literal(u32),
}

/// One use of inline SPIR-V, as [`super::Intrinsic::Inline`] performs it.
#[derive(Clone, Debug)]
pub struct Inline {
    pub action: InlineAction,
    pub needs: Needs,
}

#[derive(Clone, Debug)]
pub enum InlineAction {
    /// It only has needs.
    Nothing,
    /// `vk::ext_instruction`. Each operand but a literal takes the next argument.
    Instruction {
        opcode: u32,
        set: Option<String>,
        operands: Vec<InlineOperand>,
        result: TypeId,
    },
    ExecutionMode {
        mode: u32,
        operands: Vec<u32>,
        are_ids: bool,
    },
    /// Reads a built-in variable of this type, or one element of it. Given an argument, writes it.
    BuiltIn {
        number: u32,
        ty: TypeId,
        element: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum InlineOperand {
    Value(TypeId),
    /// `vk::ext_reference`.
    Pointer(TypeId),
    /// `vk::ext_literal`.
    Literal(u32),
    /// `vk::ext_literal` on a `vk::SpirvType`: the id of that type. It takes no argument either.
    Type(TypeId),
}

/// `vk::ext_decorate`, with its operands as words.
#[derive(Clone, Debug)]
pub struct InlineDecoration {
    pub decoration: u32,
    pub operands: Vec<u32>,
    pub form: DecorationForm,
}

/// What a decoration's operands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecorationForm {
    Literals,
    Strings,
    /// Unsigned integers, which are passed as the ids of constants.
    Constants,
}

/// What an attribute makes of a function, a parameter or a static variable.
#[derive(Clone, Debug)]
pub enum InlineRole {
    Instruction { opcode: u32, set: Option<String> },
    Literal,
    Reference,
    BuiltIn { number: u32, is_output: bool },
}
