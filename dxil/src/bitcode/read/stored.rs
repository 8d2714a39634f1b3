//! A module as bitcode holds it, whoever wrote it.
//!
//! [`crate::ir`] has only what the compiler generates, in a shape that suits its passes. This has
//! all that DXIL may contain. Every id in it is in range, and no type or constant contains itself.

use hlslc_frontend::{Arena, Id};
use rustc_hash::FxHashMap;

use crate::ir::{AtomicOp, BinaryOp, CastOp, Predicate};

pub type TypeId = Id<Type>;
pub type ValueId = Id<Value>;
pub type MetadataId = Id<Metadata>;
/// An operand of a node; `None` is `null`.
pub type Field = Option<MetadataId>;

#[derive(Default)]
pub struct Module {
    pub triple: String,
    pub data_layout: String,
    pub types: Arena<Type>,
    /// Those of every function too.
    pub values: Arena<Value>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub metadata: Arena<Metadata>,
    pub named_metadata: Vec<(String, Vec<MetadataId>)>,
    pub attachment_kinds: FxHashMap<u64, String>,
}

impl Module {
    /// Whether `half` and `i16` take 16 bits of storage, not 32.
    pub fn has_native_16bit(&self) -> bool {
        self.data_layout.contains("f16:16")
    }

    /// The target of a pointer, or the element of an array or vector; any other type itself.
    pub fn inner(&self, ty: TypeId) -> TypeId {
        match self.types[ty] {
            Type::Pointer(inner, _) | Type::Array(inner, _) | Type::Vector(inner, _) => inner,
            _ => ty,
        }
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, value: ValueId) -> Option<u64> {
        match self.values[value].kind {
            ValueKind::Scalar(bits) => Some(bits),
            _ => None,
        }
    }

    /// The number of the DXIL operation that an instruction calls.
    pub fn called_operation(&self, instruction: &Instruction) -> Option<u64> {
        let [Operand::Value(callee), Operand::Value(number), ..] = instruction.operands[..] else {
            return None;
        };
        self.values[callee].name.starts_with("dx.op.").then(|| self.bits(number))?
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    /// `void`, `half`, `float`, `double`, `label` or `metadata`.
    Primitive(&'static str),
    Int(u32),
    /// With its address space.
    Pointer(TypeId, u32),
    Array(TypeId, u32),
    Vector(TypeId, u32),
    Struct {
        name: Option<String>,
        fields: Vec<TypeId>,
        is_packed: bool,
    },
    Opaque(String),
    /// The result, then the parameters.
    Function(Vec<TypeId>),
}

impl Type {
    pub const VOID: Self = Self::Primitive("void");
    pub const METADATA: Self = Self::Primitive("metadata");

    /// The types that this one is built from.
    pub fn parts(&self) -> &[TypeId] {
        match self {
            Type::Pointer(inner, _) | Type::Array(inner, _) | Type::Vector(inner, _) => {
                std::slice::from_ref(inner)
            }
            Type::Struct { fields: parts, .. } | Type::Function(parts) => parts,
            _ => &[],
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Type::Struct { name: Some(name), .. } | Type::Opaque(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Type::Primitive("half" | "float" | "double"))
    }
}

pub struct Value {
    pub ty: TypeId,
    /// Empty if it has none.
    pub name: String,
    pub kind: ValueKind,
}

pub enum ValueKind {
    /// The address of a variable or function.
    Global,
    /// An argument, or an instruction's result.
    Local,
    Undef,
    /// A null pointer, or an aggregate of zeros.
    Zero,
    /// An integer, sign-extended, or the bits of a float.
    Scalar(u64),
    /// An array or vector of scalars, as their bits.
    Data(Vec<u64>),
    Aggregate(Vec<ValueId>),
    Expression(Operation, Vec<ValueId>),
}

impl ValueKind {
    pub fn operands(&self) -> &[ValueId] {
        match self {
            ValueKind::Aggregate(operands) | ValueKind::Expression(_, operands) => operands,
            _ => &[],
        }
    }
}

pub struct Variable {
    pub address: ValueId,
    /// Empty for `external`, as in assembly.
    pub linkage: &'static str,
    pub initializer: Option<ValueId>,
    pub is_constant: bool,
    pub has_unnamed_address: bool,
    /// In bytes; zero if it states none.
    pub alignment: u32,
}

pub struct Function {
    pub address: ValueId,
    pub linkage: &'static str,
    pub attributes: Attributes,
    pub arguments: Vec<ValueId>,
    /// None in a declaration.
    pub blocks: Vec<Block>,
}

impl Function {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }
}

/// Each attribute with its subject: the result is 0, and parameters count from 1.
#[derive(Clone, Default)]
pub struct Attributes(pub Vec<(u32, Attribute)>);

impl Attributes {
    pub const FUNCTION: u32 = u32::MAX;

    pub fn of(&self, subject: u32) -> impl Iterator<Item = &Attribute> {
        self.0.iter().filter(move |(it, _)| *it == subject).map(|(_, attribute)| attribute)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// LLVM's number for it, and its argument.
    Known(u64, Option<u64>),
    Text(String, String),
}

#[derive(Default)]
pub struct Block {
    pub name: String,
    pub instructions: Vec<Instruction>,
}

pub struct Instruction {
    pub operation: Operation,
    /// In the order of assembly, but for a call, whose callee is first.
    pub operands: Vec<Operand>,
    pub result: Option<ValueId>,
    /// Each with the number of its kind.
    pub attachments: Vec<(u64, MetadataId)>,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Value(ValueId),
    Block(usize),
    Metadata(MetadataId),
}

pub enum Operation {
    /// With its flags, whose meaning depends on the operator.
    Binary(BinaryOp, u64),
    Compare(Predicate, u64),
    Cast(CastOp),
    Select,
    Phi,
    ElementPointer {
        in_bounds: bool,
    },
    ExtractValue(Vec<u64>),
    InsertValue(Vec<u64>),
    ExtractElement,
    InsertElement,
    Shuffle,
    Alloca(Access),
    Load(Access),
    Store(Access),
    Atomic(AtomicOp, Access),
    /// With the ordering after a failure.
    CompareExchange(Access, u64),
    Fence(Access),
    Call {
        attributes: Attributes,
        is_tail: bool,
    },
    Branch,
    Switch,
    Return,
    Unreachable,
}

/// What an instruction says of its use of memory. What it leaves out is zero.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub alignment: u32,
    pub is_volatile: bool,
    pub ordering: u64,
}

pub enum Metadata {
    String(String),
    Value(ValueId),
    Node {
        is_distinct: bool,
        fields: Vec<Field>,
    },
    /// One of the `DI` nodes of debug information.
    Specialized {
        is_distinct: bool,
        kind: &'static str,
        details: Vec<(&'static str, Detail)>,
    },
}

impl Metadata {
    pub fn references(&self) -> Vec<MetadataId> {
        let node = |(_, detail): &(_, Detail)| match *detail {
            Detail::Node(field) => field,
            _ => None,
        };
        match self {
            Metadata::Node { fields, .. } => fields.iter().flatten().copied().collect(),
            Metadata::Specialized { details, .. } => details.iter().filter_map(node).collect(),
            _ => Vec::new(),
        }
    }
}

/// A field of a specialised node.
pub enum Detail {
    Number(i64),
    Bool(bool),
    Node(Field),
}
